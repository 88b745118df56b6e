"""The open script, as its history needs it: who has worked on it, and copies of it. None of this fetches a node."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Iterator

import nuke

from ..batch import Outcome
from ..errors import Failure, Refusal
from ..graph_document import FOLDED_STEP_SECONDS, GraphDocument, UndoState
from ..request import Request
from . import edition
from .finding import at_top_level, for_nuke, script_path
from .registry import methods

UNDO_IS_GONE = "Nuke's undo history starts afresh from here."


def can_undo() -> bool:
    return edition.HAS_WINDOW and not nuke.Undo.disabled()


def refuse_if_rendering() -> None:
    if nuke.executing():
        raise Refusal("Nuke is rendering, and an edit now could spoil the render. Try again afterwards.")


@contextlib.contextmanager
def without_callbacks(*kinds: str) -> Iterator[None]:
    """A studio's callbacks publish or log renders and saves, and neither a preview nor a copy is one."""
    registries = [getattr(nuke.callbacks, kind + ("es" if kind.endswith("s") else "s"), {}) for kind in kinds]
    kept = [dict(registry) for registry in registries]
    for registry in registries:
        registry.clear()
    try:
        yield
    finally:
        for registry, entries in zip(registries, kept):
            registry.update(entries)


class Script(GraphDocument):
    # Set while a copy takes the script's place, which to Nuke is closing one script and loading another.
    is_restoring = False

    def _begin(self, opening: str) -> None:
        super()._begin(opening)
        # Nuke 17 follows each new Write with an undo step of its own. These are ours, by the depth that they follow.
        self.late_steps: dict[int, int] = {}

    def late_count(self) -> int:
        """How many of the top undo steps only follow one of ours."""
        size, late = nuke.Undo.undoSize(), 0
        while late < size and "out_colorspace" in nuke.Undo.undoDescribe(late):
            late += 1
        return late if late <= self.late_steps.get(size - late, 0) else 0

    def undo_state(self) -> UndoState:
        if not edition.HAS_WINDOW:
            return UndoState(0, 0, "")
        late = self.late_count()
        depth = nuke.Undo.undoSize() - late
        return UndoState(depth, nuke.Undo.redoSize(), nuke.Undo.undoDescribe(late) if depth else "")

    def trusted_seconds(self) -> float:
        return FOLDED_STEP_SECONDS if edition.HAS_WINDOW and not can_undo() else super().trusted_seconds()

    def is_saved(self) -> bool:
        return not nuke.root().modified()

    def is_in_use(self) -> bool:
        return nuke.executing()

    def write_copy(self, folder: str) -> dict[str, Any]:
        refuse_if_rendering()
        name, root = "script" + edition.SCRIPT_EXTENSION, nuke.root()
        file, was_modified = for_nuke(os.path.join(folder, name)), root.modified()
        try:
            with without_callbacks("onScriptSave"):
                nuke.scriptSaveToTemp(file)
        except Exception as error:
            raise Refusal(f"Nuke did not write the copy: {error}") from None
        finally:
            root.setModified(was_modified)
        if not os.path.isfile(file) or not os.path.getsize(file):
            raise Refusal(f"Nuke did not write {file}.")
        return {"file": name, "bytes": os.path.getsize(file), "summary": {"nodes": root.numNodes()}}

    def load_copy(self, request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
        file = _checked_copy(folder, facts)
        with self.changing():
            reported = self._read(file, script_path())
        self._steps_by_depth.clear()
        self.note_step(request, label, no_undo=True)
        problems = [{"severity": "warning", "message": each} for each in reported]
        return Outcome(problems=problems, undoable=False, notes=[UNDO_IS_GONE] * edition.HAS_WINDOW).as_json()

    def open_copy(self, request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
        file = _checked_copy(folder, facts)
        asked, path = path, for_nuke(os.path.splitext(path)[0] + edition.SCRIPT_EXTENSION)
        if os.path.exists(path):
            raise Refusal(f"{path} exists already, and {edition.NAME} cannot save as {asked}.")
        notes = self._read(file, path)
        self.opened(path)
        try:
            nuke.scriptSaveAs(path, overwrite=1)
        except RuntimeError as error:
            raise Failure(f"The copy is open, but was not saved as {path}: {error}") from None
        return notes

    def _read(self, file: str, name: str) -> list[str]:
        """Unlike scriptOpen, this leaves Nuke no way to take the copy for the script's own file."""
        self.is_restoring = True
        try:
            nuke.scriptClear()
            nuke.Undo.disable()
            try:
                with at_top_level():
                    nuke.scriptReadFile(file)
            except RuntimeError as error:  # Nuke raises for a missing plug-in or knob, and loads the rest.
                return [f"Nuke reported: {error}"]
            finally:
                nuke.root()["name"].setValue(name)
                nuke.root().setModified(True)
                nuke.Undo.enable()
        finally:
            self.is_restoring = False
        return []


def _checked_copy(folder: str, facts: dict[str, Any]) -> str:
    """Loading starts by clearing the script, so all that can be known is checked first."""
    refuse_if_rendering()
    file = for_nuke(os.path.join(folder, facts["file"]))
    if not os.path.isfile(file) or os.path.getsize(file) != facts["bytes"]:
        raise Refusal(f"The copy {file} is missing or damaged. Nothing was changed.")
    for name, extension in edition.EXTENSIONS.items():
        if file.endswith(extension) and name != edition.NAME:
            raise Refusal(f"Nuke {name} encrypted that copy, so open it there. Nothing was changed.")
    return file


script = methods.document = Script()
