"""Prose as sentences: their formulas, what they call their symbols, and how they bring in a display."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.formulas import Relation
from symbounds.referee.manuscripts.language.quantities import symbols
from symbounds.referee.manuscripts.text.skeletons import SYMBOL, Symbol, skeleton, symbols_in

HYPOTHESIS = "the text makes it a hypothesis; mark it with assume"
_SUPPOSING = re.compile(
    r"\b(?:iff?|suppose|supposing|assume|assuming|provided|whenever|when|once|as (?:long|soon) as|such that"
    r"|unless|subject to|either|for which|in case|setting|\$ with"
    r"|(?:conditions?|constraints?|requirements?|assumptions?|regime)(?: \w+){0,4})"
    r"(?: that)?[\s:]*$",
    re.IGNORECASE,
)
_SUPPOSING_FOR_NOW = re.compile(r"\b(?:iff?|when|whenever|unless)[\s:]*$", re.IGNORECASE)
_CONCLUDING = re.compile(
    r"\b(?:then|have|get|obtain|giv(?:es?|ing)|follows|yields?|impl(?:y|ies)|shows?)\b", re.IGNORECASE
)
# The display is a condition to be met, or an equation to be solved.
_DEMANDING = re.compile(
    r"\b(?:suppose|assume|choos\w+|chosen|pick\w*|select\w*|let|fix|take|taking)\b(?:(?!\bthen\b).)*"
    r"\b(?:(?:so|enough|large|small) that|satisf\w+|solution (?:of|to)|root of)[\s:,]*$"
    r"|\b(?:suppose|assume)\b(?:(?!\b(?:then|have|get|obtain|gives|follows)\b).)*$"
    r"|(?<!also )(?<!shall )\b(?:suffices|need|require|want|ensure|impose|demand)s?"
    r"(?: that| to have)?[\s:,]*$"
    r"|\bsolving\b|\b(?:derivative|gradient)\b.*\b(?:to \$?(?:zero|0)|vanishes)",
    re.IGNORECASE | re.DOTALL,
)
_SOME_VALUES = re.compile(
    r"(?:large|small) enough|sufficiently (?:large|small)|for (?:all )?(?:large|small)\b"
    r"|(?:opt|min|max)imi[sz]ing|\btuning|\beventually\b|all but finitely",
    re.IGNORECASE,
)
# A range or a comparison whose subject is no symbol, so that no counterexample can be held to it.
_UNATTACHED = re.compile(
    r"(?:^|, |[a-z]{2} )(?:on|over) (?:the (?:interval|range) )?\$\s*(?:\\left\s*)?[\[(\]][^$]*,"
    r"|unit interval|\b(?:since|because|as|when(?:ever)?|if|provided|suppose|assume)\b"
    r"(?:(?!probability)[^$,]){0,100}"
    r"\b(?:at (?:least|most)|than|beyond|exceed\w*|(?:is|are|stays?) (?:below|above))\b"
    r"|\b(?:never|not) (?:\w+ )?(?:beyond|above|below)\b|\w regime,",
    re.IGNORECASE,
)
_HALF_TYPED = re.compile(r"\s*(?:[<>≤≥]|\\[lg]eq?(?![a-z]))")
_LIKELY = re.compile(
    r"with (?:\w+ )?probability|on (?:the|this|that) (?:\w+ )?event|w\.h?\.?p\b", re.IGNORECASE
)
_ALIKE = re.compile(r"identically|same (?:law|distribution)|\bcopy\b|symmetr|exchangeab", re.IGNORECASE)
_SAMPLED = re.compile(r"[LMRSU-Z]|(?:[xyz]|xi)$|.*_(?:hat|bar)")
_END = re.compile(r"(?<=[.?])(?<!i\.e\.)(?<!e\.g\.)(?<!i\.d\.)\s+(?=[A-Z\\(])|\n\s*\n")
_LONGEST = 1_000
_STRETCH = re.compile(rf"\S.{{0,{_LONGEST}}}(?!\S)|\S{{1,{_LONGEST}}}")
# In these, each formula has become # and its number.
_LISTED = r"#\d+(?:(?:,? and |, )#\d+){0,9}"
_CALLED = re.compile(
    rf"(?P<subject>{_LISTED})(?=,? (?:to )?"
    r"(?:(?:be|is|are|denotes?|denoting|stands? for|has|have|as|forms?)\b"
    r"|(?=sums? |adds? up)|(?:for )?(?=an? |the ))"
    r"(?P<words>(?:(?!\band (?:let )?#|, (?:and )?#|, (?:and|but)\b"
    r"|\b(?:then|so|where|we|let|if)\b)[^.;:]){1,120}))"
)
_NAMED = re.compile(rf"(?P<words>(?:(?:[A-Za-z][\w-]{{0,30}}|#\d+-\w+) ){{1,4}})(?P<subject>{_LISTED})")
_PREPOSITION = re.compile(
    r"\b(?:of|in|on|at|to|by|for|from|with|that|which|whose|over|between|under|such|is|are|be|and|if|let|when)\b"
)
_SUBJECTS = re.compile(
    rf"(?:\\?[{{(])?((?:{SYMBOL}(?:\^\d)?(?:,|\\dots)*)+)(?:$|[=<>:)]|\\(?:\}}|in|[lg]e|sim|subset))"
)


def sentences(text: str) -> list[str]:
    """A full stop in a formula ends none, and one that is longer than any real sentence is cut."""
    found: list[str] = []
    for whole in _END.split(text):
        for part in _STRETCH.findall(" ".join(whole.split())):
            if found and found[-1].count("$") % 2 and len(found[-1]) < 2 * _LONGEST:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def formulas_in(sentence: str) -> list[str]:
    return sentence.split("$")[1::2]


def words_of(sentence: str) -> str:
    """With # and a number for each formula."""
    parts = re.sub(r"\\(?:text\w*|em|it|item)\b|[{}#]", "", sentence).replace("~", " ").split("$")
    return " ".join("".join(f"#{k // 2}" if k % 2 else part for k, part in enumerate(parts)).split())


