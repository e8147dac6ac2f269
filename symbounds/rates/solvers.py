"""Z3 contexts, used again: to make one takes longer than most questions do."""

import weakref
from typing import Any

from symbounds.prover.core.terms import Invalid

_idle: list[Any] = []


class Solver:
    """An empty SMT-LIB session."""

    def __init__(self) -> None:
        import z3

        try:
            self._context, self._opening = _idle.pop(), "(reset)"
        except IndexError:
            self._context, self._opening = z3.Context(), ""
        self._handing_back = weakref.finalize(self, _idle.append, self._context)

    def refutes(self, commands: str) -> bool:
        """Whether the one check among the commands ends with `unsat`."""
        import z3

        if not self._handing_back.alive:
            raise Invalid("Z3 gave up earlier")
        text, self._opening = self._opening + commands, ""
        try:
            return bool(z3.Z3_eval_smtlib2_string(self._context.ref(), text).strip() == "unsat")
        except z3.Z3Exception as error:
            # A push that runs out of time leaves the question among the assertions for good.
            self._handing_back.detach()
            raise Invalid(f"Z3 gave up: {error}") from None
