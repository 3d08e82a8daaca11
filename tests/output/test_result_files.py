"""A run's files, read by the programs that users read them with."""

import json
import re
import sys

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray
import yaml

from support.program import ROOT, execute, simulate_into

MINUTES = pd.date_range("2018-01-01", periods=2 * 24 * 60, freq="min").values


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate_into(tmp_path_factory.mktemp("files") / "out", "--set", "period.end=2018-01-03", "--series-csv")


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_finds_real_times_and_units(run, engine):
    with xarray.open_dataset(run.folder / "result.h5", engine=engine) as data:
        np.testing.assert_array_equal(data.time, MINUTES)
        assert data.it_kw.dims == ("time",)
        assert data.it_kw.units == "kW"
        assert float(data.it_kw.mean()) == pytest.approx(run["it.mean_kw"], rel=1e-12)


def test_every_copy_of_the_summary_is_the_same(run):
    assert json.loads((run.folder / "summary.json").read_bytes()) == run.summary
    with h5py.File(run.folder / "result.h5") as file:
        assert json.loads(file.attrs["summary"]) == run.summary
        assert yaml.safe_load(file.attrs["scenario"])["fleet"] == run["provenance.scenario.fleet"]


def test_series_csv_holds_the_same_bits(run):
    table = pd.read_csv(run.folder / "series.csv", parse_dates=["time"], float_precision="round_trip")
    assert list(table.columns[:3]) == ["time", "it_kw", "busy_nodes"]
    np.testing.assert_array_equal(table.time.values, MINUTES)
    for name in table.columns[1:]:
        np.testing.assert_array_equal(table[name], run.series(name))


def test_the_manuals_examples_run(run):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/results.md").read_text(), re.DOTALL)
    printed = execute(sys.executable, "-c", "\n".join(examples), cwd=run.folder.parent).stdout
    assert str(run["it.peak_kw"]) in printed
