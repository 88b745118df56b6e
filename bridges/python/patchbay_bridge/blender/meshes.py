"""Everyday modelling. Lengths are in the object's own space."""

from __future__ import annotations

import array
import contextlib
import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from mathutils import Vector

from ..errors import Refusal
from . import compat
from .authorship import is_own
from .bmeshes import Faces, changeable, choose_faces, mesh_objects, remember_faces, reshaping
from .costs import TooHeavy
from .editing import operations
from .geometry import floats, integers, world_matrix
from .journal import Edit, refuse_if_library_decides
from .primitives import SMOOTH_ANGLE, shade_smooth

MAX_FACES = 5_000_000


def refuse_if_too_dense(obj: Any, faces: int) -> None:
    if faces > MAX_FACES:
        raise TooHeavy(f"That would give {obj.name!r} about {faces:,} faces. The limit is {MAX_FACES:,}.")


@operations.declare
def extrude(edit: Edit, objects: list[str], distance: float, faces: Faces = "", scale: float = 1) -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            usual = "last" if ("faces", obj.data) in edit.cache else "top"
            chosen = choose_faces(edit, obj, shape, usual if faces == "" else faces)
            region = set(chosen)
            joined = any(other not in region for face in chosen for edge in face.edges for other in edge.link_faces)
            # A lone sheet keeps a back, and becomes a solid.
            edges = list({edge: None for face in chosen for edge in face.edges})
            made = bmesh.ops.extrude_face_region(shape, geom=chosen + edges, use_keep_orig=not joined)["geom"]
            caps = [each for each in made if isinstance(each, bmesh.types.BMFace)]
            if left := [face for face in chosen if face.is_valid and joined]:  # Even none takes a pass over the mesh.
                bmesh.ops.delete(shape, geom=left, context="FACES")
            _push(caps, distance, scale)
            if not joined:
                bmesh.ops.recalc_face_normals(shape, faces=shape.faces[:])
            remember_faces(edit, obj, shape, caps)


def _push(faces: list[Any], distance: float, scale: float) -> None:
    """Move faces along their normals, each by the same distance."""
    normals: dict[Any, list[Any]] = {}
    for face in faces:
        face.normal_update()
        for vertex in face.verts:
            normals.setdefault(vertex, []).append(face.normal.copy())
    middle = sum((vertex.co for vertex in normals), Vector()) / len(normals)
    for vertex, around in normals.items():
        direction = sum(around, Vector()).normalized()
        slant = max(0.2, sum(direction.dot(normal) for normal in around) / len(around))
        vertex.co = middle + (vertex.co - middle) * scale + direction * (distance / slant)


@operations.declare
def inset(
    edit: Edit, objects: list[str], thickness: float, faces: Faces = "top", depth: float = 0, individual: bool = False
) -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            chosen = choose_faces(edit, obj, shape, faces)
            options = {"thickness": thickness, "depth": depth, "use_even_offset": True, "use_interpolate": True}
            if individual:
                rim = bmesh.ops.inset_individual(shape, faces=chosen, **options)
            else:
                rim = bmesh.ops.inset_region(shape, faces=chosen, use_boundary=True, **options)
            if not rim["faces"]:
                raise Refusal("Those faces have no border to inset from. Choose fewer, or pass individual: true.")
            remember_faces(edit, obj, shape, chosen)


@operations.declare
def bevel(
    edit: Edit, objects: list[str], width: float, segments: int = 3, faces: Faces = "all", angle: float = math.pi / 6
) -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            around = {edge: None for face in choose_faces(edit, obj, shape, faces) for edge in face.edges}
            edges = [edge for edge in around if edge.calc_face_angle(-1) >= angle]
            if not edges:
                raise Refusal(f"No edge of {obj.name!r} there bends by {angle:.2f} radians or more. Lower angle.")
            refuse_if_too_dense(obj, len(edges) * segments * segments)
            made = bmesh.ops.bevel(
                shape, geom=edges, offset=width, segments=segments, profile=0.5, affect="EDGES",
                clamp_overlap=True, loop_slide=True, material=-1,
            )  # fmt: skip
            if segments > 1:
                for edge in made["edges"]:
                    edge.smooth = True
        edit.cache.pop(("faces", obj.data), None)


