"""What a manuscript shows or says of its notation: which letters are no numbers, and what its norms are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from symbounds.referee.manuscripts.language.notation import (
    ANY_CAPITAL,
    MATRIX_LETTERS,
    MOST_INDICES,
    Hidden,
    Kind,
    Notation,
    family,
)
from symbounds.referee.manuscripts.text.conditions import says_nothing
from symbounds.referee.manuscripts.text.sentences import descriptions, formulas_in, words_of
from symbounds.referee.manuscripts.text.skeletons import BRACED, CAPITAL, SYMBOL, Symbol, skeleton, symbols_in


class Weight(IntEnum):
    USED = 0
    ORDERED = 1
    DECLARED = 2


class Clue(NamedTuple):
    kind: Kind
    indices: int
    weight: Weight

    def reaches(self, indices: int) -> bool:
        """An entry of a vector is a number, and a row of a matrix is not."""
        if self.kind in (Kind.NUMBER, Kind.SET):
            return indices == self.indices
        return indices <= self.indices + (self.kind == Kind.MATRIX)


_LIST = rf"(?<![»_^+\-/])((?:{SYMBOL}(?:,|\\dots){{0,3}}){{1,12}})"
_TRANSPOSE = r"\^(?:\{?\\(?:top|dagger|T(?![a-z]))\}?|\{-\\top\})"
_LETTER_T = r"\^(?:«T:0»|\{«T:0»\})"
_BRACKET = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
_ORDER = r"(?:[<>]|\\[lg]e(?![a-z]))"
# A kind of None is a matrix for a capital, and otherwise a vector.
_PATTERNS: list[tuple[re.Pattern[str], Kind | None, Weight]] = [
    (re.compile(pattern), kind, weight)
    for kind, weight, patterns in (
        (Kind.MATRIX, Weight.DECLARED, [
            rf"{_LIST}\\in[^=<>^,]{{1,20}}(?:,\d\]|,\+?1\\\}})?\^\{{[^{{}}]*\\times",
            rf"({CAPITAL})\\(?:succ|prec|otimes|in\\bbS)",
            rf"\\(?:succ|prec)(?:eq)?({CAPITAL})(?!«|\()",
            rf"({SYMBOL}):?=\\(?:[pb]matrix|diag)",
            rf"{_LIST}\\in(?:(?:«[GS]:0»)?«[OL]:0»\(|\\(?:GL|SO|Sym|Mat)|«M(?:_cal)?:1»)",
        ]),
        (None, Weight.DECLARED, [
            rf"({SYMBOL}){_TRANSPOSE}",
            rf"({CAPITAL}|«[abuvwxyz][:_][^«»]*»(?={_LETTER_T}[«(])){_LETTER_T}",
            rf"{_TRANSPOSE}((?:{CAPITAL}){{0,4}}{SYMBOL})",
        ]),
        (Kind.VECTOR, Weight.DECLARED, [
            rf"{_LIST}\\in(?:\\bb[RZSB](?:_\+)?|\[[^\[\]]*\]|\\\{{[^{{}}]*\\\}})\^(?:«|\d|\{{[«\d][^{{}}\\]*\}})",
            rf"({SYMBOL}):?=\({SYMBOL},[^()]*\)",
        ]),
        (Kind.SET, Weight.DECLARED, [
            rf"{_LIST}\\su[bp]set",
            rf"({CAPITAL})(?:\\(?:cup|cap|setminus)|:?=\\\{{)",
            rf"\\(?:su[bp]set(?:eq)?|cup|cap|setminus)({CAPITAL})(?!\()",
        ]),
        (Kind.SET, Weight.USED, [rf"\\in({CAPITAL})(?!\()"]),
        (Kind.COMPLEX, Weight.DECLARED, [rf"{_LIST}\\in\\bbC"]),
        (Kind.FUNCTION, Weight.DECLARED, [rf"^{_LIST}:[^:]{{1,60}}\\to"]),
        (Kind.MATRIX, Weight.DECLARED, [
            rf"^((?:{CAPITAL},?)+):(?=(?:{SYMBOL}|\\bbR\^.{{1,9}})\\to(?:«|\\bbR\^))",
        ]),
        (Kind.RANDOM, Weight.ORDERED, [rf"(?<!_\{{){_LIST}\\sim(?![a-z])"]),
        (Kind.NUMBER, Weight.ORDERED, [
            rf"\\(?:sum|prod)_{BRACED}\^\{{?({SYMBOL})",
        ]),
    )
    for pattern in patterns
]  # fmt: skip
# In a display, these would be the very link in question.
_NUMBERS = [
    (re.compile(rf"{_LIST}{_ORDER}"), Weight.ORDERED),
    (re.compile(rf"{_ORDER}({SYMBOL})(?:$|,)"), Weight.ORDERED),
    (re.compile(rf"{_LIST}\\in(?:\\bb[RNZ]|[\[(][^\[\]()]*[\])])(?!(?:_\+)?\^[^+])"), Weight.DECLARED),
]
_OF_MATRIX = re.compile(
    rf"(?:\\(?:[tT]r|trace|det|rank)|«(?:lambda|sigma)_m(?:ax|in):0»)({_BRACKET}|{CAPITAL})"
    rf"|(\([^()]*\)){_TRANSPOSE}"
)
_MEASURED = re.compile(
    rf"\\\|([^|=<>]+)\\\|(?:\^\d)?(_(?:{BRACED}|{SYMBOL}|\\[A-Za-z]+|.))?|\\langle([^|]+?)\\rangle"
)
_SCALAR_PARTS = re.compile(
    rf"\\frac(?:{BRACED}|{SYMBOL}|\d){{2}}|[_^/](?:{BRACED}|{SYMBOL})|\\nabla{SYMBOL}|(?<=»){_BRACKET}"
)
_NOUNS = {
    r"matri(?:x|ces)|operators?|tensors?|hessian|jacobian|linear maps?|permutations?": Kind.MATRIX,
    r"rotations?|reflections?|(?:markov|transition) kernels?|layers|projectors?": Kind.MATRIX,
    r"(?:semi-?)?definite|psd|hermitian|self-adjoint|invertible|diagonal|linear$": Kind.MATRIX,
    r"vectors?": Kind.VECTOR,
    r"\w+ set|sets|subsets?|class(?:es)?|(?:sub)?spaces?|bod(?:y|ies)|cones?|balls?": Kind.SET,
    r"complex(?: numbers?)?": Kind.COMPLEX,
    r"random(?: variables?)?|stopping times?": Kind.RANDOM,
    r"functions?": Kind.FUNCTION,
    r"reals?|numbers?|scalars?|integers?|constants?": Kind.NUMBER,
}
_NOUN = re.compile(rf"\b(?:{'|'.join(f'({each})' for each in _NOUNS)})(?=$|,| (?:#|\w+ing\b|\w+ed\b|\())")
_EUCLIDEAN = re.compile(
    r"euclid|hilbert|rkhs|frobenius|inner.product|(?:l\s*[_^]\s*\{?|\$)2\}?\s*\$[ -]*norm|\|\s*_\s*\{?2",
    re.IGNORECASE,
)
# How the definition of the Euclidean norm starts.
_USUAL = re.compile(
    rf"(?:\\sqrt\{{|\()?(?:\\sum[^|]*\|?{SYMBOL}\|?\^2|\\langle"
    rf"|{SYMBOL}{_TRANSPOSE}«[a-z]|\\\|{SYMBOL}\\\|_\{{?2)"
)
_OTHER_NORM = re.compile(
    r"banach|normed|non-?euclid|not (?:\w+ ){0,3}euclid"
    r"|\b(?:any|arbitrary|general|generic|some|dual) norms?\b",
    re.IGNORECASE,
)
_NAMED_NORM = re.compile(
    r"(?:\b(?:sup|supremum|max|maximum|uniform)|#\d+)[ -]*norms?\b|norms? (?:is|are) (?:the )?#"
)
_NORM_DEFINED = re.compile(
    rf"(?:^|[$,]|\\quad)\\\|({SYMBOL})\\\|(?:\^2)?(?:_\{{?(1|2|\\infty)\}}?)?(?:\^2)?:?="
    rf"((?:[^=<>${{]|{BRACED})*)"
)
_HIDING = {
    Hidden.LOGARITHMS: r"(?:hid|suppress|ignor|omit|up to).*log",
    Hidden.ABSOLUTE_CONSTANTS: r"absolute|universal|numerical",
}
_APPLIED = re.compile(rf"({SYMBOL})\((?:{SYMBOL}|\\cdot|[^(),]*,[^()]*)\)")
_OTHER_BASE = re.compile(
    r"\blog(?:arithm)?s?\b.*\bbase[ -]\$?(?:2|two|10|ten)\b|\b(?:binary|base.\$?2\$?) log"
)


def _weighs_otherwise(subscript: str, symbol: str, value: str) -> bool:
    """Whether that definition of a norm of the symbol is not the usual one."""
    if f"«{symbols_in(symbol)[0].name}:" not in value or re.search(r"\\\|(?!_)[^|]*\\\|(?!_)", value):
        return False
    if subscript:
        return bool(re.search(r"\\(?:frac\{?1|int|bbE)", value))
    return not _USUAL.match(value)


@dataclass
class Clues:
    """Those of one part of a manuscript. `norms` tells, by subscript, whether a norm is the usual one."""

    kinds: dict[str, dict[Clue, None]] = field(default_factory=dict)
    norms: dict[str, bool] = field(default_factory=dict)
    specified: set[str] = field(default_factory=set)
    other_base: bool = False
    hidden: set[Hidden] = field(default_factory=set)
    called: set[str] = field(default_factory=set)

    def _note(self, found: Sequence[Symbol], kind: Kind | None, weight: Weight) -> None:
        for name, indices in found:
            own = kind or (Kind.MATRIX if name[0].isupper() else Kind.VECTOR)
            self.kinds.setdefault(family(name), {})[Clue(own, indices, weight)] = None

    def _measured(self, inside: str, subscript: str) -> None:
        """The last factor of each term is a vector, and a capital before it a matrix."""
        if inside.count("(") != inside.count(")") or "psi" in subscript or "«L" in subscript:
            return
        for term in re.split(r"[-+,]", _SCALAR_PARTS.sub("", inside)):
            found = symbols_in(term)
            self._note([each for each in found[:-1] if each.name[0].isupper()], Kind.MATRIX, Weight.USED)
            for last in found[-1:]:
                matrix = last.name[0].isupper() and (
                    family(last.name) in MATRIX_LETTERS or re.search(r"«F|op|\*", subscript)
                )
                self._note([last], Kind.MATRIX if matrix else Kind.VECTOR, Weight.USED)
                if "*" in subscript and not matrix:
                    self.norms[""] = False

    def formula(self, math: str, *, stated: bool) -> None:
        """It is `stated` in the text or in a directive, and not displayed."""
        bones = skeleton(math)
        for pattern, kind, weight in _PATTERNS:
            self._note(symbols_in("".join(pattern.findall(bones))), kind, weight)
        for pattern, weight in _NUMBERS if stated else ():
            self._note(symbols_in("".join(pattern.findall(bones))), Kind.NUMBER, weight)
        self.called |= {each.name for each in symbols_in("".join(_APPLIED.findall(bones))) if stated}
        for found in _OF_MATRIX.finditer(bones):
            inside = symbols_in(_SCALAR_PARTS.sub("", found[1] or found[2]))
            self._note([each for each in inside if each.name[0].isupper()], Kind.MATRIX, Weight.DECLARED)
        for inside, subscript, paired in _MEASURED.findall(bones):
            self._measured(inside or paired, subscript)
        for symbol, subscript, value in _NORM_DEFINED.findall(bones):
            if _weighs_otherwise(subscript, symbol, value):
                self.norms[subscript] = False
        if found_set := re.match(rf"({CAPITAL})(?::?=|\\subset(?:eq)?(?![a-z]|\\bbR))", bones):
            self.specified.add(symbols_in(found_set[1])[0].name)

    def _norms_in_words(self, sentence: str, words: str) -> None:
        formulas = [skeleton(each) for each in formulas_in(sentence)]
        bare = [each for each in formulas if re.match(rf"\\\|(?:\\cdot|\.|{SYMBOL})\\\|(?:$|:?=)", each)]
        euclidean = _EUCLIDEAN.search(sentence)
        introduced = any("«" not in each for each in bare) or (
            bare and re.search(r"\b(?:denot|writ|stand|mean|(?:is|be) (?:the|an?) (?:\S+ )?norm)", words)
        )
        named = _NAMED_NORM.search(words) and not any(r"\|_" in each for each in formulas)
        if _OTHER_NORM.search(words) or (not euclidean and (introduced or named)):
            self.norms[""] = False
        elif euclidean and (bare or re.search(r"\bnorms\b", words)):
            self.norms.setdefault("", True)

    def sentence(self, sentence: str) -> None:
        for math in formulas_in(sentence):
            self.formula(math, stated=True)
        for each in descriptions(sentence):
            if found := _NOUN.search(each.head):
                kind = list(_NOUNS.values())[(found.lastindex or 1) - 1]
                named = [x for x in each.symbols if kind != Kind.SET or x.name[0].isupper()]
                self._note(named, kind, Weight.DECLARED)
            if re.search(r"\b(?:functions?|map|relu|activation|sigmoid|projection)$", each.head):
                self.called |= {x.name for x in each.symbols}
            sized = re.fullmatch(r"(?:an? )?#(\d+)", each.head)
            if re.search(r"\bgroup\b", each.words) or (sized and r"\times" in sentence):
                self._note(each.symbols, Kind.MATRIX, Weight.DECLARED)
            if each.is_predicate and not says_nothing(each):
                self.specified |= {x.name for x in each.symbols if x.name[0].isupper()}
        words = words_of(sentence).lower()
        if re.search(r"\b(?:matri(?:x|ces)|operators)\b", words):
            everywhere = re.search(r"capital|upper.?case", words) and "bold" not in words
            clue = Clue(Kind.VECTOR, 1, Weight.DECLARED if everywhere else Weight.USED)
            self.kinds.setdefault(ANY_CAPITAL, {})[clue] = None
        if "norm" in words or "banach" in words or "|" in sentence or "Vert" in sentence:
            self._norms_in_words(sentence, words)
        if re.search(r"lesssim|\bO\s*\}?\s*(?:\\left\s*)?\(", sentence) and "tilde" not in sentence:
            self.hidden |= {each for each, pattern in _HIDING.items() if re.search(pattern, words)}
        if "log" in sentence and not re.search(r"\\log\s*_|\\lg", sentence):
            self.other_base |= bool(_OTHER_BASE.search(sentence.lower()))


def _nearest(name: str, indices: int, around: Sequence[Clues]) -> Kind | None:
    """The weightiest clue; of those, the innermost; of those, the last."""
    found = [x for each in around for x in each.kinds.get(name, ()) if x.reaches(indices)]
    return max(reversed(found), key=lambda clue: clue.weight).kind if found else None


class Survey:
    """The clues of the whole manuscript. They count wherever the parts around a link have none."""

    def __init__(self, parts: Sequence[Clues]) -> None:
        self.whole = Clues()
        self._known: dict[tuple[tuple[int, ...], bool, bool], Notation] = {}
        for part in parts:
            for name, clues in part.kinds.items():
                unlike = (Kind.MATRIX, Kind.VECTOR, Kind.SET, Kind.FUNCTION)
                kept = (x for x in clues if x.kind in unlike and (name != ANY_CAPITAL or x.weight))
                self.whole.kinds.setdefault(name, {}).update(dict.fromkeys(kept))
            self.whole.norms |= {kind: usual for kind, usual in part.norms.items() if not usual}
            self.whole.specified |= part.specified
            self.whole.hidden |= part.hidden
            self.whole.other_base |= part.other_base

    def _kinds(self, around: Sequence[Clues], dotted: bool) -> Iterator[tuple[tuple[str, int], Kind]]:
        for name in sorted(self.whole.kinds):
            for indices in range(MOST_INDICES + 1):
                far = _nearest(name, indices, [self.whole])
                # Two vectors side by side mean nothing, so their letters have another use here.
                far = None if far == Kind.VECTOR and name[0].islower() and not dotted else far
                if kind := _nearest(name, indices, around) or far:
                    yield (name, indices), kind

    def notation(self, around: Sequence[Clues], source: str) -> Notation:
        """`around` has the parts that a link stands in, outermost first, and `source` is its LaTeX."""
        dotted, logged = r"\cdot " in source, bool(re.search(r"\\log(?!\s*_)", source))
        if (key := (tuple(map(id, around)), dotted, logged)) not in self._known:
            norms = dict(self.whole.norms)
            for each in around:
                norms |= each.norms
            self._known[key] = Notation(
                dict(self._kinds(around, dotted)),
                frozenset(kind for kind, usual in norms.items() if not usual),
                frozenset(self.whole.specified),
                logged and self.whole.other_base,
                frozenset(self.whole.hidden),
            )
        return self._known[key]
