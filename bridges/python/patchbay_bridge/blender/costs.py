"""What an object asks of Blender, worked out from its settings without evaluating it."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

from ..errors import Refusal
from .geometry import MAX_INSTANCE_DEPTH, floats

# Modifiers that leave no more faces than they are given, in time that grows with those faces.
DEFORMING = set(
    """ARMATURE CAST COLLISION CORRECTIVE_SMOOTH CURVE DISPLACE EDGE_SPLIT HOOK LATTICE NORMAL_EDIT SHRINKWRAP
    SIMPLE_DEFORM SMOOTH UV_PROJECT UV_WARP VERTEX_WEIGHT_EDIT VERTEX_WEIGHT_MIX WARP WAVE WEIGHTED_NORMAL""".split()
)
# The least and the most by which others multiply the faces.
FACTORS = {"SOLIDIFY": (1, 6), "TRIANGULATE": (1, 4), "WIREFRAME": (1, 12), "DECIMATE": (0, 2), "MASK": (0, 1)}
BOUNDED = {*DEFORMING, *FACTORS, "SUBSURF", "MULTIRES", "ARRAY", "MIRROR", "BEVEL", "SCREW"}
# Geometry nodes that add no geometry, such as those of Blender's own Smooth by Angle.
PLAIN_NODES = tuple(
    """NodeGroup NodeFrame NodeReroute FunctionNodeBooleanMath FunctionNodeCompare ShaderNodeMath ShaderNodeVectorMath
    GeometryNodeInput GeometryNodeSetShadeSmooth GeometryNodeSetMaterial GeometryNodeSetPosition""".split()
)
SUBDIVIDING_NODES = ("GeometryNodeSubdivideMesh", "GeometryNodeSubdivisionSurface")
MAX_NODE_LEVEL = 11  # Blender takes any higher level for this.
MAX_SMOOTHING = 20_000_000  # Faces times rounds.
MAX_TEXT_DETAIL = 20_000  # Letters times resolution. Filling them takes more than linear time.


class Cost(NamedTuple):
    """All but the last are what it takes at least."""

    faces: float = 0
    rendered: float = 0
    instances: float = 0
    drawn: float = 0
    # The most faces that Blender may have to generate. Infinite if only trying can tell.
    at_most: float = 0

    def plus(self, other: Cost, times: float = 1) -> Cost:
        return Cost(*map(operator.add, self, (each * times for each in other)))


# One edit may add this much, or as much again as what it changes already had.
LIMITS = {
    "faces": (10_000_000, "faces"),
    "rendered": (100_000_000, "faces in a render"),
    "instances": (5_000_000, "instances"),
    "drawn": (2_000_000_000, "faces to draw, counting instances"),
}


class TooHeavy(Refusal):
    """The edit would freeze Blender, or exhaust its memory."""


def refuse_growth(before: Cost, after: Cost, subject: str) -> None:
    for field, (limit, unit) in LIMITS.items():
        had = getattr(before, field)
        if (added := getattr(after, field) - had) > max(limit, had):
            raise TooHeavy(
                f"{subject} would add about {added:,.0f} {unit}, which could freeze Blender. The limit for one edit "
                f"is {limit:,}. Ask for less detail or fewer copies."
            )


def cost(obj: Any, collections: dict[Any, Cost] | None = None, depth: int = 0) -> Cost:
    """Pass the same dict to count each instanced collection once."""
    own, most = _own_faces(obj, render=False)
    faces, stacked = _through_stack(obj, own, most, render=False)
    rendered = _through_stack(obj, *_own_faces(obj, render=True), render=True)[0]
    is_open = obj.instance_type in ("VERTS", "FACES") or modifier_drivers(obj) or is_driven(obj.data)
    generated = math.inf if is_open else stacked - own * (obj.type == "MESH")
    found = Cost(faces, rendered, 0, faces, max(generated, 0))
    if obj.instance_type == "COLLECTION" and obj.instance_collection and depth < MAX_INSTANCE_DEPTH * 4:
        shown = _collection_cost(obj.instance_collection, {} if collections is None else collections, depth + 1)
        found = found.plus(shown)
    return found


def _collection_cost(collection: Any, known: dict[Any, Cost], depth: int) -> Cost:
    if collection not in known:
        members = [cost(obj, known, depth) for obj in collection.all_objects if not obj.hide_viewport]
        known[collection] = Cost(
            instances=sum(1 + each.instances for each in members), drawn=sum(each.drawn for each in members)
        )
    return known[collection]


def modifier_drivers(obj: Any) -> list[Any]:
    curves = obj.animation_data.drivers if obj.animation_data else ()
    return [curve.driver for curve in curves if curve.data_path.startswith("modifiers[")]


def is_driven(data: Any) -> bool:
    """Whether it is a curve or a text that a driver could make finer."""
    return hasattr(data, "bevel_depth") and bool(data.animation_data and data.animation_data.drivers)


def nodes_within(group: Any) -> list[Any]:
    groups, nodes = [group] if group else [], []
    for each in groups:
        nodes += each.nodes
        groups += {inner for node in each.nodes if (inner := getattr(node, "node_tree", None))}.difference(groups)
    return nodes


def only_deforms(modifier: Any) -> bool:
    if modifier.type != "NODES":
        return modifier.type in DEFORMING
    kinds = (node.bl_idname for node in nodes_within(modifier.node_group))
    return all(kind == "GeometryNodeGroup" or kind.startswith(PLAIN_NODES) for kind in kinds)


def render_factor(obj: Any) -> float:
    """Return how many times finer a render is than the viewport, whatever else is in the stack."""
    if obj.type == "META":
        return (obj.data.resolution / obj.data.render_resolution) ** 2
    subdividing = (each for each in obj.modifiers if each.type == "SUBSURF" and each.show_render)
    return 4.0 ** sum(each.render_levels - each.levels * each.show_viewport for each in subdividing)


def _own_faces(obj: Any, render: bool) -> tuple[float, float]:
    data = obj.data
    if obj.type == "MESH":  # Long faces and loose points count for what modifiers make of them.
        faces = max(len(data.polygons), len(data.loops) // 4, len(data.vertices) // 4)
        return faces, faces
    if obj.type not in ("CURVE", "FONT"):
        return 0, math.inf if obj.type in ("META", "SURFACE") else 0
    finer = data.render_resolution_u if render else 0
    if obj.type == "FONT":
        detail = len(data.body) * (finer or data.resolution_u)
        points, is_open = 4 * detail, detail > MAX_TEXT_DETAIL
    else:
        points, is_open = sum(_spline_points(spline, finer) for spline in data.splines), False
    faces = points * (4 + 2 * data.bevel_resolution if data.bevel_depth else 1)
    return faces, math.inf if is_open or data.bevel_object else 8 * faces


def _spline_points(spline: Any, finer: int) -> int:
    knots = len(spline.points) + len(spline.bezier_points)
    return knots if spline.type == "POLY" else (knots - 1) * (finer or spline.resolution_u)


def _through_stack(obj: Any, least: float, most: float, render: bool) -> tuple[float, float]:
    """Return the least faces that the modifiers leave, and the most that they hold on the way."""
    strands, peak = 0.0, most
    shown = [each for each in obj.modifiers if (each.show_render if render else each.show_viewport)]
    for modifier in shown:
        if modifier.type == "PARTICLE_SYSTEM":
            strands, most = strands + _strands(modifier.particle_system.settings, render), math.inf
        elif modifier.type == "OCEAN":
            tiles = modifier.repeat_x * modifier.repeat_y if modifier.geometry_mode == "GENERATE" else 1
            least, most = tiles * (modifier.resolution if render else modifier.viewport_resolution) ** 4, math.inf
        elif modifier.type == "REMESH":
            least, most = _voxel_faces(obj, modifier, shown[: shown.index(modifier)]), math.inf
        else:
            low, high = _factors(modifier, most, render)
            least, most = least * low, math.inf if math.inf in (most, high) else most * high
        peak = max(peak, most)
    return least + strands, peak


def _factors(modifier: Any, faces: float, render: bool) -> tuple[float, float]:
    kind = modifier.type
    if kind in ("SUBSURF", "MULTIRES"):
        factor = 4 ** (modifier.render_levels if render else modifier.levels)
        return factor, factor if modifier.quality <= 6 else math.inf
    if kind == "ARRAY" and modifier.fit_type == "FIXED_COUNT":
        return modifier.count, math.inf if modifier.start_cap or modifier.end_cap else modifier.count
    if kind == "MIRROR":
        return (2 ** sum(modifier.use_axis),) * 2
    if kind == "BEVEL":
        return 1, (1 + modifier.segments) ** 2
    if kind == "SCREW":
        factor = (modifier.render_steps if render else modifier.steps) * modifier.iterations
        return factor, 8 * factor
    if kind == "NODES" and not only_deforms(modifier):
        return _subdivisions(modifier.node_group), math.inf
    if only_deforms(modifier):
        is_slow = getattr(modifier, "iterations", 0) > max(10, MAX_SMOOTHING / (faces + 1))
        return 1, math.inf if is_slow or getattr(modifier, "subsurf_levels", 0) else 1
    return FACTORS.get(kind, (0, math.inf))


def _subdivisions(group: Any) -> float:
    """Return the factor of a tree that only subdivides its input, or else 0."""
    sources = {link.to_socket: link.from_node for link in group.links if not link.is_muted}
    node: Any = next((each for each in group.nodes if getattr(each, "is_active_output", False)), None)
    factor = 1
    for _ in group.nodes:
        node = sources.get(node.inputs[0]) if node else None
        if not node or node.bl_idname not in SUBDIVIDING_NODES or node.mute or node.inputs["Level"].is_linked:
            break
        factor *= 4 ** min(max(node.inputs["Level"].default_value, 0), MAX_NODE_LEVEL)
    return factor if node and node.type == "GROUP_INPUT" else 0


def _voxel_faces(obj: Any, remesh: Any, earlier: list[Any]) -> float:
    if remesh.mode != "VOXEL" or not remesh.voxel_size or obj.type != "MESH":
        return 0
    if not all(each.type in BOUNDED and each.type != "MASK" for each in earlier):
        return 0
    shrinkage = 0.25 if earlier else 1
    return shrinkage * sum(floats(obj.data.polygons, "area", 1)) / remesh.voxel_size**2


def _strands(settings: Any, render: bool) -> float:
    """A particle, or one segment of a hair, counts as a face."""
    shown = settings.child_percent if hasattr(settings, "child_percent") else settings.child_nbr  # Renamed in 4.0.
    children = 0 if settings.child_type == "NONE" else settings.rendered_child_count if render else shown
    segments = 2 ** (settings.render_step if render else settings.display_step) if settings.type == "HAIR" else 1
    return settings.count * (1 + children) * segments
