"""What Slurm's accounting and SWF say of a job beyond its times and size, and the edges of a log."""

import pytest

from support.logs import POOL, cells, warned

T = 1735689600  # 2025-01-01
HOUR = 3600
FIELDS = ("JobID", "Submit", "Eligible", "Start", "End", "ElapsedRaw", "Timelimit", "NNodes", "AllocTRES", "State")
DAY = {"period": {"start": "2025-01-01", "end": "2025-01-02"}}


def job(name, start=0, hours=1, submit=0, **cells):
    """Times are in hours."""
    times = {"Submit": submit, "Eligible": submit, "Start": start, "End": start + hours}
    row = {"JobID": name, "ElapsedRaw": int(hours * HOUR), "Timelimit": "04:00:00", "NNodes": 1, "State": "COMPLETED"}
    return row | {"AllocTRES": "gres/gpu=4"} | {key: T + int(at * HOUR) for key, at in times.items()} | cells


def sacct(*jobs, fields=FIELDS, between="|"):
    return "".join(
        between.join(str(row.get(name, "")) for name in fields) + "\n" for row in [{f: f for f in fields}, *jobs]
    )


def test_a_chain_of_jobs_arrives_as_each_becomes_eligible(site):
    chain = [job(str(i + 1), start=i, Eligible=T + i * HOUR) for i in range(3)]
    run = site.run(sacct(*chain))
    assert cells(run, "start_s") == {"1": 0, "2": 3600, "3": 7200}
    assert (run["jobs.recorded.mean_wait_h"], run["utilization.max"]) == pytest.approx((0, 0.01))
    assert not warned(run, "Eligible")
    assert warned(site.run(sacct(*chain, fields=[name for name in FIELDS if name != "Eligible"])), "Eligible")


def test_jobs_spread_thinly_over_nodes_are_counted(site):
    run = site.run(sacct(job("1", NNodes=3, AllocTRES="gres/gpu=3"), job("2", AllocTRES="gres/gpu=1")))
    assert warned(run, "1 jobs of the log, with 75 % of its recorded node-hours, were spread")


def test_a_share_of_a_gpu_counts_as_one_and_slices_are_named(site):
    lists = ("gres/shard=2", "gres/mps=25", "gres/gpu:a100_3g.20gb=2,gres/gpu=2", "gres/gpu:h100=4")
    run = site.run(sacct(*(job(str(i), AllocTRES=tres) for i, tres in enumerate(lists))), without_gpus="drop")
    assert cells(run, "gpus") == {"0": 1, "1": 1, "2": 2, "3": 4}
    assert warned(run, "25 % of its GPU-hours, ran on shared GPUs")
    assert warned(run, "25 % of its GPU-hours, ran on MIG")


def test_suspensions_are_named_as_the_cause_of_overbooking(site):
    assert warned(site.run(sacct(job("1", hours=3, ElapsedRaw=HOUR)), replay="as-run"), "suspended")


def test_the_parts_of_a_heterogeneous_job_start_together(site):
    log = sacct(job("9"), job("10+0", start=1, submit=0.1), job("10+1", start=1, submit=0.1))
    run = site.run(log, top={"fleet": {"main": POOL | {"nodes": 2}}})
    assert cells(run, "start_s", "gpus") == {"9": (0, 4), "10+0": (3600, 8)}
    assert warned(run, "1 parts of heterogeneous jobs are joined")
    assert warned(site.run(sacct(job("10+0"), job("10+1", AllocTRES="cpu=1"))), "may start apart")


def test_a_runaway_job_ends_at_its_limit(site):
    running = {"End": "Unknown", "State": "RUNNING"}
    run = site.run(sacct(job("1", hours=7200, **running), job("2", hours=4.5, **running)))
    assert (run["jobs.node_hours"], run["period.hours"]) == (8.5, 4.5)
    assert warned(run, "takes off 7196 node-hours")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_truncated_dumps_join_to_one_job_with_its_energy_once(site, order):
    parts = [job("1", start=2 * i, hours=2, ConsumedEnergyRaw=6 * HOUR * 2000) for i in order]
    log = "".join(sacct(part, fields=(*FIELDS, "ConsumedEnergyRaw")) for part in parts)
    run = site.run(log, columns={"energy": "ConsumedEnergyRaw"})
    assert cells(run, "start_s", "runtime_s") == {"1": (0, 6 * HOUR)}
    assert (run["busy.node_w"], run["jobs.recorded.mean_wait_h"]) == pytest.approx((2000, 0))


@pytest.mark.parametrize(
    ("field", "cell", "gpus"),
    [
        ("AllocGRES", "gpu:6", 6),
        ("AllocGRES", "7696487:3,mic:1", 3),
        ("AllocGRES", "gpu:v100:2(IDX:0,1),gpu:p100:1", 3),
        ("ReqGRES", "gpu:v100:2", 6),
        ("ReqGRES", "gpu", 3),
        ("ReqGRES", "PER_NODE:gpu:1", 3),
        ("ReqGRES", "PER_JOB:gpu:5", 5),
        ("ReqGRES", "gpumem:16,tmp:100", 12),
    ],
)
def test_gres_that_was_allocated_is_for_the_job_and_that_asked_for_is_for_each_node(site, field, cell, gpus):
    log = sacct(job("1", NNodes=3, **{field: cell}), fields=("JobID", "Submit", "ElapsedRaw", "NNodes", field))
    assert cells(site.run(log), "gpus") == {"1": gpus}


