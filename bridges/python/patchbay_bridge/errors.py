"""Errors that are meant for the caller, who can act on them."""

from __future__ import annotations

import difflib
from typing import Iterable

# Beyond this, ranking every name would keep the main thread for too long.
MAX_RANKED_NAMES = 2000


class Refusal(Exception):
    """A request cannot be done. The message says why and is shown without a traceback."""

    kind = "refused"


class Forbidden(Refusal):
    """The request lacks a right. Raise it only before any change: the hub may ask the artist and retry."""

    kind = "forbidden"


class Unconfirmed(Refusal):
    """The call lacks confirm. Request.confirm raises it, with words that complete "This would ..."."""

    kind = "unconfirmed"


class Failure(Refusal):
    """A request went wrong after it may have changed something."""

    kind = "failed"


class Cancelled(BaseException):
    """The caller gave up. Not an Exception, so that a script's own handlers let it pass."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> Refusal:
    """Return the error for a name that does not exist, offering the nearest that do."""
    wanted = str(name).lower()
    by_lower = {each.lower(): each for each in valid}
    candidates = list(by_lower)
    if len(candidates) > MAX_RANKED_NAMES:
        candidates = [each for each in candidates if each[:2] == wanted[:2]][:MAX_RANKED_NAMES]
    nearest = difflib.get_close_matches(wanted, candidates, n=5, cutoff=0.5)
    if nearest:
        hint = " Nearest: " + ", ".join(by_lower[each] for each in nearest) + "."
    elif 0 < len(by_lower) <= 20:
        hint = " There are: " + ", ".join(by_lower.values()) + "."
    else:
        hint = ""
    return Refusal(f"There is no {kind} {name!r}.{hint}")


def with_article(name: str) -> str:
    return f"{'an' if name.upper().startswith(tuple('AEIO')) else 'a'} {name}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
