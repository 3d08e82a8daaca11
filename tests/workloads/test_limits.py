"""Caps and floors on a pool's GPUs."""

import csv

import numpy as np
import pytest

from support.cases import HOUR, Trace, job_rows, settings
from support.program import ROOT
from support.sites import GPUS, write_site


def speed(watts, cap_w, idle_w=70, exponent=1.7):
    return 1 - (1 - np.minimum((cap_w - idle_w) / np.maximum(watts - idle_w, 1e-9), 1)) ** exponent


def test_700_watts_under_a_cap_of_385_take_1_44464_times_as_long(simulate, tmp_path):
    run = simulate(write_site(tmp_path, GPUS | {"gpu_limits": {"cap_w": 385}}, job={"runtime": "10h"}), "--jobs-csv")
    assert job_rows(run)[1]["end"] / (10 * HOUR) == pytest.approx(1.44464, abs=1e-5)
    assert (run["busy.gpu_w"], run["work.done_gpu_hours"]) == pytest.approx((385, 40), rel=1e-5)
    assert "rests on an exponent of 1.7" in run.stderr


def test_a_floor_of_630_watts_costs_a_swinging_gpu_14_33_percent_and_no_time(simulate, tmp_path):
    trace = {"pretraining": {"step": "10s", "compute": 1, "exchange": 2 / 7, "startup": "0s"}}
    site = write_site(tmp_path, trace=trace, job={"runtime": "1d"})
    plain, floored = simulate(site), simulate(site, *settings(fleet__a__gpu_limits__floor_w=630))
    assert floored["it.energy_mwh"] / plain["it.energy_mwh"] - 1 == pytest.approx(0.1433, abs=5e-5)
    assert floored["work.floor_mwh"] == pytest.approx(4 * 430 * 0.2 * 24 / 1e6)
    assert floored["work.done_gpu_hours"] == plain["work.done_gpu_hours"]


def test_a_floor_holds_through_saves(simulate, tmp_path):
    jobs = {"list": [{"trace": "t", "nodes": 1}], "checkpoint": {"every": "50min", "takes": "10min"}}
    run = simulate(write_site(tmp_path, GPUS | {"gpu_limits": {"floor_w": 500}}, jobs=jobs))
    assert run.series("it_kw")[:60] == pytest.approx([2.8] * 50 + [2.0] * 10)
    assert run["work.floor_mwh"] == pytest.approx(4 * 430 * 4 / 1e6)


@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_a_cap_above_every_peak_changes_no_bit(simulate, resolution):
    day = settings(period__end="2018-01-02", resolution=resolution, fleet__h100__nodes=100)
    plain, capped = simulate(*day), simulate(*day, *settings(fleet__h100__gpu_limits__cap_w=750))
    assert [capped[part] for part in ("it", "jobs", "busy")] == [plain[part] for part in ("it", "jobs", "busy")]
    assert capped.series("it_kw").tobytes() == plain.series("it_kw").tobytes()


@pytest.mark.parametrize("seed", range(4))
def test_a_job_takes_the_time_and_energy_of_its_ticks_one_by_one(simulate, tmp_path, seed):
    """The GPUs draw three quarters of the trace, and the rest keeps its power."""
    random = np.random.default_rng(seed)
    trace = Trace("t", 16 * random.integers(30, 230, 3000).repeat(random.integers(1, 4, 3000))[:3000], loop=(700, 2500))
    cap_w, floor_w, exponent, ticks = int(random.integers(350, 600)), 100 * seed, 1.1 + 0.3 * seed, 20_000 + 777 * seed
    limits = {"cap_w": cap_w, "floor_w": floor_w, "exponent": exponent}
    pool = GPUS | {"boundary": "gpu+cpu", "rated_w": 4000, "gpu_limits": limits}
    site = write_site(tmp_path, pool, trace.write(tmp_path), {"runtime": f"{ticks / 10}s"}, "2018-01-01T03:00")
    run = simulate(site, "--jobs-csv", *settings(resolution="0.1s"))

    gpu_w = trace.gpu_watts[trace.played(ticks)] / 4
    lasts, drawn_w = 1 / speed(gpu_w, cap_w, exponent=exponent), gpu_w.clip(floor_w, cap_w)
    node_w = trace.watts[trace.played(ticks)] + 4 * (drawn_w - gpu_w)
    assert job_rows(run)[1]["end"] == pytest.approx(lasts.sum(), abs=1)
    assert run["busy.energy_mwh"] * 1e6 * HOUR == pytest.approx(node_w @ lasts, rel=2e-4)
    assert run["busy.gpu_w"] == pytest.approx(np.average(drawn_w, weights=lasts), rel=2e-4)
    assert run["work.floor_mwh"] * 1e6 * HOUR == pytest.approx(4 * (drawn_w - gpu_w).clip(0).sum(), rel=5e-3)
    assert run["peaks_kw.100ms"] * 1000 <= node_w.max() + 0.5


