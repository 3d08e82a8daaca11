"""The plant at 0.1 s, and swings that aligned windows would split."""

import numpy as np
import pytest

from support.loads import restless, swings, ticking

CURVE = {0.25: 0.9, 0.5: 0.96, 1: 0.94}


def loss_kw(output_kw, rating_kw):
    """Straight between the points, down along the first line, and at the last efficiency above them."""
    losses = [load * (1 / value - 1) for load, value in CURVE.items()]
    return rating_kw * np.interp(
        output_kw / rating_kw, [0, *CURVE, 2], [2 * losses[0] - losses[1], *losses, 2 * losses[2]]
    )


def test_the_power_chain_follows_each_tick_and_its_parts_add_up(tmp_path, simulate):
    stage = {"rating_kw": 8000, "efficiency": [{"load": load, "value": value} for load, value in CURVE.items()]}
    plant = {"pdu": stage, "ups": stage, "transformer": stage, "fixed": {"lighting": 50}}
    run = simulate(ticking(tmp_path, restless(2, 18_300), facility={"plant": plant}))
    kw = run.series("it_kw")
    for part, beside_kw in (("pdu", 0), ("ups", 50), ("transformer", 0)):
        assert run["facility.by_part"][part]["energy_mwh"] == pytest.approx(loss_kw(kw, 8000).sum() / 36e6, rel=1e-5)
        kw = kw + loss_kw(kw, 8000) + beside_kw
    np.testing.assert_allclose(run.series("facility_kw"), kw, rtol=1e-12)
    parts_mwh = sum(part["energy_mwh"] for part in run["facility.by_part"].values())
    assert run["facility.energy_mwh"] == pytest.approx(run["it.energy_mwh"] + parts_mwh, rel=1e-12)


@pytest.mark.parametrize("efficiency", [0.95, [{"load": load, "value": value} for load, value in CURVE.items()]])
def test_the_resolutions_differ_only_by_what_the_bends_of_a_loss_curve_allow(tmp_path, simulate, efficiency):
    """Ticks move a minute's loss by at most half the range of the slopes x their mean deviation."""
    plant = {"base": "reference", "pdu": None, "ups": None, "transformer": None}
    plant["transformer"] = {"rating_kw": 10_000, "efficiency": efficiency}
    scenario = ticking(tmp_path, restless(7, 18_000), facility={"plant": plant})
    ticks, minutes = simulate(scenario), simulate(scenario, "--set", "step=1min", "--set", "resolution=1min")
    slopes = np.diff(loss_kw(np.linspace(0, 2, 9), 1)) * 4
    kw = ticks.series("it_kw").reshape(-1, 600)
    deviation_mwh = abs(kw - kw.mean(axis=1, keepdims=True)).sum() / 36e6
    bound_mwh = 0 if efficiency == 0.95 else np.ptp(slopes) / 2 * deviation_mwh
    assert ticks["facility.energy_mwh"] == pytest.approx(minutes["facility.energy_mwh"], rel=1e-12, abs=bound_mwh)


def test_cooling_keeps_its_minutes_value(tmp_path, simulate):
    plant = {"base": "reference", "pdu": None, "ups": None, "transformer": None}
    scenario = ticking(tmp_path, restless(3, 6000), facility={"plant": plant})
    ticks, minutes = simulate(scenario), simulate(scenario, "--set", "step=1min", "--set", "resolution=1min")
    overhead_kw = (minutes.series("facility_kw") - minutes.series("it_kw")).repeat(600)
    np.testing.assert_allclose(ticks.series("facility_kw") - ticks.series("it_kw"), overhead_kw, rtol=1e-9)


@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_long_swings_slide_over_the_minutes_at_either_resolution(tmp_path, simulate, resolution):
    run = simulate(ticking(tmp_path, restless(4, 9001), seconds=12 * 3600, step="1min", resolution=resolution))
    kw = run.series("it_kw")
    assert [run["swings_kw.15min"], run["swings_kw.1h"]] == [swings(kw, 15).max(), swings(kw, 60).max()]
