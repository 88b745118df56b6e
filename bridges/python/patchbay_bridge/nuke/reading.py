"""Reads knobs as they were typed. Asking for a value would run the TCL in it."""

from __future__ import annotations

from typing import Any

import nuke

from ..errors import Refusal, unknown
from . import allowed, safety

MAX_SHOWN_TEXT = 2000
MAX_SHOWN_KEYS = 200
INTERPOLATIONS = {"constant": nuke.CONSTANT, "linear": nuke.LINEAR, "smooth": nuke.SMOOTH}
_INTERPOLATION_NAMES = {number: name for name, number in INTERPOLATIONS.items()}
_ALWAYS_LISTS = {"XY_Knob", "XYZ_Knob", "BBox_Knob", "IArray_Knob"}
# Nuke saves these with every node, and they say nothing about the picture.
PLACEMENT = {"name", "xpos", "ypos", "selected"}


def followed(knob: Any) -> Any:
    """The knob that a link stands for, or None if it leads nowhere."""
    for _ in range(20):
        if knob is None or knob.Class() != "Link_Knob":
            return knob
        knob = knob.getLinkedKnob()
    return None


def find_knob(node: Any, name: str) -> Any:
    named = node.knob(name) if isinstance(name, str) else None
    knob = followed(named)
    if named is not None and knob is None:
        raise Refusal(f"{node.fullName()}.{name} is a link that leads to no knob.")
    if knob is None or knob.Class() == "Obsolete_Knob":
        raise unknown(node.Class() + " knob", name, value_knobs(node))
    return knob


def value_knobs(node: Any) -> dict[str, Any]:
    knobs = {name: followed(knob) for name, knob in node.knobs().items() if not name.endswith("_panelDropped")}
    return {name: knob for name, knob in knobs.items() if knob is not None and knob.Class() not in allowed.NOT_VALUES}


def menu_entries(knob: Any) -> dict[str, list[str]]:
    """Map each entry's name to its other spellings, which Nuke puts after tabs."""
    entries = {}
    for entry in knob.values():
        name, *others = entry.split("\t")
        spellings = [each for other in others for each in other.split(",") if each.isprintable() and each]
        entries[name] = [*spellings, name.rpartition("/")[2]]
    return entries


def describe_format(format_: Any) -> dict[str, Any]:
    size = {"width": format_.width(), "height": format_.height(), "pixel_aspect": _tidy(format_.pixelAspect())}
    return {"name": format_.name() or "", **size}


def read(knob: Any, in_full: bool = False) -> Any:
    """Return a knob's setting in the form that would set it again. Unless in full, long ones are cut short."""
    try:
        return _read(knob, in_full)
    except Exception as error:  # Plug-ins bring their own kinds of knob, and one must not hide the rest.
        return unreadable(error)


def unreadable(error: Exception) -> dict[str, str]:
    return {"unreadable": f"{type(error).__name__}: {error}"[:200]}


