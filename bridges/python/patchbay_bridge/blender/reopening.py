"""Opens a snapshot under the document's own path. It is exact at any size, but begins a new undo history.

Blender's recovery of an autosave does that: it takes the document's path from a field in the file.
"""

from __future__ import annotations

import contextlib
import functools
import os
import pathlib
import shutil
import struct
import tempfile
from collections.abc import Iterator
from typing import Any

import bpy

from ..errors import Refusal
from . import snapshots
from .context import handling, in_window
from .unkeyed import Unkeyed

# Offsets in the GLOB block, the same from 3.4 to 5.2. It follows only the frame range and the thumbnail.
FLAGS_AT, PATH_AT, PATH_BYTES = 48, 80, 1024
COMPRESSED = 1 << 1


def reopen(path: pathlib.Path, facts: dict[str, Any], document: str, run_scripts: bool) -> str:
    """Return what Blender complained of. An empty document leaves it unsaved."""
    base = facts.get("paths_from", str(path))
    if not base or document and os.path.dirname(base) == os.path.dirname(document):
        return _recover(path, facts, document, run_scripts)
    # Blender rebases relative paths only as it saves, and only to where it saves.
    _recover(path, facts, base, run_scripts=False)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        rebased = pathlib.Path(scratch, path.name)
        if document and os.access(os.path.dirname(document), os.W_OK):
            beside = pathlib.Path(document).with_name(f".patchbay-{os.getpid()}.blend")
            snapshots.write_all(beside, remap="RELATIVE")
            shutil.move(beside, rebased)
        else:
            with in_window():
                bpy.ops.file.make_paths_absolute()
            snapshots.write_all(rebased, remap="NONE")
        return _recover(rebased, facts, document, run_scripts)


def _recover(path: pathlib.Path, facts: dict[str, Any], document: str, run_scripts: bool) -> str:
    try:
        _address(path, document)
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be read: {error}") from error
    unkeyed: list[Unkeyed] = []

    def before_evaluation(*_: Any) -> None:
        unkeyed.append(Unkeyed(bpy.data.scenes.get(facts["scene"])))

    with _layout_kept(), handling("load_post", before_evaluation), in_window():
        if document:
            opener = functools.partial(bpy.ops.wm.recover_auto_save, use_scripts=run_scripts)
        else:  # With no path to take, a recovered file would go by its own.
            opener = functools.partial(bpy.ops.wm.read_homefile, load_ui=False)
        warning = snapshots.opening(lambda: opener(filepath=str(path)))
    if scene := bpy.data.scenes.get(facts["scene"]):
        snapshots.show(scene, facts["view_layer"])
    with in_window():
        unkeyed[0].put_back()
    return warning


def _address(path: pathlib.Path, document: str) -> None:
    """Write into a snapshot the path that it is to have, and that it is compressed when saved, if that file is."""
    with path.open("r+b") as file:
        head = file.read(1 << 20)
        if not head.startswith(b"BLENDER"):
            raise ValueError("it is not a .blend file")
        block = head.index(b"GLOB") + (32 if head[7:9].isdigit() else 24)  # Headers grew in 5.0.
        (flags,) = struct.unpack_from("i", head, block + FLAGS_AT)
        file.seek(block + FLAGS_AT)
        file.write(struct.pack("i", flags | COMPRESSED if _is_compressed(document) else flags & ~COMPRESSED))
        file.seek(block + PATH_AT)
        file.write(struct.pack(f"{PATH_BYTES - 1}s", document.encode(errors="surrogateescape")))


def _is_compressed(document: str) -> bool:
    try:
        with open(document, "rb") as file:
            return file.read(7) != b"BLENDER"
    except OSError:
        return False


@contextlib.contextmanager
def _layout_kept() -> Iterator[None]:
    preferences = bpy.context.preferences
    loads_layout, was_dirty = preferences.filepaths.use_load_ui, preferences.is_dirty
    preferences.filepaths.use_load_ui = False
    try:
        yield
    finally:
        preferences.filepaths.use_load_ui, preferences.is_dirty = loads_layout, was_dirty
