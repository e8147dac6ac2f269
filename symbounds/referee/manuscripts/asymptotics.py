"""Links that hide a constant: \\lesssim and its kin, and O, o, Omega and Theta."""

from collections.abc import Iterator
from dataclasses import replace

from symbounds.bounds.argument import Piece
from symbounds.errors import InputError
from symbounds.formulas import INFINITY, Claim, Formula, Relation, apply, number, variable
from symbounds.formulas.tree import combined
from symbounds.referee.deciding import Decider
from symbounds.referee.evidence import Evidence
from symbounds.referee.manuscripts.instances import Instances
from symbounds.referee.manuscripts.language.notation import Hidden
from symbounds.referee.manuscripts.language.quantities import ONE, ZERO, has_rate
from symbounds.referee.manuscripts.links import Link
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.rules.asking import LINK_SHARE, STEP_SHARE
from symbounds.referee.manuscripts.rules.deducing import Deducer
from symbounds.referee.manuscripts.rules.polynomials import expand, factors_written, normal, written
from symbounds.referee.manuscripts.rules.proving import prove_directly, prove_inside
from symbounds.verdicts import Verdict

_KINDS = {"O": "O", "O_cal": "O", "o": "o", "Omega": "Omega", "Theta": "Theta"}
_LARGE = number(10**9)


def _apart(side: Formula) -> tuple[Formula, Formula | None, str]:
    """The side as plain + kind(hidden)."""
    if not has_rate(side):
        return side, None, ""
    plain, hidden, kinds = {}, [], set()
    for monomial, coefficient in expand(side).items():
        rates = [(x, k) for x, k in monomial if has_rate(x)]
        if not rates:
            plain[monomial] = coefficient
            continue
        (rate, exponent), *more = rates
        if more or exponent != 1 or rate.op != "rate" or sum(part.op == "rate" for part in rate.walk()) > 1:
            raise InputError("a rate inside another function is not checked")
        if rate.name not in _KINDS or (coefficient < 0 and _KINDS[rate.name] not in "Oo"):
            raise InputError("only O, o, Omega and Theta are checked, and not with a tilde or in probability")
        kinds.add(_KINDS[rate.name])
        others = [each for each in monomial if each[0] != rate]
        hidden.append(factors_written(others) * rate.args[0] if others else rate.args[0])
    if len(kinds) != 1:
        raise InputError("a side with rates of two kinds is not checked")
    return (
        written(plain),
        combined("add", hidden if len(hidden) == 1 else [apply("abs", x) for x in hidden]),
        kinds.pop(),
    )


def _bounds(goal: Relation, sign: str) -> Iterator[tuple[Formula, Formula, bool, bool]]:
    """Each f and g for which f = O(g) is claimed; whether even o(g); and whether only f <= C g is meant."""
    (left, small, own), (right, large, kind) = _apart(goal.left), _apart(goal.right)
    if sign[0] == "\\":
        if {own, kind} - {"", "O"} or (sign != r"\lesssim" and own + kind):
            raise InputError(f"{sign} beside this rate is not checked")
        left, right = (
            x if y is None else y if x == ZERO else x + apply("abs", y)
            for x, y in ((left, small), (right, large))
        )
        yield from [(left, right, False, True)] * (goal.op != ">=") + [(right, left, False, True)] * (
            goal.op != "<="
        )
        return
    upward, downward = goal.op in ("=", "<=", "<"), goal.op in ("=", ">=", ">")
    gap = left if right == ZERO else normal(left - right)
    if (
        large is None
        or goal.op == "!="
        or (own and own != kind and (own, kind) not in (("o", "O"), ("Theta", "O")))
    ):
        raise InputError("a rate is checked on the right of a link, and on its left if both are of one kind")
    if kind in "Oo" and upward:
        yield from [(gap, large, kind == "o", goal.op != "=")] * (gap != ZERO)
        yield from [(small, large, kind == "o" != own, False)] if small else []
    elif kind in "Oo" and right != ZERO and small is None:
        yield normal(-gap), large, kind == "o", True
    elif kind in ("Omega", "Theta") and (small is None or gap == ZERO) and (downward or kind == "Theta"):
        yield from [(large, small or gap, False, small is None)] * downward
        yield from [(small or gap, large, False, goal.op != "=")] * (kind == "Theta" and upward)
    else:
        raise InputError("this use of a rate is not checked")


