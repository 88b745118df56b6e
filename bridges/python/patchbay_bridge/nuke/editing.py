"""Makes each edit one step in the artist's undo history, and takes a failed one back."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, Iterator, Sequence

import nuke

from ..batch import STEP_PREFIX, Action
from ..errors import Refusal, counted, with_article
from ..graph_batch import GraphBatch, GraphOperations, listed
from ..request import SAFE, Request
from . import allowed, edition, events, references
from .finding import NAME, find_node, group_name, selected_in
from .history import can_undo, refuse_if_rendering, script
from .reading import has_error, read
from .registry import methods

# Setting one of these can reset other knobs, which setting it back would not restore.
RESETTING_KNOBS = ("colorManagement", "OCIO_config", "file", "file_type", "display", "in1", "in2", "out1", "out2")


@contextlib.contextmanager
def undo_group(label: str) -> Iterator[None]:
    nuke.Undo.begin(STEP_PREFIX + label)
    try:
        with nuke.root():
            yield
    finally:
        nuke.Undo.end()


@contextlib.contextmanager
def undo_step(request: Request, label: str, changed: Sequence[str] = (), at_stake: bool = False) -> Iterator[None]:
    """For work that is kept however it ends."""
    refuse_if_rendering()
    script.protect(request, at_stake)
    try:
        with script.changing(request), undo_group(label):
            yield
    finally:
        script.note_step(request, label, changed=changed)


@contextlib.contextmanager
def selecting(group: Any, nodes: list[Any]) -> Iterator[None]:
    """Lend the selection to a command that works on it."""

    def select(chosen: list[Any], selected: bool) -> None:
        for node in chosen:
            with contextlib.suppress(ValueError):  # It may have gone into a group.
                node.setSelected(selected)

    before = selected_in(group)
    with group, contextlib.ExitStack() as stack:
        select(before, False)
        stack.callback(select, before, True)
        if nuke.nodesSelected():  # The licence held some back, and they could not be selected again.
            raise edition.limit_reached()
        stack.callback(lambda: select(nuke.selectedNodes(), False))
        stack.callback(select, nodes, False)
        select(nodes, True)
        yield


class ScriptBatch(GraphBatch):
    document = script

    def __init__(self, request: Request, label: str, base: str = "", options: dict[str, Any] | None = None) -> None:
        super().__init__(request, label, base, options)
        self.created: dict[Any, str | None] = {}  # With its id in the batch.
        self.unplaced: dict[Any, None] = {}
        self.wired: dict[Any, dict[int, Any]] = {}
        self.changed: dict[Any, dict[str, Any]] = {}
        self.left_out: dict[Any, list[str]] = {}
        self.deleted: dict[Any, str] = {}  # With the name that it had.
        self._lost: dict[Any, str] = {}  # Those of them that were there before the edit.
        self._deleted_groups: list[Any] = []
        self.ambiguous: set[str] = set()
        self.fetched: dict[str, Any] = {}
        self.undoable = self.outcome.undoable = can_undo()
        self.renamed: list[str] = []  # The names that they had.

    def node(self, name: str) -> Any:
        node = self.recall("root" if name == "Root" else name, self._fetch)
        if node in self.deleted:
            raise Refusal(f"{name} was deleted by an earlier step.")
        return node

    def _fetch(self, name: str) -> Any:
        if name in self.ambiguous:
            raise Refusal(f"{name} exists already, so the new node got another name. Give that step an id and use @id.")
        if name not in self.fetched:
            if name in self.remembered and NAME.fullmatch(name) and not nuke.exists("root." + name):
                return self.remembered[name]  # An id without its @, which no node has as its name.
            self.fetched[name] = find_node(name)
            self._refuse_if_unsaved(group_name(self.fetched[name]), name)
        return self.fetched[name]

    def _refuse_if_unsaved(self, around: str, name: str) -> None:
        if around and not edition.LIMITED:
            group = self._fetch(around)
            if group.Class() != "Group" and not (group.Class() == "LiveGroup" and group.isLocal()):
                raise Refusal(
                    f"{name} is inside {with_article(group.Class())}, whose nodes come from a file and are not "
                    f"saved with the script, so the change would not last. Set the knobs of {around} itself."
                )

    def record_knob(self, node: Any, knob: Any) -> None:
        """Note a knob's setting before it changes."""
        if not self.undoable and node not in self.created:
            before = knob.toScript() or ""
            self.on_failure(lambda: (knob.toScript() or "") == before or knob.fromScript(before))

    def delete(self, node: Any) -> None:
        """Without undo nothing brings a node back, so it stays until all else has worked."""
        if self._is_deleted(node):
            return
        if hasattr(node, "numNodes"):
            self._deleted_groups.append(node)
        self.deleted[node] = node.fullName()
        if node not in self.created:
            self._lost[node] = node.fullName()
        self.on_success(functools.partial(self._delete_now, node, node.fullName()))

    def _delete_now(self, node: Any, name: str) -> None:
        nuke.delete(node)
        self.outcome.deleted.append(name)

    def _is_deleted(self, node: Any) -> bool:
        """What is inside a group goes with it."""
        return node in self.deleted or any(
            node.fullName().startswith(group.fullName() + ".") for group in self._deleted_groups
        )

    def on_failure(self, reverse: Action) -> None:
        if not self.undoable:  # Otherwise cancelling the undo step takes everything back.
            super().on_failure(reverse)

    def step_may_discard(self, step: dict[str, Any]) -> bool:
        """A number or a toggle never replaces more than another."""
        params = step.get("params")
        values = params.values() if isinstance(params, dict) else ()
        parts = [part for value in values for part in (value if isinstance(value, list) else [value])]
        replacing = (isinstance(part, str) or isinstance(part, dict) and "keys" not in part for part in parts)
        return step.get("op") in ("delete", "link", "text") or any(replacing)

    def needs_rehearsal(self) -> bool:
        """An undo step ends what the artist could redo, even if it is cancelled."""
        if not self.undoable or edition.LIMITED or not nuke.Undo.redoSize():
            return False
        changes = (step.get("params") for step in self.steps if step.get("op") == "set")
        return not any(name in RESETTING_KNOBS for params in changes if isinstance(params, dict) for name in params)

    @contextlib.contextmanager
    def context(self) -> Iterator[None]:
        muting = events.muted() if self.rehearsing else contextlib.nullcontext()
        with script.changing(self.request), muting, nuke.root():
            yield

    def begin(self) -> None:
        refuse_if_rendering()
        super().begin()
        super().on_failure(functools.partial(nuke.root().setModified, nuke.root().modified()))
        if self.rehearsing:
            self.undoable = False
            nuke.Undo.disable()
            super().on_failure(nuke.Undo.enable)
        elif self.undoable:
            nuke.Undo.begin(self.label)
            super().on_failure(nuke.Undo.cancel)
        self.after_steps(self._autoplace)
        self.after_steps(self._forget_deleted)

    def deletions(self) -> list[str]:
        if not self._lost:
            return []
        users = {} if edition.LIMITED else references.naming(set(self._lost.values()))
        return [self._describe_deletion(node, name, users.get(name, [])) for node, name in self._lost.items()]

    def _describe_deletion(self, node: Any, name: str, users: list[tuple[str, str]]) -> str:
        fed = [] if edition.LIMITED else node.dependent(nuke.INPUTS | nuke.HIDDEN_INPUTS, False)
        gone = tuple(each + "." for each in self._lost.values())
        broken = [f"{user}.{knob}" for user, knob in users if not (user + ".").startswith(gone)]
        inside = f" of {counted(node.numNodes(), 'node')}" if node.Class() == "Group" else ""
        feeds = ", which feeds " + listed(sorted(each.fullName() for each in fed)) if fed else ""
        return f"{name} ({node.Class()}{inside}{feeds}{', breaking ' + listed(broken) if broken else ''})"

    def _autoplace(self) -> None:
        for node in self.unplaced:
            node.autoplace()

    def _forget_deleted(self) -> None:
        """A node raises when it is asked anything after its deletion, so none may be left for the read-back."""
        if not self.deleted:
            return
        self.created = {node: id_ for node, id_ in self.created.items() if not self._is_deleted(node)}
        self.changed = {node: knobs for node, knobs in self.changed.items() if not self._is_deleted(node)}
        self.wired = {
            node: {index: source for index, source in inputs.items() if source not in self.deleted}
            for node, inputs in self.wired.items()
            if not self._is_deleted(node)
        }

    def commit(self) -> None:
        if self.undoable:
            nuke.Undo.end()
            writes = sum(node.Class() == "Write" for node in self.created)
            script.late_steps[nuke.Undo.undoSize()] = writes if nuke.env["NukeVersionMajor"] >= 17 else 0

    def read_back(self) -> None:
        created = list(self.created)
        changed = [node for node in {**self.changed, **self.wired} if node not in self.created]
        self.outcome.ids = {id_: node.fullName() for node, id_ in self.created.items() if id_}
        self.outcome.describe(created, changed, self._summary)
        self.outcome.problems += [
            _problem(node) for node in (*created, *changed) if node.Class() != "Root" and has_error(node)
        ]
        self._warn_of_dangling()

    def _warn_of_dangling(self) -> None:
        gone = {name for name in (*self._lost.values(), *self.renamed) if not nuke.exists("root." + name)}
        if gone and edition.LIMITED:
            self.outcome.notes.append(f"This licence allows no search for what still names {listed(sorted(gone))}.")
        elif gone:
            for name, users in sorted(references.naming(gone).items()):
                for user, knob in users:
                    self.warn(user, f"Its {knob} still names {name}, which is no longer there.")

    def _summary(self, node: Any) -> dict[str, Any]:
        is_root = node.Class() == "Root"
        summary = {
            "name": "root" if is_root else node.fullName(),
            "class": node.Class(),
            "position": None if is_root else [node.xpos(), node.ypos()],
            "inputs": {index: source and source.fullName() for index, source in self.wired.get(node, {}).items()},
            "knobs": {name: read(knob) for name, knob in self.changed.get(node, {}).items()},
            "left_out": self.left_out.get(node),
        }
        return {key: value for key, value in summary.items() if value}


def _problem(node: Any) -> dict[str, str]:
    advice = " nuke_find_broken_reads gives the cause." if node.Class() in allowed.READERS else ""
    return {"path": node.fullName(), "type": node.Class(), "severity": "error", "message": "It has an error." + advice}


operations: GraphOperations[ScriptBatch] = GraphOperations()
operations.serve(methods, ScriptBatch)


@methods.needing(SAFE)
def undo(request: Request) -> dict[str, Any]:
    if not can_undo():
        raise Refusal("This Nuke keeps no undo history, since undo is switched off.")
    refuse_if_rendering()
    depth, _, label = script.undo_state()
    if not depth:
        raise Refusal("There is nothing to undo.")
    if not label.startswith(STEP_PREFIX):
        raise Refusal(f"The last step, {label!r}, is the artist's, so it was left alone.")
    label = label[len(STEP_PREFIX) :]
    with script.undoing(request, label):
        for _ in range(script.late_count() + 1):
            nuke.Undo.undo()
    return {"label": label, "notes": []}


if not edition.HAS_WINDOW:  # Every method is announced as a capability, and only a Nuke with a window has undo.
    del methods.declared["undo"]
