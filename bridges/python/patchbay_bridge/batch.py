"""Edits as batches of typed operations: all or nothing, in one undo step."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
from typing import Any, Callable, ContextManager, Generic, Iterator, Sequence, TypeVar

from .bridge import Function, Methods
from .errors import Cancelled, Failure, Forbidden, Refusal, Unconfirmed, unknown
from .request import SAFE, Request

MAX_OPERATIONS = 100_000
# An outcome describes this many of what was made, and of what was changed.
MAX_DESCRIBED = 40
STEP_PREFIX = "Patchbay: "

Action = Callable[[], object]


@dataclasses.dataclass
class Outcome:
    """What the host holds after an edit. It is edit.Outcome in Go."""

    created_count: int = 0
    created: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    changed_count: int = 0
    changed: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    deleted: list[str] = dataclasses.field(default_factory=list)
    # Each has a severity and a message, and may have the path and type of a node or object.
    problems: list[dict[str, str]] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    # The host's name for each id that a step gave.
    ids: dict[str, str] = dataclasses.field(default_factory=dict)
    undoable: bool = True
    details: dict[str, Any] = dataclasses.field(default_factory=dict)

    def describe(
        self, created: Sequence[Any], changed: Sequence[Any], summary: Callable[[Any], dict[str, Any]]
    ) -> None:
        self.created_count, self.created = len(created), [summary(each) for each in created[:MAX_DESCRIBED]]
        self.changed_count, self.changed = len(changed), [summary(each) for each in changed[:MAX_DESCRIBED]]

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "deleted_count": len(self.deleted)}


class Batch:
    """One edit under way. An adapter subclasses it with its host's context, begin, commit and read_back."""

    def __init__(self, request: Request, label: str, base: str = "", options: dict[str, Any] | None = None) -> None:
        self.request = request
        self.label = STEP_PREFIX + label
        self.base = base
        self.options = options or {}
        self.outcome = Outcome()
        self.remembered: dict[str, Any] = {}
        # Where a failure is said to be, as "Step 2 of 3: ".
        self.position = ""
        self._reversals: list[Action] = []
        self._checks: list[Action] = []
        self._deferred: list[Action] = []

    def remember(self, id: str | None, made: Any) -> None:
        """Let later steps name what this one made as "@id"."""
        if id in self.remembered:
            raise Refusal(f"Two steps have the id {id!r}.")
        if id:
            self.remembered[id] = made

    def recall(self, reference: str, look_up: Callable[[str], Any]) -> Any:
        """Return what an earlier step made, for "@id", or else what the host's look_up finds."""
        if not reference.startswith("@"):
            return look_up(reference)
        if reference[1:] not in self.remembered:
            raise unknown("earlier step with the id", reference[1:], self.remembered)
        return self.remembered[reference[1:]]

    def on_failure(self, reverse: Action) -> None:
        """Say how to take back a change. Reversals run last first."""
        self._reversals.append(reverse)

    def after_steps(self, check: Action) -> None:
        """Put off work until everything that it may refer to exists. If it fails, so does the edit."""
        self._checks.append(check)

    def on_success(self, action: Action) -> None:
        """Put off what cannot be taken back until nothing else can fail."""
        self._deferred.append(action)

    def context(self) -> ContextManager[object]:
        """Return what the host needs around the whole edit."""
        return contextlib.nullcontext()

    def discards(self) -> bool:
        """Whether work may be lost, which makes a safety copy due. Only a confirmed edit can remove the artist's."""
        return self.request.confirmed

    def protect(self, at_stake: bool) -> None:
        """Take a safety copy if one is due. Call before anything has changed."""
        warning = self.request.document.protect(self.request, at_stake)
        if warning:
            self.outcome.problems.append({"severity": "warning", "message": warning})

    def foresee(self, steps: Sequence[dict[str, Any]]) -> None:
        """After a step has lacked a right, tell the request what other steps will need."""

    def begin(self) -> None:
        """Open the undo step, or refuse to edit now."""

    def stepping(self, step: dict[str, Any]) -> ContextManager[object]:
        """Return what the host needs around one step."""
        return contextlib.nullcontext()

    def conclude(self) -> None:
        """Refuse the edit as a whole, once its steps and checks have all run."""

    def commit(self) -> None:
        """Close the undo step."""

    def read_back(self) -> None:
        """Fill in the outcome from what the host now holds."""

    @contextlib.contextmanager
    def applying(self) -> Iterator[None]:
        """Run the block as one edit. Afterwards the outcome is complete."""
        with self.context():
            try:
                self.protect(self.discards())
                self.begin()
                yield
                self.position = ""
                for check in self._checks:
                    check()
                self.conclude()
            except BaseException as error:
                raise self._worded(error, self.roll_back()) from error
            # From here on the edit stands, so a fault is reported within a success.
            for action in (*self._deferred, self.commit, self.read_back):
                fault = _attempt(action)
                if fault:
                    message = f"The edit is made, but a part of finishing it failed: {fault}"
                    self.outcome.problems.append({"severity": "error", "message": message})
        self._note_step()

    def _note_step(self) -> None:
        outcome = self.outcome
        created, changed = ([_name(each) for each in described] for described in (outcome.created, outcome.changed))
        counts = {"created_count": outcome.created_count, "changed_count": outcome.changed_count}
        more = {**counts, "no_undo": not outcome.undoable}
        label = self.label[len(STEP_PREFIX) :]
        self.request.document.note_step(self.request, label, created, changed, outcome.deleted, **more)

    def roll_back(self) -> list[str]:
        """Run every reversal, even after one fails, and return what went wrong."""
        faults = []
        while self._reversals:
            faults.append(_attempt(self._reversals.pop()))
        return [fault for fault in faults if fault]

    def _worded(self, error: BaseException, faults: list[str]) -> Refusal:
        if isinstance(error, Unconfirmed) and not faults:
            others = ", and do whatever else in this edit needs confirm" if self.position else ""
            return Unconfirmed(f"{error}{others}")
        cause = self.position + _cause(error)
        if faults:
            return Failure(f"{cause} Part of the edit could not be taken back: {faults[0]} Check the document.")
        return (type(error) if isinstance(error, Refusal) else Refusal)(f"{cause} Nothing was changed.")


