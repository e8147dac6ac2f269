"""Damaged manuscripts, and what must hold of each: the only failure is InputError."""

import json
import re
import shutil
from contextlib import suppress
from unittest.mock import patch

from symbounds.errors import InputError
from symbounds.formulas.latex.vocabulary import KNOWN, SYNONYMS, UNICODE
from symbounds.prover.proving import SEARCH_FAULT
from symbounds.referee import Referee, Store
from symbounds.referee.manuscripts import read_manuscript
from symbounds.referee.manuscripts.instances import Instances
from symbounds.referee.manuscripts.judging import LinkTest
from symbounds.referee.manuscripts.rules.polynomials import TooLarge
from tests.referee.manuscripts.scoring import FOLDER, cases, passages

_PIECE = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+|[A-Za-z]{2,}|\\.|\s+|.", re.DOTALL)
_LEAF = re.compile(r"(?<![\\A-Za-z])[A-Za-z0-9](?![A-Za-z])")
_SIGN = re.compile(r"\\[lg]eq?\b|=|\\lesssim")
_CASES = [text for _, text in (*cases(), *passages())]
_DIRECTIVES = sorted({line for text in _CASES for line in text.splitlines() if line.startswith("%")})
_SIDES = sorted(
    {x.strip() for text in _CASES for each in re.findall(r"\\\[(.*?)\\\]", text) for x in _SIGN.split(each)}
)
_ODD = [
    *"()[]{}|,;.:^_\"'`$&%#!<>=*/+-@~\\ \n\t\r\0\x0c\x1b²₁√é̂\u202e\u2028\ufeff٣𝔼",
    *("$$", "#1", "##", "#9", "\n\n", "\\\\", "0", "00", "1/0", "0^0", "9^{9^{9}}", "10^{400}", "1e999"),
    *("10000!", "n^{1000000}", "<script>", "]]>", r"\infty", r"-\infty", r"\frac{0}{0}", "{}", "_{}"),
]
_COMMANDS = sorted({*KNOWN, *SYNONYMS, *UNICODE}) + [
    f"\\{name}"
    for name in [
        "left",
        "right",
        "middle",
        "big",
        "text",
        "mathrm",
        "operatorname",
        "label",
        "tag",
        "intertext",
        "overset",
        "underbrace",
        "implies",
        "iff",
        "impliedby",
        "not",
        "hspace",
        "section",
        "subsection",
        "ref",
        "eqref",
        "item",
        "verb",
        "url",
        "cr",
        "[",
        "]",
        "(",
        ")",
        "begin",
        "end",
        "top",
        "bm",
        "def",
        "let",
        "newcommand",
        "renewcommand",
        "newenvironment",
        "DeclareMathOperator",
        "DeclarePairedDelimiter",
        "DeclarePairedDelimiterX",
        "NewDocumentCommand",
        "newif",
        "iffalse",
        "iftrue",
        "ifx",
        "else",
        "fi",
        "endinput",
        "@ifstar",
        "input",
        "include",
        "import",
        "usepackage",
        "substack",
        "coloneqq",
    ]
]
_ENVIRONMENTS = [
    "equation",
    "align",
    "align*",
    "alignat",
    "gather",
    "multline",
    "eqnarray",
    "split",
    "aligned",
    "array",
    "cases",
    "pmatrix",
    "subequations",
    "proof",
    "lemma",
    "theorem",
    "definition",
    "assumption",
    "remark",
    "itemize",
    "document",
    "verbatim",
    "comment",
    "m",
]
_KEYWORDS = ("given", "let", "integer", "function", "as", "random", "fixed", "assume", "skip")
_NAMES = (r"\m", r"\k", r"\le", r"\sum", r"\frac", r"\E", r"\begin", r"\text", r"\[", r"\\", "x", "")
_DEFINITIONS = (
    r"\def NAME{BODY}",
    r"\def NAME#1#2{BODY}",
    r"\def NAME(#1,#2){BODY}",
    r"\newcommand{NAME}[1]{BODY}",
    r"\renewcommand*NAME[2][BODY]{#1 BODY#2}",
    r"\newcommand{NAME}[BODY]{BODY}",
    r"\let NAME=BODY",
    r"\DeclareMathOperator*{NAME}{BODY}",
    r"\DeclarePairedDelimiter NAME{BODY}{BODY}",
    r"\NewDocumentCommand{NAME}{O{BODY} m}{BODY}",
    r"\newenvironment{m}[1]{BODY}{BODY}",
    r"\newif\ifm \mtrue \ifm BODY\else BODY\fi",
)
_INCLUDES = (r"\input{NAME}", r"\include{NAME}", r"\input NAME ", r"\import{.}{NAME}", r"\usepackage{NAME}")
_PHRASES = (
    "Let $@$ be a matrix.",
    "If $@ \\le @$, then",
    "where $@ = @$.",
    "for all $@ \\in @$",
    "Here $@$ and $@$ are sets, and $\\|\\cdot\\|$ is any norm.",
    "With probability $@$,",
    "so that $@$",
)
_NESTS = (
    ("(", ")"),
    (r"\sqrt{", "}"),
    (r"\sum_{i=1}^n ", ""),
    (r"\mathbb{E}[", "]"),
    ("x^{", "}"),
    ("f(", ")"),
)


