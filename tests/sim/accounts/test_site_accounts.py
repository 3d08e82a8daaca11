"""`tariff` and `emissions` in a scenario."""

import csv
import json
from datetime import date, timedelta

import numpy as np
import pytest
import yaml

from support.program import ROOT

# Idle nodes that draw 1 MW for the 672 hours of February.
STEADY = {
    "period": {"start": "2018-02-01", "end": "2018-03-01"},
    "fleet": {"pool": {"nodes": 1000, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 4000, "idle_w": 1000}},
}
BUSY = ("--set", "period={start: 2018-03-09, end: 2018-03-13, timezone: America/Denver}")
BUSY += ("--set", "fleet.h100.nodes=64")
TARIFF = {"energy": [{"rate": 0.2, "from": "16:00", "to": "21:00"}, {"rate": 0.08}], "demand": 10, "fixed": 500}
ENERGY = 28_000 * (5 * 0.2 + 19 * 0.08)
FACTOR = {"factor": 400, "unit": "kg/MWh", "year": 2018}


@pytest.fixture
def site(tmp_path):
    (tmp_path / "tariff.yaml").write_text(yaml.safe_dump(TARIFF))

    def write(**sections):
        (tmp_path / "site.yaml").write_text(yaml.safe_dump(STEADY | sections))
        return "site.yaml"

    return write


def test_without_a_tariff_or_a_factor_cost_and_emissions_are_absent(simulate, site):
    run = simulate(site())
    assert not {"cost", "emissions"} & set(run.summary)
    assert {"cost.total", "emissions.location_t"} <= set(run["absent"])


def test_without_a_facility_the_bill_says_that_it_covers_it_only(simulate, site):
    run = simulate(site(tariff=TARIFF))
    assert run["cost.total"] == pytest.approx(ENERGY + 10_000 + 500)
    assert run["cost.covers"] == "IT only"
    assert "cover IT only" in run.stderr


def test_a_stated_pue_alone_gives_energy_but_no_demand_or_total(simulate, site):
    run = simulate(site(tariff=TARIFF, facility={"pue": 1.25}))
    assert (run["cost.energy"], run["cost.fixed"]) == pytest.approx((1.25 * ENERGY, 500))
    for name in ("demand", "total", "per_mwh"):
        assert "peak_overhead_kw" in run["absent"][f"cost.{name}"]
    assert "There is no total" in (run.folder / "report.html").read_text()
    with_peak = simulate(site(tariff=TARIFF, facility={"pue": 1.25, "peak_overhead_kw": 400}))
    assert with_peak["cost.demand"] == pytest.approx(14_000)


def test_a_stated_pue_settles_only_what_does_not_rest_on_demand(simulate, site):
    assert simulate(site(tariff={"energy": 0.1}, facility={"pue": 1.5}))["cost.total"] == pytest.approx(100_800)
    tiers = [{"rate": 0.1, "up_to_kwh_per_kw": 200}, {"rate": 0.05}]
    run = simulate(site(tariff={"energy": {"tiers": tiers}, "taxes": 0.1}, facility={"pue": 1.5}))
    assert {"cost.energy", "cost.tax", "cost.total"} <= set(run["absent"])


@pytest.mark.parametrize("facility", ["null", "{pue: 1.3, peak_overhead_kw: 70}", "{plant: reference}"])
def test_a_stored_run_gives_the_bill_of_its_scenario_which_no_step_changes(simulate, wattyear, site, facility):
    site()
    arguments = (*BUSY, "--set", "tariff=tariff.yaml", "--set", f"facility={facility}")
    run, coarse = simulate(*arguments), simulate(*arguments, "--set", "step=1h")
    stored = json.loads(wattyear("bill", run.folder, "--tariff", "tariff.yaml", "--json").stdout)
    shares = {"by_pool": {"h100": {"total": run["cost.total"]}}, "without_pool": 0}  # a bill knows no pools
    assert stored["cost"] | shares == run["cost"] == coarse["cost"]
    assert stored["tables"]["cost_lines"] == run["tables.cost_lines"]
    assert "understates demand" in wattyear("bill", coarse.folder, "--tariff", "tariff.yaml").stderr

    kw = run.series("facility_kw") if "plant" in facility else run.series("it_kw") + 70 * ("pue" in facility)
    assert run["tables.cost_monthly"][0]["peak_kw"] == pytest.approx(kw.reshape(-1, 15).mean(axis=1).max())
    assert run["cost.per_gpu_hour"] == pytest.approx(run["cost.total"] / run["busy.gpu_hours"])


