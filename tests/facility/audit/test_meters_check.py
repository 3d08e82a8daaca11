"""`meters check`: balances, PUE, cooling and a run, on small sites worked by hand and on real files."""

import json
import math

import numpy as np
import pytest

from support.meters import Site, rows
from support.plants import SPRING, read_meters, sets

PUE = "{utility: {role: facility}, it: {role: it}}"
FEED = "{main: {}, a: {parent: main}, b: {parent: main}}"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def campus(wattyear, simulate):
    """A planned tree beside the readings of a run, which is returned."""
    scenario = [*SPRING, *sets("facility.plant.cooling.rejection.type=tower", "period.timezone=America/Denver")]
    run = simulate(*scenario, "--meters-csv")
    wattyear("meters", "plan", *scenario, "--out", run.folder / "meters.yaml")
    return run


def test_a_runs_readings_pass_its_planned_tree_and_give_its_figures(wattyear, campus):
    tree = campus.folder / "meters.yaml"
    found = json.loads(wattyear("meters", "check", tree, "--tolerance=0", "--against", campus.folder, "--json").stdout)
    assert found["check"]["result"] == "passed"
    assert all(warning.startswith("in the run: ") for warning in found["warnings"])
    for name in ("pue", "dcie", "energy_mwh", "overhead_mwh", "wue_l_per_kwh"):
        assert found["facility"][name] == pytest.approx(campus[f"facility.{name}"], rel=1e-11)
    for name in ("kw_per_ton", "heat_mwh"):
        assert found["facility"]["cooling"][name] == pytest.approx(campus[f"facility.cooling.{name}"], rel=1e-11)
    assert (found["facility"]["pue_is"], found["facility"]["pue_category"]) == ("interim", 2)
    months = [month["pue"] for month in campus["tables.facility_monthly"]]
    assert [month["pue"] for month in found["tables"]["facility_monthly"]] == pytest.approx(months, rel=1e-11)
    assert found["meters"]["utility"]["peak_kw"] == campus["facility.peak_kw"]
    for errors in (found["against"]["it"], found["against"]["facility"]):
        assert [errors[f"{name}_share"] for name in ("bias", "cv_rmse", "peak_error")] == pytest.approx([0, 0, 0])


def test_an_it_meter_that_reads_five_per_cent_low_fails_its_parent(wattyear, campus):
    readings = read_meters(campus)
    readings["it_kw"] *= 0.95
    lines = [",".join(readings.dtype.names), *(",".join(map(str, row)) for row in readings.tolist())]
    (campus.folder / "meters.csv").write_text("\n".join(lines))
    done = wattyear("meters", "check", campus.folder / "meters.yaml", "--tolerance", "0.01", "--json", status=1)
    found = json.loads(done.stdout)
    assert found["check"]["result"] == "failed"
    assert [name for name, balance in found["balance"].items() if balance["result"] == "failed"] == ["pdu_input"]
    (period,) = found["tables"]["failed_periods"]
    assert (period["start"], period["end"]) == (campus["period.start"], campus["period.end"])
    assert "pdu_input and the sum of its children (it)" in done.stderr
    assert f"from {period['start']} to {period['end']}" in done.stderr


def test_only_the_windows_beyond_the_tolerance_fail(site):
    site.write(main_kw=[100] * 8, a_kw=[60] * 8, b_kw=[40, 39.1, 38, 37, 40, 40.9, 42, 40])
    found = site.check(FEED, status=1)
    assert rows(found, "failed_periods", "start", "end") == [("02:00", "04:00"), ("06:00", "07:00")]
    assert [period["unseen_share"] for period in found["tables.failed_periods"]] == pytest.approx([0.025, -0.02])
    assert (found["balance.main.failed_hours"], found["balance.main.matched_hours"]) == (3, 8)
    assert site.check(FEED, "--tolerance", "0.03")["check.result"] == "passed"
    assert site.check(FEED, "--set", "window=8h")["balance.main.unseen_share"] == pytest.approx(3 / 800)
    found = site.check(FEED, "--set", "meters.main.loss=0.02", status=1)
    assert rows(found, "failed_periods", "start") == [("06:00",)]
    text = site.text(FEED, status=1)
    assert "main    2024-01-01 02:00  2024-01-01 04:00   2.5 %" in text
    assert "The check failed, at a tolerance of 1.0 % in each 1h." in text


def test_a_missing_child_is_not_taken_for_zero(site):
    site.write(main_kw=[100] * 4, a_kw=[60] * 4, b_kw=[40, "", "NaN", 40])
    assert site.check(FEED)["balance.main.matched_hours"] == 2
    assert "b lacks 50 %" in site.check(FEED, "--set", "max_missing=0.25", status=1).stderr


