"""Tells Patchbay's undo steps from the artist's.

Python cannot read Blender's undo history. So each of our steps stores a mark in the
scene, which undo takes back with everything else: a step is undone once its mark is gone.
"""

from __future__ import annotations

import contextlib
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy

from ..errors import Refusal
from ..request import Request
from . import editing
from .context import tools_kept
from .journal import Edit, frozen, restore
from .registry import after_request, handles
from .unkeyed import kept_through_undo

if TYPE_CHECKING:
    from .snapshots import Snapshot

MARK = "_patchbay_step"
# Blender keeps at most this many steps.
MAX_STEPS = 256
CURSOR = ("rotation_mode", "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")


class Step(NamedTuple):
    label: str
    follows_artist: bool
    # Its id in the hub's history, and who made it.
    id: str
    caller: str
    client: str
    # For a restore: what it replaced, and whether it was opened, so that Blender's own undo cannot take it back.
    replaced: Snapshot | None = None
    was_opened: bool = False


@dataclass
class History:
    """What is known since the document was opened."""

    steps: dict[str, Step] = field(default_factory=dict)
    # The artist did something after our latest step.
    artist_worked: bool = False
    # Blender's latest step may not hold the scene as it is: scripts push none, and under -b there is none at first.
    unrecorded: bool = True
    # A copy was opened in the place of the file, and is not saved yet.
    is_copy: bool = False
    # While set, changes are ours.
    editing: bool = False
    # How often we changed the scene, and the names of the objects that the latest change reached.
    changes: int = 0
    changes_when_saved: int = 0
    touched: set[str] = field(default_factory=set)
    watch_objects: bool = False
    updates_seen: bool = False
    cursors: dict[str, dict[str, Any]] = field(default_factory=dict)


now = History()
# How often the artist or a script has changed a scene. Opening a file does not reset it.
free_changes = 0


@handles("load_post")
def _start_afresh(*_: Any) -> None:
    global now
    now = History()


@handles("save_post")
def _note_save(*_: Any) -> None:
    now.changes_when_saved, now.is_copy = now.changes, False


@handles("depsgraph_update_post")
def _note_update(_: Any, depsgraph: Any) -> None:
    if now.editing:
        now.updates_seen = True
        if now.watch_objects:
            now.touched.update(each.id.name for each in depsgraph.updates if isinstance(each.id, bpy.types.Object))
    else:
        now.artist_worked = now.unrecorded = True
        note_free_change()


def note_free_change() -> None:
    global free_changes
    free_changes += 1


@handles("frame_change_post")
def _note_frame(*_: Any) -> None:
    """Scrubbing pushes no step, so undoing our next one would return to an earlier frame."""
    now.unrecorded = now.unrecorded or not now.editing


@handles("undo_pre", "redo_pre")
def _note_cursors(*_: Any) -> None:
    now.cursors = {
        scene.name: {name: frozen(getattr(scene.cursor, name)) for name in CURSOR} for scene in bpy.data.scenes
    }


@handles("undo_post", "redo_post")
def _repair_cursors(*_: Any) -> None:
    """Undo keeps a scene's 3D cursor, but zeroes that of one that it brings back, as after a restored checkpoint."""
    for scene in bpy.data.scenes:
        if not any(scene.cursor.location):
            restore(scene.cursor, now.cursors.get(scene.name, {}))


def has_unsaved_work() -> bool:
    # Under -b Blender's own flag is never cleared.
    return now.changes != now.changes_when_saved if bpy.app.background else bpy.data.is_dirty or now.is_copy


def note_copy_opened() -> None:
    """Blender takes what it opens for saved, once this tick ends. Only a step after that makes Quit ask."""

    def mark_unsaved() -> None:
        if now.is_copy and not bpy.data.is_dirty:
            with unnoticed():
                editing.push_undo_step("Patchbay: Open a copy")

    claim_changes()
    now.artist_worked, now.is_copy = False, True
    now.changes += 1
    bpy.app.timers.register(mark_unsaved)


def is_on() -> bool:
    settings = bpy.context.preferences.edit
    return settings.use_global_undo and settings.undo_steps > 1


def mark() -> str:
    return next((scene[MARK] for scene in bpy.data.scenes if not scene.library and MARK in scene), "")


def set_mark(value: str) -> None:
    for scene in bpy.data.scenes:
        if scene.library:
            continue
        if value:
            scene[MARK] = value
        else:
            scene.pop(MARK, None)


def claim_changes(watch_objects: bool = False) -> None:
    """From here to the end of the request, changes are not the artist's."""
    bpy.context.view_layer.update()
    now.editing, now.updates_seen, now.watch_objects, now.touched = True, False, watch_objects, set()


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """For work that makes Blender evaluate the scene again, but leaves it as it was."""
    bpy.context.view_layer.update()
    editing_before, now.editing = now.editing, True
    try:
        yield
    finally:
        bpy.context.view_layer.update()
        now.editing = editing_before


def record_starting_point() -> None:
    """Make sure that undoing the next step returns to exactly this state."""
    if now.unrecorded:
        with editing.in_object_mode():
            editing.push_undo_step("Before Patchbay's edit")
        now.unrecorded = False


def new_mark() -> str:
    value = uuid.uuid4().hex[:12]
    set_mark(value)
    return value


def remember(label: str, request: Request) -> None:
    """Note the step that was just pushed."""
    now.steps[mark()] = Step(label, now.artist_worked, request.step, request.caller, request.client)
    now.artist_worked = now.unrecorded = False
    now.changes += 1
    if len(now.steps) > MAX_STEPS:
        del now.steps[next(iter(now.steps))]


def note_restore(replaced: Snapshot, was_opened: bool) -> None:
    now.steps[mark()] = now.steps[mark()]._replace(replaced=replaced, was_opened=was_opened)


def undo_latest(most_steps: int) -> int:
    """Undo until our latest step is gone, and return how many steps that took. If it takes more, undo none."""
    ours, undone = mark(), 0
    with kept_through_undo(), tools_kept():
        while undone < most_steps and mark() == ours and bpy.ops.ed.undo.poll():
            bpy.ops.ed.undo()
            undone += 1
        if mark() == ours:
            for _ in range(undone):
                bpy.ops.ed.redo()
            return 0
    now.artist_worked, now.unrecorded = now.steps[ours].follows_artist, False
    now.changes += 1
    return undone


def require_undo() -> None:
    if not is_on():
        raise Refusal("Global Undo is off in Blender's preferences (System), so Blender cannot take anything back.")


def _before_edit(edit: Edit) -> None:
    if not edit.is_trial:
        record_starting_point()
    before = mark()
    edit.on_failure(lambda: set_mark(before))
    new_mark()


def _after_edit(edit: Edit) -> None:
    remember(edit.label, edit.request)
    now.touched = {obj.name for obj in edit.touched}
    edit.outcome.undoable = is_on()


def _settle(_: Request) -> None:
    if now.editing:
        bpy.context.view_layer.update()
        now.editing = False


editing.before_leaving_mode.append(claim_changes)
editing.before_edit.append(_before_edit)
editing.after_edit.append(_after_edit)
after_request.append(_settle)
