"""Connects this project to Patchbay, on computers that have it. Elsewhere it does nothing. It is safe to delete."""

import os
import sys


def connect() -> None:
    if sys.platform == "win32":
        settings = os.environ.get("LOCALAPPDATA", "")
    elif sys.platform == "darwin":
        settings = os.path.expanduser("~/Library/Application Support")
    else:
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    script = os.path.join(settings, "Derivative", "TouchDesigner099", "patchbay_start.py")
    if os.path.isabs(script) and os.path.isfile(script):
        with open(script, "rb") as file:
            exec(compile(file.read(), script, "exec"), {})


def onStart() -> None:
    connect()


def onCreate() -> None:
    connect()


def onExit() -> None:
    """Tells quitting from a crash."""
    bridge = sys.modules.get("patchbay_bridge.touchdesigner")
    if bridge:
        bridge.stop()
