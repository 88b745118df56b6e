"""Reports what happens in the script. An exception in a callback could stop the artist from saving, so none escapes."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

import nuke

from ..bridge import Bridge
from ..errors import Refusal
from . import edition
from .finding import script_path
from .history import script
from .registry import methods

# Nuke reports these as knobs, but they are no change to the script.
NOT_CHANGES = {"showPanel", "hidePanel", "selected", "xpos", "ypos"}

_bridge: Bridge | None = None
_muted = 0
# Loading or closing a script creates or destroys every node in it.
_swapping = False
# The file that the hub knows the script by.
_path = ""
# Nuke calls back before it has read or written the file, so these wait until the main thread is free again.
_waiting: dict[str, None] = {}


@contextlib.contextmanager
def muted() -> Iterator[None]:
    global _muted
    _muted += 1
    try:
        yield
    finally:
        _muted -= 1


def report_script() -> None:
    """Tell the hub which script is open, and whether it was loaded or saved meanwhile."""
    global _swapping, _path
    _swapping = False
    if _bridge:
        path = script_path()
        if "script_loaded" in _waiting:
            _note_loaded()
        _path = path
        _bridge.describe(document=path)
        for name in _waiting:
            _bridge.emit(name, path=path)
    _waiting.clear()


def _node_event(name: str) -> Callable[[], None]:
    def report() -> None:
        with contextlib.suppress(Exception):  # Half-loaded and deleted nodes raise.
            if not _bridge or _muted or _swapping or not _bridge.connected:
                return
            data: dict[str, Any] = {"knob": nuke.thisKnob().name()} if name == "knob_changed" else {}
            if data.get("knob") not in NOT_CHANGES:
                node = nuke.thisNode()
                if node.Class() != "Root" or data:
                    _bridge.emit(name, node=node.fullName(), node_class=node.Class(), **data)

    return report


def _closing() -> None:
    global _swapping, _path
    _swapping = True
    if not script.is_restoring:
        _path = ""
        with contextlib.suppress(Exception):
            script.describe(document=script_path())  # No call may have come since it was saved.
            script.opened("")


def _loading() -> None:
    global _swapping
    _swapping = True
    if not script.is_restoring:
        _waiting["script_loaded"] = None
        with contextlib.suppress(Exception):
            _note_loaded()


def _note_loaded() -> None:
    global _path
    if script_path() != _path:
        _path = script_path()
        script.opened(_path)


def _saving() -> None:
    _waiting["script_saved"] = None
    with contextlib.suppress(Exception):  # The history follows each name, even if no call comes between two.
        script.describe(document=script_path())


_SCRIPT_CALLBACKS = {"OnScriptLoad": _loading, "OnScriptSave": _saving, "OnScriptClose": _closing}


def _declare_node_event(name: str, kind: str) -> None:
    """Nuke calls these for every node and knob, so they are installed only while someone subscribes."""
    report = _node_event(name)

    def install() -> None:
        if edition.LIMITED:
            raise Refusal(f"Each would use up one of the 10 node look-ups that Nuke {edition.NAME} allows Python.")
        getattr(nuke, "add" + kind)(report)

    methods.events.declare(name, start=install, stop=lambda: getattr(nuke, "remove" + kind)(report))


_declare_node_event("node_created", "OnCreate")
_declare_node_event("node_deleted", "OnDestroy")
_declare_node_event("knob_changed", "KnobChanged")
methods.events.declare("script_loaded", "script_saved")


def start(bridge: Bridge) -> None:
    global _bridge
    _bridge = bridge
    for kind, callback in _SCRIPT_CALLBACKS.items():
        getattr(nuke, "add" + kind)(callback)


def stop() -> None:
    global _bridge
    _bridge = None
    for kind, callback in _SCRIPT_CALLBACKS.items():
        getattr(nuke, "remove" + kind)(callback)
