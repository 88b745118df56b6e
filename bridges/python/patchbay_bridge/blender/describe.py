"""Objects as plain data."""

from __future__ import annotations

import array
import re
from collections.abc import Iterable
from typing import Any

import bpy

from . import compat
from .extents import HAS_GEOMETRY, world_box
from .geometry import box_around, box_corners, is_square, own_coordinates, parts
from .journal import Edit
from .paths import input_slots
from .targets import name_of

# Past this many vertices, a turned mesh's bounds are those of its turned box: quicker, and a little too large.
MEASURED_IN_A_LIST, MEASURED_ALONE = 5000, 500_000
OBJECTS_REPORTED = 15
NAMES_REPORTED = 30


def rounded(numbers: Iterable[float]) -> list[float]:
    return [round(number, 4) + 0.0 for number in numbers]  # Adding zero turns -0.0 into 0.0.


def corners(box: list[float]) -> list[list[float]]:
    return [rounded(box[:3]), rounded(box[3:])]


def plain(value: Any) -> Any:
    """Return a property's value as JSON."""
    if isinstance(value, float):
        return float(f"{value:.6g}") + 0.0
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, bpy.types.ID):
        return name_of(value)
    if isinstance(value, bpy.types.ColorRamp):
        return [[plain(stop.position), plain(stop.color)] for stop in value.elements]
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "keys") or not hasattr(value, "__len__"):
        return f"<{type(value).__name__}>"
    return [plain(each) for each in value] if len(value) <= 16 else f"<{len(value)} values>"


def tight_bounds(obj: Any, most_vertices: int) -> list[list[float]] | None:
    """Return bounds that touch the surface, so that a model can tell resting from floating."""
    numbers = array.array("f")
    for part, matrix in parts(obj, obj.matrix_world):
        if part.type == "MESH" and _box_will_do(part, matrix, most_vertices):
            numbers += box_corners(part, matrix)
        else:
            numbers += own_coordinates(part, matrix)
    if box := box_around(numbers):
        return [rounded(corner) for corner in box]
    return corners(world_box(obj.bound_box, obj.matrix_world)) if obj.type in HAS_GEOMETRY else None


def _box_will_do(obj: Any, matrix: Any, most_vertices: int) -> bool:
    if is_square(matrix):
        return True
    drawn = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) if obj.modifiers else obj
    return len(drawn.data.vertices) > most_vertices


def outline(obj: Any, most_vertices: int = MEASURED_IN_A_LIST) -> dict[str, Any]:
    summary = {"name": obj.name, "type": obj.type, "location": rounded(obj.location)}
    if obj.parent:
        summary["parent"] = obj.parent.name
    if bounds := tight_bounds(obj, most_vertices):
        summary["world_bounds"] = bounds
    return summary


def detail(obj: Any) -> dict[str, Any]:
    children = obj.children
    details = outline(obj, MEASURED_ALONE)
    details.update(
        rotation=rounded(obj.rotation_euler if obj.rotation_mode == "XYZ" else obj.matrix_basis.to_euler()),
        scale=rounded(obj.scale),
        dimensions=rounded(obj.dimensions),
        visible=obj.visible_get(),
        selected=obj.select_get(),
        collections=[collection.name for collection in obj.users_collection],
        children=[child.name for child in children],
        materials=[slot.material.name for slot in obj.material_slots if slot.material],
        modifiers=[_modifier(modifier) for modifier in obj.modifiers],
    )
    extras = {
        "world_location": (obj.parent or obj.constraints) and rounded(obj.matrix_world.translation),
        "constraints": [{"name": each.name, "type": each.type} for each in obj.constraints],
        "action": getattr(obj.animation_data, "action", None) and obj.animation_data.action.name,
        "keyframes": {_curve_name(each): _key_span(each) for each in compat.fcurves(obj) if not _bone_of(each)},
        "drivers": {
            _curve_name(curve): curve.driver.expression for curve in getattr(obj.animation_data, "drivers", ())
        },
        "instances": (obj.is_instancer or obj.modifiers) and _count_instances(obj),
        "linked_from": obj.library and obj.library.filepath,
    }
    return {**details, **{key: value for key, value in extras.items() if value}, **_contents(obj)}


def _curve_name(curve: Any) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def _bone_of(curve: Any) -> str:
    match = re.match(r'pose\.bones\["(.*?)"\]', curve.data_path)
    return bpy.utils.unescape_identifier(match[1]) if match else ""


def _rig(obj: Any) -> dict[str, Any]:
    """A rig has hundreds of curves, so only the bones that have any are named."""
    tracks = getattr(obj.animation_data, "nla_tracks", ())
    return {
        "bones_and_parents": {bone.name: bone.parent and bone.parent.name for bone in obj.data.bones},
        "keyed_bones": sorted({_bone_of(curve) for curve in compat.fcurves(obj)} - {""}),
        "clips": [strip.action.name for track in tracks for strip in track.strips if strip.action],
        "to_pose": 'set or keyframes, with paths such as pose.bones["name"].rotation_euler',
    }


def _key_span(curve: Any) -> dict[str, Any]:
    return {"keys": len(curve.keyframe_points), "frames": rounded(curve.range())}


def _count_instances(obj: Any) -> int:
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return sum(1 for each in instances if each.is_instance and each.parent.original == obj)


def _modifier(modifier: Any) -> dict[str, Any]:
    facts = {"name": modifier.name, "type": modifier.type}
    if group := getattr(modifier, "node_group", None):
        facts.update(
            node_group=group.name, inputs={name: plain(slot.get()) for name, slot in input_slots(modifier).items()}
        )
    return facts


def _contents(obj: Any) -> dict[str, Any]:
    data = obj.data
    if obj.type == "MESH":
        facts = {**_counts(data), "uv_maps": data.uv_layers.keys(), "users": data.users}
        if obj.modifiers:
            facts["with_modifiers"] = _counts(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
        return {"mesh": facts}
    if obj.type == "ARMATURE":
        return {"armature": _rig(obj)}
    if obj.type == "LIGHT":
        return {"light": {"type": data.type, "energy": plain(data.energy), "color": rounded(data.color)}}
    if obj.type == "CAMERA":
        return {"camera": {"type": data.type, "focal_mm": plain(data.lens), "sensor_mm": plain(data.sensor_width)}}
    return {"text": data.body} if obj.type == "FONT" else {}


def _counts(mesh: Any) -> dict[str, int]:
    return {"vertices": len(mesh.vertices), "edges": len(mesh.edges), "polygons": len(mesh.polygons)}


def describe_edit(edit: Edit) -> None:
    """Fill in an edit's outcome, briefly however much it did."""
    outcome = edit.outcome
    created = [obj for obj in edit.touched if obj in edit.new_data]
    changed = [obj for obj in edit.touched if obj not in edit.new_data]
    outcome.describe(created[:OBJECTS_REPORTED], changed[:OBJECTS_REPORTED], outline)
    outcome.created_count, outcome.changed_count = len(created), len(changed)
    for obj in edit.touched:
        for warning in (each for modifier in obj.modifiers for each in getattr(modifier, "node_warnings", ())):
            edit.warn(f"{obj.name}: {warning.message}")
    outcome.details["renamed_from_to"] = [(name, obj.name) for name, obj in edit.named.items() if obj.name != name]
    for key, items in list(outcome.details.items()):
        if items == []:
            del outcome.details[key]
        elif isinstance(items, list) and len(items) > NAMES_REPORTED:
            outcome.details.update({f"{key}_count": len(items), key: items[:NAMES_REPORTED]})
