"""`wattyear export`, against pandas on the stored series."""

import json

import numpy as np
import pandas as pd
import pytest

DENVER = "America/Denver"


@pytest.fixture
def site(simulate):
    def run(start, end, zone="UTC", **keys):
        keys |= {"period": f"{{start: {start}, end: {end}, timezone: {zone}}}", "fleet.h100.nodes": 32}
        return simulate(*(word for key, value in keys.items() for word in ("--set", f"{key}={value}")))

    return run


@pytest.fixture
def export(wattyear):
    def rows_and_notes(run, name, *options):
        notes = json.loads(wattyear("export", run.folder, *options, "--json").stdout)
        assert json.loads((run.folder / f"{name}.json").read_text()) == notes
        return pd.read_csv(run.folder / f"{name}.csv"), notes

    return rows_and_notes


def stored(run, zone, name="it_kw"):
    return pd.Series(run.series(name), pd.to_datetime(run.series("time"), unit="ms", utc=True).tz_convert(zone))


def assert_rows(rows, steps):
    assert list(rows.time) == [time.isoformat().replace("+00:00", "Z") for time in steps.mean().index]
    assert list(rows.weekday) == list(steps.mean().index.day_name())
    np.testing.assert_allclose(rows.it_kw, steps.mean(), rtol=1e-12)
    np.testing.assert_allclose(rows.it_max_kw, steps.max(), rtol=1e-15)
    np.testing.assert_allclose(rows.hours, steps.count() / 60)


@pytest.mark.parametrize(
    ("start", "end", "hours"), [("2018-03-10", "2018-03-13", 23), ("2018-11-03", "2018-11-06", 25)]
)
def test_every_hour_of_a_short_or_long_day_appears_once(site, export, start, end, hours):
    run = site(start, end, DENVER)
    rows, notes = export(run, "load-1h", "--step", "1h")
    assert list(rows) == ["time", "it_kw", "it_max_kw", "hours", "weekday"]
    assert_rows(rows, stored(run, DENVER).resample("60min"))
    assert len(rows) == 48 + hours
    assert (notes["export"]["first_weekday"], notes["export"]["leap_day"]) == ("Saturday", "none")

    days, notes = export(run, "load-1d", "--step", "1d")
    assert_rows(days, stored(run, DENVER).resample("D"))
    assert list(days.hours) == [24, hours, 24]
    assert notes["export"]["partial_rows"] == 0

    rows, _ = export(run, "load-1h-standard", "--standard-time")
    assert_rows(rows, stored(run, "Etc/GMT+7").resample("60min"))


def test_partial_rows_are_means_of_their_own_time_and_keep_the_energy(site, export):
    run = site("2020-02-29 00:20", "2020-02-29 03:15")
    rows, notes = export(run, "load-1h")
    assert [time[11:] for time in rows.time] == ["00:20:00Z", "01:00:00Z", "02:00:00Z", "03:00:00Z"]
    np.testing.assert_allclose(rows.hours, [40 / 60, 1, 1, 15 / 60])
    assert (rows.it_kw * rows.hours).sum() / 1000 == pytest.approx(run["it.energy_mwh"], rel=1e-12)
    assert (notes["export"]["partial_rows"], notes["export"]["leap_day"]) == (2, "kept")


def test_8760_drops_the_leap_day_and_accounts_for_it(site, export):
    run = site("2020-01-01", "2021-01-01", DENVER, step="1h")
    rows, notes = export(run, "load-8760", "--8760")
    hours = stored(run, "Etc/GMT+7")
    kept = hours.drop(hours["2020-02-29"].index)
    assert len(rows) == 8760
    assert list(rows.time) == [time.isoformat() for time in kept.index]
    np.testing.assert_allclose(rows.it_kw, kept, rtol=1e-12)
    assert (notes["export"]["first_weekday"], notes["export"]["leap_day"]) == ("Wednesday", "dropped")
    column = notes["tables"]["columns"][0]
    assert column["dropped_mwh"] == pytest.approx(hours["2020-02-29"].sum() / 1000)
    assert column["energy_mwh"] + column["dropped_mwh"] == pytest.approx(run["it.energy_mwh"])


@pytest.mark.parametrize(("start", "end"), [("2019-07-01", "2020-07-01"), ("2020-02-29", "2021-03-01")])
def test_8760_of_any_twelve_months_runs_from_january_to_december(site, export, start, end):
    run = site(start, end, DENVER, step="1h")
    rows, notes = export(run, "load-8760", "--8760")
    hours = stored(run, "Etc/GMT+7")
    kept = hours.drop(hours["2020-02-29"].index).sort_index(key=lambda times: times.strftime("%m%d%H"))
    assert len(rows) == 8760
    assert list(rows.time) == [time.isoformat() for time in kept.index]
    np.testing.assert_allclose(rows.it_kw, kept, rtol=1e-12)
    assert notes["export"]["first_weekday"] == kept.index[0].day_name()
    assert "no calendar year" in notes["warnings"][0]


def test_8760_of_a_year_that_starts_in_summer_time_moves_its_first_hour_to_the_end(site, export):
    run = site("2019-01-01", "2020-01-01", "Australia/Sydney", step="1h")
    rows, notes = export(run, "load-8760", "--8760")
    assert (rows.time.iloc[0], rows.time.iloc[-1]) == ("2019-01-01T00:00:00+10:00", "2019-12-31T23:00:00+10:00")
    np.testing.assert_allclose(rows.it_kw, np.roll(run.series("it_kw"), -1), rtol=1e-12)
    assert "the last row" in notes["warnings"][0]


@pytest.mark.parametrize(("resolution", "window"), [("1min", "1min"), ("0.1s", "100ms")])
def test_the_maximum_is_the_finest_that_was_stored_and_says_so(site, export, resolution, window):
    growth = {"fleet.h100.deployments": "[{date: 2018-01-01 02:00, nodes: 8}]"}
    run = site("2018-01-01", "2018-01-01 06:00", step="15min", resolution=resolution, **growth)
    rows, notes = export(run, "load-1h")
    assert rows.it_max_kw.max() == pytest.approx(run[f"peaks_kw.{window}"], rel=1e-15)
    np.testing.assert_allclose(rows.rated_kw, [32 * 3.52] * 2 + [40 * 3.52] * 4)
    windows = {column["maximum"]: column["maximum_of"] for column in notes["tables"]["columns"]}
    assert windows == {"it_max_kw": window, "rated_max_kw": "15min"}


def test_what_the_stored_steps_cannot_give_is_refused_and_leaves_nothing(site, wattyear):
    run = site("2018-03-10", "2018-03-14", DENVER, step="2h")
    before = sorted(run.folder.iterdir())
    for options, cause in [
        ("--step 1h", "finer than the stored step of 2h"),
        ("--step 3h", "no multiple of the stored step of 2h"),
        ("--step 1d", "2018-03-12T00:00:00-06:00 would start within one of the stored steps"),
        ("--step 0s", "longer than zero"),
        ("--step hourly", "--step: "),
        ("--step 2h --8760", "a row for each hour"),
    ]:
        assert cause in wattyear("export", run.folder, *options.split(), status=2).stderr
    assert sorted(run.folder.iterdir()) == before
    assert (
        "needs twelve months" in wattyear("export", site("2018-01-01", "2018-01-03").folder, "--8760", status=2).stderr
    )
    moscow = site("2011-01-01", "2012-01-01", "Europe/Moscow", jobs="~")
    assert "short of the standard year" in wattyear("export", moscow.folder, "--8760", status=2).stderr
