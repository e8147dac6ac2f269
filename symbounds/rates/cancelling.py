"""More laws for the sums whose summands may cancel, from expansions and exact identities."""

from collections.abc import Iterator
from contextlib import suppress

from symbounds.formulas import INFINITY, variable
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Term, factorise, product
from symbounds.rates.germs import BEYOND, Eventually
from symbounds.rates.identities import conjugate, linearisations
from symbounds.rates.magnitudes import Magnitude, either
from symbounds.rates.orders import Orders

MAX_LINEARISATIONS = 2


def refinements(orders: Orders) -> Iterator[None]:
    """Work on each sum whose summands may cancel, the outer ones first; yield when more is known."""
    for term, whole, parts, derived in sorted(orders.mixed, key=lambda each: (each[3], -len(each[0].key))):
        if orders.laws.allows(either(*(part.outgrows(whole) for part in parts))):
            _uncancel(orders, term, whole, derived)
            yield


def _uncancel(orders: Orders, term: Term, whole: Magnitude, derived: bool) -> None:
    if _expand(orders, term, whole):
        return
    if len(term.parts) == 2:
        orders.weigh(term.items[0][0], term.items[1][0], always=True)
    ranked = sorted(
        linearisations(term, orders.facts),
        key=lambda each: sum(len(atom.key) for atom, _ in factorise(each[1])[1]),
    )
    for gaps, rest in () if derived else ranked[:MAX_LINEARISATIONS]:
        for _, each in gaps:
            orders.link(each)
            orders.laws.tangent_gap(orders.of(each.value), orders.of(each.value - 1), orders.of(each.gap))
        orders.laws.add_up([*(orders.times(c, each.gap) for c, each in gaps), orders.factored(rest)], whole)
        if not factorise(rest)[0]:
            return
    if other := conjugate(term):
        orders.equate(orders.of(term * other), orders.times(term, other))
    for hypothesis, _ in orders.facts.hypotheses:
        shared = [m for m in hypothesis.parts if m in term.parts]
        if len(shared) > 1:
            share = hypothesis * (term.parts[shared[-1]] / hypothesis.parts[shared[-1]])
            orders.laws.add_up([orders.of(share), orders.of(term - share)], whole)


def _expand(orders: Orders, term: Term, whole: Magnitude) -> bool:
    """A term in one moving variable is equivalent to the first term of its expansion."""
    name, *others = term.variables - orders.regime.fixed
    if others or not (limit := orders.regime.moving.get(name)) or not limit.side:
        return False
    facts, offset = Eventually(orders.facts.parameters, name), limit.offset(limit.side)
    with suppress(*BEYOND):
        along = term.formula.substitute({name: limit.position(variable(name), limit.side)})
        if germ := facts.germ(normal(along, facts)):
            size = offset if limit.point == INFINITY else 1 / offset
            scale = normal(product(1, germ.scale).formula.substitute({name: size}), orders.facts)
            orders.equate(whole, orders.times(germ.coefficient, scale))
            return True
    return False
