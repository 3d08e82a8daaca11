"""A sweep's folder: interruptions, changed inputs, shards, and the user's own files."""

import json
import shutil
import signal
import subprocess
import time

import pytest

from support.program import PATIENCE_S, PROGRAM, execute
from support.sweeps import CURVE, SITE, TRACE, records, rows, tables, write_site


def start(*args, cwd):
    words = [str(word) for word in (PROGRAM, "sweep", *args)]
    return subprocess.Popen(words, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_the_same_command_carries_on(sweep, wattyear, tmp_path, number):
    """Wherever the signal lands, the outcome must be the same."""
    longer = (*CURVE, "--set", "period.end=2018-03-01", "--threads", 1)
    process = start("site.yaml", *longer, "--out", "out", cwd=tmp_path)
    while not records(tmp_path / "out") and process.poll() is None:
        time.sleep(0.001)
    process.send_signal(number)
    assert process.wait(PATIENCE_S) in (0, -number)
    kept = records(tmp_path / "out")
    assert f"{9 - len(kept)} of 9 runs to do" in sweep(*longer).stderr
    assert kept.items() <= records(tmp_path / "out").items()
    wattyear("sweep", "site.yaml", *longer, "--out", "whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")
    assert not list((tmp_path / "out").glob(".wattyear-staging*"))


@pytest.mark.parametrize(("most_kb", "has_plan", "runs_kept"), [(0, False, 0), (3, True, 0), (12, True, 9)])
def test_after_a_full_disk_the_same_command_carries_on(sweep, tmp_path, curve_tables, most_kb, has_plan, runs_kept):
    limited = ("bash", "-c", f'ulimit -f {most_kb} && exec "$@"', "-", PROGRAM)
    done = execute(*limited, "sweep", "site.yaml", *CURVE, "--out", "out", cwd=tmp_path, status=1)
    assert "make room" in done.stderr
    assert ((tmp_path / "out/sweep.json").exists(), len(records(tmp_path / "out"))) == (has_plan, runs_kept)
    assert not (tmp_path / "out/runs.csv").exists()
    sweep(*CURVE)
    assert tables(tmp_path / "out") == curve_tables


def test_damaged_and_misplaced_records_are_done_again(sweep, tmp_path, curve_tables):
    sweep(*CURVE)
    runs = tmp_path / "out/runs"
    (runs / "point-1-seed-2.json").write_text("")
    (runs / "point-2-seed-1.json").write_bytes((runs / "point-2-seed-1.json").read_bytes()[:-9])
    shutil.copy(runs / "point-1-seed-1.json", runs / "point-3-seed-3.json")
    changed = runs / "point-3-seed-1.json"
    changed.write_text(changed.read_text().replace('"it.rated_kw", 14.08', '"it.rated_kw", 15.08'))
    assert "4 of 9 runs to do" in sweep(*CURVE).stderr
    assert tables(tmp_path / "out") == curve_tables


def test_a_changed_digit_in_the_plan_never_labels_a_point(sweep, wattyear, tmp_path):
    sweep(*CURVE)
    plan = tmp_path / "out/sweep.json"
    plan.write_text(plan.read_text().replace('"0.4"', '"0.5"'))
    assert "damaged" in wattyear("sweep", "--merge", "out", status=2).stderr


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({"flat.csv": TRACE.replace("4000", "4001")}, (), "flat.csv (traces.flat) has changed"),
        ({"site.yaml": SITE.replace("400}", "401}")}, (), "site.yaml (scenario) has changed"),
        ({}, ("--set", "fleet.h100.nodes=5"), "its scenario or its points differ"),
        ({}, ("--set", "seed=2"), "its scenario or its points differ"),
        ({}, ("--seeds", 4), "it has --seeds 3"),
    ],
)
def test_a_changed_sweep_is_never_mixed_in(sweep, tmp_path, files, arguments, message):
    sweep(*CURVE, "--shard", "1/2")
    before = records(tmp_path / "out")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert message in sweep(*CURVE, *arguments, status=2).stderr
    assert records(tmp_path / "out") == before


def test_force_replaces_a_sweep_but_no_file_of_the_users(sweep, tmp_path):
    sweep(*CURVE, "--keep-series")
    out = tmp_path / "out"
    own = [out / "notes.txt", out / "runs/notes.json", out / "runs/point-3-seed-1/plot.png"]
    for path in own:
        path.write_text("mine")
    sweep("--vary", "fleet.h100.nodes=2", "--force")
    assert [path.read_text() for path in own] == 3 * ["mine"]
    assert {path.name for path in (out / "runs").rglob("*")} == {
        "point-1-seed-1.json",
        "notes.json",
        "point-3-seed-1",
        "plot.png",
    }
    assert len(rows(out / "runs.csv")) == 1


