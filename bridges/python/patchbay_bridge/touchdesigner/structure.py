"""Batch operations that make, wire, place and remove operators."""

from __future__ import annotations

import contextlib
from typing import Any, Sequence

from ..errors import Refusal, unknown
from ..graph_batch import listed
from . import allowed, devices, references
from .editing import NetworkBatch, operations
from .network import LEGAL_NAME, absolute, address, children, find_type, look_up, of_family, walk, wires_into
from .values import set_parameters

GAP = 50
MAX_TEXT = 8 << 20
FLAGS = {"render": "render", "display": "display", "viewer": "viewer", "bypass": "bypass", "lock": "lock"}
FLAGS.update(cooking="allowCooking")


@operations.declare
def create(
    batch: NetworkBatch,
    type: str,
    id: str | None = None,
    name: str | None = None,
    parent: str = "",
    params: dict[str, Any] | None = None,
    position: Sequence[float] | None = None,
    viewer: bool | None = None,
    size: Sequence[float] | None = None,
    **appearance: Any,
) -> None:
    """Also takes the fields of a style step."""
    kind = find_type(type)
    network = of_family(batch.node(parent), "COMP")
    batch.rules.create(network, kind.__name__)
    _check_name(name)
    batch.rules.name(kind.__name__, name or "")
    if network.OPType == "geometryCOMP" and network.id in batch.created and network.id not in batch.emptied:
        batch.emptied.add(network.id)
        # The stock torus would be rendered along with whatever is put in.
        for stock in [each for each in children(network) if each.id not in batch.created and each.dock is None]:
            stock.destroy()
    position = position or free_spot(batch, network)
    _vacate(batch, network, name)
    node = network.create(kind, name) if name else network.create(kind)
    if kind.__name__ == "annotateCOMP":
        batch.undo.close()
    _adopt(batch, node, id, name, position)
    set_parameters(batch, node, params or {})
    _restyle(batch, node, {"viewer": viewer, "size": size, **appearance})


@operations.declare
def copy(
    batch: NetworkBatch,
    source: str,
    id: str | None = None,
    name: str | None = None,
    parent: str = "",
    position: Sequence[float] | None = None,
) -> None:
    original = batch.node(source)
    network = of_family(batch.node(parent), "COMP") if parent else original.parent()
    if network is None or (network.path + "/").startswith(original.path + "/"):
        raise Refusal(f"{original.path} cannot be copied into itself.")
    batch.rules.create(network, original.OPType)
    batch.rules.copy(original)
    batch.rules.name(original.OPType, name or original.name)
    _check_name(name)
    position = position or free_spot(batch, network)
    _vacate(batch, network, name or original.name)
    _adopt(batch, network.copy(original, name=name or original.name), id, name, position)


def _vacate(batch: NetworkBatch, network: Any, name: str | None) -> None:
    """In a rehearsal, an operator that would be gone by now gives up its name."""
    holder = _child(network, name) if name and batch.spared else None
    if holder is not None and holder.id in batch.spared:
        give_name(batch, holder, f"deleted_{holder.id}")


def _adopt(batch: NetworkBatch, node: Any, id: str | None, wanted_name: str | None, position: Sequence[float]) -> None:
    batch.created[node.id] = batch.touched[node.id] = node
    if batch.rehearsing:  # It must go before another operator takes its name back.
        batch.on_failure(node.destroy)
    if wanted_name and node.name != wanted_name and _child(node.parent(), wanted_name) is None:
        # An annotation ignores the name that it is made with, and may keep to that.
        with contextlib.suppress(Exception):
            give_name(batch, node, wanted_name)
    batch.rules.name(node.OPType, node.name)
    batch.remember(id, node)
    if wanted_name and node.name != wanted_name:
        if not id:
            batch.contested.add(absolute(wanted_name, node.parent().path))
        why = "was refused" if _child(node.parent(), wanted_name) is None else "was taken"
        batch.outcome.notes.append(f"The name {wanted_name} {why}, so the new node is {node.path}.")
    for each in (inner for top in (node, *node.docked) for inner in (top, *walk(top))):
        devices.silence([each])
        if each.family == "DAT" and each.isEditable:
            batch.wrote([(each.id, each.text)])
    for docked in node.docked:
        docked.showDocked = False  # Open, they would lie over the node below.
    _place(batch, node, position)


def _check_name(name: str | None) -> None:
    if name and not LEGAL_NAME.fullmatch(name):
        raise Refusal(f"An operator's name holds only A-Z, a-z, digits and _, unlike {name!r}.")


def free_spot(batch: NetworkBatch, network: Any) -> tuple[float, float]:
    """Below everything else. TouchDesigner would put each new node at 0, 0."""
    if network.path not in batch.free_spots:
        nodes = children(network)
        left, lowest = min((each.nodeX for each in nodes), default=0), min((each.nodeY for each in nodes), default=180)
        batch.free_spots[network.path] = left, lowest
    x, y = batch.free_spots[network.path]
    batch.free_spots[network.path] = spot = x, y - 130 - GAP
    return spot


