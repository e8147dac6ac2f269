"""Opaque terms, such as L(h), as plain variables while the work is done."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from symbounds.formulas import Formula, variable
from symbounds.formulas.opaque import name_of
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core.goals import fresh_name

T = TypeVar("T")


def mapped(item: T, change: Callable[[Formula], Formula]) -> T:
    """The item with each formula in it changed."""
    return cast(T, _mapped(item, change))


def _mapped(item: Any, change: Callable[[Formula], Formula]) -> Any:
    if isinstance(item, Formula):
        return change(item)
    if isinstance(item, tuple):
        return tuple(mapped(each, change) for each in item)
    if isinstance(item, Mapping):
        return {key: mapped(each, change) for key, each in item.items()}
    if is_dataclass(item) and not isinstance(item, type):
        return replace(item, **{each.name: mapped(getattr(item, each.name), change) for each in fields(item)})
    return item


class StandIns:
    def __init__(self, item: object) -> None:
        self._taken: set[str] = set()
        self._terms: dict[str, Formula] = {}
        self.names: dict[str, str] = {}
        mapped(item, self._note)

    def _note(self, formula: Formula) -> Formula:
        self._taken.update(node.name for node in formula.walk() if node.op == "variable")
        return formula

    def _hidden(self, formula: Formula) -> Formula:
        if formula.op in BINDERS:
            return formula
        if formula.op != "call":
            return formula.with_args(*map(self._hidden, formula.args))
        if (key := name_of(formula)) not in self.names:
            self.names[key] = fresh_name("opaque", self._taken, self._terms)
            self._terms[self.names[key]] = formula
        return variable(self.names[key])

    def hidden(self, item: T) -> T:
        changed = mapped(item, self._hidden)
        return changed if self._terms else item

    def restored(self, item: T) -> T:
        return mapped(item, lambda formula: formula.substitute(self._terms)) if self._terms else item
