"""The action and the curve that a data-block's keys go into."""

from __future__ import annotations

from typing import Any

import bpy

from ..errors import Refusal
from . import compat
from .journal import Edit, frozen, restore

# In the order in which they can be put back.
KEY_FIELDS = (
    "co interpolation easing type back amplitude period handle_left_type handle_right_type handle_left handle_right "
    "select_control_point select_left_handle select_right_handle"
).split()


def own_action(edit: Edit, owner: Any, make: bool) -> None:
    """See to it that changing the owner's curves moves nothing else.

    Left to itself, keyframe_insert takes the action of a related data-block from 4.4, such as a camera's object.
    """
    animation = owner.animation_data
    action = animation.action
    if action is None:
        if make:
            keep_assignment(edit, animation)
            animation.action = edit.owning(bpy.data.actions.new(f"{owner.name}Action"))
        return
    if action.library:
        reason = f"is linked from {action.library.filepath}"
    elif others := _others_moved(edit, owner):
        reason = f"also moves {', '.join(sorted(others)[:5])}"
    else:
        return
    keep_assignment(edit, animation)
    copy = edit.copy_of(action)
    copy.use_fake_user = False
    compat.use_action(animation, copy)
    edit.warn(f"The action {action.name} {reason}, so {owner.name} now has its own copy, {copy.name}.")


def _others_moved(edit: Edit, owner: Any) -> list[str]:
    animation = owner.animation_data
    action = animation.action
    if action.users - action.use_fake_user < 2 or edit.cache.get(("own action", owner)) == (action, action.users):
        return []
    edit.cache["own action", owner] = action, action.users
    if hasattr(animation, "action_slot"):
        users = animation.action_slot.users() if animation.action_slot else ()
    else:
        users = [each for each in bpy.data.user_map(subset=[action])[action] if hasattr(each, "animation_data")]
    return [user.name for user in users if owner not in (user, getattr(user, "node_tree", None))]


def keep_assignment(edit: Edit, animation: Any) -> None:
    if animation.use_tweak_mode:
        raise Refusal("The artist is tweaking an NLA strip, whose action cannot be swapped. Try again afterwards.")
    fields = [name for name in ("action", "action_slot", "last_slot_identifier") if hasattr(animation, name)]
    old = {name: getattr(animation, name) for name in fields}
    edit.on_failure(lambda: restore(animation, old))


def choose_slot(edit: Edit, animation: Any) -> None:
    """From 4.4 an action plays nothing without a slot, and Blender picks only one of the same name."""
    if not animation.action or getattr(animation, "action_slot", True) or not animation.action_suitable_slots:
        return
    first, *others = animation.action_suitable_slots
    animation.action_slot = first
    if others:
        edit.warn(f"{animation.action.name} has several slots. {animation.id_data.name} plays {first.name_display}.")


def curve_for(edit: Edit, owner: Any, data_path: str, index: int, is_array: bool) -> Any:
    """Return a property's curve. Only keyframe_insert makes one the right way in every version."""
    curves = compat.fcurves(owner)
    if curve := curves and curves.find(data_path, index=index):
        old = [[frozen(getattr(point, field)) for field in KEY_FIELDS] for point in curve.keyframe_points]
        edit.on_failure(lambda: _refill(curve, old))
        return curve
    if hasattr(owner.animation_data, "action_slot"):
        _make_room(edit, owner)
    else:
        _keep_groups(edit, owner.animation_data.action.groups)
    inserted = owner.keyframe_insert(data_path, index=index if is_array else -1)
    curves = compat.fcurves(owner)
    if not (inserted and curves and (curve := curves.find(data_path, index=index))):
        raise Refusal(f"Blender could not key {data_path}.")
    edit.on_failure(lambda: curves.remove(curve))
    curve.keyframe_points.remove(curve.keyframe_points[0], fast=True)
    return curve


def _keep_groups(edit: Edit, groups: Any) -> None:
    """In 4.3 a new group outlasts its last curve."""
    old = set(groups.keys())
    edit.on_failure(lambda: [groups.remove(groups[name]) for name in set(groups.keys()) - old])


def _make_room(edit: Edit, owner: Any) -> None:
    """Make the slot, layer, strip and channelbag that keyframe_insert would, so that a failure can remove them."""

    def new(items: Any, *arguments: Any, **options: Any) -> Any:
        item = items.new(*arguments, **options)
        edit.on_failure(lambda: items.remove(item))
        return item

    animation = owner.animation_data
    action = animation.action
    if animation.action_slot is None:
        slot = new(action.slots, owner.id_type, owner.name)
        keep_assignment(edit, animation)
        animation.action_slot = slot
    layer = action.layers[0] if action.layers else new(action.layers, "Layer")
    strip = layer.strips[0] if layer.strips else new(layer.strips, type="KEYFRAME")
    if not strip.channelbag(animation.action_slot):
        new(strip.channelbags, animation.action_slot)


def _refill(curve: Any, rows: list[list[Any]]) -> None:
    points = curve.keyframe_points
    while len(points) > len(rows):
        points.remove(points[-1], fast=True)
    for point, row in zip(points, rows, strict=True):
        for field, value in zip(KEY_FIELDS, row, strict=True):
            setattr(point, field, value)
