"""The Python package gives what the program gives."""

import ctypes
import gc
import json
import multiprocessing
import os
import shlex
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray

import wattyear as wy
from support.cases import settings

pytestmark = pytest.mark.filterwarnings("ignore::wattyear.ResultWarning")

CPU = {"nodes": 10, "cores": 64, "rated_w": 900, "idle_w": 200, "busy_w": 700, "boundary": "wall"}
SITE = {"period": {"end": "2018-01-02"}, "fleet": {"cpu": CPU}}
SMALL = {"period.end": "2018-01-03", "fleet.h100.nodes": 200, "jobs.mix": {"llama2_70b_lora_16n": 1}}
WORDS = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]


def log(zone="UTC"):
    """Four nodes from 06:00 to 08:00 on that zone's clocks."""
    return pd.DataFrame(
        {"submit": [pd.Timestamp("2018-01-01 06:00", tz=zone)], "runtime": pd.Timedelta("2h"), "nodes": 4}
    )


def without_command(summary):
    return summary | {"provenance": summary["provenance"] | {"command": None}}


def test_a_run_has_the_bits_of_the_program(simulate):
    result, run = wy.run("campus", SMALL, jobs=True), simulate("campus", *WORDS, "--jobs-csv")
    assert without_command(result.summary) == without_command(run.summary)
    assert dict(result) == {name: run[name] for name in result} | {"provenance.command": result["provenance.command"]}
    assert (type(result["fleet.nodes"]), result.units["it.peak_kw"]) == (int, "kW")
    with xarray.open_dataset(run.folder / "result.h5") as stored:
        xarray.testing.assert_equal(result.to_xarray(), stored)
    assert result.series["it_kw"].to_numpy().tobytes() == run.series("it_kw").tobytes()
    assert result.series.index[1] == pd.Timestamp("2018-01-01T00:01Z")
    assert result.series.attrs["units"]["it_kw"] == result.to_xarray().it_kw.units == "kW"
    assert result.tables["monthly"].to_dict("records") == run["tables.monthly"]
    assert result.tables["monthly"].attrs["units"]["energy_mwh"] == "MWh"
    pd.testing.assert_frame_equal(result.jobs, pd.read_csv(run.folder / "jobs.csv", float_precision="round_trip"))
    assert simulate(*shlex.split(result["provenance.command"])[2:])["it"] == run["it"]


def test_a_result_is_written_and_opened_whole():
    result = wy.run(SITE, {"jobs.log": log()}, jobs=True)
    result.write("year")
    with pytest.raises(wy.InputError, match="force"):
        result.write("year")
    result.write("year", force=True)
    series, jobs = result.series, result.jobs
    del result
    opened = wy.open("year")
    pd.testing.assert_frame_equal(opened.series, series)
    pd.testing.assert_frame_equal(opened.jobs, jobs)
    assert wy.run(opened.scenario)["it.energy_mwh"] == opened["it.energy_mwh"], "the folder has the DataFrame"


def test_a_dataframe_stands_for_a_file_with_its_time_zone():
    kw = wy.run(SITE, {"jobs.log": log("America/Denver")}).series["it_kw"]
    assert kw["2018-01-01 13:00":"2018-01-01 14:59"].to_numpy() == pytest.approx(4)
    assert kw.sum() / 60 == pytest.approx(2 * 24 + 2 * 2)
    assert wy.run(SITE | {"jobs": {"log": {"file": log().set_index("submit")}}})["it.energy_mwh"] == pytest.approx(
        0.052
    )
    assert wy.run({"it_load": kw}).series["it_kw"].to_numpy() == pytest.approx(kw.to_numpy())


def test_the_repeated_hour_of_a_dataframe_is_billed_twice_at_its_local_rate():
    meter = pd.Series(10.0, pd.date_range("2018-11-04", periods=25, freq="60min", tz="America/Denver"), name="kW")
    bill = wy.bill(meter, {"energy": 0.1})
    assert (bill["cost.total"], bill["period.timezone"]) == (pytest.approx(25), "America/Denver")


