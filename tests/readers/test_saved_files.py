"""Every kind of table that the program reads, saved in each way that people save one, gives the clean file's result."""

import json
import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

import pytest

from support.program import PROGRAM, ROOT, execute
from support.sheets import typed_rows, workbook, zipped

SITE = """
period: {start: 2018-03-02, end: 2018-03-02T02:00}
fleet: {pool: {nodes: 4, gpus: 1, gpu_tdp_w: 700, rated_w: 2000, idle_w: 1000, boundary: wall}}
"""
JOBS = "traces: {a: {file: flat.csv, boundary: wall}}\njobs: {mix: {a: 1}, "
STREAM = "serving: {streams: {chat: {limit_per_s: 20, curve: [{rate_per_s: 1, mean_w: 1500}], log: SAMPLE}}}"
PLANT = "facility: {plant: reference, weather: SAMPLE}"
BESIDE = {
    "flat.csv": "time_s,power_W\n0,1500\n60,1500\n",
    "tariff.yaml": "energy: 0.1\n",
    "load.csv": "time,kW\n2018-03-02 00:00,10\n2018-03-02 01:00,10\n",
    "tree.yaml": "file: SAMPLE\nmeters: {main: {}, it: {parent: main}}\n",
}
WORKBOOK = {path.name: path.read_text() for path in sorted((ROOT / "data" / "workbook").iterdir())}


@dataclass
class Sample:
    """A clean file, and what reads it: a command, or else a part of a scenario. SAMPLE stands for the file's name."""

    text: str
    reader: str
    figure: tuple[str, float]  # of the clean file, by arithmetic
    setting: str = ""  # that states the order of its dates
    separator: str = ","
    name: str = "sample.csv"
    beside: dict = field(default_factory=lambda: BESIDE)

    def read(self, folder, data, *more, status=0):
        files = self.beside | {"site.yaml": SITE + self.reader}
        for name, text in files.items():
            (folder / name).write_text(text.replace("SAMPLE", self.name))
        (folder / self.name).write_bytes(data if isinstance(data, bytes) else data.encode())
        command = (
            "run site.yaml --threads 1 --out out --force"
            if ":" in self.reader
            else self.reader.replace("SAMPLE", self.name)
        )
        done = execute(PROGRAM, *command.split(), "--json", *more, cwd=folder, status=status)
        return done.stderr if status else figures(json.loads(done.stdout))


