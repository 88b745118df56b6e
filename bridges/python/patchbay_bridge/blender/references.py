"""Text that names a bone, a UV map, a light group or the like. Blender takes any, and then does nothing."""

from __future__ import annotations

from typing import Any

import bpy

from ..errors import Refusal, unknown
from .journal import Edit
from .paths import Slot
from .sharing import used_by

# Each property that names a bone, and those beside it that may point to the bone's object.
BONE_OWNERS = {
    "subtarget": ("target", "object"),
    "pole_subtarget": ("pole_target",),
    "space_subtarget": ("space_object",),
    "focus_subtarget": ("focus_object",),
    "parent_bone": ("parent",),
    "bone_from": ("object_from",),
    "bone_to": ("object_to",),
    "bone_target": ("id",),
    "texture_coords_bone": ("texture_coords_object",),
    "mask_tex_map_bone": ("mask_tex_map_object",),
}
# Each property that names a layer of a mesh, with what that is called and where the mesh keeps them.
LAYERS = {
    **dict.fromkeys(("uv_map", "uv_layer", "mask_tex_uv_layer"), ("UV map", "uv_layers")),
    "layer_name": ("colour attribute", "color_attributes"),
}


def check_reference(edit: Edit, slot: Slot, name: str) -> None:
    if slot.name in BONE_OWNERS:
        position = edit.position
        edit.after_steps(lambda: _check_bone(edit, slot, name, position))  # Its object may be set after it.
    elif "vertex_group" in slot.name and slot.name != "source_vertex_group":  # Line art's is a prefix, of any object's.
        _check_vertex_group(slot.place.get().id_data, name)
    elif slot.name == "lightgroup":
        _require("light group", name, [each for layer in _view_layers() for each in layer.lightgroups.keys()])
    elif slot.name == "aov_name":
        _require("AOV of a view layer", name, [each for layer in _view_layers() for each in layer.aovs.keys()])
    elif slot.name in LAYERS:
        position = edit.position
        edit.after_steps(lambda: _check_layer(edit, slot, name, position))  # A later step may unwrap, or assign.


def _view_layers() -> list[Any]:
    return [layer for scene in bpy.data.scenes for layer in scene.view_layers]


def _require(kind: str, name: str, names: list[str]) -> None:
    if name not in names:
        raise unknown(kind, name, names)


def _check_layer(edit: Edit, slot: Slot, name: str, position: str) -> None:
    """It is enough that one mesh which the data reaches has the layer, even from a modifier."""
    holder = slot.place.get()
    data, (kind, layers) = holder.id_data, LAYERS[slot.name]
    if holder in edit.discarded or slot.get() not in (name, ""):
        return
    meshes = [obj for obj in bpy.data.objects if obj.type == "MESH" and (obj == data or data in used_by(obj))]
    graph = bpy.context.evaluated_depsgraph_get()
    drawn = [obj.evaluated_get(graph) for obj in meshes if obj.modifiers]
    names = [each for obj in (*meshes, *drawn) for each in getattr(obj.data, layers).keys()]
    if meshes and name not in names:
        names += [each.name for obj in drawn for each in obj.data.attributes]  # Geometry nodes store UVs as vectors.
        edit.position = position
        _require(f"{kind} of {meshes[0].name}", name, [each for each in names if not each.startswith(".")])
        edit.position = ""


def _check_vertex_group(data: Any, name: str) -> None:
    data = data.user if isinstance(data, bpy.types.Key) else data
    users = [data] if isinstance(data, bpy.types.Object) else [obj for obj in bpy.data.objects if obj.data == data]
    names = [group.name for obj in users for group in obj.vertex_groups]
    if users and name not in names:
        raise unknown(f"vertex group of {users[0].name}", name, names)


def _check_bone(edit: Edit, slot: Slot, name: str, position: str) -> None:
    holder, fields = slot.place.get(), BONE_OWNERS[slot.name]
    if holder in edit.discarded or slot.get() not in (name, ""):
        return
    edit.position = position
    field = next((each for each in fields if hasattr(holder, each)), fields[0])
    obj: Any = getattr(holder, field, None)
    kind = getattr(obj, "type", "")
    if kind == "ARMATURE":
        if name not in obj.data.bones:
            raise unknown(f"bone of {obj.name}", name, obj.data.bones.keys())
    elif kind in ("MESH", "LATTICE") and isinstance(holder, (bpy.types.Constraint, bpy.types.ConstraintTarget)):
        _check_vertex_group(obj, name)
    else:
        raise Refusal(f"{slot.name} names a bone, so {field} must be an armature.")
    edit.position = ""
