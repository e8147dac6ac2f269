"""A manuscript as a paper with a check for each link."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from symbounds.referee.checks import Check, Test
from symbounds.referee.manuscripts import displays
from symbounds.referee.manuscripts.doubts import CONSTRAINT
from symbounds.referee.manuscripts.frames import LISTS, Frame, Frames
from symbounds.referee.manuscripts.judging import LinkTest, Unread
from symbounds.referee.manuscripts.links import Link
from symbounds.referee.manuscripts.scopes import ROW_DIRECTIVES, Setting, keyword_of, setting_of, total
from symbounds.referee.manuscripts.tex import outline
from symbounds.referee.manuscripts.tex.chains import Chain, chains_of
from symbounds.referee.manuscripts.tex.expanding import Expander
from symbounds.referee.manuscripts.tex.lexing import Place, source_of
from symbounds.referee.manuscripts.text.clues import Clues, Survey
from symbounds.referee.manuscripts.text.conditions import appeals_in, condition, conditions_in
from symbounds.referee.manuscripts.text.sentences import HYPOTHESIS, Sentence, sentences
from symbounds.referee.papers import Paper

_STANDING = re.compile(
    r"\b(?:throughout|henceforth|hereafter|from now on|in what follows|in the sequel|standing"
    r"|(?:rest|remainder) of|line to line)\b",
    re.IGNORECASE,
)
# Its letters stand for anything, as in a definition.
_GENERIC = re.compile(r"\b(?:if|when(?:ever)?|called|we say|we write|for (?:an?|any|two))\b", re.IGNORECASE)
_MOVING_ON = re.compile(r"(?:Now|Next|Finally|(?:Sett|Choos|Tak|Plugg|Substitut|Pick|Lett)ing)\b")
_BORROWING = re.compile(
    r"(?:assumptions?|conditions?|hypothes[ie]s|setting|notation)\b[^.$]{0,30}ref ?\{([^{}]+)\}"
)
_MAX_EARLIER = 40


def _note(tests: list[LinkTest], setting: Setting) -> None:
    for test in tests if not setting.is_empty else ():
        test.link = replace(test.link, notes=(*test.link.notes, setting))


class _Walk:
    def __init__(self, path: Path) -> None:
        self.path, self.paper = path, Paper(_as_id(path.stem), path.name)
        self.paper.may_be_empty = True
        self.frames = Frames(path.name)
        self.called: set[str] = set()
        self.pending: set[str] = set()
        self.prose = ""
        self.sentence = Sentence("", "")
        self.unread_prose: list[str] = []
        self.footnotes: list[str] = []
        self.last_side = self.last_doubt = ""
        # The links of the last display, while the text may still be about them.
        self.recent: list[LinkTest] = []
        # Each link with the parts that it stands in, and its source.
        self.placed: list[tuple[LinkTest, list[Clues], str]] = []

    @property
    def scope(self) -> Setting:
        return self.frames.scope

    def read_prose(self, *, leading: bool = False) -> None:
        """If it is `leading`, its last sentence goes on into a display."""
        text, self.unread_prose = " ".join(self.unread_prose), []
        for each in (sentence for note in self.footnotes for sentence in sentences(note)):
            self.frames.open[-1].clues.sentence(each)
            _note(self.recent, setting := conditions_in(each, self.scope))
            self.frames.add(setting)
        found, self.footnotes = sentences(text), []
        about_recent = len(sentences(re.split(r"\n\s*\n", text.strip())[0]))
        for place, sentence in enumerate(found):
            own, goes_on = leading and place + 1 == len(found), not place and not sentence[0].isupper()
            standing = bool(
                _STANDING.search(sentence) or (self.frames.in_setup and not _GENERIC.search(sentence))
            )
            self.frames.open[-1].clues.sentence(sentence)
            following = " ".join(found[place + 1 :][:1])
            setting = conditions_in(sentence, self.scope, following=following, own=own or goes_on)
            for label in _BORROWING.findall(sentence):
                setting.extend(total(self.frames.labelled.get(label, ("", []))[1]).softened())
            about_recent = 0 if _MOVING_ON.match(sentence) else about_recent
            if place < about_recent and (goes_on or not own or sentence.endswith(".")):
                _note(self.recent, setting)
            self.frames.add(setting, throughout=standing)
        self.called |= self.frames.open[-1].clues.called
        if len(found) > 1 or (found and (found[0][0].isupper() or found[0].endswith("."))):
            self.recent = self.recent if LISTS.fullmatch(self.frames.open[-1].name) else []

    def event(self, event: outline.Event, following: outline.Event | None) -> None:
        if isinstance(event, outline.Heading | outline.Opening | outline.Closing):
            name = "" if isinstance(event, outline.Heading) else event.name
            if name == "subequations" or name.endswith(("matrix", "cases")):
                return
            self.read_prose()
            self.recent = self.recent if LISTS.fullmatch(name) else []
        match event:
            case outline.Heading(level, title):
                self.frames.start_section(level, title)
                self.unread_prose += [f"{title}. "] * ("$" in title)
            case outline.Opening(name, title):
                self.frames.begin(name, title)
                self.unread_prose += [f"{title}. "] * ("$" in title)
            case outline.Closing(name):
                self.frames.end(name)
            case outline.Label(name):
                self.frames.open[-1].label = self.frames.open[-1].label or name
            case outline.Directive():
                self.directive(event, self.pending)
            case outline.Prose(text, footnotes):
                self.footnotes += footnotes
                self.prose = text if text.strip() else self.prose
                self.unread_prose.append(text)
            case outline.Display():
                after = following.text if isinstance(following, outline.Prose) else ""
                self.sentence = Sentence.between(self.prose, after)
                self.read_prose(leading=True)
                self.frames.open[-1].clues.formula(source_of(event.tokens), stated=False)
                self.display(event)
                self.prose = ""

    def directive(self, directive: outline.Directive, marks: set[str]) -> None:
        keyword, text = keyword_of(directive)
        if keyword in ROW_DIRECTIVES:
            marks.add(keyword)
            return
        self.frames.add(setting_of(directive, self.scope))
        stated = rf"{text} \in \mathbb{{Z}}" if keyword == "integer" else text
        self.frames.open[-1].clues.formula(stated, stated=True)

    def check(self, place: Place, label: str, test: Test) -> None:
        own = place.file == str(self.path)
        name = f"line{place.line}" if own else f"{_as_id(Path(place.file).stem)}.line{place.line}"
        id = next(x for k in count(1) if (x := name if k == 1 else f"{name}.{k}") not in self.paper.checks)
        says = (
            f"line {place.line}"
            + ("" if own else f" of {Path(place.file).name}")
            + f" ({label})" * bool(label)
        )
        file = os.path.normpath(place.file)
        self.paper.add(
            Check(self.paper.name, id, self.frames.heading, says, test, file=file, line=place.line)
        )

    def _doubt(self) -> str:
        """A display that only "and" joins to a hypothesis is one too."""
        joined = self.last_doubt == HYPOTHESIS and self.sentence.before.strip(" ,") in ("and", "or")
        return HYPOTHESIS if joined or self.frames.in_assumption else self.sentence.doubt

    def display(self, display: outline.Display) -> None:
        marks, self.pending = self.pending, set()
        before, self.recent = self.recent, []
        if "skip" in marks:
            return
        if not display.closed:
            return self.check(display.place, "", Unread("the display is never closed"))
        chains, unplaced = chains_of(display)
        if not chains and "assume" in marks:
            self.frames.add(Setting(doubts=[f"the hypothesis of line {display.place.line} was not read"]))
        doubt = self.last_doubt = self._doubt()
        if chains and not chains[0].sides[0] and self.last_side:
            chains[0].sides[0] = self.last_side
            chains[0].doubt = "its left side was taken from the display before it"
        own, row_marks = self._directives(chains, marks)
        read = [displays.read_chain(chain, total([self.scope, *own]), self.called) for chain in chains]
        counts, settings = [0], self.frames.open[-1].settings
        for place in range(len(read)):
            known, earlier = len(settings), before * bool(self.sentence.before) + self.recent
            self.chain(read, place, own, row_marks, doubt)
            counts.append(len(self.recent))
            # As after "where" or "provided that".
            for each in settings[known:]:
                _note(earlier, replace(each.softened(), meaningful=each.meaningful))
        self._beside(read, counts)
        _note(self.recent, appeals_in(f"{self.sentence.before} {self.sentence.after}"))
        self.last_side = chains[-1].sides[-1] if chains else ""
        for directive in unplaced:
            if keyword_of(directive)[0] in ROW_DIRECTIVES:
                self.directive(directive, self.pending)
        return None

    def _directives(self, chains: list[Chain], marks: set[str]) -> tuple[list[Setting], dict[int, set[str]]]:
        """What those inside a display add to its scope, and the marks of each row."""
        row_marks: dict[int, set[str]] = {}
        self.frames.open.append(own := Frame("array", clues=self.frames.open[-1].clues))
        for sign in (sign for chain in chains for sign in chain.signs):
            if id(sign.directives) not in row_marks:
                row_marks[id(sign.directives)] = set() if row_marks else marks
                for directive in sign.directives:
                    self.directive(directive, row_marks[id(sign.directives)])
        self.frames.open.pop()
        return own.settings, row_marks

    def _beside(self, chains: list[displays.ReadChain], counts: list[int]) -> None:
        """A remark or a condition may be meant for the whole display, and a chain may be a condition."""
        remarks = Setting()
        for remark in dict.fromkeys(each for read in chains for each in read.chain.remarks):
            for sentence in sentences(remark):
                remarks.extend(conditions_in(sentence, self.scope, own=True))
        _note(self.recent, remarks)
        for place, read in enumerate(chains):
            earlier, own = (self.recent[counts[max(k, 0)] : counts[k + 1]] for k in (place - 1, place))
            _note(own, appeals_in(" ".join(dict.fromkeys(read.chain.remarks))))
            _note(self.recent[: counts[place]], read.local.softened())
            if read.chain.beside:
                for k, test in enumerate(own):
                    _note(earlier, displays.assumption_at(read, k, self.scope, soft=True))
                    qualified = replace(test.link, qualifies=len(earlier) + k)
                    checked = len(earlier) == len(chains[place - 1].chain.signs)
                    doubt = test.link.doubt or "it may be a condition of what stands beside it"
                    test.link = qualified if checked else replace(test.link, doubt=doubt)

    def chain(
        self,
        chains: list[displays.ReadChain],
        position: int,
        own: list[Setting],
        marks: dict[int, set[str]],
        doubt: str,
    ) -> None:
        read, local = chains[position], list(own)
        premises = list(displays.premises(chains, position))
        following = chains[position + 1].chain.joint if position + 1 < len(chains) else ""
        if not premises and (following == "implies" or read.chain.joint == "follows"):
            return
        if read.chain.joint and not premises:
            doubt = "it is said to follow from something before it"
        for each in premises:
            local += [displays.assumption_at(each, k, self.scope) for k in range(len(each.chain.signs))]
        for place, sign in enumerate(read.chain.signs):
            scope, row = total([self.scope, *local]) if local else self.scope, marks[id(sign.directives)]
            defines = not premises and not (self.sentence.is_case and sign.text == "=")
            if "skip" in row:
                continue
            if "assume" in row:
                self.frames.add(displays.assumption_at(read, place, scope))
            elif defines and (setting := displays.definition_at(read, place, scope)):
                self.frames.add(setting)
            else:
                reason = HYPOTHESIS if self.sentence.justifies(read.relation(place)) else doubt
                self.link(read, place, scope, reason)

    def link(self, read: displays.ReadChain, place: int, scope: Setting, doubt: str) -> None:
        sign, link = read.chain.signs[place], displays.link_at(read, place, scope, doubt)
        source = f" {sign.text} ".join(read.chain.sides[place : place + 2])
        supposed = doubt == HYPOTHESIS or (isinstance(link, Link) and link.doubt == CONSTRAINT)
        if supposed and read.relation(place):
            self.frames.add(displays.assumption_at(read, place, scope, soft=True))
        elif supposed or (not sign.checked and len(read.chain.signs) == 1):
            self.frames.add(condition(source, scope))
        elif isinstance(link, str):
            self.frames.add(displays.bound_at(read, place, source))
        if isinstance(link, str):
            return self.check(sign.place, sign.label, Unread(link))
        earlier = tuple(each for frame in self.frames.open for each in frame.links[-_MAX_EARLIER:])
        test = LinkTest(link, sign.place.line, earlier[-_MAX_EARLIER:])
        self.frames.open[-1].links.append(test)
        self.recent.append(test)
        self.placed.append((test, [each.clues for each in self.frames.open], source))
        return self.check(sign.place, sign.label, test)

    def finish(self) -> Paper:
        """The notation may be explained anywhere, also after a link."""
        self.read_prose()
        survey = Survey(self.frames.all_clues)
        for test, around, source in self.placed:
            test.link = replace(test.link, notation=survey.notation(around, source))
        return self.paper


def _as_id(name: str) -> str:
    return re.sub(r"[^\w'-]+", "_", name) or "manuscript"


def read_manuscript(path: str | Path) -> Paper:
    """The checks of a LaTeX file and of the files that it includes. TeX is never run."""
    path = Path(path)
    events, walk = list(outline.outline(Expander(path).file(path))), _Walk(path)
    for event, following in zip(events, [*events[1:], None], strict=False):
        walk.event(event, following)
    return walk.finish()
