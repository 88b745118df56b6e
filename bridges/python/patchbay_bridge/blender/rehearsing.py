"""Edits from the hub. One that could freeze Blender is first tried by the second Blender, on a copy of what it reaches.

The reply is then a task, which the hub follows. If that ends well, it sends the edit again, marked as rehearsed.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pathlib
from collections.abc import Iterator
from typing import Any

import bpy

from ..errors import Refusal
from ..request import PROFILES, SAFE, Request
from . import background, snapshots
from .budgets import Budget, NeedsRehearsal
from .context import in_window
from .editing import SceneEdit, operations, refuse_if_engaged
from .journal import Edit
from .registry import methods
from .risks import Risk, Step, Survey
from .targets import KINDS, blocks, kind_of, split

# Fields that hold no name of what a step needs. A collection to put things in is made if it is missing.
NOT_NAMES = {"op", "type", "vertices", "faces", "edges", "points", "collection"}
SCENE_SETTINGS = ("frame_start", "frame_end", "frame_current")
RENDER_SETTINGS = ("fps", "fps_base", "use_simplify", "simplify_subdivision", "simplify_child_particles")


class BudgetedEdit(SceneEdit):
    def stepping(self, step: Step) -> contextlib.AbstractContextManager[None]:
        return self.cache[Budget].stepping(step)

    def discards(self) -> bool:
        # The rehearsal was of a copy, with no window.
        return bool(self.options.get("rehearsed")) or super().discards()

    def finish(self) -> None:
        """Do what the steps put off, and no more: a rehearsal needs no undo step."""
        for action in self._deferred:
            with contextlib.suppress(Exception):
                action()


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A large edit makes enough lists to set off full collections, which take longer than it does."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@methods.needing(SAFE)
def batch(
    request: Request, label: str, steps: list[Step], base: str = "", options: dict[str, Any] | None = None
) -> dict[str, Any]:
    edit = BudgetedEdit(request, label, base, options)
    rehearsed = bool(edit.options.get("rehearsed"))
    with in_window():
        survey = Survey(edit, steps)
    if rehearsed or not survey.needs_rehearsal():
        with contextlib.suppress(NeedsRehearsal), _collector_paused():
            edit.cache[Budget] = Budget(edit, survey, rehearsed)
            return operations.run(edit, steps)
    try:
        with in_window():
            return {"rehearsal": _start_rehearsal(Edit(request), steps)}
    except background.CannotStart as reason:
        outcome = batch(request, label, steps, base, {**edit.options, "rehearsed": True})
        message = f"This edit could be heavy, and was made without being tried first. {reason}"
        outcome["problems"].append({"severity": "warning", "message": message})
        return outcome


def _start_rehearsal(edit: Edit, steps: list[Step]) -> str:
    refuse_if_engaged()
    survey = Survey(edit, steps)
    profile = next(each for each in reversed(PROFILES) if edit.request.allows(each))
    arguments = {"steps": _with_whole_paths(steps), "profile": profile}
    needed = {*_named(edit, steps), *survey.reshaped, *survey.following}
    if any(getattr(each, "type", "") == "META" for each in needed):  # They merge by name, not by any pointer.
        needed.update(obj for obj in bpy.context.scene.objects if obj.type == "META")
    if survey.risk == Risk.ANYWHERE or any(each.library or each.override_library for each in needed):
        return background.start(background.REHEARSAL, arguments, on_scene=True)
    return background.start(
        background.REHEARSAL, arguments, on_scene=False, prepare=lambda folder: {"part": _copy(needed, folder)}
    )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def _named(edit: Edit, steps: list[Step]) -> list[Any]:
    """Return all the data that any text in the steps could mean, with the objects below."""
    texts = {text for step in steps for field in step.keys() - NOT_NAMES for text in _texts(step[field])}
    names = {split(text)[1] for text in texts}
    kinds = [kind for kind in KINDS if kind not in ("scene", "shape_keys")]
    found = [blocks(kind)[name] for kind in kinds for name in names.intersection(blocks(kind).keys())]
    found += [keys.user for keys in bpy.data.shape_keys if keys.name in names]
    for pattern in (text for text in texts if "*" in text):
        with contextlib.suppress(Refusal):
            found += edit.many([pattern])
    return found + edit.family(*(each for each in found if isinstance(each, bpy.types.Object)))


def _with_whole_paths(value: Any) -> Any:
    """The copy is not in the document's folder, where relative paths start."""
    if isinstance(value, dict):
        return {key: _with_whole_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_whole_paths(each) for each in value]
    if isinstance(value, str) and "." in value and bpy.data.filepath and value not in bpy.data.images:
        path = os.path.join(os.path.dirname(bpy.data.filepath), value.removeprefix("//"))
        return path if os.path.isfile(path) else value
    return value


def _copy(needed: set[Any], folder: pathlib.Path) -> dict[str, Any]:
    scene, path = bpy.context.scene, folder / "part.blend"
    if needed:
        snapshots.write(path, needed, only_these=True)
    objects = [each for each in needed if isinstance(each, bpy.types.Object)]
    shown = set(bpy.context.view_layer.objects) if objects else set()
    return {
        "path": str(path),
        "names": [(KINDS[kind_of(each) or ""][1], each.name) for each in needed],
        "excluded": [obj.name for obj in objects if obj not in shown],
        "scene": {name: getattr(scene, name) for name in SCENE_SETTINGS},
        "render": {name: getattr(scene.render, name) for name in RENDER_SETTINGS},
    }
