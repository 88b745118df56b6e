"""Scenes with the awkward things that artists' files hold. Each has a mesh object named Subject that can be edited."""

import contextlib
import math
import os

import bmesh
import bpy
from mathutils import Euler, Matrix

C = bpy.context


def add(name, data=None, at=(0, 0, 0), home=None):
    obj = bpy.data.objects.new(name, data)
    obj.location = at
    (home or C.scene.collection).objects.link(obj)
    return obj


def box(name, at=(0, 0, 0), home=None):
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    shape.loops.layers.uv.new("UVMap")
    bmesh.ops.create_cube(shape, size=1, calc_uvs=True)
    shape.to_mesh(mesh)
    return add(name, mesh, at, home)


def collection(name, parent=None):
    made = bpy.data.collections.new(name)
    (parent or C.scene.collection).children.link(made)
    return made


def material(name):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    return made


def key(owner, path, *values):
    for frame, value in zip((1, 20), values):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    setattr(owner, path, values[0])


def drive(owner, path, source, source_path, id_type="OBJECT"):
    driver = owner.driver_add(path).driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id_type = id_type
    target.id, target.data_path = source, source_path


def run(operator, **options):
    """Return the active object afterwards. Just after a file is loaded, the context has no window."""
    with C.temp_override(window=C.window_manager.windows[0]):
        operator(**options)
        return C.object


def enter(obj, mode):
    C.view_layer.objects.active = obj
    obj.select_set(True)
    run(bpy.ops.object.mode_set, mode=mode)


BONES = {
    "hips": (None, (0, 0, 0.9), (0, 0, 1.1)),
    "spine": ("hips", (0, 0, 1.1), (0, 0, 1.5)),
    "head": ("spine", (0, 0, 1.5), (0, 0, 1.8)),
    "arm.L": ("spine", (0.15, 0, 1.4), (0.8, 0, 1.4)),
    "arm.R": ("spine", (-0.15, 0, 1.4), (-0.8, 0, 1.4)),
    "leg.L": ("hips", (0.12, 0, 0.9), (0.12, 0, 0)),
    "leg.R": ("hips", (-0.12, 0, 0.9), (-0.12, 0, 0)),
}


def character(name="Subject", home=None):
    """A skinned figure with IK, a clip that plays and one that is stashed."""
    rig = add("Rig", bpy.data.armatures.new("Rig"), home=home)
    enter(rig, "EDIT")
    for label, (parent, head, tail) in BONES.items():
        bone = rig.data.edit_bones.new(label)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent or "")
    enter(rig, "OBJECT")
    skin, shape = add(name, bpy.data.meshes.new(name), home=home), bmesh.new()
    weights = shape.verts.layers.deform.new()
    for bone in rig.data.bones:
        group = skin.vertex_groups.new(name=bone.name)
        size = Matrix.Diagonal((0.2, bone.length, 0.2, 1)) @ Matrix.Translation((0, 0.5, 0))
        for vertex in bmesh.ops.create_cube(shape, size=1, matrix=bone.matrix_local @ size)["verts"]:
            vertex[weights][group.index] = 1
    shape.to_mesh(skin.data)
    skin.data.materials.append(material("Skin"))
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = rig
    reach = rig.pose.bones["leg.R"].constraints.new("IK")
    reach.target, reach.chain_count = add("Foot", at=(-0.2, -0.2, 0), home=home), 1
    rig.pose.bones["head"]["mood"] = 0.5
    for clip, turn in (("Wave", 1.0), ("Idle", 0.3)):
        rig.animation_data_create().action = None
        for label in ("arm.L", "arm.R", "head"):
            key(rig.pose.bones[label], "rotation_quaternion", (1, 0, 0, 0), Euler((turn, 0, 0)).to_quaternion())
        rig.animation_data.action.name = clip
        track = rig.animation_data.nla_tracks.new()
        track.strips.new(clip, 1, rig.animation_data.action)
        track.mute = True
    return rig


def rig(folder):
    character()


def unkeyed_poses(folder):
    figure, subject = character("Skin"), box("Subject", (2, 0, 0))
    key(subject, "location", (2, 0, 0), (4, 0, 0))
    key(C.scene.camera.data, "lens", 35, 70)
    C.scene.frame_set(7)
    save(folder)
    subject.location.z, C.scene.camera.data.lens = 3, 85
    figure.pose.bones["head"].rotation_quaternion = (0.8, 0, 0.6, 0)


