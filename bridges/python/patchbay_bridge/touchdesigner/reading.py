"""Looking at networks, operators and their data."""

from __future__ import annotations

import fnmatch
import time
from typing import Any

from ..request import READ_ONLY, Request
from . import allowed
from .health import problems_of, value_of
from .network import (
    SYSTEM,
    children,
    find,
    find_network,
    find_parameter,
    is_button,
    mode_of,
    of_family,
    parameters_among,
    result_of,
    walk,
    wires_into,
)
from .registry import methods

MAX_NETWORK_DEPTH = 20
MAX_CELLS = 20_000
# Reading every parameter is slow, so only these references are drawn in a plain graph.
REFERENCES = tuple("top tops chop chops dat sop pop camera geometry lights material instanceop winop colormap".split())
REFERENCES += allowed.SHADER_POINTERS
# A new node has these away from their defaults, so the default is worth recording too.
MADE_UNLIKE_DEFAULT = {
    **dict.fromkeys(("cameraCOMP", "camerablendCOMP", "lightCOMP"), ("tz",)),
    **dict.fromkeys(
        ("fitTOP", "renderTOP", "rendersimpleTOP", "opviewerTOP", "layermixTOP", "poptoTOP"),
        ("outputresolution", "resolutionw", "resolutionh", "outputaspect"),
    ),
    **dict.fromkeys(
        ("buttonCOMP", "sliderCOMP", "parameterCOMP"),
        ("w", "h", "buttontype", "borderover", "bgalpha", "crop", "value0", "value1"),
    ),
    "remapTOP": ("interp",),
    "textTOP": ("resmult",),
}
OFTEN_MADE_UNLIKE_DEFAULT = ("filtertype", "timeslice", "glslversion", "instancerottoorder")
MENUS = ("Menu", "StrMenu")


@methods.needing(READ_ONLY)
def graph(request: Request, path: str = "", details: bool = False, docked: bool = False) -> dict[str, Any]:
    top = find_network(path)
    return _graph(top, top, details, docked, MAX_NETWORK_DEPTH)


def _graph(top: Any, network: Any, details: bool, docked: bool, depth: int) -> dict[str, Any]:
    members = [node for node in children(network) if (docked or node.dock is None) and node.path not in SYSTEM]
    names = {node.path: node.name for node in members}
    nodes, wires = [], []
    for node in members:
        entry = {"name": node.name, "type": node.OPType, "family": node.family, "x": node.nodeX, "y": node.nodeY}
        entry.update(width=node.nodeWidth, height=node.nodeHeight)
        marks = {"error": node.errors()[:200], "disabled": node.bypass, "selected": node.selected}
        marks.update(label=node.comment[:200], backdrop=node.OPType == "annotateCOMP")
        entry.update((key, value) for key, value in marks.items() if value)
        if details:
            entry.update(_details(top, node, names))
            if node.isCOMP and depth and not marks["backdrop"]:
                entry["inside"] = _graph(top, node, details, docked, depth - 1)
        nodes.append(entry)
        for index, source in wires_into(node):
            if source.owner.path in names:
                wires.append({"source": source.owner.name, "output": source.index, "node": node.name, "input": index})
        for par in parameters_among(node, REFERENCES):
            for target in par.evalOPs() if par.isOP and par.val and mode_of(par) == "constant" else ():
                if target.path in names:
                    wires.append({"source": target.name, "node": node.name, "input": par.name, "reference": True})
    inner = [node.path for node in members if node.isCOMP and node.OPType != "annotateCOMP"]
    return {"path": network.path, "nodes": nodes, "wires": wires, "networks": inner}


def _details(top: Any, node: Any, siblings: dict[str, str]) -> dict[str, Any]:
    params: dict[str, Any] = {}
    always = MADE_UNLIKE_DEFAULT.get(node.OPType, ()) + OFTEN_MADE_UNLIKE_DEFAULT
    for par in node.pars():
        wanted = _is_changed(par) or par.name in always
        if par.isCustom or not (wanted or (node.docked and par.isOP and par.val)):
            continue
        mode = mode_of(par)
        targets = par.evalOPs() if par.isOP and mode == "constant" else []
        if par.password or par.readOnly or any(_is_stock(each) and each.path not in siblings for each in targets):
            continue
        if mode in ("expression", "bind"):
            params[par.name] = {"expression": par.expr if mode == "expression" else par.bindExpr}
        elif len(targets) == 1 and targets[0].path in siblings:
            params[par.name] = {"node": targets[0].name}
        elif len(targets) == 1 and not (targets[0].path + "/").startswith(top.path.rstrip("/") + "/"):
            params[par.name] = {"node": targets[0].path}
        elif value_of(par) or not allowed.CODE_PARAMETERS.fullmatch(par.name):  # New nodes have some code blanked.
            params[par.name] = value_of(par)
    details: dict[str, Any] = {"params": params}
    if node.family == "DAT" and node.isEditable:
        details["text"] = node.text
    drawn = node.family in ("SOP", "POP") or node.OPType == "geometryCOMP"
    usual = dict.fromkeys(("render", "display"), node.isCOMP) if drawn else {}
    flags = {
        flag: not state for flag, state in {**usual, "bypass": False}.items() if bool(getattr(node, flag)) != state
    }
    return {**details, "extra": flags} if flags else details


def _is_stock(node: Any) -> bool:
    """Whether TouchDesigner supplies it: docked to its host, or in its own networks."""
    return node.dock is not None or str(node.path).startswith(tuple(path + "/" for path in SYSTEM))


