"""Every difference between Blender's versions, found by looking for the feature and never by the number."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import bpy

from ..errors import Refusal, unknown
from .journal import Edit, refuse_if_library_decides

EEVEE = ("BLENDER_EEVEE_NEXT", "BLENDER_EEVEE")
ENGINES = {**dict.fromkeys(("EEVEE", *EEVEE), EEVEE), "WORKBENCH": ("BLENDER_WORKBENCH",)}

# Early, Save Copy marks the document as saved, so that Quit no longer asks. From 4.3, which brought
# this handler, it does not, but writing chosen data-blocks renames linked ones and so breaks their links.
SAVE_COPY_IS_SAFER = hasattr(bpy.app.handlers, "blend_import_pre")

HAS_PATH_TEMPLATES = getattr(
    bpy.types.RenderSettings.bl_rna.properties["filepath"], "is_path_supports_templates", False
)

# The newest operator for each format comes first.
IMPORTERS = {
    "gltf": ("import_scene.gltf",),
    "fbx": ("import_scene.fbx", "wm.fbx_import"),
    "obj": ("wm.obj_import", "import_scene.obj"),
    "stl": ("wm.stl_import", "import_mesh.stl"),
    "ply": ("wm.ply_import", "import_mesh.ply"),
}
EXPORTERS = {
    "gltf": ("export_scene.gltf",),
    "fbx": ("export_scene.fbx",),
    "obj": ("wm.obj_export", "export_scene.obj"),
    "stl": ("wm.stl_export", "export_mesh.stl"),
    "ply": ("wm.ply_export", "export_mesh.ply"),
}


def set_engine(scene: Any, engine: str) -> None:
    """Take EEVEE, WORKBENCH or any engine's id. Only an assignment tells which ids exist."""
    for identifier in ENGINES.get(engine.upper(), (engine.upper(),)):
        try:
            scene.render.engine = identifier
            return
        except TypeError:
            continue
    raise unknown("render engine", engine, ["CYCLES", "EEVEE", "WORKBENCH"])


def set_file_format(settings: Any, file_format: str) -> None:
    """From 5.0 the media type decides which formats can be chosen."""
    if hasattr(settings, "media_type"):
        media = {"FFMPEG": "VIDEO", "OPEN_EXR_MULTILAYER": "MULTI_LAYER_IMAGE"}
        settings.media_type = media.get(file_format, "IMAGE")
    settings.file_format = file_format


def write_only_the_render() -> None:
    """In 5.2 a scene can switch its own output off, and have Cycles write a cache beside each texture."""
    for scene in bpy.data.scenes:
        for name, value in (("save_output", True), ("use_auto_generate_texture_cache", False)):
            if hasattr(scene.render, name):
                setattr(scene.render, name, value)


def can_denoise() -> bool:
    """Some builds lack a denoiser, and Cycles then fails unless denoising is off."""
    import _cycles

    return bool(_cycles.with_openimagedenoise)


def first_operator(names: Iterable[str]) -> Any:
    """Return the first operator that this Blender has. hasattr is true of any name, so dir decides."""
    for name in names:
        group, _, member = name.partition(".")
        if member in dir(getattr(bpy.ops, group)):
            return getattr(getattr(bpy.ops, group), member)
    raise Refusal(f"This Blender has none of {', '.join(names)}. The artist may have switched its add-on off.")


def call_operator(operator: Any, **options: Any) -> Any:
    """Run an operator with those of the options that this version of it knows."""
    known = operator.get_rna_type().properties
    return operator(**{name: value for name, value in options.items() if name in known})


def patch_numpy() -> None:
    """The glTF add-on of 3.4 uses numpy.bool, which NumPy 1.24 to 1.26 lack."""
    import numpy

    vars(numpy).setdefault("bool", bool)


def shader_tree(owner: Any) -> Any:
    """Return the nodes of a material, world or light, switching them on where that is still needed."""
    if not has_nodes(owner):
        owner.use_nodes = True
    return owner.node_tree


def compositor_tree(scene: Any) -> Any:
    """Return the scene's compositor nodes, or None."""
    return scene.compositing_node_group if hasattr(scene, "compositing_node_group") else scene.node_tree


def output_folder_field(node: Any) -> str:
    """Return the name of a File Output node's folder."""
    return "base_path" if hasattr(node, "base_path") else "directory"


def output_folder_is_prefix(node: Any) -> bool:
    """Before 5.0 a multilayer File Output node takes its path as the start of a file's name."""
    return hasattr(node, "base_path") and node.format.file_format == "OPEN_EXR_MULTILAYER"


