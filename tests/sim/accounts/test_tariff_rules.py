"""The rules of docs/model/tariffs.md, on loads that can be billed by hand. 2018 starts on a Monday."""

import pytest

from support.bills import column, quantities

JANUARY, FEBRUARY = 31 * 24, 28 * 24
PEAK = {"name": "peak", "rate": 0.3, "days": "weekdays", "from": "16:00", "to": "21:00"}
REST = {"name": "rest", "rate": 0.1}


@pytest.mark.parametrize(
    ("start", "hours", "small_hours"), [("2018-03-11", 23, 1), ("2018-11-04", 25, 3), ("2020-02-29", 24, 2)]
)
def test_each_hour_of_a_short_long_or_leap_day_is_billed_once(bill, start, hours, small_hours):
    tariff = {"energy": [{"name": "small", "rate": 1, "from": "01:00", "to": "03:00"}, REST], "fixed": {"per_day": 7}}
    day = bill([1] * hours, tariff, start=start, zone="America/Denver")
    assert quantities(day) == pytest.approx({"small": small_hours, "rest": hours - small_hours, "Fixed charge": 1})


def test_months_follow_the_local_clock_through_a_leap_year(bill):
    year = bill([1000] * 8784, {"energy": 0.1, "fixed": 5}, start="2020-01-01", zone="Australia/Lord_Howe")
    hours = [744, 696, 744, 720.5, 744, 720, 744, 744, 720, 743.5, 720, 744]
    assert column(year, "billed_mwh") == pytest.approx(hours)
    assert year["cost.fixed"] == pytest.approx(60)


def test_an_edge_within_an_interval_splits_its_energy(bill):
    night = {"name": "night", "rate": 0.05, "from": "22:30", "to": "06:10", "also": {"from": "12:00", "to": "13:00"}}
    assert quantities(bill([60] * 24, {"energy": [night, REST]})) == pytest.approx({"night": 520, "rest": 920})


@pytest.mark.parametrize(
    ("holidays", "start", "dear_days"),
    [
        ([], "2018-07-02", 5),
        (["2018-07-04", "2019-07-05"], "2018-07-02", 4),
        (["07-04"], "2018-07-02", 4),
        ("nerc", "2018-11-19", 4),  # Thanksgiving
        ("nerc", "2021-07-05", 4),  # for Sunday the 4th
        ("nerc", "2020-06-29", 5),  # Saturday the 4th stays there
    ],
)
def test_a_holiday_is_billed_as_a_sunday(bill, holidays, start, dear_days):
    week = bill([1] * 168, {"energy": [PEAK, REST], "holidays": holidays}, start=start)
    assert quantities(week)["peak"] == pytest.approx(5 * dear_days)


@pytest.mark.parametrize(("window", "kw", "time"), [("5min", 400, "10:10"), (None, 200, "10:00"), ("1h", 150, "10:00")])
def test_demand_is_the_mean_over_a_window_of_the_clock(bill, window, kw, time):
    load = [100] * 1437
    load[607:617] = [400] * 10  # 10:10 to 10:20
    tariff = {"energy": 0, "demand": 31, "demand_window": window}
    day = bill(load, tariff, "--unit=kW", start="2018-01-01 00:03", step="1min")
    line = day["tables.cost_lines"][-1]
    assert (line["quantity"], line["peak_time"]) == (pytest.approx(kw), f"2018-01-01T{time}:00Z")
    assert day["cost.demand"] == pytest.approx(kw * 1437 / 1440)
    assert not day["warnings"]


def test_a_load_coarser_than_the_window_is_said_to_understate_demand(bill):
    assert "understates demand" in bill([1, 2], {"energy": 0, "demand": 1}).stderr
    assert not bill([1, 2], {"energy": 0.1})["warnings"]


def test_overlapping_demand_charges_each_take_their_own_peak_and_tiers(bill):
    load = [100] * JANUARY
    load[3], load[17] = 500, 200
    tiers = [{"rate": 10, "up_to": 150}, {"rate": 4}]
    month = bill(load, {"energy": 0, "demand": [{"tiers": tiers}, PEAK | {"rate": 20}]})
    assert month["cost.demand"] == pytest.approx(150 * 10 + 350 * 4 + 200 * 20)


