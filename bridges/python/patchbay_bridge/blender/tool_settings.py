"""Blender's undo passes over tool settings and the 3D cursor. Those that an edit set are taken back with its step."""

from __future__ import annotations

import contextlib
from typing import Any, NamedTuple

import bpy

from . import editing, history
from .journal import Edit
from .paths import Place, Segment, Slot
from .registry import handles


class Change(NamedTuple):
    scene: str
    route: tuple[Segment, ...]
    name: str
    old: Any
    new: Any


# By the mark of their step.
_changes: dict[str, list[Change]] = {}
_mark_left = ""


def note(edit: Edit, values: list[tuple[Slot, Any]]) -> None:
    """Take the properties that a step may change, with what they hold now."""
    for slot, value in values:
        if slot.place.route[:1] in (("tool_settings",), ("cursor",)) and slot.prop.type != "POINTER":
            edit.cache.setdefault(Change, {}).setdefault(
                (slot.place.anchor, slot.place.route, slot.name), (slot, value)
            )


def _record(edit: Edit) -> None:
    for (scene, route, name), (slot, old) in edit.cache.get(Change, {}).items():
        if slot.whole() != old:
            _changes.setdefault(history.mark(), []).append(Change(scene.name, route, name, old, slot.whole()))


def _put(mark: str, which: str) -> None:
    for change in _changes.get(mark, ()) if history.mark() != _mark_left else ():
        with contextlib.suppress(KeyError, TypeError):  # The scene is renamed, or the mode now offers other choices.
            setattr(Place(bpy.data.scenes[change.scene], change.route).get(), change.name, getattr(change, which))


@handles("undo_pre", "redo_pre")
def _note_mark(*_: Any) -> None:
    global _mark_left
    _mark_left = history.mark()


@handles("undo_post")
def _undo(*_: Any) -> None:
    _put(_mark_left, "old")


@handles("redo_post")
def _redo(*_: Any) -> None:
    _put(history.mark(), "new")


editing.after_edit.append(_record)