@pytest.mark.parametrize("between", ["|", "^|^", "@", "\u2603", ";;"])
@pytest.mark.parametrize("last", ["SubmitLine", "Partition"])
@pytest.mark.parametrize("end", ["", "|"])
def test_free_text_may_hold_pipes_and_line_breaks_in_several_fields(site, between, last, end):
    fields = ["JobID", "Constraints", "Submit", "ElapsedRaw", "Comment", "NNodes", "State", "SubmitLine", "Partition"]
    fields = fields[: fields.index(last) + 1] + [""] * len(end)
    texts = [
        {"Constraints": "a100|h100", "Comment": "a|2|b"},
        {"SubmitLine": "sbatch --wrap=cd work\n\n# 2 steps\npython a.py"},
        {"Comment": "one\ntwo", "Constraints": "x|y"},
        {"SubmitLine": "sbatch --wrap=a\nb | c"},
    ]
    rows = [job(str(i + 1), NNodes=i + 1, Partition="gpu", **text) for i, text in enumerate(texts)]
    run = site.run(sacct(*rows, fields=fields, between=between))
    assert cells(run, "nodes") == {"1": 1, "2": 2, "3": 3, "4": 4}


@pytest.mark.parametrize("follows", ["", "3|0|60|1|c\n"])
def test_a_row_that_was_cut_short_is_not_taken_for_free_text(site, follows):
    log = f"JobID|Submit|ElapsedRaw|NNodes|JobName\n1|{T}|60|1|a\n2|{T}|6\n{follows}"
    assert "log.txt:3: the row has 3 fields instead of 5" in site.refusal(log)


def test_json_is_refused_with_the_flag_to_use(site):
    assert "--parsable2" in site.refusal('{\n  "jobs": [\n  ]\n}\n')


def swf(*rows):
    line = "{} {} {} 3600 1 -1 -1 1 -1 -1 {} 1 1 1 1 1 {} {}\n"
    return "; Preemption: Yes\n" + "".join(line.format(*row) for row in rows)


def test_each_part_of_a_preempted_job_waits_from_the_part_before(site):
    log = swf((1, 0, 0, 2, -1, -1), (1, -1, 1800, 2, -1, -1), (1, -1, 1800, 3, -1, -1))
    run = site.run(log, replay="as-run")
    assert (run["busy.node_hours"], run["period.hours"], run["utilization.max"]) == pytest.approx((3, 4, 0.01))


def test_a_job_arrives_after_its_preceding_job_and_think_time(site):
    run = site.run(swf((1, 0, 0, 1, -1, -1), (2, 0, 0, 1, -1, -1), (3, 0, 4000, 1, 1, 60)))
    assert cells(run, "start_s") == {"1": 0, "2": 0, "3": 3660}
    assert warned(run, "preceding job")


@pytest.mark.parametrize("replay", ["as-run", "reschedule"])
@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_a_job_that_runs_in_the_period_counts_whenever_it_was_submitted(site, replay, resolution):
    jobs = [job("1", -20, 30, -9000), job("2", 5, 1, -3), job("3", -5, 5, -6), job("4", 30, 1, -6), job("5", 2, 1, 2)]
    run = site.run(sacct(*jobs), replay=replay, top=DAY | {"resolution": resolution})
    assert (run["busy.node_hours"], run.skipped) == (10 + 1 + 1, {"outside_period": 2})


@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_nodes_beyond_the_fleet_draw_their_whole_power_and_the_ceiling_is_said_not_to_hold(site, resolution):
    """On two nodes: four jobs' nodes at 1 kW for 30 s, then one beside an idle one for 30 s."""
    top = {"fleet": {"main": POOL | {"nodes": 2}}, "resolution": resolution, "step": "1min"}
    run = site.run("submit,wait,runtime,nodes\n0,0,30,3\n0,0,60,1\n", replay="as-run", top=top)
    assert run["it.mean_kw"] == pytest.approx((4 + 1.4) / 2)
    assert run["it.by_pool.main.energy_mwh"] == pytest.approx(run["it.energy_mwh"])
    assert resolution == "1min" or run["peaks_kw.100ms"] == pytest.approx(4, rel=1e-4)
    assert warned(run, "ceiling")


def test_a_size_in_nodes_keeps_its_gpus_in_any_pool_once_the_logs_nodes_are_known(site):
    log = "submit,runtime,nodes\n0,3600,1\n0,3600,1\n"
    top = {"fleet": {"big": POOL | {"nodes": 1, "gpus": 8, "rated_w": 7000}, "small": POOL}}
    assert warned(site.run(log, top=top), "gpus_per_node")
    run = site.run(log, top=top, gpus_per_node=8)
    assert (run["busy.gpu_hours"], warned(run, "gpus_per_node")) == (16, False)


def test_a_log_that_moves_with_the_period_says_so(site):
    log = "submit,runtime,nodes\n0,3600,1\n"
    assert not warned(site.run(log, top=DAY), "time_zero")
    assert warned(site.run(log, "--set", "period.start=2024-12-31", top=DAY), "time_zero")
