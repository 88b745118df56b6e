"""Each property that the open document has and a path can set, with another value for it."""

import collections
import json
import random

import bpy
from dump import key_of, properties

T = bpy.types
# By their collection in bpy.data, the word that starts a target.
TARGETS = {
    "objects": "object",
    "scenes": "scene",
    "materials": "material",
    "worlds": "world",
    "node_groups": "node_group",
    "collections": "collection",
    "meshes": "mesh",
    "curves": "curve",
    "lights": "light",
    "cameras": "camera",
    "images": "image",
    "textures": "texture",
    "actions": "action",
    "armatures": "armature",
    "lattices": "lattice",
    "metaballs": "metaball",
    "particles": "particles",
    "shape_keys": "shape_keys",
}
MOST_ITEMS, DEEPEST = 40, 7


def other_value(owner, prop, chance):
    """Return None if there is no other."""
    now = getattr(owner, prop.identifier)
    if prop.type == "ENUM":
        others = [item.identifier for item in prop.enum_items if item.identifier != now]
        return chance.choice(others) if others else None
    if prop.type == "STRING":
        return "Sample"
    if prop.type == "POINTER":
        kinds = [kind for kind in TARGETS if T.BlendData.bl_rna.properties[kind].fixed_type == prop.fixed_type]
        others = [data.name for kind in kinds for data in getattr(bpy.data, kind) if data not in (now, owner.id_data)]
        return chance.choice(others) if others else None
    if prop.is_array:
        is_flat = len(now) and not hasattr(now[0], "__len__")
        return [other_number(prop, now[0]), *now[1:]] if is_flat else None
    return other_number(prop, now)


def other_number(prop, now):
    if prop.type == "BOOLEAN":
        return not now
    step = 1 if prop.type == "INT" else min(0.25, (prop.soft_max - prop.soft_min) / 4)
    return now + step if now + step <= min(prop.soft_max, prop.hard_max) else now - step


def parts(data):
    """Yield the structs inside a data-block, each with its path."""
    pending, seen = collections.deque([("", data, 0)]), set()
    while pending:
        path, struct, depth = pending.popleft()
        is_other = isinstance(struct, T.ID) and struct != data and not struct.is_embedded_data
        if struct is None or is_other or depth > DEEPEST or (struct.as_pointer(), type(struct)) in seen:
            continue
        if struct.id_data != data and not getattr(struct.id_data, "is_embedded_data", False):
            continue
        seen.add((struct.as_pointer(), type(struct)))
        yield path, struct
        for name, kind, registered, _ in properties(struct.bl_rna):
            if kind == "POINTER" and not registered:
                pending.append((f"{path}{name}.", getattr(struct, name), depth + 1))
            elif kind == "COLLECTION" and not registered:
                items = zip(range(MOST_ITEMS), getattr(struct, name))
                pending.extend((f"{path}{name}[{index}].", item, depth + 1) for index, item in items)


def write(file, seed):
    chance, found = random.Random(seed), {}
    for members, word in TARGETS.items():
        for data in getattr(bpy.data, members):
            for path, struct in () if data.library else parts(data):
                for name, kind, _, prop in properties(struct.bl_rna):
                    declared = f"{struct.bl_rna.identifier}.{name}"
                    if declared in found or kind == "COLLECTION" or prop.is_readonly:
                        continue
                    value = other_value(struct, prop, chance)
                    if value is not None:
                        found[declared] = {
                            "Name": declared,
                            "Kind": f"{kind} {prop.subtype} {getattr(prop, 'is_array', False)}",
                            "Holder": f"{members}[{key_of(data)}]",
                            "Step": {"op": "set", "target": f"{word}:{data.name}", "props": {path + name: value}},
                        }
    with open(file, "w") as out:
        json.dump(list(found.values()), out)
