"""Making objects, and arranging them in hierarchies and collections."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..errors import Cancelled, Refusal, unknown
from . import compat
from .editing import operations
from .geometry import exact_bounds, parent_space, set_rotation, world_matrix
from .journal import Edit, refuse_if_library_decides
from .materials import give_material
from .other_scenes import shared_collections, unshared
from .overrides import mover, moving
from .primitives import LIGHTS, MESHES, Pattern, fill_mesh, new_curve
from .targets import add_data, existing, find_data
from .trees import material_named
from .values import set_props

MAX_NEW_OBJECTS = 50_000
Triple = Sequence[float]


@operations.declare
def create(
    edit: Edit,
    type: str,
    name: str = "",
    location: Triple | None = None,
    rotation: Triple | None = None,
    scale: Triple | None = None,
    look_at: Triple | str | None = None,
    parent: str = "",
    collection: str = "",
    material: str = "",
    props: dict[str, Any] | None = None,
    of: str = "",
    size: float | None = None,
    dimensions: Triple | None = None,
    segments: int | None = None,
    vertices: Sequence[Triple] = (),
    faces: Sequence[Sequence[int]] = (),
    edges: Sequence[Sequence[int]] = (),
    points: Sequence[Triple] = (),
    spline: str = "bezier",
    closed: bool = False,
    text: str = "",
) -> None:
    label = name or type.title().replace("_", "")
    above = edit.one(parent) if parent else None
    home = collection_named(edit, collection) if collection else current_collection(edit)
    if type in MESHES:
        data = _primitive(edit, type, label, size or 2, dimensions, segments)
    elif type == "curve":
        data = edit.owning(new_curve(label, points, spline, closed))
    elif type == "mesh":
        data = edit.owning(bpy.data.meshes.new(label))
        fill_mesh(data, vertices, faces, edges)
    else:
        data = _other_data(edit, type, label, size, text)
    obj = bpy.data.objects.new(label, data)
    add_object(edit, obj, name, [home])
    if above:
        edit.set_parent(obj, above)
    if location:
        obj.location = location
    if rotation:
        obj.rotation_euler = rotation
    if scale:
        obj.scale = scale
    if look_at:
        aim(edit, obj, look_at)
    if type == "empty" and size:
        obj.empty_display_size = size / 2
    if type == "instance":
        _instance(obj, find_data(edit, "collection", of))
    if type == "camera" and (not bpy.context.scene.camera or bpy.context.scene.camera in edit.deleted):
        edit.put(bpy.context.scene, "camera", obj)
    if material:
        give_material(edit, [obj], material_named(edit, material))
    if props:
        set_props(edit, obj, props)


def _instance(obj: Any, collection: Any) -> None:
    if obj.name in collection.all_objects:
        raise Refusal(f"An instance of {collection.name!r} cannot be inside it. Give another collection.")
    obj.instance_type, obj.instance_collection = "COLLECTION", collection


def _other_data(edit: Edit, kind: str, name: str, size: float | None, text: str) -> Any:
    if kind in ("empty", "instance"):
        return None
    if kind == "camera":
        return edit.owning(bpy.data.cameras.new(name))
    if kind in LIGHTS:
        data = edit.owning(bpy.data.lights.new(name, LIGHTS[kind]))
        # Blender's own default of 10 is blinding for a sun, and too dim for a lamp.
        data.energy = 3 if kind == "sun_light" else 200
        if size:
            setattr(data, *(("size", size) if kind == "area_light" else ("shadow_soft_size", size / 2)))
    elif kind == "text":
        fonts = set(bpy.data.fonts)
        data = edit.owning(bpy.data.curves.new(name, "FONT"))
        if data.font not in fonts:  # The first text loads Blender's own font.
            edit.owning(data.font)
        data.body, data.size, data.align_x = text, size or 1, "CENTER"
    else:
        raise unknown("object type", kind, [*MESHES, *LIGHTS, "camera", "empty", "mesh", "curve", "text", "instance"])
    return data


def _primitive(edit: Edit, kind: str, name: str, size: float, dimensions: Triple | None, segments: int | None) -> Any:
    """The size is built into the mesh, which keeps bevels even."""
    recipe: tuple[Any, ...] = (kind, segments)
    if kind == "torus" and dimensions and min(dimensions) > 0:  # Its tube stays round while that leaves a hole.
        recipe += (min(dimensions[2] / min(dimensions[:2]) / 2, 0.24),)
    if recipe not in edit.cache:
        edit.cache[recipe] = Pattern(*recipe)
    pattern = edit.cache[recipe]
    factors = [size] * 3
    if dimensions:
        if any(want <= 0 < have for want, have in zip(dimensions, pattern.extent, strict=True)):
            raise Refusal(f"A {kind}'s dimensions must be above zero.")
        factors = [want / have if have else 1 for want, have in zip(dimensions, pattern.extent, strict=True)]
    mesh = edit.owning(bpy.data.meshes.new(name))
    pattern.fill(mesh, factors)
    return mesh


def refuse_if_too_many(edit: Edit, more: int) -> None:
    if edit.cache.get("objects made", 0) + more > MAX_NEW_OBJECTS:
        raise Refusal(f"One edit makes at most {MAX_NEW_OBJECTS} objects. Geometry nodes can instance far more.")


def add_object(edit: Edit, obj: Any, name: str, collections: Sequence[Any]) -> None:
    edit.owning(obj)
    edit.touch(obj)
    refuse_if_too_many(edit, 1)
    if edit.request.cancelled:
        raise Cancelled
    edit.cache["objects made"] = edit.cache.get("objects made", 0) + 1
    if name:
        edit.named[name] = obj
    for collection in collections:
        collection.objects.link(obj)


def current_collection(edit: Edit) -> Any:
    """The artist's active collection, unless things put there could not be seen or edited."""
    if "collection" not in edit.cache:
        active = bpy.context.view_layer.active_layer_collection
        collection = active.collection
        usable = active.is_visible and not (collection.library or collection.override_library or collection.hide_render)
        edit.cache["collection"] = collection if usable else bpy.context.scene.collection
    return edit.cache["collection"]


