"""Previews and final renders. The second Blender makes both; this side measures the scene and vets the work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import gpu

from ..errors import Refusal
from ..request import READ_ONLY, SAFE, Request
from . import background, embedded_code, outputs
from .context import in_window
from .extents import extents
from .finding import with_descendants
from .registry import methods
from .worker.task import find_camera, render_size

SOFTWARE_GPUS = ("llvmpipe", "softpipe", "swiftshader", "basic render")


@methods.needing(READ_ONLY)
def subject_boxes(request: Request, names: Sequence[str] = ()) -> list[list[float]]:
    """Return the world boxes of the named objects and their children, or of everything."""
    with in_window():
        chosen, visible = with_descendants(names), extents()
    boxes = [box for obj, box in visible.items() if not names or obj in chosen]
    if names and not boxes:
        raise Refusal(f"{', '.join(names[:10])}: nothing to see, as they are hidden or have no geometry.")
    return [box for box in boxes if math.isfinite(sum(box))]


@methods.needing(READ_ONLY)
def start_preview(request: Request, arguments: dict[str, Any]) -> str:
    with in_window():
        if "camera" in arguments["views"][0]:
            find_camera(arguments["views"][0]["camera"])
    return background.start("preview", {**arguments, "use_gpu": arguments["use_gpu"] and _has_gpu()}, on_scene=True)


def _has_gpu() -> bool:
    """Without one, EEVEE takes far longer than Cycles. Under -b there is no way to ask."""
    return not bpy.app.background and not any(name in gpu.platform.renderer_get().lower() for name in SOFTWARE_GPUS)


@methods.needing(READ_ONLY)
def render_plan(
    request: Request, camera_name: str, file_outputs: bool, path: str = "", width: int = 0, height: int = 0
) -> dict[str, Any]:
    """Refuse a render that would run code or write where it may not, and give the scene's own settings."""
    with in_window():
        scene, camera = bpy.context.scene, find_camera(camera_name)
    scripts = [*embedded_code.freestyle_scripts(only_enabled=True), *embedded_code.camera_scripts()]
    if any(getattr(getattr(each, "cycles", None), "shading_system", False) for each in bpy.data.scenes):
        scripts += embedded_code.shader_scripts()
    if scripts:
        embedded_code.admit(request, "Rendering", scripts)
    render = scene.render
    written = _file_outputs(request) if file_outputs and render.use_compositing else {}
    return {
        "path": outputs.expanded(path, scene, camera, render_size(render, width, height)),
        "camera": camera.name,
        "format": render.image_settings.file_format,
        "frame": scene.frame_current,
        "frame_start": scene.frame_start,
        "frame_end": scene.frame_end,
        "frame_step": scene.frame_step,
        "output_folders": {key: each["folder"] for key, each in written.items()},
        "file_outputs": written,
    }


def _file_outputs(request: Request) -> dict[str, Any]:
    """Return where each File Output node really writes."""
    written = {}
    for key, (owner, node) in embedded_code.file_output_nodes().items():
        try:
            written[key] = outputs.file_output_paths(request, node)
        except Refusal as refusal:
            raise Refusal(
                f"The File Output node {node.name!r} in {owner.name!r} may not write: {str(refusal).rstrip('.')}. "
                "Pass file_outputs: false to render without such nodes."
            ) from None
    return written


@methods.needing(SAFE)
def start_render(request: Request, arguments: dict[str, Any]) -> str:
    # The artist's preferences hold their graphics cards and render engines.
    return background.start("render", checked(request, arguments), on_scene=True, with_preferences=True)


def checked(request: Request, render: dict[str, Any]) -> dict[str, Any]:
    """Refuse a render as render_plan does. Return its arguments, with the paths that File Output nodes may use."""
    paths = render_plan(request, render["camera_name"], render["file_outputs"])["file_outputs"]
    request.writable(next(iter(render["files"].values())))
    return {**render, "output_paths": paths}
