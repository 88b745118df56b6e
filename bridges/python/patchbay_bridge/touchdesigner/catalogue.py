"""An operator type's parameters, menus and help, from the artist's own TouchDesigner."""

from __future__ import annotations

import json
import os
import re
from typing import Any

import td

from ..request import READ_ONLY, SAFE, Request
from . import allowed
from .network import find_type
from .reading import describe_parameter
from .registry import methods

# Making any other type can raise a camera prompt or leave a socket open, even with cooking off.
HARMLESS_CODE = re.compile(r"script[A-Z]+|[a-z]*executeDAT|evaluateDAT|expressionCHOP|replicatorCOMP|glsl[a-z]*[A-Z]+")


@methods.needing(READ_ONLY)
def describe_type(request: Request, type: str) -> dict[str, Any]:
    kind = find_type(type)
    name = kind.__name__
    shipped = _shipped_help(name)
    notes = shipped.get("parameters", {})
    described = {"type": name, "summary": shipped.get("summary", ""), "safe": name in allowed.TYPES}
    described["captures"] = name in allowed.CAPTURING
    if not request.allows(SAFE) or (name not in allowed.COMPUTING and not HARMLESS_CODE.fullmatch(name)):
        parameters = [
            {"name": key, "label": each.get("label"), "style": each.get("parType"), "help": each.get("summary")}
            for key, each in notes.items()
        ]
        return {**described, "parameters": parameters, "partial": True}
    # Outside an undo block this leaves no trace.
    scratch = td.root.create(td.baseCOMP, "patchbay_scratch")
    try:
        scratch.allowCooking = False
        node = scratch.create(kind)
        parameters = [
            {"help": notes.get(par.tupletName, {}).get("summary"), **describe_parameter(par)}
            for par in node.pars()
            if par.name != "pageindex"
        ]
        return {**described, "parameters": parameters, "min_inputs": node.minInputs, "max_inputs": node.maxInputs}
    finally:
        scratch.destroy()


def _shipped_help(op_type: str) -> dict[str, Any]:
    try:
        with open(os.path.join(td.app.configFolder, "TDParameterHelp.json"), "rb") as file:
            families = json.load(file)["help"].values()
        return next((family[op_type] for family in families if op_type in family), {})
    except (OSError, ValueError, KeyError):
        return {}
