"""Meter files as sites export them: units, registers, gaps and clocks."""

import gzip
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from support.meters import Site, rows
from support.plants import sets

ONE = "{m: {}}"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def kwh(found):
    return pytest.approx(found["meters.m.energy_mwh"] * 1000)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("time,kW\n2024-01-01 00:00,40\n2024-01-01 00:15,80\n2024-01-01 00:45,20", ""),
        ("Timestamp,Load (MW)\n2024-01-01 00:45,0.02\n2024-01-01 00:15,0.08\n2024-01-01 00:00,0.04", ""),
        ("Interval End,kWh\n2024-01-01 00:15,10\n2024-01-01 00:30,20\n2024-01-01 01:00,5", ""),
        ("time,use_wh\n2024-01-01 00:15,1e4\n2024-01-01 00:30,2e4\n2024-01-01 01:00,5e3", "stamps: end"),
        ("Account,1234\n\nDate,Time,kW\n1/1/2024,0:00,40\n1/1/2024,0:15,80\n1/1/2024,0:30,\n1/1/2024,0:45,20", ""),
        ("01.01.2024 00:00;40,0\n01.01.2024 00:15;80,0\n01.01.2024 00:45;20,0", "unit: kW"),
        ("1704067200,7,40\n1704068100,7,80\n1704069900,7,20", "column: 3, unit: kW"),
        ("time;Power K W;note\n2024-01-01 00:00;40;\n2024-01-01 00:15;80;\n2024-01-01 00:45;20;", "column: power"),
        ("2024-01-01 00:00,40,\n2024-01-01 00:15,80,\n2024-01-01 00:45,20,", "unit: kW"),
        ("time,Value,note\n2024-01-01 00:00,40,\n2024-01-01 00:15,80,\n2024-01-01 00:45,20,", "unit: kW"),
        ("time,value\n1704067200000,40 kW\n1704068100000,80 kW\n1704069900000,20 kW", ""),
        ("time,kW\n2024-01-01 00:00:03,40\n2024-01-01 00:14:58,80\n2024-01-01 00:45:04,20", ""),
        ("time,kW\n2024-01-01 00:00,40\n2024-01-01 00:15,80\n2024-01-01 00:15,80\n2024-01-01 00:45,20", ""),
        ("Time (UTC-7),kW\n2023-12-31 17:00,40\n2023-12-31 17:15,80\n2023-12-31 17:45,20", ""),
        (
            "time,kW\n2024-01-01 00:00,1\n2024-01-01 00:15,2\n2024-01-01 00:30,-9999\n2024-01-01 00:45,0.5",
            "multiplier: 40, missing: -9999",
        ),
    ],
)
def test_every_layout_gives_the_same_hour(site, text, keys):
    site.save(text)
    found = site.check(f"{{m: {{{keys}}}}}")
    assert (kwh(found), found["meters.m.peak_kw"], found["meters.m.peak_time"]) == (35, 80, "2024-01-01T00:15:00Z")
    assert found["meters.m.intervals.expected"] == 4
    assert rows(found, "meter_events", "event", "start", "end") == [("missing", "00:30", "00:45")]


def test_a_gzipped_file_without_a_header_is_read(site):
    (site.folder / "m.gz").write_bytes(gzip.compress(b"2024-01-01 00:00,3\n2024-01-01 01:00,4\n"))
    assert kwh(site.check("{m: {unit: kW}}", file="m.gz")) == 7


@pytest.mark.parametrize("day", ["2024-03-10", "2024-11-03"])
@pytest.mark.parametrize(
    "form", ["in order", "reversed", "sorted by label", "ends", "ends on the old clock", "offsets"]
)
def test_local_times_keep_their_order_across_daylight_saving(site, day, form):
    zone, quarter = ZoneInfo("America/Denver"), timedelta(minutes=15)
    starts = [datetime.fromisoformat(day).replace(hour=6, tzinfo=UTC) + index * quarter for index in range(24)]
    label = {
        "ends": lambda start: (start + quarter).astimezone(zone).replace(tzinfo=None),
        "ends on the old clock": lambda start: start.astimezone(zone).replace(tzinfo=None) + quarter,
        "offsets": lambda start: start.astimezone(zone),
    }.get(form, lambda start: start.astimezone(zone).replace(tzinfo=None))
    lines = [f"{label(start)},{index + 1}" for index, start in enumerate(starts)]
    if form == "sorted by label":
        lines.sort(key=lambda line: line[:19])
    site.save("\n".join(["time,kW", *(lines[::-1] if form == "reversed" else lines)]))
    site.write("utc.csv", start=f"{day}T06:00Z", minutes=15, kw=range(1, 25))
    local = f"timezone: America/Denver, stamps: {'end' if 'ends' in form else 'start'}"
    found = site.check(f"{{m: {{{local}}}, utc: {{file: utc.csv, parent: m}}}}", *sets("window=15min", "tolerance=0"))
    assert (found["balance.m.matched_hours"], found["meters.m.intervals.expected"]) == (6, 24)


