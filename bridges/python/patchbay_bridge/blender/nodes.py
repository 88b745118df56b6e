"""Node trees in the vocabulary that all hosts share: reading one as a graph, and applying steps to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy

from ..batch import Operations
from ..errors import Refusal
from ..request import READ_ONLY, Request
from . import compat
from .describe import plain
from .editing import operations
from .guards import BUILT_IN_TREES, is_blenders_own
from .journal import Edit, Reversal, refuse_if_library_decides
from .outputs import check_file_name
from .paths import Place, Segment, Slot, input_slot
from .registry import methods
from .sharing import check_shared
from .sockets import match_socket, usable_sockets
from .stacks import stack_item
from .targets import find_target, name_of, split
from .trees import (
    Tree,
    find_tree,
    geometry_modifier,
    material_named,
    node_group_named,
    own_world,
    resolve_node_type,
    shader_tree,
)
from .values import assign, coerce, set_props

SOCKET_TYPES = {
    **{"number": "Float", "integer": "Int", "toggle": "Bool", "text": "String"},
    **{kind: kind.title() for kind in "color vector geometry shader object collection material image".split()},
}
COLUMN = 320

# Each is given the Tree where a scene's operation is given the Edit.
node_steps: Operations[Any] = Operations()


@operations.declare
def nodes(edit: Edit, target: str, steps: Sequence[dict[str, Any]], kind: str = "geometry") -> None:
    tree = _open(edit, target, kind)
    apply_steps(tree, steps)
    for output in (node for node in tree.nodes() if getattr(node, "is_active_output", False)):
        if output.inputs and not any(socket.is_linked for socket in output.inputs) and "Viewer" not in output.bl_idname:
            edit.warn(f"Nothing is wired into {output.name} of {target}.")
    edit.note("node_trees", {"target": target, "nodes": len(tree.nodes()), "wires": len(tree.tree.links)})


def _open(edit: Edit, target: str, kind: str) -> Tree:
    """Return a target's tree, making whatever it takes for there to be one."""
    prefix, name = split(target)
    if target in ("compositor", "scene"):
        return Tree(edit, compat.switch_on_compositor(edit, bpy.context.scene))
    if prefix == "node_group":
        return Tree(edit, node_group_named(edit, name, kind))
    if target == "world" or prefix == "material":
        return shader_tree(edit, material_named(edit, name) if prefix else own_world(edit))
    owner = find_target(edit, target)
    if isinstance(owner, bpy.types.NodeTree):
        return Tree(edit, owner)
    if isinstance(owner, bpy.types.Object) and owner.type != "LIGHT":
        return _geometry_tree(edit, owner)
    if isinstance(owner, bpy.types.Object):
        check_shared(edit, owner.data, owner)
        owner = owner.data
    if not hasattr(owner, "node_tree"):
        raise Refusal(f"{target} cannot have nodes.")
    return shader_tree(edit, owner)


def _geometry_tree(edit: Edit, obj: Any) -> Tree:
    edit.touch(obj)
    modifier = geometry_modifier(edit, obj) or stack_item(edit, obj, "modifiers", "NODES", "")
    if modifier.node_group:
        check_shared(edit, modifier.node_group, obj)
        return Tree(edit, modifier.node_group)
    group = edit.owning(compat.new_geometry_group(f"{obj.name} Nodes"))
    edit.note("new_data", name_of(group))
    edit.put(modifier, "node_group", group)
    tree = Tree(edit, group)
    tree.connect(tree.node("Group Input").outputs[0], tree.node("Group Output").inputs[0])
    return tree


def apply_steps(tree: Tree, steps: Sequence[dict[str, Any]]) -> None:
    for step in steps:
        try:
            node_steps.apply(tree, step)
        except Refusal as refusal:
            name = str(step.get("name") or step.get("node", "")).removeprefix("@")
            raise type(refusal)(f"Node {name!r}: {refusal}" if name else str(refusal)) from None
    if tree.tree in tree.edit.new_data:
        tree.drop_displaced_fixtures()
    tree.name_displaced_wires()
    _make_room(tree)


def _node(tree: Tree, reference: str) -> Any:
    return tree.node(reference.removeprefix("@"))


@node_steps.declare
def create(
    tree: Tree,
    type: str,
    name: str = "",
    id: str = "",
    params: dict[str, Any] | None = None,
    position: Sequence[float] | None = None,
) -> None:
    """A node of that name and type is used again, so that a step can be repeated."""
    name = name or id
    node, kind = tree.find(name), resolve_node_type(type, tree.tree)
    if not node or node.bl_idname != kind:
        is_second_output = {"target", "is_active_output"}.intersection(params or ())
        node = None if is_second_output else tree.take_output(kind, name)
    node = node or tree.add(kind, name)
    if node in tree.added:
        node.location = position or (0, 0)
    set_(tree, name or node.name, params)


