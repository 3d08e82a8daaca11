"""`wattyear calibrate`, on a real site and on meters that are worked out here from known watts."""

import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import yaml

from support.cases import settings
from support.program import Run

START = pd.Timestamp("2024-03-04", tz="UTC")
MINUTES = 4 * 1440
CPU = {"nodes": 200, "cores": 64, "rated_w": 900, "idle_w": 200, "boundary": "wall"}
GPU = {"nodes": 200, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 4000, "idle_w": 500, "boundary": "wall"}


def draw_jobs(seed, count=150, **columns):
    """Whole-node jobs that start and end on minutes."""
    rng = np.random.default_rng(seed)
    start = rng.integers(0, MINUTES - 300, count)
    jobs = {"start": start, "end": start + rng.integers(20, 300, count), "nodes": rng.integers(1, 9, count)}
    return pd.DataFrame(
        jobs | {name: value(rng, count) if callable(value) else value for name, value in columns.items()}
    )


def kw_of(jobs, node_w):
    """What the jobs add in each minute, at `node_w` a node."""
    kw = jobs.nodes * node_w / 1000
    edges = np.bincount(jobs.start, kw, MINUTES + 1) - np.bincount(jobs.end, kw, MINUTES + 1)
    return edges.cumsum()[:-1]


def times(minutes):
    return START + pd.to_timedelta(minutes, unit="min")


@pytest.fixture
def site(tmp_path):
    """Writes the log and the scenario."""

    def write(jobs, fleet=None, more=None, **log):
        stamped = jobs.assign(submit=times(jobs.start), start=times(jobs.start), end=times(jobs.end))
        stamped.to_csv(tmp_path / "jobs.csv", index=False)
        scenario = {
            "period": {"start": "2024-03-04", "end": "2024-03-08"},
            "fleet": fleet or {"cpu": CPU},
            "jobs": {"log": {"file": "jobs.csv"} | log},
        }
        (tmp_path / "site.yaml").write_text(yaml.safe_dump(scenario | (more or {}), sort_keys=False))

    return write


@pytest.fixture
def calibrate(wattyear, tmp_path):
    """Calibrates site.yaml to a meter that reads the means of `kw` every so many minutes."""

    def run(kw, *words, every=5, status=0):
        means = np.reshape(kw, (-1, every)).mean(axis=1)
        meter = pd.DataFrame({"time": times(np.arange(len(means)) * every), "kw": means})
        meter.dropna().to_csv(tmp_path / "meter.csv", index=False)
        done = wattyear("calibrate", "site.yaml", "--meter", "meter.csv", "-fo", "fit", "--json", *words, status=status)
        return done.stderr if status else Run(json.loads(done.stdout), tmp_path / "fit", done.stderr)

    return run


@pytest.mark.parametrize(
    ("words", "watts", "model", "flat", "beaten"),
    [
        (["--fit-until", "2023-04-20"], (67831.2, 1.9698), (-1.32, -3.91, 2.57), (-3.68, -9.12, 5.20), "yes"),
        (
            settings(period="{start: 2023-05-01T12:00, end: 2023-05-03T12:00}"),
            (54537.1, 2.5681),
            (-4.09, -4.37, 4.39),
            (-1.05, -6.14, 4.86),
            "partly",
        ),
    ],
)
def test_nocona_gives_the_answers_of_scipy(wattyear, reference, tmp_path, words, watts, model, flat, beaten):
    log = {"file": str(reference("sites/nocona/jobs.csv")), "columns": {"nodes": "none"}}
    pool = CPU | {"nodes": 189, "cores": 128, "idle_w": 316}
    (tmp_path / "site.yaml").write_text(yaml.safe_dump({"fleet": {"cpu": pool}, "jobs": {"log": log}}))
    done = wattyear("calibrate", "site.yaml", "--meter", reference("sites/nocona/power.csv"), *words, "--json")
    fit = Run(json.loads(done.stdout), tmp_path, done.stderr)
    assert (1000 * fit["fit.constant_kw"], (fit["fit.by_class.cpu.busy_w"] - 316) / 128) == pytest.approx(
        watts, rel=1e-4
    )
    for name, percents in ("held_out", model), ("flat", flat):
        found = [100 * fit[name][error] for error in ("energy_error", "peak_error", "cv_rmse")]
        assert found == pytest.approx(percents, abs=0.006)
    assert fit["flat.beaten"] == beaten
    assert ("does not beat a flat line" in fit.stderr) == (beaten != "yes")
    assert "the constant is an extrapolation" in fit.stderr


