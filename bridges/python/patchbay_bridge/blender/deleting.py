"""Deleting objects. They are only marked, and go when the whole edit has succeeded."""

from __future__ import annotations

import functools
from collections.abc import Collection, Sequence
from typing import Any

import bpy

from ..errors import Refusal, unknown
from ..request import READ_ONLY, Request
from . import losses
from .editing import operations
from .journal import Edit
from .objects import reparent, scene_collections
from .other_scenes import shared_collections, unshared
from .registry import methods


def delete_on_success(
    edit: Edit, objects: Sequence[Any], reparent_children: bool = False, dropped: Collection[Any] = ()
) -> None:
    """Children stay where they are. With reparent_children, they pass to their nearest ancestor that is left.

    dropped are collections that leave the scene whole.
    """
    going, scene = set(objects), bpy.context.scene
    ours = [collection for collection in scene_collections() if collection not in dropped]
    physics = [getattr(scene.rigidbody_world, name, None) for name in ("collection", "constraints")]
    others = set(bpy.data.collections).difference(ours, physics) | shared_collections(edit)
    # An object that another scene also holds only leaves this one.
    staying = going.intersection(obj for collection in others for obj in collection.objects)
    for collection in ours:
        is_fixed = collection.library or collection.override_library
        for obj in going.intersection(collection.objects) if staying or is_fixed else ():
            if is_fixed:
                raise Refusal(f"{obj.name!r} is part of {collection.name!r}, which is linked or overridden.")
            if obj in staying:
                edit.on_success(functools.partial(_leave, edit, collection, obj))
    gone = going - staying
    children = [child for obj in objects if obj in gone for child in edit.children(obj) if child not in gone]
    if len(bpy.data.scenes) > 1:
        children += [obj for obj in bpy.data.objects if obj.parent in gone and obj not in gone and not obj.library]
    for child in dict.fromkeys(child for child in children if child not in edit.deleted):
        new_parent: Any = child.parent if reparent_children else None
        while new_parent in going:
            new_parent = new_parent.parent
        reparent(edit, child, new_parent)
    if scene.camera in staying:
        edit.put(scene, "camera", None)
    edit.deleted.update((obj, None) for obj in objects)
    edit.on_success(lambda: [edit.deleted.pop(obj) for obj in staying])


def _leave(edit: Edit, collection: Any, obj: Any) -> None:
    unshared(edit, collection).objects.unlink(obj)


def _consequence(names: Collection[str], missing: Sequence[str] = ()) -> str:
    return f"delete {losses.listed('object', names)}" + (f" (nothing matches {', '.join(missing)})" if missing else "")


def _matches(edit: Edit, name: str, contains: bool, strict: bool) -> list[Any]:
    if not contains:
        try:
            return edit.many([name])
        except Refusal:
            return []
    found = [obj for obj in edit.scene_objects() if name.casefold() in obj.name.casefold()] if name else []
    if strict and len(found) > 1:
        names = ", ".join(obj.name for obj in found[:10])
        raise Refusal(
            f"{name!r} matches {len(found)} objects, such as {names}. To delete them all, pass strict: false."
        )
    return found


def _choose(
    edit: Edit, objects: list[str] | str, mode: str, contains: bool, strict: bool, ignore_missing: bool
) -> list[Any]:
    if isinstance(objects, str):  # A name may itself hold a comma.
        separated = objects.replace(";", ",").replace("\n", ",").split(",")
        objects = [objects] if edit.find(objects) else [name.strip() for name in separated if name.strip()]
    chosen: dict[Any, None] = {}
    for name in objects:
        found = _matches(edit, name, contains, strict)
        if not found and not ignore_missing:
            raise unknown("object", name, (obj.name for obj in edit.scene_objects()))
        if not found:
            edit.note("missing", name)
        chosen.update(dict.fromkeys(found))
    return edit.family(*chosen) if mode == "cascade" else list(chosen)


@methods.needing(READ_ONLY)
def would_delete(
    request: Request,
    objects: list[str] | str,
    mode: str = "cascade",
    contains: bool = False,
    strict: bool = True,
    ignore_missing: bool = False,
) -> str:
    edit = Edit(request)
    chosen = _choose(edit, objects, mode, contains, strict, ignore_missing)
    return _consequence([obj.name for obj in chosen], edit.outcome.details.get("missing", ()))


@methods.needing(READ_ONLY)
def would_clear(request: Request) -> str:
    return _consequence(bpy.context.scene.objects.keys())


@operations.declare
def delete(
    edit: Edit,
    objects: list[str] | str,
    mode: str = "cascade",
    contains: bool = False,
    strict: bool = True,
    ignore_missing: bool = False,
) -> None:
    chosen = _choose(edit, objects, mode, contains, strict, ignore_missing)
    edit.lose("delete", "object", *(obj.name for obj in chosen))
    delete_on_success(edit, chosen, reparent_children=mode == "reparent_to_parent_keep_world")
    edit.outcome.deleted += [obj.name for obj in chosen]


@operations.declare
def clear(edit: Edit) -> None:
    """A collection that is a library's, or another scene's too, leaves whole."""
    everything, collections = edit.scene_objects(), scene_collections()
    edit.lose("delete", "object", *(obj.name for obj in everything))
    foreign = {
        each for each in collections if each.library or each.override_library or each in shared_collections(edit)
    }
    dropped = foreign.union(*(each.children_recursive for each in foreign))
    for collection in collections:
        for child in dropped.intersection(collection.children) if collection not in dropped else ():
            edit.on_success(functools.partial(collection.children.unlink, child))
    delete_on_success(edit, everything, dropped=dropped)
    edit.outcome.deleted += [obj.name for obj in everything]
