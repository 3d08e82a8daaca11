"""A scheduling policy that is a Python function."""

import itertools
import os
import signal
import traceback

import numpy as np
import pandas as pd
import pytest

import wattyear as wy

pytestmark = pytest.mark.filterwarnings("ignore::wattyear.ResultWarning")

MIX = {"llama2_70b_lora_16n": 1, "stable_diffusion_2n": 2}
POOL = {"hardware": "h100-4gpu", "nodes": 48}
BUSY = {"period": {"end": "2018-01-03"}, "fleet": {"a": POOL}, "jobs": {"utilization": 1.1, "mix": MIX}}
SAVING = {"utilization": 0.5, "mix": MIX, "checkpoint": {"every": "20min", "takes": "1min", "restart": "2min"}}
SHARED = {
    "jobs": None,
    "fleet.a.failures": {"per_1000_node_days": 200, "repair": "1h"},
    "tenants": {"lab": SAVING | {"priority": 5, "quota_gpus": 128}, "cloud": SAVING | {"preemptible": True}},
}
WINDOW = {"kw": 60, "start": "2018-01-02T10:00", "end": "2018-01-02T18:00", "notice": "10min"}


def fifo(state):
    return range(len(state.queue))


def by_priority(state):
    return (-state.queue["priority"]).argsort(kind="stable")


def listed(*jobs):
    """Four nodes that idle at 100 W and are busy at 600 W, and jobs of (submit in s, nodes) that run for 100 s."""
    pool = {"nodes": 4, "gpus": 2, "gpu_tdp_w": 300, "rated_w": 900, "idle_w": 100, "busy_w": 600, "boundary": "wall"}
    log = pd.DataFrame(jobs, columns=["submit", "nodes"]).assign(runtime=100, limit=150)
    return {"period": {"end": "2018-01-01T01:00"}, "fleet": {"own": pool}, "jobs": {"log": log}}


def outcomes(result):
    return result.jobs.drop(columns="limit_s").sort_values(["tenant", "id"], ignore_index=True)


@pytest.mark.parametrize(
    ("keys", "policy"),
    [
        ({}, fifo),
        ({"scheduler.backfill_depth": 0}, fifo),
        ({"scheduler.backfill_depth": 3, "scheduler.power_budget_kw": 100}, fifo),
        ({"fleet.b": POOL, "jobs.pools": {"stable_diffusion_2n": "b"}, "scheduler.queues": "per-pool"}, fifo),
        (SHARED, by_priority),
        (SHARED | {"tenants.lab.quota_gpus": None, "scheduler.backfill_depth": 2}, by_priority),
        (
            SHARED | {"scheduler": {"power_windows": [WINDOW], "power_steps": ["cap", "pause"], "lowest_cap_w": 400}},
            by_priority,
        ),
    ],
)
def test_fifo_in_python_gives_every_start_of_the_built_in(keys, policy):
    own, built_in = wy.run(BUSY, keys, jobs=True, policy=policy), wy.run(BUSY, keys, jobs=True)
    assert built_in["jobs.queued_share"] > 0.3
    assert "tenants" not in keys or min(built_in["jobs.interruptions"], built_in["jobs.preemptions"]) > 5
    pd.testing.assert_frame_equal(outcomes(own), outcomes(built_in), check_exact=True)
    assert own.series["it_kw"].to_numpy() == pytest.approx(built_in.series["it_kw"].to_numpy(), rel=1e-6)


def test_shortest_first_in_python_gives_every_start_of_sjf():
    own = wy.run(BUSY, jobs=True, policy=lambda state: state.queue.limit_s.argsort(kind="stable"), threads=2)
    built_in = wy.run(BUSY, {"scheduler.policy": "sjf"}, jobs=True)
    pd.testing.assert_frame_equal(outcomes(own), outcomes(built_in), check_exact=True)


