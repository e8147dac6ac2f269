"""Inner loops: interpreted while they are short, then compiled by numba; and the time that they are given.

Starting numba takes longer than measuring a small class. Both ways run the same function, so a kernel keeps
to what means the same in both: signed 64-bit words, and no overflow.
"""

import numbers
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, TypeVar

import numpy as np

from symbounds.errors import InputError

Array = np.ndarray[Any, Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])

BIT = (np.uint64(1) << np.arange(64, dtype=np.uint64)).view(np.int64)
# A kernel is interpreted for calls of at most this many steps, and for this long in all.
_SHORT_STEPS, _SHORT_SECONDS = 100_000, 0.1
_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def popcount(word: int) -> int:
    return (int(word) % 2**64).bit_count()


def lowest_bit(word: int) -> int:
    """The position of the lowest 1 in a word that is not 0."""
    return (int(word) & -int(word)).bit_length() - 1


def helper(function: _Function) -> _Function:
    """Marks a function that kernels in the same file call."""
    _helpers.append(function)
    return function


@cache
def _teach_bit_operations() -> None:
    from numba.core.cgutils import false_bit
    from numba.extending import intrinsic, overload

    def teach(function: Callable[[int], int], emit: Callable[..., Any]) -> None:
        instruction = intrinsic(lambda typing, word: (word(word), emit))
        overload(function)(lambda word: lambda word: instruction(word))

    teach(popcount, lambda context, builder, signature, args: builder.ctpop(args[0]))
    teach(lowest_bit, lambda context, builder, signature, args: builder.cttz(args[0], false_bit))


class Kernel:
    """`kernel(steps, *arguments)` calls the function; `steps` is about how much work the call is."""

    seconds_compiling: ClassVar[float] = 0.0

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: Any = None
        self._seconds_interpreted = 0.0

    def __call__(self, steps: int, *arguments: Any) -> Any:
        if self._compiled is None and steps <= _SHORT_STEPS and self._seconds_interpreted < _SHORT_SECONDS:
            start = time.monotonic()
            result = self.function(*arguments)
            self._seconds_interpreted += time.monotonic() - start
            return result
        if self._compiled is None:
            self._compile(arguments)
        return self._compiled(*arguments)

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        with _compiling:
            if self._compiled is None:
                start = time.monotonic()
                self._compiled = self._build(arguments)
                Kernel.seconds_compiling += time.monotonic() - start

    def _build(self, arguments: tuple[Any, ...]) -> Any:
        from numba import njit, typeof
        from numba.extending import register_jitable

        _teach_bit_operations()
        while _helpers:
            # Without reference counts, passing an array costs nothing.
            register_jitable(_nrt=False)(_helpers.pop())
        # Every error bound here holds for any order of summation.
        compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})(self.function)
        compiled.compile(tuple(map(typeof, arguments)))
        return compiled


def words(flags: Array) -> Array:
    """Each row of booleans as 64-bit words, lowest bit first."""
    packed = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), dtype=np.uint8)
    packed[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view("<i8")


def as_integers(flags: Array) -> list[int]:
    """Each row of booleans as the bits of one integer, lowest first."""
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(flags, axis=1, bitorder="little")]


def members(bits: Array) -> Array:
    """The positions of the ones in a row of words."""
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8), bitorder="little"))


def slices() -> Iterator[int]:
    """The steps that a search takes between looks at the clock. They are fixed, so that results repeat."""
    steps = 2000
    while True:
        yield steps
        steps = min(2 * steps, 2**24)


class Deadline:
    def __init__(self, seconds: float) -> None:
        if not (isinstance(seconds, numbers.Real) and seconds >= 0):
            raise InputError("the timeout must be a number of seconds, at least 0")
        self._seconds: float = float(seconds)
        self._start: float = time.monotonic()
        self._compiled_before: float = Kernel.seconds_compiling

    @property
    def left(self) -> float:
        """Compiling, which happens once on a machine, uses up at most half of the time."""
        excused = max(0.0, Kernel.seconds_compiling - self._compiled_before - self._seconds / 2)
        return max(0.0, self._seconds + excused - (time.monotonic() - self._start))

    @property
    def passed(self) -> bool:
        return self.left == 0

    def share(self, part: float) -> "Deadline":
        return Deadline(self.left * part)
