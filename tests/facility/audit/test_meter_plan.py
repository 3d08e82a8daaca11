"""`meters plan`, its tree, and the readings of --meters-csv."""

import json
import re

import pytest
import yaml

from support.plants import SPRING, read_meters, sets

TOWER = sets("facility.plant.cooling.rejection.type=tower")
BARE = sets("facility.plant.pdu=null", "facility.plant.ups=null", "facility.plant.cooling.liquid_share=0")


def test_the_formulas_on_the_readings_give_the_runs_figures(simulate):
    run = simulate(*SPRING, *TOWER, *sets("step=15min"), "--meters-csv")
    readings = read_meters(run)
    assert list(readings["time"][:2]) == ["2018-03-29T00:00:00Z", "2018-03-29T00:15:00Z"]
    columns = {name: readings[name] for name in readings.dtype.names}
    figures = {"pue": "pue", "kw_per_ton": "cooling.kw_per_ton", "wue": "wue_l_per_kwh"}
    for formula, figure in figures.items():
        assert eval(run[f"formulas.{formula}"], columns) == pytest.approx(run[f"facility.{figure}"], rel=1e-12)


@pytest.mark.parametrize("changes", [TOWER, BARE, sets("facility.plant.cooling=null")])
def test_the_readings_keep_to_the_planned_tree_and_ranges(tmp_path, wattyear, simulate, changes):
    done = wattyear("meters", "plan", *SPRING, *changes, "--json", "--out", "meters.yaml")
    tree = yaml.safe_load((tmp_path / "meters.yaml").read_text())["meters"]
    run = simulate(*SPRING, *changes, "--meters-csv")
    readings = read_meters(run)
    assert list(readings.dtype.names) == ["time", *(meter["column"] for meter in tree.values())]
    assert {meter["level"] for meter in tree.values()} == {"site", "building", "system", "end-use"}
    for row in json.loads(done.stdout)["tables"]["meters"]:
        values = readings[row["column"]]
        assert (row["least"], row["mean"], row["most"]) == pytest.approx((values.min(), values.mean(), values.max()))

    for parent in {meter["parent"] for meter in tree.values() if "parent" in meter}:
        children = sum(readings[meter["column"]] for meter in tree.values() if meter.get("parent") == parent)
        unseen, loss = 1 - children / readings[tree[parent]["column"]], tree[parent].get("loss", {"min": 0, "max": 0})
        assert loss["min"] - 1e-12 <= unseen.min() < loss["min"] + 1e-4
        assert loss["max"] - 1e-4 < unseen.max() <= loss["max"] + 1e-12

    marked = re.findall(r'class="id">(\w+)<', (run.folder / "report.html").read_text())
    assert sorted(marked) == sorted(tree)


def test_the_terminal_gives_each_meters_place_range_and_formula(wattyear):
    text = wattyear("meters", "plan", *SPRING).stdout
    assert re.search(r"site level\nutility +The whole site: [\d,.]+ to [\d,.]+ kW, for PUE\n +Service entrance", text)
    assert "PUE = sum(utility_kw) / sum(it_kw)" in text
    assert "hypothetical plant" in text


def test_meters_need_a_plant_and_replace_no_file(tmp_path, wattyear):
    assert "facility.plant=reference" in wattyear("meters", "plan", "colocation", status=2).stderr
    assert "needs a plant" in wattyear("run", "--meters-csv", *sets("facility.pue=1.2"), status=2).stderr
    (tmp_path / "mine.yaml").write_text("mine")
    assert "is there already" in wattyear("meters", "plan", *SPRING, "--out", "mine.yaml", status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.yaml", "mine")]
