"""Pixels that are only in memory. No .blend file holds them, so a copy keeps them beside it."""

from __future__ import annotations

import array
import pathlib
from typing import Any

import bpy

from ..errors import Refusal

# Python reads only the first tile, view or frame of any other.
PLAIN_SOURCES = ("FILE", "GENERATED")


def painted() -> list[Any]:
    return [image for image in bpy.data.images if image.is_dirty and image.source != "VIEWER"]


def _can_keep(image: Any) -> bool:
    return image.source in PLAIN_SOURCES and image.type != "MULTILAYER" and not image.use_multiview


def beyond_keeping() -> list[str]:
    return [image.name for image in painted() if not _can_keep(image)]


def refuse_if_beyond_keeping() -> None:
    if names := ", ".join(beyond_keeping()[:10]):
        raise Refusal(f"No copy can hold the unsaved paint on the tiles, views or frames of {names}. Save those first.")


def _file(snapshot: pathlib.Path, number: int) -> pathlib.Path:
    return snapshot.with_suffix(f".paint-{number}")


def keep(snapshot: pathlib.Path) -> list[Any]:
    """Write each painted image's raw pixels, and return its name, library and size."""
    kept: list[Any] = []
    for image in filter(_can_keep, painted()):
        pixels = array.array("f", [0]) * len(image.pixels)
        image.pixels.foreach_get(pixels)
        draft = snapshot.with_suffix(".paint")
        draft.write_bytes(pixels)
        draft.replace(_file(snapshot, len(kept)))
        kept.append((image.name, image.library and image.library.name, *image.size))
    return kept


def put_back(snapshot: pathlib.Path, kept: list[Any]) -> list[str]:
    """Return a warning for each image that could not take its paint again."""
    images = {(image.name, image.library and image.library.name): image for image in bpy.data.images}
    warnings = []
    for number, (name, library, *size) in enumerate(kept):
        try:
            image = images[name, library]
            if list(image.size) != size:
                image.scale(*size)
            image.pixels.foreach_set(array.array("f", _file(snapshot, number).read_bytes()))
            image.update()
        except (KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
            warnings.append(f"The unsaved paint on {name!r} could not be put back, and is still in the copy: {error}")
    return warnings
