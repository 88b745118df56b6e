"""Blender's own undo, for a failed edit that its journal cannot be trusted to reverse.

Pushing any step drops what the artist could redo. So where there is such a thing, and undo would first need a step
to return to, the edit starts as a trial: with no step, and with only the changes that have a sure reversal.
"""

from __future__ import annotations

from typing import Any

import bpy

from . import editing, history
from .context import tools_kept
from .journal import Edit, Reversal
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
    if history.now.unrecorded and _has_redo():
        edit.is_trial = edit.may_start_again and not methods.attempts.tried
        methods.attempts.dropped_redo |= not edit.is_trial


def _take_back(edit: Edit, faults: list[str]) -> list[str]:
    """Return what could not be taken back."""
    needed = faults or edit.reversal == Reversal.NONE
    if edit.is_trial or not (needed or (edit.reversal == Reversal.LIKELY and not _has_redo())):
        return faults
    if not history.is_on():
        return faults or (["Global Undo is off, so new defaults or settings may remain."] if needed else [])
    methods.attempts.dropped_redo |= _has_redo()
    _undo()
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
