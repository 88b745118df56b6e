"""Finding node trees, and changing one in ways that can be taken back."""

from __future__ import annotations

import functools
from typing import Any

import bpy

from ..errors import Refusal, unknown
from . import compat
from .authorship import is_own
from .guards import BUILT_IN_TREES, check_node_type, check_wire
from .journal import Edit, refuse_if_library_decides, refuse_if_linked
from .outputs import output_path
from .paths import Segment
from .sockets import Wire, find_socket, simplified, usable_sockets
from .targets import add_data, existing, find_target, name_of

# Nodes that every tree of a kind starts with. Blender translates their names, so they are found by type.
FIXTURES = {
    "Principled BSDF": "ShaderNodeBsdfPrincipled",
    "Material Output": "ShaderNodeOutputMaterial",
    "Background": "ShaderNodeBackground",
    "World Output": "ShaderNodeOutputWorld",
    "Emission": "ShaderNodeEmission",
    "Light Output": "ShaderNodeOutputLight",
    "Group Input": "NodeGroupInput",
    "Group Output": "NodeGroupOutput",
    "Render Layers": "CompositorNodeRLayers",
    "Composite": "CompositorNodeComposite",
}
OUTPUTS = {kind for name, kind in FIXTURES.items() if name.endswith((" Output", "Composite"))}
PREFIXES = {
    "ShaderNodeTree": ("ShaderNode", "Node"),
    "GeometryNodeTree": ("GeometryNode", "FunctionNode", "ShaderNode", "Node"),
    "CompositorNodeTree": ("CompositorNode", "ShaderNode", "Node"),
}


@functools.cache
def node_types() -> list[str]:
    names = (name for name in dir(bpy.types) if "Node" in name and "Custom" not in name)
    classes = ((name, getattr(bpy.types, name)) for name in names)
    return [name for name, each in classes if issubclass(each, bpy.types.Node) and each.is_registered_node_type()]


def resolve_node_type(name: str, tree: Any) -> str:
    """Take a type's id, its end (TexNoise) or its label in the Add menu (Noise Texture)."""
    name = compat.node_type(name, tree)
    known = getattr(bpy.types, name, None)
    if isinstance(known, type) and issubclass(known, bpy.types.Node) and "Node" in name:
        return name
    types, prefixes = node_types(), PREFIXES[tree.bl_idname]
    lost = [old for old, _ in compat.NODE_SYNONYMS if old not in types]
    for prefix in prefixes:
        for each in (each for each in (*types, *lost) if each.startswith(prefix)):
            label = each if each in lost else getattr(bpy.types, each).bl_rna.name
            if simplified(name) in map(simplified, (each, each[len(prefix) :], label)):
                return compat.node_type(each, tree)
    raise unknown("node type", name, [each for each in types if each.startswith(prefixes)])


def geometry_modifier(edit: Edit, obj: Any) -> Any:
    modifiers = [each for each in obj.modifiers if each.type == "NODES" and each not in edit.discarded]
    if len(modifiers) > 1:
        groups = ", ".join(f"node_group:{each.node_group.name}" for each in modifiers if each.node_group)
        raise Refusal(f"{obj.name!r} has several geometry nodes modifiers. Name one's group: {groups}.")
    return modifiers[0] if modifiers else None


def find_tree(edit: Edit, target: str) -> Any:
    """Return a target's tree, or None if it has none yet."""
    if target in ("compositor", "scene"):
        return compat.compositor_tree(bpy.context.scene)
    owner = find_target(edit, target)
    if isinstance(owner, bpy.types.Object) and owner.type != "LIGHT":
        modifier = geometry_modifier(edit, owner)
        return modifier and modifier.node_group
    owner = owner.data if isinstance(owner, bpy.types.Object) else owner
    return owner if isinstance(owner, bpy.types.NodeTree) else getattr(owner, "node_tree", None)


def shader_tree(edit: Edit, owner: Any) -> Tree:
    if not compat.has_nodes(owner):
        compat.switch_on_nodes(edit, owner)
    if owner in edit.new_data:
        edit.new_data.add(owner.node_tree)
        if owner in edit.sources:
            edit.sources[owner.node_tree] = [each.node_tree for each in edit.sources[owner] if each.node_tree]
    return Tree(edit, owner.node_tree)


