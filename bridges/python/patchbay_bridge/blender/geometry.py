"""Where objects and their surfaces are, in the middle of an edit. Updating a large scene is slow, so it is avoided."""

from __future__ import annotations

import array
import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from mathutils import Matrix, Vector

HAS_SURFACE = {"MESH", "CURVE", "SURFACE", "META", "FONT"}
MAX_INSTANCE_DEPTH = 8
# From this many vertices, asking Blender costs less than going through a mesh here.
DENSE = 20_000

Box = tuple[Any, Any]


def world_matrix(obj: Any) -> Any:
    matrix, link = Matrix(), obj
    while link:
        if link.constraints or (link.parent and (link.parent_type != "OBJECT" or link.parent.type == "CURVE")):
            bpy.context.view_layer.update()
            return link.matrix_world @ matrix
        matrix = (link.matrix_parent_inverse if link.parent else Matrix()) @ link.matrix_basis @ matrix
        link = link.parent
    return matrix


def parent_space(obj: Any) -> Any:
    """Return the matrix that takes an object's own transform into the world."""
    if not obj.parent:
        return Matrix()
    if obj.parent_type == "OBJECT":
        return world_matrix(obj.parent) @ obj.matrix_parent_inverse
    return world_matrix(obj) @ obj.matrix_basis.inverted_safe()


def shift(obj: Any, offset: Any) -> None:
    offset = Vector(offset)
    obj.location += parent_space(obj).to_3x3().inverted_safe() @ offset if obj.parent else offset


def set_rotation(obj: Any, rotation: Any) -> None:
    """Take a quaternion or Euler angles, whatever the object's rotation mode. Angles past a full turn are kept."""
    if len(rotation) == 3 and obj.rotation_mode == "XYZ":
        obj.rotation_euler = rotation
        return
    turn = rotation.to_quaternion() if len(rotation) == 3 else rotation
    if obj.rotation_mode == "QUATERNION":
        obj.rotation_quaternion = turn
    elif obj.rotation_mode == "AXIS_ANGLE":
        obj.rotation_axis_angle = (turn.angle, *turn.axis)
    else:
        obj.rotation_euler = turn.to_euler(obj.rotation_mode)


@contextlib.contextmanager
def visible_mesh(obj: Any) -> Iterator[Any]:
    """Yield a copy of an object's surface as it is drawn, in its own space, or None."""
    if obj.type not in HAS_SURFACE:
        yield None
        return
    if obj.type != "MESH" or obj.modifiers or obj.data.shape_keys or obj.mode == "EDIT":
        obj = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    try:
        yield obj.to_mesh()
    finally:
        obj.to_mesh_clear()


def parts(obj: Any, matrix: Any, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    """Yield an object and those that it instances from a collection, each with its matrix."""
    yield obj, matrix
    collection = obj.instance_collection if obj.instance_type == "COLLECTION" else None
    if collection and depth < MAX_INSTANCE_DEPTH:
        space = matrix @ Matrix.Translation(-collection.instance_offset)
        for member in list(collection.all_objects):
            yield from parts(member, space @ world_matrix(member), depth + 1)


def floats(collection: Any, attribute: str, each: int) -> array.array[float]:
    numbers = array.array("f", bytes(4 * each * len(collection)))
    collection.foreach_get(attribute, numbers)
    return numbers


def integers(collection: Any, attribute: str, each: int = 1) -> array.array[int]:
    numbers = array.array("i", bytes(4 * each * len(collection)))
    collection.foreach_get(attribute, numbers)
    return numbers


def own_coordinates(obj: Any, matrix: Any) -> array.array[float]:
    """Return x, y and z of each vertex in turn."""
    with visible_mesh(obj) as mesh:
        if not mesh:
            return array.array("f")
        mesh.transform(matrix)
        return floats(mesh.vertices, "co", 3)


def box_around(numbers: array.array[float]) -> Box | None:
    axes = [numbers[axis::3] for axis in range(3)]
    return (Vector([min(axis) for axis in axes]), Vector([max(axis) for axis in axes])) if numbers else None


def dense_evaluated(obj: Any) -> Any:
    """Return a mesh object as Blender has evaluated it, if it is dense. Otherwise return None."""
    if obj.type != "MESH" or obj.mode == "EDIT" or not (obj.modifiers or len(obj.data.vertices) >= DENSE):
        return None
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return evaluated if evaluated.is_evaluated and len(evaluated.data.vertices) >= DENSE else None


def is_square(matrix: Any) -> bool:
    """Whether it keeps a box's sides along the axes."""
    return all(sorted(map(abs, axis))[1] < 1e-6 for axis in matrix.to_3x3())


def even_scale(matrix: Any) -> float:
    """Return a 3 by 3 matrix's scale if it is the same every way, or else 0."""
    scale = matrix.median_scale
    return scale if scale and (matrix * (1 / scale)).is_orthogonal else 0


def box_corners(obj: Any, matrix: Any) -> array.array[float]:
    return array.array("f", (number for corner in obj.bound_box for number in matrix @ Vector(corner)))


def outer_coordinates(obj: Any, matrix: Any) -> array.array[float]:
    """Return points with exactly the bounds of an object and its instances."""
    numbers = array.array("f")
    for part, placement in parts(obj, matrix):
        dense = is_square(placement) and dense_evaluated(part)
        numbers += box_corners(dense, placement) if dense else own_coordinates(part, placement)
    return numbers


def exact_bounds(objects: Iterable[Any]) -> Box | None:
    numbers = array.array("f")
    for obj in objects:
        numbers += outer_coordinates(obj, world_matrix(obj))
    return box_around(numbers)
