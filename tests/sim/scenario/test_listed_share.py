"""A listed job whose size is a share of its pool."""

import json

import pytest

SITE = """\
period: {start: 2018-01-01, end: 2018-01-03}
fleet:
  small: {nodes: 120, gpus: 1, gpu_tdp_w: 700, rated_w: 4000, idle_w: 0, busy_w: 1000}
  large:
    {nodes: 100, gpus: 4, gpu_tdp_w: 700, rated_w: 4000, idle_w: 0, busy_w: 1000,
     deployments: [{date: 2018-01-02, nodes: 55}]}
"""


@pytest.fixture(autouse=True)
def site(tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)


@pytest.mark.parametrize(
    ("job", "nodes"),
    [("share: 0.29", 29), ("share: 0.5, submit: 1d", 77), ("share: 0.5, pool: small", 60), ("share: 1", 100)],
)
def test_it_takes_whole_nodes_of_the_pool_as_it_is_on_arrival(simulate, job, nodes):
    assert simulate("site.yaml", "--set", f"jobs.list=[{{{job}}}]")["it.peak_kw"] == pytest.approx(nodes)


def test_it_grows_with_the_fleet_that_is_sized(wattyear):
    """Half of 301 nodes is 150, at 1 kW each."""
    search = ("--max", "fleet.large.nodes", "--limit", "it.peak_kw<=150", "--json")
    assert (
        json.loads(wattyear("size", "site.yaml", "--set", "jobs.list=[{share: 0.5}]", *search).stdout)["value"] == 301
    )


@pytest.mark.parametrize(
    ("job", "words"),
    [
        ("submit: 0s", "give it nodes, or a share"),
        ("share: 0.001", "less than one node"),
        ("share: 1, nodes: 2", "share"),
    ],
)
def test_a_job_needs_one_size(wattyear, job, words):
    assert words in wattyear("check", "site.yaml", "--set", f"jobs.list=[{{{job}}}]", status=2).stderr
