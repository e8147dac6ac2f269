"""Comparing the rates of catalogue entries, with the hypotheses that they bring."""

from collections.abc import Mapping

from symbounds import rates
from symbounds.bounds import Bound
from symbounds.catalog import resolve, with_own_values
from symbounds.errors import InputError, require_flags, unknown_name
from symbounds.formulas import Readable, Relation, named_values, read_name, read_names, read_relations


def _filled(hypothesis: Readable, values: Mapping[str, Readable]) -> list[Readable]:
    """With the values put in. One that they leave alone keeps its source, as a side does."""
    links = read_relations(hypothesis) if values else ()
    filled: list[Readable] = []
    for link in links:
        left, right = (with_own_values(Bound(side), values)[0].formula for side in (link.left, link.right))
        filled.append(Relation(left, link.op, right))
    return [hypothesis] if filled == list(links) else filled


def _refuse_stuck(bound: Bound, fixed: set[str], varying: set[str]) -> None:
    """A function of a variable that moves has no one value. Left without one, it may take any."""
    for argument, _ in bound.held:
        if argument in varying:
            bound.require_free(argument)
    for symbol in bound.parameters:
        if symbol.vector:
            raise InputError(f"{bound.name} needs a list for {symbol.name}")
        for argument in varying.intersection(symbol.depends_on) if symbol.name in fixed else ():
            bound.require_free(argument)


def compare(
    f: Readable,
    g: Readable,
    limits: Readable,
    fixed: Readable = (),
    given: Readable = (),
    integers: Readable = (),
    *,
    values: Mapping[str, Readable] | None = None,
    timeout: float = 10.0,
    crossover: bool = True,
) -> rates.Comparison:
    """Compare the rates of two formulas, bounds or catalogue entries as all `limits` are approached.

    Hidden constants may depend on the `fixed` variables, and on no others. `values` go to both sides.

    >>> compare("sqrt(d/n) + d/n", "sqrt(d/n)", "d, n -> oo", given="d <= n").verdict
    'theta'
    """
    require_flags(crossover=crossover)
    named = {read_name(name): value for name, value in named_values(values).items()}
    held, whole = set(read_names(fixed)), set(read_names(integers))
    stated = list(given) if isinstance(given, list | tuple | set | frozenset) else [given]
    hypotheses: list[Readable] = []
    sides, bounds, used, known = [], [], set[str](), set[str]()
    for source in (f, g):
        original = resolve(source)
        bound, taken = with_own_values(original, named)
        bounds.append(bound)
        used, known = used | taken, known | set(original.names)
        whole |= bound.integers
        # A formula that is left as it was keeps its source, which may carry sympy's assumptions.
        sides.append(
            source
            if bound == Bound(bound.formula) and not taken and not isinstance(source, Bound)
            else bound.formula
        )
        hypotheses += bound.hypotheses
    for name in named.keys() - used:
        raise unknown_name("parameter", name, known)
    hypotheses = [*(link for each in stated for link in _filled(each, named)), *hypotheses]
    moving = rates.read_limits(limits)
    varying = {*(name for each in bounds for name in each.names), *(limit.name for limit in moving)} - held
    for bound in bounds:
        _refuse_stuck(bound, held, varying)
    return rates.compare(
        sides[0], sides[1], moving, fixed, hypotheses, whole, timeout=timeout, crossover=crossover
    )
