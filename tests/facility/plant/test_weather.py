"""Weather files, their place in the calendar, and the wet bulb."""

import csv
from datetime import datetime, timedelta

import numpy as np
import pytest

EPW_HEAD = "LOCATION,Test,,,,0,40,-105,{zone},1500\nCOMMENTS 1,made up\nDATA PERIODS,1,1,Data,Sunday,1/1,12/31\n"
TMY3_HEAD = (
    '1,"TEST",CO,{zone},40,-105,1500\n'
    "Date (MM/DD/YYYY),Time (HH:MM),Dry-bulb (C),Dry-bulb source,Dew-point (C),Pressure (mbar)\n"
)


def mark(start):
    """A temperature that tells the month, the day and the hour."""
    return round(start.month + start.day / 100 + start.hour / 10000, 4)


def hours(first, count):
    return [datetime.fromisoformat(first) + timedelta(hours=i) for i in range(count)]


def epw(starts, zone=0, air=lambda t: f"{mark(t)},-5,50,85000"):
    return EPW_HEAD.format(zone=zone) + "".join(
        f"{t.year},{t.month},{t.day},{t.hour + 1},0,?,{air(t)},0\n" for t in starts
    )


def tmy3(starts, zone=0):
    return TMY3_HEAD.format(zone=zone) + "".join(
        f"{t:%m/%d/%Y},{t.hour + 1:02}:00,{mark(t)},A,-5,850\n" for t in starts
    )


def table(starts, header="time,dry_bulb_c,dew_point_c", air=lambda t: f"{mark(t)},-5"):
    return header + "\n" + "".join(f"{t:%Y-%m-%d %H:%M},{air(t)}\n" for t in starts)


@pytest.fixture
def outdoors(tmp_path, small):
    def run(text, *changes):
        (tmp_path / "weather").write_bytes(text if isinstance(text, bytes) else text.encode())
        return small("facility.weather=weather", "step=1h", *changes)

    return run


DAY = hours("2018-01-01", 24)


@pytest.mark.parametrize(
    "name",
    [
        "723170TYA-Greensboro-TMY3.csv",
        "USA_AZ_Phoenix-Sky.Harbor.epw",
        "USA_CO_Golden-NREL.724666_TMY3.epw",
        "USA_IL_Chicago-OHare.725300_TMY3.epw",
    ],
)
def test_the_wet_bulb_is_psychrolibs(small, reference, name):
    psychrolib = pytest.importorskip("psychrolib")
    psychrolib.SetUnitSystem(psychrolib.SI)
    path = reference(f"weather/{name}")
    rows = list(csv.reader(path.read_text().splitlines()))
    if name.endswith("epw"):
        zone, air = rows[0][8], [(float(r[6]), float(r[7]), float(r[9])) for r in rows[8:]]
    else:
        zone, air = rows[0][3], [(float(r[31]), float(r[34]), 100 * float(r[40])) for r in rows[2:]]
    expected = np.array([psychrolib.GetTWetBulbFromTDewPoint(dry, min(dew, dry), pa) for dry, dew, pa in air])

    run = small(f"facility.weather={path}", f"period={{timezone: '{float(zone):+03.0f}:00'}}", "step=1h")
    assert run.series("dry_bulb_c") == pytest.approx([dry for dry, _, _ in air])
    assert (abs(run.series("wet_bulb_c") - expected) <= np.where(abs(expected) < 1, 0.7, 0.1)).all()
    assert run["weather.missing_values"] == 0


@pytest.mark.parametrize("write", [epw, tmy3])
def test_a_typical_year_keeps_its_own_standard_time_through_leap_days_and_new_years(outdoors, write):
    period = "period={start: 2019-12-31, end: 2020-03-10, timezone: America/New_York}"
    run = outdoors(write(hours("1999-01-01", 8760), zone=-7), period)
    starts = hours("2019-12-30 22:00", 70 * 24 - 1)
    expected = [mark(t.replace(day=28) if (t.month, t.day) == (2, 29) else t) for t in starts]
    assert run.series("dry_bulb_c") == pytest.approx(expected)
    assert "set period.timezone" in run.stderr


@pytest.mark.parametrize("separator", ["\t", ";", ", "])
def test_tmy3_is_known_with_any_separator(outdoors, separator):
    text = tmy3(hours("1999-01-01", 24)).replace("TEST", "A NAME OF SEVERAL WORDS").replace(",", separator)
    assert outdoors(text).series("dry_bulb_c") == pytest.approx([mark(t) for t in DAY])


