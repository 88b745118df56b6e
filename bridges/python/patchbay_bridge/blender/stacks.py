"""Modifiers and constraints, and the mesh edits that are made of them."""

from __future__ import annotations

import functools
from typing import Any

import bpy

from ..errors import Refusal, unknown
from . import compat
from .authorship import is_own
from .bmeshes import mesh_of
from .budgets import Budget
from .deleting import delete_on_success
from .editing import operations
from .effects import check_constraint, check_modifier, has_same_shape, missing_input
from .geometry import HAS_SURFACE, world_matrix
from .journal import Edit, refuse_if_library_decides, restore
from .objects import add_object, reparent
from .replacing import swap_data
from .values import choice, set_props

# Adding one of these also makes settings that removing it leaves behind.
PHYSICS = {"PARTICLE_SYSTEM", "COLLISION", "SOFT_BODY", "SKIN", "MULTIRES"}


def stack_item(edit: Edit, obj: Any, stack: str, kind: str, name: str, add: bool = True) -> Any:
    """Return the modifier or constraint of that name, or else the last of that type, or else a new one."""
    what = stack.removesuffix("s")
    items = [item for item in getattr(obj, stack) if item not in edit.discarded]
    if kind:
        kind = "SUBSURF" if kind.upper() == "SUBDIVISION" else kind  # The name that Blender gives a new one.
        kind = choice(kind, getattr(bpy.types, what.title()).bl_rna.properties["type"].enum_items, f"{what} type")
    for item in reversed(items):
        if item.name == name if name else item.type == kind:
            if kind not in ("", item.type):
                raise Refusal(f"The {what} {name!r} of {obj.name!r} is of type {item.type}. Give another name.")
            return item
    if not (kind and add):
        raise unknown(f"{what} of {obj.name}", name or kind, [item.name for item in items])
    return _add(edit, obj, stack, kind, name)


def _add(edit: Edit, obj: Any, stack: str, kind: str, name: str) -> Any:
    items = getattr(obj, stack)
    if stack == "constraints" and kind in ("IK", "SPLINE_IK"):
        raise Refusal(f"{kind} moves only bones, and would do nothing on the object {obj.name!r}.")
    if kind in ("SKIN", "MULTIRES") and obj.type == "MESH":
        refuse_if_library_decides(obj.data, f"the mesh, where {kind} keeps its data")
    if kind == "PARTICLE_SYSTEM":
        refuse_if_library_decides(obj, "its particle systems")
    if stack == "constraints" and items.active:
        edit.on_failure(functools.partial(restore, items, {"active": items.active}))
    if stack == "modifiers" and kind in PHYSICS and obj not in edit.new_data:
        edit.unsure()
    try:
        item = items.new(name, kind) if stack == "modifiers" else items.new(kind)
    except (RuntimeError, TypeError):
        item = None
    if item is None:
        raise Refusal(f"Blender cannot add {kind} to {obj.name!r}, which is of type {obj.type}.")
    edit.on_failure(lambda: items.remove(item))
    item.name = name or item.name
    edit.new_parts.add((obj, (stack, item.name)))
    if kind == "PARTICLE_SYSTEM":
        edit.owning(item.particle_system.settings)
    return item


def _discard(edit: Edit, obj: Any, stack: str, item: Any, verb: str = "remove") -> None:
    reference = obj.override_library and obj.override_library.reference
    if reference and item.name in getattr(reference, stack):
        raise Refusal(f"{item.name!r} of {obj.name!r} is its library's, and would come back. Switch it off instead.")
    if not is_own(edit, obj, (stack, item.name)):
        edit.lose(verb, stack.removesuffix("s"), f"{item.name} of {obj.name}")
    edit.put(item, *(("show_viewport", False) if stack == "modifiers" else ("mute", True)))
    edit.discard(getattr(obj, stack), item)


