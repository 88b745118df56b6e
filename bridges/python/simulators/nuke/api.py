"""What `import nuke` gives in the simulator."""

from __future__ import annotations

import functools
import os
import traceback
from typing import Any, Callable

from .. import picture
from . import media, pixels, scripts, session
from . import nodes as _nodes
from .knobs import CONSTANT, LINEAR, SMOOTH  # noqa: F401
from .nodes import (  # noqa: F401
    TO_SCRIPT,
    TO_VALUE,
    WRITE_NON_DEFAULT_ONLY,
    WRITE_USER_KNOB_DEFS,
    Group,
    Node,
    Root,
)
from .session import callbacks, check_thread, env, fire, retrieve, retrieve_one, state  # noqa: F401

SIMULATED = True
EXPRESSIONS, INPUTS, HIDDEN_INPUTS = 1, 2, 4
MAX_PICTURE_SIDE = 4096

Undo = session.history
plugin_path = session.plugin_path
state.root = Root("Root", None)
globals().update({kind: functools.partial(_nodes.UserKnob, kind) for kind in _nodes.USER_KNOB_NUMBERS})


class _Constructors:
    def __getattr__(self, kind: str) -> Callable[..., Node]:
        def construct(inputs: tuple[Node, ...] = (), **knobs: Any) -> Node:
            node = _nodes.create(kind)
            for name, value in knobs.items():
                node[name].fromScript(str(value))
            for index, source in enumerate(inputs):
                node.setInput(index, source)
            return node

        return construct


nodes = _Constructors()


def _add_callback(kind: str, call: Callable[[], object], *, nodeClass: str = "*") -> None:
    _remove_callback(kind, call, nodeClass=nodeClass)
    session.registries[kind].setdefault(nodeClass, []).append(call)


def _remove_callback(kind: str, call: Callable[[], object], *, nodeClass: str = "*") -> None:
    registered = session.registries[kind].get(nodeClass, [])
    registered[:] = [each for each in registered if each != call]


for _kind in session.CALLBACK_KINDS:
    globals()["add" + _kind[0].upper() + _kind[1:]] = functools.partial(_add_callback, _kind)
    globals()["remove" + _kind[0].upper() + _kind[1:]] = functools.partial(_remove_callback, _kind)


def executeInMainThread(call: Callable[..., object], args: tuple[Any, ...] = ()) -> None:
    if not env["gui"]:
        raise RuntimeError("executeInMainThread needs a GUI")
    if session.on_main_thread():
        raise RuntimeError("executeInMainThread was called on the main thread, where Nuke hangs or fails")
    session.main_queue.put(lambda: call(*args))


def run_queued(call: Callable[[], object]) -> None:
    try:
        call()
    except Exception:
        traceback.print_exc()


def root() -> Root:
    check_thread()
    return state.root


def thisNode() -> Node | None:
    return retrieve_one(state.this_node)


def thisKnob() -> Any:
    return state.this_knob


def _find(name: str) -> Node | None:
    return state.root.find(name[5:]) if name.startswith("root.") else _nodes.current_group().find(name)


def toNode(name: str) -> Node | None:
    return root() if name == "root" else retrieve_one(_find(name))


def exists(name: str) -> bool:
    return _find(name) is not None


def allNodes(filter: str = "", group: Group | None = None, recurseGroups: bool = False) -> list[Node]:
    """Newest first."""
    group = group or _nodes.current_group()
    found = list(group.descendants() if recurseGroups else group.children.values())
    return retrieve([node for node in reversed(found) if filter in ("", node.kind)])


def _selected() -> list[Node]:
    return [node for node in _nodes.current_group().children.values() if node.isSelected()]


def selectedNodes() -> list[Node]:
    return retrieve(_selected())


def nodesSelected() -> bool:
    return bool(_selected())


def _select_only(chosen: list[Node]) -> None:
    for node in _selected():
        node.setSelected(False)
    for node in chosen:
        node.setSelected(True)


