"""The open .blend file, as its history needs it."""

from __future__ import annotations

import contextlib
import os
import pathlib
from collections.abc import Iterator
from typing import Any

import bpy

from ..batch import STEP_PREFIX, Outcome
from ..document import Document
from ..errors import Failure, Refusal
from ..request import Request
from . import appending, embedded_code, history, orphans, overwriting, paint, reopening, snapshots
from .context import all_data, in_window, tools_kept
from .editing import SceneEdit, in_object_mode, push_undo_step, refuse_if_engaged
from .registry import handles, methods

COPY_FILE = "copy.blend"


class BlendFile(Document):
    takes_copies = True

    def __init__(self) -> None:
        super().__init__()
        self._reopening = False
        self._latest: snapshots.Snapshot | None = None

    def artist_changes(self) -> object:
        if not history.now.editing:
            with in_window():
                bpy.context.view_layer.update()
        painted = [image.name for image in paint.painted()]
        if painted and _is_painting():  # A stroke leaves no other trace.
            return object()
        # Typing in a text and moving nodes change nothing that Blender evaluates.
        operators = bpy.context.window_manager.operators
        texts = [hash(text.as_string()) for text in bpy.data.texts]
        return history.free_changes, painted, texts, operators[-1].as_pointer() if operators else 0

    def is_saved(self) -> bool:
        return not history.has_unsaved_work() and not paint.painted()

    def is_in_use(self) -> bool:
        windows = bpy.context.window_manager.windows
        if any(window.screen.is_animation_playing or getattr(window, "modal_operators", ()) for window in windows):
            return True
        return bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE")

    def write_copy(self, folder: str) -> dict[str, Any]:
        refuse_if_engaged()
        path = pathlib.Path(folder, COPY_FILE)
        with in_window():
            facts = {**snapshots.save(path), "scripts": embedded_code.scripts_are_trusted()}
        self._latest = snapshots.Snapshot(path, facts)
        return facts

    def load_copy(self, request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
        refuse_if_engaged()
        paint.refuse_if_beyond_keeping()
        with in_window():
            self.protect(request, at_stake=True)
        wanted, present = snapshots.Snapshot(pathlib.Path(folder, COPY_FILE), facts), self._latest
        assert present
        if facts.get("light") and present.facts["light"]:
            outcome = self._append(request, wanted, present, label)
        else:
            outcome = self._reopen_as_step(request, wanted, present, label)
        outcome.details["objects"] = len(bpy.data.objects)
        return outcome.as_json()

    def _append(self, request: Request, wanted: snapshots.Snapshot, present: snapshots.Snapshot, label: str) -> Outcome:
        def swap_in(snapshot: snapshots.Snapshot) -> list[str]:
            appending.swap_in(*snapshot)
            return snapshots.complete(*snapshot)

        edit = SceneEdit(request, label)
        with edit.applying():
            orphans.disregard(edit)
            scenes = set(bpy.data.scenes)
            edit.on_failure(lambda: scenes == set(bpy.data.scenes) or swap_in(present))
            for warning in swap_in(wanted):
                edit.warn(warning)
            history.new_mark()
        history.note_restore(present, was_opened=False)
        return edit.outcome

    def _reopen_as_step(
        self, request: Request, wanted: snapshots.Snapshot, present: snapshots.Snapshot, label: str
    ) -> Outcome:
        warnings = self.put_in_place(wanted, instead=present)
        with in_window(), in_object_mode():
            history.new_mark()
            push_undo_step(STEP_PREFIX + label)
        history.remember(STEP_PREFIX + label, request)
        history.note_restore(present, was_opened=True)
        self.note_step(request, label, no_undo=True)
        note = "The copy was opened, so Blender's own undo history begins here. Patchbay's undo still takes this back."
        return Outcome(problems=[{"severity": "warning", "message": each} for each in warnings], notes=[note])

    def put_in_place(self, wanted: snapshots.Snapshot, instead: snapshots.Snapshot | None = None) -> list[str]:
        """Open a snapshot as this document, and return warnings. If that fails part of the way, open the other."""
        _refuse_if_links_are_down()
        document, trusted, before = bpy.data.filepath, embedded_code.scripts_are_trusted(), history.now
        try:
            with self._staying_open():
                return _reopen(wanted, document, trusted)
        except (Refusal, OSError, RuntimeError) as error:
            if history.now is not before and instead:
                try:
                    with self._staying_open():
                        _reopen(instead, document, trusted)
                except (Refusal, OSError, RuntimeError):
                    raise Failure(f"{error} The checkpoint 'before restore' has the scene as it just was.") from error
            raise Refusal(f"{error} Nothing was changed.") from error

    @contextlib.contextmanager
    def _staying_open(self) -> Iterator[None]:
        self._reopening = True
        try:
            with overwriting.kept(), tools_kept():
                yield
        finally:
            self._reopening = False

    def open_copy(self, request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
        refuse_if_engaged()
        paint.refuse_if_beyond_keeping()
        notes = _reopen(snapshots.Snapshot(pathlib.Path(folder, COPY_FILE), facts), path, facts.get("scripts", False))
        try:
            with in_window():
                bpy.ops.wm.save_as_mainfile(filepath=path)
        except RuntimeError as error:
            notes.append(f"It is open, but saving it gave: {error}".strip())
        if names := ", ".join(image.name for image in paint.painted()[:10]):
            notes.append(f"The paint on {names} is back, and still unsaved.")
        if lost := ", ".join(facts.get("summary", {}).get("paint_left_out", ())):
            notes.append(f"The copy could not hold the unsaved paint on {lost}.")
        return notes

    def note_path(self, is_loaded: bool) -> None:
        if self._reopening:
            return
        if is_loaded:
            self._latest = None
            self.opened(bpy.data.filepath)
        else:
            self.describe(document=bpy.data.filepath)


def _reopen(snapshot: snapshots.Snapshot, document: str, run_scripts: bool) -> list[str]:
    warning = reopening.reopen(*snapshot, document, run_scripts)
    embedded_code.note_opened(run_scripts)
    with in_window():
        history.note_copy_opened()
        return [*filter(None, [warning]), *snapshots.complete(*snapshot)]


def _refuse_if_links_are_down() -> None:
    """Opening reads each library again, and Blender drops the overrides of one that it cannot find."""
    overrides = [data.override_library for data in all_data() if data.override_library] if bpy.data.libraries else []
    originals = [each.reference for each in overrides if each.reference]
    for library in {each.library for each in originals if not getattr(each, "is_missing", False)}:
        path = bpy.path.abspath(library.filepath)
        if not library.packed_file and not os.path.exists(path):
            raise Refusal(f"The linked file {path} cannot be reached now, so nothing was changed.")


def _is_painting() -> bool:
    areas: list[Any] = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    in_editor = any(area.type == "IMAGE_EDITOR" and area.spaces.active.mode == "PAINT" for area in areas)
    return not bpy.app.background and (in_editor or bpy.context.mode in ("PAINT_TEXTURE", "SCULPT"))


blend_file = methods.document = BlendFile()
handles("load_post")(lambda *_: blend_file.note_path(is_loaded=True))
handles("save_post")(lambda *_: blend_file.note_path(is_loaded=False))
