"""The accounting files of PBS, LSF and Grid Engine, more columns of tables, and keys that cannot act."""

import json
import re

import pytest

from support.logs import POOL, cells, warned
from support.program import PROGRAM, execute

T = 1740960000
CPU = {"nodes": 10, "cores": 16, "rated_w": 900, "idle_w": 200, "busy_w": 600}
BOTH = {"fleet": {"main": POOL, "cpu": CPU}}


def pbs(name, resources, kind="E", start=T + 60):
    times = f"ctime={T} qtime={T} etime={T + 30} start={start} end={start + 3600}"
    return f'03/03/2025 02:00:00;{kind};{name};user=u account="a b=c" jobname=x|y queue=q {times} {resources}\n'


def lsf(number, hosts, effective="select[type == any] ", index=0, start=T + 60):
    first = (
        f'"JOB_FINISH" "10.1" {T + 3660} {number} 1 0 1 {T} 0 0 {start} "u" "q" "" "" "" "h" "" "" "" "" "f" 1 "any"'
    )
    listed = " ".join([str(len(hosts)), *(f'"{host}"' for host in hosts)])
    middle = f'64 1.0 "x|y" "echo ""ngpus=9 select["" " {"0 " * 19}"" "p" 0 1 "" "" {index}'
    return f'{first} {listed} {middle} 0 0 "" 1 1032 "0" 0 7200 0 2048 "{effective}" "" -1\n'


def sge(number, slots, category="", task=0, pe_task="NONE", unit=1, start=T + 60):
    times = f"{T * unit}:{start * unit}:{(T + 3660) * unit}"
    rest = f"p:d:mpi:{slots}:{task}:1.0:1.0:1.0:{category}:0.0:{pe_task}:1.0:0:0"
    return f"q:n1:g:u:x|y:{number}:sge:0:{times}:0:0:3600{':0' * 17}:{rest}\n"


@pytest.mark.parametrize(
    ("resources", "held"),
    [
        ("exec_host=a/0*8+b/0*8 Resource_List.ngpus=6 resources_used.ngpus=0", ("main", 1.5)),
        ("exec_host=a/0*0 exec_vnode=(a[0]:ngpus=2:ncpus=4+a[1]:ngpus=1) Resource_List.ngpus=1", ("main", 0.75)),
        ("Resource_List.nodect=3 Resource_List.select=2:ncpus=4:ngpus=2+1:ngpus=4", ("main", 2)),
        ("Resource_List.nodect=2 Resource_List.nodes=2:ppn=8:gpus=3:shared", ("main", 1.5)),
        ("exec_host=a/0 exec_gpus=a-gpu/0+a-gpu/2-3", ("main", 0.75)),
        ("exec_host=a/0-3,8+b/0+b/1+a/9 Resource_List.ncpus=1", ("cpu", 0.5)),
        ("exec_host=a/0*16+b/0*8 Resource_List.nodect=2", ("cpu", 1.5)),
    ],
)
def test_pbs_gives_sizes_in_many_ways(site, resources, held):
    assert cells(site.run(pbs("1.head", resources), top=BOTH), "pool", "nodes") == {"1.head": held}


def test_pbs_counts_each_run_once_and_an_array_by_its_tasks(site):
    size = "exec_host=a/0 Resource_List.walltime=100:00:00"
    others = "03/03/2025 00:30:00;Q;1;queue=q\n03/03/2025 00:30:00;L;license;floating\n03/03/2025 00:30:00;R;4;\n"
    runs = pbs("1", size, "S") + pbs("1", size, "R") + pbs("1", size, start=T + 9000) + pbs("2[].h", size)
    run = site.run(others + runs + 2 * pbs("2[1].h", size), rules=[{"name": "x|y", "partition": "q", "trace": "high"}])
    assert (run["jobs.log.format"], run["jobs.node_hours"], run.skipped) == ("pbs", 3, {"step": 1, "duplicate": 1})
    assert cells(run, "limit_s", "trace")["2[1].h"] == (360000, "high")
    assert run["jobs.log.first_submit"].startswith("2025-03-03T00:00:30")


