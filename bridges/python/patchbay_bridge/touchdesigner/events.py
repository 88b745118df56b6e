"""Events. TouchDesigner has no hook for a whole project, so the network is compared with how it last was."""

from __future__ import annotations

import os
import time
from typing import Any, Iterator

import td

from .documents import document, keep_work_in_template
from .history import project
from .network import walk
from .registry import methods, running

SLICE_SECONDS = 0.002
SLOW_COOK_MS = 5


class _Sweeps:
    """Goes round the project a slice at a time, so that a large one drops no frame."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str, str]] = {}
        self._sweep: Iterator[None] = iter(())

    def start(self) -> None:
        self._known = {node.id: (node, node.path, node.errors()) for node in walk(td.root)}

    def stop(self) -> None:
        self._known, self._sweep = {}, iter(())

    def poll(self) -> None:
        deadline = time.monotonic() + SLICE_SECONDS
        for _ in self._sweep:
            if time.monotonic() > deadline:
                return
        self._sweep = self._compare()

    def _compare(self) -> Iterator[None]:
        emit = running.bridge.emit
        for key, (node, path, _) in list(self._known.items()):
            if not node.valid or node.id != key:
                del self._known[key]
                emit("node_deleted", path=path)
            yield
        for node in walk(td.root):
            if node.id not in self._known:
                emit("node_created", path=node.path, type=node.OPType)
            errors, before = node.errors(), self._known.get(node.id, (node, "", ""))[2]
            if errors != before:
                emit("node_error" if errors else "node_error_cleared", path=node.path, message=(errors or before)[:500])
            self._known[node.id] = node, node.path, errors
            yield


class _SlowCooks(_Sweeps):
    def start(self) -> None:
        pass

    def _compare(self) -> Iterator[None]:
        for node in walk(td.root):
            if node.cpuCookTime > SLOW_COOK_MS and td.absTime.frame - node.cookAbsFrame <= 2:
                running.bridge.emit("node_cook", path=node.path, ms=round(node.cpuCookTime, 2))
            yield


class _Changes:
    def __init__(self) -> None:
        self._frame: float | None = None
        self._file: tuple[str, str, str] | None = None

    def frame(self) -> None:
        before, self._frame = self._frame, td.root.time.frame
        if before != self._frame:
            running.bridge.emit("timeline_frame", frame=self._frame)

    def check_file(self) -> None:
        """Tools write beside the project, so the hub must know its file even with no subscriber."""
        project.check_opening()
        before, self._file = self._file, (td.project.folder, td.project.name, td.project.saveTime)
        if before != self._file:
            project.note_saved()
            keep_work_in_template()
            path = document()
            running.bridge.describe(document=path)
            if before and path:
                # A file that was only opened was last written long ago.
                fresh = time.time() - os.path.getmtime(path) < 60
                running.bridge.emit("project_saved" if fresh else "project_opened", path=path)


changes, _nodes, _cooks = _Changes(), _Sweeps(), _SlowCooks()
methods.events.declare("project_saved", "project_opened")
methods.events.declare(
    "node_created",
    "node_deleted",
    "node_error",
    "node_error_cleared",
    start=_nodes.start,
    stop=_nodes.stop,
    poll=_nodes.poll,
)
methods.events.declare("timeline_frame", poll=changes.frame, noisy=True)
methods.events.declare("node_cook", stop=_cooks.stop, poll=_cooks.poll, noisy=True)
