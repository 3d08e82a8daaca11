"""Each logger's output gives the energy that arithmetic gives."""

import gzip
import json
from datetime import datetime

import numpy as np
import pytest

from support.exports import answer, series
from support.recordings import held_joules, info, joules, moment, nvml_log, rapl_log, read_wattameter


def smi_time(seconds):
    return moment(seconds, "%Y/%m/%d %H:%M:%S.%f")[:-3]


def smi_log(gpus=4, index=True, unit=""):
    """Five seconds in which GPU n draws 100 (n + 1) W. Each GPU is read 2 ms after the one before."""
    rows = (
        f"{smi_time(tick / 10 + gpu / 500)}, {f'{gpu}, ' * index}NVIDIA H100, {100 * (gpu + 1):.2f}{unit}\n"
        for tick in range(50)
        for gpu in range(gpus)
    )
    return f"timestamp, {'index, ' * index}name, power.draw [W]\n" + "".join(rows)


def dmon_log():
    """Ten rounds of two GPUs. Their instant readings add up to 330 W; a MIG instance repeats one."""
    header = "#Entity   SMACT   POWER    POWINST  \nID                W        W\n"
    rows = (
        "GPU 0     N/A     100.000  110.000  \nGPU-I 3   0.5     100.000  110.000\nGPU 1     0.1   200.000  220.000\n"
    )
    return (header + rows * 5) * 2


def two_hosts():
    return answer(
        series(range(4, 10), 300, Hostname="a", gpu="0", pod='late "]}\\'),
        series(range(4), 100, Hostname="a", gpu="0", pod="early"),
        series(range(10), 50, Hostname="b", gpu="0"),
        series(range(10), 60, "DCGM_FI_DEV_GPU_TEMP", Hostname="b", gpu="0"),
    )


@pytest.mark.parametrize("unit", ["", " W"])
@pytest.mark.parametrize("index", [True, False])
def test_nvidia_smi_rows_add_up_with_and_without_units_and_index(wattyear, write, unit, index):
    flags = [] if index else ["--gpus", 4]
    found = info(wattyear, write("g.csv", smi_log(index=index, unit=unit)), *flags, "--gpu-tdp-w", 500)
    assert (found["format"], found["gpus"], found["boundary"]) == ("nvidia-smi", 4, "gpu")
    assert [found[key] for key in ("duration_s", "mean_w", "peak_w", "gpu_duty_factor")] == pytest.approx(
        [5, 1000, 1000, 0.5]
    )
    assert joules(found) == pytest.approx(5000)
    assert not any(found["dirty"].values())


@pytest.mark.parametrize(("gpus", "flags"), [(2, []), (8, []), (4, ["--gpus", 2])])
def test_several_gpus_without_an_index_are_never_read_as_fewer(wattyear, write, gpus, flags):
    done = wattyear("trace", "info", write("g.csv", smi_log(gpus, index=False)), *flags, status=2)
    assert f"bursts of {gpus}" in done.stderr
    assert "--gpus" in done.stderr


@pytest.mark.parametrize("levels", [(300, 310), (70, 72, 650, 71), (650, 640, 660, 655, 645, 665, 635, 670)])
def test_gpus_whose_rows_are_evenly_staggered_are_told_by_their_readings(wattyear, write, levels):
    gpus = len(levels)
    rows = (f"{smi_time(row / 40)}, {levels[row % gpus] + row % 3 / 10:.2f} W\n" for row in range(120 * gpus))
    name = write("g.csv", "timestamp, power.draw [W]\n" + "".join(rows))
    assert f"as those of {gpus} GPUs" in wattyear("trace", "info", name, status=2).stderr
    assert info(wattyear, name, "--gpus", gpus)["mean_w"] == pytest.approx(sum(levels) + gpus / 10, rel=1e-4)


def test_even_rows_without_an_index_are_one_gpu_with_a_warning_until_that_is_confirmed(wattyear, write):
    name = write("g.csv", smi_log(1, index=False))
    assert "read as one GPU" in str(info(wattyear, name)["warnings"])
    assert "read as one GPU" not in str(info(wattyear, name, "--gpus", 1)["warnings"])


def test_gpus_are_those_of_the_whole_job_across_its_files(wattyear, write):
    files = [write(name, smi_log(index=False)) for name in ("a.csv", "b.csv")]
    found = info(wattyear, *files, "--gpus", 8)
    assert (found["nodes"], found["gpus"], found["mean_w"]) == (2, 8, pytest.approx(2000))


