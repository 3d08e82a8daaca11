"""The targets against release 0.1.0, which is built from the repository's history and timed in the same run."""

import subprocess
import sys
from pathlib import Path

import inputs
from groups import FINE, Bench, memory, ratio
from timing import Case, Target

COMMIT = "7c6a0ce"


def build_release(build: Path) -> str:
    """Builds it once, with the same compiler and options, and returns the program."""
    source = build / f"release-{COMMIT}"
    program = source / "build" / "wattyear"
    if program.exists():
        return str(program)
    print(f"building {COMMIT}", file=sys.stderr)
    source.mkdir(exist_ok=True)
    archive = source / "source.tar"
    for command in (
        ["git", "-C", str(Path(__file__).resolve().parents[2]), "archive", "--output", str(archive), COMMIT],
        ["tar", "-xf", str(archive)],
        ["cmake", "-S", ".", "-B", "build", "-DWATTYEAR_PRECOMPILE=ON"],
        ["cmake", "--build", "build", "--target", "wattyear", "--parallel", "4"],
    ):
        done = subprocess.run(command, cwd=source, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed; it needs a clone with its whole history:\n{done.stderr}")
    return str(program)


def released(bench: Bench, case: Case) -> Case:
    """The same command, given to the release."""
    command = [build_release(bench.build), *case.command[1:]]
    return bench.add(Case(f"0.1.0: {case.name}", command, case.env, case.reported))


def speedup(bench: Bench, name: str, case: Case, at_least: float) -> Target:
    return Target(f"{name}: times as fast as 0.1.0", ratio(released(bench, case), case), at_least=at_least)


def release_minutes(bench: Bench) -> list[Target]:
    alone = bench.run("the year", threads=1)
    preload = {"LD_PRELOAD": str(bench.build / "lock-time.so")}
    serial = bench.add(Case("the year's serial stage", alone.command, preload, lambda text: float(text.split()[-1])))
    released(bench, alone)
    released(bench, serial)
    released(bench, bench.run("the year of 200 nodes", "fleet.h100.nodes=200"))
    return [
        speedup(bench, "the year", bench.year, 1.6),
        speedup(bench, "the year under easy", bench.run("the year under easy", "scheduler.policy=easy"), 1.6),
        Target("the year on 1 thread: the serial stage's share", ratio(serial, alone), at_most=1 / 3),
    ]


def release_ticks(bench: Bench) -> list[Target]:
    return [speedup(bench, "the year at 0.1 s", bench.run("the year at 0.1 s", FINE), 1.4)]


def release_traces(bench: Bench) -> list[Target]:
    year = bench.run("a year of 1,000 traces of six hours", scenario=str(inputs.many_traces(bench.folder)))
    return [Target("1,000 traces: MB", memory(year), at_most=400), speedup(bench, "1,000 traces", year, 1)]


GROUPS = {group.__name__: group for group in (release_minutes, release_ticks, release_traces)}
