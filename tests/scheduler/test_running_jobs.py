"""Tenants, saves, failures, pre-emption, caps and pauses against the plain scheduler: every start, stop and tick."""

import itertools
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from support.cases import HOUR, MINUTE, SECOND, Case, Job, Pool, Tenant, Trace, flat, job_rows, seconds, settings, stamp
from support.plain.runs import under_cap
from support.plain.scheduler import PlainScheduler
from support.plain_load import means
from support.program import simulate_into

POLICIES = ["fifo", "easy", "sjf", "conservative"]
# What each kind of case has beyond three tenants that save, of which two are preemptible.
KINDS = [
    "rate warmup small",
    "outages quotas shallow",
    "pools ties per-pool outages speeds small",
    "pools rate changes quotas overruns budget",
    "budget windows cap pause outages",
    "pools windows notice pause cap quotas small",
    "windows notice hold cap pause changes",
]
GRID = 30 * SECOND
# The longest that the integrator's windows get, so their edge lies here.
WINDOW = 12 * 76_800
SAW = Trace("saw", np.arange(1000, 3400, 16), loop=(30, 137))
# The GPUs of the first draw 675 W. Caps cut only flat traces, for which the plain model needs no derived one.
HOT, MILD = flat("hot", 3600), flat("mild", 2400)