@operations.declare
def modifier(
    edit: Edit,
    objects: list[str],
    type: str = "",
    name: str = "",
    props: dict[str, Any] | None = None,
    apply: bool = False,
    remove: bool = False,
) -> None:
    for obj in edit.many(objects):
        edit.touch(obj)
        item = stack_item(edit, obj, "modifiers", type, name, add=not remove)
        if remove:
            _discard(edit, obj, "modifiers", item)
            continue
        # Whoever asks for smoothness means the render too.
        levels = {"render_levels": props["levels"]} if item.type == "SUBSURF" and props and "levels" in props else {}
        set_props(edit, item, {**levels, **(props or {})})
        if apply:
            edit.cache[Budget].check([obj])
            _apply(edit, obj, item)
        else:
            check_modifier(edit, obj, item)


def _evaluated_mesh(edit: Edit, obj: Any) -> Any:
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = obj.evaluated_get(graph)
    if not evaluated.is_evaluated or obj.hide_viewport:
        raise Refusal(f"{obj.name!r} is disabled or in an excluded collection, so Blender does not work out its shape.")
    return edit.owning(bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=graph))


def _apply(edit: Edit, obj: Any, chosen: Any) -> None:
    """Blender's own operator would remove the modifier at once, and for good."""
    if mesh_of(obj).shape_keys:
        raise Refusal(f"{obj.name!r} has shape keys, which changing its mesh this way would lose.")
    if lacking := missing_input(chosen):
        raise Refusal(f"{chosen.name} on {obj.name} does nothing until it has {lacking}, so it cannot be applied.")
    if not is_own(edit, obj.data):
        edit.lose("replace the shape of", "mesh", f"{obj.name} (by {chosen.name})")
    shown = {each: each.show_viewport for each in obj.modifiers}
    try:
        for each in shown:
            each.show_viewport = each == chosen
        mesh = _evaluated_mesh(edit, obj)
    finally:
        for each, was in shown.items():
            each.show_viewport = was
    if not mesh.vertices and obj.data.vertices:
        raise Refusal(f"That would leave nothing of {obj.name!r}. Instances need a Realize Instances node first.")
    if has_same_shape(mesh, obj.data) and chosen.type == "BOOLEAN":
        edit.warn(f"{chosen.name} left the shape of {obj.name} as it was. Its cutter may not reach it.")
    swap_data(edit, obj, mesh)
    _discard(edit, obj, "modifiers", chosen, "apply")


@operations.declare
def constraint(
    edit: Edit,
    objects: list[str],
    type: str = "",
    name: str = "",
    target: str = "",
    props: dict[str, Any] | None = None,
    remove: bool = False,
) -> None:
    for obj in edit.many(objects):
        edit.touch(obj)
        item = stack_item(edit, obj, "constraints", type, name, add=not remove)
        if remove:
            _discard(edit, obj, "constraints", item)
            continue
        set_props(edit, item, {**({"target": target} if target else {}), **(props or {})})
        check_constraint(edit, obj, item)


@operations.declare
def boolean(edit: Edit, object: str, cutters: list[str], operation: str = "difference", keep: bool = False) -> None:
    obj = edit.one(object)
    edit.touch(obj)
    mesh_of(obj)
    others = [each for each in edit.many(cutters) if each != obj]
    if not others:
        raise Refusal(f"{obj.name!r} cannot cut itself.")
    for cutter in others:
        mesh_of(cutter)
        item = _add(edit, obj, "modifiers", "BOOLEAN", "")
        item.object, item.operation = cutter, operation.upper()
        _apply(edit, obj, item)
    if keep:
        return
    # Only a cutter that was made for the purpose is deleted.
    delete_on_success(edit, [cutter for cutter in others if cutter in edit.new_data])
    for cutter in others:
        if cutter not in edit.new_data:
            edit.touch(cutter)
            edit.put(cutter, "hide_render", True)
            edit.put(cutter, "display_type", "WIRE")


