"""The link to the hub, for the modules that report to it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import bpy

from ..bridge import Bridge
from ..request import READ_ONLY, Request
from .registry import handlers, handles, methods

home = ""
bridge: Bridge | None = None
# The hub says what the artist has chosen. It is for show: each request carries its own.
profile = "unknown"


def begin(patchbay_home: str) -> None:
    global home
    home = patchbay_home
    for event, handler in handlers:
        getattr(bpy.app.handlers, event).append(handler)


def connect(features: Sequence[str] = ()) -> Bridge:
    global bridge
    folders = [bpy.utils.resource_path(kind) for kind in ("USER", "LOCAL", "SYSTEM")]
    folders += [*bpy.utils.script_paths(), bpy.utils.user_resource("CONFIG")]
    bridge = Bridge(
        home,
        methods,
        features,
        host="blender",
        version=".".join(map(str, bpy.app.version)),
        mode="headless" if bpy.app.background else "gui",
        document=bpy.data.filepath,
        startup_folders=[os.path.abspath(folder) for folder in folders if folder],
    )
    return bridge


def end() -> None:
    global bridge
    for event, handler in handlers:
        attached = getattr(bpy.app.handlers, event)
        if handler in attached:
            attached.remove(handler)
    if bridge:
        bridge.stop()
        bridge = None


def is_connected() -> bool:
    return bool(bridge and bridge.connected)


@handles("load_post", "save_post")
def _let_blender_catch_up(*_: Any) -> None:
    """Blender marks the file as saved only after this tick, which would hide any edit that came before then."""
    if bridge:
        bridge.end_turn()


def emit(event: str, **data: Any) -> None:
    if bridge:
        bridge.emit(event, **data)


@methods.needing(READ_ONLY)
def show_profile(request: Request, name: str) -> None:
    global profile
    profile = name
