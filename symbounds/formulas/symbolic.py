"""Trees to sympy and back. Variables become plain symbols, without assumptions."""

from collections.abc import Iterable
from typing import Any

import sympy

from symbounds.errors import InputError
from symbounds.formulas import limits
from symbounds.formulas.claim import Relation
from symbounds.formulas.definitions import arguments, definition
from symbounds.formulas.functions import FUNCTIONS
from symbounds.formulas.names import LETTER_E, canonical_name, is_function_name, is_latex, is_variable_name
from symbounds.formulas.text_reader import read_text
from symbounds.formulas.tree import (
    BINDERS,
    INFINITY,
    PI,
    QUOTED,
    E,
    Formula,
    apply,
    combined,
    number,
    variable,
)

_SAME_NAME = (
    "exp log floor ceiling sinh cosh tanh asinh acosh atanh sin cos tan asin acos atan erf erfc factorial"
    " binomial"
)
_CLASSES = {name: getattr(sympy, name) for name in _SAME_NAME.split()} | {
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "lambertw": sympy.LambertW,
}
_NAMES = {function: name for name, function in _CLASSES.items()}
_CONSTANTS = {E: sympy.E, PI: sympy.pi, INFINITY: sympy.oo}
# The operators that pass through sympy as functions that it does not know.
_WITHOUT_CLASS = {"len", "item", "min", "max"} | {
    name for name, function in FUNCTIONS.items() if name not in _CLASSES and not function.definition
} - {"sqrt"}
_LARGE = 100_000


def _power(base: Any, exponent: Any) -> Any:
    # sympy would compute every digit of 9**9**9.
    bits = max((max(abs(q.p), q.q).bit_length() for q in base.atoms(sympy.Rational)), default=0)
    return sympy.Pow(base, exponent, evaluate=not (exponent.is_Rational and abs(exponent) * bits > _LARGE))


def to_sympy(formula: Formula) -> Any:
    try:
        return _build(formula)
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise InputError(
            f"sympy cannot represent {formula!s:.80}: a part of it is not a real number"
        ) from None


def _build(formula: Formula) -> Any:
    op = formula.op
    if op == "number":
        return sympy.Rational(formula.value.numerator, formula.value.denominator)
    if op == "variable":
        return sympy.Symbol(formula.name)
    if op in ("e", "pi", "oo"):
        return _CONSTANTS[formula]
    if op not in _CLASSES and (body := definition(op)):
        return _build(body.substitute(arguments(formula)))
    args = [_build(arg) for arg in formula.args]
    match op:
        case "add":
            return sympy.Add(*args)
        case "mul":
            return sympy.Mul(*args)
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "pow":
            return _power(*args)
        case "sqrt":
            return sympy.sqrt(*args)
        case "xlogy":
            return sympy.S.Zero if args[0] == 0 else args[0] * sympy.log(args[1])
        case "lambertw_lower":
            return sympy.LambertW(args[0], -1)
        case "factorial" | "binomial":
            return _CLASSES[op](*args, evaluate=not any(arg.is_Rational and arg > 10_000 for arg in args))
        case "vector":
            return sympy.Tuple(*args)
        case "item" if args[0].is_Symbol:
            return sympy.IndexedBase(args[0])[args[1]]
        case "len" if not args[0].is_Symbol:
            return sympy.Integer(len(args[0]))
        case "min" | "max" if len(args) == 1:
            return sympy.Function(op)(*args) if args[0].is_Symbol else _CLASSES[op](*sympy.flatten(args))
        case "sum" | "product" if (args[2] - args[1]).is_negative:
            return sympy.Integer(op == "product")
        case "sum" | "product":
            return getattr(sympy, op.capitalize())(args[0], (sympy.Symbol(formula.name), *args[1:]))
        case "inf" | "sup":
            return sympy.Function(op)(sympy.Lambda(sympy.Symbol(formula.name), args[0]), *args[1:])
    return _CLASSES.get(op, sympy.Function(formula.name if op == "call" else op))(*args)


def _name(symbol: Any) -> str:
    name = LETTER_E if symbol.name == "E" else canonical_name(symbol.name)
    if is_latex(name):
        from symbounds.formulas.latex.names import read_symbol

        name = read_symbol(symbol.name) or name
    if not is_variable_name(name):
        raise InputError(f"the sympy symbol {symbol.name!r:.40} is reserved or not a name here; rename it")
    return name


def refuse_collisions(exprs: Iterable[Any]) -> None:
    """Two symbols, such as eps and epsilon or two dummies, must not become one variable."""
    spellings: dict[str, object] = {}
    for symbol in sorted(set().union(*(expr.atoms(sympy.Symbol) for expr in exprs)), key=str):
        spelling = symbol if symbol.is_Dummy else symbol.name
        if (other := spellings.setdefault(_name(symbol), spelling)) != spelling:
            raise InputError(
                f"the sympy symbols {other} and {spelling} have one name here; rename one of them"
            )


def _fraction(factors: list[Any]) -> Formula:
    above: list[Formula] = []
    below: list[Formula] = []
    for factor in factors:
        if factor.is_Rational:
            above += [number(factor.p)] * (factor.p != 1)
            below += [number(factor.q)] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_convert(sympy.Pow(factor.base, -factor.exp, evaluate=factor.exp == -1)))
        else:
            above.append(_convert(factor))
    top, bottom = (combined("mul", part or [number(1)]) for part in (above, below))
    return top / bottom if below else top


