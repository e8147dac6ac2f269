"""An end in Lambert's W, enlarged to one in logarithms."""

from symbounds.bounds.reasoning.context import Context
from symbounds.formulas import read_formula, read_relations, variable
from symbounds.prover.core.calculus import derivative, smoothness
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.terms import Term
from symbounds.prover.search.shapes import replaced

# For a branch and the sign of its argument z: the sign of W(z), a bound below it and a bound above it.
BOUNDS = {
    ("lambertw_lower", NEGATIVE): ("< 0", "e/(e - 1)*log(-z)", "log(-z)"),
    ("lambertw", NEGATIVE): ("< 0", "e*z", "z"),
    ("lambertw", POSITIVE): ("> 0", "7/10*log(1 + z)", "log(1 + z)"),
}


def enlarged(end: Term, context: Context) -> Term | None:
    """A term without W that is no smaller, where the end is monotone in its one W."""
    atoms = {atom for atom, _ in end.factors if atom.kind.startswith("lambertw")}
    if len(atoms) != 1:
        return None
    (atom,) = atoms
    if not (row := BOUNDS.get((atom.kind, context.sign(atom.args[0])))):
        return None
    name = fresh_name("w", context.names, context.facts.variables)
    given = (*context.given, *read_relations(f"{name} {row[0]}"))
    free = Context(given, context.integers, context.clock, context.names)
    in_w = replaced(end, atom, variable(name), free.facts)
    # Across a pole between W and its bound, the sign of the slope says nothing.
    if not all(free.proves(*each) for each in smoothness(in_w, name)):
        return None
    slope = derivative(in_w, name)
    for signs, bound in ((NONPOSITIVE, row[1]), (NONNEGATIVE, row[2])):
        if free.proves(slope, signs):
            return replaced(
                end, atom, read_formula(bound).substitute({"z": atom.args[0].formula}), context.facts
            )
    return None
