"""What holds for any site, on seeded ones with unlike pools, dated fleets, as-run logs and a plant."""

import json
import random
from datetime import datetime, timedelta

import numpy as np
import pytest
import yaml

from support.program import Run
from support.sweeps import rows

START = datetime(2024, 1, 31, 20)
SECONDS = 8 * 3600


def moment(seconds):
    return (START + timedelta(seconds=seconds)).isoformat()


def random_site(seed, folder):
    draw = random.Random(seed)
    fleet = {}
    for name, gpus in zip("abc", draw.sample([4, 8, 72], draw.randint(2, 3)), strict=False):
        fleet[name] = {
            "nodes": draw.randint(3, 6),
            "gpus": gpus,
            "gpu_tdp_w": 700,
            "rated_w": 1100 * gpus,
            "idle_w": draw.randint(60, 150) * gpus,
            "boundary": "wall",
            "deployments": [{"date": moment(draw.randrange(SECONDS)), "nodes": draw.randint(1, 4)}],
            "retirements": [{"date": moment(draw.randrange(SECONDS)), "nodes": draw.randint(1, 2)}],
        }
    (folder / "trace.csv").write_text(
        "time_s,power_w\n" + "".join(f"{s},{draw.randint(700, 4000)}\n" for s in range(97))
    )
    submits = sorted(draw.randrange(-3600, SECONDS) for _ in range(40))
    records = (
        f"{moment(at)},{moment(at + draw.randrange(900))},{draw.randint(60, 7200)},{draw.choice([1, 1, 2])}\n"
        for at in submits
    )
    (folder / "log.csv").write_text("submit,start,runtime,nodes\n" + "".join(records))
    is_fine = seed % 2
    site = {
        "period": {"start": moment(draw.choice([0, 17])), "end": moment(SECONDS)},
        "resolution": "0.1s" if is_fine else "1min",
        "step": "10s" if is_fine else "1min",
        "fleet": fleet,
        "other_it": [
            {"name": "storage", "kw": draw.randint(1, 60), "start": moment(60 * draw.randrange(SECONDS // 60))}
        ],
        "traces": {"own": {"file": "trace.csv", "nodes": 1, "gpus": 4, "boundary": "wall"}},
        "jobs": {"log": {"file": "log.csv", "trace": "own"} | ({"replay": "as-run"} if seed % 3 else {})},
        "facility": {"plant": "reference", "weather": "temperate"},
        "tariff": {"energy": 0.1, "demand": 10},
    }
    if seed % 4 == 2:
        site["storage"] = {"yard": {"power_kw": 50, "energy_kwh": 80, "efficiency": 0.9, "shave_to_kw": 150}}
    (folder / "site.yaml").write_text(yaml.safe_dump(site, sort_keys=False))


@pytest.mark.parametrize("seed", range(12))
def test_a_random_site_keeps_its_bounds_and_its_sums(simulate, wattyear, tmp_path, seed):
    random_site(seed, tmp_path)
    run = simulate("site.yaml", "--workbook")
    it_kw, facility_kw = run.series("it_kw"), run.series("facility_kw")
    highest = run.series("it_max_kw") if seed % 2 else it_kw
    assert highest.max() <= run["it.ceiling_kw"] * (1 + 1e-4)  # ticks are rounded
    assert it_kw.min() >= 0
    assert (facility_kw >= it_kw).all()

    energy = run["it.energy_mwh"]
    parts = sum(pool["energy_mwh"] for pool in run["it.by_pool"].values()) + run["it.other_mwh"]
    assert parts == pytest.approx(energy, rel=1e-6)
    assert sum(month["energy_mwh"] for month in run["tables.monthly"]) == pytest.approx(energy)
    assert sum(month["energy_mwh"] for month in run["tables.facility_monthly"]) == pytest.approx(
        run["facility.energy_mwh"]
    )
    assert run["cost.energy"] + run["cost.demand"] == pytest.approx(run["cost.total"])
    gpu_hours = sum(pool["nameplate_mwh"] for pool in run["it.by_pool"].values()) * 1e6 / 1100
    assert run["utilization.mean"] == pytest.approx(run["busy.gpu_hours"] / gpu_hours)

    wattyear("export", run.folder, "--step", "15min")
    exported = rows(run.folder / "load-15min.csv")
    for column, figure in (("it_kw", "it.energy_mwh"), ("facility_kw", "facility.energy_mwh")):
        kwh = np.dot([float(row[column]) for row in exported], [float(row["hours"]) for row in exported])
        assert kwh / 1000 == pytest.approx(run[figure], rel=1e-4)
    plan = Run(json.loads(wattyear("workbook", run.folder, "--json").stdout), tmp_path, "")
    for figure in ("it.energy_mwh", "it.peak_kw", "it.nameplate_mwh", "facility.energy_mwh"):
        assert plan[figure] == pytest.approx(run[figure], rel=1e-6), figure
    # A minute that straddles two months is billed in both at its mean.
    assert plan["cost.total"] == pytest.approx(run["cost.total"], rel=1e-5)
    page = (run.folder / "report.html").read_bytes()
    wattyear("report", run.folder)
    assert (run.folder / "report.html").read_bytes() == page
