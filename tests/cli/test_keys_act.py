"""A reader's key or flag acts, is mentioned as redundant, or is refused. The keys come from the program's own tables.

Each input below is one kind of file, made so that every key that could matter to it does: its dates can be read either
way, its times have no zone, it has a gap, and so on. Traces and job logs are tested with their formats.
"""

import json
import os
import re
import subprocess

import pytest

from support.program import PROGRAM, execute

SITE = """\
period: {start: 2018-02-01T10:00, end: 2018-02-01T14:00}
fleet: {s: {nodes: 4, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 400, boundary: wall}}
"""


def hourly(heading, year=2018, gap=True):
    """1 February, or 2 January."""
    return f"time,{heading}\n" + "".join(
        f"01/02/{year} {hour:02}:00,{'' if gap and hour == 12 else 5 + hour * 7 % 23}\n" for hour in range(24)
    )


READING = (
    "<IntervalReading><timePeriod><duration>3600</duration><start>{start}</start></timePeriod>"
    "<value>{wh}</value></IntervalReading>"
)
FILES = {
    "site.yaml": SITE,
    "logged.yaml": SITE.replace("T10:00", "T00:00").replace("T14:00", "T20:00") + "jobs: {log: logged.csv}\n",
    "logged.csv": "submit,start,runtime,nodes\n" + "".join(f"{at},{at},5000,2\n" for at in range(0, 80000, 9000)),
    "flat.csv": "time_s,power_w\n0,2000\n60,2000\n",
    "dated.csv": "time,power_w\n2018-01-01 00:00,2000\n2018-01-01 00:01,2000\n",
    "answer.json": '{"status": "success", "data": {"resultType": "matrix", "result": [{"metric": '
    '{"__name__": "DCGM_FI_DEV_POWER_USAGE", "gpu": "0"}, "values": [[0, "600"], [1, "500"], [2, "600"]]}]}}',
    "jobs.csv": "submit,runtime,nodes\n0,600,1\n",
    "kw.csv": hourly("kW"),
    "bare.csv": "".join(f"{5 + hour}\n" for hour in range(24)),
    "prices.csv": hourly("USD/MWh"),
    "factors.csv": hourly("kg/MWh"),
    "weather.csv": hourly("temperature_c", gap=False).replace("\n", ",40\n").replace("c,40", "c,rh"),
    "weather.epw": "LOCATION,Test,,,,0,40,-105,0,1500\nDATA PERIODS,1,1,Data,Sunday,1/1,12/31\n"
    + "".join(f"2018,2,1,{hour},0,?,{hour},-5,50,85000,0\n" for hour in range(1, 25)),
    "tmy3.csv": '1,"T",CO,0,40,-105,1500\nDate (MM/DD/YYYY),Time (HH:MM),Dry-bulb (C),Dew-point (C),Pressure (mbar)\n'
    + "".join(f"02/01/1992,{hour:02}:00,{hour},-5,850\n" for hour in range(1, 25)),
    "nsrdb.csv": "Source,Location ID,Time Zone,Elevation\nNSRDB,1,0,1600\n"
    "Year,Month,Day,Hour,Minute,Dew Point,Temperature\n"
    + "".join(f"2018,2,1,{hour},30,-5,{hour}\n" for hour in range(24)),
    "green.xml": "<feed><entry><content><IntervalBlock>"
    + "".join(READING.format(start=1517443200 + 3600 * hour, wh=5000 + 300 * hour) for hour in range(24))
    + "</IntervalBlock></content></entry>"
    + "<entry><content><ReadingType><uom>72</uom></ReadingType></content></entry></feed>",
    "nem12.csv": "100,NEM12,201802010000,A,B\n200,N1,E1,1,E1,N1,M,kWh,60,\n"
    + "".join(f"300,2018020{day},{','.join(str(5 + hour) for hour in range(24))},A\n" for day in (1, 2))
    + "900\n",
    "counts.csv": "time_s,requests\n0,100\n600,300\n1200,200\n",
    "outages.csv": "start,end\n01/02/2018 10:30,01/02/2018 12:00\n",
    "faults.csv": "start_s,end_s\n600,4000\n",
    "week.csv": "weight\n" + "".join(f"{1 + hour % 5}\n" for hour in range(168)),
    "season.csv": "weight\n" + "".join(f"{1 + month % 5}\n" for month in range(12)),
    "requests.csv": "time,tokens\n" + "".join(f"01/02/2018 12:{minute:02}:00,1\n" for minute in range(0, 60, 7)),
    "rates.csv": "time_s,rate_per_s\n0,1\n600,3\n1200,2\n",
    "requests.jsonl": "".join(f'{{"timestamp": {ms}}}\n' for ms in range(0, 900000, 70000)),
    "curve.csv": "rate_per_s,mean_w\n0,900\n9,2000\n",
    "egrid.csv": "subregion,2016,2018\nABCD,900,850\n",
    "tariff.yaml": "energy: [{rate: 0.2, from: '11:00', to: '13:00'}, 0.1]\ndemand: 10\n",
    "meters.yaml": "file: kw.csv\ndate_order: day-first\nmeters: {main: {role: facility}}\n",
}
DATED = "date_order: day-first, fill: linear"
JOBS = ["traces.t={file: flat.csv, nodes: 1}", "jobs={utilization: 0.5, mix: {t: 1}}"]
SERVING = ["serving={rate_per_s: 9, streams: {s: {limit_per_s: 9, curve: curve.csv}}}"]
LOGGED = ["serving={streams: {s: {limit_per_s: 9, curve: curve.csv}}}"]
PLANT = ["facility.plant=reference"]
WINDOW = [*JOBS, "scheduler.power_windows=[{kw: 2, top_hours: 2}]"]

