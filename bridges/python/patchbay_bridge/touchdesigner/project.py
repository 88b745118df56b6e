"""The project as a whole: what is open, its timeline, and saving it or its components."""

from __future__ import annotations

import hashlib
import os
from typing import Any, Callable

import td

from .. import trust
from ..errors import Failure, Refusal
from ..request import INSTALLED_TOOLS, RAW_PYTHON, READ_ONLY, SAFE, Request
from . import allowed, devices, limits, structure
from .documents import document, is_startup_file
from .editing import NetworkBatch, operations
from .network import children, find_network, home_network, look_up, of_family, open_panes, walk
from .registry import methods, running
from .safety import code_in, types_in


@methods.needing(READ_ONLY)
def project_file(request: Request) -> str:
    running.bridge.describe(document=document())
    return document()


@methods.needing(READ_ONLY)
def exists(request: Request, path: str) -> bool:
    return look_up(path) is not None


@methods.needing(READ_ONLY)
def info(request: Request) -> dict[str, Any]:
    main = home_network()
    return {
        "build": td.app.build,
        "licence": td.licenses.type,
        "project": document() or "(not saved yet)",
        "main_network": main.path,
        "nodes_in_it": len(children(main)),
        "perform_mode": bool(td.ui.performMode),
        "timeline": _timeline(),
        "editor": editor_context(request),
    }


@methods.needing(READ_ONLY)
def editor_context(request: Request) -> list[dict[str, Any]]:
    return [
        {
            "network": pane.owner.path,
            "selected": [each.path for each in pane.owner.selectedChildren[:100]],
            "current": getattr(pane.owner.currentChild, "path", None),
        }
        for pane in open_panes()
        if "NETWORKEDITOR" in str(pane.type)
    ]


def _timeline() -> dict[str, Any]:
    time = td.root.time
    return {
        "playing": bool(time.play),
        "frame": time.frame,
        "range": [time.rangeStart, time.rangeEnd],
        "fps": time.rate,
        "bpm": time.tempo,
    }


@methods.needing(SAFE)
def set_timeline(
    request: Request,
    play: bool | None = None,
    frame: float | None = None,
    start: int | None = None,
    end: int | None = None,
    fps: float | None = None,
    bpm: float | None = None,
) -> dict[str, Any]:
    time = td.root.time
    first, last = start or time.rangeStart, end or time.rangeEnd
    if first >= last:
        raise Refusal(f"The timeline cannot start at {first:g} and end at {last:g}.")
    if max(abs(first), abs(last)) > limits.MAX_FRAME or (fps or 0) > limits.MAX_RATE:
        raise Refusal(f"A timeline has at most {limits.MAX_FRAME:,} frames, at {limits.MAX_RATE} a second.")
    if frame is not None and not first <= frame <= last:  # TouchDesigner would wrap it round.
        raise Refusal(f"Frame {frame:g} is outside the timeline's range, {first:g} to {last:g}.")
    is_edit = bool(start or end or fps or bpm)  # Playing and seeking change no work.
    if is_edit:
        request.document.protect(request)
    if start or end:  # Its length and its playing range are separate.
        time.start, time.end = min(time.start, first), max(time.end, last)
        time.rangeStart, time.rangeEnd = first, last
    for field, value in (("rate", fps), ("tempo", bpm), ("frame", frame), ("play", play)):
        if value is not None:
            setattr(time, field, value)
    if is_edit:
        request.document.note_step(request, "Set the timeline", changed=["the timeline"], no_undo=True)
    return _timeline()


@methods.needing(SAFE)
def save_project(request: Request, path: str = "") -> str:
    if not path and not document():
        raise Refusal("The project has never been saved, so give a path.")
    if not path and is_startup_file():
        raise Refusal(f"{document()} is the start-up file for new projects, so give a path: its own, to change it.")
    target = request.writable(path or document())
    trust.own_code.check_saving(request, target)
    if document() and target == os.path.realpath(document()):
        saved = td.project.save()
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        # Over an existing file TouchDesigner would block on a dialog.
        replaced = os.path.exists(target)
        if replaced:
            os.replace(target, target + ".bak")
        try:
            saved = td.project.save(target)
        finally:
            if replaced and not os.path.exists(target):
                os.replace(target + ".bak", target)
    if not saved:
        raise Failure("TouchDesigner did not save the project.")
    return project_file(request) or target


def _digests(component: Any) -> set[str]:
    return {hashlib.sha256(code.encode("utf-8", "replace")).hexdigest() for _, code in code_in(component)}


trust.own_code.document, trust.own_code.find = document, lambda: _digests(td.root)


