"""Searches on the small site, whose answers follow from arithmetic."""

import json

import pytest

from support.sweeps import write_site

MOST = ("--max", "fleet.h100.nodes")
LEAST = ("--min", "fleet.h100.nodes")
# Ten jobs of two nodes and ten minutes come at once, so n nodes keep the last waiting ceil(10 / (n // 2)) - 1 turns.
BURST = "submit,nodes,runtime\n" + 10 * "0,2,600\n"
LOG = ("--set", "jobs.log={file: burst.csv, trace: flat}")
IDLE = ("--set", "jobs=null")


@pytest.fixture
def size(wattyear, tmp_path):
    """`size(*args)` sizes the small site, and returns the JSON, or with status 2 the message."""
    write_site(tmp_path)
    (tmp_path / "burst.csv").write_text(BURST)

    def search(*args, status=0):
        done = wattyear("size", "site.yaml", *args, "--json", "--out", "out", "--force", status=status)
        return done.stderr if status == 2 else json.loads(done.stdout)

    return search


def test_the_most_nodes_under_a_power_limit(size, tmp_path):
    """A full fleet draws 2 kW a node, and an odd node idles at 0.4 kW."""
    answer = size(*MOST, "--limit", "it.peak_kw<=25", "--limit", "it.rated_kw<=99", "--set", "jobs.utilization=2")
    assert (answer["value"], answer["size"]["next_value"]) == (13, 14)
    assert answer["size"]["binding_limit"] == "it.peak_kw<=25"
    limit = answer["tables"]["limits"][0]
    assert (limit["at_value"], limit["at_next"]) == pytest.approx((24.4, 28))
    assert (limit["boundary"], limit["moves"]) == ("gpu+cpu", "one way")
    assert answer["at_value"]["peak_100ms_kw"] == pytest.approx(24.4)
    assert answer["at_value"]["ceiling_kw"] == pytest.approx(26)
    assert answer["at_value"]["utilization"] == pytest.approx(12 / 13, abs=0.01)
    assert "it.peak_kw<=25 is not a contract check" in answer["warnings"][0]
    assert "<code>it.peak_kw&lt;=25</code> binds" in (tmp_path / "out/report.html").read_text()


def test_the_answer_holds_on_every_seed_and_the_next_does_not(size, simulate):
    demand = ("--set", "jobs.per_day=600")
    answer = size(*LEAST, *demand, "--limit", "jobs.p95_wait_h<=0.1", "--seeds", 3)

    def worst_wait(nodes):
        runs = (simulate("site.yaml", *demand, f"--set=fleet.h100.nodes={nodes}", f"--set=seed={s}") for s in (1, 2, 3))
        return max(run["jobs.p95_wait_h"] for run in runs)

    (limit,) = answer["tables"]["limits"]
    assert limit["at_value"] == worst_wait(answer["value"]) <= 0.1 < worst_wait(answer["value"] - 1) == limit["at_next"]
    assert (limit["boundary"], answer["size"]["demand"]) == ("none", "fixed")


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ((*MOST, "--limit", "it.peak_kw<=100.1"), 250),
        ((*MOST, "--limit", "it.peak_kw<=0.9"), 2),
        ((*MOST, "--limit", "it.peak_kw<=100.1", "--between", "0:1000"), 250),
        ((*MOST, "--limit", "it.peak_kw<=100.1", "--between", "8:1000:8"), 248),
        ((*LEAST, "--limit", "it.rated_kw >= 100"), 29),
        ((*LEAST, "--limit", "it.rated_kw>=1"), 1),
        ((*MOST, "--limit", "it.peak_kw>=50", "--limit", "it.peak_kw<=50.1"), 125),
        (("--max", "fleet.h100.idle_w", "--limit", "it.peak_kw<=2.0011"), 500.2),
    ],
)
def test_an_idle_fleet_is_sized_by_arithmetic(size, arguments, value):
    assert size(*IDLE, *arguments)["value"] == value


