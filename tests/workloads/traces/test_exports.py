"""The exports of monitors, Weights & Biases and MLPerf, as their programs write them."""

import json
from datetime import datetime, time, timedelta
from functools import partial

import pytest

from support.exports import MIDNIGHT, analyser, as_csv, dmon, events, mllog
from support.recordings import info, joules
from support.sheets import workbook


@pytest.mark.parametrize("separator", ["   ", ", "])
@pytest.mark.parametrize("options", ["", "D", "T", "DT"])
def test_nvidia_smi_dmon_has_a_row_for_each_gpu(wattyear, write, options, separator):
    flags = [] if "T" in options else ["--interval", "1s"]
    found = info(wattyear, write("f", "Run 7\n" + dmon(options, separator)), *flags)
    assert (found["format"], found["gpus"], found["duration_s"], found["mean_w"]) == ("nvidia-smi dmon", 2, 12, 900)


def test_dcgmi_is_read_by_position_where_cells_are_blank_or_hold_blanks(wattyear, write):
    lines = [("#Entity", "CPUPU", "DVNAM", "POWER"), ("ID", "", "", "W")]
    lines += [("GPU 0", "", "NVIDIA GH200", "600.000"), ("CPU 0", "150.000", "", "")] * 3
    name = write("f", "".join("".join(cell.ljust(16) for cell in line) + "\n" for line in lines))
    gpus, both = (info(wattyear, name, "--interval", "1s", *more) for more in ([], ["--power", "POWER,CPUPU"]))
    assert (gpus["mean_w"], gpus["boundary"]) == (600, "gpu")
    assert "set --power to POWER,CPUPU" in str(gpus["warnings"])
    assert (both["mean_w"], both["duration_s"], both["gpus"], both["boundary"]) == (750, 3, 1, "gpu+cpu")


def bursts(offsets_ms, rounds=20):
    """Eight GPUs at 300 to 440 W, 2,960 W in all. `offsets_ms(round, gpu)` is when each is read in its round."""
    times = (
        (MIDNIGHT + timedelta(milliseconds=100 * turn + offsets_ms(turn, gpu)), gpu)
        for turn in range(rounds)
        for gpu in range(8)
    )
    return "timestamp, power.draw.instant [W]\n" + "".join(f"{t:%Y/%m/%d %T.%f}, {300 + 20 * g} W\n" for t, g in times)


UNEVEN = {
    "one stall": lambda turn, gpu: gpu + 50 * (turn == 4 and gpu == 7),
    "a stall in every round": lambda _, gpu: gpu + 30 * (gpu >= 4),
    "stalls anywhere": lambda turn, gpu: gpu + 45 * (gpu > turn * 3 % 7),
    "shared milliseconds": lambda _, gpu: gpu // 2,
    "one millisecond": lambda *_: 0,
}


@pytest.mark.parametrize("kind", UNEVEN)
def test_uneven_bursts_are_read_as_the_gpus_that_are_stated_and_never_as_one(wattyear, write, kind):
    name = write("f", bursts(UNEVEN[kind]))
    assert info(wattyear, name, "--gpus", 8)["peak_w"] == pytest.approx(2960)
    assert "set --gpus" in wattyear("trace", "info", name, status=2).stderr


@pytest.mark.parametrize("gpus", [4, 7, 16])
def test_a_count_that_the_bursts_contradict_is_refused(wattyear, write, gpus):
    done = wattyear("trace", "info", write("f", bursts(UNEVEN["one stall"])), "--gpus", gpus, status=2)
    assert f"bursts of 8, as those of 8 GPUs do, but --gpus is {gpus}" in done.stderr


@pytest.mark.parametrize(
    "save",
    [as_csv, partial(json.dumps, indent=1), lambda rows: "\n".join(map(json.dumps, rows))],
    ids=["csv", "json", "json lines"],
)
def test_the_events_of_weights_and_biases_give_each_gpu_once(wattyear, write, save):
    found = info(wattyear, write("f", save(list(events()))))
    assert (found["format"], found["gpus"], found["duration_s"], found["mean_w"]) == ("wandb", 2, 60, 700)
    assert not any(found["dirty"].values())
    shared = info(wattyear, write("f", save([*events("/l:rank0"), *events("/l:rank1")])), "--power", "*/l:*")
    assert (shared["nodes"], shared["gpus"], shared["mean_w"]) == (2, 4, 1400)


