"""`compare` beside iterated sympy limits, on labelled and on generated comparisons.

    python benchmarks/rates.py [--generated 60] [--wild 100] [--seeds 2000]

The baseline takes the limit of f/g in one variable after another, in the order given, with every variable
positive. Its times and ours are CPU seconds in this process, without imports and without the crossover. The
two take turns on each problem, so that a busy machine slows both.

Each catalogue entry gets the question of `catalogue_question`. Those times are wall-clock seconds of a first
call through the public function, crossover included, once its worker has started.

`--wild` checks orders of magnitude against paths on formulas with no structure, and `--seeds` checks leading
terms, crossovers and elementary bounds against mpmath. The tests run a seeded slice of each.
"""

import argparse
import json
import signal
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sympy

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from symbounds import compare, read_formula  # noqa: E402
from symbounds.catalog import names  # noqa: E402
from symbounds.rates import compare_here, read_regime  # noqa: E402
from symbounds.workers import Stopped, run_with_deadline  # noqa: E402
from tests.rates import oracle  # noqa: E402
from tests.rates.generated import both_methods, catalogue_question, known_comparison, wild_comparison  # noqa: E402

SECONDS = 10
Problem = dict[str, Any]
WARM_UP: Problem = {"f": "log(x)/x + y", "g": "1/y", "limit": {"x": "oo", "y": "oo"}}


class OutOfTime(BaseException):
    """Not an Exception, which sympy would catch."""


def _stop(*_: object) -> None:
    raise OutOfTime


def ours(problem: Problem) -> str:
    conditions = problem.get("fixed", ()), problem.get("given", ())
    (f, g), regime = read_regime([problem["f"], problem["g"]], problem["limit"], *conditions)
    return compare_here(f, g, regime, SECONDS).verdict


def iterated_limits(problem: Problem) -> str:
    ratio = read_formula(problem["f"]).expr / read_formula(problem["g"]).expr
    positive = {each: sympy.Symbol(each.name, positive=True) for each in ratio.free_symbols}
    ratio = ratio.subs(positive)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        for name, point in problem["limit"].items():
            side = "-" if point == "1" else "+"
            ratio = sympy.limit(ratio, sympy.Symbol(name, positive=True), sympy.sympify(point), side)
    except (Exception, OutOfTime):
        return "unknown"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    if ratio.has(sympy.Limit, sympy.AccumBounds, sympy.nan):
        return "unknown"
    return "o" if ratio == 0 else "omega" if ratio.is_infinite else "theta" if ratio.is_finite else "unknown"


def timed(method: Callable[[Problem], str], problem: Problem) -> tuple[str, float]:
    start = time.process_time()
    verdict = method(problem)
    outcome = "right" if verdict == problem["truth"] else "unknown" if verdict == "unknown" else "wrong"
    return outcome, time.process_time() - start


def rows(title: str, problems: list[Problem]) -> int:
    """The number of our wrong verdicts."""
    methods = {"symbounds": ours, "iterated sympy limits": iterated_limits}
    turns = [[timed(method, problem) for method in methods.values()] for problem in problems]
    for label, results in zip(methods, zip(*turns, strict=True), strict=True):
        outcomes, times = zip(*results, strict=True)
        counts = " | ".join(str(outcomes.count(key)) for key in ("right", "wrong", "unknown"))
        print(f"| {title} | {label} | {counts} | {statistics.median(times):.3f} | {sum(times):.1f} |")
    return sum(outcome == "wrong" for (outcome, _), _ in turns)


def sweep_catalogue() -> None:
    print("\n| other names | entries | decided | with a crossover | median, s | slowest, s | over 1 s |")
    print("|---" * 7 + "|")
    compare(WARM_UP["f"], WARM_UP["g"], WARM_UP["limit"])
    for title, numbers in (("fixed", False), ("numbers", True)):
        times, decided, crossed = [], 0, 0
        for name in names():
            question, start = catalogue_question(name, numbers), time.perf_counter()
            found = compare(**question)
            times.append(time.perf_counter() - start)
            verdicts = {found.verdict, *(case.comparison.verdict for case in found.cases)}
            decided += found.verified and "unknown" not in verdicts
            crossed += found.crossover is not None
            if times[-1] > 1 or "unknown" in verdicts:
                print(f"{times[-1]:5.2f} {name}: {found.verdict}", file=sys.stderr)
        spread = f"{statistics.median(times):.3f} | {max(times):.2f} | {sum(each > 1 for each in times)}"
        print(f"| {title} | {len(times)} | {decided} | {crossed} | {spread} |", flush=True)


def faults(count: int) -> int:
    print("\n| against mpmath | seeds | agree | cannot tell | disagree |\n" + "|---" * 5 + "|")
    total = 0
    for title, check in oracle.CHECKS.items():
        found = [check(seed) for seed in range(count)]
        wrong = list(filter(None, found))
        sys.stderr.writelines(f"{each}\n" for each in wrong)
        print(f"| {title} | {count} | {found.count('')} | {found.count(None)} | {len(wrong)} |", flush=True)
        total += len(wrong)
    return total


def disagreements(count: int) -> int:
    tally = Counter[str]()
    for seed in range(count):
        try:
            shown, allowed = run_with_deadline(both_methods, wild_comparison(seed), 50, 3, seconds=SECONDS)
            tally["disagree" if shown - allowed else "same" if shown == allowed else "gap"] += 1
            if shown - allowed:
                print(wild_comparison(seed), file=sys.stderr)
        except Stopped:
            tally["stopped"] += 1
    print("\n| formulas | same trends | a gap between them | stopped | a path shows a trend ruled out |")
    print("|---|---|---|---|---|")
    print(f"| {count} |", " | ".join(str(tally[key]) for key in ("same", "gap", "stopped", "disagree")), "|")
    return tally["disagree"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generated", type=int, default=60)
    parser.add_argument("--wild", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=2000)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _stop)
    sets = {
        name: list(map(json.loads, (ROOT / "tests" / "data" / name).read_text().splitlines()))
        for name in ("asymptotics.jsonl", "asymptotics-literature.jsonl")
    }
    # The seeds below 1000 served in development.
    sets["generated"] = [known_comparison(1000 + seed) for seed in range(options.generated)]
    ours(WARM_UP), iterated_limits(WARM_UP)
    print("| problems | method | right | wrong | unknown | median, s | total, s |\n" + "|---" * 7 + "|")
    wrong = sum(rows(title, problems) for title, problems in sets.items() if problems)
    sweep_catalogue()
    return int(wrong + disagreements(options.wild) + faults(options.seeds) > 0)


if __name__ == "__main__":
    sys.exit(main())