def createNode(kind: str, knobs: str = "", inpanel: bool = True) -> Node:
    """Wires itself to the selection, and takes it."""
    before, node = _selected(), _nodes.create(kind)
    scripts.read_knobs(node, "{" + knobs + "}")
    if before:
        node.setInput(0, before[-1])
    _select_only([node])
    return node


def clone(original: Node) -> Node:
    """Here a clone has a name of its own."""
    return _nodes.create_clone(original)


def delete(node: Node) -> None:
    node.check()
    node.detach()


canCreateNode = _nodes.can_create


def pluginExists(kind: str) -> bool:
    return kind in session.known_classes and (env["NukeVersionMajor"] >= 17 or _nodes.can_create(kind))


def nodeTypes() -> list[str]:
    return [kind for kind in session.known_classes if _nodes.can_create(kind)]


def pluginPath() -> list[str]:
    return list(plugin_path)


def pluginAddPath(folder: str, addToSysPath: bool = True) -> None:
    plugin_path[:] = [folder, *(each for each in plugin_path if each != folder)]


def formats() -> list[media.Format]:
    return list(media.formats)


addFormat = media.add_format


def channels() -> list[str]:
    return sorted(media.known_channels)


def layers() -> list[str]:
    return sorted({name.partition(".")[0] for name in media.known_channels})


def views() -> list[str]:
    return ["main"]


def frame(number: int | None = None) -> int:
    if number is not None:
        root().store("frame", None if number == 1 else (float(number),))
    return root().shown_frame()


class _ViewerWindow:
    def __init__(self, viewer: Node) -> None:
        self._viewer = viewer

    def node(self) -> Node | None:
        return retrieve_one(self._viewer)


def activeViewer() -> _ViewerWindow | None:
    viewers = [node for node in root().children.values() if node.kind == "Viewer"]
    return _ViewerWindow(viewers[0]) if viewers and env["gui"] else None


def connectViewer(index: int, node: Node) -> None:
    viewers = [each for each in _nodes.current_group().children.values() if each.kind == "Viewer"]
    (viewers[0] if viewers else _nodes.create("Viewer")).setInput(index, node)


def filename(node: Node) -> str | None:
    return node["proxy" if state.root["proxy"].value() and node.kind == "Write" else "file"].value() or None


def cancel() -> None:
    state.cancelled = True


def executing() -> bool:
    return state.executing


def execute(node: Node, first: int, last: int) -> None:
    """Every file type is written as a PNG that is marked as simulated."""
    if state.executing:
        raise RuntimeError("I'm already executing something else")
    pattern = filename(node)
    if not pattern:
        raise RuntimeError(f"{node.name()}: You must specify a file name to write to.")
    state.executing, state.cancelled = True, False
    try:
        fire("beforeRender", node)
        shown = frame()
        for number in range(first, last + 1):
            if state.cancelled:
                raise RuntimeError("Cancelled")
            frame(number)
            try:
                _write_frame(node, media.at_frame(pattern, number))
            finally:
                frame(shown)
        fire("afterRender", node)
    finally:
        state.executing = False


def _write_frame(node: Node, path: str) -> None:
    fire("beforeFrameRender", node)
    for each in node.upstream():
        if each.hasError():
            cause = (
                f'Nothing is named "{each.dangling()}"' if each.dangling() else "Read error: No such file or directory"
            )
            raise RuntimeError(f"{each.name()}: {cause}")
    if node.knob("create_directories") and node["create_directories"].value():
        os.makedirs(os.path.dirname(path), exist_ok=True)
    colour = pixels.colour_of(node)
    red, green, blue = (min(max(colour.get(name, 0), 0), 1) ** (1 / 2.2) for name in pixels.RGB)
    size = min(node.width(), MAX_PICTURE_SIDE), min(node.height(), MAX_PICTURE_SIDE)
    try:
        with open(path, "wb") as file:
            if path.lower().endswith(".exr"):
                file.write(picture.exr(*size, [colour.get(name, 0) for name in pixels.RGB]))
            else:
                file.write(picture.png(picture.marked(*size, (red, green, blue))))
    except OSError as error:
        raise RuntimeError(f"{node.name()}: Can't write to {path}: {error.strerror}") from None
    fire("afterFrameRender", node)


