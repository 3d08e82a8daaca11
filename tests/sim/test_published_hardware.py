"""The catalogue, pretraining and failures against published figures. docs/validation.md has the tables."""

import csv
import json

import numpy as np
import pytest

from support.cases import job_rows
from support.program import ROOT, Run
from support.sites import write_site

PAGE = (ROOT / "docs" / "validation.md").read_text(encoding="utf-8")


def logged_mean_w(path):
    """Of an MLPerf power log, each reading held until the next."""
    events = [json.loads(line.partition(":::MLLOG")[2]) for line in path.read_text().splitlines() if ":::MLLOG" in line]
    times, watts = np.array([(e["time_ms"], e["value"]) for e in events if e["key"] == "power_reading"]).T
    return np.average(watts[:-1], weights=np.diff(times))


@pytest.mark.parametrize(
    ("hardware", "log", "runtime"),
    [("dgx-h100", "h100x8-llama2-70b-lora.txt", "1806s"), ("dgx-b200", "b200x8-llama2-70b-lora.txt", "1d")],
)
def test_a_node_that_fine_tunes_is_within_a_tenth_of_mlperfs(simulate, tmp_path, reference, hardware, log, runtime):
    """The H100 log holds its start-up, and the B200 log only its steady part."""
    job = {"trace": "llama2_70b_lora_2n", "runtime": runtime}
    run = simulate(write_site(tmp_path, {"hardware": hardware, "nodes": 1, "speed": 1}, None, job))
    measured_w = logged_mean_w(reference(f"mlperf/{log}"))
    assert run["busy.node_w"] == pytest.approx(measured_w, rel=0.1)
    assert f"| {run['busy.node_w']:,.0f} W | {measured_w:,.0f} W |" in PAGE


def test_gpt3_on_64_nodes_is_within_a_tenth_of_its_published_energy(simulate, tmp_path):
    trace, job = {"pretraining": {"step": "10.6s", "startup": "0s"}}, {"nodes": 64, "runtime": "3410.9s"}
    kwh = 1000 * simulate(write_site(tmp_path, {"hardware": "dgx-h100", "nodes": 64}, trace, job))["busy.energy_mwh"]
    assert kwh == pytest.approx(415.2, rel=0.1)
    assert f"| {kwh:.1f} kWh | 415.2 kWh |" in PAGE


def test_the_page_has_the_gpu_hours_of_published_models_at_one_mfu(simulate, tmp_path):
    with open(ROOT / "tests" / "figures" / "published_gpu_hours.csv") as file:
        models = list(csv.DictReader(file))
    fleet = {gpu: {"hardware": f"dgx-{gpu.lower()}", "nodes": 110_000} for gpu in ("A100", "H100")}
    jobs = [
        {
            "trace": "t",
            "nodes": 10_000,
            "pool": row["gpu"],
            "model": {key: row[key] for key in ("parameters", "tokens")},
        }
        for row in models
    ]
    rows = job_rows(simulate(write_site(tmp_path, end="2018-01-20", fleet=fleet, jobs={"list": jobs}), "--jobs-csv"))
    for number, model in enumerate(models, 1):
        ours, theirs = 80_000 * rows[number]["end"] / 36_000, float(model["published_gpu_hours"])
        flops = 0.35 * {"A100": 312e12, "H100": 989e12}[model["gpu"]]
        assert ours == pytest.approx(6 * float(model["parameters"]) * float(model["tokens"]) / flops / 3600, rel=1e-4)
        assert f"| {ours / 1e6:.2f} | {theirs / 1e6:.2f} | {100 * (ours / theirs - 1):+.0f} % |" in PAGE


def test_llama_3s_interruptions_lie_within_the_spread_over_seeds(wattyear, tmp_path):
    pool = {"hardware": "dgx-h100", "nodes": 2100, "failures": {"per_1000_node_days": 4, "repair": "2h"}}
    jobs = {"list": [{"trace": "t", "nodes": 2048}], "checkpoint": {"every": "1h", "takes": "1min", "restart": "5min"}}
    site = write_site(tmp_path, pool, end="2018-02-24", jobs=jobs, step="1d")
    wattyear("sweep", site, "--seeds", 40, "--show", "jobs.interruptions", "--out", "seeds")
    with open(tmp_path / "seeds" / "runs.csv") as file:
        counts = np.array([float(row["jobs.interruptions"]) for row in csv.DictReader(file)])
    assert counts.mean() == pytest.approx(2048 * 54 * 4 / 1000, abs=3 * np.sqrt(442 / 40))
    assert counts.min() < 419 < counts.max()


def test_scaling_by_tdp_from_h100_to_b200_is_within_7_percent_in_training(simulate, tmp_path):
    """The busy wall powers are MLPerf's, each the mean of ten runs of Llama-2 70B LoRA."""
    (tmp_path / "h100.csv").write_text("time_s,power_w\n0,7159\n1,7159\n")
    trace = {"file": "h100.csv", "boundary": "wall", "gpu_tdp_w": 700}
    run = simulate(write_site(tmp_path, {"hardware": "dgx-b200", "nodes": 1}, trace))
    assert run["busy.node_w"] == pytest.approx(9582, rel=0.07)
    assert run["traces.origin"] == "hypothetical"


def test_the_form_of_ai_campus_draws_about_150_mw_and_says_that_it_is_hypothetical(wattyear, tmp_path):
    wattyear("init", "ai-campus")
    shown = wattyear("run", "ai-campus.yaml", "--set", "step=1d", "--out", "year").stdout
    run = Run(json.loads((tmp_path / "year" / "summary.json").read_text()), tmp_path, "")
    assert run["facility.peak_kw"] == pytest.approx(150_000, rel=0.05)
    assert min(run["jobs.interruptions"], run["jobs.preemptions"], run["serving.served_per_s"], run["cost.total"]) > 0
    assert all("hypothetical" in run[name] for name in ("hardware.origin", "facility.origin", "provenance.title"))
    assert " MW" in shown
    assert " GWh" in shown
    short = wattyear("check", "ai-campus", "--set", "period.end=2027-01-08").stderr
    assert "1 of the 2 jobs in tenants.lab.list would arrive after the period's end" in short
