"""Where a power budget comes from: signals, the meter and serving. The steps that keep it have tests of their own."""

import csv

import numpy as np
import pytest

from support.cases import HOUR, MINUTE, job_rows, settings, stamp, tick_of
from support.sites import GPUS, write_hourly, write_site

# One node idles at 0.28 kW and works at 2.8 kW, so a window of 1 kW stops its jobs.
HOURLY_JOBS = {"list": [{"trace": "t", "nodes": 1, "runtime": "1h", "limit": "1h"}] * 24}
SIGNAL = [5, 1, 9, 2, 2, 8, 8, 3] + [0] * 15 + [8]
DEAR_EVENING = {"energy": [{"rate": 0.19, "from": "16:00", "to": "21:00"}, {"rate": 0.08}]}


def idle_hours(run):
    return np.flatnonzero(run.series("it_kw")[::60] < 1).tolist()


@pytest.mark.parametrize(
    ("rule", "hours"),
    [
        ({"top_hours": 3}, [2, 5, 6]),
        ({"top_hours": 2, "from": "06:00"}, [6, 23]),
        ({"above": 3}, [0, 2, 5, 6, 23]),
        ({"above": 3, "end": "2018-01-01T06:00"}, [0, 2, 5]),
    ],
)
@pytest.mark.parametrize("heading", ["value", "demand_mw", "USD/MWh"])
def test_a_window_opens_while_its_signal_is_high_in_the_files_own_unit(simulate, tmp_path, rule, hours, heading):
    window = {"kw": 1, "signal": {"file": write_hourly(tmp_path / "signal.csv", SIGNAL, heading)}} | rule
    run = simulate(write_site(tmp_path, jobs=HOURLY_JOBS, scheduler={"power_windows": [window]}))
    assert (idle_hours(run), run["power_budget.window_hours"]) == (hours, len(hours))
    assert ("hindsight" in run.stderr) == ("top_hours" in rule)


def test_a_window_follows_the_tariffs_rates_and_market_prices_together(simulate, tmp_path):
    tariff = DEAR_EVENING | {"prices": write_hourly(tmp_path / "prices.csv", [0, 120, 110] + [0] * 21, "USD/MWh")}
    window = {"kw": 1, "signal": "prices", "above": 0.19}
    site = write_site(tmp_path, jobs=HOURLY_JOBS, tariff=tariff, scheduler={"power_windows": [window]})
    assert idle_hours(simulate(site)) == [1]
    assert idle_hours(simulate(site, *settings(scheduler__power_windows__0__above=0.1))) == [1, 2, 16, 17, 18, 19, 20]
    assert "never opens" in simulate(site, *settings(scheduler__power_windows__0__above=100)).stderr


def test_ercots_top_40_hours_are_those_of_its_file(simulate, tmp_path, reference):
    file = reference("system/ercot-2023-hourly.csv")
    with open(file) as rows:
        demand = np.array([float(row["demand_mw"]) for row in csv.DictReader(rows)])
    scheduler = {"power_windows": [{"kw": 1, "signal": str(file), "top_hours": 40}]}
    jobs = {"list": [HOURLY_JOBS["list"][0]] * 8760}
    period = {"start": "2023-01-01", "end": "2024-01-01"}
    assert idle_hours(simulate(write_site(tmp_path, jobs=jobs, period=period, scheduler=scheduler))) == sorted(
        np.argsort(-demand)[:40]
    )


@pytest.mark.parametrize(
    ("window", "message"),
    [
        ({"signal": "prices", "top_hours": 1}, "has no tariff"),
        ({"signal": "emissions", "top_hours": 1}, "no series of them"),
        ({"signal": "prices"}, "add top_hours or above"),
        ({"above": 4}, "no signal"),
        ({"signal": "price", "above": 4}, 'did you mean "prices"'),
    ],
)
def test_a_window_whose_signal_is_incomplete_is_refused(wattyear, tmp_path, window, message):
    site = write_site(tmp_path, scheduler={"power_windows": [{"kw": 1} | window]})
    assert message in wattyear("check", site, status=2).stderr