def _excerpts():
    """Each stretch of the test manuscripts from one heading or statement to the next, with their macros."""
    for path in sorted(FOLDER.rglob("*.tex")):
        head, *parts = re.split(r"(?=\\(?:section|chapter|begin\{(?:lemma|theorem)\}))", path.read_text())
        macros = path.with_name("macros.tex")
        yield from ((macros.read_text() if macros.exists() else head, part) for part in parts)


_EXCERPTS = list(_excerpts())


def _stretch(rng, longest=8):
    pieces = _PIECE.findall(rng.choice(_EXCERPTS)[1] if rng.random() < 0.5 else rng.choice(_CASES))
    start = rng.randrange(len(pieces))
    return "".join(pieces[start : start + rng.randint(1, longest)])


def _filled(rng, template, slot, choices):
    return re.sub(slot, lambda _: rng.choice(choices)(), template)


def _inserted(rng, text, added, removed=0, lines=False):
    pieces = text.splitlines(keepends=True) if lines else _PIECE.findall(text)
    start = rng.randint(0, len(pieces))
    pieces[start : start + removed] = [added]
    return "".join(pieces)


def _tokens(rng, text, files):
    added = rng.choice(["", f"{rng.choice(_COMMANDS)} ", rng.choice(_ODD), _stretch(rng)])
    return _inserted(rng, text, added, rng.choice([0, 0, 1, 1, 3, 20]))


def _formulas(rng, text, files):
    """A letter or a digit becomes something else that has a meaning, so the link is often still read."""
    if not (found := list(_LEAF.finditer(text))):
        return text
    old, (opening, closing) = rng.choice(found), rng.choice(_NESTS)
    depth = rng.choice([1, 1, 1, 1, 2, 2, 3, 5, 12, 40, 300])
    new = rng.choice(
        [
            rng.choice(found)[0],
            rng.choice(found)[0],
            rng.choice(["0", "e", r"\pi ", r"\infty ", "A", r"\mathbf{x}", "10^{400}", "999999", "0.5"]),
            f"({rng.choice(_SIDES)})",
            f"{{{rng.choice(_SIDES)}}}",
            opening * depth + old[0] + closing * depth,
        ]
    )
    return text[: old.start()] + new + text[old.end() :]


def _macros(rng, text, files):
    names = [*_NAMES, *re.findall(r"\\[A-Za-z]+", text)[-10:]]
    name = rng.choice(names)
    bodies = [lambda: _stretch(rng), lambda: rng.choice(names), lambda: f"{name}{{#1#1}}", lambda: "#2"]
    definition = _filled(rng, rng.choice(_DEFINITIONS), "BODY", bodies).replace("NAME", name)
    used = _inserted(rng, text, f"{name} ")
    return definition + used if rng.random() < 0.7 else _inserted(rng, used, definition)


def _environments(rng, text, files):
    name = rng.choice(_ENVIRONMENTS)
    if rng.random() < 0.3:
        old = rng.choice(re.findall(r"\\begin(\{\w+\*?\})", text) or ["{m}"])
        return text.replace(old, f"{{{name}}}", rng.choice([1, 2, -1]))
    lines = rng.random() < 0.5
    for mark in (rf"\begin{{{name}}}" + rng.choice(["", "", f"[{_stretch(rng)}]"]), rf"\end{{{name}}}"):
        text = _inserted(rng, text, mark, lines=lines) if rng.random() < 0.8 else text
    return text