def chart(*runs):
    names = [
        f"{run} - system/gpu.{gpu}.powerWatts{end}" for run in runs for gpu in (0, 1) for end in ("", "__MIN", "__MAX")
    ]
    rows = [["Relative Time (Process)", *names], *([7.5 + 15 * n, *[300, 1, 700] * 2 * len(runs)] for n in range(4))]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def test_a_chart_of_weights_and_biases_gives_the_means_of_one_run(wattyear, write):
    assert joules(info(wattyear, write("f", chart("calm-sea-1")))) == pytest.approx(600 * 60)
    name = write("f", chart("a - b", "c"))
    assert (
        'several runs; set --power to one of "a - b - *", "c - *"' in wattyear("trace", "info", name, status=2).stderr
    )
    found = info(wattyear, name, "--power", "c - *")
    assert (found["gpus"], found["mean_w"]) == (2, 600)
    assert "2 of the 4 GPUs" in str(found["warnings"])


READINGS = [(0, "power_reading", 4000), (2, "power_reading", 6000), (1, "power_reading", "5000")]


@pytest.mark.parametrize(("stop_s", "energy_j"), [(None, 9000), (0, 9000), (2.5, 12000), (1e6, 15000)])
def test_mlperf_s_last_reading_holds_only_until_the_measurement_stops(wattyear, write, stop_s, energy_j):
    stop = [] if stop_s is None else [(stop_s, "power_measurement_stop", None)]
    found = info(wattyear, write("f", mllog((0, "conversion_eff", 0.9), *READINGS, *stop)))
    assert (found["format"], found["boundary"], joules(found)) == ("mlperf", "wall", pytest.approx(energy_j))


def test_an_mlperf_node_may_be_silent_for_half_a_minute_and_end_within_a_tick(wattyear, write):
    readings = [(t, "power_reading", watts) for t, watts in ((0, 5000), (2, 5000), (4, 5000), (34.05, 900))]
    assert joules(info(wattyear, write("f", mllog(*readings)))) == pytest.approx(5000 * 34.05)


def test_the_power_analyser_s_total_is_read_and_its_negative_marks_are_missing(wattyear, write):
    found = info(wattyear, write("f", "Test 7\n" + analyser("2000.5", "-1.000000", "3000", "-2", "9")))
    assert (joules(found), found["dirty"]["missing"]) == (pytest.approx(10001), 2)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("h100x8-llama2-70b-lora", (847, 1806.045, 6940.53, 3.48192)),
        ("b200x8-llama2-70b-lora", (624, 657, 9573.97, 1.74725)),
        ("h100x512-gpt3-node1", (1702, 3410.915, 6894.95, 6.53280)),
        ("h200x8-llama2-70b-server-spl", (3056, 3055, 5604.78, 4.75628)),
    ],
)
def test_the_real_mlperf_logs_have_their_energy(wattyear, reference, name, figures):
    found = info(wattyear, reference(f"mlperf/{name}.txt"))
    assert [found[key] for key in ("readings", "duration_s", "mean_w", "energy_kwh")] == pytest.approx(
        figures, rel=2e-6
    )


def test_times_of_day_go_on_past_midnight(wattyear, write):
    rows = [["time", "power_W"], [time(23, 59, 59), 100], [time(0, 0, 0), 200], [time(0, 0, 1), 600]]
    assert joules(info(wattyear, write("f", workbook(rows)))) == pytest.approx(900)


@pytest.mark.parametrize(("step_s", "rows"), [(1, 30), (60, 60), (900, 200)])
def test_fractions_of_a_day_draw_a_warning_that_leads_to_their_length(wattyear, write, step_s, rows):
    name = write("f", "time,power_w\n" + "".join(f"{0.5 + row * step_s / 86400:.9f},500\n" for row in range(rows)))
    assert "set --time-unit to d" in str(info(wattyear, name)["warnings"])
    assert info(wattyear, name, "--time-unit", "d")["duration_s"] == pytest.approx(step_s * rows, rel=1e-5)


