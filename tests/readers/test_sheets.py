"""Workbooks, zip files, and the choice of a sheet and of rows."""

import json
from datetime import date, datetime, time, timedelta

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from support.sheets import raw_workbook, workbook, zipped

START = datetime(2025, 3, 3)
# An hour each at 100, 200, 300 and 400 kW.
LOAD = [["time", "kW"], *([START + timedelta(hours=hour), 100 * (hour + 1)] for hour in range(4))]
LOAD_CSV = "".join(f"{when},{kw}\n" for when, kw in LOAD)
TEXTS = "<si><t>time</t></si><si><r><t>k</t></r><r><t>W</t></r><rPh><t>kiro</t></rPh></si>"
HEADER = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'


@pytest.fixture
def bill(tmp_path, wattyear):
    """`bill(data, *flags)` gives the kWh and the start of a load, or with `status=2` the message."""

    def run(data, *flags, status=0):
        (tmp_path / "load").write_bytes(data if isinstance(data, bytes) else data.encode())
        (tmp_path / "t.yaml").write_text("energy: 1\n")
        done = wattyear("bill", "load", "--tariff", "t.yaml", "--json", *flags, status=status)
        if status:
            return done.stderr
        result = json.loads(done.stdout)
        return round(result["cost"]["total"], 6), result["period"]["start"][:16]

    return run


RIGHT = (1000, "2025-03-03T00:00")


def formatted(column, code):
    def change(book):
        for cell in book.active[column]:
            cell.number_format = code

    return change


def raw_load(cell, settings=""):
    """LOAD, with `cell` making the XML of each power."""
    rows = (
        f'<x:row><x:c s="1"><x:v>{45719 + hour / 24}</x:v></x:c>{cell(100 * (hour + 1))}</x:row>' for hour in range(4)
    )
    return raw_workbook(HEADER + "".join(rows), TEXTS, settings)


@pytest.mark.parametrize("code", ["d.m.yy h:mm", "hh:mm", "mm-dd-yy", '[$-409]dddd, "the" d mmm;@', "m/d/yy h:mm"])
def test_a_date_is_its_value_whatever_its_format_shows(bill, code):
    assert bill(workbook(LOAD, formatted("A", code))) == RIGHT


@pytest.mark.parametrize("code", ['0.0 "kWh/day"', "#,##0.00_);[Red](#,##0.00)", r"0\ \M\W\h", "0.00E+00", "General"])
def test_letters_in_a_number_s_format_make_no_date(bill, code):
    assert bill(workbook(LOAD, formatted("B", code))) == RIGHT


def test_days_may_count_from_1904_or_be_iso_text(bill):
    assert bill(workbook(LOAD, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904))) == RIGHT
    assert bill(workbook(LOAD, lambda book: setattr(book, "iso_dates", True))) == RIGHT


def test_the_date_and_the_time_may_have_a_column_each(bill):
    day = date(2025, 3, 3)
    assert bill(workbook([["date", "time", "kW"], *([day, time(when.hour), kw] for when, kw in LOAD[1:])])) == RIGHT


def test_dates_that_were_filled_down_do_not_drift(bill):
    drifting = [[START + timedelta(hours=hour, milliseconds=-hour), 1] for hour in range(1000)]
    assert bill(workbook([LOAD[0], *drifting])) == RIGHT


def test_titles_margins_notes_and_empty_cells_do_no_harm(bill):
    rows = [[], [None, "Site load, March"], [None, "Exported", START], [], *([None, *row] for row in LOAD)]
    rows[6] += [None, None, 'see "notes",\nbelow']
    assert bill(workbook(rows, lambda book: book.active.merge_cells("B2:E2"))) == RIGHT


def test_a_cell_that_is_merged_downwards_stands_in_each_of_its_rows(bill):
    rows = [["date", "time", "kW"], *([date(2025, 3, 3), time(when.hour), kw] for when, kw in LOAD[1:])]
    assert bill(workbook(rows, lambda book: book.active.merge_cells("A2:A5"))) == RIGHT


def test_a_message_gives_the_sheet_s_row(bill):
    rows = [["Title\nin two lines"], [], *LOAD[:3], [], [LOAD[3][0], "much"]]
    assert 'load:7: "much" in column "kW"' in bill(workbook(rows), status=2)


@pytest.mark.parametrize(
    "form",
    [
        "<c><f>B1*2</f><v>{}</v></c>",
        '<c t="str"><f>TEXT(1)</f><v>{}</v></c>',
        '<c t="inlineStr"><is><r><t> </t></r><r><t><![CDATA[{}]]>_x000D_</t></r></is></c>',
        "<c><v>{}.00000000000000001</v></c><c/>",
    ],
)
def test_formulas_give_their_stored_values_and_texts_join_their_runs(bill, form):
    assert bill(raw_load(form.format)) == RIGHT


