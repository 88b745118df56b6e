"""The one way to change the scene: all or nothing, as one step in the artist's undo history."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

import bpy

from ..batch import Operations
from ..errors import Failure, Refusal, Unconfirmed
from . import losses
from .context import in_window
from .describe import describe_edit
from .journal import Edit
from .registry import methods
from .unkeyed import Unkeyed

# Blender's own drags and strokes hold pointers into the scene while they run.
GESTURES = ("TRANSFORM_OT_", "MESH_OT_", "SCULPT_OT_", "PAINT_OT_", "GIZMOGROUP_OT_")


def refuse_if_engaged() -> None:
    if bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE"):
        raise Refusal("Blender is rendering or baking, and an edit now could crash it. Try again afterwards.")
    for window in bpy.context.window_manager.windows:
        for operator in getattr(window, "modal_operators", ()):  # 4.2 and later
            if operator.bl_idname.startswith(GESTURES):
                raise Refusal(f"The artist is in the middle of {operator.name!r}. Try again in a moment.")


@contextlib.contextmanager
def in_object_mode() -> Iterator[None]:
    """Other modes keep their own undo history, which would not record an edit to the scene."""
    active = bpy.context.view_layer.objects.active
    if not active or active.mode == "OBJECT":
        yield
        return
    was_active, mode = {active.name_full: active.as_pointer()}, active.mode
    objects = bpy.context.view_layer.objects
    together = {obj.name_full: obj.as_pointer() for obj in objects if obj.mode == _mode_of_others(mode)}
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        active = bpy.context.view_layer.objects.active
        if active and active.name_full in _names_now(was_active) and bpy.ops.object.mode_set.poll():
            _enter(mode, _names_now(together))


def _names_now(addresses: dict[str, int]) -> set[str]:
    """An object keeps its name through a restore, and its address through a rename."""
    present = {obj.as_pointer(): obj.name_full for obj in bpy.context.view_layer.objects}
    names = set(present.values())
    return {name if name in names else present.get(address, name) for name, address in addresses.items()}


def _mode_of_others(mode: str) -> str:
    """Painting weights puts the mesh's rigs in pose mode, and ending it takes them out."""
    return "POSE" if "WEIGHT" in mode else mode


def _enter(mode: str, names: set[str]) -> None:
    """Blender takes the selected objects into a mode, but they need not be those that were in it."""
    objects = bpy.context.view_layer.objects if _mode_of_others(mode) in ("EDIT", "POSE") else ()
    differing = [obj for obj in objects if obj.select_get() != (obj.name_full in names)]
    for obj in differing:
        obj.select_set(not obj.select_get())
    bpy.ops.object.mode_set(mode=mode)
    for obj in differing:
        obj.select_set(obj.name_full not in names)


def push_undo_step(label: str) -> None:
    with in_window():
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push(message=label)


Hook = Callable[[Edit], object]

# Before the artist's mode is left.
before_leaving_mode: list[Callable[[], object]] = []
# In object mode, before anything has changed. A hook may refuse the edit.
before_edit: list[Hook] = []
# Once the edit stands, before its deleted objects are removed.
before_commit: list[Hook] = []
# After the undo step is pushed.
after_edit: list[Hook] = []
# After a failed edit's own reversals. Each is given what went wrong in those, and returns what still is.
after_reversals: list[Callable[[Edit, list[str]], list[str]]] = []


class SceneEdit(Edit):
    """An edit in object mode, between the hooks, that keeps the artist's unkeyed values."""

    @contextlib.contextmanager
    def context(self) -> Iterator[None]:
        refuse_if_engaged()
        with in_window():
            for hook in before_leaving_mode:
                hook()
        with in_window(), in_object_mode(), contextlib.ExitStack() as self._holding:
            yield

    def begin(self) -> None:
        for hook in before_edit:
            hook(self)
        self.unkeyed = Unkeyed()
        self._holding.enter_context(self.unkeyed.held())
        # These run from the bottom up, after the steps' own. Names wait for new data to go, which may have taken one.
        self.on_failure(self.unkeyed.put_back)
        self.on_failure(self._holding.close)
        self.on_failure(lambda: bpy.context.view_layer.update())
        self.on_failure(self.restore_names)
        self.on_failure(self.remove_new_data)

    def conclude(self) -> None:
        if self.losses:
            self.request.confirm(losses.in_words(self.losses))
        self.end_trial()

    def roll_back(self) -> list[str]:
        faults = super().roll_back()
        for hook in after_reversals:
            faults = hook(self, faults)
        return faults

    def _worded(self, error: BaseException, faults: list[str]) -> Refusal:
        worded = super()._worded(error, faults)
        if not methods.attempts.dropped_redo or type(worded) not in (Refusal, Unconfirmed):
            return worded
        cause = str(worded).removesuffix(" Nothing was changed.")
        cause = f"This would {cause}, which needs confirm: true." if isinstance(worded, Unconfirmed) else cause
        return Failure(f"{cause} The scene is as it was, but what had been undone in Blender can no longer be redone.")

    def commit(self) -> None:
        try:
            with self._holding:
                for hook in before_commit:
                    hook(self)
                self.remove_deleted()
                bpy.context.view_layer.update()
        finally:
            push_undo_step(self.label)
            for hook in after_edit:
                hook(self)

    def read_back(self) -> None:
        if lost := ", ".join(self.unkeyed.lost()[:10]):
            self.warn(f"The new frame or action reset values of {lost} that had no key. Undo brings them back.")
        self.outcome.deleted += self.merged
        describe_edit(self)


operations: Operations[Edit] = Operations()
