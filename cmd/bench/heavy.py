"""Heavy scenes, and the best plain script for each row of heavy.go. Each of those runs as one undo step."""

import os
import time

import bmesh
import bpy
import numpy
from mathutils import Vector
from patchbay_bridge.blender.registry import methods

C, D = bpy.context, bpy.data


def begin():
    """Drawing in software, and safety copies, would swamp the work."""
    methods.document.takes_copies = False
    for area in C.window_manager.windows[0].screen.areas:
        area.type = "CONSOLE"
    D.objects["Cube"].location = (0, 0, 5)


def make_ground(polygons):
    side = int(polygons**0.5)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=100)
    C.view_layer.objects.active.name = "Ground"


def make_boxes(count):
    pattern = bmesh.new()
    pattern.loops.layers.uv.new("UVMap")
    bmesh.ops.create_cube(pattern, size=2, calc_uvs=True)
    for number in range(count):
        obj = D.objects.new(f"Box {number}", D.meshes.new(f"Box {number}"))
        pattern.to_mesh(obj.data)
        obj.location = number % 25 * 3, number // 25 * 3, 0
        C.scene.collection.objects.link(obj)


def clear():
    meshes = list(D.meshes)
    D.batch_remove(D.objects)
    D.batch_remove(meshes)


def move(*objects):
    for obj in objects:
        obj.location.z += 0.01


def boxes():
    return [obj for obj in C.scene.objects if obj.name.startswith("Box")]


def colour(objects):
    for obj in objects:
        obj.color = (1, 0, 0, 1)


def drop():
    cube = D.objects["Cube"]
    start = cube.location - Vector((0, 0, 1.001))
    found, point, *_ = C.scene.ray_cast(C.evaluated_depsgraph_get(), start, (0, 0, -1))
    cube.location.z = point.z + 1 if found else 1


def _read(items, name, each=1, kind="f"):
    numbers = numpy.empty(len(items) * each, kind)
    items.foreach_get(name, numbers)
    return numbers.reshape(-1, each) if each > 1 else numbers


def aim():
    ground, camera = D.objects["Ground"], D.objects["Camera"]
    middle = ground.matrix_world @ (Vector(ground.bound_box[0]) + Vector(ground.bound_box[6])) / 2
    camera.rotation_euler = (middle - camera.location).to_track_quat("-Z", "Y").to_euler()


def scatter(count):
    mesh = D.objects["Ground"].data
    mesh.calc_loop_triangles()
    areas = _read(mesh.loop_triangles, "area").astype("d")
    for index in numpy.random.default_rng(0).choice(len(areas), count, p=areas / areas.sum()):
        copy = D.objects["Cube"].copy()
        copy.location = mesh.loop_triangles[int(index)].center
        C.scene.collection.objects.link(copy)


def reshape(change):
    mesh, shape = D.objects["Ground"].data, bmesh.new()
    shape.from_mesh(mesh)
    shape.faces.ensure_lookup_table()
    change(shape)
    shape.to_mesh(mesh)
    shape.free()
    mesh.update()


def extrude(shape):
    (cap,) = bmesh.ops.extrude_discrete_faces(shape, faces=[shape.faces[7]])["faces"]
    for vertex in cap.verts:
        vertex.co += cap.normal


def paint_face():
    mesh = D.objects["Ground"].data
    mesh.materials.append(D.materials.new("Paint"))
    mesh.polygons[5].material_index = len(mesh.materials) - 1


def project_cube():
    mesh = D.objects["Ground"].data
    axes = (
        numpy.abs(_read(mesh.polygons, "normal", 3)).argmax(axis=1).repeat(_read(mesh.polygons, "loop_total", 1, "i"))
    )
    points = _read(mesh.vertices, "co", 3)[_read(mesh.loops, "vertex_index", 1, "i")]
    uvs = numpy.take_along_axis(points, numpy.array([(1, 2), (0, 2), (0, 1)])[axes], axis=1)
    mesh.uv_layers.active.data.foreach_set("uv", uvs.ravel())
    mesh.update()


def overview():
    return [(obj.name, obj.type, obj.location[:], obj.dimensions[:]) for obj in list(C.scene.objects)[:50]]


def save_and_open():
    path = os.path.expanduser("~/copy.blend")
    C.preferences.filepaths.file_preview_type = "NONE"
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, compress=False)
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)


def timed(work, is_edit):
    """Return milliseconds on the processor."""
    started = time.process_time()
    work()
    C.view_layer.update()
    if is_edit:
        bpy.ops.ed.undo_push(message="Direct")
    return 1000 * (time.process_time() - started)
