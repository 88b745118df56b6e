"""Serves the hub under `blender -b`, and keeps the work on disk so that it outlives this process."""

from __future__ import annotations

import contextlib
import json
import os
import pathlib
import time
from typing import Any

import bpy

from .. import lifeline
from ..errors import Refusal
from ..request import Request
from . import background, files, history, overwriting, session, snapshots
from .context import in_window
from .document import blend_file
from .registry import after_request, before_reply

# A save that is quicker than this comes before the reply. Slower ones take at most a fifth of the time.
QUICK_SECONDS, REST_PER_SAVE = 0.25, 4
RETRY_SECONDS = 1


class Autosaver:
    """Saves the work to the session's folder. That copy is behind while the file "pending" or "failed" exists."""

    def __init__(self, folder: pathlib.Path) -> None:
        self._work, self._pending, self._failed = folder / "work.blend", folder / "pending", folder / "failed"
        self._failure = ""
        self._saved: object = None
        self._cost = self._due = 0.0

    def resume(self) -> None:
        """While the file "resuming" exists, the hub blames the work for a failed start."""
        facts, resuming = self._read_facts(), self._work.with_name("resuming")
        resuming.touch()
        if os.path.exists(facts.get("document", "")):
            warning = files.load(facts["document"])
            with contextlib.suppress(OSError):  # For the hub to pass on.
                self._write_facts({**facts, "warning": warning})
        if facts.get("unsaved"):
            blend_file.put_in_place(snapshots.Snapshot(self._work, facts))
            history.now.editing = False
            overwriting.expect(facts.get("on_disk") or overwriting.known_stamp())
        # The first release listed the document's names, the first of them random.
        opening = facts.get("opening") or next(iter(facts.get("identities", ())), "")
        blend_file.opened(bpy.data.filepath, opening)
        resuming.unlink()
        self._note_kept()

    def save(self, at_any_cost: bool = False) -> None:
        if self._saved == self._state() and not self._failure:
            return
        waits = time.monotonic() < self._due and not at_any_cost
        try:
            if self._failure:
                if not waits or not history.has_unsaved_work():
                    self._write()
                return
            self._pending.touch()
            if not waits or self._cost <= QUICK_SECONDS:
                self._write()
        except (Refusal, OSError) as error:  # The edit itself stands.
            self._note_failure(str(error).strip())

    def warn(self, result: Any) -> None:
        """Say in the result of an edit or a script that it is not kept."""
        if not self._failure or not isinstance(result, dict):
            return
        message = f"This work is only in memory, so save it with blender_save_file. Keeping it failed: {self._failure}"
        if "problems" in result:
            result["problems"].append({"severity": "warning", "message": message})
        elif "traceback" in result:
            result["note"] = f"{result.get('note', '')} {message}".strip()

    def _write(self) -> None:
        started, facts = time.monotonic(), {"document": bpy.data.filepath, "opening": blend_file.opening}
        if not blend_file.is_saved():
            try:
                with in_window():
                    facts.update(snapshots.save(self._work, stands_alone=True))
                facts.update(unsaved=True, on_disk=overwriting.known_stamp())
            finally:
                self._cost = time.monotonic() - started
                self._due = time.monotonic() + self._cost * REST_PER_SAVE
        self._write_facts(facts)
        self._note_kept()

    def _write_facts(self, facts: dict[str, Any]) -> None:
        draft = self._work.with_suffix(".draft")
        draft.write_text(json.dumps({"version": 1, **facts}), encoding="utf-8")
        draft.replace(self._work.with_suffix(".json"))

    def _read_facts(self) -> dict[str, Any]:
        try:
            return json.loads(self._work.with_suffix(".json").read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}

    def _note_kept(self) -> None:
        self._saved, self._failure = self._state(), ""
        self._pending.unlink(missing_ok=True)
        self._failed.unlink(missing_ok=True)

    def _note_failure(self, reason: str) -> None:
        if not self._failure:
            print("Patchbay could not keep the work:", reason)
            session.emit("autosave_failed", reason=reason)
        self._failure, self._due = reason, max(self._due, time.monotonic() + RETRY_SECONDS)
        with contextlib.suppress(OSError):
            self._pending.replace(self._failed)  # Renaming needs no room on the disk.

    def _state(self) -> object:
        return history.now.changes, history.now.changes_when_saved, blend_file.opening, bpy.data.filepath


def serve() -> None:
    held = lifeline.held()
    session.begin(os.environ["PATCHBAY_HOME"])
    autosaver = Autosaver(pathlib.Path(os.environ["PATCHBAY_SESSION"]))
    autosaver.resume()

    def autosave(request: Request | None = None) -> None:
        if request and request.method.endswith("_plugin"):  # Plug-ins may change the scene in their own ways.
            bpy.context.view_layer.update()
            history.now.changes += history.now.artist_worked
        autosaver.save()

    def keep_going() -> bool:
        autosave()
        background.tidy()
        return held()

    after_request.append(autosave)
    before_reply.append(autosaver.warn)
    session.connect(["keeps_work"]).serve(keep_going)
    autosaver.save(at_any_cost=True)
    background.end_all()
    session.end()
