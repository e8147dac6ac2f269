"""A finite class: a matrix with a row for each function and a column for each point, held exactly."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.formulas import Readable
from symbounds.geometry.kernels import Array
from symbounds.geometry.scalars import LARGEST, MAX_EXPONENT, SMALLEST, read_rational
from symbounds.tables import read_table

MAX_CELLS, MAX_POINTS = 25_000_000, 100_000
# Floats hold the integers up to this exactly.
WHOLE = 2**53
_TENS = np.array([float(10**places) for places in range(19)])


class FiniteClass:
    """Functions by points, from an array, or nested lists of numbers, fractions or strings such as "1/3".

    A float stands for the shortest decimal that prints it. `keys` are ordered as the values are: integers
    over `denominator` where a small one serves all, and otherwise floats or Fractions. `values` are the
    nearest floats.

    >>> FiniteClass([[0, 1], [2, 2]], denominator=2).values.tolist()
    [[0.0, 0.5], [1.0, 1.0]]
    """

    def __init__(self, matrix: Any, *, denominator: int = 1, notes: tuple[str, ...] = ()) -> None:
        self.keys, self.denominator = _keys(_matrix(matrix), denominator)
        self.values: Array = self.keys / self.denominator if self.on_grid else self.keys.astype(float)
        self.notes = notes
        self.keys.flags.writeable = self.values.flags.writeable = False
        if self.radius > LARGEST or 0 < self.radius < SMALLEST:
            raise InputError("the largest value must be between 1e-30 and 1e30 in size; rescale the class")

    @property
    def functions(self) -> int:
        return len(self.keys)

    @property
    def points(self) -> int:
        return int(self.keys.shape[1])

    @property
    def on_grid(self) -> bool:
        return bool(self.keys.dtype.kind == "i")

    def __repr__(self) -> str:
        return f"FiniteClass({self.functions} functions, {self.points} points)"

    def exact(self, key: Any) -> Fraction:
        """The value that a key stands for."""
        if self.on_grid:
            return Fraction(int(key), self.denominator)
        return key if isinstance(key, Fraction) else Fraction(repr(float(key)))

    def fractions(self) -> Array:
        return self._fractions(self.keys)

    def _fractions(self, keys: Array) -> Array:
        found: Array = np.frompyfunc(self.exact, 1, 1)(keys)
        return found

    def integers(self, points: list[int] | slice = slice(None)) -> tuple[Array, int]:
        """The values as integers, of any size, over one denominator."""
        keys = self.keys[:, points]
        return (keys, self.denominator) if self.on_grid else _over_one_denominator(self._fractions(keys))

    @cached_property
    def _extremes(self) -> tuple[Any, Any]:
        return self.keys.min(), self.keys.max()

    @property
    def range(self) -> tuple[Fraction, Fraction]:
        return self.exact(self._extremes[0]), self.exact(self._extremes[1])

    @property
    def highest(self) -> Array:
        """Where the class takes its largest value."""
        return np.asarray(self.keys == self._extremes[1])

    @property
    def radius(self) -> Fraction:
        """The largest absolute value."""
        return max(-self.range[0], self.range[1])

    @cached_property
    def norm(self) -> float:
        """At least the largest norm of a function in L_2, and within rounding of it."""
        squares = np.einsum("ij,ij->i", self.values, self.values).max()
        return math.sqrt(squares / self.points) * (1 + (self.points + 8) * 2.0**-52)

    @cached_property
    def two_valued(self) -> bool:
        return bool(((self.keys == self._extremes[0]) | self.highest).all())

    @cached_property
    def distinct_rows(self) -> Array:
        """The first row of each function."""
        first: dict[Any, int] = {}
        for i, row in enumerate(self.keys):
            first.setdefault(tuple(row) if row.dtype == object else row.tobytes(), i)
        return np.array(list(first.values()))

    @property
    def distinct(self) -> FiniteClass:
        return self._without_repeats or self

    @cached_property
    def _without_repeats(self) -> FiniteClass | None:
        return self.select(self.distinct_rows) if len(self.distinct_rows) < self.functions else None

    def select(self, rows: Any = slice(None), points: Any = slice(None)) -> FiniteClass:
        """Some of the functions, on some of the points; either may repeat."""
        rows, points = (each if isinstance(each, slice) else list(each) for each in (rows, points))
        try:
            return FiniteClass(self.keys[rows][:, points], denominator=self.denominator)
        except IndexError:
            raise InputError(f"rows and points count from 0, within {self!r}") from None

    def transposed(self) -> FiniteClass:
        return FiniteClass(self.keys.T, denominator=self.denominator, notes=self.notes)

    def symmetric(self) -> FiniteClass:
        """The functions and their negatives."""
        return FiniteClass(np.vstack([self.keys, -self.keys]), denominator=self.denominator).distinct

    def loss(self, target: Any, q: Readable = 2) -> FiniteClass:
        """The class of |f - target|^q, for one number or a value at each point.

        It is exact where q is whole, and is otherwise rounded to floats.
        """
        goal, power = as_class([target] if np.ndim(target) == 0 else target), read_rational(q, "q")
        if goal.functions != 1 and goal.points == 1:
            goal = goal.transposed()
        if goal.functions != 1 or goal.points not in (1, self.points):
            raise InputError(f"the target must be one number, or a value at each of {self.points} points")
        if not 1 <= power <= MAX_EXPONENT:
            raise InputError(f"q must be from 1 to {MAX_EXPONENT}")
        if power.denominator > 1:
            return FiniteClass(np.abs(self.values - goal.values) ** float(power))
        (ours, below), (theirs, under) = self.integers(), goal.integers()
        common = math.lcm(below, under)
        if ((self.radius + goal.radius + 1) * common) ** int(power) >= WHOLE:
            ours, theirs = ours.astype(object), theirs.astype(object)
        gaps = np.abs(ours * (common // below) - theirs * (common // under))
        return FiniteClass(gaps ** int(power), denominator=common ** int(power))

    def ladder(self, point: int, gap: Fraction, *, strict: bool) -> tuple[Array, Array, Array]:
        """At one point: the sorted distinct keys, each function's rank among them, and for each rank the
        least rank whose value is higher by `gap` (by more, if `strict`), or the number of ranks.
        """
        keys, ranks = np.unique(self.keys[:, point], return_inverse=True)
        if self.on_grid:
            steps = math.floor(gap * self.denominator) + 1 if strict else math.ceil(gap * self.denominator)
            return keys, ranks, np.searchsorted(keys, keys + min(steps, 4 * WHOLE))
        near = keys.astype(float)
        doubt = (float(self.radius) + float(gap)) * 2.0**-50
        reach = np.searchsorted(near, near + (float(gap) - doubt))
        latest = np.searchsorted(near, near + (float(gap) + doubt), side="right")
        find = bisect_right if strict else bisect_left
        for i in np.flatnonzero(reach != latest):
            reach[i] = find(keys, self.exact(keys[i]) + gap, reach[i], latest[i], key=self.exact)
        return keys, ranks, reach


def _refuse_large(values: int, points: int) -> None:
    if values > MAX_CELLS:
        raise InputError(f"a class has at most {MAX_CELLS:,} values, and this one has {values:,}")
    if points > MAX_POINTS:
        raise InputError(f"a class has at most {MAX_POINTS:,} points, and this one has {points:,}")


def _matrix(source: Any) -> Array:
    """Two dimensions of finite floats, of integers or of Fractions."""
    if np.ma.is_masked(source):
        raise InputError("a class has a value at every point, and this array has masked ones")
    matrix = np.asarray(source) if hasattr(source, "__array__") else np.array(source, dtype=object)
    if matrix.ndim not in (1, 2) or not matrix.size or np.ndim(matrix.flat[0]):
        raise InputError("a class is a matrix that is not empty: a row for each function, all of one length")
    _refuse_large(matrix.size, matrix.shape[-1])
    matrix = np.ascontiguousarray(np.atleast_2d(matrix))
    kinds = set(map(type, matrix.flat)) if matrix.dtype == object else set()
    if kinds and kinds <= {float, np.float64}:
        matrix = matrix.astype(float)
    if matrix.dtype.kind == "f" and not np.isfinite(matrix).all():
        i, j = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(f"row {i + 1}, column {j + 1} is not a number: {matrix[i, j]}")
    if matrix.dtype.kind == "f" and matrix.itemsize > 8:
        matrix = matrix.astype(str)
    if matrix.dtype.kind in "biuf" or kinds in ({Fraction}, {int}):
        return matrix
    if matrix.dtype.kind not in "OU":
        raise InputError(f"the values of a class are real numbers, not {matrix.dtype}")
    found, known = np.empty(matrix.shape, dtype=object), {}
    for (i, j), cell in np.ndenumerate(matrix):
        try:
            if (key := repr(cell)) not in known:
                plain = int(cell) if isinstance(cell, bool | np.bool_) else cell
                known[key] = read_rational(plain, "a value")
        except InputError:
            raise InputError(f"row {i + 1}, column {j + 1} is not a number: {str(cell)!r:.40}") from None
        found[i, j] = known[key]
    return found


def _over_one_denominator(fractions: Array) -> tuple[Array, int]:
    denominator = math.lcm(*{each.denominator for each in fractions.flat})
    scaled = np.frompyfunc(lambda each: each.numerator * (denominator // each.denominator), 1, 1)
    return scaled(fractions), denominator


def _as_decimals(floats: Array) -> tuple[Array, int] | None:
    """Integers over a power of ten, if the values are decimals so short that no two share a float."""
    largest, digits = max(float(floats.max()), -float(floats.min())), np.finfo(floats.dtype).precision
    samples = floats[0], floats[:: 1 + len(floats) // 50], floats
    for scale in (10**places for places in range(23) if largest * 10**places < 10**digits):
        for sample in samples:
            whole = np.rint(np.multiply(sample, scale, dtype=float) if scale > 1 else sample)
            back = (whole / scale).astype(floats.dtype, copy=False) if scale > 1 else whole
            if not np.array_equal(back, sample):
                break
        else:
            return whole.astype(np.int64), scale
    return None


def _as_doubles(floats: Array) -> Array:
    """The doubles with the same shortest decimals as these narrower floats: 0.1 stays 0.1."""
    doubles = floats.astype(float)
    # Printing is slow, so singles are rounded to ever more digits where the powers of ten are exact. Beside
    # a power of two the floats are unevenly spaced, and the nearest decimal need not be the one printed.
    sizes = np.abs(doubles)
    plain = (sizes > 1e-13) & (sizes < 1e6) & (np.frexp(sizes)[0] != 0.5) & (floats.itemsize == 4)
    singles = floats[plain]
    scales = _TENS[5 - np.floor(np.log10(sizes[plain])).astype(int)]
    shortest = exact = doubles[plain]
    for more in (1000, 100, 10, 1):
        rounded = np.rint(exact * (scales * more)) / (scales * more)
        shortest = np.where(rounded.astype(np.float32) == singles, rounded, shortest)
    others, places = np.unique(floats[~plain], return_inverse=True)
    doubles[plain], doubles[~plain] = shortest, others.astype(bytes).astype(float)[places]
    return doubles


def _keys(matrix: Array, denominator: int) -> tuple[Array, int]:
    if not (
        isinstance(denominator, int) and denominator >= 1 and (denominator == 1 or matrix.dtype.kind != "f")
    ):
        raise InputError("a denominator is a positive integer, and goes with a matrix of integers")
    if fresh := matrix.dtype.kind == "f":
        # Small half-precision floats have too few digits for the shortcut.
        decimals = _as_decimals(matrix) if matrix.itemsize > 2 else None
        if decimals is None and matrix.itemsize < 8:
            pieces = np.array_split(matrix.ravel(), 1 + matrix.size // 2**16)
            matrix = np.concatenate(list(map(_as_doubles, pieces))).reshape(matrix.shape)
            decimals = _as_decimals(matrix)
        if decimals is None:
            # Adding 0 turns -0.0 into 0.0, so that equal rows have equal bytes.
            return matrix.astype(float, copy=False) + 0.0, 1
        matrix, denominator = decimals
    common = 1
    if matrix.dtype == object:
        for below in {each.denominator for each in matrix.flat}:
            if (common := math.lcm(common, below)) >= WHOLE:
                break
        else:
            matrix, denominator, common = _over_one_denominator(matrix)[0], denominator * common, 1
    if max(common, denominator, int(matrix.max()), -int(matrix.min())) >= WHOLE:
        if max(matrix.max(), -Fraction(matrix.astype(object).min())) > LARGEST * denominator:
            raise InputError("the largest value must be between 1e-30 and 1e30 in size; rescale the class")
        return matrix.astype(object) * Fraction(1, denominator), 1
    matrix = matrix.astype(np.int64, copy=not fresh)
    shared = math.gcd(denominator, *matrix[0].tolist())
    shared = shared if shared == 1 else math.gcd(shared, int(np.gcd.reduce(matrix, axis=None)))
    return (matrix, denominator) if shared == 1 else (matrix // shared, denominator // shared)


def read_class(path: str | Path, *, header: bool | None = None, decimal: str | None = None) -> FiniteClass:
    """A class from a .npy file or a table. Columns of names or remarks are left out, with a note."""
    if Path(path).suffix.lower() == ".npy":
        try:
            return FiniteClass(np.lib.format.open_memmap(path, mode="r"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except ValueError:
            raise InputError(f"{path} is not a complete NumPy file of numbers") from None
    table = read_table(path, header=header, decimal=decimal)
    skipped = sorted({*range(table.has_row_names), *(table.text_columns if table.names else ())})
    columns = sorted(set(range(table.width)).difference(skipped)) or range(table.width)
    _refuse_large(len(table) * len(columns), len(columns))
    notes = [f"row {table.lines[0]} is the first function"] * (table.lines[0] > 1)
    notes += [f"column {table.kept[j] + 1} holds names or text, and is left out" for j in skipped]
    return FiniteClass(table.exact(columns), notes=tuple(notes))


def as_class(source: Any) -> FiniteClass:
    """A class from a class, a path or a matrix."""
    if isinstance(source, FiniteClass):
        return source
    return read_class(Path(source)) if isinstance(source, str | PathLike) else FiniteClass(source)
