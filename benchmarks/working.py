"""`solve`, `optimize` and `simplify` beside sympy and SciPy, and their times on the catalogue.

Run it on a quiet machine: python benchmarks/working.py
Times are CPU times of a first call in this process, once the libraries are loaded.
"""

import gc
import signal
import time

import numpy as np
import sympy
from scipy import optimize as scipy_optimize

from symbounds import evaluate
from symbounds.bounds.optimising import optimize_here
from symbounds.bounds.simplifying import simplify_here
from symbounds.bounds.solving import solve_here
from symbounds.catalog._working import _about_a_bound, prepared
from symbounds.formulas import read_claim, read_formula

LIMIT = 10
POINT = {"a": 3, "b": 0.25, "c": 2, "d": 10, "n": 1000, "k": 1.5, "eps": 0.1, "delta": 0.05, "q": 0.1}
RANGES = ["0 < eps < 1", "0 < delta < 1", "0 < q < 1", "d >= 1", "n >= 1", "a > 0", "b > 0", "c > 0", "k > 0"]
# A claim, the range of x, and a bracket of the end that is wanted at POINT.
CLAIMS = [
    ("(x - b)**2/x <= 4*c", "x > 0", (1, 100)),
    ("2*exp(-2*x*eps**2) <= delta", "x > 0", (1, 1e6)),
    ("exp(-n*x**2/(2*a + 2*b*x/3)) <= delta", "x > 0", (1e-6, 9)),
    ("x <= b + sqrt(c*x/n) + c/n", "x >= 0", (1e-6, 9)),
    ("x <= q + sqrt(2*x*(1 - x)*c/n)", "0 <= x <= 1", (0.1, 1)),
    ("sqrt(8*(d*log(2*e*x/d) + log(4/delta))/x) <= eps", "x >= d", (10, 1e9)),
    ("2*(2*e*x/d)**d*2**(-eps*x/2) <= delta", "x >= d", (100, 1e4)),
    ("x >= d*log(x) + a", "x >= d", (10, 1e3)),
    ("x*log(x) >= n", "x >= 1", (1, 1e3)),
    ("log(x)**2/x <= eps", "x >= 8", (8, 1e6)),
    ("(1 + x)*log(1 + x) - x >= c", "x > 0", (0.1, 99)),
    ("n*(1 - x)**d <= delta", "0 < x < 1", (0.01, 0.99)),
    ("a/sqrt(x) + c/x <= eps", "x > 0", (1, 1e6)),
    ("a*x**(-k/(2*k + d)) <= eps", "x > 0", (1, 1e30)),
    ("max(a/x, sqrt(c/x)) <= eps", "x > 0", (1, 1e6)),
    ("kl(q, x) <= c/n", "0 < x < 1", (0.1, 0.99)),
]
FORMULAS = [
    ("a**2/(2*x) + x*c**2*n/2", "x > 0", (1e-4, 9)),
    ("c*x**k + a/x**2", "x > 0", (1e-2, 9)),
    ("-x*c + a*(exp(x) - 1 - x)", "x > 0", (1e-3, 9)),
    ("exp(-x*c + x**2*a**2/2)", "x > 0", (1e-3, 3)),
    ("-x*c + x**2*a/(2*(1 - b*x))", "0 < x < 1/b", (1e-3, 3.99)),
    ("q/(1 - x/2) + c/(n*x*(1 - x/2))", "0 < x < 2", (1e-3, 1.99)),
    ("x**(2*k) + a/(n*x**d)", "x > 0", (0.1, 9)),
    ("max(a/x, b*x)", "x > 0", (0.1, 99)),
]
NUMBERS = {"t": 3, "G": "160*n", "margin_error": "delta**2"}
EXTRA = {
    2: {},
    3: {"weights": "poly"},
    4: {"variance_mass": "exp(-20*gamma)/10"},
    5: {"variance_mass": "exp(-20*gamma)/10", "alpha": "1/2,1/4,1/4", "m": 2},
}
SYMBOLS = {sympy.Symbol(name): sympy.Symbol(name, positive=True) for name in [*POINT, "x"]}
X, AT = sympy.Symbol("x", positive=True), {sympy.Symbol(name, positive=True): v for name, v in POINT.items()}


