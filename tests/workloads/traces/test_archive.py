"""The published archive, as zip files that are assembled here in its layout."""

import csv
import zipfile
from datetime import datetime

import pytest
import yaml

from support.program import ROOT
from support.recordings import (
    DATASETS,
    START,
    held_joules,
    inference_set,
    joules,
    listing,
    nvml_log,
    rapl_log,
    rate_metadata,
    read_wattameter,
    training_logs,
    write_zip,
)

DAY = ["--set", "trace_library=nlr.h5", "--set", "period.end=2018-01-02"]
# A start-up of 200 s, steps for 1,000 s, and a tail of 100 s.
TRAINING = nvml_log([80] * 40 + [650, 550] * 100 + [80] * 20, gap_s=5), rapl_log([99] * 260, gap_s=5)


@pytest.fixture
def take_in(wattyear, tmp_path):
    def run(members, status=0):
        return wattyear("trace", "import", write_zip(tmp_path / "d.zip", members), "--out", "nlr.h5", status=status)

    return run


def test_runs_made_of_the_real_logs_have_the_energy_of_their_sum(wattyear, reference, take_in):
    paths = [reference(f"traces/wattameter/{kind}_wattameter.log") for kind in ("nvml", "rapl")]
    logs, node = [path.read_text() for path in paths], [read_wattameter(path) for path in paths]
    headed_first = [log.split("\n", 2)[2] for log in logs]
    first = node[0][0][0]
    runs = [(first + 1.03, first + 6.57, 5, "code", True), (first + 7, first + 14, 20, "conversation", True)]
    take_in(
        training_logs("llama2_70b_lora", 2, 11, *headed_first)
        | training_logs("llama2_70b_lora", 2, 12, *headed_first)
        | training_logs("stable_diffusion", 1, 13, *headed_first)
        | inference_set("online_rate", rate_metadata(runs), *logs)
    )
    assert {name: joules(row) for name, row in listing(wattyear, "nlr.h5").items()} == pytest.approx(
        {
            "llama2_70b_lora_2n_11": 2 * held_joules(*node),
            "llama2_70b_lora_2n_12": 2 * held_joules(*node),
            "stable_diffusion_1n_13": held_joules(*node),
            "llama3_70b_online_rate_code_5rps_000000": held_joules(*node, start=runs[0][0], end=runs[0][1]),
            "llama3_70b_online_rate_conversation_20rps_000001": held_joules(*node, start=runs[1][0], end=runs[1][1]),
        },
        rel=1e-3,
    )


@pytest.mark.parametrize(
    ("mode", "first_name"), [("offline", "1n_550x1024"), ("online_finite", "code_10rps"), ("online_rate", "code_1rps")]
)
def test_the_real_metadata_gives_each_run_its_span_rate_and_kind(wattyear, reference, take_in, mode, first_name):
    path = reference(f"traces/nlr/01_aggregated_datasets/inference_{mode}_llama3_70b/metadata.csv")
    stated = list(csv.DictReader(path.read_text().splitlines()))
    starts, ends = (
        [(datetime.fromisoformat(row[key]) - START).total_seconds() for row in stated]
        for key in ("start_time", "end_time")
    )
    gap_s = (ends[9] - starts[0]) / 2
    logs = nvml_log([500] * 2, gap_s, starts[0]), rapl_log([99] * 2, gap_s, starts[0])
    done = take_in(inference_set(mode, path.read_text(), *logs))
    rows = sorted(listing(wattyear, "nlr.h5").values(), key=lambda row: row["name"][-6:])
    assert rows[0]["name"] == f"llama3_70b_{mode}_{first_name}_000000"
    assert [joules(row) for row in rows] == pytest.approx([2200 * (ends[i] - starts[i]) for i in range(10)])
    rates = [row.get("request_rate", row.get("request_rate_x")) for row in stated[:10]]
    assert [row["rate_per_s"] for row in rows] == [rate and float(rate) for rate in rates]
    assert [DATASETS.get(row["kind"]) for row in rows] == [row.get("dataset-path") for row in stated[:10]]
    assert f"llama3_70b_{mode}_{first_name.partition('_')[0]} " in wattyear("trace", "list", "nlr.h5").stdout
    assert "lie outside the archive's logs" in done.stderr


