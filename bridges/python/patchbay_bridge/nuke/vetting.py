"""Decides whether a .nk file is only data. Nuke runs one as a TCL program, so all that is not understood is code."""

from __future__ import annotations

import re
from typing import Callable, Iterator, Mapping, NamedTuple, Optional

from ..errors import with_article
from . import allowed, safety

MAX_SCRIPT_BYTES = 256 << 20

_STACK_COMMAND = re.compile(
    r"version [\d. vb]+|push (?:0|\$\w+)|set (?P<variable>\w+) \[stack \d+\]|end_group|#[^\n\\]*|", re.ASCII
)
_BLOCK = re.compile(r"(?:clone (?:\$(?P<original>\w+) |[\w|]+ (?=\w)))?(?:(?P<command>[\w.]+) )?(?=\{)", re.ASCII)
_KNOB = re.compile(r'[ \t\n]*(?P<name>[\w.:-]+|"[\w .:-]+") (?P<value>"(?:[^"\\\n]|\\.)*"|[^\s"{};]+|(?=\{))', re.ASCII)
_BRACE = re.compile(r"\\.|[{}]", re.S)
# Substitution, an escape that could spell it, or a line that goes on where this reader would end it.
_TCL = re.compile(r"[\[$]|\\[xuU0-7\n]")
# Most scripts have labels such as "size [value size]". With no other escape, what they show cannot spell a command.
_SHOWS_KNOBS = re.compile(r'(?:[^\[$\\]|\\[n"]|\\\[value [\w.]+\])*', re.ASCII)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
_INDENT = re.compile(r"[ \t]*")
_DATA_COMMANDS = {"define_window_layout_xml", "add_layer"}
# Whole number, toggle, menu, number, XY, XYZ, size, box, colour, colour with alpha, tab and divider.
_PLAIN_USER_KNOB = re.compile(r"(?:3|4|6|7|8|12|13|14|15|18|19|20|26) (?P<name>\w+|\"\")(?: |\Z)")


class NotData(Exception):
    """Says what in a script could run code."""


class Flaw(NamedTuple):
    """A part of a script that could run code: why, its first line's number, and its text."""

    why: str
    line: int
    text: str


# Gives the type of each of a class's knobs, or nothing for a class that may not be made.
KnobTypes = Callable[[str], Optional[Mapping[str, str]]]


def flaws(text: str, knob_types: KnobTypes) -> Iterator[Flaw]:
    """Yield all that is not plain data, in order. Past a statement that is not understood, that is all the rest."""
    text = text.replace("\r\n", "\n")
    if re.search(r"[\x00-\x08\x0b-\x1f]", text):
        yield Flaw("is encrypted or not text, so it cannot be checked for code", 1, "" if "\0" in text else text)
        return
    line, counted = 1, 0
    for why, start, end in _spans(text, knob_types):
        line, counted = line + text.count("\n", counted, start), start
        yield Flaw(why, line, text[start:end])


def _spans(text: str, knob_types: KnobTypes) -> Iterator[tuple[str, int, int]]:
    at, last_class, classes_by_variable = 0, "", {"": ""}
    while at < len(text):
        start = at = _end(_INDENT, text, at)
        try:
            simple, block = _STACK_COMMAND.match(text, at), _BLOCK.match(text, at)
            if simple and _LINE_END.match(text, simple.end()):
                classes_by_variable[simple["variable"] or ""], at = last_class, _end(_LINE_END, text, simple.end())
            elif block:
                closed = _closing_brace(text, block.end())
                at = _end(_LINE_END, text, closed)
                last_class = block["command"] or classes_by_variable.get(block["original"], "")
                body = block.end() + 1
                for why, first, last in _block_spans(last_class, text[body : closed - 1], knob_types):
                    yield (why, start, closed) if first is None else (why, body + first, body + last)
            else:
                at = _end(_LINE_END, text, at)
        except NotData as flaw:
            yield str(flaw), start, len(text)
            return


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    if not found:
        raise NotData(f"holds TCL other than nodes and knobs: {text[at : at + 40].partition(chr(10))[0]!r}")
    return found.end()


def _closing_brace(text: str, at: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(text, at):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.end()
    raise NotData("is cut short")


def _block_spans(kind: str, body: str, knob_types: KnobTypes) -> Iterator[tuple[str, int | None, int]]:
    """A span with no start is the whole block."""
    if kind in _DATA_COMMANDS:
        if _TCL.search(body):
            yield f"holds TCL in {kind}", None, 0
        return
    types = knob_types(kind)
    if types is None:
        yield f"holds {with_article(kind or 'clone')}, a class that Patchbay does not know to be free of code", None, 0
        return
    at, body = 0, body.rstrip()
    while at < len(body):
        start, knob = at, _KNOB.match(body, at)
        try:
            if not knob:
                raise NotData(f"holds a knob that cannot be read: {body[at : at + 40].strip()!r}")
            end = knob.end() if knob["value"] else _closing_brace(body, knob.end())
            at = _end(_LINE_END, body, end)
        except NotData as flaw:
            yield str(flaw), start, len(body)
            return
        value = body[knob.start("value") : end]
        why = knob_flaw(kind, knob["name"].strip('"'), value[1:-1] if value[0] in '"{' else value, types)
        if why:
            yield why, knob.start("name"), end


def knob_flaw(kind: str, name: str, value: str, types: Mapping[str, str]) -> str:
    """Return why a knob's value, as a script spells it, could run code, or nothing."""
    knob_type, is_plain = types.get(name, ""), re.fullmatch(r"[\w. {}-]*", value)
    # This is how Nuke saves the option "script directory", and it is the same in every script.
    if (kind, name, value) == ("Root", "project_directory", r"\[python \{nuke.script_directory()\}]"):
        return ""
    if _TCL.search(value) and not (name == "label" and _SHOWS_KNOBS.fullmatch(value)):
        return f"holds TCL in {with_article(kind)}'s {name}"
    if name == "addUserKnob":
        declared = _PLAIN_USER_KNOB.match(value)
        return (
            f"adds a button, link or text knob to {with_article(kind)}"
            if not declared or declared["name"] in types
            else ""
        )
    if knob_type in allowed.CODE | {"Link_Knob"} or name in allowed.CODE_NAMES:
        return f"holds code in {with_article(kind)}'s {name}"
    if knob_type == "Obsolete_Knob" and not is_plain:
        return f"sets {name}, an obsolete knob of {with_article(kind)}"
    if name == "file_type" and not re.fullmatch(r"\w*", value) or value in allowed.SCRIPT_READERS:
        return f"has {with_article(kind)} read its file as a script"
    if name == "file_type" and value.isdigit():
        return f"picks {with_article(kind)}'s reader by number"
    if knob_type == "File_Knob" and kind != "Root" and name not in allowed.OUTPUT_FOLDERS and safety.media_flaw(value):
        return f"names {value!r:.200}, which {safety.media_flaw(value)}"
    is_text = knob_type in allowed.TEXTS | {"File_Knob"} or not knob_type and not is_plain
    if is_text and not is_built_in(kind) and name not in allowed.COSMETIC_TEXTS | {"name", "inputs"}:
        return f"sets {name}, a text that {with_article(kind)} may run as code"
    return ""


def is_built_in(kind: str) -> bool:
    return kind in allowed.CLASSES or kind in allowed.OLDER_CLASSES or kind == "Root"
