"""Nodes, groups and the root."""

from __future__ import annotations

import functools
import os
import re
from threading import get_ident
from typing import Any, Iterator

from . import classes, knobs, media, pixels, tcl
from .session import (
    MAIN_THREAD,
    check_thread,
    env,
    fire,
    history,
    known_classes,
    main_queue,
    plugin_path,
    registries,
    retrieve,
    retrieve_one,
    state,
)

TO_SCRIPT, TO_VALUE, WRITE_USER_KNOB_DEFS, WRITE_NON_DEFAULT_ONLY = 1, 2, 4, 16
USER_KNOB_NUMBERS = {"String_Knob": 1, "Double_Knob": 7, "PyScript_Knob": 22, "Link_Knob": 41}
# Clones share every other knob.
OWN_KNOBS = ("xpos", "ypos", "selected")
BASE_NAMES = {"OFXuk.co.thefoundry.keylight.keylight_v201": "Keylight", "IBKColourV3": "IBKColourV3_"}
BASE_NAMES.update(IBKGizmoV3="IBKGizmoV3_", CornerPin2D="CornerPin2D", Project3D2="Project3D")


def _definition(name: str, fact: classes.Fact) -> str:
    text = f"{fact['node']}.{fact['knob']}" if "node" in fact else fact["default"]
    return f"\naddUserKnob {{{USER_KNOB_NUMBERS[fact['type']]} {name}{' T ' + tcl.quote(text) if text else ''}}}"


