"""The hardware catalogue, hardware files and speed."""

import json

import pytest

from support.cases import HOUR, job_rows, settings
from support.sites import GPUS, write_site

# GPUs, TDP and rating, as the sources in data/hardware/ give them; None is a rating without one.
CITED = {
    "dgx-a100": (8, 400, 6500),
    "dgx-h100": (8, 700, 10200),
    "dgx-h200": (8, 700, 10200),
    "dgx-b200": (8, 1000, 14300),
    "dgx-b300": (8, 1100, 14500),
    "gb200-nvl72": (72, 1200, 120000),
    "gb300-nvl72": (72, 1400, 142000),
    "mi300x-8gpu": (8, 750, None),
    "mi355x-8gpu": (8, 1400, None),
}


@pytest.mark.parametrize("name", CITED)
def test_an_entry_runs_at_the_wall_as_it_stands_and_says_what_is_estimated(simulate, tmp_path, name):
    run = simulate(write_site(tmp_path, {"hardware": name, "nodes": 1}, end="2018-01-01T01:00"))
    used = {row["key"]: row for row in run["tables.hardware_used"]}
    value = {key: float(row["value"]) for key, row in used.items() if row["value"][0].isdigit()}
    gpus, tdp_w, rated_w = CITED[name]
    assert (run["fleet.gpus"], run["busy.gpu_w"], run["it.boundary"]) == (gpus, pytest.approx(tdp_w), "wall")
    assert value["rated_w"] == rated_w or used["rated_w"]["kind"] == "hypothetical"
    assert run["busy.node_w"] == pytest.approx((gpus * tdp_w + value["cpu_w"]) * 1.08 + value["rest_w"])
    assert run["busy.node_w"] < value["rated_w"]
    idle_cpus_w = value["cpu_w"] * 130 / 265
    assert value["idle_w"] == pytest.approx((gpus * value["gpu_idle_w"] + idle_cpus_w) * 1.08 + value["rest_w"], abs=1)
    assert all(row["source"] for row in used.values())
    assert "hypothetical" in run["hardware.origin"]
    assert f"hypothetical values from {name}" in run.stderr
    assert "understated" not in run.stderr
    assert "values are hypothetical" in (run.folder / "report.html").read_text()


def test_the_command_lists_every_entry_and_shows_one_with_its_sources(wattyear):
    listed = json.loads(wattyear("hardware", "--json").stdout)["tables"]["catalogue"]
    assert {row["name"] for row in listed} == {*CITED, "h100-4gpu"}
    assert "*24022" in wattyear("hardware").stdout
    assert "ServeTheHome" in wattyear("hardware", "gb200-nvl72").stdout
    assert 'did you mean "gb200-nvl72"' in wattyear("hardware", "gb200-nvl27", status=2).stderr


def test_a_resolved_scenario_keeps_its_figures_and_its_labels(simulate, tmp_path):
    first = simulate(write_site(tmp_path, {"hardware": "dgx-h100", "nodes": 1}))
    (tmp_path / "again.yaml").write_text(json.dumps(first["provenance.scenario"]))
    again = simulate("again.yaml")
    assert (again["it"], again["tables.hardware_used"]) == (first["it"], first["tables.hardware_used"])


def test_a_value_that_was_meant_for_another_node_draws_a_warning(wattyear):
    done = wattyear("check", "campus", *settings(fleet__h100__hardware="gb200-nvl72", period__end="2018-01-02"))
    assert "rest_w: 600, where a node of gb200-nvl72 has 11853" in done.stderr


def test_a_hardware_file_is_found_beside_its_scenario_and_carries_its_sources(simulate, tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "node.yaml").write_text(
        "gpus: 2\ngpu_tdp_w: 300\nrated_w: 600\nboundary: gpu\nidle_w: {value: 50, kind: measured, source: our PDU}\n"
    )
    run = simulate(write_site(folder, {"hardware": "node.yaml", "nodes": 3, "rated_w": 700}))
    assert (run["it.mean_kw"], run["it.rated_kw"]) == pytest.approx((0.6 + 2 * 0.05, 2.1))
    assert run["hardware"] == {"names": "node.yaml", "origin": "measured and stated"}
    assert "our PDU" in [row["source"] for row in run["tables.hardware_used"]]
    assert str(folder / "node.yaml") in [source["source"] for source in run["provenance.inputs"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a map of a pool's keys"),
        ("gpu_tdp: 700", 'node.yaml:1: unknown key "gpu_tdp" in a hardware file; did you mean "gpu_tdp_w"'),
        ("nodes: 4", "move it to the scenario's pool"),
        ("gpus: 8\nidle_w: 2 kW", "node.yaml:2: idle_w"),
        ("idle_w: {kind: vendor}", "value is missing"),
        ("idle_w: {value: 5, kind: guess}", "hypothetical"),
    ],
)
def test_a_bad_hardware_file_is_refused_with_its_line(wattyear, tmp_path, text, message):
    (tmp_path / "node.yaml").write_text(text)
    assert message in wattyear("hardware", "node.yaml", status=2).stderr


def test_speed_shortens_a_job_and_leaves_the_pace_of_its_trace(simulate, tmp_path):
    trace = {"pretraining": {"startup": "30min", "compute": 1, "exchange": 1}}
    site = write_site(tmp_path, GPUS | {"speed": 2.5}, trace, {"runtime": "5h"}, tariff={"energy": 0.1})
    run = simulate(site, "--jobs-csv")
    assert job_rows(run)[1]["end"] == 2 * HOUR
    kwh = 1.5 * 2.8 + 22.5 * 0.28
    assert (run["it.energy_mwh"], run["work.done_gpu_hours"]) == pytest.approx((kwh / 1000, 20))
    assert (run["work.per_mwh"], run["work.per_cost"]) == pytest.approx((20 / kwh * 1000, 20 / (0.1 * kwh)))


def test_a_faster_fleet_is_asked_for_the_same_share_of_its_time(simulate):
    week = settings(period__end="2018-01-08", period__warmup="1d", jobs__utilization=0.3, jobs__week="null")
    slow, fast = simulate(*week), simulate(*week, *settings(fleet__h100__speed=2))
    assert fast["utilization.mean"] == pytest.approx(slow["utilization.mean"], rel=0.03)
    assert fast["work.done_gpu_hours"] == pytest.approx(2 * slow["work.done_gpu_hours"], rel=0.03)


def test_a_run_says_when_it_takes_the_catalogues_speed(wattyear, tmp_path):
    site = write_site(tmp_path, {"hardware": "dgx-b200", "nodes": 1})
    assert "large-model training" in wattyear("check", site).stderr
    assert "large-model training" not in wattyear("check", site, *settings(fleet__a__speed=1.5)).stderr


def test_serving_on_other_gpus_than_its_curves_warns(wattyear):
    pool = settings(fleet__h100="{hardware: dgx-b200, nodes: 285}", period__end="2018-01-02")
    assert "measure a curve on this hardware" in wattyear("check", "inference", *pool).stderr


def test_other_gpus_in_a_catalogue_node_need_its_power_too(simulate, tmp_path):
    tray = {"hardware": "gb200-nvl72", "nodes": 1, "gpus": 4}
    assert "takes the power of a node of gb200-nvl72" in simulate(write_site(tmp_path, tray, jobs=None)).stderr
    tray |= {"rated_w": 6700, "idle_w": 1300}
    assert "takes the power" not in simulate(write_site(tmp_path, tray, jobs=None)).stderr
