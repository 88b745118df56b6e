"""What an adapter builds on: declare methods, start the link, and pump on the main thread."""

from __future__ import annotations

import atexit
import math
import os
import threading
import time
import traceback
from typing import Any, Callable, Sequence, TypeVar

from .document import Document
from .errors import Cancelled, Failure, Refusal, unknown
from .link import Link
from .plugins import Plugins
from .request import READ_ONLY, SAFE, Request
from .trust import own_code
from .watching import Events

Function = TypeVar("Function", bound=Callable[..., Any])

# The folder around the package is named after its content.
VERSION = os.path.basename(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# It equals bridges.Protocol in the hub, which sends nothing to a bridge with another.
PROTOCOL = 2
# The hub answers a plug-in's command, or makes it a job, well before this.
COMMAND_SECONDS = 90


class Methods:
    """An adapter's methods. Each is called as method(request, **params) and returns JSON-ready data."""

    def __init__(self) -> None:
        self.declared: dict[str, tuple[str, Callable[..., Any]]] = {}
        self.events = Events()
        self.document = Document()
        # Stops the named work of another process. It runs off the main thread, so it must not touch the host.
        self.halt: Callable[[str], None] = lambda name: None

    def needing(self, profile: str) -> Callable[[Function], Function]:
        """Declare a method under its function's name, with the lowest profile that may call it."""

        def declare(function: Function) -> Function:
            self.declared[function.__name__] = (profile, function)
            return function

        return declare

    def call(self, request: Request) -> Any:
        if request.method not in self.declared:
            raise unknown("method", request.method, self.declared)
        profile, function = self.declared[request.method]
        request.document = self.document
        request.require(profile, request.method)
        if request.may_add_code and (profile != READ_ONLY or request.method == "call_plugin"):
            own_code.note(request)
        return function(request, **request.params)


class Bridge:
    def __init__(
        self,
        home: str,
        methods: Methods,
        features: Sequence[str] = (),
        wake: Callable[[], None] | None = None,
        **greeting: Any,
    ) -> None:
        """The greeting needs host, version and mode.

        A host with no timer passes wake: the worker calls it whenever the pump should run.
        """
        self.served_at = -math.inf
        self._methods = methods
        self._woken = threading.Event()
        self._pumping = False
        self._turn_ends = 0.0
        self._watched_for: object = None
        plugins = Plugins(home, greeting["host"], greeting["version"], self._ask_hub)
        for method in (self.watch_events, self.resume_plugin, plugins.load_plugin, plugins.call_plugin):
            methods.needing(READ_ONLY)(method)
        document = methods.document
        if document.takes_copies:
            for copying in (document.save_copy, document.restore_copy, document.recover_copy):
                methods.needing(SAFE)(copying)
        greeting.update(pid=os.getpid(), bridge=VERSION, protocol=PROTOCOL, capabilities=[*methods.declared, *features])
        greeting.update(opening=document.opening, launch=os.environ.pop("PATCHBAY_LAUNCH", ""))
        self._link = Link(home, greeting, wake or self._woken.set, methods.halt)
        document.home, document.describe = home, self.describe
        atexit.register(document.closed)
        self._link.start()

    @property
    def connected(self) -> bool:
        return self._link.connection is not None

    def stop(self) -> None:
        self._methods.events.stop()
        self._methods.document.closed()
        self._link.stop()

    def describe(self, **changes: Any) -> None:
        """Update the greeting, as when another document is opened."""
        self._link.describe(changes)

    def emit(self, event: str, **data: Any) -> None:
        """Queue an event. Safe in a host's callbacks: it only appends to a bounded queue."""
        if self._methods.events.wanted(event):
            self._link.emit(event, data)

    def pump(self, budget_seconds: float = 0.02, linger_seconds: float = 0.001) -> None:
        """Run queued requests. Call on the main thread only; it never raises.

        After a reply it lingers, because the next request often follows at once.
        """
        link = self._link
        link.pumped_at = started = time.monotonic()
        events = self._methods.events
        if not (link.requests or events.active) or self._pumping:  # A host can spin its event loop inside a request.
            return
        self._pumping, self._turn_ends = True, started + budget_seconds
        try:
            if link.connection is not self._watched_for:  # Subscriptions end with their hub.
                events.stop()
            events.poll()
            link.flush_events()
            while link.requests:
                self._run(link.requests[0])
                link.flush_events()
                self.served_at = link.pumped_at = time.monotonic()
                if link.pumped_at > self._turn_ends:
                    break
                if linger_seconds and not link.requests:
                    link.catch_up(linger_seconds)
        except Exception:
            traceback.print_exc()
        finally:
            self._pumping = False

    def end_turn(self) -> None:
        """Make the pump return to the host after the present request."""
        self._turn_ends = 0.0

    def serve(self, keep_going: Callable[[], bool]) -> None:
        """Pump until told to stop, for a host that has no event loop."""
        while keep_going():
            self.await_request(0.2)
            self.pump(linger_seconds=0)

    def await_request(self, seconds: float) -> None:
        """Sleep until the hub sends something, or for that long. Not for a host that passed wake."""
        self._woken.clear()
        if not self._link.requests:
            self._woken.wait(seconds)

    def watch_events(self, request: Request, names: list[str], usual: bool) -> Any:
        self._watched_for = self._link.connection
        return self._methods.events.watch_events(request, names, usual)

    def resume_plugin(self, request: Request, text: str, failed: bool, cancelled: bool) -> None:
        """Reached only if no plug-in is waiting in _ask_hub."""
        raise Refusal("The plug-in had stopped waiting for its command.")

    def _ask_hub(self, request: Request, question: Any) -> Request:
        """Reply with a question, and serve the hub until it answers: it takes one request at a time."""
        link, connection = self._link, self._link.connection
        request.reply(question)
        deadline = time.monotonic() + COMMAND_SECONDS
        while connection and link.connection is connection and time.monotonic() < deadline:
            link.pumped_at = time.monotonic()
            if not link.requests:
                link.catch_up(0.002)
            elif link.requests[0].method != self.resume_plugin.__name__:
                self._run(link.requests[0])
            else:
                answer = link.requests[0]
                answer.send("started")
                request.continue_as(link.requests.popleft())
                if answer.cancelled or answer.params.get("cancelled"):
                    break
                return answer
        raise Cancelled

    def _run(self, request: Request) -> None:
        # Announce first and check second: a hub that has heard nothing by the deadline knows that nothing ran.
        request.send("started")
        self._link.catch_up()
        self._link.requests.popleft()
        if request.abandoned:
            request.send("skipped")
            return
        try:
            request.reply(self._methods.call(request))
        except Refusal as refusal:
            request.send("reply", error=str(refusal), error_kind=refusal.kind, needs=request.needs)
        except Cancelled:
            request.send("reply", error="Cancelled while it ran.", error_kind=Failure.kind)
        except BaseException:  # SystemExit too: it would close the host.
            request.send("reply", error="The bridge failed:\n" + traceback.format_exc(), error_kind=Failure.kind)