@pytest.mark.parametrize("tariff", [TARIFF, "tariff.yaml"])
def test_set_and_sweeps_reach_the_keys_of_a_tariff_inline_or_in_a_file(simulate, wattyear, site, tmp_path, tariff):
    run = simulate(site(tariff=tariff), "--set", "tariff.energy.0.rate=0.08", "--set", "tariff.fixed=null")
    assert run["cost.total"] == pytest.approx(672_000 * 0.08 + 10_000)
    wattyear("sweep", "site.yaml", "--vary", "tariff.demand.0.rate=1,2", "--out", "swept")
    with (tmp_path / "swept/runs.csv").open() as rows:
        assert [float(row["cost.demand"]) for row in csv.DictReader(rows)] == pytest.approx([1000, 2000])


@pytest.mark.parametrize(("unit", "kg"), [("kg/MWh", 400), ("g/kWh", 400), ("lb CO2e/MWh", 181.436948)])
def test_a_factor_applies_to_the_facilitys_energy_in_its_unit(simulate, site, unit, kg):
    run = simulate(site(emissions=FACTOR | {"unit": unit}, facility={"pue": 1.25}))
    assert run["emissions.location_t"] == pytest.approx(840 * kg / 1000)
    assert "emissions.market_t" in run["absent"]


def test_a_factor_that_looks_like_one_for_a_kwh_draws_a_warning(simulate, site):
    assert "only 0.4 kg/MWh" in simulate(site(emissions=FACTOR | {"factor": 0.4, "unit": "kg/MWh"})).stderr


@pytest.mark.parametrize(
    ("solar_mwh", "residual", "tonnes"), [(500, 600, 30 + 144), (800, None, 12), (500, None, None)]
)
def test_contracts_change_the_market_figure_and_nothing_else(simulate, site, solar_mwh, residual, tonnes):
    contracts = [{"mwh": solar_mwh, "factor": 0}, {"mwh": 100, "factor": 300}]
    run = simulate(
        site(emissions=FACTOR | {"contracts": contracts, "residual_factor": residual}, facility={"pue": 1.25})
    )
    assert run["emissions"].get("market_t") == pytest.approx(tonnes)
    assert (run["emissions.location_t"], run["facility.pue"]) == pytest.approx((336, 1.25))
    assert ("surplus offsets nothing" in run.stderr) == (solar_mwh == 800)


@pytest.mark.parametrize(("year", "pounds"), [(None, 1000), (2019, 500)])
def test_egrid_gives_the_latest_year_up_to_the_periods_unless_one_is_named(simulate, site, tmp_path, year, pounds):
    (tmp_path / "egrid.csv").write_text("subregion,2016,2017,2019\nAAAA,1,2,3\nBBBB,2000,1000,500\n")
    run = simulate(site(emissions={"egrid": {"file": "egrid.csv", "subregion": "bbbb"}, "year": year}))
    assert run["emissions.location_t"] == pytest.approx(672 * pounds * 0.45359237 / 1000)
    assert ("that of 2017 is used" in run.stderr) == (year is None)


@pytest.mark.parametrize(("unit", "kg"), [("lb/MWh", 453.59237), ("kg/MWh", 1000)])
def test_the_epas_own_sheet_is_read_in_the_unit_of_its_label(simulate, site, tmp_path, unit, kg):
    rate = "eGRID subregion annual CO2{} total output emission rate ({})".format
    (tmp_path / "srl.csv").write_text(
        f"Data Year,eGRID subregion acronym,{rate('', unit)},"
        f"{rate(' equivalent', 'kg/GJ')},{rate(' equivalent', unit)}\n"
        'YEAR,SUBRGN,A,B,C\n2018,AAAA,1,2,3.5\n2018,BBBB,4,5,"1,000.000"\n'
    )
    run = simulate(site(emissions={"egrid": {"file": "srl.csv", "subregion": "BBBB"}}))
    assert run["emissions.location_t"] == pytest.approx(672 * kg / 1000)
    assert run["emissions.basis"] == "eGRID 2018, BBBB"


def test_a_series_of_another_year_needs_a_request_keeps_weekdays_and_is_flagged(simulate, wattyear, site, tmp_path):
    days = [date(2021, 1, 1) + timedelta(count) for count in range(365)]
    (tmp_path / "grid.csv").write_text("date,g/kWh\n" + "".join(f"{day},{100 * day.weekday()}\n" for day in days))
    scenario = site(emissions={"series": "grid.csv"}, period={"start": "2018-02-01", "end": "2018-02-03"})
    assert "emissions.series.other_year" in wattyear("check", scenario, status=2).stderr
    run = simulate(scenario, "--set", "emissions.series.other_year=true")
    assert run["emissions.location_t"] == pytest.approx(24 * (0.3 + 0.4))  # a Thursday and a Friday
    assert "another year" in run.stderr
    assert "another year" in run["emissions.basis"]


