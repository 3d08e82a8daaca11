"""Where a power budget comes from: signals, the meter and serving. The steps that keep it have tests of their own."""

import csv

import numpy as np
import pytest

from support.cases import HOUR, job_rows, settings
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
