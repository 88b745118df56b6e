"""Makes each edit one step in the artist's undo history, and takes a failed one back."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator, Sequence

import td

from ..batch import STEP_PREFIX, Batch, Operations
from ..errors import Refusal
from ..request import SAFE, Request
from .health import problems_after_cooking
from .network import absolute, find, look_up
from .registry import methods
from .safety import foresee, rules_for

# Cooking a node can take a frame's time and video memory, so a huge batch is checked only in part.
MAX_VERIFIED = 300
CONTINUED = " (continued)"
FAILED = STEP_PREFIX + "Failed edit (changes nothing)"


def _next_in(stack: Any) -> str:
    return str(stack[0]) if stack else ""


class UndoStep:
    """One named entry. Making an annotation closes TouchDesigner's block, so a step can take several."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._blocks = 0
        self.is_open = False

    def open(self) -> None:
        if not self.is_open:
            td.ui.undo.startBlock(self._label + CONTINUED * bool(self._blocks))
            # Without a callback first, a block that only sets expressions loses its name.
            td.ui.undo.addCallback(lambda *_: None, None)
            self.is_open, self._blocks = True, self._blocks + 1

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            with contextlib.suppress(Exception):  # It raises if TouchDesigner has closed the block itself.
                td.ui.undo.endBlock()

    def take_back(self) -> None:
        self.close()
        for _ in range(self._blocks):
            if _next_in(td.ui.undo.undoStack) in (self._label, self._label + CONTINUED):
                td.ui.undo.undo()
        if self._blocks and self._label != FAILED:
            # A redo would apply half of the failed edit. An empty step takes its place in the history.
            empty = UndoStep(FAILED)
            empty.open()
            empty.take_back()


@contextlib.contextmanager
def undo_step(label: str) -> Iterator[None]:
    step = UndoStep(STEP_PREFIX + label)
    step.open()
    try:
        yield
    finally:
        step.close()


class NetworkBatch(Batch):
    def __init__(self, request: Request, label: str, base: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(request, label, base, options)
        self.rules = rules_for(request, shipped_shaders=self.options.get("shipped_shaders", False))
        # Paths that a create step asked for, but that were taken.
        self.contested: set[str] = set()
        self.undo = UndoStep(self.label)
        self.created: dict[int, Any] = {}
        self.touched: dict[int, Any] = {}
        self.emptied: set[int] = set()
        self.values: dict[str, dict[str, Any]] = {}
        self.free_spots: dict[str, tuple[float, float]] = {}

    def node(self, reference: str) -> Any:
        self.undo.open()
        node = self.recall(reference, self._find)
        if not node.valid:
            raise Refusal(f"An earlier step deleted {reference}.")
        return node

    def _find(self, path: str) -> Any:
        path = absolute(path, self.base)
        if any((path + "/").startswith(each + "/") for each in self.contested):
            raise Refusal(f'{path} could be the old node or the new one. Give the new one an id and use "@id".')
        return find(path)

    def touch(self, reference: str) -> Any:
        node = self.node(reference)
        self.touched[node.id] = node
        return node

    def reversibly(self, node: Any, change: Callable[[Any], object], reverse: Callable[[Any], object]) -> None:
        """Make a change that TouchDesigner may not record. Both functions must bear being repeated."""
        path = node.path  # An undone delete brings a node back as another object.

        def replay(undoing: bool, _: Any) -> None:
            found = look_up(path)
            if found is not None:
                (reverse if undoing else change)(found)

        if self.undo.is_open:  # It is not just after an annotation is made, whose undo removes it whole.
            td.ui.undo.addCallback(replay, None)
        change(node)

    def assign(self, node: Any, field: str, value: Any) -> None:
        before = getattr(node, field)
        if before != value:
            self.reversibly(node, lambda n: setattr(n, field, value), lambda n: setattr(n, field, before))

    def foresee(self, steps: Sequence[dict[str, Any]]) -> None:
        foresee(self.rules, steps)

    def begin(self) -> None:
        if not td.ui.undo.globalState:
            raise Refusal("Undo is switched off in this TouchDesigner, so an edit could not be taken back.")
        self.on_failure(self._destroy_created)
        self.on_failure(self.undo.take_back)
        # It closes before other deferred actions run, so that pulses and fades stay out of the undo step.
        self.on_success(self.undo.close)

    def _destroy_created(self) -> None:
        for node in self.created.values():
            if node.valid:
                node.destroy()

    def read_back(self) -> None:
        outcome = self.outcome
        created = [node for node in self.created.values() if node.valid]
        outcome.describe(created, [], lambda node: {"path": node.path, "type": node.OPType})
        outcome.ids = {name: node.path for name, node in self.remembered.items() if node.valid}
        if self.values:
            outcome.details["values"] = self.values
        touched = [node for node in self.touched.values() if node.valid]
        if len(touched) > MAX_VERIFIED:
            outcome.notes.append(f"Only the first {MAX_VERIFIED} nodes were cooked and checked for errors.")
        outcome.problems += problems_after_cooking(touched[:MAX_VERIFIED])


operations: Operations[NetworkBatch] = Operations()
operations.serve(methods, NetworkBatch)


def _own_step(stack: Any, action: str) -> str:
    """Return the name of the next step, unless it is the artist's, which is theirs to undo."""
    name = _next_in(stack)
    if not stack or (action, name) == ("redo", FAILED):
        raise Refusal(f"There is nothing to {action}.")
    if not name.startswith(STEP_PREFIX):
        raise Refusal(f"The next step is the artist's own ({name!r}), so it was left alone.")
    return name


@methods.needing(SAFE)
def undo(request: Request) -> dict[str, Any]:
    history = td.ui.undo
    name = _own_step(history.undoStack, "undo")
    history.undo()
    while name.endswith(CONTINUED) and _next_in(history.undoStack) in (name, name[: -len(CONTINUED)]):
        name = _next_in(history.undoStack)
        history.undo()
    return {"label": name, "notes": []}


@methods.needing(SAFE)
def redo(request: Request) -> str:
    history = td.ui.undo
    name = _own_step(history.redoStack, "redo")
    history.redo()
    while _next_in(history.redoStack) == name + CONTINUED:
        history.redo()
    return name