def test_a_local_day_may_have_23_hours_and_a_month_any_length(site):
    site.write(start="2024-03-09", minutes=1440, kwh=[240, 253, 240])
    found = site.check(ONE, *sets("timezone=America/Denver"))
    assert (kwh(found), found["meters.m.peak_kw"], found["meters.m.intervals.missing"]) == (733, pytest.approx(11), 0)
    site.write(start="2024-03-09", minutes=1440, kw=[10, 10])
    assert kwh(site.check(ONE, *sets("timezone=America/Denver"))) == 470
    site.save("month,kWh\n2024-01-01,744\n2024-02-01,1392\n2024-03-01,744\n2024-05-01,744")
    found = site.check(ONE)
    assert (found["meters.m.peak_kw"], found["meters.m.intervals.missing"]) == (2, 1)
    assert (found["meters.m.step"], found["period.end"]) == ("month", "2024-06-01T00:00:00Z")


def test_a_stated_period_counts_what_a_meter_lacks_at_its_ends(site):
    site.write(kw=[1, 2, 4, 8])
    found = site.check(ONE, *sets("start=2024-01-01 02:00", "end=2024-01-02"))
    assert (kwh(found), found["meters.m.intervals.expected"], found["meters.m.intervals.missing"]) == (12, 22, 20)
    assert "has no reading" in site.check(ONE, *sets("start=2025-01-01", "end=2025-01-02"), status=1).stderr


def test_gaps_are_filled_only_on_request_and_estimates_make_no_peak(site):
    site.write(kw=[10, "", "", 40, "", "", "", 20, 90, ""], quality=[*"AAAAAAAAEA"])
    found = site.check(ONE)
    assert (kwh(found), found["meters.m.intervals.missing"], found["meters.m.intervals.estimated"]) == (160, 6, 0)
    found = site.check("{m: {interpolate: 2h, estimated: quality}}")
    assert (kwh(found), found["meters.m.intervals.missing"], found["meters.m.intervals.estimated"]) == (210, 4, 3)
    assert (found["meters.m.estimated_mwh"], found["meters.m.peak_kw"]) == (pytest.approx(0.14), 40)
    assert "is estimated in 3 of 10 intervals" in found.stderr


@pytest.mark.parametrize(
    ("readings", "keys", "energy", "events"),
    [
        ([100, 110, 130, 130], "", 30, ["zero"]),
        ([100, 110, "", 150], "", 50, ["estimated"]),
        (["", 110, 120, ""], "", 10, ["missing", "missing"]),
        ([980, 990, 5, 15], "rollover: 1000", 35, ["rollover"]),
        ([980, 990, 5, 15], "", 20, ["reset", "missing"]),
        ([600, 610, 5, 15], "rollover: 1000", 20, ["reset", "missing"]),
        ([600, 610, 0, 0, 640, 650], "", 50, ["stray", "estimated"]),
        ([600, 610, 99999, 630, 640], "", 40, ["stray", "estimated"]),
        ([10, 20, 7000, 7010], "changes: {date: 2024-01-01 01:30, note: replaced}", 20, ["reset", "missing"]),
        ([0, 0, 60000, 60010, 60020, 60030], "", 30, ["stray", "missing"]),
        ([60000, 60010, 60020, 0, 1, 60050, 60060], "", 60, ["stray", "estimated"]),
        ([600, 610, 620, 620, 620, 620, 660, 670], "", 70, ["stray", "estimated"]),
        ([600, 610, 620, 620, 620, 620, 630, 640], "", 40, ["zero"]),
        ([10, 20, 30, 7000, 7010], "changes: {date: 2024-01-01, note: replaced}", 30, ["reset", "missing"]),
        ([10, 20, 30, 40], "changes: {date: 2024-01-01, note: sealed}", 30, []),
        ([2, 14, 6, 18, 10], "rollover: 20", 48, ["rollover", "rollover"]),
        ([995, 10], "rollover: 1000", 15, ["rollover"]),
        ([10, 30, 50, "", "", "", "", "", 70, 90], "rollover: 100", 60, ["missing"]),
        ([98, 99, 0, 1], "rollover: 100, multiplier: 10", 30, ["rollover"]),
    ],
)
def test_a_register_invents_no_energy(site, readings, keys, energy, events):
    site.write(kwh=readings)
    found = site.check(f"{{m: {{register: true, {keys}}}}}")
    assert (kwh(found), found["meters.m.intervals.expected"]) == (energy, len(readings) - 1)
    assert [event["event"] for event in found["tables.meter_events"]] == events
    assert found["meters.m.peak_kw"] <= 20


