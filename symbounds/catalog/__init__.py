"""The bounds, as data, found by names such as `jaeger2005.theorem2`.

Each public module or package here is one source. Its `ENTRIES` maps the rest of a name to a `Bound`, or to a
function that gives one, or its `Derivation`, on first use.
"""

import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module

from symbounds.bounds import Bound, Derivation, Evaluation, evaluate_bound
from symbounds.deadlines import EVALUATION_SECONDS, time_limit
from symbounds.errors import InputError, require_kind, unknown_name
from symbounds.formulas import Readable, named_values, read_formula

Entries = Mapping[str, Bound | Callable[[], Bound | Derivation]]

# No formula has a full stop straight after a name.
_NAME = re.compile(r"[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)+")


def sources() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def _entries(source: str) -> Entries:
    entries: Entries = import_module(f"{__name__}.{source}").ENTRIES
    return entries


def names() -> list[str]:
    """Every name in the catalogue."""
    return [f"{source}.{entry}" for source in sources() for entry in _entries(source)]


def _find(name: str) -> Bound | Derivation:
    source, _, rest = str(name).partition(".")
    if source not in sources() or rest not in _entries(source):
        if name in sources():
            raise InputError(f"{name} is a source; 'symbounds list {name}' names its bounds")
        if shortened := [each for each in names() if each.partition(".")[2] == name]:
            raise InputError(f"unknown bound {name!r}; did you mean {' or '.join(map(repr, shortened))}?")
        raise unknown_name("bound", name, names())
    entry = _entries(source)[rest]
    return entry if isinstance(entry, Bound) else entry()


@cache
def _bound(name: str) -> Bound:
    found = _find(name)
    return replace(found if isinstance(found, Bound) else found.bound, name=name)


def lookup(name: str) -> Bound:
    """The catalogue's bound of that name.

    >>> lookup("jaeger2005.theorem2").name
    'jaeger2005.theorem2'
    """
    require_kind(str, "text", name=name)
    return _bound(name)


def derivation_of(name: str) -> Derivation:
    """The steps that lead to a derived entry, such as `jaeger2005.theorem2.repaired`.

    >>> print(derivation_of("jaeger2005.theorem2.repaired").bound.failure)
    exp(-t)
    """
    require_kind(str, "text", name=name)
    if isinstance(found := _find(name), Bound):
        raise InputError(f"{name} is stated as in its source; it has no derivation here")
    return found


def _named(source: Readable) -> Readable:
    return lookup(source.strip()) if isinstance(source, str) and _NAME.fullmatch(source.strip()) else source


def resolve(what: Readable, values: Mapping[str, Readable] | None = None) -> Bound:
    """A bound from a catalogue name, a formula or a bound, with values given to some of its names.

    A value may be a catalogue name too: G=jaeger2005.count_problem4 brings its hypotheses with it.
    """
    found = _named(what)
    bound = found if isinstance(found, Bound) else Bound(read_formula(found))
    if not (values := named_values(values)):
        return bound
    # "theorem2" with values for other names is a catalogue name that lacks its source.
    bare = isinstance(what, str) and what.isidentifier() and what not in values
    if bare and any(what in name.split(".")[:2] for name in names()):
        _find(what)
    return bound.substitute({name: _named(value) for name, value in values.items()})


def with_own_values(bound: Bound, values: Mapping[str, Readable]) -> tuple[Bound, set[str]]:
    """The bound with the values that concern it, also those for names that other values bring in."""
    used: dict[str, Readable] = {}
    filled = bound
    while more := {
        name: value for name, value in values.items() if name in filled.names and name not in used
    }:
        used |= more
        filled = resolve(bound, used)
    return filled, set(used)


def evaluate(
    what: Readable,
    /,
    values: Mapping[str, Readable] | None = None,
    *,
    digits: int = 15,
    timeout: float = EVALUATION_SECONDS,
    **more: Readable,
) -> Evaluation:
    """The value of a catalogue entry, a bound or a formula, rigorously enclosed.

    >>> print(evaluate("sqrt(log(2/delta)/(2*n))", n=1000, delta=0.05, digits=4))
    0.04295
    """
    with time_limit(timeout):
        return evaluate_bound(resolve(what, named_values(values, **more)), digits=digits)