def test_every_kind_of_class_gets_its_own_watts_back(site, calibrate):
    plain = draw_jobs(1, partition="short", use=np.nan, watts=0)
    used = draw_jobs(2, partition="long", use=lambda rng, count: rng.random(count), watts=0)
    measured = draw_jobs(3, partition="gpu", use=np.nan, watts=lambda rng, count: rng.uniform(900, 3000, count))
    unmeasured = draw_jobs(4, partition="gpu", use=np.nan, watts=0)
    site(
        pd.concat([plain, used, measured, unmeasured]),
        {"cpu": CPU, "h100": GPU},
        columns={"utilization": "use", "node_w": "watts"},
        rules=[
            {"partition": "gpu", "pool": "h100"},
            {"partition": "long", "pool": "cpu", "class": "long"},
            {"pool": "cpu"},
        ],
    )
    kw = 147 + kw_of(plain, 400) + kw_of(used, 80 + 370 * used.use) + kw_of(unmeasured, 1700)
    fit = calibrate(kw + kw_of(measured, 1.08 * (measured.watts - 500)))
    found = {
        (name, key): value
        for name, values in fit["fit.by_class"].items()
        for key, value in values.items()
        if "low" not in key and "high" not in key
    }
    expected = {("rule_2", "busy_w"): 600, ("long", "allocated_w"): 280, ("long", "busy_w"): 650}
    assert found == pytest.approx(expected | {("h100", "busy_w"): 2200, ("h100", "scale"): 1.08}, rel=1e-5)
    assert fit["fit.constant_kw"] == pytest.approx(147)
    assert fit["held_out.cv_rmse"] < 1e-6


