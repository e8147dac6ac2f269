import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds.enclosures import Undefined, decide_at, enclose
from symbounds.errors import InputError
from symbounds.formulas import number, read_formula, read_relations
from tests.enclosures import oracle
from tests.enclosures.oracle import mp


def agrees_with_mpmath(rng):
    point = {name: rng.choice(oracle.VALUES) for name in "xy"}
    formula = oracle.random_formula(rng, depth=rng.choice([1, 2, 3]))
    try:
        expected = oracle.real(oracle.value(formula, point))
    except oracle.Unclear:
        return False
    except oracle.NoValue:
        expected = None
    try:
        found = enclose(formula, {name: number(x) for name, x in point.items()}, digits=30)
    except Undefined:
        assert expected is None, (formula, point)
    except InputError:
        assert expected is None or "binomial" in str(formula), (formula, point)
    else:
        assert expected is not None, (formula, point)
        slack = oracle.TOLERANCE * (1 + abs(expected))
        assert mp.mpf(str(found.lower)) - slack <= expected <= mp.mpf(str(found.upper)) + slack, formula
    return True


@settings(max_examples=400)
@given(st.randoms(use_true_random=True))
def test_values_and_domains_agree_with_mpmath(rng):
    agrees_with_mpmath(rng)


@given(st.integers(-1, 900), st.sampled_from([0, 7, 900]), st.fractions(0, 1, max_denominator=1000))
def test_binomial_cdf_encloses_the_exact_sum(k, n, p):
    term, a, b, total = 1, p.numerator, p.denominator - p.numerator, 0
    for i in range(min(k, n) + 1):
        total, term = total + term * a**i * b ** (n - i), term * (n - i) // (i + 1)
    found = enclose(read_formula(f"binomial_cdf({k}, {n}, {p})"))
    assert Fraction(found.lower) <= Fraction(total, p.denominator**n) <= Fraction(found.upper)


@pytest.mark.parametrize("level", ["1e-100", "0.05", "0.5", "0.995", "0." + "9" * 40])
@pytest.mark.parametrize(("k", "n"), [(0, 1), (3, 7), (6, 7), (1, 300), (298, 300)])
def test_the_binomial_tail_passes_the_level_inside_the_enclosure_of_its_inverse(k, n, level):
    found = enclose(read_formula(f"binomial_inverse({k}, {n}, {level})"))
    low, high = Fraction(found.lower), min(Fraction(found.upper), 1)
    tails = [sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(k + 1)) for p in (low, high)]
    assert tails[0] >= Fraction(level) >= tails[1] and high - low < high / 10**13


@given(st.fractions(0, Fraction(99, 100), max_denominator=100), st.integers(-12, 0))
def test_kl_passes_the_level_inside_the_enclosure_of_its_inverse(q, power):
    found = enclose(read_formula(f"klinv({q}, 10**({power}))"))
    low, high = (Fraction(end) for end in (found.lower, found.upper))
    kl, level = read_formula("kl(q, u)"), mp.mpf(10) ** power
    assert oracle.real(oracle.value(kl, {"q": q, "u": low})) <= level
    assert high >= 1 or oracle.real(oracle.value(kl, {"q": q, "u": high})) >= level


@pytest.mark.parametrize(
    "text",
    [
        "ceiling(log(8)/log(2)) = 3",
        "floor(log10(1000)) = 3",
        "log(8, 4) = 3/2",
        "log2(1/1024) = -10",
        "log(2**3000, 8) = 1000",
        "log(8, 1/2) = -3",
        "log2(2**100 + 1) > 100",
        "log(8 - 1e-40)/log(2) < 3",
        "0**0 = 1",
        "(-1)**(10**30 + 1) = -1",
    ],
)
def test_exact_relations_are_decided(text):
    assert decide_at(*read_relations(text), {}) is True


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ceiling(log(8)/log(2))", "3"),
        ("log(4) - 2*log(2)", "0"),
        ("floor(123456*sqrt(2)**2)", "2.469e+5"),
        ("2**62", "4.61168601842739e+18"),
        ("10**18", "1000000000000000000"),
        ("pi", "3.14159265358979"),
    ],
)
def test_only_supported_digits_are_shown(text, shown):
    assert str(enclose(read_formula(text))) == shown


@pytest.mark.parametrize("text", ["ceiling(sqrt(3)**2)", "floor(sin(pi))", "exp(10**5) + 1 - exp(10**5)"])
def test_a_value_with_no_certain_digit_is_refused(text):
    with pytest.raises(InputError, match="no digit"):
        enclose(read_formula(text))


def test_a_part_that_recurs_takes_the_index_of_the_place_where_it_stands():
    text = "k**2 + sum(k**2 + sum(k**2 + j*k, k, 1, j) + j*k, j, 1, 3) + sum(k**2, k, k, k + 1)"
    inner = sum(25 + sum(k**2 + j * k for k in range(1, j + 1)) + j * 5 for j in (1, 2, 3))
    assert enclose(read_formula(text), {"k": number(5)}).value == 25 + inner + 25 + 36
