"""The numbers that would freeze TouchDesigner or fill its memory. Each limit is far above real use."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from ..errors import Refusal
from .network import address

MAX_ELEMENTS = 100_000_000
# A cell may become text at any time, so it is multiplied by no whole number above this.
MAX_REPEATS = 10_000
MAX_RATE = 1000
MAX_FRAME = 100_000_000


def _each(limit: int, names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), limit)


BY_NAME = {
    **_each(32_768, "resolutionw resolutionh shadowresolution1 shadowresolution2 resx resy resz"),
    **_each(100_000, "rows cols cachesize ncy divs divsu divsv divsx divsy divsz divisions segs numchannels"),
    **_each(MAX_ELEMENTS, "numinstances numpoints maxparticles numelems"),
    **_each(10_000_000, "birthrate birth resampledivs"),
    **_each(1024, "npasses passes filtersamples searchsteps samplesteps numbounces levelofdetail"),
    **_each(64, "harmon generations"),
}
BY_TYPE = {
    ("sphereSOP", "freq"): 1000,
    ("spherePOP", "freq"): 1000,
    ("subdivideSOP", "iterations"): 8,
    ("subdividePOP", "iterations"): 10,
    ("patternCHOP", "length"): MAX_ELEMENTS,
    ("trailCHOP", "wlength"): 1_000_000,
}
# What these make grows with their product.
PRODUCTS = {("rows", "cols"): 25_000_000, ("divsx", "divsy", "divsz"): 25_000_000, ("resx", "resy", "resz"): 1 << 30}


def limit_of(par: Any) -> int | None:
    if par.owner.family == "CHOP" and par.name in ("end", "rate"):  # Together they give its samples.
        return 1_000_000
    return BY_TYPE.get((par.owner.OPType, par.name)) or BY_NAME.get(par.name)


def check_value(par: Any, value: Any) -> None:
    limit = limit_of(par)
    if limit and isinstance(value, (int, float)) and value > limit:
        raise Refusal(f"{address(par)} at {value:g} could freeze TouchDesigner. Patchbay sets it to {limit:,} at most.")


def check_product(par: Any) -> None:
    """Call once all steps are made, since they may lower one factor after raising another."""
    for names, limit in PRODUCTS.items():
        if par.name in names and par.valid and all(par.owner.par[name] is not None for name in names):
            product = 1
            with contextlib.suppress(Exception):  # The artist's own expression may be broken.
                for name in names:
                    product *= par.owner.par[name].eval()
            if product > limit:
                raise Refusal(
                    f"{' × '.join(names)} of {par.owner.path} would be {product:,}, which could freeze TouchDesigner. "
                    f"Patchbay keeps it to {limit:,}."
                )


def check_repeats(par: Any, expression: str) -> None:
    """Refuse an expression of the checked forms in which Python would repeat or pad a text."""
    for node in ast.walk(ast.parse(expression.strip(), mode="eval")):
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Mult, ast.Mod)):
            for one, other in ((node.left, node.right), (node.right, node.left))[: 1 + isinstance(node.op, ast.Mult)]:
                is_bounded = _is_small(other) and not _has_product(one)
                if _has_text(par.owner, one, False) or _has_text(par.owner, one, True) and not is_bounded:
                    raise Refusal(
                        f"The expression of {address(par)} multiplies what may be text, which Python would repeat "
                        "until memory is full. Put float() around it, or use .menuIndex for a menu."
                    )


def _has_product(node: Any) -> bool:
    """Whether a cell in it may have been repeated already."""
    products = (each for each in ast.walk(node) if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Mult))
    return any(not isinstance(_number(each.left) or _number(each.right), float) for each in products)


def _number(node: Any) -> Any:
    with contextlib.suppress(ValueError):
        return ast.literal_eval(node)
    return None


def _is_small(node: Any) -> bool:
    """A fraction cannot repeat a text at all."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") == "float"
    number = _number(node)
    return isinstance(number, float) or isinstance(number, int) and abs(number) <= MAX_REPEATS


def _has_text(owner: Any, node: Any, cells: bool) -> bool:
    """Whether its value may be a text parameter's or, if asked, a table cell's."""
    if isinstance(node, ast.Subscript):
        return cells and isinstance(getattr(node.slice, "value", node.slice), ast.Tuple)
    if isinstance(node, ast.Attribute):
        return getattr(node.value, "attr", "") == "par" and _is_text_parameter(owner, node)
    if isinstance(node, ast.Call):
        if getattr(node.func, "attr", "") == "eval":
            return _has_text(owner, getattr(node.func, "value", None), cells)
        passes_on = getattr(node.func, "id", "") in ("min", "max") or getattr(node.func, "attr", "") == "clamp"
        return passes_on and any(_has_text(owner, each, cells) for each in node.args)
    if isinstance(node, ast.BinOp):
        keeps_text = isinstance(node.op, (ast.Add, ast.Mult, ast.Mod))
        return keeps_text and any(_has_text(owner, each, cells) for each in (node.left, node.right))
    if isinstance(node, ast.IfExp):
        return _has_text(owner, node.body, cells) or _has_text(owner, node.orelse, cells)
    return isinstance(node, ast.BoolOp) and any(_has_text(owner, each, cells) for each in node.values)


def _is_text_parameter(owner: Any, node: Any) -> bool:
    """The checked forms name a parameter only through me, op and parent."""
    names = {"__builtins__": {}, "me": owner, "parent": owner.parent, "op": (owner.parent() or owner).op}
    try:
        par = eval(compile(ast.Expression(node), "<expression>", "eval"), names)
    except Exception:  # A later step may make it, and it is then checked again.
        return False
    return bool(par.isString and not par.isOP or par.style in ("Menu", "Python"))
