"""The caller's own Python, as a transaction."""

from __future__ import annotations

import array
import ast
import math
from typing import Any

import bpy

from ..errors import Refusal
from ..request import RAW_PYTHON, Request
from ..scripting import run_script
from . import history, orphans
from .context import in_window
from .editing import in_object_mode, push_undo_step, refuse_if_engaged
from .geometry import floats
from .registry import methods

LABEL = "Patchbay: Run Python"
# Past this many units, or times, single precision cannot hold a scene together.
FARTHEST = 1e9

# A script that calls nothing else, and assigns only to its own variables, only reads.
READING_CALLS = set(
    "print len range list dict set tuple sorted reversed enumerate zip map filter sum min max any all abs round str "
    "repr int float bool type dir vars isinstance getattr hasattr next iter format keys values items get find join "
    "split strip lower upper startswith endswith append dumps degrees radians sqrt Vector Counter evaluated_get "
    "evaluated_depsgraph_get visible_get select_get hide_get to_tuple to_euler to_translation to_scale".split()
)


@methods.needing(RAW_PYTHON)
def execute_code(
    request: Request,
    code: str,
    safe_mode: bool = True,
    validate_scene: bool = True,
    rollback_on_guard_fail: bool = True,
) -> dict[str, Any]:
    refuse_if_engaged()
    only_reads = _only_reads(code)
    if safe_mode and not only_reads and not history.is_on():
        raise Refusal("Global Undo is off in Blender, so a failure could not be rolled back. Pass safe_mode: false.")
    with in_window():
        history.claim_changes(watch_objects=True)
        unprotected = "" if only_reads else request.document.protect(request)
        if not only_reads:
            history.record_starting_point()
        past, mode = history.now, bpy.context.object.mode if bpy.context.object else "OBJECT"
        broken_before = _broken_transforms() if validate_scene and not only_reads else {}
        census = None if only_reads else orphans.Census()
        outcome = run_script(request, code, {"__name__": "__main__", "bpy": bpy})
    # The script may have opened another file, which has other windows and no history.
    with in_window():
        bpy.context.view_layer.update()
        if only_reads and not past.updates_seen:
            return outcome
        can_roll_back = safe_mode and past is history.now and not past.unrecorded
        kept = _keep_orphaned(census) if census and past is history.now else []
        with in_object_mode():
            history.new_mark()
            push_undo_step(LABEL)
        history.remember(LABEL, request)
        changed = sorted(history.now.touched)
        violations = _violations(broken_before) if validate_scene and not outcome["traceback"] else []
        if violations:
            report = "The scene check failed: " + "; ".join(violations[:10]) + "."
            outcome["traceback" if rollback_on_guard_fail else "note"] = report
        if outcome["traceback"] and can_roll_back and history.undo_latest(most_steps=1):
            if mode != "OBJECT" and bpy.context.object:
                bpy.ops.object.mode_set(mode=mode)
            outcome["note"] = "Rolled back: the scene is as it was. Files that the script wrote remain."
            return outcome
        if outcome["traceback"]:
            outcome["note"] = "Not rolled back: what the script changed remains."
        elif kept or unprotected:
            outcome["note"] = " ".join([outcome.get("note", ""), *kept, unprotected]).strip()
        history.note_free_change()
        request.document.note_step(request, "Run Python", changed=changed)
    return outcome


def _keep_orphaned(census: orphans.Census) -> list[str]:
    """A script that deletes objects is taken to mean what they used as well."""
    census.note_made()
    return census.keep_orphaned() if set(bpy.data.objects.keys()).issuperset(census.names["objects"]) else []


def _only_reads(code: str) -> bool:
    """Such a script leaves no undo step, or a few dozen would push the artist's own out of the history."""
    try:
        nodes = list(ast.walk(ast.parse(code.lstrip("\ufeff"))))
    except (SyntaxError, ValueError, RecursionError):
        return True
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return False
        if isinstance(node, ast.Attribute) and node.attr == "ops" or isinstance(node, ast.AugAssign):
            return False
        if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) not in READING_CALLS:
            return False
    return True


def _violations(broken_before: dict[str, str]) -> list[str]:
    found = [f"{name!r} {fault}" for name, fault in _broken_transforms().items() if name not in broken_before]
    touched = history.now.touched
    for mesh in {obj.data for obj in bpy.data.objects if obj.type == "MESH" and obj.name in touched}:
        if not math.isfinite(sum(floats(mesh.vertices, "co", 3))):
            found.append(f"the mesh {mesh.name!r} has vertices that are not numbers")
    return found


def _broken_transforms() -> dict[str, str]:
    objects = bpy.data.objects
    numbers = floats(objects, "matrix_world", 16)
    if not _fault(numbers):
        return {}
    faults = {obj.name: _fault(numbers[i * 16 : i * 16 + 16]) for i, obj in enumerate(objects)}
    return {name: fault for name, fault in faults.items() if fault}


def _fault(numbers: array.array[float]) -> str:
    if not math.isfinite(sum(numbers)):
        return "has a transform that is not a number"
    if numbers and max(max(numbers), -min(numbers)) > FARTHEST:
        return f"is placed or scaled beyond {FARTHEST:g}"
    return ""
