"""Tracks and trains. These are the only buttons that tools press, each on one of Nuke's own classes."""

from __future__ import annotations

import os
from typing import Any

import nuke

from ..errors import Failure, Refusal, with_article
from ..request import SAFE, Request
from . import edition
from .editing import ScriptBatch, operations, undo_step
from .finding import find_node
from .registry import methods

# Columns of a Tracker's table, whose cells are numbered row by row.
TRACK_X, TRACK_Y, USE_TRANSLATE, USE_ROTATE, USE_SCALE = 2, 3, 6, 7, 8
MAX_TRACKED_FRAMES = 100_000


def _of_class(node: Any, *kinds: str) -> Any:
    if node.Class() not in kinds:
        raise Refusal(f"{node.fullName()} is {with_article(node.Class())}, not a {' or '.join(kinds)}.")
    return node


def _table_size(tracker: Any) -> tuple[int, int]:
    """The table's script starts { version columns rows }."""
    words = tracker["tracks"].toScript().split(None, 4)
    return (int(words[2]), int(words[3])) if len(words) > 3 else (0, 0)


@operations.declare
def add_tracks(batch: ScriptBatch, node: str, points: list[list[float]], frame: int | None = None) -> None:
    tracker = _of_class(batch.node(node), "Tracker4")
    tracks, shown = tracker["tracks"], nuke.frame()
    batch.changed.setdefault(tracker, {})
    batch.record_knob(tracker, tracks)
    batch.record_knob(tracker, tracker["reference_frame"])
    frame = nuke.frame(shown if frame is None else int(frame))
    try:
        for x, y in points:
            tracker["add_track"].execute()
            columns, rows = _table_size(tracker)
            if not rows:
                raise Refusal("Nuke added no track. The artist can add them in the Viewer.")
            row = (rows - 1) * columns
            tracks.setValueAt(float(x), frame, row + TRACK_X)
            tracks.setValueAt(float(y), frame, row + TRACK_Y)
            # One point gives only a position.
            for column in (USE_TRANSLATE, USE_ROTATE, USE_SCALE) if len(points) > 1 else (USE_TRANSLATE,):
                tracks.setValue(1, row + column)
    finally:
        nuke.frame(shown)
    tracker["reference_frame"].setValue(frame)


@methods.needing(SAFE)
def solve(
    request: Request, tracker_node: str, first_frame: int | None = None, last_frame: int | None = None
) -> dict[str, Any]:
    tracker = _of_class(find_node(tracker_node), "Tracker4", "CameraTracker")
    is_camera = tracker.Class() == "CameraTracker"
    if not tracker.inputs():
        raise Refusal(f"{tracker_node} has no footage connected.")
    if not is_camera and not _table_size(tracker)[1]:
        raise Refusal(f"{tracker_node} has no tracks. Give points when creating it, or let the artist place them.")
    if not is_camera and not edition.HAS_WINDOW:
        raise Refusal("A Tracker follows its tracks only in a Nuke with a window.")
    start = tracker.firstFrame() if is_camera else int(tracker["reference_frame"].value())
    first = start if first_frame is None else first_frame
    last = tracker.lastFrame() if last_frame is None else last_frame
    if first >= last:
        raise Refusal(f"Tracking needs at least two frames, and {first} to {last} is not that.")
    if last - first > MAX_TRACKED_FRAMES:
        raise Refusal(f"Patchbay tracks at most {MAX_TRACKED_FRAMES:,} frames at once, not {first} to {last}.")
    request.confirm(f"track {tracker_node} over frames {first}-{last}, replacing what it has tracked there")
    frames = {"first_frame": first, "last_frame": last}
    try:
        with undo_step(request, "Track " + tracker_node, [tracker_node], at_stake=True):
            return {**frames, **(_solve_camera if is_camera else _follow_tracks)(request, tracker, first, last)}
    except RuntimeError as error:
        raise Failure(f"Nuke stopped tracking: {error}") from None


def _solve_camera(request: Request, tracker: Any, first: int, last: int) -> dict[str, Any]:
    for name, value in (("trackRange", "Custom"), ("trackStart", first), ("trackStop", last)):
        tracker[name].setValue(value)
    request.progress(0, "Tracking features")
    tracker["trackFeatures"].execute()
    request.progress(0.7, "Solving the camera")
    tracker["solveCamera"].execute()
    if not tracker["cameraIsSolved"].value():
        raise Failure("Nuke found no camera for these tracks. The artist should check the footage and the mask.")
    return {"solved": True, "error_in_pixels": tracker["solveRMSE"].value()}


def _follow_tracks(request: Request, tracker: Any, first: int, last: int) -> dict[str, Any]:
    """Frame by frame, since the button that tracks to the end takes no range and cannot be cancelled from here."""
    (columns, rows), tracks, shown = _table_size(tracker), tracker["tracks"], nuke.frame()

    def following(frame: int) -> int:
        return sum(bool(tracks.isKeyAt(frame, row * columns + TRACK_X)) for row in range(rows))

    if not following(first):
        raise Refusal(f"No track has a position at frame {first}. Start at the frame where they were placed.")
    tracker["select_all"].execute()
    reached = first
    try:
        while reached < last:
            request.progress((reached - first) / (last - first), f"Tracking frame {reached + 1}")
            nuke.frame(reached)
            tracker["track_next"].execute()
            if not following(reached + 1):
                raise Failure(f"Every track was lost after frame {reached}. What was tracked until then is kept.")
            reached += 1
    finally:
        nuke.frame(shown)
    return {"tracks": rows, "tracks_at_last_frame": following(last)}


@methods.needing(SAFE)
def train(request: Request, copycat_node: str, epochs: int) -> dict[str, Any]:
    node = _of_class(find_node(copycat_node), "CopyCat", "BigCat")
    typed = node["dataDirectory"].getText()
    if not os.path.isabs(typed) or "[" in typed or "$" in typed:
        raise Refusal(f"Set {copycat_node}.dataDirectory to a plain, whole path for the trained model, not {typed!r}.")
    folder = request.writable(typed)
    request.confirm(f"keep Nuke busy training {copycat_node} for {epochs} epochs, and write models to {folder}")
    os.makedirs(folder, exist_ok=True)
    before = set(os.listdir(folder))
    request.progress(0, f"Training for {epochs} epochs; only the artist can stop it, in Nuke")
    try:
        with undo_step(request, "Train " + copycat_node, [copycat_node], at_stake=True):
            node["epochs"].setValue(epochs)
            node["startTraining"].execute()
    except RuntimeError as error:
        raise Failure(f"Nuke stopped training: {error}") from None
    return {
        "folder": folder,
        "models": sorted(name for name in set(os.listdir(folder)) - before if name.endswith(".cat")),
    }
