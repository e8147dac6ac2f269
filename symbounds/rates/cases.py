"""One answer from the answers for each sign of a term in the fixed variables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from symbounds.formulas import Relation
from symbounds.prover.core.goals import stated, supposing
from symbounds.prover.core.terms import Term
from symbounds.prover.search.shapes import OPS
from symbounds.rates.comparison import Case, Comparison

Branches = Mapping[int, Comparison]


def condition(pivot: Term, signs: Collection[int]) -> Relation:
    """That the pivot has one of the signs, as a person writes it: p < 2."""
    left = Term({m: c for m, c in pivot.items if m and c > 0})
    scale = 1 / left.items[0][1] if len(left.parts) == 1 else 1
    return Relation((left * scale).formula, OPS[frozenset(signs)], ((left - pivot) * scale).formula)


def _implies(conditions: Sequence[Relation], pivot: Term, signs: Collection[int]) -> bool:
    """As p > 2 implies p > 1."""
    plain = [each for each in conditions if each.left.op == "variable" and not each.right.variables]
    return bool(plain) and supposing(map(stated, plain), frozenset()).sign(pivot) <= set(signs)


def _outline(found: Comparison) -> object:
    return (
        found.verdict,
        found.verdict == "unknown" and found.possible,
        [(case.conditions, case.comparison.verdict) for case in found.cases],
    )


def _merged(whole: Comparison, pivot: Term, alike: Branches) -> Comparison:
    """Branches with the same outline. The paths are those of one, and hold under its condition."""
    sign, first = max(alike.items(), key=lambda item: abs(item[0]))
    if len(alike) == 1:
        return first
    cases = (
        Case(
            case.conditions,
            _merged(whole, pivot, {s: each.cases[place].comparison for s, each in alike.items()}),
        )
        for place, case in enumerate(first.cases)
    )
    return replace(
        first,
        regime=whole.regime,
        possible=frozenset().union(*(each.possible for each in alike.values())),
        paths=tuple(replace(path, given=(condition(pivot, {sign}), *path.given)) for path in first.paths),
        method=max(each.method for each in alike.values()),
        verified=all(each.verified for each in alike.values()),
        leading=first.leading if all(each.leading == first.leading for each in alike.values()) else None,
        cases=tuple(cases),
    )


def joined(whole: Comparison, pivot: Term, branches: Branches) -> Comparison:
    """Neighbouring signs with the same verdict become one case."""
    runs = [dict(run) for _, run in groupby(branches.items(), key=lambda item: _outline(item[1]))]
    if len(runs) == 1:
        return replace(_merged(whole, pivot, runs[0]), regime=whole.regime)
    cases = []
    for run in runs:
        found, shown = _merged(whole, pivot, run), condition(pivot, run)
        for each in found.cases or [Case((), found)]:
            outer = () if _implies(each.conditions, pivot, run) else (shown,)
            cases.append(Case((*outer, *each.conditions), each.comparison))
    answers = [case.comparison for case in cases]
    return replace(
        whole,
        possible=frozenset().union(*(each.possible for each in answers)),
        verified=all(each.verified for each in answers if each.verdict != "unknown"),
        cases=tuple(cases),
    )
