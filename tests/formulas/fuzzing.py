"""Random formulas and damaged sources, and what must hold for each."""

import contextlib
import re
from pathlib import Path

from symbounds.errors import InputError
from symbounds.formulas import (
    PI,
    E,
    Formula,
    apply,
    read_cases,
    read_claim,
    read_formula,
    read_name,
    read_names,
    read_value,
    variable,
    with_named_constant,
)
from symbounds.formulas.functions import FUNCTIONS
from symbounds.formulas.latex.displays import display
from symbounds.formulas.latex.vocabulary import KNOWN, SYNONYMS, UNICODE
from symbounds.formulas.latex.writer import flat

DATA = Path(__file__).parents[1] / "data"


def examples(name):
    """The pairs of a LaTeX source and its meaning as text."""
    lines = [
        line for line in (DATA / name).read_text(encoding="utf-8").split("\n") if line and line[0] != "#"
    ]
    return list(zip(lines[::2], lines[1::2], strict=True))


NAMES = "n t d x f l o g T C P O E_ delta eps Omega lambda n0 n_0 x'"
NAMES += " L_hat_n H_cal c_p x_star margin_error KL err P_bb"
NUMBERS = ["0", "1", "2", "8", "56", "0.5", "1.25", "1000"]
TERMS = [
    r'"\mathbb{P}_n(yf(x) \le 2\delta)"',
    r'"\mathbb{E} X"',
    r'"\mathbb{E}[X^2]"',
    r'"\|w\|_2"',
    r'"\sup_{h \in H} R_S(h)"',
    '"G"(2*n)',
]
_LEAVES = [
    [variable(name) for name in NAMES.split()],
    [*map(read_formula, NUMBERS), E, PI],
    list(map(read_formula, TERMS)),
]
_OPS = ["add"] * 5 + ["mul"] * 6 + ["div"] * 3 + ["pow"] * 3 + ["log"] * 3 + ["neg", "sqrt", "abs", "exp"]


def random_formula(rng, depth=None, leaves=_LEAVES):
    depth = rng.randint(1, 5) if depth is None else depth
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(rng.choices(leaves, [12, 5, 1, 6][: len(leaves)])[0])
    op = rng.choice(rng.choices([_OPS, list(FUNCTIONS), ["sum", "product", "inf", "sup"]], [16, 3, 1])[0])
    if op in ("sum", "product", "inf", "sup"):
        counting = op in ("sum", "product")
        index = "k" if counting else "rho"
        bound = [variable(index), *[read_formula("w[k]")] * counting]
        body = random_formula(rng, depth - 1, [*leaves[:3], bound])
        return Formula(op, (body, read_formula(int(counting)), rng.choice(leaves[0][:3])), index)
    arity = FUNCTIONS[op].arity if op in FUNCTIONS else {"neg": 1, "div": 2, "pow": 2}.get(op, 0)
    return apply(op, *(random_formula(rng, depth - 1, leaves) for _ in range(arity or rng.randint(2, 3))))


def flattened(formula):
    """LaTeX has no way to tell (a*b)*c from a*b*c."""
    plain = formula.transform(lambda node: Formula(node.op, node.args, node.label))
    return plain.transform(lambda node: node.with_args(*flat(node)) if node.op in ("add", "mul") else node)


def check_text_identity(formula):
    assert read_formula(str(formula)) == formula


def _assert_reads_back(latex, formula):
    read = read_formula(f"${latex}$")
    assert flattened(read) == flattened(formula), f"{latex} is read as {read}"


def check_latex_identity(formula):
    _assert_reads_back(formula.latex, formula)


def check_broken_identity(formula):
    latex = display(formula, width=200)
    # A named part that varies with an index is refused by the reader.
    if not ("where" in latex and "_k" in latex.replace("_{k}", "_k").partition("where")[2]):
        _assert_reads_back(latex, formula)


_PIECE = re.compile(r"\\[A-Za-z]+|\w+|\\.|.")
_SOURCES = [*examples("latex-formulas.txt"), *examples("latex-papers.txt")]
_ODD = [*"()[]{}|,;.^_\"'$&%#!<>=*/+-\\ \n\0²₁√é̂", "9**9**9", "1e9999", "00", "and", "oo", "len", "sum("]
_LATEX_PIECES = [
    *sorted(KNOWN),
    *SYNONYMS,
    *UNICODE,
    *[
        r"\left",
        r"\right",
        r"\left.",
        r"\begin{cases}",
        r"\end{cases}",
        r"\text{where}",
        r"\text{for}",
        r"\text{if}",
        r"\mathrm{",
        r"\\",
    ],
]


def _damaged(rng, side, spare):
    pieces = _PIECE.findall(rng.choice(_SOURCES)[side])
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randint(0, len(pieces))
        other = _PIECE.findall(rng.choice(_SOURCES)[side])
        added = [[], [f" {rng.choice(spare)} "], [rng.choice(_ODD)], other[rng.randrange(len(other)) :][:6]]
        pieces[start : start + rng.choice([0, 0, 1, 1, 4, 100])] = rng.choice(added)
    return "".join(pieces)


def damaged_latex(rng):
    return _damaged(rng, 0, _LATEX_PIECES)


def damaged_text(rng):
    return _damaged(rng, 1, [*FUNCTIONS, *NAMES.split(), "<=", "**"])


def read_as_bound(source):
    return read_claim(with_named_constant(source.replace(r"\le ", r"\lesssim ", 1))[0])


def check_reading(source):
    """Whatever is read can also be written, both ways."""
    for read in (read_value, read_claim, read_name, read_names, read_cases, read_as_bound):
        with contextlib.suppress(InputError):
            result = read(source)
            assert repr(result)
            if hasattr(result, "latex"):
                assert result.latex and display(result)


CHECKS = {
    "text reader": (damaged_text, check_reading),
    "LaTeX reader": (damaged_latex, check_reading),
    "text, printed and read": (random_formula, check_text_identity),
    "LaTeX, printed and read": (random_formula, check_latex_identity),
    "LaTeX in lines, printed and read": (random_formula, check_broken_identity),
}
