"""Materials and the world. The hub sends their nodes as steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import compat
from .bmeshes import Faces, mesh_objects
from .editing import operations
from .journal import Edit
from .materials import give_faces_material, give_material
from .meshes import project_cube, show_uv_map
from .nodes import apply_steps
from .sharing import check_shared
from .trees import Tree, material_named, own_world, shader_tree
from .values import set_props


@operations.declare
def material(
    edit: Edit,
    name: str,
    steps: Sequence[dict[str, Any]] = (),
    objects: Sequence[str] = (),
    faces: Faces | None = None,
    props: dict[str, Any] | None = None,
) -> None:
    made = material_named(edit, name)
    if steps:
        tree = shader_tree(edit, made)
        _wire(tree, "Principled BSDF", "Material Output", name)
        apply_steps(tree, steps)
        _show_in_viewport(tree, made)
    set_props(edit, made, props)
    if not objects:
        return
    for obj in edit.family(*edit.many(objects)) if (steps or props) and made not in edit.new_data else ():
        check_shared(edit, made, obj)
    if faces is not None:
        for obj in mesh_objects(edit, objects):
            give_faces_material(edit, obj, made, faces)
        return
    chosen = edit.many(objects)
    members = (member for obj in chosen for member in ([obj] if obj.type != "EMPTY" else edit.family(obj)))
    targets = list({member: None for member in members if hasattr(member.data, "materials")}) or chosen
    give_material(edit, targets, made)
    if made.node_tree and any(node.bl_idname == "ShaderNodeTexImage" for node in made.node_tree.nodes):
        for obj in targets:
            if obj.type == "MESH" and not obj.data.uv_layers:  # It would show one pixel of the texture.
                project_cube(edit, obj, 1)
            elif obj.type == "MESH":
                show_uv_map(edit, obj.data)


def _wire(tree: Tree, shader: str, output: str, owner: str) -> None:
    """Make sure that the shader to be set is in use."""
    node, surface = tree.node(shader), tree.node(output).inputs[0]
    if not node.outputs[0].is_linked:
        if surface.is_linked:
            tree.edit.warn(f"{owner} had another shader. Its nodes are still there, but disconnected.")
            tree.disconnect(surface)
        tree.connect(node.outputs[0], surface)


def _show_in_viewport(tree: Tree, made: Any) -> None:
    """Solid shading, Workbench and EEVEE read settings of their own."""
    shader = tree.node("Principled BSDF")
    color, metallic, roughness, alpha, transmission = (
        tree.socket(shader, "inputs", name) for name in ("Base Color", "Metallic", "Roughness", "Alpha", "Transmission")
    )
    settings = {
        "diffuse_color": (*color.default_value[:3], alpha.default_value),
        "metallic": metallic.default_value,
        "roughness": roughness.default_value,
    }
    if alpha.is_linked or alpha.default_value < 1:
        settings.update(compat.see_through_settings(made, refracts=False))
    if transmission.default_value > 0:
        settings.update(compat.see_through_settings(made, refracts=True))
    for name, value in settings.items():
        if not made.is_property_readonly(name):
            tree.edit.put(made, name, value)
        else:
            tree.edit.warn(f"{made.name} is a library override, so its {name} for the viewport stays as it was.")


@operations.declare
def world(edit: Edit, steps: Sequence[dict[str, Any]]) -> None:
    own = own_world(edit)
    tree = shader_tree(edit, own)
    _wire(tree, "Background", "World Output", "The world")
    apply_steps(tree, steps)
    edit.put(own, "color", tree.node("Background").inputs[0].default_value[:3])
