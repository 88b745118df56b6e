"""Slow or risky work, done by a second Blender on a copy of the scene.

The window stays free, a crash there costs nothing here, and cancelling is ending a process.
This Blender starts the other, because the hub may be outside its sandbox.
"""

from __future__ import annotations

import collections
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..errors import Refusal
from ..request import READ_ONLY, Request
from . import embedded_code, paint, session, snapshots
from .context import in_window
from .editing import refuse_if_engaged
from .process_memory import bytes_held
from .registry import methods

MAX_TASKS = 4
REHEARSAL = "rehearse"
WATCH_SECONDS = 0.02
# An edit that is cancelled just as its rehearsal starts leaves the hub without the task's id.
FORGOTTEN_SECONDS = 60
# A finished worker waits this long for more, since starting one takes about a second.
SPARE_SECONDS = 120
# How Cycles and EEVEE print their progress. In 3.4 no handler is told, and 5.0 prints it only under --log render.
SAMPLES = re.compile(r"\| (?:Sample|Rendering) (\d+) ?/ ?([1-9]\d*)")


class CannotStart(Refusal):
    """There can be no second Blender."""


class Worker:
    """A `blender -b` that takes orders on standard input, and leaves when that closes."""

    def __init__(self, with_preferences: bool) -> None:
        self.report: dict[str, Any] = {}
        self.idle_since = 0.0
        # A rehearsal's result, if it was ended for passing its allowance.
        self.overran: dict[str, str] | None = None
        self.last_output: collections.deque[str] = collections.deque(maxlen=8)
        self._temp = tempfile.mkdtemp(prefix="patchbay-", dir=bpy.app.tempdir)
        # Blender prints names from the scene, which must not pass for reports.
        self._tag = uuid.uuid4().hex
        script = str(pathlib.Path(__file__).with_name("launch.py"))
        options = ["-b", "-Y", "-noaudio", "--log", "render", *([] if with_preferences else ["--factory-startup"])]
        try:
            self._process = subprocess.Popen(
                [bpy.app.binary_path, *options, "--python", script, "--", self._tag, "worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "TMPDIR": self._temp, "TEMP": self._temp},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            shutil.rmtree(self._temp, ignore_errors=True)
            raise CannotStart(_why_it_did_not_start(error)) from error
        self._listener = threading.Thread(target=self._listen, name="patchbay-worker", daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._listener.is_alive()

    def order(self, **order: Any) -> None:
        assert self._process.stdin
        self.report = {}
        self._process.stdin.write(json.dumps(order).encode() + b"\n")
        self._process.stdin.flush()

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        self.kill()
        self._process.wait()
        shutil.rmtree(self._temp, ignore_errors=True)

    def _enforce(self, report: dict[str, Any]) -> None:
        """End it if it takes more than it asked for, before its next report."""
        seconds, size = report["allowance"]["seconds"], report["allowance"]["bytes"]
        deadline, ceiling = time.monotonic() + seconds, bytes_held(self._process) + size
        while self.report is report and self.alive:
            if time.monotonic() > deadline:
                self.overran = (
                    {} if "may_be_slow" in report else _too_heavy(f"was still at work after {seconds:.0f} seconds")
                )
            elif bytes_held(self._process) > ceiling:
                self.overran = _too_heavy(f"took more than {size / 2**30:.0f} GB of memory")
            if self.overran is not None:
                self._process.kill()
                return
            time.sleep(WATCH_SECONDS)

    def _listen(self) -> None:
        for raw in self._process.stdout or ():
            line = raw.decode("utf-8", "replace").strip()
            if line.startswith(self._tag):
                self.report = json.loads(line.removeprefix(self._tag))
                if "allowance" in self.report:
                    threading.Thread(target=self._enforce, args=(self.report,), daemon=True).start()
            elif samples := SAMPLES.search(line):
                self.report["within"] = min(1, int(samples[1]) / int(samples[2]))
            elif line and "Fra:" not in line:
                self.last_output.append(line[:200])


def _too_heavy(fault: str) -> dict[str, str]:
    advice = "Ask for less detail or fewer copies, or leave this step to the artist."
    return {"refusal": f"That could freeze Blender: tried in a second one, it {fault}. {advice}"}


def _why_it_did_not_start(error: OSError) -> str:
    # Another copy is no way round: it may be a version that reads the scene differently.
    if isinstance(error, PermissionError) and "windowsapps" in bpy.app.binary_path.lower():
        advice = "Windows guards the Microsoft Store's Blender. The artist can open the file in one from blender.org."
    else:
        advice = "If Blender was moved or updated while open, the artist can save and restart it."
    return f"This needs a second Blender, and {bpy.app.binary_path} could not be started ({error.strerror}). {advice}"


@dataclass
class RunningTask:
    worker: Worker
    folder: pathlib.Path
    reusable: bool
    is_rehearsal: bool
    asked_at: float = field(default_factory=time.monotonic)


_running: dict[str, RunningTask] = {}
_spare: list[Worker] = []


def start(
    name: str,
    arguments: dict[str, Any],
    *,
    on_scene: bool,
    with_preferences: bool = False,
    prepare: Callable[[pathlib.Path], dict[str, Any]] = lambda _: {},
) -> str:
    """Begin one of the worker's tasks, and return the id that the hub follows it by.

    prepare may write files into the task's folder, and returns more arguments.
    """
    is_rehearsal = name == REHEARSAL  # Long renders must not hold up edits.
    if sum(each.is_rehearsal == is_rehearsal for each in _running.values()) >= MAX_TASKS:
        others = "trials of heavy edits" if is_rehearsal else "renders, imports or exports"
        raise Refusal(f"{MAX_TASKS} {others} are under way. Wait for one, or cancel its job.")
    if on_scene:
        refuse_if_engaged()
    trusted = on_scene and embedded_code.scripts_are_trusted()
    worker = _spare.pop() if _spare and _spare[-1].alive and not with_preferences else Worker(with_preferences)
    folder = pathlib.Path(tempfile.mkdtemp(prefix="patchbay-", dir=bpy.app.tempdir))
    runs_texts = trusted and any(text.use_module for text in bpy.data.texts)
    _running[folder.name] = RunningTask(worker, folder, not with_preferences and not runs_texts, is_rehearsal)
    try:
        scene = _copy_scene(folder / "scene.blend", trusted) if on_scene else None
        if scene and is_rehearsal:
            scene["document"] = ""
        worker.order(task=name, folder=str(folder), scene=scene, arguments={**arguments, **prepare(folder)})
    except BaseException:
        _end(folder.name)
        raise
    return folder.name


def _copy_scene(path: pathlib.Path, trusted: bool) -> dict[str, Any]:
    with in_window():
        scene, layer = bpy.context.scene, bpy.context.view_layer
        snapshots.write(path, {scene, *(text for text in bpy.data.texts if text.use_module)})
    return {
        "path": str(path),
        "name": scene.name,
        "view_layer": layer.name,
        "document": bpy.data.filepath,
        "trusted": trusted,
        "painted": [image.name for image in paint.painted()],
    }


def find(task: str) -> RunningTask:
    if task not in _running:
        raise Refusal("The work was dropped, because Blender lost its link to Patchbay or reloaded its scripts.")
    return _running[task]


@methods.needing(READ_ONLY)
def task_report(request: Request, task: str) -> dict[str, Any]:
    """Say how far it is. Once it has a result, its pictures are attached."""
    found = find(task)
    found.asked_at = time.monotonic()
    alive, report = found.worker.alive, dict(found.worker.report)
    if found.worker.overran is not None:
        return {"result": found.worker.overran}
    if "error" in report:
        raise Refusal(report["error"])
    if "result" not in report and not alive:
        return {"crashed": "\n".join(found.worker.last_output) or "It said nothing."}
    for picture in sorted(found.folder.glob("picture-*")) if "result" in report else ():
        request.attach(picture.read_bytes())
    return report


@methods.needing(READ_ONLY)
def end_task(request: Request, task: str) -> None:
    if task in _running:
        _end(task)


def _halt(task: str) -> None:
    """End unfinished work even while this Blender is busy, and could not answer end_task."""
    found = _running.get(task)
    if found and "result" not in found.worker.report:
        found.worker.kill()


methods.halt = _halt


def _end(task: str) -> None:
    ended = _running.pop(task)
    worker = ended.worker
    if ended.reusable and "result" in worker.report and worker.overran is None and not _spare:
        worker.idle_since = time.monotonic()
        _spare.append(worker)
    else:
        worker.end()
    shutil.rmtree(ended.folder, ignore_errors=True)


def end_all() -> None:
    for task in list(_running):
        _end(task)
    while _spare:
        _spare.pop().end()


def tidy() -> None:
    """End what nobody waits for: without a hub, nobody could even cancel it."""
    if not session.is_connected():
        end_all()
    elif _spare and (time.monotonic() - _spare[0].idle_since > SPARE_SECONDS or not _spare[0].alive):
        _spare.pop().end()
    for task, running in list(_running.items()):
        if running.is_rehearsal and time.monotonic() - running.asked_at > FORGOTTEN_SECONDS:
            _end(task)
