"""Surfaces in the world: how high they are at a point, and where their peaks are."""

from __future__ import annotations

import array
import collections
import functools
import itertools
import math
import statistics
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from .geometry import Box, box_around, box_corners, dense_evaluated, floats, integers, parts, visible_mesh, world_matrix

# The x and y of the lowest and the highest corner.
Area = tuple[list[float], list[float]]

# Rays for each pair of shapes: from the nearest vertices of both, and on a grid for edges that cross.
VERTEX_RAYS = 1500
GRID_RAYS = 16
# A dense mesh is searched for peaks from these heights above each ray's hit, in widths of the grid's cells.
LOOKOUTS = (0.5, 2, 8)


def grid(area: Area) -> Iterator[tuple[float, float]]:
    low, high = area
    for u, v in itertools.product([(step + 0.5) / GRID_RAYS for step in range(GRID_RAYS)], repeat=2):
        yield low[0] + (high[0] - low[0]) * u, low[1] + (high[1] - low[1]) * v


def overlap(one: Any, other: Any) -> Area | None:
    """Return where two boxes overlap as seen from above. Neighbours that only touch do not."""
    margin = 1e-5
    low = [max(one[0][axis], other[0][axis] + margin) for axis in (0, 1)]
    high = [min(one[1][axis], other[1][axis] - margin) for axis in (0, 1)]
    return (low, high) if low[0] <= high[0] and low[1] <= high[1] else None


def triangle_corners(mesh: Any) -> array.array[int]:
    mesh.calc_loop_triangles()
    return integers(mesh.loop_triangles, "vertices", 3)


