"""Copies of the open file."""

from __future__ import annotations

import contextlib
import json
import os
import pathlib
from typing import Any

import bpy

from ..errors import Refusal
from . import compat, history
from .context import data_collections, handling

INTERFACE = {"window_managers", "screens", "workspaces"}
FROM_FILES = ("images", "sounds", "fonts", "movieclips", "volumes", "cache_files")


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


def source_of(library: Any) -> str:
    return os.path.realpath(bpy.path.abspath(library.filepath))


def links() -> dict[tuple[str, str, str], Any]:
    """Return the linked data by its file, kind and name."""
    sources = {library: source_of(library) for library in bpy.data.libraries}
    kinds = content().items() if sources else ()
    return {
        (sources[data.library], kind, data.name): data for kind, members in kinds for data in members if data.library
    }


def painted_images() -> list[str]:
    """Name the images with changes that are only in memory, which no .blend file holds."""
    return [image.name for image in bpy.data.images if image.is_dirty and image.source != "VIEWER"]


def write(path: pathlib.Path, data: set[Any], remap: str = "ABSOLUTE", only_these: bool = False) -> None:
    """Write a file that holds at least the data and all that it needs."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with history.unnoticed():
            if compat.SAVE_COPY_IS_SAFER and not (only_these and not _has_links()):
                _save_copy(path, data)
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


def _save_copy(path: pathlib.Path, data: set[Any]) -> None:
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
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False, relative_remap=True)


def open_document(path: str, run_scripts: bool) -> str:
    """Open a file in the present layout, and return what Blender complained of. It raises even for mere complaints."""
    opened: list[bool] = []
    try:
        with handling("load_post", lambda *_: opened.append(True)):
            bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=run_scripts)
    except RuntimeError as error:
        if not opened:
            raise Refusal(f"Blender could not open it, and the open file is as it was. {error}".strip()) from None
        return str(error).strip()
    return ""


def save(path: pathlib.Path, **facts: Any) -> None:
    """Write the whole file, and beside it the facts and what appending it would forget."""
    local = {
        kind: [data for data in members if not data.library]
        for kind, members in content().items()
        if kind not in ("libraries", "shape_keys")
    }
    write(path, {data for members in local.values() for data in members}, "RELATIVE")
    facts.update(
        document=bpy.data.filepath,
        scene=bpy.context.scene.name,
        view_layer=bpy.context.view_layer.name,
        objects=len(bpy.data.objects),
        kept=[(kind, data.name) for kind, members in local.items() for data in members if data.use_fake_user],
        origins=[
            (kind, data.name, origin.filepath, origin.id_name)
            for kind, members in local.items()
            for data in members
            if (origin := data.library_weak_reference) and origin.filepath
        ],
        paths=[(kind, data.name, data.filepath) for kind in FROM_FILES for data in local[kind]],
        libraries=[source_of(library) for library in bpy.data.libraries],
        linked=[(*link, not data.is_library_indirect) for link, data in links().items()],
    )
    write_facts(path, facts)


def write_facts(path: pathlib.Path, facts: dict[str, Any]) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps({"version": 1, **facts}), encoding="utf-8")
    draft.replace(path.with_suffix(".json"))


def facts_of(path: pathlib.Path) -> dict[str, Any]:
    """Return what was saved beside a snapshot, or nothing if that is missing or damaged."""
    try:
        return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def library_at(path: pathlib.Path) -> Any:
    return next((each for each in bpy.data.libraries if source_of(each) == os.path.realpath(path)), None)


def forget_library(path: pathlib.Path) -> None:
    """Appending leaves an entry for its source, which would later count as a missing file."""
    library = library_at(path)
    if library and not library.users_id:
        bpy.data.libraries.remove(library)
