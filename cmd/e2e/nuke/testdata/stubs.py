"""Prints each name or call that the simulator accepts, or the bridge uses, and Nuke's published stubs do not."""

import ast
import contextlib
import inspect
import io
import pathlib
import re
import sys
import threading

source, stubs = pathlib.Path(sys.argv[1], "bridges", "python"), pathlib.Path(sys.argv[2])
sys.path.insert(0, str(source))
from simulators.nuke import api, knobs, media, nodes, session  # noqa: E402

# The stubs are of 13.2, and were made from docstrings. These take more than they say, by the source given.
NUKE_15 = "its docstring in sisoe24/nuke-python-stubs (15.0v1)"
NO_INDEX = "the audit of 17.0v3 in kirkjr2/nuke-python-reference calls it with no index"
WIDER = {
    "Node.sample": "sample(c, x, y, dx, dy): " + NUKE_15,
    "clone": "only the node is required: " + NUKE_15,
    "XY_Knob.value": NO_INDEX,
    "XYZ_Knob.value": NO_INDEX,
    "Scale_Knob.value": NO_INDEX,
    "Link_Knob.setValue": "it sets a value, though it names no parameter: " + NUKE_15,
}
# The stubs let these take anything, but the docstrings of 15.0v1 name their parameters.
NARROWER = {"IArray_Knob": "def value(self, x, y): ..."}
# Knob classes that the stubs lack, with the class that stands for them. Any other is a plain Knob.
LATER_KNOBS = {
    "BlinkEditorKnob": "String_Knob",
    "Vec2_Knob": "Array_Knob",  # The scan of 17.0v3 has its array size.
    "Path_Knob": "EvalString_Knob",  # Unconfirmed, so the bridge asks before it calls getText.
    "PathExpression_Knob": "EvalString_Knob",
}
# The bridge asks for this to tell that it is in no real Nuke.
OWN = {"SIMULATED"}


def members(body):
    """Maps each name to its overloads, or to nothing if it is no function."""
    found = {}
    for item in body:
        if isinstance(item, ast.FunctionDef):
            found.setdefault(item.name, []).append(item.args)
        elif isinstance(item, ast.ClassDef):
            found[item.name] = []
        elif isinstance(item, ast.AnnAssign):
            found[item.target.id] = []
    return found


def parse(path):
    return ast.parse(path.read_text(encoding="utf-8"))


bodies = {name: parse(stubs / f"{name}.pyi").body for name in "_nuke callbacks executeInMain overrides utils".split()}
MODULE = members(item for body in bodies.values() for item in body)
CLASSES = {item.name: item for item in bodies["_nuke"] if isinstance(item, ast.ClassDef)}
for kind, code in NARROWER.items():
    (method,) = ast.parse(code).body
    CLASSES[kind].body = [method if getattr(each, "name", "") == method.name else each for each in CLASSES[kind].body]


def class_members(name):
    """Maps each name to the class that defines it, and its overloads."""
    found = {}
    for base in CLASSES[name].bases:
        found.update(class_members(base.id) if getattr(base, "id", "") in CLASSES else {})
    return {**found, **{member: (name, each) for member, each in members(CLASSES[name].body).items()}}


METHODS = {}
for published in CLASSES.values():
    for name, overloads in members(published.body).items():
        METHODS.setdefault(name, []).extend(overloads)


def parameters(arguments):
    return [each.arg for each in arguments.args if each.arg != "self"]


def takes(overloads, count, keywords=()):
    def fits(arguments):
        names = parameters(arguments)
        required = names[: len(names) - len(arguments.defaults)]
        return (
            (count <= len(names) or arguments.vararg)
            and (set(keywords) <= set(names[count:]) or arguments.kwarg)
            and set(required[count:]) <= set(keywords)
        )

    return any(map(fits, overloads))


def check_signature(where, function, overloads, bound):
    """Every call that the simulator takes must be one that Nuke takes."""
    own = list(inspect.signature(function).parameters.values())[bound:]
    positional = [each for each in own if each.kind == each.POSITIONAL_OR_KEYWORD]
    least = sum(each.default is each.empty for each in positional)
    keywords = [each.name for each in own if each.kind == each.KEYWORD_ONLY]
    fits = all(takes(overloads, count, keywords) for count in range(least, len(positional) + 1))
    for place, parameter in enumerate(positional):
        places = [parameters(each).index(parameter.name) for each in overloads if parameter.name in parameters(each)]
        fits = fits and (not places or place in places)
    if not fits and where not in WIDER:
        print(f"the simulator's {where} takes {[each.name for each in own]}, at least {least}")
    return fits


