"""Makes each edit one step in the artist's undo history, and takes a failed one back."""

from __future__ import annotations

import contextlib
from typing import Any, Callable, Collection, ContextManager, Iterator, Sequence

import td

from ..batch import STEP_PREFIX
from ..errors import Forbidden, Refusal
from ..graph_batch import GraphBatch, GraphOperations, listed
from ..request import SAFE, Request
from . import allowed, devices, lasting, references
from .health import problems_after_cooking
from .history import FAILED, project
from .network import LEGAL_NAME, absolute, as_spelled, find, look_up, mode_of, set_mode, walk, wires_into
from .registry import methods
from .safety import foresee, rules_for

# Cooking a node can take a frame's time and video memory, so a huge batch is checked only in part.
MAX_VERIFIED = 300
CONTINUED = " (continued)"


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
def script_step(request: Request, label: str) -> Iterator[None]:
    step = UndoStep(STEP_PREFIX + label)
    with project.scripting(request, label):
        step.open()
        try:
            yield
        finally:
            step.close()


class NetworkBatch(GraphBatch):
    document = project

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
        # The old operators that steps have altered, and those that they have deleted, described, by their paths.
        self.changed: dict[int, Any] = {}
        self.lost: dict[str, str] = {}
        self.renamed: list[str] = []
        self.bound_to_lost: list[Any] = []
        # What a rehearsal would have deleted, and has not.
        self.spared: dict[int, Any] = {}

    def node(self, reference: str) -> Any:
        if not self.rehearsing:
            self.undo.open()
        node = self.recall(reference, self._find)
        if not node.valid or self.is_spared(node):
            raise Refusal(f"An earlier step deleted {reference}.")
        return node

    def is_spared(self, node: Any) -> bool:
        while self.spared and node is not None and node.id not in self.spared:
            node = node.parent()
        return bool(self.spared) and node is not None

    def _find(self, path: str) -> Any:
        path = absolute(path, self.base)
        if any((path + "/").startswith(each + "/") for each in self.contested):
            raise Refusal(f'{path} could be the old node or the new one. Give the new one an id and use "@id".')
        return find(path)

    def touch(self, reference: str) -> Any:
        node = self.node(reference)
        self.touched[node.id] = self.changed[node.id] = node
        return node

    def reversibly(self, node: Any, change: Callable[[Any], object], reverse: Callable[[Any], object]) -> None:
        """Make a change that TouchDesigner may not record. Both functions must bear being repeated."""
        path = node.path  # An undone delete brings a node back as another object.

        def replay(undoing: bool, _: Any) -> None:
            found = look_up(path)
            if found is not None:
                (reverse if undoing else change)(found)

        if self.rehearsing:
            self.on_failure(lambda: replay(True, None))
        elif self.undo.is_open:  # It is not just after an annotation is made, whose undo removes it whole.
            td.ui.undo.addCallback(replay, None)
        change(node)

    def record_wires(self, node: Any) -> None:
        """Call before its inputs change. Only a rehearsal has no undo to bring them back."""
        if not self.rehearsing:
            return
        wires = list(wires_into(node))

        def rewire() -> None:
            for index, _ in reversed(list(wires_into(node))):
                node.inputConnectors[index].disconnect()
            for index, source in wires:
                node.inputConnectors[index].connect(source)

        self.on_failure(rewire)

    def record_parameter(self, par: Any) -> None:
        """Call before it changes, for the same reason."""
        if not self.rehearsing:
            return
        mode, fields = par.mode, {field: getattr(par, field) for field in ("val", "expr", "bindExpr")}

        def restore() -> None:
            for field, value in fields.items():
                if getattr(par, field) != value:
                    set_mode(par, "constant")  # Otherwise a value would go to its master.
                    setattr(par, field, value)
            par.mode = mode

        self.on_failure(restore)

    def assign(self, node: Any, field: str, value: Any) -> None:
        before = getattr(node, field)
        if before != value:
            self.reversibly(node, lambda n: setattr(n, field, value), lambda n: setattr(n, field, before))

    def foresee(self, steps: Sequence[dict[str, Any]]) -> None:
        foresee(self.rules, steps)

    def step_may_discard(self, step: dict[str, Any]) -> bool:
        op = step.get("op")
        if op in ("delete", "store_preset", "delete_preset", "callbacks") or step.get("lock") is False:
            return True
        if op == "expose":
            return any(self.step_may_discard({**each, "op": "link"}) for each in step.get("targets") or ())
        if op not in ("text", "set", "link", "animate", "animate_in_seconds") or step["node"].startswith("@"):
            return False
        node = look_up(absolute(step["node"], self.base))
        if node is None or node.OPType == "annotateCOMP":  # An earlier step may rename or make it.
            return node is not None or any(each.get("op") == "rename" for each in self.steps)
        if op == "text":
            return node.family == "DAT" and bool(node.text)
        names = [name for name in step.get("params") or [step.get("param", "")] if LEGAL_NAME.fullmatch(name)]
        pars = node.pars(*(as_spelled(node, name) + "*" for name in names)) if names else []
        return any(mode_of(par) != "constant" or par.expr or par.bindExpr for par in pars)

    def needs_rehearsal(self) -> bool:
        """A block ends what the artist could redo, and a deleted operator comes back without what it had cooked."""
        if any(step.get("op") == "load" for step in self.steps):  # Its code would run twice.
            return False
        deletes = not self.request.confirmed and any(step.get("op") == "delete" for step in self.steps)
        return deletes or bool(project.undo_state().redo_depth)

    def note_deletion(self, node: Any) -> None:
        self.bound_to_lost += references.bound_to(node)
        inside = sum(1 for _ in walk(node))
        losses = [f"{inside} nodes inside"] * bool(inside) + [f"feeds {each.name}" for each in node.outputs[:5]]
        losses += [f"its docked {each.name}" for each in node.docked]
        losses += ["a live output"] * (node.OPType in allowed.REACHING_OUT and bool(node.par.active.eval()))
        self.lost[node.path] = ", ".join([node.OPType, *losses])

    def _naming(self, paths: Collection[str]) -> dict[str, list[tuple[Any, str]]]:
        nodes = references.candidates(paths, self.bound_to_lost) if paths else []
        return references.naming(paths, [node for node in nodes if not self.is_spared(node)])

    def deletions(self) -> list[str]:
        broken = {path: listed([where for _, where in users]) for path, users in self._naming(self.lost).items()}
        return [
            f"{path} ({words}{', breaking ' + broken[path] if path in broken else ''})"
            for path, words in self.lost.items()
        ]

    def context(self) -> ContextManager[object]:
        return project.changing(self.request)

    def begin(self) -> None:
        if not td.ui.undo.globalState:
            raise Refusal("Undo is switched off in this TouchDesigner, so an edit could not be taken back.")
        self.on_failure(self._destroy_created)
        self.on_failure(self.undo.take_back)
        # It closes before other deferred actions run, so that pulses and fades stay out of the undo step.
        self.on_success(self.undo.close)
        super().begin()

    def commit(self) -> None:
        project.claim_top_step(self.request)  # In a full history it may look just like the step before it.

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
        for path, message in lasting.doubts(touched[:MAX_VERIFIED]).items():
            self.warn(path, message)
        gone = {path for path in (*self.lost, *self.renamed) if look_up(path) is None}
        for path, users in sorted(self._naming(gone).items()):
            for node, where in users:
                self.warn(node.path, f"{path} is no longer there, and {where} still names it.")

    def _note_step(self) -> None:
        """An outcome gives the values that were set in place of the operators."""
        created = [node.path for node in self.created.values() if node.valid]
        changed = [node.path for key, node in self.changed.items() if node.valid and key not in self.created]
        project.note_step(self.request, self.label[len(STEP_PREFIX) :], created, changed, self.outcome.deleted)