def test_a_duration_is_sized_in_its_own_units(size):
    jobs = "jobs.list=[{submit: 0s, nodes: 2, runtime: 1h, trace: flat}]"
    answer = size("--set", jobs, "--max", "jobs.list.0.runtime", "--limit", "jobs.node_hours<=5.01")
    assert (answer["value"], answer["size"]["setting"]) == (9000, "jobs.list.0.runtime=150min")


def test_a_log_needs_a_rule_for_its_demand(size):
    assert "--demand grow" in size(*LOG, *MOST, "--limit", "it.peak_kw<=50", status=2)


def test_a_log_needs_no_rule_where_the_fleet_stays(size):
    storage = ("--set", "other_it=[{name: storage, kw: 1}]", "--max", "other_it.0.kw", "--between", "0:100:1")
    assert size(*LOG, *storage, "--limit", "it.peak_kw<=60.1")["value"] == 60 - 4 * 2


def test_a_fixed_log_leaves_added_nodes_idle(size):
    assert size(*LOG, *MOST, "--limit", "it.peak_kw<=60.1", "--demand", "fixed")["value"] == 20 + 50
    assert size(*LOG, *LEAST, "--limit", "jobs.max_wait_h<=0.17", "--demand", "fixed")["value"] == 10


def test_a_growing_log_fills_added_nodes(size):
    answer = size(*LOG, *MOST, "--limit", "it.peak_kw<=60.1", "--demand", "grow")
    assert answer["value"] == 30
    assert answer["size"]["run_command"].endswith("--set fleet.h100.nodes=30 --set jobs.log.arrival_scale=7.5")


def test_generated_jobs_follow_the_rule_that_is_asked_for(size, simulate):
    twice = (*MOST, "--limit", "fleet.nodes<=8")
    grown = size("--set", "jobs.per_day=100", *twice, "--demand", "grow")
    assert grown["size"]["run_command"].endswith("jobs.per_day=200")
    fixed = size(*twice, "--demand", "fixed")
    assert float(fixed["size"]["run_command"].split("=")[-1]) == simulate("site.yaml")["jobs.per_day"]


def test_jobs_that_are_turned_away_do_not_pass_for_short_waits(size, tmp_path):
    (tmp_path / "burst.csv").write_text("submit,nodes,runtime\n0,1,60\n0,3,60\n")
    answer = size(*LOG, *LEAST, "--limit", "jobs.p95_wait_h<=1", "--demand", "fixed")
    assert any("jobs.rejected<=0" in warning for warning in answer["warnings"])


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("--limit", "it.peak_kw<=0.1"), "nothing fits"),
        (("--limit", "it.peak_kw<=1", "--between", "10:20"), "from 10 to 20: 10 misses it.peak_kw<=1"),
        (
            ("--limit", "it.peak_kw<=9", "--limit", "fleet.nodes>=30"),
            "22 misses fleet.nodes>=30, and 23 misses it.peak",
        ),
        (("--limit", "it.peak_kw>=1"), "no limit binds"),
    ],
)
def test_without_an_answer_there_is_no_value_but_a_reason(size, arguments, reason):
    answer = size(*IDLE, *MOST, *arguments, status=1)
    assert "value" not in answer
    assert reason in answer["absent"]["value"]


def test_an_answer_at_the_end_of_the_range_has_no_binding_limit(size):
    answer = size(*IDLE, *MOST, "--limit", "fleet.nodes<=99", "--between", "1:20")
    assert answer["value"] == 20
    assert "the end of --between" in answer["absent"]["size.binding_limit"]


