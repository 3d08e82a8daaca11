"""`size --best`, and the demand that grows with a fleet."""

import json

import pytest

from support.sweeps import write_site

# A node idles at idle_w, so 10 kW hold 10,000 / idle_w of them.
QUESTION = ("size", "site.yaml", "--set", "jobs=null", "--max", "fleet.h100.nodes", "--limit", "it.peak_kw<=10.01")
VARIED = ("--vary", "fleet.h100.idle_w=500,250,1000")


@pytest.fixture
def size(wattyear, tmp_path):
    write_site(tmp_path)
    return lambda *args, **options: wattyear(*QUESTION, *args, "--out", "out", "--force", **options)


def test_the_best_setting_comes_with_its_own_answer(size):
    found = json.loads(size(*VARIED, "--best", "fleet.gpus", "--json").stdout)
    assert (found["best"]["setting"], found["value"], found["best"]["value"]) == ("fleet.h100.idle_w=250", 40, 160)
    options = [(row["fleet.h100.idle_w"], row["value"], row["is_best"]) for row in found["tables"]["options"]]
    assert options == [(500, 20, "no"), (250, 40, "yes"), (1000, 10, "no")]
    assert found["size"]["run_command"].endswith("--set fleet.h100.idle_w=250 --set fleet.h100.nodes=40")
    assert found["tables"]["changes"][0]["as_given"] == 4
    assert any("is the lowest that was tried" in warning for warning in found["warnings"])
    lines = size(*VARIED, "--best", "min:fleet.gpus").stdout.splitlines()
    assert lines[:3] == ["fleet.h100.idle_w=1000", "fleet.h100.nodes=10", "it.peak_kw<=10.01 binds: it fails at 11."]


def test_a_setting_without_an_answer_is_named_and_left_out(size):
    found = json.loads(size(*VARIED, "--best", "min:fleet.gpus", "--between", "15:50", "--json").stdout)
    assert found["value"] == 20
    assert any("idle_w=1000 is left out of the choice: nothing fits" in warning for warning in found["warnings"])
    assert "nothing fits" in size(*VARIED, "--best", "fleet.gpus", "--between", "45:50", status=1).stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (VARIED, "give both"),
        (("--best", "fleet.gpus"), "give both"),
        ((*VARIED, "--best", "fleet.gpu"), 'did you mean "fleet.gpus"?'),
        (("--vary", "fleet.h100.nodes=1,2", "--best", "fleet.gpus"), "the search sets this key itself"),
        (("--vary", "fleet.h100.idle_w=1:101:1", "--best", "fleet.gpus"), "at most 100"),
        (("--vary", "fleet.h100.idle_w=1,-1", "--best", "fleet.gpus"), "at fleet.h100.idle_w=-1: "),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(size, args, words):
    assert words in size(*args, status=2).stderr


def test_a_pool_that_runs_no_job_does_not_dilute_growing_demand(wattyear, tmp_path):
    """Twice the nodes get twice the jobs a day."""
    write_site(tmp_path)
    spare = "fleet.spare={nodes: 90, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 0}"
    settings = ("--set", spare, "--set", "jobs.per_day=10", "--set", "jobs.pool=h100", "--demand", "grow")
    done = wattyear("size", "site.yaml", *settings, "--max", "fleet.h100.nodes", "--limit", "fleet.nodes<=98", "--json")
    assert json.loads(done.stdout)["size"]["run_command"].endswith("nodes=8 --set jobs.per_day=20")


def test_each_tenants_jobs_are_fixed_or_grow(wattyear, simulate, tmp_path):
    write_site(tmp_path)
    tenants = "{a: {utilization: 0.2, mix: {flat: 1}}, b: {per_day: 5, mix: {flat: 1}},"
    tenants += " c: {list: [{trace: flat, nodes: 1}]}}"
    site = ("site.yaml", "--set", "jobs=null", "--set", f"tenants={tenants}")
    question = ("size", *site, "--max", "fleet.h100.nodes", "--limit", "fleet.nodes<=8", "--json")
    grown, fixed = (json.loads(wattyear(*question, "--demand", rule).stdout)["size"] for rule in ("grow", "fixed"))
    assert grown["run_command"].endswith("nodes=8 --set tenants.b.per_day=10")
    per_day = simulate(*site)["jobs.by_tenant.a.submitted"] / 2
    assert fixed["run_command"].endswith(f"nodes=8 --set tenants.a.per_day={per_day:g}")
