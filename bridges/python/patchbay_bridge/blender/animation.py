"""Keyframes and drivers."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy

from ..errors import Refusal
from ..expressions import FUNCTIONS, Dialect, translate
from ..request import RAW_PYTHON
from . import compat
from .actions import curve_for, own_action
from .authorship import is_own
from .editing import operations
from .guards import check_change
from .journal import Edit, refuse_if_linked
from .overrides import animated_paths, keys_moving, strips_moving
from .paths import Slot, find_slot, parse
from .rotations import EULER, converted, rotation_in_use, sampled, with_part
from .sharing import check_shared_slot
from .targets import KINDS, find_target, find_targets, kind_of, name_of
from .values import choice, coerce, keep

MAX_EXPRESSION = 255
MAX_BAKED_FRAMES = 10_000
FRAMES_NAMED = 10
# Radians by which an axis that is at rest may seem to move, from rounding.
STILL = 1e-4


class Key(NamedTuple):
    """Its frame is in the action's own time."""

    frame: float
    value: Any
    interpolation: str


def _animatable(edit: Edit, root: Any, path: str) -> Slot:
    slot = find_slot(edit.request, root, parse(path))
    if isinstance(root, bpy.types.Object):
        edit.touch(root)
        # Imported models use quaternions, which cannot spin. Nothing is lost by a change unless something keys them.
        if slot.name == EULER and slot.place.get() == root and rotation_in_use(slot) and not _keys_rotation(root):
            root.rotation_mode = "XYZ"
            edit.outcome.notes.append(f"The rotation mode of {root.name} is now XYZ.")
    if slot.custom and not isinstance(slot.whole(), (int, float, list)):
        raise Refusal(f"{path} must hold a number before it can be animated.")
    if not slot.custom and not slot.prop.is_animatable:
        raise Refusal(f"Blender cannot animate {path}.")
    owner = slot.place.get().id_data
    refuse_if_linked(owner)
    if owner.animation_data is None:
        owner.animation_data_create()
        edit.on_failure(owner.animation_data_clear)
    keep(edit, slot)
    check_shared_slot(edit, root, slot)
    return slot


def _keys_rotation(obj: Any) -> bool:
    return any(path.startswith(("rotation", "delta_rotation")) for path in animated_paths(obj))


def _retire(edit: Edit, curves: Any, curve: Any) -> None:
    edit.put(curve, "mute", True)
    edit.put(curve, "data_path", '["(removed)"]')
    edit.on_success(lambda: curves.remove(curve))


@operations.declare
def keyframes(
    edit: Edit,
    target: str,
    path: str,
    keys: Sequence[dict[str, Any]] = (),
    interpolation: str = "smooth",
    repeat: bool = False,
    clear: bool = False,
) -> None:
    for root in find_targets(edit, target):
        slot = _animatable(edit, root, path)
        owner = slot.data_path()[0]
        own_action(edit, owner, make=bool(keys))
        try:
            new = [_key(edit, slot, key, interpolation) for key in keys]
            if in_use := rotation_in_use(slot):
                keep(edit, in_use)
                new.sort(key=lambda key: key.frame)
                slot, new = in_use, _rotation_keys(edit, slot, in_use, new, clear, repeat)
        except Refusal as refusal:
            raise type(refusal)(f"A key of {path}: {refusal}") from None
        _write_keys(edit, slot, new, clear, repeat)
        if (action := owner.animation_data.action) and ("keyed", owner, action) not in edit.cache:
            edit.cache["keyed", owner, action] = True
            edit.note("keyed", {"target": name_of(owner), "action": action.name})


def _key(edit: Edit, slot: Slot, given: dict[str, Any], interpolation: str) -> Key:
    frame = slot.place.get().id_data.animation_data.nla_tweak_strip_time_to_scene(given["frame"], invert=True)
    value = _numbers(slot, coerce(edit, slot, given["value"]))
    return Key(frame, value, _interpolation(slot, given.get("interpolation", interpolation)))


def _curves_of(slot: Slot) -> list[Any]:
    owner, data_path = slot.data_path()
    curves = compat.fcurves(owner)
    return [curve for index in slot.indices() if (curve := curves and curves.find(data_path, index=index))]


