"""Edits of a graph of nodes: one question for all that they would remove, and a rehearsal that spares the redo."""

from __future__ import annotations

import contextlib
from typing import Any, Hashable, Iterable, Sequence, TypeVar

from .batch import Batch, Operations
from .errors import Refusal
from .graph_document import GraphDocument
from .request import Request

MAX_LISTED = 30


class _Rehearsed(Refusal):
    """Ends a rehearsal in which nothing failed."""


def listed(items: Sequence[str], separator: str = ", ") -> str:
    more = [f"and {len(items) - MAX_LISTED} more"] * (len(items) > MAX_LISTED)
    return separator.join([*items[:MAX_LISTED], *more])


class GraphBatch(Batch):
    document: GraphDocument

    def __init__(self, request: Request, label: str, base: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(request, label, base, options)
        self.steps: Sequence[dict[str, Any]] = ()
        # A rehearsal keeps out of the undo history, destroys nothing, and is always taken back by its reversals.
        self.rehearsing = False
        self._losses: dict[str, None] = {}
        self._written: set[Hashable] = set()

    def step_may_discard(self, step: dict[str, Any]) -> bool:
        """Tell from a step on an existing node, before it runs, whether it could remove any work."""
        raise NotImplementedError

    def needs_rehearsal(self) -> bool:
        raise NotImplementedError

    def deletions(self) -> list[str]:
        """Describe the nodes that the steps have deleted, apart from those that they made."""
        raise NotImplementedError

    def may_discard(self) -> bool:
        on_nodes = (step for step in self.steps if isinstance(step.get("node"), str))
        return any(self.step_may_discard(step) for step in on_nodes if not step["node"].startswith("@"))

    def discards(self) -> bool:
        return self.request.confirmed and not self.rehearsing and self.may_discard()

    def wrote(self, pieces: Iterable[Hashable]) -> None:
        """Let this caller remove these later without confirm. Each piece holds its place and its content."""
        self._written.update(pieces)

    def removes(self, piece: Hashable, consequence: str) -> None:
        """The edit needs confirm unless this caller wrote the piece. The words complete "This would ..."."""
        if piece not in self._written and not self.document.is_claimed(self.request.caller, piece):
            self._losses[consequence] = None

    def warn(self, path: str, message: str) -> None:
        self.outcome.problems.append({"path": path, "severity": "warning", "message": message})

    def begin(self) -> None:
        # Steps add checks of their own, and this must follow those.
        self.after_steps(lambda: self.after_steps(self._conclude))
        self.on_success(lambda: self.document.claim(self.request.caller, self._written))

    def _conclude(self) -> None:
        if not self.request.confirmed:
            deleted = self.deletions()
            losses = ["delete " + listed(deleted, "; ")] * bool(deleted) + list(self._losses)
            if losses:
                among = f", in an edit of {len(self.steps)} steps" * (len(self.steps) > 1)
                self.request.confirm(listed(losses, "; ") + among)
        if self.rehearsing:
            raise _Rehearsed


HostBatch = TypeVar("HostBatch", bound=GraphBatch)


class GraphOperations(Operations[HostBatch]):
    def run(self, batch: HostBatch, steps: Sequence[dict[str, Any]]) -> dict[str, Any]:
        batch.steps = steps
        if batch.needs_rehearsal():
            rehearsal = type(batch)(batch.request, "", batch.base, batch.options)
            rehearsal.steps, rehearsal.rehearsing = steps, True
            with contextlib.suppress(_Rehearsed):
                super().run(rehearsal, steps)
        return super().run(batch, steps)