def collection_named(edit: Edit, name: str) -> Any:
    if name == bpy.context.scene.collection.name:
        return bpy.context.scene.collection
    collection = existing(edit, "collection", name)
    if collection is None:
        collection = add_data(edit, "collection", name, bpy.data.collections.new(name))
        bpy.context.scene.collection.children.link(collection)
    refuse_if_library_decides(collection, "what it holds")
    return collection


def aim(edit: Edit, obj: Any, at: Triple | str) -> None:
    """Point a camera or a light, which look along -Z, or else an object's front, which is -Y."""
    if isinstance(at, str):
        subject = edit.one(at)
        box = exact_bounds(edit.family(subject))
        at = (box[0] + box[1]) / 2 if box else world_matrix(subject).translation
    direction = Vector(at) - world_matrix(obj).translation
    if direction.length < 1e-9:
        raise Refusal(f"{obj.name!r} is at the very point that it should look at. Give it a location.")
    turn = direction.to_track_quat(*(("-Z", "Y") if obj.type in ("CAMERA", "LIGHT") else ("-Y", "Z")))
    set_rotation(obj, parent_space(obj).to_quaternion().inverted() @ turn)


def _homes(edit: Edit, obj: Any) -> list[Any]:
    """Return the collections that an object will be in. Asking Blender scans them all."""
    if ("homes", obj) not in edit.cache:
        edit.cache["homes", obj] = [
            each for each in obj.users_collection if not (each.library or each.override_library)
        ]
    return edit.cache["homes", obj] or [current_collection(edit)]


def _local_copy(edit: Edit, data: Any) -> Any:
    """The copy of a library override is another, which 3.4 cannot make local. Removing it miscounts users."""
    if not data.override_library:
        return data.copy()
    edit.unsure()
    return data.copy().make_local()


def copy_family(edit: Edit, members: list[Any], linked: bool, collection: Any = None) -> list[Any]:
    """Copy an object and those below it."""
    copies: dict[Any, Any] = {}
    for member in members:
        copy = copies[member] = _local_copy(edit, member)
        homes = [collection] if collection else _homes(edit, member)
        add_object(edit, copy, "", homes)
        edit.cache["homes", copy] = homes
        if copy.data and not linked:
            copy.data = edit.owning(_local_copy(edit, copy.data))
        if copy.animation_data and copy.animation_data.action and not linked:
            compat.use_action(copy.animation_data, edit.owning(copy.animation_data.action.copy()))
    for member, copy in copies.items():
        if member.parent:
            edit.set_parent(copy, copies.get(member.parent, member.parent))
            copy.parent_type, copy.matrix_parent_inverse = member.parent_type, member.matrix_parent_inverse
        # A copied rig must move the copied skin.
        for users, field in ((copy.modifiers, "object"), (copy.constraints, "target")):
            for user in users:
                if getattr(user, field, None) in copies:
                    setattr(user, field, copies[getattr(user, field)])
    return list(copies.values())