def test_energy_tiers_count_the_whole_month_and_are_shared_among_periods(bill):
    def tiers(first, rest):
        return [{"rate": first, "up_to": 186}, {"rate": rest}]

    energy = [{"name": "day", "from": "06:00", "to": "12:00", "tiers": tiers(4, 3)}, {"tiers": tiers(2, 1)}]
    # A quarter of the 744 kWh is in the first tier, and a quarter is by day.
    assert bill([1] * JANUARY, {"energy": energy})["cost.energy"] == pytest.approx(
        744 * (4 + 3 * 3 + 3 * 2 + 9 * 1) / 16
    )


def test_a_ratchet_binds_for_its_months_and_names_the_peak_that_set_it(bill):
    load = [100] * (JANUARY + FEBRUARY + JANUARY)
    load[50] = 1000
    tariff = {"energy": 0, "demand": [1, PEAK], "ratchet": {"share": 0.8, "lookback_months": 1}}
    quarter = bill(load, tariff)
    assert column(quarter, "billing_kw") == pytest.approx([1000, 800, 100])
    assert column(quarter, "demand") == pytest.approx([1030, 830, 130])
    (line,) = [line for line in quarter["tables.cost_lines"] if "ratchet" in line["charge"]]
    assert (line["month"], line["peak_time"]) == ("2018-02", "2018-01-03T02:00:00Z")


def test_earlier_peaks_expire_and_a_minimum_demand_remains(bill):
    ratchet = {"share": 0.5, "lookback_months": 2, "earlier_peaks_kw": [9000, 1000, 600], "minimum_kw": 250}
    quarter = bill([100] * (JANUARY + FEBRUARY + 1), {"energy": 0, "demand": 1, "ratchet": ratchet})
    assert column(quarter, "billing_kw") == pytest.approx([500, 300, 250])


def test_a_part_month_prorates_demand_fixed_minimum_and_tier_bounds(bill):
    energy = {"tiers": [{"rate": 1, "up_to": 400}, {"rate": 0}]}
    week = bill([10] * 168, {"energy": energy, "demand": 8, "fixed": 40, "minimum": 600}, start="2018-02-05")
    parts = {part: week["cost"][part] for part in ("energy", "demand", "fixed", "minimum", "total")}
    assert parts == pytest.approx({"energy": 100, "demand": 20, "fixed": 10, "minimum": 20, "total": 150})


def test_a_yearly_minimum_is_settled_after_twelve_months_and_at_the_end(bill):
    months = bill([0] * 396, {"fixed": 10, "minimum": {"per_year": 240}}, step="1d")
    assert column(months, "minimum") == pytest.approx([0] * 11 + [120, 10])


def test_twelve_months_from_the_middle_of_one_settle_one_yearly_minimum(bill):
    load = [100] * 351 + [0] * 14
    year = bill(load, {"energy": 1, "minimum": {"per_year": 900_000}}, start="2018-07-15", step="1d")
    assert column(year, "minimum") == pytest.approx([0] * 12 + [900_000 - 351 * 2400])


def test_adjustments_and_taxes_are_lines_that_add_up(bill):
    tariff = {
        "currency": "EUR",
        "energy": 0.1,
        "fixed": 100,
        "adjustments": {"name": "fuel", "rate": [0, -0.02] + [0] * 10},
        "taxes": [{"name": "VAT", "share": 0.2}, {"share": 0.05, "on": "energy"}],
    }
    month = bill([1000] * FEBRUARY, tariff, start="2018-02-01")
    assert month["cost.total"] == pytest.approx(53_860 * 1.2 + 53_760 * 0.05)
    assert month["cost.per_mwh"] == pytest.approx(month["cost.total"] / 672)
    assert month["cost.currency"] == "EUR"
    lines = month["tables.cost_lines"]
    assert sum(line["quantity"] * line["rate"] * line["share"] for line in lines) == pytest.approx(month["cost.total"])


def test_a_rate_that_looks_like_cents_draws_a_warning_in_dollars_but_not_in_yen(bill):
    assert "divide a rate in cents by 100" in bill([1], {"energy": 8.5}).stderr
    assert not bill([1], {"energy": 8.5, "currency": "JPY"})["warnings"]


