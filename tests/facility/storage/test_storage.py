"""Stores that shave and smooth."""

import numpy as np
import pytest

from support.loads import metered, restless, swings, ticking

HUMP = [1000] * 120 + [1500] * 120 + [1000] * 360
YARD = {"power_kw": 400, "energy_kwh": 1000, "efficiency": 0.95, "shave_to_kw": 1200}
RULE = {"swing_kw": 10_000, "within": "5s"}
RACKS = {"power_kw": 60_000, "energy_kwh": 500, "efficiency": 1, "smooth": RULE}
STEP = [20_000] * 600 + [80_000] * 6000


@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_two_hours_300_kw_above_the_cap_take_600_kwh_and_the_losses(tmp_path, simulate, resolution):
    run = simulate(metered(tmp_path, HUMP, storage={"yard": YARD}, grid={"contract": 1200}, resolution=resolution))
    found = [run["storage.yard"][key] for key in ("peak_kw", "deepest_kwh", "discharged_mwh", "loss_mwh", "cycles")]
    assert found == pytest.approx([300, 600 / 0.95, 0.6, 0.6 / 0.95**2 - 0.6, 0.6 / 0.95], rel=1e-6)
    assert (run["grid.peak_kw"], run["grid.contract.hours_above"], run["storage.yard.short_hours"]) == (1200, 0, 0)
    recharging = 600 / 0.95**2 / 200 * 60
    assert np.isclose(run.series("grid_kw"), 1200).sum() == 120 + int(recharging)


@pytest.mark.parametrize(
    ("change", "hours", "peak_kw", "words"),
    [({"energy_kwh": 300 / 0.95}, 1, 1500, "empty"), ({"power_kw": 200}, 2, 1300, "undersized")],
)
def test_a_store_that_falls_short_says_why(tmp_path, simulate, change, hours, peak_kw, words):
    run = simulate(metered(tmp_path, HUMP, storage={"yard": YARD | change}))
    assert [run["storage.yard.short_hours"], run["grid.peak_kw"]] == pytest.approx([hours, peak_kw])
    assert words in run.stderr


def test_what_is_billed_and_held_against_the_contract_is_the_load_after_storage(tmp_path, simulate, wattyear):
    (tmp_path / "tariff.yaml").write_text("energy: 0.1\ndemand: 31")
    facility = {"pue": 1.2, "peak_overhead_kw": 250, "contract_kw": 1500}
    yard = YARD | {"shave_to_kw": 1450, "cost": {"per_kw": 100, "per_kwh": 200}}
    run = simulate(metered(tmp_path, HUMP, storage={"yard": yard}, facility=facility, tariff="tariff.yaml"))
    lost_kwh = 600 / 0.95**2 - 600
    assert [run["cost.energy"], run["cost.demand"]] == pytest.approx([0.1 * (1.2 * 11_000 + lost_kwh), 1450 * 10 / 24])
    assert [run["facility.peak_kw"], run["facility.limits.contract.headroom_kw"]] == pytest.approx([1750, 50])
    saving = 300 * 10 / 24 - 0.1 * lost_kwh
    assert [run["storage.yard.saving"], run["storage.yard.capital_cost"]] == pytest.approx([saving, 240_000])
    assert run["storage.yard.payback_years"] == pytest.approx(240_000 / (saving * 876), rel=1e-5)
    assert f"{run['cost.total']:,.2f}" in wattyear("bill", run.folder, "--tariff", "tariff.yaml").stdout


def test_a_step_of_60_mw_becomes_six_stairs_and_draws_208_kwh(tmp_path, simulate):
    run = simulate(ticking(tmp_path, STEP, storage={"racks": RACKS}, grid={"rules": {"own": RULE}}))
    assert run["storage.racks.deepest_kwh"] == pytest.approx((50 + 40 + 30 + 20 + 10) * 1000 * 5 / 3600)
    assert [run["storage.racks.peak_kw"], run["grid.rules.own.worst"]] == pytest.approx([50_000, 10_000])
    assert run["grid.rules.own.events"] == 0
    assert run["grid.peaks_kw.100ms"] == pytest.approx(82_500)
    assert "raises the highest minute from 80000 to 82500 kW" in run.stderr
    assert run.series("storage.racks.charge_kwh")[-1] == pytest.approx(500, abs=0.01)


