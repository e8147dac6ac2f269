"""Random claims and formulas: `solve`, `optimize` and `simplify` against values at rational points.

Usage: python benchmarks/working_fuzz.py [PROBLEMS] [SEED] [OPERATION]
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial

from symbounds.bounds import Bound
from symbounds.bounds.optimising import Optimum, optimize_here
from symbounds.bounds.simplifying import simplify_here
from symbounds.bounds.solving import solve_here
from symbounds.deadlines import time_limit
from symbounds.enclosures import Undefined, decide_at, enclose
from symbounds.errors import InputError
from symbounds.formulas import INFINITY, Relation, apply, number, read_claim, read_formula, variable

SHAPES = (
    "({g} + {c})", "({g} - {c})", "({c} - {g})", "{c}*{g}", "{c}/({g})", "sqrt({g})", "log({g})", "exp({g})",
    "exp(-{g})", "({g})**2", "({g})**3", "abs({g})", "max({g}, {c})", "floor({g})", "({g} + {h})",
    "({g} - {h})", "({g})*{h}",
)  # fmt: skip
RANGES = ([], ["x > 0"], ["x >= 1"], ["0 <= x <= 4"], ["x > -1"], ["0 <= x <= 1"])
# What bounds are made of, beyond the elementary functions. A {p} is a probability on a part of the range.
SPECIAL = (
    "binomial_cdf({k}, {k} + 2, {p})", "binomial_cdf({k}, {n}, 1/4)", "binomial_inverse({k}, 6, {p})",
    "binomial_inverse(1, {n}, 1/10)", "klinv({q}, {g})", "klinv({p}, {c})", "kl({q}, {p})",
    "hypergeometric_inverse({k}, {n}, 1/5, 30)", "hypergeometric_inverse({n}, {n} + 2, {p}, 2*{n} + 9)",
    "sum({c}/(k + {c}), k, 1, {n})", "sum((-1)**k*{g}/k, k, 1, {n})", "sum(log(k - {g}), k, 2, {n})",
    "sum({g}**k, k, 1, {k})", "binomial({n} + {k}, {n})", "({g})**{c}", "xlogy({q}, {g})",
    "ceiling(40*{g})/40", "({g} - floor(9*{g})/9)", "{g}/({g} + {c})", "(log(x**2 + x) - log({g}))",
    "2**ceiling(log({g}, 2))", "exp(-90 - {g})", "{bulky}*{g}", "({g} + {bulky})", "{g}/{bulky}",
)  # fmt: skip
FILLINGS = {
    "k": ("0", "1", "3"),
    "n": ("x", "x", "floor(x)", "ceiling(3*x)", "(x - 2)"),
    "p": ("x", "x/4", "(x + 0.75*(1 - x))", "(x - 0.75*x)", "x*(1 - x)", "1/(1 + x)", "exp(-x)"),
    "q": ("0", "1", "1/4", "{c}/4", "{c}/(1 + {c})"),
    "bulky": ("({c} - {d})**5", "({c} + {d} + 1)**3", "kl({c}/8, {d}/8)", "binomial_cdf({c} - 1, 3, {d}/2)"),
}
# The terms of a sum to be weakened, and the forms that are asked for.
TERMS = (
    "1/x", "log(x)/x", "sqrt({c}/x)", "{c}/x**2", "x", "log({c}*x + 1)", "sqrt(x + {c})", "{c}",
    "(sqrt(x) + sqrt({c}))**2", "min(x, {c})", "(sqrt(x + 1) - 3)", "exp(-x)", "log(x + {c})**2",
)  # fmt: skip
FORMS = ("x", "1/x", "1", "log(x)", "sqrt(x)", "x + C", "1/x + C*x")
POINTS, SECONDS, STEP = 40, 5, Fraction(1, 10**9)


def _constant(rng, parameters):
    return rng.choice(["1", "2", "3", "1/2", *"abab" * parameters])


def random_formula(rng, depth, parameters, special=0.0):
    """`special` is the chance of each operation to be one of `SPECIAL`."""
    if depth == 0:
        return "x"
    g, h = (random_formula(rng, each, parameters, special) for each in (depth - 1, rng.randrange(depth)))
    c, d = (f"({_constant(rng, parameters)})" for _ in range(2))
    fillings = {key: rng.choice(options).format(c=c, d=d) for key, options in FILLINGS.items()}
    return rng.choice(SPECIAL if rng.random() < special else SHAPES).format(g=g, h=h, c=c, **fillings)


def random_claim(rng, summands=1, special=0.0):
    parameters, depths = rng.random() < 0.5, [1, 1, 2] if special else [1, 2, 3, 3]
    left = " + ".join(random_formula(rng, rng.choice(depths), parameters, special) for _ in range(summands))
    op, right = rng.choice(["<=", "<", ">=", ">", "="]), rng.choice([*"012", "1/3", *"ab" * parameters])
    given = rng.choice(RANGES) + ["a > 0", "b > 0"] * parameters
    return read_claim(f"{left} {op} {right}", given, ["x"] * (rng.random() < (0.4 if special else 0.15)))


def random_bound(rng, special=0.0):
    claim = random_claim(rng, summands=2, special=special)
    return Bound(claim.relations[0].left, given=claim.given, integers=claim.integers)


def random_sum(rng):
    parameters = rng.random() < 0.4

    def term():
        return rng.choice(TERMS).format(c=f"({_constant(rng, parameters)})")

    shapes = ("{}", "{}", "({})*({})", "({})/({})", "sqrt({} + {})", "({} + {})*({})", "({} - {})")
    text = " + ".join(rng.choice(shapes).format(term(), term(), term()) for _ in range(rng.choice([2, 3])))
    given = rng.choice([*RANGES[1:], ["x >= 3"], ["1 <= x <= 9"]]) + ["a >= 1", "b > 0"] * parameters
    return Bound(read_formula(text), given=read_claim("x = x", given).given)


def random_point(rng, whole):
    point = {name: Fraction(rng.choice([1, 2, 3, 4, 6, 8, 13, 20]), 4) for name in "ab"}
    point["x"] = Fraction(rng.randint(-20, 40), 1 if whole else rng.choice([1, 2, 4, 7, 50]))
    if rng.random() < 0.3:
        point["x"] = Fraction(rng.choice([0, 1, 2, 3, 4, 60, 300, 10**8, 10**30]))
    return {name: number(value) for name, value in point.items()}


def truth(relation, point):
    """False where it has no value, and None where enclosures do not tell."""
    try:
        return decide_at(relation, point)
    except InputError as error:
        return False if isinstance(error, Undefined) else None


def _beside(end, point, whole):
    """The point, with x moved next to the end."""
    with suppress(InputError, OverflowError):
        if -30 < (place := enclose(end, point).value).adjusted() < 30:
            x = Fraction(place)
            places = (
                [round(x) + k for k in (-1, 0, 1)] if whole else [x + (x or 1) * k for k in (-STEP, STEP)]
            )
            return [point | {"x": number(each)} for each in places]
    return []


def _points(rng, hypotheses, integers, ends=()):
    points = [random_point(rng, bool(integers)) for _ in range(POINTS)]
    points += [
        near for end in ends[:8] for point in points[:3] for near in _beside(end, point, bool(integers))
    ]
    return [point for point in points if all(truth(each, point) for each in hypotheses)]


def _inside(stretch, point):
    ends = ((">", stretch.lower, stretch.lower_closed), ("<", stretch.upper, stretch.upper_closed))
    answers = [
        {
            truth(Relation(variable("x"), op + "=" * kind, end), point)
            for kind in ([0, 1] if closed is None else [closed])
        }
        for op, end, closed in ends
        if end is not None
    ]
    return False if {False} in answers else all(each == {True} for each in answers) or None


def check_solution(claim, solution, rng):
    """A point at which the solution is wrong, if one is found."""
    if solution.kind == "unknown":
        return None
    ends = [end for each in solution.intervals for end in (each.lower, each.upper) if end]
    for point in _points(rng, claim.given + solution.conditions, claim.integers, ends):
        # A rounded end may be a unit of its last digit off.
        near = (Relation(apply("abs", variable("x") - end), "<", apply("abs", end) / 10**13) for end in ends)
        if solution.kind == "rounded" and any(truth(each, point) for each in near):
            continue
        holds, answers = (
            truth(claim.relations[0], point),
            [_inside(each, point) for each in solution.intervals],
        )
        # The relations that are printed must say the same as the ends.
        stated = [{truth(r, point) for r in each.relations} for each in solution.intervals]
        if holds is False and any(each <= {True} for each in stated) and solution.kind != "necessary":
            return point
        if holds is False and True in answers and solution.kind != "necessary":
            return point
        if holds and set(answers) <= {False} and solution.kind != "sufficient":
            return point
    return None


def optimum_of(bound, seconds):
    """A random formula may have no value anywhere, which is refused."""
    try:
        return optimize_here(bound, ("x",), seconds=seconds)
    except InputError:
        return Optimum(bound.right, ("x",))


def check_optimum(bound, optimum, rng):
    """A point with a value below the limit, or at which the minimiser is not one."""
    if optimum.limit is None or optimum.limit == -INFINITY:
        return None
    for point in _points(rng, bound.given + optimum.conditions, bound.integers, [*optimum.at.values()]):
        # In a condition, x stands for the minimiser.
        if optimum.attained and not all(truth(r.substitute(optimum.at), point) for r in optimum.conditions):
            continue
        if truth(Relation(bound.right, "<", optimum.limit), point):
            return point
        if optimum.attained and optimum.kind == "exact":
            wanted = [Relation(bound.right, "=", optimum.value), *bound.given]
            if any(truth(each.substitute(optimum.at), point) is False for each in wanted):
                return point
    return None


def check_simplification(bound, found, rng):
    """A point at which the original has a value, and the result has none, or a smaller or a different one."""
    gap, slack = found.formula - bound.formula, Fraction(1, 10**30)
    for point in _points(rng, bound.given + found.conditions, bound.integers):
        wanted = [
            Relation(gap, ">=", number(-slack)),
            *[Relation(gap, "<=", number(slack))] * (not found.weaker),
        ]
        has_value = truth(Relation(bound.formula, "=", bound.formula), point)
        if has_value and any(truth(each, point) is False for each in wanted):
            return point
    return None


def _solving(rng, special):
    found = solve_here(claim := random_claim(rng, special=special), "x", SECONDS)
    return claim, found, found.verified, check_solution(claim, found, rng)


def _optimizing(rng, special):
    found = optimum_of(bound := random_bound(rng, special), SECONDS)
    return bound, found, found.verified, check_optimum(bound, found, rng)


def _shortening(rng):
    found = simplify_here(bound := random_bound(rng, 0.3), seconds=SECONDS)
    return bound, found, found.formula != bound.formula, check_simplification(bound, found, rng)


def _weakening(rng, forms):
    form = rng.choice(forms)
    found = simplify_here(bound := random_sum(rng), True, form and read_formula(form), SECONDS)
    return bound, found, bool(found.constants), check_simplification(bound, found, rng)


# Each gives a random problem, its result, whether that is an answer, and a point at which it is wrong.
OPERATIONS = {
    "solve": partial(_solving, special=0.0),
    "solve, tails and sums": partial(_solving, special=0.7),
    "optimize": partial(_optimizing, special=0.0),
    "optimize, tails and sums": partial(_optimizing, special=0.5),
    "simplify": _shortening,
    "simplify, weaker": partial(_weakening, forms=[None]),
    "simplify, in a form": partial(_weakening, forms=FORMS),
}


def trial(operation, seed):
    """None for a problem that is refused, as one with a constant that has no value is."""
    with suppress(InputError), time_limit(2 * SECONDS):
        return OPERATIONS[operation](random.Random(seed))
    return None


def main(problems=500, seed=0, operation=""):
    print("| operation | problems | answered | wrong |\n|---|---|---|---|")
    for name in (each for each in OPERATIONS if operation in each):
        tally = Counter()
        for result in filter(None, (trial(name, f"{seed} {index}") for index in range(int(problems)))):
            problem, found, answered, point = result
            if point:
                print(f"wrong at {point}: {problem} {problem.given}: {found}", file=sys.stderr)
            tally.update(problems=1, answered=answered, wrong=point is not None)
        print(f"| {name} | {tally['problems']} | {tally['answered']} | {tally['wrong']} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