class _Rates:
    def __init__(self, link: Link, problem: Problem, decider: Decider) -> None:
        from symbounds.rates import read_limits

        self.link, self.problem, self.decider = link, problem, decider
        self.limits = {each.name: each for text in link.scope.limits for each in read_limits(text)}

    def _near_limits(self, claim: Claim) -> Claim:
        near = []
        for name, limit in self.limits.items():
            side = limit.side or 1
            if limit.point == INFINITY:
                near.append(Relation(limit.offset(side), ">=", _LARGE))
            elif name in claim.variables:
                near.append(Relation(apply("abs", variable(name) - limit.point), "<=", 1 / _LARGE))
                near += [Relation(limit.offset(side), ">", ZERO)] * bool(limit.side)
        return replace(claim, given=(*claim.given, *near))

    def _nonnegative(self, formula: Formula, claim: Claim) -> bool:
        signed = self._near_limits(replace(claim, relations=(Relation(ZERO, "<=", formula),)))
        return self.decider.prove(Piece(signed), STEP_SHARE).verdict == Verdict.PROVED

    def _by_constant(self, f: Formula, g: Formula, one_sided: bool) -> Evidence | None:
        """For what `compare` cannot read: try a few constants."""
        for factor in (ONE, number(2), number(100)):
            goal = Relation(f if one_sided else apply("abs", f), "<=", factor * g)
            deducer = Deducer(replace(self.problem, goal=goal), self.decider, patient=False)
            if proof := prove_directly(deducer) or prove_inside(deducer):
                return Evidence(
                    Verdict.PROVED, f"it holds with the constant {factor}", decisions=proof.decisions
                )
        return None

    def judge(self, f: Formula, g: Formula, little: bool, one_sided: bool) -> Evidence:
        instance = next(iter(Instances(replace(self.problem, goal=Relation(f, "<=", g)))), None)
        if instance is None or instance.words:
            found = None if little else self._by_constant(f, g, one_sided)
            return found or Evidence(Verdict.UNKNOWN, "no constant was found for it")
        evidence = self._compared(instance.claim, little, one_sided, frozenset(instance.opaque))
        if evidence.verdict == Verdict.REFUTED and instance.opaque:
            return Evidence(Verdict.UNKNOWN, "it does not follow from the stated hypotheses")
        return evidence

    def _compared(self, claim: Claim, little: bool, one_sided: bool, opaque: frozenset[str]) -> Evidence:
        from symbounds.rates import Trend, compare

        f, g = claim.relations[0].left, claim.relations[0].right
        # `compare` takes a variable with no hypothesis to be positive, and so does this.
        unsaid = (
            name for name in claim.variables if not any(each.variables == (name,) for each in claim.given)
        )
        claim = replace(
            claim, given=(*claim.given, *(Relation(variable(name), ">", ZERO) for name in unsaid))
        )
        limits = [limit for name, limit in self.limits.items() if name in claim.variables]
        resting = [name for name in claim.variables if name not in self.limits and name not in opaque]
        declared = [name for name in resting if name in self.link.scope.fixed]
        # Unless the author says what is fixed, the hidden constant may depend on all that does not move.
        absolute = Hidden.ABSOLUTE_CONSTANTS in self.link.notation.hidden
        for fixed in [declared] if self.link.scope.fixed or not resting or not limits else [[], resting]:
            timeout = LINK_SHARE * self.decider.timeout
            found = compare(
                f, g, limits, fixed, claim.given, claim.integers, timeout=timeout, crossover=False
            )
            holds = (found.little_o if little else found.big_o) if found.verified else None
            if holds and fixed != declared and absolute:
                return Evidence(Verdict.UNKNOWN, f"the constant may depend on {', '.join(fixed)}; see fixed")
            if holds and (not one_sided or self._nonnegative(g, claim)):
                return Evidence(Verdict.PROVED, f"{found.statement}, for f = {f}, g = {g}, {found.regime}")
        sides = f"f = {f}, g = {g}, {found.regime}"
        if holds is False and limits and (not one_sided or self._nonnegative(f, claim)):
            paths = [x for each in (found, *(case.comparison for case in found.cases)) for x in each.paths]
            reason = next(
                (str(x) for x in paths if x.trend == Trend.GROWS or (little and x.trend == Trend.STAYS)),
                found.reason,
            )
            return Evidence(Verdict.REFUTED, f"f is not {'o' if little else 'O'}(g), for {sides}; {reason}")
        hint = "" if limits else "; say what tends to a limit with % symbounds: as n \\to \\infty"
        return Evidence(Verdict.UNKNOWN, f"f = O(g) is not shown, for {sides}{hint}")


def judge_rate(link: Link, problem: Problem, decider: Decider) -> Evidence:
    rates = _Rates(link, problem, decider)
    parts = [rates.judge(*each) for each in _bounds(problem.goal, link.sign)]
    ranked = sorted(parts, key=lambda each: (not each.verdict.failed, not each.verdict.undecided))
    if not parts or ranked[0].verdict != Verdict.PROVED:
        return ranked[0] if parts else Evidence(Verdict.PROVED, "the sides differ by the rate alone")
    return Evidence(
        Verdict.PROVED,
        "; ".join(x.summary for x in parts),
        decisions=tuple(d for x in parts for d in x.decisions),
    )
