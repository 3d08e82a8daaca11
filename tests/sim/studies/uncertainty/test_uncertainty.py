"""`wattyear uncertainty` on an idle site, whose figures are straight lines in its inputs."""

import json
from itertools import pairwise
from math import sqrt

import numpy as np
import pytest

from support.program import Run, execute
from support.sweeps import rows, tables, write_site

# Ten idle nodes draw 10 x idle_w, for 24 h.
IDLE = """\
title: <North> campus
period: {start: 2018-01-31T12:00, end: 2018-02-01T12:00}
fleet:
  a: {nodes: 10, gpus: 4, gpu_tdp_w: 700, rated_w: 4000, idle_w: 400}
uncertain:
"""
TRIANGLE = "{key: fleet.a.idle_w, low: 0, likely: 400, high: 1000}"


@pytest.fixture
def study(wattyear, tmp_path):
    """`study(items, *args)` gives the idle site those uncertain inputs, and returns a Run, or else the message."""

    def run(items, *args, status=0):
        (tmp_path / "idle.yaml").write_text(IDLE + "".join(f"  - {item}\n" for item in items))
        done = wattyear("uncertainty", "idle.yaml", *args, "--out", "out", "--json", status=status)
        return Run(json.loads(done.stdout), tmp_path / "out", done.stderr) if done.stdout else done.stderr

    return run


def triangle_kw(share):
    watts = sqrt(share * 1000 * 400) if share < 0.4 else 1000 - sqrt((1 - share) * 1000 * 600)
    return watts / 100


def test_200_runs_give_the_quantiles_and_the_chance_of_a_triangle(study):
    found = study([TRIANGLE], "--limit", "it.peak_kw<=7", "--limit", "it.energy_mwh>=0.048")
    for percent in (10, 50, 90):
        share = percent / 100
        assert found[f"p{percent}.it.peak_kw"] == pytest.approx(triangle_kw(share), rel=0.004)
        reach = 1.96 * sqrt(share * (1 - share) / 200)
        error = (triangle_kw(share + reach) - triangle_kw(share - reach)) / 2
        assert found[f"sampling_error.p{percent}.it.peak_kw"] == pytest.approx(error, rel=0.01)
    # Above 700 W lie 300^2 / (1000 x 600) = 15 %, and below 200 W, 200^2 / (1000 x 400) = 10 %.
    assert [row["share_kept"] for row in found["tables.chances"]] == [0.85, 0.9]
    assert found["chance"] == 0.75
    # scipy.stats.binomtest(150, 200).proportion_ci(method="wilson")
    assert [found[f"uncertainty.chance_{end}"] for end in ("low", "high")] == pytest.approx([0.6857, 0.8049], abs=1e-4)
    months = found["tables.monthly_peak"]
    assert [month["month"] for month in months] == ["2018-01", "2018-02"]
    assert months[1]["p90_kw"] == pytest.approx(triangle_kw(0.9), rel=0.004)
    assert sorted(int(row["seed"]) for row in rows(found.folder / "runs.csv")) == list(range(1, 201))
    (mean,) = (row for row in rows(found.folder / "summary.csv") if row["figure"] == "it.mean_kw")
    assert float(mean["p50"]) == pytest.approx(triangle_kw(0.5), rel=0.004)
    page = (found.folder / "report.html").read_text()
    assert all(words in page for words in ("<h1>&lt;North&gt; campus", "drawn independently", "P10 to P90", "lender"))


def test_each_slice_is_drawn_once_and_the_drivers_move_one_input_at_a_time(study):
    items = [
        "{key: fleet.a.nodes, low: 9, high: 12}",
        "{key: fleet.a.idle_w, low: 200, high: 600}",
        "{key: other_it, one_of: [null, [{name: x, kw: 9}], [{name: x, kw: 1}]]}",
        "{key: period.warmup, low: 1h, high: 3h}",
    ]
    found = study(items, "--runs", 12, "--show", "it.peak_kw")
    runs = rows(found.folder / "runs.csv")
    assert sorted(int(row["fleet.a.nodes"]) for row in runs) == sorted(3 * [9, 10, 11, 12])
    watts = [float(row["fleet.a.idle_w"]) for row in runs]
    assert sorted(watts) == pytest.approx(200 + 400 * (np.arange(12) + 0.5) / 12)
    assert any(a > b for a, b in pairwise(watts))
    assert [row["other_it"] for row in runs].count("null") == 4
    # The centre has 10 nodes (10.5, to even) of 400 W, and nothing else.
    assert found["central.it.peak_kw"] == pytest.approx(4)
    assert [(row["key"], row["at_low"], row["at_high"]) for row in found["tables.drivers"]] == [
        (key, pytest.approx(low), pytest.approx(high))
        for key, low, high in [
            ("other_it", 4, 13),
            ("fleet.a.idle_w", 2, 6),
            ("fleet.a.nodes", 3.6, 4.8),
            ("period.warmup", 4, 4),
        ]
    ]
    assert any("fewer than 35 runs" in warning for warning in found["warnings"])


