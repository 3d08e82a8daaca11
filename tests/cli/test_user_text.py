"""What users write stays text in pages, spreadsheets, scripts, HDF5 and the terminal."""

import csv
import json
import re

import h5py
import pytest

from support.loads import write_scenario, write_series

TEXT = "=1+1,\"<b id=own>&'$(touch made)\x1b[31m{a}%s\n@b é"
COMMANDS = {
    "run": "run site.yaml --jobs-csv --series-csv --meters-csv --workbook",
    "utility": "export out/run --utility",
    "export": "export out/run",
    "compare": "compare out/run out/run",
    "bill": "bill out/run --tariff site.yaml --lines",
    "calibrate": "calibrate site.yaml --meter meter.csv --fit-until 2027-01-01T11:00",
    "size": "size site.yaml --min storage.-a.energy_kwh --between 1:2 --limit storage.-a.short_hours<=9",
    "uncertainty": "uncertainty site.yaml --runs 2",
    "slurm": "uncertainty site.yaml --runs 2 --slurm 2 --dry-run",
}


def write_site(folder):
    """Free text is TEXT. A name may have only letters, digits, _ and -, of which a leading - starts a formula."""
    node = {"title": TEXT, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 4000, "busy_w": 3000, "boundary": "wall"}
    (folder / "=<b id=own>.yaml").write_text(
        json.dumps(node | {"idle_w": {"value": 500, "kind": "measured", "source": TEXT}})
    )
    (folder / "log.csv").write_text("id,submit,runtime,nodes\n=1+1,3600,7200,2\n")
    meter = write_series(folder / "meter.csv", [5, 11, 11] + [5] * 9, "1h")
    peaks = {"name": TEXT, "rate": 1, "system_load": meter, "months": 1}
    site = {
        "title": TEXT,
        "period": {"start": "2027-01-01", "end": "2027-01-01T12:00"},
        "fleet": {"-a": {"hardware": "=<b id=own>.yaml", "nodes": 8}},
        "tenants": {"-a": {"log": {"file": "log.csv", "rules": [{"min_gpus": 1, "class": "-a", "busy_w": 2000}]}}},
        "facility": {"plant": "reference"},
        "storage": {"-a": {"power_kw": 1, "energy_kwh": 1, "shave_to_kw": 9}},
        "grid": {"rules": {"-a": {"ramp_kw_per_min": 1}}},
        "tariff": {"name": TEXT, "energy": 0.1, "coincident": [peaks]},
        "uncertain": [{"key": "tariff.name", "one_of": [TEXT, "plain"]}],
    }
    write_scenario(folder, site)


def test_titles_and_names_stay_text_in_all_that_is_written(tmp_path, wattyear):
    write_site(tmp_path)
    for name, words in COMMANDS.items():
        done = wattyear(*words.split(), "--out", f"out/{name}")
        assert "\x1b" not in done.stdout + done.stderr, name
    out = tmp_path / "out"
    assert "&lt;b id=own&gt;" in (out / "run/report.html").read_text()
    for page in out.rglob("*.html"):
        assert "<b id=own" not in page.read_text(), page
    for table in out.rglob("*.csv"):
        with table.open(newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if re.match(r"[=+@]|-a", cell)], table
    scripts = [path.read_text() for path in out.glob("slurm/**/*") if path.is_file() and path.read_bytes()[:2] == b"#!"]
    assert scripts
    assert not any("$(touch" in script for script in scripts)
    with h5py.File(out / "run/result.h5") as file:
        assert "storage.-a.charge_kwh" in file
    wattyear("report", "out/run")
    wattyear("check", "out/calibrate/calibrated.yaml")


@pytest.mark.parametrize(
    "keys",
    [
        "tenants={<b>: {}}",
        "storage={<b>: {}}",
        "grid.rules={<b>: caiso}",
        "tenants.-a.log.rules.0.class=<b>",
    ],
)
def test_a_name_that_becomes_part_of_a_figures_is_plain(tmp_path, wattyear, keys):
    write_site(tmp_path)
    assert "letters, digits" in wattyear("check", "site.yaml", "--set", keys, status=2).stderr
