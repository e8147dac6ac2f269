"""A search for samples on which a random class breaks the properties that Theorem 1 needs.

(2.2): adding a point to the sample loses no member. (2.3): reordering the sample changes no member.
"""

import numbers
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbounds.errors import InputError, require_kind, require_whole
from symbounds.sampling import Options
from symbounds.sampling.batches import generator
from symbounds.sampling.estimating import MAX_TRIALS
from symbounds.sampling.methods import Array
from symbounds.verdicts import Verdict

Build = Callable[[Array], Iterable[Any]]
Sampler = Callable[[np.random.Generator, int], Array]

INCREMENTAL, PERMUTATION = "incremental (2.2)", "permutation (2.3)"
# Sums taken in another order differ by rounding, which is no fault of the class.
_TOLERANCE = 1e-9


@dataclass(frozen=True, repr=False)
class ClassCheck:
    """If refuted, `member` is in the class of `sample` but not of `changed`, which breaks `broken`."""

    verdict: Verdict
    explanation: str
    broken: str | None = None
    sample: Array | None = None
    changed: Array | None = None
    member: Any = None

    def __repr__(self) -> str:
        return f"{self.verdict}: {self.explanation}"

    def _repr_markdown_(self) -> str:
        return "    " + " ".join(repr(self).split())


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        a, b = np.asarray(a).tolist(), np.asarray(b).tolist()
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, numbers.Real) and isinstance(b, numbers.Real):
        x, y = float(a), float(b)
        return x == y or not abs(x - y) > _TOLERANCE * max(1, min(abs(x), abs(y)))
    return bool(a == b)


def _missing(members: list[Any], others: list[Any]) -> list[Any]:
    return [member for member in members if not any(_same(member, other) for other in others)]


def _plain(value: Any) -> Any:
    """Python's own numbers and lists, which print without NumPy's type names."""
    if isinstance(value, tuple | list):
        return [*map(_plain, value)]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


@dataclass(frozen=True)
class _Search:
    build: Build
    least: int

    def members(self, sample: Array) -> list[Any]:
        try:
            return list(self.build(sample.copy()))
        except Exception as error:
            raise InputError(
                f"the class raised {type(error).__name__} on {len(sample)} points ({error}); "
                "if it needs more, set min_size"
            ) from error

    def fault(self, sample: Array) -> ClassCheck | None:
        """Swapping the first two points and rotating them all generate every order."""
        members = self.members(sample)
        if _missing(members, self.members(sample)):
            raise InputError(
                "the class differs between two calls on one sample: describe each member by numbers, not by a"
                " function, and fix any seed"
            )
        pairs = [(INCREMENTAL, sample[:-1], sample)] * (len(sample) > self.least)
        for other in (np.concatenate([sample[1::-1], sample[2:]]), np.roll(sample, 1, axis=0)):
            pairs += [(PERMUTATION, sample, other), (PERMUTATION, other, sample)]
        for broken, before, after in pairs:
            if lost := _missing(
                *(members if each is sample else self.members(each) for each in (before, after))
            ):
                explanation = (
                    f"the {broken} property fails: {_plain(lost[0])} is a member for the sample"
                    f" {before.tolist()}, but not for {after.tolist()}"
                )
                return ClassCheck(Verdict.REFUTED, explanation, broken, before, after, lost[0])
        return None

    def simpler(self, sample: Array, free: bool) -> Iterator[Array]:
        """Fewer points; and smaller entries, unless they came from a sampler that may not produce those."""
        if len(sample) > self.least:
            yield from (np.delete(sample, row, axis=0) for row in range(len(sample)))
        for place in np.ndindex(*sample.shape) if free else ():
            for value in range(int(sample[place])):
                lowered = sample.copy()
                lowered[place] = value
                yield lowered

    def shrunk(self, sample: Array, found: ClassCheck, free: bool) -> ClassCheck:
        while True:
            for candidate in self.simpler(sample, free):
                if fault := self.fault(candidate):
                    sample, found = candidate, fault
                    break
            else:
                return found


def check_random_class(
    build: Build,
    *,
    sampler: Sampler | None = None,
    dimension: int = 1,
    min_size: int = 1,
    max_size: int | None = None,
    trials: int = 300,
    seed: int = 0,
) -> ClassCheck:
    """Test the incremental and permutation properties of the class whose members `build(sample)` lists.

    A sample is an array with a row for each point, and a member is its description: a number, an array, or
    a tuple of such and of words. Points have `dimension` small whole coordinates, unless `sampler(rng, n)`
    draws them. Samples have from `min_size` to `max_size` points, by default up to 12 more than the least.

    >>> print(check_random_class(lambda sample: [(row[0], "left") for row in sample]).verdict)
    supported
    """
    Options(seed=seed)
    require_whole("trials", trials, 1, MAX_TRIALS)
    require_kind(Callable | None, "a function of (rng, n)", sampler=sampler)
    require_whole("dimension", dimension, 1, 1000)
    require_whole("min_size", min_size, 1, 10_000)
    max_size = min_size + 12 if max_size is None else max_size
    require_whole("max_size", max_size, min_size + 1, 10_012)
    rng, search, informative = generator(seed), _Search(build, min_size), False
    for trial in range(trials):
        size = int(rng.integers(min_size, min_size + (max_size - min_size) * trial // trials + 1)) + 1
        sample = np.asarray(sampler(rng, size) if sampler else rng.integers(0, 20, (size, dimension)) * 1.0)
        if sample.shape[:1] != (size,):
            raise InputError(f"the sampler must give an array of {size} rows, but gave shape {sample.shape}")
        if found := search.fault(sample):
            return search.shrunk(sample, found, sampler is None)
        informative = informative or bool(search.members(sample))
    if not informative:
        return ClassCheck(
            Verdict.POWERLESS, "the class was empty on every sample; it would take one with members"
        )
    return ClassCheck(
        Verdict.SUPPORTED, f"both properties held on {trials} samples of up to {max_size} points"
    )