def test_readings_above_800_w_and_failed_runs_are_left_out_and_counted(wattyear, take_in):
    runs = [(0, 1, 5, "code", True), (1, 2, 6, "code", False)]
    logs = nvml_log([500] * 10), rapl_log([99, 801] + [99] * 8)
    done = take_in(inference_set("online_rate", rate_metadata(runs), *logs))
    assert [row["mean_w"] for row in listing(wattyear, "nlr.h5").values()] == [2200]
    assert "2 counter spikes" in done.stderr
    assert "1 of its 2 runs failed" in done.stderr


def test_a_training_run_loops_between_its_start_up_and_its_tail(wattyear, take_in):
    take_in(training_logs("llama2_70b_lora", 2, 11, *TRAINING))
    (row,) = listing(wattyear, "nlr.h5").values()
    assert (row["nodes"], row["gpus"], row["boundary"]) == (2, 8, "gpu+cpu")
    assert 200 <= row["loop_from_s"] <= 260
    assert 1140 <= row["loop_to_s"] <= 1200


def test_the_built_in_year_replays_the_measured_runs(simulate, take_in):
    members = {}
    for name in yaml.safe_load((ROOT / "data/scenarios/colocation.yaml").read_text())["jobs"]["mix"]:
        family, _, size = name.rpartition("_")
        members |= training_logs(family, int(size[:-1]), 7, *TRAINING)
    take_in(members)
    run = simulate("colocation", *DAY)
    assert (run["traces.origin"], run["traces.count"]) == ("measured", 8)
    assert {row["peak_w"] for row in run["tables.traces_used"]} == {4 * 650 + 2 * 100}


def test_a_name_that_the_library_lacks_falls_back_with_a_warning(simulate, take_in):
    take_in(training_logs("llama2_70b_lora", 2, 11, *TRAINING) | training_logs("llama2_70b_lora", 4, 12, *TRAINING))
    run = simulate("colocation", *DAY, "--set", "jobs.mix={llama2_70b_lora: 1, stable_diffusion_16n: 1}")
    assert (run["traces.origin"], run["traces.count"]) == ("measured and modeled", 2 + 4)
    assert "has no stable_diffusion_16n, so its modeled profiles are used" in run.stderr
    assert "has only 2 of the 21 published runs of llama2_70b_lora" in run.stderr


def test_a_job_that_lacks_a_log_is_reported(take_in):
    members = training_logs("llama2_70b_lora", 2, 11, *TRAINING)
    members.popitem()
    assert "llama2_70b_lora_2n_11 has 3 logs in place of 4" in take_in(members).stderr


@pytest.mark.parametrize("harm", ["cut", "changed"])
def test_a_damaged_zip_file_makes_no_library(wattyear, tmp_path, harm):
    path = write_zip(tmp_path / "d.zip", training_logs("f", 1, 1, *TRAINING), zipfile.ZIP_STORED)
    whole = path.read_bytes()
    path.write_bytes(whole[:-200] if harm == "cut" else whole.replace(b"650000", b"640000", 1))
    assert "cut short or damaged" in wattyear("trace", "import", path, "--out", "nlr.h5", status=2).stderr
    assert list(tmp_path.iterdir()) == [path]


def test_another_zip_file_or_a_bad_log_is_refused_by_name(take_in):
    assert "holds no run in the layout" in take_in({"a.csv": "time,watts\n"}, status=2).stderr
    done = take_in(training_logs("f", 1, 1, TRAINING[0].replace("650000", "lots", 1), TRAINING[1]), status=2)
    assert '_node_x0.log:42: "lots"' in done.stderr