def material_named(edit: Edit, name: str) -> Any:
    material = existing(edit, "material", name)
    if material is None:
        material = add_data(edit, "material", name, bpy.data.materials.new(name))
        shader_tree(edit, material)
    return material


def own_world(edit: Edit) -> Any:
    """Return the scene's world, after making sure that no other scene would change with it."""
    scene = bpy.context.scene
    world = scene.world
    if world is None or world.library or any(other.world == world for other in bpy.data.scenes if other != scene):
        world = edit.copy_of(world) if world else bpy.data.worlds.new("World")
        edit.put(scene, "world", add_data(edit, "world", world.name, world))
    elif world.node_tree is None and world not in edit.new_data and not world.asset_data:
        edit.cache["world", world.name] = world = edit.stand_in(world)  # A failure could not remove its first nodes.
        edit.put(scene, "world", world)
    return world


def node_group_named(edit: Edit, name: str, kind: str) -> Any:
    if group := existing(edit, "node_group", name):
        return group
    tree_type = f"{kind.title()}NodeTree"
    group = compat.new_geometry_group(name) if kind == "geometry" else bpy.data.node_groups.new(name, tree_type)
    return add_data(edit, "node_group", name, group)


class Tree:
    def __init__(self, edit: Edit, tree: Any) -> None:
        refuse_if_linked(tree)
        if tree.bl_idname not in BUILT_IN_TREES:
            raise Refusal(f"{tree.name!r} is not a shader, geometry or compositor tree.")
        self.edit, self.request, self.tree = edit, edit.request, tree
        self.added: dict[Any, None] = {}
        # Wires that gave way to a value or another wire, each in words.
        self._displaced: dict[Wire, str] = {}
        self._joined: set[Wire] = edit.cache.setdefault(("wires", tree), set())

    def nodes(self) -> list[Any]:
        return [node for node in self.tree.nodes if node not in self.edit.discarded]

    def find(self, name: str) -> Any:
        """Return a node by its name, or a fixture by its English name, or None."""
        node = self.edit.cache.get((self.tree, name)) or self.tree.nodes.get(name)
        if node and node not in self.edit.discarded:
            return node
        kind = compat.node_type(FIXTURES.get(name, ""), self.tree)
        found = [node for node in self.nodes() if node.bl_idname == kind] if kind else []
        in_use = (node for node in found if getattr(node, "is_active_output", any(s.is_linked for s in node.outputs)))
        return next(in_use, found[0] if found else None)

    def node(self, name: str) -> Any:
        if node := self.find(name):
            return node
        if name in FIXTURES:
            return self.add(FIXTURES[name], "")
        raise unknown("node", name, [node.name for node in self.nodes()])

    def add(self, kind: str, name: str) -> Any:
        kind = resolve_node_type(kind, self.tree)
        check_node_type(self.request, kind)
        self._refuse_if_overridden()
        try:
            node = self.tree.nodes.new(kind)
        except RuntimeError:
            raise Refusal(f"A {self.tree.bl_rna.name} cannot hold a {kind}.") from None
        self.edit.on_failure(lambda: self.tree.nodes.remove(node))
        node.select = False
        if name:
            node.name = name
            self.edit.cache[self.tree, name] = node
        if kind == "CompositorNodeOutputFile":  # It starts out with the scene's output path, which may be anywhere.
            setattr(node, compat.output_folder_field(node), output_path(self.request, "renders/"))
        self.added[node] = None
        if self.tree not in self.edit.new_data or self.tree in self.edit.sources:
            self.edit.new_parts.add((self.tree, ("nodes", node.name)))
        return node

    def _refuse_if_overridden(self) -> None:
        if ("own nodes", self.tree) not in self.edit.cache:
            refuse_if_library_decides(self.tree, "its nodes or wires")
            self.edit.cache["own nodes", self.tree] = True

    @functools.cached_property
    def _name(self) -> str:
        return name_of(self.tree)

    def take_output(self, kind: str, name: str) -> Any:
        """Return the tree's output under a new name, if it is of that type. Blender would ignore a second one."""
        if kind not in OUTPUTS:
            return None
        outputs = (each for each in self.nodes() if each.bl_idname == kind)
        node = next((each for each in outputs if getattr(each, "is_active_output", True)), None)
        if node and name:
            self.edit.put(node, "name", name)
            self.edit.cache[self.tree, name] = node
            if self.tree in self.edit.new_data:  # Nobody has chosen its place yet.
                self.added[node] = None
        return node

    def drop_displaced_fixtures(self) -> None:
        """Remove what a new tree started with, where the caller has added another of its type and left it unwired."""
        own = {node for node in self.added if (self.tree, node.name) in self.edit.cache}
        kinds = {node.bl_idname for node in own}.intersection(FIXTURES.values()).difference(OUTPUTS)
        for node in self.nodes() if kinds else ():
            is_spare = node.bl_idname in kinds and (self.tree, node.name) not in self.edit.cache
            is_spare = is_spare and is_own(self.edit, self.tree, ("nodes", node.name))
            if is_spare and not any(socket.is_linked for socket in node.outputs):
                self.remove(node)

    def remove(self, node: Any) -> None:
        self._refuse_if_overridden()
        if not is_own(self.edit, self.tree, ("nodes", node.name)):
            self.edit.lose("remove", "node", f"{node.name} of {self._name}")
        for link in [link for link in self.tree.links if node in (link.from_node, link.to_node)]:
            self._unlink(link)
        self.edit.discard(self.tree.nodes, node)

    def socket(self, node: Any, side: str, port: Segment | None) -> Any:
        return find_socket(usable_sockets(getattr(node, side)), port or 0, f"{side[:-1]} of {node.name}")

    def disconnect(self, socket: Any) -> None:
        if socket.is_linked:  # Listing a socket's links scans the whole tree.
            for link in socket.links:
                self._unlink(link)

    def displace(self, socket: Any) -> None:
        """Disconnect an input to make way for something else."""
        for link in socket.links if socket.is_linked else ():
            is_default = self.tree in self.edit.new_data and link.from_node.bl_idname in FIXTURES.values()
            if not is_default:
                source = f"{link.from_node.name}:{link.from_socket.name}"
                self._displaced[Wire.of(link)] = f"{source} was unplugged from {socket.name} of {socket.node.name}"
            self._unlink(link)

    def name_displaced_wires(self) -> None:
        """Leave out those whose source the edit has wired itself, as when it puts a node between two."""
        rewired = {(wire.source, wire.output) for wire in self._joined} if self._displaced else ()
        for wire, words in self._displaced.items():
            if (wire.source, wire.output) not in rewired and wire.source not in self.edit.discarded:
                self.edit.warn(f"{words} in {name_of(self.tree)}. The node is still there; the nodes op can rewire it.")

    def connect(self, output: Any, into: Any) -> None:
        check_wire(self.request, into)
        self._refuse_if_overridden()
        if not into.is_multi_input:
            self.displace(into)
        elif any(link.from_socket == output for link in into.links):
            return
        link = self.tree.links.new(output, into)
        wire = Wire.of(link)
        self.edit.on_failure(wire.cut)
        self._joined.add(wire)
        if not link.is_valid or not _converts(output, into):
            source, sink = (f"{each.name} ({each.type}) of {each.node.name}" for each in (output, into))
            raise Refusal(f"{source} cannot feed {sink}: the types do not convert, or it makes a loop.")

    def _unlink(self, link: Any) -> None:
        self._refuse_if_overridden()
        wire, muted = Wire.of(link), link.is_muted
        self.edit.on_failure(lambda: setattr(wire.join(), "is_muted", muted))
        self.tree.links.remove(link)


def _converts(output: Any, into: Any) -> bool:
    if output.type == into.type or "REROUTE" in (output.node.type, into.node.type):
        return True
    return output.type != "SHADER" and "GEOMETRY" not in (output.type, into.type)