def output_name_fields(node: Any) -> list[tuple[Any, str]]:
    """Return where a File Output node keeps the parts of its files' names."""
    if hasattr(node, "file_output_items"):
        is_multilayer = node.format.file_format == "OPEN_EXR_MULTILAYER"
        return [(node, "file_name"), *((item, "name") for item in node.file_output_items if not is_multilayer)]
    return [] if output_folder_is_prefix(node) else [(slot, "path") for slot in node.file_slots]


def output_file_names(node: Any, parts: list[str]) -> list[str]:
    """Return what a File Output node joins to its folder, given the values of those fields."""
    return [parts[0], *(parts[0] + part for part in parts[1:])] if hasattr(node, "file_output_items") else parts


def add_file_output(edit: Edit, node: Any, name: str, socket_type: str) -> None:
    """Give a File Output node another input. From 5.0 a new one has none."""
    if hasattr(node, "file_output_items"):
        items = node.file_output_items
        items.new({"VALUE": "FLOAT", "VECTOR": "VECTOR"}.get(socket_type, "RGBA"), name)
        edit.on_failure(lambda: items.remove(items[-1]))
    else:
        active = node.active_input_index
        edit.on_failure(lambda: setattr(node, "active_input_index", active))
        node.file_slots.new(name)
        edit.on_failure(lambda: node.inputs.remove(node.inputs[-1]))


def is_deprecated(prop: Any) -> bool:
    """Even reading such a property prints a warning."""
    return getattr(prop, "is_deprecated", False)


def has_nodes(owner: Any) -> bool:
    """From 5.0 they cannot be switched off, and 6.0 drops the switch."""
    switch = owner.bl_rna.properties.get("use_nodes")
    return owner.node_tree is not None and (switch is None or is_deprecated(switch) or owner.use_nodes)


def uv_map(mesh: Any) -> Any:
    """Return the UV map that edits work on, or None. From 5.0 a mesh can have maps of which none is active."""
    return mesh.uv_layers.active or next(iter(mesh.uv_layers), None)


def activate_uv_map(mesh: Any) -> None:
    """With none active for rendering, a texture shows as one flat colour."""
    maps, chosen = mesh.uv_layers, uv_map(mesh)
    if chosen and not maps.active:
        maps.active = chosen
    if chosen and not any(each.active_render for each in maps):
        chosen.active_render = True


def switch_on_nodes(edit: Edit, owner: Any) -> None:
    """The first time, Blender makes default nodes, which switching off again leaves."""
    is_first = owner.node_tree is None
    if is_first and owner not in edit.new_data:
        refuse_if_library_decides(owner, "its nodes")
        edit.unsure()
    edit.put(owner, "use_nodes", True)
    if is_first:
        edit.new_parts.update((owner.node_tree, ("nodes", node.name)) for node in owner.node_tree.nodes)


def switch_on_compositor(edit: Edit, scene: Any) -> Any:
    if not hasattr(scene, "compositing_node_group"):
        switch_on_nodes(edit, scene)
    elif scene.compositing_node_group is None:
        group = edit.owning(bpy.data.node_groups.new("Compositor", "CompositorNodeTree"))
        add_group_socket(group, "Image", "NodeSocketColor", output=True)
        edit.put(scene, "compositing_node_group", group)
    return compositor_tree(scene)


# Names for one thing, of which each version has at least one.
NODE_SYNONYMS = (
    ("CompositorNodeComposite", "NodeGroupOutput"),
    ("ShaderNodeSeparateRGB", "ShaderNodeSeparateColor"),
    ("ShaderNodeCombineRGB", "ShaderNodeCombineColor"),
    ("CompositorNodeMath", "ShaderNodeMath"),
    ("CompositorNodeMixRGB", "ShaderNodeMixRGB"),
    ("CompositorNodeValToRGB", "ShaderNodeValToRGB"),
    ("CompositorNodeValue", "ShaderNodeValue"),
    ("CompositorNodeMapRange", "ShaderNodeMapRange"),
    ("CompositorNodeGamma", "ShaderNodeGamma"),
    ("CompositorNodeCurveVec", "ShaderNodeVectorCurve"),
    ("CompositorNodeCombineXYZ", "ShaderNodeCombineXYZ"),
    ("CompositorNodeSeparateXYZ", "ShaderNodeSeparateXYZ"),
    ("CompositorNodeSepRGBA", "CompositorNodeSeparateColor"),
    ("CompositorNodeCombRGBA", "CompositorNodeCombineColor"),
    ("ShaderNodeBsdfGlossy", "ShaderNodeBsdfAnisotropic"),
    *((f"GeometryNode{name}", f"Node{name}") for name in ("CombineBundle", "SeparateBundle", "EvaluateClosure")),
)
SOCKET_SYNONYMS = (
    ("Subsurface", "Subsurface Weight"),
    ("Transmission", "Transmission Weight"),
    ("Sheen", "Sheen Weight"),
    ("Clearcoat", "Coat Weight"),
    ("Clearcoat Roughness", "Coat Roughness"),
    ("Clearcoat Normal", "Coat Normal"),
    ("Specular", "Specular IOR Level"),
    ("Emission", "Emission Color"),
    ("Fac", "Factor"),
    ("R", "Red"),
    ("G", "Green"),
    ("B", "Blue"),
)


