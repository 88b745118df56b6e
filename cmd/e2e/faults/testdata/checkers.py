"""python checkers.py ROUNDS SEED feeds the bridges' checkers seeded text, both well formed and mangled."""

import ast
import json
import math
import random
import re
import signal
import struct
import sys
import types
import warnings

from simulators.nuke import api, session
from simulators.touchdesigner.session import Session

sys.modules["nuke"] = api
session.configure("17.0v1", "NukeX", gui=True)
Session("2025.32460", "")

from patchbay_bridge import expressions, wire  # noqa: E402  The adapters import their hosts.
from patchbay_bridge.errors import Refusal  # noqa: E402
from patchbay_bridge.nuke import safety, steps, vetting  # noqa: E402
from patchbay_bridge.touchdesigner import forms  # noqa: E402

warnings.simplefilter("ignore")
rounds, seed = map(int, sys.argv[1:])
dice = random.Random(seed)

NUMBERS = "0 1 2 8 0.5 -3 1e308 1e999 99999999 -99999999 1_0 0x10 True 1j".split()
ODD = [*"()[]{}\"'\\$`;#,.:?=@ \t\n\r\0\u00e9\u2028\uff45", "\\\n", "**", " if ", "lambda:", "__class__", "not "]


def formula(atoms, functions, depth=3):
    def inner():
        return formula(atoms, functions, depth - 1)

    kind = dice.randrange(7) if depth else 0
    if kind < 2:
        return dice.choice(dice.choice([atoms, NUMBERS]))
    if kind < 4:
        return f"{inner()} {dice.choice('+ - * / % ** < =='.split())} {inner()}"
    if kind == 4:
        return dice.choice([f"({inner()})", f"-{inner()}", f"({inner()} if {inner()} else {inner()})"])
    return f"{dice.choice(functions)}({', '.join(inner() for _ in range(dice.choice([1, 1, 2, 2, 3])))})"


def mangled(text, pieces=ODD):
    for _ in range(dice.choice([0, 0, 1, 1, 2, 4])):
        at = dice.randrange(len(text) + 1)
        text = text[:at] + dice.choice(pieces) * dice.randrange(2) + text[at + dice.choice([0, 0, 1, 3]) :]
    return text


def arithmetic(text):
    """What Patchbay writes from a caller's arithmetic passes each host's own check."""
    try:
        for_nuke = expressions.translate(text, {"time": "frame"}, steps.NUKE)
        for_td = expressions.translate(text, forms.CLOCK, forms.DIALECT)
    except Refusal:
        return False
    assert len(for_nuke) > safety.MAX_EXPRESSION or not safety.expression_flaw(for_nuke), for_nuke
    assert forms.is_safe(for_td), for_td
    return True


class Number(float):
    def eval(self):
        return float(self)


class Operator:
    """Has nothing but what the safe forms may read."""

    width = 1280
    par = types.SimpleNamespace(tx=Number(2))

    def __getitem__(self, key):
        return Number(1)


def touchdesigner_form(text):
    """A safe form reaches no other name, and is soon worked out."""
    forms.does_something(text)
    if not forms.is_safe(text):
        return False
    tree = ast.parse(text.strip(), mode="eval")
    assert not any(isinstance(node, ast.Attribute) and node.attr[0] == "_" for node in ast.walk(tree))
    known = {"op": lambda _: Operator(), "parent": lambda *_: Operator(), "me": Operator(), "math": math}
    known.update(abs=abs, min=min, max=max, int=int, float=float, round=round)
    try:
        eval(text.strip(), {"__builtins__": {}, "absTime": types.SimpleNamespace(seconds=1.5), **known})
    except (ArithmeticError, AttributeError, TypeError, ValueError):
        pass
    return True


def nuke_expression(text):
    if safety.expression_flaw(text):
        return False
    assert re.fullmatch(r"[\w .+\-*/%<>=!&|?:,()]+", text, re.ASCII) and text.count("(") == text.count(")")
    assert set(re.findall(r"(?<![\w.])([A-Za-z_]\w*) *\(", text)) <= safety.FUNCTIONS
    return True


SCRIPT = """version 17.0 v1
# A note.
Root {
 format "2048 1080 0 0 2048 1080 1 2K"
}
Blur {
 size {{curve x1 0 x9 4}}
 label "soft {edge}"
 addUserKnob {7 gain}
}
set N1 [stack 0]
push $N1
clone $N1 {
 name Blur2
}
"""
CODE = ["[exec]", "$code", "\nexec\n", ";exec", "\n knobChanged exec\n", "}\nexec {", "\\x5bexec]"]


def nuke_script(text):
    """An accepted script substitutes nothing and sets no callback, outside comments and its stack commands."""
    knobs = {"knobChanged": "PythonKnob", "label": "Multiline_Eval_String_Knob"}
    if any(vetting.flaws(text, lambda kind: knobs if vetting.is_built_in(kind) else None)):
        return False
    rest = re.sub(r"(?m)^[ \t]*(#.*|push \$\w+|set \w+ \[stack \d+\]|clone \$\w+)", "", text)
    while re.search(r"\{[^{}]*\}", rest) and not re.search(r"[\[$]", rest):
        rest = re.sub(r"\{[^{}]*\}", "", re.sub(r"(?s)\\.", "", rest))
    assert not re.search(r"[\[$;]|(?m:^\s*exec\b)", rest), rest
    return True


def frame(data):
    """A frame is read, or refused with an error that the link expects."""
    try:
        return bool(wire._decode(data))
    except (ConnectionError, ValueError):
        return False


def any_frame():
    message = mangled(json.dumps({"type": "request", "id": 1, "params": {"a": [1.5, None, "b"]}})).encode()
    data = bytearray(b"".join(struct.pack(">I", len(part)) + part for part in (message, b"picture")))
    if dice.randrange(2):
        data[dice.randrange(len(data))] = dice.randrange(256)
    return bytes(data)


TD_ATOMS = ["absTime.seconds", "op('a').width", "parent().par.tx", "me.par.tx.eval()", "op('a')['b']", "math.pi", "'a'"]
CHECKS = {
    arithmetic: lambda: mangled(formula(["time", "pi"], "sin max pow mod clamp round lerp eval".split())),
    touchdesigner_form: lambda: mangled(formula(TD_ATOMS, "abs int round max math.pow math.floor eval".split())),
    nuke_expression: lambda: mangled(formula(["frame", "Blur1.size"], "sin clamp this.size python".split())),
    nuke_script: lambda: mangled(SCRIPT, ODD + CODE * 3),
    frame: any_frame,
}
# Inputs that chance would seldom find.
KEPT = {touchdesigner_form: ["round(1, -99999999)"]}


def hung(*_):
    raise TimeoutError("it would hold up the host")


signal.signal(signal.SIGVTALRM, hung)
failed = False
for check, generate in CHECKS.items():
    accepted = 0
    for given in [*KEPT.get(check, []), *(generate() for _ in range(rounds))]:
        signal.setitimer(signal.ITIMER_VIRTUAL, 5)
        try:
            accepted += check(given)
        except Exception as error:
            print(f"{check.__name__}({given!r}): {error!r:.300}")
            failed = True
            break
    else:
        assert rounds / 20 < accepted < rounds * 0.95, f"{check.__name__} accepted {accepted} of {rounds}"
sys.exit(failed)
