"""Formulas over lists whose entries are known, as formulas in those entries."""

import math

from symbounds.formulas import Formula, number
from symbounds.formulas.tree import combined


def _whole(formula: Formula) -> int | None:
    """The value of an index such as 3 - 1."""
    if formula.op == "number":
        return int(formula.value) if formula.value.denominator == 1 else None
    parts = [_whole(arg) for arg in formula.args] if formula.op in ("add", "neg", "mul") else [None]
    known = [each for each in parts if each is not None]
    if len(known) < len(parts):
        return None
    return math.prod(known) if formula.op == "mul" else sum(known) * (-1 if formula.op == "neg" else 1)


def written_out(formula: Formula) -> Formula:
    """What cannot be written out, such as an entry at an unknown place, is left as it is."""
    op, args = formula.op, formula.args
    if not any(node.op == "vector" for node in formula.walk()):
        return formula
    if op in ("sum", "product"):
        first, last = (_whole(written_out(end)) for end in args[1:])
        longest = max(len(node.args) for node in formula.walk() if node.op == "vector")
        if first is not None and last is not None and -1 <= last - first < longest:
            terms = (args[0].substitute({formula.name: number(k)}) for k in range(first, last + 1))
            return combined(
                "add" if op == "sum" else "mul", [*map(written_out, terms)] or [number(int(op != "sum"))]
            )
    if op == "len" and args[0].op == "vector":
        return number(len(args[0].args))
    if op == "item" and args[0].op == "vector":
        place = _whole(written_out(args[1])) or 0
        if 1 <= place <= len(args[0].args):
            return args[0].args[place - 1]
    args = tuple(map(written_out, args))
    if op in ("min", "max"):
        return combined(op, [entry for arg in args for entry in (arg.args if arg.op == "vector" else [arg])])
    return formula.with_args(*args)
