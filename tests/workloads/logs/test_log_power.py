"""Pools without GPUs, and jobs whose power is measured or stated. A node for an hour draws its watts in Wh."""

import pytest

from support.logs import POOL, cells, warned

CPU = {"nodes": 10, "cores": 100, "rated_w": 900, "idle_w": 200, "busy_w": 600, "boundary": "wall"}
HEADER = "id,submit,runtime,nodes"


def fleet(**pools):
    return {"top": {"fleet": pools}}


def busy_wh(run, workload=None):
    return run[f"busy.by_workload.{workload}.energy_mwh" if workload else "busy.energy_mwh"] * 1e6


def test_a_pool_without_gpus_counts_cores_and_has_no_gpu_figures(site):
    run = site.run("submit,runtime,nodes,cores\n0,3600,1,25\n0,3600,3,150\n", trace=None, **fleet(cpu=CPU))
    assert run["it.energy_mwh"] * 1e6 == pytest.approx(10 * 200 + 1.75 * 400)
    assert (run["fleet.cores"], run["busy.core_hours"], run["utilization.mean"]) == pytest.approx((1000, 175, 0.175))
    assert run["it.ceiling_kw"] == pytest.approx(6)
    assert {"fleet.gpus", "jobs.gpu_hours", "busy.gpu_hours", "duty_factor.gpu"} <= run["absent"].keys()


def test_threads_that_count_as_cores_take_no_more_than_the_jobs_nodes(site):
    log = "submit,runtime,nodes,cores\n0,3600,2,400\n0,3600,1,50\n"
    assert site.run(log, trace=None, **fleet(cpu=CPU))["busy.node_hours"] == pytest.approx(2.5)
    assert site.run(log, trace=None, cores_per_node=200, **fleet(cpu=CPU))["busy.node_hours"] == pytest.approx(2.25)


@pytest.mark.parametrize("policy", ["fifo", "easy"])
def test_jobs_without_gpus_go_to_the_pools_without(site, policy):
    log = "id,submit,runtime,nodes,cores,gpus\na,0,3600,1,8,2\nb,0,3600,1,50,0\nc,0,3600,1,80,0\n"
    pools = {"small": CPU | {"nodes": 1}, "main": POOL, "more": CPU | {"busy_w": 700}}
    run = site.run(log, top={"fleet": pools, "scheduler": {"policy": policy}})
    assert cells(run, "pool", "nodes", "gpus") == {"a": ("main", 0.5, 2), "b": ("small", 0.5, 0), "c": ("more", 0.8, 0)}
    assert (busy_wh(run, "low"), busy_wh(run, "busy_w")) == pytest.approx((500, 0.5 * 600 + 0.8 * 700))
    assert (run["fleet.gpus"], run["jobs.gpu_hours"], run["busy.gpu_hours"]) == pytest.approx((400, 2, 2))
    again = site.run(run.folder / "jobs.csv", top={"fleet": pools})
    assert again["it.energy_mwh"] == pytest.approx(run["it.energy_mwh"])


def test_generated_jobs_leave_a_pool_without_gpus_alone(site):
    top = {
        "period": {"start": "2018-01-01", "end": "2018-01-01T00:01"},
        "jobs": {"utilization": 0.5, "mix": {"low": 1}},
    }
    alone, beside = (
        site.run_plainly(top=top | {"fleet": pools}) for pools in ({"main": POOL}, {"cpu": CPU, "main": POOL})
    )
    assert beside["busy.gpu_hours"] == alone["busy.gpu_hours"] > 0
    assert beside["utilization.by_pool.cpu.mean"] == 0


def test_a_listed_job_without_a_trace_draws_busy_w(site):
    top = {"period": {"end": "2018-01-02"}, "fleet": {"cpu": CPU}, "jobs": {"list": [{"nodes": 2, "runtime": "1h"}]}}
    run = site.run_plainly(top=top)
    assert (busy_wh(run), run["it.ceiling_kw"]) == pytest.approx((1200, 6))


