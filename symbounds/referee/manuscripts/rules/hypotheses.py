"""The hypotheses of a link, taken at the indices and the points where a proof stands."""

from __future__ import annotations

from collections.abc import Sequence

from symbounds.formulas import Formula, Relation, variable
from symbounds.referee.manuscripts.language.quantities import (
    ONE,
    ZERO,
    is_aggregate,
    outermost,
    sides,
    symbols,
)
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.problems import assignments, index_values, is_pure, is_recurrence
from symbounds.referee.manuscripts.rules.asking import Asker
from symbounds.referee.manuscripts.rules.contexts import Context
from symbounds.referee.manuscripts.rules.forms import is_total
from symbounds.referee.manuscripts.rules.polynomials import normal
from symbounds.referee.manuscripts.scalars import connected


class Hypotheses:
    def __init__(self, asker: Asker) -> None:
        self.asker, self.problem = asker, asker.problem
        self._instances: dict[tuple[Hypothesis, tuple[Formula, ...], Context], Relation | None] = {}

    def _instance(
        self, hypothesis: Hypothesis, values: dict[str, Formula], context: Context
    ) -> Relation | None:
        """A hypothesis for all t is trusted from t = 1 on, and wherever a sum of the link runs."""
        relation, points = hypothesis.relation, [point for point, _ in context.points]
        pure, instance = is_pure(relation, values), relation.substitute(values)
        guards = [each.substitute(values) for each in hypothesis.guards]
        if not hypothesis.guards and (is_recurrence(relation) or not pure):
            indices = [value for name, value in values.items() if value not in [*points, variable(name)]]
            guards += [Relation(ONE, "<=", value) for value in indices if _has_index(relation, values)]
            partial = [side for side in sides([instance]) if not is_total(side) and not pure]
            guards += [Relation(x, "=", x) for x in partial if _has_index(relation, values)]
        typing = self.problem.typing
        if any(
            self.asker.plainly(typing.lowered(each, bound=context.names), context) is None for each in guards
        ):
            return None
        return instance

    def bearing_on(self, about: Sequence[Relation], context: Context) -> list[Relation]:
        """Those that may bear on the relations, at the points and indices that these have."""
        problem, formulas = self.problem, list(sides([*about, *context.conditions]))
        listed = [
            (each, symbols(*sides([each.relation])))
            for each in problem.hypotheses
            if not (each.soft or each.update)
        ]
        points = [point for point, domain in context.points if domain.op in ("range", "set")]
        found: list[Relation] = []
        for hypothesis in connected(symbols(*formulas), listed):
            letters = problem.universal(hypothesis)
            values = [*points, *map(normal, index_values(formulas))]
            values += [member for member, _ in problem.members if letters - _index_names(hypothesis.relation)]
            if hypothesis.every - _index_names(hypothesis.relation):
                calls = outermost(formulas, lambda part: part.op == "call")
                values += [arg for each in calls for arg in each.args[1:]]
            if is_recurrence(hypothesis.relation):
                values += [normal(value - 1) for value in values]
            own = {name: variable(name) for name in letters}
            for choice in [own, *assignments(letters, list(dict.fromkeys(values)))]:
                if self._fits(hypothesis, choice, context):
                    key = (hypothesis, tuple(choice[name] for name in sorted(choice)), context)
                    if key not in self._instances:
                        self._instances[key] = self._instance(hypothesis, choice, context)
                    found += [instance] if (instance := self._instances[key]) else []
        lowered = [
            problem.typing.lowered(each, outcomes, context.names)
            for each in dict.fromkeys(found)
            for outcomes in ({}, context.outcomes)[: 1 + bool(context.outcomes)]
        ]
        usable = [each for each in lowered if self.asker.has_ranges(each, context)]
        rooted = any(part.op == "sqrt" for side in formulas for part in side.walk())
        return [x for each in usable for x in (_squared(each.ascending) or [each]) + [each] * rooted]

    def _fits(self, hypothesis: Hypothesis, choice: dict[str, Formula], context: Context) -> bool:
        """A letter that is no index stands only for points of the set that it runs over in the link."""
        domains = dict(context.points) | dict(self.problem.members)
        for name in set(choice) - _index_names(hypothesis.relation) - hypothesis.every:
            own = {each.args[1] for each in self.problem.binders if each.name == name}
            if choice[name] != variable(name) and domains.get(choice[name]) not in own:
                return False
        # What is said for the members of a set holds for those alone.
        known = (*context.points, *self.problem.members)
        taken = ((member, member.substitute(choice), domain) for member, domain in hypothesis.within)
        return all(value == member or (value, domain) in known for member, value, domain in taken)


def _squared(relation: Relation) -> list[Relation]:
    """A bound on a norm bounds its square."""
    left, op, right = relation.left, relation.op, relation.right
    if op == "!=" or left.op != "sqrt" or not is_aggregate(left.args[0]):
        return []
    return [Relation(left.args[0], op, right**2), Relation(ZERO, "<=", right)]


def _index_names(relation: Relation) -> set[str]:
    return {name for index in index_values(sides([relation])) for name in index.variables}


def _has_index(relation: Relation, values: dict[str, Formula]) -> bool:
    return not _index_names(relation).isdisjoint(values)
