"""The short paths against the general loop, which a quota that never binds makes the scheduler take."""

import json

import pytest

CASES = {
    "queued": ["fleet.h100.nodes=200", "jobs.utilization=1.05", "period.warmup=6h"],
    "shallow": ["fleet.h100.nodes=200", "jobs.utilization=0.95", "scheduler.backfill_depth=3"],
    "rejected": ["fleet.h100.nodes=15", "jobs.utilization=1.5"],
    "capped": ["fleet.h100.nodes=100", "fleet.h100.gpu_limits.cap_w=500"],
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("policy", ["fifo", "easy"])
def test_a_short_path_gives_the_jobs_and_figures_of_the_general_loop(wattyear, tmp_path, policy, case):
    def run(name, *more):
        settings = [f"scheduler.policy={policy}", "period.end=2018-01-11", "jobs.mix={llama2_70b_lora: 1}", *more]
        words = [word for setting in [*settings, *CASES[case]] for word in ("--set", setting)]
        summary = json.loads(wattyear("run", *words, "--jobs-csv", "--json", "--out", name).stdout)
        figures = {part: summary[part] for part in ("it", "jobs", "work", "largest_drop")}
        return figures, sorted((tmp_path / name / "jobs.csv").read_text().splitlines())

    short, general = run("short"), run("general", "jobs.quota_gpus=1000000")
    assert short[0]["jobs"]["queued_share"] > 0.1
    assert short == general
