"""Moving objects: by numbers, or onto a surface."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from mathutils import Euler, Matrix, Quaternion, Vector

from ..errors import Refusal
from .bmeshes import own_data
from .editing import operations
from .extents import extents
from .geometry import (
    Box,
    box_around,
    exact_bounds,
    outer_coordinates,
    parent_space,
    set_rotation,
    shift,
    world_matrix,
)
from .journal import TRANSFORM, Edit
from .objects import Triple, aim
from .overrides import animated_paths, moving
from .rotations import BY_MODE, EULER
from .surfaces import Footprints, Surface, grid, overlap

# Heights that differ by less are the same.
CLOSE = 1e-6


@operations.declare
def transform(
    edit: Edit,
    objects: list[str],
    location: Triple | None = None,
    rotation: Triple | None = None,
    scale: Triple | None = None,
    dimensions: Triple | None = None,
    fit: float | None = None,
    move_by: Triple | None = None,
    rotate_by: Triple | None = None,
    look_at: Triple | str | None = None,
    apply: bool = False,
    origin: str = "",
) -> None:
    for obj in edit.many(objects):
        edit.touch(obj)
        given = {"location": location, "scale": scale, BY_MODE.get(obj.rotation_mode, EULER): rotation or look_at}
        with moving(edit, obj, [path for path, value in given.items() if value]):
            if scale:
                obj.scale = scale
            if dimensions:
                _resize(edit, obj, dimensions)
            if rotation:
                set_rotation(obj, Euler(rotation))
            if rotate_by:
                space = parent_space(obj).to_quaternion()
                set_rotation(obj, space.inverted() @ Euler(rotate_by).to_quaternion() @ space @ _own_rotation(obj))
            if fit:
                low, high = _bounds(edit, obj)
                obj.scale *= fit / max(*(high - low), 1e-9)
            if origin:
                _move_origin(edit, obj, origin)
            if apply:
                _apply(edit, obj)
            if location:
                obj.location = location
            if move_by:
                shift(obj, move_by)
            if look_at:
                aim(edit, obj, look_at)


def _own_rotation(obj: Any) -> Any:
    if obj.rotation_mode == "AXIS_ANGLE":
        return Quaternion(obj.rotation_axis_angle[1:], obj.rotation_axis_angle[0])
    return obj.rotation_quaternion if obj.rotation_mode == "QUATERNION" else obj.rotation_euler.to_quaternion()


def _no_surface(obj: Any) -> Refusal:
    return Refusal(f"{obj.name!r} has no surface to measure, and nor has any child of it.")


def _bounds(edit: Edit, obj: Any) -> Box:
    box = exact_bounds(edit.family(obj))
    if box is None:
        raise _no_surface(obj)
    return box


def _resize(edit: Edit, obj: Any, dimensions: Triple) -> None:
    """Measure along the object's own axes. A group under an empty is measured whole."""
    into_own = world_matrix(obj).inverted_safe()
    numbers = outer_coordinates(obj, Matrix())
    for member in () if numbers else edit.family(obj)[1:]:
        numbers += outer_coordinates(member, into_own @ world_matrix(member))
    box = box_around(numbers)
    if box is None:
        raise _no_surface(obj)
    for axis, (want, have) in enumerate(zip(dimensions, box[1] - box[0], strict=True)):
        if want > 0 and have > 1e-9:
            obj.scale[axis] = math.copysign(want / have, obj.scale[axis])


def _move_origin(edit: Edit, obj: Any, where: str) -> None:
    low, high = _bounds(edit, obj)
    world = world_matrix(obj)
    world.translation = (low + high) / 2
    if where == "bottom":
        world.translation.z = low.z
    _rebase(edit, {obj: world})


def _apply(edit: Edit, obj: Any) -> None:
    """Build rotation and scale into the data of an object and all below it."""
    worlds = {}
    for member in edit.family(obj):
        location, rotation, _ = world_matrix(member).decompose()
        worlds[member] = Matrix.LocRotScale(location, rotation if member.type in ("CAMERA", "LIGHT") else None, None)
    _rebase(edit, worlds)