def test_threads_shards_and_slurm_scripts_give_the_same_bits(wattyear, tmp_path):
    write_site(tmp_path)
    words = ("uncertainty", "site.yaml", "--set", "uncertain={key: jobs.utilization, low: 0.2, high: 0.6}", "--runs", 7)
    asked = ("--limit", "it.mean_kw<=4")
    whole = wattyear(*words, *asked, "--threads", 1, "--out", "one", "--json").stdout
    assert wattyear(*words, *asked, "--threads", 3, "--out", "three", "--json").stdout == whole
    wattyear(*words, *asked, "--slurm", 2, "--dry-run", "--out", "parts")
    assert "10 of 10 runs are missing" in wattyear("uncertainty", "--merge", "parts", status=1).stderr
    for shard in (2, 1):
        execute("sh", "parts/sweep.sbatch", cwd=tmp_path, env={"SLURM_ARRAY_TASK_ID": shard})
    execute("sh", "parts/merge.sbatch", cwd=tmp_path)
    assert (tmp_path / "parts/summary.json").read_text() == whole
    assert tables(tmp_path / "parts") == tables(tmp_path / "one")
    assert "0 of 10 runs to do" in wattyear(*words, "--show", "it.std_kw", "--out", "parts").stderr
    assert "wattyear uncertainty --merge" in wattyear("sweep", "--merge", "parts", status=2).stderr
    assert "another sweep" in wattyear(*words, "--runs", 8, "--out", "parts", status=2).stderr


def test_a_row_has_the_bits_of_a_run_and_its_files_are_beside_the_scenario(wattyear, simulate, tmp_path):
    write_site(tmp_path / "site")
    (tmp_path / "site/low, one.csv").write_text("time_s,power_W\n0,2000\n300,2000\n")
    with (tmp_path / "site/site.yaml").open("a") as file:
        file.write("uncertain: [{key: traces.flat.file, one_of: [flat.csv, 'low, one.csv']}]\n")
    wattyear("uncertainty", "site/site.yaml", "--runs", 2, "--out", "out")
    for row in rows(tmp_path / "out/runs.csv"):
        name = row["traces.flat.file"].strip('"')
        run = simulate("site/site.yaml", "--set", f"traces.flat.file=site/{name}", "--set", f"seed={row['seed']}")
        assert float(row["it.energy_mwh"]) == run["it.energy_mwh"]


def test_a_drawn_plant_is_not_taken_for_a_file_that_changed(study):
    found = study(
        ["{key: facility.plant.cooling.chillers.cop, low: 4, high: 7}"],
        "--runs",
        2,
        "--set",
        "facility.plant=reference",
    )
    assert (found["sweep.failed"], found["uncertainty.monthly_peak"]) == (0, "Facility peak")


def test_runs_that_fail_miss_the_limits_and_are_named(study):
    """Each range can be run with the other at its centre, but idle power above the rating cannot."""
    items = ["{key: fleet.a.idle_w, low: 2600, high: 4000}", "{key: fleet.a.rated_w, low: 3300, high: 4700}"]
    found = study(items, "--runs", 40, "--limit", "it.peak_kw<=1000", status=1)
    failed = sum(
        float(row["fleet.a.idle_w"]) > float(row["fleet.a.rated_w"]) for row in rows(found.folder / "runs.csv")
    )
    assert found["sweep.failed"] == failed > 0
    assert found["chance"] == (40 - failed) / 40


def test_a_draw_that_displaces_another_key_draws_a_warning(study):
    jobs = ("--runs", 2, "--force", "--set", "jobs.utilization=0.1")
    warning = "draws jobs.per_day, which takes the place of the scenario's own utilization"
    assert warning in study(["{key: jobs.per_day, low: 1, high: 2}"], *jobs).stderr
    assert "takes the place" not in study(["{key: jobs.utilization, low: 0.05, high: 0.2}"], *jobs).stderr


def test_a_value_that_the_draws_replace_draws_a_warning_and_other_commands_ignore_them(study, simulate):
    assert "--set fleet.a.idle_w has no effect" in study([TRIANGLE], "--runs", 2, "--set", "fleet.a.idle_w=5").stderr
    assert "is outside its range" in study(["{key: fleet.a.nodes, low: 20, high: 30}"], "--runs", 2, "--force").stderr
    assert simulate("idle.yaml")["it.peak_kw"] == pytest.approx(4)


@pytest.mark.parametrize(
    ("items", "args", "words"),
    [
        ([], [], "has no uncertain inputs"),
        (["{key: fleet.a.idle_w, low: 5}"], [], "idle.yaml:6: fleet.a.idle_w has no range"),
        (["{key: fleet.a.idle_w, low: 5, high: 1}"], [], "swap them"),
        (["{key: fleet.a.idle_w, low: 1, likely: 6, high: 5}"], [], "between low and high"),
        (["{key: fleet.a.idle_w, low: 10%, high: 5}"], [], "a plain number"),
        (["{key: fleet.a.nodes, low: 1.5, high: 5}"], [], "a whole number"),
        (["{key: fleet.a.idle, low: 1, high: 5}"], [], 'idle.yaml:6: unknown key "idle"'),
        (["{key: fleet.a.idle_w, low: -1, high: 5}"], [], "idle.yaml:6: "),
        (["{key: fleet.a.idle_w, low: 1, high: 5, one_of: [1, 2]}"], [], "keep one of them"),
        (["{key: fleet.a.idle_w, one_of: [1]}"], [], "2 to 100 values"),
        (["{key: seed, low: 1, high: 5}"], [], "a seed of its own"),
        ([TRIANGLE, TRIANGLE], [], "idle.yaml:7: fleet.a.idle_w is uncertain twice"),
        ([TRIANGLE], ["--runs", 10001], "2 to 10000"),
        ([TRIANGLE], ["--show", "it.peek_kw"], 'did you mean "it.peak_kw"?'),
        ([TRIANGLE], ["--limit", "it.boundary<=1"], "this figure is text"),
    ],
)
def test_bad_input_is_refused_before_the_draws(study, tmp_path, items, args, words):
    assert words in study(items, *args, status=2)
    assert len(list(tmp_path.glob("out/runs/*"))) <= 1
