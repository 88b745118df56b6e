"""Parameters, sequences and custom pages."""

from __future__ import annotations

import enum
import fnmatch
import re
from typing import Any

from .facts import Fact, reported_styles
from .undo import history, tdError

STYLES = {"float": "Float", "int": "Int", "toggle": "Toggle", "menu": "Menu", "string": "Str", "op": "OP"}
STYLES.update(pulse="Pulse", unknown="Sequence")
OPERATOR_STYLES = ("OP", "TOP", "CHOP", "DAT", "SOP", "POP", "MAT", "COMP", "Object", "PanelCOMP")
TEXT_STYLES = ("Str", "StrMenu", "File", "FileSave", "Folder", *OPERATOR_STYLES)
COMPONENTS = {style: style.lower() for style in "RGB RGBA XY XYZ XYZW UV UVW WH".split()}
CUSTOM_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys((*TEXT_STYLES, "Menu", "Header"), ""),
    **dict.fromkeys(("Float", *COMPONENTS), 0.0),
    **dict.fromkeys(("Toggle", "Pulse", "Momentary"), False),
    "Int": 0,
    "Python": None,
}


class ParMode(enum.Enum):
    CONSTANT, EXPRESSION, EXPORT, BIND = range(4)


class Number:
    """Lets a parameter, channel or cell stand in arithmetic for its value."""

    def eval(self) -> Any:
        raise NotImplementedError

    def __bool__(self) -> bool:
        return bool(self.eval())

    def __float__(self) -> float:
        return float(self.eval())

    def __int__(self) -> int:
        return int(self.eval())

    def __str__(self) -> str:
        return str(self.eval())

    def __hash__(self) -> int:
        return id(self)


def plain(value: Any) -> Any:
    return value.eval() if isinstance(value, Number) else value


def _forward(method: str) -> Any:
    def apply(self: Number, *others: Any) -> Any:
        value = self.eval()
        return getattr(value if isinstance(value, str) else float(value), method)(*map(plain, others))

    return apply


for _name in "add sub mul truediv floordiv mod pow".split():
    setattr(Number, f"__r{_name}__", _forward(f"__r{_name}__"))
for _name in "add sub mul truediv floordiv mod pow neg abs round lt le gt ge eq ne".split():
    setattr(Number, f"__{_name}__", _forward(f"__{_name}__"))


def _style(name: str, fact: Fact) -> str:
    """The scan calls three things unknown: sequences, buttons that are held down, and the open page."""
    if fact["kind"] == "unknown" and isinstance(fact["default"], bool):
        return "Momentary"
    return "Int" if name == "pageindex" else STYLES[fact["kind"]]


class Par(Number):
    def __init__(self, owner: Any, name: str, fact: Fact, page: Page | None = None) -> None:
        self.owner, self.name, self.label = owner, name, name.capitalize()
        self.page = page
        self.isCustom = page is not None
        self.style: str = fact.get("style") or _style(name, fact)
        self.menuNames: list[str] = list(fact.get("menuNames", ["off", "on"] if self.style == "Toggle" else []))
        self.menuLabels = list(self.menuNames)
        if self.style == "Menu" and not self.menuNames and not page:
            self.style = "StrMenu"
        self.default = fact.get("default", "")
        self.readOnly = bool(fact.get("readOnly"))
        self.password = name == "password"
        self.help = "Help Not Available."
        self.min = self.normMin = 0.0
        self.max = self.normMax = 1.0
        self.clampMin = self.clampMax = False
        self.tupletName = name
        self.exportOP = None
        self.enableExpr = self.menuSource = self.defaultExpr = None
        self.pulses = 0
        created = None if fact.get("kind") == "unknown" else fact.get("created")
        self._val = self.default if created is None else created
        if isinstance(self._val, str):
            self._val = self._val.replace("op_default", owner.name)
        self._expr = self._bindExpr = ""
        self._mode = ParMode.CONSTANT

    isMenu = property(lambda self: self.style in ("Menu", "StrMenu"))
    isString = property(lambda self: self.style in TEXT_STYLES)
    isNumber = property(lambda self: self.style in ("Float", "Int", *COMPONENTS))
    isInt = property(lambda self: self.style == "Int")
    isToggle = property(lambda self: self.style == "Toggle")
    isPulse = property(lambda self: self.style == "Pulse")
    isMomentary = property(lambda self: self.style == "Momentary")
    isOP = property(lambda self: self.style in OPERATOR_STYLES)
    isDefault = property(lambda self: self._mode is ParMode.CONSTANT and self._val == self.default)
    valid = property(lambda self: self.owner.valid and self.owner.par[self.name] is self)
    menuIndex = property(lambda self: self.menuNames.index(self.eval()))

    @property
    def sequence(self) -> Sequence | None:
        block = re.match(r"([a-z]+)\d", self.name)
        return self.owner.par.sequences.get(block.group(1) if block else self.name)

    @property
    def mode(self) -> ParMode:
        return self._mode

    @mode.setter
    def mode(self, mode: ParMode) -> None:
        history.assign(self, "_mode", ParMode(mode), keeps_name=False)
        master = self.bindMaster
        if master is not None:
            master.owner.ever_bound[id(self)] = self

    @property
    def expr(self) -> str:
        return self._expr

    @expr.setter
    def expr(self, text: str) -> None:
        history.assign(self, "_expr", text, keeps_name=False)
        self.mode = ParMode.EXPRESSION

    @property
    def bindExpr(self) -> str:
        return self._bindExpr

    @bindExpr.setter
    def bindExpr(self, text: str) -> None:
        history.assign(self, "_bindExpr", text, keeps_name=False)
        self.mode = ParMode.BIND

    @property
    def bindMaster(self) -> Par | None:
        try:
            master = self.owner.evalExpression(self._bindExpr) if self._mode is ParMode.BIND else None
        except tdError:
            return None
        return master if isinstance(master, Par) else None

    @property
    def bindReferences(self) -> list[Par]:
        return [each for each in self.owner.ever_bound.values() if each.valid and each.bindMaster is self]

    @property
    def val(self) -> Any:
        return self._val

    @val.setter
    def val(self, value: Any) -> None:
        master = self.bindMaster
        if master is not None:
            master.val = value
        else:
            history.assign(self, "_val", self._coerced(value))
            self.mode = ParMode.CONSTANT

    def eval(self) -> Any:
        value, master = self._val, self.bindMaster
        if self._mode is ParMode.EXPRESSION:
            value = self._coerced(self.owner.evalExpression(self._expr))
        elif master is not None:
            value = self._coerced(master.eval())
        return self.owner.beside(value) if self.isOP else value

    def evalOPs(self) -> list[Any]:
        found = [self.eval()] if self._mode is not ParMode.CONSTANT else map(self.owner.beside, self._val.split())
        return [each for each in found if each is not None]

    def pulse(self) -> None:
        self.pulses += 1
        for follower in self.bindReferences:
            follower.pulse()

    def destroy(self) -> None:
        if not self.isCustom:
            raise tdError("Only custom parameters can be destroyed.")
        for each in self.owner.customPars:
            if each.tupletName == self.tupletName:
                del self.owner.par.made[each.name]

    def _coerced(self, value: Any) -> Any:
        value = plain(value)
        if self.isNumber:
            try:
                number = float(value)
            except (TypeError, ValueError) as error:
                raise tdError(f"{type(error).__name__}: {error}") from None
            number = max(number, self.min) if self.clampMin else number
            number = min(number, self.max) if self.clampMax else number
            return int(number) if self.isInt else number
        if self.isToggle or self.isPulse or self.isMomentary:
            return bool(value)
        if self.style == "Python":
            return value
        if self.style == "Menu" and self.menuNames and value not in self.menuNames:
            index = int(value) if isinstance(value, (int, float)) else 0
            return self.menuNames[min(max(index, 0), len(self.menuNames) - 1)]
        return "" if value is None else str(getattr(value, "path", value))


