"""The points of a sweep, and what its tables say of them."""

import json
from statistics import fmean, stdev

import h5py
import pytest

from support.sweeps import CURVE, rows, tables

# Student's t for 95 % and two degrees of freedom, from its closed form.
T_OF_THREE = 0.95 * (2 / (1 - 0.95**2)) ** 0.5


def figures(summary, prefix=""):
    for name, value in summary.items():
        if isinstance(value, dict):
            yield from figures(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def test_a_row_has_the_bits_of_a_run(sweep, simulate, tmp_path):
    sweep("--set", "seed=7", "--vary", "resolution=1min,0.1s", "--vary", "jobs.utilization=0.1,0.7", "--seeds", 2)
    table = rows(tmp_path / "out/runs.csv")
    assert [tuple(row.values())[:3] for row in table] == [
        (resolution, utilization, seed)
        for resolution in ("1min", "0.1s")
        for utilization in ("0.1", "0.7")
        for seed in "78"
    ]
    for row in (table[1], table[6]):
        settings = [f"--set={key}={row.pop(key)}" for key in ("resolution", "jobs.utilization", "seed")]
        summary = simulate("site.yaml", *settings).summary
        for other in ("provenance", "absent", "warnings", "tables"):
            del summary[other]
        expected = dict(figures(summary))
        assert {name: type(expected[name])(cell) for name, cell in row.items() if cell} == expected
    assert table[0]["peaks_kw.100ms"] == ""


def test_the_threads_do_not_change_the_tables(sweep, tmp_path, curve_tables):
    sweep(*CURVE, "--threads", 4)
    assert tables(tmp_path / "out") == curve_tables


def test_intervals_are_students_and_differences_are_paired(sweep, tmp_path):
    summary = json.loads(sweep(*CURVE, "--json").stdout)
    means = [float(row["it.mean_kw"]) for row in rows(tmp_path / "out/runs.csv")]
    first, _, last = rows(tmp_path / "out/summary.csv")
    differences = [late - early for early, late in zip(means[:3], means[6:], strict=True)]
    for values, middle, interval in ((means[6:], "mean", "ci95"), (differences, "diff", "diff_ci95")):
        reach = T_OF_THREE * stdev(values) / 3**0.5
        found = [float(last[f"it.mean_kw.{name}"]) for name in (f"{interval}_low", middle, f"{interval}_high")]
        assert found == pytest.approx([fmean(values) - reach, fmean(values), fmean(values) + reach], rel=1e-9)
    assert first["it.mean_kw.diff"] == "0"
    assert (last["it.rated_kw.ci95_low"], last["it.rated_kw.ci95_high"]) == ("14.08", "14.08")
    point = summary["tables"]["points"][2]
    assert (point["jobs.utilization"], point["it.mean_kw.mean"]) == (0.6, float(last["it.mean_kw.mean"]))
    assert point["it.mean_kw.ci95"] == pytest.approx(T_OF_THREE * stdev(means[6:]) / 3**0.5)


def test_one_seed_gives_no_interval(sweep, tmp_path):
    sweep("--vary", "jobs.utilization=0")
    (point,) = rows(tmp_path / "out/summary.csv")
    assert (float(point["it.mean_kw.mean"]), point["it.mean_kw.ci95_low"]) == (pytest.approx(1.6), "")


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("jobs.utilization", "0.05:0.3:0.05", ["0.05", "0.1", "0.15", "0.2", "0.25", "0.3"]),
        ("jobs.utilization", "0.7:0.1:-0.25, 1e-2", ["0.7", "0.45", "0.2", "1e-2"]),
        ("fleet.h100.nodes", "2,1_000:2_000:1_000", ["2", "1000", "2000"]),
        ("step", "30min:2h:45min", ["30min", "75min", "2h"]),
        ("period.end", "2018-01-01T12:00:00,2018-01-02", ["2018-01-01T12:00:00", "2018-01-02"]),
        ("scheduler.policy", "fifo, sjf", ["fifo", "sjf"]),
        ("jobs.limit_factor", "[1, 2],[2,3]", ["[1, 2]", "[2,3]"]),
        ("jobs", "{per_day: 5, mix: {flat: 1}},null", ["{per_day: 5, mix: {flat: 1}}", "null"]),
        ("traces.flat.file", "'a, b.csv',o'clock.csv,flat.csv", ["'a, b.csv'", "o'clock.csv", "flat.csv"]),
    ],
)
def test_values_come_out_as_they_are_typed(sweep, tmp_path, key, values, expected):
    for name in ("a, b.csv", "o'clock.csv"):
        (tmp_path / name).write_text("time_s,power_W\n0,3000\n60,3000\n")
    sweep("--vary", f"{key}={values}")
    assert [row[key] for row in rows(tmp_path / "out/runs.csv")] == expected


