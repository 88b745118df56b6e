"""Puts a light snapshot in the document's place by appending it, which keeps the artist's undo history."""

from __future__ import annotations

import pathlib
from typing import Any

import bpy

from ..errors import Refusal
from .context import tools_kept
from .snapshots import content, forget_library, local_content, show
from .unkeyed import Unkeyed


def swap_in(path: pathlib.Path, facts: dict[str, Any]) -> None:
    try:
        with bpy.data.libraries.load(str(path), link=True) as (offered, _):
            names = {kind: list(getattr(offered, kind, ())) for kind in content() if kind != "libraries"}
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error}") from error
    if not names["scenes"]:
        raise Refusal(f"{path} holds no scene.")

    with tools_kept():
        old = [data for kind, members in content().items() if kind != "libraries" for data in members]
        stand_in = bpy.data.scenes.new("Patchbay is restoring")
        show(stand_in)
        bpy.data.batch_remove(old)
        with bpy.data.libraries.load(str(path)) as (_, wanted):
            for kind, members in names.items():
                if members:
                    setattr(wanted, kind, list(members))
        scene = next((each for each in wanted.scenes if each.name == facts["scene"]), wanted.scenes[0])
        unkeyed = Unkeyed(scene)
        forget_library(path)
        show(scene, facts["view_layer"])
        bpy.data.scenes.remove(stand_in)
    _forget_origin(facts)
    _respell_paths(facts)
    unkeyed.put_back()


def _forget_origin(facts: dict[str, Any]) -> None:
    """Appending notes the snapshot as each data-block's origin."""
    origins = {(kind, name): origin for kind, name, *origin in facts["origins"]}
    for kind, members in local_content().items():
        for data in members:
            origin = data.library_weak_reference
            if origin and not origin.is_property_readonly("filepath"):  # 4.5 and later
                origin.filepath, origin.id_name = origins.get((kind, data.name), ("", origin.id_name))


def _respell_paths(facts: dict[str, Any]) -> None:
    """Appending works each relative path out anew, and the result may hold only on this computer."""
    for kind, name, path in facts["paths"] if facts["document"] == bpy.data.filepath else ():
        data = getattr(bpy.data, kind).get((name, None))
        if data and data.filepath != path:
            setattr(data, "filepath_raw" if kind == "images" else "filepath", path)
