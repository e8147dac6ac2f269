r"""Mathematics with its symbols marked, so that patterns can be sought in what no reader takes.

The skeleton of `\hat{A}_t \succeq 0` is `«A_hat:1»\succeq0`: a symbol has its name and its number of indices.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from symbounds.formulas.latex.vocabulary import ACCENTS, FONTS, LETTERS, SYNONYMS, UNICODE, VECTOR_MARKS
from symbounds.formulas.names import LETTER_E, canonical_name

SYMBOL, CAPITAL = "«[^«»]*»", "«[A-Z][^«»]*»"
BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_LONGEST, _LAYERS = 4_000, 3
_MARKS = {command: mark for mark, command in (FONTS | ACCENTS).items()} | dict.fromkeys(VECTOR_MARKS, "bf")
_MARKS |= {r"\cal": "cal", r"\bf": "bf"}
_UNSEEN = re.compile(
    r"\\(?:label|tag)\*?\s*\{[^{}]*\}|\\(?:left|right|middle|[bB]igg?[lrm]?|limits|displaystyle)(?![A-Za-z])"
    r"|\\[,;:! ]|[«»&~]"
)
_TOKEN = re.compile(
    r"\\(?:mathbb|mathds|mathbbm|Bbb)\s*(?:\{\s*(?P<set>\w)\s*\}|(?P<bare>\w))"
    r"|\\(?:operatorname\*?|math(?:rm|sf|it)|text\w*|begin|end)\s*\{\s*(?P<word>[^\W_]*)\s*\}"
    r"|(?P<command>\\[A-Za-z]+)|\\.|(?P<letter>[^\W\d_])|(?P<space>\s+)"
)
_MARKED = re.compile(rf"(\\[a-z]+)(?:\{{({SYMBOL})\}}|({SYMBOL}))|\{{(\\cal|\\bf)({SYMBOL})\}}")
_SCRIPTED = re.compile(
    rf"({SYMBOL})(?:(')|\^(\*|\{{\*\}})|_(\{{[^{{}}_]*\}}|{SYMBOL}(?!')|\\[a-z]+|\d)|\^(\{{\([^{{}}]*\)\}}))"
)


class Symbol(NamedTuple):
    name: str
    indices: int

    def __str__(self) -> str:
        return f"«{self.name}:{self.indices}»"

    def marked(self, mark: str) -> "Symbol":
        letters = self.name.rstrip("'")
        return self._replace(name=f"{letters}_{mark}{self.name[len(letters) :]}")


def symbols_in(text: str) -> list[Symbol]:
    return [Symbol(name, int(count)) for name, count in re.findall(r"«([^«»]*):(\d+)»", text)]


def _token(found: re.Match[str]) -> str:
    command = SYNONYMS.get(found[0], found[0]) if found["command"] else ""
    if found["letter"] or command in LETTERS:
        name = canonical_name(found["letter"] or command[1:])
        return str(Symbol(LETTER_E if name == "E" else name, 0))
    if letter := found["set"] or found["bare"]:
        return rf"\bb{letter}"
    if found["word"]:
        return "\\" + found["word"]
    return "" if found["space"] else {r"\lVert": r"\|", r"\rVert": r"\|"}.get(command, command or found[0])


def _marked(found: re.Match[str]) -> str:
    mark = _MARKS.get(found[1] or found[4])
    return str(symbols_in(found[0])[0].marked(mark)) if mark else found[0]


def _scripted(found: re.Match[str]) -> str:
    (symbol,), script = symbols_in(found[1]), (found[4] or found[5] or "").strip("{}")
    if found[2]:
        return str(symbol._replace(name=f"{symbol.name}'"))
    if found[3] or re.fullmatch(r"\\[A-Za-z]+", script):
        return str(symbol.marked(script[1:] or "star"))
    count = 2 if "," in script or re.fullmatch(SYMBOL * 2, script) else 1
    return str(symbol._replace(indices=symbol.indices + count))


@lru_cache(maxsize=1024)
def skeleton(math: str) -> str:
    text = "".join(UNICODE.get(each, each) for each in math[:_LONGEST])
    text = _TOKEN.sub(_token, _UNSEEN.sub(" ", text).replace("...", r"\dots ")).replace("||", r"\|")
    for _ in range(_LAYERS):
        text = _SCRIPTED.sub(_scripted, _MARKED.sub(_marked, text))
    return text


def as_prose(math: str) -> str:
    """With its words outside the dollar signs."""
    words = rf"(?<![_^])(?<![_^]\{{)\\(?:text(?:rm|it|normal|up)?|mbox)\s*({BRACED})"
    return "$" + re.sub(words, lambda found: f"$ {found[1][1:-1]} $", math) + "$"