@operations.declare
def duplicate(
    edit: Edit,
    object: str,
    name: str = "",
    count: int = 1,
    linked: bool = False,
    location: Triple | None = None,
    offset: Triple = (0, 0, 0),
    rotate_by: Triple = (0, 0, 0),
    around: Triple | None = None,
    collection: str = "",
) -> None:
    source = edit.one(object)
    members, space = edit.family(source), parent_space(source)
    home = collection_named(edit, collection) if collection else None
    world = space @ source.matrix_basis
    if around and not any(rotate_by):
        rotate_by = (0, 0, math.tau / (count + 1))
    turn = Euler(rotate_by).to_matrix().to_4x4()
    refuse_if_too_many(edit, count * len(members))
    for number in range(count):
        # Copies of the copy are numbered after its name.
        members = copy_family(edit, members, linked, home)
        copy = members[0]
        if name and number == 0:
            edit.rename(copy, name)
        if location and number == 0:
            world.translation = location
        else:
            pivot = Vector(around) if around else world.translation.copy()
            world = Matrix.Translation(pivot + Vector(offset)) @ turn @ Matrix.Translation(-pivot) @ world
        basis = space.inverted_safe() @ world
        with placing_copy(edit, copy):
            if any(rotate_by):
                copy.matrix_basis = basis
            else:
                copy.location = basis.translation - copy.delta_location


@contextlib.contextmanager
def placing_copy(edit: Edit, copy: Any) -> Iterator[None]:
    """An animated location would take a copy back to its original, so the move goes into its delta."""
    start = copy.location.copy()
    with moving(edit, copy):
        yield
        if mover(copy, "location"):
            copy.delta_location += copy.location - start
            copy.location = start


def reparent(edit: Edit, obj: Any, parent: Any) -> None:
    """Change an object's parent and leave it where it is."""
    space = parent_space(obj)
    edit.set_parent(obj, parent)
    obj.parent_type = "OBJECT"
    if parent:
        obj.matrix_parent_inverse = world_matrix(parent).inverted_safe() @ space
    elif space != Matrix():
        with moving(edit, obj):
            obj.matrix_basis = space @ obj.matrix_basis


@operations.declare
def parent(edit: Edit, objects: list[str], to: str = "") -> None:
    above = edit.one(to) if to else None
    ancestors, ancestor = set(), above
    while ancestor:
        ancestors.add(ancestor)
        ancestor = ancestor.parent
    children = edit.many(objects)
    if len(children) > 1 and above in children:  # A pattern can match the parent too.
        children.remove(above)
    for obj in children:
        if obj in ancestors:
            raise Refusal(f"{obj.name!r} cannot be a child of {to!r}, which would make it its own ancestor.")
        reparent(edit, obj, above)


def _link(edit: Edit, items: Any, item: Any) -> None:
    items.link(item)
    if item not in edit.new_data:
        edit.on_failure(lambda: items.unlink(item))


def scene_collections() -> list[Any]:
    root = bpy.context.scene.collection
    return [root, *root.children_recursive]


@operations.declare
def collection(edit: Edit, name: str, objects: Sequence[str] = (), parent: str = "") -> None:
    home = collection_named(edit, name)
    if parent:
        above = collection_named(edit, parent)
        if above == home or above in home.children_recursive:
            raise Refusal(f"{name!r} cannot go inside {parent!r}, which is inside it.")
        _move(edit, [home], above, "children")
    if objects and home not in scene_collections():
        edit.warn(f"The collection {home.name} is not in this scene, so what moved there no longer shows. Give parent.")
    _move(edit, edit.family(*edit.many(objects)), home, "objects")


def _move(edit: Edit, items: list[Any], home: Any, member: str) -> None:
    held, moving = set(getattr(home, member)), set(items)
    for item in items:
        edit.cache["homes", item] = [home]
        if item not in held:
            _link(edit, getattr(home, member), item)
    for other in scene_collections():
        if other != home and not other.library:
            for item in moving.intersection(getattr(other, member)):
                refuse_if_library_decides(other, "what it holds")
                _leave(edit, other, member, item)


def _leave(edit: Edit, collection: Any, member: str, item: Any) -> None:
    def finish() -> None:
        # Waiting keeps its place and visibility safe. A later step may have moved it back.
        homes = edit.cache["homes", item]
        if collection not in homes and item.name in getattr(collection, member):
            stays_elsewhere = item not in edit.new_data and shared_collections(edit).isdisjoint(homes)
            getattr(unshared(edit, collection) if stays_elsewhere else collection, member).unlink(item)

    if item in edit.new_data:
        finish()
    else:
        edit.on_success(finish)
