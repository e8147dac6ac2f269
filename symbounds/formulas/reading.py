"""Whatever a user passes (text, sympy, a number, a list) as a formula, relations or a claim."""

import numbers
import re
from collections.abc import Collection, Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symbounds.errors import InputError
from symbounds.formulas.claim import MEMBERSHIP, Claim, Relation
from symbounds.formulas.names import is_latex
from symbounds.formulas.opaque import name_of
from symbounds.formulas.text_reader import read_text, read_text_list, read_text_relations
from symbounds.formulas.tree import Formula, number

# Text, a Formula, a sympy expression or a number; sympy is not imported for the sake of a type.
Readable = Any
# As a name, E, x^* and L_S(h) can mean nothing in text.
_LATEX_WITHOUT_BACKSLASH = re.compile(r"\s*(E|[A-Za-z](_\w)?(\^\*|(\^[*\w])?[(\[][^\"]*[)\]]))\s*")

# What Python and JSON make of \alpha, \beta, \frac, \varepsilon, \rho, \theta and \nu.
_ESCAPED_COMMAND = re.compile(
    r"[\a\b\f\v\r][a-z]+|\t(heta|imes|au|frac|ilde|ext[a-z]*|anh?)(?![a-z])"
    r"|\n(abla|eq|onumber|orm)(?![a-z])|(?<![^ {(/^_*])\nu(?![a-z])"
)


def _refuse_escapes(source: object) -> None:
    r"""Left alone, "\frac{a}{b}" would be read as white space and r*a*c*a*b."""
    if isinstance(source, str) and (found := _ESCAPED_COMMAND.search(source)):
        letter = "abfvrtn"["\a\b\f\v\r\t\n".index(found[0][0])]
        raise InputError(
            rf"the \{letter} of \{letter}{found[0][1:20]} has become a control character;"
            ' write r"..." in Python, and double the backslash in JSON'
        )


def _is_sympy(source: object) -> bool:
    return hasattr(source, "free_symbols") and hasattr(source, "is_Relational")


def _read_latex(text: str, functions: Collection[str] = (), *, listed: bool = False) -> Formula:
    from symbounds.formulas.latex.brackets import Usage
    from symbounds.formulas.latex.statements import read_latex

    return read_latex(text, Usage(functions), listed=listed)


def _is_collection(source: object) -> bool:
    """A numpy array without dimensions claims to be iterable, and is not."""
    single = isinstance(source, str | bytes | Mapping) or getattr(source, "ndim", 1) == 0
    return isinstance(source, Iterable) and not single


def read_formula(source: Readable, *, functions: Collection[str] = ()) -> Formula:
    r"""A formula. `functions` names the functions without a definition that it may call.

    A float stands for the shortest decimal that prints it: 0.1 is 1/10.

    >>> read_formula(r"\sqrt{\ln n}")
    Formula('sqrt(log(n))')
    """
    if isinstance(source, Formula):
        return source
    if isinstance(source, str):
        _refuse_escapes(source)
        return _read_latex(source, functions) if is_latex(source) else read_text(source, functions)
    if _is_sympy(source):
        from symbounds.formulas.symbolic import from_sympy

        return from_sympy(source)
    if isinstance(source, numbers.Rational) and not isinstance(source, bool):
        return number(Fraction(int(source.numerator), int(source.denominator)))
    if isinstance(source, Decimal) and source.is_finite() and source and abs(source.adjusted()) > 1_000:
        # A tail bound may have more zeros than a number can be written out with.
        digits, _, exponent = f"{source:e}".partition("e")
        return read_text(f"{digits}*10**({int(exponent)})")
    if (
        isinstance(source, numbers.Real | Decimal)
        and not isinstance(source, bool)
        and re.search("[0-9]", str(source)[:3])
    ):
        return read_text(str(source))
    raise InputError(f"expected a formula or a finite number, but found {source!r:.60}")


def read_value(source: Readable) -> Formula:
    """The right side of name=value: a formula, or a vector given as a sequence or with commas."""
    if isinstance(source, str):
        _refuse_escapes(source)
        return _read_latex(source, listed=True) if is_latex(source) else read_text_list(source)
    if _is_collection(source) and not _is_sympy(source) and not isinstance(source, Set):
        if not (entries := tuple(map(read_formula, source))):
            raise InputError("a list of values is empty")
        return Formula("vector", entries)
    return read_formula(source)


def named_values(values: Mapping[str, Readable] | None, /, **more: Readable) -> dict[str, Readable]:
    """The argument `values`, with those given as keywords."""
    if values is not None and not hasattr(values, "keys"):
        raise InputError(f"values must map names to values, as in {{'n': 100}}, but found {values!r:.60}")
    return more if values is None else {**values, **more}


def read_name(source: Readable) -> str:
    r"""A variable's name, or the key of an opaque term such as \mathbb{P}(A) or R(h)."""
    if isinstance(source, str) and _LATEX_WITHOUT_BACKSLASH.fullmatch(source):
        return name_of(_read_latex(source))
    return name_of(read_formula(source))


def _each(sources: Readable) -> list[Readable]:
    return list(sources) if _is_collection(sources) else [sources]


