"""Naming the objects that an edit reaches through data that they share with its own."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import Any

import bpy

from .journal import Edit
from .paths import Slot
from .targets import name_of

NAMES_SHOWN = 20
CHANGED = "this also changed"


def check_shared(edit: Edit, data: Any, obj: Any = None, effect: str = CHANGED) -> None:
    """Call on changing data for an object's sake. The outcome names its users for which this was not called."""
    data = data.user if isinstance(data, bpy.types.Key) else data
    has_only_direct_users = data in edit.new_data or not isinstance(data, (bpy.types.Material, bpy.types.NodeTree))
    if has_only_direct_users and data.users - data.use_fake_user < 2:
        return
    if "shared" not in edit.cache:
        edit.cache["shared"] = collections.defaultdict(set)
        edit.after_steps(lambda: _report(edit, edit.cache["shared"]))
    edit.cache["shared"][data, effect].add(obj)


def check_shared_slot(edit: Edit, root: Any, slot: Slot) -> None:
    """The same for a property, which a path from an object may reach in other data."""
    holder = slot.place.get()
    data, start = holder.id_data, root.id_data
    if slot.name == "active_material" and not slot.custom and holder.material_slots:
        holder = holder.material_slots[holder.active_material_index]
    if isinstance(holder, bpy.types.MaterialSlot) and slot.name != "link" and holder.link == "DATA":
        data = data.data
    if isinstance(data, (bpy.types.Object, bpy.types.Scene, bpy.types.World, bpy.types.Image)):
        return
    if isinstance(start, bpy.types.Object):
        check_shared(edit, data, start)
    elif not isinstance(data, (bpy.types.Material, bpy.types.NodeTree)):  # Naming a material means all who wear it.
        check_shared(edit, data)


def used_by(obj: Any) -> Iterator[Any]:
    for data in (obj.data, *(slot.material for slot in obj.material_slots)):
        yield from (data, getattr(data, "node_tree", None))
    for modifier in obj.modifiers:
        yield from (getattr(modifier, field, None) for field in ("node_group", "texture"))
    yield from (system.settings for system in obj.particle_systems)


def _report(edit: Edit, changes: dict[tuple[Any, str], set[Any]]) -> None:
    users: dict[Any, list[Any]] = {data: [] for data, _ in changes}
    for obj in bpy.data.objects:
        for data in users.keys() & used_by(obj) if obj not in edit.deleted else ():
            users[data].append(obj)
    for (data, effect), meant in changes.items():
        if others := sorted(obj.name for obj in users[data] if obj not in meant):
            more = f" and {len(others) - NAMES_SHOWN} more" if len(others) > NAMES_SHOWN else ""
            edit.warn(f"{name_of(data)} is shared, so {effect} {', '.join(others[:NAMES_SHOWN])}{more}.")
