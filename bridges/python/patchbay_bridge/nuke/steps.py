"""The operations that a batch is made of."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Any, Iterator

import nuke

from ..errors import Refusal, unknown, with_article
from ..expressions import Dialect, translate
from . import allowed, edition, events, limits, safety
from .editing import RESETTING_KNOBS, ScriptBatch, operations
from .finding import check_name, find_group, group_name, nodes_in
from .reading import find_knob, is_unreadable, work_in
from .setting import Setter, load_footage

# They also reveal other knobs or fill their menus, so they are set first.
EARLY_KNOBS = RESETTING_KNOBS
GRADE_LABELS = {"lift": "black", "gain": "white", "offset": "add"}
COMPONENTS = {"XY_Knob": "xy", "XYZ_Knob": "xyz", "WH_Knob": "wh", "Color_Knob": "rgb", "AColor_Knob": "rgba"}
NUKE = Dialect(choice="({test} ? {then} : {otherwise})")


@operations.declare
def create(
    batch: ScriptBatch,
    type: str,
    id: str | None = None,
    name: str = "",
    parent: str = "",
    params: dict[str, Any] | None = None,
    position: list[float] | None = None,
    inputs: list[str | None] | None = None,
    exact_class: bool = False,
) -> None:
    kind, group = safety.class_to_create(batch.request, type, exact_class), batch.node(parent or "root")
    if group.Class() not in ("Root", "Group"):
        raise Refusal(f"{parent} is {with_article(group.Class())}, and only a Group takes new nodes.")
    if not isinstance(inputs or [], list):
        raise Refusal("inputs is a list of node names, from input 0.")
    sources = [_in_graph(batch, source) if source else None for source in inputs or ()]
    with group:
        node = construct(kind)
    batch.on_failure(lambda: nuke.delete(node))
    batch.created[node] = id
    batch.remember(id, node)
    if name:
        _give_name(batch, node, name)
    if name and not id and node.name() != name:
        batch.ambiguous.add(node.fullName()[: -len(node.name())] + name)
    batch.fetched[node.fullName()] = node
    if position is None:
        batch.unplaced[node] = None
    else:
        node.setXYpos(*_rounded(position))
    _set_knobs(batch, node, params or {})
    for index, source in enumerate(sources):
        if source is not None:
            _wire(batch, node, _input_index(node, index), source)


def construct(kind: str) -> Any:
    """Unlike createNode, this leaves the selection alone and opens no panel."""
    try:
        return getattr(nuke.nodes, kind)()
    except RuntimeError as error:
        version = nuke.env["NukeVersionString"]
        raise Refusal(f"This Nuke ({edition.NAME} {version}) cannot make {with_article(kind)}: {error}.") from None


def _give_name(batch: ScriptBatch, node: Any, name: str) -> None:
    check_name(name)
    wanted = ".".join(filter(None, (group_name(node), name)))
    for deleted in [each for each, old in batch.deleted.items() if old == wanted == each.fullName()]:
        _set_name(batch, deleted, "deleted")
    _set_name(batch, node, name)


def _set_name(batch: ScriptBatch, node: Any, name: str) -> None:
    before, follow = node.name(), node not in batch.created and node not in batch.deleted
    batch.fetched.pop(node.fullName(), None)
    if follow:
        batch.renamed.append(node.fullName())
    if follow and not batch.undoable:
        _park_expressions(batch, node, name)
    node.setName(name, uncollide=True, updateExpressions=follow)
    batch.on_failure(lambda: node.setName(before, uncollide=True, updateExpressions=follow))
    batch.fetched[node.fullName()] = node


def _park_expressions(batch: ScriptBatch, node: Any, name: str) -> None:
    """Renaming a node back would also rewrite the expressions that held its new name already, so those step aside."""
    own, parked = node.name(), "parked_" + os.urandom(6).hex()
    if name == own:
        return
    name = _rewrite_expressions(node, name, parked)
    full_name = ".".join(filter(None, (group_name(node), name)))
    batch.on_failure(lambda: _rewrite_expressions(node, parked, name))
    batch.on_success(lambda: _rewrite_expressions(batch.fetched.get(full_name, node), parked, name))


def _rewrite_expressions(node: Any, old: str, new: str) -> str:
    """Nuke does it for a node that goes from one name to the other, and no other node need be fetched.

    Returns the old name, which has a number added if another node has it.
    """
    own = node.name()
    with events.muted():
        node.setName(old, uncollide=True, updateExpressions=False)
        old = node.name()
        node.setName(new, uncollide=True, updateExpressions=True)
        node.setName(own, uncollide=True, updateExpressions=False)
    return old


def _rounded(position: list[float]) -> tuple[int, int]:
    if max(map(abs, position)) > 1e7:
        raise Refusal(f"A position lies within 10,000,000 of the origin, unlike {position}.")
    return round(position[0]), round(position[1])


def _in_graph(batch: ScriptBatch, name: str) -> Any:
    node = batch.node(name)
    if node.Class() == "Root":
        raise Refusal("root holds the project settings. It has knobs, but is no node of the graph.")
    return node


@contextlib.contextmanager
def _setting(batch: ScriptBatch, node: Any, name: str) -> Iterator[Setter]:
    knob = find_knob(node, name)
    if name == "selected":
        raise Refusal("Undo does not cover the selection, so an edit leaves it alone. Use nuke_select_nodes.")
    batch.record_knob(node, knob)
    batch.changed.setdefault(node, {})[name] = knob
    where = f"{'root' if node.Class() == 'Root' else node.fullName()}.{name}"
    before = set() if node in batch.created else work_in(node, knob)
    yield Setter(batch.request, knob, where)
    if name in ("xpos", "ypos") and knob.isAnimated():
        raise Refusal(f"{where} is a place in the Node Graph, which takes neither keys nor an expression.")
    limits.check(node.Class(), name, knob, where)
    after = work_in(node, knob)
    for piece in sorted(before - after):
        batch.removes((hash(node), name, piece), f"drop {piece[0]} of {where}")
    batch.wrote((hash(node), name, piece) for piece in after - before)
    if node not in batch.created and node.clones():
        note = f"{node.fullName()} is cloned, so its clones changed with it."
        batch.outcome.notes += [note] * (note not in batch.outcome.notes)


def _as_nuke_names_it(node: Any, name: str, value: Any) -> tuple[str, Any]:
    """Takes a Grade's panel labels, and one number of a knob as expressions name it: translate.x."""
    if node.knob(name) is not None:
        return name, value
    base, _, letter = name.partition(".")
    base = GRADE_LABELS.get(base, base) if node.Class() == "Grade" else base
    if not letter:
        return base, value
    letters = list(COMPONENTS.get(node[base].Class(), "")) if node.knob(base) is not None else []
    return (base, [value if each == letter else None for each in letters]) if letter in letters else (name, value)