def _label(name: str) -> str:
    if is_function_name(name):
        return name
    from symbounds.formulas.latex.terms import read_term

    return read_term(name).name


def _convert(expr: Any) -> Formula:
    for formula, constant in _CONSTANTS.items():
        if expr is constant:
            return formula
    if expr is sympy.S.NegativeInfinity:
        return -INFINITY
    if isinstance(expr, sympy.Symbol):
        return variable(_name(expr))
    if expr.is_Float:
        return read_text(sympy.sstr(expr, full_prec=False))
    if expr.is_Add:
        terms = sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return apply("add", *map(_convert, terms))
    if expr.is_Mul or expr.is_Rational or (expr.is_Pow and expr.exp.is_Rational and expr.exp < 0):
        first, *rest = sympy.Mul.make_args(expr)
        return -_fraction([-first, *rest]) if first.is_Number and first < 0 else _fraction([first, *rest])
    if expr.is_Pow:
        base = _convert(expr.base)
        return apply("sqrt", base) if expr.exp is sympy.S.Half else base ** _convert(expr.exp)
    if isinstance(expr, sympy.Sum | sympy.Product):
        body = _convert(expr.function)
        for index, *ends in expr.limits:
            if (ends[1] - ends[0] + 1).is_extended_negative:
                raise InputError(f"the limits of {expr!s:.60} are reversed; use sympy's reverse_order first")
            body = Formula(type(expr).__name__.lower(), (body, *map(_convert, ends)), _convert(index).name)
        return body
    if isinstance(expr, sympy.Indexed) and len(expr.indices) == 1:
        return apply("item", _convert(expr.base.label), _convert(expr.indices[0]))
    if isinstance(expr, sympy.LambertW) and expr.args[1:] == (-1,):
        return apply("lambertw_lower", _convert(expr.args[0]))
    if isinstance(expr, sympy.gamma):
        return apply("factorial", _convert(expr.args[0] - 1))
    if isinstance(expr, sympy.Tuple):
        return apply("vector", *map(_convert, expr.args))
    if isinstance(expr, sympy.log) and len(expr.args) == 2:
        return apply("logb", *map(_convert, expr.args))
    name = _NAMES.get(type(expr))
    if isinstance(expr, sympy.core.function.AppliedUndef):
        name = expr.name
        if name in BINDERS and isinstance(expr.args[0], sympy.Lambda):
            (bound,), body = expr.args[0].args
            return Formula(name, tuple(map(_convert, (body, *expr.args[1:]))), _convert(bound).name)
        if name not in _WITHOUT_CLASS:
            return Formula("call", tuple(map(_convert, expr.args)), _label(name), QUOTED)
    if name is None or (name in FUNCTIONS and FUNCTIONS[name].arity not in (0, len(expr.args))):
        raise InputError(f"sympy's {type(expr).__name__} is not part of the formula language")
    return apply(name, *map(_convert, expr.args))


@limits.within_depth
def from_sympy(expr: Any) -> Formula:
    refuse_collisions([expr])
    return limits.refuse_deep(_convert(expr))


def relations_from_sympy(expr: Any) -> tuple[Relation, ...]:
    if isinstance(expr, sympy.And):
        return tuple(relation for arg in expr.args for relation in relations_from_sympy(arg))
    if isinstance(expr, sympy.logic.boolalg.BooleanAtom):
        raise InputError(f"sympy has already replaced the relation by {expr}; pass it as text")
    if not expr.is_Relational:
        raise InputError(f"expected a relation, but found {expr}")
    return (Relation(from_sympy(expr.lhs), expr.rel_op.replace("==", "="), from_sympy(expr.rhs)),)


def _as_real(symbol: Any) -> Any:
    """Variables are real here. Only then does sympy take negative=False to mean nonnegative."""
    special = (symbol.is_even, symbol.is_odd, symbol.is_prime, symbol.is_composite, symbol.is_transcendental)
    if symbol.is_real is not False and not any(special):
        real = sympy.Symbol(symbol.name, **symbol.assumptions0 | {"real": True})
        any_real = (real.is_integer, real.is_rational, real.is_algebraic) == (None, None, None)
        if (real.is_integer or any_real) and not real.is_zero:
            return real
    raise InputError(f"the assumptions on the symbol {symbol} go beyond its sign and being an integer")


def _forward_ranges(expr: Any) -> list[Relation]:
    """A sum with reversed limits is empty here. In sympy it is minus the sum between them."""
    ranges = (ends for each in expr.atoms(sympy.Sum, sympy.Product) for _, *ends in each.limits)
    return [
        Relation(_convert(last), ">=", _convert(first - 1))
        for first, last in sorted(ranges, key=str)
        if (last - first).free_symbols <= expr.free_symbols and not (last - first + 1).is_extended_nonnegative
    ]


def assumptions(expr: Any) -> tuple[list[Relation], set[str]]:
    """The hypotheses and the integers that come with the expression's symbols and sums."""
    signs = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
    given, integers = [], set()
    for symbol in sorted((each for each in expr.free_symbols if isinstance(each, sympy.Symbol)), key=str):
        real = _as_real(symbol)
        ops = [op for fact, op in signs.items() if getattr(real, f"is_{fact}")]
        given += [Relation(_convert(symbol), op, number(0)) for op in ops[:1]]
        if real.is_integer:
            integers.add(_convert(symbol).name)
    return given + _forward_ranges(expr), integers
