"""The second Blender: it runs one task at a time on files in a scratch folder, and may change anything."""

from __future__ import annotations

import itertools
import json
import os
import pathlib
import queue
import threading
import traceback
from typing import Any

import bpy

from ... import lifeline
from ...errors import Refusal
from .. import embedded_code, snapshots
from ..context import in_window
from . import finals, models, plates, previews, realtime, rehearsals  # noqa: F401 (importing declares their tasks)
from .task import Task, report, tasks


def serve() -> None:
    orders: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(lifeline.take(), orders), daemon=True).start()
    for number in itertools.count():
        order = json.loads(orders.get())
        try:
            report(result=_run(number == 0, **order))
        except (Refusal, RuntimeError, OSError) as error:
            report(error=str(error).strip()[-1500:])
        except Exception:
            report(error="The second Blender failed:\n" + traceback.format_exc())
        _empty()  # A waiting worker should not hold a heavy scene.


def _listen(pipe: int, orders: queue.SimpleQueue[bytes]) -> None:
    try:
        with open(pipe, "rb") as stream:
            for line in stream:
                orders.put(line)
    finally:
        os._exit(0)


def _empty() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def _run(
    is_first: bool, task: str, folder: str, scene: dict[str, Any] | None, arguments: dict[str, Any]
) -> dict[str, Any]:
    running = Task(pathlib.Path(folder))
    if scene:
        _open(running, **scene)
    elif is_first:
        _empty()
    with in_window():
        return {**tasks[task](running, **arguments), "notes": running.notes}


def _open(task: Task, path: str, name: str, view_layer: str, document: str, trusted: bool, painted: list[str]) -> None:
    warning = snapshots.open_document(path, trusted)
    if warning:
        task.notes.append(warning)
    scene = bpy.data.scenes[name]
    window = bpy.context.window_manager.windows[0]
    window.scene, window.view_layer = scene, scene.view_layers[view_layer]
    if document:  # A rehearsal has none, and must not touch those files.
        _find_baked_simulations(pathlib.Path(document))
    held_back = [] if trusted else [code.what for code in embedded_code.self_starting_code()]
    if held_back:
        task.notes.append(f"Auto-run is off for this file, so this did not run: {embedded_code.in_words(held_back)}.")
    unsaved = [image for image in painted if image in bpy.data.images]
    if unsaved:
        task.notes.append(f"Unsaved changes to these images are left out: {embedded_code.in_words(unsaved)}.")


def _find_baked_simulations(document: pathlib.Path) -> None:
    """Blender looks for them in a folder named after the open file, which is now the copy."""
    folder = document.with_name("blendcache_" + document.stem)
    modifiers = [modifier for obj in bpy.data.objects for modifier in obj.modifiers] if folder.is_dir() else []
    for owner in [*modifiers, *(getattr(modifier, "particle_system", None) for modifier in modifiers)]:
        cache = getattr(owner, "point_cache", None)
        if cache and cache.use_disk_cache and not cache.use_external:
            cache.name = cache.name or cache.id_data.name.encode().hex().upper()
            cache.filepath, cache.use_external = str(folder), True