def _is_changed(par: Any) -> bool:
    if par.name == "pageindex" or par.style == "Sequence":
        return False
    return mode_of(par) != "constant" or not (is_button(par) or par.isDefault)


@methods.needing(READ_ONLY)
def find_nodes(
    request: Request,
    parent_path: str = "",
    pattern: str = "",
    type: str = "",
    family: str = "",
    max_depth: int = 1000,
    time_limit_ms: int = 2000,
    offset: int = 0,
    limit: int = 50,
) -> dict[str, Any]:
    top, deadline = find_network(parent_path), time.monotonic() + time_limit_ms / 1000
    wanted = pattern.lower() if set(pattern) & set("*?[") else f"*{pattern.lower()}*"
    kind = type.replace(" ", "").lower()
    matches, truncated = [], False
    for node in walk(top, max_depth):
        truncated = time.monotonic() > deadline
        if truncated:
            break
        if family in ("", node.family) and kind in node.OPType.lower():
            if fnmatch.fnmatchcase((node.path if "/" in pattern else node.name).lower(), wanted):
                matches.append(node)
    page = [{"path": node.path, "type": node.OPType} for node in matches[offset : offset + limit]]
    return {"nodes": page, "total": len(matches), "truncated": truncated}


@methods.needing(READ_ONLY)
def node_info(request: Request, path: str, names: list[str] | None = None) -> dict[str, Any]:
    """Without names, the custom parameters and those that differ from their defaults."""
    node = find(path)
    pars = [] if names else [par for par in node.pars() if par.isCustom or _is_changed(par)]
    for name in names or ():
        pars += node.pars(name) or [find_parameter(node, name)]
    info = {"path": node.path, "type": node.OPType, "position": [node.nodeX, node.nodeY]}
    flags = ["bypass", "lock", "viewer"] + ["render", "display"] * (node.family in ("SOP", "POP", "COMP"))
    more = {
        "flags": [flag for flag in flags if getattr(node, flag)] + ["not cooking"] * (not node.allowCooking),
        "comment": node.comment,
        "inputs": {index: source.owner.path for index, source in wires_into(node)},
        "outputs": [each.path for each in node.outputs],
        "children": len(children(node)),
        "size": _size(node),
        "problems": [f"{each['severity']}: {each['message']}" for each in problems_of(node, thorough=True)],
    }
    info.update((key, value) for key, value in more.items() if value)
    info["parameters"] = {par.name: _state(par) for par in pars}
    return info


def _size(node: Any) -> dict[str, int]:
    fields = {"TOP": "width height", "CHOP": "numChans numSamples", "DAT": "numRows numCols"}
    fields["SOP"] = "numPoints numPrims"
    return {field: getattr(node, field) for field in fields.get(node.family, "").split()}


def _state(par: Any) -> Any:
    mode = mode_of(par)
    if mode == "constant" or par.password:
        return value_of(par)
    driver = {"expression": par.expr, "bind": par.bindExpr}.get(mode) or getattr(par.exportOP, "path", "")
    return {"value": value_of(par), mode: driver}


def describe_parameter(par: Any) -> dict[str, Any]:
    entry = {"name": par.name, "label": par.label, "style": par.style}
    if par.isCustom:
        entry["page"] = par.page.name
    if not is_button(par) and not par.password:
        entry["default"] = par.default
    if par.style in MENUS:
        entry["menu"] = list(par.menuNames)
        if list(par.menuLabels) != entry["menu"]:
            entry["menu_labels"] = list(par.menuLabels)
    # min and max read 0 and 1 unless they are in force.
    limits = (("min", par.min, par.clampMin), ("max", par.max, par.clampMax), ("read_only", True, par.readOnly))
    entry.update((key, value) for key, value, applies in limits if applies)
    if par.help and par.help != "Help Not Available.":
        entry["help"] = par.help
    return entry


@methods.needing(READ_ONLY)
def parameter_menus(request: Request, path: str, names: list[str] | None = None) -> list[dict[str, Any]]:
    node = find(path)
    menus = (par for par in node.pars() if par.style in MENUS)
    pars = [find_parameter(node, name) for name in names] if names else menus
    return [{**describe_parameter(par), "value": _state(par)} for par in pars]


@methods.needing(READ_ONLY)
def dat_content(request: Request, path: str, offset: int = 0, limit: int = 200) -> dict[str, Any]:
    dat = of_family(find(path), "DAT")
    if dat.isTable:
        rows = dat.rows()[offset : offset + min(limit, max(1, MAX_CELLS // max(1, dat.numCols)))]
        return {"rows": [[cell.val for cell in row] for row in rows], "total": dat.numRows}
    return {"text": dat.text}


@methods.needing(READ_ONLY)
def channels(request: Request, path: str, pattern: str = "*", samples: int = 0) -> dict[str, Any]:
    chop = result_of(find(path), "CHOP")
    entries = []
    for channel in [each for each in chop.chans() if fnmatch.fnmatchcase(each.name, pattern)][:1000]:
        entry: dict[str, Any] = {"name": channel.name, "value": round(channel.eval(), 6)}
        if chop.numSamples > 1:
            values = channel.vals
            entry.update(min=round(min(values), 6), max=round(max(values), 6))
            count = min(samples, len(values))
            if count:
                entry["samples"] = [round(values[index * len(values) // count], 6) for index in range(count)]
        entries.append(entry)
    return {
        "path": chop.path,
        "total": chop.numChans,
        "samples": chop.numSamples,
        "rate": chop.rate,
        "channels": entries,
    }
