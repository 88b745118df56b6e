"""Components: making, copying, saving and loading operators."""

from __future__ import annotations

import copy
import fnmatch
import json
import pathlib
import re
from typing import Any

from . import facts
from .channels import CHOP
from .families import DAT, SOP, TOP, compile_result
from .operators import OP, names
from .parameters import Par, ParMode
from .undo import history, tdError

STOCK_SHADER = "out vec4 fragColor;\nvoid main()\n{\n\tfragColor = vec4(1.0);\n}\n"
STOCK_CALLBACKS = "def onCook(scriptOp):\n\treturn\n"
SAVED_FIELDS = "nodeX nodeY nodeWidth nodeHeight comment bypass lock viewer display render utility storage".split()
SAVED_FIELDS += "color tags allowCooking showDocked selected".split()
SAVED_OF_PARAMETERS = "_val _expr _bindExpr label default menuNames menuLabels tupletName".split()
SAVED_OF_PARAMETERS += "min max normMin normMax clampMin clampMax readOnly password help enableExpr".split()
# Objects and panels also have connectors above and below, which make one the parent of another.
PARENTED = ("geometry", "camera", "light", "null", "container", "button", "slider")


class ParentConnector:
    def __init__(self, owner: COMP, is_input: bool) -> None:
        self.owner, self.index, self.isInput = owner, 0, is_input

    @property
    def connections(self) -> list[ParentConnector]:
        if self.isInput:
            above = self.owner.above
            return [ParentConnector(above, False)] if above is not None and above.valid else []
        siblings = self.owner.parent().children
        return [ParentConnector(each, True) for each in siblings if each.isCOMP and each.above is self.owner]

    def connect(self, other: ParentConnector) -> None:
        above, below = (other, self) if self.isInput else (self, other)
        history.assign(below.owner, "above", above.owner)


