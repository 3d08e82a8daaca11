"""Timing whole processes, best of several rounds."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

OUT = "out"


@dataclass
class Case:
    """A command that writes, if anything, to OUT in its working directory."""

    name: str
    command: list[str]
    env: dict[str, str] = field(default_factory=dict)
    # For a command that times itself: the seconds, given what it printed.
    reported: Callable[[str], float] | None = None
    seconds: float = float("inf")
    megabytes: float = 0

    def run(self, folder: Path) -> str:
        """Runs it once, keeps the best time and the highest memory, and returns what it printed."""
        shutil.rmtree(folder / OUT, ignore_errors=True)
        # A child's peak memory starts at this process's, which making the inputs has raised.
        Path("/proc/self/clear_refs").write_text("5")
        printed, complaints = folder / "stdout", folder / "stderr"
        with printed.open("w") as stdout, complaints.open("w") as stderr:
            began = time.perf_counter()
            process = subprocess.Popen(
                self.command, cwd=folder, env=os.environ | self.env, stdout=stdout, stderr=stderr
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(self.command)} failed:\n{complaints.read_text()}")
        text = printed.read_text()
        self.seconds = min(self.seconds, self.reported(text) if self.reported else seconds)
        self.megabytes = max(self.megabytes, usage.ru_maxrss * 1024 / 1e6)
        return text


@dataclass
class Target:
    """A figure that is worked out once its cases are timed, and its bound."""

    name: str
    figure: Callable[[], float]
    at_least: float | None = None
    at_most: float | None = None

    def is_met(self) -> bool:
        value = self.figure()
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def bound(self) -> str:
        return f"at least {self.at_least:g}" if self.at_least is not None else f"at most {self.at_most:.4g}"


def time_cases(cases: list[Case], rounds: int, folder: Path) -> None:
    """Each round runs every case, so that a slow spell of the machine falls on all of them alike."""
    for number in range(1, rounds + 1):
        for case in cases:
            print(f"round {number} of {rounds}: {case.name}", file=sys.stderr)
            case.run(folder)
