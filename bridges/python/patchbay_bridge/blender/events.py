"""What happens in Blender, as events for the hub."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import bpy

from . import session
from .registry import handles, methods

NAMES_SENT = 50
CHANGES = ("depsgraph_update_post", "frame_change_post", "undo_post", "redo_post", "load_post")


def _announce(handler: str, event: str, facts: Callable[[Any], dict[str, Any]], noisy: bool = False) -> None:
    methods.events.declare(event, noisy=noisy)
    handles(handler)(lambda subject=None, *_: session.emit(event, **facts(subject)))


def _document(_: Any) -> dict[str, Any]:
    return {"path": bpy.data.filepath}


def _frame(scene: Any) -> dict[str, Any]:
    return {"scene": scene.name, "frame": scene.frame_current}


class Watched:
    """Reports the difference in some names, looking only after Blender has changed something."""

    def __init__(self, read: Callable[[], set[str]], report: Callable[[set[str], set[str]], None]) -> None:
        self._read, self._report = read, report
        self._names: set[str] = set()
        self._stale = False
        handles(*CHANGES)(lambda *_: self._expire())

    def _expire(self) -> None:
        self._stale = True

    def start(self) -> None:
        self._names, self._stale = self._read(), False

    def poll(self) -> None:
        if self._stale:
            before = self._names
            self.start()
            if before != self._names:
                self._report(before, self._names)


def _emit_names(event: str, names: set[str]) -> None:
    session.emit(event, count=len(names), names=sorted(names)[:NAMES_SENT])


def _objects_changed(before: set[str], after: set[str]) -> None:
    for event, names in (("objects_removed", before - after), ("objects_added", after - before)):
        if names:
            _emit_names(event, names)


_objects = Watched(lambda: set(bpy.context.scene.objects.keys()), _objects_changed)
_selection = Watched(
    lambda: set(bpy.context.view_layer.objects.selected.keys()), lambda _, now: _emit_names("selection_changed", now)
)

_announce("load_post", "file_loaded", _document)
_announce("save_post", "file_saved", _document)
_announce("render_init", "render_started", _frame)
_announce("render_complete", "render_finished", _frame)
_announce("render_cancel", "render_cancelled", _frame)
_announce("frame_change_post", "frame_changed", _frame, noisy=True)
methods.events.declare("autosave_failed")
methods.events.declare("objects_added", "objects_removed", start=_objects.start, poll=_objects.poll)
methods.events.declare("selection_changed", start=_selection.start, poll=_selection.poll)