def _set_knobs(batch: ScriptBatch, node: Any, params: dict[str, Any]) -> None:
    if node.Class() == "Grade" and any(label in params and knob in params for label, knob in GRADE_LABELS.items()):
        raise Refusal("A knob is set twice: a Grade's lift is black, its gain is white and its offset is add.")
    for name in sorted(params, key=lambda each: EARLY_KNOBS.index(each) if each in EARLY_KNOBS else len(EARLY_KNOBS)):
        if is_unreadable(params[name]):  # A stored recipe may hold this where its source could not be read.
            batch.left_out.setdefault(node, []).append(name)
            batch.changed.setdefault(node, {})
        elif name == "name" and node.Class() != "Root":
            _give_name(batch, node, str(params[name]))
            batch.changed.setdefault(node, {})
        elif name == "file" and node.Class() in allowed.READERS and node in batch.created:
            with _setting(batch, node, name) as setter:
                load_footage(setter, node, params[name], params.get("first"), params.get("last"))
        else:
            knob_name, value = _as_nuke_names_it(node, name, params[name])
            with _setting(batch, node, knob_name) as setter:
                setter.set(value)


@operations.declare
def set_(batch: ScriptBatch, node: str, params: dict[str, Any]) -> None:
    _set_knobs(batch, batch.node(node), params)


@operations.declare
def text(batch: ScriptBatch, node: str, text: str) -> None:
    found = batch.node(node)
    _set_knobs(batch, found, {"message" if found.Class() == "Text2" else "label": text})


