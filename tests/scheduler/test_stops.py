"""Failures, checkpoints, tenants and the budget's steps against formulas, a real trace and arithmetic."""

import json
from math import exp, sqrt

import numpy as np
import pytest
import yaml

from support.cases import HOUR, MINUTE, flat, job_rows, settings

NODE = {"gpus": 4, "gpu_tdp_w": 700, "rated_w": 4000, "idle_w": 400}
SAVES = {"every": "1h", "takes": "5min", "restart": "5min"}


def job(nodes, runtime=None, submit="0s"):
    return {"nodes": nodes, "runtime": runtime, "submit": submit, "trace": "hot"}


@pytest.fixture
def site(tmp_path):
    """`site(nodes, end, failures, **sections)` writes a scenario. A busy node draws 3,600 W, a GPU 675 W."""

    def write(nodes=4, end="2018-01-02", failures=None, **sections):
        scenario = {
            "period": {"start": "2018-01-01", "end": end},
            "fleet": {"a": NODE | {"nodes": nodes, "failures": failures}},
            "traces": {"hot": flat("hot", 3600).write(tmp_path)},
        }
        (tmp_path / "site.yaml").write_text(yaml.safe_dump(scenario | sections, sort_keys=False))
        return tmp_path / "site.yaml"

    return write


@pytest.mark.parametrize("every", ["1h", "optimal"])
def test_goodput_follows_dalys_formula(simulate, site, every):
    jobs = {"list": [job(2048)], "checkpoint": SAVES | {"every": every}}
    failures = {"per_1000_node_days": 6.5, "repair": "0s"}
    run = simulate(site(2048, "2023-01-01", failures, jobs=jobs, step="1d"))
    m, c = 24_000 / 6.5 / 2048, 5 / 60
    t = 1 if every == "1h" else sqrt(2 * c * m)
    goodput = t / (m * exp(c / m) * (exp((t + c) / m) - 1))
    assert every == "optimal" or goodput == pytest.approx(0.6429, abs=5e-5)
    assert run["work.goodput"] == pytest.approx(goodput, rel=0.01)
    assert run["jobs.interruptions"] == run["failures.count"] == pytest.approx(1826 * 24 / m, rel=0.02)


def test_a_long_tailed_repair_keeps_its_mean(simulate, site):
    failures = {"per_1000_node_days": 1000, "repair": {"median": "1h", "mean": "2h"}}
    run = simulate(site(1000, "2018-03-01", failures, jobs={"list": [job(1, "1h")]}))
    assert run["failures.down_share"] == pytest.approx(2 / (24 + 2), rel=0.03)


def test_the_real_fault_trace_has_584_failures(simulate, site, reference):
    file = reference("faults/fault_trace.json")
    run = simulate(site(400, "2018-12-16", {"file": str(file)}, jobs={"list": [job(360)], "checkpoint": SAVES}))
    events = json.loads(file.read_text())
    days = sum(event["event_time"] * (1 if event["event_type"] == "fault_end" else -1) for event in events)
    assert (run["failures.count"], run["failures.most_down"]) == (584, 35)
    assert run["failures.down_share"] == pytest.approx(days / 400 / 349, rel=1e-6) == pytest.approx(0.023, abs=5e-4)


@pytest.mark.parametrize(
    "text",
    [
        "start,end\n9000,12600\n",
        "node;Start (h);End (h)\r\nx;2,5;3,5\r\n",
        "start,end\n2018-01-01 02:30,2018-01-01 03:30\n",
        "end_time,start_time\n1514777400,1514773800\n",
    ],
)
def test_a_failure_loses_the_work_since_the_last_save(simulate, site, tmp_path, text):
    """Two hours are saved by 02:10. The job waits for its node until 03:30, restarts, and needs 2 h and a save."""
    (tmp_path / "faults.csv").write_text(text)
    run = simulate(
        site(failures={"file": "faults.csv"}, jobs={"list": [job(4, "4h")], "checkpoint": SAVES}), "--jobs-csv"
    )
    assert (job_rows(run)[1]["end"], job_rows(run)[1]["attempts"]) == (5 * HOUR + 40 * MINUTE, "2")
    minutes = {"useful": 240, "lost": 20, "checkpoint": 15, "restart": 5, "stalled": 60, "done": 240}
    assert {name: run[f"work.{name}_gpu_hours"] * 60 / 16 for name in minutes} == pytest.approx(minutes)
    assert run["work.effective_share"] == pytest.approx(240 / 340)
    assert "size spare nodes on that" in run.stderr