def test_a_key_that_is_also_a_column_keeps_its_name(sweep, tmp_path):
    sweep("--vary", "jobs.per_day=50", "--vary", "seed=3,10", "--seeds", 2)
    heading = (tmp_path / "out/runs.csv").read_text().splitlines()[0].split(",")
    assert len(set(heading)) == len(heading)
    table = rows(tmp_path / "out/runs.csv")
    assert [(row["jobs.per_day"], row["seed"]) for row in table] == [("50", seed) for seed in ("3", "4", "10", "11")]
    assert float(table[0]["result.jobs.per_day"]) == int(table[0]["jobs.submitted"]) / 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary jobs.utilization=0.5,50", "at jobs.utilization=50: jobs.utilization is a fraction"),
        ("--vary jobs.utilisation=0.5", 'did you mean "utilization"?'),
        ("--vary traces.flat.file=flat.csv,gone.csv", "gone.csv"),
        ("--vary jobs.utilization", "there are no values"),
        ("--vary jobs.utilization=0.1,,0.2", "a value is empty"),
        ("--vary jobs.utilization=0,2,0,4", "0 is there twice"),
        ("--vary fleet.h100.nodes=1,000", "write numbers without one"),
        ("--vary jobs.utilization=0.1:0.5", "FROM:TO:STEP"),
        ("--vary jobs.utilization=0.1:0.5:0", "never lead"),
        ("--vary jobs.utilization=0.5:0.1:0.1", "never lead"),
        ("--vary step=1min:5min:1", "or else durations"),
        ("--vary seed=1:1e14:1", "a sweep has at most 10000"),
        ("--vary seed=1:200:1 --vary fleet.h100.nodes=1:200:1", "40000 points"),
        ("--vary fleet.h100.nodes=1:200:1 --seeds 1000", "a sweep has at most 100000"),
        ("--vary seed=1 --vary seed=2", "one list"),
        ("--vary jobs.utilization=0.5 --vary jobs.per_day=9", "exclude each other"),
        ("--set seed=1e15 --seeds 2", "past the highest"),
        ("--seeds 0", "--seeds takes a number"),
        ("--shard 0/2", "K from 1 to N"),
        ("--shard 3/2", "K from 1 to N"),
        ("--dry-run", "add --slurm"),
        ("--slurm 1001", "from 1 to 1000"),
        ("--slurm 2 --sbatch time=5", "options of sbatch"),
        ("--merge out", "--merge takes the sweep from its folder"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(sweep, tmp_path, arguments, message):
    assert message in sweep(*arguments.split(), status=2).stderr
    assert not (tmp_path / "out").exists()


def test_kept_series_are_those_of_a_run(sweep, simulate, tmp_path):
    sweep(*CURVE)
    sweep(*CURVE, "--keep-series")
    run = simulate("site.yaml", "--set", "jobs.utilization=0.4", "--set", "seed=3")
    with h5py.File(tmp_path / "out/runs/point-2-seed-3/result.h5") as file:
        assert (file["it_kw"][:] == run.series("it_kw")).all()


def test_the_terminal_shows_the_figures_asked_for(sweep):
    done = sweep("--vary", "fleet.h100.nodes=2,4", "--show", "it.rated_kw", "--show", "it.peek_kw")
    assert [line.split() for line in done.stdout.splitlines()[2:4]] == [
        ["fleet.h100.nodes", "2", "4"],
        ["it.rated_kw", "7.04", "14.08"],
    ]
    assert 'did you mean "it.peak_kw"?' in done.stderr


def test_a_warning_says_which_runs_it_is_of(sweep):
    warnings = json.loads(sweep("--vary", "rated_it_kw=14,20,30", "--json").stdout)["warnings"]
    assert [text.split(":")[0] for text in warnings] == ["in 2 of 3 runs, first at rated_it_kw=20, seed 1"]


def test_every_output_says_what_is_modeled_or_hypothetical(wattyear, tmp_path):
    small = ("--set=period.end=2018-01-02", "--set=fleet.h100.nodes=64")
    done = wattyear("sweep", "campus", *small, "--vary", "jobs.utilization=0.2,0.4", "--out", "out")
    for name in ("runs.csv", "summary.csv"):
        for row in rows(tmp_path / "out" / name):
            assert (row["it.boundary"], row["traces.origin"]) == ("wall", "modeled")
            assert row["facility.origin"] == "hypothetical plant"
            assert row["weather.source"].startswith("hypothetical")
    assert ["Facility", "hypothetical", "plant"] in [line.split() for line in done.stdout.splitlines()]
    assert "rest on a hypothetical plant" in (tmp_path / "out/report.html").read_text()


def test_points_at_different_boundaries_each_name_their_own(sweep, tmp_path):
    done = sweep("--vary", "fleet.h100.boundary=gpu+cpu,wall")
    assert [row["it.boundary"] for row in rows(tmp_path / "out/summary.csv")] == ["gpu+cpu", "wall"]
    assert "the points differ in it.boundary" in done.stderr


def test_the_report_has_a_sorted_line_for_each_value_of_the_other_key(sweep, tmp_path):
    sweep("--vary", "scheduler.policy=fifo,sjf", "--vary", "jobs.utilization=0.8,0.4")
    with h5py.File(tmp_path / "out/result.h5") as file:
        curve = file["tables/against.jobs.utilization"]
        assert list(curve["jobs.utilization"]) == [0.4, 0.8, 0.4, 0.8]
        assert list(curve["line"].asstr()) == 2 * ["scheduler.policy=fifo"] + 2 * ["scheduler.policy=sjf"]
    page = (tmp_path / "out/report.html").read_text()
    assert "The operating frontier" in page
    assert 'data-label="scheduler.policy=sjf"' in page


def test_serving_is_swept_like_anything_else(wattyear, tmp_path):
    wattyear("sweep", "inference", "--set", "period.end=2018-01-08", "--vary", "serving.utilization=0.2,0.8", "-o", "o")
    light, heavy = (float(row["serving.unserved_per_s"]) for row in rows(tmp_path / "o/runs.csv"))
    assert light == 0 < heavy
    assert "The operating frontier" in (tmp_path / "o/report.html").read_text()


LOGS = {
    "jobs.csv": "submit,nodes,runtime,partition\n0,2,600,gpu\n60,2,900,gpu\n70,1,60,cpu\n",
    "rates.csv": "time,rate_per_s\n0,10\n60,30\n120,20\n",
}
JOB_LOG = ["--set=jobs.log={file: jobs.csv, trace: flat, partitions: [gpu, gone]}"]
SERVING = ["--set=jobs=null", "--set=serving.streams.code={curve: llama3_70b_code, limit_per_s: 50, log: rates.csv}"]


@pytest.mark.parametrize(
    ("setting", "key", "values", "figure"),
    [
        ([], "traces.flat.nodes", "1,2", "it.energy_mwh"),
        (JOB_LOG, "jobs.log.arrival_scale", "1,3", "jobs.submitted"),
        (JOB_LOG, "jobs.log.partitions", "[gpu],[cpu]", "jobs.submitted"),
        (SERVING, "serving.streams.code.log.length", "1min,3min", "serving.requests.incoming"),
    ],
)
def test_inputs_that_points_share_give_what_fresh_ones_do(sweep, simulate, tmp_path, setting, key, values, figure):
    for name, text in LOGS.items():
        (tmp_path / name).write_text(text)
    sweep(*setting, "--vary", f"{key}={values}", "--threads", 1)
    fresh = [simulate("site.yaml", *setting, "--set", f"{key}={value}")[figure] for value in values.split(",")]
    assert [float(row[figure]) for row in rows(tmp_path / "out/runs.csv")] == fresh
    assert fresh[0] != fresh[1]


def test_a_table_that_continues_below_repeats_every_varied_key(sweep):
    varied = ("--vary", "jobs.utilization=0.1:0.5:0.1", "--vary", "scheduler.policy=fifo,sjf")
    shown = [f"--show=it.{name}" for name in ("peak_kw", "mean_kw", "capacity_factor", "peak_to_average", "p90_kw")]
    lines = sweep(*varied, *shown).stdout.splitlines()
    headings = [line.split()[:2] for line in lines if "it." in line]
    assert headings == 2 * [["jobs.utilization", "scheduler.policy"]]


def test_the_terminal_leads_with_the_curve(sweep):
    """An idle fleet draws 0.4 kW a node."""
    lines = sweep("--set", "jobs=null", "--vary", "fleet.h100.nodes=3,1,2").stdout.splitlines()
    assert lines[2] == "Peak IT power against fleet.h100.nodes"
    assert [line.split() for line in lines[3:6]] == [[str(n), f"{0.4 * n:.1f}", "kW", 12 * n * "#"] for n in (1, 2, 3)]