def test_requests_that_shrink_with_the_fleet_are_no_ground_for_the_fewest_nodes(size):
    stream = "serving={utilization: 0.5, streams: {code: {curve: llama3_70b_code, limit_per_s: 50}}}"
    question = (*IDLE, "--set", stream, *LEAST, "--limit", "serving.unserved_per_s<=0")
    answer = size(*question)
    assert "no limit binds" in answer["absent"]["size.binding_limit"]
    assert any("set serving.rate_per_s" in warning for warning in answer["warnings"])
    answer = size(*question, "--set", "serving.rate_per_s=420")
    assert (answer["value"], answer["tables"]["limits"][0]["at_next"]) == (9, pytest.approx(420 - 8 * 50))
    assert not any("serving.rate_per_s" in warning for warning in answer["warnings"])


def test_a_figure_that_turns_back_is_answered_before_it_first_fails(size):
    """Under a load that never lets up, an even fleet is full and an odd one is not."""
    answer = size("--set", "jobs.utilization=4", *MOST, "--limit", "utilization.max<=0.99", "--between", "2:12")
    assert (answer["value"], answer["tables"]["limits"][0]["moves"]) == (3, "both ways")
    assert "utilization.max does not move one way with fleet.h100.nodes: 9 fits too" in answer["warnings"][0]


def test_a_peak_that_scatters_is_answered_with_no_failure_below_and_a_warning(size):
    answer = size(*MOST, "--limit", "it.peak_kw<=300")
    trials = answer["tables"]["trials"]
    assert max(row["it.peak_kw"] for row in trials if row["value"] <= answer["value"]) <= 300
    assert {answer["value"] + step for step in (-2, -1, 0, 1)} <= {row["value"] for row in trials}
    assert any(warning.startswith("it.peak_kw scatters by") for warning in answer["warnings"])


def test_only_power_at_the_wall_is_a_contract_check(size):
    contract = (*IDLE, *MOST, "--set", "facility={pue: 1.25, peak_overhead_kw: 2}", "--limit", "facility.peak_kw<=10.1")
    assert any("not a contract check" in warning for warning in size(*contract)["warnings"])
    answer = size(*contract, "--set", "fleet.h100.boundary=wall")
    assert (answer["value"], answer["tables"]["limits"][0]["boundary"]) == (20, "facility")
    assert not any("contract" in warning or "scatters" in warning for warning in answer["warnings"])
    assert answer["facility"]["origin"] == "stated PUE"


def test_the_answer_says_how_many_more_nodes_fit_and_what_they_cost(size, tmp_path):
    """Six more nodes idle at 0.4 kW for 48 hours, at a PUE of 1.25 and 0.10 a kWh."""
    site = (*IDLE, "--set", "facility.pue=1.25", "--set", "tariff.energy=0.1")
    changes = size(*site, *MOST, "--limit", "it.peak_kw<=4.1", "--seeds", 2)["tables"]["changes"]
    found = {row["figure"]: (row["as_given"], row["at_value"], row["difference"]) for row in changes}
    for figure, a_node in {"fleet.nodes": 1, "it.energy_mwh": 0.0192, "cost.total": 2.4}.items():
        assert found[figure] == pytest.approx((4 * a_node, 10 * a_node, 6 * a_node))
    assert "emissions.location_t" not in found
    assert "What the answer changes" in (tmp_path / "out/report.html").read_text()


def test_only_the_short_peak_of_an_answer_comes_from_a_run_at_a_tenth_of_a_second(size, simulate, tmp_path):
    """At 0.1 s a plant loses more to the swings, and so passes a contract that the minutes meet."""
    (tmp_path / "flat.csv").write_text(
        "time_s,power_W\n" + "".join(f"{s},{1000 + 6000 * (s % 2)}\n" for s in range(600))
    )
    site = ["--set", "facility.plant=reference", "--set", "facility.plant.design_it_kw=14"]
    site += ["--set", "period.end=2018-01-01T06:00"]
    contract_kw = simulate("site.yaml", *site)["facility.peak_kw"] + 1e-6
    site += ["--set", f"facility.contract_kw={contract_kw}"]
    answer = size(*site, *MOST, "--limit", f"facility.peak_kw<={contract_kw}", "--seeds", 1)
    assert answer["value"] == 4
    assert {row["difference"] for row in answer["tables"]["changes"]} == {0}
    assert not any("above capacity" in warning for warning in answer["warnings"])
    fine = simulate("site.yaml", *site, "--set", "resolution=0.1s")
    assert any("above capacity" in warning for warning in fine["warnings"])
    assert answer["at_value"]["peak_100ms_kw"] == fine["peaks_kw.100ms"] > answer["at_value"]["peak_1min_kw"]