def _key_part(curve: Any, frame: float) -> tuple[Any, ...]:
    return "keys", curve.data_path, curve.array_index, round(frame, 2)


def _lose_keys(edit: Edit, verb: str, owner: Any, curve: Any, frames: list[float]) -> None:
    action = owner.animation_data.action
    theirs = [f"{frame:g}" for frame in frames if not is_own(edit, action, _key_part(curve, frame))]
    if theirs:
        which = ", ".join(theirs) if len(theirs) <= FRAMES_NAMED else f"{len(theirs)} from {theirs[0]} to {theirs[-1]}"
        name = f"{curve.data_path}[{curve.array_index}] of {name_of(owner)} (frames: {which})"
        edit.lose(f"{verb} keys of", "curve", name)


def _clear(edit: Edit, slot: Slot) -> None:
    while curves := _curves_of(slot):
        _lose_keys(edit, "clear", slot.data_path()[0], curves[0], [point.co.x for point in curves[0].keyframe_points])
        _retire(edit, compat.fcurves(slot.data_path()[0]), curves[0])


def _insert(curve: Any, keys: list[Key], index: int) -> None:
    for frame, value, interpolation in keys:
        number = value[index] if isinstance(value, list) else value
        curve.keyframe_points.insert(frame, number, options={"FAST"}).interpolation = interpolation
    curve.update()


def _replaced_frames(edit: Edit, action: Any, curve: Any, keys: list[Key], index: int) -> list[float]:
    """Return the frames whose keys would get another value, and note the keys that are new."""
    old = {round(point.co.x, 2): point.co.y for point in curve.keyframe_points}
    new = {round(frame, 2): value[index] if isinstance(value, list) else value for frame, value, _ in keys}
    edit.new_parts.update((action, _key_part(curve, frame)) for frame in new.keys() - old.keys())
    return [
        frame for frame in old if frame in new and not math.isclose(old[frame], new[frame], abs_tol=1e-6, rel_tol=1e-6)
    ]


def _write_keys(edit: Edit, slot: Slot, keys: list[Key], clear: bool, repeat: bool) -> None:
    owner, data_path = slot.data_path()
    animation, indices = owner.animation_data, slot.indices()
    edit.unkeyed.release(owner, data_path, indices)
    if clear:
        _clear(edit, slot)
    if strips := ", ".join(strips_moving(owner, data_path, indices)[:5]):
        replaces = animation.action_blend_type == "REPLACE" and animation.action_influence == 1
        effect = "mask" if replaces and not animation.use_tweak_mode else "are mixed with"
        if not keys:
            edit.warn(f"{data_path} of {name_of(owner)} still has keyframes in the NLA strip {strips}.")
        elif not _soloed(animation):
            edit.warn(f"The new keys of {data_path} of {name_of(owner)} {effect} those of the NLA strip {strips}.")
    if not keys:
        return
    for index in indices:
        curve = curve_for(edit, owner, data_path, index, isinstance(keys[0].value, list))
        _lose_keys(edit, "replace", owner, curve, _replaced_frames(edit, animation.action, curve, keys, index))
        _insert(curve, keys, index)
        if repeat and not any(each.type == "CYCLES" for each in curve.modifiers):
            _repeat(edit, curve)
        if reason := _silenced(animation, curve):
            edit.warn(f"The keys of {data_path}[{index}] of {owner.name} have no effect: {reason}.")
    # Blender applies keys only when the frame changes, and changing it would reset the artist's unkeyed poses.
    animation.action.update_tag()


