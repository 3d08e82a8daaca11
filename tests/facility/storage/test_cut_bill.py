"""Stores that cut the bill, against a linear program."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linprog

from support.loads import START, metered, write_series

YARD = {"power_kw": 400, "energy_kwh": 1200, "efficiency": 0.93}
ON_PEAK = {"days": "weekdays", "from": "14:00", "to": "20:00"}
TIME_OF_USE = {"energy": [{"rate": 0.16} | ON_PEAK, {"rate": 0.06}], "demand": [{"rate": 15}], "demand_window": "1h"}


def daily(seed, days, mean, swing):
    """Hours with a daily wave, and noise that lingers."""
    noise = pd.Series(np.random.default_rng(seed).normal(size=days * 24)).ewm(alpha=0.3).mean().values
    return mean + swing * (np.sin((np.arange(days * 24) - 10) * np.pi / 12) + 2 * noise)


def best_saving(kw, prices, charges, yard):
    """Of hourly loads. Each charge is a rate and the hours whose peak it bills."""
    count, efficiency, start = len(kw), yard["efficiency"], yard["energy_kwh"] * yard.get("start_share", 1)
    one, none = sparse.identity(count, format="csr"), sparse.csr_matrix((count, count))
    no_peaks = sparse.csr_matrix((count, len(charges)))
    balance = sparse.hstack([-efficiency * one, one / efficiency, one - sparse.eye(count, k=-1), no_peaks])
    above, room = [sparse.hstack([-one, one, none, no_peaks])], [kw]
    for index, (_, hours) in enumerate(charges):
        peak = sparse.csr_matrix(np.tile(np.arange(len(charges)) == index, (count, 1)) * -1.0)
        above.append(sparse.hstack([one, -one, none, peak]).tocsr()[hours])
        room.append(-kw[hours])
    bounds = [(0, yard["power_kw"])] * (2 * count) + [(0, yard["energy_kwh"])] * (count - 1)
    bounds += [(start, yard["energy_kwh"])] + [(0, None)] * len(charges)
    costs = np.concatenate([prices, -prices, np.zeros(count), [rate for rate, _ in charges]])
    best = linprog(costs, sparse.vstack(above), np.concatenate(room), balance, np.eye(1, count)[0] * start, bounds)
    return sum(rate * kw[hours].max() for rate, hours in charges) - best.fun


def time_of_use(count, on_peak_rate=0):
    times = pd.date_range(START, periods=count, freq="1h")
    on_peak = (times.weekday < 5) & (times.hour >= 14) & (times.hour < 20)
    months = [(times.month == month, times[times.month == month]) for month in times.month.unique()]
    shares = [(hours, len(own) / 24 / own[0].days_in_month) for hours, own in months]
    charges = [(15 * share, hours) for hours, share in shares]
    charges += [(on_peak_rate * share, hours & on_peak) for hours, share in shares if on_peak_rate]
    return np.where(on_peak, 0.16, 0.06), charges


@pytest.mark.parametrize(
    ("seed", "swing", "on_peak_rate", "change"),
    [(1, 300, 0, {}), (2, 20, 0, {"start_share": 0.3}), (3, 200, 9, {}), (4, 300, 0, {"energy_kwh": 12_000})],
)
def test_foresight_gets_the_linear_programs_saving_under_time_of_use_and_demand(
    tmp_path, simulate, seed, swing, on_peak_rate, change
):
    kw, yard = daily(seed, 45, 2000, swing), YARD | change
    tariff = TIME_OF_USE | {"demand": [{"rate": 15}, {"rate": on_peak_rate} | ON_PEAK]}
    run = simulate(metered(tmp_path, kw, "1h", tariff=tariff, storage={"yard": yard | {"cut_bill": "foresight"}}))
    found = run["storage.yard"]
    assert 0.98 < found["saving"] / best_saving(kw, *time_of_use(len(kw), on_peak_rate), yard) < 1 + 1e-5
    assert found["saving"] == pytest.approx(found["foresight_saving"])
    assert 0 < found["rule_saving"] < found["saving"]
    assert found["change_mwh"] > -1e-9


@pytest.mark.parametrize("mean_kw", [2000, 300])
def test_foresight_gets_the_linear_programs_saving_under_hourly_prices(tmp_path, simulate, mean_kw):
    kw, prices = daily(5, 40, mean_kw, 50), daily(6, 40, 0.05, 0.022)
    tariff = {"prices": write_series(tmp_path / "prices.csv", prices, "1h", "USD/kWh")}
    run = simulate(metered(tmp_path, kw, "1h", tariff=tariff, storage={"yard": YARD | {"cut_bill": "foresight"}}))
    assert 0.98 < run["storage.yard.saving"] / best_saving(kw, prices, [], YARD) < 1 + 1e-5
    assert run["storage.yard.rule_saving"] > run["storage.yard.saving"] / 2
    assert run.series("grid_kw").min() >= 0


@pytest.mark.parametrize(("resolution", "days"), [("1min", 40), ("0.1s", 4)])
def test_the_rule_never_looks_ahead_and_ends_no_emptier(tmp_path, simulate, resolution, days):
    def run(seed):
        kw, prices, cut = daily(7, days, 2000, 300), daily(8, days, 0.05, 0.02), days * 15
        kw[cut:], prices[cut:] = daily(seed, days, 2500, 300)[cut:], daily(seed, days, 0.09, 0.04)[cut:]
        tariff = TIME_OF_USE | {"prices": write_series(tmp_path / "prices.csv", prices, "1h", "USD/kWh")}
        storage = {"yard": YARD | {"cut_bill": "rule"}}
        return simulate(metered(tmp_path, kw, "1h", tariff=tariff, storage=storage, resolution=resolution))

    first, other, minutes = run(9), run(10), days * 15 * 60
    assert (first.series("grid_kw")[:minutes] == other.series("grid_kw")[:minutes]).all()
    assert (first.series("grid_kw")[:minutes] != first.series("it_kw")[:minutes]).any()
    assert first["storage.yard.change_mwh"] > -1e-9
    assert first["storage.yard.saving"] == pytest.approx(first["storage.yard.rule_saving"], rel=1e-3)


def test_a_rule_that_loses_money_says_so(tmp_path, simulate):
    """It empties the store into a rising load, and must then recharge it on top of the peak."""
    storage = {"yard": YARD | {"cut_bill": "rule"}}
    run = simulate(metered(tmp_path, range(1000, 3400, 50), "1h", tariff=TIME_OF_USE, storage=storage))
    assert run["storage.yard.saving"] < 0 < run["storage.yard.foresight_saving"]
    assert "loses money by rule" in run.stderr


def test_foresight_saves_the_same_at_either_resolution(tmp_path, simulate):
    storage = {"yard": YARD | {"cut_bill": "foresight"}}
    scenario = metered(tmp_path, daily(11, 4, 2000, 300), "1h", tariff=TIME_OF_USE, storage=storage)
    minutes, ticks = simulate(scenario), simulate(scenario, "--set", "resolution=0.1s")
    assert ticks["storage.yard.saving"] == pytest.approx(minutes["storage.yard.saving"], rel=1e-6)
    assert ticks["storage.yard.saving"] > 0