def _place(batch: NetworkBatch, node: Any, position: Sequence[float]) -> None:
    right, up = round(position[0]) - node.nodeX, round(position[1]) - node.nodeY
    for each in (node, *node.docked):  # Docked nodes do not follow by themselves.
        batch.assign(each, "nodeX", each.nodeX + right)
        batch.assign(each, "nodeY", each.nodeY + up)


@operations.declare
def move(batch: NetworkBatch, node: str, position: Sequence[float]) -> None:
    moved = batch.node(node)
    batch.rules.arrange(moved)
    batch.changed[moved.id] = moved
    _place(batch, moved, position)


@operations.declare
def rename(batch: NetworkBatch, node: str, name: str) -> None:
    renamed = batch.node(node)
    _check_name(name or " ")
    batch.rules.arrange(renamed)
    if renamed.family == "DAT":
        batch.rules.alter(renamed)
    batch.rules.name(renamed.OPType, name)
    if name == renamed.name:
        return
    _vacate(batch, renamed.parent(), name)
    if _child(renamed.parent(), name) is not None:
        raise Refusal(f"{renamed.parent().path} already has a {name}.")
    before, path, is_new = renamed.name, renamed.path, renamed.id in batch.created
    users = [] if is_new else references.candidates([path], references.bound_to(renamed))
    # They are read first, since the paths of those inside it change too.
    rewritten = [each for user in users for each in references.in_parameters(user, _renaming(path, name))]
    give_name(batch, renamed, name)
    batch.changed[renamed.id] = renamed
    batch.renamed += [path] * (not is_new)
    for par, field, text in rewritten:
        batch.record_parameter(par)
        batch.changed[par.owner.id] = par.owner
        setattr(par, field, text)
    following = f" These follow it: {listed([address(par) for par, _, _ in rewritten])}." * bool(rewritten)
    batch.outcome.notes.append(f"{before} is now {renamed.path}.{following}")


def _renaming(path: str, name: str) -> references.Rewrite:
    return lambda each, old: name if each == path else old


def give_name(batch: NetworkBatch, node: Any, name: str) -> None:
    before, node.name = node.name, name
    batch.reversibly(node.parent(), lambda n: _rename_in(n, before, name), lambda n: _rename_in(n, name, before))
    if node.name != name:
        raise Refusal(f"TouchDesigner did not give {node.path} the name {name}.")


def _child(network: Any, name: str) -> Any:
    return look_up(absolute(name, network.path))


def _rename_in(network: Any, old: str, new: str) -> None:
    node = _child(network, old)
    if node is not None and _child(network, new) is None:
        node.name = new


@operations.declare
def style(
    batch: NetworkBatch,
    node: str,
    *,
    render: bool | None = None,
    display: bool | None = None,
    viewer: bool | None = None,
    bypass: bool | None = None,
    lock: bool | None = None,
    cooking: bool | None = None,
    comment: str | None = None,
    color: Sequence[float] | None = None,
    size: Sequence[float] | None = None,
) -> None:
    drawing = {"render": render, "display": display, "viewer": viewer, "comment": comment, "color": color, "size": size}
    _restyle(batch, batch.touch(node), {**drawing, "bypass": bypass, "lock": lock, "cooking": cooking})


def _restyle(batch: NetworkBatch, node: Any, appearance: dict[str, Any]) -> None:
    for field, value in appearance.items():
        if value is None:
            continue
        batch.rules.arrange(node)
        if field in FLAGS:
            if not isinstance(value, bool):
                raise Refusal(f"{field} is true or false, not {value!r}.")
            batch.rules.alter(node)
            if (field, value) in (("bypass", False), ("lock", False), ("cooking", True)):
                batch.rules.wake(node)
            if field == "lock" and value and not node.lock:
                batch.wrote([(node.id, field)])
            elif field == "lock" and node.lock and not value:
                batch.removes((node.id, field), f"drop the data that is locked in {node.path}")
            batch.assign(node, FLAGS[field], value)
        elif field == "comment":
            batch.assign(node, "comment", str(value))
        elif field == "color":
            red, green, blue = map(float, value)
            batch.assign(node, "color", (red, green, blue))
        elif field == "size":
            width, height = (max(20, round(each)) for each in value)
            batch.assign(node, "nodeWidth", width)
            batch.assign(node, "nodeHeight", height)
        else:
            raise unknown("field", field, [*FLAGS, "comment", "color", "size"])


@operations.declare
def delete(batch: NetworkBatch, node: str, reconnect: bool = False) -> None:
    target = batch.node(node)
    if target.parent() is None:
        raise Refusal("The root network cannot be deleted.")
    batch.rules.arrange(target)
    if target.id not in batch.created:
        batch.note_deletion(target)
    _destroy(batch, target, reconnect)