def _rotation_keys(edit: Edit, given: Slot, in_use: Slot, keys: list[Key], clear: bool, repeat: bool) -> list[Key]:
    """Turn keys of the ignored rotation into keys of the one in use. Those of one axis leave the others moving."""
    frames, values, part = [key.frame for key in keys], [key.value for key in keys], given.index
    if part >= 0:
        owner, data_path = in_use.data_path()
        old = _curves_of(in_use)
        if keys and not old and (strips := strips_moving(owner, data_path, in_use.indices())):
            raise Refusal(
                f"It turns by {in_use.name} in the NLA strip {strips[0]}, whose other axes a key would mask too. "
                "Key all the axes, or first set animation_data.action to the strip's action."
            )
        old_frames = sorted({point.co.x for curve in old for point in curve.keyframe_points})
        others = with_part(sampled(given, in_use, old_frames), part, [0] * len(old_frames))
        if any(math.dist(each, others[0]) > STILL for each in others):
            if repeat or (clear and any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in old)):
                raise Refusal(
                    f"It turns by {in_use.name}, whose curves hold all the axes together, so one axis cannot "
                    "repeat or be extended apart from the others. Key all the axes."
                )
            if clear:
                return _baked(edit, given, in_use, keys, old_frames)
        values = with_part(sampled(given, in_use, frames), part, [value[part] for value in values])
    turns = converted(given, in_use, values, frames)
    return [key._replace(value=turn) for key, turn in zip(keys, turns, strict=True)]


def _baked(edit: Edit, given: Slot, in_use: Slot, keys: list[Key], old_frames: list[float]) -> list[Key]:
    """Return a key for every frame, with one axis from the new keys and the others as they move now."""
    owner, data_path = in_use.data_path()
    keyed = {*old_frames, *(key.frame for key in keys)}
    if max(keyed) - min(keyed) > MAX_BAKED_FRAMES:
        raise Refusal(f"Keeping the other axes takes a key on each frame, and at most {MAX_BAKED_FRAMES:,}.")
    frames = sorted({round(frame, 2) for frame in keyed}.union(range(math.ceil(min(keyed)), math.ceil(max(keyed)))))
    rotations = sampled(given, in_use, frames)
    numbers = [sampled(given, in_use, [bpy.context.scene.frame_current])[0][given.index]] * len(frames)
    if keys:  # Only a curve can say what lies between them.
        _clear(edit, in_use)
        axis = curve_for(edit, owner, data_path, 0, is_array=True)
        _insert(axis, keys, given.index)
        edit.new_parts.update((owner.animation_data.action, _key_part(axis, key.frame)) for key in keys)
        numbers = [axis.evaluate(frame) for frame in frames]
    if len(frames) > 1:
        edit.outcome.notes.append(f"To keep its other axes, {data_path} of {owner.name} now has a key on every frame.")
    turns = converted(given, in_use, with_part(rotations, given.index, numbers))
    return [Key(frame, turn, "LINEAR") for frame, turn in zip(frames, turns, strict=True)]


def _soloed(animation: Any) -> bool:
    return not animation.use_tweak_mode and any(track.is_solo for track in animation.nla_tracks)


def _silenced(animation: Any, curve: Any) -> str:
    driver = animation.drivers.find(curve.data_path, index=curve.array_index)
    if driver and not driver.mute:
        return "it has a driver"
    if curve.mute or (curve.group and getattr(curve.group, "mute", False)):
        return "its curve is muted"
    return "an NLA track is set to solo" if _soloed(animation) else ""


def _repeat(edit: Edit, curve: Any) -> None:
    cycles = curve.modifiers.new("CYCLES")
    edit.on_failure(lambda: curve.modifiers.remove(cycles))


def _numbers(slot: Slot, whole: Any) -> Any:
    if isinstance(whole, list):
        return [float(each) for each in whole]
    if slot.prop and slot.prop.type == "ENUM":
        return float(slot.prop.enum_items[choice(whole, slot.prop.enum_items, "choice")].value)
    if not isinstance(whole, (int, float)):
        raise Refusal("takes a number.")
    return float(whole)


def _interpolation(slot: Slot, name: str) -> str:
    if slot.prop and slot.prop.type in ("BOOLEAN", "ENUM"):
        return "CONSTANT"
    return "BEZIER" if name == "smooth" else name.upper()