@pytest.mark.parametrize("name", ["sweep.json", "runs", "runs.csv", "summary.csv", "report.html"])
def test_a_file_of_the_users_is_not_replaced_even_by_force(sweep, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    assert name in sweep(*CURVE, "--force", status=2).stderr
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [(name, "mine")]


def test_the_result_of_a_run_is_not_replaced_unasked(sweep, wattyear):
    wattyear("run", "site.yaml", "--out", "out")
    assert "--force" in sweep(*CURVE, status=2).stderr
    sweep(*CURVE, "--force")
    wattyear("run", "site.yaml", "--out", "out", "--force")
    assert "another command" in sweep(*CURVE, status=2).stderr


def test_one_failed_run_does_not_lose_the_others(sweep, tmp_path, curve_tables):
    sweep(*CURVE, "--shard", "1/9")
    obstacle = tmp_path / "out/runs/point-2-seed-2"
    obstacle.write_text("mine")
    done = sweep(*CURVE, "--keep-series", status=1)
    assert "the run at jobs.utilization=0.4, seed 2 failed" in done.stderr
    table = rows(tmp_path / "out/runs.csv")
    assert [(bool(row["it.peak_kw"]), bool(row["error"])) for row in table] == [(i != 4, i == 4) for i in range(9)]
    assert [row["it.peak_kw.n"] for row in rows(tmp_path / "out/summary.csv")] == ["3", "2", "3"]
    obstacle.unlink()
    assert "1 of 9 runs to do" in sweep(*CURVE, "--keep-series").stderr
    assert tables(tmp_path / "out") == curve_tables


def test_shards_that_start_at_once_from_anywhere_make_one_sweep(wattyear, tmp_path, curve_tables):
    shards = []
    for number in range(1, 7):
        write_site(tmp_path / f"mount-{number}")
    for number in range(1, 7):
        arguments = ("site.yaml", *CURVE, "--shard", f"{number}/6", "--out", "../deep/out")
        shards.append(start(*arguments, cwd=tmp_path / f"mount-{number}"))
    assert [shard.wait(PATIENCE_S) for shard in shards] == 6 * [0]
    for number in range(1, 7):
        shutil.rmtree(tmp_path / f"mount-{number}")
    wattyear("sweep", "--merge", "deep/out")
    assert tables(tmp_path / "deep/out") == curve_tables


def test_a_merge_names_the_missing_runs(sweep, wattyear, tmp_path):
    counts = json.loads(sweep(*CURVE, "--shard", "1/2", "--json").stdout)["sweep"]
    assert (counts["runs"], counts["finished"]) == (5, 5)
    sweep(*CURVE, "--shard", "2/4")
    assert wattyear("sweep", "--merge", "out", status=1).stderr.splitlines()[1:] == [
        "  run 4: jobs.utilization=0.4, seed 1",
        "  run 8: jobs.utilization=0.6, seed 2",
    ]
    assert not (tmp_path / "out/runs.csv").exists()
    assert "no sweep.json" in wattyear("sweep", "--merge", ".", status=2).stderr


def test_without_out_a_new_folder_is_named(wattyear, tmp_path):
    write_site(tmp_path)
    done = wattyear("sweep", "site.yaml", "--seeds", 2)
    (folder,) = tmp_path.glob("wattyear-site-*")
    assert folder.name in done.stdout
    assert [row["seed"] for row in rows(folder / "runs.csv")] == ["1", "2"]


def test_a_newer_format_is_refused_by_name(sweep, wattyear, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/sweep.json").write_text('{"wattyear_sweep_format": 2}')
    assert "has format 2" in wattyear("sweep", "--merge", "out", status=2).stderr
    assert "has format 2" in sweep("--force", status=2).stderr


@pytest.mark.parametrize(
    ("allocation", "threads"),
    [
        ({}, 8),
        ({"SLURM_CPUS_ON_NODE": 6}, 6),
        ({"SLURM_CPUS_ON_NODE": 6, "SLURM_STEP_TASKS_PER_NODE": "3(x2)"}, 2),
        ({"SLURM_CPUS_ON_NODE": 6, "SLURM_CPUS_PER_TASK": 3}, 3),
    ],
)
def test_threads_follow_the_allocation(sweep, allocation, threads):
    outside = dict.fromkeys(["SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK", "SLURM_STEP_TASKS_PER_NODE"])
    assert f"on {threads} threads" in sweep(env=outside | {"OMP_NUM_THREADS": 8} | allocation).stderr


def test_a_dry_run_leaves_scripts_that_do_the_sweep(sweep, tmp_path, curve_tables):
    sweep(*CURVE, "--slurm", 2, "--dry-run", "--sbatch", "-p debug --time 5", env={"PATH": tmp_path})
    assert not records(tmp_path / "out")
    assert "#SBATCH -pdebug\n#SBATCH --time=5\n" in (tmp_path / "out/sweep.sbatch").read_text()
    for shard in (1, 2):
        execute("sh", tmp_path / "out/sweep.sbatch", cwd="/", env={"SLURM_ARRAY_TASK_ID": shard})
    execute("sh", tmp_path / "out/merge.sbatch", cwd="/")
    assert tables(tmp_path / "out") == curve_tables


def test_a_machine_without_slurm_says_so(sweep, tmp_path):
    assert "cannot start sbatch" in sweep("--slurm", 2, env={"PATH": tmp_path}, status=1).stderr
