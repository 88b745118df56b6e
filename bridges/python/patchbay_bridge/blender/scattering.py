"""Standing copies of an object at random on a surface."""

from __future__ import annotations

import array
import bisect
import collections
import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from mathutils import Matrix, Quaternion, Vector

from ..errors import Refusal
from .editing import operations
from .geometry import dense_evaluated, even_scale, exact_bounds, floats, parent_space, parts, visible_mesh, world_matrix
from .journal import Edit
from .objects import collection_named, copy_family, placing_copy, refuse_if_too_many
from .surfaces import triangle_corners

TRIES_PER_COPY = 30
# After this many steep triangles in a row, it is quicker to look at them all.
MAX_STEEP_RUN = 200


@operations.declare
def scatter(
    edit: Edit,
    object: str,
    on: str,
    count: int,
    seed: int = 0,
    min_distance: float = 0,
    scale_range: Sequence[float] = (1, 1),
    align: bool = False,
    max_slope: float = math.pi / 3,
    collection: str = "",
) -> None:
    source = edit.one(object)
    members = edit.family(source)
    refuse_if_too_many(edit, count * len(members))
    ground = Ground(member for member in edit.family(edit.one(on)) if member not in members)
    home = collection_named(edit, collection or f"{source.name} scatter")
    # The source as it stands, with the point under its origin at zero.
    standing = world_matrix(source)
    box = exact_bounds(members)
    standing.translation = (0, 0, standing.translation.z - box[0].z if box else 0)
    into_parent = parent_space(source).inverted_safe()
    chance = random.Random(seed)
    spots = list(itertools.islice(_spots(ground, chance, count, min_distance, max_slope), count))
    for point, normal in spots:
        tilt = Vector((0, 0, 1)).rotation_difference(normal) if align else Quaternion()
        turn = tilt @ Quaternion((0, 0, 1), chance.uniform(0, math.tau))
        placement = Matrix.LocRotScale(point, turn, [chance.uniform(*scale_range)] * 3)
        copy = copy_family(edit, members, True, home)[0]
        with placing_copy(edit, copy):
            copy.matrix_basis = into_parent @ placement @ standing
    if len(spots) < count:
        edit.warn(f"Only {len(spots)} of {count} copies fit on {on} at that min_distance.")


def _triangles(obj: Any, matrix: Any) -> tuple[Callable[[int], list[Any]], array.array[float]]:
    """Return what gives the corners of each of an object's triangles, and their areas."""
    if (scale := even_scale(matrix.to_3x3())) and (dense := dense_evaluated(obj)):  # Then it need not be copied.
        dense.data.calc_loop_triangles()
        triangles, vertices = dense.data.loop_triangles, dense.data.vertices
        areas = floats(triangles, "area", 1)
        areas = areas if math.isclose(scale, 1, rel_tol=1e-4) else array.array("f", map((scale**2).__mul__, areas))
        return lambda number: [matrix @ vertices[i].co for i in triangles[number].vertices], areas
    with visible_mesh(obj) as mesh:
        if not mesh:
            return lambda _: [], array.array("f")
        mesh.transform(matrix)
        numbers, corners = floats(mesh.vertices, "co", 3), triangle_corners(mesh)
        areas = floats(mesh.loop_triangles, "area", 1)
    return lambda number: [Vector(numbers[3 * i : 3 * i + 3]) for i in corners[3 * number : 3 * number + 3]], areas


class Ground:
    """The triangles of some objects in the world, of which only those that are drawn by lot are looked at."""

    def __init__(self, objects: Iterable[Any]) -> None:
        # For each mesh: its first triangle's number, what gives a triangle's corners, and whether it is mirrored.
        self._meshes: list[tuple[int, Callable[[int], list[Any]], bool]] = []
        self._areas = array.array("f")
        for part, matrix in (each for obj in objects for each in parts(obj, world_matrix(obj))):
            corners, areas = _triangles(part, matrix)
            self._meshes.append((len(self._areas), corners, matrix.is_negative))
            self._areas += areas

    def _triangle(self, number: int) -> tuple[Any, Any, Any]:
        """Return a corner and the two sides from it."""
        first, corners, mirrored = self._meshes[bisect.bisect(self._meshes, number, key=lambda mesh: mesh[0]) - 1]
        a, b, c = corners(number - first)[:: -1 if mirrored else 1]
        return a, b - a, c - a

    def draw(self, chance: random.Random, max_slope: float) -> Iterator[tuple[Any, Any, Any]]:
        """Yield triangles that are not too steep, each as often as its area says."""

        def is_gentle(_: Any, one: Any, other: Any) -> bool:
            return one.cross(other).angle((0, 0, 1), math.inf) <= max_slope + 1e-4

        numbers: Sequence[int] = range(len(self._areas))
        totals, steep = array.array("d", itertools.accumulate(self._areas)), 0
        while totals and totals[-1]:
            triangle = self._triangle(chance.choices(numbers, cum_weights=totals)[0])
            steep = 0 if is_gentle(*triangle) else steep + 1
            if not steep:
                yield triangle
            elif steep == MAX_STEEP_RUN:
                numbers = [number for number in numbers if is_gentle(*self._triangle(number))]
                totals = array.array("d", itertools.accumulate(self._areas[number] for number in numbers))
        raise Refusal("That surface has no face that looks up. A max_slope of 3.1416 takes every face.")


def _spots(ground: Ground, chance: random.Random, count: int, apart: float, max_slope: float) -> Iterator[Any]:
    """Yield evenly likely points with their normals."""
    taken: dict[tuple[int, ...], list[Any]] = collections.defaultdict(list)
    for corner, one, other in itertools.islice(ground.draw(chance, max_slope), count * TRIES_PER_COPY):
        u, v = chance.random(), chance.random()
        point = corner + (one * u + other * v if u + v <= 1 else one * (1 - u) + other * (1 - v))
        if apart:
            cell = tuple(math.floor(number / apart) for number in point)
            around = itertools.product(*(range(number - 1, number + 2) for number in cell))
            if any((point - near).length < apart for key in around for near in taken.get(key, ())):
                continue
            taken[cell].append(point)
        yield point, one.cross(other).normalized()