@pytest.mark.parametrize(("facility", "jobs"), [({"pue": 1.5}, 5), ({"pue": 1.5, "peak_overhead_kw": 3}, 7), (None, 8)])
def test_a_budget_at_the_meter_leaves_it_what_a_stated_facility_does_not_take(simulate, tmp_path, facility, jobs):
    """Ten nodes idle at 2.8 kW, and each job adds 2.52 kW."""
    scheduler = {"power_budget_kw": 24, "power_at": "meter"}
    site = write_site(tmp_path, GPUS | {"nodes": 10}, jobs=HOURLY_JOBS, facility=facility, scheduler=scheduler)
    assert simulate(site)["it.peak_kw"] == pytest.approx(2.8 + jobs * 2.52)


def test_a_budget_at_the_meter_holds_through_a_hot_afternoon(simulate, tmp_path):
    rows = (f"2018-01-01T{hour:02}:00,{42 if 12 <= hour < 18 else 2},30\n" for hour in range(24))
    (tmp_path / "weather.csv").write_text("time,dry_bulb_c,relative_humidity\n" + "".join(rows))
    jobs = {"list": [{"trace": "t", "nodes": 1, "runtime": "3h", "limit": "3h"}] * 2000}
    site = write_site(
        tmp_path,
        GPUS | {"nodes": 250},
        jobs=jobs,
        facility={"plant": "reference", "weather": "weather.csv"},
        scheduler={"power_budget_kw": 600, "power_at": "meter"},
    )
    run = simulate(site)
    it_kw, meter_kw = run.series("it_kw"), run.series("facility_kw")
    assert 596 < meter_kw.min() <= meter_kw.max() <= 600
    assert it_kw[13 * 60] < 0.9 * it_kw[60]
    assert run["power_budget.excess_hours"] == 0


def test_serving_counts_against_the_budget_at_its_real_power(simulate, tmp_path):
    """Until noon two instances add 3.44 kW to the 1.4 kW of idle nodes, which leaves no room for a job's 2.52 kW."""
    stream = {"pool": "s", "curve": [{"rate_per_s": 10, "mean_w": 2000}], "limit_per_s": 10}
    site = write_site(
        tmp_path,
        job={"runtime": "1h", "limit": "1h"},
        fleet={"a": GPUS, "s": GPUS | {"nodes": 4}},
        serving={"rate_per_s": 15, "week": [2] * 12 + [1] * 12, "streams": {"chat": stream}},
        scheduler={"power_budget_kw": 6},
    )
    run = simulate(site, "--jobs-csv")
    assert job_rows(run)[1]["start"] == 12 * HOUR
    assert run["it.peak_kw"] == pytest.approx(1.4 + 1.72 + 2.52)


def test_ticks_above_the_budget_are_excess_even_if_no_minute_is(simulate, tmp_path):
    """Without notice, nothing can be shed: 8 s of every 10 draw 2.8 kW, and the mean is 2.4 kW."""
    trace = {"pretraining": {"step": "10s", "compute": 1, "exchange": 2 / 7, "startup": "0s"}}
    window = {"kw": 2.5, "start": "2018-01-01T01:00", "end": "2018-01-01T02:00", "notice": "0s"}
    keys = {"end": "2018-01-01T03:00", "resolution": "0.1s", "scheduler": {"power_windows": [window]}}
    run = simulate(write_site(tmp_path, trace=trace, **keys))
    excess = [run[f"power_budget.excess_{part}"] for part in ("hours", "peak_kw", "mwh")]
    assert excess == pytest.approx([0.8, 0.3, 0.8 * 0.3 / 1000], rel=1e-4)
    assert (run["power_budget.deepest.start"], run["power_budget.deepest.hours"]) == ("2018-01-01T01:00:00Z", 1)
    assert "The deepest event" in (run.folder / "report.html").read_text()


