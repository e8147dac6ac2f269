"""A time limit for work in this process, for loops that can stop and ask. Other work needs `workers`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from symbounds.errors import InputError, checked_seconds

EVALUATION_SECONDS = 30


class OutOfTime(InputError):
    """A value was not computed in the time allowed."""


class _Limit(NamedTuple):
    seconds: float
    wall_end: float
    work_end: float


_limit: ContextVar[_Limit | None] = ContextVar("limit", default=None)


@contextmanager
def time_limit(seconds: float = EVALUATION_SECONDS) -> Iterator[None]:
    """Inside another limit, that one stands. Time spent waiting for other threads does not count."""
    seconds = checked_seconds(seconds)
    token = _limit.set(
        _limit.get() or _Limit(seconds, time.monotonic() + seconds, time.thread_time() + seconds)
    )
    try:
        yield
    finally:
        _limit.reset(token)


def check_time() -> None:
    # The wall clock is the quicker to read.
    if (limit := _limit.get()) and time.monotonic() > limit.wall_end and time.thread_time() > limit.work_end:
        raise OutOfTime(
            f"the value was not computed in {limit.seconds:g} s; use fewer terms or digits, or give eval a"
            " longer timeout"
        )