def test_instant_readings_are_preferred_and_means_are_called_so(wattyear, write):
    name = write("g.csv", "index, power.draw [W], power.limit [W], power.draw.instant [W]\n" + "0, 100, 700, 150\n" * 3)
    instant, means = (info(wattyear, name, "--interval", "1s", *more) for more in ([], ["--power", "power.draw"]))
    assert (instant["mean_w"], instant["one_second_means"], instant["warnings"]) == (150, "no", [])
    assert (means["mean_w"], means["one_second_means"]) == (100, "yes")
    assert "one-second means" in means["warnings"][0]


def test_dcgmi_rounds_are_an_interval_apart(wattyear, write):
    found = info(wattyear, write("d.txt", dmon_log()), "--interval", "50ms")
    assert (found["format"], found["gpus"], found["duration_s"], found["mean_w"]) == (
        "dcgmi",
        2,
        0.5,
        pytest.approx(330),
    )


def test_a_prometheus_gpu_keeps_its_identity_when_its_pod_changes(wattyear, write):
    found = info(wattyear, write("p.json", two_hosts()))
    assert (found["format"], found["nodes"], found["gpus"], found["peak_w"]) == ("prometheus", 2, 2, 350)
    assert joules(found) == pytest.approx(4 * 100 + 6 * 300 + 10 * 50)


def test_a_prometheus_sum_does_not_pass_for_one_gpu(wattyear, write):
    found = info(wattyear, write("p.json", answer({"metric": {}, "values": [[0, "9000"], [15, "NaN"], [30, "9000"]]})))
    assert (found["boundary"], found["mean_w"], found["dirty"]["missing"]) == ("gpu", 9000, 1)
    assert "gpus" in found["absent"]


@pytest.mark.parametrize(
    ("text", "flags", "gpus", "boundary"),
    [
        ("time,gpu0 [mW],gpu1 [mW],gpu0 [C]\n0,1e5,2e5,40\n1,1e5,2e5,40\n", [], 2, "gpu"),
        ("time,GPU 0 (W),CPU 0 (kW)\n0,200,0.1\n1,200,0.1\n", [], 1, "gpu+cpu"),
        ("time,gpu,power_W\n0,0,100\n0,1,200\n1,0,100\n1,1,200\n", [], 2, "gpu"),
        ("time,device,power_W\n0,gpu0,200\n1,gpu0,200\n0,cpu0,100\n1,cpu0,100\n", [], 1, "gpu+cpu"),
        ("time,host,index,watts\n0,a,0,100\n0,b,0,200\n1,a,0,100\n1,b,0,200\n", [], 2, "gpu"),
        (
            "time,pdu,watts\n0,a,100\n0,b,200\n1,a,100\n1,b,200\n",
            ["--device", "pdu", "--boundary", "wall"],
            None,
            "wall",
        ),
        ("index,time,watts\n0,0,300\n1,1,300\n", [], None, "gpu+cpu"),
        ("time,power\n1000 ms,300 W\n2s,0.3kW\n", [], None, "gpu+cpu"),
        ("t,a,b,c\n0,100,200,7\n1,100,200,7\n", ["--power", "a,b", "--unit", "W"], None, "gpu+cpu"),
        ("t,psu1_W,psu2_W,fan_W\n0,100,200,7\n1,100,200,7\n", ["--power", "psu*"], None, "gpu+cpu"),
        ("t,gpu_W,cpu_W,total_W\n0,200,100,300\n1,200,100,300\n", [], None, "gpu+cpu"),
        ("t,gpu_W,node_W\n0,200,300\n1,200,300\n", ["--power", "node_W"], None, "gpu+cpu"),
        ("watts\n300\n300\n", ["--interval", "1"], None, "gpu+cpu"),
    ],
)
def test_a_table_may_have_a_column_or_a_row_for_each_device(wattyear, write, text, flags, gpus, boundary):
    found = info(wattyear, write("t.csv", text), *flags)
    assert (found["duration_s"], found["mean_w"], found.get("gpus"), found["boundary"]) == (2, 300, gpus, boundary)


@pytest.mark.parametrize("order", [1, -1])
def test_files_are_summed_over_the_span_that_they_share(wattyear, write, order):
    random = np.random.default_rng(5)
    nodes = [
        (start + np.cumsum(random.integers(20, 400, 301)) / 1e3, random.uniform(0, 900, 301)) for start in (0, 7.03)
    ]
    files = [
        write(f"{n}.csv", "time,watts\n" + "".join(f"{t:.3f},{w}\n" for t, w in zip(*node, strict=True)))
        for n, node in enumerate(nodes)
    ]
    found = info(wattyear, *files[::order])
    assert found["nodes"] == 2
    assert joules(found) == pytest.approx(held_joules(*nodes), rel=1e-3)
    assert "share only" in str(found["warnings"])


