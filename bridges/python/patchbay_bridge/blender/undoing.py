"""Takes back Patchbay's latest edit."""

from __future__ import annotations

from typing import Any

import bpy

from ..batch import STEP_PREFIX
from ..errors import Refusal
from ..request import SAFE, Request
from . import history, paint
from .context import in_window
from .document import blend_file
from .editing import in_object_mode, refuse_if_engaged
from .registry import methods
from .snapshots import Snapshot, show

KEPT = 'The artist\'s work since went too. The checkpoint "before undo" has the scene as it just was.'


@methods.needing(SAFE)
def undo(request: Request) -> dict[str, Any]:
    refuse_if_engaged()
    history.require_undo()
    step = history.now.steps.get(history.mark())
    if not step:
        raise Refusal("Patchbay has no edit to undo since this file was opened. get_history may reach further back.")
    with in_window():
        history.claim_changes()
    if step.replaced and step.was_opened:
        notes = _open_replaced(request, step, step.replaced)
    else:
        notes = _undo_in_blender(request, step)
        if step.replaced:  # An image that undo brings back has lost its paint.
            notes += paint.put_back(step.replaced.path, step.replaced.facts["paint"])
    blend_file.note_step(request, step.label.removeprefix(STEP_PREFIX), undid=step.id)
    return {"label": step.label, "notes": notes}


def _confirm_artists_work(request: Request, step: history.Step) -> None:
    whose = "" if request.made(step.caller) else f", which {step.client or 'another client'} made,"
    request.confirm(f'undo "{step.label}"{whose} and also all that the artist has done in Blender since')
    paint.refuse_if_beyond_keeping()


def _undo_in_blender(request: Request, step: history.Step) -> list[str]:
    if history.now.artist_worked:
        _confirm_artists_work(request, step)
    request.confirm_undoing(step.label, step.caller, step.client)
    with in_window(), in_object_mode():
        # Work that changes no geometry, such as typing in a text, shows only as a step in the way.
        shown = bpy.context.scene.name, bpy.context.view_layer.name
        if not history.now.artist_worked and history.undo_latest(most_steps=1):
            # Past an undone restore, Blender now and then ends up in another scene.
            if not step.replaced and bpy.context.scene.name != shown[0] and shown[0] in bpy.data.scenes:
                show(bpy.data.scenes[shown[0]], shown[1])
            return []
        _confirm_artists_work(request, step)
        blend_file.protect_from_undo(request)
        if not history.undo_latest(history.MAX_STEPS):
            raise Refusal(f"Blender's undo history no longer reaches back to {step.label!r}, so nothing was changed.")
    return [KEPT]


def _open_replaced(request: Request, step: history.Step, replaced: Snapshot) -> list[str]:
    """For a restore that Blender's own undo cannot take back."""
    artist_worked = history.now.artist_worked or not blend_file.is_as_left()
    if artist_worked:
        _confirm_artists_work(request, step)
        blend_file.protect_from_undo(request)
    request.confirm_undoing(step.label, step.caller, step.client)
    warnings = blend_file.put_in_place(replaced)
    return [KEPT, *warnings] if artist_worked else warnings
