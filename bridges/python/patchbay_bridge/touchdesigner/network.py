"""Finding operators and parameters, exactly and with helpful errors."""

from __future__ import annotations

import collections
import contextlib
import functools
import posixpath
import re
import sys
from typing import Any, Iterator

import td

from ..errors import Refusal, unknown

# TouchDesigner's own networks. They are large, and always hold errors.
SYSTEM = ("/sys", "/ui")
LEGAL_NAME = re.compile(r"\w+", re.ASCII)


def with_article(name: str) -> str:
    return ("an " if name.lower().startswith(tuple("aeiou")) else "a ") + name


def mode_of(par: Any) -> str:
    return str(par.mode).rpartition(".")[2].lower()


def is_quantity(par: Any) -> bool:
    """Menus and toggles have numbers behind them too."""
    return bool(par.isNumber) and par.style not in ("Menu", "Toggle")


def is_button(par: Any) -> bool:
    return bool(par.isPulse or par.isMomentary)


def set_mode(par: Any, mode: str) -> None:
    # ParMode is missing from td.
    par.mode = getattr(vars(sys.modules["__main__"]).get("ParMode") or type(par.mode), mode.upper())


def children(node: Any) -> list[Any]:
    """Unlike node.children, this has annotations too."""
    return node.findChildren(depth=1, includeUtility=True) if node.isCOMP else []


def look_up(path: str) -> Any:
    """Return the operator at exactly this path, or None. op() would take a pattern for its first match."""
    if not all(map(LEGAL_NAME.fullmatch, filter(None, path.split("/")))):
        return None
    found = td.op(path)
    if found is None:  # op() cannot see annotations.
        around, name = posixpath.split(path)
        network = td.op(around)
        found = next((each for each in children(network) if each.name == name), None) if network else None
    return found


def home_network() -> Any:
    """/project1 may have been renamed or deleted."""
    others = (each for each in td.root.children if each.isCOMP and each.path not in (*SYSTEM, "/local", "/perform"))
    return td.op("/project1") or next(others, td.root)


def open_panes() -> list[Any]:
    """Those that show a network which still exists."""
    return [pane for pane in td.ui.panes if pane.owner is not None and pane.owner.valid]


@contextlib.contextmanager
def keeping_panes() -> Iterator[None]:
    """Around the replacing of components: each pane then shows whatever has its network's path."""
    shown = [(pane, pane.owner.path) for pane in open_panes()]
    try:
        yield
    finally:
        for pane, path in shown:
            pane.owner = look_up(path) or td.root


def absolute(path: str, base: str = "") -> str:
    """A path that is not absolute starts at base, or else in the main network."""
    path = posixpath.join(base, path.strip())
    return posixpath.normpath(path if path.startswith("/") else posixpath.join(home_network().path, path))


def find(path: str) -> Any:
    path = absolute(path)
    node = look_up(path)
    if node is None:
        around, name = posixpath.split(path)
        network = find(around)
        raise unknown(f"operator in {network.path} named", name, (each.name for each in children(network)))
    return node


def find_network(path: str) -> Any:
    return of_family(find(path), "COMP")


def of_family(node: Any, family: str) -> Any:
    if node.family != family:
        raise Refusal(f"{node.path} is {with_article(node.OPType)}, and this needs a {family}.")
    return node


def result_of(node: Any, family: str) -> Any:
    """The operator itself or, for a component, its first Out of that family."""
    outs = [each for each in children(node) if each.OPType == "out" + family]
    return of_family(min(outs, key=lambda each: str(each.name), default=node), family)


def walk(top: Any, max_depth: int = 1000) -> Iterator[Any]:
    """Yield everything inside an operator, nearest first, leaving out TouchDesigner's own networks."""
    waiting = collections.deque([(top, 1)])
    while waiting:
        network, depth = waiting.popleft()
        for node in children(network) if network.valid else ():
            if node.valid and not (depth == 1 and node.path in SYSTEM):
                if node.isCOMP and depth < max_depth and node.OPType != "annotateCOMP":
                    waiting.append((node, depth + 1))
                yield node


def as_spelled(node: Any, name: str) -> str:
    """A control also answers to the name that it was given: color_a is Colora."""
    if not node.isCOMP or not LEGAL_NAME.fullmatch(name) or node.par[name] is not None:
        return name
    spelled = name.replace("_", "").capitalize()
    return spelled if any(spelled in (par.name, par.tupletName) for par in node.customPars) else name


def find_parameter(node: Any, name: str) -> Any:
    par = node.par[as_spelled(node, name)] if LEGAL_NAME.fullmatch(name) else None
    if par is None:
        raise unknown(f"parameter of {node.path} ({node.OPType}) named", name, (each.name for each in node.pars()))
    return par


_present: dict[tuple[str, tuple[str, ...]], list[str]] = {}


def parameters_among(node: Any, names: tuple[str, ...]) -> list[Any]:
    """Those of some built-in parameters that a node has. All nodes of a type have the same, so it is asked once."""
    key = node.OPType, names
    if key not in _present:
        _present[key] = [name for name in names if node.par[name] is not None]
    return [node.par[name] for name in _present[key]]


def address(par: Any) -> str:
    return f"{par.owner.path}.{par.name}"


def bind_master(par: Any) -> Any:
    """The parameter that this one is bound to, or None. A master may also be a cell or a channel."""
    master = par.bindMaster if mode_of(par) == "bind" else None
    return master if hasattr(master, "bindExpr") else None


def wires_into(node: Any) -> Iterator[tuple[int, Any]]:
    """Yield each used input's index, and the output connector that feeds it."""
    if node.isCOMP or node.inputs:
        for index, connector in enumerate(node.inputConnectors):
            for source in connector.connections:
                yield index, source


@functools.lru_cache(maxsize=None)
def _types() -> dict[str, Any]:
    return {kind.__name__.lower(): kind for kinds in td.families.values() for kind in kinds}


def type_names() -> list[str]:
    return [kind.__name__ for kind in _types().values()]


def find_type(name: str) -> Any:
    """Takes noiseTOP, and also "Noise TOP"."""
    kind = _types().get(re.sub(r"[\s_]", "", name).lower())
    if kind is None:
        raise unknown("operator type", name, type_names())
    return kind
