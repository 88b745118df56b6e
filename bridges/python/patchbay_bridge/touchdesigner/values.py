"""Setting parameters. TouchDesigner turns bad values into others in silence, so each is checked and read back."""

from __future__ import annotations

import functools
import itertools
import json
import math
import posixpath
import re
from typing import Any

from ..errors import Refusal, unknown
from ..request import RAW_PYTHON
from . import forms, limits
from .editing import NetworkBatch, operations
from .health import value_of
from .network import (
    address,
    as_spelled,
    bind_master,
    find_parameter,
    is_button,
    is_quantity,
    mode_of,
    result_of,
    set_mode,
)
from .safety import followers

MAX_BLOCKS = 512
COMPONENTS = ("xyzw", "rgba", "0123", "1234", "wh", "uvw")
TOGGLES = {"true": True, "on": True, "1": True, "1.0": True, "false": False, "off": False, "0": False, "0.0": False}


@operations.declare
def set_(batch: NetworkBatch, node: str, params: dict[str, Any]) -> None:
    set_parameters(batch, batch.touch(node), params)


@operations.declare
def pulse(batch: NetworkBatch, node: str, param: str) -> None:
    par = find_parameter(batch.touch(node), param)
    if not is_button(par):
        buttons = ", ".join(each.name for each in par.owner.pars() if is_button(each)) or "none"
        raise Refusal(f"{address(par)} is not a pulse. That node's pulses: {buttons}.")
    batch.rules.parameter(par)
    batch.on_success(par.pulse)


def set_parameters(batch: NetworkBatch, node: Any, params: dict[str, Any]) -> None:
    pairs = [pair for name, value in params.items() for pair in _spread(batch, node, name, value)]
    # Menus decide what other values mean. An output is aimed before it goes live, and stopped before it is aimed.
    pairs.sort(
        key=lambda pair: (-1 if pair[1] in (False, "off") else 2) if pair[0].name == "active" else not pair[0].isMenu
    )
    for par, value in pairs:
        set_parameter(batch, par, value)


def parameter(batch: NetworkBatch, node: Any, name: str) -> Any:
    """Find a parameter, growing its sequence if it is in a block that does not exist yet."""
    block = re.fullmatch(r"([a-z]+)(\d+)([a-z]\w*)", name, re.ASCII)
    if block and node.par[name] is None:
        first, count = f"{block[1]}0{block[3]}", int(block[2]) + 1
        if node.par[first] is not None and node.par[first].sequence is not None:
            batch.rules.parameter(node.par[first])
            if count > MAX_BLOCKS:
                raise Refusal(f"Patchbay grows a sequence to at most {MAX_BLOCKS} blocks, and {name} needs {count}.")
            before = node.par[first].sequence.numBlocks
            batch.reversibly(
                node,
                lambda n: setattr(n.par[first].sequence, "numBlocks", count),
                lambda n: setattr(n.par[first].sequence, "numBlocks", before),
            )
    return find_parameter(node, name)


def group(batch: NetworkBatch, node: Any, name: str) -> list[Any]:
    """The parameter, or the parts of a group: t is tx, ty and tz."""
    name = as_spelled(node, name)
    first_block = re.sub(r"^([a-z]+)\d+", r"\g<1>0", name)

    def has_part(suffix: str) -> bool:
        return any(node.par[stem + suffix] is not None for stem in (name, first_block))

    if name.isidentifier() and node.par[name] is None:
        for suffixes in COMPONENTS:
            parts = list(itertools.takewhile(has_part, suffixes))
            if len(parts) > 1:
                return [parameter(batch, node, name + each) for each in parts]
    return [parameter(batch, node, name)]


def colour(text: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(text[1:])]


def is_colour(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value))


def _spread(batch: NetworkBatch, node: Any, name: str, value: Any) -> list[tuple[Any, Any]]:
    pars = group(batch, node, name)
    if isinstance(value, str) and value[:1] in "[{" and (not pars[0].isString or value.startswith('{"')):
        try:  # Some clients can only send text.
            value = json.loads(value)
        except ValueError:
            pass
    if len(pars) == 1:
        return [(pars[0], value)]
    value = colour(value) if is_colour(value) else value
    if not isinstance(value, list):
        return [(par, value) for par in pars]
    if len(value) > len(pars) and not pars[-1].name.endswith("b"):  # A colour's alpha has no place in an RGB.
        raise Refusal(f"{node.path}.{name} has {len(pars)} parts, not {len(value)}.")
    return list(zip(pars, value))


