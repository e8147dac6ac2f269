"""What holds at a place in a manuscript: the directives, and how far each of them reaches."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Formula
from symbounds.formulas.latex.brackets import Usage
from symbounds.formulas.latex.nodes import split
from symbounds.formulas.limits import refuse_deep, within_depth
from symbounds.referee.manuscripts.language.definitions import Definition, Expansion, define, is_definable
from symbounds.referee.manuscripts.language.quantities import has_rate, stem, symbols
from symbounds.referee.manuscripts.language.reader import ManuscriptReader, nodes_of
from symbounds.referee.manuscripts.language.statements import Hypothesis, read_hypotheses
from symbounds.referee.manuscripts.limits import Limit
from symbounds.referee.manuscripts.tex.outline import Directive

T = TypeVar("T")
ROW_DIRECTIVES = ("assume", "skip")
_DECLARATIONS = ("integer", "function", "random", "fixed")
_KEYWORDS = ("given", "let", "as", *_DECLARATIONS, *ROW_DIRECTIVES)


@dataclass(eq=False)
class Setting:
    """What one directive or display adds to a scope; or the sum of several.

    `meaningful` has symbols that were defined in a way that is not known here, and `doubts` the hypotheses
    that could not be read. `unread`, `whole` (integers) and `placed` (members) come from the text, and bind
    a counterexample only.
    """

    hypotheses: list[Hypothesis] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    members: list[tuple[Formula, Formula]] = field(default_factory=list)
    dimensions: dict[str, Formula] = field(default_factory=dict)
    integer: set[str] = field(default_factory=set)
    function: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    fixed: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)
    meaningful: set[str] = field(default_factory=set)
    limits: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    given: bool = False
    unread: list[Limit] = field(default_factory=list)
    whole: set[str] = field(default_factory=set)
    placed: list[tuple[Formula, Formula]] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not any(vars(self).values())

    def softened(self, *, givens: bool = True) -> Setting:
        """All that it says, as what may or may not be meant. Without `givens`, what its text says."""
        soft = [replace(each, soft=True) for each in self.hypotheses if each.soft or givens]
        soft += [Hypothesis(x.relation, x.parameters, soft=True) for x in self.definitions if givens]
        sizes = {name for each in self.dimensions.values() for name in each.variables}
        whole = self.whole | (self.integer | sizes if givens else set())
        return Setting(
            soft, unread=list(self.unread), whole=whole, placed=self.placed + self.members * givens
        )

    @property
    def displayed(self) -> set[str]:
        """The variables that a display has defined."""
        return {each.head.name for each in self.definitions if each.displayed and each.head.op == "variable"}

    def add(self, other: Setting) -> None:
        for name in other.meaningful - {stem(each.head) for each in other.definitions}:
            self.definitions = [each for each in self.definitions if stem(each.head) != name]
        for definition in other.definitions:
            self._shadow(definition)
        # The text may set a symbol anew.
        equations = (each for each in other.hypotheses if each.soft and each.relation.op == "=")
        reset = {each.relation.left for each in equations if not each.aside}
        reset |= {each.head for each in other.definitions}
        if reset:
            self.hypotheses = [
                x
                for x in self.hypotheses
                if not (x.soft and x.relation.op == "=" and x.relation.left in reset)
            ]
        self.extend(other)

    def extend(self, other: Setting) -> None:
        """With all but its definitions, and with nothing set anew."""
        self.hypotheses += other.hypotheses
        self.unread += other.unread
        self.placed += other.placed
        self.members += other.members
        self.dimensions |= other.dimensions
        for kind in (*_DECLARATIONS, "plain", "meaningful", "whole"):
            getattr(self, kind).update(getattr(other, kind))
        self.limits += other.limits
        self.doubts += other.doubts
        self.given |= other.given

    def _shadow(self, new: Definition) -> None:
        """What was said with the earlier definition keeps its meaning."""
        for old in [each for each in self.definitions if each.head == new.head]:
            self.definitions = [each.rewritten(old) for each in self.definitions if each is not old]
            self.hypotheses = [each.written_out(Expansion([old])) for each in self.hypotheses]
        self.definitions.append(new)
        self.meaningful.discard(stem(new.head))

    def read(self, read: Callable[[ManuscriptReader], T], called: Collection[str] = ()) -> tuple[T, Usage]:
        """A first reading learns which names are variables and which are functions."""
        usage = Usage(self.function, set(self.plain))
        first = within_depth(read)(ManuscriptReader(usage, called))
        if not usage.needs_second_reading:
            return first, usage
        usage.called |= set(called) - usage.plain
        usage.complete = True
        return within_depth(read)(ManuscriptReader(usage, called)), usage


def total(settings: Iterable[Setting]) -> Setting:
    result = Setting()
    for each in settings:
        result.add(each)
    return result


def stating(text: str, scope: Setting) -> Setting:
    statement, usage = scope.read(lambda reader: read_hypotheses(reader, text))
    return Setting(
        statement.hypotheses,
        [],
        statement.members,
        statement.dimensions,
        statement.integers,
        plain=usage.plain,
    )


def defining(head: Formula, value: Formula, displayed: bool) -> Setting:
    """A recurrence is a hypothesis about its sequence."""
    if has_rate(value):
        raise InputError("a rate cannot be a definition; name its constant")
    definition, name = define(head, value, displayed), stem(head)
    if name not in symbols(value):
        return Setting(definitions=[definition], **{"function" if head.op == "call" else "plain": {name}})  # type: ignore[arg-type]
    if head.op != "entry" or head in value.walk():
        raise InputError(f"the definition of {name} refers to itself")
    return Setting([Hypothesis(definition.relation)])


def _let(text: str, scope: Setting) -> Setting:
    def read(reader: ManuscriptReader) -> list[list[Formula]]:
        equations = (split(part, "=")[0] for part in split(nodes_of(text), [",", r"\quad"])[0])
        return [[refuse_deep(reader.expression(side)) for side in each] for each in equations]

    equations, usage = scope.read(read)
    if any(len(each) != 2 or not is_definable(each[0]) for each in equations):
        raise InputError("write let name = formula, or let f(x) = formula")
    return total([Setting(plain=usage.plain), *(defining(head, value, False) for head, value in equations)])


def names_in(text: str, scope: Setting) -> set[str]:
    def read(reader: ManuscriptReader) -> list[Formula]:
        return [reader.expression(part) for part in split(nodes_of(text), [",", "and"])[0]]

    found = scope.read(read)[0]
    if not all(map(is_definable, found)):
        raise InputError(f"expected symbols with commas between them, but found {text!r:.60}")
    return set(map(stem, found))


def keyword_of(directive: Directive) -> tuple[str, str]:
    word, text = re.split(r"(?<=[A-Za-z])(?![A-Za-z])\s*:?|$", directive.text + " ", maxsplit=1)
    keyword, text = word.strip().lower(), text.strip()
    keyword = keyword.removesuffix("s") if keyword in ("integers", "functions") else keyword
    if keyword not in _KEYWORDS:
        raise InputError(f"{directive.place}: {unknown_name('directive', keyword[:40], _KEYWORDS)}")
    if keyword == "assume" and text:
        raise InputError(
            f"{directive.place}: assume takes the next row as it stands; for a formula write given"
        )
    if keyword not in ROW_DIRECTIVES and not text:
        raise InputError(f"{directive.place}: {keyword} needs a formula after it")
    return keyword, text


def setting_of(directive: Directive, scope: Setting) -> Setting:
    keyword, text = keyword_of(directive)
    # Bare words would be products of letters.
    text = (
        text
        if keyword == "as"
        else re.sub(r"(?<=\s)(and|for(?: all| every)?)(?=\s)(?![^{]*\})", r"\\text{\1}", text)
    )
    try:
        if keyword == "given":
            return total([stating(text, scope), Setting(given=True)])
        if keyword == "let":
            return _let(text, scope)
        if keyword == "as":
            from symbounds.rates import read_limits

            read_limits(text)
            return Setting(limits=[text])
        return Setting(**{keyword: names_in(text, scope)})  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"{directive.place}: {error}") from None