def _destroy(batch: NetworkBatch, node: Any, reconnect: bool) -> None:
    for output in node.outputConnectors:
        for target in sorted(output.connections, key=lambda each: -each.index):
            batch.touched[target.owner.id] = target.owner
            if reconnect:  # TouchDesigner joins the neighbours by itself.
                batch.rules.feed(target.owner)
            elif not batch.rehearsing:
                target.disconnect()
    batch.outcome.deleted.append(node.path)
    for docked in list(node.docked):  # They go with their host, and TouchDesigner fails if the host goes first.
        batch.rules.arrange(docked)
        _destroy(batch, docked, reconnect)
    if batch.rehearsing:
        batch.spared[node.id] = node
    else:
        node.destroy()


def _connector(node: Any, side: str, index: Any) -> Any:
    connectors = node.inputConnectors if side == "input" else node.outputConnectors
    if not isinstance(index, int) or not 0 <= index < len(connectors):
        has = f"its {side}s are 0 to {len(connectors) - 1}" if connectors else f"it has no {side}s"
        hint = f" A component gets one for each {side[:-3].capitalize()} operator inside it." if node.isCOMP else ""
        raise Refusal(f"{node.path} ({node.OPType}) has no {side} {index!r}: {has}.{hint}")
    return connectors[index]


@operations.declare
def connect(batch: NetworkBatch, source: str, node: str, output: int = 0, input: int = 0) -> None:
    origin, target = batch.node(source), batch.touch(node)
    batch.rules.feed(target)
    if origin.path == target.path:
        raise Refusal(f"{target.path} cannot feed itself. A loop needs a Feedback operator.")
    # TouchDesigner would make no wire, drop the old one, and say nothing.
    if origin.path.rpartition("/")[0] != target.path.rpartition("/")[0]:
        raise Refusal(
            f"{origin.path} and {target.path} are in different networks, and wires cannot cross. "
            "Fetch it with a Select operator, or use In and Out operators."
        )
    outlet, inlet = _connector(origin, "output", output), _connector(target, "input", input)
    replaced = [each.owner.path for each in inlet.connections if each.owner.path != origin.path]
    batch.record_wires(target)
    try:
        inlet.connect(outlet)
    except Exception:
        converter = f"{origin.family.lower()}to{target.family}"
        hint = f" A {converter} converts." if converter in allowed.TYPES else ""
        raise Refusal(
            f"{origin.path} ({origin.OPType}) cannot feed {target.path} ({target.OPType}): "
            f"wires join operators of one family.{hint}"
        ) from None
    if not any(index == input and each.owner.path == origin.path for index, each in wires_into(target)):
        raise Refusal(f"TouchDesigner did not wire {origin.path} to input {input} of {target.path}.")
    if replaced:
        batch.outcome.notes.append(f"{origin.path} replaced {replaced[0]} at input {input} of {target.path}.")


@operations.declare
def disconnect(batch: NetworkBatch, node: str, input: int | None = None, source: str = "") -> None:
    target = batch.touch(node)
    batch.rules.arrange(target)
    origin = batch.node(source).path if source else None
    wired = [(index, each.owner.path) for index, each in wires_into(target)]
    cut = [(index, path) for index, path in wired if input in (None, index) and origin in (None, path)]
    if not cut and (input is not None or origin) and not batch.spared:  # A deletion may have joined them.
        has = ", ".join(f"{path} at input {index}" for index, path in wired) or "none"
        raise Refusal(f"{target.path} has no such wire. It has: {has}.")
    batch.record_wires(target)
    for index, path in reversed(cut):  # Later inputs may move up.
        target.inputConnectors[index].disconnect()
        batch.outcome.notes.append(f"Disconnected {path} from input {index} of {target.path}.")


@operations.declare
def text(batch: NetworkBatch, node: str, text: str = "", rows: Sequence[Sequence[Any]] | None = None) -> None:
    dat = batch.touch(node)
    if dat.OPType == "annotateCOMP":
        set_parameters(batch, dat, {"Bodytext": text})
        return
    if not of_family(dat, "DAT").isEditable:
        raise Refusal(f"{dat.path} makes its own content. Write to a Text or Table DAT that has no input.")
    if rows is not None:
        cells = [[f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
        if any(set(cell) & set("\t\r\n") for row in cells for cell in row):
            raise Refusal("A cell cannot hold a tab or a line break.")
        text = "\n".join(map("\t".join, cells))
    text = text.lstrip("\ufeff").replace("\r\n", "\n")
    if len(text) > MAX_TEXT:
        raise Refusal(f"A DAT takes at most {MAX_TEXT >> 20} million characters from Patchbay.")
    batch.rules.text(dat, text)
    if dat.par["syncfile"] is not None and dat.par.syncfile.eval():
        batch.request.confirm(f"overwrite {dat.par.file.eval()}, which {dat.path} is synced to")
    if dat.text.strip() and dat.text != text:
        lines = len(dat.text.splitlines())
        batch.removes((dat.id, dat.text), f"replace the text of {dat.path} ({lines} line{'s' * (lines != 1)})")
    batch.assign(dat, "text", text)
    batch.wrote([(dat.id, dat.text)])
    if dat.text.split() != text.split():
        raise Refusal(f"TouchDesigner did not keep the text of {dat.path}.")