def test_a_leap_of_a_register_is_named_and_makes_no_peak(site):
    site.write(kwh=[600, 610, 620, 630, 9630, 9640])
    found = site.check("{m: {register: true}}")
    assert (found["meters.m.estimated_mwh"], found["meters.m.peak_kw"]) == (9, 10)
    assert "m leaps in 1 of 5 intervals, for longest from 2024-01-01T03:00:00Z" in found.stderr
    site.write(kwh=[*range(1, 31), 530, 1030, *range(1031, 1060)])  # a standby machine that runs for two hours
    assert site.check("{m: {register: true}}")["meters.m.peak_kw"] == 500


def test_a_unit_that_differs_from_the_heading_draws_a_warning(site):
    site.write(minutes=15, use_kwh=[10, 10])
    assert (
        'm is read in kW, as its unit says, but its column is headed "use_kwh"' in site.check("{m: {unit: kW}}").stderr
    )


def test_a_row_for_each_meter_and_time_gives_each_its_own_intervals(site):
    """The night on which the clocks go back, with a register by the hour and a meter that is not in the tree."""
    lines = ["Point,Time,Value"]
    for index, clock in enumerate(["00:00", "00:30", "01:00", "01:30", "01:00", "01:30", "02:00"]):
        lines += [f"MAIN,2024-11-03 {clock},{100 + 10 * index}", f"door,2024-11-03 {clock},open"]
        if index % 2 == 0:
            lines += [f"PDU 7,2024-11-03 {clock},{[1000, 1105, 1230, 1375][index // 2]}"]
    site.save("\n".join(lines))
    meters = "{main: {unit: kW}, it: {id: PDU 7, unit: kWh, register: true, parent: main}, same: {id: main, unit: W}}"
    keys = sets("id_column=point", "timezone=America/Denver", "tolerance=0")
    found = site.check(meters, *keys)
    assert [found[f"meters.{name}.energy_mwh"] for name in ("main", "it", "same")] == pytest.approx(
        [0.455, 0.375, 0.000455]
    )
    assert (found["balance.main.matched_hours"], found["meters.it.step"]) == (3, "1h")
    assert 'did you mean "PDU 7"' in site.refusal("{it: {id: PDU7, unit: kW}}", *keys)
    assert "set id_column" in site.refusal("{it: {id: PDU 7, unit: kW}}")
    site.save("meter,time,kW\na,2024-01-01 00:00,1\nb,2024-01-01 00:00,2\na,2024-01-01 01:00,1")
    assert "set id_column if the rows are of several meters" in site.refusal(ONE)


def test_a_register_may_be_read_at_any_time(site):
    site.save("date,kWh\n2024-01-03 08:00,1000\n2024-02-01 10:00,1698\n2024-03-06 10:00,3330")
    found = site.check("{m: {register: true}}")
    assert (kwh(found), found["meters.m.peak_kw"], found["meters.m.step"]) == (2330, 2, "irregular")


def test_a_running_total_that_is_not_called_one_draws_a_warning(site):
    site.write(kwh=range(1000, 1240, 10))
    assert "add `register: true`" in site.check(ONE).stderr


MIXED = [f"2024-01-01 {hour:02}:00,1" for hour in range(24)] + [f"2024-01-02 00:{minute:02},1" for minute in range(60)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "time,kW\n2024-01-01 00:00,1\n2024-01-01 01:00,2\n2024-01-01 01:00,3",
            "csv:4: the row has the time of line 3",
        ),
        ("time,kW\n2024-01-01 00:00,1\n2024-01-01 01:00,2\n2024-01-01 02:20,3", "csv:4: 2024-01-01T02:20:00Z is not"),
        ("time,kW\n2024-01-01 00:00,1\n2024-01-01 01:00,err", 'csv:3: "err" in column "kW" is not a number'),
        ("time,kW\n2024-01-01 00:00,1\n2024-01-01 01:00,2 MW", "is not a number in the column's unit"),
        ("time,value\n2024-01-01 00:00,1\n2024-01-01 01:00,2", "does not tell the unit"),
        ("time,kW\n2024-01-01 00:00,1\nTotal,1", 'csv:3: "Total" in column "time" is no time'),
        ("time,kW\n45292.0,1\n45292.5,2", "serial dates"),
        ("time,kW\n01/02/2024 00:00,1\n01/02/2024 01:00,2", "set date_order"),
        ("time,kW,kW\n2024-01-01 00:00,1,2", "any of"),
        ("when,kW\n2024-01-01 00:00,1", "name it with time"),
        ("time,kW\n2024-01-01 00:00,1", "state it with step"),
        ("time,kW", "has no rows"),
        ("time,kW\n2024-01-01 00:00:00,1\n2024-01-01 00:00:01,1\n2124-01-01 00:00:00,1", "check those times"),
        ("\n".join(["time,kW", *MIXED]), "csv:2: rows are 1h apart here and 1min elsewhere"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_file_that_leaves_doubt_is_refused(site, text, cause):
    site.save(text)
    assert cause in site.refusal(ONE)