LOGS = {
    "nvidia-smi": (smi_log(), {}, 1000, 5),
    "dcgmi": (dmon_log(), {"interval": "2s"}, 330, 20),
    "prometheus": (two_hosts(), {}, 270, 10),
    "wattameter": (nvml_log([100] * 10), {}, 400, 2),
}


@pytest.mark.parametrize("form", LOGS)
def test_a_scenario_takes_each_format_gzipped(simulate, write, form):
    text, keys, mean_w, duration_s = LOGS[form]
    gpus = 4 if form in ("nvidia-smi", "wattameter") else 2
    scenario = {
        "period": {"start": "2018-01-01", "end": "2018-01-01 01:00"},
        "fleet": {"p": {"nodes": 1, "gpus": gpus, "gpu_tdp_w": 700, "rated_w": 2800, "idle_w": 0, "boundary": "gpu"}},
        "traces": {"mine": {"file": [write("log.gz", gzip.compress(text.encode()))]} | keys},
        "jobs": {"list": [{"submit": "0s", "nodes": 1, "runtime": f"{duration_s}s", "trace": "mine"}]},
    }
    run = simulate(write("s.yaml", json.dumps(scenario)))
    assert run["it.energy_mwh"] * 3.6e9 == pytest.approx(mean_w * duration_s)
    assert run["traces.origin"] == "measured"


def test_a_one_gpu_recording_fills_nodes_of_eight_and_says_what_it_assumed(simulate, write):
    node = {"gpus": 8, "gpu_tdp_w": 700, "rated_w": 10200, "idle_w": 1500, "boundary": "wall"}
    scenario = {
        "period": {"start": "2018-01-01", "end": "2018-01-01 01:00"},
        "fleet": {"dgx": node | {"nodes": 10, "cpu_w": 400, "rest_w": 1000, "rest_share": 0.1}},
        "traces": {"mine": write("g.csv", smi_log(1))},
        "jobs": {"list": [{"submit": "0s", "nodes": 10, "trace": "mine"}]},
    }
    run = simulate(write("s.yaml", json.dumps(scenario)))
    assert run["it.mean_kw"] == pytest.approx(10 * ((8 * 100 + 400) * 1.1 + 1000) / 1000)
    assert run["duty_factor.gpu"] == pytest.approx(100 / 700)
    for assumed in ("runs on nodes of 8", "lifted to wall by assuming 1440 W a node more and 10 %", "one-second means"):
        assert assumed in run.stderr


def test_cpus_alone_or_a_node_without_its_cpus_draw_a_warning(wattyear, write):
    cpus, gpus = write("r.log", rapl_log([50] * 5)), [write(name, nvml_log([100] * 5)) for name in ("a.log", "b.log")]
    assert "only CPUs" in str(info(wattyear, cpus)["warnings"])
    assert "seems to be missing" in str(info(wattyear, cpus, *gpus)["warnings"])


def test_the_terminal_plots_the_power(wattyear, write):
    lines = wattyear("trace", "info", write("t.csv", "time,watts\n0,200\n33,800\n")).stdout.splitlines()
    assert lines[-10].strip() == "800 W |" + " " * 33 + "#" * 33
    assert lines[-3].strip() == "|" + "#" * 66
    assert max(map(len, lines)) <= 80


def table_columns(path, unit):
    names = path.read_text().partition("\n")[0].split(",")
    cells = np.loadtxt(path, delimiter=",", skiprows=1)
    return cells[:, 0], cells[:, [name.endswith(unit) for name in names]].sum(axis=1)


def test_the_real_llama_run_has_its_energy_and_duty(wattyear, reference):
    path = reference("traces/nlr/llama2_lora_16node_0p2s.csv")
    found = info(wattyear, path, "--gpus", 64, "--gpu-tdp-w", 700)
    assert joules(found) == pytest.approx(held_joules(table_columns(path, "total_W")), rel=1e-3)
    assert found["gpu_duty_factor"] == pytest.approx(0.762, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "nodes"), [("llama2_lora_2node_first_hour_2s", 2), ("inference_offline_first_hour_2s", 1)]
)
def test_the_real_tables_of_devices_have_their_energy(wattyear, reference, name, nodes):
    path = reference(f"traces/nlr/{name}.csv")
    found = info(wattyear, path, "--interval", "2s")
    assert joules(found) == pytest.approx(2 * table_columns(path, "[W]")[1].sum(), rel=1e-3)
    assert (found["nodes"], found["gpus"]) == (nodes, 4 * nodes)


