"""run, init and check as a shell sees them: streams, files, exit statuses and signals."""

import json
import os
import pty
import re
import select
import signal
import subprocess

import pytest

from support.cases import HOUR, Case, Job, Pool, flat, settings
from support.program import PATIENCE_S, PROGRAM

ONE_DAY = settings(period__end="2018-01-02", jobs__mix="{llama2_70b_lora_16n: 1}")
# It takes many minutes, and every test that starts it ends it.
ENDLESS = settings(period__end="2021-01-01", resolution="0.1s", fleet__h100__nodes=100_000)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ([], "Usage"),
        (["chek"], 'did you mean "check"'),
        (["run", "colocaton"], 'did you mean "colocation"'),
        (["run", "--thread", "2"], "--help"),
        (["run", "--threads", "0"], "from 1"),
        (["run", "--set", "seed"], "KEY=VALUE"),
        (["run", "--set", "seed="], "null to remove"),
        (["run", "colocation", "pretraining"], "too many"),
        (["init", "colocaton"], 'did you mean "colocation"'),
    ],
)
def test_bad_usage_exits_with_2_and_a_hint(wattyear, tmp_path, words, hint):
    done = wattyear(*words, status=2)
    assert (done.stdout, names_in(tmp_path)) == ("", set())
    assert hint in done.stderr


@pytest.mark.parametrize("command", ["run", "init", "check"])
def test_help_goes_to_standard_output(wattyear, command):
    assert command in wattyear("--help").stdout
    assert "--json" in wattyear(command, "--help").stdout
    assert wattyear("help", command).stdout == wattyear(command, "--help").stdout


def test_a_flag_has_one_letter_and_one_kind_of_value_in_every_command(wattyear):
    def commands(*parent):
        text = wattyear(*parent, "--help").stdout
        listed = re.findall(r"(?m)^  (?!wattyear)([a-z]+) ", text) if "COMMAND" in text else []
        return [each for name in listed for each in commands(*parent, name)] or [text]

    pattern = r"(?m)^  (?:(-\w), )?(--[\w-]+)(?:=(\S+))?"
    flags = {flag for text in commands() for flag in re.findall(pattern, text) if flag[1] != "--out"}
    assert ("-n", "--seeds", "N") in flags
    assert ("", "--date-order", "ORDER") in flags
    for words in ([letter for letter, _, _ in flags if letter], [name for _, name, _ in flags]):
        assert sorted(words) == sorted(set(words))


def test_a_scenario_file_named_without_its_ending_is_pointed_to(wattyear, tmp_path):
    (tmp_path / "site.yaml").write_text("base: colocation\n")
    assert 'did you mean "site.yaml"' in wattyear("check", "site", status=2).stderr


def test_another_failure_exits_with_1(tmp_path):
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "check", *ONE_DAY], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "cannot write to standard output" in done.stderr


def test_without_out_each_run_makes_a_new_folder_and_names_it(wattyear, tmp_path):
    table, as_json = wattyear("run", *ONE_DAY), wattyear("run", *ONE_DAY, "--json")
    named = [re.search(r"wattyear-colocation-[\d-]+", text)[0] for text in (table.stdout, as_json.stderr)]
    assert sorted(named) == sorted(names_in(tmp_path))
    assert (tmp_path / named[1] / "summary.json").read_text() == as_json.stdout
    assert all(word in table.stdout for word in ("gpu+cpu", "modeled", "ameplate"))
    assert "\033" not in table.stdout + table.stderr


def test_warnings_go_to_standard_error_and_into_the_summary(simulate):
    run = simulate(*ONE_DAY, *settings(rated_it_kw=1))
    assert any("rated_it_kw" in warning for warning in run["warnings"])
    assert run.stderr.splitlines() == [
        f"wattyear: warning: {warning} [changes the answer]" for warning in run["warnings"]
    ]


