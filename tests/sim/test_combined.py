"""What holds for any site, on seeded ones that combine tenants, failures, caps, budgets, storage and rules."""

import random

import numpy as np
import pandas as pd
import pytest

from support.loads import START, swings, write_scenario, write_series

HOURS = 10
HELD = ("useful", "lost", "checkpoint", "restart")


def moment(minutes):
    return (START + pd.Timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M")


def some(draw, **keys):
    return {key: value for key, value in keys.items() if draw.random() < 0.6}


def random_pool(draw):
    pool = {"nodes": draw.randint(8, 20), "gpus": 4, "gpu_tdp_w": 700, "gpu_idle_w": 70, "rated_w": 4000}
    pool |= {"idle_w": 800, "rest_w": 520, "boundary": "wall"}
    return pool | some(
        draw,
        speed=draw.choice([0.7, 2.2]),
        failures={"per_1000_node_days": draw.choice([300, 3000]), "repair": draw.choice(["0s", "20min", "3h"])},
        gpu_limits=some(draw, cap_w=draw.randint(450, 690), floor_w=draw.randint(100, 350)) or None,
        deployments=[{"date": moment(draw.randrange(HOURS * 60)), "nodes": 3}],
        retirements=[{"date": moment(draw.randrange(HOURS * 60)), "nodes": 2}],
    )


def random_tenant(draw):
    jobs = [
        {"submit": f"{draw.randrange(HOURS * 3600)}s", "nodes": draw.choice([0.5, 1, 2, 6])}
        | {"runtime": f"{draw.randint(30, 14_000)}s", "trace": draw.choice(["slow", "fast"])}
        for _ in range(draw.randint(5, 25))
    ]
    saves = {"every": f"{draw.randint(200, 3000)}s", "takes": f"{draw.randint(0, 90)}s"}
    return {"list": jobs} | some(
        draw,
        priority=draw.randint(0, 3),
        preemptible=True,
        quota_gpus=draw.randint(24, 60),
        checkpoint=saves | some(draw, restart=f"{draw.randint(1, 300)}s", node_w=draw.randint(800, 2000)),
        defer={"signal": "prices", "up_to": "3h"},
    )


def random_budget(draw, nodes):
    start = draw.randrange(HOURS * 50)
    window = {"kw": nodes * draw.uniform(1.6, 2.5), "start": moment(start), "end": moment(start + 97)}
    steps = draw.choice([["hold"], ["cap"], ["pause"], ["cap", "pause"]])
    return {
        "power_budget_kw": nodes * draw.uniform(2.5, 4),
        "power_rule": draw.choice(["peak", "mean"]),
        "power_steps": steps,
        "power_windows": [window | some(draw, notice="10min")],
    } | ({"lowest_cap_w": 360} if "cap" in steps else {})


def random_store(draw, nodes, task):
    ratings = {"power_kw": nodes * draw.uniform(0.1, 2), "energy_kwh": nodes * draw.choice([0.002, 0.3, 3])}
    return ratings | {"efficiency": draw.uniform(0.8, 1), "start_share": draw.choice([0, 0.5, 1])} | task


def random_site(seed, folder):
    draw = random.Random(seed)
    fleet = {name: random_pool(draw) for name in "ab"[: draw.randint(1, 2)]}
    nodes = sum(pool["nodes"] for pool in fleet.values())
    smooth = {"swing_kw": nodes / 4, "within": "2min"}
    tasks = [{"smooth": smooth}, {"shave_to_kw": nodes * 2.2}, {"cut_bill": draw.choice(["rule", "foresight"])}]
    prices = write_series(folder / "prices.csv", [draw.uniform(-0.02, 0.2) for _ in range(24)], "1h", "USD/kWh")
    site = {
        "seed": seed,
        "period": {"start": moment(0), "end": moment(HOURS * 60)},
        "fleet": fleet,
        "other_it": [{"name": "network", "kw": 2}],
        "traces": {
            "slow": {"pretraining": {"step": "47s", "compute": 0.95, "startup": "2min"}},
            "fast": {"pretraining": {"step": "3s", "compute": 0.7, "jitter": 0.1}},
        },
        "tenants": {name: random_tenant(draw) for name in ("lab", "cloud", "batch")[: draw.randint(1, 3)]},
        "scheduler": {"policy": draw.choice(["fifo", "easy", "sjf", "conservative"])}
        | some(draw, queues="per-pool")
        | (random_budget(draw, nodes) if seed % 4 else {}),
        "storage": {f"s{i}": random_store(draw, nodes, task) for i, task in enumerate(draw.sample(tasks, 2))},
        "grid": {"contract": nodes * 2.5, "rules": {"own": smooth}},
        "tariff": {"prices": prices, "demand": {"rate": 12, "contract_share": 0.85}, "fixed": 100},
    }
    if seed % 3:
        site["facility"] = {"plant": "reference", "weather": "temperate"}
    if seed % 3 == 1 and seed % 4:
        site["scheduler"]["power_at"] = "meter"
    return site


def total(parts, figure):
    return sum(part[figure] for part in parts.values())


def check_jobs(run):
    jobs, work, it = run["jobs"], run["work"], run["it"]
    assert jobs["submitted"] == sum(jobs[state] for state in ("finished", "running", "waiting", "rejected"))
    assert sum(work[f"{kind}_gpu_hours"] for kind in HELD) == pytest.approx(run["busy.gpu_hours"], rel=1e-9)
    for figure in ("submitted", "finished", "interruptions", "preemptions"):
        assert total(jobs["by_tenant"], figure) == jobs[figure]
    for figure in (f"{kind}_gpu_hours" for kind in (*HELD, "done")):
        assert total(work["by_tenant"], figure) == pytest.approx(work[figure], rel=1e-9)
    assert jobs["interruptions"] <= run.summary.get("failures", {"count": 0})["count"]
    parts_mwh = total(it["by_tenant"], "energy_mwh") + it["idle_mwh"] + it["other_mwh"]
    assert parts_mwh == pytest.approx(it["energy_mwh"], rel=1e-9)
    assert total(run["cost.by_tenant"], "total") <= run["cost.total"] * (1 + 1e-9)
    rows = pd.read_csv(run.folder / "jobs.csv", comment="#")
    assert len(rows) == jobs["submitted"]
    assert (rows.attempts - 1).clip(lower=0).sum() <= jobs["interruptions"] + jobs["preemptions"]


def check_budget(run, scheduler):
    """Under the peak rule the constant budget holds, wherever the idle fleet fits under it."""
    if scheduler.get("power_rule") == "peak" and "power_at" not in scheduler:
        assert run.series("it_kw").max() <= scheduler["power_budget_kw"] * (1 + 1e-4)  # ticks are rounded


def check_meter(run, site, samples_a_minute):
    before = "facility" if "facility" in site else "it"
    kw, hours = run.series("grid_kw"), 1 / 60 / samples_a_minute
    added_mwh = total(run["storage"], "loss_mwh")
    for name, store in site["storage"].items():
        charge = run.series(f"storage.{name}.charge_kwh")
        change_kwh = charge[-1] - store["start_share"] * store["energy_kwh"]
        added_mwh += change_kwh / 1000
        assert 0 <= charge.min() <= charge.max() <= store["energy_kwh"]
        assert run["storage"][name]["peak_kw"] <= store["power_kw"]
        assert "cut_bill" not in store or change_kwh > -1e-6
    assert run["grid.energy_mwh"] == pytest.approx(run[before]["energy_mwh"] + added_mwh, rel=1e-9)
    assert kw.sum() * hours / 1000 == pytest.approx(run["grid.energy_mwh"], rel=1e-4)  # ticks are rounded
    assert kw.min() >= 0
    windows, rule = swings(kw, 2 * samples_a_minute), run["grid.rules.own"]
    assert rule["worst"] == pytest.approx(windows.max(), rel=1e-9)
    assert rule["events"] == (np.diff((windows > rule["limit"]).astype(int), prepend=0) == 1).sum()
    last = run["storage.s1"]
    assert "smooth" not in site["storage"]["s1"] or last["short_hours"] or not rule["events"]
    assert sum(run["cost"][part] for part in ("energy", "demand", "fixed")) == pytest.approx(run["cost.total"])


@pytest.mark.parametrize("seed", range(6))
def test_a_random_site_keeps_every_identity_at_both_resolutions(simulate, tmp_path, seed):
    site = random_site(seed, tmp_path)
    scenario = write_scenario(tmp_path, site)
    minutes = simulate(scenario, "--jobs-csv", "--threads", 1)
    ticks = simulate(scenario, "--jobs-csv", "--set", "resolution=0.1s", "--set", "step=0.1s")
    for run, samples_a_minute in ((minutes, 1), (ticks, 600)):
        check_jobs(run)
        check_budget(run, site["scheduler"])
        check_meter(run, site, samples_a_minute)
    assert (minutes.folder / "jobs.csv").read_text() == (ticks.folder / "jobs.csv").read_text()
    assert ticks["it.energy_mwh"] == pytest.approx(minutes["it.energy_mwh"], rel=1e-9)
    means = ticks.series("it_kw").reshape(-1, 600).mean(axis=1)
    np.testing.assert_allclose(means, minutes.series("it_kw"), rtol=1e-4)
