"""One request from the hub, as a method sees it."""

from __future__ import annotations

import hashlib
import json
import os
import queue
import time
from typing import TYPE_CHECKING, Any, Callable, Sequence, Tuple

from .errors import Cancelled, Forbidden, Refusal, Unconfirmed
from .wire import SEND_SECONDS, Connection, Message, encode

if TYPE_CHECKING:
    from .document import Document

READ_ONLY, SAFE, RAW_PYTHON = PROFILES = ("read-only", "safe", "raw-python")
# The caller that stands for the artist's own buttons.
ARTIST = "artist"
# Standing grants. They are bridges.Grant in Go.
TRUSTED_FOLDERS, INSTALLED_TOOLS = "trusted_folders", "installed_tools"
CUSTOM_SHADERS, CAPTURE_DEVICES = "custom_shaders", "capture_devices"
# Stands for the grant of code that no grant admits.
NO_GRANT = ""

# A text for the artist to read: where it is from, and the text.
Excerpt = Tuple[str, str]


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
        # The rights that it was found to lack. Each is a bridges.Need in Go.
        self.needs: list[dict[str, Any]] = []
        self.cancelled = False
        self.on_cancel: Callable[[], None] | None = None
        self.answers: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._profile: str = message.get("profile", READ_ONLY)
        self._grants: list[str] = message.get("grants", [])
        self._permits: list[str] = message.get("permits", [])
        self._params_digest = ""
        self._relied_on: set[str] = set()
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

    def has_profile(self, profile: str) -> bool:
        if profile == RAW_PYTHON == self._profile:
            self._rely_on(NO_GRANT)
        return self._profile in PROFILES[PROFILES.index(profile) :]

    def _rely_on(self, grant: str) -> None:
        """Tell the hub, which stops the call once neither that grant nor raw-python stands."""
        if grant not in self._relied_on:
            self._relied_on.add(grant)
            self.send("relies", name=grant)

    def allows(self, profile: str) -> bool:
        """Whether it has that profile or, for raw-python, the artist has read and allowed this very request."""
        return self.has(NO_GRANT) if profile == RAW_PYTHON else self.has_profile(profile)

    def require(self, profile: str, what: str) -> None:
        """Refuse unless allows does. For raw-python, the code at issue must be in the request's own parameters."""
        if profile == RAW_PYTHON and self.has_profile(SAFE):
            self.need(NO_GRANT, what)
        elif not self.has_profile(profile):
            raise Forbidden(
                f"{what} needs the {profile} profile, and this call has {self._profile}. "
                "Only the artist can change that, in Patchbay."
            )

    @property
    def may_add_code(self) -> bool:
        return self._profile == RAW_PYTHON or bool(self._permits) or CUSTOM_SHADERS in self._grants

    def has(self, grant: str, subject: str = "") -> bool:
        """Whether need would let it go on."""
        if self._profile == RAW_PYTHON or grant in self._grants and grant != TRUSTED_FOLDERS:
            self._rely_on(grant)
            return True
        # Whoever has read the parameters as code has seen the shaders and tools in them too.
        covering = {grant} if subject else {grant, NO_GRANT}
        return bool(self._permits) and any(self._key(each, subject) in self._permits for each in covering)

    def need(
        self,
        grant: str,
        what: str,
        subject: str = "",
        shown: Sequence[Excerpt] = (),
        folder: str = "",
        consequence: str = "",
    ) -> None:
        """Refuse unless the request has a grant, or the artist has allowed exactly this subject.

        With no subject it is the request's parameters, which the artist is then shown.
        """
        if self.has(grant, subject):
            return
        self.foresee(grant, what, subject, shown, folder, consequence)
        right = {NO_GRANT: "", TRUSTED_FOLDERS: "a trusted folder or "}.get(grant, f"the {grant} grant or ")
        raise Forbidden(f"{what} needs {right}the {RAW_PYTHON} profile, and this call has {self._profile}.")

    def foresee(
        self,
        grant: str,
        what: str,
        subject: str = "",
        shown: Sequence[Excerpt] = (),
        folder: str = "",
        consequence: str = "",
    ) -> None:
        """Add to a refusal what a later part of the request would need, so that the artist is asked once."""
        key = self._key(grant, subject)
        if not self.has(grant, subject) and all(need["key"] != key for need in self.needs):
            need = {"grant": grant, "what": what, "key": key, "folder": folder, "consequence": consequence}
            excerpts = [{"name": name, "text": text} for name, text in shown]
            self.needs.append({**need, "shown": excerpts, "in_params": not subject})

    def _key(self, grant: str, subject: str) -> str:
        if not subject and not self._params_digest:
            self._params_digest = _digest([self.method, _without_layout(self.params)])
        return _digest([os.getpid(), self.document.opening, grant, subject or self._params_digest])

    def trusts(self, path: str) -> bool:
        """Whether a file really lies in a trusted folder. The hub owns that rule."""
        return bool(path) and TRUSTED_FOLDERS in self._grants and bool(self.ask("trusted", path=path))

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
            self.confirm(f'undo "{label}", which {client or "another client"} made in another conversation')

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


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _without_layout(params: dict[str, Any]) -> dict[str, Any]:
    """Where a batch's new nodes go depends on the artist's own, which may move while a request waits."""
    steps = [{**step, "position": None} for step in params.get("steps") or ()]
    return {**params, "steps": steps}