def test_earlier_results_are_replaced_only_with_force_and_a_users_file_never(wattyear, tmp_path):
    def seed():
        return json.loads((tmp_path / "out" / "summary.json").read_text())["provenance"]["seed"]

    wattyear("run", *ONE_DAY, "--out", "out", "--jobs-csv")
    (tmp_path / "out" / "series.csv").write_text("mine")
    again = ["run", *ONE_DAY, *settings(seed=2), "--out", "out"]
    assert "--force" in wattyear(*again, status=2).stderr
    assert "series.csv" in wattyear(*again, "--force", "--series-csv", status=2).stderr
    assert seed() == 1
    wattyear(*again, "--force")
    assert seed() == 2
    assert (tmp_path / "out" / "series.csv").read_text() == "mine"
    assert not (tmp_path / "out" / "jobs.csv").exists()
    assert "--force does nothing without --out" in wattyear("run", *ONE_DAY, "--force").stderr


def test_the_csv_files_start_with_their_fixed_columns_and_leave_empty_what_did_not_happen(simulate, tmp_path):
    work = flat("work", 2400)
    jobs = [Job(1, 599, 1, work), Job(2, 5, 3, work), Job(3, HOUR, 2, work), Job(4, 5, 0.5, work)]
    run = simulate(Case(1200, [Pool("only", 2)], jobs).write(tmp_path), "--jobs-csv", "--series-csv")

    def table(name, columns):
        header, *rows = (line.split(",")[:columns] for line in (run.folder / name).read_text().splitlines())
        return ",".join(header), sorted([first, *(cell and float(cell) for cell in rest)] for first, *rest in rows)

    assert table("jobs.csv", 5) == (
        "id,submit_s,start_s,end_s,nodes",
        [["1", 0.1, 0.1, 60, 1], ["2", 0.2, "", "", 3], ["3", 0.3, 60, "", 2], ["4", 0.4, "", "", 0.5]],
    )
    first = ["2018-01-01T00:00:00Z", pytest.approx(0.8 + 2 * 599 / 600), pytest.approx(599 / 600)]
    assert table("series.csv", 3) == ("time,it_kw,busy_nodes", [first, ["2018-01-01T00:01:00Z", pytest.approx(4.8), 2]])


@pytest.mark.parametrize("name", ["colocation", "pretraining"])
def test_init_writes_a_commented_copy_that_runs_as_the_built_in_and_replaces_no_file(
    wattyear, simulate, tmp_path, name
):
    path = tmp_path / json.loads(wattyear("init", name, "--json").stdout)["init"]["file"]
    assert path.read_text().startswith("#")
    words = settings(period__end="2018-01-01T03:00")
    assert simulate(path, *words)["it"] == simulate(name, *words)["it"]
    path.write_text("mine")
    assert "there already" in wattyear("init", name, status=2).stderr
    assert path.read_text() == "mine"


def test_check_reports_warnings_without_simulating_or_writing(wattyear, tmp_path):
    done = wattyear("check", *ENDLESS, *settings(fleet__h100__rated_w=2900), "--json")
    assert "exceeds the rating" in done.stderr
    assert "energy_mwh" not in json.loads(done.stdout)["it"]
    assert names_in(tmp_path) == set()


def test_a_long_run_shows_a_bar_on_a_terminal_and_ctrl_c_leaves_nothing_behind(tmp_path):
    stop = signal.SIGINT
    terminal, device = pty.openpty()
    command = [PROGRAM, "run", *ENDLESS, "--threads", "1", "--out", "out", "--jobs-csv"]
    options = {"cwd": tmp_path, "env": os.environ | {"TERM": "xterm"}, "stdout": subprocess.PIPE, "stderr": device}

    def read_until(pattern):
        text = b""
        while not re.search(pattern, text):
            assert select.select([terminal], [], [], PATIENCE_S)[0]
            text += os.read(terminal, 1)

    # A shell starts its background jobs with SIGINT ignored, which the program would respect.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL), **options) as process:
        os.close(device)
        try:
            read_until(rb"\r\[[#-]+\] +\d+ %, \d+ (s|min) left")
            process.send_signal(stop)
            read_until(rb"\r\033\[Kwattyear: error: cancelled")
            assert process.wait(PATIENCE_S) == -stop
        finally:
            process.kill()
            os.close(terminal)
        assert process.stdout.read() == b""
    assert names_in(tmp_path) == set()
