"""A bound, written once: its formula, hypotheses, notation and source."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from symbounds.deadlines import time_limit
from symbounds.errors import InputError, checked_list, require_kind
from symbounds.formulas import (
    Formula,
    Readable,
    Relation,
    named_values,
    read_formula,
    read_name,
    read_names,
    read_relations,
    read_value,
    variable,
    with_named_constant,
)


@dataclass(frozen=True)
class Symbol:
    """What a name in a bound stands for.

    `notation` is LaTeX, and `given` the range that the name always has. A quantity that is a function of
    another lists it in `depends_on`; `taken_at` is the argument where that is not the name itself, as in
    G(2n). An `empirical` quantity is known only once the sample is. `length` is the LaTeX for the length of a
    list. `presets` are values that may be asked for by name.

    >>> n = Symbol("n", "the sample size", given="n >= 1", integer=True)
    >>> print(*Bound.define("risk <= 1/n", symbols=[n]).given)
    n >= 1
    """

    name: str
    meaning: str = ""
    notation: str | None = None
    given: str | None = None
    integer: bool = False
    vector: bool = False
    probability: bool = False
    depends_on: tuple[str, ...] = ()
    taken_at: str | None = None
    empirical: bool = False
    length: str | None = None
    presets: Mapping[str, Callable[[], Formula]] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, repr=False)
class Bound:
    """`left op right`, where each name in `parts` stands for its formula. Build one with `Bound.define`.

    With a `failure`, it holds with probability at least 1 - failure, and on that one event for all values
    of the names in `infimum_over`. `given` and `integers` are the hypotheses that a machine can test, and
    `assumptions` the others. `held` pairs a name that may no longer vary with the function of it that was
    replaced by a bare value. A plain formula is a bound with no left side.

    >>> bound = Bound.define("risk <= sqrt(U)", where={"U": "t/n"}, given="n >= 1", failure="exp(-t)")
    >>> print(evaluate(bound, n=100, t=4))
    0.2
    """

    right: Formula
    left: Formula | None = None
    op: str = "<="
    parts: tuple[tuple[str, Formula], ...] = ()
    given: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    assumptions: tuple[str, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    infimum_over: tuple[str, ...] = ()
    failure: Formula | None = None
    held: tuple[tuple[str, str], ...] = ()
    name: str = ""
    title: str = ""
    citation: str = ""
    remark: str = ""

    @classmethod
    def define(
        cls,
        statement: Readable,
        *,
        where: Mapping[str, Readable] | None = None,
        given: Readable = (),
        integers: Readable = (),
        assumptions: Iterable[str] = (),
        symbols: Iterable[Symbol] = (),
        infimum_over: Readable = (),
        failure: Readable = None,
        name: str = "",
        title: str = "",
        citation: str = "",
        remark: str = "",
    ) -> Bound:
        """A bound from one relation, such as "risk <= sqrt(U)".

        `symbols` may be a paper's whole notation: those that occur are kept, and their ranges become
        hypotheses.
        """
        require_kind(Mapping | None, "a dictionary of names and formulas", where=where)
        statement, constant = with_named_constant(statement)
        relation, *others = read_relations(statement) or [None]
        if relation is None or others or relation.op == "!=":
            raise InputError("a bound is one inequality or equation, such as 'risk <= sqrt(t/n)'")
        parts = {read_name(part): read_value(body) for part, body in (where or {}).items()}
        _in_order(parts)
        chance = None if failure is None else read_formula(failure)
        hypotheses = read_relations(given) + constant
        used = {each for item in (relation, *hypotheses) for each in item.variables}
        used.update(*(body.variables for body in parts.values()), chance.variables if chance else ())
        table = {symbol.name: symbol for symbol in checked_list("symbols", symbols, Symbol, "a Symbol")}
        used.update(each for known in used & set(table) for each in table[known].depends_on)
        kept = tuple(symbol for symbol in table.values() if symbol.name in used)
        free = [each for each in kept if each.name not in parts and variable(each.name) != relation.left]
        ranges = read_relations([symbol.given for symbol in free if symbol.given])
        return cls(
            relation.right,
            relation.left,
            relation.op,
            tuple(parts.items()),
            tuple(dict.fromkeys(ranges + hypotheses)),
            frozenset(read_names(integers)) | {symbol.name for symbol in free if symbol.integer},
            checked_list("assumptions", assumptions, str, "text"),
            kept,
            read_names(infimum_over),
            chance,
            name=name,
            title=title,
            citation=citation,
            remark=remark,
        )

    @cached_property
    def definitions(self) -> dict[str, Formula]:
        """Each named part, written out in the parameters."""
        return written_out(dict(self.parts))

    @cached_property
    def lists(self) -> dict[str, Formula]:
        """The parts that are lists."""
        return {name: body for name, body in self.parts if body.op == "vector"}

    @cached_property
    def scalar_definitions(self) -> dict[str, Formula]:
        """`definitions` with `lists` left as names, so that a sum over one computes it once."""
        return written_out({name: body for name, body in self.parts if name not in self.lists})

    @cached_property
    def formula(self) -> Formula:
        """The right side with every named part written out, at fixed values of `infimum_over`."""
        return self.right.substitute(self.definitions)

    @property
    def expr(self) -> Any:
        """`formula` in sympy."""
        return self.formula.expr

    @property
    def hypotheses(self) -> tuple[Relation, ...]:
        """`given` with every named part written out."""
        return tuple(relation.substitute(self.definitions) for relation in self.given)

    @property
    def parameters(self) -> tuple[Symbol, ...]:
        """The names that a value of the right side needs, in the order of the notation."""
        names = dict.fromkeys(self.formula.variables)
        described = [symbol for symbol in self.symbols if symbol.name in names]
        return tuple(dict.fromkeys([*described, *map(self.symbol, names)]))

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that may be given a value: the parameters, and those that only conditions mention."""
        extra = [each for relation in self.hypotheses for each in relation.variables]
        extra += self.failure.variables if self.failure else ()
        return tuple(dict.fromkeys([*(symbol.name for symbol in self.parameters), *extra]))

    @property
    def notation(self) -> dict[str, str]:
        """The LaTeX of each name that has its own, and of the length of each list that has."""
        lengths = {f"len({each.name})": each.length for each in self.symbols if each.length}
        return {symbol.name: symbol.notation for symbol in self.symbols if symbol.notation} | {
            key: text for key, text in lengths.items() if text not in (*self.names, *self.definitions)
        }

    def symbol(self, name: str) -> Symbol:
        return next((symbol for symbol in self.symbols if symbol.name == name), Symbol(name))

    def require_free(self, name: str) -> None:
        """Refuse to let `name` vary while a function of it is a bare number or has no formula yet."""
        stuck = [function for argument, function in self.held if argument == name]
        stuck += [symbol.name for symbol in self.parameters if name in symbol.depends_on]
        if stuck:
            raise InputError(
                f"{name} cannot vary: {stuck[0]} depends on it; give {stuck[0]} as a formula in {name}"
                f" ({stuck[0]}=c+0*{name} if it really is a constant c)"
            )

    def substitute(self, values: Mapping[str, Readable] | None = None, /, **more: Readable) -> Bound:
        """Give values to some names. A value is a number, a formula, a list, a preset or another bound.

        Values may mention each other (G=4*n with n=1000). One that breaks a hypothesis is refused.
        """
        from symbounds.bounds.substitution import substitute

        with time_limit():
            return substitute(
                self, {read_name(name): value for name, value in named_values(values, **more).items()}
            )

    @property
    def headline(self) -> str:
        """The statement as text, without the definitions of its parts."""
        right = str(self.right)
        if self.infimum_over:
            right = f"inf over {', '.join(self.infimum_over)} of {right}"
        return right if self.left is None else f"{self.left} {self.op} {right}"

    def __str__(self) -> str:
        where = ", ".join(f"{name} = {body}" for name, body in self.parts)
        return f"{self.headline}, where {where}" if where else self.headline

    def __repr__(self) -> str:
        return f"Bound({self.name or str(self)!r})"

    @property
    def latex(self) -> str:
        """The statement and its named parts, broken into lines."""
        from symbounds.bounds.typesetting import bound_latex

        return bound_latex(self)

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"

    def _sympy_(self) -> Any:
        return self.expr


def _in_order(definitions: Mapping[str, Formula]) -> list[str]:
    uses = {name: set(body.variables).intersection(definitions) for name, body in definitions.items()}
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        raise InputError(f"{error.args[1][0]} is defined in terms of itself") from None


def written_out(definitions: Mapping[str, Formula]) -> dict[str, Formula]:
    """Definitions that mention each other, as definitions that do not."""
    done: dict[str, Formula] = {}
    for name in _in_order(definitions):
        done[name] = definitions[name].substitute(done)
    return done
