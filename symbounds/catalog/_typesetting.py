"""Whatever a user names or types, as LaTeX."""

import re
from collections.abc import Mapping
from dataclasses import replace

from symbounds.bounds import Bound, Derivation
from symbounds.bounds.typesetting import bound_latex, proof_latex, standalone, theorem_latex
from symbounds.catalog import derivation_of, resolve
from symbounds.errors import InputError, require_flags, unknown_name
from symbounds.formulas import (
    Claim,
    Readable,
    Relation,
    is_statement,
    named_values,
    read_claim,
    read_name,
    read_value,
    with_named_constant,
)
from symbounds.formulas.latex.displays import DEFAULT_WIDTH, display, require_width
from symbounds.formulas.latex.names import name_latex

FORMS = ("formula", "theorem", "proof")


class Latex(str):
    """LaTeX source. A notebook typesets it if it is a formula."""

    __slots__ = ()

    def _repr_latex_(self) -> str | None:
        return None if self.startswith((r"\begin{theorem}", r"\begin{proof}", r"\doc")) else f"$${self}$$"


def _stating_values(bound: Bound, values: Mapping[str, Readable]) -> Bound:
    r"""After delta=0.1, a notation such as P_n(yf \le 2\delta) still shows delta, so its value is stated."""
    used = [*bound.formula.variables, *(bound.left.variables if bound.left else ())]
    notation = " ".join(bound.notation.get(name, "") for name in used)
    shown = set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", notation)) - {name_latex(name) for name, _ in bound.parts}
    named = {read_name(name): value for name, value in values.items() if not isinstance(value, Bound)}
    stated = [(name, read_value(value)) for name, value in named.items() if name_latex(name) in shown]
    return replace(bound, parts=(*bound.parts, *stated))


def _proof(what: Readable, values: Mapping[str, Readable], width: float) -> str:
    if values:
        raise InputError("a proof is written for all values; leave out the name=value arguments")
    if not isinstance(what, Derivation):
        if not (name := "" if is_statement(what) else resolve(what).name):
            raise InputError("a proof needs a derived bound, such as jaeger2005.theorem2.repaired")
        what = derivation_of(name)
    return f"{theorem_latex(what.bound, width)}\n{proof_latex(what, width)}"


def _shorter(bound: Bound) -> Bound:
    from symbounds.bounds.simplifying import simplify_bound

    return simplify_bound(bound).bound


def _shortened(relation: Relation, claim: Claim) -> Relation:
    left, right = (
        _shorter(Bound(side, given=claim.given, integers=claim.integers)).right
        for side in (relation.left, relation.right)
    )
    return (
        relation if (left, right) == (relation.left, relation.right) else Relation(left, relation.op, right)
    )


def _statement(
    what: Readable, values: Mapping[str, Readable], form: str, width: float, simplify: bool
) -> str:
    if is_statement(what):
        what, constant = with_named_constant(what)
        claim = read_claim(what)
        if form == "formula" and not values:
            claim = (
                replace(claim, relations=tuple(_shortened(each, claim) for each in claim.relations))
                if simplify
                else claim
            )
            return display(claim, width=width)
        what = Bound.define(claim.relations, given=claim.given + constant, integers=claim.integers)
    bound = _stating_values(resolve(what.bound if isinstance(what, Derivation) else what, values), values)
    bound = _shorter(bound) if simplify else bound
    if form == "theorem" and bound.left is None:
        raise InputError("a theorem needs a relation, such as 'risk <= sqrt(t/n)'")
    return theorem_latex(bound, width) if form == "theorem" else bound_latex(bound, width)


def latex(
    what: Readable,
    values: Mapping[str, Readable] | None = None,
    *,
    form: str = "formula",
    width: float = DEFAULT_WIDTH,
    document: bool = False,
    simplify: bool = False,
) -> Latex:
    r"""A catalogue entry, bound, derivation, formula or claim as LaTeX, in lines of at most `width` points.

    `form` is "formula" (what goes between \[ and \]), "theorem", or "proof" (the theorem and its proof).
    With `document`, the result is a whole file for pdflatex.
    With `simplify`, a shorter equal form is written.

    >>> print(latex("sqrt(log(1/delta)/(2*n))"))
    \sqrt{\frac{\ln(1/\delta)}{2n}}
    """
    require_flags(document=document, simplify=simplify)
    if str(form) not in FORMS:
        raise unknown_name("form", form, FORMS)
    require_width(width)
    if simplify and form == "proof":
        raise InputError("a proof ends in the bound as it was derived; it cannot be simplified")
    values = named_values(values)
    text = _proof(what, values, width) if form == "proof" else _statement(what, values, form, width, simplify)
    if document:
        text = standalone(f"\\[\n{text}\n\\]" if form == "formula" else text, width)
    return Latex(text)
