"""Running the program as its users do, and reading what it wrote."""

import json
import os
import subprocess
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("WATTYEAR", ROOT / "build" / "wattyear")).resolve()
# The environment in which a Python process imports the package from the clone.
WITH_PACKAGE = {
    "PYTHONPATH": ROOT / "python",
    "WATTYEAR_LIBRARY": PROGRAM.with_name("libwattyear.so"),
    "MPLBACKEND": "agg",
}
# Ends a command that hangs. It is no speed target.
PATIENCE_S = 600


def execute(*command, cwd, status=0, env=None):
    """Runs a command and asserts its exit status, unless that is None.
    `env` adds to the environment, and a None in it unsets."""
    variables = {name: str(value) for name, value in (os.environ | (env or {})).items() if value is not None}
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert status in (None, done.returncode), (
        f"{' '.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    )
    return done


@dataclass
class Run:
    """A finished simulation. `run["it.peak_kw"]` is a figure of its summary."""

    summary: dict
    folder: Path
    stderr: str

    def __getitem__(self, name):
        return reduce(getitem, name.split("."), self.summary)

    def series(self, name):
        with h5py.File(self.folder / "result.h5") as file:
            return file[name][:]


def simulate_into(folder, *args, env=None):
    """Runs `wattyear run ARGS` from the parent of `folder`, which receives the result."""
    done = execute(PROGRAM, "run", *args, "--json", "--out", folder, cwd=folder.parent, env=env)
    return Run(json.loads(done.stdout), folder, done.stderr)