def timed(work, *arguments):
    # Or one method would pay for collecting what the others left.
    gc.collect()
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def by_sympy(expr):
    """Its roots at POINT. It gets the equation, which is the easier task."""

    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    # sympy may swallow the exception, so it is raised again each second.
    signal.setitimer(signal.ITIMER_REAL, LIMIT, 1)
    try:
        return [complex(root.subs(AT)) for root in sympy.solve(expr, X)]
    except Exception:
        return []
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def at_point(formulas):
    return [
        float(evaluate(each, {name: POINT[name] for name in each.variables})) for each in formulas if each
    ]


def closed_forms():
    print("\n| in symbols | problems | right | seconds | sympy right | seconds |\n|---|---|---|---|---|---|")
    for name, problems in (("solve", CLAIMS), ("optimize", FORMULAS)):
        totals = np.zeros(4)
        for text, span, bracket in problems:
            claim = read_claim(text if name == "solve" else f"{text} = 0", [span, *RANGES])
            expr = (claim.relations[0].left - claim.relations[0].right).expr.xreplace(SYMBOLS)
            numeric = sympy.lambdify(X, expr.subs(AT), "math")
            if name == "solve":
                true = scipy_optimize.brentq(numeric, *bracket, maxiter=999)
                found, seconds = timed(solve_here, claim, "x")
                ours = at_point([found.lower, found.upper])
            else:
                true = scipy_optimize.minimize_scalar(numeric, bounds=bracket, options={"xatol": 1e-12}).x
                found, seconds = timed(optimize_here, prepared(text, None, claim.given), ("x",))
                ours = at_point(found.at.values())
            theirs, taken = timed(by_sympy, expr if name == "solve" else expr.diff(X))
            right = [any(abs(x - true) < 1e-5 * true for x in answers) for answers in (ours, theirs)]
            totals += (right[0] and found.verified, seconds, right[1], taken)
        print("| `{}` | {} | {:.0f} | {:.1f} | {:.0f} | {:.1f} |".format(name, len(problems), *totals))


def numeric_minima():
    print("\n| Theorem 4 over delta and gamma, n = 1e7 | value | seconds | certified |\n|---|---|---|---|")
    bound = prepared("jaeger2005.theorem4", {**NUMBERS, **EXTRA[4], "n": 10**7})
    found, seconds = timed(optimize_here, bound, ("delta", "gamma"))
    print(f"| symbounds | {found.value} | {seconds:.2f} | {'yes' if found.verified else 'no'} |")
    f = sympy.lambdify(sympy.symbols("delta gamma"), bound.expr, "numpy")
    ordered = scipy_optimize.LinearConstraint([[1, -1]], -np.inf, 0)

    def evolution():
        return scipy_optimize.differential_evolution(
            lambda x: f(*x), [(1e-4, 1)] * 2, constraints=ordered, tol=1e-8, seed=0, polish=False
        ).fun

    def grid():
        delta, gamma = np.meshgrid(*[np.geomspace(1e-3, 1, 2000)] * 2)
        return f(delta, gamma)[delta <= gamma].min()

    for name, work in (("SciPy `differential_evolution`", evolution), ("NumPy grid, 2000 x 2000", grid)):
        value, seconds = timed(work)
        print(f"| {name} | {value:.12g} | {seconds:.2f} | no |")


def catalogue():
    print("\n| seconds | solve for n | optimize, numbers | optimize, margin law | shorter | weaker |")
    print("|---|---|---|---|---|---|")
    for theorem, extra in EXTRA.items():
        name, over = f"jaeger2005.theorem{theorem}", ("delta", "gamma")[: 1 + (theorem > 3)]
        fixed = {**NUMBERS, **extra, "delta": 0.1} | ({"gamma": 0.5} if theorem > 3 else {})
        law = {"margin_error": "c*delta**k"} | ({"variance_mass": "0*gamma"} if theorem > 3 else {})
        work = [
            (solve_here, _about_a_bound(name, "<=", read_formula("0.1"), "n", fixed, (), ()), "n"),
            (optimize_here, prepared(name, {**NUMBERS, **extra, "n": 10**7}), over),
            (optimize_here, prepared(name, law), over),
            (simplify_here, prepared(name)),
            (simplify_here, prepared(name, None, "n >= 1000, G >= 2"), True),
        ]
        results = [timed(*each) for each in work]
        cells = [
            f"{seconds:.2f}" + " (unverified)" * (not getattr(found, "verified", True))
            for found, seconds in results
        ]
        print(f"| Theorem {theorem} | {' | '.join(cells)} |")


if __name__ == "__main__":
    solve_here(read_claim("sqrt(y) <= y + u", "u > 1, y > 0"), "y")
    by_sympy(sympy.exp(X) - 2)
    catalogue()
    numeric_minima()
    closed_forms()
