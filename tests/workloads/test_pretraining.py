"""Pretraining traces, and run times from a model's size."""

import io
import json

import numpy as np
import pytest

from support.cases import SECOND, job_rows, settings
from support.sites import GPUS, write_site

SHAPE = {"step": "5s", "compute_share": 0.61, "compute": 0.9, "exchange": 0.3, "startup": "1min"}
MEAN = 0.61 * 0.9 + 0.39 * 0.3


def test_a_node_idles_through_the_start_up_and_then_steps_at_shares_of_its_own_tdp(simulate, tmp_path):
    pool = GPUS | {"gpu_tdp_w": 1000, "rated_w": 6000, "idle_w": 900, "boundary": "wall"}
    pool |= {"cpu_w": 200, "rest_w": 500, "rest_share": 0.1}
    site = write_site(tmp_path, pool, {"pretraining": SHAPE}, end="2018-01-01T02:00", resolution="0.1s", step="0.1s")
    run = simulate(site)
    step = (4000 * np.array([0.9] * 30 + [0.6] + [0.3] * 19) + 200) * 1.1 + 500
    expected = np.concatenate([np.full(600, 900), np.tile(step, 119 * 12)])
    assert np.abs(run.series("it_kw") * 1000 - expected).max() < 1
    assert (run["traces.origin"], run["tables.traces_used"][0]["boundary"]) == ("modeled", "gpu")


def exported(wattyear, *arguments):
    return np.loadtxt(io.StringIO(wattyear("trace", "export", *arguments).stdout), delimiter=",", skiprows=1)[:, 1]


def test_jitter_keeps_the_mean_and_spreads_the_spectrums_lines(wattyear):
    square, jittered = (
        exported(wattyear, "--pretraining", json.dumps(SHAPE | {"jitter": jitter}))[600:] for jitter in (0, 0.2)
    )
    assert (square.mean(), jittered.mean()) == pytest.approx((700 * MEAN, 700 * MEAN))
    square_line, jittered_line = (np.abs(np.fft.rfft(watts)[1:]).max() for watts in (square, jittered))
    assert jittered_line < square_line / 3
    steps = np.diff(np.flatnonzero((jittered[1:] > 420) & (jittered[:-1] <= 420)))
    assert 38 <= steps.min() < 43
    assert 57 < steps.max() <= 62


def test_jitter_follows_the_seed(wattyear, tmp_path):
    def steps(seed):
        return exported(wattyear, write_site(tmp_path, trace={"pretraining": {"jitter": 0.1}}, seed=seed), "t").tolist()

    assert steps(1) == steps(1) != steps(2)


def test_trace_info_takes_the_keys_or_a_scenarios_trace(wattyear, tmp_path):
    shape = SHAPE | {"startup": "0s"}
    by_flags = ("--pretraining", json.dumps(shape), "--gpus", 4)
    for arguments in (by_flags, (write_site(tmp_path, trace={"pretraining": shape}), "t")):
        info = json.loads(wattyear("trace", "info", *arguments, "--json").stdout)
        assert (info["origin"], info["boundary"]) == ("modeled", "gpu")
        assert (info["mean_w"], info["peak_w"], info["gpu_duty_factor"]) == pytest.approx((2800 * MEAN, 2520, MEAN))


@pytest.mark.parametrize("speed", [1, 2.2])
def test_a_model_takes_six_operations_a_parameter_and_token_at_any_speed(simulate, tmp_path, speed):
    job = {"nodes": 2, "model": {"parameters": "1e9", "tokens": "2e10", "mfu": 0.5}}
    run = simulate(write_site(tmp_path, GPUS | {"nodes": 2, "gpu_tflops": 1000, "speed": speed}, job=job), "--jobs-csv")
    assert job_rows(run)[1]["end"] == 6 * 1e9 * 2e10 / (8 * 1e15 * 0.5) * SECOND
    assert run["work.done_gpu_hours"] == pytest.approx(speed * run["busy.gpu_hours"])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"jobs__list__0__model": "{parameters: 1e9, tokens: 1e10}"}, "set fleet.a.gpu_tflops"),
        ({"jobs__list__0__model": "{parameters: 1e13, tokens: 1e15}", "fleet__a__gpu_tflops": 989}, "years on 4 GPUs"),
        ({"jobs__list__0": "{trace: t, nodes: 1, runtime: 1h, model: {}}"}, "exclude each other"),
        ({"traces__t__pretraining__compute": 90}, "compute"),
        ({"traces__t__boundary": "wall"}, "remove it beside pretraining"),
        ({"traces__t": "{nodes: 2}"}, "has no file"),
    ],
)
def test_bad_keys_are_refused(wattyear, tmp_path, values, message):
    assert message in wattyear("check", write_site(tmp_path), *settings(**values), status=2).stderr


def test_a_logged_job_scales_the_steps_to_its_measured_mean(simulate, tmp_path):
    (tmp_path / "log.csv").write_text("submit,runtime,nodes,watts\n0,7200,1,2500\n")
    log = {"file": "log.csv", "trace": "t", "columns": {"node_w": "watts"}}
    pool = GPUS | {"gpu_tdp_w": 1000, "rated_w": 4000}
    assert simulate(write_site(tmp_path, pool, {"pretraining": SHAPE}, jobs={"log": log}))[
        "busy.node_w"
    ] == pytest.approx(2500)
