"""Copies of the whole project. Saving a .toe elsewhere would rename the project, so a copy is a .tox per component."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Iterator

import td

from ..errors import Failure, Refusal
from ..request import Request
from . import devices
from .documents import document
from .editing import NetworkBatch
from .history import project
from .network import SYSTEM, children, keeping_panes, look_up
from .project import load_tox, restore_component
from .safety import LOADER
from .structure import give_name

LOCAL = "/local"
# These stay as they are: the timeline runs on one, and the other would connect Patchbay again.
KEPT = ("/local/time", "/local/" + LOADER)
LOOSE_FILE, LOCAL_FILE = "root.tox", "local.tox"
TIMELINE = ("start", "end", "rangeStart", "rangeEnd", "rate", "tempo")
SIDES = {"inputConnectors": "outputConnectors", "inputCOMPConnectors": "outputCOMPConnectors"}


def _top_nodes() -> list[Any]:
    return [node for node in children(td.root) if node.path not in (*SYSTEM, LOCAL)]


def write(folder: str) -> dict[str, Any]:
    nodes, local = _top_nodes(), look_up(LOCAL)
    components = [node for node in nodes if node.isCOMP]
    files = {f"{number}.tox": node for number, node in enumerate(components)}
    try:
        for file, node in {**files, **({LOCAL_FILE: local} if local else {})}.items():
            node.save(os.path.join(folder, file).replace(os.sep, "/"))
        if len(components) < len(nodes):
            _write_loose([node for node in nodes if not node.isCOMP], os.path.join(folder, LOOSE_FILE))
    except Exception as error:
        raise Refusal(f"TouchDesigner did not write the copy: {error}") from None
    sizes = {file: os.path.getsize(os.path.join(folder, file)) for file in {*files, *os.listdir(folder)}}
    return {
        "components": [[file, node.name] for file, node in files.items()],
        "sizes": sizes,
        "ties": {node.name: _ties(node) for node in nodes},
        "timeline": {field: getattr(td.root.time, field) for field in TIMELINE},
        "folder": td.project.folder,
    }


def _write_loose(nodes: list[Any], file: str) -> None:
    """Only a component can be saved, so one holds these for a moment. Outside an undo block it leaves no step."""
    holder = td.root.create("baseCOMP")
    try:
        holder.allowCooking = False
        holder.copyOPs(nodes)
        holder.save(file.replace(os.sep, "/"))
    finally:
        holder.destroy()


def _ties(node: Any) -> dict[str, Any]:
    """What a .tox does not hold."""
    wires = [
        [side, index, far.owner.name, far.index]
        for side in SIDES
        for index, near in enumerate(getattr(node, side, ()))
        for far in near.connections
    ]
    dock = None if node.dock is None else node.dock.name
    return {"wires": wires, "dock": dock, "nodeX": node.nodeX, "nodeY": node.nodeY, "selected": node.selected}


@contextlib.contextmanager
def _going_back(batch: NetworkBatch) -> Iterator[None]:
    with keeping_panes(), batch.applying():
        before = devices.Running()
        yield
        batch.outcome.notes += devices.admit_loaded(batch.request, before.started_since())


def load(request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
    batch = NetworkBatch(request, label)
    with _going_back(batch):
        if "part" in facts:
            restore_component(batch, facts["part"], os.path.join(folder, facts["file"]), facts["code"] or [])
        else:
            _replace_all(batch, folder, facts)
    return batch.outcome.as_json()


def _replace_all(batch: NetworkBatch, folder: str, facts: dict[str, Any]) -> None:
    for file, size in facts["sizes"].items():
        path = os.path.join(folder, file)
        if not os.path.isfile(path) or os.path.getsize(path) != size:
            raise Refusal(f"The copy's {path} is missing or damaged.")
    batch.undo.open()
    # The old ones go first, since they hold the names, the shortcuts and the ports.
    _destroy([*_top_nodes(), *(children(look_up(LOCAL)) if look_up(LOCAL) else ())])
    if LOCAL_FILE in facts["sizes"] and look_up(LOCAL):
        _unpack(batch, os.path.join(folder, LOCAL_FILE), look_up(LOCAL))
    if LOOSE_FILE in facts["sizes"]:
        _unpack(batch, os.path.join(folder, LOOSE_FILE), td.root)
    for file, name in facts["components"]:
        give_name(batch, load_tox(batch, td.root, os.path.join(folder, file)), name)
    for name, ties in facts["ties"].items():
        _tie(batch, look_up("/" + name), ties)
    before = {field: getattr(td.root.time, field) for field in TIMELINE}
    batch.reversibly(td.root, lambda _: _set_timeline(facts["timeline"]), lambda _: _set_timeline(before))


def _destroy(nodes: list[Any]) -> None:
    for node in sorted(nodes, key=lambda each: each.dock is None):  # TouchDesigner fails if the host goes first.
        if node.valid and node.path not in KEPT:
            node.destroy()


def _unpack(batch: NetworkBatch, file: str, network: Any) -> None:
    holder = load_tox(batch, td.root, file)
    nodes = [node for node in children(holder) if f"{network.path}/{node.name}" not in KEPT]
    places = {node.name: (node.nodeX, node.nodeY) for node in nodes}
    for node in network.copyOPs(nodes) if nodes else ():
        batch.created[node.id] = node
        node.nodeX, node.nodeY = places.get(node.name, (node.nodeX, node.nodeY))
    holder.destroy()


def _tie(batch: NetworkBatch, node: Any, ties: dict[str, Any]) -> None:
    for side, index, source, output in ties["wires"]:
        getattr(node, side)[index].connect(getattr(look_up("/" + source), SIDES[side])[output])
    for field in ("nodeX", "nodeY", "selected"):
        batch.assign(node, field, ties[field])
    if ties["dock"]:
        node.dock = look_up("/" + ties["dock"])


def _set_timeline(values: dict[str, Any]) -> None:
    for field, value in values.items():
        if getattr(td.root.time, field) != value:
            setattr(td.root.time, field, value)


def open_as(request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
    moved = os.path.normpath(td.project.folder) != os.path.normpath(facts["folder"])
    batch = NetworkBatch(request, "Open a copy")
    with _going_back(batch):
        _replace_all(batch, folder, facts)
    request.steps.clear()  # It is no step of the project that was open.
    if not td.project.save(path):
        raise Failure(f"The copy is open, but TouchDesigner did not save it as {path}. Use Save As, not Save.")
    td.ui.undo.clear()
    project.opened(document() or path)
    project.check_opening()
    notes = ["Settings of the project other than its timeline, such as its window placement, are not in a copy."]
    notes += batch.outcome.notes
    return notes + ["Open the new file again if a component or DAT that comes from a relative path is empty."] * moved