def test_a_zone_of_half_hours_changes_the_weather_on_the_half_hour(outdoors):
    run = outdoors(epw(hours("2001-01-01", 48), zone=5.5), "step=30min")
    assert run.series("dry_bulb_c")[:4] == pytest.approx([1.0105, 1.0106, 1.0106, 1.0107])


def test_an_epw_of_several_years_is_used_by_its_dates(outdoors):
    text = epw(hours("2017-01-01", 8760 + 24), air=lambda t: f"{t.year - 2000},-5,50,85000")
    assert outdoors(text).series("dry_bulb_c") == pytest.approx(18)


@pytest.mark.parametrize(("write", "first"), [(epw, "2019-02-27"), (table, "2020-02-27")])
def test_real_years_without_their_leap_day_repeat_the_28th_and_say_so(outdoors, write, first):
    starts = [t for t in hours(first, 370 * 24) if (t.month, t.day) != (2, 29)]
    run = outdoors(write(starts), "period={start: 2020-02-28, end: 2020-03-02}")
    days = hours("2020-02-28", 24) * 2 + hours("2020-03-01", 24)
    assert run.series("dry_bulb_c") == pytest.approx([mark(t) for t in days])
    assert run["weather.filled_hours"] == 24


def test_an_epw_in_latin_1_loses_only_a_letter_of_its_place(outdoors):
    text = epw(DAY).replace("Test", "São Paulo")
    assert outdoors(text.encode("latin-1"))["weather.source"] == "S\ufffdo Paulo (EPW)"
    assert outdoors(text)["weather.source"] == "São Paulo (EPW)"


def test_missing_values_and_rows_are_filled_and_counted(outdoors):
    gaps = {3: "99.9,-5,50,85000", 7: "20,99.9,100,85000", 9: "20,-5,50,999999", 10: "20,-5,50,84556"}
    text = epw([t for t in DAY if t.hour != 15], air=lambda t: gaps.get(t.hour, f"{mark(t)},-5,50,85000"))
    run = outdoors(text)
    dry, wet = run.series("dry_bulb_c"), run.series("wet_bulb_c")
    assert (dry[3], dry[15]) == (dry[2], dry[14])
    assert wet[7] == pytest.approx(20, abs=0.001)
    assert wet[9] == pytest.approx(wet[10], abs=0.002)  # 84,556 Pa is the standard pressure at 1,500 m
    assert (run["weather.missing_values"], run["weather.filled_hours"]) == (3, 1)
    assert "lacks 3 values" in run.stderr


@pytest.mark.parametrize(
    ("header", "air"),
    [
        ("time,dry_bulb_c,dew_point_c", "30,15"),
        ("Local Time (GMT),Outside Temperature (F),Dew Point (°F),Pressure (in)", "86,59,29.921"),
        ("timestamp,temperature_2m (°C),relative_humidity_2m (%),surface_pressure (hPa)", "30,40.17,1013.25"),
        ("date,Dry bulb [K],wet_bulb_c", "303.15,20.1"),
    ],
)
def test_a_table_gives_the_same_air_in_any_units(outdoors, header, air):
    run = outdoors(table(DAY, header, lambda _: air))
    assert run.series("dry_bulb_c") == pytest.approx(30)
    assert run.series("wet_bulb_c") == pytest.approx(20.1, abs=0.01)  # by PsychroLib


def test_a_table_in_local_time_may_repeat_the_hour_that_the_clocks_repeat(outdoors):
    starts = hours("2018-11-04", 24)
    starts.insert(1, starts[1])
    count = iter(range(25))
    text = table(starts, air=lambda _: f"{next(count)},-5")
    run = outdoors(text, "period={start: 2018-11-04, end: 2018-11-05, timezone: America/Denver}")
    assert run.series("dry_bulb_c") == pytest.approx(np.arange(25))


def test_a_table_of_another_year_is_used_on_request_in_any_order(outdoors):
    run = outdoors(table(reversed(hours("2007-01-01", 24))), "facility.weather.typical=true")
    assert run.series("dry_bulb_c") == pytest.approx([mark(t) for t in DAY])


