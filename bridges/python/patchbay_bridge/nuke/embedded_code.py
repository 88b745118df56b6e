"""Code in scripts on disk and in the open one, and whether it may be loaded or saved."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from typing import Any, Iterable, Mapping

import nuke

from .. import trust
from ..errors import Refusal
from ..request import INSTALLED_TOOLS, RAW_PYTHON, Request
from . import allowed, edition, installed, vetting
from .finding import script_path
from .reading import followed, non_default_knobs
from .scratch import scratch_nodes


@functools.lru_cache(maxsize=None)
def _knob_types(kind: str) -> dict[str, str]:
    with scratch_nodes(nuke.root()) as make:
        node = nuke.root() if kind == "Root" else make(kind)
        return {name: (followed(knob) or knob).Class() for name, knob in node.knobs().items()}


def _flaws_in(request: Request, path: str) -> list[vetting.Flaw]:
    @functools.lru_cache(maxsize=None)
    def knob_types(kind: str) -> Mapping[str, str] | None:
        try:
            return _knob_types(kind) if vetting.is_built_in(kind) or installed.is_admitted(request, kind) else None
        except Refusal:  # This Nuke cannot make one.
            return None

    if os.path.getsize(path) > vetting.MAX_SCRIPT_BYTES:
        return [vetting.Flaw(f"is over {vetting.MAX_SCRIPT_BYTES >> 20} MiB, too large to check for code", 1, "")]
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(vetting.flaws(file.read(), knob_types))


def admit(request: Request, path: str, consequence: str = "") -> None:
    """Refuse to load a script that holds code, unless that is allowed."""
    flaws = [] if request.has_profile(RAW_PYTHON) or request.trusts(path) else _flaws_in(request, path)
    if not flaws:
        return
    more = f", and {len(flaws) - 1} more" if len(flaws) > 1 else ""
    what = f"{path} {flaws[0].why} (from line {flaws[0].line}{more})."
    if all(installed.is_installed(flaw.text.split(" ", 1)[0]) and flaw.text.endswith("}") for flaw in flaws):
        what += f" The {INSTALLED_TOOLS} grant admits gizmos and plug-ins whose texts are left alone."
    code = ((f"Line {flaw.line}: it {flaw.why}", flaw.text) for flaw in flaws)
    trust.admit_file(request, path, what + " Loading it", code, consequence)


def code_in(nodes: Iterable[Any]) -> set[str]:
    """Return the text of each piece of code in nodes, and inside them. An installed tool's own is not in the script."""
    if edition.LIMITED:  # Its nodes may not be searched, so they count as holding new code each time.
        return {os.urandom(8).hex()}
    found = set()
    for node in nodes:
        kind = node.Class()
        for name, knob in non_default_knobs(node).items():
            with contextlib.suppress(Exception):  # Some of Nuke's own tables cannot be read.
                value = re.sub(r"([\[{}])", r"\\\1", knob.toScript() or "")
                if vetting.knob_flaw(kind, name, value, {name: knob.Class()}):
                    found.add(f"{name} {value}")
        added = re.findall(r"addUserKnob \{(.*)\}", node.writeKnobs(nuke.WRITE_USER_KNOB_DEFS))
        found.update(each for each in added if vetting.knob_flaw(kind, "addUserKnob", each, {}))
        if kind in ("Root", "Group", "LiveGroup"):
            found |= code_in(node.nodes())
        elif kind in allowed.CODE_CLASSES:
            found.add(kind)
    return found


trust.own_code.document, trust.own_code.find = script_path, lambda: code_in([nuke.root()])
