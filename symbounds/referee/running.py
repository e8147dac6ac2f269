"""Running the checks of papers, on all cores."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from symbounds.errors import InputError, checked_list, checked_seconds, require_kind, unknown_name
from symbounds.referee.checks import Check, Theorem
from symbounds.referee.deciding import Decider
from symbounds.referee.finding import find_papers
from symbounds.referee.papers import Paper
from symbounds.referee.results import Audit, Outcome, standing_of
from symbounds.referee.store import Store
from symbounds.workers import in_parallel

DEFAULT_TIMEOUT = 30.0
# Told how many checks are done, of how many.
Progress = Callable[[int, int], None]


def _matches(item: Check | Theorem, pattern: str) -> bool:
    return any(f"{name}.".startswith(f"{pattern}.") for name in (item.id, f"{item.paper}.{item.id}"))


def _selection(paper: Paper, only: list[str]) -> tuple[list[Check], list[Theorem]]:
    """A theorem brings all the checks that its standing depends on."""

    def wanted(item: Check | Theorem) -> bool:
        return not only or any(_matches(item, pattern) for pattern in only)

    theorems = list(filter(wanted, paper.theorems.values()))
    needed = set(paper.closure(id for each in theorems for id in each.proof + each.repaired + each.tests))
    return [check for check in paper.checks.values() if wanted(check) or check.id in needed], theorems


def _with_blockers(outcomes: Iterable[Outcome]) -> dict[str, Outcome]:
    """The outcomes of one paper, by id."""
    done: dict[str, Outcome] = {}
    for outcome in outcomes:
        blockers: list[str] = []
        for needed in (done[id] for id in outcome.check.needs if id in done):
            blockers += [*needed.blocked_by, *[needed.check.id] * needed.verdict.failed]
        done[outcome.check.id] = replace(outcome, blocked_by=tuple(dict.fromkeys(blockers)))
    return done


class Referee:
    """Examines checks. It remembers the prover's answers, so a second audit repeats only what has changed."""

    def __init__(self, timeout: float = DEFAULT_TIMEOUT, store: Store | None = None) -> None:
        self.decider = Decider(checked_seconds(timeout), store)

    def examine(self, check: Check) -> Outcome:
        start = time.perf_counter()
        try:
            evidence = check.test.run(self.decider)
        except InputError as error:
            raise InputError(f"{check.paper}, check {check.id}: {error}") from None
        return Outcome(check, evidence, time.perf_counter() - start)

    def audit(
        self, papers: Iterable[Paper], *, only: str | Iterable[str] = (), progress: Progress | None = None
    ) -> Audit:
        start, papers = time.perf_counter(), tuple(papers)
        patterns = list(checked_list("only", only, str, "an id"))
        items: list[Check | Theorem] = [check for paper in papers for check in paper.checks.values()]
        items += [theorem for paper in papers for theorem in paper.theorems.values()]
        for pattern in patterns:
            if not any(_matches(item, pattern) for item in items):
                raise unknown_name("check", pattern, {item.id for item in items})
        selected = {paper: _selection(paper, patterns) for paper in papers}
        checks = [check for chosen, _ in selected.values() for check in chosen]
        examined = []
        for outcome in in_parallel(self.examine, checks):
            examined.append(outcome)
            if progress:
                progress(len(examined), len(checks))
        outcomes = {
            paper: _with_blockers(each for each in examined if each.check.paper == paper.name)
            for paper in papers
        }
        return Audit(
            tuple(paper for paper in papers if outcomes[paper] or selected[paper][1]),
            tuple(each for found in outcomes.values() for each in found.values()),
            tuple(
                standing_of(each, paper, outcomes[paper]) for paper in papers for each in selected[paper][1]
            ),
            time.perf_counter() - start,
        )


def audit(
    *papers: Paper | str | Path,
    only: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    store: Store | str | Path | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Audit papers, given as such, by name or as files of checks; with none, every installed paper.

    `only` has ids of checks or sections. `timeout` is in seconds for each claim put to the prover.
    `store` is a folder in which its answers are kept for the next audit.

    >>> print(*(each.verdict for each in audit("jaeger2005", only="theorem2.put_N").outcomes))
    refuted
    """
    require_kind(Store | str | Path | None, "a folder", store=store)
    require_kind(Callable | None, "a function", progress=progress)
    kept = Store(store) if isinstance(store, str | Path) else store
    return Referee(timeout, kept).audit(find_papers(papers), only=only, progress=progress)
