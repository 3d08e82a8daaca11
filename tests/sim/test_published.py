"""The built-in scenarios against Vercellino et al., arXiv:2604.07345, and against one of their recordings."""

import csv

import numpy as np
import pytest

from support.cases import settings
from support.program import ROOT
from support.sweeps import documented_sweep

with open(ROOT / "tests" / "figures" / "colocation_published.csv") as file:
    TABLE_3 = {
        row["target"]: {name: float(cell or "nan") for name, cell in row.items()} for row in csv.DictReader(file)
    }

# The row of docs/validation.md, our figure, its factor to the paper's unit, the paper's column, and the tolerance.
ROWS = [
    ("Jobs a day", "jobs.per_day", 1, "daily_jobs", {"rel": 0.015}),
    ("Mean, MW", "it.mean_kw", 1e-3, "mean_MW", {"rel": 0.015}),
    ("Standard deviation, MW", "it.std_kw", 1e-3, "std_MW", {"rel": 0.03}),
    ("Median, MW", "it.median_kw", 1e-3, "median_MW", {"rel": 0.03}),
    ("90th percentile, MW", "it.p90_kw", 1e-3, "p90_MW", {"rel": 0.035}),
    ("Peak, MW", "it.peak_kw", 1e-3, "max_MW", {"rel": 0.03}),
    ("Peak to average", "it.peak_to_average", 1, "par", {"rel": 0.03}),
    ("Utilization: mean", "utilization.mean", 1, "util_mean", {"rel": 0.015}),
    ("Utilization: deviation", "utilization.std", 1, "util_std", {"rel": 0.03}),
    ("Utilization: median", "utilization.median", 1, "util_median", {"rel": 0.03}),
    ("Utilization: 90th percentile", "utilization.p90", 1, "util_p90", {"rel": 0.035}),
    ("Utilization: highest", "utilization.max", 1, "util_max", {"rel": 0.03}),
    ("Share of jobs queued", "jobs.queued_share", 1, "share_queued", {"abs": 0.02}),
    ("Mean wait of those, h", "jobs.mean_wait_queued_h", 1, "mean_queue_h", {"rel": 0.15}),
]
# A fleet that never fills has a peak that is left to chance.
UNSATURATED_PEAK = {"rel": 0.12}


@pytest.fixture(scope="module")
def years(tmp_path_factory):
    return documented_sweep("colocation", tmp_path_factory.mktemp("years"))


def published_cells():
    return [(level, *row) for row in ROWS for level in TABLE_3 if not np.isnan(TABLE_3[level][row[3]])]


@pytest.mark.parametrize("cell", published_cells(), ids=lambda cell: f"{cell[2]} at {cell[0]}")
def test_the_colocation_year_reproduces_table_3(years, cell):
    level, _, name, factor, column, tolerance = cell
    tolerance = UNSATURATED_PEAK if level == "0.2" and column in ("max_MW", "par", "util_max") else tolerance
    assert years[level][name] * factor == pytest.approx(TABLE_3[level][column], **tolerance)


def test_the_manual_shows_what_the_runs_give(years):
    rows = []
    for label, name, factor, column, _ in ROWS:
        form = {"daily_jobs": ",.0f", "share_queued": ".3f"}.get(column, ".2f")
        cells = [
            "none" if np.isnan(row[column]) else f"{years[level][name] * factor:{form}} / {row[column]:{form}}"
            for level, row in TABLE_3.items()
        ]
        rows.append(f"| {label} | {' | '.join(cells)} |")
    page = (ROOT / "docs" / "validation.md").read_text()
    assert all(row in page for row in rows), "\n".join(["docs/validation.md should have:", *rows])


def test_the_year_at_80_percent_takes_51_8_gwh_of_a_nameplate_87_6(years):
    run = years["0.8"]
    assert run["it.nameplate_mwh"] == pytest.approx(2840 * 3520 * 8760 / 1e6)
    assert (run["it.energy_mwh"], run["it.capacity_factor"]) == pytest.approx((51_800, 0.591), rel=0.015)
    states = ("finished", "running", "waiting", "rejected")
    assert run["jobs.submitted"] == sum(run[f"jobs.{state}"] for state in states)
    assert run["utilization.max"] == 1
    assert run["traces.origin"] == "modeled"


@pytest.mark.parametrize(("resolution", "policy"), [("1min", "easy"), ("0.1s", "fifo")])
def test_saturated_days_have_the_same_bits_on_1_2_and_7_threads(simulate, resolution, policy):
    words = settings(period__end="2018-01-04", resolution=resolution, scheduler__policy=policy)
    alone, *others = (simulate(*words, "--threads", threads).folder / "result.h5" for threads in (1, 2, 7))
    assert all(other.read_bytes() == alone.read_bytes() for other in others)


def test_the_recorded_llama_job_takes_22_04_kwh_at_a_gpu_duty_factor_of_0_762(simulate, reference):
    path = reference("traces/nlr/llama2_lora_16node_0p2s.csv")
    times = np.loadtxt(path, delimiter=",", skiprows=1, usecols=0)
    run = simulate(
        *settings(
            period__end="2018-01-02",
            traces__llama=f"{{file: '{path}', nodes: 16, time: time_s, power: total_W, gpu_power: gpu_sum_W}}",
            jobs=f"{{list: [{{trace: llama, nodes: 16, runtime: {times[-1] + np.median(np.diff(times)):.1f}s}}]}}",
        )
    )
    assert run["busy.energy_mwh"] * 1000 == pytest.approx(22.04, abs=0.005)
    assert run["duty_factor.gpu"] == pytest.approx(0.762, abs=0.0005)
    assert run["traces.origin"] == "measured"


def test_one_job_in_lockstep_swings_far_more_than_a_mixed_fleet(simulate):
    """The published steps of a Llama run last about 10.5 s, and alternate between 2,970 and 2,430 W a node."""
    words = settings(period__end="2018-01-02", resolution="0.1s")
    lockstep, mixed = simulate("pretraining", *words), simulate("colocation", *words)
    assert lockstep["swings_kw.10s"] > 2560 * (2970 - 2430) / 1000
    assert lockstep["spectrum.peak_period_s"] == pytest.approx(10.5, rel=0.05)
    assert lockstep["spectrum.rms_kw"] > 5 * mixed["spectrum.rms_kw"]
