"""Outcomes against the marks at the ends of the lines of the test manuscripts."""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "data" / "manuscripts"
MANUSCRIPTS = [FOLDER / f"{name}.tex" for name in ("concentration", "online", "margins", "bandits")]


def mark_of(outcome):
    """slip, meaning or true."""
    line = Path(outcome.check.file).read_text().splitlines()[outcome.check.line - 1]
    return next((mark for mark in ("slip", "meaning") if line.endswith(f"% {mark}")), "true")


def cases():
    """The rows of cases.txt: what is expected, and a manuscript with one link."""
    for line in (Path(__file__).parent / "cases.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            expected, rest = line.split(" |", 1)
            directives, display = re.split(r"(?:^| )\| ", rest.strip(), maxsplit=1)
            comments = "".join(f"% symbounds: {each}\n" for each in directives.split("; ") if each)
            yield expected, f"{comments}\\[ {display} \\]\n"


def passages():
    """Those of passages.txt: what is expected of each link, and the manuscript."""
    text = re.sub(r"(?m)^#.*\n", "", (Path(__file__).parent / "passages.txt").read_text())
    for passage in re.split(r"(?m)^== ?", text)[1:]:
        expected, manuscript = passage.split("\n", 1)
        yield expected.split(), re.sub(r"(?m)^% ", "% symbounds: ", manuscript)


def agrees(expected, verdict):
    return {"open": not verdict.failed, "false": verdict != "proved"}.get(expected, verdict == expected)
