"""Finds the expressions, links and TCL that name a node which is gone. Nuke leaves them as they are."""

from __future__ import annotations

import re
from typing import Any, Collection, Iterator

import nuke

from .finding import all_nodes
from .reading import non_default_knobs, read_text

_REFERENCE = re.compile(r"""(?<![\w./])((?:[A-Za-z_]\w*\.)+)[A-Za-z_]|toNode\(\\?['"]([\w.]+)""", re.ASCII)
_LINK = re.compile(r"addUserKnob \{41 (\w+) .*?\bT ([\w.]+)")


def naming(names: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    """Map each of these full names to the nodes and knobs that name it, or something inside it."""
    found: dict[str, list[tuple[str, str]]] = {}
    last_parts = {name.rpartition(".")[2] for name in names}
    for node in (nuke.root(), *all_nodes()):
        for knob, text in _texts(node, last_parts):
            named = {each for match in _REFERENCE.findall(text) for each in _meanings(node, "".join(match))}
            for name in named.intersection(names):
                found.setdefault(name, []).append(("root" if node.Class() == "Root" else node.fullName(), knob))
    return {name: sorted(users) for name, users in found.items()}


def _texts(node: Any, words: set[str]) -> Iterator[tuple[str, str]]:
    yield from _LINK.findall(node.writeKnobs(nuke.WRITE_USER_KNOB_DEFS))
    if not words.isdisjoint(re.findall(r"\w+", node.writeKnobs(nuke.TO_SCRIPT | nuke.WRITE_NON_DEFAULT_ONLY))):
        for name, knob in non_default_knobs(node).items():
            text = read_text(knob)
            is_prose = name in ("label", "message") or knob.Class() == "File_Knob"
            yield name, " ".join(re.findall(r"\[.*\]", text, re.S)) if is_prose else text


def _meanings(node: Any, reference: str) -> Iterator[str]:
    """Yield the full name of each node that a reference passes through."""
    parts = reference.strip(".").split(".")
    own = [] if node.Class() == "Root" else node.fullName().split(".")
    scope = own[:-1]
    if parts[0] == "root":
        scope, parts = [], parts[1:]
    elif parts[0] in ("parent", "this"):
        scope, parts = own, parts[parts[0] == "this" :]
        while parts[:1] == ["parent"]:
            scope, parts = scope[:-1], parts[1:]
    elif node.knob(parts[0]) is not None:
        return
    elif node.Class() == "Group":  # Its own knobs see the nodes inside it too.
        yield ".".join(own + parts[:1])
    for count in range(1, len(parts) + 1):
        yield ".".join(scope + parts[:count])
