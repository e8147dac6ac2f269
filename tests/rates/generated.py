"""Comparisons whose answers are known by construction, and formulas with no structure at all."""

import random
import time
from contextlib import suppress

from symbounds import InputError, lookup
from symbounds.enclosures.balls import precision
from symbounds.formulas import read_formula
from symbounds.prover.core.checker import BITS
from symbounds.rates import Trend, read_regime
from symbounds.rates.estimates import Estimator
from symbounds.rates.germs import BEYOND
from symbounds.rates.sieve import Unreachable

SIZES = {"n": "n", "d": "d", "eps": "(1/eps)"}
LIMITS = {"n": "oo", "d": "oo", "eps": "0"}

# Each group has formulas of one order, for all positive a and b.
ALIKE = [
    ["({a} + {b})", "max({a}, {b})", "sqrt({a}**2 + 3*{b}**2)", "(sqrt({a}) + sqrt({b}))**2",
     "({a} + {b} - sqrt({a}*{b}))", "(abs({a} - {b}) + {b})"],
    ["min({a}, {b})", "({a}*{b}/({a} + {b}))", "({a}*(1 - exp(-{b}/{a})))", "({a}*tanh({b}/{a}))",
     "({b}*atan({a}/{b}))"],
    ["log(2 + {a} + {b})", "log((2 + {a})*(1 + {b}))", "max(log(3 + {a}**2), log(1 + {b}))"],
    ["ceiling({a}/{b})", "(1 + {a}/{b})", "floor(3 + 2*{a}/{b})", "2**ceiling(log(1 + {a}/{b}, 2))"],
    ["(sqrt({a} + {b}) - sqrt({a}))", "({b}/sqrt({a} + {b}))", "min(sqrt({b}), {b}/sqrt({a}))"],
]  # fmt: skip
# What each does as x and y, two different sizes, tend to infinity with no tie between them.
FACTORS = {
    "theta": ["1", "7", "(2 - 1/{x})", "log({x} + {y})/log({x}*{y})", "(1 + 1/{x})**{x}"],
    "o": ["1/log({x})", "log({x})**3/{x}", "(1/{x} + 1/log(log({y})))", "log({x}*{y})/({x} + {y})"],
    "O": ["{x}/({x} + {y})", "log({x})/log({x}*{y})", "exp(-{x}/{y})", "min(1, log({x})/{y})"],
    "incomparable": ["{x}/{y}", "log({x})/{y}**2", "log(1 + {x}/{y})", "{x}**3/exp({y})"],
}
OPPOSITE = {"o": "omega", "O": "Omega"}


def monomial(rng, sizes):
    factors = [f"{x}**({rng.choice(['1', '2', '-1', '1/2', '-1/2'])})" for x in sizes if rng.random() < 0.7]
    factors += [f"log({x})" for x in sizes if rng.random() < 0.2]
    return f"({'*'.join(factors) or 1})"


def known_comparison(seed):
    """Two disguises of one formula, one of them times a factor of known behaviour."""
    rng = random.Random(seed)
    names = rng.sample(sorted(SIZES), rng.choice([2, 2, 3]))
    sizes = [SIZES[name] for name in names]
    sides = ["1", "1"]
    for _ in range(rng.choice([1, 1, 2])):
        a, b, joint = monomial(rng, sizes), monomial(rng, sizes), rng.choice("**/")
        forms = rng.sample(rng.choice(ALIKE), 2)
        sides = [f"{side}{joint}{form.format(a=a, b=b)}" for side, form in zip(sides, forms, strict=True)]
    truth = rng.choice(sorted(FACTORS))
    sides[0] += f"*({rng.choice(FACTORS[truth]).format(x=sizes[0], y=sizes[1])})"
    if rng.random() < 0.5:
        sides, truth = sides[::-1], OPPOSITE.get(truth, truth)
    limit = {name: LIMITS[name] for name in names}
    return {"id": seed, "f": sides[0], "g": sides[1], "limit": limit, "truth": truth}


