"""Names for data-blocks: an object's name, "scene", "world", or a kind and a name, as in "material:Wood"."""

from __future__ import annotations

import functools
import os
from typing import Any

import bpy

from ..errors import Refusal, unknown
from .image_sizes import refuse_if_vast
from .journal import Edit

# The only data that paths reach. Texts, libraries, screens and the window manager are left out on purpose.
# Each has its class, its collection in bpy.data, and its name in a driver.
KINDS = {
    "object": ("Object", "objects", "OBJECT"),
    "material": ("Material", "materials", "MATERIAL"),
    "node_group": ("NodeTree", "node_groups", "NODETREE"),
    "collection": ("Collection", "collections", "COLLECTION"),
    "world": ("World", "worlds", "WORLD"),
    "scene": ("Scene", "scenes", "SCENE"),
    "mesh": ("Mesh", "meshes", "MESH"),
    "curve": ("Curve", "curves", "CURVE"),
    "light": ("Light", "lights", "LIGHT"),
    "camera": ("Camera", "cameras", "CAMERA"),
    "image": ("Image", "images", "IMAGE"),
    "texture": ("Texture", "textures", "TEXTURE"),
    "font": ("VectorFont", "fonts", "FONT"),
    "action": ("Action", "actions", "ACTION"),
    "armature": ("Armature", "armatures", "ARMATURE"),
    "lattice": ("Lattice", "lattices", "LATTICE"),
    "metaball": ("MetaBall", "metaballs", "META"),
    "volume": ("Volume", "volumes", "VOLUME"),
    "particles": ("ParticleSettings", "particles", "PARTICLE"),
    "shape_keys": ("Key", "shape_keys", "KEY"),
    "line_style": ("FreestyleLineStyle", "linestyles", "LINESTYLE"),
    "light_probe": ("LightProbe", "lightprobes", "LIGHT_PROBE"),
}


def kind_of(data: Any) -> str | None:
    return _kind_of_type(data.__class__)


@functools.cache
def _kind_of_type(rna_class: type) -> str | None:
    return next((kind for kind, row in KINDS.items() if issubclass(rna_class, getattr(bpy.types, row[0]))), None)


def blocks(kind: str) -> Any:
    return getattr(bpy.data, KINDS[kind][1])


def name_of(data: Any) -> str:
    if data.is_embedded_data and isinstance(data, bpy.types.NodeTree):  # They are all called the same.
        holders = (each for kind in ("material", "world", "light", "scene") for each in blocks(kind))
        data = next((each for each in holders if getattr(each, "node_tree", None) == data), data)
    kind = kind_of(data)
    return data.name if kind == "object" else f"{kind}:{data.name}"


def split(target: str) -> tuple[str, str]:
    """Return a target's kind, if it gives one, and its name. Objects' names may hold colons too."""
    kind, colon, name = target.partition(":")
    return (kind.lower(), name) if colon and kind.lower() in KINDS else ("", target)


def existing(edit: Edit, kind: str, name: str) -> Any:
    if kind == "object":
        return edit.find(name) or (obj if (obj := bpy.data.objects.get(name)) not in edit.deleted else None)
    return edit.cache.get((kind, name)) or blocks(kind).get(name)


def find_data(edit: Edit, kind: str, name: str) -> Any:
    found = existing(edit, kind, name)
    if found is None:
        raise unknown(kind.replace("_", " "), name, blocks(kind).keys())
    return found


def add_data(edit: Edit, kind: str, name: str, data: Any) -> Any:
    """Own a new data-block, which later steps know by this name even if Blender has shortened it."""
    edit.cache[kind, name] = edit.owning(data)
    edit.note("new_data", name_of(data))
    return data


def find_target(edit: Edit, target: str) -> Any:
    scene = bpy.context.scene
    kind, name = split(target)
    if kind:
        return find_data(edit, kind, name)
    if name == "scene":
        return scene
    if name == "world":
        if scene.world is None:
            raise Refusal("The scene has no world yet. The world op makes one.")
        return scene.world
    for kind in ("object", "material", "node_group"):
        if found := existing(edit, kind, name):
            return found
    raise unknown("target", name, ["scene", "world", *bpy.data.objects.keys(), *map(name_of, bpy.data.materials)])


def find_targets(edit: Edit, target: str) -> list[Any]:
    return edit.many([target]) if "*" in target and not split(target)[0] else [find_target(edit, target)]


def pointer_value(edit: Edit, rna_type: Any, value: Any) -> Any:
    """Return the data-block that a value names, for a property that points to that type."""
    if value is None or value == "":
        return None
    kind = next((kind for kind, row in KINDS.items() if row[0] == rna_type.identifier), None)
    if kind == "image" and isinstance(value, dict) and set(value) <= {"file", "data", "pack"}:
        return load_image(edit, str(value.get("file")), bool(value.get("data")), bool(value.get("pack")))
    if not isinstance(value, str):
        raise Refusal(f"takes the name of a {rna_type.name}, or null.")
    given, name = split(value)
    if not (kind or (given and rna_type.identifier == "ID")):
        raise Refusal(f"points to a {rna_type.name}, which cannot be set by that name.")
    if kind in ("image", "font") and not given and not existing(edit, kind, name):
        return load_image(edit, name) if kind == "image" else _load(edit, "font", _file(name))
    if kind == "texture" and not existing(edit, kind, name):
        return _new_texture(edit, name)
    return find_data(edit, kind or given, name)


def _new_texture(edit: Edit, name: str) -> Any:
    """Modifiers such as Displace need one, and no op makes any."""
    types = [each for each in bpy.types.Texture.bl_rna.properties["type"].enum_items.keys() if each != "NONE"]
    if name.upper() not in types:
        raise Refusal(f"{unknown('texture', name, blocks('texture').keys())} A type makes one: {', '.join(types)}.")
    label = name.title()
    return add_data(edit, "texture", label, bpy.data.textures.new(label, name.upper()))


def _file(path: str) -> str:
    path = os.path.expanduser(path)
    if path.startswith("//") or not os.path.isabs(path):
        beside_scene = os.path.join(os.path.dirname(bpy.data.filepath), path.removeprefix("//"))
        path = beside_scene if bpy.data.filepath and os.path.isfile(beside_scene) else path
    if not os.path.isabs(path) or not os.path.isfile(path):
        raise Refusal(f"There is no file {path!r}. Give its whole path, or one that starts in the .blend's folder.")
    return os.path.normpath(path)


def _load(edit: Edit, kind: str, path: str) -> Any:
    try:
        return add_data(edit, kind, path, blocks(kind).load(path))
    except RuntimeError:
        raise Refusal(f"Blender cannot read {path} as a {kind}.") from None


def load_image(edit: Edit, path: str, data: bool = False, pack: bool = False) -> Any:
    """Data, such as roughness or normals, must not be read as colour. One image has one colour space."""
    path = _file(path)
    for image in bpy.data.images:
        same_file = not image.library and os.path.normpath(bpy.path.abspath(image.filepath)) == path
        if same_file and image.colorspace_settings.is_data == data and (image.packed_file or not pack):
            return image
    refuse_if_vast(path)
    image = _load(edit, "image", path)
    if data:
        image.colorspace_settings.is_data = True
    if not image.size[0]:
        raise Refusal(f"Blender cannot read {path} as an image.")
    if pack:
        image.pack()
    return image
