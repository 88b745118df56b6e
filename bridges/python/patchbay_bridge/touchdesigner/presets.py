"""Presets and cues: named values of a component's parameters, stored in it as plain data."""

from __future__ import annotations

import time
from typing import Any

from ..errors import Refusal, unknown
from ..request import READ_ONLY, Request
from . import tasks
from .editing import NetworkBatch, operations
from .network import address, bind_master, find_network, find_parameter, is_button, is_quantity, mode_of, of_family
from .registry import methods
from .values import set_parameter

# The fade that is running on each component.
_fades: dict[str, int] = {}


def _stored(component: Any, bank: str) -> dict[str, Any]:
    return dict(component.fetch("patchbay_" + bank, {}, search=False))


def _store(batch: NetworkBatch, component: Any, bank: str, entries: dict[str, Any]) -> None:
    batch.rules.arrange(component)
    key, before = "patchbay_" + bank, _stored(component, bank)
    for name, entry in before.items() if bank != "last" else ():
        if entries.get(name) != entry:
            verb = "overwrite" if name in entries else "delete"
            batch.removes(
                (component.id, bank, name, repr(entry)), f"{verb} the {bank[:-1]} {name!r} of {component.path}"
            )
    batch.wrote((component.id, bank, name, repr(entry)) for name, entry in entries.items() if before.get(name) != entry)
    batch.changed[component.id] = component
    was_stored = key in component.storage
    batch.reversibly(
        component,
        lambda node: node.store(key, entries),
        lambda node: node.store(key, before) if was_stored else node.unstore(key),
    )


def _parameter(component: Any, where: str) -> Any:
    """Gain is the component's own, and blur1.size that of a node inside it."""
    path, _, name = where.rpartition(".")
    node = component.op(path) if path else component
    if node is None:
        raise Refusal(f"{component.path} has no {path}.")
    return find_parameter(node, name)


@methods.needing(READ_ONLY)
def presets(request: Request, path: str, bank: str) -> dict[str, Any]:
    component = find_network(path)
    entries = [{"name": name, **entry} for name, entry in _stored(component, bank).items()]
    return {"path": component.path, "entries": entries, "last": _stored(component, "last").get(bank, "")}


@operations.declare
def store_preset(
    batch: NetworkBatch, node: str, bank: str, name: str, parameters: list[str] | None = None, seconds: float = 0
) -> None:
    component = of_family(batch.node(node), "COMP")
    controls = [par.name for par in component.customPars if mode_of(par) == "constant"]
    pars = {where: _parameter(component, where) for where in parameters or controls}
    values = {
        where: par.val if par.isOP else par.eval()
        for where, par in pars.items()
        if (par.isNumber or par.isToggle or par.isMenu or par.isString) and not par.password and not is_button(par)
    }
    if not values:
        raise Refusal(f"{component.path} has no controls to store. Add some, or name parameters such as blur1.size.")
    _store(batch, component, bank, {**_stored(component, bank), name: {"values": values, "seconds": seconds}})
    batch.values[component.path] = dict(values)  # Later steps write to it.


def _entry(component: Any, bank: str, name: str) -> dict[str, Any]:
    entries = _stored(component, bank)
    if name not in entries:
        raise unknown(f"{bank[:-1]} of {component.path} named", name, entries)
    return entries[name]


@operations.declare
def delete_preset(batch: NetworkBatch, node: str, bank: str, name: str) -> None:
    component = of_family(batch.node(node), "COMP")
    _entry(component, bank, name)
    _store(batch, component, bank, {key: each for key, each in _stored(component, bank).items() if key != name})


@operations.declare
def recall_preset(batch: NetworkBatch, node: str, bank: str, name: str, seconds: float | None = None) -> None:
    component = of_family(batch.touch(node), "COMP")
    entry = _entry(component, bank, name)
    seconds = entry["seconds"] if seconds is None else seconds
    moves = []
    for where, value in entry["values"].items():
        try:
            par = _parameter(component, where)
        except Refusal:
            batch.outcome.notes.append(f"{where} is gone, and was left out.")
            continue
        par = par if bind_master(par) is None else bind_master(par)
        if mode_of(par) != "constant":
            batch.outcome.notes.append(f"{address(par)} is driven by something else, and was left alone.")
            continue
        if is_quantity(par) and seconds > 0:
            moves.append((par, par.eval(), value))
        set_parameter(batch, par, value)
    _store(batch, component, "last", {**_stored(component, "last"), bank: name})

    def fade() -> None:
        tasks.end(_fades.pop(component.path, 0))
        if moves:
            _fades[component.path] = tasks.begin(_fade(moves, float(seconds or 0)))

    batch.on_success(fade)


def _fade(moves: list[tuple[Any, float, float]], seconds: float) -> tasks.Work:
    """The batch has set and checked the end values. These steps in between stay out of the undo history."""
    started, fraction = time.monotonic(), 0.0
    written = {address(par): par.val for par, _, _ in moves}
    while True:
        eased = fraction * fraction * (3 - 2 * fraction)
        # A parameter that the artist has taken over meanwhile is theirs.
        moves = [move for move in moves if move[0].valid and move[0].val == written.get(address(move[0]))]
        for par, start, end in moves:
            value = end if fraction == 1 else start + (end - start) * eased
            par.val = round(value) if par.isInt else value
            written[address(par)] = par.val
        if fraction == 1:
            return
        yield fraction
        fraction = min(1.0, (time.monotonic() - started) / seconds)
