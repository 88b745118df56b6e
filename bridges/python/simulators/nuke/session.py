"""One running Nuke: its licence, its main thread, its undo stack and its callbacks."""

from __future__ import annotations

import os
import queue
import re
import threading
import types
from typing import Any, Callable

from . import classes

VARIANTS = {
    "nuke": [],
    "nukex": ["nukex"],
    "studio": ["nukex", "studio"],
    "indie": ["nukex", "studio", "indie"],
    "non-commercial": ["nukex", "nc"],
}
VARIANT_ALIASES = {"nukestudio": "studio", "nc": "non-commercial", "nukeindie": "indie"}
LICENSED_LOOK_UPS = 10
CALLBACK_KINDS = (
    "onCreate onDestroy knobChanged onScriptLoad onScriptSave onScriptClose "
    "beforeRender beforeFrameRender afterFrameRender afterRender renderProgress"
).split()

env: dict[str, Any] = {}
known_classes = classes.load()
plugin_path = [os.path.expanduser("~/.nuke"), *filter(None, os.environ.get("NUKE_PATH", "").split(os.pathsep))]
main_queue: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
registries: dict[str, dict[str, list[Callable[[], object]]]] = {kind: {} for kind in CALLBACK_KINDS}
callbacks = types.SimpleNamespace(
    **{kind + ("es" if kind[-1] == "s" else "s"): registries[kind] for kind in registries}
)
state = types.SimpleNamespace(root=None, groups=[], this_node=None, this_knob=None, executing=False, look_ups=0)
MAIN_THREAD = threading.get_ident()


def configure(version: str, variant: str, gui: bool) -> None:
    parts = re.fullmatch(r"(1[3-7])(?:\.(\d))?(?:v(\d+))?", version)
    if not parts:
        raise SystemExit(f"There is no simulated Nuke {version!r}; give a version from 13 to 17, such as 15.0v1.")
    variant = VARIANT_ALIASES.get(variant.lower().replace(" ", ""), variant.lower())
    if variant not in VARIANTS:
        raise SystemExit(f"There is no Nuke variant {variant!r}; choose Nuke, NukeX, Studio, Indie or Non-commercial.")
    env.update(dict.fromkeys(("nukex", "studio", "indie", "nc", "ple", "assist", "hiero"), False))
    env.update(dict.fromkeys(VARIANTS[variant], True), gui=gui, interactive=gui, NukeVersionMajor=int(parts[1]))
    env["NukeVersionString"] = f"{parts[1]}.{parts[2] or 0}v{parts[3] or 1}"


def on_main_thread() -> bool:
    return threading.get_ident() == MAIN_THREAD


def check_thread() -> None:
    if threading.get_ident() != MAIN_THREAD:
        raise RuntimeError("Nuke's API was called off the main thread, which would crash Nuke")


def dialog(question: str) -> RuntimeError:
    return RuntimeError(f"Nuke would open a dialog here and freeze: {question}")


def retrieve(nodes: list[Any]) -> list[Any]:
    """Hand nodes to Python. Limited licences allow ten in all, repeats included."""
    check_thread()
    if not (env["nc"] or env["indie"]):
        return nodes
    allowed = nodes[: LICENSED_LOOK_UPS - state.look_ups]
    state.look_ups += len(allowed)
    return allowed


def retrieve_one(node: Any) -> Any:
    return node if node is not None and retrieve([node]) else None


def fire(kind: str, node: Any, knob: Any = None) -> None:
    """Run a node's own callback knob, then the registered ones. An exception skips the rest, as in Nuke."""
    code, registered = node.values.get(kind), registries[kind]
    if not code and not registered:
        return
    outer = state.this_node, state.this_knob
    state.this_node, state.this_knob = node, knob
    try:
        if code:
            run_python(code)
        for call in [*registered.get(node.kind, ()), *registered.get("*", ())]:
            call()
    finally:
        state.this_node, state.this_knob = outer


def run_python(code: str) -> Any:
    namespace = {"nuke": __import__("nuke")}
    try:
        compiled = compile(code, "<string>", "eval")
    except SyntaxError:
        compiled = compile(code, "<string>", "exec")
    return eval(compiled, namespace)


def substitute(text: str) -> str:
    """Expand TCL. Only [python …] is modelled, and it really runs."""
    return re.sub(r"\[python \{?(.*?)\}?\]", lambda found: str(run_python(found[1])), text)


class History:
    """nuke.Undo. Without a window it records nothing."""

    def __init__(self) -> None:
        self.steps: list[tuple[str, list[Callable[[], object]]]] = []
        self.undone: list[tuple[str, list[Callable[[], object]]]] = []
        self._open: list[Callable[[], object]] = []
        # Collects what takes back an undo or a redo, while one runs.
        self._replayed: list[Callable[[], object]] | None = None
        self._label = ""
        self._depth = 0
        self._disabled = 0

    def record(self, label: str, reverse: Callable[[], object]) -> None:
        state.root.is_modified = True
        if self._replayed is not None:
            self._replayed.append(reverse)
        if self._disabled or not env["gui"]:
            return
        self.undone.clear()  # Even if the group is then cancelled.
        if self._depth:
            self._open.append(reverse)
        else:
            self.steps.append((label, [reverse]))

    def begin(self, label: str = "") -> None:
        check_thread()
        self._depth += 1
        if self._depth == 1:
            self._label = label

    def end(self) -> None:
        self._depth = max(0, self._depth - 1)
        if not self._depth and self._open:
            self.steps.append((self._label, self._open))
            self._open = []

    def cancel(self) -> None:
        reversals, self._open, self._depth = self._open, [], 0
        self._reverse(reversals)

    def undo(self) -> None:
        check_thread()
        if self._depth:
            raise RuntimeError("undoing inside an open group would damage Nuke's undo stack")
        if self.steps:
            label, reversals = self.steps.pop()
            self.undone.append((label, self._reverse(reversals)))

    def redo(self) -> None:
        if self.undone:
            label, reversals = self.undone.pop()
            self.steps.append((label, self._reverse(reversals)))

    def _reverse(self, reversals: list[Callable[[], object]]) -> list[Callable[[], object]]:
        self.disable()
        replayed: list[Callable[[], object]] = []
        self._replayed = replayed
        try:
            for reverse in reversed(reversals):
                reverse()
        finally:
            self._replayed = None
            self.enable()
        return replayed

    def clear(self) -> None:
        self.steps.clear()
        self.undone.clear()

    def redoSize(self) -> int:
        return len(self.undone)

    def undoSize(self) -> int:
        return len(self.steps)

    def undoDescribe(self, index: int) -> str:
        return self.steps[-1 - index][0]

    def disable(self) -> None:
        self._disabled += 1

    def enable(self) -> None:
        self._disabled = max(0, self._disabled - 1)

    def disabled(self) -> bool:
        return bool(self._disabled)


history = History()
