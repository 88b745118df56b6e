"""The safe profile's rules. Each is applied to the real operator or parameter, just before it changes."""

from __future__ import annotations

import functools
import importlib.util
import posixpath
import re
import sys
from typing import Any, Iterable, Iterator

import td

from ..request import CAPTURE_DEVICES, CUSTOM_SHADERS, RAW_PYTHON, Request
from . import allowed, forms
from .network import SYSTEM, address, children, is_button, mode_of, parameters_among, walk

LOADER = "patchbay_loader"
# /local holds modules and variables that the whole project's code uses.
RESERVED = tuple(path + "/" for path in (*SYSTEM, "/local"))
OWN_SHADER = "A shader that is not one of Patchbay's own"


class Rules:
    """For code that is allowed: anything goes, but nothing captures or goes live unless the artist has agreed."""

    def __init__(self, request: Request, shipped_shaders: bool = False) -> None:
        self.request, self.shipped_shaders = request, shipped_shaders

    def create(self, network: Any, op_type: str) -> None:
        self.capture([op_type])

    def capture(self, op_types: Iterable[str]) -> None:
        """Making or starting operators of these types. The artist is asked about them all at once."""
        needs = [capture_need(each) for each in sorted(allowed.CAPTURING.intersection(op_types))]
        for need in needs:
            self.request.foresee(*need)
        for need in needs:
            self.request.need(*need)

    def wake(self, node: Any) -> None:
        """Letting it cook, with all that is inside it."""
        self.capture(types_in(node))

    def name(self, op_type: str, name: str) -> None:
        """Call it before a node exists too: a pointer that dangles would afterwards resolve."""

    def arrange(self, node: Any) -> None:
        """Moving, renaming or deleting it."""

    def alter(self, node: Any) -> None:
        """Changing what it does."""

    def feed(self, node: Any) -> None:
        pass

    def copy(self, node: Any) -> None:
        self.wake(node)

    def text(self, dat: Any, text: str) -> None:
        pass

    def parameter(self, par: Any, value: Any = None) -> None:
        """Setting, driving or pulsing it. The value is None unless it is a constant."""
        for each in followers(par):
            node = each.owner
            if (each.name, value) == ("active", False):
                continue
            self.capture([node.OPType])
            if node.OPType in allowed.REACHING_OUT and (each.name == "active" or node.par.active.eval()):
                self.request.confirm(
                    f"change {address(each)}, which reaches equipment or programs outside TouchDesigner"
                )

    def expression(self, par: Any, text: str) -> None:
        pass

    def ceiling(self, par: Any) -> float | None:
        return None


