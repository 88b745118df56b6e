"""A document of nodes, in a host that reports no changes. Its undo history tells who has worked."""

from __future__ import annotations

import contextlib
import math
import time
from typing import Any, Hashable, Iterable, Iterator, NamedTuple

from .batch import STEP_PREFIX
from .document import Document
from .request import Request

# Past this many, who wrote what is forgotten, and removing any of it needs confirm.
MAX_CLAIMS = 1_000_000
# A host may fold the artist's next change into their last step, so nothing shows that it came.
FOLDED_STEP_SECONDS = 2


class UndoState(NamedTuple):
    depth: int
    redo_depth: int
    top: str


class _Step(NamedTuple):
    id: str = ""
    caller: str = ""
    client: str = ""
    top: str = ""


class GraphDocument(Document):
    takes_copies = True

    def undo_state(self) -> UndoState:
        raise NotImplementedError

    def trusted_seconds(self) -> float:
        """For how long an unchanged undo history is taken to mean an unchanged document."""
        depth, redo_depth, top = self.undo_state()
        return math.inf if top.startswith(STEP_PREFIX) or redo_depth or not depth else FOLDED_STEP_SECONDS

    def _begin(self, opening: str) -> None:
        super()._begin(opening)
        self._changes = 0
        self._seen: UndoState | None = None
        self._sure_at = -math.inf
        # The caller whose script has run since the latest copy. It may have left work for later frames.
        self._scripted_by: str | None = None
        self._steps_by_depth: dict[int, _Step] = {}
        self._claims: set[int] = set()

    def artist_changes(self) -> object:
        state = self.undo_state()
        if state != self._seen:
            self._changes, self._seen = self._changes + 1, state
        return self._changes

    def protect(self, request: Request, at_stake: bool = False) -> str:
        self._doubt(self._scripted_by is not None)
        return super().protect(request, at_stake)

    def _doubt(self, has_cause: bool) -> None:
        """Make a copy due if there may be work that the undo history does not show."""
        if has_cause or time.monotonic() - self._sure_at > self.trusted_seconds() and not self.is_saved():
            self._at_copy = object()
        self._sure_at = time.monotonic()

    def copy_to(self, folder: str) -> dict[str, Any]:
        copied = super().copy_to(folder)
        self._scripted_by, self._sure_at = None, time.monotonic()
        return copied

    @contextlib.contextmanager
    def changing(self, request: Request | None = None) -> Iterator[None]:
        """What the block does is not the artist's work. An undo step that it leaves is the request's."""
        self.artist_changes()
        before = self.undo_state()
        try:
            yield
        finally:
            self._seen = after = self.undo_state()
            # A full history drops its oldest step, and so gets no deeper.
            if request and (after.depth > before.depth or after.depth == before.depth and after.top != before.top):
                self.claim_top_step(request)

    def claim_top_step(self, request: Request) -> None:
        depth, _, top = self.undo_state()
        self._steps_by_depth[depth] = _Step(request.step, request.caller, request.client, top)

    @contextlib.contextmanager
    def scripting(self, request: Request, label: str) -> Iterator[None]:
        """Around a caller's own code. A run of scripts takes one copy, which is never put off."""
        self._doubt(self._scripted_by not in (None, request.caller))
        super().protect(request, at_stake=self.artist_changes() != self._at_copy)
        with self.changing(request):
            yield
        self._scripted_by = request.caller
        self.note_step(request, label)

    @contextlib.contextmanager
    def undoing(self, request: Request, label: str) -> Iterator[None]:
        """Around the undoing of the top step, which is Patchbay's."""
        state = self.undo_state()
        step = self._steps_by_depth.get(state.depth, _Step())
        step = step if step.top == state.top else _Step()
        request.confirm_undoing(label, step.caller, step.client)
        self.protect(request)
        with self.changing():
            yield
        self.note_step(request, label, undid=step.id)

    def claim(self, caller: str, pieces: Iterable[Hashable]) -> None:
        """Note what a caller has written. Each piece holds its place and its content."""
        if len(self._claims) > MAX_CLAIMS:
            self._claims.clear()
        self._claims.update(hash((caller, piece)) for piece in pieces)

    def is_claimed(self, caller: str, piece: Hashable) -> bool:
        return hash((caller, piece)) in self._claims