def set_parameter(batch: NetworkBatch, par: Any, value: Any) -> None:
    if par.readOnly:
        raise Refusal(f"{address(par)} is read-only.")
    if par.style == "Header":
        raise Refusal(f"{address(par)} is a heading, and holds no value.")
    if par.style == "Sequence":
        raise Refusal(f"{address(par)} is a sequence. It grows when a parameter of a later block is set.")
    if not isinstance(value, dict) or "node" in value:
        _set_constant(batch, par, value)
    elif len(value) == 1 and set(value) < {"expression", "bind"}:
        ((mode, text),) = value.items()
        drive(batch, par, mode, str(text), by_caller=True)
    elif value.get("mode") in ("expression", "bind"):
        stored = par.expr if value["mode"] == "expression" else par.bindExpr
        if not stored:
            raise Refusal(f"{address(par)} has no stored {value['mode']} to go back to.")
        drive(batch, par, value["mode"], stored, by_caller=True)
    elif value.get("mode") in ("constant", "default"):
        batch.rules.parameter(par, par.val)
        batch.record_parameter(par)
        if value["mode"] == "default":  # The other keeps the text, and says by its name that it stops following it.
            _note_replaced(batch, par)
        set_mode(par, "constant")
        if value["mode"] == "default":
            _set_constant(batch, par, par.default)
    else:
        raise Refusal(
            f"{address(par)} takes a value, or an object with one of node, expression, bind and mode "
            f"(constant, default, expression or bind), not {value!r:.100}."
        )
    if par.owner.id not in batch.created:
        batch.after_steps(lambda: _read_back(batch, par))


def _read_back(batch: NetworkBatch, par: Any) -> None:
    if par.valid:
        batch.values.setdefault(par.owner.path, {})[par.name] = value_of(par)


def drive(batch: NetworkBatch, par: Any, mode: str, text: str, by_caller: bool = False) -> None:
    """Give a parameter an expression or a bind. Patchbay's own texts are built from checked parts."""
    batch.rules.parameter(par)
    if by_caller:
        batch.rules.expression(par, text)
    is_checked_form = (by_caller or ".par." in text) and ("*" in text or "%" in text) and forms.is_safe(text)
    if is_checked_form:
        checked_text = text
        limits.check_repeats(par, checked_text)
        batch.after_steps(lambda: limits.check_repeats(par, checked_text) if par.valid else None)
    if by_caller:
        batch.after_steps(lambda: _check_driven(par, mode) if par.valid else None)
    ceiling = batch.rules.ceiling(par)
    if mode == "expression" and not ceiling and not batch.request.allows(RAW_PYTHON):
        ceiling = limits.limit_of(par)
    if ceiling:
        mode, text = "expression", f"min({ceiling}, {text.strip()})" if "#" not in text else str(ceiling)
    _note_replaced(batch, par, text)
    field = "expr" if mode == "expression" else "bindExpr"
    if getattr(par, field) not in (None, "", text):  # It is kept while another mode is on.
        _note_lost(batch, par, mode, getattr(par, field))
    batch.record_parameter(par)
    setattr(par, field, text)
    set_mode(par, mode)
    batch.wrote([(par.owner.id, par.name, text)])
    if limits.limit_of(par):
        batch.after_steps(lambda: _check_size(par))


def _check_size(par: Any) -> None:
    if par.valid:
        limits.check_value(par, _evaluated(par))
        limits.check_product(par)


def _evaluated(par: Any) -> Any:
    try:
        return par.eval()
    except Exception as error:
        raise Refusal(f"The expression of {address(par)} fails: {error}.") from None


def _check_driven(par: Any, mode: str) -> None:
    _evaluated(par)
    if mode == mode_of(par) == "bind" and par.bindMaster is None:
        raise Refusal(f"{par.bindExpr} is nothing that {address(par)} can be bound to.")


def _note_replaced(batch: NetworkBatch, par: Any, new_text: str = "") -> None:
    mode = mode_of(par)
    old = {"constant": "", "expression": par.expr, "bind": par.bindExpr}.get(mode, "a channel")
    if old and old != new_text and par.owner.id not in batch.created:
        batch.outcome.notes.append(f"{address(par)} no longer follows its {mode}: {old:.200}")
        _note_lost(batch, par, mode, old)


def _note_lost(batch: NetworkBatch, par: Any, kind: str, text: str) -> None:
    if par.owner.id not in batch.created and text != par.defaultExpr:
        batch.removes((par.owner.id, par.name, text), f"drop the {kind} {text!r:.60} of {address(par)}")


