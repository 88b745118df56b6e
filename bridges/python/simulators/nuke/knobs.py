"""Knobs. Each is a view of one entry in its node's values; the entries are immutable, so undo can keep them."""

from __future__ import annotations

import contextlib
import functools
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from . import media, tcl
from .session import fire, history, run_python, state, substitute

if TYPE_CHECKING:
    from .classes import Fact
    from .nodes import Node

SMOOTH, CONSTANT, LINEAR = 0, 1, 2
TRACK_COLUMNS = 31
ALWAYS_LISTS = ("XY_Knob", "XYZ_Knob", "BBox_Knob", "IArray_Knob")


class Curve(NamedTuple):
    keys: tuple[tuple[float, float, int], ...] = ()
    expression: str = "curve"

    def at(self, frame: float) -> float:
        """Only an expression of plain numbers is worked out, though the TCL in any other runs."""
        substitute(self.expression)
        if re.fullmatch(r"(?:[\d.e+*/(), -]|pow)+", self.expression):
            with contextlib.suppress(Exception):
                floats = re.sub(r"[\d.]+(?:e[-+]?\d+)?", r"float('\g<0>')", self.expression)
                return float(eval(floats))
        earlier = [key for key in self.keys if key[0] <= frame] or self.keys[:1] or [(frame, 0.0, SMOOTH)]
        (start, low, kind), later = earlier[-1], [key for key in self.keys if key[0] > frame]
        if not later or kind == CONSTANT or start >= frame:
            return low
        return low + (later[0][1] - low) * (frame - start) / (later[0][0] - start)

    def script(self) -> str:
        keys = [f"{'SKL'[kind]} x{frame:.10g} {value:.10g}" for frame, value, kind in self.keys]
        return "{" + " ".join([tcl.quote(self.expression), *keys]) + "}"

    @staticmethod
    def parse(text: str) -> Curve:
        expression, *words = tcl.split(text)
        keys, frame, kind = [], 0.0, SMOOTH
        for word in words:
            if word in "SKL":
                kind = "SKL".index(word)
            elif word.startswith("x"):
                frame = float(word[1:])
            else:
                keys.append((frame, float(word), kind))
                frame += 1
        return Curve(tuple(keys), expression)


class AnimationKey(NamedTuple):
    x: float
    y: float
    interpolation: int


class AnimationCurve:
    def __init__(self, knob: Array_Knob, index: int) -> None:
        self._knob, self._index = knob, index

    def keys(self) -> list[AnimationKey]:
        return [AnimationKey(*key) for key in self._knob.held[self._index].keys]

    def expression(self) -> str:
        return self._knob.held[self._index].expression

    def noExpression(self) -> bool:
        return self.expression() == "curve"

    def changeInterpolation(self, keys: list[AnimationKey], kind: int) -> None:
        frames, curve = {key.x for key in keys}, self._knob.held[self._index]
        changed = tuple((x, y, kind if x in frames else old) for x, y, old in curve.keys)
        self._knob.change(self._index, lambda _: curve._replace(keys=changed))


class Knob:
    def __init__(self, node: Node, name: str, fact: Fact) -> None:
        self._node, self._name, self._fact = node, name, fact

    @property
    def default(self) -> Any:
        return ""

    @property
    def held(self) -> Any:
        self._node.check()
        value = self._node.values.get(self._name)
        return self.default if value is None else value

    def hold(self, value: Any) -> bool:
        old = self.held
        if value == old:
            return False
        self._node.store(self._name, None if value == self.default else value)
        if self._name != "selected":
            history.record(self._name, lambda: self.hold(old))
        fire("knobChanged", self._node, self)
        return True

    def name(self) -> str:
        return self._name

    def label(self) -> str:
        return ""

    def tooltip(self) -> str:
        return ""

    def node(self) -> Node:
        return self._node

    def Class(self) -> str:
        return self._fact["type"]

    def value(self) -> Any:
        return self.held

    def setValue(self, value: Any) -> Any:
        return self.hold(value)

    def toScript(self) -> str:
        return str(self.held)

    def fromScript(self, text: str) -> None:
        self.hold(text)

    def isAnimated(self) -> bool:
        return False