def smi(start, seconds, heading="timestamp", back_at=None):
    """A reading every ten seconds. At `back_at` seconds the logger's clock is put back an hour."""
    times = (start + timedelta(seconds=s - 3600 * (s >= (back_at or seconds))) for s in range(0, seconds, 10))
    return f"{heading}, index, power.draw.instant [W]\n" + "".join(f"{t:%Y/%m/%d %T.000}, 0, 600\n" for t in times)


@pytest.mark.parametrize("start", [datetime(2026, 11, 1, 1, 59), datetime(2026, 3, 8, 1, 59)], ids=["back", "forward"])
def test_utc_that_is_read_in_a_zone_whose_clocks_change_is_refused_for_its_timezone(wattyear, write, start):
    done = wattyear("trace", "info", write("f", smi(start, 20000)), "--timezone", "America/Denver", status=2)
    assert "set --timezone to the logger's" in done.stderr


def test_the_heading_that_record_trace_writes_keeps_its_times_in_utc_in_any_scenario(wattyear, write):
    name = write("f", smi(datetime(2026, 11, 1, 1, 59), 120, "timestamp [UTC]"))
    keys = (f"traces.mine={name}", "jobs={per_day: 1, mix: {mine: 1}}", "period.timezone=America/Denver")
    assert "gap" not in wattyear("check", *(f"--set={key}" for key in keys)).stderr


def test_a_local_log_goes_through_the_hour_that_the_clocks_repeat(wattyear, write):
    name = write("f", smi(datetime(2026, 11, 1, 1, 30), 7200, back_at=1800))
    assert info(wattyear, name, "--timezone", "America/Denver")["duration_s"] == 7200
    assert "name their zone with --timezone" in wattyear("trace", "info", name, status=2).stderr


def test_a_gpu_at_zero_draws_a_warning_and_where_leaves_it_out(wattyear, write):
    name = write(
        "f", "time,gpu,watts\n" + "".join(f"{t},{gpu},{560 * (gpu != 1)}\n" for t in (0, 1) for gpu in range(3))
    )
    assert '1 of its GPUs reads 0 W, "watts of device 1" in 2 of 2' in info(wattyear, name)["warnings"][0]
    found = info(wattyear, name, "--where", "gpu=0", "--where", "gpu=2", "--gpu-tdp-w", 700)
    assert (found["gpu_duty_factor"], found["warnings"]) == (pytest.approx(0.8), [])


@pytest.mark.parametrize("text", ["t,power_W\n0,2\n1,2\n", "t,power\n0,2 W\n1,2 W\n"])
def test_a_unit_that_contradicts_the_file_wins_with_a_warning(wattyear, write, text):
    found = info(wattyear, write("f", text), "--unit", "kW")
    assert found["mean_w"] == 2000
    assert "say that they are in W, but are taken as kW" in found["warnings"][0]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (dmon(), [], "without -o DT, nvidia-smi dmon writes no times; set --interval to the recording's true length"),
        (dmon("T").replace("pwr", "fb"), [], "run nvidia-smi dmon with -s p"),
        (mllog((0, "interconnect_power_est", 800)), [], "without a power_reading"),
        (mllog(*READINGS).replace(" 6000", " 60 00"), [], "f:2: what follows :::MLLOG is not JSON"),
        ('{"_timestamp": 1, "loss": 2}\n', [], "has no system.gpu.N.powerWatts"),
        ("t,host,gpu,watts\n0,a,0,1\n1,a,0,1\n2,b,0,1\n3,b,0,1\n", [], "one device under two names, set --device"),
        ("t,power\n0,2 kW\n1,2 W\n", ["--unit", "W"], "another unit than the cells before it; remove --unit"),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_cause(wattyear, write, text, flags, cause):
    assert cause in wattyear("trace", "info", write("f", text), *flags, status=2).stderr
