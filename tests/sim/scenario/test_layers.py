"""How defaults, a base, a file and --set make up the scenario that is run."""

import hashlib
import json
import shlex

import pytest
import yaml

from support.cases import flat, settings

POOL = {"nodes": 10, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 3520, "idle_w": 420}


@pytest.fixture
def resolve(wattyear, tmp_path):
    """The resolved scenario of a file with those keys, after those words."""

    def resolved(keys, *words):
        (tmp_path / "site.yaml").write_text(yaml.safe_dump(keys))
        return json.loads(wattyear("check", "site.yaml", *words, "--json").stdout)["provenance"]["scenario"]

    return resolved


def test_a_file_inherits_only_the_defaults_of_the_keys(resolve):
    scenario = resolve({"fleet": {"own": POOL}, "jobs": {"per_day": 5}})
    assert list(scenario["fleet"]) == ["own"]
    assert not {"week", "season", "utilization"} & set(scenario["jobs"])
    assert (scenario["seed"], scenario["step"], scenario["scheduler"]["policy"]) == (1, "1min", "fifo")


def test_over_a_base_maps_merge_while_lists_and_the_mix_replace(resolve):
    jobs = {"mix": {"llama2_70b_lora_16n": 1}, "limit_factor": [2]}
    scenario = resolve({"base": "colocation", "fleet": {"h100": {"nodes": 7}, "own": POOL}, "jobs": jobs})
    assert list(scenario["fleet"]) == ["h100", "own"]
    assert (scenario["fleet"]["h100"]["nodes"], scenario["fleet"]["h100"]["rated_w"]) == (7, 3520)
    assert {key: scenario["jobs"][key] for key in ("utilization", *jobs)} == {"utilization": 0.8} | jobs
    one = {"trace": "llama2_70b_lora_16n", "nodes": 3}
    assert [job["nodes"] for job in resolve({"base": "pretraining", "jobs": {"list": [one]}})["jobs"]["list"]] == [3]


def test_set_applies_in_order_and_replaces_everything_at_its_key(resolve):
    words = ["--set", "seed=5", "--set", f"fleet={{own: {POOL}}}", "--set", "fleet.own.nodes=3", "--set", "seed=6"]
    scenario = resolve({"base": "pretraining"}, *words)
    assert (scenario["seed"], list(scenario["fleet"]), scenario["fleet"]["own"]["nodes"]) == (6, ["own"], 3)


def test_null_removes_a_key_so_that_its_default_returns(resolve):
    scenario = resolve({"base": "pretraining"}, *settings(jobs="null", resolution="null"))
    assert "jobs" not in scenario
    assert scenario["resolution"] == "1min"


def test_setting_one_alternative_drops_an_inherited_other(resolve):
    keys = {"base": "colocation", "jobs": {"per_day": 5}}
    assert {"utilization", "per_day"} & set(resolve(keys)["jobs"]) == {"per_day"}
    assert {"utilization", "per_day"} & set(resolve(keys, *settings(jobs__utilization=0.1))["jobs"]) == {"utilization"}


def test_paths_are_relative_to_the_file_or_with_set_to_the_working_directory(simulate, tmp_path):
    (tmp_path / "site").mkdir()
    flat("mine", 1000).write(tmp_path)
    scenario = {
        "period": {"end": "2018-01-02"},
        "fleet": {"own": POOL},
        "traces": {"mine": flat("mine", 2000).write(tmp_path / "site")},
        "jobs": {"list": [{"trace": "mine", "nodes": 10}]},
    }
    (tmp_path / "site" / "site.yaml").write_text(yaml.safe_dump(scenario))
    run = simulate("site/site.yaml")
    assert run["it.mean_kw"] == pytest.approx(20)
    assert simulate("site/site.yaml", *settings(traces__mine__file="mine.csv"))["it.mean_kw"] == pytest.approx(10)

    sums = {hashlib.sha256(path.read_bytes()).hexdigest() for path in (tmp_path / "site").iterdir()}
    assert {source["sha256"] for source in run["provenance.inputs"]} == sums


def test_the_recorded_command_and_the_resolved_scenario_each_repeat_the_run(simulate, tmp_path):
    run = simulate(
        *settings(period="{start: 2020-02-28, end: 2020-03-01}", jobs__mix="{llama2_70b_lora_8n: 1}", seed=9)
    )
    (tmp_path / "again.yaml").write_text(yaml.safe_dump(run["provenance.scenario"], sort_keys=False))
    for again in simulate(*shlex.split(run["provenance.command"])[2:]), simulate("again.yaml"):
        assert again.series("it_kw").tobytes() == run.series("it_kw").tobytes()


def test_a_chain_of_files_keeps_each_path_relative_to_the_file_that_names_it(simulate, tmp_path):
    site, variants = tmp_path / "site", tmp_path / "variants"
    site.mkdir()
    variants.mkdir()
    files = {
        site / "site.yaml": {
            "period": {"end": "2018-01-02"},
            "fleet": {"own": POOL},
            "traces": {"old": flat("mine", 2000).write(site)},
        },
        variants / "more.yaml": {"base": "../site/site.yaml", "traces": {"new": flat("mine", 1000).write(variants)}},
        tmp_path / "last.yaml": {
            "base": "variants/more.yaml",
            "jobs": {"list": [{"trace": "old", "nodes": 3}, {"trace": "new", "nodes": 7}]},
        },
    }
    for path, keys in files.items():
        path.write_text(yaml.safe_dump(keys))
    run = simulate("last.yaml")
    assert run["it.mean_kw"] == pytest.approx(3 * 2 + 7 * 1)
    assert {str(path) for path in files} <= {source["source"] for source in run["provenance.inputs"]}


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("a.yaml", "circle (a.yaml -> "),
        ("link.yaml", "circle"),
        ("b.yaml", "circle"),
        ("a", 'did you mean "a.yaml"'),
        ("gone.yaml", "there is no file"),
        ("[a.yaml]", "the path of one file"),
    ],
)
def test_a_base_that_cannot_be_followed_is_refused_at_its_line(wattyear, tmp_path, base, message):
    (tmp_path / "a.yaml").write_text("base: b.yaml\n")
    (tmp_path / "b.yaml").write_text(f"seed: 2\nbase: {base}\n")
    (tmp_path / "link.yaml").symlink_to("a.yaml")
    said = wattyear("check", "a.yaml", status=2).stderr
    assert "b.yaml:2: " in said
    assert message in said
