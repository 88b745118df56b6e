"""Blender saves no data-block that has no users. So what an edit takes out of use gets a fake user."""

from __future__ import annotations

import collections
import itertools
import operator
from collections.abc import Container, Iterator
from typing import Any

from . import authorship, editing, history
from .context import data_collections
from .describe import NAMES_REPORTED
from .journal import Edit
from .registry import handles
from .snapshots import INTERFACE

# By kind, the names of what edits have made since the file was opened, and the artist has not worked on.
_made: dict[str, set[str]] = collections.defaultdict(set)
NEVER_DROPPED = INTERFACE | {"libraries", "scenes", "shape_keys"}


def _kinds() -> dict[str, Any]:
    return {kind: members for kind, members in data_collections().items() if kind not in NEVER_DROPPED and members}


def _numbers(members: Any, name: str) -> list[int]:
    """Reading all at once is many times quicker than asking each."""
    numbers = [0] * len(members)
    members.foreach_get(name, numbers)
    return numbers


def _unused() -> Iterator[tuple[str, Any]]:
    for kind, members in _kinds().items():
        if not all(users := _numbers(members, "users")):
            for data in list(itertools.compress(members, map(operator.not_, users))):
                if not data.library and getattr(data, "source", "") != "VIEWER":
                    yield kind, data


def _in_words(unused: list[Any]) -> str:
    names = [f"{data.bl_rna.name} {data.name!r}" for data in unused[:NAMES_REPORTED]]
    return ", ".join(names) + (f" and {len(unused) - len(names)} more" if len(unused) > len(names) else "")


def left_out_of_save() -> str:
    return _in_words([data for _, data in _unused()])


class Census:
    """What the file held before a change."""

    def __init__(self) -> None:
        self.names: dict[str, list[str]] = collections.defaultdict(list)
        self._idle: dict[str, set[str]] = collections.defaultdict(set)
        for kind, members in _kinds().items():
            self.names[kind] = names = members.keys()
            # With those that only a fake user holds, since taking that away is asking for them to go.
            idle = map(operator.le, _numbers(members, "users"), _numbers(members, "use_fake_user"))
            self._idle[kind] = set(itertools.compress(names, idle))
        for kind, made in _made.items():
            made.intersection_update(self.names[kind] if made else ())

    def note_made(self, new_data: Container[Any] | None = None) -> None:
        """A copy that has taken the name of the artist's data-block is still theirs."""
        for kind, members in _kinds().items():
            if (names := members.keys()) != self.names[kind]:
                fresh = set(names).difference(self.names[kind])
                found = itertools.compress(members, map(fresh.__contains__, names))
                _made[kind].update(data.name for data in found if new_data is None or data in new_data)

    def keep_orphaned(self) -> list[str]:
        """Keep the artist's data that has lost its last user since, and return a note if there was any."""
        orphaned = [data for kind, data in _unused() if not (data.name in self._idle[kind] or data.name in _made[kind])]
        for data in orphaned:
            data.use_fake_user = True
        note = f"No longer used, and given a fake user so that saving keeps it: {_in_words(orphaned)}."
        return [note] if orphaned else []


@handles("load_post")
def forget_made(*_: Any) -> None:
    _made.clear()


@handles("depsgraph_update_post")
def _note_artists_work(_: Any, depsgraph: Any) -> None:
    if not history.now.editing and any(_made.values()):
        changed = {update.id.name for update in depsgraph.updates}
        for made in _made.values():
            made -= changed


def disregard(edit: Edit) -> None:
    """For an edit that replaces the whole file, whose unused data is as the artist left it."""
    del edit.cache[Census]
    forget_made()
    authorship.forget()


def _count(edit: Edit) -> None:
    steps = edit.request.params.get("steps")
    if not (steps and all(map(_only_moves, steps))):
        edit.cache[Census] = Census()


def _only_moves(step: dict[str, Any]) -> bool:
    return step["op"] in ("transform", "place") and not (step.get("apply") or step.get("origin"))


def _keep(edit: Edit) -> None:
    if census := edit.cache.get(Census):
        # What only a deleted object uses goes with it, unless nobody asked for that deletion, as in a join.
        if not edit.outcome.deleted:
            edit.remove_deleted()
        if edit.new_data:
            census.note_made(edit.new_data)
        edit.outcome.notes += census.keep_orphaned()
        _keep_unused(edit)


def _keep_unused(edit: Edit) -> None:
    """What was made by name, for later use, must outlast a save too."""
    named = {
        data for key, data in edit.cache.items() if isinstance(key, tuple) and key[0] in ("material", "node_group")
    }
    if unused := sorted((data for data in named & edit.new_data if not data.users), key=lambda data: data.name):
        for data in unused:
            data.use_fake_user = True
        edit.outcome.notes.append(f"Not used yet, and given a fake user so that saving keeps it: {_in_words(unused)}.")


editing.before_edit.append(_count)
editing.before_commit.append(_keep)
