"""The Blender adapter: starts the bridge and pumps it from a timer."""

from __future__ import annotations

import time

import bpy

# Importing declares their methods.
from . import (  # noqa: F401
    assets,
    building,
    code,
    events,
    files,
    handoffs,
    penetration,
    renders,
    undoing,
    viewport,
)

# isort: split
from . import background, overwriting, panel, session

# Blender's data is off limits until start-up ends, and its first draws can take many seconds.
WARM_UP_TICKS = 3
# With nothing to do, Blender sleeps this long between ticks, and no request can wake it.
NAP_SECONDS = 0.005
# How long after a request another is expected.
CONVERSATION_SECONDS = 30

_ticks_to_wait = 0
_ticked_at = 0.0


def start(home: str) -> None:
    global _ticks_to_wait
    stop()
    _ticks_to_wait = WARM_UP_TICKS
    session.begin(home)
    panel.show()
    bpy.app.timers.register(_tick, persistent=True)
    bpy.app.timers.register(_tidy, persistent=True)


def stop() -> None:
    for timer in (_tick, _tidy):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
    panel.hide()
    background.end_all()
    session.end()


def _tick() -> float:
    global _ticks_to_wait, _ticked_at
    if _ticks_to_wait:
        _ticks_to_wait -= 1
        if not overwriting.known_stamp():  # The bridge may have started after the file was opened.
            overwriting.note_opened()
        return 0.02
    bridge = session.bridge or session.connect()
    if time.monotonic() - bridge.served_at < CONVERSATION_SECONDS and _only_napped():
        bridge.await_request(NAP_SECONDS)  # Every other nap is then one that a request ends.
    bridge.pump()
    _ticked_at = time.monotonic()
    if bridge.connected:
        return 0.0
    background.tidy()  # Now, before another hub connects that knows nothing of them.
    return 0.1


def _only_napped() -> bool:
    """Input skips Blender's nap and drawing outlasts it, so work in progress is not slowed."""
    napped = NAP_SECONDS <= time.monotonic() - _ticked_at < 1.2 * NAP_SECONDS
    return napped and not any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)


def _tidy() -> float:
    background.tidy()
    panel.refresh()
    return 0.5
