"""Trying an edit. The Blender that started this one ends it if it passes the time or the memory that it asks for."""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Iterator
from typing import Any

import bpy

from ...document import Document
from ...errors import Refusal
from ...request import Request
from .. import costs
from ..budgets import SLOW_OPS, Budget
from ..costs import Cost, TooHeavy
from ..editing import operations
from ..geometry import HAS_SURFACE
from ..paths import find_slot, parse
from ..rehearsing import BudgetedEdit
from ..risks import Risk, Step, Survey
from ..targets import find_targets
from .task import Task, report, tasks

# With starting this Blender, a refusal comes within ten seconds.
SECONDS = 6
BYTES = 3 * 2**30
# Slow work on what is there already, and long edits, are given more.
SECONDS_PER_FACE, BYTES_PER_FACE, SECONDS_PER_OBJECT = 30e-6, 2000, 200e-6
SLOW_MODIFIERS = {"BOOLEAN", "DECIMATE", "REMESH", "WELD"}
MAX_SAMPLED_FRAMES = 250
# One instance in this many is looked at. Being prime, it falls into step with no pattern.
INSTANCE_STRIDE = 97


class Understudy(Request):
    """Stands in for the artist's request. Nothing here is kept, so it has nobody to ask."""

    def __init__(self, profile: str) -> None:
        message = {"id": 0, "method": "", "attachments": [], "start_by": math.inf, "confirmed": True}
        super().__init__(None, {**message, "profile": profile})  # type: ignore[arg-type]
        self.document = Document()

    def ask(self, question: str, **fields: Any) -> str:
        return str(fields.get("path", ""))

    def send(self, kind: str, **fields: Any) -> None:
        pass


@tasks.declare
def rehearse(task: Task, steps: list[Step], profile: str, part: dict[str, Any] | None = None) -> dict[str, Any]:
    if part:
        _append(**part)
    _forget_caches(task)
    bpy.context.preferences.edit.undo_steps = 0
    started = time.monotonic()
    before = _measure()
    usual = time.monotonic() - started
    faces = before.faces if any(map(_is_slow, steps)) else 0
    objects = sum(step.get("count", 1) for step in steps)
    seconds = SECONDS + 2 * usual + faces * SECONDS_PER_FACE + objects * SECONDS_PER_OBJECT
    allowance = {"seconds": seconds, "bytes": BYTES + before.faces * BYTES_PER_FACE}
    edit = BudgetedEdit(Understudy(profile), "")
    survey = Survey(edit, steps)
    switched_off = {each for obj in bpy.data.objects for each in obj.modifiers if not _is_shown(each)}
    animating = [step for step, risk in zip(steps, survey.risks, strict=True) if risk > Risk.NONE and "path" in step]
    try:
        report(allowance=allowance)
        _make(edit, survey, steps)
        costs.refuse_growth(before, _measure(), "That")
        report(allowance=allowance)
        for frame in _extreme_frames(edit, animating):
            report(allowance=allowance)
            bpy.context.scene.frame_set(frame)
            costs.refuse_growth(before, _measure(), f"At frame {frame}, that")
        if _show_for_render(edit, switched_off):
            report(allowance=allowance, may_be_slow=True)  # That is why artists hide things.
            costs.refuse_growth(before, Cost(rendered=_measure().rendered), "That")
    except TooHeavy as refusal:
        return {"refusal": str(refusal)}
    finally:
        bpy.data.batch_remove(bpy.data.objects)  # Any operator would evaluate them first.
    return {}


def _is_slow(step: Step) -> bool:
    return step["op"] in (*SLOW_OPS, "smooth") or step.get("type", "").upper() in SLOW_MODIFIERS


def _append(
    path: str, names: list[list[str]], excluded: list[str], scene: dict[str, Any], render: dict[str, Any]
) -> None:
    here = bpy.context.scene
    for owner, values in ((here, scene), (here.render, render)):
        for name, value in values.items():
            setattr(owner, name, value)
    if not names:
        return
    with bpy.data.libraries.load(path) as (_, wanted):
        for kind in {kind for kind, _ in names}:
            setattr(wanted, kind, [name for each, name in names if each == kind])
    for collection in wanted.collections:
        here.collection.children.link(collection)
    hidden = set(excluded)
    for obj in wanted.objects:
        here.collection.objects.link(obj)
        obj.hide_viewport |= obj.name in hidden


