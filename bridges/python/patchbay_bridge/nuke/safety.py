"""Checks a caller's text before Nuke sees it. Nuke runs TCL, and through it Python, in most places that take text."""

from __future__ import annotations

import os
import re

from ..errors import Refusal, unknown
from ..request import CUSTOM_SHADERS, INSTALLED_TOOLS, RAW_PYTHON, Request
from . import allowed, installed

MAX_TEXT = 100_000
MAX_EXPRESSION = 2000

FUNCTIONS = frozenset(
    """
    abs acos asin atan atan2 ceil clamp cos cosh curve degrees exp exponent fBm fabs floor fmod from_byte from_rec709f
    from_sRGB hypot int isinf isnan ldexp lerp log log10 logb mantissa max min mix noise pi pow pow2 radians random rint
    sin sinh smoothstep sqrt step tan tanh to_byte to_rec709f to_sRGB trunc turbulence r g b a
    """.split()
)
_OPERAND = re.compile(
    r" *(?:[-+!] *)*(?:(?P<name>[A-Za-z_]\w*(?:\.\w+)*)(?P<call> *\((?P<empty> *\))?)?"
    r"|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?P<open>\())",
    re.ASCII,
)
_OPERATOR = re.compile(r" *(\*\*|[<>=!]=|&&|\|\||[-+*/%<>?:,)])")
_FORMULA_KNOB = re.compile(r"(temp_)?expr\d|\w+expr|frame")


def class_to_create(request: Request, name: str, exact: bool = False) -> str:
    """Nuke runs the plug-in file that an unknown class is named after.

    Unless exact, the name of an older class means the one that the menu makes today.
    """
    kind = name if exact else allowed.MENU_NAMES.get(name, name)
    if kind not in allowed.CLASSES and not (exact and kind in allowed.OLDER_CLASSES):
        if not re.fullmatch(r"[A-Za-z_][\w.]*", kind, re.ASCII) or kind.lower() in map(str.lower, allowed.CLASSES):
            raise unknown("node class", name, allowed.CLASSES)
        if kind == allowed.BLINK:
            request.need(CUSTOM_SHADERS, "The class BlinkScript runs a kernel, so making one")
        elif not installed.is_installed(kind):
            hint = unknown("built-in class without code named", name, allowed.CLASSES)
            request.require(RAW_PYTHON, f"{hint} Making a node that runs code, or one that is not installed,")
        elif not installed.is_admitted(request, kind):
            request.need(INSTALLED_TOOLS, f"{kind} is an installed gizmo or plug-in, so making one")
    return kind


def check_text(request: Request, where: str, text: str) -> None:
    # Escaping would not do: labels are expanded twice, and a second pass runs what the first uncovered.
    found = re.search(r"[\[$\\]", text)
    if found:
        request.require(
            RAW_PYTHON,
            f"Nuke reads {found[0]} as TCL, which can run code; use ( ) or / in plain text. TCL in {where}",
        )


def is_formula(kind: str, knob_name: str) -> bool:
    """Whether a text knob holds an expression."""
    return bool(_FORMULA_KNOB.fullmatch(knob_name)) or kind == "DeepExpression" and "." in knob_name


def check_expression(request: Request, where: str, text: str) -> None:
    flaw = expression_flaw(text)
    if flaw:
        request.require(
            RAW_PYTHON,
            f"The expression for {where} {flaw}. Plain ones hold numbers, knob names, operators and Nuke's maths "
            "functions, as in Blur1.size * sin(frame / 10). Any other",
        )


def expression_flaw(text: str) -> str:
    """Return why this is not plain arithmetic, or nothing if it is."""
    if len(text) > MAX_EXPRESSION:
        return f"is over {MAX_EXPRESSION} characters"
    text, at, depth, wants_operand = text.strip(" "), 0, 0, True
    while at < len(text):
        token = (_OPERAND if wants_operand else _OPERATOR).match(text, at)
        if not token or token[0].strip() in ",)" and not depth:
            return f"cannot be read at {text[at : at + 20]!r}"
        at = token.end()
        if not wants_operand:
            wants_operand = token[1] != ")"
            depth -= not wants_operand
        elif token["call"] and "." not in token["name"] and token["name"] not in FUNCTIONS:
            return f"calls {token['name']}, which is no maths function (for a knob at a frame: this.size(frame - 1))"
        else:
            wants_operand = bool(token["open"] or token["call"] and not token["empty"])
            depth += wants_operand
    return "is incomplete" if wants_operand or depth else ""


def extension(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def media_flaw(path: str) -> str:
    """Return why Nuke might run this file instead of reading it, or nothing."""
    if re.match(r"[^/]{2,}:", path) or not path.isprintable():
        return "has a prefix or a control character, which can pick another reader"
    if path and extension(path) not in allowed.MEDIA_EXTENSIONS:
        return "is not a known kind of image, movie, geometry or LUT, so Nuke might run it as a script"
    return ""


def checked_path(request: Request, kind: str, knob_name: str, path: str) -> str:
    """Return the path as Nuke should get it."""
    where = f"{kind}.{knob_name}"
    if re.search(r"[\[$]", path):
        check_text(request, where, path.replace("\\", "/"))
        return path
    path = os.path.expanduser(path.strip()).replace("\\", "/")
    is_folder = knob_name in allowed.OUTPUT_FOLDERS
    if not is_folder and media_flaw(path):
        request.require(RAW_PYTHON, f"{path!r} {media_flaw(path)}. Such a file in {where}")
    if path and (is_folder or knob_name in allowed.OUTPUT_FILES or kind in allowed.WRITERS and knob_name != "icon"):
        resolved = request.writable(path).replace("\\", "/")
        # An absolute path keeps the studio's own mount points, which the farm shares.
        path = path if os.path.isabs(path) and ".." not in path.split("/") else resolved
    check_text(request, where, path)
    return path


def output_file(request: Request, path: str) -> str:
    """Return the resolved path of a picture that is about to be written."""
    if media_flaw(path):
        raise Refusal(f"{path!r} is not a known kind of image, movie or geometry file, so tools do not write it.")
    return request.writable(path).replace("\\", "/")


def describe_target(name: str, exists: bool) -> str:
    """Name a file that a call would write, for the question that asks to confirm it."""
    return f"{name}, {'overwriting what is there' if exists else 'which is new'}"
