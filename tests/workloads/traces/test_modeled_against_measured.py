"""The modeled 16-node Llama profile beside the run that it models, as docs/model/profiles.md compares them."""

import numpy as np
import pytest

PROFILE = "llama2_70b_lora_16n_10742842"


@pytest.fixture
def both(simulate, reference):
    """`both(jobs, *args)` simulates the measured and the modeled trace. TRACE stands for its name."""
    path = reference("traces/nlr/llama2_lora_16node_0p2s.csv")
    measured = ["--set", f"traces.run={{file: '{path}', nodes: 16}}"]
    return lambda jobs, *args: [
        simulate("colocation", *more, "--set", jobs.replace("TRACE", name), *args)
        for name, more in (("run", measured), (PROFILE, []))
    ]


def test_a_year_of_each_agrees_within_1_percent_in_energy_and_2_in_peak(both):
    measured, modeled = both("jobs.mix={TRACE: 1}")
    assert (measured["traces.origin"], modeled["traces.origin"]) == ("measured", "modeled")
    assert modeled["it.energy_mwh"] == pytest.approx(measured["it.energy_mwh"], rel=0.01)
    assert modeled["it.peak_kw"] == pytest.approx(measured["it.peak_kw"], rel=0.02)


def step_period_s(it_kw):
    """The lag from 5 to 15 s at which training, from 400 to 2,000 s, is most like itself."""
    swing = it_kw[4000:20000] - it_kw[4000:20000].mean()
    return max(range(50, 150), key=lambda lag: np.dot(swing[lag:], swing[:-lag])) / 10


def test_one_job_of_each_agrees_in_energy_duty_peak_and_period(both):
    fleet = [
        "fleet.h100.nodes=16",
        "fleet.h100.idle_w=0",
        "period.end=2018-01-01 01:00",
        "resolution=0.1s",
        "step=0.1s",
    ]
    job = "jobs={list: [{submit: 0s, nodes: 16, runtime: 2074.6s, trace: TRACE}]}"
    measured, modeled = both(job, *(word for key in fleet for word in ("--set", key)))
    for name in ("it.energy_mwh", "duty_factor.gpu", "peaks_kw.100ms"):
        assert modeled[name] == pytest.approx(measured[name], rel=0.01)
    assert step_period_s(modeled.series("it_kw")) == pytest.approx(step_period_s(measured.series("it_kw")), rel=0.02)
