"""Sets knobs from typed values. Every route from a caller to a knob comes through here."""

from __future__ import annotations

import math
import os
import re
from typing import Any

import nuke

from ..errors import Refusal, unknown
from ..request import CUSTOM_SHADERS, RAW_PYTHON, Request
from . import allowed, safety
from .reading import INTERPOLATIONS, menu_entries

MAX_KEYS = 100_000
MAX_FORMAT_SIDE = 65_536
_CHANNELS = re.compile(r"-?[\w.]+( -?[\w.]+)*", re.ASCII)


class Setter:
    """Sets one knob, which is the real one: links have been followed."""

    def __init__(self, request: Request, knob: Any, where: str) -> None:
        self.request, self.knob, self.where, self.kind = request, knob, where, knob.Class()

    def set(self, value: Any) -> None:
        if self.kind in allowed.ANIMATABLE:
            self._set_animatable(value)
        elif self.kind == "ColorChip_Knob":
            self.knob.setValue(self._packed_colour(value))
        elif self.kind == "Format_Knob":
            self.knob.setValue(self._format(value))
        elif self.kind == "ShuffleLinks":
            self.knob.setValue(self._mappings(value))
        elif self.kind in allowed.CHANNELS:
            self._set_channels(value)
        elif self.kind in allowed.PLAIN_DATA and self.knob.name() not in allowed.CODE_NAMES:
            self.knob.setValue(self.checked_text(value))
        elif self.kind == "BlinkEditorKnob" and self.knob.name() == "kernelSource":
            self.request.need(CUSTOM_SHADERS, f"{self.where} holds a kernel; setting it")
            self.knob.setText(self._text(value))
            self.knob.node()["recompile"].execute()
        else:
            is_code = self.kind in allowed.CODE or self.knob.name() in allowed.CODE_NAMES
            self.request.require(RAW_PYTHON, f"{self.where} {'holds code' if is_code else 'takes TCL'}; setting it")
            self.knob.fromScript(self._text(value))

    def wrong(self, wanted: str, value: Any) -> Refusal:
        return Refusal(f"{self.where} takes {wanted}, not {value!r:.80}.")

    def _text(self, value: Any) -> str:
        text = str(value) if _is_number(value) else value
        if not isinstance(text, str) or len(text) > safety.MAX_TEXT or "\0" in text:
            raise self.wrong(f"text of at most {safety.MAX_TEXT} characters", value)
        return text

    def checked_text(self, value: Any) -> str:
        text, name, node = self._text(value), self.knob.name(), self.knob.node()
        owner = node.Class()
        if name == "name":
            raise Refusal(f"{self.where} is a name. Rename the node, or save the script under another name.")
        if owner not in allowed.CLASSES | allowed.OLDER_CLASSES and name not in allowed.COSMETIC_TEXTS:
            self.request.require(RAW_PYTHON, f"A {owner} may run its texts and files as code. Setting {self.where}")
        if re.search(rf"addUserKnob \{{\d+ {re.escape(name)}[ }}]", node.writeKnobs(nuke.WRITE_USER_KNOB_DEFS)):
            self.request.require(RAW_PYTHON, f"Whoever added {self.where} may run its text as code. Setting it")
        if self.kind == "File_Knob":
            return safety.checked_path(self.request, owner, name, text)
        if text and safety.is_formula(owner, name):
            safety.check_expression(self.request, self.where, text)
        safety.check_text(self.request, self.where, text)
        return text

    def _set_channels(self, value: Any) -> None:
        if not isinstance(value, str) or not _CHANNELS.fullmatch(value):
            raise self.wrong("a layer or channel, such as rgba or depth.Z", value)
        try:
            self.knob.setValue(value)
        except ValueError:
            raise unknown("layer or channel", value, ["all", "none", *nuke.layers(), *nuke.channels()]) from None

    def _set_animatable(self, value: Any) -> None:
        if isinstance(value, dict) and list(value) == ["static"]:
            self.knob.clearAnimated()
            value = value["static"]
        is_colour = self.kind in ("Color_Knob", "AColor_Knob") and isinstance(value, str) and value.startswith("#")
        parts = [_to_linear(each) for each in self._hex_colour(value)] if is_colour else value
        if not isinstance(parts, list):
            if not self.knob.arraySize():
                raise Refusal(f"{self.where} is an empty list, which only Nuke fills.")
            self._set_element(parts, ())
            return
        if self.kind == "IArray_Knob" and all(isinstance(row, list) for row in parts):
            parts = [cell for row in parts for cell in row]
        self._split(parts)
        for index, part in enumerate(parts):
            if part is not None:
                self._set_element(part, (index,))

    def _split(self, parts: list[Any]) -> None:
        size = self.knob.arraySize()
        if len(parts) != size and (len(parts), self.kind) != (3, "AColor_Knob"):
            raise self.wrong("one value" + (f" or a list of {size}" if size > 1 else ""), parts)
        if size > 1:
            self.knob.setSingleValue(False)

    def _set_element(self, value: Any, index: tuple[int, ...]) -> None:
        """An empty index means all of the knob's elements."""
        if isinstance(value, dict) and list(value) == ["expression"]:
            self.set_expression(self._text(value["expression"]), index)
        elif isinstance(value, dict) and list(value) == ["keys"]:
            self._set_keys(value["keys"], index)
        elif self.knob.isAnimated(*index):
            # Nuke would quietly add a key at the current frame, or go on following the expression.
            raise Refusal(
                f'{self.where} is animated. Add keys with {{"keys": [[frame, value]]}}, '
                'or drop its keys and expression with {"static": value}.'
            )
        elif self.kind in allowed.MENUS:
            self.knob.setValue(self._menu_entry(value))
        else:
            self.knob.setValue(self._number(value), *(index if self.kind in allowed.NUMBERS else ()))

    def set_expression(self, expression: str, index: tuple[int, ...] = ()) -> None:
        if self.kind not in allowed.ANIMATABLE:
            raise Refusal(f"{self.where} is no number, toggle or menu, so it takes no expression.")
        if self.knob.name() == "file_type":
            self.request.require(RAW_PYTHON, f"An expression on {self.where} could make it run a script, and")
        safety.check_expression(self.request, self.where, expression)
        if self.knob.setExpression(expression, *index) is False:
            raise Refusal(f"Nuke refused the expression for {self.where}.")

    def _set_keys(self, keys: Any, index: tuple[int, ...]) -> None:
        well_formed = isinstance(keys, list) and all(isinstance(key, list) and len(key) in (2, 3) for key in keys)
        if not well_formed or not 0 < len(keys) <= MAX_KEYS or not all(_is_number(key[0]) for key in keys):
            raise self.wrong(f"up to {MAX_KEYS} keys, each [frame, value] or [frame, value, interpolation]", keys)
        if self.kind in allowed.MENUS:
            raise Refusal(f"{self.where} is a menu. Put a Switch between two nodes, and give that the keys.")
        lists = [] if index else [key[1] for key in keys if isinstance(key[1], list)]
        for each in lists:
            self._split(each)
        if not lists:
            self._key_element(keys, index)
        for element in range(min(map(len, lists), default=0)):
            picked = [[at, value[element] if isinstance(value, list) else value, *how] for at, value, *how in keys]
            self._key_element(picked, (element,))

    def _key_element(self, keys: list[list[Any]], index: tuple[int, ...]) -> None:
        self.knob.setAnimated(*index)
        frames_by_interpolation: dict[str, set[float]] = {}
        for frame, value, *interpolation in keys:
            self.knob.setValueAt(float(self._number(value)), frame, *index)
            if interpolation and interpolation[0]:
                frames_by_interpolation.setdefault(str(interpolation[0]), set()).add(frame)
        for curve in filter(None, map(self.knob.animation, index or range(self.knob.arraySize()))):
            if not curve.noExpression():
                raise Refusal(f'{self.where} follows an expression. Drop that first with {{"static": value}}.')
            for name, frames in frames_by_interpolation.items():
                if name not in INTERPOLATIONS:
                    raise unknown("interpolation", name, INTERPOLATIONS)
                curve.changeInterpolation([key for key in curve.keys() if key.x in frames], INTERPOLATIONS[name])

    def _number(self, value: Any) -> Any:
        # Some clients send every free-form value as text.
        if isinstance(value, str) and re.fullmatch(r"true|false|-?\d+\.?\d*|-?\.\d+", value):
            value = value == "true" if value.isalpha() else float(value)
        if self.kind in allowed.TOGGLES:
            if value not in (True, False):
                raise self.wrong("true or false", value)
            return bool(value)
        if value in ("inf", "-inf") and self.kind in allowed.NUMBERS:  # JSON has no number for these.
            return float(value)
        if not _is_number(value):
            raise self.wrong('a number, a list of them, {"expression": "…"} or {"keys": [[frame, value]]}', value)
        if self.kind in allowed.INTEGERS and value != int(value):
            raise self.wrong("a whole number", value)
        return int(value) if self.kind in allowed.INTEGERS else value

    def _menu_entry(self, value: Any) -> str:
        entries, wanted = menu_entries(self.knob), str(value)
        if self.knob.name() == "file_type":
            wanted = {"jpg": "jpeg", "tif": "tiff", "tga": "targa"}.get(wanted.lower(), wanted)
        found = [name for name in entries if name == wanted]
        found += [name for name, others in entries.items() if wanted.lower() in map(str.lower, (name, *others))]
        found += list(entries)[value : value + 1] if isinstance(value, int) and value >= 0 else []
        if not found:
            raise unknown(f"choice for {self.where} named", wanted, entries)
        if self.knob.name() == "file_type" and found[0] in allowed.SCRIPT_READERS:
            self.request.require(RAW_PYTHON, f"Reading a file as a script, through {self.where},")
        return found[0]

    def _hex_colour(self, text: str) -> list[float]:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
            raise self.wrong('a colour, as "#rrggbb" or [r, g, b]', text)
        return [each / 255 for each in bytes.fromhex(text[1:])]

    def _packed_colour(self, value: Any) -> int:
        if isinstance(value, int) and 0 <= value < 1 << 32:
            return value
        parts = self._hex_colour(value) if isinstance(value, str) else value
        if not isinstance(parts, list) or len(parts) not in (3, 4) or not all(_is_fraction(each) for each in parts):
            raise self.wrong('a colour, as "#rrggbb" or [r, g, b] from 0 to 1', value)
        return int.from_bytes(bytes(round(each * 255) for each in [*parts[:3], 1]), "big")

    def _format(self, value: Any) -> Any:
        """Takes a format's name, "1920x1080", or [width, height] with perhaps a pixel aspect."""
        named = {each.name(): each for each in nuke.formats() if each.name()}
        if isinstance(value, str) and not re.fullmatch(r" *\d+ *[x× ] *\d+ *", value):
            if value not in named:
                raise unknown("format", value, named)
            return named[value]
        numbers = [int(each) for each in re.findall(r"\d+", value)] if isinstance(value, str) else value
        sized = isinstance(numbers, list) and len(numbers) in (2, 3) and all(map(_is_number, numbers))
        if not sized or min(numbers[:2]) < 1 or not all(0 < each <= MAX_FORMAT_SIDE for each in numbers):
            raise self.wrong(f'a format\'s name, or a size of at most {MAX_FORMAT_SIDE} such as "1920x1080"', value)
        size = int(numbers[0]), int(numbers[1]), float((*numbers, 1)[2])
        for each in named.values():
            if (each.width(), each.height(), each.pixelAspect()) == size:
                return each
        name = "_".join(f"{each:g}".replace(".", "p") for each in (size if size[2] != 1 else size[:2]))
        return nuke.addFormat("{} {} {:f} size_{}".format(*size, name))

    def _mappings(self, value: Any) -> list[tuple[int, str, str]]:
        """A 1 after a pair takes its source from the second input layer, in2."""

        def is_pair(each: Any) -> bool:
            shaped = isinstance(each, list) and len(each) >= 2 and each[2:] in ([], [0], [1])
            return shaped and all(_CHANNELS.fullmatch(str(end)) for end in each[:2])

        if not isinstance(value, list) or not all(map(is_pair, value)):
            raise self.wrong('pairs of channels, as in [["rgba.red", "rgba.alpha"], ["black", "rgba.blue"]]', value)
        return [
            (-1 if source in ("black", "white") else int(side == [1]), str(source), str(target))
            for source, target, *side in value
        ]


def load_footage(setter: Setter, node: Any, path: Any, first: Any, last: Any) -> None:
    """A Read that is given only a path keeps frames 1 to 1 and the wrong format."""
    path = setter.checked_text(path)
    if "[" in path or not os.path.isabs(path):
        setter.knob.setValue(path)
    elif isinstance(first, int) and isinstance(last, int):
        setter.knob.fromUserText(f"{path} {first}-{last}")
    else:
        setter.knob.fromUserText(path)
    for name, frame in (("origfirst", first), ("origlast", last)):
        if isinstance(frame, int):
            node[name].setValue(frame)


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and math.isfinite(value)


def _is_fraction(value: Any) -> bool:
    return _is_number(value) and 0 <= value <= 1


def _to_linear(srgb: float) -> float:
    return srgb / 12.92 if srgb <= 0.04045 else ((srgb + 0.055) / 1.055) ** 2.4