def _forget_caches(task: Task) -> None:
    """A fluid deletes its baked files when a setting changes, and these are the artist's."""
    for number, modifier in enumerate(each for obj in bpy.data.objects for each in obj.modifiers):
        if domain := getattr(modifier, "domain_settings", None):
            domain.cache_directory = str(task.folder / f"fluid-{number}")


def _make(edit: BudgetedEdit, survey: Survey, steps: list[Step]) -> None:
    with edit.context():
        edit.begin()
        edit.cache[Budget] = Budget(edit, survey, rehearsed=True)
        for number, step in enumerate(steps, 1):
            try:
                with edit.stepping(step):
                    operations.apply(edit, step)
            except TooHeavy as refusal:
                raise TooHeavy(f"Step {number} of {len(steps)}: {refusal}" if len(steps) > 1 else refusal) from None
            except MemoryError:
                raise TooHeavy("That would exhaust Blender's memory.") from None
            except Exception:
                continue  # The artist's Blender has the whole scene, and will say why.
        edit.finish()
        edit.remove_deleted()


def _show_for_render(edit: BudgetedEdit, switched_off: set[Any]) -> bool:
    """Switch on the modifiers that the edit has left to renders alone, and say whether there were any."""
    modifiers = (each for obj in edit.touched for each in obj.modifiers if each not in switched_off)
    hidden = [each for each in modifiers if each.show_render and not _is_shown(each) and each.type not in costs.BOUNDED]
    for modifier in hidden:
        modifier.show_viewport, modifier.id_data.hide_viewport = True, False
    return bool(hidden)


def _is_shown(modifier: Any) -> bool:
    return modifier.show_viewport and not modifier.id_data.hide_viewport


def _extreme_frames(edit: BudgetedEdit, steps: list[Step]) -> set[int]:
    """Return the frames at which what the steps animate is highest and lowest."""
    scene = bpy.context.scene
    nodes = (node for group in bpy.data.node_groups for node in group.nodes)
    found = {scene.frame_end} if any(node.bl_idname == "GeometryNodeInputSceneTime" for node in nodes) else set()
    slots = []
    for step in steps:
        with contextlib.suppress(Refusal):
            slots += [find_slot(edit.request, root, parse(step["path"])) for root in find_targets(edit, step["target"])]
    keyed = sorted({round(key["frame"]) for step in steps for key in step.get("keys", ())})
    played = range(scene.frame_start, scene.frame_end + 1) if any(step["op"] == "driver" for step in steps) else ()
    frames = [frame for some in (keyed, played) for frame in some[:: len(some) // MAX_SAMPLED_FRAMES + 1]]
    values = {}
    with _modifiers_off():
        for frame in (*frames, *keyed[-1:], *played[-1:]) if slots else ():
            scene.frame_set(frame)
            values[frame] = [slot.get() for slot in slots]
    for index in range(len(slots) if values else 0):
        sizes = sorted((_size(row[index]), frame) for frame, row in values.items())
        found.update((sizes[0][1], sizes[-1][1]))
    return found


def _size(value: Any) -> Any:
    return value if isinstance(value, (int, float, str)) else math.hypot(*value)


@contextlib.contextmanager
def _modifiers_off() -> Iterator[None]:
    shown = [each for obj in bpy.data.objects for each in obj.modifiers if each.show_viewport]
    for modifier in shown:
        modifier.show_viewport = False
    yield
    for modifier in shown:
        modifier.show_viewport = True


def _measure() -> Cost:
    """Evaluate the scene, and count what it then holds."""
    graph = bpy.context.evaluated_depsgraph_get()
    faces: dict[Any, float] = {}
    rendered: dict[Any, float] = {}
    for obj in graph.objects:
        source = obj.original if obj.modifiers or obj.type != "MESH" else obj.original.data
        faces[source] = _faces(obj, generated_too=True)
        rendered[source] = max(faces[source] * costs.render_factor(obj.original), costs.cost(obj.original).rendered)
    sampled = itertools.islice(graph.object_instances, 0, None, INSTANCE_STRIDE)
    drawn = [_faces(each.object) for each in sampled if each.is_instance]
    return Cost(sum(faces.values()), sum(rendered.values()), *(INSTANCE_STRIDE * n for n in (len(drawn), sum(drawn))))


def _faces(obj: Any, generated_too: bool = False) -> int:
    if obj.type == "MESH":
        return max(len(obj.data.polygons), len(obj.data.vertices) // 4)
    if not (generated_too and obj.type in HAS_SURFACE):
        return 0
    mesh = obj.to_mesh()
    faces = len(mesh.polygons) if mesh else 0
    obj.to_mesh_clear()
    return faces
