"""Solving, optimising and simplifying whatever a user names or types."""

import re
from collections.abc import Mapping
from dataclasses import replace

from symbounds.bounds import Bound
from symbounds.bounds.bound import written_out
from symbounds.bounds.optimising import Optimum, optimize_bound
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.scalars import scalar
from symbounds.bounds.simplifying import Simplification, simplify_bound
from symbounds.bounds.solving import Solution, solve_claim
from symbounds.catalog import _NAME, resolve
from symbounds.errors import InputError, require_flags, unknown_name
from symbounds.formulas import (
    Claim,
    Formula,
    Readable,
    Relation,
    is_statement,
    named_values,
    opaque_terms,
    read_claim,
    read_formula,
    read_name,
    read_names,
    replace_terms,
    with_named_constant,
)

Values = Mapping[str, Readable] | None
_COMPARED = re.compile(
    rf"\s*(?P<name>{_NAME.pattern})\s*(?:(?P<op><=|>=|≤|≥|<|>|==?)(?P<level>.*))?", re.DOTALL
)
_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "="}


def prepared(what: Readable, values: Values = None, given: Readable = (), integers: Readable = ()) -> Bound:
    """A bound under more hypotheses, and then with its values."""
    if is_statement(what):
        what, constant = with_named_constant(what)
        claim = read_claim(what, given, integers)
        bound = Bound.define(claim.relations, given=constant)
    else:
        bound = resolve(what)
        # As a sympy relation, it brings the signs that its symbols were declared with.
        itself = what.__class__.__module__.startswith("sympy")
        names = Relation(bound.formula, "=", bound.formula)
        claim = read_claim(_sympy_statement(what) if itself else names, given, integers)
    if strangers := [name for name in read_names(integers) if name not in claim.variables]:
        raise unknown_name("parameter", strangers[0], claim.variables)
    more = replace(
        bound, given=tuple(dict.fromkeys(bound.given + claim.given)), integers=bound.integers | claim.integers
    )
    return resolve(more, values)


def _sympy_statement(expr: Readable) -> Readable:
    import sympy

    return sympy.Eq(expr, 0, evaluate=False)


def _with_values(claim: Claim, values: Mapping[str, Readable]) -> Claim:
    known = written_out({name: read_formula(value) for name, value in values.items()})
    links = claim.relations + claim.given
    names = [*claim.variables, *(key for each in links for key in opaque_terms(each.left - each.right))]
    for name in known:
        if name not in names and not any(name in read_formula(value).variables for value in values.values()):
            raise unknown_name("parameter", name, names)

    def filled(side: Formula) -> Formula:
        return replace_terms(side, known).substitute(known)

    relations, given = (
        tuple(Relation(filled(each.left), each.op, filled(each.right)) for each in group)
        for group in (claim.relations, claim.given)
    )
    whole = [
        Relation(known[name], "=", Formula("floor", (known[name],))) for name in claim.integers & set(known)
    ]
    return Claim(relations, (*given, *whole), claim.integers.difference(known))


def _about_a_bound(
    what: Readable,
    op: str,
    level: Formula,
    name: str,
    values: Mapping[str, Readable],
    given: Readable,
    integers: Readable,
) -> Claim:
    known = prepared(what, None, given, integers)
    own = {key: value for key, value in values.items() if key in known.names or key not in level.variables}
    bound = resolve(known, own)
    bound.require_free(name)
    plain = scalar(bound, Clock(0))
    for part, body in plain.named.items():
        if name in body.variables:
            raise InputError(
                f"cannot solve for {name} while {part} depends on it through a list; give the list"
            )
    claim = Claim((Relation(plain.formula, op, level),), plain.given, plain.integers)
    return _with_values(claim, {key: value for key, value in values.items() if key in level.variables})


def solve(
    claim: Readable,
    name: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    values: Values = None,
    at_most: Readable = None,
    timeout: float = 20.0,
) -> Solution:
    """The values of `name` at which a claim holds.

    The claim may compare a catalogue entry with a level, as in "hoeffding1963.tail <= 0.05". A `Bound` or a
    formula takes its level from `at_most`.

    >>> print(solve("(a - b)**2/a <= 4*U", "a", given=["a > 0", "b > 0", "U > 0"]).upper)
    (sqrt(U) + sqrt(b + U))**2
    """
    name, values = read_name(name), {read_name(key): value for key, value in named_values(values).items()}
    if name in values:
        raise InputError(f"{name} is to be solved for, so it cannot be given a value")
    compared = _COMPARED.fullmatch(claim) if isinstance(claim, str) else None
    if at_most is not None:
        read = _about_a_bound(claim, "<=", read_formula(at_most), name, values, given, integers)
    elif compared and compared["op"]:
        op, level = _SPELLINGS.get(compared["op"], compared["op"]), read_formula(compared["level"])
        read = _about_a_bound(compared["name"], op, level, name, values, given, integers)
    elif compared or isinstance(claim, Bound):
        raise InputError(f"say what the bound should reach, as in '{resolve(claim).name or 'bound'} <= 0.05'")
    else:
        read = _with_values(read_claim(claim, given, integers), values)
    return solve_claim(read, name, timeout=timeout)


def optimize(
    what: Readable,
    over: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    values: Values = None,
    maximize: bool = False,
    large: Readable = None,
    timeout: float = 20.0,
) -> Optimum:
    """The least value of a catalogue entry, a bound or a formula over some of its parameters.

    A rate is taken as `large` grows; by default that is n, T, m or N.

    >>> best = optimize("log(N)/eta + eta*T/8", "eta", given=["eta > 0", "N >= 2", "T > 0"])
    >>> print(best.value, "at", best.at["eta"])
    sqrt(T*log(N)/2) at sqrt(8*log(N)/T)
    """
    require_flags(maximize=maximize)
    names = read_names(over)
    if fixed := [name for name in map(read_name, named_values(values)) if name in names]:
        raise InputError(f"{fixed[0]} is to vary, so it cannot be given a value")
    bound, growing = prepared(what, values, given, integers), None if large is None else read_name(large)
    return optimize_bound(bound, names, maximize=maximize, large=growing, timeout=timeout)


def simplify(
    what: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    values: Values = None,
    weaker: bool = False,
    form: Readable = None,
    timeout: float = 20.0,
) -> Simplification:
    """A shorter equal form; or a `weaker` one, proved under the hypotheses, perhaps in a `form` of your own.

    >>> print(simplify("log(n)/n + 3/sqrt(n) + 5/n**2", given="n >= 10", weaker=True).formula)
    3.9/sqrt(n)
    """
    require_flags(weaker=weaker)
    shape = None if form is None else read_formula(form)
    known = {read_name(name): value for name, value in named_values(values).items()}
    if shape is not None:
        shape = shape.substitute(
            written_out({name: read_formula(known[name]) for name in shape.variables if name in known})
        )
    return simplify_bound(prepared(what, known, given, integers), weaker=weaker, form=shape, timeout=timeout)
