"""Rules, peaks and swings at the meter, against sliding windows on the stored ticks."""

import csv

import numpy as np
import pandas as pd
import pytest
from scipy import signal

from support.loads import START, metered, restless, swings, ticking
from support.program import ROOT, simulate_into

RULES = {
    "own": {"swing_kw": 2500, "within": "5s"},
    "long": {"swing_kw": 5000, "within": "150s"},
    "slow": {"ramp_kw_per_min": 400, "over": "10min"},
    "hum": {"rms_kw": 300, "band_hz": [0.1, 2]},
}
STORAGE = {
    "racks": {"power_kw": 5000, "energy_kwh": 20, "efficiency": 0.98, "start_share": 0.5}
    | {"smooth": {"swing_kw": 2500, "within": "5s"}},
    "yard": {"power_kw": 1500, "energy_kwh": 60, "efficiency": 0.9, "shave_to_kw": 8000},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`site(*args)` runs 27 hours, two windows of the 0.1 s pass, with a plant, two stores and four rules."""
    folder = tmp_path_factory.mktemp("grid")
    keys = {"facility": {"plant": "reference"}, "storage": STORAGE, "grid": {"rules": RULES}}
    scenario = ticking(folder, restless(1, 50_001), seconds=27 * 3600 + 7, **keys)
    return lambda name, *args: simulate_into(folder / name, scenario, *args)


@pytest.fixture(scope="module")
def run(site):
    return site("ticks", "--threads", 3)


def windows_of(rule, kw):
    if "swing_kw" in rule:
        return swings(kw, int(pd.Timedelta(rule["within"]).total_seconds() * 10))
    if "rms_kw" in rule:
        high, low = signal.butter(4, 0.1, "high", fs=10, output="sos"), signal.butter(4, 2, fs=10, output="sos")
        return np.sqrt(
            pd.Series(signal.sosfilt(np.vstack([high, low]), kw - kw[0]) ** 2).rolling(600).mean()[599:].values
        )
    means = pd.Series(kw).rolling(600).mean().values[599:]
    return abs(means[6000:] - means[:-6000]) / 10


@pytest.mark.parametrize("name", RULES)
def test_a_rule_equals_sliding_windows_on_the_stored_ticks(run, name):
    kw = run.series("grid_kw")
    values, found = windows_of(RULES[name], kw), run["grid.rules"][name]
    above = values > found["limit"]
    assert found["worst"] == pytest.approx(values.max(), rel=1e-9)
    assert found["events"] == (np.diff(above.astype(int), prepend=0) == 1).sum() > 1
    assert found["seconds_above"] == above.sum() / 10
    tick = round((pd.Timestamp(found["worst_time"]) - START).total_seconds() * 10)
    assert values[tick - len(kw)] == pytest.approx(values.max(), rel=1e-9)


@pytest.mark.parametrize("place", ["facility", "grid"])
def test_peaks_and_swings_equal_those_of_the_stored_ticks(run, place):
    kw = run.series(f"{place}_kw")
    means = {each: pd.Series(kw).groupby(np.arange(len(kw)) // each).mean().values for each in (1, 10, 100, 600)}
    peaks = {name: means[each].max() for name, each in {"100ms": 1, "1s": 10, "10s": 100, "1min": 600}.items()}
    peaks |= {
        name: means[600][:-1].reshape(-1, each).mean(axis=1).max() for name, each in {"15min": 15, "1h": 60}.items()
    }
    widest = {name: swings(kw, each).max() for name, each in {"1s": 10, "10s": 100, "1min": 600}.items()}
    widest |= {name: swings(means[600], each).max() for name, each in {"15min": 15, "1h": 60}.items()}
    assert run[place]["peaks_kw"] == pytest.approx(peaks, rel=3e-5)  # minutes are exact, and ticks have 16 bits
    assert run[place]["swings_kw"] == pytest.approx(widest, rel=3e-5)


def test_grid_energy_is_the_facilitys_plus_losses_and_the_change_in_store(run):
    ends = {name: run.series(f"storage.{name}.charge_kwh")[-1] for name in STORAGE}
    kept_mwh = (ends["racks"] - 10 + ends["yard"] - 60) / 1000
    added_mwh = kept_mwh + sum(store["loss_mwh"] for store in run["storage"].values())
    assert run["grid.energy_mwh"] - run["facility.energy_mwh"] == pytest.approx(added_mwh, rel=1e-9)
    assert (run.series("grid_kw") - run.series("facility_kw")).sum() / 36e6 == pytest.approx(added_mwh, rel=1e-9)


def test_no_figure_depends_on_the_threads_or_the_step(site, run):
    other = site("hours", "--threads", 1, "--set", "step=1h")
    assert [other[part] for part in ("facility", "storage", "grid")] == [
        run[part] for part in ("facility", "storage", "grid")
    ]
    assert other.series("grid_max_kw").max() == run["grid.peaks_kw.100ms"]


@pytest.mark.parametrize(("hz", "share"), [(0.5, 1), (0.01, 0), (4, 0)])
def test_a_band_holds_the_rms_of_a_wave_within_it_and_none_of_one_outside(tmp_path, simulate, hz, share):
    ticks = np.arange(6000)
    wave = 5000 + 1000 * np.sin(2 * np.pi * hz * ticks / 10) * np.minimum(ticks / 2000, 1) ** 2
    found = simulate(ticking(tmp_path, wave, grid={"rules": {"hum": RULES["hum"]}}))["grid.rules.hum.worst"]
    assert found == pytest.approx(share * 1000 / np.sqrt(2), abs=4)


def test_by_the_minute_a_step_is_one_event_and_its_ramp_is_spread_over_the_span(tmp_path, simulate):
    rules = {"slow": RULES["slow"], "own": {"swing_kw": 100, "within": "5min"}}
    run = simulate(metered(tmp_path, [1000] * 30 + [7000] * 30, grid={"rules": rules}))
    found = [run["grid.rules"][name][key] for name in rules for key in ("worst", "events", "seconds_above")]
    assert found == pytest.approx([600, 1, 600, 6000, 1, 240])
    assert run["grid.rules.own.worst_time"] == "2027-01-01T00:30:00Z"
    assert "act on the IT load" in run.stderr


def test_a_rule_that_the_period_or_the_readings_cannot_show_says_so(tmp_path, simulate):
    rules = {"own": RULES["own"], "slow": RULES["slow"]}
    run = simulate(metered(tmp_path, [1000] * 5, resolution="0.1s", grid={"rules": rules}))
    assert run["grid.rules.slow"].get("events") is None
    assert "grid.rules.own looks closer than the 1min between it_load's readings" in run.stderr


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "data" / "rules").iterdir()))
def test_a_built_in_rule_has_its_operators_limits_and_says_how_far_it_holds(tmp_path, wattyear, simulate, name):
    with (ROOT / "tests" / "figures" / "grid_rules.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["operator"].lower().startswith(name)]
    checked = [row for row in rows if row["kind"] in ("swing", "ramp") and row["window_s"] != "1"]
    scenario = ticking(tmp_path, [1000] * 100, seconds=900, grid={"rules": {"theirs": name}})
    run = simulate(scenario)
    limits = [float(row["limit_mw"]) * 1000 / max(float(row["window_s"]) / 60, 1) for row in checked]
    assert [row["limit"] for row in run["tables.grid_rules"]] == limits
    found = run["grid.rules.theirs"]
    assert [found[key] for key in ("status", "as_of", "source")] == [
        rows[0][key] for key in ("status", "as_of", "source")
    ]
    assert "not_checked" in found or len(checked) == len(rows)
    said = wattyear("run", scenario, "--out", "said")
    everything = said.stdout + said.stderr + (tmp_path / "said" / "report.html").read_text()
    assert "second-hand" in said.stdout
    assert "5 Hz" in said.stdout
    assert "compli" not in everything.lower()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("grid.rules.a={swing_kw: 1, within: 5s}", "add resolution: 0.1s"),
        ("grid.rules.a=ercot", "add resolution: 0.1s"),
        ("grid.rules.a={rms_kw: 1, band_hz: [0.1, 2]}", "add resolution: 0.1s"),
        ("grid.rules.a=ercott", 'did you mean "ercot"'),
        ("grid.rules.a={swing_kw: 1}", "add within"),
        ("grid.rules.a={within: 5min}", "has no limit"),
        ("grid.rules.a={swing_kw: 1, over: 5min}", "over does not go with swing_kw"),
        ("grid.rules.a={rms_kw: 1, band_hz: [6, 55]}", "below the 5 Hz"),
        ("storage.a={power_kw: 1, energy_kwh: 1}", "has no task"),
        ("storage.a={power_kw: 1, energy_kwh: 1, cut_bill: rule}", "add a tariff"),
        ("storage.a={power_kw: 1, energy_kwh: 1, smooth: {swing_kw: 1, within: 5s}}", "add resolution: 0.1s"),
        ("grid.contract=[{date: 2027-02-01, kw: 1}, {date: 2027-01-01, kw: 2}]", "in rising order"),
        ("tariff={demand: {rate: 1, contract_share: 0.85}}", "state grid.contract"),
    ],
)
def test_what_cannot_be_checked_or_run_is_refused_with_the_way_out(tmp_path, wattyear, keys, words):
    assert words in wattyear("check", metered(tmp_path, [1] * 5), "--set", keys, status=2).stderr


@pytest.mark.parametrize(
    ("changes", "cause", "time"),
    [
        ({}, "a job's start", "00:10:00"),
        ({"checkpoint": {"every": "1204s", "takes": "1min", "node_w": 0}}, "a save", "00:30:04"),
        ({"list": [{"trace": "own", "nodes": 1000}]}, "the jobs' own steps", "00:00:05"),
    ],
)
def test_the_worst_case_names_its_cause(tmp_path, simulate, changes, cause, time):
    """Nodes idle at 1 kW, and step between 8 and 7 kW."""
    jobs = {"list": [{"trace": "own", "nodes": 1000, "submit": "10min"}]} | changes
    scenario = ticking(
        tmp_path, [8000] * 50 + [7000] * 50, seconds=1830, jobs=jobs, grid={"rules": {"own": RULES["own"]}}
    )
    found = simulate(scenario, "--set", "fleet.a.idle_w=1000")["grid.rules.own"]
    assert (found["cause"], found["worst_time"]) == (cause, f"2027-01-01T{time}Z")


def test_a_job_under_the_budgets_cap_starts_up_as_its_capped_trace_does(tmp_path, simulate):
    """A GPU idles for 30 s at 70 W, loads for 5 min at 350 W, and then works at 700 W. Half way to its mean lies above
    350 W without a cap, and below under one of 385 W. There the rise to 350 W is the job's start. A first job, which
    ends while it still idles, sets the cap."""
    watts = [70] * 3 + [350] * 30 + [700] * 300
    (tmp_path / "gpu.csv").write_text("time_s,power_w\n" + "".join(f"{10 * i},{w}\n" for i, w in enumerate(watts)))
    (tmp_path / "capped.yaml").write_text("""
period: {start: 2027-01-01, end: 2027-01-01T00:30}
resolution: 0.1s
fleet: {a: {nodes: 1000, gpus: 1, gpu_tdp_w: 700, rated_w: 700, idle_w: 70, boundary: gpu}}
traces: {own: {file: gpu.csv, nodes: 1, boundary: gpu}}
jobs: {list: [{trace: own, nodes: 1000, submit: 580s, runtime: 20s}, {trace: own, nodes: 1000, submit: 10min}]}
scheduler: {power_budget_kw: 390, power_steps: [cap]}
grid: {rules: {own: {swing_kw: 100, within: 5s}}}
""")
    run = simulate(tmp_path / "capped.yaml")
    assert run["power_budget.lowest_cap_w"] == 385
    found = run["grid.rules.own"]
    assert (found["cause"], found["worst_time"]) == ("a job's start", "2027-01-01T00:10:30Z")


def test_a_loss_of_load_is_not_laid_to_a_larger_start_just_before_it(tmp_path, simulate):
    """700 GPUs start at 595 s, and 300 end at 600 s. Each draws 630 W above idle."""
    (tmp_path / "gpu.csv").write_text("time_s,power_w\n0,700\n1,700\n2,700\n")
    (tmp_path / "site.yaml").write_text("""
period: {start: 2027-01-01, end: 2027-01-01T00:20}
resolution: 0.1s
fleet: {a: {nodes: 1000, gpus: 1, gpu_tdp_w: 700, rated_w: 700, idle_w: 70, boundary: gpu}}
traces: {own: {file: gpu.csv, nodes: 1, boundary: gpu}}
jobs:
  list: [{trace: own, nodes: 300, submit: 0s, runtime: 10min}, {trace: own, nodes: 700, submit: 595s, runtime: 1h}]
grid: {rules: {own: {swing_kw: 100, within: 5s}}}
""")
    drop = simulate(tmp_path / "site.yaml")["grid.drop"]
    assert drop == {"kw": pytest.approx(300 * 0.63), "time": "2027-01-01T00:10:00Z", "cause": "a job's end"}
