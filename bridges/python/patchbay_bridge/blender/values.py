"""Setting properties from JSON. Blender would silently clamp or cut a bad value, so it is checked first."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from typing import Any

import bpy

from ..errors import Refusal, unknown
from . import compat, tool_settings
from .actions import choose_slot, keep_assignment
from .authorship import WHOLE, is_own
from .effects import check_lasts, check_stored, is_out_of_range
from .guards import check_change, is_blenders_own
from .journal import Edit, Reversal, refuse_if_linked
from .moved_settings import choice_names, local_params
from .overrides import check_write
from .paths import Place, Segment, Slot, enter, find_slot, input_slots, parse, walk
from .references import check_reference
from .rotations import check_mode, converted_value, rotation_in_use
from .sharing import check_shared_slot
from .sockets import keep_sockets, match_socket, simplified
from .targets import name_of, pointer_value

# Changing these throws away work: depth, handles, combed hair, a simulation's settings.
DISCARDING = {
    ("Curve", "dimensions"),
    ("Spline", "type"),
    ("ParticleSettings", "type"),
    ("FluidModifier", "fluid_type"),
}
# Setting these back would not bring back what they change, so they wait until the edit has succeeded.
ONE_WAY = {*DISCARDING, ("FieldSettings", "type"), ("Modifier", "use_pin_to_last")}


def color(value: Any, length: int, linear: bool = True) -> list[Any]:
    """Take numbers as they are, and "#rrggbb" as a colour picker shows it."""
    if isinstance(value, str):
        if not re.fullmatch(r"#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})", value):
            raise Refusal(f'{value!r} is not a colour. Give "#rrggbb", or red, green and blue from 0 to 1.')
        digits = value[1:] if len(value) > 4 else "".join(digit * 2 for digit in value[1:])
        value = [byte / 255 for byte in bytes.fromhex(digits)]
        if linear:
            value[:3] = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in value[:3]]
    elif not isinstance(value, list):
        value = [value] * 3
    return [*value, 1.0][:length] if len(value) in (3, 4) else value


def choice(value: Any, items: Sequence[Any], what: str) -> str:
    """Return the identifier of an enum's item, which may be given by its label or in any case."""
    for attribute in ("identifier", "name"):
        for item in items:
            if simplified(getattr(item, attribute)) == simplified(str(value)):
                return item.identifier
    raise unknown(what, value, [item.identifier for item in items])


def coerce(edit: Edit, slot: Slot, value: Any) -> Any:
    """Return the whole value that the slot would hold, if the profile allows it."""
    prop = slot.prop
    if prop is None:
        return _custom(slot, value)
    if prop.is_readonly:
        raise Refusal("is read-only.")
    if prop.type == "POINTER":
        value = pointer_value(edit, prop.fixed_type, value)
    elif prop.type == "ENUM" and slot.custom:
        value = _menu_number(slot, value)
    elif prop.type == "ENUM":
        value = _enum(slot.place.get(), prop, value)
        if slot.name == "rotation_mode":
            check_mode(edit, slot, value)
    elif prop.type == "STRING":
        if not isinstance(value, str):
            raise Refusal(f"takes text, not {json.dumps(value)[:60]}.")
        if value:
            check_reference(edit, slot, value)
    elif prop.is_array:
        value = _array(slot, value)
    else:
        value = _scalar(prop, value)
    return check_change(edit.request, slot.place.get(), prop, value)


def _custom(slot: Slot, value: Any) -> Any:
    numbers = isinstance(value, list) and value and all(isinstance(each, (int, float)) for each in value)
    if slot.index >= 0 or not (numbers or value is None or isinstance(value, (int, float, str))):
        raise Refusal("is a custom property, which is set whole: to a number, a list of numbers, text or null.")
    if hasattr(slot.place.get().get(slot.name), "keys"):
        raise Refusal("holds a group of values, which cannot be set whole.")
    # JSON cannot say that 1 is a real number, and Blender would animate a whole one in jumps.
    whole = type(slot.whole()) is int
    return [float(each) for each in value] if numbers else float(value) if type(value) is int and not whole else value


def choices(owner: Any, prop: Any) -> list[str]:
    """Many enums are filled in as they are used. Blender lists those only when it turns a value down."""
    if not (prop.is_readonly or prop.is_enum_flag):
        try:
            setattr(owner, prop.identifier, "(no such choice)")
        except (TypeError, AttributeError) as error:
            return re.findall(r"'([^']*)'", str(error).partition("not found in")[2]) or prop.enum_items.keys()
    return prop.enum_items.keys()


