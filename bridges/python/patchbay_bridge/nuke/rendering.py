"""Renders Writes, and single frames of any node."""

from __future__ import annotations

import os
import re
import tempfile
from typing import Any, Callable

import nuke

from ..errors import Cancelled, Failure, Refusal, counted, unknown, with_article
from ..request import READ_ONLY, SAFE, Request
from . import allowed, edition, safety
from .finding import find_group, find_node, group_name
from .history import refuse_if_rendering, without_callbacks
from .reading import menu_entries
from .registry import methods
from .scratch import scratch_nodes

MAX_FRAMES = 1_000_000
RENDER_CALLBACKS = ("beforeRender", "beforeFrameRender", "afterFrameRender", "afterRender", "renderProgress")
_WHOLE_RANGE_EXTENSIONS = allowed.MOVIE_EXTENSIONS | {"abc", "fbx", "usd", "usda", "usdc", "usdz"}
_PADDING = re.compile(r"#+|%(\d*)d")


def _files(pattern: str, first: int, last: int) -> set[str]:
    def numbered(frame: int) -> str:
        return _PADDING.sub(lambda it: str(frame).zfill(len(it[0]) if it[1] is None else int(it[1] or 0)), pattern)

    frames = map(numbered, range(first, last + 1))
    return {path.replace("%V", view).replace("%v", view[:1]) for path in frames for view in nuke.views()}


def _checked_files(request: Request, pattern: str, first: int, last: int) -> set[str]:
    if not os.path.isabs(pattern):
        pattern = os.path.abspath(os.path.join(nuke.root()["project_directory"].value(), pattern))
    files = _files(pattern, first, last)
    if first != last and not _PADDING.search(pattern) and safety.extension(pattern) not in _WHOLE_RANGE_EXTENSIONS:
        raise Refusal(f"{pattern} has no frame number, so each frame would overwrite the last. Put #### in its name.")
    one_of_each_folder = {os.path.dirname(path): path for path in files}
    for path in {*one_of_each_folder.values(), *filter(os.path.islink, files)}:
        safety.output_file(request, path)
    return files


@methods.needing(SAFE)
def render(
    request: Request, write_node: str, first_frame: int | None = None, last_frame: int | None = None
) -> dict[str, Any]:
    node, root = find_node(write_node), nuke.root()
    if node.Class() not in allowed.WRITERS:
        raise Refusal(f"{write_node} is {with_article(node.Class())}, not a Write.")
    if not node.inputs() or node["disable"].toScript() == "true":
        raise Refusal(f"{write_node} is {'disabled' if node.inputs() else 'not connected'}, so it would write nothing.")
    limited = node.knob("use_limit") is not None and node["use_limit"].value()
    own_first, own_last = (node["first"], node["last"]) if limited else (root["first_frame"], root["last_frame"])
    first = int(own_first.value()) if first_frame is None else first_frame
    last = int(own_last.value()) if last_frame is None else last_frame
    if not 0 <= last - first < MAX_FRAMES:
        raise Refusal(f"Frames {first} to {last} are not a range of 1 to {MAX_FRAMES} frames.")
    in_proxy = node.knob("proxy") is not None and root["proxy"].value()
    typed = node["proxy" if in_proxy else "file"].getText()
    if not typed:
        raise Refusal(f"{write_node} has no {'proxy file, and the script is in proxy mode' if in_proxy else 'file'}.")
    action = f"render frames {first}-{last} of {write_node} to {typed}"
    if "[" in typed:  # The artist's own TCL runs only as part of the render.
        request.confirm(f"{action}, overwriting any files there (the path holds TCL, so they were not counted)")
    files = _checked_files(request, nuke.filename(node), first, last)
    request.confirm(f"{action}, overwriting {counted(sum(map(os.path.exists, files)), 'existing file')}")
    for folder in {os.path.dirname(path) for path in files}:
        os.makedirs(folder, exist_ok=True)
    _execute_with_progress(request, node, first, last)
    written = sum(map(os.path.exists, files))
    return {"file": nuke.filename(node), "first_frame": first, "last_frame": last, "files": written}


def _execute_with_progress(request: Request, node: Any, first: int, last: int) -> None:
    """One execute for all frames: a movie needs that, and the studio's before and after callbacks run once."""
    refuse_if_rendering()
    done, total = 0, last - first + 1

    def frame_done() -> None:
        nonlocal done
        done += 1
        try:
            request.progress(min(done / total, 1), f"Rendered {done} of {total} frames")
        except Cancelled:
            nuke.cancel()

    nuke.addAfterFrameRender(frame_done, nodeClass=node.Class())
    try:
        nuke.execute(node, first, last)
    except RuntimeError as error:
        raise Failure(f"The render stopped after {done} of {total} frames: {error}") from None
    finally:
        nuke.removeAfterFrameRender(frame_done, nodeClass=node.Class())