def test_real_prices_and_intensities_weight_the_load_hour_by_hour(simulate, reference):
    prices = reference("grid/price-PJM-2023-utc.csv")
    grid = reference("grid/electricitymaps-US-MIDA-PJM_2023_hourly.csv")
    run = simulate(
        *("--set", "period={start: 2023-01-01, end: 2023-01-08}", "--set", "fleet.h100.nodes=64", "--set", "step=1h"),
        *("--set", f"tariff.prices={prices}", "--set", f"emissions.series={{file: {grid}, column: LCA}}"),
    )

    def weighted(path, index):
        return run.series("it_kw") @ np.loadtxt(path, delimiter=",", skiprows=1, usecols=index, max_rows=168)

    assert run["cost.energy"] == pytest.approx(weighted(prices, 2) / 1e3)
    assert run["emissions.location_t"] == pytest.approx(weighted(grid, 5) / 1e6)


@pytest.mark.parametrize(
    ("emissions", "cause"),
    [
        (400, "has no unit"),
        (FACTOR | {"year": None}, "has no date"),
        (FACTOR | {"unit": "kg/kWh"}, "more than any fuel emits"),
        (FACTOR | {"unit": "stones"}, "choose from kg/MWh"),
        ({"residual_factor": 3}, "no factor of the grid"),
        ({"egrid": {"file": "egrid.csv", "subregion": "RFCX"}}, "RFCE"),
        ({"egrid": {"file": "egrid.csv", "subregion": "RFCE"}, "year": 2020}, "one of 2018"),
        ({"series": "grid.csv"}, "emissions.series.fill"),
    ],
)
def test_faulty_emissions_are_refused_before_simulating(wattyear, site, tmp_path, emissions, cause):
    (tmp_path / "egrid.csv").write_text("subregion,2018\nRFCE,700\n")
    (tmp_path / "grid.csv").write_text("date,g/kWh\n2018-02-01,1\n2018-02-02,1\n2018-02-28,1\n")
    assert cause in wattyear("check", site(emissions=emissions), status=2).stderr


def test_the_real_egrid_table_gives_its_factor(simulate, site, reference):
    table = reference("grid/egrid-subregion-co2e-2018-2021.csv")
    with table.open() as rows:
        (pounds,) = (float(row["2018"]) for row in csv.DictReader(rows) if row["subregion"] == "RFCE")
    run = simulate(site(emissions={"egrid": {"file": str(table), "subregion": "RFCE"}}))
    assert run["emissions.kg_per_mwh"] == pytest.approx(pounds * 0.45359237)


def test_the_dear_hours_example_saves_money_and_adds_waits(simulate, wattyear):
    folder = ROOT / "examples/dear-hours"
    names = ("flat-out.yaml", "curtailed.yaml", "deferred.yaml")
    runs = [simulate(folder / name, "--set", "period.end=2018-06-03") for name in names]
    compared = json.loads(wattyear("compare", *(run.folder for run in runs), "--json").stdout)["runs"]
    for change in (compared[number]["difference"] for number in "23"):
        assert change["cost"]["total"] < 0 < change["jobs"]["mean_wait_h"]


@pytest.mark.parametrize(
    "floor", [{"demand": [{"rate": 10, "contract_share": 1}]}, {"demand": 10, "ratchet": {"minimum_kw": 5000}}]
)
def test_steady_tenants_share_a_floor_on_demand_by_their_loads(site, simulate, floor):
    """At 2 kW a busy node the tenants draw 1,200 and 200 kW, and the idle nodes 300 kW. 5,000 kW are billed."""
    sizes = {"large": 600, "small": 100}
    site(
        fleet={"pool": STEADY["fleet"]["pool"] | {"busy_w": 2000}},
        tenants={name: {"list": [{"submit": "0s", "nodes": n, "runtime": "28d"}]} for name, n in sizes.items()},
        grid={"contract": [{"date": "2018-01-01", "kw": 5000}]},
        tariff={"energy": 0.1} | floor,
    )
    run, total = simulate("site.yaml"), 1700 * 672 * 0.1 + 5000 * 10
    assert run["cost.total"] == pytest.approx(total)
    assert run["cost.by_tenant.large.total"] == pytest.approx(total * 1200 / 1700)
    assert run["cost.by_tenant.small.total"] == pytest.approx(total * 200 / 1700)