def _enum(owner: Any, prop: Any, value: Any) -> Any:
    if prop.is_enum_flag:
        return {choice(each, prop.enum_items, "choice") for each in (value if isinstance(value, list) else [value])}
    names = choice_names(value)
    for name in names:
        with contextlib.suppress(Refusal):
            return choice(name, prop.enum_items, "choice")
    offered = choices(owner, prop)
    return next((each for name in names for each in offered if simplified(each) == simplified(name)), str(value))


def _menu_number(slot: Slot, value: Any) -> int:
    """Before 5.2 a modifier keeps a menu's choice as a number."""
    items = slot.place.get().id_properties_ui(slot.name).as_dict().get("items") or ()
    for _, label, *_, number in items:
        if simplified(label) == simplified(str(value)):
            return number
    raise unknown("choice", value, [item[1] for item in items])


def _array(slot: Slot, value: Any) -> list[Any]:
    prop, old = slot.prop, list(slot.whole())
    if old and hasattr(old[0], "__len__"):
        raise Refusal("is a matrix. Set location, rotation and scale instead.")
    if slot.index >= 0:
        old[slot.index] = _scalar(prop, value)
        return old
    if prop.subtype.startswith("COLOR"):
        value = color(value, len(old), linear=prop.subtype == "COLOR")
    elif not isinstance(value, list):
        value = [value] * len(old)
    if len(value) != len(old):
        raise Refusal(f"takes {len(old)} values, not {len(value)}.")
    return [_scalar(prop, each) for each in value]


def _scalar(prop: Any, value: Any) -> Any:
    if isinstance(value, str):  # Some clients can send only text.
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    if prop.type == "BOOLEAN":
        if value not in (True, False):
            raise Refusal(f"takes true or false, not {json.dumps(value)[:60]}.")
        return bool(value)
    whole = prop.type == "INT"
    if type(value) not in (int, float) or (whole and value % 1):
        raise Refusal(f"takes a {'whole ' * whole}number, not {json.dumps(value)[:60]}.")
    slack = 0 if whole else 1e-6  # The limits are single-precision.
    is_socket = prop.identifier == "default_value"  # Its real range is not the one that it declares.
    if not (is_socket or prop.hard_min - slack <= value <= prop.hard_max + slack):
        raise Refusal(f"runs from {prop.hard_min:g} to {prop.hard_max:g}, so it cannot be {value:g}.")
    return int(value) if whole else float(value)


