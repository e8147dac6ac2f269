"""Elementary bounds on both sides of the functions that have no expansion."""

from functools import cache
from typing import NamedTuple

from symbounds.formulas import Formula, Relation, read_formula, read_relations


class Sandwich(NamedTuple):
    """Where the function has a value and `given` holds, 0 <= lower <= function - offset <= upper.

    The parameters are a, b, c, d, as in the table of functions. The bounds have a value at those points.
    """

    given: tuple[Relation, ...]
    lower: Formula
    upper: Formula


_PARTS = {
    "v": "a*(1 - a)",
    "k": "floor(a)",
    "mass": "binomial(b, floor(a))*c**floor(a)*(1 - c)**(b - floor(a))",
    "gap": "floor(a) + 1 - b*c",
    "L": "-log(c)",
}
# b klinv(a/b, L/b) is at most this, by the bound on klinv. Beyond it the lower tail is at most c, with or
# without replacement: Hoeffding (1963), Theorems 1 and 4.
_CHERNOFF = "(a + sqrt(2*a*L) + 2*L)"
_ROWS = {
    "klinv": [
        ("a = 0", "1 - exp(-b)", "1 - exp(-b)"),
        # With u = a + x, kl(a, u) is x^2/2 over a value of y (1 - y) on [a, u], which is within x of v. It is
        # also at most x^2/(u (1 - u)), where 1 - u >= (1 - a)/2 unless x >= (1 - a)/2.
        (
            "",
            "max(sqrt(2*v*b) - b, min(1 - a, max(sqrt(v*b), (1 - a)*b))/2)",
            "min(1 - a, sqrt(2*v*b) + 2*b)",
        ),
    ],
    "binomial_cdf": [
        ("a < 0", "0", "0"),
        ("a >= b", "1", "1"),
        ("a < b, c = 1", "0", "0"),
        # The median is at most the mean, rounded up; and Cantelli's inequality.
        ("k >= b*c", "max(1/2, gap**2/(gap**2 + b*c*(1 - c)))", "1"),
        # Below k the masses fall at least as fast as they do at k.
        ("0 <= a < b, c < 1, k < (b + 1)*c", "mass", "mass*(b + 1 - k)*c/((b + 1)*c - k)"),
        ("a >= 0, c < 1", "(1 - c)**b", "1"),
        ("", "0", "1"),
    ],
    # The lower bounds are from Markov's inequality, and from the chance of no success; 1 - e^-x >= x/(1 + x).
    "binomial_inverse": [
        ("b > 0", "max((1 - c)*min(1, (k + 1)/b), L/(b + L))", f"min(1, {_CHERNOFF}/b)"),
    ],
    "hypergeometric_inverse": [
        (
            "a < b, c > 0",
            "max(a + 1, (1 - c)*(a + 1)*d/b, (d - b + 1)*L/(b + L))",
            f"min(d - b + a + 1, 1 + d*{_CHERNOFF}/b)",
        ),
        ("", "a + 1", "d - b + a + 1"),
    ],
}
OFFSETS = {"klinv": read_formula("a")}
SANDWICHED = frozenset(_ROWS)


@cache
def sandwiches(function: str) -> list[Sandwich]:
    """The sharper ones first."""
    parts = {name: read_formula(text) for name, text in _PARTS.items()}
    return [
        Sandwich(
            tuple(each.substitute(parts) for each in read_relations(given or ())),
            *(read_formula(bound).substitute(parts) for bound in bounds),
        )
        for given, *bounds in _ROWS[function]
    ]
