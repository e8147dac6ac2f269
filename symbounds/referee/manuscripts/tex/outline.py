"""The stream of tokens as what matters to an audit: scopes, directives, prose and displays."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbounds.referee.manuscripts.tex.lexing import Place, Stream, Token, source_of

_DISPLAYS = re.compile(
    r"(?:equation|align(?:at)?|flalign|gather|multline|(?:IEEE)?eqnarray|displaymath|dmath)\*?"
)
_LEVELS = {r"\part": 0, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4}
_DELIMITERS = {r"\[": r"\]", r"\equation": r"\endequation", r"\align": r"\endalign"}


@dataclass(frozen=True)
class Heading:
    level: int
    title: str


@dataclass(frozen=True)
class Opening:
    """`title` is what stands in square brackets after the name of the environment."""

    name: str
    title: str


@dataclass(frozen=True)
class Closing:
    name: str


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Directive:
    text: str
    place: Place


@dataclass(frozen=True)
class Prose:
    """Text between other events, with its mathematics between dollar signs."""

    text: str
    footnotes: tuple[str, ...]


@dataclass(frozen=True)
class Display:
    environment: str
    tokens: tuple[Token, ...]
    place: Place
    closed: bool


Event = Heading | Opening | Closing | Label | Directive | Prose | Display


def _display(first: Token, stream: Stream) -> Display:
    """A display that is never closed ends with its paragraph, so that the rest can be read."""
    taken: list[Token] = []
    name = first.text.rstrip("*") if first.kind == "begin" else "equation"
    if name in ("alignat", "IEEEeqnarray"):
        stream.argument()
    while stream.left:
        token = stream.left.pop()
        if first.kind == "begin":
            done = token.kind == "end" and token.text == first.text
        elif first.text == "$":
            done = token.means("$") and bool(stream.left) and stream.left[-1].means("$") and stream.take("$")
        else:
            done = token.means(_DELIMITERS[first.text])
        if done:
            return Display(name, tuple(taken), first.place, True)
        if (token.kind == "begin" and _DISPLAYS.fullmatch(token.text)) or token.means(r"\["):
            stream.push([token])
            break
        taken.append(token)
    end = next((i for i, token in enumerate(taken) if token.text.count("\n") > 1 or token.kind == "end"), 0)
    stream.push(taken[end:])
    return Display(name, tuple(taken[:end]), first.place, False)


def _event(token: Token, stream: Stream, inline: bool) -> Event | None:
    doubled = token.means("$") and not inline and bool(stream.left) and stream.left[-1].means("$")
    if token.kind == "directive":
        return Directive(token.text, token.place)
    if token.kind == "end":
        return Closing(token.text)
    if token.kind == "begin" and not _DISPLAYS.fullmatch(token.text):
        return Opening(token.text, "" if inline else " ".join(source_of(stream.optional() or ()).split()))
    if token.kind == "begin" or token.text in _DELIMITERS or (doubled and stream.take("$")):
        return _display(token, stream)
    if token.text in _LEVELS:
        stream.take("*")
        stream.optional()
        return Heading(_LEVELS[token.text], " ".join(stream.word().split()))
    return Label(stream.word()) if token.text == r"\label" else None


def _prose(tokens: list[Token]) -> Prose:
    return Prose(source_of(tokens), tuple(each.text for each in tokens if each.kind == "footnote"))


def outline(tokens: Iterable[Token]) -> Iterator[Event]:
    stream, inline, documents = Stream(tokens), False, 0
    prose: list[Token] = []
    while stream.left:
        token = stream.left.pop()
        if token.means(r"\(") or token.means(r"\)") or token[:2] in (("begin", "math"), ("end", "math")):
            token = Token("text", "$", token.place)
            event = None
        else:
            event = _event(token, stream, inline)
        if event is None:
            inline = (inline != token.means("$")) and token.text.count("\n") < 2
            prose.append(token)
            continue
        if prose:
            yield _prose(prose)
        prose, inline = [], inline and isinstance(event, Opening | Closing)
        if isinstance(event, Opening | Closing) and event.name == "document":
            documents += 1 if isinstance(event, Opening) else -1
            if documents <= 0:
                return
        else:
            yield event
    if prose:
        yield _prose(prose)
