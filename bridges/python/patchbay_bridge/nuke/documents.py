"""Opens and saves scripts, ToolSets and LiveGroups, without ever opening a dialog."""

from __future__ import annotations

import functools
import os
import re
from typing import Any, Callable

import nuke

from .. import trust
from ..errors import Failure, Refusal, unknown
from ..request import RAW_PYTHON, READ_ONLY, SAFE, Request
from ..scripting import run_script
from . import edition, embedded_code, events, safety
from .describe import script_info
from .editing import ScriptBatch, selecting, undo_group, undo_step
from .finding import (
    at_top_level,
    check_name,
    find_group,
    find_node,
    for_nuke,
    group_name,
    nodes_in,
    script_path,
    selected_in,
)
from .history import refuse_if_rendering, script
from .registry import methods

SCRIPT_EXTENSIONS = (".nk", ".nknc", ".nkind")
_TOOLSET_NAME = re.compile(r"\w[\w -]{0,79}(/\w[\w -]{0,79}){0,4}")


@methods.needing(RAW_PYTHON)
def execute_python(request: Request, code: str) -> dict[str, Any]:
    refuse_if_rendering()
    with script.scripting(request, "Run Python"):
        with undo_group("Run Python"):
            outcome = run_script(request, code, {"__name__": "__main__", "nuke": nuke})
        events.report_script()
    return outcome


def _script_to_open(path: str) -> str:
    path = os.path.expanduser(path.strip())
    if not os.path.isabs(path) and not script_path():
        raise Refusal(
            f"Give the whole path of {path!r}; the open script is not saved, so there is no folder to start in."
        )
    path = for_nuke(os.path.abspath(os.path.join(os.path.dirname(script_path()), path)))
    if not path.lower().endswith(SCRIPT_EXTENSIONS) or not os.path.isfile(path):
        raise Refusal(f"There is no Nuke script at {path}.")
    if not os.access(path, os.R_OK):
        raise Refusal(f"This user may not read {path}.")
    if os.path.exists(path + ".autosave") and os.path.getmtime(path + ".autosave") > os.path.getmtime(path):
        raise Refusal(f"{path} has a newer autosave, which may hold work. The artist must open it and choose.")
    return path


@methods.needing(SAFE)
def open_script(request: Request, path: str) -> dict[str, Any]:
    path = _script_to_open(path)
    current = script_path() or "untitled"
    if nuke.root().modified():
        consequence = f"discard the unsaved changes in {current}, and open {path}"
    else:
        consequence = f"close {current}, which has no unsaved changes, and open {path}"
    embedded_code.admit(request, path, consequence)
    request.confirm(consequence)
    refuse_if_rendering()
    if not script.is_saved():
        script.protect(request, at_stake=True)
    nuke.scriptClear()  # Otherwise the script opens in a second Nuke.
    problem = {}
    try:
        with at_top_level():
            nuke.scriptOpen(path)
    except RuntimeError as error:  # Nuke raises for a missing plug-in or knob, and loads the rest.
        problem["nuke_reported"] = str(error)
    events.report_script()
    if not script_path() or not os.path.samefile(script_path(), path):
        raise Failure(f"Nuke closed the last script, but did not open {path}. {problem.get('nuke_reported', '')}")
    return {**script_info(request), **problem}


def _script_to_write(request: Request, path: str, code: Callable[[], set[str]] | None = None) -> str:
    if not path.lower().endswith(SCRIPT_EXTENSIONS) and not os.path.splitext(path)[1]:
        path += edition.SCRIPT_EXTENSION
    trust.own_code.check_saving(request, path, code)
    resolved = for_nuke(request.writable(path))
    if not resolved.lower().endswith(edition.SCRIPT_EXTENSION):
        raise Refusal(f"{edition.NAME} saves scripts as {edition.SCRIPT_EXTENSION}, unlike {resolved}.")
    path = for_nuke(path) if os.path.isabs(path) and ".." not in path else resolved
    trust.own_code.check_saving(request, path, code)  # The hub may have resolved it otherwise.
    return path


@methods.needing(SAFE)
def save_script(request: Request, path: str = "") -> dict[str, Any]:
    if not path.strip() and not script_path():
        raise Refusal("The script has never been saved, so give a path.")
    path = _script_to_write(request, path.strip() or script_path())
    exists = os.path.exists(path)
    if exists:
        request.confirm(f"save the script as {safety.describe_target(path, exists)}")
    refuse_if_rendering()
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        nuke.scriptSaveAs(path, overwrite=1)
    except (RuntimeError, OSError) as error:
        raise Failure(f"The script was not saved: {error}") from None
    finally:
        events.report_script()
    trust.note_saved(request, path)
    return {"path": path, "overwrote": exists}


