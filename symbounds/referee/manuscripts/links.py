"""A link as it was read, and the problem that it poses."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, variable
from symbounds.referee.manuscripts.language.definitions import Definition, Expansion, is_definable
from symbounds.referee.manuscripts.language.notation import Kind, Notation
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    ONE,
    ZERO,
    has_rate,
    is_aggregate,
    leaves,
    mapped,
    sides,
    stem,
    symbols,
)
from symbounds.referee.manuscripts.language.showing import shown, shown_relation
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.language.types import Typing
from symbounds.referee.manuscripts.limits import Limit, of_members
from symbounds.referee.manuscripts.problems import Problem, index_letters, is_pure
from symbounds.referee.manuscripts.rules.polynomials import value_of
from symbounds.referee.manuscripts.scalars import connected
from symbounds.referee.manuscripts.scopes import Setting

_RATES = {r"\lesssim": "O", r"\gtrsim": "Omega", r"\asymp": "Theta"}
MAX_NESTED = 8
_COUNTS = frozenset("dijklmnJKMNT")


@dataclass(frozen=True)
class Posed:
    """`claim` is the link as it was understood. In `updated`, equations between vectors are written out."""

    problem: Problem
    updated: list[Problem]
    claim: Claim


def _of(hypothesis: Hypothesis) -> set[str]:
    relation = hypothesis.relation
    # The t of "0 <= a_t" in the text is not the t of a link.
    indices = {x for x in index_letters(sides([relation])) if hypothesis.soft and is_pure(relation, [x])}
    return symbols(*sides([relation, *hypothesis.guards])) - indices


def _counted(end: Formula) -> set[str]:
    """Both letters of n - r are integers. In 2**n and in alpha*n only n is, which is a letter for a count."""
    ops = {part.op for part in end.walk()} - {"variable", "number", "add", "neg"}
    if not ops <= {"mul", "pow", "factorial"}:
        return set()
    return {name for name in end.variables if not ops or name.rstrip("'").split("_")[0] in _COUNTS}


def _counters(relations: list[Relation]) -> set[str]:
    """The variables that a range ends in."""
    ends = (
        end for side in sides(relations) for part in side.walk() if part.op == "range" for end in part.args
    )
    return set().union(*map(_counted, ends)) & {name for each in relations for name in each.variables}


def _positive(goal: Relation, typing: Typing, ranged: frozenset[str]) -> list[Hypothesis]:
    found: dict[Formula, frozenset[str]] = {}
    means = symbols(*(part for side in sides([goal]) for part in side.walk() if part.op == "mean"))
    for leaf in (each for side in sides([typing.lowered(goal)]) for each in leaves(side)):
        if leaf.op == "variable" and leaf.name in goal.variables:
            found[leaf] = frozenset()
        elif leaf.op == "entry" and not (stem(leaf) in means and typing.is_random(leaf)):
            letters = "ijkl"[: len(leaf.args)]
            found[leaf.with_args(*map(variable, letters))] = frozenset(letters)
    found |= {variable(name): frozenset() for name in _counters([goal])}
    return [
        Hypothesis(Relation(leaf, ">", ZERO), every)
        for leaf, every in found.items()
        if leaf.name not in ranged
    ]


@dataclass(frozen=True)
class Link:
    """`sign` is the relation's, or one that hides a constant. `doubt` is a reason never to refute it.

    `notes` has what its display and the text after it say, and `ranged` the variables that its condition
    bounds from below. It may itself be a condition of the last `qualifies` links.
    """

    left: Formula
    sign: str
    right: Formula
    scope: Setting
    doubt: str = ""
    ranged: frozenset[str] = frozenset()
    notes: tuple[Setting, ...] = ()
    qualifies: int = 0
    notation: Notation = field(default_factory=Notation)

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

    def _problem(self, definitions: list[Definition]) -> tuple[Problem, list[Relation]]:
        """Without the text. With what a reader should be shown of its definitions and hypotheses."""
        scope, own, other = self.scope, Expansion(definitions), Expansion(definitions)
        goal = mapped(self.relation, own)
        if self.notation.other_base:
            raise InputError(r"the text gives \log another base; write \log_2 or \ln")
        if leaf := self.notation.misread(goal):
            name, kind = shown(leaf), self.notation.kind(leaf)
            kind = Kind.MATRIX if kind == Kind.NUMBER else kind
            raise InputError(rf"{name} may be {kind}; if it is a number, give {name.latex} \in \mathbb{{R}}")
        _refuse_hidden_dependence(goal, scope)
        written = (each.written_out(other) for each in scope.hypotheses if not each.soft)
        firm = self._bearing_on(goal, [each for each in written if not self.notation.misread(each.relation)])
        relations = [goal, *(each.relation for each in firm)]
        _refuse_deep_nesting(relations)
        _refuse_quasinorms(relations)
        typing = Typing(relations, scope.dimensions, scope.random, scope.fixed, scope.integer, self.notation)
        counters = _counters(relations) | set(typing.dimension.variables if typing.dimension else ())
        bounded = {name for each in firm for name in _bounded(each.relation)}
        implied = [Hypothesis(Relation(variable(name), ">=", ONE)) for name in sorted(counters - bounded)]
        implied += [Hypothesis(Relation(each, ">=", ONE)) for each in _sizes([goal])]
        implied += [] if scope.given else _positive(goal, typing, self.ranged)
        indices = index_letters(sides([goal])) & set("ijkst") if counters else set()
        problem = Problem(
            goal,
            tuple(_of_numbers(each, typing) for each in (*firm, *implied)),
            frozenset(scope.integer | counters | indices),
            tuple(scope.members),
            typing,
            frozenset(scope.meaningful.difference(*map(_of, firm))),
        )
        return problem, [each.relation for each in own.used] + [each.relation for each in firm + implied]

    def _bearing_on(self, goal: Relation, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        listed = [(each, _of(each)) for each in hypotheses if each.relation.left != each.relation.right]
        sizes = [size for name, size in self.scope.dimensions.items() if name in symbols(*sides([goal]))]
        return connected(symbols(*sides([goal]), *sizes), listed)

    def with_text(self, problem: Problem, steps: list[Hypothesis]) -> tuple[Problem, list[Limit]]:
        """With all that a counterexample must respect, `steps` included; and the words that were not read."""
        text, expansion = Setting(), Expansion(self.scope.definitions)
        for each in (self.scope, *self.notes):
            text.extend(each)
        written = [each.written_out(expansion) for each in text.hypotheses]
        _refuse_deep_nesting([each.relation for each in written])
        others = [
            _of_numbers(
                replace(each, soft=True) if self.notation.misread(each.relation) else each, problem.typing
            )
            for each in written
        ]
        stated = {each.relation.ascending for each in problem.hypotheses if not (each.guards or each.assumed)}
        new = (each for each in (*others, *steps) if each.relation.ascending not in stated)
        hypotheses = self._bearing_on(problem.goal, list(dict.fromkeys([*problem.hypotheses, *new])))
        hypotheses = self._bearing_on(problem.goal, _without_idle(problem.goal, hypotheses))
        counters = _counters([each.relation for each in hypotheses])
        wide = replace(
            problem, hypotheses=tuple(hypotheses), integers=problem.integers | text.whole | counters
        )
        limits = [*text.unread, *of_members([*text.members, *text.placed], self.notation)]
        limits += [Limit(name, f"what is said of {name}") for each in self.notes for name in each.meaningful]
        limits = [each for each in dict.fromkeys(limits) if each.applies(wide, problem.goal != self.relation)]
        unexplained = text.meaningful.difference(*(_of(each) for each in hypotheses if not each.soft))
        meaningful = problem.meaningful | unexplained | {each.name for each in limits}
        return replace(wide, meaningful=meaningful), limits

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


def _without_idle(goal: Relation, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """What the text says of a quantity that stands nowhere else can be met by that quantity alone."""
    means = (part for side in sides([goal]) for part in side.walk() if part.op == "mean")
    averaged, names = symbols(*means), {each: _of(each) for each in hypotheses}
    uses = Counter(name for each in (symbols(*sides([goal])), *names.values()) for name in each)
    for each in hypotheses[::-1] * 2:
        left, right = each.relation.left, each.relation.right
        alone = (
            side.op in LEAVES
            and uses[stem(side)] == 1
            and stem(side) not in symbols(other)
            and averaged.isdisjoint(symbols(side))
            for side, other in ((left, right), (right, left))
        )
        if each.soft and each in names and any(alone):
            uses.subtract(names.pop(each))
    return list(names)


def _refuse_hidden_dependence(goal: Relation, scope: Setting) -> None:
    """After "write D = m - m_i", D is no constant of a sum over i."""
    for whole in (part for side in sides([goal]) for part in side.walk() if is_aggregate(part)):
        for each in (x.relation for x in scope.hypotheses if x.soft and x.relation.op == "="):
            name = each.left.name if each.left.op == "variable" else whole.name
            if name != whole.name and name in whole.variables and whole.name in each.right.variables:
                raise InputError(f"by the text, {name} depends on {whole.name}; define it with let")


def _depth(formula: Formula) -> int:
    counts = is_aggregate(formula) or formula.op in ("mean", "norm", "inner")
    return counts + max(map(_depth, formula.args), default=0)


def _refuse_deep_nesting(relations: list[Relation]) -> None:
    """Each level doubles the work."""
    if any(_depth(side) > MAX_NESTED for side in sides(relations)):
        raise InputError(f"sums, expectations, suprema and norms are nested more than {MAX_NESTED} deep")


def _refuse_quasinorms(relations: list[Relation]) -> None:
    """Below p = 1 the triangle inequality fails."""
    norms = (part for side in sides(relations) for part in side.walk() if part.op == "norm")
    powers = {each for norm in norms for each in norm.args[1:]}
    for each in (each.ascending for each in relations[1:]):
        if each.left in powers and each.op[0] == "<" and (value_of(each.right) or 2) <= 1:
            raise InputError(f"for {each.left} below 1 the bars are no norm")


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