def _set_constant(batch: NetworkBatch, par: Any, given: Any) -> None:
    if is_button(par):
        raise Refusal(f"{address(par)} is a button. Pulse it instead.")
    seen = {address(par)}
    # As in the parameter dialog, a bound parameter is set through its master.
    while bind_master(par) is not None and address(bind_master(par)) not in seen:
        batch.outcome.notes.append(f"{address(par)} is bound to {address(bind_master(par))}, which was set.")
        par = bind_master(par)
        seen.add(address(par))
    targets = given if isinstance(given, list) else [given]
    if par.isOP and all(isinstance(each, dict) for each in targets):
        _point(batch, par, [batch.node(str(each.get("node"))) for each in targets])
        return
    value = batch.node(str(given["node"])).path if isinstance(given, dict) else checked(par, given)
    batch.rules.parameter(par, value)
    for each in followers(par) if is_quantity(par) else ():
        limits.check_value(each, value)
        if limits.limit_of(each):
            batch.after_steps(functools.partial(limits.check_product, each))
    _note_replaced(batch, par)
    if par.name == "Bodytext":  # An annotation is the artist's writing, as a DAT is.
        if par.val not in (value, par.default):
            _note_lost(batch, par, "text", par.val)
        batch.wrote([(par.owner.id, par.name, value)])
    batch.record_parameter(par)
    if mode_of(par) != "constant":
        set_mode(par, "constant")
    par.val = value
    kept = math.isclose(par.val, value, rel_tol=1e-5, abs_tol=1e-7) if is_quantity(par) else par.val == value
    if not kept and not par.isOP:
        raise Refusal(f"TouchDesigner stored {par.val!r} in {address(par)}, not {value!r}.")
    if par.isOP and value and not re.search(r"[*?\[]", str(value)):
        batch.after_steps(lambda: _check_target(par))


def _check_target(par: Any) -> None:
    if par.valid and not par.evalOPs():
        raise Refusal(f"{address(par)} cannot find {par.val!r}, or it is of the wrong family.")


def _point(batch: NetworkBatch, par: Any, targets: list[Any]) -> None:
    batch.rules.parameter(par)
    if par.owner.type == "select" and not par.owner.isCOMP and par.name.rstrip("s") == par.owner.family.lower():
        targets = [result_of(each, par.owner.family) for each in targets]
    here = par.owner.path
    around = posixpath.dirname(here)

    def relative(path: str) -> str:
        if path.startswith(here + "/"):
            return "./" + posixpath.relpath(path, here)
        return {here: ".", around: ".."}.get(path) or posixpath.relpath(path, around)

    paths = [each.path for each in targets]
    _note_replaced(batch, par)
    batch.record_parameter(par)
    set_mode(par, "constant")
    # Relative paths survive a copy of the component. Absolute ones are the way out if they do not resolve.
    for spelling in (map(relative, paths), paths):
        par.val = " ".join(spelling)
        if sorted(each.path for each in par.evalOPs()) == sorted(set(paths)):
            return
    raise Refusal(f"{address(par)} does not take {' '.join(paths)}.")


def checked(par: Any, value: Any) -> Any:
    """Return the value as the parameter stores it, or refuse it."""
    if isinstance(value, (list, dict)) or value is None:
        raise Refusal(f"{address(par)} takes one value, not {value!r:.100}.")
    if par.isToggle:
        if str(value).lower() not in TOGGLES:
            raise Refusal(f"{address(par)} is true or false, not {value!r:.100}.")
        return TOGGLES[str(value).lower()]
    if is_quantity(par):
        return _number(par, value)
    if par.style == "Menu" and par.menuNames:
        return _menu_name(par, value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _number(par: Any, value: Any) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refusal(f'{address(par)} takes a number, or {{"expression": "…"}}, not {value!r:.100}.')
    if par.isInt and not number.is_integer():
        raise Refusal(f"{address(par)} takes a whole number, not {value}.")
    if par.clampMin and number < par.min:
        raise Refusal(f"{address(par)} must be at least {par.min:g}, not {value}.")
    if par.clampMax and number > par.max:
        raise Refusal(f"{address(par)} must be at most {par.max:g}, not {value}.")
    return int(number) if par.isInt else number


def _menu_name(par: Any, value: Any) -> str:
    names = list(par.menuNames)
    spelled = ("on" if value else "off") if isinstance(value, bool) else str(value).lower()
    for spellings in (names, par.menuLabels):
        for name, spelling in zip(names, spellings):
            if spelling.lower() == spelled:
                return str(name)
    if type(value) is int and 0 <= value < len(names):
        return str(names[value])
    raise unknown(f"choice of {address(par)} named", str(value), names)
