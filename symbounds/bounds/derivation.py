"""A bound together with how it was reached and what has to be true for that."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symbounds.bounds.argument import Argument, Point
from symbounds.bounds.bound import Bound
from symbounds.errors import InputError


@dataclass(frozen=True)
class Cited:
    """A fact taken from the literature. `id` names it wherever it is used.

    >>> Cited("sauer", "A class of VC dimension V has at most (en/V)^V traces", "Sauer (1972)").source
    'Sauer (1972)'
    """

    id: str
    says: str
    source: str


@dataclass(frozen=True)
class Argued:
    """A fact argued in prose, on the page `source`. `id` names it wherever it is used.

    >>> Argued("swap", "Swapping the two samples keeps their law", "docs/proofs.md").id
    'swap'
    """

    id: str
    says: str
    source: str


@dataclass(frozen=True)
class Obligation:
    """Something that a step needs, for the prover to decide."""

    says: str
    argument: Argument

    def tried_at(self, points: tuple[Point, ...]) -> Obligation:
        """With more points at which to look for a counterexample first."""
        return replace(self, argument=replace(self.argument, points=self.argument.points + points))


@dataclass(frozen=True, eq=False, repr=False)
class Derivation:
    """The last step of a derivation. `bound` holds if the premises, obligations and `trusts` do.

    Nothing is decided here: `audit` does that. `fixed` has the names that must be chosen before the sample is
    seen; a bound that holds with some probability does so for all values of its other names at once.

    >>> derivation = derivation_of("jaeger2005.theorem2.repaired")
    >>> derivation.steps[-1] is derivation
    True
    """

    label: str
    title: str
    bound: Bound
    premises: tuple[Derivation, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    trusts: tuple[Cited | Argued, ...] = ()
    fixed: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name in sorted(self.fixed):
            if self.bound.symbol(name).empirical:
                raise InputError(
                    f"this step needs {name} to be fixed in advance, but it depends on the sample"
                )
            if name in self.bound.infimum_over:
                raise InputError(f"this step needs {name} to be fixed in advance, but the infimum is over it")

    @property
    def steps(self) -> tuple[Derivation, ...]:
        """Every step once, each after its premises; the last is this one."""
        found: dict[Derivation, None] = {}

        def visit(step: Derivation) -> None:
            if step not in found:
                for premise in step.premises:
                    visit(premise)
                found[step] = None

        visit(self)
        return tuple(found)

    def called(self, label: str, title: str) -> Derivation:
        """The same step under the paper's own name for it. `label` ends the id of its check."""
        return replace(self, label=label, title=title)

    def __str__(self) -> str:
        return "\n".join(f"{place}. {step.title}: {step.bound}" for place, step in enumerate(self.steps, 1))

    def __repr__(self) -> str:
        return f"Derivation({str(self.bound)!r})"
