"""What was written against a release keeps working: every name that it had is still there.

tests/CMakeLists.txt does the same for its header.
"""

import json

import pytest
import yaml

from support.names import KINDS
from support.program import ROOT
from support.stored import copy_stored


@pytest.fixture(params=sorted((ROOT / "tests/stored").glob("release-*")), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def words(release):
    return yaml.safe_load((release / "words.yaml").read_text())


@pytest.mark.parametrize("kind", KINDS)
def test_no_released_name_is_gone(release, kind, tmp_path):
    released = set((release / f"{kind}.txt").read_text().splitlines())
    assert released
    assert sorted(released - set(KINDS[kind](tmp_path))) == []


def test_the_built_in_scenarios_and_hardware_are_there(words, wattyear, tmp_path):
    for name in words["scenarios"]:
        wattyear("init", name)
    pools = {name: {"hardware": name, "nodes": 1, "idle_w": 500} for name in words["hardware"]}
    (tmp_path / "site.yaml").write_text(
        yaml.dump({"period": {"start": "2018-01-01", "end": "2018-01-02"}, "fleet": pools})
    )
    wattyear("check", "site.yaml")


def test_a_meter_tree_takes_its_keys_and_offers_its_words(release, words, wattyear, tmp_path):
    (copy_stored(tmp_path) / "meters.yaml").write_text((release / "meters.yaml").read_text())
    check = ["meters", "check", "meters.yaml"]
    assert json.loads(wattyear(*check, "--json").stdout)["facility"]["pue"] == pytest.approx(390 / 300)
    assert "unknown key" in wattyear(*check, "--set", "meters.plant={novelty: null}", status=2).stderr
    for key, choices in words["meter"].items():
        offered = wattyear(*check, "--set", f"meters.plant.{key}=0123456789", status=2).stderr
        assert set(choices) <= set(offered.replace(",", " ").split())


def test_a_workbook_takes_its_columns_and_inputs(release, wattyear):
    """An unknown column would draw a warning, and an unknown input is refused even if blank."""
    plan = json.loads(wattyear("workbook", release / "workbook", "--json").stdout)
    assert plan["it"]["energy_mwh"] == pytest.approx((24 * 75 + 720 * 50) / 1000)
    assert plan["warnings"] == []
