"""Files of readings as utilities and grid operators write them. The local times come from zoneinfo."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

HOUR = timedelta(hours=1)
CHANGES = {
    "America/Chicago": ["2024-03-10", "2024-11-03"],
    "America/New_York": ["2024-03-10", "2024-11-03"],
    "Europe/Berlin": ["2024-03-31", "2024-10-27"],
}


def three_days(zone, middle, step=HOUR):
    """The local start of each interval."""
    noon = datetime.fromisoformat(middle).replace(tzinfo=ZoneInfo(zone))
    first, end = (noon - timedelta(days=1)).astimezone(UTC), (noon + timedelta(days=2)).astimezone(UTC)
    return [(first + i * step).astimezone(ZoneInfo(zone)) for i in range((end - first) // step)]


def after(start, length=HOUR):
    return (start.astimezone(UTC) + length).astimezone(start.tzinfo)


def kw(start):
    """Tells each quarter of an hour from its neighbours."""
    return int(start.timestamp()) // 900 % 997 + 1


@pytest.fixture
def read(wattyear, tmp_path):
    def run(text, *options, status=0, tariff="energy: 1"):
        (tmp_path / "meter").write_text(text if isinstance(text, str) else "\n".join(text) + "\n")
        (tmp_path / "tariff.yaml").write_text(tariff)
        done = wattyear("bill", "meter", "--tariff", "tariff.yaml", "--json", *options, status=status)
        return done.stderr if status else json.loads(done.stdout) | {"stderr": done.stderr}

    return run


@pytest.fixture
def check(read, tmp_path):
    """Prices each interval at its own kW, so that the bill is lower if any reading is out of its place."""

    def run(lines, starts, *options, step=HOUR):
        rows = "".join(f"{start.astimezone(UTC):%FT%TZ},{kw(start)}\n" for start in starts)
        (tmp_path / "prices.csv").write_text("time,USD/MWh\n" + rows)
        bill = read(lines, *options, tariff="prices: prices.csv")
        assert bill["cost"]["total"] == pytest.approx(
            sum(kw(start) ** 2 for start in starts) * (step / HOUR) / 1000, rel=1e-12
        )
        assert bill["load"]["missing"] == 0
        return bill

    return run


def by_day(starts):
    days = {}
    for start in starts:
        days.setdefault(start.date(), []).append(start)
    return days


def rows(header, cell):
    return lambda starts: [header, *(f"{cell(t)},{kw(t)}" for t in starts)]


def counted(starts):
    return [
        "Date,Hour,kW",
        *(f"{day},{i + 1},{kw(t)}" for day, own in by_day(starts).items() for i, t in enumerate(own)),
    ]


def old_entsoe(starts):
    """It keeps an empty row for the hour that is skipped."""
    lines = rows("MTU (CET/CEST),kW", lambda t: f"{t:%d.%m.%Y %H:%M} - {t.replace(tzinfo=None) + HOUR:%d.%m.%Y %H:%M}")(
        starts
    )
    return lines if len(starts) > 72 else [*lines[:27], "31.03.2024 02:00 - 31.03.2024 03:00,", *lines[27:]]


def day_rows(headings, cells):
    return lambda starts: [
        "Date," + ",".join(headings),
        *(f"{day},{','.join(str(cell) for cell in cells(own))}" for day, own in by_day(starts).items()),
    ]


def on_the_clock(own, hours):
    values = {(t.hour, t.fold): kw(t) for t in own}
    return [values.get(hour, "") for hour in hours]


CLOCK = [(hour, 0) for hour in range(24)]
HOURS_ENDING = [f"HE{hour}" for hour in range(1, 26)]
NAMES_ITS_ZONE = {
    "pjm": ("America/New_York", rows("datetime_beginning_ept,kW", lambda t: f"{t:%-m/%-d/%Y %-I:%M:%S %p}")),
    "nyiso": ("America/New_York", rows("Time Stamp,Time Zone,PTID,kW", lambda t: f"{t:%m/%d/%Y %T},{t:%Z},61757")),
    "abbreviations": ("America/Chicago", rows("time,kW", lambda t: f"{t:%F %R %Z}")),
    "preamble": ("America/Chicago", rows("Time zone,America/Chicago\n\ntime,kW", lambda t: f"{t:%F %R}")),
    "comment": ("America/Chicago", rows("# timezone: Central Time\ntime,kW", lambda t: f"{t:%F %R}")),
    "heading": ("Europe/Berlin", rows("Time (Europe/Berlin),kW", lambda t: f"{t:%F %R}")),
    "entsoe-old": ("Europe/Berlin", old_entsoe),
    "entsoe": (
        "Europe/Berlin",
        rows("MTU (CET/CEST),kW", lambda t: f"{t:%d/%m/%Y %T (%Z)} - {after(t):%d/%m/%Y %T (%Z)}"),
    ),
    "entsoe-area": (
        "Europe/Berlin",
        lambda starts: [line.replace("),kW", "),kW,BZN|FI") for line in old_entsoe(starts)],
    ),
    "spp": (
        "America/Chicago",
        rows("Interval,GMTIntervalEnd,kW", lambda t: f"{after(t):%F %T},{after(t).astimezone(UTC):%F %T}"),
    ),
    "aemo": (
        "Europe/Berlin",
        rows("REGION,SETTLEMENTDATE,kW", lambda t: f"NSW1,{t.astimezone(UTC) + 11 * HOUR:%Y/%m/%d %T}"),
    ),
    "energinet": ("Europe/Berlin", rows("HourUTC,HourDK,kW", lambda t: f"{t.astimezone(UTC):%F %R},{t:%F %R}")),
    "caiso": (
        "America/Chicago",
        rows(
            "INTERVALSTARTTIME_GMT,INTERVALENDTIME_GMT,OPR_DT,OPR_HR,kW",
            lambda t: f"{t.astimezone(UTC):%FT%T}-00:00,{after(t).astimezone(UTC):%FT%T}-00:00,{t:%F},{t.hour + 1}",
        ),
    ),
}
KEEPS_LOCAL_TIME = {
    "ercot": rows("DeliveryDate,HourEnding,DSTFlag,kW", lambda t: f"{t:%m/%d/%Y},{t.hour + 1:02}:00,{'NY'[t.fold]}"),
    "summer-flag": rows("Date,Hour Ending,DST Flag,kW", lambda t: f"{t:%F},{t.hour + 1},{'NY'[bool(t.dst())]}"),
    "ercot-load": rows("Hour Ending,kW", lambda t: f"{t:%m/%d/%Y} {t.hour + 1:02}:00{' DST' * t.fold}"),
    "iso-ne": rows("Date,Hr_End,kW", lambda t: f"{t:%F} 00:00:00,{t.hour + 1:02}{'X' * t.fold}"),
    "counted": counted,
    "german": rows("Datum,von,bis,kW", lambda t: f"{t:%F,%R},{after(t):%R}"),
    "parts": rows("Year,Month,Day,Hour,kW", lambda t: f"{t.year},{t:%b},{t.day},{t.hour}"),
    "times-of-day": rows("Date,Time,kW", lambda t: f"{t:%F},{t:%H:%M}-{t.hour:02}:59"),
    "day-counted": day_rows(HOURS_ENDING, lambda own: [*map(kw, own), "", ""][:25]),
    "day-2x-between": day_rows(
        ["HE1", "HE2", "HE2X", *HOURS_ENDING[2:24]], lambda own: on_the_clock(own, [*CLOCK[:2], (1, 1), *CLOCK[2:]])
    ),
    "day-2x-last": day_rows([*HOURS_ENDING[:24], "HE2*"], lambda own: on_the_clock(own, [*CLOCK, (1, 1)])),
    "day-clock": day_rows(
        [f"{hour}:00" for hour in (0, 1, *range(1, 24))],
        lambda own: on_the_clock(own, [*CLOCK[:2], (1, 1), *CLOCK[2:]]),
    ),
}


@pytest.mark.parametrize("season", [0, 1])
@pytest.mark.parametrize("name", NAMES_ITS_ZONE)
def test_a_file_that_names_its_zone_needs_no_key_on_the_days_when_clocks_change(check, name, season):
    zone, write = NAMES_ITS_ZONE[name]
    starts = three_days(zone, CHANGES[zone][season])
    assert check(write(starts), starts, "--timezone=UTC")["stderr"] == ""


@pytest.mark.parametrize("day", CHANGES["America/Chicago"])
@pytest.mark.parametrize("name", KEEPS_LOCAL_TIME)
def test_local_hours_keep_their_places_on_the_days_when_clocks_change(check, name, day):
    starts = three_days("America/Chicago", day)
    check(KEEPS_LOCAL_TIME[name](starts), starts, "--timezone=America/Chicago", "--date-order=month-first", "--unit=kW")


@pytest.mark.parametrize("day", CHANGES["Europe/Berlin"])
@pytest.mark.parametrize("step", [HOUR / 2, HOUR / 4])
def test_settlement_periods_count_from_the_local_midnight(check, day, step):
    starts = three_days("Europe/London", day, step)
    check(["Settlement Date,Settlement Period,kW", *counted(starts)[1:]], starts, "--timezone=Europe/London", step=step)


def test_ercots_quarter_hours_may_come_in_any_order(check):
    step = HOUR / 4
    starts = three_days("America/Chicago", "2024-11-03", step)
    header, *lines = rows(
        "DeliveryDate,DeliveryHour,DeliveryInterval,SettlementPointName,DSTFlag,kW",
        lambda t: f"{t:%m/%d/%Y},{t.hour + 1},{t.minute // 15 + 1},HB_NORTH,{'NY'[t.fold]}",
    )(starts)
    check([header, *sorted(lines)], starts, "--timezone=America/Chicago", step=step)


@pytest.mark.parametrize(
    "heading", ["{end:%H:%M}", "{start:%-I:%M %p}", "{start:%R} - {end:%R}", "{number}", "kW {start:%T}", None]
)
def test_a_day_of_half_hours_may_be_headed_in_many_ways(check, heading):
    step = HOUR / 2
    starts = three_days("UTC", "2024-06-02", step)
    names = [(heading or "").format(start=t, end=t + step, number=i + 1) for i, t in enumerate(starts[:48])]
    header, *lines = day_rows(
        [*names, "Total kWh"] if heading else names, lambda own: [*map(kw, own), *[9] * bool(heading)]
    )(starts)
    check([header, *lines] if heading else lines, starts, "--unit=kW", step=step)


def test_the_key_wins_over_the_files_zone_and_unit_with_a_warning(read):
    text = "Time (UTC),value,unit\n2024-01-01 00:00,1,MW\n2024-01-01 01:00,1,MW\n"
    assert read(text, "--timezone=-07:00")["period"]["start"] == "2024-01-01T00:00:00Z"
    bill = read(text, "--load-timezone=-07:00", "--unit=kW")
    assert (bill["period"]["start"], bill["cost"]["total"]) == ("2024-01-01T07:00:00Z", 2)
    assert "in UTC, but they are read in -07:00" in bill["stderr"]
    assert "says MW, but the values are read as kW" in bill["stderr"]


def test_a_stated_zone_picks_the_column_that_agrees_with_it(read):
    text = "datetime_beginning_utc,datetime_beginning_ept,kW\n" + "".join(
        f"2024-01-01 0{h + 5}:00,2024-01-01 0{h}:00,1\n" for h in (0, 1)
    )
    bill = read(text, "--load-timezone=America/New_York")
    assert (bill["period"]["start"], bill["stderr"]) == ("2024-01-01T05:00:00Z", "")


def test_a_winter_name_on_summer_rows_draws_a_warning(read):
    bill = read("Time (EST),kW\n2024-07-01 00:00,1\n2024-07-01 01:00,1\n")
    assert bill["period"]["start"] == "2024-07-01T05:00:00Z"
    assert "has rows in summer" in bill["stderr"]
    assert "set --load-timezone" in bill["stderr"]


@pytest.mark.parametrize(
    ("opening", "start"),
    [
        ("All times are in UTC\nTime", "12:00"),
        ("# Note: timestamps are Eastern Standard Time\nTime", "17:00"),
        ("Times mark the end of each interval (UTC)\nTime", "11:00"),
        ("Time (Pacific Daylight Time)", "19:00"),
        ("Time (Australian Eastern Standard Time)", "02:00"),
        ("Time (NEM time)", "02:00"),
        ("Time (+02:00)", "10:00"),
        ("Time (Z)", "12:00"),
        ("Report time: 10:00 EST\nTime", "03:00"),
    ],
)
def test_a_zone_may_be_spelt_out_in_a_heading_or_a_sentence(read, opening, start):
    bill = read(f"{opening},kW\n2024-01-01 12:00,1\n2024-01-01 13:00,1\n", "--timezone=Asia/Tokyo")
    assert (bill["period"]["start"], bill["stderr"]) == (f"2024-01-01T{start}:00Z", "")


def test_a_heading_with_an_unknown_zone_draws_a_warning(read):
    assert 'zone "Time (IST)"' in read("Time (IST),kW\n2024-01-01 12:00,1\n2024-01-01 13:00,1\n")["stderr"]


@pytest.mark.parametrize(
    ("text", "kwh"),
    [
        (
            "TYPE,DATE,START TIME,END TIME,USAGE,UNITS,COST\n"
            "E,2024-01-01,00:00,00:14,2,kWh,$1\nE,2024-01-01,00:15,00:29,3,kWh,$1",
            5,
        ),
        ("Date,Time,kWh,NOTES\n2024-01-01,00:00,2\n2024-01-01,00:15,3,estimated", 5),
        (
            "Reading Start,1/1/2024 00:00\nReading End,1/1/2024 00:15\nUOM,kWh\n"
            "Date,Start Time,Consumption,Net\n1/1/2024,12:00 AM,2,2\n1/1/2024,12:15 AM,3,3",
            5,
        ),
        (
            "Meter Serial Number,Read Value,Read Type,Read Date and End Time\n"
            "7,2,Active Import Interval (kWh),13-01-2024 01:00\n7,3,Active Import Interval (kWh),13-01-2024 00:30",
            5,
        ),
        ("time,Reading Type,Value\n2024-01-01 00:00,Actual,2\n2024-01-01 01:00,Estimate,3", 5),
        ("Unit Type;Start Time;Quantity\nkWh;2024-01-01T00:00Z;2\nkWh;2024-01-01T00:15Z;3", 5),
        ("time,Usage (kilowatt-hours),Reading quality\n2024-01-01 00:00,2,\n2024-01-01 00:15,3,", 5),
        ("Delivery Start,Delivery End,Site\n2024-01-01 00:00,2024-01-01 01:00,2\n2024-01-01 01:00,,3", 5),
        ("time,GWh\n2024-01-01 00:00,0.002\n2024-01-01 00:15,0.003", 5000),
        ("Units: MWh\ntime,value\n2024-01-01 00:00,2\n2024-01-01 00:15,3", 5000),
        ("time,Unit,kW\n2024-01-01 00:00,Chiller 1,2\n2024-01-01 01:00,Chiller 1,3", 5),
        ("time,kW,hours\n2024-01-01 00:00,8,1\n2024-01-01 01:00,8,1\n2024-01-01 02:00,8,0.25", 18),
        ("time,kW,hours\n2024-01-01 00:00,8,0.5\n2024-01-01 01:00,8,0.2\n2024-01-01 02:00,8,0.25", 24),  # of running
        ("MTU,kW\n2024-01-01 00:00 - 01:00,8\n2024-01-01 01:00 - 01:15,4\n2024-01-01 01:15 - 01:30,12", 12),
        ("Year,Month,kWh\n2024,1,100\n2024,2,200\n2024,3,300", 600),
        ("time,Import (kWh),Export (kWh)\n2024-01-01 00:00,2,70\n2024-01-01 01:00,3,70", 5),
        (
            "time,meter,kW\n2024-01-01 00:00,old,1\n2024-01-01 01:00,old,2\n"
            "2024-01-01 02:00,new,3\n2024-01-01 03:00,new,4",
            10,
        ),
    ],
)
def test_what_a_file_says_of_its_units_and_lengths_counts(read, text, kwh):
    assert read(text)["cost"]["total"] == pytest.approx(kwh)


@pytest.mark.parametrize(
    ("heading", "labels", "minutes", "second"),
    [
        ("Meter", "AB", 0, 2),
        ("Meter", "AB", 0, 1),
        ("meter_id", "12", 30, 2),
        ("Fuel", "XY", 0, 2),
        ("UOM", ["kWh", "kVArh"], 0, 2),
    ],
)
def test_several_series_are_refused_with_their_names_and_the_key(read, heading, labels, minutes, second):
    lines = [f"time,{heading},kWh"]
    for hour in range(3):
        lines += [f"2024-01-01 0{hour}:00,{labels[0]},1", f"2024-01-01 0{hour}:{minutes:02},{labels[1]},{second}"]
    assert f'"{labels[0]}", "{labels[1]}"; pick one, as with --where \'{heading}={labels[0]}\'' in read(lines, status=2)
    assert read(lines, f"--where={heading}={labels[0]}")["cost"]["total"] == pytest.approx(3)


def test_a_register_is_billed_by_its_differences(read):
    def totals(heading, *readings):
        return [f"time,{heading}", *(f"2024-01-01 {hour:02}:00,{total}" for hour, total in enumerate(readings))]

    bill = read(totals("kWh", 80, 90, 0, 10), "--register", "--rollover=100", "--multiplier=40")
    assert (bill["cost"]["total"], bill["period"]["end"], bill["stderr"]) == (1200, "2024-01-01T03:00:00Z", "")
    bill = read(totals("kWh", 580, 590, 3, 13), "--register")
    assert bill["cost"]["total"] == 20
    assert "falls 1 time" in bill["stderr"]
    assert read(totals("Cumulative kWh", *range(1000, 1240, 10)))["cost"]["total"] == pytest.approx(230)
    assert "set --register" in read(totals("kWh", *range(1000, 1240, 10)))["stderr"]
    assert read("date,kWh\n2024-01-03 08:00,1000\n2024-02-01 10:00,1698\n2024-03-06 10:00,3330", "--register")["cost"][
        "total"
    ] == pytest.approx(2330)


def nem12(*channels):
    lines = ["100,NEM12,202407010000,MDP,RETAILER"]
    for nmi, suffix, unit, minutes, day, value, *quality in channels:
        lines += [f"200,{nmi},E1B1,1,{suffix},N1,M1,{unit},{minutes},"]
        lines += [f"300,{day},{f'{value},' * (1440 // minutes)}{'V' if quality else 'A'},,,20240701000000,", *quality]
    return [*lines, "900"]


def test_nem12_is_in_market_time_and_its_import_is_the_default(read):
    lines = nem12(
        ("N1", "B1", "kWh", 30, 20240101, 9),
        ("N1", "E1", "WH", 30, 20240101, 500),
        ("N1", "E1", "WH", 5, 20240102, 250),
        ("N1", "Q1", "kVArh", 30, 20240101, 7),
    )
    bill = read(lines, "--timezone=Australia/Sydney")
    assert (bill["cost"]["total"], bill["period"]["start"]) == (pytest.approx(24 + 72), "2023-12-31T14:00:00Z")
    assert '"B1", "E1", "Q1", and only "E1" is read' in bill["stderr"]
    assert read(lines, "--column=b1")["cost"]["total"] == pytest.approx(48 * 9)
    assert "in kVArh, which is no unit of power" in read(lines, "--column=Q1", status=2)


def test_nem12_names_its_meters_and_channels_and_heeds_quality(read):
    lines = nem12(
        ("N1", "E1", "kWh", 30, 20240101, 1, "400,1,40,A,,", "400,41,44,S14,1,", "400,45,48,N,,"),
        ("N2", "E1", "kWh", 30, 20240101, 2),
        ("N2", "E2", "kWh", 30, 20240101, 3),
    )
    assert '"N1", "N2"; pick one' in read(lines, status=2)
    assert '"E1", "E2"; choose one with --column' in read(lines, "--where=NMI=N2", status=2)
    assert read(lines, "--column=N2 E2")["cost"]["total"] == pytest.approx(144)
    bill = read(lines, "--where=meter=N1")
    assert (bill["cost"]["total"], bill["load"]["missing"]) == (pytest.approx(44), 4)
    assert "4 of the 48 intervals in meter are estimates" in bill["stderr"]
    assert "meter:3: the record does not have the 96 readings" in read(
        "\n".join(lines).replace("kWh,30", "kWh,15"), status=2
    )


def green_button(*channels):
    """The types come last, and in the other order, so that only the links can pair them."""
    entries, types = [], []
    for number, (flow, uom, power, readings) in enumerate(channels):
        own = f"https://utility.example/UsagePoint/7/MeterReading/{number}"
        inner = "".join(
            f"<e:IntervalReading><e:cost>5</e:cost><e:timePeriod><e:duration>{length}</e:duration>"
            f"<e:start>{1704067200 + start}</e:start></e:timePeriod><e:value>{value}</e:value></e:IntervalReading>"
            for start, length, value in readings
        )
        entries += [
            f'<link rel="self" href="{own}"/><link rel="related" href="ReadingType/{number}"/>'
            "<content><e:MeterReading/></content>",
            f"<content><e:IntervalBlock>{inner}</e:IntervalBlock></content>"
            f'<link href="{own}/IntervalBlock/1" rel="self"/>',
        ]
        types += [
            f'<link rel="self" href="ReadingType/{number}"/><content><e:ReadingType>'
            f"<e:flowDirection>{flow}</e:flowDirection>"
            f"<e:powerOfTenMultiplier>{power}</e:powerOfTenMultiplier><e:uom>{uom}</e:uom></e:ReadingType></content>"
        ]
    body = "".join(f"<entry>{entry}</entry>" for entry in entries + types[::-1])
    return f'\ufeff<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:e="http://naesb.org/espi">{body}</feed>'


def test_green_button_pairs_readings_with_their_types_by_the_links(read):
    text = green_button(
        (19, 72, 0, [(0, 900, 7000)]),
        (1, 72, -3, [(0, 900, 2e6), (900, 900, 3e6)]),
        (1, 38, 3, [(0, 3600, 11)]),
        (1, 169, 0, [(0, 900, 1)]),
    )
    bill = read(text)
    assert (bill["cost"]["total"], bill["period"]["start"]) == (pytest.approx(5), "2024-01-01T00:00:00Z")
    assert 'only "delivered Wh" is read' in bill["stderr"]
    assert read(text, "--column=received")["cost"]["total"] == pytest.approx(7)
    assert read(text, "--column=delivered W")["cost"]["total"] == pytest.approx(11)


def test_green_button_may_hold_billing_periods_of_any_length(read):
    day = 86400
    bill = read(green_button((1, 72, 3, [(0, 29 * day, 100), (29 * day, 33 * day, 200), (95 * day, 30 * day, 300)])))
    assert (bill["cost"]["total"], bill["load"]["missing"]) == (pytest.approx(600), 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (green_button((1, 72, 0, [(0, 900, 1)]))[:-30], "cannot be read as Green Button XML"),
        (green_button((1, 72, 0, [(0, 3600, 1), (900, 900, 1)])), "overlaps"),
        (green_button((1, 169, 0, [(0, 900, 1)])), "no unit of power"),
        (green_button((1, 72, 0, [(0, 900, "many")])), 'the value is "many"'),
        ("<feed>" + "<a>" * 40, "nested more than 32 deep"),
        ("<feed>" + "x" * 1200000, "over 1048576 bytes long"),
        ("<?xml version='1.0'?><prices/>", "no Green Button file"),
        ("100,NEM13,200401101030,A,B\n900", "ask for NEM12"),
        ("Date," + ",".join(HOURS_ENDING) + "\n2024-11-03" + ",1" * 25, "do not go back on this day"),
    ],
    ids=range(9),
)
def test_a_damaged_export_is_refused_with_its_cause(read, text, cause):
    assert cause in read(text, status=2)


def test_a_meter_tree_reads_channels_and_picked_rows(wattyear, tmp_path):
    (tmp_path / "nem.csv").write_text(
        "\n".join(nem12(("N1", "E1", "kWh", 30, 20240101, 2), ("N1", "E2", "kWh", 15, 20240101, 3)))
    )
    (tmp_path / "rows.csv").write_text(
        "time,m,kW\n" + "".join(f"2024-01-01 0{h}:00,{m},{v}\n" for h in (0, 1) for m, v in ("a5", "b7"))
    )
    (tmp_path / "tree.yaml").write_text(
        "file: rows.csv\nwhere: {m: a}\nmeters:\n  a: {}\n  b: {where: {m: b}}\n"
        "  E1: {file: nem.csv}\n  two: {file: nem.csv, column: E2}"
    )
    meters = json.loads(wattyear("meters", "check", "tree.yaml", "--json").stdout)["meters"]
    assert [1000 * meters[name]["energy_mwh"] for name in ("a", "b", "E1", "two")] == pytest.approx([10, 14, 96, 288])


def test_a_zone_that_is_not_known_draws_a_warning(read):
    text = "Time zone: IST\ntime,kW\n2024-01-01 00:00,1\n2024-01-01 01:00,1\n"
    assert 'names the zone "IST", which is not known' in read(text)["stderr"]
    assert read(text, "--load-timezone=Asia/Kolkata")["stderr"] == ""
