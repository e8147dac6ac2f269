"""A manuscript as one stream of tokens: files put in place, macros written out, dead branches dropped."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from symbounds.errors import InputError
from symbounds.files import read_text_file
from symbounds.referee.manuscripts.tex.lexing import Place, Stream, Token, lex, source_of
from symbounds.referee.manuscripts.tex.macros import DEFINERS, PREDEFINED, Definitions, Macro

# The tokens that one use of a macro may give, its arguments apart; and that all the files may have.
MAX_EXPANSION = 100_000
MAX_TOKENS = 3_000_000
MAX_FILE_BYTES = 10_000_000
_INCLUDES = (r"\input", r"\include", r"\subfile")
_IMPORTS = (r"\import", r"\subimport")
# Files that come with TeX, and what follows an \input that is only quoted.
_NO_PART = re.compile(
    r"(?:glyphtounicode|epsf|psfig|xy|xypic|amssym|pstricks|colordvi|insbox)(?:\.\w+)?|\W.?|"
)
# These have no \fi.
_NOT_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifdefempty", r"\ifstrempty")


class Expander:
    def __init__(self, path: Path) -> None:
        self.root = path.parent
        self.macros: Definitions = {}
        self.switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        # For each conditional that is open, whether its \else starts a dead branch.
        self.conditionals: list[bool] = []
        self.open_files: list[Path] = []
        self.budget = MAX_TOKENS
        for _ in self.expand(Stream(lex(PREDEFINED, Place("", 0)))):
            pass
        self.predefined = dict(self.macros)

    def file(self, path: Path, at: Place | None = None) -> Iterator[Token]:
        prefix = f"{at}: " if at else ""
        if (real := Path(os.path.realpath(path))) in self.open_files:
            raise InputError(f"{prefix}{path} includes itself")
        try:
            text = read_text_file(path, MAX_FILE_BYTES)
        except InputError as error:
            raise InputError(f"{prefix}{error}") from None
        if "\0" in text:
            raise InputError(f"{prefix}{path} is not UTF-8 text; save it as UTF-8")
        self.open_files.append(real)
        stream = Stream(lex(text, Place(str(path), 1)))
        self._spend(len(stream.left) + 100, at or Place(str(path), 1))
        try:
            yield from self.expand(stream)
        except RecursionError:
            raise InputError(f"{prefix}the macros or the files of {path} are nested too deeply") from None
        self.open_files.pop()

    def _spend(self, count: int, place: Place) -> None:
        self.budget -= count
        if self.budget < 0:
            raise InputError(f"{place}: written out, the manuscript has more than {MAX_TOKENS:,} tokens")

    def expand(self, stream: Stream) -> Iterator[Token]:
        # An expansion goes on until the stream is shorter than it has ever been.
        shortest, grown = len(stream.left), 0
        while stream.left:
            token = stream.left.pop()
            if token.kind == "directive":
                written = Stream(lex(token.text, token.place))
                yield token._replace(text=source_of(self.expand(written)).strip())
                continue
            if token.kind not in ("macro", "primitive"):
                yield token
                continue
            if len(stream.left) < shortest:
                shortest, grown = len(stream.left), 0
            if token.kind == "macro" and token.text in self.macros:
                result = self.macros[token.text].expand(stream, token.place)
            elif token.text in (r"\begin", r"\end"):
                result = self._environment(token, stream)
            else:
                yield from self._primitive(token, stream)
                continue
            if len(stream.left) < shortest:
                shortest, grown = len(stream.left), -len(result)
            grown += len(result) + 1
            if grown > MAX_EXPANSION:
                raise InputError(f"{token.place}: the macro {token.text} expands for ever, or far too long")
            self._spend(len(result), token.place)
            stream.push(result)

    def _environment(self, token: Token, stream: Stream) -> list[Token]:
        mark = Token(token.text[1:], stream.word() or "?", token.place)
        macro = self.macros.get(f"{mark.kind} {mark.text}")
        body = macro.expand(stream, token.place) if macro else []
        return [mark, *body] if mark.kind == "begin" else [*body, mark]

    def _primitive(self, token: Token, stream: Stream) -> Iterator[Token]:
        name = token.text
        if name in DEFINERS:
            self._define(DEFINERS[name](stream), keep=name == r"\providecommand")
        elif name == r"\let":
            self._let(stream)
        elif name in _INCLUDES or name in _IMPORTS:
            yield from self._include(token, stream)
        elif name in (r"\usepackage", r"\RequirePackage"):
            yield from self._packages(token, stream)
        elif name == r"\footnote":
            stream.optional()
            words = source_of(self.expand(Stream(stream.argument()))).split()
            yield Token("footnote", " ".join(["See:", *words]), token.place)
        elif name == r"\endinput":
            stream.left.clear()
        elif name == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push(starred if stream.take("*") else plain)
        elif not self._conditional(name, stream):
            yield token

    def _define(self, definitions: Definitions, keep: bool) -> None:
        for name, macro in definitions.items():
            if keep and self.macros.get(name) not in (None, self.predefined.get(name)):
                continue
            self.macros.pop(name, None)
            if not macro.is_program:
                self.macros[name] = macro

    def _let(self, stream: Stream) -> None:
        name = source_of(stream.single()).strip()
        stream.take("=")
        for old in stream.single():
            frozen = old._replace(kind="primitive") if old.kind == "macro" else old
            if old.means(r"\relax") or old.means(r"\undefined"):
                self.macros.pop(name, None)
            else:
                self.macros[name] = self.macros.get(old.text) or Macro((frozen,))

    def _include(self, token: Token, stream: Stream) -> Iterator[Token]:
        here = Path(token.place.file).parent
        folder = stream.word() if token.text in _IMPORTS else ""
        if (first := stream.peek()) and first.means("{"):
            name = source_of(self.expand(Stream(stream.argument()))).strip().strip('"')
        else:
            name = _bare_name(stream)
        places = [base / folder / each for base in (self.root, here) for each in (f"{name}.tex", name)]
        if not (found := next(filter(os.path.isfile, places), None)):
            if _NO_PART.fullmatch(name):
                return
            raise InputError(f"{token.place}: cannot find {name[:200]!r}, which {token.text} names")
        yield from self.file(found, token.place)

    def _packages(self, token: Token, stream: Stream) -> Iterator[Token]:
        """A package beside the manuscript is read for its macros and directives."""
        stream.optional()
        for name in stream.word().split(","):
            path = self.root / f"{name.strip()}.sty"
            if os.path.isfile(path) and Path(os.path.realpath(path)) not in self.open_files:
                yield from (each for each in self.file(path, token.place) if each.kind == "directive")

    def _conditional(self, name: str, stream: Stream) -> bool:
        """Both branches are read where the outcome is not known."""
        if name == r"\newif":
            self.switches[source_of(stream.single()).strip()] = False
        elif (switch := rf"\if{name[1:].removesuffix('true').removesuffix('false')}") in self.switches and (
            name.endswith(("true", "false"))
        ):
            self.switches[switch] = name.endswith("true")
        elif _opens_conditional(name):
            known = self.switches.get(name)
            if known is not False or _skip_branch(stream):
                self.conditionals.append(bool(known))
        elif name == r"\else":
            if self.conditionals and self.conditionals[-1]:
                _skip_branch(stream)
                self.conditionals.pop()
        elif name == r"\fi":
            del self.conditionals[-1:]
        else:
            return False
        return True


def _opens_conditional(name: str) -> bool:
    return name.startswith(r"\if") and name not in _NOT_CONDITIONALS


def _skip_branch(stream: Stream) -> bool:
    r"""Whether it ends at an \else."""
    depth = 0
    while stream.left:
        token = stream.left.pop()
        if token.kind == "macro":
            if not depth and token.text in (r"\else", r"\fi"):
                return token.text == r"\else"
            depth += _opens_conditional(token.text) - (token.text == r"\fi")
    return False


def _bare_name(stream: Stream) -> str:
    name = ""
    while stream.left and stream.left[-1].kind == "text" and not name[-1:].isspace():
        name += stream.left.pop().text
    return next(iter(name.split()), "")
