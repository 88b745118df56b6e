"""The TouchDesigner adapter: starts the bridge and pumps it once a frame. It adds no node and opens no port."""

from __future__ import annotations

import os
import traceback
from typing import Callable

import td

from ..bridge import Bridge
from . import (  # noqa: F401  They declare methods.
    catalogue,
    code,
    controls,
    handoffs,
    pictures,
    presets,
    project,
    reading,
    tasks,
)
from .documents import document
from .events import changes
from .registry import methods, running

# Half a frame at 60 a second. A request that has begun always runs to its end.
FRAME_BUDGET_SECONDS = 0.008

_armed: Callable[[], None] | None = None


def start(home: str, simulated: bool = False) -> None:
    """Safe to call again, as each project's loader does: there is only ever one bridge and one pump."""
    global _armed
    if running.bridge is None:
        folders = (td.app.installFolder, td.app.preferencesFolder, td.app.userPaletteFolder)
        running.home = home
        running.bridge = Bridge(
            home,
            methods,
            host="touchdesigner",
            version=str(td.app.build),
            edition=str(td.licenses.type),
            mode="gui",
            simulated=simulated,
            document=document(),
            startup_folders=[os.path.abspath(folder) for folder in folders if folder],
        )

    changes.check_file()

    def tick() -> None:
        if _armed is tick:
            _next_frame(tick)
            _work()

    # Opening another project may or may not have ended the old pump.
    _armed = tick
    _next_frame(tick)


def stop() -> None:
    global _armed
    _armed = None
    tasks.end_all()
    if running.bridge:
        running.bridge.stop()
        running.bridge = None


def _next_frame(tick: Callable[[], None]) -> None:
    # TDResources has a clock of its own, which runs while the timeline is paused.
    td.run("args[0]()", tick, delayFrames=1, delayRef=td.op.TDResources)


def _work() -> None:
    try:
        changes.check_file()  # A request must find the hub knowing which project it is for.
        running.bridge.pump(FRAME_BUDGET_SECONDS)
        tasks.advance()
    except Exception:
        traceback.print_exc()
