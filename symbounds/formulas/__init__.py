"""Formulas as written: reading them, writing them, and passing them to and from sympy."""

from symbounds.formulas.claim import Claim, Relation
from symbounds.formulas.opaque import opaque_terms, replace_terms
from symbounds.formulas.reading import (
    Readable,
    is_statement,
    named_values,
    read_cases,
    read_claim,
    read_formula,
    read_name,
    read_names,
    read_relations,
    read_value,
    with_named_constant,
)
from symbounds.formulas.tree import INFINITY, PI, E, Formula, apply, number, variable, write_latex

__all__ = [
    "INFINITY",
    "PI",
    "Claim",
    "E",
    "Formula",
    "Readable",
    "Relation",
    "apply",
    "is_statement",
    "named_values",
    "number",
    "opaque_terms",
    "read_cases",
    "read_claim",
    "read_formula",
    "read_name",
    "read_names",
    "read_relations",
    "read_value",
    "replace_terms",
    "variable",
    "with_named_constant",
    "write_latex",
]
