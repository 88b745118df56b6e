"""Blender's own undo, for a failed edit that its journal cannot be trusted to reverse.

Pushing any step drops what the artist could redo. So where there is such a thing, and undo would first need a step
to return to, the edit starts as a trial: with no step, and with only the changes that have a sure reversal.
"""

from __future__ import annotations

import contextlib
from typing import Any

import bpy

from . import editing, history
from .context import tools_kept
from .journal import MAX_NAME_BYTES, Edit, Reversal
from .registry import handles, methods
from .unkeyed import kept_through_undo

# The only step to redo is the empty one that _undo leaves.
_redo_is_empty = False


@handles("undo_post", "redo_post", "load_post")
def _note_undo(*_: Any) -> None:
    global _redo_is_empty
    _redo_is_empty = False


def _has_redo() -> bool:
    return bpy.ops.ed.redo.poll() and not _redo_is_empty


def _spare_redo(edit: Edit) -> None:
    if not _has_redo():
        return
    if edit.may_start_again:
        _check_names(edit, edit.request.params["steps"])
    if history.now.unrecorded:
        edit.is_trial = edit.may_start_again and not methods.attempts.tried
        methods.attempts.dropped_redo |= not edit.is_trial


def _check_names(edit: Edit, steps: list[dict[str, Any]]) -> None:
    """Catch the commonest fault before any step can cost the redo, for as long as the objects' names can be known."""
    made: set[str] = set()
    for number, step in enumerate(steps, 1):
        edit.position = f"Step {number} of {len(steps)}: " if len(steps) > 1 else ""
        names = [] if step["op"] == "delete" else [*step.get("objects", ()), step.get("object", "")]
        edit.many(name for name in names if name and "*" not in name and name.partition(".")[0] not in made)
        if step["op"] == "create" and 0 < len(step.get("name", "").encode()) < MAX_NAME_BYTES - len(".001"):
            made.add(step["name"].partition(".")[0])
        elif step["op"] in ("create", "duplicate", "scatter", "join") or "name" in repr(step.get("props")):
            break
    edit.position = ""


def _take_back(edit: Edit, faults: list[str]) -> list[str]:
    """Return what could not be taken back."""
    needed = faults or edit.reversal == Reversal.NONE
    if edit.is_trial or not (needed or (edit.reversal == Reversal.LIKELY and not _has_redo())):
        return faults
    if not history.is_on():
        return faults or (["Global Undo is off, so new defaults or settings may remain."] if needed else [])
    methods.attempts.dropped_redo |= _has_redo()
    shaped: set[str] = set()
    for obj in edit.touched:
        with contextlib.suppress(ReferenceError):  # It was new.
            shaped.update([obj.name] if obj.modifiers else ())
    _undo()
    for obj in bpy.data.objects if shaped else ():
        if obj.name in shaped:  # One that undo has read again forgets the bounds that its modifiers gave it.
            obj.update_tag()
    return []


def _undo() -> None:
    """Undo needs a step to leave. The second replaces the first, so that Redo cannot bring back half an edit."""
    global _redo_is_empty
    for _ in range(2):
        with kept_through_undo(), tools_kept():
            editing.push_undo_step("Patchbay: No change")
            bpy.ops.ed.undo()
    _redo_is_empty = True


editing.before_edit.insert(0, _spare_redo)
editing.after_reversals.append(_take_back)
