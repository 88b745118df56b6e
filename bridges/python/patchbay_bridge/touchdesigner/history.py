"""The open project, as its history needs it: who has worked on it, and when another takes its place."""

from __future__ import annotations

from typing import Any

import td

from ..batch import STEP_PREFIX
from ..graph_document import GraphDocument, UndoState
from ..request import Request
from .documents import document
from .registry import methods

FAILED = STEP_PREFIX + "Failed edit (changes nothing)"
# The Textport and the project's own scripts leave no undo step, so after a pause anything may have changed.
UNRECORDED_WORK_SECONDS = 30


class Project(GraphDocument):
    def _begin(self, opening: str) -> None:
        super()._begin(opening)
        self._landmark: Any = None
        self._at_save: object = None

    def undo_state(self) -> UndoState:
        done, undone = td.ui.undo.undoStack, td.ui.undo.redoStack
        can_redo = bool(undone) and str(undone[0]) != FAILED
        return UndoState(len(done), len(undone) * can_redo, str(done[0]) if done else "")

    def trusted_seconds(self) -> float:
        return min(super().trusted_seconds(), UNRECORDED_WORK_SECONDS)

    def check_opening(self) -> None:
        """No callback tells of a project being opened, but that ends every operator of the last one."""
        if self._landmark is not None and not self._landmark.valid:
            self.opened(document())
        if self._landmark is None:
            self._landmark = td.op("/local") or td.root
            self.note_saved()

    def note_saved(self) -> None:
        self._at_save = self.undo_state()

    def is_saved(self) -> bool:
        return not td.root.dirty and self.undo_state() == self._at_save

    def is_performing(self) -> bool:
        return bool(td.ui.performMode)

    # Loading is an edit, and edits need this module.

    def write_copy(self, folder: str) -> dict[str, Any]:
        from .copies import write

        return write(folder)

    def load_copy(self, request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
        from .copies import load

        return load(request, folder, facts, label)

    def open_copy(self, request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
        from .copies import open_as

        return open_as(request, folder, facts, path)


project = methods.document = Project()
