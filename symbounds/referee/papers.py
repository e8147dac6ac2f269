"""Writing down the checks of a paper."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from symbounds.bounds import Argued, Argument, Bound, Cited, Derivation, Obligation
from symbounds.bounds.argument import Lemma, read_points
from symbounds.bounds.partwise import partwise
from symbounds.bounds.steps.implying import side_conditions
from symbounds.errors import InputError, require_kind, unknown_name
from symbounds.formulas import Readable, read_formula
from symbounds.referee.checks import Check, Erratum, Test, Theorem
from symbounds.referee.kinds import Agreement, Proof, Simulated, Trusted
from symbounds.referee.rates import Rate

# A check, its id, or several of them.
Checks = Check | str | Iterable[Check | str]
Points = Iterable[Mapping[str, Readable]]


def _valid(name: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[\w'-]+(\.[\w'-]+)*", name):
        raise InputError(f"an id is made of letters, digits, '_', '-' and '.', but found {name!r:.60}")
    return name


def _caller() -> tuple[str | None, int | None]:
    """The file and line, outside symbounds, that is adding a check."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "symbounds":
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else (None, None)


def _states(bound: Bound, statement: Bound) -> bool:
    return (
        all(getattr(bound, key) == getattr(statement, key) for key in ("left", "op", "formula", "failure"))
        and set(bound.hypotheses) <= set(statement.hypotheses)
        and bound.integers <= statement.integers
        and set(bound.infimum_over) >= set(statement.infimum_over)
    )


class Paper:
    """Checks and theorems by id, in the order of the paper. Add them through `section`.

    >>> paper = Paper("note")
    >>> _ = paper.section("lemma1").check("tangent", "the tangent", "log(x) <= x - 1", given="x > 0")
    >>> paper
    Paper('note', 1 checks)
    """

    def __init__(self, name: str, title: str = "") -> None:
        require_kind(str, "text", title=title)
        self.name, self.title = _valid(name), title or name
        self.checks: dict[str, Check] = {}
        self.theorems: dict[str, Theorem] = {}
        # A manuscript need not have a display.
        self.may_be_empty = False
        # A step or a fact that several proofs share is one check.
        self.shared: dict[Derivation | Cited | Argued, Check] = {}

    def section(self, id: str, title: str = "") -> Section:
        """A lemma, a theorem or any other part. Its id starts the ids of its checks."""
        require_kind(str, "text", title=title)
        return Section(self, _valid(id), title or id)

    def add(self, check: Check) -> Check:
        if check.id in self.checks:
            raise InputError(f"{self.name} has two checks with the id {check.id}")
        self.ids(check.needs)
        self.checks[check.id] = check
        return check

    def ids(self, checks: Checks) -> tuple[str, ...]:
        listed = checks if isinstance(checks, Iterable) and not isinstance(checks, str) else [checks]
        found = tuple(each.id if isinstance(each, Check) else each for each in listed)
        for each in found:
            if not isinstance(each, str):
                raise InputError(f"expected a check or its id, but found {each!r:.60}")
            if each not in self.checks:
                raise unknown_name("check", each, self.checks)
        return found

    def closure(self, ids: Iterable[str]) -> list[str]:
        """The checks and all that they build on, in the order of the paper."""
        wanted = set(ids)
        for check in reversed(self.checks.values()):
            if check.id in wanted:
                wanted.update(check.needs)
        return [each for each in self.checks if each in wanted]

    def __repr__(self) -> str:
        return f"Paper({self.name!r}, {len(self.checks)} checks)"


