"""The caller's own Python."""

from __future__ import annotations

import sys
from typing import Any

import td

from ..errors import Refusal, unknown
from ..request import RAW_PYTHON, Request
from ..scripting import run_script
from .editing import NetworkBatch, operations, script_step
from .events import changes
from .network import find, of_family
from .registry import methods
from .structure import text


def _namespace() -> dict[str, Any]:
    """What the Textport has. A copy, so that scripts leave nothing behind in it."""
    names = {**vars(td), **vars(sys.modules["__main__"])}
    return {**{name: value for name, value in names.items() if name != "result"}, "__name__": "__main__", "td": td}


@methods.needing(RAW_PYTHON)
def execute_code(request: Request, code: str) -> dict[str, Any]:
    with script_step(request, "Run Python"):
        outcome = run_script(request, code, _namespace())
    changes.check_file()  # It may have saved the project, and the next call may open another.
    return outcome


@methods.needing(RAW_PYTHON)
def call_method(
    request: Request, path: str, method: str, args: list[Any] | None = None, kwargs: dict[str, Any] | None = None
) -> dict[str, Any]:
    node = find(path)
    if not callable(getattr(node, method, None)):
        raise unknown(f"method of {node.path} named", method, (name for name in dir(node) if name[0] != "_"))
    with script_step(request, f"Call {method}"):
        return run_script(request, "call()", {"call": lambda: getattr(node, method)(*args or (), **kwargs or {})})


@operations.declare
def callbacks(batch: NetworkBatch, node: str, code: str) -> None:
    """Write the DAT that an operator takes its callbacks from."""
    batch.request.require(RAW_PYTHON, "Writing callbacks")
    host = batch.touch(node)
    try:  # A Script operator's exceptions reach only the console.
        compile(code, host.path, "exec")
    except SyntaxError as error:
        raise Refusal(f"Line {error.lineno} of the callbacks is not Python: {error.msg}.") from None
    text(batch, of_family(host.par.callbacks.eval(), "DAT").path, code)