def test_jobs_csv_keeps_what_the_log_measured(site):
    log = f"{HEADER},watts,joules,use\na,0,3600,1,450.1,0,\nb,0,3600,2,0,3600000,\nc,0,3600,1,0,0,0.3\n"
    keys = {"trace": None, **fleet(cpu=CPU)}
    run = site.run(log, columns={"node_w": "watts", "energy": "joules", "utilization": "use"}, **keys)
    text = (run.folder / "jobs.csv").read_text()
    assert [line.split(",")[-2:] for line in text.splitlines()] == [
        ["node_w", "utilization"],
        ["450.1", ""],
        ["500", ""],
        ["", "0.3"],
    ]
    again = site.run(text, columns={"node_w": "node_w", "utilization": "utilization"}, **keys)
    assert busy_wh(again) == pytest.approx(450.1 + 1000 + 320)


def test_utilization_runs_from_allocated_to_busy_and_zero_is_a_reading(site):
    log = f"{HEADER},use\na,0,3600,1,0\nb,0,3600,1,0.5\nc,0,3600,1,\n"
    keys = {"trace": None, "columns": {"utilization": "use"}}
    assert busy_wh(site.run(log, **keys, **fleet(cpu=CPU))) == pytest.approx(200 + 400 + 600)
    assert busy_wh(site.run(log, **keys, **fleet(cpu=CPU | {"allocated_w": 300}))) == pytest.approx(300 + 450 + 600)
    assert "units.utilization" in site.refusal(log.replace("0.5", "50"), **keys, **fleet(cpu=CPU))


def test_a_rule_replaces_the_watts_and_the_scale_of_the_pool(site):
    log = f"{HEADER},name,w,use\na,0,3600,1,x,0,0.5\nb,0,3600,1,y,0,1\nc,0,3600,1,x,300,1\nd,0,3600,1,y,300,1\n"
    rule = {"name": "x", "class": "solver", "busy_w": 100, "allocated_w": 0, "power_scale": 3}
    columns = {"node_w": "w", "utilization": "use"}
    run = site.run(log, trace=None, columns=columns, rules=[rule], **fleet(cpu=CPU | {"power_scale": 2}))
    assert [busy_wh(run, name) for name in ("solver", "busy_w", "measured")] == pytest.approx([50 + 500, 600, 400])


def test_a_power_scale_acts_on_a_traces_part_above_idle(site):
    log, scaled = f"{HEADER}\na,0,3600,100\n", fleet(main=POOL | {"power_scale": 1.5})
    run = site.run(log, **scaled)
    assert (run["it.peak_kw"], run["it.ceiling_kw"]) == pytest.approx((130, 130))
    run = site.run(log, rules=[{"power_scale": 2}], **scaled)
    assert (run["it.peak_kw"], run["it.ceiling_kw"]) == pytest.approx((160, 160))


@pytest.mark.parametrize(
    ("heading", "cell", "keys"),
    [
        ("node_w", "750", {"columns": {"node_w": "node_w"}}),
        ("Mean (kW)", "0.75", {"columns": {"node_w": "Mean (kW)"}}),
        ("joules", "5400000", {"columns": {"energy": "joules"}}),
        ("ConsumedEnergy", "5.40M", {"columns": {"energy": "ConsumedEnergy"}}),
        ("energy_kwh", "1.5", {"columns": {"energy": "energy_kwh"}}),
        ("energy", "1500", {"columns": {"energy": "energy"}, "units": {"energy": "Wh"}}),
    ],
)
def test_a_named_column_gives_the_power_and_zero_falls_back(site, heading, cell, keys):
    log = f"{HEADER},{heading}\na,0,3600,2,{cell}\nb,0,3600,6,0\n"
    run = site.run(log, trace=None, **keys, **fleet(cpu=CPU))
    assert busy_wh(run) == pytest.approx(2 * 750 + 6 * 600)
    assert (run["jobs.log.unmeasured"], run["jobs.log.unmeasured_share"], run["it.ceiling_kw"]) == pytest.approx(
        (1, 0.75, 7.5)
    )
    assert warned(run, "75 %")


@pytest.mark.parametrize(
    ("heading", "key"), [("ConsumedEnergyRaw", "energy"), ("avg_power_per_node", "node_w"), ("cpu_util", "utilization")]
)
def test_an_unnamed_column_only_draws_a_warning(site, heading, key):
    log = f"{HEADER},{heading}\na,0,3600,1,0.5\n"
    run = site.run(log)
    assert busy_wh(run) == pytest.approx(1000)
    assert warned(run, f"jobs.log.columns.{key} to {heading}")
    assert not warned(site.run(log, columns={key: "none"}), heading)