class Node:
    def __init__(self, kind: str, parent: Group | None) -> None:
        self.kind, self.group = kind, parent
        self.facts: dict[str, classes.Fact] = known_classes[kind]["knobs"]
        self.values: dict[str, Any] = {}
        self.sources: dict[int, Node] = {}
        self.users: dict[tuple[Node, int], None] = {}
        self.family = [self]  # With its clones.
        self.attached = parent is None
        self.own_name = parent.free_name(BASE_NAMES.get(kind) or kind.rstrip("0123456789")) if parent else "Root"

    def check(self) -> None:
        if not self.attached or get_ident() != MAIN_THREAD:
            check_thread()
            raise ValueError("A PythonObject is not attached to a node")

    def attach(self) -> None:
        assert self.group
        self.attached, self.group.children[self.own_name] = True, self
        history.record("create", self.detach)
        fire("onCreate", self)

    def detach(self) -> None:
        """Nodes that read from this one go on to read from its first input."""
        assert self.group
        fire("onDestroy", self)
        for user, index in list(self.users):
            user.wire(index, self.sources.get(0))
        for index in list(self.sources):
            self.wire(index, None)
        self.attached = False
        self.group.release(self.own_name)
        history.record("delete", self.attach)

    def store(self, name: str, value: Any) -> None:
        for node in (self,) if name in OWN_KNOBS else self.family:
            if value is None:
                node.values.pop(name, None)
            else:
                node.values[name] = value

    def Class(self) -> str:
        return self.kind

    def name(self) -> str:
        self.check()
        return self.own_name

    def fullName(self) -> str:
        return f"{self.group.fullName()}.{self.name()}" if self.group and self.group.group else self.name()

    def setName(self, name: str, uncollide: bool = True, updateExpressions: bool = False) -> None:
        old, group = self.name(), self.group
        assert group
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.A):
            raise ValueError(f"illegal name {name!r}")
        if name != old:
            self.own_name = group.free_name(name.rstrip("0123456789")) if name in group.children else name
            group.release(old)
            group.children[self.own_name] = self
            history.record("name", lambda: self.setName(old))
            if updateExpressions:
                group.follow_rename(old, self.own_name)
            fire("knobChanged", self, self["name"])

    def all_facts(self) -> dict[str, classes.Fact]:
        if self.kind != "Write" or "file_type" not in self.values:
            return self.facts
        file_type = self.facts["file_type"]["values"][int(self.values["file_type"][0])]
        return {**self.facts, **classes.WRITER_KNOBS.get(file_type, {})}

    def knob(self, name: str, follow_link: bool = True) -> Any:
        self.check()
        fact = self.facts.get(name) or self.all_facts().get(name)
        found = fact and knobs.view(self, name, fact)
        return found.getLinkedKnob() or found if follow_link and isinstance(found, knobs.Link_Knob) else found

    def __getitem__(self, name: str) -> Any:
        found = self.knob(name)
        if found is None:
            raise NameError(f"knob {name} does not exist")
        return found

    def knobs(self) -> dict[str, Any]:
        return {name: self.knob(name, False) for name in self.all_facts()}

    def addKnob(self, knob: UserKnob) -> None:
        self.facts = {**self.facts, knob.knob_name: knob.fact}

    def writeKnobs(self, flags: int) -> str:
        self.check()
        if flags == WRITE_USER_KNOB_DEFS:
            added = [name for name in self.facts if name not in known_classes[self.kind]["knobs"]]
            return "".join(_definition(name, self.facts[name]) for name in added)
        if flags == WRITE_NON_DEFAULT_ONLY:
            return " ".join(filter(self.all_facts().__contains__, self.values))
        if flags != TO_SCRIPT | WRITE_NON_DEFAULT_ONLY:
            raise NotImplementedError("the simulator writes only non-default knobs, as script")
        lines = [""]
        for name, held in self.values.items():
            if name in ("xpos", "ypos"):
                lines.append(f"{name} {held[0]:.0f}")
                continue
            knob = self.knob(name)
            if knob:
                text = held if isinstance(held, str) else knob.toScript()
                listed = isinstance(knob, knobs.Table_Knob) or isinstance(knob, knobs.Array_Knob) and " " in text
                is_name = isinstance(knob, knobs.Enumeration_Knob) and not knob.isAnimated()
                lines.append(f"{name} {{{text}}}" if listed and not is_name else f"{name} {tcl.quote(text)}")
        return "\n".join(lines)

    def _number(self, name: str) -> int:
        self.check()
        return int(self.values[name][0]) if name in self.values else 0

    def xpos(self) -> int:
        return self._number("xpos")

    def ypos(self) -> int:
        return self._number("ypos")

    def setXYpos(self, x: int, y: int) -> None:
        if not isinstance(x, int) or not isinstance(y, int):
            raise TypeError("integer argument expected, got float")
        history.record("move", functools.partial(self.setXYpos, self.xpos(), self.ypos()))
        for name, number in (("xpos", x), ("ypos", y)):
            self.store(name, (float(number),) if number else None)
            if registries["knobChanged"] or "knobChanged" in self.values:
                fire("knobChanged", self, self[name])

    def autoplace(self) -> None:
        """Below its first input if it has one, and then to the right until there is room."""
        assert self.group
        source = self.sources.get(0)
        x, y = (source.xpos(), source.ypos() + 90) if source else self.group.last_placed
        taken = {(node.xpos() // 110, node.ypos() // 90) for node in self.group.children.values()} if source else ()
        while (x // 110, y // 90) in taken:
            x += 110
        self.setXYpos(x, y)
        if not source:
            self.group.last_placed = x + 220, y

    def screenWidth(self) -> int:
        """Zero until a window has drawn the node."""
        return (12 if self.kind == "Dot" else 80) if env["gui"] else 0

    def screenHeight(self) -> int:
        return {"Dot": 12, "Read": 78, "Constant": 72}.get(self.kind, 18) if env["gui"] else 0

    def isSelected(self) -> bool:
        return bool(self._number("selected"))

    def setSelected(self, selected: bool) -> None:
        self["selected"].setValue(selected)

    def maximumInputs(self) -> int:
        return known_classes[self.kind]["max_inputs"]

    def inputs(self) -> int:
        self.check()
        return max(self.sources) + 1 if self.sources else 0

    def input(self, index: int) -> Node | None:
        return retrieve_one(self.sources.get(index))

    def dependent(self, what: int, forceEvaluate: bool = True) -> list[Node]:
        return retrieve(list(dict.fromkeys(user for user, _ in self.users)))

    def upstream(self) -> Iterator[Node]:
        seen, waiting = {self}, [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [each for each in node.sources.values() if each not in seen]
            seen.update(node.sources.values())

    def canSetInput(self, index: int, source: Node | None) -> bool:
        self.check()
        if source is None:
            return True
        source.check()
        if not 0 <= index < self.maximumInputs() or source.group is not self.group or source is self:
            return False
        if source.kind in ("Viewer", "StickyNote", "BackdropNode") or self.users and self in source.upstream():
            return False
        while source.kind in ("Dot", "NoOp") and 0 in source.sources:
            source = source.sources[0]
        takes = classes.TAKES.get(self.kind, ["image"])
        return source.kind == "Dot" or classes.GIVES.get(source.kind, "image") in takes[min(index, len(takes) - 1)]

    def setInput(self, index: int, source: Node | None) -> bool:
        """Returns False instead of raising."""
        allowed = self.canSetInput(index, source)
        if allowed:
            self.wire(index, source)
        return allowed

    def wire(self, index: int, source: Node | None) -> None:
        old = self.sources.pop(index, None)
        if old:
            del old.users[self, index]
        if source:
            self.sources[index], source.users[self, index] = source, None
        if old is not source:
            history.record("connect", lambda: self.wire(index, old))
            fire("knobChanged", self, knobs.Knob(self, "inputChange", classes.fact("Obsolete")))

    def clones(self) -> int:
        return sum(each.attached for each in self.family) - 1

    def dangling(self) -> str:
        """The first name in its expressions that is neither a node nor one of its knobs."""
        curves = (each for held in self.values.values() if type(held) is tuple for each in held)
        for curve in (each for each in curves if isinstance(each, knobs.Curve) and "[" not in each.expression):
            for path in re.findall(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)+", curve.expression):
                if not self._resolves(path.split(".")):
                    return path
        return ""

    def _resolves(self, parts: list[str]) -> bool:
        node: Node | None = self
        if self.group and parts[0] in self.group.children:
            node = self.group
        for part in parts:
            if node is None or part in node.facts or re.fullmatch(r"this|input\d*|format|bbox", part):
                break
            node = {"root": state.root, "parent": node.group, **getattr(node, "children", {})}.get(part)
        return node is not None

    def hasError(self) -> bool:
        self.check()
        if self.dangling():
            return True
        if self.kind not in ("Read", "DeepRead") or self.values.get("disable"):
            return False
        return not os.path.isfile(self.file_at(state.root.shown_frame()))

    def treeHasError(self) -> bool:
        return self.kind != "Viewer" and any(node.hasError() for node in self.upstream())

    error = treeHasError

    def file_at(self, frame: float) -> str:
        held = min(max(frame, self["first"].value()), self["last"].value())
        return os.path.join(state.root["project_directory"].value(), media.at_frame(self["file"].value(), held))

    def _origin(self) -> Node:
        node = self
        while 0 in node.sources:
            node = node.sources[0]
        return node

    def format(self) -> media.Format:
        node = self
        while node.kind != "Reformat" and 0 in node.sources:
            node = node.sources[0]
        if node.kind == "Reformat" and node["type"].value() == "to box":
            return media.Format(int(node["box_width"].value()), int(node["box_height"].value()))
        return (node if "format" in node.facts else state.root)["format"].value()

    def width(self) -> int:
        return self.format().width()

    def height(self) -> int:
        return self.format().height()

    def firstFrame(self) -> int:
        origin = self._origin()
        return int(origin["first"].value() if "origfirst" in origin.facts else state.root["first_frame"].value())

    def lastFrame(self) -> int:
        origin = self._origin()
        return int(origin["last"].value() if "origlast" in origin.facts else state.root["last_frame"].value())

    def channels(self) -> list[str]:
        return list(pixels.colour_of(self))

    def sample(self, channel: str, x: float, y: float) -> float:
        return pixels.colour_of(self).get(channel if "." in channel else "rgba." + channel, 0.0)

    def press(self, button: str) -> None:
        frame = state.root.shown_frame()
        if button == "add_track":
            self["tracks"].add_row()
        elif button == "track_next" and env["gui"] and self.sources and not self.treeHasError():
            tracks = self["tracks"]
            for cell in range(len(tracks.held)):
                if cell % knobs.TRACK_COLUMNS in (2, 3):
                    tracks.setValueAt(tracks.getValueAt(frame, cell), frame + 1, cell)
        elif button == "solveCamera":
            self["cameraIsSolved"].setValue(bool(self.sources) and not self.treeHasError())
        elif button == "startTraining":
            if 0 not in self.sources or 1 not in self.sources:
                raise RuntimeError(f"{self.name()}: connect the Input and Ground Truth")
            name = f"Training_simulated.{int(self['epochs'].value())}.cat"
            with open(os.path.join(self["dataDirectory"].value(), name), "w") as model:
                model.write("Simulated: this is not a trained model.\n")


class Group(Node):
    def __init__(self, kind: str, parent: Group | None) -> None:
        super().__init__(kind, parent)
        self.children: dict[str, Node] = {}
        self.last_placed = 0, 0
        self._numbered: dict[str, int] = {}

    def free_name(self, base: str) -> str:
        number = self._numbered.get(base, 1)
        while f"{base}{number}" in self.children:
            number += 1
        self._numbered[base] = number
        return f"{base}{number}"

    def release(self, name: str) -> None:
        del self.children[name]
        base = name.rstrip("0123456789")
        if base in self._numbered and base != name:
            self._numbered[base] = max(1, min(self._numbered[base], int(name[len(base) :])))

    def follow_rename(self, old: str, new: str) -> None:
        for node in self.children.values():
            for name, held in list(node.values.items()):
                if isinstance(held, tuple) and node[name].isAnimated():
                    node[name].fromScript(re.sub(rf"\b{old}\.", new + ".", node[name].toScript()))

    def find(self, path: str) -> Node | None:
        name, _, rest = path.partition(".")
        found = self.children.get(name)
        if not rest:
            return found
        return found.find(rest) if isinstance(found, Group) else None

    def descendants(self) -> Iterator[Node]:
        for node in self.children.values():
            yield node
            if isinstance(node, Group):
                yield from node.descendants()

    def maximumInputs(self) -> int:
        return sum(node.kind == "Input" for node in self.children.values())

    def nodes(self) -> list[Node]:
        return retrieve(list(self.children.values()))

    def numNodes(self) -> int:
        return len(self.children)

    def begin(self) -> Group:
        self.check()
        state.groups.append(self)
        return self

    def __enter__(self) -> Group:
        return self.begin()

    def __exit__(self, *_: object) -> None:
        state.groups.pop()


class LiveGroup(Group):
    def isLocal(self) -> bool:
        return not self.values.get("file")

    # Its docstring in Nuke calls it publishLiveGroup, which no version has.
    def publish(self, path: str) -> bool:
        from .scripts import write_nodes  # It needs this module.

        with open(path, "w", encoding="utf-8") as file:
            file.write(write_nodes(list(self.children.values())))
        self["file"].setValue(path)
        return True


class Root(Group):
    is_modified = False
    path = ""

    def name(self) -> str:
        return self.path or "Root"

    def setName(self, name: str, uncollide: bool = True, updateExpressions: bool = False) -> None:
        self.path = name

    def fullName(self) -> str:
        return "root"

    def shown_frame(self) -> int:
        return self._number("frame") if "frame" in self.values else 1

    def modified(self) -> bool:
        return self.is_modified

    def setModified(self, modified: bool) -> None:
        self.is_modified = modified


class UserKnob:
    """A knob that Python has made and not yet added to a node."""

    def __init__(self, kind: str, name: str, label: str = "", command: str = "") -> None:
        self.knob_name, self.fact = name, classes.fact(kind, command)

    def makeLink(self, node: str, knob: str) -> None:
        self.fact.update(node=node, knob=knob)


def current_group() -> Group:
    return state.groups[-1] if state.groups else state.root


def create_clone(original: Node) -> Node:
    node = create(original.kind)
    node.values.update({name: held for name, held in original.values.items() if name not in OWN_KNOBS})
    node.facts, node.family = original.facts, original.family
    node.family.append(node)
    return node


def can_create(kind: str) -> bool:
    too_new = kind in classes.NEW_IN_17 and env["NukeVersionMajor"] < 17
    unlicensed = kind in classes.NUKEX_ONLY and not env["nukex"] or kind == "Primatte3" and env["nc"]
    return kind in known_classes and kind != "Root" and not too_new and not unlicensed


def _load_gizmo(kind: str) -> None:
    """As in Nuke, an unknown class is looked for on the plug-in path. Only a gizmo's own knobs are simulated."""
    path = next(filter(os.path.isfile, (os.path.join(folder, kind + ".gizmo") for folder in plugin_path)), None)
    if path:
        with open(path, encoding="utf-8-sig") as file:
            declared = re.findall(r"addUserKnob \{(\d+) (\w+)", file.read())
        types = {str(number): name for name, number in USER_KNOB_NUMBERS.items() if name != "Link_Knob"}
        facts = {name: classes.fact(types[n], 0 if n == "7" else "") for n, name in declared if n in types}
        known_classes[kind] = {**known_classes["NoOp"], "knobs": {**known_classes["NoOp"]["knobs"], **facts}}


def create(kind: str) -> Node:
    check_thread()
    if kind not in known_classes:
        _load_gizmo(kind)
    if kind not in known_classes:
        raise RuntimeError(f"{kind}: Unknown command (the simulator has only the common classes)")
    if not can_create(kind):
        raise RuntimeError(f"{kind}: Unknown command")
    node = {"Group": Group, "LiveGroup": LiveGroup}.get(kind, Node)(kind, current_group())
    node.attach()
    if kind == "Write" and env["NukeVersionMajor"] >= 17 and env["gui"] and not history.disabled():
        # Nuke 17 sets this knob a moment later, as an undo step of its own.
        main_queue.put(lambda: history.record("out_colorspace", lambda: None) if node.attached else None)
    return node