class Copied:
    """One mesh, copied into the world."""

    def __init__(self, obj: Any, matrix: Any) -> None:
        self._obj = obj
        with visible_mesh(obj) as mesh:
            if mesh:
                mesh.transform(matrix)
            self._numbers = floats(mesh.vertices, "co", 3) if mesh else array.array("f")
        self.box = box_around(self._numbers)

    @functools.cached_property
    def _tree(self) -> Any:
        with visible_mesh(self._obj) as mesh:
            points, triangles = _threes(self._numbers), _threes(triangle_corners(mesh))
        return BVHTree.FromPolygons(points, triangles, all_triangles=True) if triangles else None

    def height(self, x: float, y: float, start: float, direction: int) -> float | None:
        hit = self._tree and self._tree.ray_cast((x, y, start), (0, 0, direction))[0]
        return None if hit is None else hit.z

    def peaks(self, area: Area, start: float, direction: int) -> list[Any]:
        (left, front), (right, back) = area
        xs, ys, zs = (self._numbers[axis::3] for axis in range(3))
        inside = [i for i, x in enumerate(xs) if left <= x <= right and front <= ys[i] <= back]
        inside.sort(key=zs.__getitem__, reverse=direction < 0)
        chosen = inside[:VERTEX_RAYS] + inside[VERTEX_RAYS :: len(inside) // VERTEX_RAYS + 1]
        return [(xs[i], ys[i], zs[i]) for i in chosen]


def _threes(numbers: array.array[Any]) -> list[Any]:
    return list(zip(*[iter(numbers)] * 3, strict=True))


class Dense:
    """One mesh, reached through the search tree that Blender keeps for it. Its box may be too large."""

    def __init__(self, obj: Any, evaluated: Any, matrix: Any) -> None:
        self._obj, self._matrix, self._inverse = obj, matrix, matrix.inverted_safe()
        self._graph = bpy.context.evaluated_depsgraph_get()
        self.box = box_around(box_corners(evaluated, matrix))

    def _cast(self, x: float, y: float, start: float, direction: int) -> tuple[Any, int] | None:
        along = self._inverse.to_3x3() @ Vector((0, 0, direction))
        found, point, _, face = self._obj.ray_cast(self._inverse @ Vector((x, y, start)), along, depsgraph=self._graph)
        return (self._matrix @ point, face) if found else None

    def height(self, x: float, y: float, start: float, direction: int) -> float | None:
        hit = self._cast(x, y, start, direction)
        return hit[0].z if hit else None

    def peaks(self, area: Area, start: float, direction: int) -> list[Any]:
        """A peak that is thin enough to stand between rays is still the nearest thing to a point above them."""
        (left, front), (right, back) = area
        cell = max(right - left, back - front) / GRID_RAYS
        faces = set()
        for point, face in filter(None, (self._cast(x, y, start, direction) for x, y in grid(area))):
            faces.add(face)
            for rise in LOOKOUTS:
                lookout = self._inverse @ (point - Vector((0, 0, direction * rise * cell)))
                faces.add(self._obj.closest_point_on_mesh(lookout, depsgraph=self._graph)[3])
        mesh = self._obj.evaluated_get(self._graph).data
        corners = {index for face in faces for index in mesh.polygons[face].vertices}
        points = (self._matrix @ mesh.vertices[index].co for index in corners)
        return [point for point in points if left <= point.x <= right and front <= point.y <= back]


class Surface:
    """Some objects, with what they instance."""

    def __init__(self, objects: Iterable[Any], at_rest: bool) -> None:
        """One at rest may be asked many times, which repays Blender's search tree."""
        pieces = (
            Dense(part, evaluated, matrix) if at_rest and (evaluated := dense_evaluated(part)) else Copied(part, matrix)
            for obj in objects
            for part, matrix in parts(obj, world_matrix(obj))
        )
        self._pieces = [(piece, piece.box) for piece in pieces if piece.box]
        self.box = box_around(array.array("f", (n for _, box in self._pieces for corner in box for n in corner)))

    def height(self, x: float, y: float, start: float, direction: int) -> float | None:
        """Return the height at which a ray up (1) or down (-1) first meets the surface."""
        near = (piece for piece, (low, high) in self._pieces if low.x <= x <= high.x and low.y <= y <= high.y)
        heights = [z for piece in near if (z := piece.height(x, y, start, direction)) is not None]
        return (min if direction > 0 else max)(heights, default=None)

    def peaks(self, area: Area, start: float, direction: int) -> list[Any]:
        """Return vertices within an area, first those that rays up (1) or down (-1) would meet first."""
        points = [point for piece, _ in self._pieces for point in piece.peaks(area, start, direction)]
        return sorted(points, key=lambda point: point[2] * direction)


class Footprints:
    """Objects' boxes as seen from above, filed by where they are."""

    MAX_CELLS = 64

    def __init__(self, boxes: dict[Any, Box], searches: int) -> None:
        self._boxes: dict[Any, Box] = {}
        self._cells: dict[Any, list[Any]] = collections.defaultdict(list)
        widths = [max(high[0] - low[0], high[1] - low[1]) for low, high in boxes.values()] if searches > 20 else ()
        # With none, all are filed together: a few searches do not repay more.
        self._cell = 2 * statistics.median(widths) if widths else 0
        for obj, box in boxes.items():
            self.add(obj, box)

    def _cells_of(self, box: Box) -> list[Any]:
        """Return none for a box that is too large to file."""
        if not self._cell or not all(map(math.isfinite, (*box[0], *box[1]))):
            return []
        xs, ys = (range(int(box[0][axis] // self._cell), int(box[1][axis] // self._cell) + 1) for axis in (0, 1))
        return list(itertools.product(xs, ys)) if (xs.stop - xs.start) * (ys.stop - ys.start) <= self.MAX_CELLS else []

    def add(self, obj: Any, box: Box) -> None:
        self._boxes[obj] = box
        for cell in self._cells_of(box) or [None]:
            self._cells[cell].append(obj)

    def under(self, box: Box) -> list[Any]:
        (left, front, _), (right, back, _) = box
        cells = self._cells_of(box)
        near = {obj: self._boxes[obj] for cell in (None, *cells) for obj in self._cells[cell]} if cells else self._boxes
        return [
            obj
            for obj, (low, high) in near.items()
            if low[0] <= right and left <= high[0] and low[1] <= back and front <= high[1]
        ]
