"""`wattyear export --utility`, against pandas and SciPy on the stored series."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import welch

from support.program import simulate_into
from support.stored import copy_stored

ZONE = "America/Denver"
SITE = {
    "title": "=SUM(A1) <img src=x>",
    "fleet": {"hall": {"hardware": "dgx-h100", "nodes": 20}},
    "traces": {"steps": {"pretraining": {"step": "6s", "startup": "20s", "jitter": 0.2}}},
    "facility": {"plant": {"base": "reference"}, "weather": "temperate"},
}
# Five segments of the spectrum, which overlap by exactly half.
FAST = SITE | {
    "period": {"start": "2027-07-01", "end": "2027-07-01T00:20:28.8"},
    "resolution": "0.1s",
    "step": "0.1s",
    "jobs": {
        "list": [
            {"submit": "0s", "nodes": 4, "runtime": "1h", "trace": "steps"},
            {"submit": "100s", "nodes": 16, "runtime": "601s", "trace": "steps"},
        ]
    },
    "storage": {"yard": {"power_kw": 10, "energy_kwh": 5, "efficiency": 0.9, "shave_to_kw": 150}},
    "grid": {"rules": {"own": {"swing_kw": 5, "within": "5s"}, "texas": "ercot"}},
}


def run_site(folder, scenario):
    (folder / "site.yaml").write_text(json.dumps(scenario))
    return simulate_into(folder / "run", "site.yaml")


def stored(run, name):
    return pd.Series(run.series(name), pd.to_datetime(run.series("time"), unit="ms", utc=True).tz_convert(ZONE))


@pytest.fixture(scope="module")
def fast(tmp_path_factory):
    return run_site(tmp_path_factory.mktemp("fast"), FAST)


@pytest.fixture
def export(wattyear, tmp_path):
    """Returns the JSON, and a reader of the CSV files."""

    def data_and_reader(folder, *options):
        data = json.loads(wattyear("export", folder, "--utility", "--out", "sent", "--json", *options).stdout)
        assert json.loads((tmp_path / "sent/utility.json").read_text()) == data
        return data, lambda name: pd.read_csv(tmp_path / f"sent/utility-{name}.csv")

    return data_and_reader


def missing(data):
    return " ".join(f"{row['missing']}: {row['remedy']}." for row in data["tables"].get("utility_lacks", []))


def test_months_years_hours_and_ramps_are_those_of_the_facility(export, tmp_path):
    period = {"start": "2019-12-20", "end": "2021-01-01", "timezone": ZONE}
    jobs = {"list": [{"submit": f"{day}d", "nodes": day // 20, "runtime": "9d", "trace": "steps"} for day in (40, 350)]}
    run = run_site(tmp_path, SITE | {"period": period, "jobs": jobs})
    data, read = export(run.folder)
    kw = stored(run, "facility_kw")
    quarters = kw.resample("15min").mean()
    for name, by in (("months", lambda index: [index.year, index.month]), ("years", lambda index: index.year)):
        rows, groups = read(name), kw.groupby(by(kw.index))
        expected = [groups.count() / 60, groups.sum() / 60_000, groups.mean(), groups.max()]
        expected += [quarters.groupby(by(quarters.index)).max(), groups.mean() / groups.max()]
        np.testing.assert_allclose(rows.iloc[:, 1:], np.transpose(expected), rtol=1e-9)
    assert list(read("years").year) == [2019, 2020]

    hours = kw.tz_convert("Etc/GMT+7")["2020"].resample("60min").agg(["mean", "max"])
    hours = hours[(hours.index.month != 2) | (hours.index.day != 29)]
    assert list(read("hours")) == ["time", "facility_kw", "facility_max_kw", "hours", "weekday"]
    assert len(hours) == data["utility"]["hours"]["rows"] == 8760
    np.testing.assert_allclose(read("hours").iloc[:, 1:3], hours, rtol=1e-12)

    found = data["utility"]
    assert found["load_factor"] == pytest.approx(kw.mean() / kw.max())
    assert [found["rise_kw_per_min"], found["fall_kw_per_min"]] == pytest.approx([kw.diff().max(), -kw.diff().min()])
    assert found["drop"]["kw"] == pytest.approx(-kw.diff(2).min())
    assert found["drop"]["cause"] == run["largest_drop.cause"]
    assert "resolution=0.1s" in missing(data)
    assert "grid.rules" in missing(data)
    assert not (tmp_path / "sent/utility-spectrum.csv").exists()


def test_the_loss_of_load_and_the_ten_minutes_are_those_of_the_ticks_after_storage(export, fast):
    data, read = export(fast.folder)
    kw = stored(fast, "grid_kw")
    windows = sliding_window_view(kw.to_numpy(), 100)
    falls, swings = windows.max(1) - windows[:, -1], np.ptp(windows, axis=1)
    assert data["grid"]["drop"]["kw"] == pytest.approx(falls.max(), rel=1e-12)
    assert pd.Timestamp(data["grid"]["drop"]["time"]) == kw.index[falls.argmax() + 99]

    worst, rows = swings.argmax() + 99, read("ten-minutes")
    ticks = np.arange(max(worst - 3049, 0), min(worst + 2951, len(kw)))
    np.testing.assert_allclose(rows.time_s, (ticks - worst) / 10)
    np.testing.assert_allclose(rows.grid_kw, kw.iloc[ticks], rtol=1e-12)
    np.testing.assert_allclose(rows.facility_kw, fast.series("facility_kw")[ticks], rtol=1e-12)
    assert (rows.grid_kw != rows.facility_kw).any()


def test_the_spectrum_is_scipys_of_the_meter(export, fast):
    _, read = export(fast.folder)
    hz, density = welch(fast.series("grid_kw"), 10, "hann", 4096, detrend="linear")
    np.testing.assert_allclose(read("spectrum"), np.c_[hz, density][hz >= 0.01], rtol=1e-5)


def test_rules_warnings_and_labels_travel_and_text_stays_text(export, fast, tmp_path):
    data, read = export(fast.folder)
    assert list(read("rules").worst) == pytest.approx([fast[f"grid.rules.{name}.worst"] for name in ("own", "texas")])
    notes, page = read("notes"), (tmp_path / "sent/utility.html").read_text()
    warnings = " ".join(notes.value[notes.name == "warning"])
    for text in ("grid.rules.own is broken", "second-hand", "hypothetical"):
        assert text in warnings
        assert text in page
    assert notes.set_index("name").value["facility.origin"] == "hypothetical plant"
    assert notes.set_index("name").value["provenance.title"] == f"'{SITE['title']}"
    assert "<img" not in page
    assert "twelve months" in missing(data)
    assert not any("compli" in file.read_text() for file in (tmp_path / "sent").glob("utility*"))


def test_a_result_of_the_first_release_gives_what_it_holds_and_names_the_rest(export, fast, tmp_path):
    """Ten nodes idle at 400 W, and ten more from noon, under a stated PUE. It replaces the export of another run."""
    export(fast.folder)
    copy_stored(tmp_path)
    data, read = export("result", "--force")
    assert data["utility"]["boundary"] == "the IT equipment"
    assert list(read("years").iloc[0, 1:]) == pytest.approx(
        [24, 0.144, 6, 8, np.nan, 0.75], nan_ok=True
    )  # it stored hours
    assert any("the utility will see more" in warning for warning in data["warnings"])
    assert "facility.plant" in missing(data)
    assert (tmp_path / "sent/utility-spectrum.csv").read_text() == ""


def test_a_refusal_writes_nothing(wattyear, fast, tmp_path):
    coarse = run_site(tmp_path, SITE | {"period": {"start": "2027-01-01", "end": "2027-01-03"}, "step": "1d"})
    assert "finer step" in wattyear("export", coarse.folder, "--utility", status=2).stderr
    assert not list(coarse.folder.glob("utility*"))
    assert "leave out --step" in wattyear("export", fast.folder, "--utility", "--8760", status=2).stderr
    wattyear("compare", coarse.folder, fast.folder, "--out", "both")
    assert "not that of a run" in wattyear("export", "both", "--utility", status=2).stderr

    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/utility-months.csv").write_text("mine")
    wattyear("export", fast.folder, "--utility", "--out", "mine", "--force", status=2)
    assert [(file.name, file.read_text()) for file in (tmp_path / "mine").iterdir()] == [("utility-months.csv", "mine")]