def _rebase(edit: Edit, worlds: dict[Any, Any]) -> None:
    """Give objects new matrices, parents first, while all that can be seen stays where it is."""
    before = {obj: world_matrix(obj) for obj in worlds}
    for obj, world in worlds.items():
        is_animated = any(path.removeprefix("delta_") in TRANSFORM for path in animated_paths(obj))
        moves_itself = is_animated or obj.constraints or obj.instance_collection
        if moves_itself or obj.type not in ("MESH", "CURVE", "EMPTY", "CAMERA", "LIGHT"):
            raise Refusal(
                f"{obj.name!r} is animated, constrained, an instance or not a mesh, so it needs its transform."
            )
        edit.touch(obj)
        change = world.inverted_safe() @ before[obj]
        if obj.type in ("MESH", "CURVE"):
            data = own_data(edit, obj)
            data.transform(change, shape_keys=True)
            if change.is_negative and obj.type == "MESH":
                data.flip_normals()
            data.update_tag()
        if obj.parent in worlds:
            obj.matrix_parent_inverse = Matrix()
        obj.matrix_basis = parent_space(obj).inverted_safe() @ world
        for child in edit.children(obj):
            if child not in worlds:
                edit.touch(child)
                child.matrix_parent_inverse = change @ child.matrix_parent_inverse


@operations.declare
def place(edit: Edit, objects: list[str], on: str = "", at: Sequence[float] | None = None, gap: float = 0) -> None:
    """Each object drops, or rises, until it touches."""
    movers = edit.many(objects)
    named = edit.family(edit.one(on)) if on else None
    footprints = Footprints({} if named else _rough_boxes(edit, movers), len(movers))
    surfaces: dict[Any, Surface] = {}
    for obj in movers:
        edit.touch(obj)
        members = edit.family(obj)
        shape = Surface(members, at_rest=False)
        low, high = _box(obj, shape)
        middle = (low + high) / 2
        if at:
            _slide(edit, obj, (at[0] - middle.x, at[1] - middle.y, 0))
            shape = Surface(members, at_rest=False)
        nearby = [other for other in named or footprints.under(_box(obj, shape)) if other not in members]
        surfaces.update({other: Surface([other], at_rest=True) for other in nearby if other not in surfaces})
        supports = [surfaces[other] for other in nearby]
        # With nothing named, whatever is above its middle is a ceiling.
        lift = _lift(obj, shape, supports, math.inf if named else middle.z)
        if lift is None and named and not at and (box := exact_bounds(nearby)):
            _slide(edit, obj, ((box[0] + box[1]) / 2 - middle) * Vector((1, 1, 0)))
            lift = _lift(obj, Surface(members, at_rest=False), supports, math.inf)
        if lift is None and named:
            raise Refusal(f"There is no surface of {on!r} under {obj.name!r}. Give at: an x and y that it covers.")
        _slide(edit, obj, (0, 0, gap + (-low.z if lift is None else lift)))
        for member in members:
            surfaces.pop(member, None)
            if not named and obj != movers[-1] and (box := exact_bounds([member])):
                footprints.add(member, box)


def _slide(edit: Edit, obj: Any, offset: Any) -> None:
    with moving(edit, obj):
        shift(obj, offset)


def _box(obj: Any, shape: Surface) -> Box:
    """A lamp or an empty rests on its origin."""
    return shape.box or (world_matrix(obj).translation,) * 2


def _rough_boxes(edit: Edit, movers: list[Any]) -> dict[Any, Any]:
    """Those still to be placed hold nothing up."""
    gone = {*edit.family(*movers), *edit.deleted}
    return {obj: (box[:3], box[3:]) for obj, box in extents().items() if obj not in gone}


def _lift(obj: Any, shape: Surface, supports: list[Surface], ceiling: float) -> float | None:
    box, lift = _box(obj, shape), -math.inf
    bottom = box[0].z
    for support in supports:
        if not (support.box and (area := overlap(box, support.box))):
            continue
        summit = support.box[1].z
        start = min(ceiling, summit + 1)
        for x, y, underside in shape.peaks(area, bottom - 1, 1) if shape.box else [box[0]]:
            if summit - underside <= lift + CLOSE:  # Nor can any that is higher touch first.
                break
            if (top := support.height(x, y, start, -1)) is not None:
                lift = max(lift, top - underside)
        if summit - bottom <= lift + CLOSE:
            continue
        for x, y, *_ in (*support.peaks(area, start, -1), *grid(area)):
            top = support.height(x, y, start, -1)
            if (
                top is not None
                and top - bottom > lift + CLOSE
                and (low := shape.height(x, y, bottom - 1, 1)) is not None
            ):
                lift = max(lift, top - low)
    return None if lift == -math.inf else lift
