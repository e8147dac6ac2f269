r"""A sum written with dots, as in a_1 + \dots + a_n, where only one rule fits its terms."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from symbounds.errors import InputError
from symbounds.formulas import Formula, number, variable
from symbounds.referee.manuscripts.language.quantities import aggregate, is_aggregate, span
from symbounds.referee.manuscripts.rules.polynomials import TooLarge, normal, value_of

_STARTS, _MAX_PARTS = [number(k) for k in range(4)], 60


def _fits(body: Formula, index: str, start: Formula, listed: list[Formula]) -> bool:
    with suppress(TooLarge):
        terms = (body.substitute({index: start + k}) - each for k, each in enumerate(listed))
        return all(value_of(normal(each)) == 0 for each in terms)
    return False


def _readings(listed: list[Formula], last: Formula, index: str) -> Iterator[Formula]:
    """Any part of the last term may be what counts up."""
    indices = [each for part in listed[0].walk() if part.op == "entry" for each in part.args]
    for end in dict.fromkeys(part for part in last.walk() if part.variables):
        body = last.transform(lambda part, end=end: variable(index) if part == end else part)  # type: ignore[misc]
        for start in dict.fromkeys([*indices, *_STARTS]):
            if set(start.variables).isdisjoint(end.variables) and _fits(body, index, start, listed):
                yield aggregate("sum", index, body, span(start, end))


def dotted_sum(listed: list[Formula], last: Formula) -> Formula:
    """1 + 2 + ... + 2^n is refused: it may have the powers of 2, or every integer."""
    parts = [part for each in (*listed, last) for part in each.walk()]
    taken = {part.label for part in parts}
    index = next(name for k in count() if (name := "ijk"[k] if k < 3 else f"i_{k}") not in taken)
    plain = len(parts) <= _MAX_PARTS and not any(map(is_aggregate, parts))
    found = list(_readings(listed, last, index)) if plain else []
    # Two that count to n and to n + 1 are one sum.
    ends = [each.args[1].args[1] for each in found]
    if not found or any(value_of(each - ends[0]) is None for each in ends):
        raise InputError(r"the terms that \dots stands for are not plain; write a \sum")
    return found[-1]
