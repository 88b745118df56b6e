"""Reading and writing model files. What is read goes back as a .blend file that holds just that."""

from __future__ import annotations

import functools
import os
import pathlib
from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...errors import Refusal, unknown
from .. import compat, embedded_code, history, snapshots
from ..describe import corners, plain
from ..extents import extents, joined
from ..finding import with_descendants
from .task import Task, tasks

IMPORTED_FILE = "imported.blend"
KINDS = ("collections", "objects", "materials", "worlds", "node_groups")


@tasks.declare
def import_model(
    task: Task,
    files: list[tuple[str, str]],
    name: str,
    target_size: float = 0,
    on_ground: bool = False,
    location: list[float] | None = None,
    properties: dict[str, str] | None = None,
    fps: Sequence[float] = (24, 1),
    unit: float = 1,
) -> dict[str, Any]:
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base = fps
    for path, kind in files:
        if kind == "blend":
            _append_objects(path)
        else:
            _read(path, kind)
    code = _vet(task, strip=True)
    objects = list(scene.objects)
    if not objects:
        raise Refusal(f"{os.path.basename(path)} holds no objects, or is not a {kind.upper()} file.")
    root = _one_root(objects, name)
    scale = _place(root, target_size / unit, on_ground, location)
    _label_objects(properties)
    packed = _pack_images(task, pathlib.Path(path).parent)
    box = _box()
    snapshots.write(task.folder / IMPORTED_FILE, set(scene.objects))
    return {
        "wanted": {"objects": [root.name, *(obj.name for obj in scene.objects if obj != root)]},
        "code": code,
        "has_root": True,
        "packed_images": packed,
        "bounding_box": box and corners(box),
        "scale_normalization": plain(scale),
    }


def _label_objects(properties: dict[str, str] | None) -> None:
    for obj in bpy.data.objects if properties else ():
        if not obj.library:
            obj.id_properties_ensure().update(properties)


def _append_objects(path: str) -> None:
    with bpy.data.libraries.load(path) as (offered, wanted):
        wanted.objects = offered.objects
    for obj in wanted.objects:
        if obj.type not in ("CAMERA", "LIGHT"):
            bpy.context.scene.collection.objects.link(obj)


def _read(path: str, kind: str) -> None:
    compat.patch_numpy()
    try:
        compat.call_operator(
            compat.first_operator(compat.IMPORTERS[kind]), filepath=path, disable_bone_shape=True, validate_meshes=True
        )
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise Refusal(f"Blender cannot read {os.path.basename(path)} as {kind.upper()}: {lines[-1]}") from None
    for obj in list(bpy.data.objects):
        if kind in ("obj", "stl", "ply") and obj.type == "MESH" and not obj.data.vertices:
            bpy.data.objects.remove(obj)


def _one_root(objects: list[Any], name: str) -> Any:
    """Return one object that moves the whole model. An animated one will not do: its keys would put it back."""
    tops = [obj for obj in objects if not obj.parent]
    if len(tops) == 1 and not tops[0].animation_data:
        root = tops[0]
    else:
        root = bpy.data.objects.new(name, None)
        bpy.context.scene.collection.objects.link(root)
        for obj in tops:
            obj.parent = root
    namesake = bpy.data.objects.get(name)
    if namesake and namesake != root:
        namesake.name = name + " part"
    root.name = name
    return root


def _box() -> list[float] | None:
    bpy.context.view_layer.update()
    boxes = list(extents().values())
    return functools.reduce(joined, boxes) if boxes else None


def _place(root: Any, size: float, on_ground: bool, location: list[float] | None) -> float:
    """Scale the model so that its longest side has that size, move it, and return the factor."""
    box = _box() or [0.0] * 6
    low, high = Vector(box[:3]), Vector(box[3:])
    factor = size / max(high - low) if size and max(high - low) > 0 else 1.0
    anchor = Vector(((low.x + high.x) / 2, (low.y + high.y) / 2, low.z)) if on_ground else Vector()
    move = Matrix.Translation(location or (0, 0, 0)) @ Matrix.Scale(factor, 4) @ Matrix.Translation(-anchor)
    root.matrix_world = move @ root.matrix_world
    return factor


def _pack_images(task: Task, folder: pathlib.Path) -> list[str]:
    """Store textures in the file, so that they outlive the download."""
    loose = [image for image in bpy.data.images if image.source in ("FILE", "TILED") and not image.packed_file]
    lost = [image for image in loose if not os.path.isfile(bpy.path.abspath(image.filepath)) and image.source == "FILE"]
    # Archives often keep textures elsewhere than the model says.
    for image in lost:
        name = pathlib.PureWindowsPath(image.filepath).name.lower()
        nearby = (file for pattern in ("*", "*/*", "../textures/*") for file in folder.glob(pattern))
        image.filepath = str(next((file for file in nearby if file.name.lower() == name), image.filepath))
    missing = [image.name for image in loose if not image.size[0]]
    for image in loose:
        if image.size[0]:
            image.pack()
    if missing:
        task.notes.append(f"These textures are missing or unreadable: {embedded_code.in_words(missing)}.")
    return [image.name for image in bpy.data.images if image.packed_file]