def _name(described: dict[str, Any]) -> str:
    return described.get("path") or described.get("name", "")


def _cause(error: BaseException) -> str:
    text = str(error) if isinstance(error, Refusal) else repr(error)
    return text if text.endswith((".", "?")) else text + "."


def _attempt(action: Action) -> str:
    try:
        action()
    except Exception as error:
        return _cause(error)
    return ""


HostBatch = TypeVar("HostBatch", bound=Batch)


class Operations(Generic[HostBatch]):
    """An adapter's operations. {"op": "move", "x": 1} calls move(batch, x=1)."""

    def __init__(self) -> None:
        self._declared: dict[str, Callable[..., Any]] = {}

    def declare(self, function: Function) -> Function:
        self._declared[function.__name__.rstrip("_")] = function
        return function

    def serve(self, methods: Methods, kind: type[HostBatch]) -> None:
        """Give the adapter the method batch, through which the hub edits."""

        @methods.needing(SAFE)
        def batch(
            request: Request,
            label: str,
            steps: list[dict[str, Any]],
            base: str = "",
            options: dict[str, Any] | None = None,
        ) -> dict[str, Any]:
            return self.run(kind(request, label, base, options), steps)

    def run(self, batch: HostBatch, steps: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Make the steps one edit, and return its outcome."""
        if len(steps) > MAX_OPERATIONS:
            raise Refusal(f"A batch holds at most {MAX_OPERATIONS} operations, not {len(steps)}.")
        with batch.applying():
            for number, step in enumerate(steps, 1):
                batch.position = f"Step {number} of {len(steps)}: " if len(steps) > 1 else ""
                try:
                    with batch.stepping(step):
                        self.apply(batch, step)
                except Forbidden:
                    batch.foresee(steps)
                    raise
        return batch.outcome.as_json()

    def apply(self, batch: HostBatch, step: dict[str, Any]) -> None:
        """Run one step of an edit that is under way."""
        if batch.request.cancelled:
            raise Cancelled
        arguments = dict(step)
        name = arguments.pop("op", "")
        if name not in self._declared:
            raise unknown("operation", name, self._declared)
        try:
            self._declared[name](batch, **arguments)
        except TypeError:
            _check_fields(name, self._declared[name], arguments)
            raise


def _check_fields(name: str, operation: Callable[..., Any], arguments: dict[str, Any]) -> None:
    signature = inspect.signature(operation)
    try:
        signature.bind(None, **arguments)
    except TypeError as error:
        raise Refusal(f"{name}: {error}. Its fields are: {', '.join(list(signature.parameters)[1:])}.") from None
