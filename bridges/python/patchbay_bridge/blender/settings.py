"""Any property by its path, and the render settings by plain names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import bpy

from ..errors import Refusal
from . import compat
from .describe import plain
from .editing import operations
from .journal import Edit
from .paths import Slot, parse
from .targets import find_targets, name_of
from .values import set_path, set_props

SIMPLE = re.compile(r"color|location|scale|pass_index|display_type|hide_(render|viewport)|(show|visible|lock)_\w+")


@operations.declare
def set_(edit: Edit, props: dict[str, Any] | None = None, target: str = "", objects: Sequence[str] = ()) -> None:
    # By type of object: the values that the first was given, and how they read back.
    repeated: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
    for root in edit.many(objects) + (find_targets(edit, target) if target or not objects else []):
        is_plain = isinstance(root, bpy.types.Object) and not (root.animation_data or root.override_library)
        if is_plain and root.type in repeated:
            values, shown = repeated[root.type]
            edit.touch(root)
            for field, value in values.items():
                edit.put(root, field, value)
            edit.note("set", {"target": root.name, **shown})
            continue
        name = name_of(root)
        slots = set_props(edit, root, props)
        _read_back(edit, name, slots)
        if is_plain and slots.keys() == (props or {}).keys() and all(_repeats(root, each) for each in slots.values()):
            repeated[root.type] = {each.name: each.whole() for each in slots.values()}, _shown(slots)


def _repeats(obj: Any, slot: Slot) -> bool:
    """Whether any object of this type would take the same value, with nothing more to check."""
    return slot.place.get() == obj and slot.index < 0 and not slot.custom and bool(SIMPLE.fullmatch(slot.name))


def _shown(slots: dict[str, Slot]) -> dict[str, Any]:
    return {path: plain(slot.get()) for path, slot in slots.items()}


def _read_back(edit: Edit, name: str, slots: dict[str, Slot]) -> None:
    edit.note("set", {"target": name, **_shown(slots)})


@operations.declare
def render(
    edit: Edit,
    resolution: Sequence[int] | None = None,
    frame_range: Sequence[int] | None = None,
    samples: int | None = None,
    props: dict[str, Any] | None = None,
    engine: str | None = None,
    camera: str | None = None,
    fps: float | None = None,
    transparent: bool | None = None,
    format: str | None = None,
    output: str | None = None,
    view_transform: str | None = None,
    exposure: float | None = None,
    frame: int | None = None,
) -> None:
    scene = bpy.context.scene
    by_path = {
        "render.engine": engine,
        "camera": camera,
        "render.film_transparent": transparent,
        "render.image_settings.file_format": format,
        "render.filepath": output,
        "view_settings.view_transform": view_transform,
        "view_settings.exposure": exposure,
        "frame_current": frame,
    }
    values: dict[str, Any] = {path: value for path, value in by_path.items() if value is not None}
    if resolution:
        values.update(zip(("render.resolution_x", "render.resolution_y"), resolution, strict=True))
        values["render.resolution_percentage"] = 100
    if frame_range:
        if frame_range[0] > frame_range[1]:
            raise Refusal("frame_range must not end before it starts.")
        values.update(frame_start=frame_range[0], frame_end=frame_range[1])
    if fps:
        values.update({"render.fps": round(fps), "render.fps_base": round(fps) / fps})
    if samples:
        values["eevee.taa_render_samples"] = samples
        if hasattr(scene, "cycles"):
            values["cycles.samples"] = samples
    if str(engine).upper() == "CYCLES" and hasattr(scene, "cycles") and not compat.can_denoise():
        values["cycles.use_denoising"] = False
    slots = {path: slot for path, value in values.items() if (slot := set_path(edit, scene, parse(path), value))}
    if camera is not None and scene.camera and scene.camera.type != "CAMERA":
        raise Refusal(f"{scene.camera.name!r} is not a camera.")
    _read_back(edit, "scene", {**slots, **set_props(edit, scene, props)})
