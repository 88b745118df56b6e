"""Opening and saving the document, and taking models in and out of it."""

from __future__ import annotations

import os
import pathlib
import shutil
from typing import Any

import bpy

from .. import trust
from ..errors import Failure, Refusal
from ..request import SAFE, TRUSTED_FOLDERS, Request
from . import background, embedded_code, history, orphans, overwriting, paint, snapshots
from .context import in_window
from .describe import NAMES_REPORTED
from .editing import SceneEdit, refuse_if_engaged
from .objects import current_collection
from .registry import methods
from .worker.models import IMPORTED_FILE


@methods.needing(SAFE)
def open_file(request: Request, path: str, run_scripts: bool | None = None) -> dict[str, Any]:
    discards = not request.document.is_saved()
    consequence = f"discard the unsaved changes in Blender and open {path} (blender_save_file keeps them)"
    if discards:
        request.confirm(consequence)
    if run_scripts:
        at_stake = consequence if discards else f"close the open file, which has no unsaved changes, and open {path}"
        trust.admit_file(request, path, f"Running the scripts of {path}", consequence=at_stake)
    run_scripts = request.trusts(path) if run_scripts is None else run_scripts
    refuse_if_engaged()
    if not request.document.is_saved():
        paint.refuse_if_beyond_keeping()
        request.document.protect(request, at_stake=True)
    warning = load(path, run_scripts)
    held_back = [] if run_scripts else [code.what for code in embedded_code.self_starting_code()]
    with in_window():
        opened = {"opened": bpy.data.filepath, "scene": bpy.context.scene.name, "objects": len(bpy.data.objects)}
    return _with(opened, scripts_not_run=held_back[:20], warning=warning)


def _with(result: dict[str, Any], **remarks: Any) -> dict[str, Any]:
    return {**result, **{name: remark for name, remark in remarks.items() if remark}}


def load(path: str, run_scripts: bool = False) -> str:
    warning = snapshots.open_document(path, run_scripts)
    embedded_code.note_opened(run_scripts)
    return f"{overwriting.version_warning()} {warning}".strip()


@methods.needing(SAFE)
def save_file(request: Request, path: str) -> dict[str, Any]:
    refuse_if_engaged()
    target = request.writable(path)
    trust.own_code.check_saving(request, target)
    loss = overwriting.confirm_replacing(request, target) if os.path.exists(target) else ""
    is_document = bool(bpy.data.filepath) and os.path.realpath(bpy.data.filepath) == target
    if os.path.exists(target) and not is_document and not embedded_code.scripts_are_trusted():
        # The artist may trust the file that would be replaced.
        if code := embedded_code.find_code():
            embedded_code.admit(request, f"Replacing {target} with a file that holds", code)
    note = loss and f"The replaced file {loss}. It is kept as {overwriting.keep_copy(request, target)}."
    before, warning = overwriting.stamp_of(target), ""
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with in_window():
            history.claim_changes()
            if is_document:
                bpy.ops.wm.save_mainfile()
            else:
                bpy.ops.wm.save_as_mainfile(filepath=target)
    except (OSError, RuntimeError) as error:
        # Blender also raises after a save that worked, as when a texture could not be packed.
        if overwriting.stamp_of(target) == before:
            raise Refusal(f"Blender could not save {target}: {error}".strip()) from None
        warning = str(error).strip()
    if embedded_code.scripts_are_trusted() and any(embedded_code.self_starting_code()):
        trust.note_saved(request, target)
    saved = {"saved": bpy.data.filepath, "bytes": os.path.getsize(target)}
    painted, unused = [image.name for image in paint.painted()], orphans.left_out_of_save()
    return _with(saved, images_with_unsaved_paint=painted, left_out_as_unused=unused, note=note, warning=warning)


@methods.needing(SAFE)
def start_find_code(request: Request, arguments: dict[str, Any]) -> str:
    return background.start("find_code", arguments, on_scene=False)


@methods.needing(SAFE)
def start_import_model(request: Request, arguments: dict[str, Any]) -> str:
    with in_window():
        scene = bpy.context.scene
    fps, unit = [scene.render.fps, scene.render.fps_base], scene.unit_settings.scale_length
    return background.start("import_model", {**arguments, "fps": fps, "unit": unit}, on_scene=False)


@methods.needing(SAFE)
def start_import_blend(request: Request, arguments: dict[str, Any]) -> str:
    if arguments["link"] and bpy.data.filepath and os.path.samefile(arguments["path"], bpy.data.filepath):
        raise Refusal("A file cannot link to itself.")
    return background.start("import_blend", arguments, on_scene=False)


@methods.needing(SAFE)
def finish_import(request: Request, task: str, label: str) -> dict[str, Any]:
    """Bring in what the second Blender has read and searched for code."""
    found = background.find(task)
    facts = dict(found.worker.report["result"])
    code, wanted, link_to = facts.pop("code"), facts.pop("wanted"), facts.pop("link_to", "")
    origin = facts.pop("source", "")
    if code["found"] and not request.trusts(origin):
        advice = "" if link_to else " (strip_code: true imports without it)"
        what, folder = f"Importing {embedded_code.in_words(code['found'])}{advice}", os.path.dirname(origin)
        request.need(TRUSTED_FOLDERS, what, repr((origin, code)), code["shown"], folder and os.path.realpath(folder))
    source = pathlib.Path(link_to or found.folder / IMPORTED_FILE)
    edit = SceneEdit(request, label)
    with edit.applying(), edit.owning_whatever_appears():
        relative = bool(link_to and bpy.data.filepath) and bpy.context.preferences.filepaths.use_relative_paths
        with bpy.data.libraries.load(str(source), link=bool(link_to), relative=relative) as (_, loaded):
            for kind, names in wanted.items():
                setattr(loaded, kind, list(names))
        arrived = {kind: getattr(loaded, kind) for kind in wanted}
        _put_in_scene(arrived, current_collection(edit))
        snapshots.forget_library(source)
        names = {kind: [data.name for data in each[:NAMES_REPORTED]] for kind, each in arrived.items() if each}
        facts.update({"root": names["objects"][0]} if facts.pop("has_root", False) else {"imported": names})
        edit.outcome.notes += facts.pop("notes")
        edit.outcome.details.update(facts)
    return edit.outcome.as_json()


def _needed(arrived: dict[str, list[Any]]) -> set[Any]:
    """Return the objects that were asked for, and their parents."""
    needed = set()
    for obj in arrived.get("objects", ()):
        while obj:
            needed.add(obj)
            obj = obj.parent
    return needed


def _put_in_scene(arrived: dict[str, list[Any]], home: Any) -> None:
    for collection in arrived.get("collections", ()):
        if collection not in home.children.values():
            home.children.link(collection)
    for obj in _needed(arrived) - set(bpy.context.scene.objects):
        home.objects.link(obj)
    for kind, members in arrived.items():
        for data in members:
            if not data.library:
                data.use_fake_user = kind not in ("collections", "objects")  # Unused, it would be gone after a save.


@methods.needing(SAFE)
def start_export(request: Request, arguments: dict[str, Any]) -> str:
    return background.start("export", arguments, on_scene=True)


@methods.needing(SAFE)
def deliver_files(request: Request, task: str, destinations: dict[str, str]) -> None:
    staging = background.find(task).folder / "export"
    vetted = {name: request.writable(path) for name, path in destinations.items()}
    if existing := sorted(filter(os.path.exists, vetted.values())):
        request.confirm("replace " + ", ".join(existing))
    try:
        for name, path in vetted.items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            shutil.move(staging / name, path)
    except OSError as error:
        raise Failure(f"The export could not be written: {error}") from None
