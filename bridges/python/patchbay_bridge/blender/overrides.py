"""What would override a value that an edit writes: keys, NLA strips, drivers and wires."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..errors import Refusal
from . import compat
from .effects import check_pinned
from .journal import TRANSFORM, Edit, frozen
from .paths import Slot
from .targets import name_of


def _flattened(strips: Iterable[Any], muted_too: bool) -> Iterator[Any]:
    for strip in strips:
        if muted_too or not strip.mute:
            yield from _flattened(strip.strips, muted_too) if strip.type == "META" else [strip]


def _has_curve(curves: Any, path: str, indices: Iterable[int]) -> bool:
    return bool(curves) and any((curve := curves.find(path, index=each)) and not curve.mute for each in indices)


def strips_moving(owner: Any, path: str, indices: Iterable[int]) -> list[str]:
    """Name the NLA strips that play a property, but for one that the artist is tweaking."""
    animation = owner.animation_data
    tracks = animation.nla_tracks if animation.use_nla else ()
    playing = [track for track in tracks if track.is_solo] or [track for track in tracks if not track.mute]
    strips = _flattened((strip for track in playing for strip in track.strips), muted_too=False)
    return [
        strip.name
        for strip in strips
        if not (animation.use_tweak_mode and strip.action == animation.action)
        and _has_curve(compat.played_curves(strip), path, indices)
    ]


def keys_moving(owner: Any, path: str, indices: Iterable[int]) -> str:
    """Say which keys play a property, if any do."""
    if _has_curve(compat.fcurves(owner), path, indices):
        return f"keyframes in the action {owner.animation_data.action.name}"
    strips = strips_moving(owner, path, indices)
    return f"keyframes in the NLA strip {', '.join(strips[:5])}" if strips else ""


def mover(owner: Any, path: str, indices: Iterable[int] = range(4)) -> str:
    """Say what gives a property its value at each frame, if anything does."""
    if not owner.animation_data:
        return ""
    return "a driver" if _has_curve(owner.animation_data.drivers, path, indices) else keys_moving(owner, path, indices)


def animated_paths(owner: Any) -> dict[str, str]:
    """Return each animated path with where its curves are. Muted clips count, since they are kept to be played."""
    animation = owner.animation_data
    if not animation:
        return {}
    strips = _flattened((strip for track in animation.nla_tracks for strip in track.strips), muted_too=True)
    places = [(f"keyframes in the NLA strip {strip.name}", compat.played_curves(strip)) for strip in strips]
    if animation.action:
        places.append((f"keyframes in the action {animation.action.name}", compat.fcurves(owner)))
    places.append(("a driver", animation.drivers))
    return {curve.data_path: place for place, curves in places for curve in curves}


def check_write(edit: Edit, slot: Slot) -> None:
    """Warn if a value will not last. That is judged after the last step, as a later one may remove the cause."""
    holder = slot.place.get()
    is_socket = isinstance(holder, bpy.types.NodeSocket)
    label = f"{holder.name} of {holder.node.name}" if is_socket else ""
    if is_socket and holder.is_linked and not holder.is_output:
        _check_wire(edit, holder.node, holder.identifier, label)
    if getattr(holder.id_data, "animation_data", None):
        with contextlib.suppress(Refusal):  # Animation cannot reach it.
            owner, path = slot.data_path()
            if path == "dimensions" and isinstance(owner, bpy.types.Object):
                path = "scale"
            _check_animation(edit, owner, path, slot.indices(), label or path)


def _check_wire(edit: Edit, node: Any, identifier: str, label: str) -> None:
    def check() -> None:
        if any(socket.is_linked for socket in node.inputs if socket.identifier == identifier):
            edit.warn(f"{label} of {name_of(node.id_data)} has a wire, which will override this.")

    edit.after_steps(check)


def _check_animation(edit: Edit, owner: Any, path: str, indices: Iterable[int], label: str) -> None:
    def check() -> None:
        if owner not in edit.deleted and (cause := mover(owner, path, indices)):
            edit.warn(f"{label} of {name_of(owner)} has {cause}, which will override this at the next frame change.")

    edit.after_steps(check)


@contextlib.contextmanager
def moving(edit: Edit, obj: Any, given: Iterable[str] = ()) -> Iterator[None]:
    """Check the parts of an object's transform that the block changes, and all of those that were given outright."""
    before = {path: frozen(getattr(obj, path)) for path in TRANSFORM} if obj.animation_data else {}
    basis = obj.matrix_basis.copy() if obj.constraints else None
    yield
    for path, old in before.items():
        pairs = enumerate(zip(old, getattr(obj, path), strict=True))
        if indices := [index for index, (was, now) in pairs if path in given or abs(was - now) > 1e-6]:
            _check_animation(edit, obj, path, indices, path)
    if basis is not None and basis != obj.matrix_basis:
        check_pinned(edit, obj, basis)
