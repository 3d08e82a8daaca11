"""Each format's quirks, on small logs whose jobs can be worked out by hand."""

import gzip
import re
import shlex

import pytest

from support.logs import cells
from support.program import ROOT


def swf(*jobs):
    """Each job gives the fields that matter, by their number in the standard."""
    return "".join(" ".join(str(job.get(field, -1)) for field in range(1, 19)) + "\n" for job in jobs)


SWF_JOBS = swf({1: 7, 2: 100, 3: 50, 4: 600, 5: 8, 8: 64, 9: 900}, {1: 9, 2: 160, 4: 60, 8: 4})


def test_swf_takes_its_dates_and_zone_from_its_header_and_its_size_from_what_was_allocated(site):
    run = site.run("; UnixStartTime: 1700000000\n; TimeZoneString: Asia/Tokyo\n" + SWF_JOBS)
    assert cells(run, "submit_s", "nodes", "runtime_s", "limit_s") == {"7": (0, 8, 600, 900), "9": (60, 4, 60, "")}
    assert run["period"] == {
        "start": "2023-11-14T22:15:00Z",
        "end": "2023-11-14T22:25:50Z",
        "timezone": "Asia/Tokyo",
        "hours": pytest.approx(650 / 3600),
    }
    assert (run["jobs.log.format"], run["jobs.log.without_start"]) == ("swf", 1)
    assert run["jobs.recorded.mean_wait_h"] == pytest.approx(50 / 3600)


def test_swf_with_epoch_times_and_more_fields_is_not_shifted_by_its_header(site):
    line = swf({1: 1, 2: 1700000100, 4: 60, 5: 1}).strip() + " 5 6\n"
    run = site.run("; UnixStartTime: 1700000000\n; TimeZone: -18000\n" + line)
    assert (run["period.start"], run["period.timezone"]) == ("2023-11-14T22:15:00Z", "-05:00")


def test_a_gzipped_log_is_known_by_its_content(site, tmp_path):
    (tmp_path / "packed").write_bytes(gzip.compress(SWF_JOBS.encode()))
    assert cells(site.run(tmp_path / "packed"), "nodes") == {"7": 8, "9": 4}


def test_processors_are_divided_by_cores_per_node_and_a_header_that_shows_several_asks_for_it(site):
    log = "; MaxNodes: 10\n; MaxProcs: 160\n" + SWF_JOBS
    assert "has 16 to a node; set jobs.log.cores_per_node" in site.run(log).stderr
    run = site.run(log, cores_per_node=16)
    assert cells(run, "nodes", "gpus") == {"7": (0.5, 2), "9": (0.25, 1)}
    assert "cores_per_node" not in run.stderr


def test_swf_names_a_reason_for_each_record_that_it_skips(site):
    job = {1: 1, 2: 0, 3: 0, 4: 60, 5: 1, 11: 1}
    log = swf(job, job | {11: 2}, job | {2: -1}, job | {4: -1}, job | {4: 0, 11: 5}, job | {5: -1}, job | {4: 0})
    reasons = {"no_submit": 1, "never_started": 2, "no_size": 1, "zero_runtime": 1}
    assert site.run(log).skipped == reasons | {"step": 1}
    assert site.run("; Preemption: Yes\n" + log).skipped == reasons


def test_swf_without_partitions_is_filtered_by_queue(site):
    log = swf(*({1: queue, 2: 0, 4: 60, 5: 1, 15: queue} for queue in (1, 2)))
    assert list(site.run(log, partitions=2).jobs) == ["2"]


JOB = {
    "JobID": "1",
    "Submit": "2024-03-01T10:00:00",
    "Start": "2024-03-01T10:01:00",
    "End": "2024-03-01T11:01:00",
    "Elapsed": "01:00:00",
    "Timelimit": "1-00:00:00",
    "NNodes": "1",
    "AllocTRES": "",
    "State": "COMPLETED",
    "Partition": "gpu",
    "JobName": "a",
}
FIELDS = list(JOB)


def sacct(*changes, fields=FIELDS, end=""):
    rows = [{name: name for name in fields}, *(JOB | {"JobID": str(i)} | row for i, row in enumerate(changes, 1))]
    return "".join("|".join(row.get(name, "") for name in fields) + end + "\n" for row in rows)


