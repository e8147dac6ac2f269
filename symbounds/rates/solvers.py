"""Z3's solvers, in one context: to make a context takes longer than most questions do."""

from functools import cache
from typing import Any

from symbounds.prover.core.terms import Invalid


@cache
def _context() -> Any:
    import z3

    return z3.Context()


class Solver:
    """Assertions in SMT-LIB. Options are set on the solver, since `set-option` would reach all of Z3."""

    def __init__(self, effort: int, linear: bool) -> None:
        import z3

        if linear:
            self._solver = z3.SimpleSolver(ctx=_context())
            # The older simplex is the quicker on many small questions, and no other theory needs equalities.
            options = {"arith.solver": 2, "arith.propagate_eqs": False, "logic": "QF_LRA", "model": False}
            self._solver.set(rlimit=effort, **options)
        else:
            self._solver = z3.Tactic("qfnra-nlsat", _context()).solver()
            self._solver.set(rlimit=effort)

    def refutes(self, assertions: str, seconds: float, *supposed: str) -> bool:
        """Whether all assertions so far contradict each other, if the Booleans `supposed` are true."""
        import z3

        try:
            self._solver.set(timeout=int(1000 * seconds))
            self._solver.from_string(assertions)
            return bool(self._solver.check(*(z3.Bool(name, _context()) for name in supposed)) == z3.unsat)
        except z3.Z3Exception as error:
            raise Invalid(f"Z3 gave up: {error}") from None
