"""ui.undo. Only changes made inside a block are recorded."""

from __future__ import annotations

import os
import sys
import threading
from typing import Any, Callable


class tdError(Exception):
    pass


def on_main_thread() -> None:
    """The real one often carries on and crashes later. Crashing at once makes the fault visible."""
    if threading.current_thread() is not threading.main_thread():
        print("A TouchDesigner object was used off the main thread.", file=sys.stderr, flush=True)
        os._exit(70)


class _Block:
    def __init__(self, name: str) -> None:
        self.name = name
        self.changes: list[Callable[[bool], object]] = []
        self.keeps_name = False


class Undo:
    def __init__(self) -> None:
        self.globalState = True
        self.is_dirty = False
        self._done: list[_Block] = []
        self._undone: list[_Block] = []
        self._open: _Block | None = None
        self._depth = 0

    @property
    def undoStack(self) -> list[str]:
        return [block.name for block in reversed(self._done)]

    @property
    def redoStack(self) -> list[str]:
        return [block.name for block in reversed(self._undone)]

    def startBlock(self, name: str) -> None:
        self._open = self._open or _Block(name)
        self._depth += 1

    def addCallback(self, callback: Callable[[bool, Any], object], info: Any = None) -> None:
        if self._open and self.globalState:
            self._open.changes.append(lambda undoing: callback(undoing, info))
            self._open.keeps_name = True

    def endBlock(self) -> None:
        if not self._open:
            raise tdError("Cannot end non existent undo operation.")
        self._depth -= 1
        if not self._depth:
            self.close_all()

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            for change in reversed(self._undone[-1].changes):
                change(True)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            for change in self._done[-1].changes:
                change(False)

    def clear(self) -> None:
        self._done, self._undone, self._open, self._depth = [], [], None, 0

    def close_all(self) -> None:
        block, self._open, self._depth = self._open, None, 0
        if block and block.changes:
            block.name = block.name if block.keeps_name else "Change Expression"
            self._done.append(block)
            self._undone.clear()

    def record(self, change: Callable[[bool], object], keeps_name: bool = True) -> None:
        on_main_thread()
        self.is_dirty = True
        if self._open and self.globalState:
            self._open.changes.append(change)
            self._open.keeps_name |= keeps_name

    def assign(self, owner: object, field: str, value: Any, keeps_name: bool = True) -> None:
        fields = vars(owner)
        before, fields[field] = fields[field], value
        self.record(lambda undoing: fields.__setitem__(field, before if undoing else value), keeps_name)


history = Undo()