def test_sacct_counts_each_gpu_once_whether_typed_or_not(site):
    lists = [
        "billing=8,cpu=8,gres/gpu=2,mem=62.50G,node=1",
        "cpu=8,gres/gpu:a100=6,gres/gpu=6,node=2",
        "cpu=8,gres/gpu:a100=1,gres/gpu:v100=2,node=1",
        "cpu=8,gres/gpumem=80G,gres/gpuutil=90,node=1",
    ]
    log = sacct(*({"AllocTRES": tres} for tres in lists))
    kept, dropped = site.run(log), site.run(log, without_gpus="drop")
    assert cells(kept, "gpus") == {"1": 2, "2": 6, "3": 3, "4": 4}
    assert "1 jobs of the log have no GPUs" in kept.stderr
    assert "no GPUs" not in dropped.stderr + site.run(log, without_gpus="keep").stderr
    assert (dropped.skipped, dropped["jobs.log.without_gpus"], dropped["jobs.gpu_hours"]) == ({"no_gpus": 1}, 1, 11)


def test_sacct_reads_slurms_words_and_abbreviations(site):
    run = site.run(
        sacct(
            {"Timelimit": "UNLIMITED", "Elapsed": "10-13:27:06"},
            {"Timelimit": "Partition_Limit", "NNodes": "2K"},
            {"Timelimit": "12:30"},
            {"JobID": "3.batch"},
            {"JobID": "4_[1-9%2]", "Start": "Unknown", "End": "Unknown", "Elapsed": "00:00:00", "State": "PENDING"},
            {"Start": "None", "Elapsed": "00:00:00", "State": "CANCELLED by 5"},
            {"Start": JOB["End"], "Elapsed": "00:00:00", "State": "CANCELLED by 5"},
            {"JobID": "8_2", "End": "Unknown", "Elapsed": "00:00:17", "State": "RUNNING"},
        )
    )
    assert cells(run, "nodes", "runtime_s", "limit_s") == {
        "1": (1, 912426, ""),
        "2": (2048, 3600, ""),
        "3": (1, 3600, 750),
        "8_2": (1, 17, 86400),
    }
    assert run.skipped == {"step": 1, "never_started": 3}
    assert (run["jobs.log.still_running"], run["jobs.log.over_limit"]) == (1, 1)


def test_the_documented_sacct_command_gives_a_log_that_needs_no_keys(site):
    command = re.search(r"SLURM_TIME_FORMAT=%s sacct[^`]*", (ROOT / "docs/how-to/job-logs.md").read_text())[0]
    fields = next(word for word in shlex.split(command) if word.startswith("--format="))[9:].split(",")
    times = {"Submit": "1709287200", "Start": "1709287260", "End": "1709290860"}
    run = site.run(sacct(times | {"AllocTRES": "cpu=8,gres/gpu=2,node=1"}, fields=fields))
    assert (run["period.start"], run["period.end"]) == ("2024-03-01T10:00:00Z", "2024-03-01T11:01:00Z")
    assert cells(run, "gpus", "runtime_s", "limit_s") == {"1": (2, 3600, 86400)}


def test_a_bare_limit_as_sacct_writes_it_from_completion_data_is_minutes(site):
    assert cells(site.run(sacct({"Timelimit": "90"})), "limit_s") == {"1": 5400}


def test_sacct_raw_limits_are_minutes(site):
    log = "JobIDRaw|Submit|ElapsedRaw|TimelimitRaw|AllocNodes\n5|2024-03-01T10:00:00|70|2|3\n"
    assert cells(site.run(log), "nodes", "runtime_s", "limit_s") == {"5": (3, 70, 120)}


@pytest.mark.parametrize("end", ["", "|"], ids=["parsable2", "parsable"])
@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("fields", [FIELDS, ["Constraints", *FIELDS[::-1], "SubmitLine"]])
def test_sacct_fields_stay_in_place_in_any_order_when_free_text_holds_pipes(site, fields, has_header, end):
    rows = [{"JobName": '"plain'}, {"JobName": "a|1|2", "SubmitLine": "cat x | sbatch"}, {"Constraints": "a100|h100"}]
    log = sacct(*(row | {"NNodes": "3"} for row in rows), fields=fields, end=end)
    keys = {} if has_header else {"header": ",".join(fields)}
    run = site.run(log if has_header else log.split("\n", 1)[1], rules={"name": "a|1|2", "trace": "high"}, **keys)
    assert cells(run, "nodes", "runtime_s", "trace") == {
        "1": (3, 3600, "low"),
        "2": (3, 3600, "high"),
        "3": (3, 3600, "low"),
    }


