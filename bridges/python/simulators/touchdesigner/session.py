"""The application: its td module, project, clock and frame loop."""

from __future__ import annotations

import json
import os
import pathlib
import re
import sys
import time
import traceback
import types
from typing import Any, Callable

from . import facts, operators
from .components import COMP, freeze
from .parameters import Par, ParMode
from .undo import history, on_main_thread, tdError

LICENCES = {"": "Commercial", "commercial": "Commercial", "noncommercial": "Non-Commercial", "pro": "Pro"}


class Timeline:
    def __init__(self) -> None:
        self.play, self.rate, self.tempo = True, 60.0, 120.0
        self.start = self.rangeStart = 1
        self.end = self.rangeEnd = 600
        self._frame = 1.0

    seconds = property(lambda self: (self._frame - 1) / self.rate)

    @property
    def frame(self) -> float:
        return self._frame

    @frame.setter
    def frame(self, frame: float) -> None:  # It wraps into the range without a word.
        self._frame = self.rangeStart + (frame - self.rangeStart) % (self.rangeEnd - self.rangeStart + 1)


class Project:
    def __init__(self, root: COMP) -> None:
        self.folder, self.name = os.path.expanduser("~/Desktop"), "NewProject.1.toe"
        self.cookRate, self.realTime, self.saveTime = 60.0, True, ""
        self._root = root

    def load(self, path: str) -> None:
        file = pathlib.Path(self.folder, path)
        self._root.replace_children(json.loads(file.read_bytes()), keeping=("sys", "ui"))
        self.folder, self.name, self.saveTime = str(file.parent), file.name, time.ctime(file.stat().st_mtime)
        sys.modules["td"].ui.panes[0].owner = self._root.op("project1") or self._root
        history.clear()
        history.is_dirty = False

    def save(self, path: str = "") -> bool:
        file = pathlib.Path(self.folder, path or self.name)
        if path and file.exists():
            raise tdError("The real one would now block on a dialog that asks whether to overwrite.")
        file.write_text(json.dumps(freeze(self._root)), encoding="utf-8")
        self.folder, self.name, self.saveTime = str(file.parent), file.name, time.ctime()
        history.is_dirty = False
        numbered = re.fullmatch(r"(.*)\.(\d+)\.toe", file.name)
        if numbered and not path:  # It also writes the file without a number, and then goes by the next number.
            file.with_name(numbered[1] + ".toe").write_bytes(file.read_bytes())
            self.name = f"{numbered[1]}.{int(numbered[2]) + 1}.toe"
        return True


class Session:
    def __init__(self, version: str, variant: str) -> None:
        licence = LICENCES.get(variant.lower().replace("-", ""))
        if not licence or not version[:4].isdigit():
            raise SystemExit("Give a version such as 2025.32460, and a variant of commercial, noncommercial or pro.")
        facts.load(int(version[:4]))
        # Tests replace this: a minimised TouchDesigner runs no frames.
        self.minimised: Callable[[], bool] = lambda: False
        self._runs: list[list[Any]] = []
        self.root = root = COMP("baseCOMP", "", None)
        self.timeline = Timeline()
        self.td: Any = types.ModuleType("td")
        home = os.path.expanduser("~")

        def op(path: str) -> Any:
            return root.op(path)

        shared = {
            "root": root,
            "project": Project(root),
            "absTime": types.SimpleNamespace(frame=0, seconds=0.0),
            "licenses": types.SimpleNamespace(type=licence),
        }
        operators.names.update(shared, timeline=self.timeline)
        editor = types.SimpleNamespace(owner=self._furnish(), type=types.SimpleNamespace(name="NETWORKEDITOR"))
        vars(op)["TDResources"] = root.op("/sys/TDResources")
        chosen = {"general.startupfilemode": 0, "general.startupfilename": ""}
        kinds = {name: type(name, (), {}) for name in facts.parameters}
        vars(self.td).update(
            **shared,
            **kinds,
            op=op,
            run=self.run,
            Par=Par,
            tdError=tdError,
            simulator=self,
            families={family: [kinds[name] for name in kinds if name.endswith(family)] for family in facts.FAMILIES},
            ui=types.SimpleNamespace(undo=history, panes=[editor], performMode=False, status="", preferences=chosen),
            app=types.SimpleNamespace(
                build=version,
                version="099",
                osName=sys.platform,
                power=True,
                installFolder=os.path.join(home, "TouchDesigner"),
                configFolder=os.path.join(home, "TouchDesigner", "Config"),
                preferencesFolder=os.path.join(home, "Derivative", "TouchDesigner099"),
                paletteFolder=os.path.join(home, "TouchDesigner", "Samples", "Palette"),
                userPaletteFolder=os.path.join(home, "Documents", "Derivative", "Palette"),
            ),
        )
        history.is_dirty = False
        sys.modules["td"] = self.td
        # ParMode is missing from td. Only __main__ has everything.
        public = {name: value for name, value in vars(self.td).items() if name[0] != "_"}
        vars(sys.modules["__main__"]).update(public, ParMode=ParMode)

    def _furnish(self) -> COMP:
        self.root.create("baseCOMP", "sys").create("baseCOMP", "TDResources")
        self.root.create("baseCOMP", "ui").create("nullTOP", "unwired").cook()  # Its own networks have errors too.
        self.root.create("baseCOMP", "local")
        self.root.create("windowCOMP", "perform").par.winop = "project1"
        return self.root.create("containerCOMP", "project1")

    def run(self, script: str, *args: Any, delayFrames: int = 0, delayRef: Any = None) -> None:
        on_main_thread()
        self._runs.append([delayFrames, delayRef is self.td.op.TDResources, script, args])

    def play(self, keep_going: Callable[[], bool]) -> None:
        while keep_going():
            started = time.monotonic()
            if self.td.app.power and not self.minimised():
                self._frame()
            time.sleep(max(0.0, started + 1 / self.td.project.cookRate - time.monotonic()))

    def _frame(self) -> None:
        if self.timeline.play:
            self.timeline.frame += 1
            self.td.absTime.frame += 1
            self.td.absTime.seconds += 1 / self.timeline.rate
        waiting, self._runs = self._runs, []
        for run in waiting:
            _, independent, script, args = run
            run[0] -= self.timeline.play or independent
            if run[0] > 0:
                self._runs.append(run)
                continue
            try:
                exec(script, {**vars(sys.modules["__main__"]), "args": args})
            except Exception:
                traceback.print_exc()
            history.close_all()