def wild_formula(rng, depth):
    """In x and y. It may cancel, change sign or lack a value."""
    if not depth:
        return rng.choice(["x", "y", "x", "y", "(x/y)", "(y/x)", "(1/x)", "(x*y)", "log(x)", "1", "2"])
    a, b = wild_formula(rng, depth - 1), wild_formula(rng, rng.randrange(depth))
    return rng.choice([
        f"({a} + {b})", f"({a} - {b})", f"({a} - {b})", f"({a}*{b})", f"({a}/{b})", f"sqrt({a})", f"log({a})",
        f"log(1 + {a})", f"exp({a})", f"exp(-{a})", f"min({a}, {b})", f"max({a}, {b})", f"({a})**2",
        f"floor({a})", f"ceiling({a})", f"({a})**({b})", f"abs({a})", f"erfc({a})", f"atan({a})",
        f"({a} - log(1 + {a}))", f"(1 - exp(-{a}))", f"sin({a})", f"cos({a})", f"factorial({a})",
    ])  # fmt: skip


def wild_comparison(seed):
    rng = random.Random(seed)
    given = rng.choice([[], [], ["x <= y"], ["x**2 <= y"], ["y <= 3*x", "x <= y"], ["y - x >= 1"]])
    limit = rng.choice(
        [{"x": "oo", "y": "oo"}] * 3 + [{"x": "0", "y": "oo"}, {"y": "oo"}, {"x": "1", "y": "oo"}]
    )
    while True:
        f, g = wild_formula(rng, 2), wild_formula(rng, 2)
        if len(read_formula(f"{f} + {g}").variables) == 2:
            return {"f": f, "g": g, "limit": limit, "given": given}


def both_methods(problem, paths, seconds=60):
    """The trends that paths show, and those that orders of magnitude allow, each found without the other."""
    sides, regime = read_regime([problem["f"], problem["g"]], problem["limit"], given=problem["given"])
    shown, allowed, end = set(), set(Trend), time.monotonic() + seconds
    with precision(BITS):
        with suppress(Unreachable, *BEYOND):
            explorer = Estimator(sides, regime)
            explorer.explore(paths, end)
            shown = set(explorer.paths)
        try:
            sieve = Estimator(sides, regime)
            for _ in sieve.by_logarithms(end):
                pass
            sieve.rule_out(False, end)
            sieve.rule_out(True, end)
            sieve.refine(end)
            allowed = set(sieve.possible)
        except Unreachable:
            allowed = set()
        except BEYOND:
            pass
    return shown, allowed


NUMBERS = ("2", "1/2", "1/4", "1", "3", "3/2", "0")


def _meets(bound, values):
    try:
        bound.substitute(values)
    except InputError:
        return False
    return True


def _assignments(bound, options, chosen):
    name = next((name for name in options if name not in chosen), None)
    if name is None:
        yield chosen
    for value in options.get(name, ()):
        if _meets(bound, chosen | {name: value}):
            yield from _assignments(bound, options, chosen | {name: value})


def catalogue_question(entry, numbers):
    """Against 1/sqrt(n) as n grows, or 1/eps**2 as eps vanishes; without these, another name grows.

    A list has three entries, and a function of the moving variable is twice its size. The other names are
    fixed, or take the first of a few `numbers` that the hypotheses allow.
    """
    bound = lookup(entry)
    lists = [each.name for each in bound.parameters if each.vector]
    held = {name for name, _ in bound.held}
    free = [name for name in bound.names if name not in {*lists, *held}]
    x = next(name for name in ("n", "eps", "N", "M", *free, "x") if name in (*free, "x"))
    g, point, size = ("1/eps**2", "0", "2/eps") if x == "eps" else (f"1/sqrt({x})", "oo", f"2*{x}")
    values = {each.name: size for each in bound.parameters if x in each.depends_on}
    fixed = [name for name in bound.names if name not in {x, *values, *lists}]
    numbered = [each.name for each in bound.parameters if numbers and each.name in fixed]
    options = dict.fromkeys(lists, ("1/2,1/4,1/4", "2,4,8")) | dict.fromkeys(numbered, NUMBERS)
    given = next(_assignments(bound, options, {}))
    return {
        "f": entry,
        "g": g,
        "limits": {x: point},
        "fixed": [name for name in fixed if name not in given],
        "values": values | given,
    }