def test_the_largest_drop_names_its_cause(simulate, site, tmp_path):
    (tmp_path / "faults.csv").write_text("start,end\n9015,9015\n")
    jobs = {"list": [job(4)], "checkpoint": SAVES | {"node_w": 3000}}
    saved = simulate(site(jobs=jobs))["largest_drop"]
    assert saved == {"kw": pytest.approx(2.4), "time": "2018-01-01T01:00:00Z", "cause": "a save"}
    failed = simulate(site(failures={"file": "faults.csv"}, jobs={"list": [job(4)], "checkpoint": {"restart": "5min"}}))
    assert failed["largest_drop"] == {"kw": pytest.approx(12.8), "time": "2018-01-01T02:30:15Z", "cause": "a failure"}


def test_a_job_that_cannot_finish_between_failures_is_warned_of(simulate, site):
    scenario = site(2048, failures={"per_1000_node_days": 6.5, "repair": "0s"}, jobs={"list": [job(2048, "20h")]})
    assert "never finish" in simulate(scenario).stderr
    assert "never finish" not in simulate(scenario, *settings(jobs__checkpoint__every="1h")).stderr


def test_one_command_finds_the_spare_nodes(wattyear, site, tmp_path):
    """Two repairs overlap for a day, and three for a minute."""
    (tmp_path / "faults.csv").write_text("start,end\n3600,100000\n7200,100000\n9000,9060\n")
    scenario = site(8, "2018-01-04", {"file": "faults.csv"}, jobs={"list": [job(8)], "checkpoint": SAVES})
    limit = "work.effective_share>=0.85"
    done = wattyear("size", scenario, "--min", "fleet.a.nodes", "--limit", limit, "--json", "--out", "sized")
    assert json.loads(done.stdout)["size"]["setting"] == "fleet.a.nodes=10"


def test_adding_a_tenant_changes_no_others_arrivals(simulate):
    week = ["colocation", "--jobs-csv", *settings(period__end="2018-01-02", tenants="{a: {per_day: 300}}")]
    runs = simulate(*week), simulate(*week, *settings(tenants="{z: {per_day: 300, priority: 1}, a: {per_day: 300}}"))
    alone = simulate("colocation", "--jobs-csv", *settings(period__end="2018-01-02"))

    def arrivals(run, tenant):
        return {number: (row["submit"], row["trace"]) for number, row in job_rows(run, tenant).items()}

    assert arrivals(alone, "jobs") == arrivals(runs[1], "jobs")
    assert arrivals(runs[0], "a") == arrivals(runs[1], "a") != arrivals(runs[1], "z")


def test_tenants_serving_idle_and_other_it_add_up_to_the_energy_and_the_bill(simulate):
    keys = {"period__end": "2018-01-03", "tenants": "{a: {utilization: 0.1}}", "tariff": "{energy: 0.1}"}
    run = simulate("mixed", *settings(**keys, other_it="[{name: switches, kw: 5}]"))
    tenants = {name: own["energy_mwh"] for name, own in run["it.by_tenant"].items()}
    rest_mwh = run["serving.energy_mwh"] + run["it.idle_mwh"] + run["it.other_mwh"]
    assert sum(tenants.values()) + rest_mwh == pytest.approx(run["it.energy_mwh"])
    for kind in ("tenant", "pool"):
        for name, own in run[f"it.by_{kind}"].items():
            assert run[f"cost.by_{kind}.{name}.total"] == pytest.approx(100 * own["energy_mwh"])
    assert run["cost.without_tenant"] == pytest.approx(100 * rest_mwh)


def window(kw, **keys):
    return [{"kw": kw, "start": "2018-01-01T02:00", "end": "2018-01-01T05:00"} | keys]