def test_a_formula_that_was_never_worked_out_is_no_zero(bill):
    assert "formula without a stored value" in bill(workbook([*LOAD[:4], [LOAD[4][0], "=B4+100"]]), status=2)
    placeholders = raw_load(lambda _: "<c><f>1+1</f><v>0</v></c>", '<calcPr fullCalcOnLoad="1"/>')
    assert "formula without a stored value" in bill(placeholders, status=2)


def test_several_sheets_are_refused_with_their_names(bill):
    data = workbook(Plan=[["Hello"]], Empty=[], Load=LOAD)
    assert 'holds several sheets; set --sheet to one of "Plan", "Load"' in bill(data, status=2)


def test_empty_and_hidden_sheets_and_notes_are_passed_over(bill):
    hide = lambda book: setattr(book["Lists"], "sheet_state", "hidden")  # noqa: E731
    assert bill(workbook(change=hide, Empty=[], Lists=[["a"]], ReadMe=[["Hello"]], Load=LOAD)) == RIGHT


def test_a_zip_file_gives_its_one_table(bill):
    assert bill(zipped({"a/": "", "a/load.csv": LOAD_CSV, "__MACOSX/a/._load.csv": "x", "Read Me.txt": "x"})) == RIGHT
    assert bill(zipped({"load.xlsx": workbook(LOAD)})) == RIGHT


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped({"a.csv": LOAD_CSV, "b.txt": LOAD_CSV}), 'several files; set --sheet to one of "a.csv", "b.txt"'),
        (zipped({"a.csv": LOAD_CSV})[:-30], "cut short or damaged"),
        (zipped({"a.zip": zipped({"a.csv": LOAD_CSV})}), "unpack it first"),
        (zipped({"mimetype": "", "META-INF/manifest.xml": ""}), "OpenDocument"),
        (zipped({"a.csv": bytes(65 << 20)}), "over 200 times its size"),
        (zipped({f"{number}.csv": "" for number in range(2001)}), "more than 2000 files"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls workbook"),
        (b"PAR1\x15\x04PAR1", "this is Parquet, which is not read; convert it with: python3 -c"),
        (raw_workbook("<a>" * 100), "nested more than 64 deep"),
        (raw_workbook("<row><c><v>" + "1" * 400_000), "longer than 384 KiB"),
        (raw_workbook('<row r="1048577"/>'), "out of place"),
        (raw_workbook('<row><c t="s"><v>0</v></c></row>'), "a text of row 1 is missing"),
        (raw_workbook('<row><c t="s"><v>0</v></c></row>' * 9, f"<si><t>{'a' * 140_000}</t></si>"), "longer than 128"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(bill, data, words):
    assert words in bill(data, status=2)


def test_a_sheet_or_a_file_is_picked_by_its_name(bill):
    data = workbook(Plan=LOAD[:3], Load=LOAD)
    assert bill(data, "--sheet", "load") == bill(zipped({"a.xlsx": data}), "--sheet", "Load") == RIGHT
    assert bill(zipped({"a.csv": "", "b.csv": LOAD_CSV}), "--sheet", "b.csv") == RIGHT
    assert 'no sheet "Lode"; set --sheet to one of "Plan", "Load"' in bill(data, "--sheet", "Lode", status=2)
    assert "has no sheets; remove --sheet" in bill(LOAD_CSV, "--sheet", "Load", status=2)


METERS = [["time", "Site Name", "line", "kW"]]
METERS += [[when, site, line, kw * line] for when, kw in LOAD[1:] for site in ("North, A", "South") for line in (1, 2)]


def test_where_keeps_the_rows_that_have_every_value(bill):
    data = workbook(METERS)
    assert bill(data, "--where", "site_name=north, a", "--where", "line=1") == RIGHT
    assert bill(data, "--where", "Site Name=South", "--where", "line=2", "--where", "line=3")[0] == 2000


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        (["site=South"], 'load:1: there is no column "site", which --where names; '),
        (["site name=West"], 'no row has site name "West"; in --where, choose from "North, A", "South"'),
        (["site name=South", "line=3"], 'no row has site name "South" and line "3"; in --where, choose from "1", "2"'),
        (["South"], "write it as COLUMN=VALUE"),
    ],
)
def test_where_says_what_there_is_to_choose_from(bill, conditions, words):
    assert words in bill(workbook(METERS), *(f"--where={each}" for each in conditions), status=2)


def test_where_takes_a_label_however_it_was_typed(bill):
    labels = ["Zürich", "ZÜRICH", "Zu\u0308rich", "Zürich.", "Zurich"]
    rows = "".join(f"{START + timedelta(hours=hour)},{label},250\n" for hour, label in enumerate(labels))
    assert bill("time,site,kW\n" + rows, "--where", "site=zürich") == RIGHT