@node_steps.declare
def set_(tree: Tree, node: str, params: dict[str, Any] | None = None) -> None:
    for slot in set_props(tree.edit, _node(tree, node), params).values():
        socket = slot.place.get()
        if isinstance(socket, bpy.types.NodeSocket) and not socket.is_output:
            tree.displace(socket)  # A wire would hide the value.


@node_steps.declare
def connect(tree: Tree, source: str, node: str, output: Segment | None = None, input: Segment | None = None) -> None:
    if output is None and not tree.find(source.removeprefix("@")) and ":" in source:
        source, _, output = source.rpartition(":")
    feeder, sink = _node(tree, source), _node(tree, node)
    named = tree.socket(feeder, "outputs", output) if output is not None else None
    if sink.type == "OUTPUT_FILE":
        _offer_file(tree, sink, input, named.type if named else "RGBA")
    into = tree.socket(sink, "inputs", input)
    tree.connect(named or _best_output(tree, feeder, into), into)


def _offer_file(tree: Tree, node: Any, port: Segment | None, socket_type: str) -> None:
    """A File Output node has an input for whatever is wired to it."""
    sockets = usable_sockets(node.inputs)
    is_named = isinstance(port, str) and not port.isdecimal()
    if not sockets or (is_named and not match_socket(sockets, str(port))):
        name = str(port) if is_named else "Image"
        check_file_name(name, "An input's name")
        compat.add_file_output(tree.edit, node, name, socket_type)


def _best_output(tree: Tree, node: Any, into: Any) -> Any:
    """With no output named: one of the same name and type, or else the first of that type, or else the first."""
    fitting = [socket for socket in usable_sockets(node.outputs) if socket.type == into.type and into.type != "VALUE"]
    return match_socket(fitting, into.name) or (fitting[0] if fitting else tree.socket(node, "outputs", 0))


@node_steps.declare
def disconnect(tree: Tree, node: str, input: Segment | None = None) -> None:
    found = _node(tree, node)
    for socket in found.inputs if input is None else [tree.socket(found, "inputs", input)]:
        tree.disconnect(socket)


@node_steps.declare
def move(tree: Tree, node: str, position: Sequence[float]) -> None:
    found = _node(tree, node)
    x, y = _position(found.parent)
    tree.edit.put(found, "location", (position[0] - x, position[1] - y))


@node_steps.declare
def clear(tree: Tree) -> None:
    for node in tree.nodes():
        tree.remove(node)


@node_steps.declare
def expose(tree: Tree, control: dict[str, Any], of_output: bool = False) -> None:
    """Give a group an input or an output."""
    edit, group, output = tree.edit, tree.tree, of_output
    if group.name not in bpy.data.node_groups or bpy.data.node_groups[group.name] != group:
        raise Refusal("Only geometry nodes and node groups have inputs and outputs of their own.")
    refuse_if_library_decides(group, "its sockets")
    socket = next((each for each in compat.group_sockets(group, output) if each.name == control["name"]), None)
    is_new = socket is None
    if socket is None:
        if group not in edit.new_data:  # Its modifiers and group nodes gain inputs too.
            edit.unsure(Reversal.LIKELY)
        socket = compat.add_group_socket(group, control["name"], "NodeSocket" + SOCKET_TYPES[control["type"]], output)
        edit.on_failure(lambda: compat.remove_group_socket(group, socket, output))
    for field, name in (("min", "min_value"), ("max", "max_value"), ("value", "default_value")):
        if field in control:
            if name not in socket.bl_rna.properties:
                raise Refusal(f"The {control['type']} {control['name']!r} has no {field}.")
            edit.put(
                socket, name, coerce(edit, Slot(Place(socket), name, socket.bl_rna.properties[name]), control[field])
            )
    if is_new and "value" in control and not output:  # Modifiers took their value before there was a default.
        modifiers: list[Any] = [each for obj in bpy.data.objects for each in obj.modifiers if not obj.library]
        for modifier in modifiers:
            if modifier.type == "NODES" and modifier.node_group == group:
                assign(edit, input_slot(modifier, socket), control["value"])


@node_steps.declare
def delete(tree: Tree, node: str) -> None:
    tree.remove(_node(tree, node))


def _position(node: Any) -> tuple[float, float]:
    """A node's location is measured from its frame's."""
    x = y = 0.0
    while node:
        x, y, node = x + node.location.x, y + node.location.y, node.parent
    return x, y


