"""Replaying a certificate: plain data in, a verdict or `Invalid` out."""

from collections.abc import Callable
from typing import Any, get_args, get_origin, get_type_hints

from symbounds.enclosures.balls import precision
from symbounds.formulas import Claim, Formula, Relation
from symbounds.formulas.functions import SPELLINGS
from symbounds.formulas.names import is_variable_name
from symbounds.formulas.text_reader import read_text, read_text_relations
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core import claims
from symbounds.prover.core.goals import Goal
from symbounds.prover.core.rules import RULES
from symbounds.prover.core.terms import Invalid
from symbounds.verdicts import Verdict

FORMAT, VERSION = "symbounds certificate", 1
BITS = 256

# Told of each step: its depth, goal, rule, arguments and the goals that it leaves.
Observer = Callable[[int, Goal, str, dict[str, Any], list[Goal]], None]
_ARGUMENTS = {name: dict(list(get_type_hints(rule).items())[1:-1]) for name, rule in RULES.items()}


def _field(record: Any, key: str, kind: type) -> Any:
    if not isinstance(record, dict) or type(record.get(key)) is not kind:
        raise Invalid(f"the field {key!r} is missing or malformed")
    return record[key]


class _Replay:
    def __init__(self, certificate: Any, observer: Observer | None) -> None:
        self.observer = observer
        self.functions: list[str] = []
        self.functions = self.read(certificate, "functions", list[str])
        # Atoms and claims are told apart by their text.
        if known := {*SPELLINGS, *BINDERS, "len", "log2", "log10", "log1p"}.intersection(self.functions):
            raise Invalid(f"{min(known)} is a known function; give the unknown one another name")

    def read(self, record: Any, key: str, kind: Any) -> Any:
        if get_origin(kind) is list:
            return [self.read({key: item}, key, get_args(kind)[0]) for item in _field(record, key, list)]
        if kind is Formula:
            return read_text(_field(record, key, str), self.functions)
        if kind is Relation:
            relation, *others = read_text_relations(_field(record, key, str), self.functions)
            if others:
                raise Invalid(f"the field {key!r} holds more than one relation")
            return relation
        return _field(record, key, kind)

    def close(self, goals: list[Goal], proofs: dict[str, Any], depth: int = 0) -> None:
        """`proofs` has a step for each goal that is not evident, under the goal's position."""
        if not proofs.keys() <= set(map(str, range(len(goals)))):
            raise Invalid("a step has no goal")
        for position, goal in enumerate(goals):
            if str(position) in proofs:
                step = proofs[str(position)]
                if (rule := _field(step, "rule", str)) not in RULES:
                    raise Invalid(f"there is no rule {rule!r}")
                arguments = {key: self.read(step, key, kind) for key, kind in _ARGUMENTS[rule].items()}
                if rule != "lemma" and "name" in arguments and not is_variable_name(arguments["name"]):
                    raise Invalid(f"{arguments['name']!r} is not the name of a variable")
                left = RULES[rule](goal, **arguments)
                if self.observer:
                    self.observer(depth, goal, rule, arguments, left)
                self.close(left, _field(step, "then", dict), depth + 1)
            elif not goal.evident:
                raise Invalid(f"nothing shows the sign of {str(goal.term)[:200]}")


def check(certificate: Any, observer: Observer | None = None) -> tuple[Claim, Verdict, claims.Point]:
    """The claim that the certificate states, the verdict that it establishes, and its point."""
    if _field(certificate, "format", str) != FORMAT or _field(certificate, "version", int) != VERSION:
        raise Invalid(f"it is not a {FORMAT} of version {VERSION}")
    replay = _Replay(certificate, observer)
    relations, given = (tuple(replay.read(certificate, key, list[Relation])) for key in ("claim", "given"))
    claim = Claim(relations, given, frozenset(replay.read(certificate, "integers", list[str])))
    values = _field(certificate, "point", dict)
    point = {read_text(key, replay.functions): replay.read(values, key, Formula) for key in values}
    verdict = _field(certificate, "verdict", str)
    with precision(BITS):
        if verdict == Verdict.CONTRADICTORY:
            goals = claims.emptiness_goals(claim)
        elif verdict == Verdict.PROVED and relations:
            goals = claims.truth_goals(claim, replay.read(certificate, "lemmas", list[Relation]))
        elif verdict == Verdict.REFUTED and not claims.has_calls(claim):
            goals = claims.violation_goals(claim, point, _field(certificate, "link", int))
        elif verdict == Verdict.UNDEFINED and not claims.has_calls(claim):
            goals = claims.no_value_goals(claim, point, replay.read(certificate, "part", Formula))
        else:
            raise Invalid(f"the verdict {verdict!r} cannot be established")
        if verdict != Verdict.CONTRADICTORY:
            replay.close(claims.membership_goals(claim, point), _field(certificate, "point_proof", dict))
        replay.close(goals, _field(certificate, "proof", dict))
    return claim, Verdict(verdict), point


def check_steps(claim: Claim, goals: list[Goal], proofs: dict[str, Any]) -> None:
    """Replay the proofs of some of a claim's goals."""
    _Replay({"functions": claims.function_names(claim.relations + claim.given)}, None).close(goals, proofs)