def test_a_plant_that_grows_with_the_fleet_draws_a_warning(size):
    question = (*IDLE, "--set", "facility.plant=reference", *MOST, "--limit", "fleet.nodes<=8")
    assert any("facility.plant.design_it_kw=14" in warning for warning in size(*question)["warnings"])
    answer = size(*question, "--set", "facility.plant.design_it_kw=14")
    assert not any("design_it_kw" in warning for warning in answer["warnings"])


def test_the_terminal_shows_both_sides_of_the_answer(wattyear, tmp_path):
    write_site(tmp_path)
    lines = wattyear("size", "site.yaml", *IDLE, *MOST, "--limit", "it.peak_kw<=4.1").stdout.splitlines()
    assert "fleet.h100.nodes=10" in lines
    assert ["it.peak_kw<=4.1", "gpu+cpu", "4", "4.4", "binds"] in [line.split() for line in lines]
    assert ["Nodes", "4", "nodes", "10", "nodes", "+6", "nodes"] in [line.split() for line in lines]
    assert "To run the answer: wattyear run site.yaml --set jobs=null --set fleet.h100.nodes=10" in lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--max fleet.h100.nodes --limit it.peek_kw<=9", 'did you mean "it.peak_kw"?'),
        ("--max fleet.h100.nodes --limit serving.unserved_per_s<=0", "has no such figure"),
        ("--max fleet.h100.nodes --limit duty_factor.gpu<=1", "the runs lack this figure"),
        ("--max fleet.h100.nodes --limit it.boundary<=1", "this figure is text"),
        ("--max fleet.h100.nodes --limit it.peak_kw<9", "FIGURE<=VALUE"),
        ("--max fleet.h100.nodes --limit it.peak_kw<=10MW", "is not a number"),
        ("--max fleet.h100.nodes --limit it.peak_kw<=10,000", "is not a number"),
        ("--max fleet.h100.nodes", "--limit"),
        ("--limit it.peak_kw<=9", "--max KEY or --min KEY"),
        ("--max fleet.h100.nodes --min seed --limit it.peak_kw<=9", "one key"),
        ("--max fleet.h100.node --limit it.peak_kw<=9", 'did you mean "nodes"?'),
        ("--max fleet.a100.nodes --limit it.peak_kw<=9", 'no pool "a100"; did you mean "h100"?'),
        ("--max scheduler.power_budget_kw --limit it.peak_kw<=9", "add --between"),
        ("--max nodes --limit it.peak_kw<=9", "as fleet.NAME.nodes"),
        ("--max fleet.h100.nodes --limit peak_kw<=9", "choose from it.peak_kw"),
        ("--max scheduler.policy --limit it.peak_kw<=9", "not a number or a duration"),
        ("--max fleet.h100.nodes --limit it.peak_kw<=9 --between 9:2", "LOW below HIGH"),
        ("--max fleet.h100.nodes --limit it.peak_kw<=9 --between 1.5:9", "whole numbers"),
        ("--max fleet.h100.nodes --limit it.peak_kw<=9 --demand more", "fixed or grow"),
        ("--max jobs.utilization --limit it.peak_kw<=9 --demand grow", "what is sized"),
    ],
)
def test_bad_input_is_refused(size, tmp_path, arguments, message):
    assert message in size(*arguments.split(), status=2)
    assert not (tmp_path / "out").exists()
