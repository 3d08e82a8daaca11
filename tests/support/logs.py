"""A small site on which to replay logs. Its traces are flat, so that a run is quick and its energy is arithmetic."""

import csv
import json
from pathlib import Path

from support.program import PROGRAM, execute, simulate_into

POOL = {"nodes": 100, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 3520, "idle_w": 400}
TRACE_W = {"low": 1000, "high": 3000}


class Site:
    """`log` is the text of a log or its path. Keywords go under jobs.log, except `jobs` and `top`, the levels above."""

    def __init__(self, folder):
        self.folder = folder
        self.runs = 0
        for name, watts in TRACE_W.items():
            (folder / f"{name}.csv").write_text(f"time_s,power_W\n0,{watts}\n1,{watts}\n")

    def write(self, log, top=None, jobs=None, **keys):
        if not isinstance(log, Path):
            (self.folder / "log.txt").write_text(log)
            log = "log.txt"
        scenario = {
            "period": "log",
            "step": "1h",
            "fleet": {"main": POOL},
            "traces": {name: {"file": f"{name}.csv", "nodes": 1} for name in TRACE_W},
            "jobs": {"log": {"file": str(log), "trace": "low"} | keys} | (jobs or {}),
        }
        (self.folder / "site.yaml").write_text(json.dumps(scenario | (top or {})))
        return "site.yaml"

    def run(self, log, *args, **keys):
        """A Run, with the rows of jobs.csv by id as `jobs`, and the reasons that some record has as `skipped`."""
        self.runs += 1
        run = simulate_into(self.folder / f"replay-{self.runs}", self.write(log, **keys), "--jobs-csv", *args)
        with (run.folder / "jobs.csv").open(encoding="utf-8-sig") as file:
            run.jobs = {row["id"]: row for row in csv.DictReader(file)}
        run.skipped = {reason: count for reason, count in run["jobs.skipped_by_reason"].items() if count}
        assert run["jobs.log.used"] + sum(run.skipped.values()) == run["jobs.log.records"]
        assert run["jobs.skipped"] == sum(run.skipped.values())
        return run

    def run_plainly(self, log="", **keys):
        """A Run without jobs.csv, for a large log or for `jobs` that are no log."""
        self.runs += 1
        return simulate_into(self.folder / f"replay-{self.runs}", self.write(log, **keys))

    def refusal(self, log, **keys):
        return execute(PROGRAM, "check", self.write(log, **keys), cwd=self.folder, status=2).stderr


def cells(run, *columns):
    """Those columns of jobs.csv by id, as numbers where they are."""

    def value(text):
        return float(text) if text[:1].isdigit() else text

    return {
        name: tuple(value(row[column]) for column in columns) if columns[1:] else value(row[columns[0]])
        for name, row in run.jobs.items()
    }


def warned(run, text):
    return any(text in warning for warning in run["warnings"])
