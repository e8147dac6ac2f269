"""Source text to tokens that remember where they were written."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

# What has no meaning to TeX's own reader is passed over in runs, which is several times faster.
_ORDINARY = re.compile(r"[A-Za-z][A-Za-z ]*|\s+|#+[1-9]|[^\\%]")
_VERBATIM = re.compile(
    r"\\verb\*?([^A-Za-z\s*]).*?\1|\\(?:url|href)\{[^{}\n]*\}"
    r"|\\begin\s*\{((?:[vV]erbatim|lstlisting|minted|comment|filecontents)\*?)\}[\s\S]*?(?:\\end\s*\{\2\}|\Z)"
)
_INTERNAL_NAME = re.compile(r"\\[A-Za-z]*@[A-Za-z@]+")
_DIRECTIVE = re.compile(r"%*\s*symbounds\s*:\s*(.*?)\s*", re.IGNORECASE)


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """`kind` is macro, primitive (a macro that is not expanded), text, directive, footnote, begin or end."""

    kind: str
    text: str
    place: Place

    def means(self, text: str) -> bool:
        return self.text == text and self.kind in ("text", "macro", "primitive")

    @property
    def blank(self) -> bool:
        return self.kind == "text" and self.text.isspace()

    @property
    def source(self) -> str:
        if self.kind in ("begin", "end"):
            return f"\\{self.kind}{{{self.text}}}"
        if self.kind in ("directive", "footnote"):
            return ""
        return f"{self.text} " if self.kind != "text" and self.text[-1].isalpha() else self.text


def source_of(tokens: Iterable[Token]) -> str:
    return "".join(token.source for token in tokens)


def lex(text: str, start: Place) -> Iterator[Token]:
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state, position, place = walker.make_parsing_state(), 0, start
    while position < len(text):
        if found := _ORDINARY.match(text, position):
            end = found.end()
            yield Token("text", found[0], place)
        elif found := _VERBATIM.match(text, position):
            end = found.end()
        elif found := _INTERNAL_NAME.match(text, position):
            end = found.end()
            yield Token("macro", found[0], place)
        else:
            try:
                token = walker.get_token(position, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            end = token.pos + token.len
            if token.tok != "comment":
                yield Token("macro", "\\" + token.arg if token.tok == "macro" else token.arg, place)
            elif directive := _DIRECTIVE.fullmatch(token.arg):
                yield Token("directive", directive[1], place)
        if breaks := text.count("\n", position, end):
            place = Place(place.file, place.line + breaks)
        position = end


class Stream:
    """Tokens that are still to be read, with TeX's ways of taking an argument."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self.left = list(tokens)[::-1]

    def push(self, tokens: list[Token]) -> None:
        self.left += tokens[::-1]

    def peek(self) -> Token | None:
        """The next token that is not a space. Spaces become one token, so that none is passed twice."""
        while len(self.left) > 1 and self.left[-1].blank and self.left[-2].blank:
            first, second = self.left.pop(), self.left.pop()
            self.left.append(
                first._replace(text="\n" * min((first.text + second.text).count("\n"), 2) or " ")
            )
        return next((token for token in reversed(self.left) if not token.blank), None)

    def single(self) -> list[Token]:
        """The next command or character after any spaces; nothing at the end."""
        while self.left and self.left[-1].blank:
            self.left.pop()
        if not self.left:
            return []
        token = self.left.pop()
        if token.kind == "text" and token.text[0].isalpha() and len(token.text) > 1:
            self.left.append(token._replace(text=token.text[1:]))
            token = token._replace(text=token.text[0])
        return [token]

    def take(self, text: str) -> bool:
        return (token := self.peek()) is not None and token.means(text) and bool(self.single())

    def until(self, closing: str) -> list[Token]:
        """Up to that token outside braces, which is dropped."""
        taken: list[Token] = []
        depth = 0
        while self.left and not ((token := self.left.pop()).means(closing) and depth <= 0):
            depth += token.means("{") - token.means("}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        if self.take("{"):
            return self.until("}")
        return [] if (token := self.peek()) is None or token.means("}") else self.single()

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def word(self) -> str:
        return source_of(self.argument()).strip()