def test_a_climate_is_warmest_when_it_says(small):
    climate = (
        "{mean_c: 10, yearly_swing_k: 8, daily_swing_k: 5, warmest_day: 1, warmest_hour: 14, dew_point_below_k: 9}"
    )
    dry = small(f"facility.weather.climate={climate}", "period.timezone=Asia/Tokyo", "step=1h").series("dry_bulb_c")
    assert (dry[14], dry[2]) == pytest.approx((23, 13))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table(hours("2007-01-01", 24)), "do not cover the period"),
        (table([*hours("2017-12-30", 2), *hours("2018-01-02", 2)]), "within a day"),
        (table([*DAY, DAY[3]]), "two rows start at 2018-01-01T03:00:00Z"),
        (table(DAY, "time,dry_bulb,dew_point_c"), '"dry_bulb" states no unit'),
        (table(DAY, "time,dry_bulb_c,wind"), "has no column dew_point_c"),
        (table(DAY, air=lambda _: "86,59"), 'weather:2: "86" in column "dry_bulb_c" is outside -70 to 70 C'),
        (table(DAY, "time,dry_bulb_c,rh", lambda _: "20,0.4"), "write it in per cent"),
        (table(DAY, air=lambda t: "20,5" if t.hour % 2 else ",5"), "12 of 24 rows lack"),
        (table([]), "has no rows"),
        (epw(hours("2001-06-01", 24)), "may be cut short"),
        (epw(DAY)[:-6], "the record is cut short"),
        (tmy3(DAY).split("\n", 1)[1], "TMY3 without the station's line"),
        (epw(DAY, zone=99), "needs its time zone in field 9"),
        (epw(DAY).replace("2018,1,1,5,", "2018,2,30,5,"), "is not a day of that month"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_weather_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, refusal, text, words):
    (tmp_path / "weather").write_text(text)
    assert words in refusal("facility.weather=weather")


NSRDB_HEAD = (
    "Source,Location ID,Time Zone,Elevation,Local Time Zone,Temperature Units\nNSRDB,1,{zone},1500,-7,c\n"
    "Year,Month,Day,Hour,Minute,Dew Point,Temperature,Pressure,,\n"
)


def nsrdb(starts, zone=0, minute=30):
    return NSRDB_HEAD.format(zone=zone) + "".join(f"{t:%Y,%-m,%-d,%-H},{minute},-5,{mark(t)},850,,\n" for t in starts)


@pytest.mark.parametrize(
    "text",
    [
        nsrdb(hours("2017-12-31", 72), zone=-7),
        nsrdb(hours("2017-12-31", 72), zone=-7, minute=0),
        nsrdb(hours("2004-01-01", 24) + hours("2011-12-31", 24), zone=-7),
        "latitude,elevation,utc_offset_seconds,timezone\n40,1500,-25200,America/Phoenix\n\n"
        + table(hours("2017-12-31", 72)),
        table(hours("2017-12-31", 72), header="Time (MST),dry_bulb_c,dew_point_c"),
        "Date,Hour Ending (UTC-7),temp_c,dew_point_c\n"
        + "".join(f"{t:%F},{t.hour + 1},{mark(t)},-5\n" for t in hours("2017-12-31", 72)),
    ],
    ids=["nsrdb", "nsrdb-on-the-hour", "nsrdb-typical", "open-meteo", "heading", "hour-ending"],
)
def test_weather_keeps_the_clock_that_its_file_names(outdoors, text):
    assert outdoors(text)["weather.mean_dry_bulb_c"] == pytest.approx(
        np.mean([mark(t) for t in hours("2017-12-31T17", 24)]), abs=1e-6
    )


def test_a_stated_zone_wins_over_the_stations_with_a_warning(outdoors):
    run = outdoors(epw(DAY, zone=-7), "facility.weather.timezone=UTC")
    assert run["weather.mean_dry_bulb_c"] == pytest.approx(np.mean([mark(t) for t in DAY]))
    assert "are UTC-7, but they are read as UTC+0" in run.stderr


def test_a_dew_point_above_the_dry_bulb_is_capped_and_one_above_boiling_is_refused(outdoors):
    assert outdoors(epw(DAY, air=lambda _: "20,30,50,85000"))["weather.max_wet_bulb_c"] == pytest.approx(20)
    with pytest.raises(AssertionError, match=r"(?s)exited with 2.*weather:4: at 30742 Pa, water boils"):
        outdoors(epw(DAY, air=lambda _: "20,69.9,50,999999").replace(",1500", ",9000"))
