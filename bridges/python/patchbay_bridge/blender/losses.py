"""What an edit would remove, as the one question that is asked about all of it."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping

MAX_NAMED = 100
PLURALS = {"mesh": "meshes", "custom property": "custom properties"}


def in_words(losses: Mapping[tuple[str, str], Collection[str]]) -> str:
    """Take names by verb and noun. The same losses always give the same text, and others never do."""
    return "; ".join(f"{verb} {listed(noun, names)}" for (verb, noun), names in sorted(losses.items()))


def listed(noun: str, names: Collection[str]) -> str:
    names = sorted(names)
    noun = noun if len(names) == 1 else PLURALS.get(noun, noun + "s")
    text = f"{len(names)} {noun}: {', '.join(names[:MAX_NAMED])}".removesuffix(": ")
    if len(names) <= MAX_NAMED:
        return text
    fingerprint = hashlib.sha256(repr(names).encode()).hexdigest()[:8]
    return f"{text} and {len(names) - MAX_NAMED} more (list {fingerprint})"
