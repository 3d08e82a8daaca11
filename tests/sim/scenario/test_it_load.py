"""A measured series in place of a fleet and its jobs."""

import numpy as np
import pandas as pd
import pytest

from support.cases import settings


@pytest.fixture
def meter(tmp_path):
    """Writes the readings and a scenario that has only them, and returns the scenario's name."""

    def write(kw, every="15min", more=""):
        times = pd.date_range("2024-03-01", periods=len(kw), freq=every, tz="UTC")
        pd.DataFrame({"time": times, "kw": kw}).to_csv(tmp_path / "it.csv", index=False)
        (tmp_path / "site.yaml").write_text(f"it_load: it.csv\n{more}")
        return "site.yaml"

    return write


def test_the_readings_are_the_load_over_their_own_span_and_feed_the_bill(simulate, meter):
    kw = [100.5, 300, 0, 199.5]
    run = simulate(meter(kw, more="facility: {pue: 1.5}\ntariff: {energy: 0.1}\n"))
    assert (run["period.start"], run["period.end"]) == ("2024-03-01T00:00:00Z", "2024-03-01T01:00:00Z")
    assert run.series("it_kw") == pytest.approx(np.repeat(kw, 15), rel=1e-12)
    assert run["cost.total"] == pytest.approx(150 * 1.5 * 0.1)
    assert not {"jobs", "fleet", "utilization", "busy"} & set(run.summary)
    assert "capacity_factor" not in run["it"]
    assert simulate("site.yaml", *settings(rated_it_kw=600))["it.capacity_factor"] == pytest.approx(0.25)


def test_the_terminal_calls_the_load_measured(wattyear, meter):
    shown = wattyear("run", meter([100, 300])).stdout
    assert "Measured\nIT energy" in shown


def test_a_plant_draws_the_same_as_under_the_run_whose_load_is_replayed(simulate, meter):
    day = settings(period="{start: 2024-03-01, end: 2024-03-02}")
    run = simulate("campus", *day, *settings(fleet__h100__nodes=100))
    again = simulate(
        meter(run.series("it_kw"), "1min", "base: campus\n"), *day, *settings(rated_it_kw=run["it.rated_kw"])
    )
    assert again.series("facility_kw") == pytest.approx(run.series("facility_kw"), rel=1e-9)


def test_fast_readings_keep_their_ticks(simulate, meter):
    kw = np.tile([1000.0] * 30 + [250.0] * 10, 45)
    run = simulate(meter(kw, "100ms", "resolution: 0.1s\nstep: 0.1s\n"))
    assert run.series("it_kw") == pytest.approx(kw, rel=1e-6)
    assert (run["swings_kw.10s"], run["it.peak_kw"]) == pytest.approx((750, 812.5))


def test_a_gap_is_refused_unless_it_is_to_be_filled(wattyear, simulate, meter):
    site = meter([100, 100, np.nan, 300, 300])
    assert "no value for 2024-03-01T00:30:00Z" in wattyear("run", site, status=2).stderr
    assert simulate(site, *settings(it_load__fill="linear"))["it.mean_kw"] == pytest.approx(200)


@pytest.mark.parametrize(
    ("kw", "more", "message"),
    [
        ([1, -5, 1], "", "reads -5 kW at 2024-03-01T00:15:00Z"),
        ([1, 1], "jobs: {per_day: 5}", "site.yaml:2: it_load is all the IT load"),
        ([1, 1], "fleet: {}", "exclude each other"),
        ([1, 1], "period: {end: 2024-03-02}", "give a file that covers it"),
    ],
)
def test_what_cannot_be_meant_is_refused(wattyear, meter, kw, more, message):
    assert message in wattyear("run", meter(kw, more=more), status=2).stderr
