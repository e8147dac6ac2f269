"""Change each numeric constant of Jaeger's statements, one at a time, and audit the changed paper.

Every change must be reported, and a weakened statement must never be called false. Prints a Markdown table.
With --quick, each constant is raised only.
"""

import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

# The experiments read the catalogue when they are imported, which must not happen during a change.
import symbounds.montecarlo  # noqa: F401
from proofs_checks import jaeger2005
from proofs_checks.jaeger2005.shared import TYPICAL
from symbounds import catalog, evaluate
from symbounds.catalog.jaeger2005 import ENTRIES
from symbounds.enclosures import Undefined
from symbounds.formulas import number
from symbounds.referee import Referee, Status

# For each entry, the check that compares it with the derivation, and the theorem that it is the statement of.
CHECKS = {
    "lemma6": ("lemma6.constants", "lemma6"),
    "theorem1": ("theorem1.constants", "theorem1"),
    "vapnik": ("vapnik.constants", "vapnik"),
    "lemma7": ("lemma7.constants", "lemma7"),
    "theorem2": ("theorem2.constants", "theorem2"),
    "theorem3": ("theorem3.constants", "theorem3"),
    "theorem4": ("theorem4.constants", "theorem4"),
    "theorem5": ("theorem5.constants", "theorem5"),
    "theorem5_simplified": ("theorem5_simplified.constants", "theorem5_simplified"),
    "svm_zero_error": ("svm.order", "svm"),
    "p_hat": ("p_hat.terms", None),
    "p_hat_diagonal": ("p_hat.diagonal", None),
    "dimension": ("dimension.as_in_theorem", None),
    "hoeffding_step": ("theorem2.hoeffding_constant", None),
    "bernstein_step": ("theorem4.bernstein_constant", None),
    "variance_step": ("theorem4.estimate_constant", None),
}


def _changed(formula, halve):
    if formula.op == "number":
        yield number(formula.value / 2 if halve else formula.value + 1)
    for place, arg in enumerate(formula.args):
        # Half the first index of a sum is no index.
        if not (halve and formula.op == "sum" and place):
            for changed in _changed(arg, halve):
                yield formula.with_args(*formula.args[:place], changed, *formula.args[place + 1 :])


def mutants(bound, halve=False):
    """The bound with one constant raised by 1, or halved."""
    for right in _changed(bound.right, halve):
        yield replace(bound, right=right)
    for name, body in bound.parts:
        for changed in _changed(body, halve):
            yield replace(bound, parts=tuple((dict(bound.parts) | {name: changed}).items()))


def is_weaker(mutant, bound):
    """At an ordinary point."""
    point = TYPICAL[0] | {"t": "1/5", "k": 3, "p": "1/2"}
    try:
        new, old = (
            evaluate(each, {name: point[name] for name in each.names}).value for each in (mutant, bound)
        )
    except Undefined:
        return False
    return new > old if bound.op == "<=" else new < old


@contextmanager
def catalogue_with(entry, mutant):
    original = ENTRIES[entry]
    ENTRIES[entry] = mutant
    catalog._bound.cache_clear()
    try:
        yield
    finally:
        ENTRIES[entry] = original
        catalog._bound.cache_clear()


def main():
    referee, faults = Referee(), 0
    referee.audit([jaeger2005.paper()], only=[theorem for _, theorem in CHECKS.values() if theorem])
    print("| statement | changes | reported | weakened | of these: still holds | called false |")
    print("|---|---|---|---|---|---|")
    for entry, (check, theorem) in CHECKS.items():
        bound, counts = ENTRIES[entry], Counter()
        for mutant in [*mutants(bound), *(() if "--quick" in sys.argv else mutants(bound, halve=True))]:
            with catalogue_with(entry, mutant):
                paper = jaeger2005.paper()
            outcome = referee.examine(paper.checks[check])
            counts.update(changes=1, reported=outcome.verdict.failed and bool(outcome.surprise))
            if theorem and is_weaker(mutant, bound):
                status = referee.audit([paper], only=theorem).standing(theorem).status
                counts.update(
                    weakened=1, holds=status in (Status.HOLDS, Status.REPAIRED), false=status == Status.FALSE
                )
        faults += counts["changes"] - counts["reported"] + counts["false"]
        cells = (str(int(counts[key])) for key in ("changes", "reported", "weakened", "holds", "false"))
        print(f"| {entry} | {' | '.join(cells)} |", flush=True)
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
