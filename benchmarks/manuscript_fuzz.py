"""Fuzz the reader of manuscripts, and the audit and its reports.

    python benchmarks/manuscript_fuzz.py [--seconds 600] [--seed 0] [--keep FOLDER]

A damaged manuscript may fail only with InputError, and may not hang. The generator is that of the tests,
which run a seeded slice of this.
"""

import argparse
import random
import signal
import sys
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.referee.manuscripts import fuzzing

# For each check: its clock and timer, its share of --seconds, and the seconds after which an input hangs.
# An audit runs in workers, whose CPU time this process does not see.
CHECKS = {
    "reader, CPU time": (fuzzing.check_reading, time.process_time, signal.ITIMER_PROF, 1, 10),
    "audit and reports, wall time": (fuzzing.check_audit, time.monotonic, signal.ITIMER_REAL, 1 / 4, 90),
}


class Hang(BaseException):
    pass


def hang(*_: object) -> None:
    raise Hang


def keep(contents: dict[str, bytes], folder: Path) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seconds", type=float, default=600, help="for the reader; audits get a quarter more"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that fail, and for the slowest")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, hang)
    signal.signal(signal.SIGALRM, hang)
    print("| check | inputs | read | refused | failures | slowest, s |\n|---|---|---|---|---|---|")
    failed = False
    for name, (check, clock, timer, share, limit) in CHECKS.items():
        counts, slowest, end = Counter(), 0.0, clock() + share * options.seconds
        with TemporaryDirectory() as folder:
            for number in count():
                contents = fuzzing.generate(random.Random(f"{options.seed} {name} {number}"))
                if (start := clock()) >= end:
                    break
                label, outcome = f"{check.__name__}_{number}", "failures"
                try:
                    signal.setitimer(timer, limit)
                    outcome = "read" if check(contents, Path(folder)) else "refused"
                except (Exception, Hang) as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    print(
                        f"{Path(place.filename).name}:{place.lineno} {error!r:.200} {label}", file=sys.stderr
                    )
                finally:
                    signal.setitimer(timer, 0)
                counts[outcome] += 1
                slowest = max(slowest, seconds := clock() - start)
                if options.keep and (outcome == "failures" or seconds == slowest > 1):
                    keep(contents, options.keep / label)
        cells = " | ".join(f"{counts[each]:,}" for each in ("read", "refused", "failures"))
        print(f"| {name} | {counts.total():,} | {cells} | {slowest:.2f} |", flush=True)
        failed |= bool(counts["failures"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
