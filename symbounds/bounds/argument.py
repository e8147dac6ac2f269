"""A large claim, cut into small ones that together imply it.

This module is trusted: `Argument.pieces` lists claims such that, if all are true, the whole is true. It
decides nothing itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from symbounds.bounds.bound import written_out
from symbounds.bounds.lists import without_lists
from symbounds.errors import InputError, checked_list, require_kind
from symbounds.formulas import (
    Claim,
    Formula,
    Readable,
    Relation,
    read_claim,
    read_formula,
    read_name,
    read_names,
    read_relations,
    read_value,
    variable,
)

Point = tuple[tuple[str, Formula], ...]


@dataclass(frozen=True)
class Lemma:
    statement: tuple[Relation, ...]
    since: tuple[Relation, ...]
    unfold: tuple[str, ...]
    hints: tuple[str, ...]


def have(
    statement: Readable, *, since: Readable = (), unfold: Readable = (), hints: Iterable[str] = ()
) -> Lemma:
    """A line of an argument: `statement` follows from `since` and the hypotheses.

    A name that occurs in `since` is a plain variable in this line, unless it is listed in `unfold`; any other
    name is replaced by its definition. Whatever in `since` is not an earlier line has to be proved too.

    >>> print(*have("a*b > 0", since=["a > 0", "b > 0"]).statement)
    a*b > 0
    """
    return Lemma(
        read_relations(statement),
        read_relations(since),
        read_names(unfold),
        checked_list("hints", hints, str, "text"),
    )


@dataclass(frozen=True)
class Piece:
    """A claim for the prover, with its hints."""

    claim: Claim
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Argument:
    """A claim, the lines that lead to it, and points at which to look for a counterexample first.

    `claim` may use the names of `where`. The points are tried on `consequence` if there is one, which must
    follow from the claim: a partial sum, say, where the claim is about a series.

    >>> print(Argument.define("U >= 0", where={"U": "x**2"}, lemmas=[have("x**2 >= 0")]).claim)
    U >= 0
    """

    claim: Claim
    where: tuple[tuple[str, Formula], ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    points: tuple[Point, ...] = ()
    hints: tuple[str, ...] = ()
    consequence: Claim | None = None

    @classmethod
    def define(
        cls,
        claim: Readable,
        *,
        given: Readable = (),
        integers: Readable = (),
        where: Mapping[str, Readable] | None = None,
        lemmas: Iterable[Lemma] = (),
        try_at: Iterable[Mapping[str, Readable]] = (),
        hints: Iterable[str] = (),
    ) -> Argument:
        require_kind(Mapping | None, "a dictionary of names and formulas", where=where)
        read = read_claim(claim, given, integers)
        # An integer may occur only inside a definition, where `read_claim` does not see it.
        whole = read.integers | frozenset(read_names(integers))
        definitions = tuple((read_name(name), read_formula(body)) for name, body in (where or {}).items())
        if defined := sorted(whole.intersection(dict(definitions))):
            raise InputError(f"{defined[0]} has a definition, so it cannot be declared an integer")
        return cls(
            Claim(read.relations, read.given, whole),
            definitions,
            checked_list("lemmas", lemmas, Lemma, "a line written with have"),
            read_points(try_at),
            checked_list("hints", hints, str, "text"),
        )

    @cached_property
    def goal(self) -> Claim:
        """The claim with every name written out."""
        definitions = written_out(dict(self.where))
        relations, given = (
            tuple(each.substitute(definitions) for each in group)
            for group in (self.claim.relations, self.claim.given)
        )
        return _claim(relations, given, self.claim.integers)

    def pieces(self) -> list[Piece]:
        """Claims without lists that together imply `goal`. They need not show that its domain has a point.

        Raises `NotTermwise` when a sum over a list stands in the way.
        """
        goal, where = self.goal, dict(self.where)
        definitions = written_out(where)
        known = {each.ascending for each in goal.given}
        pieces: list[Piece] = []

        def require(relations: Iterable[Relation], since: Iterable[Relation], hints: tuple[str, ...]) -> None:
            relations = tuple(relations)
            scalar = without_lists(Claim(relations, (*goal.given, *since), self.claim.integers))
            pieces.append(Piece(_claim(scalar.relations, _bearing_on(scalar), scalar.integers), hints))

        def establish(relations: Iterable[Relation], hints: tuple[str, ...] = ()) -> None:
            for relation in relations:
                if (full := relation.substitute(definitions)).ascending not in known:
                    require([full], (), hints)
                    known.add(full.ascending)

        for lemma in self.lemmas:
            establish(lemma.since)
            # Each such name has a value at every point, since it occurs in a relation that holds there.
            plain = {name for each in lemma.since for name in each.variables}.difference(lemma.unfold)
            unfolded = written_out({name: body for name, body in where.items() if name not in plain})
            since = [each.substitute(unfolded) for each in lemma.since]
            same = _renaming(since)
            since = [each.substitute(same) for each in since]
            for relation in lemma.statement:
                require([relation.substitute(unfolded).substitute(same)], since, lemma.hints)
            known.update(each.substitute(definitions).ascending for each in lemma.statement)
        establish(self.claim.relations, self.hints)
        return list(dict.fromkeys(pieces))


def read_points(points: Iterable[Mapping[str, Readable]]) -> tuple[Point, ...]:
    return tuple(
        tuple((read_name(name), read_value(value)) for name, value in each.items())
        for each in checked_list("try_at", points, Mapping, "a dictionary of names and values")
    )


def _claim(relations: tuple[Relation, ...], given: Iterable[Relation], integers: frozenset[str]) -> Claim:
    claim = Claim(relations, tuple(dict.fromkeys(given)))
    return Claim(relations, claim.given, integers.intersection(claim.variables))


def _bearing_on(claim: Claim) -> list[Relation]:
    """The hypotheses that can matter to the statement, in one order. Leaving one out is always sound."""
    reached = {name for each in claim.relations for name in each.variables}
    given = sorted({each.ascending for each in claim.given if each.left != each.right}, key=str)
    for name in sorted(set(claim.variables) - reached):
        # A variable that only has to be large enough restricts no other.
        mentioning = [each for each in given if name in each.variables]
        if all(each.op[0] == "<" and each.right == variable(name) for each in mentioning):
            given = [each for each in given if each not in mentioning]
    while True:
        linked = [each for each in given if reached.intersection(each.variables)]
        wider = reached.union(*(each.variables for each in linked))
        if wider == reached:
            return linked
        reached = wider


def _renaming(since: Iterable[Relation]) -> dict[str, Formula]:
    """Where two variables are equal, one can stand for both."""
    equal = (each for each in since if each.op == "=" and each.left.op == each.right.op == "variable")
    return {each.right.name: each.left for each in equal}