@operations.declare
def animate(batch: ScriptBatch, node: str, param: str, keys: list[dict[str, Any]]) -> None:
    listed = [[key["frame"], key["value"], key.get("interpolation")] for key in keys]
    _set_knobs(batch, batch.node(node), {param: {"keys": listed}})


@operations.declare
def link(
    batch: ScriptBatch, node: str, param: str, expression: str, sources: dict[str, dict[str, str]] | None = None
) -> None:
    names = {"frame": "frame", "time": "((frame - root.first_frame) / root.fps)"}
    for name, source in (sources or {}).items():
        other, knob = batch.node(source["node"]), source.get("param", "")
        find_knob(other, knob if other.knob(knob) else knob.rpartition(".")[0] or knob)
        names[name] = f"root.{knob}" if other.Class() == "Root" else f"root.{other.fullName()}.{knob}"
    with _setting(batch, batch.node(node), param) as setter:
        setter.set_expression(translate(expression, names, NUKE))


def _input_index(node: Any, port: Any) -> int:
    labels = {"Merge2": "B A mask", "Keymix": "B A mask", "Copy": "B A mask", "ChannelMerge": "B A mask"}
    labels.update(ScanlineRender="bg scene camera", ScanlineRender2="bg scene camera", SplatRender="bg camera scene")
    is_masked = node.maximumInputs() == 2 and node.knob("maskChannelInput") is not None
    named = labels.get(node.Class(), "image mask" if is_masked else "").lower().split()
    index = named.index(port.lower()) if isinstance(port, str) and port.lower() in named else port or 0
    index = int(index) if isinstance(index, str) and index.isdecimal() else index
    if not isinstance(index, int) or not 0 <= index < node.maximumInputs():
        have = f"inputs 0 to {node.maximumInputs() - 1}" if node.maximumInputs() else "no inputs"
        raise Refusal(f"{node.fullName()} has {have}{f' ({named})' if named else ''}, so there is no input {port!r}.")
    return index


def _wire(batch: ScriptBatch, node: Any, index: int, source: Any) -> None:
    if not batch.undoable and node not in batch.created:
        before = node.input(index)
        if before is None and edition.LIMITED and index < node.inputs():
            raise edition.limit_reached()
        batch.on_failure(lambda: node.setInput(index, before))
    if not node.setInput(index, source):
        raise Refusal(
            f"Nuke will not connect {source and source.fullName()} to input {index} of {node.fullName()}: that would "
            "make a loop, cross a group's edge, or mix images, deep data, geometry and cameras."
        )
    batch.wired.setdefault(node, {})[index] = source


@operations.declare
def connect(batch: ScriptBatch, source: str, node: str, input: Any = 0, output: Any = 0) -> None:
    if output:
        raise Refusal("A Nuke node has one output.")
    target = _in_graph(batch, node)
    _wire(batch, target, _input_index(target, input), _in_graph(batch, source))


@operations.declare
def disconnect(batch: ScriptBatch, node: str, input: Any = None) -> None:
    target = _in_graph(batch, node)
    for index in reversed(range(target.inputs())) if input is None else [_input_index(target, input)]:
        _wire(batch, target, index, None)


@operations.declare
def move(batch: ScriptBatch, node: str, position: list[float]) -> None:
    found = _in_graph(batch, node)
    _move(batch, found, position)
    batch.changed.setdefault(found, {})
    batch.unplaced.pop(found, None)


@operations.declare
def arrange(batch: ScriptBatch, positions: dict[str, list[float]], parent: str = "") -> None:
    """Moves many nodes of one group. None is read back, since asking a node for its errors validates it."""
    nodes = {node.name(): node for node in nodes_in(find_group(parent))}
    for name, position in positions.items():
        if name not in nodes:
            raise unknown("node", name, nodes)
        _move(batch, nodes[name], position)


def _move(batch: ScriptBatch, node: Any, position: list[float]) -> None:
    if not batch.undoable:
        batch.on_failure(functools.partial(node.setXYpos, node.xpos(), node.ypos()))
    node.setXYpos(*_rounded(position))


@operations.declare
def rename(batch: ScriptBatch, node: str, name: str) -> None:
    _set_knobs(batch, _in_graph(batch, node), {"name": name})


@operations.declare
def delete(batch: ScriptBatch, node: str) -> None:
    batch.delete(_in_graph(batch, node))