@operations.declare
def subdivide(edit: Edit, objects: list[str], cuts: int = 1, faces: Faces = "all") -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            chosen = choose_faces(edit, obj, shape, faces)
            refuse_if_too_dense(obj, len(chosen) * (cuts + 1) ** 2)
            edges = list({edge: None for face in chosen for edge in face.edges})
            bmesh.ops.subdivide_edges(shape, edges=edges, cuts=cuts, use_grid_fill=True)
        edit.cache.pop(("faces", obj.data), None)


@operations.declare
def delete_faces(edit: Edit, objects: list[str], faces: Faces) -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            chosen = choose_faces(edit, obj, shape, faces)
            if not is_own(edit, obj.data):
                which = f"{faces}, " if isinstance(faces, str) else ""
                edit.lose("delete faces of", "mesh", f"{obj.name} ({which}{len(chosen)} of {len(shape.faces)})")
            bmesh.ops.delete(shape, geom=chosen, context="FACES")
        edit.cache.pop(("faces", obj.data), None)


def _sharp_edges(mesh: Any) -> int:
    sharp = [False] * len(mesh.edges)
    mesh.edges.foreach_get("use_edge_sharp", sharp)
    return sum(sharp)


@operations.declare
def smooth(edit: Edit, objects: list[str], angle: float = SMOOTH_ANGLE, relax: int = 0) -> None:
    for obj in mesh_objects(edit, objects):
        marked = _sharp_edges(obj.data)
        if marked and not is_own(edit, obj.data):
            edit.lose("replace the sharp edges of", "mesh", f"{obj.name} ({marked} marked)")
        if not relax and angle and hasattr(obj.data, "set_sharp_from_angle"):  # From 4.1. It shades smooth too.
            mesh = changeable(edit, obj)
            if sharp := mesh.attributes.get("sharp_edge"):
                mesh.attributes.remove(sharp)
            mesh.set_sharp_from_angle(angle=angle)
            mesh.update()
            continue
        with reshaping(edit, obj) as shape:
            vertices = shape.verts[:] if relax else []
            for _ in range(relax):
                bmesh.ops.smooth_vert(
                    shape, verts=vertices, factor=0.5, use_axis_x=True, use_axis_y=True, use_axis_z=True
                )
            shade_smooth(shape, angle)
        for name, value in compat.sharp_edge_settings(obj.data).items():
            edit.put(obj.data, name, value)


@operations.declare
def clean(edit: Edit, objects: list[str], distance: float = 0.0001, fill_holes: bool = False) -> None:
    for obj in mesh_objects(edit, objects):
        with reshaping(edit, obj) as shape:
            before, edges, faces = len(shape.verts), len(shape.edges), len(shape.faces)
            bmesh.ops.remove_doubles(shape, verts=shape.verts[:], dist=distance)
            bmesh.ops.dissolve_degenerate(shape, edges=shape.edges[:], dist=distance)
            if shape.faces:  # A mesh of only points or lines is meant to be so.
                bmesh.ops.delete(shape, geom=[edge for edge in shape.edges if edge.is_wire], context="EDGES")
                bmesh.ops.delete(
                    shape, geom=[vertex for vertex in shape.verts if not vertex.link_faces], context="VERTS"
                )
            gone = before - len(shape.verts), edges - len(shape.edges), faces - len(shape.faces)
            if any(gone) and not is_own(edit, obj.data):
                edit.lose("clean away parts of", "mesh", "{} ({} vertices, {} edges, {} faces)".format(obj.name, *gone))
            if fill_holes:
                bmesh.ops.holes_fill(shape, edges=shape.edges[:], sides=0)
            bmesh.ops.recalc_face_normals(shape, faces=shape.faces[:])
            facts = {
                "vertices_removed": before - len(shape.verts),
                "open_edges": sum(e.is_boundary for e in shape.edges),
            }
            edit.note("cleaned", {"name": obj.name, **facts})
        edit.cache.pop(("faces", obj.data), None)


@operations.declare
def unwrap(edit: Edit, objects: list[str], method: str = "smart", size: float = 1) -> None:
    for obj in mesh_objects(edit, objects):
        refuse_if_library_decides(obj.data, "its UVs")
        if (old := compat.uv_map(obj.data)) and not is_own(edit, obj.data, ("uv_layers", old.name)):
            edit.lose("replace", "UV map", f"{old.name} of {obj.name}")
        if method == "cube":
            project_cube(edit, obj, size)
            continue
        _set_uvs(edit, obj, _unwrapped(edit, obj.data, method))


