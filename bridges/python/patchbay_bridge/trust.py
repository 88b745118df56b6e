"""Files that hold code: which may be loaded unasked, and that no tool adds to the code in a trusted folder."""

from __future__ import annotations

import contextlib
import hashlib
import os
import pathlib
from typing import Callable, Iterable

from .errors import Refusal
from .request import RAW_PYTHON, TRUSTED_FOLDERS, Excerpt, Request

MAX_SAVED_FILES = 20_000
# Characters of a file's code that the artist is shown.
MAX_SHOWN = 400_000


def digest_of(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for block in iter(lambda: file.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def _record(request: Request, digest: str) -> pathlib.Path:
    return pathlib.Path(request.document.home, "saved", digest)


def note_saved(request: Request, path: str, remark: str = "") -> None:
    """Remember a file whose code was all running in the host already, so that it can be loaded again."""
    with contextlib.suppress(OSError):  # Without its record, loading it only asks.
        record = _record(request, digest_of(path))
        record.parent.mkdir(exist_ok=True)
        record.write_text(remark, "utf-8")
        records = list(record.parent.iterdir())
        if len(records) > MAX_SAVED_FILES:
            for old in sorted(records, key=os.path.getmtime)[: MAX_SAVED_FILES // 10]:
                old.unlink()


def remark_on(request: Request, path: str) -> str:
    """Return what note_saved was told of a file, if Patchbay saved it as it is."""
    record = _record(request, digest_of(path))
    return record.read_text("utf-8") if record.exists() else ""


def admit_file(request: Request, path: str, what: str, code: Iterable[Excerpt] = (), consequence: str = "") -> None:
    """Refuse to load a file with its code, unless the artist has allowed that or Patchbay saved it as it is."""
    if request.has_profile(RAW_PYTHON) or request.trusts(path):
        return
    digest = digest_of(path)
    if _record(request, digest).exists():
        own_code.note(request)
    else:
        folder = os.path.dirname(os.path.realpath(path))
        request.need(TRUSTED_FOLDERS, what, f"{path} {digest}", within_reason(code), folder, consequence)


def within_reason(code: Iterable[Excerpt]) -> list[Excerpt]:
    shown, room = [], MAX_SHOWN
    for name, text in code:
        shown.append((name, text[:room]))
        room -= len(name) + len(text)
        if room < 0:
            return [
                ("Not all is shown", "The file holds more code than fits here. Read it before you allow it."),
                *shown,
            ]
    return shown


class OwnCode:
    """Tells the code that a document brought from a trusted folder from any that an assistant has added since."""

    def __init__(self) -> None:
        # An adapter sets these: the document's path, and the text of each piece of code in it.
        self.document: Callable[[], str] = lambda: ""
        self.find: Callable[[], set[str]] = set
        self._noted_for: object = None
        # None if the document was in no trusted folder.
        self._brought: set[str] | None = None

    def _last_save(self) -> object:
        path = self.document()
        return path, os.path.getmtime(path) if os.path.isfile(path) else 0

    def note(self, request: Request) -> None:
        """Call before a request that may add code."""
        last_save = self._last_save()
        if self._noted_for != last_save:
            self._noted_for, self._brought = last_save, None
            if request.trusts(self.document()):
                self._brought = self.find()

    def may_have_grown(self) -> bool:
        """Whether an assistant may have added code since the document was last saved."""
        return self._noted_for == self._last_save() and (self._brought is None or not self.find() <= self._brought)

    def is_trusted(self, request: Request, find: Callable[[], set[str]] | None = None) -> bool:
        """Whether all code in the document, or in the part that find looks at, came from a trusted folder."""
        from_trusted = request.trusts(self.document())
        if from_trusted and self._noted_for != self._last_save():
            return True
        return (find or self.find)() <= (from_trusted and self._brought or set())

    def check_saving(self, request: Request, path: str, find: Callable[[], set[str]] | None = None) -> None:
        """Call before Request.writable too, whose refusal offers a way in that would end here."""
        path = os.path.join(os.path.dirname(self.document()), os.path.expanduser(path))
        if request.trusts(path) and not self.is_trusted(request, find):
            raise Refusal(
                f"{path} is in a trusted folder, and this holds code that did not come from one. "
                "No tool puts code there. Save it elsewhere, or the artist can save it by hand."
            )


own_code = OwnCode()