def test_a_bill_takes_the_zone_of_a_column_as_of_an_index():
    load = pd.DataFrame({"time": pd.date_range("2025-01-06", periods=24, freq="h", tz="Asia/Tokyo"), "kw": range(24)})
    tariff = {"energy": [{"rate": 1, "from": "11:00", "to": "13:00"}, 0]}
    assert wy.bill(load, tariff)["cost.total"] == wy.bill(load.set_index("time"), tariff)["cost.total"] == 11 + 12


def test_bad_input_raises_the_programs_message(wattyear):
    with pytest.raises(wy.InputError) as raised:
        wy.run("colocation", {"jobs.utilisation": 0.6})
    assert wattyear("run", *settings(jobs__utilisation=0.6), status=2).stderr == f"wattyear: error: {raised.value}\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wy.run(SITE, {"jobs.log": log().assign(nodes="many")}), r"^<input-jobs.log.csv>:2: "),
        (lambda: wy.run(SITE, {"seed": object()}), "seed cannot be"),
        (lambda: wy.run(SITE, {"title": "a\0b"}), "NUL"),
        (lambda: wy.run(SITE, {"rated_it_kw": float("nan")}), "rated_it_kw"),
        (lambda: wy.run(SITE, threads=0), "threads"),
        (lambda: wy.run("colocaton"), 'did you mean "colocation"'),
        (lambda: wy.size(SITE, max="seed", limits="x"), 'did you mean "limit"'),
        (lambda: wy.sweep(SITE, vary={"seed": []}), "seed"),
        (lambda: wy.bill("meter.csv", []), "1 to 50 tariffs"),
        (lambda: wy.open("nowhere"), "nowhere"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(wy.InputError, match=message):
        call()


def test_a_missing_figure_says_why():
    result = wy.run(SITE)
    with pytest.raises(KeyError, match="no tariff"):
        result["cost.total"]
    with pytest.raises(KeyError, match=r"did you mean it\.peak_kw"):
        result["it.peak"]


def test_warnings_come_from_the_callers_line():
    with pytest.warns(wy.ResultWarning, match="the fleet idles") as heard:
        result = wy.run(SITE)
    assert [str(each.message) for each in heard] == result.warnings
    assert heard[0].filename == __file__


def test_a_notebook_shows_the_summary_and_the_page(wattyear):
    result = wy.run("colocation", SMALL | {"title": "<b>north</b>"})
    assert wattyear("run", *WORDS, *settings(title="<b>north</b>")).stdout.startswith(repr(result))
    result.write("out")
    assert result.report() == Path("out/report.html").read_text(encoding="utf-8")
    assert "<b>" not in result._repr_html_() + result.report()._repr_html_()


def test_a_sweep_is_the_programs_table_of_runs(wattyear):
    vary = {"jobs.utilization": np.array([0.4, 0.8]), "scheduler.policy": ["fifo", "easy"]}
    runs = wy.sweep("colocation", SMALL, vary=vary, seeds=2)
    wattyear(
        "sweep", *WORDS, "-v", "jobs.utilization=0.4,0.8", "-v", "scheduler.policy=fifo,easy", "-n", 2, "-o", "cli"
    )
    pd.testing.assert_frame_equal(runs, pd.read_csv("cli/runs.csv", float_precision="round_trip"))
    assert sorted(os.listdir()) == ["cli"]


def test_a_sweep_has_the_unit_of_each_figure():
    site = SITE | {"jobs": {"log": log()}, "tariff": {"energy": 0.1, "currency": "EUR"}}
    runs = wy.sweep(site, vary={"period.end": ["2018-01-02", "2018-01-03"]})
    units = runs.attrs["units"]
    assert ["period.end", "seed", *units] == list(runs)
    assert (units["it.peak_kw"], units["cost.total"], units["result.period.end"]) == ("kW", "EUR", "")


def test_a_sweep_over_dataframes_names_them_as_messages_do():
    runs = wy.sweep(SITE, vary={"jobs.log": [log(), log().head(1)]})
    assert list(runs["jobs.log"]) == ["<input-jobs.log.csv>", "<input-jobs.log-2.csv>"]


def test_the_other_studies_give_the_programs_answers(wattyear):
    Path("site.yaml").write_text(
        json.dumps(SITE | {"uncertain": [{"key": "fleet.cpu.idle_w", "low": 100, "high": 300}]})
    )
    Path("tariff.yaml").write_text("energy: 0.1")
    wy.run("site.yaml").write("run")
    results = [
        wy.size("site.yaml", max="fleet.cpu.nodes", limit="it.peak_kw<=5"),
        wy.uncertainty("site.yaml", runs=4, show=["it.peak_kw"]),
        wy.bill("run", "tariff.yaml"),
    ]
    assert results[0]["value"] == 25
    assert results[2]["cost.total"] == wy.bill(wy.open("run"), {"energy": 0.1})["cost.total"] == pytest.approx(4.8)
    for result in results:
        words = shlex.split(result["provenance.command"])[1:]
        assert wattyear(*words).stdout.startswith(repr(result))


def test_a_calibration_of_dataframes_gives_a_scenario_that_runs(simulate):
    meter = wy.run(SITE, {"jobs.log": log(), "fleet.cpu.busy_w": 555}).series["it_kw"]
    fit = wy.calibrate(SITE | {"jobs": {"log": log()}}, meter=meter, fit_until=pd.Timestamp("2018-01-01T07:00Z"))
    assert fit["fit.by_class.cpu.busy_w"] == pytest.approx(555)
    fit.write("fitted")
    scenario = fit.scenario
    del fit
    assert (
        wy.run(scenario)["it.peak_kw"] == simulate("fitted/calibrated.yaml")["it.peak_kw"] == pytest.approx(meter.max())
    )


def test_progress_rises_to_one_and_can_stop_the_run():
    heard = []
    wy.run("colocation", SMALL, progress=heard.append)
    assert heard == sorted(heard)
    assert heard[-1] == 1
    with pytest.raises(wy.CancelledError):
        wy.run("colocation", SMALL, progress=lambda _: False)
    with pytest.raises(ZeroDivisionError):
        wy.sweep("colocation", SMALL, progress=lambda _: 1 / 0)


def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_run():
    """Twenty years at 0.1 s would take minutes."""
    begun = threading.Event()
    thread = threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    thread.start()
    keys = {"period.end": "2038-01-01", "resolution": "0.1s", "step": "1h", "jobs.mix": SMALL["jobs.mix"]}
    with pytest.raises(KeyboardInterrupt):
        wy.run("colocation", keys, progress=lambda _: begun.set())
    thread.join()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def peak_kw(nodes):
    return wy.run(SITE, {"fleet.cpu.nodes": nodes})["it.peak_kw"]


def test_a_forked_process_runs_after_its_parent_has_used_threads():
    wy.run(SITE, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(peak_kw, [5]).get(60) == pytest.approx(1)


def allocated_bytes():
    """By malloc, which the resident size would show only in pages, and late."""
    fields = [(name, ctypes.c_size_t) for name in ["arena", "a", "b", "c", "mapped", "d", "e", "used", "f", "g"]]
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = type("Info", (ctypes.Structure,), {"_fields_": fields})
    gc.collect()
    info = mallinfo()
    return info.used + info.mapped


def growth_over_a_thousand_runs(keys):
    """The bytes and the objects, and a series from before them whose result is gone."""
    first = wy.run(SITE, keys).series["it_kw"]
    for number in range(1050):
        if number == 50:
            before = allocated_bytes(), len(gc.get_objects())
        wy.run(SITE, keys, threads=1)
    return allocated_bytes() - before[0], len(gc.get_objects()) - before[1], list(first)


def test_a_thousand_runs_leave_nothing_behind_and_a_series_outlives_its_result(monkeypatch):
    """In a process without malloc's thread cache, whose freed blocks count as allocated."""
    log().assign(runtime=600).to_csv("log.csv", index=False)
    keys = {"period": {"start": "2018-01-01T06:00", "end": "2018-01-01T07:00"}, "jobs.log": "log.csv"}
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        grown_bytes, grown_objects, first = pool.apply_async(growth_over_a_thousand_runs, [keys]).get(600)
    assert grown_bytes < 16_000, "one block for each run would be at least 32,000 bytes"
    assert grown_objects < 100
    assert first == pytest.approx([4] * 10 + [2] * 50)