def test_a_cap_lowers_an_instances_power_and_capacity(simulate, tmp_path):
    stream = {"curve": {"points": [{"rate_per_s": 10, "mean_w": 3000}], "cpu_w": 200}, "limit_per_s": 10}
    pool = GPUS | {"nodes": 5, "boundary": "gpu+cpu", "rated_w": 3500, "gpu_limits": {"cap_w": 385}}
    run = simulate(write_site(tmp_path, pool, None, jobs=None, serving={"rate_per_s": 50, "streams": {"s": stream}}))
    assert run["serving.served_per_s"] == pytest.approx(50 / 1.44464, rel=1e-5)
    assert run["it.mean_kw"] == pytest.approx(5 * (4 * 0.385 + 0.2))


def test_every_built_in_profile_and_curve_can_be_capped(simulate):
    caps = {f"fleet__{pool}__gpu_limits__cap_w": 400 for pool in ("training", "serving")}
    run = simulate("mixed", *settings(period="{start: 2018-01-01, end: 2018-01-01T02:00}", resolution="1min", **caps))
    assert max(row["peak_w"] for row in run["tables.traces_used"]) < 4 * 400 + 400
    assert "the GPUs' part of llama3_70b_offline was not measured" in run.stderr


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"traces__t": "{file: t.csv}"}, "traces.t.gpu_power"),
        ({"fleet__a__gpu_limits__cap_w": 70}, "next to no speed"),
        ({"fleet__a__gpu_limits__floor_w": 600}, "above the cap of 500 W"),
        ({"fleet__a__gpu_limits": "{floor_w: 2000}"}, "above the TDP"),
        ({"fleet__a__gpu_idle_w": 700}, "both are for one GPU"),
    ],
)
def test_limits_that_cannot_act_are_refused(wattyear, tmp_path, values, message):
    (tmp_path / "t.csv").write_text("time_s,power_w\n0,2000\n1,2000\n")
    site = write_site(tmp_path, GPUS | {"gpu_limits": {"cap_w": 500}})
    assert message in wattyear("check", site, *settings(**values), status=2).stderr


@pytest.mark.parametrize("source", ["emerald", "mayr", "perseus"])
def test_the_page_shows_the_law_against_the_published_sweeps(source):
    with open(ROOT / "tests" / "figures" / "cap_points.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["source"] == source]
    watts, cap_w, idle_w, measured = (
        np.array([float(row[key]) for row in rows]) for key in ("uncapped_w", "cap_w", "idle_w", "speed")
    )

    def rms(exponent):
        return np.sqrt(np.mean((speed(watts, cap_w, idle_w, exponent) - measured) ** 2))

    best = min(np.arange(1, 3, 0.01), key=rms)
    page = (ROOT / "docs/model/power-limits.md").read_text(encoding="utf-8")
    assert f"| {len(rows)} | {best:.2f} | {rms(best):.3f} | {rms(1.7):.3f} |" in page


@pytest.mark.parametrize("scale", [0.4, 0.8, 1.1])
def test_the_limits_hold_after_a_pools_power_scale(simulate, tmp_path, scale):
    trace = {"pretraining": {"step": "10s", "compute": 1, "exchange": 2 / 7, "startup": "0s"}}
    pool = GPUS | {"power_scale": scale, "gpu_limits": {"cap_w": 385, "floor_w": 300}}
    site = write_site(tmp_path, pool, trace, {"runtime": "1h"}, "2018-01-01T02:00", resolution="0.1s")
    run, high_w, low_w = simulate(site), 70 + scale * 630, 70 + scale * 130
    lasts = np.array([0.8 / speed(high_w, 385), 0.2])
    assert run["listed.jobs_1.end_h"] == pytest.approx(lasts.sum(), abs=1e-4)
    assert run["peaks_kw.100ms"] * 250 == pytest.approx(min(high_w, 385), abs=0.05)
    assert run["busy.gpu_w"] == pytest.approx(np.average([min(high_w, 385), 300], weights=lasts), rel=1e-4)
    assert run["work.floor_mwh"] * 1e6 == pytest.approx(4 * 0.2 * (300 - low_w), rel=1e-3)
    assert "may pass the limit" not in run.stderr


def test_a_cap_on_jobs_that_keep_their_recorded_starts_draws_a_warning(simulate, tmp_path):
    (tmp_path / "log.csv").write_text("submit,runtime,nodes\n2018-01-01T00:00,3600,1\n")
    jobs = {"log": {"file": "log.csv", "trace": "t", "replay": "as-run"}}
    assert "may overlap" in simulate(write_site(tmp_path, GPUS | {"gpu_limits": {"cap_w": 385}}, jobs=jobs)).stderr


@pytest.mark.parametrize("limits", [{"cap_w": 2000}, {"floor_w": 0.8}])
def test_a_limit_for_a_node_or_as_a_share_draws_a_warning(simulate, tmp_path, limits):
    assert "it is for one GPU, in W" in simulate(write_site(tmp_path, GPUS | {"gpu_limits": limits})).stderr
