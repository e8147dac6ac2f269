from fractions import Fraction
from math import comb

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from symbounds.enclosures import enclose
from symbounds.enclosures.balls import NoValue
from symbounds.enclosures.hypergeometric import hypergeometric_inverse
from symbounds.errors import InputError
from symbounds.formulas import read_formula


def inverse(k, m, level, size):
    found = enclose(read_formula(f"hypergeometric_inverse({k}, {m}, {level}, {size})"))
    assert found.lower == found.upper
    return int(found.value)


def tail(k, m, marked, size):
    return Fraction(sum(comb(marked, j) * comb(size - marked, m - j) for j in range(k + 1)), comb(size, m))


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4), st.sampled_from([0, 1, Fraction(999, 1000)]))
def test_against_counting_at_and_beside_a_tie(counts, scale):
    k, m, size = sorted(counts[:3])
    level = min(tail(k, m, min(counts[3], size), size) * scale, Fraction(99, 100))
    least = next((marked for marked in range(size + 1) if tail(k, m, marked, size) <= level), size + 1)
    assert inverse(k, m, level, size) == least


def test_a_million_draws_against_scipy():
    k, m, size = 20_000, 10**6, 10**7
    least = inverse(k, m, "exp(-500)", size)
    assert hypergeom.logcdf(k, size, least, m) <= -500 < hypergeom.logcdf(k, size, least - 1, m)


@pytest.mark.parametrize(
    "arguments",
    [
        (3, 2, 0.1, 5),
        (1, 6, 0.1, 5),
        (0.5, 2, 0.1, 5),
        (1, 2, 1, 5),
        (1, 2, 0.1, 10**30),
        (10**12, 10**13, 0.1, 10**14),
    ],
)
def test_outside_the_domain_or_the_limits(arguments):
    with pytest.raises(InputError):
        inverse(*arguments)


@pytest.mark.parametrize(("seen", "drawn"), [(-3, 2), (3, 2), (1, 12)])
def test_counts_out_of_order_have_no_value(seen, drawn):
    with pytest.raises(NoValue):
        hypergeometric_inverse(fmpq(seen), fmpq(drawn), fmpq(1, 4), fmpq(9))