class SafeRules(Rules):
    _code_use: _CodeUse | None = None

    def _forbid(self, what: str) -> None:
        self.request.require(RAW_PYTHON, what)

    def create(self, network: Any, op_type: str) -> None:
        if op_type not in allowed.TYPES:
            self._forbid(f"The type {op_type} may run code, write files or drive hardware, so making one")
        if (network.path + "/").startswith(RESERVED):
            self._forbid(f"Changing TouchDesigner's own network {network.path}")
        super().create(network, op_type)

    def name(self, op_type: str, name: str) -> None:
        if op_type.endswith("DAT") and self._is_taken_for_code(name):
            self._forbid(f"Python would take a DAT named {name!r} for a module. Choose another name: that one")
        if op_type.endswith("DAT") and name and not self.shipped_shaders and name in self._project.shaders:
            self.request.need(CUSTOM_SHADERS, OWN_SHADER)

    def arrange(self, node: Any) -> None:
        if (node.path + "/").startswith(RESERVED) or node.path == "/":
            self._forbid(f"Changing TouchDesigner's own {node.path}")
        if node.name == LOADER or (node.isCOMP and node.name.startswith("patchbay") and node.op(LOADER)):
            self._forbid("Changing Patchbay's loader")

    def alter(self, node: Any) -> None:
        self.arrange(node)
        if node.OPType not in allowed.TYPES:
            self._forbid(f"The type {node.OPType} may run code, write files or drive hardware, so changing {node.path}")
        if node.family == "DAT":
            self._check_flow(node)

    def feed(self, node: Any) -> None:
        for each in [node, *children(node)] if node.isCOMP else [node]:
            if each.family == "DAT" and (each is node or each.OPType == "inDAT"):
                self.alter(each)
        if not node.isCOMP:
            self.alter(node)

    def copy(self, node: Any) -> None:
        holder = next(code_in(node), None)
        if holder:
            self._forbid(f"{holder[0]} holds code, which a copy would run, so copying it")
        for docked in node.docked:  # They are copied too. A Text DAT runs nothing that its host does not run already.
            if docked.OPType != "textDAT":
                self.copy(docked)
        super().copy(node)

    def text(self, dat: Any, text: str) -> None:
        self.alter(dat)
        if forms.does_something(text):
            self._forbid("That text is also valid Python, so storing it")
        if dat.par["file"] is not None and dat.par.file.eval():
            self._forbid(f"{dat.path} is tied to a file, so changing it")

    def parameter(self, par: Any, value: Any = None) -> None:
        for each in followers(par):
            self.alter(each.owner)
            if not each.isCustom and allowed.general_name(each.name) in allowed.SHADER_POINTERS:
                if each.bindReferences or not self.shipped_shaders:  # What is bound to it could set it.
                    self.request.need(CUSTOM_SHADERS, OWN_SHADER)
            elif not self._is_plain(each):
                self._forbid(f"{address(each)} may hold, load or start code, so changing it")
            ceiling = self.ceiling(each)
            if ceiling and isinstance(value, (int, float)) and value > ceiling:
                self._forbid(f"{address(each)} above {ceiling} may hang the graphics card, so that")
            if each.isString and isinstance(value, str):
                if "`" in value or (each.name.endswith("file") and re.match(r"\s*(\w+:)?[/\\]{2}", value)):
                    self._forbid(f"A backtick, or a file on another computer, in {address(each)}")
        super().parameter(par, value)

    def expression(self, par: Any, text: str) -> None:
        if not forms.is_safe(text):
            self._forbid(f"An expression that is more than {forms.SAFE_FORMS},")

    def ceiling(self, par: Any) -> float | None:
        limits = [allowed.CEILINGS[each.name] for each in followers(par) if each.name in allowed.CEILINGS]
        return min(limits, default=None)

    def _is_plain(self, par: Any) -> bool:
        node, name = par.owner, allowed.general_name(par.name)
        if par.isCustom:
            # A component's own code may run its buttons and texts. An annotation's code is TouchDesigner's.
            holds_value = (par.isNumber or par.isToggle or par.style == "Menu") and not is_button(par)
            inert = holds_value or node.OPType == "annotateCOMP"
            return par.style != "Python" and (inert or next(code_in(node), None) is None)
        if allowed.CODE_PARAMETERS.fullmatch(name) or (name, node.family) == ("filter", "SOP"):
            return False
        if name == "file":
            return node.family != "DAT" and node.OPType != "midioutCHOP"
        if is_button(par):
            return bool(allowed.PULSES.fullmatch(name))
        if par.isString and not par.isOP:
            return bool(allowed.TEXT_PARAMETERS.fullmatch(name))
        return bool(par.isNumber or par.isToggle or par.isMenu or par.isOP)

    def _check_flow(self, dat: Any) -> None:
        """Refuse if a DAT's content counts as code or as a shader, there or anywhere that it flows to."""
        waiting, seen, project, is_shader = [dat], {dat.path}, self._project, False
        while waiting:
            node, why = waiting.pop(), ""
            if node.isCOMP:
                onward = [each for each in children(node) if each.OPType == "inDAT"]
            elif node.OPType not in allowed.TYPES:
                why, onward = f"It feeds {node.path}, which may run code", []
            elif node.family != "DAT":
                continue
            else:
                of_shader = node.dock is not None and node.dock.OPType.startswith("glsl")
                is_shader |= of_shader or not self.shipped_shaders and bool(project.shaders & {node.path, node.name})
                is_docked = node.dock is not None and not of_shader
                if node.path in project.pointed_at or is_docked or self._is_taken_for_code(node.name):
                    why = f"{node.path} is used as code"
                elif node.OPType == "textDAT" and forms.does_something(node.text):
                    why = f"{node.path} holds Python"
                onward = [*node.outputs, *project.selecting.get(node.path, ())]
                onward += node.parent().outputs if node.OPType == "outDAT" else []
            if why:
                self._forbid(f"{why}, so changing {dat.path}")
            waiting += [each for each in onward if each.path not in seen]
            seen.update(each.path for each in onward)
        if is_shader:
            self.request.need(CUSTOM_SHADERS, f"It is used as a shader, so changing {dat.path}")

    def _is_taken_for_code(self, name: str) -> bool:
        return name in self._project.names or name in sys.modules or _is_installed_module(name)

    @property
    def _project(self) -> _CodeUse:
        self._code_use = self._code_use or _CodeUse()
        return self._code_use


