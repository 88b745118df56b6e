"""Giving an object new data. The old stays untouched until the edit succeeds, and the new then becomes it."""

from __future__ import annotations

from typing import Any

import bpy

from . import compat
from .context import animated_data
from .journal import Edit
from .sharing import check_shared

ASSET_FIELDS = ("author", "description", "catalog_id", "copyright", "license")


def swap_data(edit: Edit, obj: Any, data: Any) -> None:
    """The new data takes the old one's place everywhere, unless another object still uses that."""
    old = obj.data
    edit.touch(obj)
    check_shared(edit, old, obj, "the changed object has its own copy now. The old one stays with")
    edit.put(obj, "data", edit.owning(data))
    edit.sources[data] = [old]
    edit.cache.pop(("faces", old), None)
    replaced = edit.cache.setdefault("replaced", {})
    if not replaced:
        edit.on_success(lambda: _take_places(edit, replaced))
    replaced[old] = obj
    edit.cache.setdefault("first data", {}).setdefault(obj, (old, old.name))


def _take_places(edit: Edit, replaced: dict[Any, Any]) -> None:
    for obj, (first, _) in edit.cache["first data"].items():
        _inherit(first, obj.data)
    # Modifiers, custom properties and fake users hold data too.
    in_use = {obj.data for obj in bpy.data.objects} if any(data.users for data in replaced) else ()
    heirs = {
        old: obj.data
        for old, obj in replaced.items()
        if not old.users or not (old in in_use or old.library or old.override_library)
    }
    keys = {old.shape_keys: new.shape_keys for old, new in heirs.items() if old.shape_keys and new.shape_keys}
    key_names = {new: old.name for old, new in keys.items() if old not in edit.new_data}
    _redirect_drivers(heirs | keys)
    for old, new in heirs.items():
        if old.asset_data:
            _mark_like(old.asset_data, new)
        new.use_fake_user |= old.use_fake_user
        if old.users > old.use_fake_user:  # This scans the whole file.
            old.user_remap(new)
    edit.remove(list(heirs))
    for key, name in key_names.items():
        key.name = name
    taken = {(kind, data.name) for kind in ("meshes", "curves") for data in getattr(bpy.data, kind) if not data.library}
    for obj, (_, name) in edit.cache["first data"].items():
        place = "meshes" if obj.type == "MESH" else "curves", name
        if place not in taken:
            taken.add(place)
            obj.data.name = name


def _inherit(old: Any, new: Any) -> None:
    """A mesh that modifiers made has only geometry and materials."""
    if old.keys() and not new.keys():
        for name in old.keys():
            new[name] = old[name]
            if isinstance(old[name], (int, float, str)) or hasattr(old[name], "to_list"):
                new.id_properties_ui(name).update_from(old.id_properties_ui(name))
    if old.animation_data and not new.animation_data:
        animation = new.animation_data_create()
        for curve in old.animation_data.drivers:
            animation.drivers.from_existing(src_driver=curve)
        compat.play_like(old.animation_data, animation)


def _mark_like(asset: Any, data: Any) -> None:
    data.asset_mark()
    for field in ASSET_FIELDS:
        if hasattr(asset, field):
            setattr(data.asset_data, field, getattr(asset, field))
    for tag in asset.tags:
        data.asset_data.tags.new(tag.name, skip_if_exists=True)


def _redirect_drivers(heirs: dict[Any, Any]) -> None:
    curves = (curve for owner in animated_data() for curve in owner.animation_data.drivers)
    for target in (target for curve in curves for variable in curve.driver.variables for target in variable.targets):
        if target.id in heirs:
            target.id = heirs[target.id]
