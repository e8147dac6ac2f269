"""Every experiment supports its claim, refutes a planted false one, and agrees with itself across methods."""

from decimal import Decimal

import pytest

from symbounds import InputError, Verdict
from symbounds.montecarlo import EXPERIMENTS, simulate
from symbounds.montecarlo.links import LINKS

PLANTED = [
    ("lemma6", {}, "1/3"),
    ("lemma6", {"n": 1000, "p": "0.00201"}, "1/3"),
    ("theorem1", {"n": 1000, "d": 5, "t": "0.25"}, "4*G*exp(-n*t^2)"),
    ("theorem1", {"class": "thresholds", "n": 1000, "t": "0.25"}, "4*G*exp(-n*t^2)"),
    ("theorem1", {"class": "intervals", "n": 300, "t": "0.5"}, "4*G*exp(-2*n*t^2)"),
    ("theorem1", {"class": "kernels", "n": 150, "t": "0.55", "mass": "1/2"}, "4*G*exp(-2*n*t^2)"),
    ("theorem1", {"class": "components", "n": 150, "t": "0.55", "mass": "1/2"}, "4*G*exp(-2*n*t^2)"),
    ("symmetrisation", {}, "ghost/1000"),
    ("ghost", {}, "G*exp(-n*t^2/2)"),
    ("lemma7", {}, "(N - k + 1)^k*G"),
    ("hoeffding", {}, "exp(-2*N*delta^2)"),
    ("bernstein", {}, "2*exp(-N*delta^2/gamma)"),
    ("bernstein", {"alpha": "1/2,1/3,1/6"}, "2*exp(-N*delta^2/gamma)"),
    ("variance_above", {}, "exp(-N*gamma/2)"),
    ("variance_above", {"alpha": "0.7,0.3"}, "exp(-N*gamma)"),
    ("variance_below", {}, "exp(-N*gamma/2)"),
    ("variance_below", {"alpha": "0.7,0.3"}, "exp(-N*gamma)"),
    ("distinct", {}, "sum(1 - (1 - weights[k])^(N - 10), k, 1, len(weights))"),
    ("dimension", {}, "sum(1 - (1 - weights[k])^(log(n)/delta^2), k, 1, len(weights))"),
    ("pajor", {"class": "spikes"}, "D*(D - 1)/2*(1 - eps^p)^t"),
    ("pajor", {"n": 16, "m": 8}, "D*(D - 1)/2*(1 - 3*eps^p)^t/2^t"),
]


def test_every_experiment_has_a_planted_variant():
    assert {name for name, _, _ in PLANTED} == set(EXPERIMENTS) - {link.name for link in LINKS}


@pytest.mark.parametrize(("name", "values", "false_bound"), PLANTED)
def test_the_claim_stands_and_its_false_variant_falls(name, values, false_bound):
    assert simulate(name, values, trials=2000 if name != "distinct" else 30_000).verdict == Verdict.SUPPORTED
    assert simulate(name, values, bound=false_bound, trials=2000).verdict == Verdict.REFUTED


@pytest.mark.parametrize(
    ("name", "values", "methods"),
    [
        ("lemma6", {"n": 30, "p": "0.3"}, "exact plain"),
        ("lemma6", {"n": 30}, "exact plain"),
        ("theorem1", {"n": 10, "d": 2, "t": "0.45"}, "exact importance plain"),
        ("theorem1", {"n": 400, "d": 3, "t": "0.07"}, "exact plain"),
        ("theorem1", {"n": 400, "d": 3, "t": "0.14"}, "exact importance plain"),
        ("theorem1", {"n": 5, "d": 1, "t": "0.4"}, "exact plain"),
        ("theorem1", {"n": 500, "d": 3, "t": "0.5"}, "exact importance"),
        ("theorem1", {"class": "thresholds", "n": 60, "t": "0.22"}, "exact importance plain"),
        ("theorem1", {"class": "intervals", "n": 12, "t": "0.35"}, "importance plain"),
        ("theorem1", {"class": "kernels", "n": 20, "t": "0.35", "mass": "1/2"}, "importance plain"),
        ("theorem1", {"class": "components", "n": 20, "t": "0.35", "mass": "1/2"}, "importance plain"),
        ("ghost", {"n": 30, "d": 2, "t": "0.45"}, "exact plain"),
        ("hoeffding", {"N": 50, "delta": "0.2", "f": "-0.2"}, "exact importance plain"),
        ("bernstein", {"N": 30, "alpha": "1/2,1/3"}, "importance plain"),
        ("variance_below", {"N": 20, "alpha": "1/2,1/2"}, "importance plain"),
        ("pajor", {"n": 12, "m": 6, "t": 9}, "exact importance plain"),
        ("pajor", {"class": "uniform", "n": 12, "m": 6, "t": 4}, "exact importance plain"),
    ],
)
def test_methods_agree(name, values, methods):
    found = [
        simulate(name, values, method=method, trials=40_000, stop_early=False, error=1e-3).probability
        for method in methods.split()
    ]
    assert max(each.lower for each in found) <= min(each.upper for each in found)
    assert all(0 < each.upper < Decimal("1.4") * each.lower for each in found)


