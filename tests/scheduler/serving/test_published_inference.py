"""The built-in inference year against Table 4 of Vercellino et al."""

import csv
import json

import pytest

from support.program import ROOT
from support.sweeps import documented_sweep

with (ROOT / "tests/figures/inference_published.csv").open() as file:
    TABLE_4 = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
UNSERVED_WITHIN = {0.6: 0.3, 0.8: 0.1}


@pytest.fixture(scope="module")
def years(tmp_path_factory):
    folder = tmp_path_factory.mktemp("years")
    runs = documented_sweep("inference", folder)
    warnings = json.loads(next(folder.glob("*/summary.json")).read_text())["warnings"]
    assert [text for text in warnings if not text.startswith("the runs did different amounts of work")] == []
    return runs


@pytest.mark.parametrize("published", TABLE_4, ids=lambda row: row["target"])
def test_the_year_matches_table_4(years, published):
    target = published["target"]
    run = years[str(target)]
    assert run["utilization.mean"] == pytest.approx(target, abs=1e-5)
    assert run["it.mean_kw"] == pytest.approx(1000 * published["mean_MW"], rel=0.02)
    assert run["serving.incoming_per_s"] == pytest.approx(published["incoming_per_s"], rel=0.02)
    assert run["it.std_kw"] == pytest.approx(1000 * published["std_MW"], rel=0.06)
    assert run["it.median_kw"] == pytest.approx(1000 * published["median_MW"], rel=0.03)
    assert run["it.p90_kw"] == pytest.approx(1000 * published["p90_MW"], rel=0.03)
    assert run["serving.served_per_s"] == pytest.approx(published["effective_per_s"], rel=0.02)
    assert run["utilization.std"] == pytest.approx(published["util_std"], rel=0.06)
    assert run["utilization.median"] == pytest.approx(published["util_median"], rel=0.03)
    assert run["utilization.p90"] == pytest.approx(published["util_p90"], rel=0.03)
    if target in UNSERVED_WITHIN:
        assert run["it.peak_kw"] == pytest.approx(1000 * published["max_MW"], rel=0.025)
        assert run["serving.unserved_per_s"] == pytest.approx(
            published["incomplete_per_s"], rel=UNSERVED_WITHIN[target]
        )
    else:
        assert run["serving.requests.unserved"] == 0
    assert run["it.nameplate_mwh"] == pytest.approx(285 * 3520 * 8760 / 1e6)
