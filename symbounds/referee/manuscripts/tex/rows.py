"""A display cut into rows, and each row into pieces at what stands outside every bracket."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.formulas.latex.vocabulary import OPERATOR_WORDS, SYNONYMS, UNICODE
from symbounds.referee.manuscripts.tex.lexing import Place, Stream, Token, source_of
from symbounds.referee.manuscripts.tex.outline import Directive, Display
from symbounds.referee.manuscripts.text.skeletons import as_prose


def _commands(text: str) -> frozenset[str]:
    return frozenset(f"\\{word}" for word in text.split())


CHECKED = {"<": "<", ">": ">", "=": "=", r"\le": "<=", r"\ge": ">=", r"\ne": "!=", ":=": ":=", "=:": "=:"} | {
    sign: sign for sign in _commands("lesssim gtrsim asymp")
}
_UNCHECKED = _commands(
    "approx sim simeq cong equiv ll gg preceq succeq prec succ propto in notin subset subseteq supset"
    " supseteq to longrightarrow xrightarrow mapsto gets leftarrow lessapprox gtrapprox nleq ngeq"
)
_IMPLICATIONS = dict.fromkeys(_commands("implies Rightarrow Longrightarrow therefore"), "implies") | (
    dict.fromkeys(_commands("iff Leftrightarrow Longleftrightarrow"), "iff")
    | dict.fromkeys(_commands("impliedby Leftarrow Longleftarrow"), "follows")
)
_OPENINGS = _commands("{ lbrace langle lbrack lfloor lceil lvert lVert") | {"(", "[", "{"}
_CLOSINGS = _commands("} rbrace rangle rbrack rfloor rceil rvert rVert") | {")", "]", "}"}
_SIZES = _commands("left right big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr")
_TEXTS = _commands("text textrm textit textup textnormal textsf textsc mbox")
_SPACES = _commands(", ; : ! enspace thinspace displaystyle textstyle nonumber notag") | {"\\ ", "\\\n", "~"}
_DROPPED = _commands(
    "label tag intertext shortintertext phantom hphantom vphantom vspace color IEEEyesnumber"
)
_REFERENCES = _commands("eqref ref cref Cref autoref cite citep because")
# These only arrange their rows. Any other environment is a bracket.
_LAYOUTS = ("aligned", "alignedat", "split", "gathered", "multlined", "array")
_NAME = re.compile(r"[A-Za-z][\w-]*")
_SMALL_WORDS = re.compile(
    "and|or|iff?|for|where|with|when|whenever|while|since|then|so|thus|hence|by|as|at|on|in|is|all|else"
    "|otherwise|because|using|provided|whence|whp",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    """`kind` is math, sign, other (a sign that is not checked), gap, column, prose, or an implication."""

    kind: str
    text: str
    place: Place


@dataclass
class Row:
    """`directives` stand before it, or at the end of its line."""

    pieces: list[Piece] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    label: str = ""
    # Prose that is no piece: a tag, a mark on a sign.
    remarks: list[str] = field(default_factory=list)
    # Its alignment marks set no columns of remarks.
    loose: bool = False


def _canonical(text: str) -> str:
    text = UNICODE.get(text, text).strip()
    return text if text in (":=", "=:") else SYNONYMS.get(text, text)


def _stacked(above: str, below: str) -> tuple[str, str] | None:
    """A sign with a mark on it, such as (a) or def."""
    sign, words = (
        _canonical(below.strip()),
        re.sub(r"\\(?:text|math|mbox|tiny|script|rm)\w*|[{}\s.$]", "", above),
    )
    if sign not in CHECKED and sign not in _UNCHECKED:
        return None
    if sign == "=" and words.lower() in ("def", r"\delta", r"\triangle"):
        return "sign", ":="
    in_law = words in ("d", "D", "law", "?", "!", "p", "whp", "as")
    return ("other", rf"\overset{{{words}}}{{{sign}}}") if in_law or sign not in CHECKED else ("sign", sign)


class _Cutter:
    def __init__(self, display: Display) -> None:
        self.stream, self.depth = Stream(display.tokens), 0
        self.loose = display.environment in ("eqnarray", "IEEEeqnarray")
        self.rows = [Row(loose=self.loose)]
        self.last = ""

    def add(self, kind: str, text: str, place: Place) -> None:
        pieces = self.rows[-1].pieces
        if kind == "math" and pieces and pieces[-1].kind == "math":
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + text)
        elif kind != "math" or text.strip():
            pieces.append(Piece(kind, text, place))

    def directive(self, token: Token) -> None:
        row = self.rows[-1]
        previous = self.rows[-2] if len(self.rows) > 1 and not row.pieces else None
        trailing = previous and previous.pieces and previous.pieces[-1].place == token.place
        (previous if previous and trailing else row).directives.append(Directive(token.text, token.place))

    def environment(self, token: Token) -> None:
        if token.text in _LAYOUTS and not self.depth:
            if token.kind == "begin" and token.text in ("array", "alignedat"):
                self.stream.argument()
                self.loose = self.rows[-1].loose = token.text == "array"
        elif token.text in _LAYOUTS[:-1] or token.text.rstrip("*") in ("subequations", "small"):
            return
        else:
            self.depth += 1 if token.kind == "begin" else -1
            self.add("math", token.source, token.place)

    def command(self, token: Token) -> bool:
        """Whether it was one of the commands that take an argument here."""
        name, stream = token.text, self.stream
        if name in _DROPPED:
            stream.take("*")
            word = stream.word()
            self.rows[-1].label = word if name == r"\label" else self.rows[-1].label
            self.rows[-1].remarks += [word] * name.endswith(("tag", "intertext"))
        elif name == r"\hspace":
            stream.take("*")
            stream.argument()
            self.add("math" if self.depth else "gap", " ", token.place)
        elif name == r"\operatorname":
            stream.take("*")
            word = re.sub(r"^\\(?:text\w*|mathrm|mathsf) ?\{(.*)\}$|^\\rm (.*)", r"\1\2", stream.word())
            self.add("math", f"{{{word}}}" if "\\math" in word else rf"\operatorname{{{word}}}", token.place)
        elif name in _SIZES:
            bracket = source_of(stream.single())
            side = {"<": 1, ">": -1}.get(bracket) or _depth_of(bracket.strip())
            self.depth += side
            self.add("math", f"{name} {bracket}", token.place)
        elif name in _TEXTS or (name == r"\mathrm" and not self.depth):
            word = stream.word()
            named = _NAME.fullmatch(word) and (word in OPERATOR_WORDS or not _SMALL_WORDS.fullmatch(word))
            if self.depth or named or self.last in ("_", "^"):
                self.add("math", f"{name}{{{word}}}", token.place)
            else:
                self.add("prose" if word else "gap", word, token.place)
        elif self.depth:
            return False
        elif name in (r"\overset", r"\stackrel", r"\underset"):
            above, below = stream.word(), stream.word()
            self.rows[-1].remarks.append(as_prose(above))
            self.add(*_stacked(above, below) or ("math", f"{name}{{{above}}}{{{below}}}"), token.place)
        elif name in _REFERENCES:
            self.add("prose", "by", token.place)
        else:
            return False
        return True

    def sign(self, token: Token) -> None:
        """Outside every bracket."""
        text, place = _canonical(token.text), token.place
        if (text == ":" and self.stream.take("=")) or (text == "=" and self.stream.take(":")):
            self.add("sign", ":=" if text == ":" else "=:", place)
        elif text == r"\not" and self.stream.take("="):
            self.add("sign", r"\ne", place)
        elif text in CHECKED and self.last not in ("_", "^", r"\not"):
            self.add("sign", text, place)
        elif text in _UNCHECKED or (text in CHECKED and self.last == r"\not"):
            self.add("other", text if text in _UNCHECKED else rf"\not{text}", place)
        elif text in _IMPLICATIONS:
            self.add(_IMPLICATIONS[text], text, place)
        elif text == r"\forall":
            self.add("prose", "for all", place)
        elif text in (",", ";", ":", r"\quad"):
            self.add("gap", text, place)
        elif text == "&":
            self.add("column", text, place)
        else:
            self.add("math", token.source, place)

    def cut(self) -> list[Row]:
        while self.stream.left:
            token = self.stream.left.pop()
            if token.kind == "directive":
                self.directive(token)
            elif token.kind == "footnote":
                self.rows[-1].remarks.append(token.text)
            elif token.kind in ("begin", "end"):
                self.environment(token)
            elif token.means("\\\\") or token.means(r"\cr"):
                self.stream.take("*")
                if self.stream.left and self.stream.left[-1].means("["):
                    self.stream.optional()
                if self.depth:
                    self.add("math", " \\\\ ", token.place)
                else:
                    self.rows.append(Row(loose=self.loose))
            elif token.text in _SPACES or token.blank:
                self.add("math", " ", token.place)
                continue
            elif not self.command(token):
                self.depth += _depth_of(token.text)
                if self.depth:
                    self.add("math", token.source, token.place)
                else:
                    self.sign(token)
            self.last = token.text
        return self.rows


def _depth_of(text: str) -> int:
    return (text in _OPENINGS) - (text in _CLOSINGS)


def rows_of(display: Display) -> list[Row]:
    return _Cutter(display).cut()