def random_pools(rng, time, words, begin, length):
    pools = [Pool("first", 8)]
    if "pools" in words:
        pools = [Pool("first", 5), Pool("second", 3, 8, 800, 8000), Pool("third", 2, 4, 240)]
    for pool, speed in zip(pools, [2, 0.5, 1.25], strict=False):
        pool.speed = speed if "speeds" in words else 1
        pool.rated_w *= 1000 if "small" in words else 1  # saves of jobs that are small for their site have no events
        if "changes" in words:
            pool.waves = [(time(begin + GRID, length), 2)]
            pool.maintenance = [(at, at + time(GRID, 8 * MINUTE), 1) for at in (time(begin, length) for _ in range(2))]
        if "rate" in words:
            pool.failure_rate, pool.repair = 40_000, rng.choice([(0, 0), (MINUTE, MINUTE), (MINUTE, 3 * MINUTE)])
        if "outages" in words:
            starts = [time(begin, length) for _ in range(14 // len(pools))]
            pool.outages = [(at, at + time(0, 4 * MINUTE)) for at in starts]
    return pools


def random_budget(rng, time, words, begin, length):
    steps = [word for word in words if word in ("hold", "cap", "pause")]
    keys = {"power_steps": steps or ["hold"]} | ({"lowest_cap_w": rng.choice([300, 400])} if "cap" in steps else {})
    if "budget" in words:
        keys["power_budget_kw"] = rng.randint(17, 22) + 0.0005
    for index in range(3 * ("windows" in words)):
        start = begin + (length - begin) * index // 3 + time(3 * MINUTE, 8 * MINUTE)
        window = {
            "start": stamp(start),
            "end": stamp(start + time(GRID, 11 * MINUTE)),
            "kw": rng.randint(3, 16) + 0.0005,
        }
        notice = {"notice": seconds(rng.choice([0, GRID, 2 * MINUTE])) + "s"} if "notice" in words else {}
        keys.setdefault("power_windows", []).append(window | notice)
    return keys


def random_case(policy, kind, seed, count=45, length=HOUR, begin=0):
    """Its jobs arrive from `begin` on."""
    rng, words = random.Random(f"{kind} {seed}"), kind.split()

    def time(least, most):
        """Mostly on a coarse grid, so that events often coincide."""
        return rng.randrange(least, most, GRID) + rng.choice([0] * 6 + [1, 7])

    tenants = [
        Tenant("jobs", 0, None, True, *rng.choice([(0, 0, 0), (0, 0, GRID), (2 * GRID, 0, 0)])),
        Tenant("lab", rng.choice([0, 5]), None, False, 3 * GRID, GRID, 2 * GRID, rng.choice([None, 1200, 3800])),
        Tenant("spot", rng.choice([-1, 0, 2]), None, True, 2 * GRID + 3, 2 * GRID, GRID, 200),
    ]
    for tenant in tenants if "quotas" in words else []:
        tenant.quota_gpus = rng.choice([None, 12, 16, 24])
    pools, warmup, jobs = random_pools(rng, time, words, begin, length), 10 * MINUTE * ("warmup" in words), []
    for _ in range(count):
        runtime = time(GRID, rng.choice([3, 10]) * MINUTE)
        limit = rng.choice([runtime, runtime + GRID, 3 * runtime] + [runtime // 2] * ("overruns" in words))
        tie = rng.choice([None, *pools]) if "ties" in words else None
        nodes, trace = (
            rng.choice([0.25, 0.5, 1, 1, 1, 2, 2, 3, 4, 6]),
            rng.choice([MILD, HOT if "cap" in words else SAW]),
        )
        jobs.append(Job(time(begin - warmup, length), runtime, nodes, trace, limit, tie, rng.choice(tenants)))
    keys = {"policy": policy, "queues": "per-pool" if "per-pool" in words else "one"}
    keys["backfill_depth"] = rng.randint(0, 3) if "shallow" in words else 8
    return Case(length, pools, jobs, warmup, keys | random_budget(rng, time, words, begin, length))


def pieces_within(plain):
    for job, run in plain.runs.items():
        for piece in run.pieces:
            if piece.end > max(piece.start, 0):
                yield job, piece, max(piece.start, 0)


def plain_watts(plain):
    """For each tick: the whole load, and that of the nodes which each tenant holds."""
    case = plain.case
    idle_nodes = {pool.name: pool.in_service(np.arange(case.length)).astype(float) for pool in case.pools}
    by_tenant = {tenant: np.zeros(case.length) for tenant in case.tenants}
    for job, (start, end, kind, pool, position, cap_w), first in pieces_within(plain):
        node_w = job.tenant.node_w or pool.idle_w
        if kind in ("work", "lost"):
            offset = int(position + 0.5)
            samples = job.trace.played(offset + end - start)[offset + first - start :]
            node_w = job.trace.watts[samples] - under_cap(job, pool, cap_w)[0]
        if kind != "pause":
            idle_nodes[pool.name][first:end] -= job.gpus_in(pool) / pool.gpus
            by_tenant[job.tenant][first:end] += node_w * job.gpus_in(pool) / pool.gpus
    idle_w = sum(pool.idle_w * np.maximum(idle_nodes[pool.name], 0) for pool in case.pools)
    return idle_w + sum(by_tenant.values()), by_tenant


def assert_same_jobs(run, plain):
    for tenant, jobs in plain.case.tenants.items():
        expected = {}
        for number, job in enumerate(jobs, 1):
            own = plain.runs[job]
            state = "finished" if own.end is not None else "running" if own in plain.running() else "waiting"
            start, pool = (own.attempts[0][0], own.pool.name) if own.attempts else (None, "")
            if job.submit >= 0:
                expected[number] = (
                    start,
                    own.end,
                    "rejected" if job in plain.rejected else state,
                    pool,
                    len(own.attempts),
                )
        rows = job_rows(run, tenant.name)
        assert {
            n: (r["start"], r["end"], r["state"], r["pool"], int(r["attempts"])) for n, r in rows.items()
        } == expected
        figures = run[f"jobs.by_tenant.{tenant.name}"]
        assert [figures[key] for key in ("interruptions", "preemptions", "finished")] == [
            plain.stops["interruptions", tenant],
            plain.stops["preemptions", tenant],
            sum(row[2] == "finished" for row in expected.values()),
        ]


def assert_same_work(run, plain):
    hours, caps = defaultdict(Counter), [np.inf]
    names = {"work": "useful", "save": "checkpoint"}
    for job, piece, first in pieces_within(plain):
        held = job.gpus_in(piece.pool) * (piece.end - first) / HOUR
        cut_w, stretch = under_cap(job, piece.pool, piece.cap_w)
        is_capped = cut_w > 0 and piece.kind != "pause"
        caps += [piece.cap_w] * is_capped
        for part in ("", f".by_tenant.{job.tenant.name}", f".by_pool.{piece.pool.name}"):
            hours[part][names.get(piece.kind, piece.kind)] += held
            hours[part]["done"] += held * piece.pool.speed / stretch * (piece.kind == "work")
            hours[part]["capped"] += held * is_capped
    for part, own in hours.items():
        for name in ("useful", "lost", "checkpoint", "restart"):
            assert run[f"work{part}.{name}_gpu_hours"] == pytest.approx(own[name]), part
        # A job's last tick is rounded.
        assert run[f"work{part}.done_gpu_hours"] == pytest.approx(own["done"], rel=2e-3), part
    stalled = 0
    for job, own in plain.runs.items():
        last = max(own.stops[-1][0], 0) if own.stops and job in plain.rejected else plain.case.length
        for (stop, pool), (start, _) in zip(own.stops, [*own.attempts[1:], (last, None)], strict=False):
            stalled += job.gpus_in(pool) * (max(start, 0) - max(stop, 0)) / HOUR
    assert run["work.stalled_gpu_hours"] == pytest.approx(stalled)
    four = sum(run[f"work.{name}_gpu_hours"] for name in ("useful", "lost", "checkpoint", "restart"))
    assert four == pytest.approx(run["busy.gpu_hours"])
    if plain.has_budget:
        assert run["power_budget.paused_gpu_hours"] == pytest.approx(hours[""]["pause"])
        assert run["power_budget.capped_gpu_hours"] == pytest.approx(hours[""]["capped"])
        assert run["power_budget"].get("lowest_cap_w", np.inf) == min(caps)
        assert run["power_budget.bound_hours"] == pytest.approx(plain.bound_ticks / HOUR)


def assert_same_failures(run, plain):
    failures = [failure for own in plain.failures.values() for failure in own]
    down = np.zeros(plain.case.length)
    for at, _, repair in failures:
        down[max(at, 0) : max(at + repair, 0)] += 1
    in_service = sum(pool.in_service(np.arange(len(down))).sum() for pool in plain.case.pools)
    if failures:
        assert run["failures.count"] == sum(failure.at >= 0 for failure in failures)
        assert run["failures.most_down"] == down.max()
        assert run["failures.down_share"] == pytest.approx(down.sum() / in_service)


def assert_same_load(run, plain, step):
    total, by_tenant = plain_watts(plain)
    np.testing.assert_allclose(run.series("it_kw"), means(total, step) / 1000, atol=2e-3 if step < MINUTE else 1e-5)
    assert run["it.energy_mwh"] == pytest.approx(total.sum() / HOUR / 1e6)
    tenants = run["it.by_tenant"]
    for tenant, watts in by_tenant.items():
        expected = {"energy_mwh": watts.sum() / HOUR / 1e6, "peak_kw": means(watts, MINUTE).max() / 1000}
        assert tenants[tenant.name] == pytest.approx(expected)
    assert sum(own["energy_mwh"] for own in tenants.values()) + run["it.idle_mwh"] == pytest.approx(
        run["it.energy_mwh"]
    )
    return total


def assert_budget_is_kept(plain, watts):
    """But for when all that could be shed was."""
    budget_w = np.full(len(watts), 1000.0 * plain.budget_kw(-1))
    for window in plain.windows:
        budget_w[window.start : window.end] = 1000 * window.kw
    over = watts > budget_w + 1e-6
    for job, piece, first in pieces_within(plain):
        if piece.kind != "pause" and over[first : piece.end].any():
            assert not (plain.pauses and job.tenant.preemptible), "a job was not paused"
            assert under_cap(job, piece.pool, piece.cap_w) == under_cap(job, piece.pool, plain.caps[-1])


def check(folder, case, step=1, threads=1):
    fine = settings(resolution="0.1s", step=seconds(step) + "s") if step < MINUTE else []
    run = simulate_into(folder / f"out-{threads}", case.write(folder), "--jobs-csv", "--threads", threads, *fine)
    plain = PlainScheduler(case)
    assert_same_jobs(run, plain)
    assert_same_work(run, plain)
    assert_same_failures(run, plain)
    assert_budget_is_kept(plain, assert_same_load(run, plain, step))
    return run, plain


@pytest.mark.parametrize(("policy", "kind"), itertools.product(POLICIES, KINDS))
def test_every_start_stop_and_tick_equals_the_plain_scheduler(tmp_path, policy, kind):
    check(tmp_path, random_case(policy, kind, seed=POLICIES.index(policy)))


@pytest.mark.parametrize("policy", POLICIES)
def test_thousands_of_jobs_stopped_in_every_phase_equal_the_plain_scheduler(tmp_path, policy):
    case = random_case(policy, "rate quotas small", seed=1, count=2000, length=70 * HOUR)
    case.pools[0].failure_rate = 8000
    _, plain = check(tmp_path, case, step=MINUTE)
    assert {"work", "save", "restart"} <= set(plain.stopped_in)


def test_a_stop_on_the_edge_of_a_window_gives_the_same_bits_on_any_threads(tmp_path):
    case = random_case(
        "easy", "outages budget cap pause small", seed=0, length=WINDOW + HOUR // 2, begin=WINDOW - HOUR // 2
    )
    case.pools[0].outages += [(WINDOW, WINDOW + GRID)] * 5
    one, plain = check(tmp_path, case, step=SECOND)
    assert any(at == WINDOW for run in plain.runs.values() for at, _ in run.stops)
    three = simulate_into(
        tmp_path / "three", tmp_path / "case.yaml", "--threads", 3, *settings(resolution="0.1s", step="1s")
    )
    assert np.array_equal(one.series("it_kw"), three.series("it_kw"))
    assert all(one[name] == three[name] for name in ("it", "work", "busy", "swings_kw"))


def whole_trace_case(policy, node_w):
    """Small jobs that play their trace once and save twice within it. Some are pre-empted, and some hit by failures."""
    rng = random.Random(policy)
    spot, lab = Tenant("spot", 0, None, True, 60, 7, 11, node_w), Tenant("lab", 5, None, False, 75, 0, 20)
    pool = Pool("first", 8, rated_w=4_000_000, failure_rate=40_000, repair=(GRID, GRID))
    jobs = [
        Job(rng.randrange(HOUR), len(SAW.watts), rng.choice([0.5, 1, 2, 3]), SAW, tenant=rng.choice([spot, spot, lab]))
        for _ in range(700)
    ]
    return Case(HOUR, [pool], jobs, 0, {"policy": policy, "queues": "one", "backfill_depth": 8})


@pytest.mark.parametrize(("policy", "node_w", "step"), [("fifo", None, 1), ("easy", 3900, 1), ("sjf", 200, MINUTE)])
def test_undisturbed_jobs_with_their_saves_in_one_placement_equal_the_plain_scheduler(tmp_path, policy, node_w, step):
    run, _ = check(tmp_path, whole_trace_case(policy, node_w), step)
    assert min(run["jobs.preemptions"], run["jobs.interruptions"]) > 0
    # The trace's GPUs have three quarters of its power, and keep that share in a save.
    assert 4 * run["busy.gpu_w"] == pytest.approx(0.75 * run["busy.node_w"])


@pytest.mark.parametrize("policy", POLICIES)
def test_jobs_that_end_before_a_window_and_those_that_meet_it_equal_the_plain_scheduler(tmp_path, policy):
    case = random_case(policy, "pools speeds windows notice cap pause", seed=5, count=90)
    alone = Tenant("spot", preemptible=True)
    for job in case.jobs:
        job.tenant = alone
    run, _ = check(tmp_path, case)
    assert min(run["power_budget.capped_gpu_hours"], run["power_budget.paused_gpu_hours"]) > 0