def _vet(task: Task, strip: bool) -> dict[str, Any]:
    """Return the code that came along, after removing what may and can be removed."""
    removable = [code for code in embedded_code.find_code() if strip and not code.owner.library]
    for code in removable:
        code.remove()
    if removable:
        task.notes.append(f"Code was left out: {embedded_code.in_words([code.what for code in removable])}.")
    left = embedded_code.find_code()
    return {"found": [code.what for code in left], "shown": embedded_code.excerpts(left)}


@tasks.declare
def find_code(task: Task, path: str) -> dict[str, Any]:
    snapshots.open_document(path, run_scripts=False)
    shown = embedded_code.excerpts(embedded_code.find_code())
    return {"code": [{"name": name, "text": text} for name, text in shown]}


@tasks.declare
def import_blend(
    task: Task,
    path: str,
    mode: str,
    names: dict[str, list[str]],
    link: bool,
    strip_code: bool,
) -> dict[str, Any]:
    with bpy.data.libraries.load(path, link=link) as (offered, loaded):
        available = {kind: list(getattr(offered, kind)) for kind in KINDS}
        asked = {kind: members for kind, members in names.items() if members}
        if not asked:
            asked = {kind: available[kind] for kind in ("collections", "objects") if mode in ("auto", kind)}
        for kind, members in asked.items():
            setattr(loaded, kind, [name for name in dict.fromkeys(members) if name in available[kind]])
    found = {kind: [data for data in getattr(loaded, kind) if data] for kind in asked}
    missing = [(kind, name) for kind, members in asked.items() for name in members if name not in available[kind]]
    if missing and not any(found.values()):
        kind, name = missing[0]
        raise unknown(kind.removesuffix("s").replace("_", " ") + " in that file named", name, available[kind])
    if not any(found.values()):
        raise Refusal(f"{os.path.basename(path)} holds no {'objects' if mode == 'auto' else mode}.")
    # What lies inside a collection that comes too must not be placed a second time.
    inner = {each for top in found.get("collections", ()) for each in (*top.children_recursive, *top.all_objects)}
    found = {kind: [data for data in members if data not in inner] for kind, members in found.items()}
    code = _vet(task, strip_code)
    if not link:
        snapshots.write(task.folder / IMPORTED_FILE, {data for members in found.values() for data in members})
    return {
        "wanted": {kind: [data.name for data in members] for kind, members in found.items()},
        "code": code,
        "source": path,
        "link_to": path if link else "",
        "missing": [name for _, name in missing],
    }


@tasks.declare
def export(
    task: Task, file_name: str, kind: str, apply_modifiers: bool, animation: bool, object_names: Sequence[str] = ()
) -> dict[str, Any]:
    layer = bpy.context.view_layer
    chosen = with_descendants(object_names) or {obj for obj in layer.objects if obj.visible_get()}
    for obj in chosen:
        if not (obj.visible_get() and not obj.hide_select and all(not c.hide_select for c in obj.users_collection)):
            reveal(obj)
    layer.update()
    for obj in layer.objects:
        obj.select_set(obj in chosen)
    if not chosen:
        raise Refusal("The scene has nothing visible to export.")
    history.set_mark("")
    staging = task.folder / "export"
    staging.mkdir()
    compat.patch_numpy()
    compat.call_operator(
        compat.first_operator(compat.EXPORTERS[kind]),
        filepath=str(staging / file_name),
        **_export_options(file_name, apply_modifiers, animation),
    )
    files = sorted(file for file in staging.rglob("*") if file.is_file())
    if not files:
        raise Refusal("Blender's exporter wrote nothing.")
    return {
        "objects": len(chosen),
        "files": {file.relative_to(staging).as_posix(): file.stat().st_size for file in files},
    }


def reveal(obj: Any) -> None:
    top = bpy.context.scene.collection
    if obj.name not in top.objects:
        top.objects.link(obj)
    obj.hide_viewport = obj.hide_select = False
    bpy.context.view_layer.update()
    obj.hide_set(False)


def _export_options(file_name: str, apply_modifiers: bool, animation: bool) -> dict[str, Any]:
    """Name each choice as every exporter spells it."""
    extension = os.path.splitext(file_name)[1].lower()
    if extension == ".obj":
        _unpack_images()
    return {
        **dict.fromkeys(("use_selection", "export_selected_objects", "use_active_scene"), True),
        **dict.fromkeys(("export_cameras", "export_lights", "export_extras", "use_custom_props"), True),
        **dict.fromkeys(("export_apply", "use_mesh_modifiers", "apply_modifiers"), apply_modifiers),
        **dict.fromkeys(("export_animations", "bake_anim"), animation),
        **dict.fromkeys(("bake_anim_use_all_actions", "bake_anim_use_nla_strips", "add_leaf_bones"), False),
        "export_format": "GLB" if extension == ".glb" else "GLTF_SEPARATE",
        "path_mode": "COPY",
        "embed_textures": True,
    }


def _unpack_images() -> None:
    """OBJ can only point at files. These land beside the copy of the scene."""
    for image in bpy.data.images:
        if image.packed_file and not image.library:
            image.filepath_raw = "//textures/" + (bpy.path.clean_name(image.name) + "." + image.file_format.lower())
            image.unpack(method="WRITE_LOCAL")