def _make_room(tree: Tree) -> None:
    """The hub lays new nodes out among themselves. Here they go left of the old, and new fixtures at the ends."""
    added = [node for node in tree.added if node not in tree.edit.discarded]
    old = list(set(tree.nodes()).difference(added))
    block = [node for node in added if (tree.tree, node.name) in tree.edit.cache]
    if old and block:
        left, top = min(_position(node)[0] for node in old), max(_position(node)[1] for node in old)
        across = left - COLUMN - max(node.location.x for node in block)
        down = top - max(node.location.y for node in block)
        for node in block:
            node.location = node.location.x + across, node.location.y + down
    placed = old + block
    for node in sorted(set(added).difference(block), key=lambda node: (not node.outputs, node.name)):
        columns = [_position(each)[0] for each in placed] or [0]
        node.location = (min(columns) - COLUMN if not node.inputs else max(columns) + COLUMN), 0
        placed.append(node)


@methods.needing(READ_ONLY)
def graph(request: Request, path: str = "", details: bool = False) -> dict[str, Any]:
    networks = _networks()
    if not path and not networks:
        return {"nodes": []}
    path = path or networks[0]
    tree = find_tree(Edit(request), path)
    if tree is None:
        raise Refusal(f"{path} has no nodes yet. These have: {', '.join(networks[:30]) or 'none'}.")
    links = [link for link in tree.links if link.from_socket.enabled and link.to_socket.enabled]
    wires = [
        {
            "source": link.from_node.name,
            "output": _port(link.from_socket),
            "node": link.to_node.name,
            "input": _port(link.to_socket),
        }
        for link in sorted(links, key=lambda link: list(link.to_node.inputs).index(link.to_socket))
    ]
    described = [_describe(node, details and tree.bl_idname in BUILT_IN_TREES) for node in tree.nodes]
    return {"path": path, "nodes": described, "wires": wires, "networks": networks}


def _networks() -> list[str]:
    scene, active = bpy.context.scene, bpy.context.view_layer.objects.active
    materials = dict.fromkeys([active and active.active_material, *bpy.data.materials])
    return [
        *(name_of(material) for material in materials if material and material.node_tree),
        *(name_of(group) for group in bpy.data.node_groups if group.bl_idname in BUILT_IN_TREES),
        *(["world"] if scene.world and scene.world.node_tree else []),
        *(["compositor"] if compat.compositor_tree(scene) else []),
    ]


def _port(socket: Any) -> Segment:
    """Return a socket's name, or its index if the name repeats."""
    sockets = usable_sockets(socket.node.outputs if socket.is_output else socket.node.inputs)
    repeats = sum(each.name == socket.name for each in sockets) > 1
    return sockets.index(socket) if repeats else socket.name


def node_settings(node: Any) -> list[Any]:
    common = bpy.types.Node.bl_rna.properties
    own = (prop for prop in node.bl_rna.properties if prop.identifier not in common and is_blenders_own(node, prop))
    return [
        prop for prop in own if prop.type != "COLLECTION" and (not prop.is_readonly or prop.identifier == "color_ramp")
    ]


def _describe(node: Any, details: bool) -> dict[str, Any]:
    x, y = _position(node)
    inputs, settings = usable_sockets(node.inputs), node_settings(node)
    # Blender measures a node only once it has drawn it.
    rows = len(usable_sockets(node.outputs)) + len(settings)
    rows += sum(4 if each.type == "VECTOR" and not (each.is_linked or each.hide_value) else 1 for each in inputs)
    is_frame = node.bl_idname == "NodeFrame"
    facts = {
        **{"name": node.name, "type": node.bl_idname, "label": node.label, "x": round(x), "y": round(y)},
        **{"width": round(node.width), "height": round(node.height) if is_frame else 40 + 25 * rows},
        **{"disabled": node.mute, "selected": node.select, "backdrop": is_frame},
        "family": node.outputs[0].type if node.outputs else "",
    }
    if node.bl_idname == "NodeUndefined":
        facts["error"] = "This Blender does not have this node."
    if details:
        params = {prop.identifier: plain(getattr(node, prop.identifier)) for prop in settings}
        for socket in inputs or usable_sockets(node.outputs)[: node.bl_idname in ("ShaderNodeValue", "ShaderNodeRGB")]:
            if hasattr(socket, "default_value") and (socket.is_output or not (socket.is_linked or socket.hide_value)):
                params[str(_port(socket))] = plain(socket.default_value)
        facts["params"] = params
    return facts