def is_unreadable(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["unreadable"]


def read_text(knob: Any) -> str:
    """For where only text will do. The brackets make the hub leave it alone, as it does TCL."""
    text = read(knob, in_full=True)
    return f"[unreadable: {text['unreadable']}]" if is_unreadable(text) else str(text)


def _read(knob: Any, in_full: bool) -> Any:
    kind = knob.Class()
    if kind in allowed.ANIMATABLE and knob.isAnimated():
        return _same_or_each([_read_element(knob, index, in_full) for index in range(knob.arraySize())])
    if kind in allowed.NUMBERS:
        # Matrices and keyers give value() other parameters, while getValue() is the same for all.
        numbers = [_tidy(knob.getValue(index)) for index in range(knob.arraySize())]
        return numbers if kind in _ALWAYS_LISTS else _same_or_each(numbers)
    if kind in allowed.ANIMATABLE or kind in allowed.CHANNELS:
        return knob.value()
    if kind == "ColorChip_Knob" and not knob.isAnimated():
        return f"#{int(knob.value()) >> 8:06x}" if knob.value() else 0
    if kind == "Format_Knob" and knob.value() is not None:
        name, width, height, aspect = describe_format(knob.value()).values()
        return name or (f"{width}x{height}" if aspect == 1 else [width, height, aspect])
    if kind == "ShuffleLinks":
        return [[source, target, *([side] if side > 0 else [])] for side, source, target in knob.value()]
    is_text = (kind in allowed.TEXTS or kind == "File_Knob") and hasattr(knob, "getText")
    text = (knob.getText() if is_text else knob.toScript()) or ""
    return text if in_full or len(text) <= MAX_SHOWN_TEXT else f"{text[:MAX_SHOWN_TEXT]}… ({len(text)} characters)"


def _read_element(knob: Any, index: int, in_full: bool) -> Any:
    curve = knob.animation(index)
    if curve is None:
        return _tidy(knob.getValue(index))
    if not curve.noExpression():
        return {"expression": curve.expression()}
    keys = curve.keys()
    shown = [[_tidy(key.x), _tidy(key.y), *_interpolation(key)] for key in (keys if in_full else keys[:MAX_SHOWN_KEYS])]
    return {"keys": shown, **({"keys_in_all": len(keys)} if len(keys) > len(shown) else {})}


def _interpolation(key: Any) -> list[str]:
    name = _INTERPOLATION_NAMES.get(key.interpolation, "smooth")
    return [] if name == "smooth" else [name]


def _same_or_each(values: list[Any]) -> Any:
    return values[0] if values and all(each == values[0] for each in values) else values


def _tidy(number: float) -> float:
    """Knobs hold 32-bit floats, whose last digits are noise."""
    return int(number) if abs(number) < 1e15 and number == int(number) else float(f"{number:.7g}")


def non_default_knobs(node: Any) -> dict[str, Any]:
    names = node.writeKnobs(nuke.WRITE_NON_DEFAULT_ONLY).split()  # Without TO_SCRIPT it gives only names.
    knobs = {name: followed(node.knob(name)) for name in names if name not in PLACEMENT}
    return {name: knob for name, knob in knobs.items() if knob is not None and knob.Class() not in allowed.NOT_VALUES}


def work_in(node: Any, knob: Any) -> set[tuple[str, int, Any]]:
    """What a knob holds beyond a plain value. Each piece is its description, its element and its content."""
    kind, name = knob.Class(), knob.name()
    if kind in allowed.ANIMATABLE:
        curves = [(index, knob.animation(index)) for index in range(knob.arraySize())] if knob.isAnimated() else []
        return {piece for index, curve in curves if curve is not None for piece in _work_in_curve(index, curve)}
    if kind in allowed.PLAIN_DATA and name not in allowed.CODE_NAMES:
        text = read_text(knob) if kind in allowed.TEXTS or kind == "File_Knob" else ""
        is_work = (
            "[" in text or safety.is_formula(node.Class(), name) or (node.Class(), name) == ("StickyNote", "label")
        )
        return {(f"the text {text!r:.60}", 0, text)} if text and is_work else set()
    return {("the contents", 0, read_text(knob))} if name in non_default_knobs(node) else set()


def _work_in_curve(index: int, curve: Any) -> list[tuple[str, int, Any]]:
    expression = "" if curve.noExpression() else curve.expression()
    keys = curve.keys() if not expression or "curve" in expression else []  # Any other overrules them.
    followed_expression = [(f"the expression {expression!r:.60}", index, expression)] * bool(expression)
    return [*followed_expression, *(("the keys", index, key.x) for key in keys)]


def changed_knobs(node: Any, in_full: bool = False) -> dict[str, Any]:
    return {name: read(knob, in_full) for name, knob in non_default_knobs(node).items()}


def has_error(node: Any) -> bool:
    """Checking a path with TCL in it would run that, so such a node is taken to be well."""
    file = node.knob("file")
    return (file is None or "[" not in read_text(file)) and node.hasError()