class Sequence:
    def __init__(self, name: str) -> None:
        self.name = name
        self.numBlocks = 1


class ParCollection:
    """node.par. Built-in parameters are made on first use, to keep large networks light."""

    def __init__(self, owner: Any, facts: dict[str, Fact]) -> None:
        unknown = (name for name, fact in facts.items() if fact["kind"] == "unknown")
        sequences = {name: Sequence(name) for name in unknown if _style(name, facts[name]) == "Sequence"}
        vars(self).update(_owner=owner, _facts=facts, made={}, sequences=sequences)

    def __getitem__(self, name: str) -> Any:
        fact = self._facts.get(name)
        block = re.fullmatch(r"([a-z]+)(\d+)(\w+)", name)
        if block and block.group(1) in self.sequences:
            if int(block.group(2)) >= self.sequences[block.group(1)].numBlocks:
                return None
            fact = fact or self._facts.get(f"{block.group(1)}0{block.group(3)}")
            if fact and block.group(2) != "0" and fact["kind"] == "string":
                fact = {"kind": "string"}
        if fact and name not in self.made:
            self.made[name] = Par(self._owner, name, fact)
        return self.made.get(name)

    def __getattr__(self, name: str) -> Any:
        par = self[name]
        if par is None:
            raise AttributeError(f"'td.ParCollection' object has no attribute {name!r}")
        return par

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name).val = value

    def matching(self, patterns: tuple[str, ...]) -> list[Par]:
        names = dict.fromkeys(self._facts)
        for prefix, sequence in self.sequences.items():
            first = [name[len(prefix) + 1 :] for name in self._facts if name.startswith(prefix + "0")]
            names.update((f"{prefix}{block}{rest}", None) for block in range(1, sequence.numBlocks) for rest in first)
        names.update(dict.fromkeys(self.made))
        wanted = re.compile("|".join(map(fnmatch.translate, patterns or ("*",))))
        return [par for par in (self[name] for name in names if wanted.match(name)) if par is not None]


class Page:
    def __init__(self, owner: Any, name: str) -> None:
        self.owner, self.name = owner, name

    @property
    def pars(self) -> list[Par]:
        return [par for par in self.owner.customPars if par.page is self]

    def destroy(self) -> None:
        for par in self.pars:
            par.destroy()
        self.owner.customPages.remove(self)

    def __getattr__(self, method: str) -> Any:
        style = method[len("append") :]
        if not method.startswith("append") or style not in CUSTOM_DEFAULTS:
            raise AttributeError(method)
        return lambda name, label=None, size=1: self.append(style, name, label, size)

    def append(self, style: str, name: str, label: str | None, size: int) -> list[Par]:
        if not re.fullmatch(r"[A-Z][a-z0-9]*", name):
            raise tdError(f"Illegal parameter name {name!r}.")
        fact = {"style": reported_styles.get(style, style), "default": CUSTOM_DEFAULTS[style]}
        suffixes = COMPONENTS.get(style, "1234"[:size] if size > 1 else [""])
        group = [Par(self.owner, name + suffix, fact, self) for suffix in suffixes]
        for par in group:  # An existing one of that name is replaced without a word.
            par.label, par.tupletName = label or name, name
            self.owner.par.made[par.name] = par
        return group
