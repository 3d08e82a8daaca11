"""Contracts, coincident peaks and escalation."""

import json

import pandas as pd
import pytest

from support.bills import column
from support.loads import metered, write_series
from support.program import ROOT

EXAMPLES = ROOT / "examples" / "large-loads"
YEAR = {"start": "2023-01-01", "step": "1h"}
# The hours are those of EIA-930 for 2023. PJM's are its official five, and ERCOT's fall on the days of its four.
ERCOT = ["06-27T17:00-05:00", "07-31T16:00-05:00", "08-10T17:00-05:00", "09-08T16:00-05:00"]
PJM = ["07-27T17:00-04:00", "09-05T16:00-04:00", "07-28T17:00-04:00", "09-06T16:00-04:00", "07-05T17:00-04:00"]


@pytest.mark.parametrize(("contract_kw", "least_kw"), [(50_000, 36_250), (100_000, 82_500), (200_000, 170_000)])
def test_aep_ohio_bills_its_published_minimums(bill, contract_kw, least_kw):
    found = bill([1000] * 744, EXAMPLES / "aep-ohio.yaml", "--contract", contract_kw)
    assert [found["cost.demand"], *column(found, "billing_kw")] == pytest.approx([10 * least_kw, least_kw])
    assert "hypothetical" in found["cost.tariff"]


def test_each_of_dominions_charges_has_its_own_share(bill):
    found = bill([70_000] * 744, EXAMPLES / "dominion-gs5.yaml", "--contract", 100_000)
    assert found["cost.demand"] == pytest.approx((2 + 6) * 85_000 + 9 * 70_000)


def test_a_month_takes_the_mean_of_its_phases_from_a_scenario_a_stored_run_or_a_flag(tmp_path, simulate, bill):
    phases = [{"date": "2027-01-01", "kw": 100}, {"date": "2027-02-15", "kw": 300}]
    tariff = {"energy": 0, "demand": {"rate": 2, "contract_share": 0.9}}
    kw = [120] * 24 + [50] * 24 * 58
    run = simulate(metered(tmp_path, kw, "1h", grid={"contract": phases}, tariff=tariff))
    assert column(run, "demand") == pytest.approx([2 * 120, 2 * 0.9 * 200])
    assert run["grid.contract"] == pytest.approx({"capacity_kw": 100, "headroom_kw": -20, "hours_above": 24})
    assert run["facility.limits.contract"] == run["grid.contract"]
    for other in (
        bill(run.folder, tariff, start=None),
        bill("it.csv", tariff, "--contract", json.dumps(phases), start=None),
        bill("it.csv", tariff | {"contract": phases}, start=None),
        bill("it.csv", "site.yaml", start=None),
    ):
        assert [other["cost.total"], other["grid.contract.hours_above"]] == pytest.approx([600, 24])


def test_two_statements_of_the_contract_are_refused(wattyear):
    assert (
        "remove one"
        in wattyear("check", "campus", "--set", "facility.contract_kw=9", "--set", "grid.contract=9", status=2).stderr
    )


@pytest.mark.parametrize(
    ("system", "zone", "peaks", "hours"),
    [("ercot", "America/Chicago", "monthly", ERCOT), ("pjm", "America/New_York", 5, PJM)],
)
def test_the_systems_peaks_are_the_published_ones_and_bind_every_month(bill, reference, system, zone, peaks, hours):
    file = str(reference(f"system/{system}-2023-hourly.csv"))
    charge = {"rate": 5.5, "system_load": {"file": file}, "months": [6, 7, 8, 9], "peaks": peaks}
    found = bill(list(range(8760)), {"energy": 0.01, "coincident": [charge]}, zone=zone, **YEAR)
    starts = [pd.Timestamp(f"2023-{hour}") for hour in hours]
    assert [pd.Timestamp(start) for start in column(found, "start", "coincident_peaks")] == starts
    kw = [(start - pd.Timestamp("2023-01-01", tz=zone)) / pd.Timedelta("1h") for start in starts]
    assert column(found, "coincident") == pytest.approx([5.5 * sum(kw) / len(kw)] * 12)
    assert found["cost.total"] == pytest.approx(found["cost.energy"] + found["cost.coincident"])
    assert "a year late" in found.stderr


def test_peaks_outside_the_period_are_left_out_with_a_warning(bill, reference):
    file = str(reference("system/pjm-2023-hourly.csv"))
    tariff = {"energy": 0, "coincident": {"rate": 1, "system_load": file, "months": [6, 7, 8, 9], "peaks": 5}}
    july = bill([10] * 744, tariff, start="2023-07-01", zone="America/New_York")
    january = bill([10, 30] * 372, tariff, **YEAR)
    assert "2 of the 5 peaks" in july.stderr
    assert "billed on the mean load" in january.stderr
    assert [july["cost.coincident"], january["cost.coincident"]] == pytest.approx([10, 20])


def test_only_foresight_can_empty_a_store_in_the_systems_peak(tmp_path, simulate):
    system = write_series(tmp_path / "system.csv", [5] * 400 + [9] + [5] * 343, "1h", "demand_mw")
    tariff = {"energy": 0, "coincident": {"rate": 7, "system_load": system, "months": 1}}
    yard = {"power_kw": 40, "energy_kwh": 100, "efficiency": 0.9, "cut_bill": "foresight"}
    run = simulate(metered(tmp_path, [100] * 744, "1h", tariff=tariff, storage={"yard": yard}))
    found = [run["cost.coincident"], run["storage.yard.foresight_saving"], run["storage.yard.rule_saving"]]
    assert found == pytest.approx([7 * 60, 7 * 40, 0], abs=1e-6)


def test_every_rate_rises_after_each_twelve_months(bill):
    tariff = {"energy": 0.1, "demand": 10, "fixed": 50, "minimum": 10_000, "taxes": 0.1, "escalation": 0.03}
    found = bill([100] * 24 * 762, tariff, start="2021-07-01")
    totals = column(found, "total")
    assert [totals[month] for month in (0, 11, 12, 24)] == pytest.approx([11_000, 11_000, 11_330, 11_000 * 1.03**2])
    assert column(found, "energy")[12] == pytest.approx(7440 * 1.03)
