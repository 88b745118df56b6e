"""Where the adapter's modules declare their methods and Blender handlers."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable
from typing import Any

import bpy

from ..bridge import Function, Methods
from ..errors import Refusal
from ..request import Request

# Each runs once a request has ended, well or badly, and before its reply is sent.
after_request: list[Callable[[Request], object]] = []
# Each runs once a request has ended well.
after_success: list[Callable[[Request], object]] = []
# Each may add to a result, after those.
before_reply: list[Callable[[Any], object]] = []
# Pairs of a name in bpy.app.handlers and a function, attached while the bridge runs.
handlers: list[tuple[str, Callable[..., Any]]] = []


class StartAgain(Refusal):
    """An edit has found that it should have begun differently. It is taken back, and run once more."""

    def __str__(self) -> str:
        return "The edit starts again."


@dataclasses.dataclass
class Attempts:
    """What the runs of the present request have learnt."""

    caller: str = ""
    # Its trial is over.
    tried: bool = False
    discards: bool = False
    dropped_redo: bool = False


class BlenderMethods(Methods):
    attempts = Attempts()

    def _until_done(self, request: Request) -> Any:
        while True:
            with contextlib.suppress(StartAgain):
                return super().call(request)

    def call(self, request: Request) -> Any:
        self.attempts = Attempts(request.caller)
        try:
            result = self._until_done(request)
            for hook in after_success:
                hook(request)
        finally:
            for hook in after_request:
                hook(request)
        for amend in before_reply:
            amend(result)
        return result


methods = BlenderMethods()


def handles(*events: str) -> Callable[[Function], Function]:
    def declare(function: Function) -> Function:
        handlers.extend((event, bpy.app.handlers.persistent(function)) for event in events)
        return function

    return declare