class Description(NamedTuple):
    """`head` is `words` up to a preposition, and `others` has the symbols that stand in them."""

    symbols: list[Symbol]
    head: str
    words: str
    others: list[Symbol]
    is_predicate: bool


def descriptions(sentence: str) -> Iterator[Description]:
    """As in "let $A$ be a matrix", and in "the matrices $A$ and $B$"."""
    if not (formulas := formulas_in(sentence)):
        return

    def skeletons(words: str) -> list[str]:
        return [skeleton(formulas[int(k)]) for k in re.findall(r"#(\d+)", words) if int(k) < len(formulas)]

    text = words_of(sentence)
    for pattern in (_CALLED, _NAMED):
        for found in pattern.finditer(text):
            subjects = (_SUBJECTS.match(each) for each in skeletons(found["subject"]))
            named = [symbol for each in subjects if each for symbol in symbols_in(each[1])]
            words = found["words"].lower().strip()
            head = _PREPOSITION.split(words)[0 if pattern is _CALLED else -1].strip()
            # In "as $x < 1$, the sum is small", what follows the comma is not about x.
            clause = text[found.end() :].startswith(", the") and re.search(r" (?:is|are|has) ", words)
            if named and pattern is _CALLED and not clause:
                yield Description(named, head, words, symbols_in("".join(skeletons(words))), True)
            elif named and head and pattern is _NAMED:
                yield Description(named, head, head, [], False)


def _has_loose_sign(sentence: str) -> bool:
    """As in "for x < 1" and "for $x$ $< 1$"."""
    return bool(re.search("[<>≤≥]", words_of(sentence))) or any(map(_HALF_TYPED.match, formulas_in(sentence)))


@dataclass(frozen=True)
class Sentence:
    """The one that a display stands in."""

    before: str
    after: str

    @staticmethod
    def between(earlier: str, later: str) -> Sentence:
        start = re.split(r"\.\s+(?=[A-Z])", " ".join(earlier[-300:].split()))[-1]
        end = re.match(r"[a-z].*?(?:\.\s|$)", " ".join(later[:1000].split()))
        return Sentence(start, end[0] if end else "")

    @property
    def is_case(self) -> bool:
        """What the display says holds in this sentence only."""
        return bool(_SUPPOSING_FOR_NOW.search(self.before))

    @property
    def doubt(self) -> str:
        """Why no link of the display may be refuted."""
        supposing = _SUPPOSING.search(self.before)
        if (supposing and not _CONCLUDING.search(supposing[0])) or _DEMANDING.search(self.before):
            return HYPOTHESIS
        words = f"{self.before} {self.after}"
        limited = _SOME_VALUES.search(words) or _UNATTACHED.search(words) or _has_loose_sign(words)
        return "the text around it speaks of some values only" if limited else ""

    def justifies(self, relation: Relation | None) -> bool:
        """A step by concentration or by equality in law has a random quantity on one side only."""
        if relation is None:
            return False
        words = f"{self.before} {self.after}"
        averaged = any(part.op == "mean" for part in (relation.left - relation.right).walk())
        invoked = _LIKELY.search(words) or (averaged and _ALIKE.search(words))
        return bool(invoked) and any(map(_SAMPLED.match, symbols(relation.left) ^ symbols(relation.right)))
