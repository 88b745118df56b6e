"""Changes that TouchDesigner takes, and later replaces with what a master or a file holds."""

from __future__ import annotations

from typing import Any


def _value(node: Any, name: str, otherwise: Any = None) -> Any:
    try:
        return otherwise if node.par[name] is None else node.par[name].eval()
    except Exception:  # The artist's own expression is broken.
        return None


def doubts(nodes: list[Any]) -> dict[str, str]:
    """Say, by the path of its cause, why a change to these operators may not last."""
    found: dict[str, str] = {}
    seen: set[int] = set()
    for node in nodes:
        if node.family == "DAT" and _value(node, "file") and _value(node, "loadonstart"):
            if not _value(node, "syncfile"):
                found[node.path] = "It loads its file when the project opens, which replaces any text set here."
        around = node.parent()
        while around is not None and around.id not in seen:
            seen.add(around.id)
            master, file = _value(around, "clone"), _value(around, "externaltox")
            if master is not None and master.path != around.path and _value(around, "enablecloning", True):
                found[around.path] = f"It is a clone, so changes inside it give way to {master.path}. Make them there."
            elif file and _value(around, "enableexternaltox", True):
                found[around.path] = f"It loads from {file}, so changes inside it last only if it is saved there too."
            around = around.parent()
    return found
