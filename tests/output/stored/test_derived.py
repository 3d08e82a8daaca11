"""What is worked out from a stored run keeps its warnings, and takes a run that starts between the clock's minutes."""

import json

import pytest

from support.sweeps import rows, write_site

# 2 nodes at 2 kW and 2 at 0.4 kW, for 4 h from 17 s past midnight.
LOG = "submit,start,end,nodes\n2025-03-03 00:00:17,2025-03-03 00:00:17,2025-03-03 04:00:17,2\n"


@pytest.fixture
def run(simulate, tmp_path):
    write_site(tmp_path)
    (tmp_path / "jobs.csv").write_text(LOG)
    settings = ("period=log", "jobs={log: {file: jobs.csv, trace: flat}}", "fleet.h100.hypothetical=true")
    return simulate("site.yaml", "--workbook", *(f"--set={setting}" for setting in settings))


@pytest.mark.parametrize("command", ["bill --tariff tariff.yaml", "workbook", "export"])
def test_a_warning_travels_with_its_rank(run, wattyear, tmp_path, command):
    (tmp_path / "tariff.yaml").write_text("energy: 0.1\n")
    found = json.loads(wattyear(*command.split(), run.folder, "--out", "derived", "--json").stdout)
    ranks = dict(zip(found["warnings"], found["provenance"]["warning_ranks"], strict=True))
    (warning,) = (text for text in run["warnings"] if "hypothetical" in text)
    assert ranks[f"in the run: {warning}"] == "changes the answer"
    assert (
        "are hypothetical"
        in next((tmp_path / "derived").glob("load-1h.json" if command == "export" else "*.html")).read_text()
    )


def test_the_export_of_a_logs_period_is_on_the_clock(run, wattyear):
    wattyear("export", run.folder)
    hours = rows(run.folder / "load-1h.csv")
    assert [row["time"][11:] for row in hours] == ["00:00:17Z", "01:00:00Z", "02:00:00Z", "03:00:00Z", "04:00:00Z"]
    assert sum(float(row["it_kw"]) * float(row["hours"]) for row in hours) == pytest.approx(4 * 4.8)


def test_meters_are_compared_with_a_logs_period(run, wattyear, tmp_path):
    (tmp_path / "kw.csv").write_text("time,racks\n" + "".join(f"2025-03-03 01:{m:02},4\n" for m in range(0, 60, 15)))
    (tmp_path / "meters.yaml").write_text("file: kw.csv\nmeters:\n  racks: {unit: kW, role: it}\n")
    found = json.loads(wattyear("meters", "check", "meters.yaml", "--against", run.folder, "--json").stdout)
    assert found["against"]["it"]["bias_share"] == pytest.approx(0.2)
