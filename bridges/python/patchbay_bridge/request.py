"""One request from the hub, as a method sees it."""

from __future__ import annotations

import os
import queue
import time
from typing import TYPE_CHECKING, Any, Callable

from .errors import Cancelled, Forbidden, Refusal, Unconfirmed
from .wire import SEND_SECONDS, Connection, Message, encode

if TYPE_CHECKING:
    from .document import Document

READ_ONLY, SAFE, RAW_PYTHON = PROFILES = ("read-only", "safe", "raw-python")
# The caller that stands for the artist's own buttons.
ARTIST = "artist"


class Request:
    document: Document

    def __init__(self, connection: Connection, message: Message) -> None:
        self.id: int = message["id"]
        self.method: str = message["method"]
        self.params: dict[str, Any] = message.get("params") or {}
        self.attachments: list[bytes] = message["attachments"]
        # Who asks: the id of one connection, and the name that its client gave.
        self.caller: str = message.get("caller", "")
        self.client: str = message.get("client", "")
        self.confirmed: bool = message.get("confirmed", False)
        # The changes that it has made, for the history.
        self.steps: list[dict[str, Any]] = []
        self.cancelled = False
        self.on_cancel: Callable[[], None] | None = None
        self.answers: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._profile: str = message.get("profile", READ_ONLY)
        self._steps_prefix = os.urandom(6).hex()
        self._start_by: float = message["start_by"]
        self._connection = connection
        self._outgoing: list[bytes] = []

    def continue_as(self, other: Request) -> None:
        """Answer, and be cancelled by, a later request in place of this one."""
        self.id, self._connection = other.id, other._connection
        other.on_cancel = self.on_cancel

    @property
    def abandoned(self) -> bool:
        return self.cancelled or time.time() > self._start_by

    @property
    def step(self) -> str:
        """The id of the change that is under way."""
        return f"{self._steps_prefix}{len(self.steps)}"

    def allows(self, profile: str) -> bool:
        return self._profile in PROFILES[PROFILES.index(profile) :]

    def require(self, profile: str, what: str) -> None:
        """Refuse unless the caller's profile is at least the one given."""
        if not self.allows(profile):
            raise Forbidden(
                f"{what} needs the {profile} profile, and this call has {self._profile}. "
                "Only the artist can change that, in Patchbay."
            )

    def confirm(self, consequence: str) -> None:
        """Stop here unless the call is confirmed. The words complete "This would ..."."""
        if not self.confirmed:
            raise Unconfirmed(consequence)

    def made(self, caller: str) -> bool:
        """Whether what a caller did is this one's own to take back."""
        return self.caller in (caller, ARTIST)

    def confirm_undoing(self, label: str, caller: str, client: str) -> None:
        """Stop here, unless it is confirmed, if the step to undo was another caller's."""
        if not self.made(caller):
            self.confirm(f'undo "{label}", which was not made in this conversation but by {client or "another client"}')

    def attach(self, data: bytes) -> int:
        """Send bytes along with the result, and return their index."""
        self._outgoing.append(data)
        return len(self._outgoing) - 1

    def progress(self, fraction: float, message: str = "") -> None:
        """Report progress, and stop here if the caller has cancelled."""
        if self.cancelled:
            raise Cancelled
        self.send("progress", fraction=fraction, name=message)

    def writable(self, path: str) -> str:
        """Return the resolved path if tools may write there. The hub owns that rule."""
        return self.ask("writable", path=path)

    def ask(self, question: str, **fields: Any) -> str:
        """Wait for the hub's answer, which is a path."""
        self.send(question, **fields)
        try:
            answer = self.answers.get(timeout=SEND_SECONDS)
        except queue.Empty:
            raise Refusal("Patchbay did not answer.") from None
        if answer.get("error"):
            raise Refusal(answer["error"])
        return str(answer.get("path", ""))

    def send(self, kind: str, **fields: Any) -> None:
        self._connection.send(encode({"type": kind, "id": self.id, **fields}))

    def reply(self, result: Any) -> None:
        message = {"type": "reply", "id": self.id, "body": result, "steps": self.steps}
        self._connection.send(encode(message, self._outgoing))