def assign(edit: Edit, slot: Slot, value: Any) -> None:
    owner = slot.place.get()
    refuse_if_linked(owner.id_data)
    whole, old = coerce(edit, slot, value), slot.whole()
    if whole != old:
        check_lasts(slot)
    kind = owner.bl_rna.identifier
    if isinstance(owner.id_data, bpy.types.Object):
        edit.touch(owner.id_data)
    if slot.name == "name" and isinstance(owner, bpy.types.ID) and not slot.custom:
        edit.rename(owner, whole)
        return
    if whole != old:
        _note_loss(edit, slot, old, whole)
    if whole != old and owner.id_data not in edit.new_data:
        if _is_among(ONE_WAY, slot) and old != "NONE":
            whole = choice(whole, slot.prop.enum_items, "choice") if slot.prop.type == "ENUM" else whole
            edit.on_success(lambda: slot.store(whole))
            return
        edit.unsure(_reversal(slot))
    swaps_action = (kind, slot.name) == ("AnimData", "action")
    if swaps_action:
        keep_assignment(edit, owner)
    keep(edit, slot)
    check_write(edit, rotation_in_use(slot) or slot)
    try:
        _store(slot, kind, whole)
        if swaps_action:
            choose_slot(edit, owner)
    except (TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise Refusal(f"was refused by Blender: {str(error).removeprefix('bpy_struct: item.attr = val: ')}.") from None
    if slot.prop and slot.prop.type == "POINTER" and slot.whole() != whole:
        raise Refusal(f"cannot be {value!r}: Blender does not accept it there.")
    if compat.is_deprecated(slot.prop) and slot.whole() != whole:
        raise Refusal("no longer does anything in this Blender.")
    check_stored(edit, slot, old, whole)
    if in_use := rotation_in_use(slot):
        keep(edit, in_use)
        in_use.store(converted_value(slot, in_use))
    if slot.name == "parent":
        edit.hierarchy_changed()


def _is_among(properties: set[tuple[str, str]], slot: Slot) -> bool:
    bases = (base for base, name in properties if name == slot.name and not slot.custom)
    return any(isinstance(slot.place.get(), getattr(bpy.types, base, ())) for base in bases)


def _note_loss(edit: Edit, slot: Slot, old: Any, new: Any) -> None:
    owner = slot.place.get()
    data = owner.id_data
    if slot.prop is None:
        part: tuple[str, ...] = ("custom", slot.data_path()[1])
        if old is None:
            edit.new_parts.add((data, part))
        elif new is None and not is_own(edit, data, part):
            edit.lose("remove", "custom property", f"{part[1]} of {name_of(data)}")
    elif _is_among(DISCARDING, slot) and old not in ("NONE", "2D"):
        part = ("modifiers", owner.name) if isinstance(owner, bpy.types.Modifier) else WHOLE
        if not is_own(edit, data, part):
            edit.lose("drop what depends on", "setting", f"{slot.name} of {name_of(data)} (now {old})")


def _leaves_a_trace(owner: Any, name: str) -> bool:
    """Whether setting a property changes something that setting it back would leave."""
    if name in ("width_hidden", "order_u", "order_v"):  # They can start outside their own limits.
        return True
    if name == "use_nodes":
        return getattr(owner, "node_tree", True) is None
    if name in ("file_format", "media_type") and isinstance(owner, bpy.types.ImageFormatSettings):
        return bpy.app.version >= (4, 0) and not owner.linear_colorspace_settings.name
    # One of several becomes the active one.
    return name.startswith(("active", "is_active")) and isinstance(getattr(owner, name), bool)


def _reversal(slot: Slot) -> Reversal:
    owner = slot.place.get()
    if slot.custom or isinstance(owner, bpy.types.NodeSocket):
        return Reversal.SURE
    if _is_among(ONE_WAY, slot) or _leaves_a_trace(owner, slot.name) or is_out_of_range(slot):
        return Reversal.NONE
    is_plain = isinstance(owner, (bpy.types.Object, bpy.types.PoseBone)) and slot.prop.type in ("FLOAT", "BOOLEAN")
    return Reversal.SURE if is_plain else Reversal.LIKELY


def _store(slot: Slot, kind: str, whole: Any) -> None:
    owner = slot.place.get()
    if (kind, slot.name) == ("RenderSettings", "engine"):
        compat.set_engine(owner.id_data, whole)
    elif (kind, slot.name) == ("ImageFormatSettings", "file_format"):
        compat.set_file_format(owner, whole)
    elif (kind, slot.name) == ("Scene", "frame_current"):
        owner.frame_set(whole)
    else:
        slot.store(whole)


def keep(edit: Edit, slot: Slot) -> None:
    """Note how to put a property back, with those beside it: a new format, for one, changes the colour depth."""
    owner = slot.place.get()
    if owner.id_data in edit.new_data:
        return
    if isinstance(owner, bpy.types.ColorRampElement):  # Moving one sorts them all.
        _keep_ramp(edit, Place(slot.place.anchor, slot.place.route[:-2]))
        return
    if isinstance(owner, bpy.types.Node):
        keep_sockets(edit, owner)
    slots = [slot]
    if isinstance(owner, bpy.types.NodesModifier) and slot.name == "node_group" and owner.node_group:
        slots += input_slots(owner).values()
    if not slot.custom and not isinstance(owner, (bpy.types.Object, bpy.types.NodeSocket)):
        slots += [Slot(slot.place, prop.identifier, prop) for prop in _simple_properties(owner)]
    if isinstance(owner, bpy.types.ImageFormatSettings) and isinstance(owner.id_data, bpy.types.Scene):
        video = Place(owner.id_data, ("render", "ffmpeg"))  # Choosing video fills these in.
        slots += [Slot(video, prop.identifier, prop) for prop in _simple_properties(video.get())]
    kind, old = owner.bl_rna.identifier, [(each, each.whole()) for each in slots]
    tool_settings.note(edit, old)

    def put_back() -> None:
        # One may accept its old value only once another has its own.
        for errors in (contextlib.suppress(TypeError), contextlib.nullcontext()):
            for each, whole in old:
                with errors:
                    if each.whole() != whole:
                        _store(each, kind, whole)

    edit.on_failure(put_back)


def _simple_properties(owner: Any) -> list[Any]:
    return [
        prop
        for prop in owner.bl_rna.properties
        if (prop.type in ("BOOLEAN", "INT", "FLOAT", "ENUM") or isinstance(owner, bpy.types.Node))
        and not (prop.is_readonly or prop.identifier.startswith("bl_") or compat.is_deprecated(prop))
        and is_blenders_own(owner, prop)
    ]


def _keep_ramp(edit: Edit, place: Place) -> None:
    old = [(stop.position, list(stop.color)) for stop in place.get().elements]
    edit.on_failure(lambda: _fill_ramp(place.get(), old))


def _fill_ramp(ramp: Any, stops: list[tuple[float, list[float]]]) -> None:
    while len(ramp.elements) > 1:
        ramp.elements.remove(ramp.elements[-1])
    ramp.elements[0].position, ramp.elements[0].color = stops[0]
    for position, rgba in stops[1:]:
        ramp.elements.new(position).color = rgba


def _set_ramp(edit: Edit, place: Place, stops: list[Any]) -> None:
    if not 1 <= len(stops) <= 32 or not all(isinstance(stop, list) and len(stop) == 2 for stop in stops):
        raise Refusal('takes 1 to 32 stops, as in [[0, "#000000"], [1, [1, 0.5, 0]]].')
    refuse_if_linked(place.get().id_data)
    props = bpy.types.ColorRampElement.bl_rna.properties
    checked = [(_scalar(props["position"], position), color(rgba, 4)) for position, rgba in stops]
    _keep_ramp(edit, place)
    for index in range(len(place.get().elements)):
        for name in ("position", "color"):
            check_write(edit, Slot(Place(place.anchor, (*place.route, "elements", index)), name, props[name]))
    _fill_ramp(place.get(), sorted(checked))


def set_path(edit: Edit, root: Any, segments: list[Segment], value: Any) -> Slot | None:
    """Set one property and return it, or the several that a nested object names."""
    found = walk(edit.request, root, segments)
    is_pointer = isinstance(found, Slot) and found.prop and found.prop.type == "POINTER"
    is_file = is_pointer and isinstance(value, dict) and "file" in value
    if isinstance(value, dict) and not is_file and (is_pointer or isinstance(found, Place)):
        is_struct = is_pointer or not isinstance(found.get(), bpy.types.bpy_prop_collection)
        for key, inner in value.items():
            set_path(
                edit, root, [*segments, *(parse(key) if is_struct else [int(key) if key.isdecimal() else key])], inner
            )
        return None
    slot = find_slot(edit.request, root, segments)
    try:
        if isinstance(value, list) and isinstance(slot.get(), bpy.types.ColorRamp):
            _set_ramp(edit, enter(slot), value)
        else:
            assign(edit, slot, value)
    except Refusal as refusal:
        if str(refusal)[0].islower() and not str(refusal).startswith(slot.name):
            raise type(refusal)(f"{'.'.join(map(str, segments))} {refusal}") from None
        raise
    check_shared_slot(edit, root, slot)
    return slot


def set_props(edit: Edit, root: Any, props: dict[str, Any] | None) -> dict[str, Slot]:
    """Set properties by path. JSON objects have no order, so choices and pointers, which reveal others, go first."""
    known, is_node = root.bl_rna.properties, isinstance(root, bpy.types.Node)
    props = local_params(root, props or {}) if is_node else props

    def turn(path: str) -> tuple[bool, int]:
        kind = known[path].type if path in known else ""
        if is_node and not kind and getattr(match_socket(root.inputs, path), "type", "") == "MENU":
            kind = "ENUM"
        is_choice = kind in ("ENUM", "POINTER", "BOOLEAN") or path.endswith(("type", "format", "engine", "transform"))
        return not is_choice, not path.endswith(("parent", "type", "file_format", "engine", "transform"))

    slots = {}
    for path in sorted(props or (), key=turn):
        # Sockets' names can be any text.
        is_socket = is_node and not re.search(r"[.\[]", path)
        if props and (slot := set_path(edit, root, [path] if is_socket else parse(path), props[path])):
            slots[path] = slot
    return slots
