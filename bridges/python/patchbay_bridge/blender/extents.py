"""How much room things take as they are drawn, instances included."""

from __future__ import annotations

import collections
from typing import Any

import bpy

HAS_GEOMETRY = {"MESH", "CURVE", "SURFACE", "META", "FONT", "CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}
# Of one object's further instances only every hundredth is measured.
MEASURED_INSTANCES, THEREAFTER_EVERY = 2000, 100


def extents(with_instances: bool = True) -> dict[Any, list[float]]:
    """Return each visible object's lowest and highest corner, as six numbers. Instances count towards their maker."""
    boxes: dict[Any, list[float]] = {}
    counts: collections.Counter[Any] = collections.Counter()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        owner = (instance.parent if instance.is_instance else obj).original
        if instance.is_instance:
            counts[owner] += 1
            if not with_instances or counts[owner] > MEASURED_INSTANCES and counts[owner] % THEREAFTER_EVERY:
                continue
        if obj.type not in HAS_GEOMETRY or owner.hide_render:
            continue
        if obj.type == "MESH" and not obj.data.vertices and obj.mode != "EDIT":
            continue
        box = world_box(obj.bound_box, instance.matrix_world)
        boxes[owner] = joined(boxes[owner], box) if owner in boxes else box
    return boxes


def world_box(corners: Any, matrix: Any) -> list[float]:
    (x, y, z), (far_x, far_y, far_z) = corners[0][:], corners[6][:]
    half_x, half_y, half_z = (far_x - x) / 2, (far_y - y) / 2, (far_z - z) / 2
    lows, highs = [], []
    for row in matrix[:3]:
        a, b, c, offset = row[:]  # Unpacking a vector itself is slower.
        middle = a * (x + half_x) + b * (y + half_y) + c * (z + half_z) + offset
        reach = abs(a * half_x) + abs(b * half_y) + abs(c * half_z)
        lows.append(middle - reach)
        highs.append(middle + reach)
    return lows + highs


def spans(box: list[float]) -> list[tuple[float, float]]:
    return list(zip(box[:3], box[3:], strict=True))


def joined(one: list[float], other: list[float]) -> list[float]:
    return [*map(min, one[:3], other[:3]), *map(max, one[3:], other[3:])]