def test_the_tail_where_theorem1_starts_to_inform():
    found = simulate("theorem1", class_="stumps", n=1000, d=5, t="0.2125")
    assert Decimal("5.987e-14") < found.probability.lower <= found.probability.upper < Decimal("5.989e-14")
    assert (found.verdict, found.method) == (Verdict.POWERLESS, "exact")
    assert "t >= 0.2126" in found.needs
    assert simulate("theorem1", n=1000, d=5, t="0.2126").verdict == Verdict.SUPPORTED


def test_plain_trials_do_not_accept_a_false_theorem1():
    found = simulate("theorem1", t="0.2", bound="16*n*d*exp(-n*t^2)", method="plain", trials=5000)
    assert found.verdict == Verdict.POWERLESS
    assert "e+13 trials" in found.needs


def test_importance_sampling_takes_over_where_floats_underflow():
    found = simulate("theorem1", n=2000, t="0.8", bound="10^-1000", trials=2000)
    assert (found.verdict, found.method) == (Verdict.REFUTED, "importance")
    assert found.probability.upper < Decimal("1e-700")


@pytest.mark.parametrize(
    ("n", "infimum"), [(2, "1"), (3, "8/27"), (4, "5/16"), (5, "992/3125"), (6, "233/729")]
)
def test_lemma6_at_its_exact_infimum_is_tight(n, infimum):
    assert simulate("lemma6", n=n, bound=infimum).verdict == Verdict.SUPPORTED
    assert simulate("lemma6", n=n, bound=f"{infimum} + 10^-60").verdict == Verdict.REFUTED


def test_lemma6_for_a_large_n_is_near_the_poisson_limit():
    found = simulate("lemma6", n=10**8)
    assert abs(found.probability.value - Decimal("0.32332358")) < Decimal("1e-7")


@pytest.mark.parametrize(
    ("name", "values", "named"),
    [
        ("lemma6", {"n": 100, "p": "0.01"}, "2/n <= p"),
        ("lemma6", {"n": "10.5"}, "n to be an integer"),
        ("theorem1", {"t": 0}, "t > 0"),
        ("theorem1", {"G": 3}, "G cannot be given"),
        ("theorem1", {"class": "stump"}, "did you mean 'stumps'"),
        ("theorem1", {"class": "intervals", "d": 3}, "no parameter d"),
        ("theorem1", {"n": 10**9}, "n up to"),
        ("symmetrisation", {"n": 10, "t": "0.1"}, ">= 2"),
        ("bernstein", {"delta": "0.5"}, "delta <= gamma"),
        ("variance_below", {"gamma": "0.5"}, "gamma"),
        ("distinct", {"weights": "0.5,0.6"}, "= 1"),
        ("lemma7", {"k": 3}, "k <= N"),
        ("lemma7", {"n": 60, "N": 9, "k": 5}, "at most"),
        ("pajor", {"eps": "1.99", "n": 200}, "D >= 2"),
        ("pajor", {"epsilom": 1}, "unknown parameter"),
    ],
)
def test_parameters_outside_the_hypotheses_are_refused_by_name(name, values, named):
    with pytest.raises(InputError, match=named.replace("*", r"\*")):
        simulate(name, values)
