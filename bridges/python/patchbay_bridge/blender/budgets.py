"""A running estimate of what an edit adds. It stops the edit before Blender evaluates too much."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..errors import Refusal
from .costs import Cost, cost, refuse_growth
from .journal import Edit
from .risks import Risk, Step, Survey, generates, subjects_of

# Without a rehearsal, modifiers may generate at most this many more faces.
MAX_UNREHEARSED_FACES = 2_000_000
# Ops that take more than linear time, with the faces that they may handle or make without one.
SLOW_OPS = {"boolean": 20_000, "unwrap": 50_000, "clean": 50_000, "bevel": 500_000, "subdivide": 2_000_000}
MAX_UNREHEARSED_RELAXING = 20_000_000


class NeedsRehearsal(Refusal):
    """Only trying the edit can tell what it costs."""


class Budget:
    def __init__(self, edit: Edit, survey: Survey, rehearsed: bool) -> None:
        self._edit, self._rehearsed = edit, rehearsed
        self._risks = iter(survey.risks)
        self._dependents = set(survey.reshaped)
        self._known: dict[Any, Cost] = {}
        self._watched: list[Any] = []
        self._collections: dict[Any, Cost] = {}
        self._before = self._now = Cost()
        self._generated = 0.0
        self._learn(self._dependents)

    @contextlib.contextmanager
    def stepping(self, step: Step) -> Iterator[None]:
        edit, op, risk = self._edit, step["op"], next(self._risks)
        if op == "collection" or step.get("collection"):
            self._collections.clear()
        if risk < Risk.RESHAPES:
            yield
            return
        if op == "create":
            yield
            self._count_new(next(reversed(edit.touched)))
            return
        self._watched = [each for each in subjects_of(edit, step) if isinstance(each, bpy.types.Object)]
        if op in ("set", "transform"):  # They add nothing to a plain mesh.
            self._watched = list(filter(generates, self._watched))
        self._learn(self._watched)
        self._foresee(step)
        yield
        if op not in ("duplicate", "scatter"):
            self._collections.clear()
            self.check(self._watched)
            if op != "modifier" and self._shares_data():
                self.check(self._dependents.difference(self._watched))

    def check(self, objects: Iterable[Any]) -> None:
        """Count what has changed in these objects. Call before they are evaluated."""
        for obj in objects:
            old, new = self._known[obj], Cost() if obj in self._edit.deleted else cost(obj, self._collections)
            self._known[obj] = new
            self._add(new.plus(old, -1), repr(obj.name))

    def _shares_data(self) -> bool:
        return not self._watched or any(obj.data and obj.data.users > 1 for obj in self._watched)

    def _learn(self, objects: Iterable[Any]) -> None:
        for obj in objects:
            if obj not in self._known:
                self._known[obj] = found = cost(obj, self._collections)
                if obj not in self._edit.new_data:
                    self._before, self._now = self._before.plus(found), self._now.plus(found)

    def _count_new(self, obj: Any) -> None:
        if obj.type == "MESH" and obj.instance_type == "NONE" and len(obj.data.polygons) < 1000:
            return  # Even the most that an edit can make of these are quickly made.
        self._known[obj] = cost(obj, self._collections)
        self._add(self._known[obj], repr(obj.name))

    def _foresee(self, step: Step) -> None:
        """Count what a step makes by itself, before it does."""
        op, subjects = step["op"], self._watched
        if op in ("duplicate", "scatter"):
            for obj in subjects:
                each = self._known[obj]
                if (op == "scatter" or step.get("linked")) and obj.type == "MESH" and not obj.modifiers:
                    each = each._replace(faces=0, rendered=0)
                self._add(Cost().plus(each, step.get("count", 1)), f"Copying {obj.name!r}")
        elif op == "join":  # Each user of a shared mesh gets its own faces.
            distinct = {obj.data: self._known[obj].faces for obj in subjects if not obj.modifiers}
            repeated = sum(self._known[obj].faces for obj in subjects if not obj.modifiers) - sum(distinct.values())
            refuse_growth(Cost(), Cost(faces=repeated), "Joining those")
        elif not self._rehearsed and self._is_slow(step):
            raise NeedsRehearsal

    def _is_slow(self, step: Step) -> bool:
        op = step["op"]
        cutters = subjects_of(self._edit, {"op": op, "objects": step.get("cutters", ())})
        faces = sum(len(obj.data.polygons) for obj in (*self._watched, *cutters) if obj.type == "MESH")
        if op == "smooth":
            return faces * step.get("relax", 0) > MAX_UNREHEARSED_RELAXING
        if op not in SLOW_OPS or step.get("method") == "cube":
            return False
        if isinstance(step.get("faces"), list):
            faces = len(step["faces"])
        cuts = {"bevel": step.get("segments", 3), "subdivide": step.get("cuts", 1)}.get(op, 0)
        return faces * (1 + cuts) ** 2 > SLOW_OPS[op]

    def _add(self, more: Cost, subject: str) -> None:
        self._now = self._now.plus(more)
        refuse_growth(self._before, self._now, subject)
        self._generated += more.at_most
        # One unbounded cost less another is not a number, and so is not within the limit.
        if not (self._rehearsed or self._generated <= MAX_UNREHEARSED_FACES):
            raise NeedsRehearsal
