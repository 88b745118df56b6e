"""An edit's record of what it did, from which a failure is taken back.

Blender's own undo drops the artist's redo. So each change notes its reversal here, and a removal waits until the
edit has succeeded. A change that can do neither says so with Edit.unsure, and taking_back.py then uses that undo.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import itertools
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

import bpy

from ..batch import Batch
from ..errors import Refusal
from ..request import Request
from .context import all_data, data_collections
from .finding import Finder
from .registry import StartAgain, methods

if TYPE_CHECKING:
    from .unkeyed import Unkeyed

MAX_NAME_BYTES = 63
TRANSFORM = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
# In the order in which they can be put back: a new parent resets those after it.
PLACEMENT = ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode", *TRANSFORM)


def frozen(value: Any) -> Any:
    """Copy a vector or an array, which otherwise goes on showing the live value."""
    if isinstance(value, (str, set, bpy.types.bpy_struct)) or not hasattr(value, "__len__"):
        return value
    return value.copy() if hasattr(value, "freeze") else [frozen(each) for each in value]


def _placement(obj: Any) -> tuple[Any, ...]:
    """Return the values of PLACEMENT. Spelling them out is several times quicker, and edits touch many objects."""
    return (
        *(obj.parent, obj.parent_type, obj.parent_bone, obj.matrix_parent_inverse.copy(), obj.rotation_mode),
        *(obj.location.copy(), obj.rotation_euler.copy(), obj.rotation_quaternion.copy()),
        *(list(obj.rotation_axis_angle[:]), obj.scale.copy()),
    )


def restore(owner: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if frozen(getattr(owner, name)) != value:
            setattr(owner, name, value)


def shortened(name: str, room: int = 0) -> str:
    return name.encode()[: MAX_NAME_BYTES - room].decode(errors="ignore")


def free_name(data: Any, name: str) -> str:
    """Return the name, numbered if another data-block of the same kind has it."""
    peers = next((each for each in data_collections().values() if each.get(data.name) == data), ())
    taken = {peer.name for peer in peers if peer != data and not peer.library}
    numbered = (f"{shortened(name, room=7)}.{number:03}" for number in itertools.count(1))
    return next(each for each in itertools.chain([shortened(name)], numbered) if each not in taken)


def refuse_if_linked(data: Any) -> None:
    if data.library:
        raise Refusal(f"{data.name!r} is linked from {data.library.filepath}, and can be changed only in that file.")


def refuse_if_library_decides(data: Any, what: str) -> None:
    """For a change that an override cannot record. Blender makes it, and loses it when the file is next opened."""
    refuse_if_linked(data)
    if override := override_of(data):
        raise Refusal(
            f"{override.name!r} is a library override, so Blender would not keep a change to {what}. "
            "The artist can make it local, or change it in its own file."
        )


def override_of(data: Any) -> Any:
    """Return the library override that a data-block is, or is a part of, or None."""
    if isinstance(data, bpy.types.Key):
        data = data.user
    elif data.is_embedded_data and bpy.data.libraries:
        holders = (each for kind in ("materials", "worlds", "lights", "scenes") for each in getattr(bpy.data, kind))
        data = next(
            (each for each in holders if each.override_library and getattr(each, "node_tree", None) == data), data
        )
    return data if data.override_library else None


class Reversal(enum.IntEnum):
    """How far the journal can be trusted to take a change back."""

    SURE = 0
    # Blender may change other things along with it.
    LIKELY = 1
    NONE = 2


class Edit(Batch, Finder):
    """One change under way."""

    unkeyed: Unkeyed

    def __init__(
        self, request: Request, label: str = "", base: str = "", options: dict[str, Any] | None = None
    ) -> None:
        Batch.__init__(self, request, label, base, options)
        Finder.__init__(self)
        # Objects made or changed, in order.
        self.touched: dict[Any, None] = {}
        self.new_data: set[Any] = set()
        # Modifiers, constraints and nodes that will be removed.
        self.discarded: set[Any] = set()
        # Objects that went into another. Unlike deleted ones, what only they used is kept.
        self.merged: list[str] = []
        # What operations keep for later ones.
        self.cache: dict[Any, Any] = {}
        # Parts that it has added to data-blocks, each as the data-block and a tuple that names the part.
        self.new_parts: set[tuple[Any, Hashable]] = set()
        # For new data that takes the place of other data, what it was made from.
        self.sources: dict[Any, list[Any]] = {}
        # What needs confirm: names, by verb and noun.
        self.losses: dict[tuple[str, str], set[str]] = {}
        self.old_names: dict[Any, str] = {}
        self.reversal = Reversal.SURE
        # No undo step holds the scene as it was before this edit.
        self.is_trial = False
        self.may_start_again = request.method == "batch"
        self._renamed: list[tuple[Any, str]] = []
        self._warnings: set[str] = set()

    def unsure(self, reversal: Reversal = Reversal.NONE) -> None:
        """Call before a change that only Blender's own undo is sure to take back, such as an operator's."""
        if reversal == Reversal.NONE:
            self.end_trial()
        self.reversal = max(self.reversal, reversal)

    def end_trial(self) -> None:
        if self.is_trial:
            methods.attempts.tried = True
            raise StartAgain

    def lose(self, verb: str, noun: str, *names: str) -> None:
        """Call before removing work that needs confirm, as in ("delete", "object", "Cube")."""
        if not names:
            return
        if self.request.confirmed and self.may_start_again and not self.discards():
            methods.attempts.discards = True  # A safety copy must come before any change.
            raise StartAgain
        self.losses.setdefault((verb, noun), set()).update(names)

    def discards(self) -> bool:
        if not (self.may_start_again and self.request.confirmed):
            return self.request.confirmed
        # Those two ops always do, which saves starting again.
        steps = self.request.params["steps"]
        methods.attempts.discards = methods.attempts.discards or any(s.get("op") in ("delete", "clear") for s in steps)
        return methods.attempts.discards

    def owning(self, data: Any) -> Any:
        """Note a new data-block, which goes again if the edit fails."""
        self.new_data.add(data)
        return data

    @contextlib.contextmanager
    def owning_whatever_appears(self) -> Iterator[None]:
        """For importers and other operators, which do not say what they made."""
        before = all_data()
        try:
            yield
        finally:
            appeared = all_data() - before
            self.new_data |= appeared
            self.touched.update((data, None) for data in appeared if isinstance(data, bpy.types.Object))
            self.hierarchy_changed()

    def copy_of(self, data: Any) -> Any:
        """Return a copy that is to be used in the original's place, and so is still its maker's."""
        copy = self.owning(data.copy())
        self.sources[copy] = [data]
        return copy

    def stand_in(self, data: Any) -> Any:
        """Return a copy to work on, which takes the original's place if the edit succeeds."""
        copy = self.copy_of(data)

        def replace() -> None:
            name, kept = data.name, data.use_fake_user
            data.user_remap(copy)
            self.remove([data])
            copy.name, copy.use_fake_user = name, kept

        self.on_success(replace)
        return copy

    def put(self, owner: Any, name: str, value: Any) -> None:
        """Set an attribute of something that stays where it is in memory: a data-block, modifier or node."""
        refuse_if_linked(owner.id_data)
        old = {name: frozen(getattr(owner, name))}
        self.on_failure(lambda: restore(owner, old))
        setattr(owner, name, value)

    def touch(self, obj: Any) -> None:
        """Call before changing an object. Its parent, transform and active modifier are put back after a failure."""
        if obj not in self.touched and obj not in self.new_data:
            refuse_if_linked(obj)
            old = _placement(obj)
            self.on_failure(lambda: restore(obj, dict(zip(PLACEMENT, old, strict=True))))
            if obj.modifiers:
                self.on_failure(functools.partial(restore, obj.modifiers, {"active": obj.modifiers.active}))
        self.touched[obj] = None

    def discard(self, items: Any, item: Any) -> None:
        """Free the name of a modifier, constraint or node now, and remove it on success."""
        self.put(item, "name", "(removed)")
        self.discarded.add(item)
        self.on_success(lambda: items.remove(item))

    def rename(self, data: Any, name: str) -> None:
        """Rename a data-block. Given a name that is taken, some versions would rename its holder instead."""
        refuse_if_linked(data)
        if isinstance(data, bpy.types.Object):
            self.named = {key: obj for key, obj in self.named.items() if obj != data} | {name: data}
        if data not in self.new_data:
            self._renamed.append((data, data.name))
            self.old_names.setdefault(data, data.name)
        data.name = free_name(data, name)

    def note(self, key: str, fact: Any) -> None:
        """Add to a list in the outcome."""
        self.outcome.details.setdefault(key, []).append(fact)

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self.outcome.problems.append({"severity": "warning", "message": message})

    def set_parent(self, obj: Any, parent: Any) -> None:
        self.touch(obj)
        if self._children is not None:
            self._children.get(obj.parent, {}).pop(obj, None)
            self._children.setdefault(parent, {})[obj] = None
        obj.parent = parent

    def hierarchy_changed(self) -> None:
        self._children = None

    def remove_new_data(self) -> None:
        if self.new_data:
            # Asking Blender what exists leaves out whatever an operator has freed since.
            self.remove([data for data in all_data() if data in self.new_data])
            self.new_data.clear()

    def restore_names(self) -> None:
        for data, name in reversed(self._renamed):
            data.name = name

    def remove_deleted(self) -> None:
        """Remove the deleted objects all at once, and give their names to the new ones that asked for them."""
        if not self.deleted:
            return
        contents = {obj.data for obj in self.deleted if obj.data and obj.type != "EMPTY"}
        self.named = {name: obj for name, obj in self.named.items() if obj not in self.deleted}
        self.touched = {obj: None for obj in self.touched if obj not in self.deleted}
        self.new_data.difference_update(self.deleted)
        bpy.data.batch_remove(self.deleted)
        self.deleted.clear()
        self.remove([data for data in contents if not data.users])
        taken = set(bpy.data.objects.keys())
        for name, obj in self.named.items():
            if shortened(name) not in taken:
                obj.name = name
                taken.add(obj.name)

    def remove(self, unused: list[Any]) -> None:
        """Remove data-blocks for good. Blender would leave their shape keys, and then save a damaged file."""
        going = {*unused, *(keys for data in unused if (keys := getattr(data, "shape_keys", None)))}
        self.new_data -= going
        bpy.data.batch_remove(going)
