"""The parameters and scripts that name an operator by its path. TouchDesigner leaves them behind when it goes."""

from __future__ import annotations

import posixpath
import re
from typing import Any, Callable, Collection, Iterator

import td

from .network import SYSTEM, address, children, mode_of

# Beyond this many names, one search for every expression is quicker than one for each name.
MAX_SEARCHES = 10
_CALL = re.compile(r"""(?<![\w.)\]])(?:(me)\.|parent\((\d*)\)\.)?op(?:ex)?\(\s*['"]([\w./]+)['"]""", re.ASCII)
FIELDS = {"constant": "val", "expression": "expr", "bind": "bindExpr"}

# Takes the absolute path of each step along a reference, and returns the name to write there.
Rewrite = Callable[[str, str], str]


def bound_to(node: Any) -> list[Any]:
    """No search finds binds, so ask while their master is still there."""
    return [each.owner for par in node.pars() for each in par.bindReferences]


def candidates(paths: Collection[str], bound: list[Any]) -> list[Any]:
    """The operators that may name one of these. TouchDesigner's own search is far quicker than reading each."""
    names = {posixpath.basename(path) for path in paths}
    patterns = [f"*{name}*" for name in sorted(names)] if len(names) <= MAX_SEARCHES else ["*"]
    tops = [node for node in children(td.root) if node.path not in SYSTEM]
    found = [*tops, *(node for node in bound if node.valid)]
    for top in (node for node in tops if node.isCOMP):
        for pattern in patterns:
            found += top.findChildren(parExpr=pattern, onlyNonDefaults=True)
            found += top.findChildren(parValue=pattern, onlyNonDefaults=True)
            found += top.findChildren(text=pattern)
    return sorted({node.id: node for node in found}.values(), key=lambda node: str(node.path))


def _along(start: str, path: str, rewrite: Rewrite) -> str:
    here, parts = "/" if path.startswith("/") else start, []
    for part in path.split("/"):
        here = posixpath.normpath(posixpath.join(here, part))
        parts.append(part if part in ("", ".", "..") else rewrite(here, part))
    return "/".join(parts)


def _start(node: Any, path: str) -> str:
    return str(node.path) if path.startswith("./") and node.isCOMP else posixpath.dirname(node.path)


def in_code(node: Any, code: str, rewrite: Rewrite) -> str:
    def replace(call: re.Match[str]) -> str:
        me, levels, path = call.groups()
        start = node.path if me and node.isCOMP else _start(node, path)
        if levels is not None:
            start = posixpath.normpath(node.path + "/.." * int(levels or 1))
        return call[0][: call.start(3) - call.start()] + _along(start, path, rewrite) + call[0][-1]

    return _CALL.sub(replace, code)


def in_parameters(node: Any, rewrite: Rewrite) -> Iterator[tuple[Any, str, str]]:
    """Yield each parameter that the rewriting would change, with the field and its new text."""
    for par in node.pars():
        field = FIELDS.get(mode_of(par))
        if field is None or field == "val" and (not par.isOP or par.isDefault):
            continue
        text = str(getattr(par, field))
        if field == "val":
            new = re.sub(r"\S+", lambda path: _along(_start(node, path[0]), path[0], rewrite), text)
        else:
            new = in_code(node, text, rewrite)
        if new != text:
            yield par, field, new


def naming(paths: Collection[str], nodes: list[Any]) -> dict[str, list[tuple[Any, str]]]:
    """Map each path to those of the operators that name it, with the place where they do."""
    found: dict[str, list[tuple[Any, str]]] = {}
    met: dict[str, None] = {}

    def note(path: str, name: str) -> str:
        if path in paths:
            met[path] = None
        return "" if path in paths else name

    def record(node: Any, where: str) -> None:
        for path in met:
            found.setdefault(path, []).append((node, where))
        met.clear()

    for node in nodes:
        for par, _, _ in in_parameters(node, note):
            record(node, address(par))
        if node.OPType == "textDAT" or "execute" in node.OPType:
            in_code(node, node.text, note)
            record(node, "the text of " + node.path)
    return found
