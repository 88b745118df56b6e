"""Importing this declares every method and operation that reads or builds a scene."""

from . import (  # noqa: F401
    animation,
    deleting,
    lookup,
    meshes,
    nodes,
    objects,
    placing,
    rehearsing,
    scattering,
    scene,
    settings,
    shading,
    stacks,
    taking_back,
)
