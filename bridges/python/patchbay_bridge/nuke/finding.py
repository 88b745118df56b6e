"""Fetches nodes, and tells a missing one from one that the licence holds back."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Iterator

import nuke

from ..errors import Refusal, unknown, with_article
from . import edition

NAME = re.compile(r"[A-Za-z_]\w{0,199}", re.ASCII)
RESERVED_NAMES = {"root", "Root", "parent", "this", "input", "preferences"}


def check_name(name: str) -> None:
    if not NAME.fullmatch(name) or name in RESERVED_NAMES:
        raise Refusal(f"{name!r:.80} cannot name a node. Use letters, digits and _, and start with a letter.")


def script_path() -> str:
    try:
        return nuke.scriptName()
    except RuntimeError:
        return ""


@contextlib.contextmanager
def at_top_level() -> Iterator[None]:
    """A file that stops loading inside a Group may leave Nuke there, and all later nodes would go into it."""
    nuke.root().begin()
    try:
        yield
    finally:
        nuke.root().begin()


def for_nuke(path: str) -> str:
    """Nuke expands TCL in the names of scripts too."""
    path = path.replace("\\", "/")
    if re.search(r"[\[$]", path) or not path.isprintable():
        raise Refusal(f"Nuke would read the [, $ or control character in {path!r} as TCL. Choose another name.")
    return path


def find_node(name: str) -> Any:
    """Takes a full name: Blur1, or Group1.Blur1 for one inside a group. The project settings are root."""
    if name == "root":
        return nuke.root()
    if isinstance(name, str) and all(NAME.fullmatch(part) for part in name.split(".")):
        node = nuke.toNode("root." + name)
        # Nuke also answers to words such as parent and preferences.
        if node is not None and node.fullName() == name and node.Class() != "Preferences":
            return node
        if node is None and edition.LIMITED and nuke.exists("root." + name):
            raise edition.limit_reached()
    raise unknown("node", name, [] if edition.LIMITED else (each.fullName() for each in all_nodes()))


def find_group(name: str) -> Any:
    group = find_node(name or "root")
    if not hasattr(group, "numNodes"):
        raise Refusal(f"{name} is {with_article(group.Class())}, not a group.")
    return group


def nodes_in(group: Any) -> list[Any]:
    count = group.numNodes()
    if edition.LIMITED and count > 10:  # It cannot succeed, and would use up what is left.
        raise edition.limit_reached()
    nodes = group.nodes()
    if edition.LIMITED and len(nodes) < count:
        raise edition.limit_reached()
    return nodes


def all_nodes(group: Any = None) -> list[Any]:
    """Groups are opened; gizmos are not, since their insides are not part of the script."""
    found = []
    for node in nodes_in(nuke.root() if group is None else group):
        found.append(node)
        if node.Class() == "Group":
            found += all_nodes(node)
    return found


def inputs_of(node: Any) -> list[Any]:
    inputs = [node.input(index) for index in range(node.inputs())]
    if edition.LIMITED and inputs and inputs[-1] is None:
        raise edition.limit_reached()
    return inputs


def selected_in(group: Any) -> list[Any]:
    with group:
        return nuke.selectedNodes()


def group_name(node: Any) -> str:
    return node.fullName().rpartition(".")[0]