def test_the_state_is_the_fleet_and_the_queue_and_may_be_kept():
    states = []

    def smallest_first(state):
        states.append(state)
        return state.queue["gpus"].argsort(kind="stable")

    result = wy.run(listed((0, 3), (10, 4), (20, 1)), policy=smallest_first, jobs=True)
    assert outcomes(result).start_s.tolist() == [0, 120, 20]
    assert [(state.now_s, state.free_gpus["own"], len(state.queue)) for state in states] == [
        (0, 8, 1),
        (10, 2, 1),
        (20, 2, 2),
        (100, 6, 1),
        (120, 8, 1),
    ]
    # The accounts round each job up to a mW.
    assert [state.power_kw for state in states] == pytest.approx([0.4, 1.9, 1.9, 0.9, 0.4], abs=3e-6)
    assert np.array(states[2].queue.tolist()) == pytest.approx(
        np.array([(10, 8, 150, 0, 2400, 2), (20, 2, 150, 0, 600, 3)])
    )


def test_a_job_that_is_held_back_waits_for_a_later_pass_which_any_arrival_brings():
    site = listed((0, 1), (10, 1), (500, 1))
    result = wy.run(site, {"scheduler.backfill_depth": 0}, policy=lambda s: [0] * (s.now_s > 400), jobs=True)
    assert result.jobs.start_s.tolist() == [500, 500, 500]
    assert wy.run(site, policy=lambda _: [])["jobs.waiting"] == 3


def test_an_exception_ends_the_run_with_its_traceback():
    calls = []

    def broken(state):
        calls.append(state.now_s)
        return [1 // 0]

    for call in (wy.run, lambda *site, **more: wy.sweep(*site, seeds=3, **more)):
        with pytest.raises(ZeroDivisionError) as raised:
            call(BUSY, policy=broken)
        assert traceback.extract_tb(raised.tb)[-1].name == "broken"
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        ([2], wy.InputError, "position 2, but its queue has those from 0 to 1"),
        ([-1], wy.InputError, "position -1"),
        (range(10**30), wy.InputError, "position 2"),
        ([0, 1, 0, 1], wy.InputError, "position 0 twice"),
        ([0.0], TypeError, "whole positions"),
        (np.array([True, False]), TypeError, "flatnonzero"),
        (None, TypeError, r"\[\] for none"),
    ],
)
def test_a_wrong_answer_ends_the_run(answer, kind, message):
    with pytest.raises(kind, match=message):
        wy.run(listed((0, 1), (0, 1)), policy=lambda _: answer)


def test_an_endless_answer_ends_the_run():
    with pytest.raises(wy.InputError, match="returned the position 1, but"):
        wy.run(listed((0, 1)), policy=lambda state: itertools.count())


def test_a_policy_may_be_a_name():
    assert wy.run(listed((0, 1)), policy="easy").scenario["scheduler"]["policy"] == "easy"


def test_a_function_says_that_it_displaces_a_named_policy():
    result = wy.run(listed((0, 1)), {"scheduler.policy": "easy"}, policy=fifo)
    assert any("scheduler.policy does nothing" in warning for warning in result.warnings)


def test_ctrl_c_within_a_policy_stops_the_run():
    with pytest.raises(KeyboardInterrupt):
        wy.run(BUSY, policy=lambda _: os.kill(os.getpid(), signal.SIGINT) or [])


def test_a_sweep_takes_a_policy_but_keeps_no_folder_of_it():
    vary = {"fleet": [{"a": POOL}, {"b": POOL, "c": POOL}]}
    pools = set()
    own = wy.sweep(BUSY, vary=vary, policy=lambda state: pools.add(tuple(state.free_gpus)) or fifo(state))
    assert own["jobs.mean_wait_h"].tolist() == wy.sweep(BUSY, vary=vary)["jobs.mean_wait_h"].tolist()
    assert pools == {("a",), ("b", "c")}
    with pytest.raises(wy.InputError, match="leave out"):
        wy.sweep(BUSY, policy=fifo, out="runs")


def test_a_replay_takes_no_policy():
    with pytest.raises(wy.InputError, match="reschedule"):
        wy.run(
            listed((0, 1)),
            {"jobs.log": {"file": listed((0, 1))["jobs"]["log"].assign(start=5), "replay": "as-run"}},
            policy=fifo,
        )