def test_joined_sacct_dumps_count_a_job_once_at_its_full_length_but_a_requeued_one_twice(site):
    running = {"End": "Unknown", "Elapsed": "00:10:00", "State": "RUNNING"}
    run = site.run(sacct(running, {}) + sacct({}, {"Start": "2024-03-01T12:00:00", "End": "2024-03-01T13:00:00"}))
    assert (run.skipped, run["jobs.submitted"], run["jobs.node_hours"]) == ({"duplicate": 1}, 3, 3)


def test_each_run_of_a_requeued_job_counts_once_when_two_dumps_hold_them_all(site):
    dump = sacct({}, {"JobID": "1", "Start": "2024-03-01T12:00:00", "End": "2024-03-01T13:00:00"})
    run = site.run(dump + dump)
    assert (run.skipped, run["jobs.node_hours"]) == ({"duplicate": 2}, 2)


def test_a_change_of_daylight_saving_alters_neither_run_times_nor_waits(site):
    def job(submit, start, end, elapsed):
        times = {"Submit": submit, "Start": start, "End": end}
        return {name: f"2024-11-03T{time}:00" for name, time in times.items()} | {"Elapsed": elapsed}

    # Denver's clocks show 01:00 to 02:00 twice that night.
    jobs = [
        job("00:00", "00:30", "02:30", "03:00:00"),
        job("01:50", "01:10", "01:20", "00:10:00"),
        job("00:00", "01:30", "02:30", "01:00:00"),
        job("00:00", "01:40", "01:10", "00:30:00"),
    ]
    run = site.run(sacct(*jobs), timezone="America/Denver", replay="as-run")
    expected = {"1": (1800, 10800), "2": (7800, 600), "3": (9000, 3600), "4": (6000, 1800)}
    assert cells(run, "start_s", "runtime_s") == expected
    assert (run["period.start"], run["period.timezone"]) == ("2024-11-03T06:00:00Z", "America/Denver")
    assert "timezone" not in run.stderr
    assert "set jobs.log.timezone" in site.run(sacct(*jobs)).stderr

    without_elapsed = sacct(jobs[0], jobs[3], fields=[name for name in FIELDS if name != "Elapsed"])
    assert cells(site.run(without_elapsed, timezone="America/Denver"), "runtime_s") == {"1": 10800, "2": 1800}
    assert "log.txt:3: the job ends 1800 s before it starts" in site.refusal(without_elapsed)


def test_a_jobs_size_is_its_gpus_else_its_nodes_else_its_cores(site):
    log = "submit,runtime,gpus,nodes,cores\n0,60,3,2,64\n0,60,0,2,64\n0,60,,NA,48\n0,60,0,0,\n"
    run = site.run(log, cores_per_node=32)
    assert (cells(run, "gpus"), run.skipped) == ({"1": 3, "2": 8, "3": 6}, {"no_size": 1})


def test_jobs_smaller_than_a_node_share_it_gpu_by_gpu(site):
    one_node = {"main": {"nodes": 1, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 3520, "idle_w": 400}}
    log = "submit,runtime,gpus\n0,3600,1\n0,3600,3\n0,3600,2\n"
    run = site.run(log, top={"fleet": one_node, "period": {"end": "2018-01-01T02:00"}})
    assert cells(run, "start_s") == {"1": 0, "2": 0, "3": 3600}
    assert run["it.energy_mwh"] * 1e6 == pytest.approx(1000 + (1000 + 400) / 2)


def test_stated_columns_outrank_usual_names(site):
    log = "job_id,t,gpu_num,machines,duration,took\nx,5,7,2,11,60\n"
    run = site.run(log, columns={"submit": "t", "nodes": "machines", "runtime": "took", "id": "none"})
    assert cells(run, "nodes", "runtime_s") == {"1": (2, 60)}
    assert run["jobs.log.columns"] == "submit (t), runtime (took), nodes (machines)"


