"""Code that a .blend file carries, and whether it may run."""

from __future__ import annotations

import fnmatch
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import bpy

from .. import trust
from ..request import NO_GRANT, RAW_PYTHON, TRUSTED_FOLDERS, Request
from .compat import compositor_tree
from .context import all_data
from .registry import handles

# Whether Patchbay opened the document with its scripts on or off. None if the artist opened it.
_opened_with_scripts: bool | None = None


class Code(NamedTuple):
    owner: Any
    what: str
    text: str
    remove: Callable[[], object]


def find_code() -> list[Code]:
    """List all code in the open file, without evaluating any of it."""
    return [*self_starting_code(), *shader_scripts(), *camera_scripts(), *freestyle_scripts()]


def self_starting_code() -> Iterator[Code]:
    """Yield what Blender's auto-run switch governs."""
    for text in bpy.data.texts:
        if text.use_module:
            yield Code(
                text,
                f"the registered text {text.name!r}",
                text.as_string(),
                partial(setattr, text, "use_module", False),
            )
    for data in all_data():
        tree = getattr(data, "node_tree", None)
        for owner in (data, tree) if tree and tree.is_embedded_data else (data,):
            drivers: Any = getattr(getattr(owner, "animation_data", None), "drivers", ())
            for curve in drivers:
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    what = f"a Python driver on {data.name!r} ({curve.data_path})"
                    yield Code(data, what, curve.driver.expression, partial(drivers.remove, curve))


def shader_scripts() -> Iterator[Code]:
    for owner, tree in node_trees():
        for node in tree.nodes:
            if node.bl_idname == "ShaderNodeScript":
                yield Code(
                    owner,
                    f"an OSL script node in {owner.name!r}",
                    _source(node.script, node.filepath),
                    partial(tree.nodes.remove, node),
                )


def camera_scripts() -> Iterator[Code]:
    """These run even where OSL shading is off."""
    for camera in bpy.data.cameras:
        if camera.type == "CUSTOM":
            source = _source(camera.custom_shader, camera.custom_filepath)
            yield Code(camera, f"the OSL camera {camera.name!r}", source, partial(setattr, camera, "type", "PERSP"))


def freestyle_scripts(only_enabled: bool = False) -> Iterator[Code]:
    for scene in bpy.data.scenes:
        for layer in scene.view_layers:
            settings = getattr(layer, "freestyle_settings", None)
            enabled = settings and scene.render.use_freestyle and layer.use_freestyle
            if settings and settings.mode == "SCRIPT" and (enabled or not only_enabled):
                source = "\n".join(_source(module.script) for module in settings.modules)
                yield Code(
                    scene, f"Freestyle scripts in {scene.name!r}", source, partial(setattr, settings, "mode", "EDITOR")
                )


def _source(text: Any, path: str = "") -> str:
    return "\n".join(filter(None, (text and text.as_string(), path and f"(from the file {path})")))


def excerpts(found: list[Code]) -> list[tuple[str, str]]:
    """Return code as the artist is shown it. It can import or run any text in the file, so those come too."""
    shown = [(code.what, code.text) for code in found]
    known = {code.text for code in found}
    others = [(f"the text {text.name!r}", text.as_string()) for text in bpy.data.texts] if found else []
    return trust.within_reason(shown + [(name, text) for name, text in others if text not in known])


def _importable_texts() -> set[str]:
    return {text.as_string() for text in bpy.data.texts if text.name.endswith(".py")}


def admit(request: Request, doing: str, found: list[Code]) -> None:
    """Refuse to make use of the open file's code, unless it is from a trusted folder or the artist has read it."""
    if not trust.own_code.is_trusted(request) and not request.has_profile(RAW_PYTHON):
        what, shown = f"{doing} {in_words([code.what for code in found])}", excerpts(found)
        folder = os.path.dirname(os.path.realpath(bpy.data.filepath)) if bpy.data.filepath else ""
        grant = TRUSTED_FOLDERS if folder and not request.trusts(bpy.data.filepath) else NO_GRANT
        request.need(grant, what, repr((doing, shown)), shown, folder if grant else "")


def node_trees() -> Iterator[tuple[Any, Any]]:
    """Yield every node tree once, with the data-block that people know it by."""
    data = bpy.data
    yield from ((group, group) for group in data.node_groups)
    for owners in (data.materials, data.worlds, data.lights, data.linestyles, data.textures):
        yield from ((owner, owner.node_tree) for owner in owners if owner.node_tree)
    for scene in data.scenes:
        tree = compositor_tree(scene)
        if tree and tree.is_embedded_data:
            yield scene, tree


def file_output_nodes() -> dict[str, tuple[Any, Any]]:
    """Return each with its owner, by a name that it has in a copy of the file too."""
    return {
        repr((tree.is_embedded_data, owner.name_full, node.name)): (owner, node)
        for owner, tree in node_trees()
        if tree.type == "COMPOSITING"
        for node in tree.nodes
        if node.type == "OUTPUT_FILE" and not node.mute
    }


def in_words(found: list[str]) -> str:
    return "; ".join(found[:5]) + (f"; and {len(found) - 5} more" if len(found) > 5 else "")


def note_opened(with_scripts: bool) -> None:
    global _opened_with_scripts
    _opened_with_scripts = with_scripts


@handles("load_pre")
def _forget_how_it_was_opened(*_: Any) -> None:
    global _opened_with_scripts
    _opened_with_scripts = None


def scripts_are_trusted() -> bool:
    """Whether the document's own drivers and texts run here. Blender does not say, so in doubt the answer is no."""
    if bpy.app.autoexec_fail:
        return False
    if _opened_with_scripts is not None:
        return _opened_with_scripts
    if {"-Y", "--disable-autoexec"} & set(sys.argv):
        return False
    if {"-y", "--enable-autoexec"} & set(sys.argv):
        return True
    preferences, document = bpy.context.preferences, os.path.normcase(bpy.data.filepath)
    return preferences.filepaths.use_scripts_auto_execute and not any(
        fnmatch.fnmatch(document, each.path) if each.use_glob else document.startswith(os.path.normcase(each.path))
        for each in preferences.autoexec_paths
        if each.path
    )


trust.own_code.document = lambda: bpy.data.filepath
trust.own_code.find = lambda: {code.text for code in find_code()} | _importable_texts()
