"""Changing a mesh in a way that can be taken back, and choosing its faces by plain words."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import bmesh
from mathutils import Vector

from ..errors import Refusal, unknown
from .geometry import DENSE, even_scale, floats, world_matrix
from .journal import Edit, refuse_if_library_decides
from .replacing import swap_data
from .sharing import check_shared

DIRECTIONS = {"+x": (1, 0, 0), "-x": (-1, 0, 0), "+y": (0, 1, 0), "-y": (0, -1, 0), "+z": (0, 0, 1), "-z": (0, 0, -1)}
OUTERMOST = {"right": "+x", "left": "-x", "back": "+y", "front": "-y", "top": "+z", "bottom": "-z"}
FACING = 0.7  # A little over 45 degrees.

Faces = str | Sequence[int]


def mesh_of(obj: Any) -> Any:
    if obj.type != "MESH":
        raise Refusal(f"{obj.name!r} is of type {obj.type}, not a mesh.")
    return obj.data


def mesh_objects(edit: Edit, names: Sequence[str]) -> list[Any]:
    """Return one object for each mesh to be changed. One with none, such as a root, stands for those below it."""
    by_mesh: dict[Any, Any] = {}
    chosen = edit.many(names)
    for obj in chosen:
        for member in [obj] if obj.type == "MESH" else edit.family(obj):
            if member.type == "MESH":
                by_mesh.setdefault(member.data, member)
                check_shared(edit, member.data, member)
    if not by_mesh:
        mesh_of(chosen[0])
    return list(by_mesh.values())


def own_data(edit: Edit, obj: Any) -> Any:
    """Return data that only this object uses, and that can be changed without a record."""
    if obj.data not in edit.new_data or obj.data.users > 1:
        if obj.data.override_library:  # So would its copy be.
            refuse_if_library_decides(obj.data, "its geometry")
        swap_data(edit, obj, obj.data.copy())
    return obj.data


def _keep(edit: Edit, mesh: Any) -> None:
    """Note how to put a mesh back as it is now."""
    if mesh in edit.new_data or ("kept", mesh) in edit.cache:
        return
    edit.cache["kept", mesh] = True
    # A BMesh selects the edges and vertices of selected faces, which importers often have not.
    if len(mesh.vertices) < DENSE:
        before, selection = _loaded(mesh), _selection(mesh)
        edit.on_failure(lambda: _put_back(mesh, before, selection))
        return
    # This is far quicker, but removing it makes Blender work out the whole scene's relations again.
    copy = edit.owning(mesh.copy())
    edit.on_failure(lambda: _put_back(mesh, _loaded(copy), _selection(copy)))
    edit.on_success(lambda: edit.remove([copy]))


def _loaded(mesh: Any) -> Any:
    shape = bmesh.new()
    shape.from_mesh(mesh)
    return shape


def _selection(mesh: Any) -> dict[str, list[bool]]:
    return {part: flags(getattr(mesh, part), "select") for part in ("vertices", "edges")}


def flags(items: Any, name: str) -> list[bool]:
    values = [False] * len(items)
    items.foreach_get(name, values)
    return values


def _put_back(mesh: Any, shape: Any, selection: dict[str, list[bool]]) -> None:
    shape.to_mesh(mesh)
    for part, selected in selection.items():
        getattr(mesh, part).foreach_set("select", selected)
    mesh.update()


def changeable(edit: Edit, obj: Any) -> Any:
    """Return an object's mesh, to be changed as in edit mode: objects that share it change too."""
    mesh = mesh_of(obj)
    refuse_if_library_decides(mesh, "its geometry")
    edit.touch(obj)
    check_shared(edit, mesh, obj)
    _keep(edit, mesh)
    return mesh


@contextlib.contextmanager
def reshaping(edit: Edit, obj: Any) -> Iterator[Any]:
    """Yield an object's changeable mesh as a BMesh."""
    mesh = changeable(edit, obj)
    shape = _loaded(mesh)
    try:
        yield shape
        shape.to_mesh(mesh)
        mesh.update()
    finally:
        shape.free()


def remember_faces(edit: Edit, obj: Any, shape: Any, faces: Sequence[Any]) -> None:
    shape.faces.index_update()
    edit.cache["faces", obj.data] = [face.index for face in faces]


def choose_faces(edit: Edit, obj: Any, shape: Any, which: Faces) -> list[Any]:
    """Call before changing the BMesh."""
    indices = face_indices(edit, obj, which)
    if len(indices) == len(shape.faces):
        return shape.faces[:]
    shape.faces.ensure_lookup_table()
    return list(map(shape.faces.__getitem__, indices))


def face_indices(edit: Edit, obj: Any, which: Faces) -> Sequence[int]:
    """Directions are the world's, as the caller sees the scene."""
    faces = obj.data.polygons
    chosen: Sequence[int] = range(len(faces))
    if which == "last":
        if ("faces", obj.data) not in edit.cache:
            raise Refusal(f"No earlier extrude or inset of {obj.name!r} in this edit left faces for 'last'.")
        which = edit.cache["faces", obj.data]
    if not isinstance(which, str):
        if not all(index in chosen for index in which):
            raise Refusal(f"The faces of {obj.name!r} run from 0 to {len(faces) - 1}.")
        chosen = list(dict.fromkeys(which))
    elif which == "selected":
        chosen = list(itertools.compress(chosen, flags(faces, "select")))
    elif which != "all":
        chosen = _facing(faces, world_matrix(obj), which)
    if not chosen:
        raise Refusal(f"{obj.name!r} has no faces that are {which!r}.")
    return chosen


def _facing(faces: Any, matrix: Any, which: str) -> list[int]:
    if which != "sides" and which not in DIRECTIONS and which not in OUTERMOST:
        raise unknown("choice of faces", which, ["all", "sides", "last", "selected", *OUTERMOST, *DIRECTIONS])
    direction = Vector(DIRECTIONS["+z" if which == "sides" else OUTERMOST.get(which, which)])
    cosines = _cosines(floats(faces, "normal", 3), matrix.to_3x3().inverted_safe().transposed(), direction)
    if which == "sides":
        return [index for index, cosine in enumerate(cosines) if -FACING < cosine < FACING]
    facing = [index for index, cosine in enumerate(cosines) if cosine > FACING]
    if which in DIRECTIONS or not facing:
        return facing
    reach = _along(floats(faces, "center", 3), direction @ matrix.to_3x3())
    nearest = max(map(reach.__getitem__, facing)) - 1e-4
    return [index for index in facing if reach[index] > nearest]


def _along(vectors: Sequence[float], axis: Any) -> list[float]:
    a, b, c = axis
    return [a * x + b * y + c * z for x, y, z in zip(*[iter(vectors)] * 3, strict=True)]


def _cosines(normals: Sequence[float], turn: Any, direction: Any) -> list[float]:
    if scale := even_scale(turn):
        return _along(normals, direction @ turn / scale)
    lengths = map(math.hypot, *(_along(normals, row) for row in turn))
    return [each / (length or 1) for each, length in zip(_along(normals, direction @ turn), lengths, strict=True)]