class COMP(OP):
    def __init__(self, op_type: str, name: str, parent: Any) -> None:
        super().__init__(op_type, name, parent)
        self.members: dict[str, OP] = {}
        self._next_number: dict[str, int] = {}
        self.above: COMP | None = None

    @property
    def children(self) -> list[Any]:
        return [each for each in self.members.values() if not each.utility]

    selectedChildren = property(lambda self: [each for each in self.children if each.selected])
    currentChild = property(lambda self: next(iter(self.selectedChildren), None))

    inputCOMPConnectors = property(lambda self: [ParentConnector(self, True)] * (self.type in PARENTED))
    outputCOMPConnectors = property(lambda self: [ParentConnector(self, False)] * (self.type in PARENTED))

    dirty = property(lambda self: history.is_dirty)

    def findChildren(
        self,
        depth: int | None = None,
        includeUtility: bool = False,
        text: str = "",
        parExpr: str = "",
        parValue: str = "",
        onlyNonDefaults: bool = False,
    ) -> list[Any]:
        if depth == 1:
            return list(self.members.values()) if includeUtility else self.children
        if depth or not (text or onlyNonDefaults):
            raise NotImplementedError("The simulator finds direct children, texts, and parameters that were changed.")

        def texts(node: Any) -> list[str]:
            if text:
                return [node.text] if isinstance(node, DAT) else []
            return [par.expr if parExpr else str(par.val) for par in node.par.made.values() if not par.isDefault]

        wanted = re.compile(fnmatch.translate(text or parExpr or parValue))
        inside = (each for each in self.family_tree() if each is not self and not each.utility)
        return [each for each in inside if any(map(wanted.match, texts(each)))]

    def create(self, op_type: Any, name: str | None = None) -> Any:
        op_type = getattr(op_type, "__name__", op_type)
        node = self._add(op_type, None if op_type == "annotateCOMP" else name)  # An annotation ignores its name.
        if node.OPType == "geometryCOMP":
            torus = node._add("torusSOP", "torus1")
            torus.display = torus.render = True
        elif node.OPType == "annotateCOMP":
            history.close_all()
        elif node.OPType in ("glslTOP", "glslmultiTOP", "glslMAT"):
            pointer = "pdat" if node.family == "MAT" else "pixeldat"
            self._add_docked(node, "textDAT", "pixel", pointer).text = STOCK_SHADER
            self._add_docked(node, "infoDAT", "info", "").par.op = node.name
        elif node.type in ("script", "timer") or node.OPType in ("oscinDAT", "midiinDAT", "keyboardinDAT"):
            self._add_docked(node, "textDAT", "callbacks", "callbacks").text = STOCK_CALLBACKS
        for pointer, fact in facts.parameters[node.OPType].items():
            suffix = str(fact.get("created") or fact.get("default")).partition("op_default_")[2]
            if suffix and fact["kind"] == "op" and f"{node.name}_{suffix}" not in self.members:
                kind = "tableDAT" if re.search("table|keys", suffix) else "textDAT"
                self._add_docked(node, kind, suffix, pointer)
        return node

    def _add_docked(self, host: OP, op_type: str, suffix: str, pointer: str) -> Any:
        docked = self._add(op_type, f"{host.name}_{suffix}")
        docked.nodeX, docked.nodeY, docked.dock = 150 * len(host.docked), -120, host
        if host.par[pointer] is not None:
            host.par[pointer].val = docked.name
        return docked

    def _add(self, op_type: str, name: str | None) -> Any:
        if op_type not in facts.parameters:
            raise tdError(f"Unknown operator type. Value:{op_type!r}")
        family = facts.family_of(op_type)
        name = name or op_type[: -len(family)] + "1"
        if not re.fullmatch(r"\w+", name, re.ASCII):
            raise tdError("Illegal node name specified.")
        stem = name.rstrip("0123456789")
        while name in self.members:  # A clash renames without a word.
            self._next_number[stem] = self._next_number.get(stem, 0) + 1
            name = f"{stem}{self._next_number[stem]}"
        kind = {"COMP": COMP, "TOP": TOP, "CHOP": CHOP, "DAT": DAT, "SOP": SOP}.get(family, OP)
        node = (Material if op_type == "glslMAT" else kind)(op_type, name, self)
        node.set_present(True)
        history.record(lambda undoing: node.set_present(not undoing))
        return node

    def copy(self, original: OP, name: str | None = None) -> Any:
        node = self._load({**freeze(original), "name": name or original.name})
        for docked in original.docked:  # They are copied too.
            twin = self.copy(docked)
            twin.dock = node
            for source, target, user in ((docked, twin, node), (original, node, twin)):
                for par in user.par.made.values():
                    if par.isOP and par.mode is ParMode.CONSTANT and par.val == source.name:
                        par.val = target.name
        return node

    def copyOPs(self, originals: list[OP]) -> list[Any]:
        """Unlike single copies, these keep the wires between them."""
        nodes = self._thaw_together([freeze(each) for each in originals])
        for node in nodes:
            self._start(node)
        return nodes

    def save(self, path: str, createFolders: bool = False) -> str:
        if createFolders:
            pathlib.Path(path).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(path).write_text(json.dumps(freeze(self)), encoding="utf-8")
        return path

    def loadTox(self, path: str) -> Any:
        try:
            return self._load(json.loads(pathlib.Path(path).read_bytes()))
        except (OSError, ValueError):
            return None

    def _load(self, frozen: dict[str, Any]) -> Any:
        return self._start(self._thaw(frozen))

    def _start(self, node: Any) -> Any:
        for each in node.family_tree():
            for par in each.par.made.values():
                if par.mode is ParMode.BIND:
                    par.bindExpr = par.bindExpr
            if each.OPType == "executeDAT" and each.value("create") and self.allowCooking:
                scope = {**names, "me": each, "op": each.beside}
                exec(each.text, scope)
                scope.get("onCreate", lambda: None)()
        return node

    def _thaw(self, frozen: dict[str, Any]) -> Any:
        node = self._add(frozen["type"], frozen["name"])
        vars(node).update(copy.deepcopy(frozen["fields"]))
        node.color, node.tags = tuple(node.color), set(node.tags)
        for page in frozen.get("pages", ()):
            node.appendCustomPage(page)
        for name, count in frozen["blocks"].items():
            node.par.sequences[name].numBlocks = count
        for name, saved in frozen["pars"].items():
            if saved["page"]:
                node.par.made[name] = Par(node, name, saved, node.appendCustomPage(saved["page"]))
            vars(node.par[name]).update(saved["fields"], _mode=ParMode[saved["mode"]])
        if frozen["children"]:
            node._thaw_together(frozen["children"])
        return node

    def _thaw_together(self, frozen: list[dict[str, Any]]) -> list[Any]:
        nodes = {saved["name"]: self._thaw(saved) for saved in frozen}
        for node, saved in zip(nodes.values(), frozen):
            for index, source, output in saved["wires"]:
                if source in nodes:
                    node.rewire(index, (nodes[source], output))
            node.dock = nodes.get(saved["dock"])
            if saved.get("above") in nodes:
                node.above = nodes[saved["above"]]
        return list(nodes.values())

    def replace_children(self, frozen: dict[str, Any], keeping: tuple[str, ...]) -> None:
        for node in [each for name, each in self.members.items() if name not in keeping]:
            node.set_present(False)
        for node in self._thaw_together([each for each in frozen["children"] if each["name"] not in keeping]):
            self._start(node)


class Material(OP):
    compileResult = property(lambda self: compile_result(self.value("pdat")))


def freeze(node: OP) -> dict[str, Any]:
    """What a simulated .toe or .tox holds. The real ones are binary, and neither opens the other's."""
    above = getattr(node, "above", None)
    fields = {field: vars(node)[field] for field in SAVED_FIELDS + ["_text"] * isinstance(node, DAT)}
    return {
        "type": node.OPType,
        "name": node.name,
        "fields": {**fields, "tags": sorted(node.tags)},
        "pages": [page.name for page in node.customPages],
        "blocks": {name: sequence.numBlocks for name, sequence in node.par.sequences.items()},
        "pars": {
            name: {
                "page": par.page and par.page.name,
                "style": par.style,
                "mode": par.mode.name,
                "fields": {field: vars(par)[field] for field in SAVED_OF_PARAMETERS},
            }
            for name, par in node.par.made.items()
            if node.par[name] is not None
        },
        "wires": [(index, source.name, output) for index, (source, output) in node.wires.items()],
        "dock": node.dock and node.dock.name,
        "above": above and above.valid and above.name,
        "children": [freeze(child) for child in getattr(node, "members", {}).values()],
    }
