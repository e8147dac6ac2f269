"""A link as it was read, and the problem that it poses."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symbounds.formulas import Claim, Formula, Relation, variable
from symbounds.referee.manuscripts.language.definitions import Definition, Expansion, is_definable
from symbounds.referee.manuscripts.language.quantities import (
    ONE,
    ZERO,
    has_rate,
    leaves,
    mapped,
    sides,
    stem,
    symbols,
)
from symbounds.referee.manuscripts.language.showing import shown_relation
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.language.types import Typing
from symbounds.referee.manuscripts.problems import Problem, index_letters
from symbounds.referee.manuscripts.scalars import connected
from symbounds.referee.manuscripts.scopes import Setting

_RATES = {r"\lesssim": "O", r"\gtrsim": "Omega", r"\asymp": "Theta"}


@dataclass(frozen=True)
class Posed:
    """`claim` is the link as it was understood. In `updated`, equations between vectors are written out."""

    problem: Problem
    updated: list[Problem]
    claim: Claim


def _of(hypothesis: Hypothesis) -> set[str]:
    return symbols(*sides([hypothesis.relation, *hypothesis.guards]))


def _counters(relations: list[Relation]) -> set[str]:
    """The variables that a range ends in, as in n or T + 1."""
    ends = (
        end for side in sides(relations) for part in side.walk() if part.op == "range" for end in part.args
    )
    whole = (
        end
        for end in ends
        if all(part.op in ("variable", "number", "add", "neg", "mul") for part in end.walk())
    )
    return {name for end in whole for name in end.variables} & {
        name for each in relations for name in each.variables
    }


def _positive(goal: Relation, typing: Typing) -> list[Hypothesis]:
    found: dict[Formula, frozenset[str]] = {}
    means = symbols(*(part for side in sides([goal]) for part in side.walk() if part.op == "mean"))
    for leaf in (each for side in sides([typing.lowered(goal)]) for each in leaves(side)):
        if leaf.op == "variable" and leaf.name in goal.variables:
            found[leaf] = frozenset()
        elif leaf.op == "entry" and not (stem(leaf) in means and typing.is_random(leaf)):
            letters = "ijkl"[: len(leaf.args)]
            found[leaf.with_args(*map(variable, letters))] = frozenset(letters)
    found |= {variable(name): frozenset() for name in _counters([goal])}
    return [Hypothesis(Relation(leaf, ">", ZERO), every) for leaf, every in found.items()]


@dataclass(frozen=True)
class Link:
    """`sign` is the relation's, or one that hides a constant. `doubt` is a reason never to refute it."""

    left: Formula
    sign: str
    right: Formula
    scope: Setting
    doubt: str = ""

    @property
    def is_rate(self) -> bool:
        return self.sign[0] == "\\" or has_rate(self.left, self.right)

    @property
    def relation(self) -> Relation:
        return Relation(
            self.left,
            {r"\lesssim": "<=", r"\gtrsim": ">=", r"\asymp": "="}.get(self.sign, self.sign),
            self.right,
        )

    def _typing(self, goal: Relation, hypotheses: list[Hypothesis]) -> Typing:
        scope, relations = self.scope, [goal, *(each.relation for each in hypotheses if not each.soft)]
        return Typing(relations, scope.dimensions, scope.random, scope.fixed, scope.integer)

    def _problem(self, definitions: list[Definition]) -> tuple[Problem, list[Relation]]:
        """With what a reader should be shown of its definitions and hypotheses."""
        scope, own, other = self.scope, Expansion(definitions), Expansion(definitions)
        goal = mapped(self.relation, own)
        written = [each.written_out(other) for each in scope.hypotheses]
        listed = [(each, _of(each)) for each in written if each.relation.left != each.relation.right]
        sizes = [size for name, size in scope.dimensions.items() if name in symbols(*sides([goal]))]
        hypotheses = connected(symbols(*sides([goal]), *sizes), listed)
        typing, firm = self._typing(goal, hypotheses), [each for each in hypotheses if not each.soft]
        counters = _counters([goal, *(each.relation for each in hypotheses)])
        counters |= set(typing.dimension.variables if typing.dimension else ())
        bounded = {name for each in firm for name in _bounded(each.relation)}
        implied = [Hypothesis(Relation(variable(name), ">=", ONE)) for name in sorted(counters - bounded)]
        implied += [Hypothesis(Relation(each, ">=", ONE)) for each in _sizes([goal])]
        implied += [] if scope.given else _positive(goal, typing)
        indices = index_letters(sides([goal])) & set("ijkst") if counters else set()
        problem = Problem(
            goal,
            tuple(_of_numbers(each, typing) for each in (*hypotheses, *implied)),
            frozenset(scope.integer | counters | indices),
            tuple(scope.members),
            typing,
            frozenset(scope.meaningful.difference(*map(_of, firm))),
        )
        return problem, [each.relation for each in own.used] + [each.relation for each in firm + implied]

    def pose(self) -> Posed:
        problem, known = self._problem(self.scope.definitions)
        equations = (each.relation for each in self.scope.hypotheses if _is_update(each, problem.typing))
        updates = [Definition(each.left, each.right) for each in equations]
        updated = self._problem([*self.scope.definitions, *updates])[0] if updates else problem
        rate = _RATES.get(self.sign)
        stated = Relation(
            self.left, "=" if rate == "Theta" else self.relation.op, Formula("rate", (self.right,), rate)
        )
        claim = Claim(
            (shown_relation(stated if rate else self.relation),),
            tuple(dict.fromkeys(map(shown_relation, known))),
        )
        claim = replace(claim, integers=problem.integers & set(claim.variables))
        return Posed(problem, [updated] * (updated.goal != problem.goal), claim)


def _bounded(relation: Relation) -> set[str]:
    """The variables that it is about."""
    alone = {side.name for side in sides([relation]) if side.op == "variable"}
    names = symbols(*sides([relation]))
    return names if len(names) == 1 else alone if names == set(relation.variables) else set()


def _sizes(relations: list[Relation]) -> list[Formula]:
    """Each |H| that is the number of elements of a set."""
    parts = [part for side in sides(relations) for part in side.walk()]
    named = {each.args[0] for each in parts if each.op == "set"}
    bars = dict.fromkeys(each for each in parts if each.op == "abs" and each.args[0].op == "variable")
    return [x for x in bars if x.args[0] in named or "_cal" in x.args[0].name or x.args[0].name == "H"]


def _is_update(hypothesis: Hypothesis, typing: Typing) -> bool:
    head, op, value = hypothesis.relation.left, hypothesis.relation.op, hypothesis.relation.right
    if op != "=" or hypothesis.soft or hypothesis.guards:
        return False
    return is_definable(head) and typing.is_vector(head) and head not in value.walk()


def _of_numbers(hypothesis: Hypothesis, typing: Typing) -> Hypothesis:
    return replace(
        hypothesis, relation=typing.of_numbers(hypothesis.relation), update=_is_update(hypothesis, typing)
    )
