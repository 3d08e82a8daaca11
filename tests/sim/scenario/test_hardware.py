"""One job fills a pool of two nodes for an hour. Its trace is 3 kW on one node, of which the GPUs draw 2.25 kW."""

import pytest

from support.cases import HOUR, Case, Job, Pool, flat, settings


@pytest.fixture
def scenario(tmp_path):
    return Case(HOUR, [Pool("own", 2)], [Job(0, HOUR, 2, flat("job", 3000))]).write(tmp_path)


@pytest.fixture
def run_with(simulate, scenario):
    return lambda **values: simulate(scenario, *settings(**values))


def test_a_trace_that_suits_its_pool_draws_no_warning(run_with):
    run = run_with(fleet__own__gpu_cap_w=563)
    assert run["warnings"] == []
    assert (run["it.mean_kw"], run["duty_factor.gpu"], run["duty_factor.node"]) == pytest.approx((6, 2250 / 2800, 0.75))
    assert (run["traces.origin"], run["it.boundary"]) == ("measured", "gpu+cpu")


def test_named_hardware_gives_the_cited_node_unless_the_pool_says_otherwise(run_with):
    run = run_with(fleet__own="{hardware: h100-4gpu, nodes: 3}")
    assert (run["it.rated_kw"], run["it.mean_kw"], run["fleet.gpus"]) == pytest.approx((3 * 3.52, 6.42, 12))
    assert run_with(fleet__own="{hardware: h100-4gpu, nodes: 3, idle_w: 500}")["it.mean_kw"] == pytest.approx(6.5)


def test_a_dgx_h100_with_its_own_idle_power_gets_no_estimate_of_its_rest(run_with):
    run = run_with(fleet__own__hardware="dgx-h100", fleet__own__idle_w=2000)
    assert run["it.mean_kw"] == pytest.approx(2 * 3)
    assert (run["it.rated_kw"], run["it.boundary"], run["fleet.gpus"]) == (20.4, "wall", 16)


def test_a_trace_is_scaled_gpu_for_gpu_onto_other_nodes(run_with):
    run = run_with(traces__job__gpus=8)
    assert run["it.mean_kw"] == pytest.approx(3)
    assert "taken with 8 GPUs a node and runs on nodes of 4" in run.stderr


def test_a_trace_of_another_gpu_is_scaled_only_on_request_and_is_then_hypothetical(run_with):
    unscaled = run_with(traces__job__gpu_tdp_w=875)
    assert (unscaled["it.mean_kw"], unscaled["traces.origin"]) == (pytest.approx(6), "measured")
    assert "runs unscaled" in unscaled.stderr
    scaled = run_with(traces__job__gpu_tdp_w=875, fleet__own__scale_by_tdp="true")
    assert (scaled["it.mean_kw"], scaled["traces.origin"]) == (pytest.approx(6 * 700 / 875), "hypothetical")
    assert scaled["duty_factor.gpu"] == pytest.approx(2250 / 4 / 875)


def test_a_trace_above_the_gpu_cap_draws_a_warning_and_is_not_clipped(run_with):
    run = run_with(fleet__own__gpu_cap_w=500)
    assert "gpu_cap_w of 500 W" in run.stderr
    assert run["it.mean_kw"] == pytest.approx(6)


@pytest.mark.parametrize(
    ("recorded", "pool", "node_w", "warning"),
    [
        ("gpu", {"cpu_w": 300}, 3300, "lifted to gpu+cpu"),
        ("gpu", {}, 3000, "understated"),
        ("gpu+cpu", {"boundary": "wall", "rest_w": 200, "rest_share": 0.1}, 3500, "lifted to wall"),
        ("gpu", {"boundary": "wall", "cpu_w": 300, "rest_w": 200, "rest_share": 0.1}, 3830, "lifted to wall"),
        ("gpu+cpu", {"boundary": "wall"}, 3000, "understated"),
        ("wall", {}, 3000, "overstated"),
    ],
)
def test_a_narrower_trace_is_lifted_to_the_pools_boundary(run_with, recorded, pool, node_w, warning):
    keys = {f"fleet__own__{key}": value for key, value in pool.items()}
    run = run_with(traces__job__boundary=recorded, traces__job__gpu_power="null", resolution="0.1s", **keys)
    assert (run["it.mean_kw"], run["peaks_kw.100ms"]) == pytest.approx([2 * node_w / 1000] * 2, rel=1e-4)
    assert run["it.boundary"] == pool.get("boundary", "gpu+cpu")
    assert warning in run.stderr


def test_without_a_gpu_column_the_gpu_duty_factor_is_absent_with_its_reason(run_with):
    run = run_with(traces__job__gpu_power="null")
    assert "gpu" not in run["duty_factor"]
    assert "gpu_power" in run["absent"]["duty_factor.gpu"]


@pytest.mark.parametrize(
    ("values", "cause"), [({"fleet__own__rated_w": 2900}, "exceeds the rating"), ({"traces__job__nodes": 16}, "below")]
)
def test_an_implausible_trace_draws_a_warning_that_suggests_why(run_with, values, cause):
    (warning,) = run_with(**values)["warnings"]
    assert cause in warning
    assert "unit, node count and GPU count" in warning


@pytest.mark.parametrize(("stated_kw", "warns"), [(8.3, False), (8.5, True), (7.5, True)])
def test_a_stated_rating_replaces_the_nameplates_with_a_warning_beyond_5_percent(run_with, stated_kw, warns):
    run = run_with(rated_it_kw=stated_kw)
    assert (run["it.capacity_factor"], run["it.peak_factor"]) == pytest.approx([6 / stated_kw] * 2)
    assert ("rated_it_kw" in run.stderr) == warns
