"""Looks at the script."""

from __future__ import annotations

import fnmatch
from typing import Any

import nuke

from ..errors import Refusal
from ..request import RAW_PYTHON, READ_ONLY, SAFE, Request
from . import allowed, edition, safety
from .editing import undo_step
from .finding import all_nodes, find_group, find_node, group_name, inputs_of, nodes_in, script_path, selected_in
from .history import can_undo
from .reading import (
    PLACEMENT,
    changed_knobs,
    describe_format,
    has_error,
    menu_entries,
    read,
    read_text,
    unreadable,
    value_knobs,
)
from .registry import methods
from .scratch import scratch_nodes

COLOUR_SETTINGS = ("colorManagement", "OCIO_config", "workingSpaceLUT")
MEDIA_KNOBS = ("file", "proxy", "first", "last", "colorspace", "raw", "disable")


def _read_those(node: Any, names: tuple[str, ...]) -> dict[str, Any]:
    knobs = {name: node.knob(name) for name in names}
    return {name: _read_setting(knob) for name, knob in knobs.items() if knob is not None}


def _read_setting(knob: Any) -> Any:
    return read_text(knob) if knob.Class() == "File_Knob" else read(knob)


@methods.needing(READ_ONLY)
def script_info(request: Request) -> dict[str, Any]:
    root = nuke.root()
    return {
        "name": script_path() or "untitled",
        "unsaved_changes": root.modified(),
        **_read_those(root, ("first_frame", "last_frame", "fps", "proxy", *COLOUR_SETTINGS)),
        "frame": nuke.frame(),
        "format": describe_format(root["format"].value()),
        "node_count": root.numNodes(),
        "nuke": f"{edition.NAME} {nuke.env['NukeVersionString']}",
        "undo": can_undo(),
        **({"simulated": True} if hasattr(nuke, "SIMULATED") else {}),
        **({"limit": "This licence lets Python fetch 10 nodes in all, repeats included."} if edition.LIMITED else {}),
    }


@methods.needing(READ_ONLY)
def node_info(request: Request, node_name: str, changed_only: bool = False) -> dict[str, Any]:
    node = find_node(node_name)
    info = {"name": node_name, "class": node.Class(), "changed_knobs": changed_knobs(node)}
    if node_name != "root":
        inputs = [source and source.fullName() for source in inputs_of(node)]
        info.update(position=[node.xpos(), node.ypos()], inputs=inputs, has_error=has_error(node))
    if not changed_only:
        shown = {*info["changed_knobs"], *PLACEMENT}
        info["default_knobs"] = {name: read(knob) for name, knob in value_knobs(node).items() if name not in shown}
    return info


@methods.needing(READ_ONLY)
def graph(request: Request, path: str = "", details: bool = False, brief: bool = False) -> dict[str, Any]:
    """The details are enough to build the nodes again, unless they are brief."""
    return _graph(find_group(path), path, details, brief)


def _graph(group: Any, path: str, details: bool, brief: bool) -> dict[str, Any]:
    nodes, wires, networks = [], [], []
    for node in nodes_in(group):
        name, kind = node.name(), node.Class()
        entry = {"name": name, "type": kind, "x": node.xpos(), "y": node.ypos()}
        if kind == "BackdropNode":
            entry.update(backdrop=True, width=node["bdwidth"].value(), height=node["bdheight"].value())
            entry["label"] = read_text(node["label"])
        else:
            entry["width"], entry["height"] = node.screenWidth(), node.screenHeight()
        if node.isSelected():
            entry["selected"] = True
        if kind == "Group":
            networks.append(node.fullName())
        if details:
            _add_details(entry, node, brief)
        nodes.append(entry)
        for index, source in enumerate(inputs_of(node)):
            if source is not None:
                wires.append({"source": source.name(), "node": name, "input": index})
    return {"path": path, "nodes": nodes, "wires": wires, "networks": networks, "disable_param": "disable"}


def _add_details(entry: dict[str, Any], node: Any, brief: bool) -> None:
    params = entry["params"] = changed_knobs(node, in_full=not brief)
    if params.get("disable") is True:
        entry["disabled"] = params.pop("disable")
    if not brief and entry["type"] in allowed.MENU_NAMES:
        entry["extra"] = {"exact_class": True}
    if has_error(node):
        entry["error"] = "has an error"
    if entry["type"] == "Group":
        entry["inside"] = _graph(node, node.fullName(), True, brief)


