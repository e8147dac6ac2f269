"""All the quantities of one class within one time limit, each beside the paper's bound for it."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

from symbounds.errors import require_flags, require_whole
from symbounds.formulas import Readable
from symbounds.geometry.averages import gaussian, rademacher
from symbounds.geometry.chaining import ENTRY, dudley_bound
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.distances import compare_distances, require_few_enough
from symbounds.geometry.entropy import largest_packing, smallest_covering
from symbounds.geometry.estimates import PaperBound, entropy_bounds, no_bound, pajor_bound, paper_bound
from symbounds.geometry.kernels import Array, Deadline
from symbounds.geometry.pajor import pajor_subset
from symbounds.geometry.results import Count, Size
from symbounds.geometry.samples import rav, rav_ceiling
from symbounds.geometry.scalars import Exponent, read_exponent, read_scale
from symbounds.geometry.sections import gelfand_number, sufficient_statistics
from symbounds.geometry.shattering import most_shattered, shattered_at, vc_dimension
from symbounds.sampling import DEFAULT_ERROR, Options
from symbounds.sampling.results import aligned, code_block

Quantities = dict[str, Count | Size]
_SECONDS_TO_SORT_A_VALUE = 2e-7


@dataclass(frozen=True, repr=False)
class Measurement:
    """`found["packing"]` is one quantity, and `found.bounds["packing"]` the paper's bound on it.

    >>> found = measure([[0, 0], [0, 1], [1, 0], [1, 1]], eps="1/2")
    >>> found.functions, found.points, found.quantities["packing"].lower
    (4, 2, 4)
    """

    functions: int
    distinct: int
    points: int
    eps: Fraction
    p: Exponent
    quantities: Mapping[str, Count | Size]
    bounds: Mapping[str, PaperBound]
    notes: tuple[str, ...]

    def __getitem__(self, name: str) -> Count | Size:
        return self.quantities[name]

    def record(self) -> dict[str, Any]:
        found = {name: each.record() for name, each in self.quantities.items()}
        for name, bound in self.bounds.items():
            found[name]["paper"] = bound.record()
        shape = {"functions": self.functions, "distinct": self.distinct, "points": self.points}
        return shape | {"eps": str(self.eps), "p": str(self.p or "inf")} | found | {"notes": list(self.notes)}

    def __str__(self) -> str:
        table = [["quantity", "measured", "how", "paper's bound", "from"]]
        for name, each in self.quantities.items():
            how = "exact" if each.exact else each.method if isinstance(each, Size) else "bracket"
            table.append([name, str(each), how, *self.bounds.get(name, no_bound("")).cells])
        repeats = f" ({self.distinct:,} distinct)" * (self.distinct < self.functions)
        title = f"{self.functions:,} functions{repeats} on {self.points:,} points"
        title += f", eps = {self.eps}, p = {self.p or 'inf'}"
        return "\n".join([title, *aligned(table), *(f"note: {note}" for note in self.notes)])

    def __repr__(self) -> str:
        return f"Measurement({', '.join(f'{name}={each}' for name, each in self.quantities.items())})"

    def _repr_markdown_(self) -> str:
        return code_block(str(self))


def _started(job: Callable[..., Any], *arguments: Any, **keywords: Any) -> Future[Any]:
    """Run on a thread that does not hold up an interrupted program. Kernels release the interpreter, so the
    searches share the cores, and time that one does not need goes to the others.
    """
    future: Future[Any] = Future()

    def work() -> None:
        try:
            future.set_result(job(*arguments, **keywords))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


def _at_smaller_scale(whole: FiniteClass, eps: Fraction, known: Count, deadline: Deadline) -> Count:
    """What is shattered at a larger scale stays so, at the same levels."""
    upper = most_shattered(whole.distinct)
    if known.lower < upper and deadline.left >= whole.keys.size * _SECONDS_TO_SORT_A_VALUE:
        found = shattered_at(whole, eps, deadline.left)
        known, upper = max(found, known, key=lambda count: count.lower), found.upper
    return Count(known.lower, upper, known.witness)


def _dimensions(whole: FiniteClass, eps: Fraction, deadline: Deadline) -> Quantities:
    """The bounds need the dimension at eps/4 and eps/8 too. With two values, each is the VC one or 0."""
    scales = {"fat": eps, "fat_eps/4": eps / 4, "fat_eps/8": eps / 8}
    if not whole.two_valued:
        fat = shattered_at(whole, eps, deadline.left * 0.8)
        quarter = _at_smaller_scale(whole, eps / 4, fat, deadline.share(0.25))
        eighth = _at_smaller_scale(whole, eps / 8, quarter, deadline.share(0.3))
        return dict(zip(scales, (fat, quarter, eighth), strict=True))
    vc, (low, high) = vc_dimension(whole, timeout=deadline.left), whole.range
    shattered = Count(vc.lower, vc.upper, {**vc.witness, "levels": ((low + high) / 2,) * vc.lower})
    nothing = Count(0, 0, {"points": (), "levels": (), "rows": (0,)})
    found: Quantities = {name: shattered if 2 * x <= high - low else nothing for name, x in scales.items()}
    return {"vc": vc, **found}


def _separation(whole: FiniteClass, order: Array, eps: Fraction, deadline: Deadline) -> Quantities:
    packed = largest_packing(whole, order, deadline.share(0.7))
    return {
        "packing": packed,
        "pajor": pajor_subset(whole, eps, rows=packed.witness["rows"], timeout=deadline.left),
    }


def _averages(whole: FiniteClass, options: Options, seconds: float) -> tuple[Quantities, float]:
    sampling: dict[str, Any] = {"seed": options.seed, "error": options.error}
    found: Quantities = {
        "rademacher": rademacher(whole, timeout=seconds / 2, **sampling),
        "gaussian": gaussian(whole, **sampling),
    }
    return found, dudley_bound(whole).bound


def _rounded_up(value: float) -> Decimal:
    return Context(6, ROUND_CEILING).plus(Decimal(value)).normalize()


def _bounds(
    whole: FiniteClass, eps: Fraction, p: Exponent, found: Quantities, chain: float
) -> dict[str, PaperBound]:
    ceiling = int(found["rav"].upper) if "rav" in found else rav_ceiling(whole.distinct, eps)
    return {
        "fat": PaperBound(Decimal(ceiling), "fat <= rav", {}),
        **entropy_bounds(whole, eps, p, int(found["fat_eps/4"].upper), int(found["fat_eps/8"].upper)),
        "pajor": pajor_bound(whole, eps, p, int(found["packing"].lower)),
        "rademacher": paper_bound("remark1.explicit", l=_rounded_up(found["gaussian"].upper)),
        "gaussian": PaperBound(_rounded_up(chain), ENTRY, {}),
    }


def _notes(found: Quantities, error: float) -> list[str]:
    notes = [f"each sampled interval misses with probability at most {error:g}"]
    if any(isinstance(each, Count) and not each.exact for each in found.values()):
        notes.append("a bracket is certain; a longer timeout may narrow it")
    return notes


def measure(
    functions: Any,
    eps: Readable,
    p: Readable = 2,
    *,
    with_rav: bool = False,
    with_statistics: bool = False,
    gelfand: int | None = None,
    timeout: float = 15,
    seed: int = 0,
    error: float = DEFAULT_ERROR,
) -> Measurement:
    """Shattering, packing, covering, a Pajor subset and both averages; and if asked rav, the number of
    sufficient statistics, and the Gelfand number of codimension `gelfand`. Searches stop at `timeout`.

    >>> print(measure([[0, 0], [0, 1], [1, 0], [1, 1]], eps="1/2").quantities["fat"].lower)
    2
    """
    scale, exponent, options = read_scale(eps), read_exponent(p), Options(seed, error=error)
    require_whole("the codimension", 0 if gelfand is None else gelfand, 0, 10**9)
    require_flags(with_rav=with_rav, with_statistics=with_statistics)
    whole, deadline = as_class(functions), Deadline(timeout)
    require_few_enough(whole.distinct)
    dimensions = _started(_dimensions, whole, scale, deadline)
    # Packing and covering are poor without all the distances, so these may run over.
    order = compare_distances(whole.distinct, scale, exponent, deadline.share(2))
    separation, averages = (
        _started(_separation, whole, order, scale, deadline),
        _started(_averages, whole, options, timeout),
    )
    single = {"covering": _started(smallest_covering, whole, order, deadline)}
    if with_rav:
        single["rav"] = _started(rav, whole, scale, timeout=deadline.left)
    if with_statistics:
        single["statistics"] = _started(sufficient_statistics, whole, scale, timeout=deadline.left)
    if gelfand is not None:
        single["gelfand"] = _started(gelfand_number, whole, gelfand, timeout=deadline.left)
    found: Quantities = dimensions.result() | separation.result() | averages.result()[0]
    found |= {name: future.result() for name, future in single.items()}
    bounds = _bounds(whole, scale, exponent, found, averages.result()[1])
    if gelfand is not None:
        bounds["gelfand"] = paper_bound(
            "theorem12.explicit", l=_rounded_up(found["gaussian"].upper), k=gelfand
        )
    first = [name for name in found if name.startswith(("vc", "fat"))] + ["packing", "covering", "pajor"]
    ordered = {name: found[name] for name in (*first, *found)}
    notes = (*whole.notes, *_notes(found, error))
    return Measurement(
        whole.functions, whole.distinct.functions, whole.points, scale, exponent, ordered, bounds, notes
    )