def _has_node(name: str) -> bool:
    return hasattr(bpy.types, name) and getattr(bpy.types, name).is_registered_node_type()


def node_type(name: str, tree: Any) -> str:
    """Return the type that does a node type's work in this version and this tree."""
    for old, new in NODE_SYNONYMS:
        if name == old and not _has_node(old):
            return new
        is_shared = new.startswith("Shader") or (new == "NodeGroupOutput" and tree.is_embedded_data)
        if name == new and is_shared and tree.type == "COMPOSITING" and old.startswith("Compositor"):
            return old if _has_node(old) else new
    return name


def socket_names(name: str) -> list[str]:
    """Return a socket's name, and then what other versions call it."""
    wanted = name.replace("_", " ").casefold()
    groups = (group for group in SOCKET_SYNONYMS if wanted in map(str.casefold, group))
    return [name, *(each for group in groups for each in group)]


def group_sockets(tree: Any, output: bool = False) -> list[Any]:
    if not hasattr(tree, "interface"):
        return list(tree.outputs if output else tree.inputs)
    side = "OUTPUT" if output else "INPUT"
    return [item for item in tree.interface.items_tree if item.item_type == "SOCKET" and item.in_out == side]


def add_group_socket(tree: Any, name: str, socket_type: str, output: bool = False) -> Any:
    if hasattr(tree, "interface"):
        return tree.interface.new_socket(name, in_out="OUTPUT" if output else "INPUT", socket_type=socket_type)
    return (tree.outputs if output else tree.inputs).new(socket_type, name)


def remove_group_socket(tree: Any, socket: Any, output: bool = False) -> None:
    (tree.interface if hasattr(tree, "interface") else tree.outputs if output else tree.inputs).remove(socket)


def new_geometry_group(name: str) -> Any:
    group = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for output in (False, True):
        add_group_socket(group, "Geometry", "NodeSocketGeometry", output)
    if hasattr(group, "is_modifier"):
        group.is_modifier = True
    return group


def modifier_input(modifier: Any, identifier: str) -> Any:
    """Return the struct whose value is a geometry nodes input, or None while it is still modifier[identifier]."""
    inputs = getattr(getattr(modifier, "properties", None), "inputs", None)
    return getattr(inputs, identifier, None)


def fcurves(owner: Any) -> Any:
    """Return a data-block's animation curves. From 4.4 they belong to its slot of the action."""
    return played_curves(getattr(owner, "animation_data", None))


def played_curves(animation: Any) -> Any:
    """Return the curves that animation data, or an NLA strip, plays."""
    action = animation and animation.action
    if not action:
        return ()
    if not hasattr(animation, "action_slot"):
        return action.fcurves
    slot = animation.action_slot
    bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips if slot)
    return next((bag.fcurves for bag in bags if bag), ())


def all_curves(action: Any) -> Iterable[Any]:
    """Return an action's curves, whatever they are for."""
    if not hasattr(action, "slots"):
        return action.fcurves
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return (curve for bag in bags for curve in bag.fcurves)


def use_action(animation: Any, action: Any) -> None:
    """Swap an action for its copy, staying on the same slot where there are slots."""
    slot = getattr(animation, "action_slot", None)
    identifier = slot and slot.identifier
    animation.action = action
    if identifier:
        animation.action_slot = action.slots[identifier]


def play_like(source: Any, animation: Any) -> None:
    """Give animation data the action, and the slot, that other animation data plays."""
    animation.action = source.action
    if getattr(source, "action_slot", None):
        animation.action_slot = source.action_slot


def sharp_edge_settings(mesh: Any) -> dict[str, Any]:
    """Return what a mesh needs before its sharp edges count. From 4.1 they always do."""
    return {"use_auto_smooth": True, "auto_smooth_angle": math.pi} if hasattr(mesh, "use_auto_smooth") else {}


def see_through_settings(material: Any, refracts: bool) -> dict[str, Any]:
    """Return what EEVEE needs to show a material's alpha or refraction."""
    if hasattr(material, "surface_render_method"):
        return {"use_raytrace_refraction": True} if refracts else {}
    return {"use_screen_refraction": True} if refracts else {"blend_method": "HASHED", "shadow_method": "HASHED"}