def _files(rng, text, files):
    name = rng.choice(["part", "part", "sub/part", "é x", "paper", "absent", "", "sub", "x" * 300, "a\0b"])
    pieces = _PIECE.findall(text)
    start, end = sorted(rng.randint(0, len(pieces)) for _ in range(2))
    include = rng.choice(_INCLUDES).replace("NAME", name)
    if name.endswith(("part", " x")):
        suffix = ".sty" if "package" in include else ".tex"
        files[name + suffix] = "".join(pieces[start:end]) + include * (rng.random() < 0.1)
    return "".join([*pieces[:start], include, *pieces[end:]])


def _directives(rng, text, files):
    sides = [lambda: rng.choice(_SIDES), lambda: rng.choice("xnaXfi"), lambda: rng.choice(["a_i", "f(x)"])]
    form = rng.choice(["@", "@ = @", r"@ \le @", r"@ \in @", r"@ \to @", r"@ > @ \text{ for } @ \in [@]", ""])
    made = f"% symbounds: {rng.choice(_KEYWORDS)} {_filled(rng, form, '@', sides)}"
    line = rng.choice([made, rng.choice(_DIRECTIVES), _tokens(rng, rng.choice(_DIRECTIVES), files)])
    return _inserted(rng, text, f"{line}\n", lines=rng.random() < 0.8)


def _splices(rng, text, files):
    sides = [lambda: rng.choice(_SIDES), lambda: rng.choice("xnaAB")]
    added = [
        _filled(rng, rng.choice(_PHRASES), "@", sides),
        _filled(rng, rf"\[ @ {rng.choice(['=', ':=', '<', chr(92) + 'lesssim'])} @ \]", "@", sides),
        rng.choice(_CASES),
        _stretch(rng, 100),
    ]
    return _inserted(rng, text, rng.choice(added) + "\n", lines=True)


def _bytes(rng, content):
    start = rng.randint(0, len(content))
    added = rng.choice([b"", bytes([rng.randrange(128)]), rng.randbytes(2), content[start:][:30] * 20])
    damaged = content[:start] + added + content[start + rng.choice([0, 1, 1, 10, 10_000]) :]
    return rng.choice([damaged, damaged, damaged.replace(b"\n", rng.choice([b"\r\n", b"\r", b" "]))])


_DAMAGE = [_tokens] * 3 + [_formulas] * 4 + [_macros, _environments, _files, _directives, _splices, _splices]


def generate(rng):
    """The bytes of each file, by its name. The manuscript starts in paper.tex."""
    head, text = rng.choice(_EXCERPTS) if rng.random() < 0.2 else ("", rng.choice(_CASES))
    if rng.random() < 0.05:
        head, text = "", head + text
    files = {}
    for _ in range(rng.choice([1, 1, 2, 2, 3, 6])):
        text = rng.choice(_DAMAGE)(rng, text, files)
    contents = {name: each.encode() for name, each in (files | {"paper.tex": head + text}).items()}
    if rng.random() < 0.15:
        contents[name] = _bytes(rng, contents[name := rng.choice(list(contents))])
    return contents


def _read(contents, folder):
    """The paper, or None if it is refused."""
    shutil.rmtree(folder / "source", ignore_errors=True)
    for name, content in contents.items():
        (path := folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    try:
        return read_manuscript(folder / "source" / "paper.tex")
    except InputError as error:
        assert "\n" not in str(error), "the message has several lines"
        return None


def check_reading(contents, folder):
    """All that comes before the prover: each link is posed, shown, and written out in a small instance."""
    if (paper := _read(contents, folder)) is None:
        return False
    for test in (each.test for each in paper.checks.values() if isinstance(each.test, LinkTest)):
        with suppress(InputError, TooLarge):
            posed = test.link.pose()
            assert str(posed.claim) and posed.claim.latex
            if not test.link.is_rate:
                posed.problem.typing.lowered(posed.problem.goal)
                next(iter(Instances(posed.problem)), None)
    return True


def check_audit(contents, folder, timeout=3, most_checks=6):
    """With a store, and every form of the result."""
    if (paper := _read(contents, folder)) is None:
        return False
    referee, faults = Referee(timeout, Store(folder / "store")), []
    ask = referee.decider.prove

    def watched(*arguments):
        if SEARCH_FAULT in (decision := ask(*arguments)).explanation:
            faults.append(f"{decision.claim}: {decision.explanation}")
        return decision

    with patch.object(referee.decider, "prove", watched):
        found = referee.audit([paper], only=list(paper.checks)[-most_checks:])
    assert not faults, faults[0]
    assert str(found) and json.dumps(found.record())
    found.report(*(folder / f"report.{suffix}" for suffix in ("html", "tex", "md")))
    return True
