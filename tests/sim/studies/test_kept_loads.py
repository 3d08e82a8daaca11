"""Studies of what comes after the load, which simulate that load once."""

import json

import pandas as pd
import pytest

from support.loads import metered, restless, ticking

RULE = {"swing_kw": 10_000, "within": "5s"}
RACKS = {"power_kw": 60_000, "energy_kwh": 500, "efficiency": 1, "smooth": RULE}


@pytest.mark.parametrize(("key", "least"), [("energy_kwh", 750 / 3.6), ("power_kw", 50_000)])
def test_size_finds_the_store_that_a_step_of_60_mw_needs(tmp_path, wattyear, key, least):
    step = [20_000] * 600 + [80_000] * 1200
    scenario = ticking(tmp_path, step, storage={"racks": RACKS}, grid={"rules": {"own": RULE}})
    done = wattyear("size", scenario, "--min", f"storage.racks.{key}", "--limit", "grid.rules.own.events<=0", "--json")
    assert least <= json.loads(done.stdout)["value"] <= least * 1.001


def test_size_finds_the_store_that_shaves_two_hours(tmp_path, wattyear):
    yard = {"power_kw": 400, "energy_kwh": 100, "efficiency": 0.95, "shave_to_kw": 1200}
    scenario = metered(tmp_path, [1000, 1500, 1500, 1000], "1h", storage={"yard": yard})
    done = wattyear("size", scenario, "--min", "storage.yard.energy_kwh", "--limit", "grid.peak_kw<=1200", "--json")
    assert json.loads(done.stdout)["value"] == 631.6


def runs_with_and_without_sharing(tmp_path, wattyear, *arguments):
    """A sweep that keeps its series shares no load."""
    wattyear("sweep", *arguments, "--out", "shared", "--threads", 2)
    wattyear("sweep", *arguments, "--out", "apart", "--keep-series")
    return [(tmp_path / folder / "runs.csv").read_text() for folder in ("shared", "apart")]


def test_runs_that_share_their_ticks_have_the_bits_of_separate_ones(tmp_path, wattyear):
    storage = {
        "racks": RACKS | {"start_share": 0.5, "smooth": {"swing_kw": 900, "within": "5s"}},
        "yard": {"power_kw": 500, "energy_kwh": 200, "efficiency": 0.9, "cut_bill": "foresight"},
    }
    rules = {"a": "ieso", "b": "caiso", "c": {"rms_kw": 100, "band_hz": [0.1, 5]}}
    later = {"storage": storage, "grid": {"rules": rules}, "tariff": {"energy": 0.1, "demand": 10}}
    scenario = ticking(tmp_path, restless(1, 9001), 5 * 3600, step="1min", facility={"plant": "reference"}, **later)
    varied = ["--vary", "storage.racks.energy_kwh=5,500", "--vary", "facility.plant.ups.redundancy=N,2N"]
    shared, apart = runs_with_and_without_sharing(tmp_path, wattyear, scenario, *varied)
    assert shared == apart


@pytest.mark.parametrize(
    ("settings", "varied"),
    [
        (["scheduler={power_budget_kw: 6000, power_at: meter}"], "facility.plant.ups.redundancy=N,2N"),
        (
            ["tariff.energy=[{rate: 1, from: '02:00', to: '04:00'}, 2]", "jobs.defer={signal: prices, up_to: 3h}"],
            "tariff.energy.0.rate=1,3",
        ),
    ],
)
def test_a_later_key_that_the_scheduler_follows_gets_a_load_of_its_own(tmp_path, wattyear, settings, varied):
    sets = [word for setting in ["period.end=2018-01-01T06:00", *settings] for word in ("--set", setting)]
    shared, apart = runs_with_and_without_sharing(tmp_path, wattyear, "campus", *sets, "--vary", varied)
    assert shared == apart
    assert pd.read_csv(tmp_path / "shared" / "runs.csv")["it.energy_mwh"].nunique() == 2