class _CodeUse:
    """Which DATs the project runs, or would run if they existed. Only batches that touch a DAT pay for it."""

    _IMPORT = re.compile(
        r"""(?m)(?:^|[;:])[ \t]*(?:import[ \t]+([\w, ]+)|from[ \t]+(\w+)[\w.]*[ \t]+import\b)"""
        r"""|\bmod(?:\.|\(['"][\w./]*?)(\w+)\b(?!/)|\b(\w+)['"]\)\.(?:module|run)\b"""
    )

    def __init__(self) -> None:
        self.pointed_at: set[str] = set()
        self.names: set[str] = set()
        # The paths of shaders, and the names that a shader's pointer waits for.
        self.shaders: set[str] = set()
        self.selecting: dict[str, list[Any]] = {}
        for node in walk(td.root):
            extensions = node.pars("ext*object") if node.isCOMP else []
            for par in parameters_among(node, allowed.CODE_POINTERS) + extensions:
                self._note(par)
            for par in parameters_among(node, allowed.SHADER_POINTERS):
                self.shaders.update([each.path for each in _targets(par)] or [posixpath.basename(str(par.val))])
            if node.family == "DAT":
                for par in parameters_among(node, ("dat", "dats", "selectdat")):
                    for source in _targets(par):
                        self.selecting.setdefault(source.path, []).append(node)
                if node.OPType == "textDAT" or "execute" in node.OPType:
                    self._note_imports(node.text)

    def _note(self, par: Any) -> None:
        if not par.isOP:
            self._note_imports(f"{par.val} {par.expr}")
            return
        targets = _targets(par)
        self.pointed_at.update(each.path for each in targets)
        if not targets and par.val:
            self.names.add(posixpath.basename(str(par.val)))

    def _note_imports(self, text: str) -> None:
        for groups in self._IMPORT.findall(text):
            self.names.update(re.findall(r"\w+", " ".join(groups)))


def _targets(par: Any) -> list[Any]:
    try:
        return list(par.evalOPs()) if par.isOP else []
    except Exception:  # The artist's own expression is broken.
        return []


@functools.lru_cache(maxsize=4096)
def _is_installed_module(name: str) -> bool:
    try:
        return getattr(importlib.util.find_spec(name), "origin", None) is not None
    except (ImportError, ValueError):
        return False


def followers(par: Any) -> list[Any]:
    """The parameter, and all that are bound to it, however indirectly."""
    found = {address(par): par}
    waiting = [par]
    while waiting:
        for each in waiting.pop().bindReferences:
            if address(each) not in found:
                found[address(each)] = each
                waiting.append(each)
    return list(found.values())


def code_in(top: Any) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each piece of code in an operator and inside it."""
    for node in (top, *walk(top)):
        text = node.text if node.OPType == "textDAT" or "execute" in node.OPType else ""
        if node.OPType not in allowed.TYPES or forms.does_something(text):
            yield node.path, node.OPType + text
        for par in node.pars("ext*object", "externaltox") if node.isCOMP and node.OPType != "annotateCOMP" else ():
            if par.val or mode_of(par) != "constant":
                yield node.path, f"{par.val}{par.expr}"


def types_in(top: Any) -> set[str]:
    return {node.OPType for node in (top, *walk(top))}


def capture_need(op_type: str) -> tuple[str, str, str]:
    what = f"Using {op_type}, which captures a screen, camera, microphone or keyboard or listens on the network,"
    return CAPTURE_DEVICES, what, op_type


def foresee(rules: Rules, steps: Iterable[dict[str, Any]]) -> None:
    """Find from their words what a batch's steps will need. The rules still check each on its real target."""
    for step in steps:
        op_type = step.get("type") if step.get("op") == "create" else None
        if op_type in allowed.CAPTURING:
            rules.request.foresee(*capture_need(op_type))
        sets_shader = not set(step.get("params") or ()).isdisjoint(allowed.SHADER_POINTERS)
        if sets_shader and not rules.shipped_shaders and isinstance(rules, SafeRules):
            rules.request.foresee(CUSTOM_SHADERS, OWN_SHADER)


def rules_for(request: Request, shipped_shaders: bool = False) -> Rules:
    return (Rules if request.allows(RAW_PYTHON) else SafeRules)(request, shipped_shaders)
