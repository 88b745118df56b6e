"""Nodes that exist only during a call, and leave no trace in the script, its undo history or its events."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

import nuke

from . import events
from .history import refuse_if_rendering
from .steps import construct


@contextlib.contextmanager
def scratch_nodes(group: Any) -> Iterator[Callable[[str], Any]]:
    """Yield a function that makes a node of a class."""
    refuse_if_rendering()
    made: list[Any] = []

    def make(kind: str) -> Any:
        made.append(construct(kind))
        return made[-1]

    was_modified = nuke.root().modified()
    with contextlib.ExitStack() as stack:
        stack.callback(nuke.root().setModified, was_modified)
        nuke.Undo.disable()
        stack.callback(nuke.Undo.enable)
        stack.enter_context(events.muted())
        stack.enter_context(group)
        try:
            yield make
        finally:
            for node in reversed(made):
                nuke.delete(node)
