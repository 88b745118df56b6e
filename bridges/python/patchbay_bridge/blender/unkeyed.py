"""Values that the artist has changed but not keyed, such as a pose. Blender resets them whenever it plays an action."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy

from . import compat
from .context import animated_data, handling
from .registry import handles

LAST_SEGMENT = re.compile(r'(.*?)(?:\.?(\w+)|\["((?:[^"\\]|\\.)*)"\])')


class Channel(NamedTuple):
    """One animated number."""

    owner: Any
    path: str
    part: int

    def get(self) -> Any:
        """Return None if it is gone."""
        try:
            value = self.owner.path_resolve(self.path)
            return value if isinstance(value, (int, float, str, set)) else value[self.part]
        except (ValueError, ReferenceError, IndexError, TypeError):
            return None

    def put(self, value: Any) -> None:
        whole, match = self.owner.path_resolve(self.path), LAST_SEGMENT.fullmatch(self.path)
        if not isinstance(whole, (int, float, str, set)):
            whole[self.part] = value
        elif match:
            struct = self.owner.path_resolve(match[1]) if match[1] else self.owner
            if match[2]:
                setattr(struct, match[2], value)
            else:
                struct[bpy.utils.unescape_identifier(match[3])] = value
        if self.path.endswith('"]'):  # Custom properties tag nothing.
            self.owner.update_tag()


def _put_back(values: dict[Channel, Any]) -> None:
    for channel, value in values.items():
        if channel.get() not in (value, None) and value is not None:
            channel.put(value)


def _strips(owner: Any) -> list[Any]:
    return [strip for track in owner.animation_data.nla_tracks if not track.mute for strip in track.strips]


def _channels(owner: Any) -> Iterator[tuple[Channel, Any]]:
    """Yield what actions move, each with its curve unless strips are mixed in."""
    animation, strips = owner.animation_data, _strips(owner)
    driven = {(curve.data_path, curve.array_index) for curve in animation.drivers}
    for player in (animation, *strips):
        for curve in compat.played_curves(player):
            address = curve.data_path, curve.array_index
            if address not in driven:
                yield Channel(owner, *address), None if strips else curve


class Unkeyed:
    """The unkeyed values of the whole file, as they are now."""

    def __init__(self, scene: Any = None) -> None:
        self._frame = frame = (scene or bpy.context.scene).frame_current_final
        self.values: dict[Channel, Any] = {}
        # What evaluating must leave alone, for as long as its owner plays the same action.
        self._held: dict[Channel, None] = {}
        self._actions: dict[Any, Any] = {}
        self._released: set[Channel] = set()
        self._rekeyed: set[Any] = set()
        for owner in animated_data() if bpy.data.actions else ():
            for channel, curve in () if owner.library else _channels(owner):
                value = channel.get()
                if not curve or isinstance(value, (str, set)):
                    self.values[channel] = value
                elif value is not None and not math.isclose(value, curve.evaluate(frame), rel_tol=1e-7):
                    self.values[channel], self._held[channel] = value, None
                    self._actions[owner] = owner.animation_data.action

    def put_back(self) -> None:
        bpy.context.view_layer.update()
        _put_back(self.values)
        bpy.context.view_layer.update()
        echo.expect()

    def release(self, owner: Any, path: str, parts: Iterable[int]) -> None:
        """Let new keys or a driver take these values over, and hold the rest of the owner's."""
        self._released.update(Channel(owner, path, part) for part in parts)
        self._actions[owner] = owner.animation_data.action
        if owner not in self._rekeyed:
            self._rekeyed.add(owner)
            self._held.update((channel, None) for channel, _ in _channels(owner))

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keep them through any evaluation but that of another frame."""
        seen: dict[Channel, Any] = {}

        def before(*_: Any) -> None:
            seen.clear()
            seen.update((each, value) for each in self._held if (value := each.get()) is not None and self._holds(each))

        with handling("depsgraph_update_pre", before), handling("depsgraph_update_post", lambda *_: _put_back(seen)):
            yield
        echo.expect()

    def _holds(self, channel: Channel) -> bool:
        playing = getattr(channel.owner.animation_data, "action", None)
        return channel not in self._released and playing == self._actions.get(channel.owner)

    def lost(self) -> list[str]:
        """Name the data whose unkeyed values a change of frame or of action has reset."""
        posed = [each for each in self._held if isinstance(self.values.get(each), float)]
        if bpy.context.scene.frame_current_final == self._frame:
            posed = [each for each in posed if each not in self._released and each.get() is not None]
            posed = [each for each in posed if not self._holds(each)]
        reset = {each.owner for each in posed if each.get() not in (self.values[each], None)}
        return sorted(owner.name for owner in reset if not _strips(owner))


class Echo:
    """After a request that set the frame, a window plays that frame once more, which must reset nothing."""

    frame: float | None = None
    values: dict[Channel, Any] = {}

    def expect(self) -> None:
        self.frame = None if bpy.app.background else bpy.context.scene.frame_current_final


echo = Echo()


@handles("frame_change_pre")
def _before_echo(scene: Any, *_: Any) -> None:
    echo.values = Unkeyed(scene).values if scene.frame_current_final == echo.frame else {}
    echo.frame = None


@handles("frame_change_post")
def _after_echo(*_: Any) -> None:
    values, echo.values = echo.values, {}
    _put_back(values)


@handles("load_pre")
def _expect_no_echo(*_: Any) -> None:
    echo.frame = None


@contextlib.contextmanager
def kept_through_undo() -> Iterator[None]:
    """An undo step holds them, but only until Blender next evaluates the scene."""
    found: list[Unkeyed] = []

    def note(*_: Any) -> None:
        found[:] = [Unkeyed()]

    with handling("undo_post", note), handling("redo_post", note):
        yield
    if found:
        found[0].put_back()
