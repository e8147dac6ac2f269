"""Fuzz the two formula readers and the LaTeX writer.

    python benchmarks/formula_fuzz.py [--seconds 600] [--seed 0] [--only reader]

A reader may fail only with InputError, and what is printed must read back as the same formula. The generators
are those of the tests, which run a seeded slice of this.
"""

import argparse
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.formulas import fuzzing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="CPU seconds for each check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="the checks whose name has this text")
    options = parser.parse_args()
    print("| check | inputs | failures | slowest, CPU s |\n|---|---|---|---|")
    failed = False
    for name, (generate, check) in (each for each in fuzzing.CHECKS.items() if options.only in each[0]):
        rng, times, failures = random.Random(options.seed), [], []
        end = time.process_time() + options.seconds
        while (start := time.process_time()) < end:
            case = generate(rng)
            try:
                check(case)
            except Exception as error:
                failures.append(f"{name}: {case!r}: {error!r}")
            times.append(time.process_time() - start)
        print(f"| {name} | {len(times):,} | {len(failures)} | {max(times):.2f} |", flush=True)
        print(*sorted(failures, key=len)[:8], sep="\n", end="\n" * bool(failures), file=sys.stderr)
        failed |= bool(failures)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
