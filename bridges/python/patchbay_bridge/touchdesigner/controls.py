"""Batch operations that keep a parameter moving: controls, links and keyframes."""

from __future__ import annotations

import re
from typing import Any, Sequence

from ..errors import Refusal, unknown
from ..expressions import translate
from . import forms
from .editing import NetworkBatch, operations
from .network import address, find_parameter, is_button, is_quantity, of_family, result_of, with_article
from .values import checked, colour, drive, group, is_colour, parameter, set_parameter

MAX_KEYS = 100
STYLES = {"number": "Float", "integer": "Int", "toggle": "Toggle", "choice": "Menu", "pulse": "Pulse"}
STYLES.update(color="RGB", vector="XYZ", text="Str", file="File", node="OP")
# The artist's own controls of these styles serve for a type too.
ALIKE = {"color": ("RGBA",), "vector": ("XY", "XYZW", "UV", "UVW", "WH"), "text": ("StrMenu", "Folder")}
ALIKE.update(file=("FileSave",), pulse=("Momentary",))
GROUPS = ("RGB", "RGBA", "XY", "XYZ", "XYZW")
EASINGS = {
    "constant": "({t} >= {end})",
    "linear": "{ramp}",
    "smooth": "(0.5 - 0.5 * math.cos(math.pi * {ramp}))",
    "ease_in": "{ramp} ** 2",
    "ease_out": "(1 - (1 - {ramp}) ** 2)",
}


def control_name(name: str) -> str:
    """TouchDesigner wants a capital, then only small letters and digits."""
    spelled = re.sub(r"[^A-Za-z0-9]", "", name).capitalize()
    if not spelled[:1].isalpha():
        raise Refusal(f"A control's name starts with a letter from A to Z, unlike {name!r}.")
    return spelled


def _parts(node: Any, name: str) -> list[Any]:
    return [par for par in node.customPars if par.tupletName == name]


def _style(parts: list[Any]) -> str:
    """The 2025 builds report RGBA for RGB too, and XYZW for XY and XYZ."""
    style = str(parts[0].style)
    return "OP" if parts[0].isOP else style[: len(parts)] if style in GROUPS else style


@operations.declare
def expose(batch: NetworkBatch, node: str, control: dict[str, Any], targets: Sequence[dict[str, Any]] = ()) -> None:
    owner = batch.touch(node)
    if not owner.OPType.startswith("script"):
        of_family(owner, "COMP")
    batch.rules.alter(owner)
    name, kind, value = control_name(control["name"]), control["type"], control.get("value")
    if kind not in STYLES:
        raise unknown("control type", kind, STYLES)
    if kind == "choice" and not control.get("choices"):
        raise Refusal(f"The menu {name} needs choices.")
    if control.get("min", float("-inf")) >= control.get("max", float("inf")):
        raise Refusal(f"The min of {name} must be below its max.")
    value = colour(str(value)) if kind == "color" and is_colour(value) else value
    size = len(value) if isinstance(value, list) else 0
    existing = _parts(owner, name)
    if not existing:
        style = {("color", 4): "RGBA", ("vector", 2): "XY", ("vector", 4): "XYZW"}.get((kind, size), STYLES[kind])
        _add(batch, owner, name, style, control)
    elif _style(existing) in (STYLES[kind], *ALIKE.get(kind, ())):
        batch.outcome.notes.append(f"{owner.path} already had {name}, which keeps its label and range.")
    else:
        raise Refusal(f"{owner.path} already has {with_article(_style(existing))} named {name}. Choose another name.")
    pars = _parts(owner, name)
    if size > len(pars):
        raise Refusal(f"{owner.path}.{name} has {len(pars)} parts, not {size}.")
    driven = [(_target(batch, each), each.get("component")) for each in targets]
    if value is None and driven and not existing and kind in ("number", "integer", "toggle", "color", "vector"):
        value = _present_value(pars, driven[0][0])  # Adding a control must not change the picture.
    if value is not None and kind != "pulse":
        for par, part in zip(pars, value if isinstance(value, list) else [value] * len(pars)):
            set_parameter(batch, par, part)
            if not existing:
                _keep_as_default(batch, par)
    for followers, component in driven:
        if component is not None and not 0 <= component < len(pars):
            raise Refusal(f"{name} has no part {component}.")
        masters = pars if component is None else [pars[component]]
        for follower, master in zip(followers, masters * len(followers) if len(masters) == 1 else masters):
            _follow(batch, follower, master)


