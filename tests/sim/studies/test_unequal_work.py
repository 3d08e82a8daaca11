"""A saving that is only work left undone is called so."""

import json

import pytest

from support.sweeps import write_site

# One job wants all 16 GPUs for 10 h. On two days it does 160 GPU-hours, but only 32 if it comes 2 h before the end.
JOB = "jobs.list=[{trace: flat, nodes: 4, runtime: 10h, submit: 0h}]"
SITE = ("site.yaml", "--set", "jobs=null", "--set", JOB)


def of_work(done):
    return [text for text in json.loads(done.stdout)["warnings"] if "different amounts of work" in text]


@pytest.fixture(autouse=True)
def site(tmp_path):
    write_site(tmp_path)


def test_compare_says_how_many_gpu_hours(simulate, wattyear):
    early, later, late = (simulate(*SITE, "--set", f"jobs.list.0.submit={hour}h").folder for hour in (0, 5, 46))
    assert of_work(wattyear("compare", early, later, "--json")) == []
    (warning,) = of_work(wattyear("compare", early, later, late, "--json"))
    assert "run 3 did 128 GPU-hours (80.0 %) less than run 1" in warning


def test_a_sweep_names_the_points(wattyear):
    (warning,) = of_work(wattyear("sweep", *SITE, "--vary", "jobs.list.0.submit=0h,5h,46h", "--json"))
    assert "jobs.list.0.submit=46h did 128 GPU-hours" in warning


def test_size_sets_the_answer_beside_the_scenario(wattyear):
    question = ("--max", "jobs.list.0.submit", "--between", "0h:47h:1h", "--limit", "busy.node_hours>=8")
    (warning,) = of_work(wattyear("size", *SITE, *question, "--json"))
    assert "the answer did 128 GPU-hours" in warning
