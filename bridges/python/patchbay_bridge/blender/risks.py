"""How far an edit's steps could change Blender's work, judged before any of them runs.

Only what is listed here as light is taken to be. An op or a path that is not listed gets a rehearsal.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import itertools
import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

import bpy

from ..errors import Refusal
from . import costs
from .journal import Edit
from .targets import existing, kind_of, split

Step = dict[str, Any]


class Risk(enum.IntEnum):
    NONE = 0
    # Only what follows an object's place can grow.
    MOVES = 1
    # Geometry changes, by an amount that can be estimated if the stacks over it can.
    RESHAPES = 2
    UNKNOWN = 3
    # Nor is it known what it reaches.
    ANYWHERE = 4


BY_OP = {
    **dict.fromkeys("material world delete clear set_up_image".split(), Risk.NONE),
    **dict.fromkeys("place parent constraint collection".split(), Risk.MOVES),
    **dict.fromkeys("extrude inset bevel subdivide delete_faces smooth clean unwrap".split(), Risk.RESHAPES),
    **dict.fromkeys("duplicate scatter join boolean".split(), Risk.RESHAPES),
}
MAX_PLAIN_SEGMENTS = 256
SHADING = {"material", "world", "light", "camera", "image", "line_style", "light_probe"}

# Paths are matched with the names in their brackets taken out. The first pattern that fits decides.
LEAVES_ITS_TARGET = re.compile(
    r"(^|[._])(objects?|parent|target|camera(?!\.data)|id|id_data|original|user|collection|scene|set)[.\[]"
)
OBJECT_PATHS = (
    (
        r"name|color|(hide_(render|select)|show|display|visible|lock|is|empty|cycles|active_material|material_slots)",
        Risk.NONE,
    ),
    (r"pass_index|lightgroup|light_linking|(data\.)?(name|materials|use_auto_smooth|auto_smooth_angle)", Risk.NONE),
    (r"modifiers\[|hide_viewport|.*\[\]$", Risk.RESHAPES),
    (
        r"(delta_)?(location|rotation|scale)|dimensions|pose\.|constraints|parent|animation_data|data\.shape_keys",
        Risk.MOVES,
    ),
    (
        r"(data\.)?(bevel_(depth|resolution)|extrude|resolution_u|body|size|align_|space_|font|use_fill_caps)",
        Risk.RESHAPES,
    ),
)
LIGHT_SCENE_PATHS = re.compile(
    r"(?!.*(simplify|layer_collection))(render|eevee|cycles|display|view_|unit_settings|frame_|camera|world|name|use_"
    r"|node_tree|compositing_|cursor|gravity|timeline_markers|sync_mode|tool_settings)"
)
LIGHT_COLLECTION_PATHS = re.compile("name|color_tag|hide_(render|select)|instance_offset")
BRACKETED = re.compile(r"""\[("(?:[^"\\]|\\.)*"|'[^']*')\]""")


