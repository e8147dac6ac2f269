"""The one error that bad input raises, and the checks that every part shares."""

import math
import numbers
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """The request cannot be carried out as given. The message is one line that names the cause.

    >>> evaluate("sqrt(t/n)", t=1)
    Traceback (most recent call last):
    symbounds.errors.InputError: missing a value for n
    """


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest known one."""
    choices, name = sorted(known), str(name)[:100]
    if close := get_close_matches(name, choices, n=1):
        return InputError(f"unknown {kind} {name!r}; did you mean {close[0]!r}?")
    listed = f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 16 else ""
    return InputError(f"unknown {kind} {name!r}{listed}")


def checked_seconds(timeout: object) -> float:
    if (
        isinstance(timeout, bool)
        or not isinstance(timeout, numbers.Real)
        or not 0 < float(timeout) < math.inf
    ):
        raise InputError("the timeout must be a positive number of seconds")
    return float(timeout)


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, numbers.Integral) and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}")


def require_kind(kind: Any, wanted: str, /, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise InputError(f"{name} must be {wanted}, not {value!r:.40}")


def require_flags(**flags: object) -> None:
    """Any other value would count as true or false in silence, and "no" as true."""
    for name, value in flags.items():
        if not (isinstance(value, Hashable) and value in (True, False, None)):
            raise InputError(f"{name} must be True or False, not {value!r:.40}")


def checked_list(name: str, values: Any, kind: type, wanted: str) -> tuple[Any, ...]:
    """One item stands for a list of one."""
    found = tuple(values) if isinstance(values, Iterable) and not isinstance(values, kind) else (values,)
    for each in found:
        require_kind(kind, wanted, **{f"each of {name}": each})
    return found