def test_units_come_from_the_key_or_else_the_columns_name(site):
    log = "submit,start,nodes,Run time (h),limit\n1700000000000,1700000030000,1,0.5,45\n"
    run = site.run(log, units={"submit": "ms", "limit": "min"}, replay="as-run")
    assert run["period.start"] == "2023-11-14T22:13:20Z"
    assert cells(run, "start_s", "runtime_s", "limit_s") == {"1": (30, 1800, 2700)}


def test_a_job_without_an_end_runs_until_the_latest_time_in_the_log(site):
    run = site.run("submit,start,end,nodes\n0,10,,1\n5,20,500,1\n7,,,1\n")
    assert (cells(run, "runtime_s"), run.skipped) == ({"1": 490, "2": 480}, {"never_started": 1})
    assert run["jobs.log.still_running"] == 1


def test_a_duration_that_includes_the_wait_is_found_out_or_can_be_declared(site):
    run = site.run("submit,start,end,duration,nodes\n0,10,70,70,1\n")
    assert cells(run, "runtime_s") == {"1": 60}
    assert 'column "duration" includes the wait' in run.stderr
    declared = site.run("submit,wait,duration,nodes\n0,10,70,1\n", columns={"turnaround": "duration"})
    assert cells(declared, "runtime_s") == {"1": 60}


def test_the_jobs_csv_of_a_run_is_a_log_that_gives_the_same_run(site):
    first = site.run("submit,gpus,runtime,trace\n0,400,90,high\n10,3,45.5,\n", top={"period": {"end": "2018-01-02"}})
    again = site.run(first.folder / "jobs.csv", top={"period": {"end": "2018-01-02"}}, replay="as-run")
    assert again.jobs == first.jobs


def test_a_jobs_csv_is_a_log_whatever_its_ids_and_traces_are_called(site, tmp_path):
    (tmp_path / "a.csv").write_text("time_s,W\n0,900\n1,900\n")
    top = {"period": {"end": "2018-01-02"}, "traces": {"-a": {"file": "a.csv", "nodes": 1}}}
    first = site.run('id,submit,nodes,runtime,trace\n"#5",0,1,90,-a\n', top=top, trace="-a")
    assert site.run(first.folder / "jobs.csv", top=top, trace="-a").jobs == first.jobs


@pytest.mark.parametrize(
    ("log", "keys", "message"),
    [
        (
            "when,nodes,runtime\n0,1,1\n",
            {},
            'log.txt:1: there is no column "submit"; name it in jobs.log.columns.submit',
        ),
        ("submit,nodes,end\n0,1,1\n", {}, 'no column "runtime", nor a start and an end'),
        ("submit,nodes,runtime\n0,1,1\n", {"columns": {"nodes": "node"}}, 'did you mean "nodes"?'),
        ("submit,nodes,nodes,runtime\n0,1,2,1\n", {}, 'two columns are named "nodes"'),
        ("submit,gpus,runtime\n0,2e9,1\n", {}, "log.txt:2: the job has 2000000000 GPUs"),
        ("submit,nodes,runtime\n0,1,1\n", {"without_gpus": "drop"}, "records no GPUs"),
        ("submit,nodes,runtime\n0,1,1\n", {"partitions": "gpu"}, 'no column "partition" to choose jobs by'),
        (sacct({}).split("\n", 1)[1], {}, "jobs.log.header"),
        (sacct({}, {})[:-20], {}, "log.txt:3: the row has 6 fields instead of 11"),
        (sacct({"NNodes": "1|1"}), {}, "log.txt:2: the row has 12 fields instead of 11"),
        (sacct({"AllocTRES": "gres/gpu=x"}), {}, 'log.txt:2: "gres/gpu=x" in column "AllocTRES"'),
        ("JobID   Submit  NNodes\n------- ------- ------\n1  2024-03+ 1\n", {}, "run it again with --parsable2"),
        (SWF_JOBS + "10 170 0 60 1\n", {}, "log.txt:3: the row has 5 fields instead of 18"),
        (SWF_JOBS.replace("600", "6oo"), {"format": "swf"}, 'log.txt:1: "6oo" in column "runtime"'),
    ],
)
def test_a_log_that_cannot_be_read_is_refused_with_its_place_and_the_way_out(site, log, keys, message):
    assert message in site.refusal(log, **keys)