@pytest.mark.parametrize("kinds", [["nvml"], ["rapl"], ["nvml", "rapl"]])
def test_the_real_wattameter_logs_have_their_energy(wattyear, reference, kinds):
    paths = [reference(f"traces/wattameter/{kind}_wattameter.log") for kind in kinds]
    found = info(wattyear, *paths)
    assert joules(found) == pytest.approx(held_joules(*map(read_wattameter, paths)), rel=1e-3)
    assert found["nodes"] == 1
    assert not any(found["dirty"].values())


def test_the_real_nvidia_smi_log_has_its_energy(wattyear, reference):
    path = reference("traces/nvidia-smi/a100_step_nounits.csv")
    rows = [line.split(", ") for line in path.read_text().splitlines()[1:]]
    times = np.array([datetime.strptime(row[0] + "Z", "%Y/%m/%d %H:%M:%S.%f%z").timestamp() for row in rows])
    assert joules(info(wattyear, path)) == pytest.approx(
        held_joules((times, [float(row[-1]) for row in rows])), rel=1e-3
    )


def test_the_real_dcgmi_log_has_its_energy(wattyear, reference):
    path = reference("traces/dcgm/dmon_1xh100_lstm.txt")
    watts = [float(line.split()[16]) for line in path.read_text().splitlines() if line.startswith("GPU")]
    assert joules(info(wattyear, path, "--interval", "50ms")) == pytest.approx(0.05 * sum(watts), rel=1e-3)


def test_the_real_scrape_holds_a_single_instant(wattyear, reference):
    path = reference("traces/dcgm/exporter_8xh100_one_scrape.prom")
    assert "holds a single instant" in wattyear("trace", "info", path, status=2).stderr


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (dmon_log(), [], "writes no times; set --interval"),
        ("#Entity SMACT\nID\nGPU 0 0.5\nGPU 0 0.5\n", ["--interval", "1s"], "-e 157"),
        ("#Entity DVNAM POWER\nID\nGPU 0 NVIDIA H100 70.0\n", ["--interval", "1s"], "f:3: the row has 5 cells"),
        ("power.draw [W]\n70\n80\n", ["--interval", "1s"], "any number of GPUs; set --gpus"),
        (smi_log(), ["--gpus", 8], "readings of 4 GPUs, but --gpus is 8"),
        (smi_log(1), ["--nodes", 2], "2 nodes but only 1 GPU"),
        (answer({"metric": {}, "value": [1, "70"]}, kind="vector"), [], "single instant"),
        (answer(series([0], 70, gpu="0"), series([0], 70, gpu="1")), [], "single instant"),
        (answer(), [], "no series of DCGM_FI_DEV_POWER_USAGE"),
        (answer({"metric": {}, "values": [[1, 70]]}), [], "is not a pair"),
        (two_hosts()[:300], [], "cut short"),
        ('{"status": "error", "error": "bad step"}', [], "bad step"),
        ('{"a": 1}', [], "no data.resultType"),
        ("time,watts\n0,1\n1,1\n", ["--interval", "fast"], '--interval: interval is "fast"'),
        ("time,watts\n0,1\n1,1\n", ["--nodes", "0"], "--nodes: nodes is out of range"),
        ("time,watts\n0,1\n1,1\n", ["--time", "time", "--interval", "1s"], "exclude each other"),
        ("time,watts\n0,1\n1,1\n", ["f"], "named twice"),
        ("time,watts\n0,1\n1,1 V\n", [], 'f:3: "1 V" in column "watts" is not a number'),
        ("time,watts,watts\n0,1,1\n1,1,1\n", ["--power", "watts"], '2 columns are named "watts"'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(wattyear, write, text, flags, cause):
    assert cause in wattyear("trace", "info", write("f", text), *flags, status=2).stderr


def test_files_that_share_no_time_are_refused(wattyear, write):
    files = write("a.log", nvml_log([100] * 5)), write("b.log", nvml_log([100] * 5, start_s=9e7))
    for order in (1, -1):
        assert "shares no time" in wattyear("trace", "info", *files[::order], status=2).stderr