@pytest.mark.parametrize("seed", range(6))
def test_no_tick_at_the_meter_passes_a_budget_that_the_steps_can_keep(simulate, tmp_path, seed):
    """Every job can be paused, and each budget leaves room for idle nodes and serving."""
    random = np.random.default_rng(seed)
    (tmp_path / "weather.csv").write_text(
        "time,dry_bulb_c,relative_humidity\n"
        + "".join(f"2018-01-01T0{h}:00,{c},30\n" for h, c in enumerate([20, 43, 35]))
    )
    windows = [
        {
            "kw": int(random.integers(50, 110)),
            "start": stamp(start),
            "end": stamp(start + random.integers(1, 40) * MINUTE),
        }
        | ({"notice": "5min"} if random.random() < 0.5 else {})
        for start in random.integers(0, 110, 4) * MINUTE
    ]
    scheduler = {"power_budget_kw": 120, "power_at": "meter", "power_windows": windows, "lowest_cap_w": 400}
    site = write_site(
        tmp_path,
        trace=None,
        end="2018-01-01T02:00",
        seed=seed,
        resolution="0.1s",
        step="0.1s",
        fleet={name: {"hardware": "h100-4gpu", "nodes": nodes} for name, nodes in (("a", 40), ("s", 4))},
        jobs={
            "utilization": 1.5,
            "mix": {"llama2_70b_lora_8n_10742766": 1, "llama3_70b_offline": 30},
            "preemptible": True,
        },
        serving={
            "utilization": 0.6,
            "burstiness": True,
            "streams": {"s": {"pool": "s", "curve": "llama3_70b_code", "limit_per_s": 40}},
        },
        facility={"plant": "reference", "weather": "weather.csv"},
        scheduler=scheduler | {"power_steps": [["cap", "pause"], ["pause"]][seed % 2]},
    )
    run = simulate(site)
    budget_kw = np.full(2 * HOUR, 120.0)
    for window in windows:
        span = slice(tick_of(window["start"]), tick_of(window["end"]))
        budget_kw[span] = np.minimum(budget_kw[span], window["kw"])
    assert run.series("budget_kw") == pytest.approx(budget_kw)
    assert 0.85 < (run.series("facility_kw") / budget_kw).max() <= 1 + 1e-4
    assert run["power_budget.excess_hours"] == 0


@pytest.mark.parametrize(
    ("scheduler", "words"),
    [
        ({"power_windows": [{"kw": 1, "start": "2019-01-01", "end": "2019-01-02"}]}, "does not open within the period"),
        ({"power_windows": [{"kw": 1, "months": [7]}]}, "does not open within the period"),
        ({"power_at": "meter"}, "power_at does nothing without a budget"),
    ],
)
def test_a_budget_that_never_acts_is_named(simulate, tmp_path, scheduler, words):
    assert words in simulate(write_site(tmp_path, scheduler=scheduler)).stderr


def test_a_budget_that_is_passed_comes_before_the_warnings_about_inputs(simulate, tmp_path):
    window = {"kw": 30, "from": "12:00", "notice": "0s"}
    run = simulate(write_site(tmp_path, {"hardware": "gb200-nvl72", "nodes": 1}, scheduler={"power_windows": [window]}))
    assert "passed the power budget" in run["warnings"][0]
    assert "large-model training" in run["warnings"][1]


@pytest.mark.parametrize(
    ("policy", "steps", "is_preemptible", "drawn"),
    [
        ("fifo", ["pause"], True, 0),
        ("fifo", ["pause"], False, 3),
        ("fifo", ["hold", "pause"], True, 3),
        ("easy", ["pause"], True, 3),
    ],
)
def test_a_window_needs_no_limits_of_jobs_that_it_can_pause(simulate, tmp_path, policy, steps, is_preemptible, drawn):
    jobs = {"list": [{"trace": "t", "nodes": 1, "runtime": "1h"}] * 3, "preemptible": is_preemptible}
    window = {"kw": 1, "from": "01:30", "to": "02:00"}
    scheduler = {"policy": policy, "power_steps": steps, "power_windows": [window]}
    run = simulate(write_site(tmp_path, jobs=jobs, scheduler=scheduler))
    assert (run["jobs.finished"], run["jobs.drawn_limits"], run["power_budget.excess_hours"]) == (3, drawn, 0)
