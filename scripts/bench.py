"""Drives the real server against the twin, and prints each figure beside a baseline from the same run.

    uv run python scripts/bench.py [-k REGEX]

Needs Linux, Chromium and ../shared. These are benchmarks, not tests: a miss is printed and does not fail.
"""

import argparse
import compileall
import re
import sys
import sysconfig

from benchmarks import calls, load, reading, scaling, start_up
from benchmarks.harness import ROOT, SHARED

BENCHMARKS = (*start_up.ALL, *calls.ALL, *reading.ALL, *scaling.ALL, *load.ALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help=", ".join(each.__name__ for each in BENCHMARKS))
    only = parser.parse_args().k
    for folder in (sysconfig.get_path("purelib"), ROOT / "packages"):
        compileall.compile_dir(folder, quiet=2, workers=0)
    sys.path.append(str(SHARED / "twin"))
    from stage import stage

    print("| Measure | Figure | Baseline | Result | Target | |\n|---|---|---|---|---|---|")
    with stage() as twin:
        for benchmark in BENCHMARKS:
            if re.search(only, benchmark.__name__):
                twin.reset()
                for row in benchmark(twin):
                    print(row, flush=True)


if __name__ == "__main__":
    main()