def test_lsf_counts_hosts_slots_and_gpus(site):
    log = (
        lsf(1, ["a", "a", "b", "b"])
        + '"JOB_RESIZE" "10.1" 1 2\n'
        + lsf(2, ["16*a", "8*b"], index=7)
        + lsf(3, ["4*a", "4*b"], "select[(ngpus>0)] rusage[mem=1.00:ngpus_physical=3.00] ")
        + lsf(4, ["4*a", "4*b"], "select[type == any] rusage[ngpus_physical=1.00/task] ")
        + lsf(5, [], start=0)
    )
    run = site.run(log, top=BOTH)
    assert cells(run, "nodes", "gpus") == {"1": (0.25, 0), "2[7]": (1.5, 0), "3": (1.5, 6), "4": (2, 8)}
    assert (set(cells(run, "runtime_s", "limit_s").values()), run.skipped) == ({(3600, 7200)}, {"never_started": 1})
    assert cells(site.run(lsf(1, ["a", "b"])), "nodes") == {"1": 2}
    assert cells(site.run(lsf(1, ["a", "b"]), cores_per_node=4), "nodes") == {"1": 0.5}


@pytest.mark.parametrize("unit", [1, 1000])
def test_grid_engine_counts_slots_and_leaves_out_the_tasks_of_a_parallel_job(site, unit):
    log = "# Version: 8.1.9\n" + "".join(
        [
            sge(1, 8, "-l h_rt=2:00:00 -pe mpi 8", unit=unit),
            sge(1, 8, pe_task="1.n1", unit=unit),
            sge(2, 4, "-l gpu_mem=9,gpu=2,h_rt=7200", task=3, unit=unit),
            sge(3, 0, start=0, unit=unit),
        ]
    )
    run = site.run(log, top=BOTH)
    assert cells(run, "nodes", "gpus", "runtime_s", "limit_s") == {
        "1": (0.5, 0, 3600, 7200),
        "2.3": (0.5, 2, 3600, 7200),
    }
    assert run.skipped == {"step": 1, "never_started": 1}
    assert "1 jobs ask for GPUs and several slots" in run.stderr


def test_grid_engine_9_writes_json_in_microseconds(site):
    times = {"submission_time": T * 10**6, "start_time": T * 10**6, "end_time": (T + 90) * 10**6}
    record = {"job_number": 7, "task_number": 0, "qname": "q", "slots": 8, "usage": {"rusage": {}}} | times
    assert cells(site.run(json.dumps(record) + "\n", top=BOTH), "nodes", "runtime_s") == {"7": (0.5, 90)}


@pytest.mark.parametrize("line", [pbs("1", "exec_host=a/0"), lsf(1, ["a"]), sge(1, 1)], ids=["pbs", "lsf", "sge"])
def test_a_record_that_was_cut_short_is_refused_with_its_line(site, line):
    assert "log.txt:2: " in site.refusal(line + line[:70] + "\n")


def test_an_accounting_file_without_an_ended_job_says_so(site):
    assert "no record of a job that ended" in site.refusal(pbs("1", "", "S"))


@pytest.mark.parametrize(("column", "cell", "gpus"), [("gpu", "3", 3), ("gpus_per_node", "3", 6), ("gres", "gpu:1", 2)])
def test_more_names_for_gpus(site, column, cell, gpus):
    assert cells(site.run(f"id,submit,runtime,nodes,{column}\n1,0,60,2,{cell}\n"), "gpus") == {"1": gpus}


@pytest.mark.parametrize(("column", "cell"), [("gpu", "A100"), ("total_gpu_cards", "1")])
def test_a_column_about_gpus_that_is_not_used_is_named(site, column, cell):
    run = site.run(f"id,submit,runtime,nodes,{column}\n1,0,60,2,{cell}\n")
    assert (cells(run, "gpus"), warned(run, f'"{column}"')) == ({"1": 8}, True)