def figures(value, name=""):
    """Every number and timestamp of a result, by its dotted name."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        parts = [figures(item, f"{name}{key}.") for key, item in items if key not in ("provenance", "line")]
        return {key: item for part in parts for key, item in part.items()}
    return {} if isinstance(value, str) and not re.fullmatch(r"[-\d]+T[\d:.]+Z", value) else {name[:-1]: value}


def rows(header, *lines):
    """A table whose rows start with a time of 2 March 2018."""
    return "\n".join([header, *(f"2018-03-02 {line}" for line in lines), ""])


SAMPLES = {
    "trace": Sample(
        rows("time,power_W", "00:00:00,100.5", "00:00:01,1299.5"),
        "trace info SAMPLE",
        ("mean_w", 700),
        "--date-order",
    ),
    "trace in a scenario": Sample(
        rows("time,power_W", "00:00:00,1100.5", "00:00:01,1299.5"),
        "traces: {a: {file: SAMPLE, boundary: wall}}\njobs: {list: [{trace: a, nodes: 4}]}",
        ("it.mean_kw", 4.8),
        "traces.a.date_order",
    ),
    "nvidia-smi": Sample(
        rows(
            "timestamp,index,power.draw [W]",
            *("00:00:00,0,100.5 W", "00:00:00,1,99.5 W", "00:00:01,0,300.25 W", "00:00:01,1,299.75 W"),
        ),
        "trace info SAMPLE",
        ("mean_w", 400),
        "--date-order",
    ),
    "trace with a date and a time": Sample(
        "date,time,power_W\n2018-03-02,23:59:59,100.5\n2018-03-03,00:00:00,299.5\n",
        "trace info SAMPLE",
        ("duration_s", 2),
        "--date-order",
    ),
    "dcgmi": Sample(
        "#Entity POWER\nID W\nGPU 0 100.5\nGPU 0 299.5\n",
        "trace info SAMPLE --interval 1s",
        ("mean_w", 200),
        separator=" ",
    ),
    "wattameter": Sample(
        "# timestamp reading-time[ns] gpu-0[W]\n2018-03-02_00:00:00 9 100.5\n2018-03-02_00:00:01 9 299.5\n",
        "trace info SAMPLE",
        ("mean_w", 200),
        separator=" ",
    ),
    "job log": Sample(
        rows("submit,nodes,runtime", "00:00:00,1,1800.5", "00:30:00,2,899.75"),
        JOBS + "log: SAMPLE}",
        ("jobs.submitted", 2),
        "jobs.log.date_order",
    ),
    "sacct": Sample(
        "JobID|Submit|Elapsed|NNodes\n7|2018-03-02 00:00:00|00:30:00|2\n7.batch|2018-03-02 00:00:00|00:30:00|2\n"
        "8|2018-03-02 00:30:00|01:00:00|1\n",
        JOBS + "log: SAMPLE}",
        ("jobs.node_hours", 2),
        "jobs.log.date_order",
        "|",
    ),
    "swf": Sample(
        "; MaxNodes: 4\n1 0 0 1800 2" + " -1" * 13 + "\n2 60 0 3600 1" + " -1" * 13 + "\n",
        JOBS + "log: SAMPLE}",
        ("jobs.node_hours", 2),
        separator=" ",
    ),
    "week": Sample(
        "hour,weight\n0,0.5\n" + "".join(f"{hour},{1.5 * (hour == 1)}\n" for hour in range(1, 24)),
        STREAM.replace("log: SAMPLE}}", "}}, rate_per_s: 50, week: SAMPLE"),
        ("serving.served_per_s", 50),
    ),
    "season": Sample(
        "day_of_year,weight\n61,0.5\n62,1200.5\n",
        STREAM.replace("log: SAMPLE}}", "}}, rate_per_s: 5, season: SAMPLE"),
        ("serving.served_per_s", 5),
    ),
    "requests": Sample(
        rows("timestamp,tokens", "00:00:01,10", "00:10:00,20", "01:50:07,5"),
        STREAM,
        ("serving.requests.incoming", 3),
        "serving.streams.chat.log.date_order",
    ),
    "rates": Sample(
        rows("time,rate_per_s", "00:00:00,1.5", "01:00:00,4.5"),
        STREAM,
        ("serving.incoming_per_s", 3),
        "serving.streams.chat.log.date_order",
    ),
    "curve": Sample(
        "rate_per_s,mean_w\n0.5,1100.5\n1.5,1299.5\n",
        "serving: {rate_per_s: 1, streams: {chat: {limit_per_s: 1.5, curve: SAMPLE}}}",
        ("it.mean_kw", 4.2),
    ),
    "weather": Sample(
        rows("time,dry_bulb_c,dew_point_c", "00:00:00,20.5,-1.5", "01:00:00,31.5,10.25"),
        PLANT,
        ("weather.missing_values", 0),
        "facility.weather.date_order",
    ),
    "epw": Sample(
        "LOCATION,Test,,,,0,40.5,-105.5,0.0,1500.5\nDATA PERIODS,1,1,Data,Sunday,1/1,12/31\n"
        "1999,3,2,1,0,?,20.5,-1.5,50,85000,0\n1999,3,2,2,0,?,31.5,10.25,50,85000,0\n",
        PLANT,
        ("weather.missing_values", 0),
    ),
    "tmy3": Sample(
        "1,Test,CO,0.0,40.5,-105.5,1500\nDate (MM/DD/YYYY),Time (HH:MM),Dry-bulb (C),Dry-bulb source,Dew-point (C)\n"
        "03/02/1999,01:00,20.5,A,-1.5\n03/02/1999,02:00,31.5,A,10.25\n",
        PLANT,
        ("weather.missing_values", 0),
    ),
    "load": Sample(
        rows("time,kW", "00:00:00,100.5", "01:00:00,1299.5"),
        "bill SAMPLE --tariff tariff.yaml",
        ("cost.total", 140),
        "--date-order",
    ),
    "prices": Sample(
        rows("time,USD/MWh", "00:00:00,100.5", "01:00:00,1399.5"),
        "tariff: {prices: SAMPLE}",
        ("cost.total", 6),
        "tariff.prices.date_order",
    ),
    "emission series": Sample(
        rows("time,kg/MWh", "00:00:00,100.5", "01:00:00,399.5"),
        "emissions: {series: SAMPLE}",
        ("emissions.location_t", 0.002),
        "emissions.series.date_order",
    ),
    "egrid": Sample(
        "subregion,2017,2018\nRFCE,1.5,1250.5\nCAMX,2.5,3.5\n",
        "emissions: {egrid: {file: SAMPLE, subregion: RFCE, unit: kg/MWh}}",
        ("emissions.location_t", 0.010004),
    ),
    "meters": Sample(
        rows("time,main_kW,it_kW", "00:00:00,100.5,100.5", "01:00:00,1299.5,1299.5"),
        "meters check tree.yaml",
        ("meters.main.mean_kw", 700),
        "date_order",
    ),
    "workbook": Sample(
        WORKBOOK["pue.csv"].replace("2026-01-01,2027", "2026-01-01,2026-03-02,,,1.3,site,2,,,,\n2026-03-02,2027"),
        "workbook . --out out --force",
        ("facility.pue", 1.3),
        "--date-order",
        name="pue.csv",
        beside=WORKBOOK,
    ),
}
SAMPLES |= {name: replace(SAMPLES["workbook"], text=WORKBOOK[name], name=name, setting="") for name in WORKBOOK}


def resave(sample, cell=str, head=str, separator=None):
    """The sample with its cells, and the names in its header, rewritten. Comments stay as they are."""
    lines, is_head = [], sample.separator != " "
    for line in sample.text.splitlines():
        if not line.startswith(("#", ";")):
            cells = [cell(head(text) if is_head else text) for text in line.split(sample.separator)]
            line, is_head = (separator or sample.separator).join(cells), False
        lines.append(line + "\n")
    return "".join(lines)


def dated(sample, day, time="%H:%M:%S"):
    def respell(found):
        return datetime.fromisoformat(found[0]).strftime(f"{day} {time}" if found[1] else day)

    return replace(sample, text=re.sub(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?Z?)?", respell, sample.text))


def with_a_mark_a_title_empty_rows_and_crlf(sample):
    title = "; Export of hall 2\n" if sample is SAMPLES["swf"] else f"Export of hall 2{sample.separator * 2}\n"
    return ("\ufeff" + title + sample.text).replace("\n", f"\r\n\r\n{sample.separator * 2}\r\n")


def with_semicolons_decimal_commas_and_dotted_dates(sample):
    separator = " " if sample.separator == " " else ";"
    return resave(dated(sample, "%d.%m.%Y"), partial(re.sub, r"^(-?\d+)\.(\d+( W)?)$", r"\1,\2"), separator=separator)


def with_tabs_spaces_other_case_and_named_months(sample):
    return resave(dated(sample, "%d-%b-%y", "%I:%M:%S %p"), " {}  ".format, str.swapcase, "\t")


# Each way changes several things at once, which saves runs.
WAYS = [
    with_a_mark_a_title_empty_rows_and_crlf,
    with_semicolons_decimal_commas_and_dotted_dates,
    with_tabs_spaces_other_case_and_named_months,
]


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_table_gives_one_result_however_it_was_saved(tmp_path, kind):
    sample = SAMPLES[kind]
    clean = sample.read(tmp_path, sample.text)
    name, value = sample.figure
    assert clean[name] == pytest.approx(value)
    for save in WAYS:
        assert sample.read(tmp_path, save(sample)) == clean, save.__name__
    assert sample.read(tmp_path, zipped({"data/table.txt": sample.text, "README.txt": "Hello"})) == clean
    if sample.separator != " ":
        assert sample.read(tmp_path, workbook(typed_rows(sample.text, sample.separator))) == clean
    assert "not UTF-8" in sample.read(tmp_path, sample.text.encode("utf-16"), status=2)
    if not sample.setting:
        return

    ambiguous = dated(sample, "%d/%m/%Y").text
    assert f"day or the month first; set {sample.setting} to" in sample.read(tmp_path, ambiguous, status=2)
    is_flag = sample.setting.startswith("--")
    stated = [sample.setting, "day-first"] if is_flag else ["--set", f"{sample.setting}=day-first"]
    assert sample.read(tmp_path, ambiguous, *stated) == clean


def test_a_later_row_settles_day_and_month(tmp_path):
    times = (datetime(2018, 2, 1) + timedelta(minutes=5 * i) for i in range(13 * 288))
    text = "date,time,dry_bulb_c,dew_point_c\n" + "".join(f"{t:%Y-%m-%d,%H:%M},{t.day},\u22122\n" for t in times)
    sample, day = replace(SAMPLES["weather"], text=text), ["--set", "period={start: 2018-02-03, end: 2018-02-04}"]
    clean = sample.read(tmp_path, text.replace("\u2212", "-"), *day)
    for form in ("%d/%m/%Y", "%m/%d/%y"):
        assert sample.read(tmp_path, dated(sample, form).text, *day) == clean


def test_a_later_row_settles_them_in_a_meter_file_too(tmp_path):
    text = "time,kW\n" + "".join(f"{day:02}/03/2018,10\n" for day in range(1, 14))
    assert SAMPLES["load"].read(tmp_path, text)["cost.total"] == pytest.approx(13 * 24)


def test_sacct_may_come_back_from_a_spreadsheet_with_quotes(tmp_path):
    sample = SAMPLES["sacct"]
    assert sample.read(tmp_path, resave(sample, '"{}"'.format))["jobs.node_hours"] == 2


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("sacct", "JobID|Submit|Elapsed|NNodes\n7|43161.125|00:30:00|2\n"),
        ("job log", "submit,nodes,runtime\n" + "".join(f"{43161 + day},1,60\n" for day in range(30))),
    ],
    ids=["sacct", "whole days"],
)
def test_round_serial_dates_are_not_taken_for_seconds(tmp_path, kind, text):
    assert "serial dates" in SAMPLES[kind].read(tmp_path, text, status=2)


PROMETHEUS = {"resultType": "matrix", "result": [{"metric": {"gpu": "Zürich"}, "values": [[0, "1"], [1, "3"]]}]}
URDB = {"name": "Zürich", "energyratestructure": [[{"rate": 0.1}]]}
URDB["energyweekdayschedule"] = URDB["energyweekendschedule"] = [[0] * 24] * 12
DOCUMENTS = {
    "scenario": Sample(SITE + "# Zürich\n", "check SAMPLE", ("period.hours", 2), name="sample.yaml"),
    "tariff": Sample(
        "name: Zürich\nenergy: 0.1\n", "bill load.csv --tariff SAMPLE", ("cost.total", 2), name="sample.yaml"
    ),
    "meter tree": Sample(
        "file: load.csv # Zürich\nmeters: {main: {}}\n",
        "meters check SAMPLE",
        ("meters.main.mean_kw", 10),
        name="a.yaml",
    ),
    "urdb": Sample(
        json.dumps(URDB, ensure_ascii=False, indent=1),
        "bill load.csv --tariff SAMPLE",
        ("cost.total", 2),
        name="sample.json",
    ),
    "prometheus": Sample(
        json.dumps({"data": PROMETHEUS}, ensure_ascii=False, indent=1), "trace info SAMPLE", ("mean_w", 2)
    ),
    "json lines": Sample(
        '{"timestamp": 5, "from": "Zürich"}\n', STREAM, ("serving.requests.incoming", 1), name="a.jsonl"
    ),
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_yaml_and_json_are_utf_8_with_any_mark_and_line_ends(tmp_path, kind):
    sample = DOCUMENTS[kind]
    name, value = sample.figure
    assert sample.read(tmp_path, "\ufeff" + sample.text.replace("\n", "\r\n"))[name] == pytest.approx(value)
    is_read_by_lines = kind in ("urdb", "json lines", "prometheus")
    if is_read_by_lines:
        assert sample.read(tmp_path, sample.text.encode("cp1252"))[name] == pytest.approx(value)
    for encoding in ("utf-16",) if is_read_by_lines else ("cp1252", "utf-16"):
        assert "not UTF-8" in sample.read(tmp_path, sample.text.encode(encoding), status=2)


@pytest.mark.parametrize("kind", [kind for kind, sample in SAMPLES.items() if sample.setting and kind != "workbook"])
def test_sheet_and_where_pick_the_clean_table_out_of_a_workbook(tmp_path, kind):
    sample = SAMPLES[kind]
    header, *body = typed_rows(sample.text, sample.separator)
    both = [[*header, "site"], *([*row, site] for row in body for site in ("ours", "theirs"))]
    lead = re.sub("date.order", "", sample.setting)
    stated = ["--sheet=Data", "--where=site=ours"]
    if lead != "--":
        stated = ["--set", f"{lead}sheet=Data", "--set", f"{lead}where={{site: ours}}"]
    name, value = sample.figure
    assert sample.read(tmp_path, workbook(Old=[["x"]], Data=both), *stated)[name] == pytest.approx(value)