@methods.needing(READ_ONLY)
def list_nodes(request: Request, node_class: str = "*", name: str = "*", errors_only: bool = False) -> list[Any]:
    kinds, pattern = (node_class.lower(), allowed.MENU_NAMES.get(node_class, "").lower()), name.lower()
    return [
        {"name": node.fullName(), "class": node.Class()}
        for node in all_nodes()
        if (node_class == "*" or any(fnmatch.fnmatchcase(node.Class().lower(), kind) for kind in kinds))
        and (name == "*" or fnmatch.fnmatchcase(node.name().lower(), pattern))
        and (not errors_only or has_error(node))
    ]


@methods.needing(READ_ONLY)
def media(request: Request) -> dict[str, Any]:
    """Every node that names a file, with its path as typed."""
    nodes = [node for node in all_nodes() if node.knob("file") is not None and node.Class() != "Viewer"]
    return {
        **_read_those(nuke.root(), ("project_directory", *COLOUR_SETTINGS)),
        "view": nuke.views()[0],
        "nodes": [
            {"name": node.fullName(), "class": node.Class(), "error": has_error(node), **_read_those(node, MEDIA_KNOBS)}
            for node in nodes
            if node.knob("file").Class() == "File_Knob"
        ],
    }


@methods.needing(READ_ONLY)
def image_info(request: Request, node_name: str) -> dict[str, Any]:
    node = find_node(node_name)
    frames = {"first_frame": node.firstFrame(), "last_frame": node.lastFrame()}
    return {"class": node.Class(), "format": describe_format(node.format()), **frames, "channels": node.channels()}


@methods.needing(READ_ONLY)
def list_classes(request: Request) -> dict[str, list[str]]:
    loaded = set(nuke.nodeTypes()) if hasattr(nuke, "nodeTypes") else set()
    return {
        "classes": sorted(filter(nuke.canCreateNode, allowed.CLASSES)),
        "with_code": sorted(loaded - allowed.CLASSES - allowed.OLDER_CLASSES),
    }


@methods.needing(READ_ONLY)
def describe_class(request: Request, node_class: str = "", node_name: str = "") -> dict[str, Any]:
    if node_name:
        return _describe_knobs(find_node(node_name))
    # Only a node can say which knobs its class has, so one is made for a moment.
    kind = safety.class_to_create(request, node_class)
    with scratch_nodes(nuke.root()) as make:
        return _describe_knobs(make(kind))


def _describe_knobs(node: Any) -> dict[str, Any]:
    knobs = {name: _describe_knob(knob) for name, knob in value_knobs(node).items() if name not in PLACEMENT}
    return {"class": node.Class(), "max_inputs": node.maximumInputs(), "knobs": knobs}


def _describe_knob(knob: Any) -> dict[str, Any]:
    kind = knob.Class()
    facts = {"type": kind.replace("_Knob", ""), "value": read(knob)}
    try:
        if knob.label() not in ("", knob.name()):
            facts["label"] = knob.label()
        if kind in allowed.MENUS:
            facts["choices"] = list(menu_entries(knob))
        if kind in allowed.NUMBERS and knob.arraySize() > 1:
            facts["size"] = knob.arraySize()
    except Exception as error:
        facts["value"] = unreadable(error)
    if kind not in allowed.PLAIN_DATA or knob.name() in allowed.CODE_NAMES:
        facts["needs"] = RAW_PYTHON
    return facts


@methods.needing(READ_ONLY)
def selection(request: Request, group: str = "") -> list[dict[str, str]]:
    selected = selected_in(find_group(group))
    if edition.LIMITED and not selected and nuke.nodesSelected():
        raise edition.limit_reached()
    return [{"name": node.fullName(), "class": node.Class()} for node in selected]


@methods.needing(SAFE)
def select_nodes(request: Request, node_names: list[str], add: bool = False) -> list[dict[str, str]]:
    nodes = [find_node(name) for name in node_names if name != "root"]
    group = group_name(nodes[0]) if nodes else ""
    for node in [] if add else selected_in(find_group(group)):
        node.setSelected(False)
    for node in nodes:
        node.setSelected(True)
    return [{"name": node.fullName(), "class": node.Class()} for node in nodes]


@methods.needing(SAFE)
def view_node(request: Request, node_name: str, viewer_input: int = 0, frame: int | None = None) -> dict[str, Any]:
    node = find_node(node_name)
    if node.Class() in ("Root", "Viewer", "StickyNote", "BackdropNode"):
        raise Refusal(f"A {node.Class()} has no picture to view.")
    with undo_step(request, "View " + node_name), find_group(group_name(node)):
        nuke.connectViewer(viewer_input, node)
    if frame is not None:
        nuke.frame(frame)
    return {"viewing": node_name, "frame": nuke.frame()}
