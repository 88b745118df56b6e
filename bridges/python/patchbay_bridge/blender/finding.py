"""Objects by name and by ancestry. Blender's own look-ups scan a list each time."""

from __future__ import annotations

import fnmatch
import itertools
import re
from collections.abc import Iterable
from typing import Any

import bpy

from ..errors import unknown


class Finder:
    """An index of the scene's objects, for one request."""

    def __init__(self) -> None:
        # New objects by the name that was asked for, which Blender changes on a clash.
        self.named: dict[str, Any] = {}
        # These count as gone, though they are removed only once the edit has succeeded.
        self.deleted: dict[Any, None] = {}
        self._by_name: dict[str, Any] = {}
        self._children: dict[Any, dict[Any, None]] | None = None

    def find(self, name: str) -> Any:
        """Return the scene's object of that name, or None."""
        obj = self.named.get(name) or self._by_name.get(name)
        if obj is None or (name not in self.named and obj.name != name):
            self._by_name = dict(bpy.context.scene.objects.items())
            obj = self._by_name.get(name)
        return None if obj in self.deleted else obj

    def one(self, name: str) -> Any:
        found = self.find(name)
        if found is None:
            raise unknown("object", name, (obj.name for obj in self.scene_objects()))
        return found

    def many(self, names: Iterable[str]) -> list[Any]:
        """Return the objects with these names, in which * stands for any text."""
        found: dict[Any, None] = {}
        for name in names:
            matches = []
            if "*" in name and not self.find(name):
                fits = re.compile(fnmatch.translate(name.replace("[", "[[]").replace("?", "[?]"))).match
                objects = bpy.context.scene.objects
                fitting = itertools.compress(objects, map(fits, objects.keys()))
                matches = [obj for obj in fitting if obj not in self.deleted]
            found.update(dict.fromkeys(matches or [self.one(name)]))
        return list(found)

    def scene_objects(self) -> list[Any]:
        return [obj for obj in bpy.context.scene.objects if obj not in self.deleted]

    def children(self, parent: Any) -> list[Any]:
        if self._children is None:
            self._children = {}
            for obj in bpy.context.scene.objects:
                self._children.setdefault(obj.parent, {})[obj] = None
        return [child for child in self._children.get(parent, ()) if child not in self.deleted]

    def family(self, *roots: Any) -> list[Any]:
        """Return objects with all that is below them. Under one root, parents come first."""
        members = dict.fromkeys(roots)
        pending = list(members)
        for member in pending:
            below = [child for child in self.children(member) if child not in members]
            members.update(dict.fromkeys(below))
            pending += below
        return pending


def with_descendants(names: Iterable[str]) -> set[Any]:
    finder = Finder()
    return set(finder.family(*finder.many(names)))
