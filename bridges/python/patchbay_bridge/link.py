"""The worker thread: it finds the hub, answers pings and queues requests. It never touches the host."""

from __future__ import annotations

import collections
import os
import threading
import time
from typing import Any, Callable

from .request import Request
from .wire import Connection, Message, encode

RETRY_SECONDS = 0.2
MAX_EVENTS = 500


class Link:
    def __init__(self, home: str, greeting: Message, wake: Callable[[], None], halt: Callable[[str], None]) -> None:
        self.requests: collections.deque[Request] = collections.deque()
        self.pumped_at = time.monotonic()
        self.connection: Connection | None = None
        self._address_file = os.path.join(home, "run", "bridge.json")
        self._greeting = greeting
        self._wake = wake
        self._halt = halt
        self._latest: Request | None = None
        self._events: collections.deque[Message] = collections.deque(maxlen=MAX_EVENTS)
        self._dropped = 0
        self._receiving = threading.Lock()
        self._stopped = threading.Event()
        self._worker = threading.Thread(target=self._work, name="patchbay", daemon=True)

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        self._stopped.set()
        connection = self.connection
        if connection:
            connection.shut_down()

    def describe(self, changes: Message) -> None:
        if any(self._greeting.get(key) != value for key, value in changes.items()):
            self._greeting = {**self._greeting, **changes}
            self._greet()

    def emit(self, name: str, data: dict[str, Any]) -> None:
        if self.connection:
            self._dropped += len(self._events) == MAX_EVENTS
            self._events.append({"type": "event", "name": name, "body": data})

    def flush_events(self) -> None:
        with self._receiving:
            connection = self.connection
            while connection and self._events:
                dropped, self._dropped = self._dropped, 0
                connection.send(encode({**self._events.popleft(), "dropped": dropped}))

    def catch_up(self, wait_seconds: float = 0) -> None:
        """Take in what the hub has sent. The pump does this too, so that it never misses a cancellation."""
        connection = self.connection
        if not connection:
            return
        try:
            if wait_seconds:
                connection.readable(wait_seconds)
            with self._receiving:
                for message in connection.receive():
                    self._handle(connection, message)
        except (OSError, ValueError, KeyError):
            self._lose(connection)

    def _lose(self, connection: Connection) -> None:
        connection.shut_down()
        with self._receiving:
            if self.connection is connection:
                self.connection = None
                # Their callers have been told that they failed. Work under way is left to finish.
                for request in list(self.requests):
                    request.cancelled = True

    def _greet(self) -> None:
        connection = self.connection
        if connection:
            connection.send(encode({"type": "hello", "body": self._greeting}))

    def _work(self) -> None:
        while not self._stopped.is_set():
            try:
                self._serve(Connection(self._address_file))
            except Exception:  # With no hub, or a false one, stay silent and look again.
                pass
            self._stopped.wait(RETRY_SECONDS)

    def _serve(self, connection: Connection) -> None:
        try:
            self._events.clear()
            self.connection = connection
            self._greet()
            while self.connection is connection and not self._stopped.is_set():
                self.catch_up(wait_seconds=1)
                self._wake()
                self.flush_events()
        finally:
            self._lose(connection)
            connection.close()

    def _handle(self, connection: Connection, message: Message) -> None:
        kind, latest = message["type"], self._latest
        if kind == "ping":
            connection.send(encode({"type": "pong", "idle": time.monotonic() - self.pumped_at}))
        elif kind == "halt":
            self._halt(message["name"])
        elif kind == "request":
            if latest and latest in self.requests:
                latest.cancelled = True  # The hub sends a new request only once it has given up on the last.
            self._latest = Request(connection, message)
            self.requests.append(self._latest)
        elif latest and latest.id == message.get("id"):
            if kind == "cancel":
                latest.cancelled = True
                if latest.on_cancel:
                    latest.on_cancel()
            else:
                latest.answers.put(message)