class _Chain:
    """Scratch nodes, each fed by the last."""

    def __init__(self, make: Callable[[str], Any], source: Any) -> None:
        self._make, self.end = make, source

    def add(self, kind: str, **knobs: Any) -> Any:
        node = self._make(kind)
        if not node.setInput(0, self.end):
            raise Refusal(f"{self.end.fullName()} puts out no 2D picture. Look at a node that renders or flattens it.")
        for name, value in knobs.items():
            node[name].setValue(value)
        self.end = node
        return node


def _show_layer(chain: _Chain, layer: str) -> None:
    layers = {channel.partition(".")[0] for channel in chain.end.channels()}
    if layer == "alpha":
        chain.add("Expression", expr0="a", expr1="a", expr2="a")
    elif layer in layers - {"rgba"}:
        chain.add("Shuffle2", in1=layer)
    elif layer not in ("rgb", "rgba"):
        raise unknown("layer", layer, ["rgb", "alpha", *layers])


def _for_display(chain: _Chain) -> dict[str, Any]:
    """Apply the viewer's look, and return the colour knobs for the Write."""
    root = nuke.root()
    if root["colorManagement"].value() != "OCIO":
        return {"colorspace": "sRGB"}
    display = chain.add("OCIODisplay", colorspace=root["workingSpaceLUT"].value())
    window = None if edition.LIMITED else nuke.activeViewer()
    chosen = re.fullmatch(r"(.+) \((.+)\)", window.node()["viewerProcess"].value()) if window else None
    for name, entry in (("display", chosen[2]), ("view", chosen[1])) if chosen else ():
        if entry in menu_entries(display[name]):
            display[name].setValue(entry)
    return {"raw": True}


def _write_frame(node: Any, path: str, frame: int, layer: str, max_size: int | None) -> dict[str, Any]:
    if node.Class() in ("Root", "Viewer", "StickyNote", "BackdropNode"):
        raise Refusal(f"A {node.Class()} has no picture. Name a node that makes one.")
    file_type = {"jpg": "jpeg"}.get(safety.extension(path), safety.extension(path))
    with scratch_nodes(find_group(group_name(node))) as make, without_callbacks(*RENDER_CALLBACKS):
        chain = _Chain(make, node)
        if node.Class().startswith("Deep") and not node.Class().startswith("DeepToImage"):
            chain.add("DeepToImage2")
        size = {"width": chain.end.width(), "height": chain.end.height()}
        _show_layer(chain, layer)
        if max_size:
            shape = size["width"] * chain.end.format().pixelAspect(), size["height"]
            width, height = (max(1, round(side * min(1, max_size / max(shape)))) for side in shape)
            chain.add("Reformat", type="to box", box_fixed=True, box_width=width, box_height=height, resize="distort")
        colour = {"raw": True} if file_type == "exr" else _for_display(chain)
        channels = "rgb" if max_size or file_type == "jpeg" else "rgba"
        write = chain.add("Write", file=path, proxy=path, file_type=file_type, channels=channels, **colour)
        for name in RENDER_CALLBACKS:  # A studio's knob defaults may have filled them.
            write[name].setValue("")
        try:
            nuke.execute(write, frame, frame)
        except RuntimeError as error:
            raise Failure(f"Nuke could not render {node.fullName()} at frame {frame}: {error}") from None
    return {"node": node.fullName(), "frame": frame, **size}


@methods.needing(READ_ONLY)
def preview(
    request: Request, node_name: str, max_size: int, layer: str = "rgb", frame: int | None = None
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="patchbay-") as folder:
        path = os.path.join(folder, "preview.png").replace("\\", "/")
        facts = _write_frame(find_node(node_name), path, nuke.frame() if frame is None else frame, layer, max_size)
        with open(path, "rb") as file:
            request.attach(file.read())
    return facts


@methods.needing(SAFE)
def export_frame(
    request: Request, node_name: str, file_path: str, layer: str = "rgb", frame: int | None = None
) -> dict[str, Any]:
    node, frame = find_node(node_name), nuke.frame() if frame is None else frame
    path = safety.output_file(request, file_path)
    if safety.extension(path) not in ("png", "exr", "jpg", "jpeg") or re.search(r"[\[$#%]", path):
        raise Refusal(f"Give one .png, .exr or .jpg file, with no [, $, # or % in its path, unlike {path}.")
    request.confirm(f"render {node_name} to {safety.describe_target(path, os.path.exists(path))}")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return {"path": path, **_write_frame(node, path, frame, layer, None)}


@methods.needing(READ_ONLY)
def sample(request: Request, node_name: str, x: float, y: float, layer: str = "rgba") -> dict[str, float]:
    node = find_node(node_name)
    channels = [channel for channel in node.channels() if channel.partition(".")[0] == layer]
    if not channels:
        raise unknown(f"layer in {node_name} named", layer, {each.partition(".")[0] for each in node.channels()})
    return {channel: round(node.sample(channel, x + 0.5, y + 0.5), 6) for channel in channels}
