"""Layouts of particular operators and loggers. Each bill is a sum that can be done by hand."""

import json

import pytest


@pytest.fixture
def bill(wattyear, tmp_path):
    def run(meter, *options, prices=None, keys="", status=0):
        (tmp_path / "meter").write_text(meter)
        (tmp_path / "prices").write_text(prices or "")
        (tmp_path / "tariff.yaml").write_text(f"prices: {{file: prices, {keys}}}" if prices else "energy: 1")
        done = wattyear("bill", "meter", "--tariff", "tariff.yaml", "--json", *options, status=status)
        return done.stderr if status else (pytest.approx(json.loads(done.stdout)["cost"]["total"]), done.stderr)

    return run


def hours(day, first, unit, *values):
    """A table of the hours from `first`, in UTC."""
    return f"time,{unit}\n" + "".join(f"{day}T{first + i:02}:00Z,{value}\n" for i, value in enumerate(values))


def test_a_row_of_units_joins_the_names(bill):
    rows = "2024-01-01 00:00,5,2\n2024-01-01 01:00,5,3\n"
    assert bill("Time,Outside,Site\n,°C,MW\n" + rows)[0] == 5000
    assert "meter:2" in bill("Time,Outside,Site kW\n,°C,MW\n" + rows, status=2)


@pytest.mark.parametrize("times", [("T06", "T07"), ("T01-05", "T02-05")])
def test_the_eias_period_ends_its_hour(bill, times):
    meter = "period,respondent,type,value,value-units\n"
    meter += f"2023-07-01{times[1]},PJM,D,3,megawatthours\n2023-07-01{times[0]},PJM,D,2,megawatthours\n"
    prices = hours("2023-07-01", 5, "USD/MWh", 10, 100, 1000)
    assert bill(meter, "--timezone", "America/Denver", prices=prices)[0] == 2 * 10 + 3 * 100
    assert "like the EIA's" in bill(meter.replace("respondent", "area"))[1]


@pytest.mark.parametrize(("heading", "form", "late"), [("Time", "04", 0), ("HHMM", "", 0), ("Hour Ending", "", 1)])
def test_times_without_a_colon(bill, heading, form, late):
    meter = f"Date,{heading},MW\n" + "".join(f"2024-01-01,{100 * (h + late):{form}},{h}\n" for h in range(24))
    assert bill(meter, prices=hours("2024-01-01", 0, "USD/MWh", *range(24)))[0] == 23 * 24 * 47 / 6


@pytest.mark.parametrize("counts", [range(0, 1440, 15), range(0, 86400, 900), [0, 15, 30]])
def test_counts_of_minutes_or_seconds_are_no_times_of_day(bill, counts):
    assert "meter:2" in bill("Date,Time,kW\n" + "".join(f"2024-01-01,{n:04},1\n" for n in counts), status=2)


@pytest.mark.parametrize(
    ("day", "first", "numbers"),
    [("11/03", 6, ["01", "02", "02*", "03"]), ("03/10", 7, ["01", "03", "04", "05"]), ("01/02", 7, "1234")],
)
def test_aesos_hours_end_in_alberta(bill, day, first, numbers):
    numbers = [*numbers, *range(int(numbers[-1]) + 1, 25)]
    prices = 'Pool Price\n\n""\n\nDate (HE),Price ($),30Ravg ($),AIL Demand (MW)\n'
    prices += "".join(f'"{day}/2024 {n:0>2}","{i + 1}","7","9000"\n' for i, n in enumerate(numbers))
    meter = hours("2024-" + day.replace("/", "-"), first, "MW", 1000, 100, 10, 1)
    assert bill(meter, prices=prices, keys="column: Price, unit: /MWh")[0] == 1234


def test_misos_day_stands_above_its_header(bill):
    prices = "Day Ahead Market ExPost LMPs\n07/02/2024\n\n,,,All Hours-Ending are Eastern Standard Time (EST)\n"
    prices += "Node,Type,Value," + ",".join(f"HE {h}" for h in range(1, 25)) + "\n"
    for kind, gain in ("LMP", 1), ("MCC", 0):
        prices += f"A.HUB,Hub,{kind}," + ",".join(str(gain * h) for h in range(1, 25)) + "\n"
    meter = hours("2024-07-02", 5, "MW", 10, 1)
    assert bill(meter, prices=prices, keys="unit: /MWh, where: {Value: LMP}")[0] == 12
    assert 'for each "Value"' in bill(meter, prices=prices, keys="unit: /MWh", status=2)


def nyiso(heading, rows):
    return f"Time Stamp,Name,PTID,{heading}\n" + "".join(f"01/02/2024 00:{t},WEST,1,{v}\n" for t, v in rows)


def test_nyisos_rows_at_odd_seconds_count_for_their_share(bill):
    meter = nyiso("Load (MW)", [("00:00", 12), ("05:00", 12), ("07:30", 36), ("10:00", 120)])
    prices = nyiso("LBMP ($/MWHr)", [("05:00", 1), ("06:15", 100), ("10:00", 20), ("15:00", 7)])
    assert bill(meter, prices=prices)[0] == 1 * 1 + 2 * (100 / 4 + 20 * 3 / 4) + 10 * 7


@pytest.mark.parametrize(
    ("heading", "cells", "warns"),
    [("Price,Currency", "5,GBP", True), ("SpotPriceEUR", "5", True), ("Price,Currency", "5,USD", False)],
)
def test_prices_in_another_currency_draw_a_warning(bill, heading, cells, warns):
    prices = hours("2024-01-01", 0, heading, cells, cells)
    total, stderr = bill(hours("2024-01-01", 0, "MW", 1, 1), prices=prices, keys="unit: /MWh")
    assert total == 10
    assert ("unconverted" in stderr) == warns