@operations.declare
def join(edit: Edit, objects: list[str], name: str = "") -> None:
    """The first mesh takes in the others as they are drawn, modifiers and all."""
    chosen = edit.many(objects)
    members = dict.fromkeys(member for obj in chosen for member in (edit.family(obj) if obj.type == "EMPTY" else [obj]))
    pieces = [obj for obj in members if obj.type in HAS_SURFACE]
    if not pieces:
        raise Refusal("None of those objects has a surface to join.")
    for piece in pieces:
        if getattr(piece.data, "shape_keys", None) or any(each.type == "ARMATURE" for each in piece.modifiers):
            raise Refusal(f"{piece.name!r} has shape keys or a rig, which joining would lose.")
    first = next((piece for piece in pieces if piece.type == "MESH"), None)
    going = dict.fromkeys(obj for obj in members if obj != first and (obj.type in HAS_SURFACE or obj.type == "EMPTY"))
    edit.lose("merge away", "object", *(obj.name for obj in going if not _is_wholly_own(edit, obj)))
    sources = [piece.data for piece in pieces]
    mesh = _joined_mesh(edit, pieces, world_matrix(first or pieces[0]).inverted_safe())
    if first:
        swap_data(edit, first, mesh)
        for item in [item for item in first.modifiers if item not in edit.discarded and item.show_viewport]:
            if not is_own(edit, sources[pieces.index(first)]):
                edit.lose("replace the shape of", "mesh", f"{first.name} (by {item.name})")
            _discard(edit, first, "modifiers", item, "apply")
    else:
        name = name or pieces[0].name
        first = bpy.data.objects.new(name, mesh)
        add_object(edit, first, "", pieces[0].users_collection)
        first.matrix_basis = world_matrix(pieces[0])
    edit.sources[mesh] = sources
    edit.merged += [obj.name for obj in going if obj not in edit.new_data]
    above = first.parent
    while above in going:
        above = above.parent
    if above != first.parent:
        reparent(edit, first, above)
    for child in [child for obj in going for child in edit.children(obj) if child not in going]:
        if first not in edit.family(child):
            reparent(edit, child, first)
    delete_on_success(edit, list(going))
    if name:
        edit.rename(first, name)


def _is_wholly_own(edit: Edit, obj: Any) -> bool:
    """Data that other objects share stays with them."""
    return is_own(edit, obj) and (obj.type == "EMPTY" or obj.data.users > 1 or is_own(edit, obj.data))


def _joined_mesh(edit: Edit, pieces: list[Any], into_first: Any) -> Any:
    """Blender's operator deletes what it joins, so it is given stand-ins."""
    stand_ins = []
    meshes = [(_evaluated_mesh(edit, piece), into_first @ world_matrix(piece)) for piece in pieces]
    for mesh, _ in meshes:
        compat.activate_uv_map(mesh)
    uv_name = next((mesh.uv_layers.active.name for mesh, _ in meshes if mesh.uv_layers.active), "")
    for mesh, matrix in meshes:
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
        if mesh.uv_layers.active and uv_name not in mesh.uv_layers:
            mesh.uv_layers.active.name = uv_name
        stand_ins.append(edit.owning(bpy.data.objects.new("(stand-in)", mesh)))
        bpy.context.scene.collection.objects.link(stand_ins[-1])
    bpy.context.view_layer.update()
    if len(stand_ins) > 1:
        with bpy.context.temp_override(
            active_object=stand_ins[0], object=stand_ins[0], selected_editable_objects=stand_ins
        ):
            others = set(stand_ins[1:])
            bpy.ops.object.join()
            edit.new_data -= others
    edit.remove([stand_ins[0], *(mesh for mesh, _ in meshes[1:])])
    for key, value in compat.sharp_edge_settings(meshes[0][0]).items():
        setattr(meshes[0][0], key, value)
    return meshes[0][0]
