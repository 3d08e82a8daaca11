"""Low and high scenarios, against arithmetic on the case."""

import pytest

SERVERS_MWH, NETWORK_MWH = 5310.32, 262.8


@pytest.fixture
def book(book):
    return book.column("scenario", "asset_group").column("scenario", "phase")


def test_a_quantity_scales_its_group_and_leaves_the_nameplate(book):
    book.column("phases", "peak_kw", "900")
    run = book.add("scenario", "high,quantity,120,servers,,,,,Servers", "low,quantity,50,%").run()
    assert [row["it.energy_mwh"] for row in run["tables.scenarios"]] == pytest.approx(
        [9198, 5573.12 / 2, 5573.12, 1.2 * SERVERS_MWH + NETWORK_MWH]
    )
    assert (run["it.by_scenario.low.peak_kw"], run["it.by_scenario.high.peak_kw"]) == (465, 1110)
    assert run["warnings"] == []


def test_a_scenarios_own_power_and_what_was_measured_are_not_scaled(book):
    book.replace("phases", "network,maximum", "network,measured").add("telemetry", "2025-01-01,network,20,1440")
    run = book.add("scenario", "high,quantity,200%", "high,average_kw,60").run()
    servers_mwh = 2 * (SERVERS_MWH - 8.36) + 60 * 0.16
    assert run["it.by_scenario.high.energy_mwh"] == pytest.approx(servers_mwh + NETWORK_MWH - 0.24)


def test_rates_are_replaced_or_scaled(book):
    book.replace("tariff", "0.10,,", "0.10,10,0").column("tariff", "demand_kw", "1000")
    book.add("scenario", "low,energy_rate_per_kwh,80,USD/MWh", "low,demand_rate_per_kw,50%")
    run = book.add("scenario", "high,energy_rate_per_kwh,130,%", "high,demand_rate_per_kw,14,$/kW-month").run()
    assert [run[f"cost.by_scenario.{name}.total"] for name in ("low", "base", "high")] == pytest.approx(
        [696640 * 0.8 + 60000, 696640 + 120000, 696640 * 1.3 + 168000]
    )
    assert run["warnings"] == []


def test_the_stated_demand_is_not_that_of_another_load(book):
    book.replace("tariff", "0.10,,", "0.10,10,0").column("tariff", "demand_kw", "1000")
    run = book.add("scenario", "low,quantity,50%", "high,quantity,200%", "high,peak_facility_kw,2200").run()
    assert {"cost.by_scenario.low.total", "cost.by_scenario.nameplate.total"} <= set(run["absent"])
    assert run["cost.by_scenario.high.total"] == pytest.approx(2 * 696640 + 12 * 22000)


@pytest.mark.parametrize(
    ("name", "figure"),
    [
        ("pue", "facility.by_scenario.high.energy_mwh"),
        ("quantity", "it.by_scenario.high.energy_mwh"),
        ("energy_rate_per_kwh", "cost.by_scenario.high.energy"),
    ],
)
def test_a_blank_in_a_scenario_is_not_filled_from_base(book, name, figure):
    run = book.add("scenario", f"high,{name},,,,,planning").run()
    assert figure in run["absent"]
    gap = {"gap": f"{name} in the high scenario", "where": "scenario.csv:6", "owner": "planning"}
    assert gap in run["gaps.energy"] + run["gaps.commercial"]


def test_a_high_scenario_below_base_draws_a_warning(book):
    assert (
        "the high scenario's it.energy_mwh is below that of base"
        in book.add("scenario", "high,quantity,20%").run().stderr
    )


def test_rows_that_leave_doubt_are_rejected(book):
    book.add("inventory", "servers,more,50,2025-02-01,,10")
    rows = {
        "high,quantity,120,,,,,,servers": "a count needs an asset_group with one row",
        "low,quantity,-20%": '"-20%" in column "value" is read as a share of base',
        "base,quantity,90%": "base takes its quantity from inventory.csv",
        "high,quantity,110%,,,,,,network,idle": "quantity is for the whole period",
        "high,quantity,110%,,,,,,storage": 'unknown asset_group "storage"',
        "high,energy_rate_per_kwh,80,USD": 'the unit "USD" does not fit',
        "high,quantity,5000,,,,,,network": "quantity is over 100 times",
    }
    stderr = book.add("scenario", *rows).refusal()
    assert [cause for line, cause in enumerate(rows.values(), 6) if f"scenario.csv:{line}: {cause}" not in stderr] == []
