"""Each policy against published schedules, against a naive scheduler on seeded cases, and against its promises."""

import csv
import itertools
import random
from collections import Counter, namedtuple

import numpy as np
import pytest

from support.cases import HOUR, MINUTE, SECOND, Case, Job, Pool, Trace, flat, job_rows, settings, stamp
from support.plain.scheduler import PlainScheduler
from support.plain_load import PlainLoad, means
from support.program import ROOT, simulate_into

POLICIES = ["fifo", "easy", "sjf", "conservative"]
# What each kind of case has beyond one constant pool and jobs that keep their limits.
KINDS = [
    "",
    "overruns shallow",
    "warmup pools",
    "pools ties",
    "changes",
    "changes pools ties overruns",
    "budget",
    "budget pools changes",
    "budget mean warmup shallow",
    "windows",
    "budget windows pools ties changes overruns",
]
SEEDS = range(2)
LENGTH, GRID = HOUR, 30 * SECOND
# Their powers for each GPU are whole multiples of 1/8 W, so the plain sums are exact. The last is below idle.
TRACES = [Trace("hot", np.array([3600, 2000] * 5)), flat("mild", 1600), flat("cold", 320)]


def random_case(policy, kind, seed):
    rng = random.Random(f"{kind} {seed}")

    def time(least, most):
        """Mostly on a coarse grid, so that events often coincide."""
        return rng.randrange(least, most, GRID) + rng.choice([0] * 6 + [1, 7])

    pools = [Pool("first", 8)]
    if "pools" in kind:
        pools = [Pool("first", 4), Pool("second", 3, 8, 800, 8000), Pool("third", 2, 2, 240)]
    for pool in pools if "changes" in kind else []:
        pool.waves = [(time(GRID, LENGTH), rng.randint(1, 3)), (time(LENGTH // 2, 2 * LENGTH), -1)]
        pool.maintenance = [(at, at + time(GRID, 8 * MINUTE), 1) for at in (time(0, LENGTH) for _ in range(3))]

    warmup, jobs = 10 * MINUTE * ("warmup" in kind), []
    for _ in range(50):
        runtime = time(GRID, rng.choice([3, 12]) * MINUTE)
        limit = rng.choice([runtime, runtime + GRID, 3 * runtime] + [runtime // 2] * ("overruns" in kind))
        tie = rng.choice([None, None, *pools]) if "ties" in kind else None
        nodes = rng.choice([0.25, 0.5, 1, 1, 1, 2, 2, 3, 4, 4, 7, 9])
        jobs.append(Job(time(-warmup, LENGTH), runtime, nodes, rng.choice(TRACES), limit, tie))

    keys = {"policy": policy, "power_rule": "mean" if "mean" in kind else "peak"}
    if "shallow" in kind:
        keys["backfill_depth"] = rng.randint(1, 3)
    if "budget" in kind:
        keys["power_budget_kw"] = rng.randint(12, 20)
    if "windows" in kind:
        spans = [(at, at + time(GRID, 15 * MINUTE)) for at in (time(0, LENGTH) for _ in range(4))]
        keys["power_windows"] = [{"start": stamp(a), "end": stamp(b), "kw": rng.randint(3, 25)} for a, b in spans]
    return Case(LENGTH, pools, jobs, warmup, keys)


Trial = namedtuple("Trial", "kind case naive run rows plain")


def try_case(folder, policy, kind, seed):
    case = random_case(policy, kind, seed)
    run = simulate_into(folder / "out", case.write(folder), "--jobs-csv", "--threads", 1)
    naive, pools = PlainScheduler(case), {pool.name: pool for pool in case.pools}
    rows = {case.jobs[number - 1]: row for number, row in job_rows(run).items()}
    starts = [(job, row["start"], pools[row["pool"]]) for job, row in rows.items() if row["pool"]]
    starts += [(job, *start) for job, start in naive.starts.items() if job.submit < 0]  # which jobs.csv leaves out
    return Trial(kind, case, naive, run, rows, PlainLoad(case, starts))


def assert_same_schedule(trial):
    expected = {}
    for job in (job for job in trial.case.jobs if job.submit >= 0):
        if job in trial.naive.starts:
            start, pool = trial.naive.starts[job]
            end = start + job.runtime
            expected[job] = (
                (start, end, "finished", pool.name) if end <= LENGTH else (start, None, "running", pool.name)
            )
        else:
            expected[job] = None, None, "rejected" if job in trial.naive.rejected else "waiting", ""
    assert {job: (row["start"], row["end"], row["state"], row["pool"]) for job, row in trial.rows.items()} == expected


def assert_promises_are_kept(trial):
    """From the program's own starts."""
    assert all(row["start"] is None or row["start"] >= job.submit for job, row in trial.rows.items())
    excess = sum(
        np.maximum(trial.plain.busy_gpus[pool.name] - trial.plain.in_service[pool.name] * pool.gpus, 0)
        for pool in trial.case.pools
    )
    assert not excess.any() or {"overruns", "changes"} <= set(trial.kind.split())
    assert trial.run["fleet.overbooked_peak_gpus"] == excess.max()
    assert trial.run["fleet.overbooked_hours"] == pytest.approx(np.count_nonzero(excess) / HOUR)
    if "overruns" not in trial.kind:
        for job, promised in trial.naive.promises.items():
            if job in trial.rows and promised < LENGTH:
                assert trial.rows[job]["start"] <= promised, "a job started after its first reservation"
    if "budget" in trial.kind and "mean" not in trial.kind and "windows" not in trial.kind:
        assert trial.plain.kw.max() <= trial.case.scheduler["power_budget_kw"] + 1e-9


def assert_job_figures(trial):
    run, states = trial.run, Counter(row["state"] for row in trial.rows.values())
    left_queue = {job: LENGTH if row["start"] is None else row["start"] for job, row in trial.rows.items()}
    waits = np.array([left_queue[job] - job.submit for job in trial.rows if job not in trial.naive.rejected]) / HOUR
    expected = {state: states[state] for state in ("finished", "running", "waiting", "rejected")} | {
        "submitted": len(trial.rows),
        "per_day": 24 * len(trial.rows),
        "node_hours": sum(float(row["nodes"]) * job.runtime for job, row in trial.rows.items()) / HOUR,
        "gpu_hours": sum(int(row["gpus"]) * job.runtime for job, row in trial.rows.items()) / HOUR,
        "queued_share": np.mean(waits > 0),
        "mean_wait_h": waits.mean(),
        "mean_wait_queued_h": waits[waits > 0].mean(),
        "max_wait_h": waits.max(),
    }
    assert {name: run["jobs"][name] for name in expected} == pytest.approx(expected)
    assert run["jobs.p95_wait_h"] == pytest.approx(np.quantile(waits, 0.95, method="inverted_cdf"), rel=1e-3)

    queue = np.zeros(LENGTH)
    for job in set(trial.case.jobs) - trial.naive.rejected:
        left = trial.naive.starts[job][0] if job in trial.naive.starts else LENGTH
        queue[max(job.submit, 0) : max(left, 0)] += 1
    np.testing.assert_allclose(run.series("waiting_jobs"), means(queue, MINUTE), atol=1e-9)
    np.testing.assert_allclose(run.series("it_kw"), means(trial.plain.kw, MINUTE), rtol=1e-6)


def assert_budget_figures(trial):
    if "budget" not in trial.kind and "windows" not in trial.kind:
        assert "power_budget" not in trial.run.summary
        return
    edges = sorted({0, LENGTH} | {at for window in trial.naive.windows for at in window[:2] if at < LENGTH})
    budget_kw = np.repeat([trial.naive.budget_kw(at) for at in edges[:-1]], np.diff(edges))
    excess_kw = np.maximum(means(trial.plain.kw - budget_kw, MINUTE).round(9), 0)
    expected = {
        "bound_hours": trial.naive.bound_ticks / HOUR,
        "excess_hours": np.count_nonzero(excess_kw) / 60,
        "excess_peak_kw": excess_kw.max(),
        "excess_mwh": excess_kw.sum() / 60 / 1000,
    }
    assert {name: trial.run["power_budget"][name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("policy", "kind", "seed"), itertools.product(POLICIES, KINDS, SEEDS))
def test_a_policy_equals_the_naive_scheduler_and_keeps_its_promises(tmp_path, policy, kind, seed):
    trial = try_case(tmp_path, policy, kind, seed)
    assert_same_schedule(trial)
    assert_promises_are_kept(trial)
    assert_job_figures(trial)
    assert_budget_figures(trial)


@pytest.mark.parametrize("policy", ["fifo", "easy"])
def test_all_8032_starts_equal_those_of_other_simulators(simulate, tmp_path, policy):
    folder, trace = ROOT / "tests" / "cases" / "scheduler", flat("any", 2000)
    records = np.loadtxt(folder / "one_day.swf", comments=";", dtype=int).tolist()
    jobs = [Job(r[1] * SECOND, r[3] * SECOND, r[4], trace, r[8] * SECOND) for r in records]
    with open(folder / "one_day_starts.csv") as file:
        expected = {int(row["id"]): int(row[f"{policy}_start_s"]) * SECOND for row in csv.DictReader(file)}
    scenario = Case(72 * HOUR, [Pool("only", 2840)], jobs).write(tmp_path)
    rows = job_rows(simulate(scenario, *settings(scheduler__policy=policy), "--jobs-csv"))
    assert len(expected) == 8032
    assert {number: row["start"] for number, row in rows.items()} == expected


def test_conservative_keeps_an_overloaded_fleet_busy_once_its_credit_is_spent(simulate):
    days = settings(period__end="2018-01-04", jobs__utilization=1.3)
    easy, conservative = (
        simulate("colocation", *days, *settings(scheduler__policy=p)) for p in ("easy", "conservative")
    )
    assert conservative["utilization.mean"] == pytest.approx(easy["utilization.mean"], abs=0.01)