def test_a_full_store_cannot_take_up_a_fall_and_a_half_full_one_can(tmp_path, simulate):
    scenario = ticking(tmp_path, STEP[::-1], storage={"racks": RACKS}, grid={"rules": {"own": RULE}})
    full, half = simulate(scenario), simulate(scenario, "--set", "storage.racks.start_share=0.5")
    assert (full["grid.rules.own.events"], half["grid.rules.own.events"]) == (1, 0)
    assert "start_share: 0.5" in full.stderr


def test_a_size_without_an_answer_says_that_the_store_starts_full(tmp_path, wattyear):
    scenario = ticking(
        tmp_path, [80_000] * 100 + [20_000] * 100, storage={"racks": RACKS}, grid={"rules": {"own": RULE}}
    )
    search = ("--min", "storage.racks.energy_kwh", "--between", "100:200", "--limit", "grid.rules.own.events<=0")
    assert "at any size; start it half full" in wattyear("size", scenario, *search, status=None).stderr


def test_recharging_lifts_a_waves_troughs_at_most_a_quarter_of_the_limit_above_its_mean(tmp_path, simulate):
    """The wave's mean is 68 MW, and its crests reach 80."""
    jobs = {"list": [{"trace": "own", "nodes": 1000, "submit": "2min"}]}
    racks = RACKS | {"power_kw": 80_000, "energy_kwh": 2000, "start_share": 0.5}
    run = simulate(ticking(tmp_path, [80_000] * 48 + [20_000] * 12, seconds=1800, jobs=jobs, storage={"racks": racks}))
    assert run.series("grid_kw").reshape(-1, 60).min(axis=1).max() <= 68_000 + 2500
    assert abs(run.series("storage.racks.charge_kwh")[-600:] - 1000).max() < 30


def test_a_large_store_keeps_the_limit_from_the_past_alone_and_never_exports(tmp_path, simulate):
    racks = RACKS | {"start_share": 0.5, "efficiency": 0.9, "smooth": {"swing_kw": 500, "within": "7s"}}
    kw = restless(5, 30_000) - 2000
    first = simulate(ticking(tmp_path, kw, storage={"racks": racks})).series("grid_kw")
    other = simulate(ticking(tmp_path, [*kw[:20_000], *kw[:10_000]], storage={"racks": racks})).series("grid_kw")
    assert swings(first, 71).max() <= 500
    assert first.min() >= 0
    assert (first[:20_000] == other[:20_000]).all()


def test_a_load_that_keeps_the_limit_is_left_alone(tmp_path, simulate):
    run = simulate(ticking(tmp_path, restless(6, 6000), storage={"racks": RACKS}))
    assert (run.series("grid_kw") == run.series("it_kw")).all()


def test_a_load_that_swings_faster_than_the_span_leaves_the_charge_near_its_start(tmp_path, simulate):
    """Each second of the 2 s wave moves (60 - 10) / 2 MW, or 7 kWh, through the store."""
    racks = RACKS | {"start_share": 0.5}
    run = simulate(ticking(tmp_path, [80_000] * 10 + [20_000] * 10, seconds=900, storage={"racks": racks}))
    assert abs(run.series("storage.racks.charge_kwh")[-600:] - 250).max() < 15


def test_a_later_store_that_undoes_the_smoothing_is_named_as_the_cause(tmp_path, simulate):
    yard = {"power_kw": 30_000, "energy_kwh": 100, "efficiency": 1, "start_share": 0, "shave_to_kw": 200_000}
    storage = {"racks": RACKS | {"start_share": 0.5}, "yard": yard}
    wave = [80_000] * 10 + [20_000] * 10
    run = simulate(ticking(tmp_path, wave, seconds=60, storage=storage, grid={"rules": {"own": RULE}}))
    assert (run["grid.rules.own.events"], run["grid.rules.own.cause"]) == (1, "storage")
