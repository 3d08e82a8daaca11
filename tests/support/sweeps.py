"""A small site that runs in milliseconds, and the tables of a sweep."""

import csv
import re
import shlex

from support.program import PROGRAM, ROOT, execute

# Four nodes idle at 400 W each, and a job adds 1,600 W to each of its two for ten minutes.
SITE = """\
period: {start: 2018-01-01, end: 2018-01-03}
fleet:
  h100: {nodes: 4, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 400}
traces:
  flat: {file: flat.csv, nodes: 2}
jobs: {utilization: 0.5, mix: {flat: 1}}
"""
TRACE = "time_s,power_W\n0,4000\n300,4000\n"
CURVE = ("--vary", "jobs.utilization=0.2:0.6:0.2", "--seeds", 3)


def write_site(folder):
    folder.mkdir(exist_ok=True)
    (folder / "site.yaml").write_text(SITE)
    (folder / "flat.csv").write_text(TRACE)


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def number_or_text(cell):
    return float(cell) if re.fullmatch(r"[-+.\de]+", cell) else cell


def documented_sweep(scenario, folder):
    """Runs the validation's sweep of a built-in, and returns the figures of each run by the value of its one key."""
    page = (ROOT / "docs/validation.md").read_text(encoding="utf-8")
    _, *words = shlex.split(re.search(rf"^wattyear sweep {scenario} .*", page, re.MULTILINE)[0])
    execute(PROGRAM, *words, cwd=folder)
    (runs,) = folder.glob("*/runs.csv")
    return {next(iter(row.values())): {name: number_or_text(cell) for name, cell in row.items()} for row in rows(runs)}


def tables(folder):
    return [(folder / name).read_bytes() for name in ("runs.csv", "summary.csv")]


def records(folder):
    """Each run's file, with what tells whether it was written again."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in (folder / "runs").glob("*.json")}
