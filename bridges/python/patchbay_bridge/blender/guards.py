"""What a data path or a node may reach. Blender has many ways to run code or write files through plain properties."""

from __future__ import annotations

import re
from typing import Any

import bpy

from ..errors import Refusal
from ..request import INSTALLED_TOOLS, RAW_PYTHON, Request
from .outputs import check_file_name, output_path

# Text is the only kind of value that can hold code or a path, so safe sets just the properties known to be labels.
PLAIN_TEXT = re.compile(
    r"name|label|body|string|value|default_value|description|family|lightgroup|matte_id|stamp_note_text|parent_bone"
    r"|uv_map|uv_layer|bone_from|bone_to|\w*subtarget|\w*vertex_group\w*|\w*(attribute|layer|aov|grid|color)_name"
)
# Their names become part of a file's name.
NAMES_A_FILE = {"PointCache", "PointCacheItem", "SceneRenderView"}
OUTPUT_PATHS = {
    ("RenderSettings", "filepath"),
    ("CompositorNodeOutputFile", "base_path"),
    ("CompositorNodeOutputFile", "directory"),
}
# These are joined to an output path.
FILE_NAMES = {
    ("NodeOutputFileSlotFile", "path"),
    ("NodeOutputFileSlotLayer", "name"),
    ("NodeCompositorFileOutputItem", "name"),
    ("CompositorNodeOutputFile", "file_name"),
    ("SceneRenderView", "file_suffix"),
}
CODE_HOLDERS = {"Driver", "DriverVariable", "DriverTarget", "FreestyleModuleSettings", "ShaderNodeScript"}
CODE_SWITCHES = {"shading_system", "export_manta_script", "custom_mode"}
NODE_FAMILIES = re.compile(
    r"(Shader|Geometry|Function|Compositor)Node\w+"
    r"|Node(Frame|Reroute|Group(In|Out)put|\w*Bundle\w*|EnableOutput|\w*Closure\w*|ImplicitConversion)"
)
# Script nodes compile code, and import nodes would read any file into the scene.
UNSAFE_NODES = re.compile(r"ShaderNodeScript|GeometryNodeImport\w+")
TEXT_SOCKETS = {"STRING", "BUNDLE", "CLOSURE"}
BUILT_IN_TREES = ("ShaderNodeTree", "GeometryNodeTree", "CompositorNodeTree")

CRASHERS = {"paint_active_slot", "paint_clone_slot"}
# An unfinished node of 4.5, which crashes when it is read.
CRASHING_NODES = {"GeometryNodeClosureInput"}
# One slip in these would freeze Blender or exhaust its memory.
CEILINGS = {
    ("SubsurfModifier", "levels"): 6,
    ("SubsurfModifier", "render_levels"): 6,
    ("ArrayModifier", "count"): 10_000,
    ("BevelModifier", "segments"): 100,
    ("RemeshModifier", "octree_depth"): 10,
    ("ParticleSettings", "count"): 1_000_000,
    ("FluidDomainSettings", "resolution_max"): 1024,
    ("Image", "generated_width"): 16_384,
    ("Image", "generated_height"): 16_384,
    ("UDIMTile", "generated_width"): 16_384,
    ("UDIMTile", "generated_height"): 16_384,
}


def is_built_in(rna_class: type) -> bool:
    return rna_class.__module__ in ("bpy.types", "bpy_types", "_bpy_types") or rna_class.__module__.startswith(
        "cycles."
    )


def check_node_type(request: Request, name: str) -> None:
    if name in CRASHING_NODES:
        raise Refusal(f"A {name} node cannot be added, since that can crash this Blender.")
    if not NODE_FAMILIES.fullmatch(name) or UNSAFE_NODES.fullmatch(name) or not is_built_in(getattr(bpy.types, name)):
        request.require(RAW_PYTHON, f"A {name} node, which can run code or read files,")


def check_passage(request: Request, owner: Any, prop: Any) -> None:
    """Add-ons run their own Python whenever one of their properties is read or set, and may keep keys there."""
    if isinstance(owner, bpy.types.NodeTree) and prop.identifier == "nodes":
        own = owner.bl_idname in BUILT_IN_TREES
    else:
        own = is_blenders_own(owner, prop)
    # Its texts may be keys or code, and so may whatever its own nodes hold.
    if not own and (prop.type == "STRING" or isinstance(owner, bpy.types.NodeTree) and prop.identifier == "nodes"):
        request.require(RAW_PYTHON, f"{prop.identifier}, which belongs to an add-on and may hold text that it runs,")
    elif not own:
        request.need(INSTALLED_TOOLS, f"{prop.identifier}, which belongs to an add-on,")