def _save(request: Request, component: Any, file: str) -> None:
    os.makedirs(os.path.dirname(file), exist_ok=True)
    component.save(file.replace(os.sep, "/"))
    if not os.path.isfile(file) or not os.path.getsize(file):
        raise Failure(f"TouchDesigner did not write {file}.")
    trust.note_saved(request, file, " ".join(types_in(component) & allowed.CAPTURING))


@methods.needing(SAFE)
def save_component(request: Request, path: str, file: str) -> str:
    target, component = request.writable(file), find_network(path)
    trust.own_code.check_saving(request, target, lambda: _digests(component))
    _save(request, component, target)
    return target


@methods.needing(SAFE)
def save_checkpoint(request: Request, path: str, file: str) -> dict[str, Any]:
    """The hub chooses the file, in a folder that no tool can write to."""
    component = find_network(path)
    if component.parent() is None:
        raise Refusal("A checkpoint holds one component, such as /project1, not the root.")
    _save(request, component, file)
    return {"path": component.path, "code": sorted(_digests(component))}


def load_tox(batch: NetworkBatch, network: Any, file: str) -> Any:
    component = network.loadTox(file.replace(os.sep, "/")) if os.path.isfile(file) else None
    if component is None:
        raise Refusal(f"TouchDesigner could not load {file}.")
    batch.created[component.id] = batch.touched[component.id] = component
    return component


def _admit(batch: NetworkBatch, file: str) -> None:
    """A .tox cannot be searched for code without loading it, which runs that code."""
    if not os.path.isfile(file):
        raise Refusal(f"There is no component at {file}.")
    palettes = tuple(
        os.path.join(os.path.realpath(each), "") for each in (td.app.paletteFolder, td.app.userPaletteFolder)
    )
    in_palette = os.path.realpath(file).startswith(palettes)
    if not (in_palette and batch.request.has(INSTALLED_TOOLS)):
        what = f"{file} can hold code, which cannot be shown before it is loaded"
        what += f" (the {INSTALLED_TOOLS} grant admits the Palette)" * in_palette
        trust.admit_file(batch.request, file, what + ", so loading it")
    batch.rules.capture(trust.remark_on(batch.request, file).split())


@operations.declare
def load(batch: NetworkBatch, file: str, parent: str = "", name: str = "") -> None:
    network = of_family(batch.node(parent), "COMP")
    batch.rules.create(network, "baseCOMP")
    _admit(batch, file)
    spot = structure.free_spot(batch, network)
    component = load_tox(batch, network, file)
    structure.move(batch, component.path, spot)
    if name:
        structure.rename(batch, component.path, name)
    inside = list(walk(component))
    batch.outcome.notes += devices.silence(inside) + devices.admit_loaded(batch.request, inside)


def restore_component(batch: NetworkBatch, path: str, file: str, code: list[str]) -> None:
    around, _, name = path.rpartition("/")
    network = batch.node(around or "/")
    old = look_up(path)
    if not set(code) <= (_digests(old) if old else set()):
        batch.request.require(RAW_PYTHON, "That checkpoint holds code which the project no longer has, so restoring it")
    if old:
        batch.rules.arrange(old)
    new = load_tox(batch, network, file)
    if old:
        _take_place(batch, old, new)
        structure.delete(batch, old.path)
    structure.give_name(batch, new, name)
    batch.outcome.deleted.clear()


def _take_place(batch: NetworkBatch, old: Any, new: Any) -> None:
    """Hand over what a .tox does not hold: the component's ties to the network around it."""
    for side in ("inputConnectors", "outputConnectors", "inputCOMPConnectors", "outputCOMPConnectors"):
        wires = [(index, far) for index, near in enumerate(getattr(old, side)) for far in near.connections]
        for index, far in wires:
            if index >= len(getattr(new, side)):
                batch.outcome.notes.append("A wire to the component is gone, as it had no such connector then.")
            elif side.startswith("input"):
                getattr(new, side)[index].connect(far)
            else:
                far.connect(getattr(new, side)[index])
    structure.move(batch, new.path, (old.nodeX, old.nodeY))
    batch.assign(new, "selected", old.selected)
    for docked in list(old.docked):
        _dock(batch, docked, new)
    if old.dock is not None:
        _dock(batch, new, old.dock)


def _dock(batch: NetworkBatch, node: Any, host: Any) -> None:
    def docking_to(target: Any) -> Callable[[Any], None]:
        path = None if target is None else target.path
        return lambda each: setattr(each, "dock", look_up(path) if path else None)

    batch.reversibly(node, docking_to(host), docking_to(node.dock))
