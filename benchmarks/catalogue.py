"""The time of each operation on each catalogue entry, with its question made by one rule.

    python benchmarks/catalogue.py [--only TEXT] [--operation NAME] [--slower SECONDS]

Times are wall-clock seconds of a first call through the public function, once its worker has started.
Run it on a quiet machine. `benchmarks/rates.py` does the same for `compare`.
"""

import argparse
import random
import statistics
import time
from contextlib import suppress

from symbounds import InputError, evaluate, latex, lookup, optimize, prove, simplify, solve
from symbounds.catalog import names

# The first of these that an entry has is solved for, or optimised over.
SOLVED = ("n", "eps", "N", "gamma", "t")
TUNED = ("delta", "theta", "eps", "mu", "gamma", "p")
USUAL = {"n": 10**6, "ghost": 10**6, "N": 200, "t": 3, "eps": 0.1, "delta": 0.1, "theta": 0.1, "error": 0.01}
OTHERS = (2, 10, 0.5, 3, 1.5, 1, 0.05, 100)
LISTS = ("1/2,1/4,1/4", "8,4,2")


def law(symbol, number, known):
    """A function of other parameters gets a formula in them: empirical terms grow with their threshold."""
    if symbol.name == "margin_error":
        return f"{symbol.depends_on[0]}**2/2"
    return "*".join([f"{number} + 0", *(each for each in symbol.depends_on if each in known)])


def numbers(name):
    """Everyday values that meet the hypotheses, the same at each run."""
    bound, rng = lookup(name), random.Random(0)
    for attempt in range(2000):
        values = {}
        for symbol in map(bound.symbol, bound.names):
            options = [x for x in OTHERS if not symbol.integer or x == int(x)]
            number = USUAL.get(symbol.name) if attempt < 1000 else None
            number = number or rng.choice(options)
            number = law(symbol, number, bound.names) if symbol.depends_on else number
            values[symbol.name] = rng.choice(LISTS) if symbol.vector else number
        with suppress(InputError):
            evaluate(name, values)
            return values
    raise SystemExit(f"no values were found for {name}")


def without(values, name):
    return {key: value for key, value in values.items() if key != name}


def questions(name):
    bound, values = lookup(name), numbers(name)
    free = [each.name for each in bound.parameters if not each.vector and not each.depends_on]
    laws = {each.name: values[each.name] for each in bound.parameters if each.depends_on or each.vector}
    yield "evaluate", lambda: evaluate(name, values)
    yield "latex", lambda: latex(name, form="theorem")
    yield "simplify", lambda: simplify(name)
    if ">" not in bound.op:
        yield "simplify, weaker", lambda: simplify(name, "n >= 1000" if "n" in free else (), weaker=True)
    if x := next((each for each in SOLVED if each in free), None):
        level = evaluate(name, values, digits=3).upper
        yield "solve, numbers", lambda: solve(name, x, values=without(values, x), at_most=level)
        yield "solve, symbols", lambda: solve(name, x, values=laws, at_most="level")
    if y := next((each for each in TUNED if each in free), None):
        yield "optimize, numbers", lambda: optimize(name, y, values=without(values, y))
        yield "optimize, symbols", lambda: optimize(name, y, values=laws)


def timed(work):
    start = time.perf_counter()
    try:
        found = work()
        answered = getattr(found, "verified", True) and not (
            getattr(found, "constants", 1) == () and found.note
        )
    except InputError as error:
        found, answered = error, False
    return time.perf_counter() - start, answered, found


def warm_up():
    """A worker that was stopped at its deadline is replaced, and the new one loads its libraries."""
    prove("x**4 + y**4 + 2 >= 4*x*y")
    solve("x <= 1", "x"), optimize("x", "x", "x >= 0"), simplify("x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="entries whose name has this text")
    parser.add_argument("--operation", default="")
    parser.add_argument("--slower", type=float, default=1.0, help="list the questions that take longer")
    options = parser.parse_args()
    rows = {}
    for name in (each for each in names() if options.only in each):
        for operation, work in questions(name):
            if operation.startswith(options.operation):
                warm_up()
                seconds, answered, found = timed(work)
                rows.setdefault(operation, []).append((seconds, answered))
                if seconds > options.slower:
                    print(f"{seconds:5.2f} {name}: {operation}: {str(found)[:110]!r}", flush=True)
    print(
        "\n| operation | entries | answered | median, s | slowest, s | over 1 s |\n|---|---|---|---|---|---|"
    )
    for operation, results in rows.items():
        times, answered = zip(*results, strict=True)
        spread = f"{statistics.median(times):.3f} | {max(times):.2f} | {sum(each > 1 for each in times)}"
        print(f"| {operation} | {len(times)} | {sum(answered)} | {spread} |")


if __name__ == "__main__":
    main()