# The section as the reference names it, what it is given, and what else the scenario needs.
INPUTS = [
    ("it_load", f"{{file: kw.csv, {DATED}}}", ["fleet=null"]),
    ("tariff.prices", f"{{file: prices.csv, {DATED}}}", []),
    (
        "tariff.coincident.N.system_load",
        f"{{file: kw.csv, {DATED}}}",
        [*JOBS, "tariff={energy: 0.1, coincident: [{rate: 5}]}"],
    ),
    ("it_load", "green.xml", ["fleet=null"]),
    ("it_load", "nem12.csv", ["fleet=null"]),
    ("facility.weather", "nsrdb.csv", PLANT),
    ("serving.streams.NAME.log", "counts.csv", LOGGED),
    ("fleet.NAME.failures", "{file: outages.csv, date_order: day-first}", JOBS),
    ("fleet.NAME.failures", "{file: faults.csv}", JOBS),
    ("fleet.NAME.failures", "{per_1000_node_days: 9000, repair: 1h}", JOBS),
    ("jobs.defer.signal", f"{{file: kw.csv, {DATED}}}", [*JOBS, "jobs.defer.up_to=2h"]),
    ("emissions.series", f"{{file: factors.csv, {DATED}}}", []),
    ("emissions.egrid", "{file: egrid.csv, subregion: ABCD}", []),
    ("scheduler.power_windows.N.signal", f"{{file: kw.csv, {DATED}}}", WINDOW),
    ("scheduler.power_windows.N.signal", "prices", [*WINDOW, "tariff.file=tariff.yaml"]),
    ("facility.weather", "{file: weather.csv, date_order: day-first}", PLANT),
    ("facility.weather", "weather.epw", PLANT),
    ("facility.weather", "tmy3.csv", PLANT),
    ("facility.weather", "temperate", PLANT),
    ("facility.weather", "{climate: {mean_c: 25, yearly_swing_k: 2, dew_point_below_k: 5}}", PLANT),
    *((f"jobs.{shape}", given, JOBS) for shape in ("week", "season") for given in (f"{shape}.csv", "colocation")),
    ("jobs.season", "[1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]", JOBS),
    ("serving.week", "week.csv", SERVING),
    ("serving.season", "inference", SERVING),
    ("serving.streams.NAME.log", "{file: requests.csv, date_order: day-first}", LOGGED),
    ("serving.streams.NAME.log", "rates.csv", LOGGED),
    ("serving.streams.NAME.log", "requests.jsonl", LOGGED),
    ("serving.streams.NAME.curve", "curve.csv", SERVING),
    ("serving.streams.NAME.curve", "llama3_70b_code", SERVING),
    ("serving.streams.NAME.curve", "[{rate_per_s: 0, mean_w: 900}, {rate_per_s: 9, mean_w: 2000}]", SERVING),
]
# `other_year` and `typical` allow a file to stand for another year, if it comes to that. A curve's `cpu_w` is a fact
# of the curve, which stays true where no cap needs it.
WITHOUT_GAPS = {"green.xml", "nem12.csv"}
CONDITIONAL = {"other_year", "typical", "cpu_w"}
TEXTS = {"fill": ["zero", "null"], "timezone": ["+01:00"], "where": ["{nosuch: 1}"], "start": ["2018-02-01T11:00"]}