def test_meters_that_share_no_interval_do_not_pass(site):
    site.write(main_kw=[100] * 4)
    site.write("late.csv", start="2024-01-01T00:20", a_kw=[100] * 4)
    assert "share no interval" in site.check("{main: {}, a: {parent: main, file: late.csv}}", status=1).stderr


def test_the_pue_counts_only_the_hours_in_which_meters_of_any_interval_all_read(site):
    site.write(minutes=15, utility_kw=[120, 130, 140, 150, 500, "", 500, 500, 160, 160, 160, 160])
    site.write("it.csv", start="2024-01-01T01:00", it_kwh=[100, 100, 120, 999])
    found = site.check("{utility: {role: facility}, it: {role: it, file: it.csv, stamps: end}}")
    assert (found["facility.pue"], found["facility.dcie"]) == pytest.approx(((135 + 160) / 220, 220 / (135 + 160)))
    assert (found["facility.matched_hours"], found["it.energy_mwh"]) == (2, 0.22)
    assert found["meters.it.energy_mwh"] == pytest.approx(1.319)
    assert {"facility.pue_category", "facility.pue_uncertainty"} <= set(found["absent"])


def test_accuracies_add_in_squares_and_the_lowest_category_holds(site):
    site.write(utility_kw=[150] * 2, a_kw=[75] * 2, b_kw=[25] * 2)
    found = site.check(
        """
  utility: {role: facility, accuracy: 0.005, calibrated: 2023-05-02, location: Vault}
  a: {role: it, accuracy: 0.02, category: 3}
  b: {role: it, accuracy: 0.04, category: 1}"""
    )
    assert found["facility.pue_uncertainty"] == pytest.approx(1.5 * math.hypot(0.005, 0.75 * 0.02, 0.25 * 0.04))
    assert found["facility.pue_category"] == 1
    assert (found["meters.utility.calibrated"], found["meters.utility.location"]) == ("2023-05-02", "Vault")


def test_a_pue_is_annual_only_over_twelve_whole_months(site):
    site.write(minutes=1440, utility_kw=[150] * 400, it_kw=[100] * 380 + [""] + [100] * 19)
    assert site.check(PUE)["facility.pue_is"] == "interim"
    assert site.check(PUE, *sets("end=2025-01-01"))["facility.pue_is"] == "annual"
    assert site.check(PUE, *sets("start=2024-02-01", "end=2025-02-01"))["facility.pue_is"] == "interim"


def test_a_pue_below_one_fails(site):
    site.write(utility_kw=[90] * 2, it_kw=[100] * 2)
    assert "the PUE is 0.900" in site.check(PUE, status=1).stderr


LOOP = "{plant: {role: cooling}, flow: {role: flow}, cold: {role: supply}, warm: {role: return}}"


def test_24_gallons_a_minute_and_degree_are_a_ton(site):
    site.write(plant_kw=[60, 180, 999], flow_gpm=[240, 480, 480], cold_f=[44, 44, ""], warm_f=[54, 59, 59])
    found = site.check(LOOP)
    assert found["facility.cooling.kw_per_ton"] == pytest.approx(240 / (100 + 300), rel=2e-3)  # the rule's rounding
    assert found["facility.cooling.peak_tons"] == pytest.approx(300, rel=2e-3)
    swapped = sets("meters.cold.role=return", "meters.warm.role=supply")
    assert "returns colder" in site.check(LOOP, *swapped, status=1).stderr


def test_errors_against_a_run_are_those_of_numpy(site, simulate):
    run = simulate(*SPRING)
    quarters = run.series("it_kw").reshape(-1, 15).mean(axis=1)
    metered = quarters * np.random.default_rng(1).normal(0.9, 0.05, quarters.size)
    site.write(start="2018-03-30", minutes=15, it_kw=[*metered[96:], *[5000] * 8])
    checked = site.check("{it: {role: it}}", "--against", run.folder)
    assert {f"in the run: {warning}" for warning in run["warnings"]} & set(checked["warnings"])
    errors = checked["against.it"]
    quarters, metered = quarters[96:], metered[96:]
    hourly = (quarters - metered).reshape(-1, 4).mean(axis=1)
    assert errors["matched_hours"] == 96
    assert errors["bias_share"] == pytest.approx(hourly.mean() / metered.mean())
    assert errors["cv_rmse_share"] == pytest.approx(np.sqrt((hourly**2).sum() / 95) / metered.mean())
    assert errors["peak_error_kw"] == pytest.approx(quarters.max() - metered.max())
    assert "give one role: it" in site.refusal("{it: {}}", "--against", run.folder)
    site.write(it_kw=[1, 2])
    assert "over the meters' period" in site.refusal("{it: {role: it}}", "--against", run.folder)


