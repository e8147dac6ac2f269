"""Formulas in one variable, and what mpmath alone says of them at huge arguments."""

import ast
import operator
import random
from contextlib import suppress
from fractions import Fraction
from math import comb

import mpmath

from symbounds.enclosures.balls import precision
from symbounds.formulas import read_formula, variable
from symbounds.prover.core.checker import BITS
from symbounds.prover.core.facts import Facts
from symbounds.prover.core.terms import product
from symbounds.rates import crossover_here, read_regime
from symbounds.rates.germs import BEYOND, Eventually
from symbounds.rates.leads import is_explicit
from symbounds.rates.parameters import Parameters
from symbounds.rates.sandwiches import OFFSETS, SANDWICHED, sandwiches
from symbounds.rates.sieve import Unreachable
from symbounds.rates.summing import Summing

mp = mpmath.mp.clone()
mp.dps = 500


# What is smaller than this may be lost in a sum.
TINY = mp.mpf(10) ** -400


class BeyondReach(Exception):
    """mpmath would take too long, or has too few digits."""


def _tame(function, limit=1 / TINY):
    """Rounding moves what is near an integer across it, and makes 1 of cos(x) for a tiny x."""

    def checked(x):
        if abs(x) > limit or 0 < (x - mp.nint(x)) ** 2 < TINY:
            raise BeyondReach
        return function(x)

    return checked


def _add(a, b):
    """A sum that drops a summand would hide the floor of 1 - exp(-t)."""
    if a and b and not TINY < abs(a / b) < 1 / TINY:
        raise BeyondReach
    return a + b


def _power(a, b):
    if a and abs(b * mp.log(abs(a))) > 1 / TINY:
        raise BeyondReach
    return a**b


def kl(a, u):
    return (a * mp.log(a / u) if a else 0) + (1 - a) * (mp.log1p(-a) - mp.log1p(-u))


def klinv(a, b):
    """By bisection of the logarithm of the distance from a."""
    if not (0 <= a <= 1 and b >= 0):
        raise ZeroDivisionError
    if a == 1 or not b:
        return a
    if b**2 < TINY or 0 < min(a, 1 - a) ** 2 < TINY:
        raise BeyondReach
    low, high = TINY, 1 - a
    for _ in range(45):
        middle = mp.sqrt(low * high)
        low, high = (middle, high) if kl(a, a + middle) <= b else (low, middle)
    return a + (high if high == 1 - a else low)


def binomial_cdf(k, n, p):
    return sum(comb(int(n), i) * p**i * (1 - p) ** int(n - i) for i in range(int(n) + 1) if i <= k)


def binomial_inverse(k, n, level):
    low, high = mp.zero, mp.one
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if binomial_cdf(k, n, middle) >= level else (low, middle)
    return low


def hypergeometric_inverse(k, n, level, size):
    k, n, size = int(k), int(n), int(size)

    def tail(marked):
        return sum(comb(marked, i) * comb(size - marked, n - i) for i in range(k + 1))

    return next((marked for marked in range(size + 1) if tail(marked) <= level * comb(size, n)), size + 1)


_NAMES = {name: getattr(mp, name) for name in ["log", "sqrt", "atan", "lambertw", "binomial", "e", "pi"]}
_NAMES |= {name: _tame(getattr(mp, name)) for name in ["exp", "floor", "sin", "cos"]}
_NAMES |= {
    "ceiling": _tame(mp.ceil),
    "tanh": _tame(mp.tanh, 400),
    "abs": abs,
    "min": min,
    "max": max,
}
_NAMES |= {each.__name__: each for each in (klinv, binomial_cdf, binomial_inverse, hypergeometric_inverse)}
_OPERATORS = {
    ast.Add: _add,
    ast.Sub: lambda a, b: _add(a, -b),
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
}


def value(formula, **point):
    """`ZeroDivisionError` is raised where a part has no real value."""

    def visit(node):
        match node:
            case ast.Constant(number):
                found = mp.mpf(str(number))
            case ast.Name(name):
                found = +mp.mpmathify(point[name] if name in point else _NAMES[name])
            case ast.UnaryOp(ast.USub(), a):
                found = -visit(a)
            case ast.BinOp(a, op, b):
                found = _OPERATORS[type(op)](visit(a), visit(b))
            case ast.Call(ast.Name(name), args):
                found = mp.mpmathify(_NAMES[name](*map(visit, args)))
        if found.imag or not mp.isfinite(found):
            raise ZeroDivisionError
        return found.real

    return visit(ast.parse(str(formula), mode="eval").body)


SMOOTH = ["({a} + {b})", "({a} + {b})", "({a} - {b})", "({a}*{b})", "({a}/{b})", "sqrt({a})", "log(1 + {a})"]
SMOOTH += ["exp(-{a})", "min({a}, {b})", "max({a}, {b})", "({a})**2", "({a})**(-1/3)", "ceiling({a})"]
SMOOTH += ["klinv(1/(1 + {a}), {b})", "log({a})", "2**log({a})"]
ROUGH = [*SMOOTH, "exp({a})", "floor({a})", "abs({a})", "atan({a})", "sin({a})", "cos({a})", "lambertw({a})"]
ROUGH += ["2**floor(log({a}))", "({a} - floor({a}))", "(1 - exp(-{a}))", "(1 + 1/{a})**{b}", "tanh({a})"]
ROUGH += ["(klinv(1/3, {a}) - 1/3)", "(-1)**floor({a})", "(-2*{a})"]
ROUGH += ["max({a}*sin(t), {b})", "min({a}, {b}*cos(t))", "floor({a}*sin(t))", "floor(2*cos({a}))"]