def shape_keys_with_drivers(folder):
    subject, control, follower = box("Subject"), add("Control"), box("Follower", (3, 0, 0))
    control["smile"] = 0.4
    for name in ("Basis", "Smile", "Blink"):
        subject.shape_key_add(name=name).data[0].co.z -= len(name) / 10 * (name != "Basis")
    keys = subject.data.shape_keys
    drive(keys.key_blocks["Smile"], "value", control, '["smile"]')
    key(keys.key_blocks["Blink"], "value", 0, 1)
    drive(follower, "empty_display_size", keys, 'key_blocks["Smile"].value', "KEY")
    subject.scale = (1, 2, 1)


def shared_data(folder):
    subject = box("Subject")
    subject.data.materials.append(material("Shared"))
    key(subject, "delta_location", (0, 0, 0), (0, 0, 1))
    twin = subject.copy()
    twin.name, twin.location = "Twin", (2, 0, 0)
    C.scene.collection.objects.link(twin)
    twin.material_slots[0].link = "OBJECT"
    twin.material_slots[0].material = material("Own")


def linked_data_and_overrides(folder):
    library = os.path.join(folder, "library.blend")
    character("Skin", collection("Hero"))
    box("Rock", (3, 0, 0), collection("Set"))
    box("Subject", (-3, 0, 0))
    material("Unused").use_fake_user = True
    bpy.ops.wm.save_as_mainfile(filepath=library)
    start()
    save(folder)
    with bpy.data.libraries.load(library, link=True, relative=True) as (_, linked):
        linked.collections, linked.objects, linked.materials = ["Hero", "Set"], ["Subject"], ["Unused"]
    hero, rocks = linked.collections
    C.scene.collection.objects.link(linked.objects[0])
    instance = add("Rocks")
    instance.instance_type, instance.instance_collection = "COLLECTION", rocks
    hero.override_hierarchy_create(C.scene, C.view_layer, do_fully_editable=True)
    bpy.data.objects["Rig", None].pose.bones["leg.L"].location.x = 0.2
    bpy.data.objects["Rig", None].location.y = 1
    bpy.data.objects["Skin", None].modifiers.new("Added here", "SMOOTH")
    bpy.data.objects["Rig", None].pose.bones["head"].constraints.new("LIMIT_SCALE")
    bpy.data.objects["Rig", None].animation_data.nla_tracks.new().name = "Added here"
    box("Subject", (0, -2, 0))
    reopen(folder)


def several_scenes(folder):
    box("Subject", home=collection("Props"))
    C.scene.view_layers.new("Background")
    first = C.scene
    linked_copy = first.copy()
    linked_copy.name, linked_copy.frame_current, linked_copy.use_fake_user = "Linked copy", 40, True
    backdrop = bpy.data.scenes.new("Backdrop")
    box("Hill", (0, 9, 0), backdrop.collection)
    first.background_set = backdrop
    first.timeline_markers.new("Cut", frame=10).camera = first.camera
    reopen(folder)
    C.window_manager.windows[0].view_layer = C.scene.view_layers["Background"]


def hidden_and_excluded(folder):
    box("Subject")
    other = C.scene.view_layers.new("Other")
    for name in ("Excluded", "Hidden", "Disabled", "Locked"):
        key(box("In " + name, (0, 3, 0), collection(name)), "scale", (1, 1, 1), (2, 2, 2))
    layers = C.view_layer.layer_collection.children
    C.view_layer.active_layer_collection = layers["Hidden"]
    layers["Excluded"].exclude = layers["Hidden"].hide_viewport = True
    bpy.data.collections["Disabled"].hide_viewport = bpy.data.collections["Locked"].hide_select = True
    box("Hidden here").hide_set(True)
    shy = box("Hidden there")
    other.update()
    shy.hide_set(True, view_layer=other)


