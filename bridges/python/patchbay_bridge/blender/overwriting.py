"""Knows when saving would replace work that the open document does not hold, and keeps that work."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterator
from typing import Any

import bpy

from ..errors import Refusal, Unconfirmed
from ..request import Request
from .registry import handles

# A file's time of change in nanoseconds, and its size. Empty if there is no file.
Stamp = list[int]

# By real path, for the files that the document was opened from or saved to.
_stamps: dict[str, Stamp] = {}
_newer_versions: dict[str, str] = {}
_asked_about: dict[str, Stamp] = {}
_before_save: tuple[str, Stamp] = ("", [])


def stamp_of(path: str) -> Stamp:
    try:
        found = os.stat(path)
    except OSError:
        return []
    return [found.st_mtime_ns, found.st_size]


def _document() -> str:
    return bpy.data.filepath and os.path.realpath(bpy.data.filepath)


def known_stamp() -> Stamp:
    """Return the stamp that the document's file had when it was last opened or saved here."""
    return _stamps.get(_document(), [])


def expect(stamp: Stamp) -> None:
    _stamps[_document()] = stamp


@handles("load_post")
def note_opened(*_: Any) -> None:
    for known in (_stamps, _newer_versions, _asked_about):
        known.clear()
    expect(stamp_of(_document()))
    version = tuple(bpy.data.version)[:2]  # An undo resets it to the running one.
    if version > bpy.app.version[:2]:
        _newer_versions[_document()] = "{}.{}".format(*version)


@contextlib.contextmanager
def kept() -> Iterator[None]:
    """For opening a snapshot in the document's place, which tells nothing new of its file."""
    stamps, newer_versions = dict(_stamps), dict(_newer_versions)
    try:
        yield
    finally:
        _stamps.update(stamps)
        _newer_versions.update(newer_versions)


@handles("save_pre")
def _note_saving(*_: Any) -> None:
    global _before_save
    _before_save = _document(), stamp_of(_document())


@handles("save_post")
def _note_saved(*_: Any) -> None:
    """This also runs after Save Copy, which leaves the document's own file alone."""
    if _before_save != (_document(), stamp_of(_document())):
        expect(stamp_of(_document()))
        _newer_versions.pop(_document(), None)


def _version_loss(path: str) -> str:
    if path not in _newer_versions:
        return ""
    running = "{}.{}".format(*bpy.app.version)
    return f"was written by Blender {_newer_versions[path]}, and this is {running}, which drops what it does not know"


def version_warning() -> str:
    loss = _version_loss(_document())
    return loss and f"This file {loss}."


def confirm_replacing(request: Request, path: str) -> str:
    """Return why the file holds work that the document lacks, if it does, once the caller has confirmed."""
    stamp = stamp_of(path)
    changed = _stamps.get(path, stamp) != stamp
    loss = "has changed on disk since it was opened or saved here" if changed else _version_loss(path)
    consequence = f"replace {path} with the scene as it is now"
    if loss:
        consequence += f". That file {loss}, so a copy of it would be kept beside it. Another path leaves it alone"
    if changed and _asked_about.get(path) != stamp:  # A confirm that was given without knowing does not count.
        _asked_about[path] = stamp
        raise Unconfirmed(consequence)
    request.confirm(consequence)
    return loss


def keep_copy(request: Request, path: str) -> str:
    """Beside it, so that its relative paths hold. Blender's own .blend1 lasts only until the next save."""
    names = (f"{os.path.splitext(path)[0]}.replaced-{number}.blend" for number in itertools.count(1))
    copy = request.writable(next(name for name in names if not os.path.lexists(name)))
    try:
        shutil.copyfile(path, copy)
    except OSError as error:
        raise Refusal(f"{path} could not be copied first, so it was not replaced: {error}") from None
    return copy
