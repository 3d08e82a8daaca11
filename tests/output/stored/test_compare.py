"""`wattyear compare`, against the runs' own summaries."""

import hashlib
import json
import re

import pytest

SHORT = ("--set", "period.end=2018-01-03", "--set", "fleet.h100.nodes=64")


def flat(tree, prefix=""):
    """The figures of a summary, by dotted name."""
    found = {}
    for key, value in tree.items():
        if prefix or key not in ("provenance", "tables", "warnings", "absent"):
            found |= flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return found


def test_every_figure_that_differs_is_shown_with_its_difference_from_the_first_run(simulate, wattyear):
    changes = ("seed=1", "jobs.utilization=0.5", "scheduler.power_budget_kw=140")
    runs = [simulate(*SHORT, "--set", change) for change in changes]
    result = json.loads(wattyear("compare", *(run.folder for run in runs), "--json").stdout)
    own = [flat(run.summary) for run in runs]
    differing = {name for figures in own for name in figures if len({other.get(name) for other in own}) > 1}
    assert {row["figure"] for row in result["tables"]["compared_figures"]} == differing
    assert {"it.energy_mwh", "jobs.mean_wait_h", "power_budget.bound_hours"} <= differing
    for number, figures in enumerate(own[1:], 2):
        shown = result["runs"][str(number)]
        assert flat(shown["value"]) == {name: figures[name] for name in differing if name in figures}
        numbers = [name for name in differing if name in figures and not isinstance(own[0].get(name, ""), str)]
        assert flat(shown["difference"]) == {name: figures[name] - own[0][name] for name in numbers}
        ratio = figures["it.energy_mwh"] / own[0]["it.energy_mwh"]
        assert shown["relative_difference"]["it"]["energy_mwh"] == pytest.approx(ratio - 1)
    keys = {row.pop("key"): list(row.values()) for row in result["tables"]["compared_keys"]}
    assert keys.pop("jobs.utilization") == ["0.8", "0.5", "0.8"]
    assert [(key.startswith("scheduler.power_budget_kw"), values) for key, values in keys.items()] == [
        (True, ["", "", "140"])
    ]


def test_a_file_that_changed_under_the_same_name_shows_by_its_checksum(simulate, wattyear, tmp_path):
    logs, runs = [f"submit,nodes,runtime\n0,2,{seconds}\n" for seconds in (3600, 10800)], []
    for log in logs:
        (tmp_path / "log.csv").write_text(log)
        runs.append(simulate(*SHORT, "--set", "jobs.log=log.csv").folder)
    text = wattyear("compare", *runs, "--all").stdout
    first, second = (hashlib.sha256(log.encode()).hexdigest()[:12] for log in logs)
    assert re.search(rf"^jobs\.log +{first} +{second}$", text, re.MULTILINE)
    assert re.search(r"^Node-hours submitted +2 +6 +\+4$", text, re.MULTILINE)
    assert "Scenario keys" not in text
    assert max(len(line) for line in text.splitlines()) <= 80


def test_a_peak_at_midnight_keeps_its_time_of_day(simulate, wattyear):
    runs = [simulate(*SHORT, "--set", "jobs=~", "--set", f"period.start=2017-12-{day}").folder for day in (30, 31)]
    text = wattyear("compare", *runs, "--all").stdout
    assert re.search(r"^Time of the 1h peak +2017-12-30 00:00 +2017-12-31 00:00$", text, re.MULTILINE)


def test_equal_runs_are_called_equal_and_unlike_ones_draw_a_warning(simulate, wattyear):
    run = simulate(*SHORT).folder
    assert "Every figure is the same." in wattyear("compare", run, run / "result.h5").stdout
    longer = simulate(*SHORT, "--set", "period.end=2018-01-04").folder
    assert "different lengths of time" in wattyear("compare", run, longer).stderr
    assert "an argument is missing" in wattyear("compare", run, status=2).stderr
    assert "nowhere" in wattyear("compare", run, "nowhere", status=2).stderr
    assert "name its folder" in wattyear("compare", run, run / "summary.json", status=2).stderr
    assert "too many" in wattyear("compare", *[run] * 25, status=2).stderr


def test_a_warning_that_every_run_has_is_passed_on_once(simulate, wattyear):
    day = ("--set", "period.end=2018-01-02", "--set", "jobs.utilization=0.1", "--set", "rated_it_kw=1")
    fifo, easy = simulate(*day), simulate(*day, "--set", "scheduler.policy=easy")
    (shared,), (own,) = fifo["warnings"], set(easy["warnings"]) - set(fifo["warnings"])
    warnings = json.loads(wattyear("compare", fifo.folder, easy.folder, "--json").stdout)["warnings"]
    assert warnings == [f"every run: {shared}", f"run 2: {own}"]


def test_a_dozen_figures_come_first_from_the_meter_inward(simulate, wattyear):
    runs = [simulate("campus", *SHORT, "--set", f"jobs.utilization={share}").folder for share in (0.1, 0.7)]
    _, figures, keys = wattyear("compare", *runs).stdout.split("\n\n")
    _, *lines, more = figures.splitlines()
    assert len(lines) == 12
    assert [line.split(",")[0] for line in lines[:2]] == ["Peak at the meter", "Facility energy"]
    total = len(json.loads(wattyear("compare", *runs, "--json").stdout)["tables"]["compared_figures"])
    assert more == f"--all shows {total - 12} more."
    assert "jobs.utilization" in keys
