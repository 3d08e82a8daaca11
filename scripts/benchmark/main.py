"""Times wattyear against its targets, as ratios within one run. It exits with 1 if one is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

import groups
import release
from timing import time_cases

GROUPS = groups.GROUPS | release.GROUPS


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=5, help="each time is the best of so many (default 5)")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default all)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not set(arguments.groups) <= set(GROUPS):
        parser.error(f"give at least one round, and groups from {', '.join(GROUPS)}")

    with tempfile.TemporaryDirectory(prefix="wattyear-bench-") as folder:
        bench = groups.Bench(arguments.build, Path(folder))
        targets = [target for name in arguments.groups or GROUPS for target in GROUPS[name](bench)]
        time_cases(list(bench.cases.values()), arguments.rounds, bench.folder)

    print("| Case | Seconds | Peak MB |\n|---|--:|--:|")
    for case in bench.cases.values():
        print(f"| {case.name} | {case.seconds:.3g} | {case.megabytes:.0f} |")
    print("\n| Target | Measured | Bound | |\n|---|--:|---|---|")
    for target in targets:
        print(
            f"| {target.name} | {target.figure():.3g} | {target.bound()} | {'met' if target.is_met() else 'MISSED'} |"
        )
    return 0 if all(target.is_met() for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
