"""Collections that other scenes share with this one, as after Scene > New > Linked Copy."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

from .journal import Edit, restore

LAYER_STATE = ("exclude", "hide_viewport", "holdout", "indirect_only")


def shared_collections(edit: Edit) -> set[Any]:
    """Return those that another scene holds or instances."""
    if "shared collections" not in edit.cache:
        scenes = [scene for scene in bpy.data.scenes if scene != bpy.context.scene]
        roots = {obj.instance_collection for scene in scenes for obj in scene.objects} - {None}
        roots.update(scene.collection for scene in scenes)
        edit.cache["shared collections"] = {each for root in roots for each in (root, *root.children_recursive)}
    return edit.cache["shared collections"]


def unshared(edit: Edit, collection: Any) -> Any:
    """Return this scene's own copy of a collection that others share. Call once the edit has succeeded."""
    if collection not in shared_collections(edit):
        return collection
    copies = edit.cache.setdefault("unshared", {})
    if collection not in copies:
        root = bpy.context.scene.collection
        parents = [each for each in (root, *root.children_recursive) if collection in each.children.values()]
        parents = [unshared(edit, parent) for parent in parents]
        copy = copies[collection] = collection.copy()
        _swap(parents, collection, copy)
        edit.warn(f"Another scene shares the collection {collection.name}, so this one has its own now, {copy.name}.")
    return copies[collection]


def _swap(parents: list[Any], old: Any, new: Any) -> None:
    layers = bpy.context.scene.view_layers
    states = {
        (layer, each.collection): {name: getattr(each, name) for name in LAYER_STATE}
        for layer in layers
        for each in _layer_collections(layer.layer_collection)
    }
    active = {layer: layer.active_layer_collection.collection for layer in layers}
    for parent in parents:
        parent.children.link(new)
        parent.children.unlink(old)
    for layer in layers:
        layer.update()
        for each in _layer_collections(layer.layer_collection):
            was = old if each.collection == new else each.collection
            restore(each, states[layer, was])
            if was == active[layer] and not each.exclude:
                layer.active_layer_collection = each


def _layer_collections(top: Any) -> Iterator[Any]:
    yield top
    for child in top.children:
        yield from _layer_collections(child)