def formula_in_t(rng, depth, shapes=ROUGH):
    if not depth:
        return rng.choice(["t", "t", "(1/t)", "(1/t)", "(3*t)", "sqrt(t)", "(t + 1)", "1", "2", "(5/2)"])
    a, b = formula_in_t(rng, depth - 1, shapes), formula_in_t(rng, rng.randrange(depth), shapes)
    return rng.choice(shapes).format(a=a, b=b)


def fault_in_lead(seed):
    """What numbers deny of a formula's sign and leading term; "" if nothing, None if they cannot tell."""
    rng = random.Random(seed)
    text = formula_in_t(rng, rng.choice([2, 3]))
    with precision(BITS):
        leads = Summing(Eventually(Parameters(frozenset(), Facts()), "t"))
        try:
            node = leads.of(read_formula(text), {"t": leads.of(variable("t"), {})})
        except BEYOND:
            return None
        signs = leads.sign(node)
        # Two logarithms of t are too small to show a limit.
        top = node.top if text.count("log") + 2 * text.count("lambertw") <= 2 else None
    t = mp.mpf(10) ** 60 * mp.sqrt(rng.uniform(1, 99))
    with suppress(BeyondReach):
        try:
            found = value(text, t=t)
        except ZeroDivisionError:
            return f"{text} has no value"
        if abs(found) > TINY and mp.sign(found) not in signs:
            return f"{text} has the sign {mp.sign(found)}"
        if top and (scale := value(product(1, top.scale).formula, t=t)) > TINY:
            share, c = found / scale, top.coefficient
            is_near = _is_near(share, c, is_slow="log" in text or "lambertw" in text)
            return "" if is_near else f"{text} is {mp.nstr(share, 5)} times its scale, not {c.formula}"
    return None


def _is_near(share, coefficient, is_slow):
    """A quotient of logarithms is still far from its limit."""
    if is_explicit(coefficient.formula):
        limit = value(coefficient.formula)
        return abs(share - limit) <= (0.5 if is_slow else 1e-3) * (abs(limit) or 1)
    if 0 in coefficient.signs and abs(share) < 0.5:
        return True
    return 0.001 < abs(share) < 1000 and mp.sign(share) in coefficient.signs


def fault_in_crossover(seed):
    """The same for the crossover of two formulas, at its edge and at points beyond it."""
    rng = random.Random(seed)
    f, g = (f"{rng.choice([1, 7, 100])}*{formula_in_t(rng, 2, SMOOTH)}" for _ in "fg")
    limit, whole = rng.choice([("oo", ()), ("oo", "t"), ("0", ())])
    sides, regime = read_regime([f, g], {"t": limit}, integers=whole)
    found = None
    with suppress(Unreachable, *BEYOND):
        found = crossover_here(*sides, regime, 10, longest=0)
    if not found:
        return None
    smaller, larger = (f, g) if found.smaller == "f" else (g, f)

    def gap(t):
        low, high = value(smaller, t=t), value(larger, t=t)
        return (high - low) / (abs(high) + abs(low) or 1)

    turn, edge = 1 if limit == "oo" else -1, mp.mpf(str(found.value or 1))
    powers = (0, 1e-5, 0.01, 0.3, 1, 2, 5, 20) + (() if found.value or whole else (-0.5, -1, -3, -10))
    points = [edge * mp.mpf(10) ** (turn * k) for k in powers]
    with suppress(BeyondReach):
        for t in map(mp.ceil, points) if whole else points:
            if gap(t) < -1e-9:
                return f"{smaller} <= {larger} fails at {mp.nstr(t, 9)}: {found}"
        if found.value:
            failing = mp.mpf(str(found.lower if turn > 0 else found.upper)) - (found.lower == found.upper)
            if gap(failing) > 1e-9:
                return f"{smaller} <= {larger} holds at {mp.nstr(failing, 9)}: {found}"
    return ""


def _arguments(rng, function):
    n = rng.choice([0, 1, 2, 5, 12, 40])
    k, inner = rng.randint(0, n), Fraction(rng.choice([1, 10, 500, 990, 999, rng.randint(1, 999)]), 1000)
    share = rng.choice([0, 1, inner, inner, inner])
    return {
        "klinv": (share, rng.choice([0, 1, 1, 1]) * Fraction(2) ** rng.randint(-14, 5)),
        "binomial_cdf": (k + rng.choice([0, 0, -1, 1, Fraction(1, 2)]), n, share),
        "binomial_inverse": (min(n, k + rng.choice([0, Fraction(1, 2)])), n, inner),
        "hypergeometric_inverse": (k, n, rng.choice([0, inner, inner]), n + rng.choice([0, 1, 7, 60])),
    }[function]


_HOLDS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def fault_in_sandwich(seed):
    """The same for the elementary bounds on a function without an expansion, at one point."""
    rng = random.Random(seed)
    function = rng.choice(sorted(SANDWICHED))
    point = dict(zip("abcd", _arguments(rng, function), strict=False))
    call = f"{function}({', '.join(point)})"
    excess = value(call, **point) - value(OFFSETS.get(function, 0), **point)
    for given, *ends in sandwiches(function):
        if all(_HOLDS[each.op](value(each.left, **point), value(each.right, **point)) for each in given):
            lower, upper = (value(end, **point) for end in ends)
            if not -1e-9 <= lower <= excess + 1e-9 <= upper + 2e-9:
                return f"{call} is not between {ends[0]} and {ends[1]} at {point}"
    return ""


CHECKS = {
    "leading terms": fault_in_lead,
    "crossovers": fault_in_crossover,
    "elementary bounds": fault_in_sandwich,
}