@operations.declare
def driver(
    edit: Edit,
    target: str,
    path: str,
    expression: str = "",
    variables: dict[str, dict[str, str]] | None = None,
    remove: bool = False,
) -> None:
    sources = {name: _source(edit, name, **source) for name, source in (variables or {}).items()}
    text = "" if remove else _checked_expression(edit, expression, sources)
    for root in find_targets(edit, target):
        slot = _animatable(edit, root, path)
        owner, data_path = slot.data_path()
        drivers = owner.animation_data.drivers
        if not remove and (in_use := rotation_in_use(slot)):
            raise Refusal(f"Blender would ignore {path}, because it turns by {in_use.name}. Drive that instead.")
        edit.unkeyed.release(owner, data_path, slot.indices())
        if slot.prop and not remove:
            _refuse_if_guarded(edit, slot)
        if not remove and (masked := keys_moving(owner, data_path, slot.indices())):
            edit.warn(f"{data_path} of {name_of(owner)} has {masked}, which the new driver masks.")
        for index in slot.indices():
            part = ("drivers", data_path, index)
            if old := drivers.find(data_path, index=index):
                _refuse_if_from_library(owner, old)
                if not is_own(edit, owner, part):
                    edit.lose("remove" if remove else "replace", "driver", f"{data_path}[{index}] of {name_of(owner)}")
                _retire(edit, drivers, old)
            elif remove and len(slot.indices()) == 1:
                raise Refusal(f"{path} of {root.name!r} has no driver.")
            if not remove:
                _drive(edit, drivers, drivers.new(data_path, index=index), text, sources)
                edit.new_parts.add((owner, part))
        owner.update_tag()


def _refuse_if_from_library(owner: Any, curve: Any) -> None:
    animation = owner.override_library and owner.override_library.reference.animation_data
    if animation and animation.drivers.find(curve.data_path, index=curve.array_index):
        raise Refusal(f"The driver of {curve.data_path} of {owner.name!r} is its library's, and would come back.")


def _refuse_if_guarded(edit: Edit, slot: Slot) -> None:
    """A driver can give any value, so it must be allowed to give the highest."""
    prop = slot.prop
    highest = prop.hard_max if prop.type in ("INT", "FLOAT") else True
    check_change(edit.request, slot.place.get(), prop, highest)


def _source(edit: Edit, name: str, target: str, path: str) -> tuple[Any, str]:
    reserved = keyword.iskeyword(name) or name in (*FUNCTIONS, "frame", "time", "pi", "self")
    if reserved or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,30}", name):
        raise Refusal(f"{name!r} cannot be a variable's name. Use letters and digits, and no function's name.")
    root = find_target(edit, target)
    slot = find_slot(edit.request, root, parse(path))
    if not isinstance(slot.get(), (int, float)):
        raise Refusal(f"The variable {name} must be one number, such as location[0]; {path} is not.")
    owner, data_path = slot.data_path()
    data_path += f"[{slot.index}]" if slot.index >= 0 else ""
    if getattr(root, "node_tree", None) == owner:  # A material's own tree cannot be pointed to.
        return root, f"node_tree.{data_path}"
    if owner.is_embedded_data:
        raise Refusal(f'For the variable {name}, make the material itself the target, as in "material:Wood".')
    return owner, data_path


def _checked_expression(edit: Edit, expression: str, sources: dict[str, Any]) -> str:
    render = bpy.context.scene.render
    names = {
        "frame": "frame",
        "time": f"(frame / {render.fps / render.fps_base:g})",
        **{name: name for name in sources},
    }
    try:
        text = translate(expression, names, Dialect())
    except Refusal as refusal:
        edit.request.require(RAW_PYTHON, f"{refusal} Any other driver")
        text = expression
    if len(text) > MAX_EXPRESSION:
        raise Refusal(f"Blender's drivers hold {MAX_EXPRESSION} characters, and written out this has {len(text)}.")
    return text


def _drive(edit: Edit, drivers: Any, curve: Any, text: str, sources: dict[str, tuple[Any, str]]) -> None:
    edit.on_failure(lambda: drivers.remove(curve))
    driver = curve.driver
    driver.type = "SCRIPTED"
    for name, (owner, data_path) in sources.items():
        variable = driver.variables.new()
        variable.name, variable.type = name, "SINGLE_PROP"
        source = variable.targets[0]
        source.id_type = KINDS[kind_of(owner) or "object"][2]
        source.id, source.data_path = owner, data_path
    driver.expression = text
    # Blender works out a simple expression itself. Any other goes to Python at the next update, if auto-run is on.
    if not driver.is_simple_expression:
        edit.request.require(RAW_PYTHON, "A driver that needs Python")
        if not bpy.context.preferences.filepaths.use_scripts_auto_execute:
            edit.warn("That driver needs Python, so it works only in files that the artist trusts.")
