"""The immutable parse tree of a formula. Nothing here simplifies or reorders."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from symbounds.errors import InputError

BINDERS = ("sum", "product", "inf", "sup")
# The notation of a sum or product that its author put in brackets.
BRACKETED = "()"
# The notation of a call whose name is written in quotes, so that it reads back without being declared.
QUOTED = '""'


def write_latex(what: Any, symbols: Mapping[str, str] | None = None) -> str:
    """A formula, relation or claim on one line. `symbols` gives names their own LaTeX."""
    from symbounds.formulas.latex.writer import one_line

    return one_line(what, symbols)


class Typeset:
    """What can be written as LaTeX, and is shown so in a notebook."""

    @property
    def latex(self) -> str:
        return write_latex(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"


@dataclass(frozen=True, repr=False)
class Formula(Typeset):
    """A formula as written.

    | op | args | label |
    |---|---|---|
    | `number` | | a non-negative Fraction |
    | `variable` | | its name |
    | `e`, `pi`, `oo` | | |
    | `add`, `mul` | two or more; a - b is add(a, neg(b)) | |
    | `neg`, `div`, `pow` | one, two, two | |
    | a key of `FUNCTIONS` | its arguments | |
    | `call` | the arguments of an unknown function, such as G(n) | its name, or an opaque term's LaTeX |
    | `vector`, `item`, `len` | the entries; a vector and an index from 1; a vector | |
    | `sum`, `product` | body, first index, last index | the index's name |
    | `inf`, `sup` | body, lower, upper: taken over lower < x <= upper | the variable's name |

    `notation` remembers a spelling (0.50, say) and takes no part in equality.

    >>> formula = read_formula("x/x + y")
    >>> formula.variables, formula.expr
    (('x', 'y'), y + 1)
    """

    op: str
    args: tuple[Formula, ...] = ()
    label: Fraction | str | None = None
    notation: str | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.label))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what is cached: the hash of a string differs from one process to the next."""
        return Formula, (self.op, self.args, self.label, self.notation)

    @property
    def name(self) -> str:
        assert isinstance(self.label, str)
        return self.label

    @property
    def value(self) -> Fraction:
        assert isinstance(self.label, Fraction)
        return self.label

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The free variables, in order of appearance."""
        if self.op == "variable":
            return (self.name,)
        groups = [arg.variables for arg in self.args]
        if self.op in BINDERS:
            groups[0] = tuple(name for name in groups[0] if name != self.label)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    @cached_property
    def extent(self) -> int:
        """The number of its parts."""
        return 1 + sum(arg.extent for arg in self.args)

    def walk(self) -> Iterator[Formula]:
        """Every subformula, inner ones first."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    def with_args(self, *args: Formula) -> Formula:
        return Formula(self.op, args, self.label, self.notation)

    def transform(self, change: Callable[[Formula], Formula]) -> Formula:
        """Apply `change` to every subformula, inner ones first."""
        return change(self.with_args(*(arg.transform(change) for arg in self.args)))

    def substitute(self, values: Mapping[str, Formula]) -> Formula:
        """Replace free variables, all at once, renaming a bound variable that would capture one."""
        values = {name: values[name] for name in self.variables if name in values}
        if not values:
            return self
        if self.op == "variable":
            return values[self.name]
        if self.op not in BINDERS:
            return self.with_args(*(arg.substitute(values) for arg in self.args))
        body, *ends = self.args
        taken = {name for value in values.values() for name in value.variables}
        bound = self.name
        while bound in taken or (bound != self.name and bound in body.variables):
            bound += "0"
        body = body.substitute({**values, self.name: variable(bound)})
        return Formula(self.op, (body, *(end.substitute(values) for end in ends)), bound)

    @property
    def expr(self) -> Any:
        """The sympy expression. sympy rewrites as it builds: x/x becomes 1."""
        from symbounds.formulas.symbolic import to_sympy

        return to_sympy(self)

    def __str__(self) -> str:
        from symbounds.formulas.text_writer import write_text

        return write_text(self)

    def __repr__(self) -> str:
        return f"Formula({str(self)!r})"

    def _sympy_(self) -> Any:
        return self.expr

    def __add__(self, other: Operand) -> Formula:
        return Formula("add", (*(self.args if self.op == "add" else (self,)), _operand(other)))

    def __radd__(self, other: Operand) -> Formula:
        return _operand(other) + self

    def __neg__(self) -> Formula:
        return Formula("neg", (self,))

    def __sub__(self, other: Operand) -> Formula:
        return self + -_operand(other)

    def __rsub__(self, other: Operand) -> Formula:
        return _operand(other) - self

    def __mul__(self, other: Operand) -> Formula:
        return Formula("mul", (*(self.args if self.op == "mul" else (self,)), _operand(other)))

    def __rmul__(self, other: Operand) -> Formula:
        return _operand(other) * self

    def __truediv__(self, other: Operand) -> Formula:
        return Formula("div", (self, _operand(other)))

    def __rtruediv__(self, other: Operand) -> Formula:
        return _operand(other) / self

    def __pow__(self, other: Operand) -> Formula:
        return Formula("pow", (self, _operand(other)))

    def __rpow__(self, other: Operand) -> Formula:
        return _operand(other) ** self


Operand = Formula | int | Fraction

E, PI, INFINITY = Formula("e"), Formula("pi"), Formula("oo")


def number(value: int | Fraction) -> Formula:
    """The tree that reading the number's own text gives: -3/4 is a negated quotient."""
    if value < 0:
        return -number(-value)
    whole = Formula("number", label=Fraction(value.numerator))
    return whole if value.denominator == 1 else whole / value.denominator


def variable(name: str) -> Formula:
    return Formula("variable", label=name)


def apply(function: str, *args: Operand) -> Formula:
    """A function of `FUNCTIONS`, or any other operator, at its arguments."""
    return Formula(function, tuple(map(_operand, args)))


def combined(op: str, operands: Sequence[Formula]) -> Formula:
    """The sum or product of one operand or more."""
    return operands[0] if len(operands) == 1 else Formula(op, tuple(operands))


def bracketed(formula: Formula) -> Formula:
    return replace(formula, notation=BRACKETED) if formula.op in ("add", "mul") else formula


def _operand(value: Operand) -> Formula:
    if isinstance(value, Formula):
        return value
    if isinstance(value, int | Fraction):
        return number(value)
    raise InputError(f"cannot combine a formula with {value!r}; read it with read_formula first")