class Survey:
    """An edit's risk, and the existing data that it reaches."""

    def __init__(self, edit: Edit, steps: Sequence[Step]) -> None:
        self._edit = edit
        # The types of the objects that earlier steps make.
        self._made: dict[str, str] = {}
        self._changed: dict[Risk, set[Any]] = {Risk.MOVES: set(), Risk.RESHAPES: set()}
        self.risks = [self._note(step) for step in steps]
        self.risk = max(self.risks, default=Risk.NONE)

    def needs_rehearsal(self) -> bool:
        if self.risk >= Risk.UNKNOWN or any(costs.cost(obj).at_most == math.inf for obj in self.reshaped):
            return True
        return bool(self.following)

    @functools.cached_property
    def reshaped(self) -> list[Any]:
        """The objects with generated geometry that the steps reshape, or reshape the sources of."""
        changed = self._changed[Risk.RESHAPES]
        if self.risk == Risk.ANYWHERE:
            return list(filter(generates, bpy.context.scene.objects))
        reached = changed | _users(changed) if changed and any(map(generates, bpy.data.objects)) else ()
        return [each for each in reached if isinstance(each, bpy.types.Object) and generates(each)]

    @functools.cached_property
    def following(self) -> list[Any]:
        """The objects that could grow without bound because the steps move something."""
        moved = self._changed[Risk.MOVES]
        if not moved:
            return []
        stacked = [obj for obj in bpy.data.objects if obj.modifiers]
        if bpy.data.metaballs or any(map(costs.is_driven, bpy.data.curves)):
            stacked += [obj for obj in bpy.data.objects if obj.type == "META" or costs.is_driven(obj.data)]
        open_group = functools.cache(_follows_others)
        candidates = [obj for obj in stacked if _may_follow(obj, open_group)]
        users = _users(moved) if candidates else set()
        return [obj for obj in candidates if obj in users or (obj in moved and _sees_own_place(obj))]

    def _note(self, step: Step) -> Risk:
        risk = self._risk(step)
        if step["op"] == "create":
            self._made[step.get("name", "")] = step["type"]
            subjects = []
        else:
            subjects = subjects_of(self._edit, step, self._made) if risk else []
        if step["op"] in ("duplicate", "join") and "name" in step:
            self._made[step["name"]] = ""
        if home := step.get("name") if step["op"] == "collection" else step.get("collection"):
            self._changed[Risk.MOVES].update(filter(None, [bpy.data.collections.get(home)]))
        if subjects:
            self._changed[min(risk, Risk.RESHAPES)].update(subjects)
        if risk >= Risk.RESHAPES and step["op"] not in ("duplicate", "scatter"):
            # Other objects may share what a path or an op changes.
            self._changed[Risk.RESHAPES].update(data for each in subjects for data in _shared_by(each, step))
        return risk

    def _risk(self, step: Step) -> Risk:
        op = step["op"]
        if op == "transform":
            return Risk.RESHAPES if step.get("apply") or step.get("origin") else Risk.MOVES
        if op == "create":
            is_fine = step.get("segments", 0) > MAX_PLAIN_SEGMENTS and step["type"] != "plane"
            risks = [_object_risk(step["type"], path) for path in _paths(step.get("props"))]
            return Risk.UNKNOWN if is_fine else max([Risk.RESHAPES, *risks])
        if op == "modifier":
            if any(LEAVES_ITS_TARGET.search(path) for path in _paths(step.get("props"))):
                return Risk.ANYWHERE
            is_bounded = step.get("type", "").upper() in (*costs.BOUNDED, "SUBDIVISION", "") or step.get("remove")
            return Risk.RESHAPES if is_bounded else Risk.UNKNOWN
        if op == "nodes":
            return self._nodes_risk(step)
        if op == "render":
            return self._paths_risk({"target": "scene"}, _paths(step.get("props")))
        if op == "set":
            return self._paths_risk(step, _paths(step.get("props")))
        if op in ("keyframes", "driver"):
            risk = self._paths_risk(step, _paths({step["path"]: None}))
            # An estimate would see only this frame.
            return Risk.UNKNOWN if risk == Risk.RESHAPES and not step["path"].endswith("]") else risk
        return BY_OP.get(op, Risk.UNKNOWN)

    def _kinds(self, step: Step) -> set[tuple[str, str]]:
        """Return the kind and the type of each of a step's targets."""
        targets = targets_of(self._edit, step, self._made)
        found = {(kind_of(each) or "", getattr(each, "type", "")) for each in targets}
        for target in _names(step):
            kind, name = split(target)
            if target in ("world", "scene", "compositor"):
                found.add(("world" if target == "world" else "scene", ""))
            elif kind not in ("", "object") and not existing(self._edit, kind, name):
                found.add((kind, step.get("kind", "geometry").upper()))
            elif name in self._made or not found:
                found.add(("object", self._made.get(name, "")))
        return found

    def _nodes_risk(self, step: Step) -> Risk:
        if all(each["op"] == "move" for each in step["steps"]):
            return Risk.NONE
        for kind, type in self._kinds(step):
            if (kind == "object" and not type.upper().endswith("LIGHT")) or (kind, type) == ("node_group", "GEOMETRY"):
                return Risk.UNKNOWN
        return Risk.NONE

    def _paths_risk(self, step: Step, paths: Iterable[str]) -> Risk:
        kinds = self._kinds(step)
        return max((_path_risk(*kind, path) for path in paths for kind in kinds), default=Risk.NONE)


def _paths(props: Any, start: str = "") -> Iterator[str]:
    for key, value in (props or {}).items():
        path = start + BRACKETED.sub("[]", key)
        yield from _paths(value, path + ".") if isinstance(value, dict) and "file" not in value else [path]


def _path_risk(kind: str, type: str, path: str) -> Risk:
    if LEAVES_ITS_TARGET.search(path):
        return Risk.ANYWHERE
    if kind == "object":
        return _object_risk(type, path)
    if kind in SHADING or (kind == "node_group" and type != "GEOMETRY") or path == "name":
        return Risk.NONE
    if kind == "scene":
        return Risk.NONE if LIGHT_SCENE_PATHS.match(path) else Risk.RESHAPES if path == "[]" else Risk.ANYWHERE
    if kind == "collection":
        return Risk.NONE if LIGHT_COLLECTION_PATHS.match(path) else Risk.UNKNOWN
    return Risk.MOVES if kind in ("shape_keys", "armature", "lattice") else Risk.UNKNOWN


