"""The sections and environments that are open, and what each of them leaves behind when it closes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symbounds.referee.manuscripts.judging import LinkTest
from symbounds.referee.manuscripts.language.quantities import stem, symbols
from symbounds.referee.manuscripts.scopes import Setting, total
from symbounds.referee.manuscripts.text.clues import Clues

LISTS = re.compile(r"(?:itemize|enumerate|description|compact\w+|inparaenum)\*?")
_PROOF = re.compile(r"proof\w*\*?|pf|solution", re.IGNORECASE)
_NO_STATEMENT = re.compile(
    r"(rem(ark)?|rmk|note|figure|wrapfigure|subfigure|table|tabular|center|quote"
    rf"|abstract|algorithm\w*|tikzpicture|minipage|frame|cases|[a-zA-Z]?matrix|array|aligned)\*?|{LISTS.pattern}"
)
_ASSUMPTION = re.compile(r"ass(?:um\w*|n|ump)?\*?|asm\w*|cond(?:ition)?\*?|hyp(?:othesis)?\*?", re.IGNORECASE)
_SETUP = re.compile(r"setting|set-?up|preliminar|notation|assumption|problem|model|background", re.IGNORECASE)
_TITLES = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary", "defn": "definition"}


@dataclass
class Frame:
    """An environment, or a section if it has a `level`. `lasting` has the settings that outlive it."""

    name: str
    title: str = ""
    level: int | None = None
    label: str = ""
    settings: list[Setting] = field(default_factory=list)
    lasting: list[Setting] = field(default_factory=list)
    links: list[LinkTest] = field(default_factory=list)
    clues: Clues = field(default_factory=Clues)

    @property
    def heading(self) -> str:
        if self.level is not None or _PROOF.fullmatch(self.name):
            return self.title
        name = _TITLES.get(self.name.rstrip("*"), self.name.rstrip("*")).capitalize()
        return f"{name} ({self.title or self.label})" if self.title or self.label else name

    @property
    def is_part(self) -> bool:
        """Whether it is a section, a statement or a proof."""
        return self.level is not None or not _NO_STATEMENT.fullmatch(self.name)


def _definitions(setting: Setting) -> Setting:
    """The equations of its text that give a symbol by others."""
    equations = (each for each in setting.hypotheses if each.soft and each.relation.op == "=")
    return Setting([each for each in equations if symbols(each.relation.right)])


class Frames:
    def __init__(self, title: str) -> None:
        self.open = [Frame("", title, -1)]
        self.all_clues = [self.open[0].clues]
        self.statement: tuple[Frame, list[Setting]] | None = None
        self.labelled: dict[str, tuple[Frame, list[Setting]]] = {}
        self._scope: tuple[list[Setting], Setting] = ([], Setting())

    @property
    def settings(self) -> list[Setting]:
        return [each for frame in self.open for each in frame.settings]

    @property
    def scope(self) -> Setting:
        """It is shared with the links that were read under it, and must not be changed."""
        known, scope = self._scope
        if (settings := self.settings) != known:
            grown = settings[: len(known)] == known
            self._scope = settings, total([scope, *settings[len(known) :]] if grown else settings)
        return self._scope[1]

    @property
    def heading(self) -> str:
        return next(each for each in reversed(self.open) if each.is_part).heading

    @property
    def in_assumption(self) -> bool:
        return any(_ASSUMPTION.fullmatch(each.name) for each in self.open)

    @property
    def in_setup(self) -> bool:
        """In the text of a section that sets the scene for the others."""
        parts = [each for each in self.open[1:] if each.is_part]
        return all(x.level is not None for x in parts) and any(_SETUP.search(x.title) for x in parts)

    def add(self, setting: Setting, *, throughout: bool = False) -> None:
        if not setting.is_empty:
            self.open[-1].settings.append(setting)
            self.open[-1].lasting += [setting] * throughout

    def _push(self, frame: Frame) -> None:
        self.open.append(frame)
        self.all_clues.append(frame.clues)

    def start_section(self, level: int, title: str) -> None:
        while (own := self.open[-1].level) is not None and own >= level:
            self._close()
        self._push(Frame("", title, level))
        self.statement = None

    def begin(self, name: str, title: str) -> None:
        frame = Frame(name, title)
        if _PROOF.fullmatch(name):
            cited = re.search(r"ref ?\{([^{}]+)\}", title)
            statement = self.labelled.get(cited[1]) if cited else self.statement
            frame.title = f"Proof of {statement[0].heading}" if statement else "Proof"
            if statement:
                present = set(map(id, self.settings))
                frame.settings = [each for each in statement[1] if id(each) not in present]
                frame.links, frame.clues = list(statement[0].links), statement[0].clues
        elif not frame.is_part:
            frame.clues = self.open[-1].clues
        self._push(frame)

    def end(self, name: str) -> None:
        if any(frame.name == name for frame in self.open):
            while self.open[-1].name != name:
                self._close()
            self._close()

    def _close(self) -> None:
        """A symbol that a display has defined keeps its meaning for the reader, and so may the text."""
        settings, frame = self.settings, self.open.pop()
        names = {stem(x.head) for each in frame.settings for x in each.definitions if x.displayed}
        names = names.union(*(each.meaningful for each in frame.settings))
        self.add(Setting(meaningful=names - {stem(each.head) for each in self.scope.definitions}))
        for each in frame.lasting:
            self.add(each, throughout=True)
        is_section, is_assumption = frame.level is not None, bool(_ASSUMPTION.fullmatch(frame.name))
        if is_assumption or LISTS.fullmatch(frame.name):
            self.add(total(frame.settings).softened(givens=is_assumption), throughout=is_assumption)
        elif is_section or frame.name.lower().startswith("def"):
            self.add(_definitions(total(frame.settings)))
        if not is_section and frame.is_part and not _PROOF.fullmatch(frame.name):
            self.statement = self.labelled[frame.label] = frame, settings