def read_names(sources: Readable) -> tuple[str, ...]:
    """One name, several with commas between them, or a collection of either."""
    names: list[str] = []
    for each in _each(sources):
        if isinstance(each, str) and re.search(r"[({]", each) and "," in each:
            listed = read_value(each) if is_latex(each) or '"' in each else _read_latex(each, listed=True)
            names += map(name_of, listed.args if listed.op == "vector" else [listed])
        else:
            names += map(read_name, each.split(",") if isinstance(each, str) else [each])
    return tuple(dict.fromkeys(names))


def is_statement(source: Readable) -> bool:
    """Whether the source is to be read as relations, and not as a formula."""
    if not isinstance(source, str):
        return isinstance(source, Relation | Claim) or (
            _is_sympy(source) and (source.is_Relational or source.is_Boolean)
        )
    if is_latex(source):
        from symbounds.formulas.latex.statements import has_relation

        return has_relation(source)
    return bool(re.search("[<>=≤≥⩽⩾≠]", re.sub('"[^"]*"', "", source)))


def with_named_constant(statement: Readable) -> tuple[Readable, tuple[Relation, ...]]:
    r"""A bound `a \lesssim b` as `a \le C b`, with the hypothesis C > 0. Any other is returned as it is.

    This is for bounds alone: a claim is about every value of its variables, and this is about some C.
    """
    if isinstance(statement, str) and is_latex(statement):
        from symbounds.formulas.latex.hidden_constants import named_constant

        _refuse_escapes(statement)
        if found := named_constant(statement):
            return found[0], read_relations(f"{found[1]} > 0")
    return statement, ()


def _statement(source: Readable, functions: Collection[str]) -> Claim:
    if isinstance(source, Relation):
        return Claim((source,))
    if isinstance(source, str):
        return Claim(read_text_relations(source, functions))
    if _is_sympy(source):
        from symbounds.formulas.symbolic import relations_from_sympy

        return Claim(relations_from_sympy(source))
    raise InputError(f"expected a relation, but found {source!r:.60}")


def _statements(sources: list[Readable], functions: Collection[str]) -> list[Claim]:
    for source in sources:
        _refuse_escapes(source)
    if exprs := list(filter(_is_sympy, sources)):
        from symbounds.formulas.symbolic import refuse_collisions

        refuse_collisions(exprs)
    if any(map(is_latex, sources)):
        from symbounds.formulas.mixing import read_together

        return read_together(sources, lambda source: _statement(source, functions), functions)
    return [_statement(source, functions) for source in sources]


def _links(statements: list[Claim]) -> tuple[Relation, ...]:
    if any(each.given for each in statements):
        raise InputError("only a claim can have a 'for' or an 'if'; give the condition as a hypothesis")
    return tuple(relation for each in statements for relation in each.relations)


def read_relations(sources: Readable, *, functions: Collection[str] = ()) -> tuple[Relation, ...]:
    """The links of a relation, of a chain, or of a collection of either."""
    return _links(_statements(_each(sources), functions))


def read_claim(
    claim: Readable, given: Readable = (), integers: Readable = (), *, functions: Collection[str] = ()
) -> Claim:
    """A claim under hypotheses. The signs and integrality of sympy symbols count as hypotheses.

    >>> print(read_claim("2**n > n", given="n >= 0", integers="n"))
    2**n > n  for n >= 0, integer n
    """
    given, whole = _each(given), set(read_names(integers))
    if isinstance(claim, Claim):
        claim, given, whole = claim.relations, [*claim.given, *given], whole | claim.integers
    claim = _each(claim)
    if not claim:
        raise InputError("the claim is empty")
    statements = _statements([*claim, *given], functions)
    # The conditions of one of several claims would not be those of the others.
    first = [Claim(statements[0].relations)] if len(claim) == 1 else statements[: len(claim)]
    hypotheses = [*statements[0].given, *_links(statements[len(claim) :])]
    for source in filter(_is_sympy, [*claim, *given]):
        from symbounds.formulas.symbolic import assumptions

        signs, declared = assumptions(source)
        hypotheses += signs
        whole |= declared
    memberships = [
        each for each in hypotheses if each.right.notation == MEMBERSHIP and each.left.op == "variable"
    ]
    whole |= {each.left.name for each in memberships}
    read = Claim(_links(first), tuple(each for each in dict.fromkeys(hypotheses) if each not in memberships))
    return Claim(read.relations, read.given, frozenset(whole.intersection(read.variables)))


def read_cases(source: Readable, given: Readable = (), integers: Readable = ()) -> tuple[Claim, ...]:
    r"""A claim for each row of a LaTeX `cases`, under that row's condition; without one, the one claim.

    >>> [str(case) for case in read_cases(r"|x| = \begin{cases} x & x > 0 \\ -x & x \le 0 \end{cases}")]
    ['abs(x) = x  for x > 0', 'abs(x) = -x  for x <= 0']
    """
    from symbounds.formulas.latex.cases import split_cases

    if not isinstance(source, str):
        return (read_claim(source, given, integers),)
    claims = []
    conditions: list[tuple[Relation, ...]] = []
    for text, condition in split_cases(source):
        if condition is None and any(len(each) > 1 for each in conditions):
            raise InputError("'otherwise' follows a case with several conditions; write its condition out")
        own = [each[0].negated() for each in conditions] if condition is None else [condition]
        claims.append(read_claim(text, [*own, *_each(given)], integers))
        conditions += [read_relations(condition)] if condition else []
    return tuple(claims)