def orphans_and_assets(folder):
    box("Subject")["notes"] = {"by": "Zoë", "takes": [1, 2]}
    save(folder)
    material("Orphan")
    material("Kept").use_fake_user = True
    asset = material("Asset")
    asset.asset_mark()
    asset.asset_data.description = "Worn oak"
    asset.asset_data.tags.new("wood")
    bpy.data.objects.new("In no scene", bpy.data.meshes.new("Of an orphan"))
    bpy.data.actions.new("Unused take")
    bpy.data.brushes.new("Pores").texture = bpy.data.textures.new("Pores", "CLOUDS")
    notes = bpy.data.texts.new("Notes")
    notes.write("a = b\nkeep")
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "TEXT_EDITOR":
                area.spaces.active.text = notes


def textured(folder):
    image = bpy.data.images.new("Canvas", 8, 8)
    image.pixels[0] = 0.25
    image.pack()
    subject = box("Subject")
    subject.data.materials.append(material("Painted"))
    subject.active_material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    missing = bpy.data.images.new("Missing", 4, 4)
    missing.source, missing.filepath, missing.use_fake_user = "FILE", "//maps/../maps/wood.png", True
    return image


def unsaved_paint(folder):
    image = textured(folder)
    save(folder)
    image.pixels[5] = 0.75


def imperial_units(folder):
    units = C.scene.unit_settings
    units.system, units.scale_length, units.length_unit, units.system_rotation = "IMPERIAL", 0.3048, "FEET", "RADIANS"
    C.scene.world = bpy.data.worlds.new("Without nodes")
    C.scene.render.fps, C.scene.render.fps_base = 30, 1.001
    box("Subject")


def odd_transforms(folder):
    parent, subject = add("Mirror", at=(1, 2, 3)), box("Subject")
    parent.scale, parent.rotation_mode, parent.rotation_axis_angle = (-1, 2, 0.5), "AXIS_ANGLE", (1, 0, 1, 0)
    subject.parent, subject.matrix_parent_inverse = parent, Matrix.Rotation(0.4, 4, "Z")
    subject.rotation_mode, subject.rotation_quaternion, subject.scale = "QUATERNION", (-0.5, 0.5, 0.5, 0.5), (1, -1, 1)
    subject.data.polygons[0].select = True  # As importers leave it: without its edges.
    C.scene.cursor.location = (0, 5, 0)
    flat = box("Flat")
    flat.scale.z, flat.rotation_mode, flat.rotation_euler = 0, "ZXY", (7, 0, -9)


def translated_interface(folder):
    view = C.preferences.view
    with contextlib.suppress(TypeError):  # The bpy package comes with no translations.
        view.language = "ja_JP"
    view.use_translate_interface = view.use_translate_new_dataname = True
    cube = run(bpy.ops.mesh.primitive_cube_add)
    cube.data.materials.append(material("木 = wood"))
    for node in cube.active_material.node_tree.nodes:
        node.name = {"BSDF_PRINCIPLED": "プリンシプルBSDF", "OUTPUT_MATERIAL": "マテリアル出力"}[node.type]
    box("Subject", (3, 0, 0)).data.materials.append(cube.active_material)


def edit_mode(folder):
    box("Subject", (3, 0, 0))
    other = box("Other")
    second = box("Second", (0, 3, 0))
    second.select_set(True)
    save(folder)
    enter(other, "EDIT")
    second.select_set(False)
    C.tool_settings.mesh_select_mode = (False, False, True)
    shape = bmesh.from_edit_mesh(other.data)
    bmesh.ops.poke(shape, faces=shape.faces[:1])
    for face in shape.faces:
        face.select_set(False)
    shape.faces.active = shape.faces[:][2]
    shape.faces.active.select_set(True)
    shape.select_history.add(shape.faces.active)
    bmesh.update_edit_mesh(other.data)


def armature_edit_mode(folder):
    figure = character("Skin")
    box("Subject", (3, 0, 0))
    save(folder)
    enter(figure, "EDIT")
    figure.data.edit_bones["head"].tail.z = 2


def curve_edit_mode(folder):
    box("Subject", (3, 0, 0))
    circle = run(bpy.ops.curve.primitive_bezier_circle_add)
    save(folder)
    enter(circle, "EDIT")
    circle.data.splines[0].bezier_points[0].radius = 2


def pose_mode(folder):
    enter(character(), "POSE")


def brush_mode(mode):
    def build(folder):
        textured(folder)
        bpy.data.objects["Subject"].vertex_groups.new().add([0, 1], 0.5, "REPLACE")
        enter(bpy.data.objects["Subject"], mode)
        reopen(folder)  # Blender completes a new brush when it loads it.

    return build