def test_the_intervals_hold_the_true_watts_in_about_95_of_100_seeds(site, calibrate):
    jobs = draw_jobs(5)
    site(jobs)
    held = []
    for seed in range(100):
        shocks = np.random.default_rng(seed).normal(0, 6, MINUTES // 15 + 100)
        noise = pd.Series(shocks).ewm(alpha=0.2, adjust=False).mean()[100:]  # neighbours have a correlation of 0.8
        fit = calibrate(50 + kw_of(jobs, 400) + np.repeat(noise.to_numpy(), 15), "--threads", "1", every=15)["fit"]
        cpu = fit["by_class"]["cpu"]
        held.append(
            (fit["constant_low_kw"] < 50 < fit["constant_high_kw"], cpu["busy_low_w"] < 600 < cpu["busy_high_w"])
        )
    assert all(89 <= count <= 99 for count in np.sum(held, axis=0))  # as 99 in 100 such trials would be


def test_gaps_are_left_out_and_the_first_half_of_the_readings_is_fitted(site, calibrate):
    jobs = draw_jobs(6)
    site(jobs)
    kw = 50 + kw_of(jobs, 400)
    kw[605:2045] = np.nan  # which spoils the quarter-hours from 600 to 2055
    fit = calibrate(kw)
    assert (fit["fit.missing_steps"], fit["fit.steps"], fit["held_out.steps"]) == (97, 143, 144)
    assert fit["fit.by_class.cpu.busy_w"] == pytest.approx(600)
    assert np.isnan(fit.series("meter_kw")).sum() == 97


def test_a_reading_on_the_edge_of_a_step_is_shared_by_time(site, calibrate):
    jobs = draw_jobs(15)
    site(jobs)
    kw = 50 + kw_of(jobs, 400)
    fit = calibrate(kw, every=10)
    held = np.repeat(kw.reshape(-1, 10).mean(axis=1), 10)
    assert fit.series("meter_kw") == pytest.approx(held.reshape(-1, 15).mean(axis=1))
    assert (fit["fit.step"], fit["fit.by_class.cpu.busy_w"]) == ("15min", pytest.approx(600))
    assert fit["held_out.cv_rmse"] < 1e-6


def test_the_residuals_by_temperature_need_no_humidity(site, calibrate, tmp_path):
    jobs = draw_jobs(16)
    site(jobs)
    fahrenheit = np.where(np.arange(96) < 72, 50, 86)
    pd.DataFrame({"time": times(np.arange(96) * 60), "temp_f": fahrenheit}).to_csv(tmp_path / "air.csv", index=False)
    fit = calibrate(50 + kw_of(jobs, 400) + 7 * np.repeat(fahrenheit == 86, 60), "--weather", "air.csv")
    with h5py.File(fit.folder / "result.h5") as file:
        curve = file["tables/residuals_by_temperature"]
        assert [*curve["dry_bulb_c"], *curve["held_out_kw"]] == pytest.approx([10, 30, 0, -7], abs=1e-4)


def test_a_site_is_busy_by_the_nodes_that_it_had_then(site, calibrate):
    jobs = pd.concat([draw_jobs(17), pd.DataFrame({"start": [0], "end": [MINUTES], "nodes": [100]})])
    site(jobs, {"cpu": CPU | {"deployments": [{"date": "2024-03-07", "nodes": 800}]}})
    fit = calibrate(50 + kw_of(jobs, 400) + 160 * (np.arange(MINUTES) >= 3 * 1440))
    assert fit["fit.least_busy_share"] == pytest.approx(
        kw_of(jobs, 1000).reshape(-1, 15).mean(axis=1)[:192].min() / 200
    )
    assert "extrapolation" in fit.stderr


def test_the_calibrated_scenario_runs_from_anywhere_and_carries_its_error(site, calibrate, simulate, tmp_path):
    jobs = draw_jobs(7)
    site(jobs, more={"other_it": [{"name": "switches", "kw": 5}]})
    kw = 38 + kw_of(jobs, 400)  # 7 kW below the stated idle
    fit = calibrate(kw * np.where(np.arange(MINUTES) < MINUTES / 2, 1, 1.25))
    assert fit["held_out.energy_error"] == pytest.approx(1 / 1.25 - 1)
    assert "idle_w may be too high" in fit.stderr

    (tmp_path / "far").mkdir()
    shutil.move(fit.folder / "calibrated.yaml", tmp_path / "far")
    (tmp_path / "variant.yaml").write_text("base: far/calibrated.yaml\nfacility: {pue: 1.2}\n")
    run = simulate("variant.yaml", "--workbook")
    assert run.series("it_kw") == pytest.approx(kw, rel=1e-6)
    assert run["held_out"] == pytest.approx({key: fit["held_out"][key] for key in run["held_out"]})
    assert "-20.00 % in energy" in run.stderr
    assert "scheduler.policy does nothing" in simulate("variant.yaml", *settings(scheduler__policy="easy")).stderr
    assert "Calibrated to a meter" in (run.folder / "report.html").read_text()
    assert pd.read_csv(run.folder / "phases.csv").it_mwh.sum() == pytest.approx(run["it.energy_mwh"])


@pytest.mark.parametrize("facility", ["pue", "plant"])
def test_the_meter_may_be_the_utilitys(site, calibrate, simulate, tmp_path, facility):
    hours = np.arange(97)
    weather = {"time": times(hours * 60), "dry_bulb_c": 20 + 12 * np.sin(hours / 4), "rh_percent": 40}
    pd.DataFrame(weather).to_csv(tmp_path / "air.csv", index=False)
    keys = {"pue": 1.4} if facility == "pue" else {"plant": "reference"}
    site(draw_jobs(8, 600), more={"facility": keys | {"weather": "air.csv"}}, replay="as-run")
    true = simulate("site.yaml", *settings(fleet__cpu__busy_w=700, calibration__offset_kw=12))
    fit = calibrate(1.4 * true.series("it_kw") if facility == "pue" else true.series("facility_kw"))
    assert (fit["fit.constant_kw"], fit["fit.by_class.cpu.busy_w"]) == pytest.approx((52, 700), rel=1e-4)
    with h5py.File(fit.folder / "result.h5") as file:
        assert len(file["tables/residuals_by_temperature/dry_bulb_c"]) > 20
    assert calibrate(true.series("it_kw"), "--meter-at", "it")["fit.by_class.cpu.busy_w"] == pytest.approx(700)


def test_a_planning_scenario_is_fitted_on_what_really_happened(site, calibrate):
    jobs = draw_jobs(14)
    grid = {"resolution": "0.1s", "grid": {"rules": {"own": {"swing_kw": 10, "within": "5s"}}}}
    site(jobs, {"cpu": CPU | {"failures": {"per_1000_node_days": 50, "repair": "2h"}}}, grid, arrival_scale=2)
    steps = settings(scheduler="{power_budget_kw: 900, power_steps: [cap, pause]}", jobs__priority=0)
    fit = calibrate(50 + kw_of(jobs, 400), *settings(jobs__checkpoint="{every: 1h, takes: 5min}"), *steps)
    assert fit["fit.by_class.cpu.busy_w"] == pytest.approx(600)
    assert "jobs.checkpoint is left out" in fit.stderr
    assert "priority" not in fit.stderr


@pytest.mark.parametrize("more", [{}, {"speed": 2}])
def test_a_log_keeps_its_run_times_whatever_the_speed_of_its_hardware(site, calibrate, simulate, more):
    jobs = draw_jobs(18)
    site(jobs, {"a": {"hardware": "dgx-a100", "nodes": 100, "idle_w": 1000, "busy_w": 2000} | more}, replay="as-run")
    fit = calibrate(120 + kw_of(jobs, 3000))
    assert fit["fit.by_class.a.busy_w"] == pytest.approx(4000)
    assert ("fleet.a.speed is left out" in fit.stderr) == bool(more)
    node_hours = kw_of(jobs, 1000).sum() / 60
    again = simulate("fit/calibrated.yaml", *settings(jobs__log__replay="reschedule"))
    assert again["busy.node_hours"] == pytest.approx(node_hours)
    run = simulate("site.yaml")
    assert run["busy.node_hours"] == pytest.approx(node_hours / more.get("speed", 1))
    assert ("the speed of pool a changes" in run.stderr) == bool(more)


def test_it_says_when_the_meter_outlasts_the_log(site, calibrate):
    jobs = draw_jobs(19)
    site(jobs)
    assert "has jobs only" not in calibrate(50 + kw_of(jobs, 400)).stderr
    site(jobs.query("end < 4320"))
    assert "the log has jobs only from 2024-03-04" in calibrate(50 + kw_of(jobs, 400)).stderr


def test_it_says_when_classes_cannot_be_told_apart(site, calibrate):
    jobs = draw_jobs(9)
    site(pd.concat([jobs.assign(name="a"), jobs.assign(name="b")]), rules=[{"name": "b", "class": "twin"}])
    fit = calibrate(50 + kw_of(jobs, 700))
    assert "busy_w of class cpu and busy_w of class twin cannot be told apart" in fit.stderr
    assert "busy_high_w" not in fit["fit.by_class.twin"]
    assert fit["held_out.cv_rmse"] < 1e-6


def test_it_says_when_the_jobs_explain_nothing(site, calibrate):
    jobs = draw_jobs(10)
    site(jobs)
    fit = calibrate(
        50 + kw_of(jobs, 400) * (np.arange(MINUTES) < MINUTES / 2) + 5 * (np.arange(MINUTES) >= MINUTES / 2)
    )
    assert fit["flat.beaten"] == "no"
    assert "the model does not beat a flat line" in fit.stderr
    assert "extrapolation" not in fit.stderr


def test_it_says_when_a_class_runs_only_after_the_split(site, calibrate):
    early, late = draw_jobs(11, name="a"), draw_jobs(12, name="b").query(f"start > {MINUTES / 2}")
    site(pd.concat([early, late]), rules=[{"name": "b", "busy_w": 333}])
    fit = calibrate(50 + kw_of(early, 400) + kw_of(late, 133))
    assert "busy_w is not fitted for class rule_0" in fit.stderr
    assert fit["held_out.cv_rmse"] < 1e-6


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fit-until", "2024-03-09"], "leaves nothing to judge the model on"),
        (["--fit-until", "2024-03-01"], "leaves nothing to fit"),
        (["--fit-until", "soon"], "--fit-until: "),
        (["--step", "4min"], "try --step 15min"),
        (["--step", "1d"], "too few to fit 2 values"),
        (["--fill", "linear"], "never fills them"),
        (["--meter-at", "utility"], "add facility.pue"),
        (settings(period="{start: 2025-01-01}"), "share 0 whole steps"),
        (settings(jobs="{per_day: 5}"), "has no log of jobs"),
    ],
)
def test_a_fit_that_cannot_be_made_is_refused_and_writes_nothing(site, calibrate, tmp_path, words, message):
    site(draw_jobs(13))
    assert message in calibrate(np.ones(MINUTES), *words, status=2)
    assert not (tmp_path / "fit").exists()
