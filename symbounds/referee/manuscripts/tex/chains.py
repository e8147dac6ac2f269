"""Rows joined into chains, with their conditions set apart and their remarks dropped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.referee.manuscripts.tex.lexing import Place
from symbounds.referee.manuscripts.tex.outline import Directive, Display
from symbounds.referee.manuscripts.tex.rows import Piece, Row, rows_of
from symbounds.referee.manuscripts.text.skeletons import BRACED, as_prose

_OPERATOR = r"(?:[-+/]|\\(?:cdot|times|vee|wedge)(?![a-z]))"
_SYMBOL = r"\s*(?:\\?[A-Za-z]+)\s*(?:_\s*(?:\w|\{[^{}]*\}))?\s*"
_LETTERS = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_CONDITION = re.compile(
    r"\(?\s*(?:for(?: all| every| any| each)?|if|when(?:ever)?|provided(?: that)?|as long as"
    r"|where|with)\b\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_UNIVERSAL = re.compile(r"\(?\s*for (?:all|every|any|each)\b", re.IGNORECASE)
_BRACE = re.compile(rf"\\(?:under|over)brace\s*({BRACED})\s*[_^]\s*(?=\{{\s*(?:[<>=]|\\[lg]e))({BRACED})")
_NEW_STATEMENT = re.compile(r"[,;\s]*(?:and|while|whereas)[,\s]*")
_CONSEQUENCE = re.compile(
    r"[,;\s]*(?:and )?(?:so(?: that)?|hence|thus|therefore|whence|then|only if|i\.e\.)[,\s]*"
)
# A remark of this kind limits the claim in a way that is not read.
_QUALIFIES = re.compile(
    r"\b(?:w\.? ?p|w\.?h\.?p|probability|some|large|small|event|or|s\.t|such|subject)\b|^as\b"
)


Segment = tuple[list[Piece], list[Piece]]


@dataclass(frozen=True)
class Sign:
    """`directives` are those of its row."""

    text: str
    checked: bool
    place: Place
    label: str
    directives: list[Directive]


class Condition(NamedTuple):
    """It is `universal` if it says "for all"."""

    text: str
    universal: bool = False


@dataclass
class Chain:
    """`doubt` names something that may limit the claim and was not read.

    `joint` is the implication, if any, that stands before it. `remarks` are prose. It is `beside` the chain
    before it if only a comma or a space stands between them.
    """

    sides: list[str] = field(default_factory=lambda: [""])
    signs: list[Sign] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    beside: bool = False
    doubt: str = ""
    joint: str = ""


def _written(pieces: Sequence[Piece]) -> str:
    def text(piece: Piece) -> str:
        if piece.kind == "prose":
            # Mathematics in the words, as in \text{for $x > 0$}.
            words = re.split(r"\$|\\[()]", piece.text.rstrip(".) "))
            return " ".join(each if i % 2 else _joining(each) for i, each in enumerate(words))
        return "" if piece.kind == "column" else piece.text

    return " ".join(map(text, pieces)).strip(" .,;")


def _joining(words: str) -> str:
    plain = words.strip(" ,")
    if re.fullmatch(r"(?:and ?)?(?:for ?)?(?:all|every|any|each)?", plain):
        return r"\quad" if words.strip() else ""
    return rf"\text{{{plain}}}"


def _segments(row: Row) -> Iterator[Segment]:
    """Each with the gaps before it. Prose starts a segment, and a sign carries a formula across a gap."""
    gaps: list[Piece] = []
    pending: list[Piece] = []
    segment: list[Piece] = []
    columns = 0
    for piece in row.pieces:
        columns += piece.kind == "column"
        if piece.kind == "gap" or (piece.kind == "column" and columns > 1 + row.loose):
            pending.append(piece)
            continue
        if piece.kind == "column":
            continue
        comma = any(each.text in (",", ";", ":") for each in pending)
        carried = not comma and (_goes_on(piece) or (bool(segment) and _is_open(segment[-1])))
        apart = piece.kind not in ("math", "sign", "other") or (pending and not carried)
        if segment and (apart or segment[-1].kind not in ("math", "sign", "other")):
            yield gaps, segment
            segment = []
        gaps = gaps if segment else pending
        segment.append(piece)
        pending = []
    if segment:
        yield gaps, segment


def _goes_on(piece: Piece) -> bool:
    return piece.kind in ("sign", "other") or (
        piece.kind == "math" and bool(re.match(rf"\s*{_OPERATOR}", piece.text))
    )


def _is_open(piece: Piece) -> bool:
    return piece.kind in ("sign", "other") or (
        piece.kind == "math" and bool(re.search(rf"(?<![_^]){_OPERATOR}\s*$", piece.text))
    )


def _relates(pieces: Sequence[Piece]) -> bool:
    return any(piece.kind in ("sign", "other") for piece in pieces)


def _is_range(pieces: Sequence[Piece], chain: Chain) -> bool:
    """Whether what follows the chain only bounds one of its symbols, as the x > 0 of `f(x) < 1, x > 0`."""
    sides = [piece.text.strip(" .") for piece in pieces if piece.kind == "math"]
    subject = sides[len(sides) == 3 and len(sides[0]) <= 3] if sides else ""
    itself_a_range = re.fullmatch(_SYMBOL, chain.sides[0]) and len(chain.signs) == 1
    equation = any(piece.text in ("=", ":=") for piece in pieces)
    if not re.fullmatch(_SYMBOL, subject) or (itself_a_range and equation and chain.signs[0].text in ":="):
        return False
    letter = _LETTERS.findall(subject)[0]
    mentions = sum(_LETTERS.findall(side).count(letter) for side in sides)
    return mentions == 1 and any(letter in _LETTERS.findall(side) for side in chain.sides)


class _Joiner:
    def __init__(self, environment: str) -> None:
        self.chains, self.environment = [Chain()], environment
        self.ended = False

    def start(self, joint: str = "") -> None:
        if self.chains[-1].signs or self.chains[-1].sides[0]:
            self.chains.append(Chain())
        self.chains[-1].joint = joint or self.chains[-1].joint

    def extend(self, pieces: Sequence[Piece], row: Row) -> None:
        chain = self.chains[-1]
        for piece in pieces:
            if piece.kind == "math":
                chain.sides[-1] += piece.text
            elif chain.signs and chain.signs[-1].text == piece.text and not chain.sides[-1].strip("\\ "):
                # The sign is repeated after a line break.
                continue
            else:
                chain.signs.append(
                    Sign(piece.text, piece.kind == "sign", piece.place, row.label, row.directives)
                )
                chain.sides.append("")

    def begins_statement(self, pieces: Sequence[Piece], row: Row) -> bool:
        """Of the first segment of a row."""
        chain = self.chains[-1]
        unfinished = not chain.sides[-1].strip() or _is_open(Piece("math", chain.sides[-1], pieces[0].place))
        if pieces[0].kind != "math" or unfinished or not chain.signs:
            return False
        if not _goes_on(pieces[0]):
            return _relates(pieces) or self.ended
        # Only a minus sign can start either a statement or its continuation.
        indented = row.pieces[0].kind != "math" or self.environment == "multline"
        return pieces[0].text.lstrip()[0] == "-" and _relates(pieces) and (self.ended or not indented)

    def remark(self, words: str, rest: list[Piece]) -> None:
        chain = self.chains[-1]
        if _QUALIFIES.search(words.lower().lstrip("( ")):
            chain.doubt = f"the words {words.strip()!r:.60} may limit it"
        elif found := _CONDITION.fullmatch(words):
            text = _written([rest[0]._replace(text=found[1]), *rest[1:]])
            chain.conditions.append(Condition(text, bool(_UNIVERSAL.match(words))))
        else:
            shown = (each for each in rest if each.kind != "column")
            chain.remarks.append(
                as_prose(" ".join(rf"\text{{ {x.text} }}" if x.kind == "prose" else x.text for x in shown))
            )

    def quantifier(self, segments: list[Segment]) -> list[Segment]:
        """What is left of a row once a leading "for all x > 0" is taken off."""
        first = segments[0][1][0] if segments else None
        if not first or first.kind != "prose" or not _UNIVERSAL.match(first.text):
            return segments
        starts = [
            k
            for k, (gaps, pieces) in enumerate(segments)
            if k and pieces[0].kind == "math" and (gaps or "$" in first.text)
        ]
        marked = [k for k in starts if any(gap.text == ":" for gap in segments[k][0])]
        cut = (marked or [k for k in starts if _relates(segments[k][1])][-1:] or [0])[0]
        if not cut or self.chains[-1].signs:
            return segments
        self.remark(first.text, [each for segment in segments[:cut] for part in segment for each in part])
        return segments[cut:]

    def row(self, row: Row) -> None:
        segments = self.quantifier(list(_segments(row)))
        for position, (gaps, pieces) in enumerate(segments):
            first, chain = pieces[0], self.chains[-1]
            rest = [*pieces, *(each for more in segments[position + 1 :] for part in more for each in part)]
            if first.kind in ("implies", "iff", "follows"):
                self.start(first.kind)
            elif first.kind == "prose":
                after = [each for each in rest[1:] if each.kind != "column"]
                following = bool(after) and after[0].kind in ("sign", "other") and not position
                if _NEW_STATEMENT.fullmatch(first.text):
                    self.start()
                elif first.text.strip(" ,") in ("iff", "if and only if"):
                    self.start("iff")
                elif _CONSEQUENCE.fullmatch(first.text):
                    self.start("implies")
                elif chain.signs and chain.sides[-1].strip() and not following:
                    return self.remark(first.text, rest)
                elif following or chain.signs:
                    self.words_as_side(first.text, bool(following))
                else:
                    chain.doubt = f"the words {first.text.strip()!r:.60} may limit it"
            elif not position or not (chain.signs or chain.sides[0]) or not gaps:
                if not position and self.begins_statement(pieces, row):
                    self.start()
                elif not position and chain.sides[-1].strip():
                    chain.sides[-1] += " \\\\ "
                self.extend(pieces, row)
            elif not chain.signs:
                self.extend([Piece("math", f" {gaps[0].text.strip('&') or ','} ", first.place), *pieces], row)
            elif not _relates(pieces) and re.fullmatch(r"\s*[(\[].*[)\]][\s.]*", first.text, re.DOTALL):
                if not self.bracketed_remark(first, gaps):
                    self.extend([first._replace(text=rf" \quad {first.text}")], row)
            elif not _relates(pieces) and not _relates(rest):
                self.extend(
                    [first._replace(text=rf" \quad {first.text}")] * bool(first.text.strip(" .")), row
                )
            elif not _relates(pieces) or _is_range(pieces, chain):
                return chain.conditions.append(Condition(_written(rest)))
            else:
                self.start()
                self.chains[-1].beside = True
                self.extend(pieces, row)
        return None

    def words_as_side(self, words: str, new: bool) -> None:
        """A few words before a sign name a quantity."""
        if new:
            self.start()
        named = re.fullmatch(r"[A-Za-z]+(?: [A-Za-z]+){0,2}", words) and new
        self.chains[-1].sides[-1] += (
            rf"\mathrm{{{words.title().replace(' ', '')}}}" if named else rf"\text{{{words}}}"
        )

    def bracketed_remark(self, piece: Piece, gaps: list[Piece]) -> bool:
        """Such as (by Jensen), (x > 0) or (3.1); but (a + b) may be a factor."""
        inside = piece.text.strip(" .")[1:-1]
        if re.search(r"\\(?:text|mbox|mathrm|eqref|ref|because)|^[\w\s.*]+$", inside):
            self.chains[-1].remarks.append(as_prose(inside))
            return True
        if re.search(r"[<>=]|\\(?:[lgn]eq?|in|forall)(?![a-z])", inside):
            self.chains[-1].conditions.append(Condition(inside.replace(r"\forall", ""), r"\forall" in inside))
            return True
        return any(gap.kind == "column" for gap in gaps)


def _unpunctuated(side: str) -> str:
    """Without a final full stop, and the line breaks around it."""
    backwards = " ".join(side.split())[::-1]
    return re.sub(r"^(?: |\\\\)*(?:\.(?! thgir\\)(?: |\\\\)*)?", "", backwards)[::-1]


def chains_of(display: Display) -> tuple[list[Chain], list[Directive]]:
    """The chains that have a sign, and the directives of the display that belong to no sign's row."""
    joiner = _Joiner(display.environment)
    waiting: list[Directive] = []
    for row in rows_of(display):
        waiting += row.directives
        if _relates(row.pieces):
            row.directives, waiting = waiting, []
        joiner.row(row)
        joiner.chains[-1].remarks += row.remarks
        ends = [piece.text.strip() for piece in row.pieces if piece.kind != "column"]
        joiner.ended = ends[-1].endswith((",", ".", ";")) if ends else joiner.ended
    for chain in joiner.chains:
        if any(re.search(r"\b(?:w\.(?:h\.)?p|a\.s)\b", side) for side in chain.sides):
            chain.doubt = "it holds only with some probability"
        chain.remarks += [as_prose(a[1:-1] + b[1:-1]) for a, b in _BRACE.findall(" ".join(chain.sides))]
        chain.sides = list(map(_unpunctuated, chain.sides))
    return [chain for chain in joiner.chains if chain.signs], waiting
