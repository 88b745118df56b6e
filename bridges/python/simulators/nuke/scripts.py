"""Writes and runs .nk files. As in Nuke, a script is a program: its TCL and its callbacks run."""

from __future__ import annotations

import base64
import re

from . import tcl
from .nodes import (
    TO_SCRIPT,
    USER_KNOB_NUMBERS,
    WRITE_NON_DEFAULT_ONLY,
    WRITE_USER_KNOB_DEFS,
    Group,
    Node,
    UserKnob,
    create,
    create_clone,
)
from .session import env, fire, state, substitute

# Indie and Non-commercial encrypt their scripts. This stands for that.
ENCRYPTED = "\x01simulated encryption\n"


def write_script() -> str:
    root = state.root
    head = f"#! simulated Nuke\nversion {env['NukeVersionString'].replace('v', ' v')}\n"
    text = head + _block(root, 0, root.path) + write_nodes(list(root.children.values()))
    return ENCRYPTED + base64.b64encode(text.encode()).decode() if env["nc"] or env["indie"] else text


def read(path: str) -> str:
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    if not text.startswith(ENCRYPTED):
        return text
    if not (env["nc"] or env["indie"]):
        raise RuntimeError(f"{path} is encrypted")
    return base64.b64decode(text[len(ENCRYPTED) :]).decode()


def _block(node: Node, inputs: int, name: str) -> str:
    knobs = node.writeKnobs(WRITE_USER_KNOB_DEFS) + node.writeKnobs(TO_SCRIPT | WRITE_NON_DEFAULT_ONLY)
    knobs = knobs.replace("\n", "\n ")
    return f"{node.kind} {{\n inputs {inputs}{knobs}\n name {tcl.quote(name)}\n}}\n"


def write_nodes(nodes: list[Node]) -> str:
    text, wanted, waiting = [], set(nodes), nodes[::-1]
    written: dict[Node, str] = {}
    while waiting:
        node = waiting[-1]
        missing = [each for each in node.sources.values() if each in wanted and each not in written]
        if missing:
            waiting += missing
        elif waiting.pop() not in written:
            written[node] = f"N{id(node):x}"
            sources = [node.sources.get(i) for i in reversed(range(node.inputs()))]
            text += [f"push ${written[each]}\n" if each in written else "push 0\n" for each in sources]
            block = _block(node, len(sources), node.name())
            original = next((each for each in node.family if each in written and each is not node), None)
            text.append(f"clone ${written[original]}{block[len(node.kind) :]}" if original else block)
            if isinstance(node, Group):
                text += [write_nodes(list(node.children.values())), "end_group\n"]
            text.append(f"set {written[node]} [stack 0]\n")
    return "".join(text)


def run(text: str, opening: bool, naming: bool = False) -> list[Node]:
    """Returns the nodes that it made in the current group."""
    made: list[Node] = []
    stacks: list[list[Node | None]] = [[]]
    variables: dict[str, Node | None] = {}
    for command, *words in tcl.commands(text):
        stack = stacks[-1]
        if command == "set":
            variables[words[0]] = stack[-1] if stack else None
        elif command == "push":
            stack.append(variables.get(words[0][1:]))
        elif command == "end_group":
            stacks.pop()
            state.groups.pop()
        elif command == "python":
            substitute(f"[python {words[0]}]")
        elif command == "Root":
            if opening:
                read_knobs(state.root, words[0], naming)
                fire("onScriptLoad", state.root)
        elif command not in ("version", "define_window_layout_xml", "add_layer"):
            original = variables.get(words[0][1:]) if command == "clone" else None
            node = create_clone(original) if original else create(command)
            inputs = read_knobs(node, words[-1])
            for index in range(inputs):
                node.wire(index, stack.pop() if stack else None)
            stack.append(node)
            made += [node] if len(stacks) == 1 else []
            if isinstance(node, Group):
                stacks.append([])
                state.groups.append(node)
    return made


def _add_user_knob(node: Node, definition: str) -> None:
    number, name, *words = tcl.split(definition)
    kind = next((kind for kind, each in USER_KNOB_NUMBERS.items() if str(each) == number), None)
    if kind and name not in node.facts:
        text = words[words.index("T") + 1] if "T" in words[:-1] else ""
        knob = UserKnob(kind, name, command=text if kind == "PyScript_Knob" else "")
        if kind == "Link_Knob":
            knob.makeLink(*text.rpartition(".")[::2])
        node.addKnob(knob)


def read_knobs(node: Node, body: str, naming: bool = False) -> int:
    words, inputs = tcl.raw_words(body[1:-1]), min(1, node.maximumInputs())
    for name, word in zip(words[::2], words[1::2]):
        if name == "inputs":
            inputs = sum(map(int, word.split("+")))
        elif name == "addUserKnob":
            _add_user_knob(node, tcl.unquote(word))
        elif node.knob(name) and (naming or not (name == "name" and node is state.root)):
            runs_now = not word.startswith("{") and re.search(r"(?<!\\)\[", word)
            node[name].fromScript(substitute(tcl.unquote(word)) if runs_now else tcl.unquote(word))
    if node.values.get("onCreate"):
        fire("onCreate", node)
    return inputs
