"""The open document, as its history needs it. The hub stores and bounds copies; a bridge writes and loads them."""

from __future__ import annotations

import contextlib
import os
import time
from typing import Any, Callable, Sequence

from .errors import Refusal
from .request import Request
from .trust import own_code

# Why a copy is wanted. They are bridges.CopyReason in Go.
SAVED_WORK, UNSAVED_WORK, AT_STAKE, UNDOES_ARTIST = "saved_work", "unsaved_work", "at_stake", "undoes_artist"
# A step names this many of what it made, changed and deleted.
MAX_NAMED = 20
PERFORMING = "No safety copy was taken, since a show is running."


class Document:
    """An adapter subclasses this, and sets it as its Methods' document. As it is, it only reports steps."""

    takes_copies = False

    def __init__(self) -> None:
        self.home = ""
        # Called with changes to the greeting.
        self.describe: Callable[..., None] = lambda **_: None
        self._begin(os.urandom(16).hex())

    def artist_changes(self) -> object:
        """Return a value that differs whenever anyone but Patchbay has changed the document. It must be quick."""
        return None

    def is_saved(self) -> bool:
        """Whether closing the document now would lose nothing."""
        return False

    def is_performing(self) -> bool:
        """Whether an audience would see the pause that a copy makes."""
        return False

    def is_in_use(self) -> bool:
        """Whether the artist would feel that pause, as during playback."""
        return False

    def write_copy(self, folder: str) -> dict[str, Any]:
        """Write the whole document into an empty folder, change nothing, and return what loading it will need."""
        raise NotImplementedError

    def load_copy(self, request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
        """Put a copy in the document's place as one edit, and return its outcome. Its file stays as it is."""
        raise NotImplementedError

    def open_copy(self, request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
        """Close the document, open a copy, and save it at a new path. Return notes on whatever is not as it was."""
        raise NotImplementedError

    def opened(self, path: str, opening: str = "") -> None:
        """Call when another document, or a new one, takes this one's place, and before its path is described.

        A path that changes within one opening is a save under another name.
        """
        self.closed()
        self._begin(opening or os.urandom(16).hex())
        self.describe(opening=self.opening, document=path)

    def closed(self) -> None:
        """Call as the host quits. The hub takes a document that was never closed to have crashed."""
        if self.home:
            with contextlib.suppress(OSError):
                os.remove(os.path.join(self.home, "history", "open", self.opening))

    def _begin(self, opening: str) -> None:
        # Names this stay of the document in the host.
        self.opening = opening
        # What artist_changes was at the latest copy, and at the latest step.
        self._at_copy: object = object()
        self._at_step: object = object()
        self._latest_step = ""
        self._stepped_since_copy = False

    def protect(self, request: Request, at_stake: bool = False) -> str:
        """Take a safety copy if one is due. Call before any change; at_stake is for one that discards or may crash.

        It returns a warning for the result, if there is one. With work at stake, a copy that fails refuses the request.
        """
        if not self.takes_copies:
            return ""
        changes = self.artist_changes()
        if changes == self._at_copy and not (at_stake and self._stepped_since_copy):
            return ""
        if self.is_performing():
            return PERFORMING if at_stake else ""
        reason = AT_STAKE if at_stake else SAVED_WORK if self.is_saved() else UNSAVED_WORK
        try:
            folder = request.ask("copy", name=reason)
            if folder:
                request.ask("copied", body=self.copy_to(folder))
            elif reason == SAVED_WORK:  # Its own file holds it.
                self._at_copy, self._stepped_since_copy = changes, True
        except (Refusal, OSError) as error:
            self._at_copy = object()
            if at_stake:
                raise Refusal(f"A safety copy must come first, and could not be made: {error}") from error
            return f"No safety copy could be made, so save your work: {error}"
        return ""

    def copy_to(self, folder: str) -> dict[str, Any]:
        """Write a copy, and return what the hub keeps with it. It is bridges.Copied in Go."""
        started, is_new = time.monotonic(), self.artist_changes() != self._at_copy
        copied = {"after_step": self._untouched_step(), "artists_work": is_new}
        facts = {**self.write_copy(folder), "added_code": own_code.may_have_grown()}
        self._at_copy, self._stepped_since_copy = self.artist_changes(), False
        return {**copied, "facts": facts, "seconds": time.monotonic() - started}

    def protect_from_undo(self, request: Request) -> None:
        """Keep the present as the checkpoint "before undo", ahead of an undo that takes the artist's work too."""
        request.ask("copied", body=self.copy_to(request.ask("copy", name=UNDOES_ARTIST)))

    def is_left_alone(self) -> bool:
        """Whether the document is as the latest step left it, no copy holds that, and nobody would notice one."""
        busy = self.is_performing() or self.is_in_use()
        return self._stepped_since_copy and not busy and self.is_as_left()

    def is_as_left(self) -> bool:
        """Whether the artist has changed nothing since the latest step."""
        return bool(self._untouched_step())

    def _untouched_step(self) -> str:
        return self._latest_step if self.artist_changes() == self._at_step else ""

    def note_step(
        self,
        request: Request,
        label: str,
        created: Sequence[str] = (),
        changed: Sequence[str] = (),
        deleted: Sequence[str] = (),
        **more: Any,
    ) -> None:
        """Tell the hub of a change that stands, under request.step. The fields are those of bridges.Step in Go."""
        self._latest_step, self._at_step, self._stepped_since_copy = request.step, self.artist_changes(), True
        named = {"created": created, "changed": changed, "deleted": deleted}
        step: dict[str, Any] = {"id": request.step, "opening": self.opening, "label": label}
        for kind, names in named.items():
            step.update({kind: list(names[:MAX_NAMED]), kind + "_count": len(names)})
        request.steps.append({**step, **more})

    # The hub calls these three, with folders of its own choosing.

    def save_copy(self, request: Request, folder: str, if_left_alone: bool = False) -> dict[str, Any] | None:
        return None if if_left_alone and not self.is_left_alone() else self.copy_to(folder)

    def restore_copy(self, request: Request, folder: str, facts: dict[str, Any], label: str) -> dict[str, Any]:
        if facts.get("added_code"):
            own_code.note(request)
        return self.load_copy(request, folder, facts, label)

    def recover_copy(self, request: Request, folder: str, facts: dict[str, Any], path: str) -> list[str]:
        if not self.is_saved():
            request.confirm("close the open document, which has unsaved changes (a safety copy keeps them)")
            self.protect(request, at_stake=True)
        return self.open_copy(request, folder, facts, path)
