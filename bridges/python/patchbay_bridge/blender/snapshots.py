"""Copies of the open file."""

from __future__ import annotations

import contextlib
import os
import pathlib
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..errors import Refusal
from . import compat, history, paint
from .context import all_data, data_collections, handling, in_window

INTERFACE = {"window_managers", "screens", "workspaces"}
FROM_FILES = ("images", "sounds", "fonts", "movieclips", "volumes", "cache_files")
# Appending takes the square of this count, and damages overrides. A file within it, with no links, is light.
MAX_APPENDED = 1000


class Snapshot(NamedTuple):
    path: pathlib.Path
    # With no paths_from, its relative paths start at the snapshot. With an empty one, nothing depends on where.
    facts: dict[str, Any]


def content() -> dict[str, list[Any]]:
    """Return the artist's data by kind: all but the interface, the last render and the brushes of asset libraries."""
    tools = {library for library in bpy.data.libraries if getattr(library, "is_editable", False)}
    found = {
        kind: [data for data in members if not tools or tools.isdisjoint((data, data.library))]
        for kind, members in data_collections().items()
        if kind not in INTERFACE
    }
    found["images"] = [image for image in found["images"] if image.source != "VIEWER"]
    return found


def local_content() -> dict[str, list[Any]]:
    """Return what the file itself holds. Shape keys go with their owners."""
    kinds = {kind: members for kind, members in content().items() if kind not in ("libraries", "shape_keys")}
    return {kind: [data for data in members if not data.library] for kind, members in kinds.items()}


def write(path: pathlib.Path, data: set[Any], remap: str = "ABSOLUTE", only_these: bool = False) -> None:
    """Write a file that holds at least the data and all that it needs."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with history.unnoticed():
            if compat.SAVE_COPY_IS_SAFER and not (only_these and not _has_links()):
                _save_copy(path, data, remap)
            else:
                _write_chosen(path, data, remap)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"Blender could not write {path}; is the disk full? {error}") from error


def _has_links() -> bool:
    return any(not getattr(library, "is_editable", False) for library in bpy.data.libraries)


def _write_chosen(path: pathlib.Path, data: set[Any], remap: str) -> None:
    bpy.ops.ed.flush_edits()
    for scene in bpy.data.scenes:
        for layer in scene.view_layers:
            len(layer.objects)  # Blender crashes on writing a view layer that it has yet to bring up to date.
    bpy.data.libraries.write(str(path), data, path_remap=remap)


def _save_copy(path: pathlib.Path, data: set[Any], remap: str) -> None:
    """Save with no thumbnail and no backup, and without add-ons taking it for the artist's own save."""
    preferences = bpy.context.preferences
    changes = [(preferences, "is_dirty", preferences.is_dirty)]
    changes += [(preferences.filepaths, "file_preview_type", "NONE"), (preferences.filepaths, "save_version", 0)]
    changes += [(bpy.data, "use_autopack", False)]
    changes += [(each, "use_fake_user", True) for each in data if not each.users]
    with contextlib.ExitStack() as afterwards:
        for owner, name, value in changes:
            afterwards.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        for handlers in (bpy.app.handlers.save_pre, bpy.app.handlers.save_post):
            afterwards.callback(handlers.extend, handlers[:])
            handlers.clear()
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False, relative_remap=remap != "NONE")


def open_document(path: str, run_scripts: bool) -> str:
    """Open a file in the present layout, and return what Blender complained of."""
    return opening(lambda: bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=run_scripts))


def opening(operator: Callable[[], object]) -> str:
    """Blender raises even for mere complaints."""
    opened: list[bool] = []
    try:
        with handling("load_post", lambda *_: opened.append(True)):
            operator()
    except RuntimeError as error:
        if not opened:
            raise Refusal(f"Blender could not open it, and the open file is as it was. {error}".strip()) from None
        return str(error).strip()
    return ""


def write_all(path: pathlib.Path, remap: str) -> None:
    with in_window():
        write(path, {data for members in local_content().values() for data in members} | _unused_links(), remap)


def _unused_links() -> set[Any]:
    """Save Copy keeps what was linked on purpose by itself."""
    if compat.SAVE_COPY_IS_SAFER or not bpy.data.libraries:
        return set()
    return {data for data in all_data() if data.library and not data.is_library_indirect}


def save(path: pathlib.Path, stands_alone: bool = False) -> dict[str, Any]:
    """Write the whole file and its unsaved paint, and return the facts that loading it needs.

    One that stands alone finds its linked files when it is opened by hand, but is slower to put back.
    """
    local = local_content()
    every = {data for members in local.values() for data in members}
    light = len(every) <= MAX_APPENDED and not _has_links()
    # Appending takes relative paths to start at the snapshot, and opening takes them to start at the document.
    rebased = light or stands_alone
    write(path, every | _unused_links(), "RELATIVE" if rebased else "NONE")
    facts: dict[str, Any] = {
        "document": bpy.data.filepath,
        "scene": bpy.context.scene.name,
        "view_layer": bpy.context.view_layer.name,
        "light": light,
        "autopack": bpy.data.use_autopack,
        "kept": [(kind, data.name) for kind, members in local.items() for data in members if data.use_fake_user],
        "paint": paint.keep(path),
        "summary": {"objects": len(bpy.data.objects)},
    }
    if not any(each.startswith("//") for each in bpy.utils.blend_paths(packed=True, local=True)):
        facts["paths_from"] = ""
    elif not rebased:
        facts["paths_from"] = bpy.data.filepath
    if left_out := paint.beyond_keeping():
        facts["summary"]["paint_left_out"] = left_out
    return {**facts, **_what_appending_forgets(local)} if light else facts


def _what_appending_forgets(local: dict[str, list[Any]]) -> dict[str, Any]:
    origins = [
        (kind, data.name, origin.filepath, origin.id_name)
        for kind, members in local.items()
        for data in members
        if (origin := data.library_weak_reference) and origin.filepath
    ]
    paths = [(kind, data.name, data.filepath) for kind in FROM_FILES for data in local[kind]]
    return {"origins": origins, "paths": paths}


def complete(path: pathlib.Path, facts: dict[str, Any]) -> list[str]:
    """Once a snapshot is loaded, undo what writing it changed, and add its paint. Return warnings."""
    kept = {(kind, name) for kind, name in facts["kept"]}
    for kind, members in local_content().items():
        for data in members:
            if data.use_fake_user != ((kind, data.name) in kept):
                data.use_fake_user = not data.use_fake_user
    bpy.data.use_autopack = facts.get("autopack", bpy.data.use_autopack)
    return paint.put_back(path, facts.get("paint", []))


def show(scene: Any, view_layer: str = "") -> None:
    for window in bpy.context.window_manager.windows:
        window.scene = scene
        if view_layer in scene.view_layers:
            window.view_layer = scene.view_layers[view_layer]


def forget_library(path: pathlib.Path) -> None:
    """Appending leaves an entry for its source, which would later count as a missing file."""
    for library in list(bpy.data.libraries):
        if os.path.realpath(bpy.path.abspath(library.filepath)) == os.path.realpath(path) and not library.users_id:
            bpy.data.libraries.remove(library)