def test_a_pause_loses_no_work_and_gains_none(simulate, site):
    scheduler = {"power_steps": ["pause"], "power_windows": window(2)}
    run = simulate(site(jobs={"list": [job(4, "10h")], "preemptible": True}, scheduler=scheduler), "--jobs-csv")
    assert (job_rows(run)[1]["start"], job_rows(run)[1]["end"]) == (0, 13 * HOUR)
    assert (run["work.done_gpu_hours"], run["power_budget.paused_gpu_hours"], run["power_budget.excess_hours"]) == (
        160,
        48,
        0,
    )
    np.testing.assert_allclose(run.series("paused_gpus")[119:122], [0, 16, 16])


def test_the_cap_is_the_highest_that_fits_and_the_rest_is_excess(simulate, site):
    """A node draws 900 W and its four GPUs, so 12 kW allows 525 W, which is five steps below 700 W."""
    scheduler = {"power_steps": ["cap"], "lowest_cap_w": 400, "power_windows": window(12, notice="0s")}
    scenario = site(jobs={"list": [job(4, "10h")]}, scheduler=scheduler)
    run = simulate(scenario, "--jobs-csv")
    lost = 3 * (1 - (525 - 70) / (675 - 70)) ** 1.7
    assert job_rows(run)[1]["end"] == round((10 + lost) * HOUR)
    assert (
        run["power_budget.lowest_cap_w"],
        run["power_budget.capped_gpu_hours"],
        run["power_budget.excess_hours"],
    ) == (525, 48, 0)
    short = simulate(scenario, *settings(scheduler__power_windows__0__kw=9))
    assert (short["power_budget.lowest_cap_w"], short["power_budget.excess_peak_kw"]) == (400, pytest.approx(1))


def test_steps_under_a_budget_that_never_binds_change_no_bit(simulate):
    days = ["colocation", *settings(period__end="2018-01-03", jobs__preemptible="true")]
    kept = simulate(
        *days, *settings(scheduler="{power_budget_kw: 20000, power_steps: [cap, pause], lowest_cap_w: 400}")
    )
    assert np.array_equal(simulate(*days).series("it_kw"), kept.series("it_kw"))


AS_RUN = "jobs={log: {file: log.csv, replay: as-run, trace: hot}}"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["fleet.a.failures={per_1000_node_days: 1e9}", "fleet.a.nodes=100"], "lower the rate"),
        (["fleet.a.failures={repair: 2h}"], "set per_1000_node_days or file"),
        (["fleet.a.failures={per_1000_node_days: 4, repair: {median: 2h, mean: 1h}}"], "a mean above their median"),
        (["fleet.a.failures={file: log.csv}"], 'no column "end"'),
        (["fleet.a.failures={file: backwards.csv}"], "backwards.csv:2:"),
        (["fleet.a.failures={file: serial.csv}"], "lost its format"),
        (["jobs.checkpoint={every: 0.1s}", "period.end=2028-01-01"], "lengthen jobs.checkpoint.every"),
        (["jobs.checkpoint={every: optimal, takes: 1min}"], "give a pool `failures`"),
        (["jobs.checkpoint={every: often}"], "a duration or optimal"),
        (["jobs.checkpoint={takes: 1min}"], "set every"),
        (["tenants.jobs={per_day: 1}"], "already the tenant"),
        (["tenants.lab={per_day: 1, mix: {hot: 0}}"], "tenants.lab.mix has no weight"),
        (["tenants={" + ", ".join(f"t{n}: {{per_day: 1}}" for n in range(64)) + "}"], "at most 64 tenants"),
        (["scheduler.power_steps=[cap, cap]"], "twice"),
        ([AS_RUN, "fleet.a.failures={per_1000_node_days: 4}"], "already holds its failures"),
        ([AS_RUN, "jobs.checkpoint={every: 1h}"], "remove jobs.checkpoint"),
        ([AS_RUN, "tenants.lab={per_day: 1}"], "only other as-run logs"),
        ([AS_RUN, "scheduler.power_steps=[cap]"], "neither capped nor paused"),
    ],
)
def test_keys_that_cannot_act_or_never_end_are_refused(wattyear, site, tmp_path, keys, message):
    (tmp_path / "log.csv").write_text("submit,start,runtime,nodes\n0,10,60,1\n")
    (tmp_path / "backwards.csv").write_text("start,end\n20,10\n")
    (tmp_path / "serial.csv").write_text("start,end\n43101.104167,43101.145833\n")
    words = [word for key in keys for word in ("--set", key)]
    assert message in wattyear("check", site(jobs={"list": [job(4)]}), *words, status=2).stderr
