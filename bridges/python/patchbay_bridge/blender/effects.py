"""Whether a change does anything, and whether it will last. Blender accepts many that do not."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ..errors import Refusal
from .geometry import floats
from .journal import Edit, override_of
from .paths import Slot

# What a modifier must point to before it does anything. One of each tuple is enough.
NEEDS = {
    **dict.fromkeys("ARMATURE CURVE LATTICE HOOK MESH_DEFORM DATA_TRANSFER VOLUME_TO_MESH".split(), ("object",)),
    **dict.fromkeys("SHRINKWRAP SURFACE_DEFORM VERTEX_WEIGHT_PROXIMITY".split(), ("target",)),
    "BOOLEAN": ("object", "collection"),
    "PARTICLE_INSTANCE": ("object",),
    "WARP": ("object_from",),
    "NODES": ("node_group",),
}
PARTS_OF_A_TRANSFORM = ("location", "rotation", "scale")


def missing_input(modifier: Any) -> str:
    needs = NEEDS.get(modifier.type, ())
    return "" if any(getattr(modifier, each) for each in needs) else " or ".join(f"its {each}" for each in needs)


def check_modifier(edit: Edit, obj: Any, modifier: Any) -> None:
    def check() -> None:
        if modifier not in edit.discarded and (lacking := missing_input(modifier)):
            edit.warn(f"{modifier.name} on {obj.name} does nothing until it has {lacking}.")

    if missing_input(modifier):
        edit.after_steps(check)


def check_constraint(edit: Edit, obj: Any, constraint: Any) -> None:
    position = edit.position

    def check() -> None:
        if constraint in edit.discarded or obj in edit.deleted:
            return
        if not getattr(constraint, "target", True) and constraint.type not in ("PIVOT", "ACTION"):
            edit.warn(f"{constraint.name} on {obj.name} does nothing until it has a target.")
        elif not constraint.is_valid and not getattr(constraint, "target", None):
            edit.warn(f"{constraint.name} on {obj.name} does nothing until more of it is set.")
        elif not constraint.is_valid:
            edit.position = position
            raise Refusal(
                f"Blender marks {constraint.name} on {obj.name!r} as invalid, so it would do nothing. "
                "Its target may be of the wrong type, a setting may be missing, or two of its axes may be the same."
            )

    edit.after_steps(check)


def has_same_shape(one: Any, other: Any) -> bool:
    if len(one.vertices) != len(other.vertices) or len(one.polygons) != len(other.polygons):
        return False
    return math.isclose(*(math.fsum(map(abs, floats(mesh.vertices, "co", 3))) for mesh in (one, other)))


def check_pinned(edit: Edit, obj: Any, old_basis: Any) -> None:
    """Warn if an object was moved, and its constraints hold it where it was."""
    moved = edit.cache.setdefault("moved with constraints", {})
    if not moved:
        edit.after_steps(lambda: _warn_of_pinned(edit, moved))
    moved.setdefault(obj, (old_basis, obj.matrix_world.copy()))


def _warn_of_pinned(edit: Edit, moved: dict[Any, tuple[Any, Any]]) -> None:
    bpy.context.view_layer.update()
    for obj, (basis, world) in moved.items():
        if obj in edit.new_data or not obj.visible_get():
            continue
        parts = zip(
            PARTS_OF_A_TRANSFORM, _differing(basis, obj.matrix_basis), _differing(world, obj.matrix_world), strict=True
        )
        holders = ", ".join(each.name for each in obj.constraints if each.influence and not each.mute)
        for name, asked, shows in parts:
            if asked and holders and not shows:
                edit.warn(f"The new {name} of {obj.name} does not show, since its constraints decide it: {holders}.")


def _differing(one: Any, other: Any) -> list[bool]:
    return [math.dist(a, b) > 1e-5 for a, b in zip(one.decompose(), other.decompose(), strict=True)]


def check_lasts(slot: Slot) -> None:
    """Refuse a value that Blender would take, and then pass over or forget."""
    owner = slot.place.get()
    data = owner.id_data
    if isinstance(owner, bpy.types.MeshVertex) and slot.name == "co" and data.shape_keys:
        raise Refusal("has no effect on a mesh with shape keys. Set data.shape_keys.key_blocks[0].data[…].co.")
    if isinstance(owner, bpy.types.PoseBone) and slot.name == "location" and owner.bone.use_connect:
        raise Refusal(f"has no effect, since {owner.name!r} is connected to its parent. Turn the parent instead.")
    if isinstance(owner, bpy.types.UserSolidLight):
        raise Refusal("is one of the artist's preferences, and no part of the file.")
    if slot.place.route[:1] == ("tool_settings",) and slot.prop.type == "POINTER":
        raise Refusal("is the artist's choice for a tool, which no undo could take back.")
    if slot.place.route[:1] == ("tool_settings",) and is_out_of_range(slot):
        raise Refusal("has never been set up by its tool, so no undo could take a change back.")
    if slot.name == "name" and not slot.custom and getattr(owner, "is_embedded_data", False):
        raise Refusal("is fixed. Rename what it belongs to instead.")
    is_finding = isinstance(owner, (bpy.types.FCurve, bpy.types.Driver)) and slot.name == "is_valid"
    if is_finding or (isinstance(owner, bpy.types.NodeSocket) and slot.name in ("name", "enabled", "type")):
        raise Refusal("is worked out by Blender, which would not keep a change.")
    if "particle_systems" in slot.place.route and slot.name in ("frame_start", "frame_end"):
        raise Refusal("is worked out from the particle settings. Set those instead.")
    override = override_of(data) if bpy.data.libraries else None
    if not override or (slot.name == "name" and owner == override):
        return
    if not slot.custom:
        # An override's nodes and shape keys are not locked, even where it cannot record them.
        is_recorded = data == override or owner.is_property_overridable_library(slot.name)
        lasts = is_recorded and not owner.is_property_readonly(slot.name)
    elif slot.name in owner:
        lasts = slot.prop or owner.is_property_overridable_library(f'["{bpy.utils.escape_identifier(slot.name)}"]')
    else:
        lasts = False
    if not lasts:
        raise Refusal(
            f"cannot be overridden: {override.name!r} is a library override, and Blender would not keep the change. "
            "The artist can make it editable or local, or change it in its own file."
        )


def is_out_of_range(slot: Slot) -> bool:
    """Whether a whole number holds a value that Blender would not accept again."""
    prop = slot.prop
    return prop.type == "INT" and not prop.is_array and not prop.hard_min <= slot.whole() <= prop.hard_max


def check_stored(edit: Edit, slot: Slot, old: Any, wanted: Any) -> None:
    """Blender passes over some values, and limits others by their neighbours, without a word."""
    if slot.custom or slot.prop.type not in ("BOOLEAN", "INT", "FLOAT") or slot.name == "dimensions":
        return
    stored = slot.whole()
    if _is_near(stored, wanted):
        return
    if _is_near(stored, old):
        raise Refusal("was ignored by Blender, which kept the old value. Another setting may decide or limit it.")
    edit.warn(f"Blender limited {slot.name} to {list(stored) if isinstance(wanted, list) else stored}.")


def _is_near(one: Any, other: Any) -> bool:
    pairs = zip(one, other, strict=True) if hasattr(one, "__len__") else [(one, other)]
    return all(math.isclose(a, b, rel_tol=1e-5, abs_tol=1e-6) for a, b in pairs)