def _set_uvs(edit: Edit, obj: Any, numbers: array.array[float]) -> None:
    mesh = changeable(edit, obj)
    show_uv_map(edit, mesh)
    if not mesh.uv_layers:
        edit.new_parts.add((mesh, ("uv_layers", "UVMap")))
        mesh.uv_layers.new(name="UVMap", do_init=False)
    if numbers:
        (mesh.uv_layers.active or mesh.uv_layers[0]).data.foreach_set("uv", numbers)
    mesh.update()


def show_uv_map(edit: Edit, mesh: Any) -> None:
    """Nothing can make a map inactive again, so on the artist's mesh this waits for success."""
    if mesh in edit.new_data:
        compat.activate_uv_map(mesh)
    elif not mesh.library:
        edit.on_success(lambda: _activate_if_kept(mesh))


def _activate_if_kept(mesh: Any) -> None:
    with contextlib.suppress(ReferenceError):  # A later step may have replaced it.
        compat.activate_uv_map(mesh)


def project_cube(edit: Edit, obj: Any, size: float) -> None:
    """Lay a texture on from six sides, repeating every size metres."""
    mesh, stretch = obj.data, world_matrix(obj).to_scale() / size
    numbers, corners = floats(mesh.vertices, "co", 3), integers(mesh.loops, "vertex_index")
    normals = zip(*[iter(floats(mesh.polygons, "normal", 3))] * 3, strict=True)
    sides = [
        (x < 0) if abs(y) <= abs(x) >= abs(z) else 2 + (y > 0) if abs(y) >= abs(z) else 4 + (z < 0)
        for x, y, z in normals
    ]
    counts = integers(mesh.polygons, "loop_total")
    side_of_corner = list(itertools.chain.from_iterable(map(itertools.repeat, sides, counts)))
    uvs = array.array("f", bytes(8 * len(corners)))
    for part, axes in enumerate(((1, 1, 0, 0, 0, 0), (2, 2, 2, 2, 1, 1))):
        # Every other side is seen from behind, and so runs the other way.
        scales = {side: stretch[axes[side]] * (-1 if side % 2 and not part else 1) for side in set(sides)}
        of_vertex = {side: [scale * each for each in numbers[axes[side] :: 3]] for side, scale in scales.items()}
        uvs[part::2] = array.array("f", map(operator.getitem, map(of_vertex.__getitem__, side_of_corner), corners))
    _set_uvs(edit, obj, uvs)


def _unwrapped(edit: Edit, mesh: Any, method: str) -> array.array[float]:
    """Return u and v for each corner of each face. Only operators can unwrap, so they work on a stand-in."""
    copy = mesh.copy()
    compat.activate_uv_map(copy)
    with _in_edit_mode(edit, copy) as stand_in:
        bpy.ops.mesh.reveal()
        bpy.ops.mesh.select_all(action="SELECT")
        if method == "seams":
            bpy.ops.uv.unwrap(margin=0.01)
        else:
            bpy.ops.uv.smart_project(angle_limit=math.radians(66), island_margin=0.01)
        bpy.ops.object.mode_set(mode="OBJECT")
        numbers = array.array("f", bytes(8 * len(stand_in.loops)))
        if numbers:
            stand_in.uv_layers.active.data.foreach_get("uv", numbers)
        return numbers


@contextlib.contextmanager
def _in_edit_mode(edit: Edit, mesh: Any) -> Iterator[Any]:
    layer = bpy.context.view_layer
    active, selected = layer.objects.active, list(layer.objects.selected)
    holder = bpy.data.objects.new("(stand-in)", mesh)
    try:
        bpy.context.scene.collection.objects.link(holder)
        layer.update()
        for obj in selected:  # They would enter edit mode too.
            obj.select_set(False)
        layer.objects.active = holder
        holder.select_set(True)
        bpy.ops.object.mode_set(mode="EDIT")
        yield mesh
    finally:
        if holder.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        edit.remove([holder, mesh])
        layer.objects.active = active
        for obj in selected:
            obj.select_set(True)