def test_prices_give_or_add_to_the_rate_and_may_be_negative(bill, tmp_path):
    (tmp_path / "prices.csv").write_text("Datetime (UTC),Price (USD/MWh)\n2018-01-01 07:00,-50\n2018-01-01 08:00,20\n")
    clock = {"step": "30min", "zone": "America/Denver"}
    assert bill([1000, 3000, 500], {"prices": "prices.csv"}, **clock)["cost.energy"] == pytest.approx(-100 + 5)
    assert bill([1000, 3000, 500], {"prices": "prices.csv", "energy": 0.1}, **clock)["cost.energy"] == pytest.approx(
        130
    )
    assert "other_year" in bill([1] * 5, {"prices": "prices.csv"}, **clock, status=2)
    assert "in EUR" in bill([1], {"prices": "prices.csv", "currency": "EUR"}, **clock, status=2)


@pytest.mark.parametrize(
    ("unit", "currency", "cost"),
    [
        ("€/MWh", "EUR", 10),
        ("eur/MWh", "EUR", 10),
        ("EUR per MWh", "EUR", 10),
        ("eur_mwh", "EUR", 10),
        ("CHF per MWh", "CHF", 10),
        ("£/MWh", "GBP", 10),
        ("p/kWh", "GBP", 100),
        ("EURc/kWh", "EUR", 100),
        ("öre/kWh", "SEK", 100),
    ],
)
def test_prices_are_billed_only_in_their_own_currency(bill, tmp_path, unit, currency, cost):
    (tmp_path / "prices.csv").write_text(f"time,price {unit}\n2018-01-01 00:00,10\n2018-01-01 01:00,10\n", "utf-8")
    assert bill([1000], {"prices": "prices.csv", "currency": currency})["cost.total"] == pytest.approx(cost)
    assert "set its currency to theirs" in bill([1000], {"prices": "prices.csv"}, status=2)


@pytest.mark.parametrize(
    ("tariff", "doubt"),
    [
        ({"energy": 0.1, "adjustments": 4.5}, "divide a rate in cents by 100"),
        ({"prices": {"file": "prices.csv", "unit": "USD/kWh"}}, "costs 40 USD a kWh"),
        ({"prices": {"file": "prices.csv", "unit": "cents/kWh"}}, "the heading says /MWh"),
        ({"energy": 0.1, "ratchet": {"minimum_kw": 5}}, "its ratchet binds nothing"),
    ],
)
def test_a_term_that_is_probably_a_slip_draws_a_warning(bill, tmp_path, tariff, doubt):
    (tmp_path / "prices.csv").write_text("time,USD/MWh\n2018-01-01 00:00,40\n2018-01-01 01:00,40\n")
    assert doubt in bill([1, 1], tariff).stderr


@pytest.mark.parametrize(
    ("tariff", "cause"),
    [
        ({"demand": {"rate": 1, "from": "16:30", "to": "17:00"}, "demand_window": "1h"}, "would never be billed"),
        ({"name": "empty"}, "has no charge"),
        ({"energy": []}, "has no charge"),
        ({"energy": PEAK}, "no energy rate covers Monday at 00:00 in month 1"),
        ({"energy": [REST, PEAK]}, "never applies"),
        ({"energy": {"name": "x"}}, "needs a rate"),
        ({"energy": {"tiers": [{"rate": 1, "up_to": 5}]}}, "last tier has a bound"),
        ({"demand": {"tiers": [{"rate": 1, "up_to": 5}, {"rate": 1, "up_to": 4}, 2]}}, "tier 2 ends no later"),
        ({"energy": 1, "ratchet": 80}, "write 0.8"),
        ({"energy": 1, "ratchet": {"lookback_months": 3}}, "has no share"),
        ({"energy": 1, "taxes": {"share": [0.1, 0.2]}}, "give one, or twelve"),
        ({"energy": 1, "demand_window": "7min"}, "divide an hour"),
        ({"energy": 1, "holidays": "02-30"}, "is no holiday"),
        ({"energy": 1, "currency": "$"}, "three capital letters"),
        ({"energi": 1}, 'did you mean "energy"'),
        ({"file": "tariff.yaml"}, "only on a URDB record"),
    ],
)
def test_a_faulty_contract_is_refused_with_its_line_and_cause(bill, tariff, cause):
    message = bill([1], tariff, status=2)
    assert cause in message
    assert "tariff.yaml:" in message
