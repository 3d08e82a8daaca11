"""The built-in inference site on the runs of a library."""

import pytest

from support.recordings import inference_set, nvml_log, rapl_log, rate_metadata, write_zip


@pytest.mark.parametrize(("rates", "origin"), [(100, "measured"), (99, "measured and modeled")])
def test_the_built_in_curves_take_the_librarys_run_at_each_rate(wattyear, simulate, tmp_path, rates, origin):
    runs = [(0, 60, rate, kind, True) for rate in range(1, rates + 1) for kind in ("code", "conversation")]
    logs = nvml_log([500] * 300), rapl_log([99] * 300)
    write_zip(tmp_path / "d.zip", inference_set("online_rate", rate_metadata(runs), *logs))
    wattyear("trace", "import", "d.zip", "--out", "nlr.h5")
    run = simulate("inference", "--set", "trace_library=nlr.h5", "--set", "period.end=2018-01-02")
    assert run["traces.origin"] == origin
    assert {row["mean_w"] for row in run["tables.traces_used"] if row["origin"] == "measured"} == {2200}
    assert ("lacks 1 of the 100 rates of llama3_70b_code" in run.stderr) == (rates == 99)