operations: GraphOperations[NetworkBatch] = GraphOperations()
operations.serve(methods, NetworkBatch)


def _own_step(stack: Any, action: str) -> str:
    """Return the name of the next step, unless it is the artist's, which is theirs to undo."""
    name = _next_in(stack)
    if not stack or (action, name) == ("redo", FAILED):
        raise Refusal(f"There is nothing to {action}.")
    if not name.startswith(STEP_PREFIX):
        raise Refusal(f"The next step is the artist's own ({name!r}), so it was left alone.")
    return name


def _undo_step() -> str:
    """Undo every block of the next step, and return its name."""
    history = td.ui.undo
    name = _next_in(history.undoStack)
    label = _without_suffix(name)
    history.undo()
    while name.endswith(CONTINUED) and _next_in(history.undoStack) in (name, label):
        name = _next_in(history.undoStack)
        history.undo()
    return name


def _redo_step() -> str:
    history = td.ui.undo
    name = _next_in(history.redoStack)
    history.redo()
    while _next_in(history.redoStack) == name + CONTINUED:
        history.redo()
    return name


def _without_suffix(name: str) -> str:
    return name[: -len(CONTINUED)] if name.endswith(CONTINUED) else name


def _travel(request: Request, there: Callable[[], str], back: Callable[[], str]) -> dict[str, Any]:
    """TouchDesigner does not tell what a step holds. So it is taken, and reversed in that frame if it may not be."""
    before = devices.Running()
    name = there()
    try:
        return {"label": name, "notes": devices.admit(request, before.started_since())}
    except Forbidden:
        back()
        raise


@methods.needing(SAFE)
def undo(request: Request) -> dict[str, Any]:
    label = _without_suffix(_own_step(td.ui.undo.undoStack, "undo"))
    with project.undoing(request, label[len(STEP_PREFIX) :]):
        return _travel(request, _undo_step, _redo_step)


@methods.needing(SAFE)
def redo(request: Request) -> dict[str, Any]:
    name = _own_step(td.ui.undo.redoStack, "redo")
    project.protect(request)
    with project.changing(request):
        redone = _travel(request, _redo_step, _undo_step)
    project.note_step(request, "Redo " + name[len(STEP_PREFIX) :])
    return redone
