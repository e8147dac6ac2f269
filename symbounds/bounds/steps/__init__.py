"""Derivation steps. Each returns a `Derivation`: the new bound, and the obligations that it rests on.

>>> wider = steps.weaken(derivation_of("jaeger2005.theorem2.repaired"), lookup("jaeger2005.theorem2"))
>>> bool(wider.obligations)
True
"""

from symbounds.bounds.steps.chaining import chain
from symbounds.bounds.steps.concentration import bernstein, draws_needed, hoeffding, least, lower_tail
from symbounds.bounds.steps.confidence import reset_confidence, to_confidence, to_tail
from symbounds.bounds.steps.deducing import deduce, last_reaching
from symbounds.bounds.steps.implying import either, weaken
from symbounds.bounds.steps.relative import average, solve_relative
from symbounds.bounds.steps.relaxing import bracket, enlarge, linearise, relax
from symbounds.bounds.steps.structure import choose, combine, conclude, instantiate, premise
from symbounds.bounds.steps.unions import leave_grid, union_bound

__all__ = [
    "average",
    "bernstein",
    "bracket",
    "chain",
    "choose",
    "combine",
    "conclude",
    "deduce",
    "draws_needed",
    "either",
    "enlarge",
    "hoeffding",
    "instantiate",
    "last_reaching",
    "least",
    "leave_grid",
    "linearise",
    "lower_tail",
    "premise",
    "relax",
    "reset_confidence",
    "solve_relative",
    "to_confidence",
    "to_tail",
    "union_bound",
    "weaken",
]
