"""Tenants that wait for cheap or clean hours."""

import numpy as np
import pytest

from support.cases import DAY, HOUR, MINUTE, job_rows
from support.sites import GPUS, write_hourly, write_site


def starts(run, tenant="jobs"):
    return [row["start"] for _, row in sorted(job_rows(run, tenant).items())]


def test_a_job_waits_for_the_first_of_the_cheapest_hours_and_its_wait_counts(simulate, tmp_path):
    job = {"trace": "t", "nodes": 1, "runtime": "2h", "limit": "2h"}
    batch = {"list": [job | {"submit": "3h"}, job | {"submit": "17.5h"}], "defer": {"signal": "prices", "up_to": "12h"}}
    tariff = {"energy": [{"rate": 0.19, "from": "16:00", "to": "21:00"}, {"rate": 0.08}]}
    run = simulate(write_site(tmp_path, jobs=None, tenants={"batch": batch}, tariff=tariff), "--jobs-csv")
    assert starts(run, "batch") == [3 * HOUR, 21 * HOUR]
    assert (run["jobs.deferred"], run["jobs.max_wait_h"], run["listed.batch_2.end_h"]) == (1, 3.5, 23)
    assert run["listed.batch_1.end"] == "2018-01-01T05:00:00Z"
    assert "perfect forecast" in run.stderr


@pytest.mark.parametrize("signal", ["emissions", "signal.csv"])
def test_each_job_joins_at_the_time_that_trying_every_one_finds(simulate, tmp_path, signal):
    random = np.random.default_rng(len(signal))
    hourly = 100 * random.integers(1, 5, 48)
    file = write_hourly(tmp_path / "signal.csv", hourly, "kg/MWh")
    times = np.column_stack([random.integers(0, 48 * 4, 300) * 15, random.integers(1, 20, 300) * 15]).tolist()
    jobs = [
        {"trace": "t", "nodes": 1, "submit": f"{at}min", "runtime": "1min", "limit": f"{limit}min"}
        for at, limit in times
    ]
    keys = {"jobs": {"list": jobs, "defer": {"signal": signal, "up_to": "390min"}}, "emissions": {"series": file}}
    run = simulate(write_site(tmp_path, GPUS | {"nodes": 300}, end="2018-01-03", **keys), "--jobs-csv")

    by_minute = hourly.repeat(60)
    expected = []
    for at, limit in times:
        choices = [at, *range(at // 60 * 60 + 60, min(at + 390, 2 * DAY // MINUTE - 1) + 1, 60)]
        expected.append(MINUTE * min(choices, key=lambda start, limit=limit: by_minute[start : start + limit].mean()))
    assert starts(run) == expected
    assert run["jobs.deferred"] == sum(start > MINUTE * at for start, (at, _) in zip(expected, times, strict=True))


def test_a_job_that_a_fast_pool_ends_before_the_dear_hours_does_not_wait(simulate, tmp_path):
    job = {"trace": "t", "nodes": 1, "submit": "15h", "runtime": "2h", "limit": "2h"}
    jobs = {"list": [job | {"pool": "fast"}, job], "defer": {"signal": "prices", "up_to": "12h"}}
    tariff = {"energy": [{"rate": 0.19, "from": "16:00", "to": "21:00"}, {"rate": 0.08}]}
    fleet = {"slow": GPUS, "fast": GPUS | {"speed": 2}}
    assert starts(simulate(write_site(tmp_path, fleet=fleet, jobs=jobs, tariff=tariff), "--jobs-csv")) == [
        15 * HOUR,
        21 * HOUR,
    ]
