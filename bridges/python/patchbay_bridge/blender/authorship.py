"""Which client made what. All else is the artist's, as is whatever someone else has worked on since."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Hashable
from typing import Any, NamedTuple

import bpy

from . import editing, history
from .journal import Edit
from .registry import handles, methods
from .targets import name_of

# The part that stands for a whole data-block. Others are tuples such as ("modifiers", "Bevel").
WHOLE = ("whole",)
ARTIST = None


class Claim(NamedTuple):
    caller: str
    time: int


_clock = itertools.count(1)
# By the name of a data-block, and then by part.
_claims: dict[str, dict[Any, Claim]] = {}
_claimants: set[str] = set()
_latest_change: dict[str | None, int] = {}
# When each of our undo steps was made, by its mark.
_steps: dict[str, int] = {}


def is_own(edit: Edit, data: Any, part: Hashable = WHOLE) -> bool:
    """Whether the edit's client made a data-block or a part of it, and nobody else has changed that."""
    if (data, part) in edit.new_parts:
        return True
    if data in edit.sources:
        return all(is_own(edit, source, part) for source in edit.sources[data])
    if data in edit.new_data:
        return True
    if ("claims", data) not in edit.cache:  # Naming a material's tree scans the materials.
        edit.cache["claims", data] = {} if data.library else _claims.get(_earlier_name(edit, data), {})
    claims, caller = edit.cache["claims", data], edit.request.caller
    claim = claims.get(part) or claims.get(WHOLE)
    if not claim or claim.caller != caller:
        return False
    others_worked = any(time > claim.time for author, time in _latest_change.items() if author != caller)
    return not others_worked or _is_watched(data)


def _is_watched(data: Any) -> bool:
    """Blender tells only of changes to what it evaluates, which leaves out unused and excluded data."""
    return data.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated


def _earlier_name(edit: Edit, data: Any) -> str:
    name = name_of(data)
    return name.removesuffix(data.name) + edit.old_names[data] if data in edit.old_names else name


@handles("depsgraph_update_post")
def _note_change(_: Any, depsgraph: Any) -> None:
    if not _claims:
        return
    author = methods.attempts.caller if history.now.editing else ARTIST
    _latest_change[author] = next(_clock)
    for update in () if _claimants == {author} else depsgraph.updates:
        if not update.id.is_embedded_data and (claims := _claims.get(name_of(update.id))):
            only_moved = update.is_updated_transform and not update.is_updated_geometry
            for part, claim in list(claims.items()):
                if claim.caller != author and not (only_moved and part[0] == "modifiers"):
                    del claims[part]


@handles("undo_post", "redo_post")
def _forget_undone(*_: Any) -> None:
    """Undo may bring back the artist's data under a name that a client had taken over."""
    latest = _steps.get(history.mark(), 0)
    for claims in _claims.values():
        for part in [part for part, claim in claims.items() if claim.time > latest]:
            del claims[part]


@handles("load_post")
def forget(*_: Any) -> None:
    for record in (_claims, _claimants, _latest_change, _steps):
        record.clear()


def _judge_copies(edit: Edit) -> None:
    """While what they were made from is still there."""
    edit.cache["theirs"] = {data for data in edit.sources if not is_own(edit, data)}


def _record(edit: Edit) -> None:
    claim = Claim(edit.request.caller, next(_clock))
    _steps[history.mark()] = claim.time
    _claimants.add(claim.caller)
    renamed = {}
    for data in edit.old_names:
        with contextlib.suppress(ReferenceError):  # A later step removed it.
            renamed[name_of(data)] = _claims.pop(_earlier_name(edit, data), {})
    # The new name counts only while this step stands.
    _claims.update(
        (name, {part: old._replace(time=claim.time) for part, old in claims.items()})
        for name, claims in renamed.items()
    )
    theirs = edit.cache.get("theirs", ())
    for data in edit.new_data:
        with contextlib.suppress(ReferenceError):
            if not data.is_embedded_data:
                _claims[name_of(data)] = {} if data in theirs else {WHOLE: claim}
    names: dict[Any, str] = {}
    for data, part in edit.new_parts:
        with contextlib.suppress(ReferenceError):
            names[data] = names.get(data) or name_of(data)
            _claims.setdefault(names[data], {})[part] = claim


editing.before_edit.append(lambda edit: edit.after_steps(lambda: _judge_copies(edit)))
editing.after_edit.append(_record)