def test_a_failed_check_still_stores_its_result_and_report(site, wattyear):
    site.write(main_kw=[100, "", 100], a_kw=[60] * 3, b_kw=[30] * 3)
    note = "meters.a.changes={date: 2024-01-01 01:00, note: <b>new</b>}"
    found = site.check(FEED, "--set", note, "--out", "out", status=1)
    assert json.loads((found.folder / "summary.json").read_text()) == found.summary
    np.testing.assert_array_equal(found.series("readings.main")[::60], [100, np.nan, 100])
    page = (found.folder / "report.html").read_text()
    assert all(text in page for text in ("The check failed", "Periods that fail", "&lt;b&gt;new", "<svg"))
    wattyear("report", "out", "--out", "again")
    assert (site.folder / "again" / "report.html").read_text() == page


@pytest.mark.parametrize(
    ("meters", "cause"),
    [
        ("{main: {}, a: {parent: mian}}", 'tree.yaml:2: there is no meter "mian"; did you mean "main"?'),
        ("{main: {parent: a}, a: {parent: main}}", "lies above itself"),
        ("{main: {role: it}, a: {role: it, parent: main}}", "would count twice"),
        ("{main: {}, cold: {parent: main}}", "not both electric"),
        ("{cold: {role: supply}}", "has 0 meters with role: flow"),
        ("{cold: {role: it}}", "reads in C, which no electric meter does"),
        ("{main: {register: true}}", "reads in kW, which no register does"),
        ("{main: {rollover: 1000}}", "add register: true"),
        ("{main: {unit: kVA}}", '"kVA" is no unit'),
        ("{main: {accuracy: 0.5}}", "looks like a percentage; write 0.005"),
        ("{main: {calibrated: soon}}", "is not a date"),
        ("{main: {loss: {min: 0.2, max: 0.1}}}", "min above its max"),
        ("{main: {file: none.csv}}", "none.csv: cannot open it"),
        ("{main: mian_kw}", 'did you mean "main_kw"?'),
        ("{other: {}}", 'any of "main_kw", "a_kw", "cold_c"'),
        ("{}", "there are 0 meters"),
    ],
)
def test_a_tree_that_does_not_hold_together_is_refused(site, meters, cause):
    site.write(main_kw=[1, 2], a_kw=[1, 2], cold_c=[7, 7])
    assert cause in site.refusal(meters)


def test_hawk_has_its_energy_peak_gap_and_outage(site, reference):
    found = site.check("{hawk: {}}", file=reference("meters/Hawk_power_15_min.csv"))
    assert (round(found["meters.hawk.energy_mwh"], 1), found["meters.hawk.peak_kw"]) == (19543.4, 3312)
    assert (found["meters.hawk.intervals.missing"], found["meters.hawk.intervals.zero"]) == (4, 1502)
    assert "reads zero in 1502 of 29376 intervals, for longest from 2023-02-28T23:00:00Z" in found.stderr


def test_the_building_lacks_743_readings(site, reference):
    path = reference("meters/lbnl-building-kw.csv")
    found = site.check("{building: {unit: kW}}", file=path)
    assert found["meters.building.intervals.missing"] == 743
    kw = np.genfromtxt(path, delimiter=",", usecols=1)
    assert found["meters.building.energy_mwh"] == pytest.approx(np.nansum(kw) / 4000)


def test_the_singapore_plant_has_the_kw_a_ton_of_its_sums(site, reference):
    path = reference("meters/singapore-chiller-plant.csv")
    flow, tons, kwh = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 3, 4), unpack=True)
    kw_per_ton = kwh.sum() / (tons.sum() / 2)
    meters = """
  chillers: {column: Chiller Energy Consumption (kWh), role: cooling}
  load: {column: Building Load (RT), role: load}"""
    found = site.check(meters, file=path)
    assert found["facility.cooling.kw_per_ton"] == pytest.approx(kw_per_ton)
    assert found["period.start"] == "2019-08-17T16:00:00Z"  # the header says GMT+8h

    # The file has no chilled-water temperatures, so these are the ones that its tons imply.
    warm = 7 + tons * 3.516853 / (4.186 * flow)
    site.write(minutes=30, plant_kwh=kwh, flow_l_per_s=flow, cold_c=[7] * len(flow), warm_c=warm)
    assert site.check(LOOP)["facility.cooling.kw_per_ton"] == pytest.approx(kw_per_ton)