@pytest.mark.parametrize("resolution", ["1min", "0.1s"])
def test_a_measured_mean_may_be_below_idle_and_holds_in_any_pool(site, resolution):
    log = f"{HEADER},w\na,0,3600,1,150\nb,0,3600,1,150\n"
    pools = {"one": CPU | {"nodes": 1}, "two": CPU | {"nodes": 1, "idle_w": 50}}
    run = site.run(log, trace=None, columns={"node_w": "w"}, top={"fleet": pools, "resolution": resolution})
    assert (run["it.energy_mwh"] * 1e6, run["it.peak_kw"]) == pytest.approx((300, 0.3))


def test_a_measured_job_plays_its_trace_scaled_to_its_own_mean(site):
    """The job ends within the trace: two minutes at 600 W above idle and one at 2,400, so 1,200 on average."""
    watts = [1000] * 120 + [2800] * 180
    (site.folder / "high.csv").write_text("time_s,power_W\n" + "".join(f"{t},{w}\n" for t, w in enumerate(watts)))
    run = site.run(
        f"{HEADER},w\na,0,180,1,1000\n", trace="high", columns={"node_w": "w"}, **fleet(main=POOL | {"nodes": 1})
    )
    assert run["it.mean_kw"] == pytest.approx(1)
    assert run["it.peak_kw"] == pytest.approx(0.4 + 2.4 / 2, rel=0.01)
    assert run["it.peak_kw"] <= run["it.ceiling_kw"] * (1 + 1e-6)


def test_a_measured_job_keeps_its_mean_on_faster_nodes_and_a_cap_says_that_it_comes_first(site):
    (site.folder / "high.csv").write_text("time_s,power_W\n" + "".join(f"{t},{1000 + t}\n" for t in range(600)))
    log, keys = f"{HEADER},w\na,0,600,1,1500\n", {"trace": "high", "columns": {"node_w": "w"}}
    run = site.run(log, **keys, **fleet(main=POOL | {"speed": 2}))
    assert (run["busy.node_w"], list(run["busy.by_workload"])) == (pytest.approx(1500), ["high"])
    gpu_only = {"high": {"file": "high.csv", "nodes": 1, "boundary": "gpu"}}
    run = site.run(log, **keys, top={"traces": gpu_only, "fleet": {"main": POOL | {"gpu_limits": {"cap_w": 600}}}})
    assert warned(run, "before a rule's power_scale or a job's measured mean")


def test_a_trace_that_only_idles_gives_way_to_the_measured_mean(site):
    run = site.run(f"{HEADER},w\na,0,3600,1,2000\n", columns={"node_w": "w"}, **fleet(main=POOL | {"idle_w": 1000}))
    assert busy_wh(run, "measured") == pytest.approx(2000)


@pytest.mark.parametrize(
    ("pool", "words"),
    [
        ({"busy_w": None}, "give the pool busy_w"),
        ({"cores": None}, "gpus is missing"),
        ({"gpu_tdp_w": 700}, "has no GPUs"),
        ({"gpus": 4}, "gpu_tdp_w is missing"),
    ],
)
def test_an_incomplete_pool_is_refused(site, pool, words):
    assert words in site.refusal(f"{HEADER}\na,0,60,1\n", trace=None, **fleet(cpu=CPU | pool))


def test_kestrels_september_is_what_its_jobs_measured(site, reference):
    """The answers are those of pandas, in the README beside the file."""
    top = {
        "period": {"start": "2024-09-01", "end": "2024-10-01"},
        "fleet": {"cpu": {"nodes": 2300, "cores": 104, "rated_w": 1200, "idle_w": 0, "busy_w": 0}},
    }
    log = reference("sites/kestrel/jobs.csv.gz")
    run = site.run_plainly(log, top=top, trace=None, replay="as-run", columns={"node_w": "avg_power_per_node"})
    assert run["it.energy_mwh"] == pytest.approx(529.7387, rel=1e-6)
    assert run["busy.node_hours"] == pytest.approx(818_913.02, rel=1e-7)
    assert run["peaks_kw.15min"] == pytest.approx(1565.303, rel=1e-6)