sculpt_mode, weight_paint_mode = brush_mode("SCULPT"), brush_mode("WEIGHT_PAINT")
vertex_paint_mode, texture_paint_mode = brush_mode("VERTEX_PAINT"), brush_mode("TEXTURE_PAINT")


def many_kinds(folder):
    """Many types of data, modifier and constraint, and a mesh that much else refers to."""
    subject, other = box("Subject"), box("Stack", (4, 0, 0))
    subject.data.materials.append(bpy.data.materials.new("Without nodes"))
    subject.data["note"], subject.data.use_fake_user = 1.5, True
    subject.data.keyframe_insert('["note"]', frame=1)
    other["source"] = other.data.texture_mesh = subject.data
    drive(other, "empty_display_size", subject.data, '["note"]', "MESH")
    for kind in "ARRAY BEVEL DECIMATE DISPLACE MIRROR SCREW SOLIDIFY WAVE WELD SIMPLE_DEFORM UV_WARP".split():
        other.modifiers.new(kind.title(), kind).show_viewport = False
    for kind in "COPY_LOCATION LIMIT_ROTATION TRACK_TO CHILD_OF TRANSFORM".split():
        constraint = other.constraints.new(kind)
        if hasattr(constraint, "target"):
            constraint.target = bpy.data.objects["Sun"]
    box("Emitter", (0, 4, 0)).modifiers.new("Sparks", "PARTICLE_SYSTEM").particle_system.settings.count = 3
    add("Path", bpy.data.curves.new("Path", "CURVE")).data.splines.new("BEZIER").bezier_points.add(1)
    bpy.data.curves["Path"].splines[0].bezier_points[1].co = (1, 0, 1)
    add("Title", bpy.data.curves.new("Title", "FONT"))
    add("Cage", bpy.data.lattices.new("Cage"))
    add("Spot", bpy.data.lights.new("Spot", "SPOT"))
    add("Wind")
    bpy.data.textures.new("Clouds", "CLOUDS").use_fake_user = True
    C.scene.world = bpy.data.worlds.new("Sky")
    reopen(folder)


def overridden_data(folder):
    library = os.path.join(folder, "library.blend")
    subject = box("Subject")
    subject.data.materials.append(material("Paint"))
    subject.modifiers.new("Theirs", "BEVEL")
    subject.constraints.new("LIMIT_SCALE")
    subject["fixed"] = 1.0
    bpy.ops.wm.save_as_mainfile(filepath=library)
    start()
    save(folder)
    with bpy.data.libraries.load(library, link=True, relative=True) as (_, linked):
        linked.objects = ["Subject"]
    C.scene.collection.objects.link(linked.objects[0])
    subject = linked.objects[0].override_create(remap_local_usages=True)
    subject.data = subject.data.override_create(remap_local_usages=True)
    subject.active_material.override_create(remap_local_usages=True)
    for data in (*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials):
        if data.override_library:
            data.override_library.is_system_override = False
    reopen(folder)


def weight_paint_on_a_rig(folder):
    character("Skin")
    box("Subject", (3, 0, 0))
    enter(bpy.data.objects["Skin"], "WEIGHT_PAINT")
    reopen(folder)
    bpy.data.objects["Rig"].select_set(False)


def start():
    C.preferences.view.language = "DEFAULT"
    bpy.ops.wm.read_homefile(use_empty=True)
    camera = C.scene.camera = add("Shot", bpy.data.cameras.new("Shot"), (0, -5, 1))
    key(camera, "rotation_euler", (math.pi / 2, 0, 0), (math.pi / 2, 0, 0.05))
    add("Sun", bpy.data.lights.new("Sun", "SUN")).rotation_euler = (1, 0.3, 0)


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=os.path.join(folder, "scene.blend"))
    return bpy.data.filepath


def reopen(folder):
    bpy.ops.wm.open_mainfile(filepath=save(folder), load_ui=False)


def build(name, folder):
    """Leave the scene open as scene.blend in the folder. What no file can hold is done after saving."""
    start()
    globals()[name.replace(" ", "_")](folder)
    C.view_layer.update()
    if not bpy.data.filepath:
        save(folder)
