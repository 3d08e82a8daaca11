"""Small schedules that can be worked out by hand. A node idles at 0.4 kW, and draws 2.4 kW under a job."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from support.cases import DAY, HOUR, MINUTE, Case, Job, Pool, Trace, flat, job_rows, settings, stamp

WORK = flat("work", 2400)


@pytest.fixture
def schedule(simulate, tmp_path):
    """Runs a case, and returns the run with the hour at which each job started, or its state if it did not."""

    def run_case(case, *words):
        run = simulate(case.write(tmp_path), "--jobs-csv", *words)
        rows = sorted(job_rows(run).items())
        return run, [row["state"] if row["start"] is None else row["start"] / HOUR for _, row in rows]

    return run_case


def jobs_of(*rows):
    """From (submit, run time, nodes) or (submit, run time, nodes, limit), in hours."""
    return [Job(int(r[0] * HOUR), int(r[1] * HOUR), r[2], WORK, int(r[3] * HOUR) if r[3:] else None) for r in rows]


@pytest.mark.parametrize(("policy", "starts"), [("fifo", [0, 4, 6, 6]), ("easy", [0, 4, 6, 1]), ("sjf", [0, 4, 6, 1])])
def test_policies_plan_on_limits_and_never_on_run_times(schedule, policy, starts):
    """The third job would be done long before the head can start, but its limit does not say so."""
    jobs = jobs_of((0, 4, 3), (1, 2, 4), (1, 0.5, 1, 5), (1, 1, 1))
    assert schedule(Case(DAY, [Pool("only", 4)], jobs, scheduler={"policy": policy}))[1] == starts


@pytest.mark.parametrize(("depth", "start"), [(0, 6), (1, 6), (2, 0)])
def test_backfill_looks_only_so_far_behind_the_head(schedule, depth, start):
    jobs = jobs_of((0, 4, 3), (0, 1, 4), (0, 1, 4), (0, 2, 1))
    case = Case(DAY, [Pool("only", 4)], jobs, scheduler={"policy": "easy", "backfill_depth": depth})
    assert schedule(case)[1] == [0, 4, 5, start]


@pytest.mark.parametrize("policy", ["fifo", "easy", "sjf"])
def test_a_job_larger_than_every_pool_is_rejected_and_blocks_nothing(schedule, policy):
    case = Case(DAY, [Pool("a", 4), Pool("b", 3)], jobs_of((0, 1, 5), (0, 2, 4), (0, 2, 3)), 0, {"policy": policy})
    run, starts = schedule(case)
    assert starts == ["rejected", 0, 0]
    assert (run["jobs.rejected"], run["jobs.queued_share"], run["jobs.node_hours"]) == (1, 0, 19)
    assert "1 of 3 jobs were rejected" in run.stderr


def test_nodes_that_arrive_after_the_period_keep_no_job_at_the_head_of_the_queue(schedule):
    pool = Pool("only", 4, waves=[(2 * DAY, 4)])
    assert schedule(Case(DAY, [pool], jobs_of((0, 1, 5), (1, 1, 4))))[1] == ["rejected", 1]


def test_a_job_that_runs_to_the_periods_end_is_not_stopped_by_maintenance_after_it(simulate):
    window = "[{start: 2018-01-01T01:00, end: 2018-01-02}]"
    run = simulate("pretraining", *settings(period__end="2018-01-01T01:00", fleet__h100__maintenance=window))
    assert (run["jobs.finished"], run["jobs.drawn_limits"]) == (1, 0)


def test_jobs_smaller_than_a_node_share_it_gpu_by_gpu(schedule):
    run, starts = schedule(Case(2 * HOUR, [Pool("only", 1)], jobs_of((0, 1, 0.5), (0, 1, 0.3), (0, 1, 0.25))))
    assert starts == [0, 0, 1]
    assert run.series("it_kw")[[0, 60]] == pytest.approx([2.4, 0.6 + 0.3])


def test_maintenance_drains_nodes_which_then_draw_nothing(schedule):
    pool = Pool("only", 2, maintenance=[(3 * HOUR, 5 * HOUR, 2)])
    run, starts = schedule(Case(10 * HOUR, [pool], jobs_of((0, 3, 1), (0, 1, 1, 4))), *settings(step="1h"))
    assert starts == [0, 5]
    assert run.series("it_kw") == pytest.approx([2.8, 2.8, 2.8, 0, 0, 2.8, 0.8, 0.8, 0.8, 0.8])
    assert run["utilization.mean"] == pytest.approx(4 / 16)
    assert run["it.nameplate_mwh"] == pytest.approx(16 * 4 / 1000)


def test_the_nameplate_follows_deployments_and_retirements(schedule):
    pool = Pool("only", 1, waves=[(2 * HOUR, 3), (6 * HOUR, -2)])
    run, starts = schedule(Case(8 * HOUR, [pool], jobs_of((0, 1, 4), (4, 3, 3), (4, 3, 2))))
    assert starts == [2, "rejected", 4]
    assert (run["it.rated_kw"], run["it.peak_rated_kw"]) == pytest.approx((4 * (2 + 16 + 4) / 8, 16))
    assert run["it.peak_factor"] == pytest.approx(9.6 / 16)


def test_a_job_that_outruns_its_limit_into_maintenance_is_reported(schedule):
    pool = Pool("only", 2, maintenance=[(2 * HOUR, 5 * HOUR, 2)])
    run, _ = schedule(Case(6 * HOUR, [pool], jobs_of((0, 3, 1, 1))))
    assert (run["fleet.overbooked_hours"], run["fleet.overbooked_peak_gpus"]) == (1, 4)
    assert run.series("it_kw")[150] == pytest.approx(2.4)
    assert "outran their limits" in run.stderr


def test_the_budget_counts_idle_nodes_and_rejects_what_can_never_fit(schedule):
    """Ten nodes idle at 4 kW, and each busy one adds 2."""
    jobs = jobs_of((0, 1, 4), (0, 2, 2), (0, 1, 1), (0, 1, 1))
    run, starts = schedule(Case(DAY, [Pool("only", 10)], jobs, scheduler={"power_budget_kw": 10}))
    assert starts == ["rejected", 0, 0, 1]
    assert run["it.peak_kw"] == pytest.approx(10)
    assert (run["power_budget.bound_hours"], run["power_budget.excess_hours"]) == (1, 0)


@pytest.mark.parametrize(("rule", "second_start", "excess_hours"), [("peak", 1, 0), ("mean", 0, 0.5)])
def test_only_the_peak_rule_holds_the_budget_at_every_moment(schedule, rule, second_start, excess_hours):
    swinging = Trace("swinging", np.repeat([3400, 1400], MINUTE))
    jobs = [Job(0, HOUR, 1, swinging), Job(0, HOUR, 1, swinging)]
    run, starts = schedule(Case(DAY, [Pool("only", 2)], jobs, scheduler={"power_budget_kw": 5, "power_rule": rule}))
    assert starts == [0, second_start]
    assert run["power_budget.excess_hours"] == excess_hours
    assert run["power_budget.excess_mwh"] == pytest.approx(excess_hours * (6.8 - 5) / 1000)


def test_a_job_waits_if_its_limit_reaches_into_a_window_and_an_overrun_is_excess(schedule):
    window = {"kw": 1, "start": stamp(2 * HOUR), "end": stamp(4 * HOUR)}
    case = Case(DAY, [Pool("only", 2)], jobs_of((0, 2.5, 1, 2), (0, 1, 1, 3)), scheduler={"power_windows": [window]})
    run, starts = schedule(case)
    assert starts == [0, 4]
    expected = {"bound_hours": 4, "excess_hours": 0.5, "excess_peak_kw": 1.8, "excess_mwh": 0.0009}
    assert {name: run["power_budget"][name] for name in expected} == pytest.approx(expected)
    assert "passed the power budget" in run.stderr


def test_recurring_windows_follow_the_local_calendar_and_the_lowest_holds(schedule):
    """Hour-long jobs stand in line for one node, over a change of daylight saving and the turn of a month."""
    windows = [
        {"kw": 1, "days": ["weekdays"], "from": "17:00", "to": "20:00"},
        {"kw": 1, "days": ["sat"], "from": "22:00", "to": "06:00"},
        {"kw": 1, "months": [4], "from": "09:00", "to": "10:00"},
        {"kw": 50, "days": ["mon"]},
    ]
    zone, hours = ZoneInfo("Europe/Berlin"), 12 * 24 - 1
    case = Case(hours * HOUR, [Pool("only", 1)], jobs_of(*[(0, 1, 1)] * hours), scheduler={"power_windows": windows})
    _, starts = schedule(case, *settings(period="{start: 2018-03-23, end: 2018-04-04, timezone: Europe/Berlin}"))

    def is_limited(hour):
        now = datetime.fromtimestamp(datetime(2018, 3, 23, tzinfo=zone).timestamp() + 3600 * hour, zone)
        saturday_night = (now.hour >= 22 or now.hour < 6) and (now - timedelta(hours=6)).weekday() == 5
        return (now.weekday() < 5 and 17 <= now.hour < 20) or saturday_night or (now.month == 4 and now.hour == 9)

    assert [start for start in starts if start != "waiting"] == [h for h in range(hours) if not is_limited(h)]


def test_a_growing_queue_makes_the_waits_a_lower_bound(schedule):
    run, _ = schedule(Case(DAY, [Pool("only", 1)], jobs_of(*[(hour, 2, 1) for hour in range(24)])))
    assert [run["jobs"][state] for state in ("finished", "running", "waiting")] == [12, 0, 12]
    assert run["jobs.waits_are"] == "a lower bound"
    assert "still growing" in run.stderr
    assert schedule(Case(DAY, [Pool("only", 1)], jobs_of((0, 2, 1), (1, 2, 1))))[0]["jobs.waits_are"] == "settled"


def test_missing_limits_are_drawn_from_the_range_and_the_run_says_so(simulate):
    run = simulate(
        *settings(period__end="2018-01-02", scheduler__policy="sjf", jobs__limit_factor=[2, 4]), "--jobs-csv"
    )
    factors = np.sort([row["limit"] / row["runtime"] for row in job_rows(run).values()])
    assert 2 <= factors[0] < factors[-1] <= 4
    assert factors == pytest.approx(np.linspace(2, 4, len(factors)), abs=2 * 2 / np.sqrt(len(factors)))  # Kolmogorov
    assert f"{len(factors)} jobs had no limit" in run.stderr


def test_a_mix_that_overloads_one_pool_is_named_as_the_cause(simulate):
    small = "{nodes: 160, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 420}"
    ties = {"jobs__mix": "{llama2_70b_lora: 1, stable_diffusion: 0}", "jobs__pools": "{llama2_70b_lora: small}"}
    run = simulate(*settings(period__end="2018-01-02", fleet__small=small, jobs__utilization=1.5, **ties))
    assert "tied to pool small ask for 150 % of it" in run.stderr