def is_nukes(name):
    """The simulator's own helpers are in snake_case, and the bridge may not use them."""
    return not name.startswith("_") and bool(re.search("[a-z][A-Z]", name))


def check_simulator():
    needed = set()
    for name, value in vars(api).items():
        if MODULE.get(name) and callable(value):
            needed |= set() if check_signature(name, value, MODULE[name], 0) else {name}
        elif name not in MODULE and (is_nukes(name) or name.endswith("_Knob")):
            print("the simulator has nuke." + name)
    for name in vars(session.callbacks).keys() - members(bodies["callbacks"]).keys():
        print("the simulator has nuke.callbacks." + name)
    simulated = {
        **{each.__name__: each for each in (nodes.Node, nodes.Group, nodes.Root, nodes.LiveGroup, media.Format)},
        **{each.__name__: each for each in (knobs.Knob, knobs.AnimationCurve, knobs.AnimationKey)},
        **{"Undo": session.History, "ViewerWindow": api._ViewerWindow, **knobs.VIEWS},
    }
    for kind, ours in simulated.items():
        theirs = class_members(kind if kind in CLASSES else LATER_KNOBS.get(kind, "Knob"))
        for name, function in inspect.getmembers(ours, inspect.isfunction):
            if name in theirs and not name.startswith("_"):
                where = f"{theirs[name][0]}.{name}"
                needed |= set() if check_signature(where, function, theirs[name][1], 1) else {where}
            elif is_nukes(name):
                print(f"the simulator has {kind}.{name}")
    for name in WIDER.keys() - needed:
        print(name, "needs no exception")


def python_names():
    """Attributes that need not be Nuke's: those that the bridge defines, and those of the library's objects."""
    library = (
        str,
        bytes,
        list,
        dict,
        set,
        int,
        type,
        re.Pattern,
        re.Match,
        io.FileIO,
        threading.Event,
        contextlib.ExitStack,
    )
    names = {name for kind in library for name in dir(kind)}
    package = source / "patchbay_bridge"
    for path in (*package.glob("*.py"), *package.glob("nuke/*.py")):
        for item in ast.walk(parse(path)):
            if isinstance(item, ast.FunctionDef):
                names.add(item.name)
            elif isinstance(item, ast.ClassDef):
                names.update(each.target.id for each in item.body if isinstance(each, ast.AnnAssign))
            elif isinstance(item, ast.Attribute) and isinstance(item.ctx, ast.Store):
                names.add(item.attr)
    return names


def check_bridge(path, not_nukes):
    items = list(ast.walk(parse(path)))
    imports = [item for item in items if isinstance(item, (ast.Import, ast.ImportFrom))]
    imported = {alias.name for item in imports for alias in item.names} - {"nuke"}
    calls = {item.func: item for item in items if isinstance(item, ast.Call)}
    for item in (each for each in items if isinstance(each, ast.Attribute)):
        owner, name = ast.unparse(item.value), item.attr
        if owner == "nuke":
            known = {**MODULE, **dict.fromkeys(("callbacks", *OWN))}
        elif owner == "nuke.Undo":
            known = members(CLASSES["Undo"].body)
        elif name in not_nukes or owner.partition(".")[0] in imported or owner == "self":
            continue
        else:
            known = METHODS
        call = calls.get(item)
        if name not in known:
            print(f"{path.name}:{item.lineno} uses {owner}.{name}")
        elif call and known[name] and not any(isinstance(each, ast.Starred) for each in call.args):
            if not takes(known[name], len(call.args), [each.arg for each in call.keywords if each.arg]):
                print(f"{path.name}:{item.lineno} calls {ast.unparse(call)}")


check_simulator()
not_nukes = python_names()
for path in sorted((source / "patchbay_bridge" / "nuke").glob("*.py")):
    check_bridge(path, not_nukes)
