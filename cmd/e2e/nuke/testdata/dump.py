"""The simulated script as sorted lines of `path = value`.

It reads what the simulator stores, and calls neither the bridge nor a knob, so a fault in those hides nothing.
A knob with no line has its default. Numbers have the ten digits that a saved script keeps.
"""

from simulators.nuke import knobs, media, session


def dump():
    root = session.state.root
    facts = [("script.path", root.path), ("script.modified", root.is_modified)]
    for node in (root, *root.descendants()):
        facts += ((f"{path_of(node)}.{name}", value) for name, value in facts_of(node))
    return "".join(sorted(f"{path} = {text_of(value)}\n" for path, value in facts))


def path_of(node):
    own = node.own_name if node.attached else f"(deleted {node.own_name})"
    return f"{path_of(node.group)}/{own}" if node.group else "root"


def facts_of(node):
    yield "class", node.kind
    for index, source in node.sources.items():
        yield f"inputs[{index}]", path_of(source)
    clones = sorted(path_of(each) for each in node.family if each.attached and each is not node)
    if clones:
        yield "clones", clones
    added = [name for name in node.facts if name not in session.known_classes[node.kind]["knobs"]]
    for place, name in enumerate(added):
        fact = node.facts[name]
        yield f"user_knobs.{name}", {"place": place, **fact}
    for name, held in node.values.items():
        if isinstance(held, tuple):
            for index, element in enumerate(held):
                yield from element_facts(f"knobs.{name}[{index}]", element)
        else:
            yield f"knobs.{name}", held.script() if isinstance(held, media.Format) else held


def element_facts(path, element):
    if not isinstance(element, knobs.Curve):
        yield path, element
        return
    yield path + ".expression", element.expression
    for frame, value, interpolation in element.keys:
        yield f"{path}.keys[{frame:.10g}].value", value
        yield f"{path}.keys[{frame:.10g}].interpolation", interpolation


def text_of(value):
    return f"{value:.10g}" if isinstance(value, float) else repr(value)