@dataclass(frozen=True)
class Section:
    """Each method adds a check and returns it. `name` ends its id, and `says` tells where it is found.

    >>> lemma = Paper("note").section("lemma1", "Lemma 1")
    >>> lemma.check("tangent", "the tangent", "log(x) <= x - 1", given="x > 0").id
    'lemma1.tangent'
    """

    paper: Paper
    id: str
    title: str

    def add(
        self,
        name: str,
        says: str,
        test: Test,
        *,
        needs: Checks = (),
        erratum: Erratum | None = None,
        bound: Bound | None = None,
    ) -> Check:
        """A check with any kind of test."""
        require_kind(str, "text", says=says)
        if not isinstance(erratum, Erratum | None):
            raise InputError("an erratum is written Erratum(severity, repair)")
        id, paper = f"{self.id}.{_valid(name)}", self.paper
        return paper.add(
            Check(paper.name, id, self.title, says, test, paper.ids(needs), erratum, bound, *_caller())
        )

    def check(
        self,
        name: str,
        says: str,
        claim: Readable,
        *,
        given: Readable = (),
        integers: Readable = (),
        where: Mapping[str, Readable] | None = None,
        lemmas: Iterable[Lemma] = (),
        try_at: Points = (),
        hints: Iterable[str] = (),
        needs: Checks = (),
        erratum: Erratum | None = None,
    ) -> Check:
        """A claim for the prover. `where` defines names, and `lemmas` are lines written with `have`.

        The points of `try_at` are tried as counterexamples first.
        """
        argument = Argument.define(
            claim, given=given, integers=integers, where=where, lemmas=lemmas, try_at=try_at, hints=hints
        )
        return self.add(name, says, Proof((Obligation("", argument),)), needs=needs, erratum=erratum)

    def rate(
        self,
        name: str,
        says: str,
        smaller: Readable,
        larger: Readable,
        limits: Readable,
        *,
        fixed: Readable = (),
        given: Readable = (),
        integers: Readable = (),
        needs: Checks = (),
        erratum: Erratum | None = None,
    ) -> Check:
        """The claim smaller = O(larger). Its constant may depend on the `fixed` names, and on no other."""
        test = Rate(read_formula(smaller), read_formula(larger), limits, fixed, given, integers)
        return self.add(name, says, test, needs=needs, erratum=erratum)

    def simulate(
        self, name: str, says: str, experiment: Any, /, *, erratum: Erratum | None = None, **settings: Any
    ) -> Check:
        """An experiment, with the keywords of `symbounds.simulate`."""
        return self.add(name, says, Simulated(experiment, tuple(settings.items())), erratum=erratum)

    def trust(self, fact: Cited | Argued, *, needs: Checks = ()) -> Check:
        """A fact from the literature, or argued in prose. `needs` are the checks that the prose relies on."""
        require_kind(Cited | Argued, "a Cited or an Argued", fact=fact)
        if fact not in self.paper.shared:
            self.paper.shared[fact] = self.add(
                self._unused(re.sub(r"\W+", "_", fact.id)), fact.says, Trusted(fact), needs=needs
            )
        elif needs:
            raise InputError(f"{fact.id} is already in use; say what it needs where it first appears")
        return self.paper.shared[fact]

    def cite(self, name: str, says: str, source: str) -> Check:
        require_kind(str, "text", name=name, says=says, source=source)
        return self.trust(Cited(name, says, source))

    def argue(self, name: str, says: str, source: str, *, needs: Checks = ()) -> Check:
        require_kind(str, "text", name=name, says=says, source=source)
        return self.trust(Argued(name, says, source), needs=needs)

    def follow(
        self,
        derivation: Derivation,
        *,
        errata: Mapping[Derivation, Erratum] | None = None,
        try_at: Points = (),
    ) -> Check:
        """A check for each step that has none yet; the last is returned. `errata` is keyed by step."""
        require_kind(Derivation, "a Derivation", derivation=derivation)
        require_kind(Mapping | None, "a dictionary of steps and errata", errata=errata)
        errata, points, known = dict(errata or {}), read_points(try_at), self.paper.shared
        for step in derivation.steps:
            if step in known:
                continue
            needs = [*(known[each] for each in step.premises), *map(self.trust, step.trusts)]
            if not step.obligations and not step.premises and len(step.trusts) == 1:
                known[step] = needs[0]
                continue
            test = Proof(tuple(each.tried_at(points) for each in step.obligations))
            known[step] = self.add(
                self._unused(step.label),
                step.title[:1].lower() + step.title[1:] if step.premises else f"applying {step.title}",
                test,
                needs=needs,
                erratum=errata.pop(step, None),
                bound=step.bound,
            )
        if errata:
            raise InputError("an erratum belongs to a step that this call of follow does not add")
        return known[derivation]

    def compare(
        self,
        derivation: Derivation,
        stated: Bound,
        *,
        name: str = "constants",
        try_at: Points = (),
        erratum: Erratum | None = None,
    ) -> Check:
        """The derivation ends in exactly the stated bound, so any change to a constant of it is reported."""
        require_kind(Derivation, "a Derivation", derivation=derivation)
        require_kind(Bound, "a Bound", stated=stated)
        derived = derivation.bound
        equal = Obligation(
            "the derived bound equals the stated one",
            partwise(derived, "=", stated, stated.hypotheses, stated.integers),
        )
        points = read_points(try_at)
        obligations = tuple(each.tried_at(points) for each in (equal, *side_conditions(derivation, stated)))
        test, last = Agreement(derived, stated, obligations), self.follow(derivation)
        return self.add(
            name, "the constants as derived and as stated", test, needs=last, erratum=erratum, bound=stated
        )

    def theorem(
        self,
        statement: Bound | None = None,
        *,
        proof: Checks | None = None,
        repaired: Checks = (),
        repair: str = "",
        tests: Checks = (),
    ) -> Theorem:
        """Give the section a standing. By default `proof` is its other checks so far, bar simulations.

        `repaired` ends a second proof, which `repair` describes. `tests` are consequences of the statement.
        """
        require_kind(Bound | None, "a Bound", statement=statement)
        require_kind(str, "text", repair=repair)
        paper = self.paper
        if self.id in paper.theorems:
            raise InputError(f"the section {self.id} already has a theorem")
        second, tested = paper.ids(repaired), paper.ids(tests)
        if bool(second) != bool(repair):
            raise InputError("repaired and repair go together: the checks, and what they change")
        if proof is None:
            own = (each for each in paper.checks.values() if each.id.startswith(f"{self.id}."))
            proof = [
                each
                for each in own
                if each.id not in second + tested and not isinstance(each.test, Simulated)
            ]
        theorem = Theorem(
            paper.name, self.id, self.title, statement, paper.ids(proof), second, repair, tested
        )
        for ends in (theorem.proof, theorem.repaired):
            reached = [bound for id in ends if (bound := paper.checks[id].bound)]
            if statement and reached and not any(_states(bound, statement) for bound in reached):
                raise InputError(
                    f"the proof of {self.id} ends in another bound; finish it with steps.weaken or compare"
                )
        paper.theorems[self.id] = theorem
        return theorem

    def part(self, id: str, title: str) -> Section:
        """A subsection, such as the repaired proof."""
        return replace(self, id=f"{self.id}.{_valid(id)}", title=f"{self.title}, {title}")

    def _unused(self, name: str) -> str:
        names = (name if k == 1 else f"{name}-{k}" for k in count(1))
        return next(each for each in names if f"{self.id}.{each}" not in self.paper.checks)
