"""Base classes: what is known about the voters before the sample is seen."""

import numbers
import sys
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from flint import arb, fmpq

from symbounds.enclosures.balls import Number
from symbounds.enclosures.points import value_at, with_enough_precision
from symbounds.errors import InputError, require_whole
from symbounds.formulas import Formula, Readable, read_formula


class Kind(StrEnum):
    """How a class is counted. The value is the sharper bound that covers it."""

    FIXED = "sharper.s0"
    RANDOM = "sharper.s1"
    GROWTH = "sharper.s1g"
    INDEXED = "sharper.s2"


@dataclass(frozen=True)
class BaseClass:
    """A class with at most `size` members on n points. Build one with the functions of this module.

    A class that was picked with the sample in view has the `share` of the failure probability that was set
    aside for it. With `hull`, the voters are themselves convex combinations of the class. `symmetric` says
    that -h is in it whenever h is, and `signs` that its count is for functions with values -1 and 1.
    """

    kind: Kind
    size: Formula
    description: str
    share: Fraction = Fraction(1)
    hull: bool = False
    symmetric: bool = False
    signs: bool = False

    def count(self, points: int) -> Number:
        """An exact Arb number at or above the size on that many points."""
        found = with_enough_precision(lambda: arb(value_at(self.size, {"n": fmpq(points)})).upper(), 128)
        if not found >= 1:
            raise InputError(f"a class has at least one member, but {self.size} is below 1 at n = {points}")
        return found

    def paying(self, share: Fraction) -> "BaseClass":
        return replace(self, share=self.share * share)


def _size(source: Readable, *variables: str) -> Formula:
    size = read_formula(source)
    if unknown := [name for name in size.variables if name not in variables]:
        raise InputError(f"the size of this class cannot depend on {unknown[0]}")
    return size


def positive_integer(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 1:
        raise InputError(f"{name} must be a positive integer, not {value!r:.40}")
    return int(value)


def fixed_class(size: Readable) -> BaseClass:
    """At most `size` functions, chosen without the sample.

    >>> fixed_class(100).description
    'a class of at most 100 functions, fixed without the sample'
    """
    count = _size(size)
    return BaseClass(Kind.FIXED, count, f"a class of at most {count} functions, fixed without the sample")


def random_class(size: Readable) -> BaseClass:
    """At most `size` functions on n points, as a formula in n. It must satisfy Jaeger's (2.2) and (2.3).

    >>> print(random_class("2*n").size)
    2*n
    """
    count = _size(size, "n")
    return BaseClass(
        Kind.RANDOM,
        count,
        f"a class of at most {count} functions that only grows with the sample and ignores its order",
    )


def growth_class(size: Readable) -> BaseClass:
    """A fixed class with at most `size` restrictions to any n points, as a formula in n.

    >>> growth_class("n**2").description
    'a fixed class with at most n**2 restrictions to n points'
    """
    count = _size(size, "n")
    return BaseClass(Kind.GROWTH, count, f"a fixed class with at most {count} restrictions to n points")


def vc_class(dimension: int) -> BaseClass:
    """A fixed class of functions with values -1 and 1 (Problem 4).

    >>> vc_class(3).description
    'a fixed class of VC dimension at most 3'
    """
    V = positive_integer(dimension, "the VC dimension")
    # Sauer's bound needs n >= V. Below that, its value at n = V is e^V >= 2^n.
    found = growth_class(f"(e*max(n, {V})/{V})**{V}")
    return replace(found, description=f"a fixed class of VC dimension at most {V}", signs=True)


def indexed_class(tags: int, fixed: int = 0) -> BaseClass:
    """Functions given by one sample point and one of `tags` tags, and `fixed` others (Problems 1 to 3).

    >>> indexed_class(2).description
    'a class of 2*n functions, each given by at most one sample point'
    """
    count = read_formula("n" if positive_integer(tags, "tags") == 1 else f"{tags}*n")
    require_whole("fixed", fixed, 0, sys.maxsize)
    count = count + int(fixed) if fixed else count
    return BaseClass(
        Kind.INDEXED, count, f"a class of {count} functions, each given by at most one sample point"
    )


def tree_class(features: int, *, splits: int = 1, binary: int = 0) -> BaseClass:
    """Trees with leaves -1 and 1, at any thresholds. `binary` features are known to take two values.

    >>> tree_class(5, splits=3).description
    'the trees with at most 3 splits on 5 features'
    """
    d, s = positive_integer(features, "features"), positive_integer(splits, "splits")
    require_whole("binary", binary, 0, sys.maxsize)
    if binary > d:
        raise InputError(f"{binary} of {d} features cannot be binary")
    cuts = f"({binary} + {d - binary}*(n + 1))" if binary < d else str(d)
    # Shapes, cuts and leaves. A smaller tree is one of these with some equal leaves.
    size = f"2*{cuts} + 2" if s == 1 else f"binomial({2 * s}, {s})/{s + 1}*{cuts}**{s}*2**{s + 1}"
    trees = "stumps" if s == 1 else f"trees with at most {s} splits"
    description = f"the {trees} on {d} features" + f", of which {binary} take only two values" * bool(binary)
    kind = Kind.GROWTH if binary < d else Kind.FIXED
    return BaseClass(kind, read_formula(size), description, symmetric=True, signs=True)