class Plain_Text_Knob(Knob):
    """Fonts and channels hold text too, but have no getText."""

    @property
    def default(self) -> Any:
        return self._fact.get("default") or ""

    def setValue(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise TypeError(f"{self._name} takes a string")
        self.hold(value)


class String_Knob(Plain_Text_Knob):
    def getText(self) -> str:
        return self.held


class BlinkEditorKnob(String_Knob):
    def setText(self, text: str) -> None:
        self.setValue(text)


class Name_Knob(String_Knob):
    @property
    def held(self) -> Any:
        return self._node.name()

    def hold(self, value: Any) -> bool:
        self._node.setName(value)
        return True


class EvalString_Knob(String_Knob):
    def value(self) -> Any:
        return substitute(self.held)

    getValue = evaluate = value


class File_Knob(EvalString_Knob):
    def fromUserText(self, text: str) -> None:
        """Unlike setValue, this takes a range off the end and opens the file for its format."""
        ranged = re.fullmatch(r"(.*) (-?\d+)-(-?\d+)", text)
        self.hold(ranged[1] if ranged else text)
        if ranged:
            for name, frame in zip(("first", "last", "origfirst", "origlast"), ranged.groups()[1:] * 2):
                self._node[name].setValue(int(frame))
        size = media.header(media.at_frame(self.value(), self._node["first"].value())).size
        if size:
            self._node["format"].setValue(media.format_of(*size))


class Script_Knob(String_Knob):
    def execute(self) -> None:
        if self.held:
            run_python(self.held)
        else:
            self._node.press(self._name)


class Channel_Knob(Plain_Text_Knob):
    def setValue(self, value: Any) -> Any:
        known = {"none", "all", "rgb", "red", "green", "blue", "alpha", *media.known_channels}
        known |= {name.partition(".")[0] for name in known}
        if not all(word.lstrip("-") in known for word in str(value).split()):
            raise ValueError(f"Channel {value} not found")
        super().setValue(value)


class Format_Knob(Knob):
    def value(self) -> Any:
        return self.held or state.root.values.get("format") or media.formats[0]

    def setValue(self, value: Any) -> Any:
        found = [each for each in media.formats if value is each or value == each.name()]
        return bool(found) and (self.hold(found[0]) or True)

    def toScript(self) -> str:
        return self.held.script() if self.held else ""

    def fromScript(self, text: str) -> None:
        self.hold(media.add_format(text) if text else "")


@functools.lru_cache(maxsize=None)
def _as_saved(number: float) -> float:
    """A scan's defaults are 32-bit floats, which in Nuke are the same again after saving."""
    return float(f"{number:.10g}")


class Array_Knob(Knob):
    @property
    def default(self) -> Any:
        return (_as_saved(self._fact.get("default") or 0),) * self.arraySize()

    def arraySize(self) -> int:
        return self._fact.get("size", 1)

    def change(self, index: int, function: Any) -> bool:
        if not -1 <= index < self.arraySize():
            raise IndexError(f"{self._name} has no element {index}")
        return self.hold(tuple(function(old) if index in (-1, i) else old for i, old in enumerate(self.held)))

    def valueAt(self, frame: float, index: int = -1) -> Any:
        numbers = [each.at(frame) if isinstance(each, Curve) else each for each in self.held]
        if index < 0 and (len(set(numbers)) > 1 or self.Class() in ALWAYS_LISTS):
            return numbers
        return numbers[max(index, 0)]

    def getValue(self, index: int = -1) -> Any:
        element = self.held[index] if index >= 0 else None
        return element if isinstance(element, float) else self.valueAt(state.root.shown_frame(), index)

    def value(self, index: int = -1) -> Any:
        return self.getValue(index)

    def setValue(self, value: Any, index: int = -1) -> Any:
        if isinstance(value, (list, tuple)):
            if len(value) != self.arraySize():
                raise ValueError(f"{self._name} takes {self.arraySize()} numbers")
            changed = [self.setValueAt(each, state.root.shown_frame(), i) for i, each in enumerate(value)]
            return any(changed)
        return self.setValueAt(value, state.root.shown_frame(), index)

    def setValueAt(self, value: Any, frame: float, index: int = -1) -> bool:
        """Sets a key only where the knob is animated already."""
        if not isinstance(value, (int, float)):
            raise TypeError(f"{self._name} takes numbers")

        def keyed(old: Any) -> Any:
            if not isinstance(old, Curve):
                return float(value)
            keys = [key for key in old.keys if key[0] != frame] + [(float(frame), float(value), SMOOTH)]
            return old._replace(keys=tuple(sorted(keys)))

        return self.change(index, keyed)

    def setSingleValue(self, single: bool) -> None:
        if single:
            self.hold(self.held[:1] * self.arraySize())

    def setAnimated(self, index: int = -1) -> bool:
        return self.change(index, lambda old: old if isinstance(old, Curve) else Curve())

    def clearAnimated(self, index: int = -1) -> bool:
        return self.change(index, lambda old: (old.keys[0][1] if old.keys else 0.0) if isinstance(old, Curve) else old)

    def setExpression(self, expression: str, channel: int = -1) -> bool:
        self.change(channel, lambda old: Curve(old.keys if isinstance(old, Curve) else (), expression))
        return True

    def isAnimated(self, index: int = -1) -> bool:
        return Curve in map(type, self.held if index < 0 else self.held[index : index + 1])

    def animation(self, index: int) -> AnimationCurve | None:
        return AnimationCurve(self, index) if self.isAnimated(index) else None

    def words(self) -> list[str]:
        stored = self._node.values.get(self._name) or self.held  # Saving does not go through a knob's own code.
        return [each.script() if isinstance(each, Curve) else f"{each:.10g}" for each in stored]

    def toScript(self) -> str:
        words = self.words()
        return words[0] if len(set(words)) == 1 and "XY" not in self.Class() else " ".join(words)

    def fromScript(self, text: str) -> None:
        def read(word: str) -> Any:
            if word.startswith("{"):
                return Curve.parse(word[1:-1])
            return float(int(word, 16) if word.startswith("0x") else {"true": 1, "false": 0}.get(word.lower(), word))

        values = [read(word) for word in tcl.raw_words(text)]
        self.hold(tuple((values * self.arraySize())[: self.arraySize()]))


class IArray_Knob(Array_Knob):
    """A matrix or a single row, which may be empty. Only getValue and setValue number its cells with one index."""

    @property
    def default(self) -> Any:
        diagonal = float(self._fact.get("default") or 0)
        return tuple(0.0 if cell % (self.width() + 1) else diagonal for cell in range(self.arraySize()))

    def arraySize(self) -> int:
        return self._fact.get("size", 0)

    def width(self) -> int:
        return {9: 3, 16: 4}.get(self.arraySize(), self.arraySize())

    def value(self, x: int, y: int) -> Any:  # type: ignore[override]
        return self.getValue(x * self.width() + y)

    def toScript(self) -> str:
        words, width = self.words(), self.width() or 1
        return " ".join("{" + " ".join(words[at : at + width]) + "}" for at in range(0, len(words), width))

    def fromScript(self, text: str) -> None:
        super().fromScript(" ".join(tcl.split(text)))


class Keyer_Knob(Array_Knob):
    def value(self, context: Any, index: int) -> Any:  # type: ignore[override]
        return self.getValue(index)


class Int_Knob(Array_Knob):
    def value(self) -> Any:  # type: ignore[override]
        return int(self.getValue())

    def setValue(self, value: Any) -> Any:  # type: ignore[override]
        if not isinstance(value, int):
            raise TypeError(f"{self._name} takes an integer")
        return super().setValue(value)


class Boolean_Knob(Array_Knob):
    def value(self) -> Any:  # type: ignore[override]
        return bool(self.getValue())

    def setValue(self, value: Any) -> Any:  # type: ignore[override]
        return super().setValue(value)

    def toScript(self) -> str:
        return super().toScript() if self.isAnimated() else str(self.value()).lower()


class Enumeration_Knob(Array_Knob):
    @property
    def default(self) -> Any:
        values, default = self.values(), self._fact.get("default")
        return (float(values.index(default)) if default in values else 0.0,)

    def values(self) -> list[str]:
        return list(self._fact.get("values", []))

    def value(self) -> Any:  # type: ignore[override]
        values = self.values()
        return values[int(self.getValue())].partition("\t")[0] if values else ""

    def setValue(self, value: Any) -> Any:  # type: ignore[override]
        names = [each.partition("\t")[0] for each in self.values()]
        if str(value) not in names and value not in range(len(names)):
            raise ValueError(f"Bad value for {self._name}: {value}")
        return super().setValue(names.index(str(value)) if str(value) in names else value)

    def toScript(self) -> str:
        return super().toScript() if self.isAnimated() else self.value()

    def fromScript(self, text: str) -> None:
        if text.startswith("{"):
            super().fromScript(text)
        else:
            self.clearAnimated()
            self.setValue(text)


class Link_Knob(Knob):
    """Stands for another knob: one of a gizmo's inner nodes, or whatever makeLink named."""

    def getLinkedKnob(self) -> Knob | None:
        if "node" in self._fact:  # It goes by name, so it dangles once that node is gone.
            target = state.root.find(self._fact["node"])
            return target and target.knob(self._fact["knob"])
        return view(self._node, self._name, self._fact["target"]) if "target" in self._fact else None

    def toScript(self) -> str:
        target = self.getLinkedKnob()
        return target.toScript() if target else ""


class Table_Knob(Knob):
    """A Tracker's tracks: a row of 31 columns each, whose cells are addressed by one index."""

    @property
    def default(self) -> Any:
        return ()

    def add_row(self) -> None:
        self.hold((*self.held, *[Curve()] * TRACK_COLUMNS))

    def setValueAt(self, value: float, frame: float, index: int) -> None:
        cells = list(self.held)
        kept = [key for key in cells[index].keys if key[0] != frame]
        cells[index] = Curve(tuple(sorted([*kept, (frame, float(value), SMOOTH)])))
        self.hold(tuple(cells))

    def setValue(self, value: Any, index: int = 0) -> Any:
        self.setValueAt(value, state.root.shown_frame(), index)

    def getValueAt(self, frame: float, index: int) -> float:
        return self.held[index].at(frame)

    def isKeyAt(self, frame: float, index: int) -> bool:
        return any(key[0] == frame for key in self.held[index].keys)

    def toScript(self) -> str:
        cells = " ".join(cell.script() for cell in self.held)
        return f"{{ 1 {TRACK_COLUMNS} {len(self.held) // TRACK_COLUMNS} }} \n{{ {cells} }}"

    def fromScript(self, text: str) -> None:
        self.hold(tuple(Curve.parse(cell) for cell in tcl.split(tcl.split(text)[1])))


class ShuffleLinks(Knob):
    """Takes and gives (input, source, target) for each channel. The input of black and white is -1."""

    @property
    def default(self) -> Any:
        return tuple((0, channel, channel) for channel in media.RGBA)

    def value(self) -> Any:
        return list(self.held)

    def setValue(self, value: Any) -> Any:
        self.hold(tuple(map(tuple, value)))

    def toScript(self) -> str:
        links = [f"{source} {side} 0 {target} 0 0" for side, source, target in self.held]
        return " ".join([str(len(links)), *links])

    def fromScript(self, text: str) -> None:
        words = text.split()[1:]
        self.setValue(zip(map(int, words[1::6]), words[::6], words[3::6]))


VIEWS: dict[str, type[Knob]] = {
    name + "_Knob": kind
    for kind, names in {
        Array_Knob: "Array Double WH XY XYZ UV Scale BBox Box3 Color AColor Eyedropper Range Vec2",
        IArray_Knob: "IArray",
        Keyer_Knob: "Keyer",
        Int_Knob: "Int ColorChip",
        Boolean_Knob: "Boolean Disable",
        Enumeration_Knob: "Enumeration Pulldown Radio",
        Plain_Text_Knob: "Font",
        String_Knob: "String",
        EvalString_Knob: "EvalString Multiline_Eval_String Path PathExpression",
        File_Knob: "File",
        Script_Knob: "Script PyScript",
        Channel_Knob: "Channel ChannelMask",
        Format_Knob: "Format",
        Link_Knob: "Link",
        Table_Knob: "Table",
    }.items()
    for name in names.split()
}
VIEWS.update(PythonKnob=String_Knob, ShuffleLinks=ShuffleLinks, BlinkEditorKnob=BlinkEditorKnob)


def view(node: Node, name: str, fact: Fact) -> Any:
    return (Name_Knob if name == "name" else VIEWS.get(fact["type"], Knob))(node, name, fact)
