"""Inputs that capture and outputs that are live. Loading, undoing or going back can start them without naming them."""

from __future__ import annotations

import collections
from typing import Any, Hashable, Iterable

import td

from ..graph_batch import listed
from ..request import ARTIST, Request
from . import allowed
from .network import mode_of, parameters_among, set_mode, walk
from .safety import Rules, capture_need

DEVICES = allowed.CAPTURING | allowed.REACHING_OUT
# These say which device, sender or address it is.
ENDPOINT = ("device", "port", "netaddress", "url", "name", "sendername", "source", "display")


def _value(par: Any) -> Any:
    try:
        return par.eval()
    except Exception:  # The artist's own expression is broken, so it may be anything.
        return par.expr


def _is_running(node: Any) -> bool:
    if node.bypass or node.lock or not (node.par["active"] is None or _value(node.par.active)):
        return False
    while node is not None and node.allowCooking:
        node = node.parent()
    return node is None


def _running(nodes: Iterable[Any]) -> list[Any]:
    return [node for node in nodes if node.OPType in DEVICES and _is_running(node)]


def _endpoint(node: Any) -> Hashable:
    return (node.OPType, *(str(_value(par)) for par in parameters_among(node, ENDPOINT)))


class Running:
    """What runs in the project at one moment."""

    def __init__(self) -> None:
        self._endpoints = {node.path: _endpoint(node) for node in _running(walk(td.root))}

    def started_since(self) -> list[Any]:
        """Ask within the same frame, before anything has cooked. One that was only renamed has not started."""
        now = [(node, _endpoint(node)) for node in _running(walk(td.root))]
        spare, started = collections.Counter(self._endpoints.values()), []
        for node, endpoint in sorted(now, key=lambda each: self._endpoints.get(each[0].path) != each[1]):
            spare[endpoint] -= 1
            started += [node] * (spare[endpoint] < 0)
        return started


def _named(nodes: list[Any]) -> str:
    return listed([f"{node.path} ({node.OPType})" for node in nodes])


def _switch_off(node: Any) -> None:
    set_mode(node.par.active, "constant")  # Otherwise the value would go to its master.
    node.par.active.val = False


def silence(nodes: Iterable[Any]) -> list[str]:
    """Switch off the outputs among new operators, and return a note of those that were on or driven."""
    outputs = [node for node in nodes if node.OPType in allowed.REACHING_OUT]
    live = [node for node in outputs if mode_of(node.par.active) != "constant" or node.par.active.eval()]
    for node in live:
        _switch_off(node)
    return [f"Outputs are made switched off: {_named(live)}. Setting active starts one."] * bool(live)


def admit(request: Request, started: list[Any]) -> list[str]:
    """Refuse if any captures without the artist's word. Return notes that name what has started."""
    if request.caller != ARTIST:
        Rules(request).capture(node.OPType for node in started)
    kinds = (("Now capturing", allowed.CAPTURING), ("Now live, reaching outside TouchDesigner", allowed.REACHING_OUT))
    groups = [(words, [node for node in started if node.OPType in types]) for words, types in kinds]
    return [f"{words}: {_named(nodes)}." for words, nodes in groups if nodes]


def admit_loaded(request: Request, loaded: list[Any]) -> list[str]:
    """Like admit, but what has a switch is switched off instead, so that the rest of the work still comes back."""
    unasked = [
        node
        for node in _running(loaded)
        if node.OPType in allowed.CAPTURING and node.par["active"] is not None and not _may_capture(request, node)
    ]
    for node in unasked:
        _switch_off(node)
    note = f"Switched off, since capturing needs the artist's word: {_named(unasked)}. Setting active asks for it."
    return [note] * bool(unasked) + admit(request, _running(loaded))


def _may_capture(request: Request, node: Any) -> bool:
    grant, _, subject = capture_need(node.OPType)
    return request.caller == ARTIST or request.has(grant, subject)