def is_blenders_own(owner: Any, prop: Any) -> bool:
    if not prop.is_runtime or prop.identifier.startswith("cycles"):
        return True
    # Blender declares some of its own nodes' properties at run time too.
    registered = type(getattr(type(owner), prop.identifier, None)).__name__ == "_PropertyDeferred"
    return is_built_in(type(owner)) and not registered


def check_change(request: Request, owner: Any, prop: Any, value: Any) -> Any:
    """Refuse a change that the profile forbids. Return the value to store."""
    kind, name = owner.bl_rna.identifier, prop.identifier
    if kind in CODE_HOLDERS or name in CODE_SWITCHES or (kind == "FCurve" and owner.driver):
        request.require(RAW_PYTHON, f"{kind}.{name}, which can run code,")
    # A driver, which could give any type, is checked as True.
    if (kind, name) == ("Camera", "type") and value in ("CUSTOM", True) and "CUSTOM" in prop.enum_items.keys():
        request.require(RAW_PYTHON, "A custom camera, which runs OSL,")
    if name == "use_auto_generate_texture_cache" and value:
        request.require(RAW_PYTHON, f"{name}, which writes beside every texture,")
    if _could_name_an_import(owner, prop, value):
        request.require(RAW_PYTHON, f"{name}, which could choose the file that an import node reads,")
    if _starts_freestyle_scripts(owner, name, value):
        request.require(RAW_PYTHON, "Freestyle's script mode")
    image = owner.id_data  # Its colour space and its tiles read the pixels again too.
    if isinstance(image, bpy.types.Image) and image.is_dirty:
        raise Refusal(f"The image {image.name!r} has unsaved paint, which changing it could discard.")
    if name in CRASHERS:
        raise Refusal(f"{name} cannot be set, since that can crash Blender.")
    if prop.type == "STRING":
        if isinstance(owner, bpy.types.PropertyGroup) and not is_built_in(type(owner)):
            request.require(RAW_PYTHON, f"{name}, a text that an add-on may run,")
        return _checked_text(request, kind, prop, value)
    if (kind, name) in CEILINGS and value > CEILINGS[kind, name]:
        raise Refusal(f"{name} is at most {CEILINGS[kind, name]} here, since more could freeze Blender.")
    return value


def check_wire(request: Request, into: Any) -> None:
    feeds_import = UNSAFE_NODES.fullmatch(into.node.bl_idname) and into.id_data.type == "GEOMETRY"
    if feeds_import or (into.type in TEXT_SOCKETS and into.id_data in _trees_that_work_out_paths()):
        request.require(RAW_PYTHON, "A wire that could choose the file that an import node reads")


def _could_name_an_import(owner: Any, prop: Any, value: Any) -> bool:
    is_text = prop.type == "STRING" and prop.identifier not in ("name", "label", "description")
    if not is_text and not isinstance(value, bpy.types.NodeTree):
        return False
    modifiers = getattr(owner.id_data, "modifiers", ()) if prop.identifier in ("value", "default_value") else ()
    involved = [owner.id_data, value, *(getattr(each, "node_group", None) for each in modifiers)]
    trees = [each for each in involved if isinstance(each, bpy.types.GeometryNodeTree)]
    return bool(trees) and not _trees_that_work_out_paths().isdisjoint(trees)


def _trees_that_work_out_paths() -> set[Any]:
    """Return the groups with an import node whose path is wired, and those that can pass text to them."""
    if not hasattr(bpy.types, "GeometryNodeImportOBJ"):
        return set()
    groups = {group: list(group.nodes) for group in bpy.data.node_groups if group.type == "GEOMETRY"}
    found = {
        group
        for group, nodes in groups.items()
        if any(node.bl_idname.startswith("GeometryNodeImport") and node.inputs[0].is_linked for node in nodes)
    }
    outer = [group for group in groups if any(group.contains_tree(each) for each in found)]
    return {group for group in groups if any(each.contains_tree(group) for each in outer)}


def _starts_freestyle_scripts(owner: Any, name: str, value: Any) -> bool:
    if isinstance(owner, bpy.types.FreestyleSettings):
        return name == "mode" and value != "EDITOR"
    if name != "use_freestyle" or not value:
        return False
    return any(layer.freestyle_settings.mode == "SCRIPT" for layer in owner.id_data.view_layers)


def _checked_text(request: Request, kind: str, prop: Any, text: str) -> str:
    name = prop.identifier
    if (kind, name) in FILE_NAMES:
        check_file_name(text, name)
        return text
    is_path = prop.subtype in ("FILE_PATH", "DIR_PATH", "FILE_NAME")
    if (kind, name) not in OUTPUT_PATHS and (is_path or kind in NAMES_A_FILE or not PLAIN_TEXT.fullmatch(name)):
        request.require(RAW_PYTHON, f"{kind}.{name}, which may hold code or name a file,")
    is_input = name in ("default_value", "value")  # Of a node or a modifier, which only read.
    return output_path(request, text) if is_path and not is_input else text
