"""In Blender, with -- ROUNDS SEED: any data path leads to a value or to a refusal."""

import random
import sys

import bpy
from patchbay_bridge.blender import paths
from patchbay_bridge.document import Document
from patchbay_bridge.errors import Refusal
from patchbay_bridge.request import Request

rounds, seed = map(int, sys.argv[-2:])
dice = random.Random(seed)
request = Request(None, {"id": 1, "method": "", "attachments": [], "start_by": 0, "profile": "safe"})
request.document = Document()

cube = bpy.data.objects["Cube"]
cube.modifiers.new("Bevel", "BEVEL")
cube.constraints.new("TRACK_TO")
cube.keyframe_insert("location")
cube["mine"] = {"inner": [1, 2]}
ROOTS = [*bpy.data.objects, cube.data, cube.active_material, cube.active_material.node_tree, bpy.context.scene]
ODD = [
    *".x .w .wx .xy .a [0] [-1] [3] [999999999] [''] ['mine'] ['_x'] .rna_type .bl_rna .id_data .keys".split(),
    *['["\\""]', '["a\0b"]', '["' + "long" * 40 + '"]', ".__class__", ".Zo\u00eb", "()", "[", ".", " "],
]


def reach(root, path):
    found = paths.walk(request, root, paths.parse(path))
    value = found.get()
    assert not callable(value), value
    return value


def step_from(value):
    """Mostly a step that exists, so that paths go deep."""
    if dice.randrange(4) == 0:
        return dice.choice(ODD)
    if isinstance(value, bpy.types.bpy_prop_collection):
        return dice.choice(["[0]", "[-1]", *(f'["{key}"]' for key in value.keys()[:3])])
    if isinstance(value, bpy.types.bpy_struct):
        inner = [each for each in value.bl_rna.properties if each.type in ("POINTER", "COLLECTION")]
        return "." + dice.choice(dice.choice([inner, list(value.bl_rna.properties)])).identifier
    return dice.choice(ODD)


faults, reached = {}, 0
for _ in range(rounds):
    value = root = dice.choice(ROOTS)
    path = ""
    try:
        while True:
            path += step_from(value)
            value = reach(root, path)
            reached += 1
    except Refusal:
        pass
    except Exception as error:
        faults.setdefault(type(error), f"{root.name} {path!a}: {error!a}")
assert not faults, "\n".join(faults.values())
assert reached > rounds / 2, reached