@pytest.mark.parametrize(
    ("log", "keys"),
    [
        ("start,end,nodes\n100,160,1\n", {}),
        ("start,end,nodes\n100,160,1\n", {"columns": {"submit": "start"}}),
        ("submit,start,end,nodes\n,100,160,1\n", {}),
        ("end,runtime,nodes\n160,60,1\n", {}),
    ],
)
def test_a_job_without_a_submit_time_arrives_when_it_started(site, log, keys):
    run = site.run(log, top={"period": {"end": "2018-01-02"}}, **keys)
    assert cells(run, "submit_s", "runtime_s") == {"1": (100, 60)}


def test_jobs_that_last_under_a_second_draw_a_warning_about_their_unit(site):
    log = "submit,runtime,nodes\n0,0.125,1\n0,0.25,1\n"
    assert warned(site.run(log), "units.runtime")
    assert site.run(log, units={"runtime": "d"})["jobs.node_hours"] == 9


LOGS = {
    "swf": "; MaxNodes: 9\n" + "".join(f"{i} {T} 60 3600 2 -1 -1 2 7200 -1 1 1 1 1 1 1 -1 -1\n" for i in (1, 2)),
    "sacct": "JobID|Submit|Elapsed|NNodes|Partition\n" + "".join(f"{i}|{T}|01:00:00|2|q\n" for i in (1, 2)),
    "table": f"submit,runtime,nodes\n{T},3600,2\n{T},3600,2\n",
    "pbs": pbs("1", "exec_host=a/0+b/0") + pbs("2", "exec_host=a/0+b/0"),
    "lsf": lsf(1, ["a", "b"]) + lsf(2, ["a", "b"]),
    "sge": sge(1, 2) + sge(2, 2),
}
# For each key, a value that differs from what the log gives by itself.
VALUES = {
    "where": {"id": "1"},
    "sheet": "Jobs",
    "header": "a,b,c",
    "columns": {"runtime": "nodes"},
    "units": {"runtime": "min"},
    "timezone": "Asia/Tokyo",
    "date_order": "dmy",
    "time_zero": "period",
    "cores_per_node": 2,
    "gpus_per_node": 1,
    "partitions": ["other"],
    "without_gpus": "drop",
    "trace": "high",
    "rules": [{"min_nodes": 1, "trace": "high"}],
    "start_steady": True,
    "replay": "as-run",
    "repeat": "1h",
    "arrival_scale": 2,
}


@pytest.mark.parametrize("name", LOGS)
def test_every_key_of_a_log_acts_or_is_refused(site, name):
    reference = execute(PROGRAM, "reference", "keys", cwd=site.folder).stdout
    assert set(re.findall(r"`jobs\.log\.(\w+)`", reference)) == {"file", "format", *VALUES}
    watts = [400] * 30 + [1000] * 90
    (site.folder / "low.csv").write_text("time_s,power_W\n" + "".join(f"{t},{w}\n" for t, w in enumerate(watts)))
    traces = {"low": {"file": "low.csv", "nodes": 1, "loop": [30, 119]}, "high": {"file": "high.csv", "nodes": 1}}
    top = {"period": {"start": "2025-03-03", "end": "2025-03-03T03:00"}, "traces": traces}

    def figures(**keys):
        done = execute(
            PROGRAM,
            "run",
            site.write(LOGS[name], top=top, **keys),
            "--json",
            "--force",
            "--out",
            "out",
            cwd=site.folder,
            status=None,
        )
        assert done.returncode in (0, 2)
        return done.returncode or [json.loads(done.stdout)[part] for part in ("it", "jobs", "warnings")]

    plain = figures()
    assert plain != 2
    changed = VALUES | {"format": "sge" if name == "lsf" else "lsf"}
    assert [key for key, value in changed.items() if figures(**{key: value}) == plain] == []
