"""The laws of magnitudes must allow what numbers do. The numbers are mpmath's, at T = exp(10**40)."""

import ast
import random
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbounds.rates
from symbounds.prover.core.terms import Invalid
from symbounds.rates.magnitudes import NOUGHT, Laws, Magnitude, multiplied, numeral

mp = mpmath.mp.clone()
mp.dps = 120
LOG_T = mp.mpf(10) ** 40
T = mp.exp(LOG_T)


def measured(value):
    """A number c T**a (log T)**b as a magnitude, with the order 10**9 a + b and the size log c."""
    if not value:
        return NOUGHT
    log = mp.log(abs(value))
    a = Fraction(int(mp.nint(12 * log / LOG_T)), 12)
    log -= LOG_T * a.numerator / a.denominator
    b = int(mp.nint(log / mp.log(LOG_T)))
    size = Fraction(int(mp.nint((log - b * mp.log(LOG_T)) * 10**20)), 10**20)
    return Magnitude(str(value > 0).lower(), str(value < 0).lower(), numeral(10**9 * a + b), numeral(size))


def at_t(polynomial):
    return sum((mp.mpf(c) * T**power for power, c in polynomial.items()), mp.mpf(0))


# Small coefficients make cancellations common.
polynomials = st.dictionaries(st.integers(-1, 1), st.integers(-3, 3), max_size=3)
SIZES = [mp.mpf(c) * T**a for c in ("0.25", "1", "3") for a in (-2, -1, 0, 1, 3)]
EXCESSES = [*SIZES, *(-each for each in SIZES if each < 1), mp.mpf(0)]
# u, log u and u - 1.
LOGARITHMS = [(1 + z, mp.log1p(z), z) for z in EXCESSES] + [(u, mp.log(u), u - 1) for u in SIZES]


def sum_of(summands):
    return at_t({power: sum(each.get(power, 0) for each in summands) for power in (-1, 0, 1)})


@given(st.lists(polynomials, min_size=1, max_size=8))
def test_sums_obey_their_law(summands):
    laws = Laws()
    laws.add_up([measured(at_t(each)) for each in summands], measured(sum_of(summands)))
    assert laws.allows("true")


@pytest.mark.parametrize(
    ("summands", "total"),
    [([T, 1], 2 * T), ([T, T], T), ([T, -1], -T), ([T, -T / 2], 1), ([1, 1], 0), ([1, 1], 5), ([1, 2], T)],
)
def test_a_wrong_sum_breaks_the_law(summands, total):
    laws = Laws()
    laws.add_up([measured(mp.mpf(each)) for each in summands], measured(mp.mpf(total)))
    assert not laws.allows("true")


@given(st.lists(polynomials, min_size=1, max_size=4))
def test_the_largest_is_the_one_that_numbers_give(parts):
    values, laws = [at_t(each) for each in parts], Laws()
    top = laws.largest(list(map(measured, values)))
    assert laws.allows("true")
    assert not laws.allows(f"(not {top.matches(measured(max(values)))})")


@given(st.lists(st.tuples(polynomials, st.sampled_from([1, 2, 3, -1, -2, Fraction(1, 2)])), max_size=4))
def test_products_are_those_of_numbers(factors):
    pairs = [(at_t(each), e) for each, e in factors]
    pairs = [(x, e) for x, e in pairs if (x or e > 0) and (x >= 0 or e.denominator == 1)]
    found = multiplied([(measured(x), e) for x, e in pairs])
    true = measured(mp.fprod(x ** (mp.mpf(e.numerator) / e.denominator) for x, e in pairs))
    near = f"(< (- 0.001) (- {found.size} {true.size}) 0.001)"
    assert not Laws().allows(f"(not {found._replace(size=true.size).matches(true)})")
    assert true == NOUGHT or Laws().allows(near)


@pytest.mark.parametrize("seed", range(10))
def test_logarithms_obey_their_laws_alone_and_in_pairs(seed):
    laws = Laws()
    for numbers in random.Random(seed).sample(LOGARITHMS, 20):
        laws.logarithm(*map(measured, numbers))
    assert laws.allows("true")


@pytest.mark.parametrize(
    "numbers", [(T, T, T), (T, -LOG_T, T), (T, 1, T), (2, 1 / T, 1), (1, 2 / T, 1 / T), (2, LOG_T, 1)]
)
def test_a_wrong_logarithm_breaks_the_laws(numbers):
    laws = Laws()
    laws.logarithm(*(measured(mp.mpf(each)) for each in numbers))
    assert not laws.allows("true")


def test_the_gap_below_the_tangent_obeys_its_law():
    laws = Laws()
    for u, log, z in LOGARITHMS:
        gap = z**2 / 2 - z**3 / 3 if abs(z) < 1e-50 else z - log
        laws.tangent_gap(measured(u), measured(z), measured(gap))
    assert laws.allows("true")
    laws.tangent_gap(measured(mp.mpf(1)), measured(1 / T), measured(1 / T))
    assert not laws.allows("true")


def test_a_question_that_is_cut_short_does_not_become_a_law():
    laws = Laws()
    parts = [laws.quantity() for _ in range(8)]
    for _ in range(30):
        parts.append(laws.total(parts[-7::2]))
    laws.deadline = 0
    with suppress(Invalid):
        laws.allows(parts[0].unbounded)
    laws.deadline = time.monotonic() + 2
    with suppress(Invalid):
        assert laws.allows(parts[0].moderate)


def test_the_trusted_modules_import_no_search():
    trusted = {"magnitudes", "orders", "identities", "series", "germs", "parameters", "sieve", "paths"}
    trusted |= {"nodes", "leads", "summing", "sandwiches", "solvers", "cancelling"}
    allowed = {f"symbounds.rates.{name}" for name in (*trusted, "regime")}
    for name in trusted:
        tree = ast.parse((Path(symbounds.rates.__file__).parent / f"{name}.py").read_text())
        for module in (node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
            if module.startswith(("symbounds.rates", "symbounds.prover")):
                assert module in allowed or module.startswith("symbounds.prover.core."), (name, module)