def scriptName() -> str:
    if not root().path:
        raise RuntimeError("no filename available, have you saved?")
    return root().path


def scriptClear() -> None:
    fire("onScriptClose", root())
    for node in list(root().children.values()):
        node.detach()
    root().values.clear()
    root().facts = session.known_classes["Root"]["knobs"]
    root().path, root().is_modified, root().last_placed = "", False, (0, 0)
    Undo.clear()


def scriptOpen(path: str) -> None:
    if root().children or root().modified():
        return  # Nuke opens it in a second window, and this one stays as it is.
    autosave = path + ".autosave"
    if env["gui"] and os.path.exists(autosave) and os.path.getmtime(autosave) > os.path.getmtime(path):
        raise session.dialog("an autosave is newer; load it instead?")
    text = scripts.read(path)
    root().path = path
    scripts.run(text, opening=True)
    root().is_modified = False
    Undo.clear()


def scriptReadFile(s: str) -> None:
    """Runs a script in the open one, which takes the name that is written in it."""
    scripts.run(scripts.read(s), opening=True, naming=True)


def scriptSaveToTemp(filename: str) -> str:
    if os.path.exists(filename):
        raise RuntimeError(f"{filename} already exists")
    _write(filename, scripts.write_script())
    return filename


def scriptSaveAs(filename: str = "", overwrite: int = -1) -> None:
    if not filename or overwrite != 1 and os.path.exists(filename):
        raise session.dialog("where to save, or whether to overwrite")
    root().path = filename
    fire("onScriptSave", root())
    _write(filename, scripts.write_script())
    root().is_modified = False


def scriptSave(filename: str = "") -> None:
    """Given a name, it writes a copy and the script keeps its own."""
    if filename:
        _write(filename, scripts.write_script())
    else:
        scriptSaveAs(root().path, 1)


def _write(path: str, text: str) -> None:
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise RuntimeError(f"Can't save {path}: {error.strerror}") from None


def createToolset(filename: str, overwrite: int = -1) -> None:
    path = os.path.join(os.path.expanduser("~/.nuke"), "ToolSets", filename + ".nk")
    if overwrite != 1 and os.path.exists(path):
        raise session.dialog("overwrite the ToolSet?")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    _write(path, scripts.write_nodes(_selected()))


def loadToolset(filename: str) -> None:
    """Like a paste, it hangs the new nodes from the selection and then selects them."""
    before = _selected()
    with open(filename, encoding="utf-8-sig") as file:
        made = scripts.run(file.read(), opening=False)
    if before and made:
        made[0].setInput(0, before[-1])
    _select_only(made)


def collapseToLiveGroup(show: bool = True) -> Node:
    members = _selected()
    text, group = scripts.write_nodes(members), _nodes.create("LiveGroup")
    assert isinstance(group, Group)
    incoming = [(node, i, source) for node in members for i, source in node.sources.items() if source not in members]
    outgoing = [(node, user, i) for node in members for user, i in node.users if user not in members]
    with group:
        scripts.run(text, opening=False)
        for number, (node, index, source) in enumerate(incoming):
            group.children[node.name()].wire(index, _nodes.create("Input"))
            group.wire(number, source)
        _nodes.create("Output").wire(0, group.children[(outgoing[0][0] if outgoing else members[-1]).name()])
    for _, user, index in outgoing:
        user.wire(index, group)
    for node in members:
        node.detach()
    _select_only([group])
    return group


def message(text: str) -> None:
    raise session.dialog(text)


ask = message
