"""Every study shows what a saving costs in work: the GPU-hours done, the waits, and the end of each listed job."""

import json

import pytest

from support.sites import GPUS, write_site

CAP = "fleet.a.gpu_limits.cap_w"
STRETCH = 1 / (1 - 0.5**1.7)  # of 700 W under a cap of 385 W


@pytest.fixture
def study(wattyear, tmp_path):
    """Two jobs of 10 h, one after the other, of which the second does not end under the cap."""
    jobs = {"list": [{"trace": "t", "nodes": 1, "runtime": "10h"}] * 2}
    uncertain = [{"key": CAP, "one_of": [385, 700]}]
    site = write_site(tmp_path, GPUS | {"gpu_limits": {"cap_w": 700}}, jobs=jobs, uncertain=uncertain)
    return lambda command, *words: json.loads(wattyear(command, site, *words, "--out", "out", "--json").stdout)


def test_a_search_sets_waits_and_ends_beside_the_scenarios_own(study):
    found = study(
        "size",
        "--max",
        CAP,
        "--between",
        "315:700:35",
        "--limit",
        "it.peak_kw<=1.55",
        "--vary",
        "fleet.a.gpu_limits.exponent=1,1.7",
        "--best",
        "work.done_gpu_hours",
    )
    changes = {row["figure"]: (row["as_given"], row["at_value"]) for row in found["tables"]["changes"]}
    assert changes["jobs.mean_wait_h"] == pytest.approx((5, 5 * STRETCH), abs=1e-4)
    assert changes["listed.jobs_1.end_h"] == pytest.approx((10, 10 * STRETCH), abs=1e-4)
    assert changes["listed.jobs_2.end_h"] == (20, None)
    options = [(row["done_gpu_hours"], row["mean_wait_h"]) for row in found["tables"]["options"]]
    assert options == [pytest.approx((96 / stretch, 5 * stretch), abs=1e-3) for stretch in (2, STRETCH)]


def test_a_sweep_shows_the_ends_unasked(study):
    found = study("sweep", "--vary", f"{CAP}=385,700")
    assert {"work.done_gpu_hours", "jobs.p95_wait_h", "listed.jobs_1.end_h"} <= set(found["sweep"]["shown"].split())


def test_the_range_of_an_end_comes_unasked(study):
    found = study("uncertainty", "--runs", "10")
    ends = [found[quantile]["listed"]["jobs_1"]["end_h"] for quantile in ("p10", "p90")]
    assert ends == pytest.approx([10, 10 * STRETCH], abs=1e-4)
