"""The commands that define macros, and what a macro stands for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symbounds.referee.manuscripts.tex.lexing import Place, Stream, Token, lex, source_of

# A body with one of these is a program, which only TeX can run.
_PROGRAM = re.compile(
    r"\\(?:if(?!f$|mmode|false|true).*|@if(?!star).*|expandafter|csname|futurelet|loop|@for|foreach|IfNo.*|IfB.*)"
)


@dataclass(frozen=True)
class Parameter:
    """Taken in braces, or else up to `closing`. It is optional if it has a `default`."""

    closing: str = ""
    default: tuple[Token, ...] | None = None


@dataclass(frozen=True)
class Macro:
    """`opening` is what must follow the name. A `sized` one accepts a star or a size, as delimiters do."""

    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    opening: tuple[str, ...] = ()
    sized: bool = False

    @property
    def is_program(self) -> bool:
        return any(token.kind == "macro" and _PROGRAM.fullmatch(token.text) for token in self.body)

    def expand(self, stream: Stream, place: Place) -> list[Token]:
        """The body is placed at the call; the arguments keep their own lines."""
        if self.sized and not stream.take("*"):
            stream.optional()
        for text in self.opening:
            stream.take(text)
        arguments = [list(self._argument(each, stream, place)) for each in self.parameters]
        result: list[Token] = []
        for kind, text, _ in self.body:
            if kind == "text" and text.startswith("##"):
                result.append(Token(kind, text[1:], place))
            elif kind == "text" and text[0] == "#" and 0 < int(text[1:] or 0) <= len(arguments):
                result += arguments[int(text[1:]) - 1]
            else:
                result.append(Token(kind, text, place))
        return result

    def _argument(self, parameter: Parameter, stream: Stream, place: Place) -> Iterator[Token]:
        if parameter.default is None:
            yield from stream.until(parameter.closing) if parameter.closing else stream.argument()
        elif (given := stream.optional()) is None:
            yield from (token._replace(place=place) for token in parameter.default)
        else:
            yield from given


Definitions = dict[str, Macro]


def tokens(text: str) -> tuple[Token, ...]:
    return tuple(lex(text, Place("", 0)))


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    count, default = source_of(stream.optional() or ()).strip(), stream.optional()
    first = Parameter(default=None if default is None else tuple(default))
    return (first, *[Parameter()] * 8)[: int(count) if count.isdecimal() else 0]


def _command(stream: Stream) -> Definitions:
    stream.take("*")
    name, parameters = stream.word(), _parameters(stream)
    return {name: Macro(tuple(stream.argument()), parameters)}


def _document_command(stream: Stream) -> Definitions:
    name, signature, body = stream.word(), stream.word(), stream.argument()
    if not re.fullmatch(r"(?:\s|m|O\{[^{}]*\})*", signature):
        return {}
    kinds = re.finditer(r"m|O\{([^{}]*)\}", signature)
    parameters = (Parameter(default=None if each[1] is None else tokens(each[1])) for each in kinds)
    return {name: Macro(tuple(body), tuple(parameters))}


def _def(stream: Stream) -> Definitions:
    name = source_of(stream.single()).strip()
    opening: list[str] = []
    parameters: list[Parameter] = []
    for token in stream.until("{"):
        if token.text[0] == "#":
            parameters.append(Parameter())
        elif parameters and not token.blank:
            parameters[-1] = Parameter(token.text)
        elif not token.blank:
            opening.append(token.text)
    return {name: Macro(tuple(stream.until("}")), tuple(parameters), tuple(opening))}


def _operator(stream: Stream) -> Definitions:
    stream.take("*")
    name = stream.word()
    return {name: Macro((*tokens(r"\operatorname{"), *stream.argument(), *tokens("}")))}


def _delimiters(stream: Stream) -> Definitions:
    return _fenced(stream.word(), (Parameter(),), stream.argument(), stream.argument(), [*tokens("#1")])


def _delimiters_with_body(stream: Stream) -> Definitions:
    return _fenced(
        stream.word(), _parameters(stream), stream.argument(), stream.argument(), stream.argument()
    )


def _fenced(
    name: str, parameters: tuple[Parameter, ...], left: list[Token], right: list[Token], inside: list[Token]
) -> Definitions:
    body = (*tokens(r"\left"), *left, *inside, *tokens(r"\right"), *right)
    return {name: Macro(body, parameters, sized=True)}


def _environment(stream: Stream) -> Definitions:
    stream.take("*")
    name, parameters = stream.word(), _parameters(stream)
    return {
        f"begin {name}": Macro(tuple(stream.argument()), parameters),
        f"end {name}": Macro(tuple(stream.argument())),
    }


DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    f"\\{name}": read
    for read, names in {
        _command: "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd",
        _document_command: "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand",
        _def: "def gdef edef xdef",
        _operator: "DeclareMathOperator",
        _delimiters: "DeclarePairedDelimiter",
        _delimiters_with_body: "DeclarePairedDelimiterX",
        _environment: "newenvironment renewenvironment",
    }.items()
    for name in names.split()
}

# The commands of LaTeX and its common packages that only affect the look. An author may redefine them.
PREDEFINED = (
    r"\def\ensuremath#1{#1}\def\xspace{}\def\protect{}\def\relax{}\def\delimsize{}\def\qedhere{}\def\qed{}"
    r"\def\hfill{}\def\medskip{}\def\smallskip{}\def\noindent{}\def\footnotemark{}"
    r"\newcommand\displaybreak[1][]{}\def\allowdisplaybreaks{}\newcommand\MoveEqLeft[1][]{}"
    r"\def\lefteqn#1{#1}\def\shoveleft#1{#1}\def\shoveright#1{#1}\def\mathclap#1{#1}\def\boxed#1{#1}"
    r"\def\mathrel#1{#1}\def\mathbin#1{#1}\def\textcolor#1#2{#2}\def\small{}\def\footnotesize{}"
    r"\def\vcentcolon{:}\def\coloneq{:=}\def\eqqcolon{=:}\def\doteq{:=}\def\triangleq{:=}\def\coloneqq{:=}"
    r"\def\intercal{\top}\def\hbox#1{\text{#1}}\def\emph#1{\textit{#1}}\def\textbf#1{\text{#1}}"
)