def trials(name, takes):
    """Values of which one must make a difference."""
    if name in TEXTS:
        return TEXTS[name]
    if takes.startswith("one of"):
        return re.findall(r"`([^`]+)`", takes)
    if takes.startswith("true"):
        return ["true", "false"]
    if takes.startswith("duration"):
        return ["2min", "2h"]
    if takes.startswith(("number", "integer", "fraction")):
        return ["-1"] if name == "multiplier" else ["2", "300", "0.3"]
    return ["nosuch"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    execute(PROGRAM, "run", "site.yaml", "--out", "run", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def keys(folder):
    """What each key takes, by its dotted name."""
    return dict(re.findall(r"(?m)^\| `(\S+)` \| (.*?) \|", execute(PROGRAM, "reference", "keys", cwd=folder).stdout))


def outcome(folder, *words):
    """The figures and tables of a command, or its message if it refuses. A key that is merely redundant
    only has to be mentioned."""
    done = subprocess.run([PROGRAM, *words, "--json"], cwd=folder, capture_output=True, text=True, env=os.environ)
    assert done.returncode in (0, 1, 2), done.stderr
    if done.returncode == 2:
        return done.stderr
    found = {
        name: part
        for name, part in json.loads(done.stdout).items()
        if name not in ("provenance", "warnings", "warning_ranks")
    }
    return found | {"mentioned": "".join(re.findall(r".* does nothing.*", done.stderr))}


def without_effect(folder, command, options):
    """Those of `options`, each a name and some lists of words to try, that are accepted and change nothing."""
    usual = outcome(folder, *command)
    assert isinstance(usual, dict), usual
    return [name for name, tries in options if all(outcome(folder, *command, *words) == usual for words in tries)]


@pytest.mark.parametrize(("section", "given", "settings"), INPUTS, ids=[f"{row[0]}={row[1][:24]}" for row in INPUTS])
def test_a_key_acts_or_is_refused(folder, keys, section, given, settings):
    path = section.replace("NAME", "s").replace(".N.", ".0.")
    command = [
        "run",
        "site.yaml",
        "--out",
        "out",
        "--force",
        *(f"--set={each}" for each in [*settings, f"{path}={given}"]),
    ]
    own = {key.removeprefix(f"{section}."): takes for key, takes in keys.items() if key.rpartition(".")[0] == section}
    options = [
        (name, [[f"--set={path}.{name}={value}"] for value in trials(name, takes)])
        for name, takes in own.items()
        if name not in {"file", *CONDITIONAL} and (name != "fill" or given not in WITHOUT_GAPS)
    ]
    assert " ".join(without_effect(folder, command, options)) == ""


TRACE, LOG = "traces.t={{file: {}, {}}}", "jobs.log={{file: {}, {}}}"
REDUNDANT = [
    (TRACE, "flat.csv", "timezone: UTC, date_order: day-first", []),
    (TRACE, "dated.csv", "time_unit: s", []),
    (TRACE, "answer.json", "interval: 1s, time_unit: s", []),
    (LOG, "jobs.csv", "date_order: day-first, cores_per_node: 8, units: {wait: s}", ["fleet.s.boundary=gpu+cpu"]),
    ("facility.weather={{file: {}, {}}}", "weather.epw", "date_order: day-first, elevation_m: 1500", PLANT),
    ("facility.weather={{file: {}, {}}}", "temperate", "timezone: UTC, typical: true", PLANT),
    ("serving.streams.s.log={{file: {}, {}}}", "rates.csv", "timezone: UTC, date_order: day-first", LOGGED),
    ("it_load={{file: {}, {}}}", "nem12.csv", "step: 1h, stamps: start", ["fleet=null"]),
]


@pytest.mark.parametrize(("form", "file", "stated", "settings"), REDUNDANT, ids=[row[1] for row in REDUNDANT])
def test_a_redundant_key_is_mentioned_and_the_result_stands(folder, form, file, stated, settings):
    command = ["run", "site.yaml", "--out=out", "--force", *(f"--set={each}" for each in settings)]
    usual, found = (outcome(folder, *command, "--set=" + form.format(file, keys)) for keys in ("", stated))
    assert all(key in found["mentioned"] for key in re.findall(r"(\w+): ", stated))
    assert found | {"mentioned": ""} == usual


def test_a_key_that_asks_for_another_reading_is_refused(folder):
    assert "--interval does nothing" in outcome(folder, "trace", "info", "answer.json", "--interval=5s")
    assert "--stamps does nothing" in outcome(folder, "bill", "nem12.csv", "--tariff=tariff.yaml", "--stamps=end")


def test_every_section_that_reads_a_file_is_tried(keys):
    tested_elsewhere = {
        "traces.NAME",
        "jobs.log",
        "tariff",
    }  # a tariff's keys are its terms, and say nothing of reading
    sections = {key.removesuffix(".file") for key in keys if key.endswith(".file") and not key.startswith("tenants.")}
    assert sections - tested_elsewhere == {section for section, _, _ in INPUTS}


@pytest.mark.parametrize("prefix", ["", "meters.main."])
def test_a_key_of_a_meters_file_acts_or_is_refused(folder, keys, prefix):
    own = {key.removeprefix("it_load."): takes for key, takes in keys.items() if key.startswith("it_load.")}
    options = [(name, [[f"--set={prefix}{name}={value}"] for value in trials(name, own[name])]) for name in own]
    assert without_effect(folder, ["meters", "check", "meters.yaml"], options) == []


FLAG_VALUES = {
    "ZONE": ["+01:00"],
    "TIME": ["2018-02-01T11:00"],
    "DURATION": ["30min", "2h"],
    "COLUMN=VALUE": ["nosuch=1"],
    "ORDER": ["day-first", "month-first"],
    "WHICH": ["end", "zero"],
    "SHARE": ["0.3"],
}
COMMANDS = [
    "bill kw.csv --tariff tariff.yaml --date-order day-first --fill linear",
    "bill bare.csv --tariff tariff.yaml --start 01/02/2018 --date-order day-first --step 1h",
    "bill run --tariff tariff.yaml",
    "estimate gpu-hours --gpu-hours 9 --gpu-tdp-w 700 --duty-factor 0.8",
    "estimate gpu-hours --price-per-gpu-hour 3 --gpu-tdp-w 700 --duty-factor 0.8",
    "estimate peak --rated-kw 9 --peak-factor 0.8",
    "estimate annual --from run",
    "meters check meters.yaml",
    "calibrate logged.yaml --meter kw.csv --date-order day-first --out fit --force",
    "calibrate logged.yaml --meter bare.csv --start 01/02/2018 --date-order day-first --step 1h --out fit --force",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_flag_acts_or_is_refused(folder, command):
    words = command.split()
    listed = re.findall(r"(?m)^  (?:-\w, )?--([\w-]+)=(\S+)", execute(PROGRAM, *words, "--help", cwd=folder).stdout)
    options = [
        (name, [[f"--{name}={value}"] for value in FLAG_VALUES.get(kind, ["2"])])
        for name, kind in listed
        if name not in ("out", "set", "threads")
    ]
    assert " ".join(without_effect(folder, words, options)) == ""
