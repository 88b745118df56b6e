"""An image's size from its header. Blender can tell only by decoding it, and a small file can hold a vast picture."""

from __future__ import annotations

import re
import struct
from typing import BinaryIO

from .costs import TooHeavy

MAX_PIXELS = 400_000_000
HEADER_BYTES = 65536
EXR_WINDOW = b"dataWindow\0box2i\0\x10\0\0\0"
JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def refuse_if_vast(path: str) -> None:
    try:
        with open(path, "rb") as file:
            width, height = _size(file)
    except (OSError, struct.error):
        return  # Blender will say that it cannot read it.
    if width * height > MAX_PIXELS:
        raise TooHeavy(
            f"{path} is {width:,} by {height:,} pixels, which could exhaust Blender's memory. "
            f"The limit is {MAX_PIXELS:,} pixels."
        )


def _size(file: BinaryIO) -> tuple[int, ...]:
    """Know the formats that compress well."""
    header = file.read(HEADER_BYTES)
    if header.startswith(b"\x89PNG"):
        return struct.unpack_from(">II", header, 16)
    if header.startswith(b"\x76\x2f\x31\x01") and EXR_WINDOW in header:
        left, top, right, bottom = struct.unpack_from("<4i", header.partition(EXR_WINDOW)[2])
        return right - left + 1, bottom - top + 1
    if header.startswith(b"#?") and (sides := re.search(rb"\n[-+]Y (\d{1,9}) [-+]X (\d{1,9})", header)):
        return int(sides[2]), int(sides[1])
    if header.startswith(b"\xff\xd8"):
        return _jpeg_size(file)
    if header.startswith((b"II*\0", b"MM\0*")):
        return _tiff_size(file, "<" if header.startswith(b"II") else ">")
    return 0, 0


def _read(file: BinaryIO, position: int, layout: str) -> tuple[int, ...]:
    file.seek(position)
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _jpeg_size(file: BinaryIO) -> tuple[int, ...]:
    position = 2
    while True:
        start, marker, length, height, width = _read(file, position, ">BBHxHH")
        if start != 0xFF or marker in JPEG_FRAMES:
            return (width, height) if start == 0xFF else (0, 0)
        position += 1 if marker == 0xFF else 2 + length


def _tiff_size(file: BinaryIO, order: str) -> tuple[int, ...]:
    (directory,) = _read(file, 4, order + "I")
    fields = {}
    for index in range(*_read(file, directory, order + "H")):
        entry = directory + 2 + 12 * index
        tag, kind = _read(file, entry, order + "HH")
        (fields[tag],) = _read(file, entry + 8, order + ("H" if kind == 3 else "I"))
    return fields.get(256, 0), fields.get(257, 0)