def _target(batch: NetworkBatch, target: dict[str, Any]) -> list[Any]:
    return group(batch, batch.touch(target["node"]), target["param"])


def _present_value(pars: list[Any], followers: list[Any]) -> list[Any] | None:
    values = []
    for par, follower in zip(pars, followers):
        if not is_quantity(follower) and not follower.isToggle:
            return None
        value = max(follower.eval(), par.min) if par.clampMin else follower.eval()
        value = min(value, par.max) if par.clampMax else value
        values.append(bool(value) if par.isToggle else round(value) if par.isInt else value)
    return values


def _keep_as_default(batch: NetworkBatch, par: Any) -> None:
    name, value = par.name, par.val

    def settle(node: Any) -> None:
        node.par[name].default = node.par[name].val = value

    batch.reversibly(par.owner, settle, lambda _: None)


def _add(batch: NetworkBatch, owner: Any, name: str, style: str, control: dict[str, Any]) -> None:
    for each in [name, *(name + suffix for suffix in style.lower() if style in GROUPS)]:
        if owner.par[each] is not None:  # TouchDesigner would replace it without a word.
            raise Refusal(f"{owner.path} already has {each}, which {name} would replace. Choose another name.")
    pages = [page.name for page in owner.customPages]
    batch.reversibly(owner, lambda n: _define(n, name, style, control), lambda n: _remove(n, name, pages))


def _define(node: Any, name: str, style: str, control: dict[str, Any]) -> None:
    if _parts(node, name):
        return
    title = control.get("page") or "Controls"
    page = next((each for each in node.customPages if each.name == title), None) or node.appendCustomPage(title)
    label = control.get("label") or control["name"].replace("_", " ").capitalize()
    for par in getattr(page, "append" + style)(name, label=label):
        if style == "Menu":
            par.menuNames = par.menuLabels = list(control["choices"])
            par.default = par.val = control["choices"][0]
        if is_quantity(par) and "min" in control:
            par.min, par.normMin, par.clampMin = control["min"], control["min"], True
            par.normMax = max(par.normMax, control["min"] + 1)
        if is_quantity(par) and "max" in control:
            par.max, par.normMax, par.clampMax = control["max"], control["max"], True


def _remove(node: Any, name: str, earlier_pages: list[str]) -> None:
    for par in _parts(node, name)[:1]:  # Its group goes with it.
        page = par.page
        par.destroy()
        if not page.pars and page.name not in earlier_pages:
            page.destroy()


def _follow(batch: NetworkBatch, follower: Any, master: Any) -> None:
    if address(follower) == address(master):
        raise Refusal(f"{address(master)} cannot drive itself.")
    text = forms.parameter_reference(follower.owner, master)
    is_number = is_quantity(follower) or follower.isToggle
    is_menu = follower.style == "Menu"
    if is_button(master) or is_button(follower):
        if not is_button(master) or not is_button(follower):
            raise Refusal(f"{address(master)} cannot drive {address(follower)}: a pulse pairs only with a pulse.")
        drive(batch, follower, "bind", text)
    elif master.style == "Menu":
        for choice in master.menuNames if is_menu else ():
            if checked(follower, choice) != choice:
                raise unknown(f"choice of {address(follower)} named", choice, follower.menuNames)
        drive(batch, follower, "expression", text + (".menuIndex" if is_number else ".eval()"))
    elif master.isString and is_number:
        raise Refusal(f"{address(master)} is text, and cannot drive {address(follower)}.")
    elif is_number and (master.isToggle, master.isInt) == (follower.isToggle, follower.isInt):
        drive(batch, follower, "bind", text)  # Either end can then be turned.
    else:
        drive(batch, follower, "expression", text + ".eval()")


