"""The artist's own tools: Python files in plugins/<host>, which run on the host's main thread."""

from __future__ import annotations

import importlib
import inspect
import json
import os
import sys
import traceback
import types
from typing import Any, Callable

from .errors import Cancelled, Refusal, unknown
from .hints import schema_of
from .request import PROFILES, RAW_PYTHON, READ_ONLY, SAFE, Request
from .scripting import interruptible

# Plug-ins are modules of this package, so that `from . import _helpers` works and none hides a real module.
PACKAGE = "patchbay_plugins"


class CommandError(Exception):
    """A command that a plug-in sent was refused."""


class Plugins:
    def __init__(self, home: str, host: str, version: str, ask_hub: Callable[[Request, Any], Request]) -> None:
        self._folder = os.path.join(home, "plugins", host)
        self._about = {"host": host, "version": version}
        self._ask_hub = ask_hub
        self._tools: dict[tuple[str, str], tuple[str, Callable[..., Any]]] = {}
        self._running: Request | None = None

    def load_plugin(self, request: Request, file: str, first: bool) -> list[dict[str, Any]]:
        """Return the tools of one file. The first of a round forgets all that was loaded before."""
        if first:
            self._forget()
        registrar = _Registrar()
        path = os.path.join(self._folder, os.path.basename(file))
        module = types.ModuleType(f"{PACKAGE}.{os.path.splitext(file)[0]}")
        module.__file__, module.__package__, sys.modules[module.__name__] = path, PACKAGE, module
        try:
            with open(path, "rb") as source, interruptible(request):
                exec(compile(source.read(), path, "exec", dont_inherit=True), vars(module))
                if not callable(getattr(module, "register", None)):
                    raise Refusal("It has no function register(server).")
                module.register(types.SimpleNamespace(mcp=registrar, connection=self, **self._about))
        except Cancelled:
            raise Refusal("It took too long to load.") from None
        except BaseException as error:  # SystemExit too: it would close the host.
            raise Refusal(self._describe(error)) from None
        for tool, function in registrar.tools:
            self._tools[file, tool["name"]] = (tool["profile"], function)
        return [tool for tool, _ in registrar.tools]

    def _forget(self) -> None:
        self._tools.clear()
        for name in [name for name in sys.modules if name.startswith(PACKAGE + ".")]:
            del sys.modules[name]
        package = sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
        package.__path__ = [self._folder]
        importlib.invalidate_caches()

    def call_plugin(self, request: Request, file: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if (file, tool) not in self._tools:
            raise unknown("plug-in tool", tool, [name for _, name in self._tools])
        profile, function = self._tools[file, tool]
        request.require(profile, tool)
        document, edits = request.document, profile != READ_ONLY
        if edits:
            document.protect(request, at_stake=request.confirmed)
        before = document.artist_changes() if edits else None
        self._running = request
        try:
            with interruptible(request):
                result = function(**arguments)
                if inspect.iscoroutine(result):
                    result = importlib.import_module("asyncio").run(result)
            if edits and document.artist_changes() != before:
                document.note_step(request, tool, no_undo=True)
            return {"text": result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)}
        except Cancelled:
            raise
        except BaseException as error:
            raise Refusal(f"The plug-in {file} failed. {self._describe(error)}") from None
        finally:
            self._running = None

    def send_command(self, command: str, params: dict[str, Any] | None = None) -> Any:
        """Run one of Patchbay's tools with the caller's profile, and return its result."""
        if self._running is None:
            raise CommandError("Commands can be sent only while a tool of the plug-in runs.")
        answer = self._ask_hub(self._running, {"command": command, "arguments": params or {}}).params
        if answer["failed"]:
            raise CommandError(answer["text"])
        try:
            return json.loads(answer["text"])
        except ValueError:
            return answer["text"]

    def _describe(self, error: BaseException) -> str:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(self._folder)]
        where = f" ({os.path.basename(own[-1].filename)}, line {own[-1].lineno})" if own else ""
        kind = "" if isinstance(error, (Refusal, CommandError)) else type(error).__name__ + ": "
        return f"{kind}{error}"[:2000] + where


class _Registrar:
    """What a plug-in knows as server.mcp."""

    def __init__(self) -> None:
        self.tools: list[tuple[dict[str, Any], Callable[..., Any]]] = []

    def tool(
        self,
        function: Any = None,
        *,
        name: str = "",
        description: str = "",
        annotations: dict[str, Any] | None = None,
        profile: str = "",
    ) -> Any:
        hints = annotations or {}
        profile = profile or (READ_ONLY if hints.get("readOnlyHint") else SAFE)
        if profile not in PROFILES:
            raise unknown("profile", profile, PROFILES)

        def add(decorated: Callable[..., Any]) -> Callable[..., Any]:
            tool = {
                "name": name or (function if isinstance(function, str) else decorated.__name__),
                "description": description or inspect.getdoc(decorated) or "",
                "schema": schema_of(decorated),
                "profile": profile,
                "destructive": bool(hints.get("destructiveHint")) and profile != RAW_PYTHON,
            }
            self.tools.append((tool, decorated))
            return decorated

        return add(function) if callable(function) else add