def _object_risk(type: str, path: str) -> Risk:
    if LEAVES_ITS_TARGET.search(path):
        return Risk.ANYWHERE
    risk = next((risk for pattern, risk in OBJECT_PATHS if re.match(pattern, path)), Risk.UNKNOWN)
    has_no_geometry = type.upper().endswith(("LIGHT", "CAMERA", "ARMATURE")) and not path.startswith("instance")
    return Risk.MOVES if has_no_geometry and risk == Risk.UNKNOWN else risk


def _names(step: Step) -> list[str]:
    one = step.get("object") or (step.get("target") if step.get("op") != "constraint" else "")
    return [*step.get("objects", ()), *filter(None, [one])]


def targets_of(edit: Edit, step: Step, unmade: Container[str] = ()) -> list[Any]:
    """Return the data that a step names as its target, as far as it exists. Looking for what does not is slow."""
    found = []
    for target in _names(step):
        kind, name = split(target) if target == step.get("target") else ("object", target)
        if target in unmade or (not kind and name in ("scene", "world")):
            continue
        if "*" in name and kind in ("", "object"):
            with contextlib.suppress(Refusal):
                found += edit.many([name])
        else:
            matches = (
                existing(edit, each, name) for each in ([kind] if kind else ["object", "material", "node_group"])
            )
            found += itertools.islice(filter(None, matches), 1)
    return found


def subjects_of(edit: Edit, step: Step, unmade: Container[str] = ()) -> list[Any]:
    """Add the objects below them, for a step that works on those too."""
    found = targets_of(edit, step, unmade)
    if step["op"] in ("duplicate", "scatter") or (step["op"] == "transform" and step.get("apply")):
        return edit.family(*found)
    roots = [each for each in found if each.type != "MESH"] if BY_OP.get(step["op"]) == Risk.RESHAPES else []
    return list(dict.fromkeys([*found, *edit.family(*roots)])) if roots else found


def _shared_by(subject: Any, step: Step) -> Iterator[Any]:
    if not isinstance(subject, bpy.types.Object):
        return
    if subject.data and subject.data.users > 1:
        yield subject.data
    if step["op"] in ("nodes", "modifier", "set", "keyframes", "driver"):
        yield from (group for each in subject.modifiers if (group := getattr(each, "node_group", None)))
        yield from (system.settings for system in subject.particle_systems)


def _users(sources: set[Any]) -> set[Any]:
    """Return all that depends on some data, however indirectly."""
    found: set[Any] = set()
    latest = sources
    kinds = {"OBJECT", "COLLECTION", "NODETREE", "CURVE", "PARTICLE", "KEY", "MESH", "ARMATURE", "LATTICE", "META"}
    while latest:
        latest = set().union(*bpy.data.user_map(subset=list(latest), value_types=kinds).values()) - found
        found |= latest
    return found


def generates(obj: Any) -> bool:
    return bool(obj.modifiers) or obj.type in ("CURVE", "FONT", "META", "SURFACE") or obj.instance_type != "NONE"


def _follows_others(group: Any) -> bool:
    return any(each.type in ("OBJECT", "COLLECTION") for node in costs.nodes_within(group) for each in node.inputs)


def _may_follow(obj: Any, follows_others: Any) -> bool:
    """Whether where things are could decide how much geometry it has."""
    for modifier in obj.modifiers:
        if modifier.type == "NODES" and follows_others(modifier.node_group):
            return True
        if modifier.type in ("REMESH", "MESH_TO_VOLUME", "VOLUME_TO_MESH") or getattr(modifier, "curve", None):
            return True
    return _sees_own_place(obj, nodes_too=False)


def _sees_own_place(obj: Any, nodes_too: bool = True) -> bool:
    variables = (variable for driver in costs.modifier_drivers(obj) for variable in driver.variables)
    if any(not variable.targets[0].data_path.endswith('"]') for variable in variables):
        return True
    for modifier in obj.modifiers if nodes_too else ():
        for node in costs.nodes_within(getattr(modifier, "node_group", None)):
            if node.bl_idname == "GeometryNodeSelfObject" or getattr(node, "transform_space", "") == "RELATIVE":
                return True
        if modifier.type == "MESH_TO_VOLUME":
            return True
    return obj.type == "META" or costs.is_driven(obj.data)