def _toolsets() -> dict[str, str]:
    """Where two folders of the plug-in path hold the same name, the earlier one wins."""
    found: dict[str, str] = {}
    for top in (os.path.join(folder, "ToolSets") for folder in nuke.pluginPath()):
        for folder, _, files in os.walk(top):
            for path in (os.path.join(folder, file) for file in files if file.endswith(SCRIPT_EXTENSIONS)):
                found.setdefault(os.path.splitext(os.path.relpath(path, top))[0].replace(os.sep, "/"), path)
    return found


@methods.needing(READ_ONLY)
def list_toolsets(request: Request) -> list[str]:
    return sorted(_toolsets())


@methods.needing(SAFE)
def load_toolset(request: Request, name: str) -> dict[str, Any]:
    toolsets = _toolsets()
    if name not in toolsets:
        raise unknown("ToolSet", name, toolsets)
    embedded_code.admit(request, toolsets[name])
    root, batch = nuke.root(), ScriptBatch(request, "Load ToolSet " + name)
    before = set(nodes_in(root))
    with batch.applying():
        try:
            with at_top_level(), selecting(root, []):  # The new nodes would hang from whatever is selected.
                nuke.loadToolset(for_nuke(toolsets[name]))
                batch.created = dict.fromkeys(selected_in(root))
        except (RuntimeError, Refusal) as error:
            for node in set(root.nodes()) - before:
                batch.on_failure(functools.partial(nuke.delete, node))
            raise Refusal(f"{name} did not load: {error}") from None
        _set_beside(list(batch.created), before)
    return batch.outcome.as_json()


def _set_beside(new: list[Any], others: set[Any]) -> None:
    if new and others:
        shift = max(node.xpos() for node in others) + 200 - min(node.xpos() for node in new)
        for node in new:
            node.setXYpos(node.xpos() + shift, node.ypos())


def _siblings(names: list[str]) -> tuple[Any, list[Any]]:
    nodes = [find_node(name) for name in dict.fromkeys(names)]
    if "root" in names or len({group_name(node) for node in nodes}) != 1:
        raise Refusal("Name nodes that lie side by side, in one group or at the top of the script.")
    return find_group(group_name(nodes[0])), nodes


@methods.needing(SAFE)
def save_toolset(request: Request, node_names: list[str], name: str) -> dict[str, Any]:
    """The one write into ~/.nuke. Nuke lists ToolSets at launch, but never runs them then."""
    if not _TOOLSET_NAME.fullmatch(name):
        raise Refusal("A ToolSet's name holds letters, digits, spaces, - and _, with / between menus.")
    group, nodes = _siblings(node_names)
    existing = _toolsets().get(name, "")
    if os.path.islink(existing):
        raise Refusal(f"{existing} is a link to another file, which saving would overwrite. Choose another name.")
    target = os.path.expanduser(f"~/.nuke/ToolSets/{name}.nk")
    trust.own_code.check_saving(request, target, lambda: embedded_code.code_in(nodes))
    saved = ", ".join(node_names) if len(node_names) <= 30 else f"{len(nodes)} nodes"
    request.confirm(f"save {saved} as the ToolSet {safety.describe_target(name, bool(existing))}")
    with selecting(group, nodes):
        nuke.createToolset(name, overwrite=1)
    if name not in _toolsets():
        raise Failure(f"Nuke did not save the ToolSet {name!r}. Check that ~/.nuke/ToolSets can be written.")
    if os.path.isfile(target):  # A studio's ToolSet of that name may come first on the plug-in path.
        trust.note_saved(request, target)
    return {"path": _toolsets().get(name, ""), "overwrote": bool(existing)}


@methods.needing(SAFE)
def create_live_group(request: Request, node_names: list[str], name: str = "", file_path: str = "") -> dict[str, Any]:
    """Collapsing cannot be taken back by hand, so all is checked first."""
    if name:
        check_name(name)
    group, members = _siblings(node_names)
    if file_path:
        file_path = _script_to_write(request, file_path, lambda: embedded_code.code_in(members))
        if os.path.exists(file_path):
            raise Refusal(f"{file_path} exists already, and other scripts may use it. Choose another name.")
        os.makedirs(os.path.dirname(file_path), exist_ok=True)
    with undo_step(request, "Make LiveGroup", node_names), selecting(group, members):
        made = nuke.collapseToLiveGroup(False)
        if name:
            made.setName(name)
        published = bool(file_path and made.publish(file_path))
    if published:
        trust.note_saved(request, file_path)
    return {"name": made.fullName(), "published": published, "file": file_path}
