"""Gizmos and plug-ins that the artist has installed. No tool can write to the folders that they come from."""

from __future__ import annotations

import os

import nuke

from ..request import INSTALLED_TOOLS, Request
from . import allowed

# Not .py or .tcl: Nuke would also run init.py as the class init.
_EXTENSIONS = (".gizmo", ".gznc", ".gzind", ".so", ".dylib", ".dll")


def _file_of(kind: str) -> str:
    paths = (os.path.join(folder, kind + extension) for folder in nuke.pluginPath() for extension in _EXTENSIONS)
    return next(map(os.path.abspath, filter(os.path.isfile, paths)), "")


def is_installed(kind: str) -> bool:
    loaded = nuke.nodeTypes() if hasattr(nuke, "nodeTypes") else ()
    return kind not in allowed.CODE_CLASSES and (kind in loaded or bool(_file_of(kind)))


def is_admitted(request: Request, kind: str) -> bool:
    return is_installed(kind) and (request.has(INSTALLED_TOOLS) or request.trusts(_file_of(kind)))