@operations.declare
def link(
    batch: NetworkBatch, node: str, param: str, expression: str, sources: dict[str, dict[str, str]] | None = None
) -> None:
    owner = batch.touch(node)
    names = {name: _source(batch, owner, **source) for name, source in (sources or {}).items()}
    text = translate(expression, {**forms.CLOCK, **names}, forms.DIALECT)
    for par in group(batch, owner, param):
        drive(batch, par, "expression", text)


def _source(batch: NetworkBatch, owner: Any, node: str, param: str = "", channel: str = "", control: str = "") -> str:
    source = batch.node(node)
    if param or control:
        par = find_parameter(source, param or control_name(control))
        if par.password:
            raise Refusal(f"{address(par)} is a password.")
        return forms.parameter_reference(owner, par) + (".menuIndex" if par.style == "Menu" else "")
    source = result_of(source, "CHOP")
    if "`" in channel:
        raise Refusal("A channel's name cannot hold a backtick.")
    key = int(channel or 0) if (channel or "0").isdecimal() else channel
    batch.on_success(lambda: _note_if_silent(batch, source, key))
    # A device has no channels until its first message, and a missing channel is None.
    return f"({forms.reference(owner, source)}[{key!r}] or 0)"


def _note_if_silent(batch: NetworkBatch, chop: Any, key: Any) -> None:
    if chop.valid and chop[key] is None:
        has = ", ".join(each.name for each in chop.chans()[:20]) or "none"
        note = f"{chop.path} has no channel {key!r} now, so that reads as 0 until it does. Its channels: {has}."
        if note not in batch.outcome.notes:
            batch.outcome.notes.append(note)


@operations.declare
def animate(batch: NetworkBatch, node: str, param: str, keys: list[dict[str, Any]], loop: bool = False) -> None:
    """The keys are at frames of the timeline."""
    _animate(batch, node, param, keys, "frame", loop)


@operations.declare
def animate_in_seconds(
    batch: NetworkBatch, node: str, param: str, timed_keys: list[dict[str, Any]], loop: bool = False
) -> None:
    _animate(batch, node, param, timed_keys, "seconds", loop)


def _animate(batch: NetworkBatch, node: str, param: str, keys: list[dict[str, Any]], unit: str, loop: bool) -> None:
    """Keys become one sum of eased steps, each key's interpolation leading to the next.

    A loop runs on when the timeline starts over.
    """
    par = parameter(batch, batch.touch(node), param)
    if not 1 <= len(keys) <= MAX_KEYS or not (is_quantity(par) or par.isToggle):
        raise Refusal(
            f"A number takes 1 to {MAX_KEYS} keys; {address(par)} is of type {par.style}, and got {len(keys)}."
        )
    points = sorted((float(key[unit]), float(key["value"]), key.get("interpolation") or "smooth") for key in keys)
    clock = f"(absTime.{unit} % {points[-1][0]!r})" if loop and points[-1][0] > 0 else f"me.time.{unit}"
    terms = [repr(points[0][1])]
    for (start, low, easing), (end, high, _) in zip(points, points[1:]):
        if easing not in EASINGS:
            raise unknown("interpolation", easing, EASINGS)
        if start == end:
            raise Refusal(f"Two keys are at {start:g}.")
        ramp = f"min(max(({clock} - {start!r}) / {end - start!r}, 0), 1)"
        terms.append(f"{high - low:.12g} * " + EASINGS[easing].format(t=clock, end=repr(end), ramp=ramp))
    drive(batch, par, "expression", " + ".join(terms))
