"""Every command that writes, when it is killed, fills the disk, or may not write."""

import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from support.program import PROGRAM, WITH_PACKAGE, execute
from support.stored import copy_stored

PLANT = "campus --set jobs=null --set period.end=2018-01-01T01:00"
OVER = "--out out/result --force"
WRITERS = {
    "run": f"run {PLANT} --series-csv --jobs-csv --meters-csv --workbook {OVER}",
    "run-new": "run site.yaml --out out/new/run",
    "init": "init --out out/site.yaml",
    "init-workbook": "init workbook --out out/workbook",
    "report": "report out/result",
    "compare": f"compare result result {OVER}",
    "export": "export out/result",
    "export-utility": "export out/result --utility",
    "calibrate": f"calibrate logged.yaml --meter meter.csv --fit-until 2018-01-01T07:00 {OVER}",
    "trace-import": "trace import steps.csv --name more --out out/library.h5",
    "trace-export": "trace export library.h5 steps --out out/steps.csv",
    "merge": "sweep --merge out/sweep",
    "size": f"size site.yaml --max fleet.own.nodes --limit it.peak_kw<=7 --between 4:5 --demand fixed {OVER}",
    "bill": f"bill result --tariff tariff.yaml {OVER}",
    "workbook": f"workbook workbook {OVER}",
    "meters-plan": f"meters plan {PLANT} --out out/meters.yaml",
    "meters-check": f"meters check meters.yaml {OVER}",
    "estimate": f"estimate peak --from result {OVER}",
}
# Permissions bind root too, once it lacks this capability.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


def with_inputs(folder):
    """The stored site, and the inputs of the commands that came after it."""
    (folder / "log.csv").write_text("submit,runtime,nodes\n3600,7200,2\n")
    (folder / "meter.csv").write_text(
        "time,kw\n" + "".join(f"2018-01-01T0{h}:00,{1 + (0 < h < 3)}\n" for h in range(8))
    )
    (folder / "logged.yaml").write_text(
        "period: {end: 2018-01-01T08:00}\njobs: {log: log.csv}\n"
        "fleet: {cpu: {nodes: 4, cores: 8, rated_w: 900, idle_w: 200, busy_w: 600}}\n"
        "uncertain: [{key: fleet.cpu.busy_w, low: 500, high: 700}]\n"
    )
    return copy_stored(folder)


def lay_out(site):
    """Fills `out` with older results, and returns it."""
    out = site / "out"
    shutil.rmtree(out, ignore_errors=True)
    for name in ("result", "sweep"):
        shutil.copytree(site / name, out / name)
    shutil.copy(site / "library.h5", out)
    return out


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def in_sight(files):
    return {name: data for name, data in files.items() if data is not False and ".wattyear-" not in name}


def kill_once_it_writes(words, site, delay_s):
    def has_staged():
        return any(next(site.glob(f"out/{folder}.wattyear-staging-*/*"), None) for folder in ("", "result/", "sweep/"))

    with subprocess.Popen(words, cwd=site, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not has_staged():
            time.sleep(0.001)
        time.sleep(delay_s)
        process.kill()


@pytest.mark.parametrize("name", WRITERS)
def test_what_a_command_writes_is_whole_or_absent_and_older_files_stay(tmp_path, name):
    site, words = with_inputs(tmp_path), [PROGRAM, *WRITERS[name].split()]
    out = lay_out(site)
    before = contents(out)
    execute(*words, cwd=site)
    after = in_sight(contents(out))
    largest = max(len(data) for name, data in after.items() if data != before.get(name))

    lay_out(site)
    for room in (100, largest - 1):
        complaint = execute("prlimit", f"--fsize={room}", *words, cwd=site, status=1).stderr.splitlines()[-1]
        assert "make room" in complaint
        assert "staging" not in complaint
        assert contents(out) == before

    execute("chmod", "-R", "a-w", out, cwd=site)
    assert "cannot write there (Permission denied)" in execute(*AS_A_USER, *words, cwd=site, status=1).stderr
    execute("chmod", "-R", "u+w", out, cwd=site)
    assert contents(out) == before

    # Wherever the signal lands, this must hold. test_folder_faults.c tries each instant of the commit.
    kill_once_it_writes(words, site, random.Random(name).uniform(0, 0.005))
    left, older = in_sight(contents(out)).items(), in_sight(before).items()
    is_between_results = OVER in WRITERS[name] and not (out / "result/summary.json").exists()
    assert left == after.items() or (left <= older | after.items() and (older <= left or is_between_results))


def test_a_sweep_that_cannot_begin_keeps_the_one_that_it_was_to_replace(tmp_path):
    out = lay_out(copy_stored(tmp_path))
    before = contents(out)
    words = [PROGRAM, "sweep", "site.yaml", "--out", "out/sweep", "--force"]
    execute("prlimit", "--fsize=100", *words, cwd=tmp_path, status=1)
    execute("chmod", "-R", "a-w", out, cwd=tmp_path)
    execute(*AS_A_USER, *words, cwd=tmp_path, status=1)
    execute("chmod", "-R", "u+w", out, cwd=tmp_path)
    assert contents(out) == before


def test_a_study_of_uncertainty_has_no_result_until_it_is_whole_and_carries_on_after_any_fault(tmp_path):
    site, words = with_inputs(tmp_path), [PROGRAM, "uncertainty", "logged.yaml", "--runs", "6", "--out", "out/result"]
    out = site / "out"
    execute(*words, cwd=site)
    whole = in_sight(contents(out))
    shutil.rmtree(out / "result")

    out.chmod(0o555)
    assert "Permission denied" in execute(*AS_A_USER, *words, cwd=site, status=1).stderr
    out.chmod(0o755)
    for room in (100, max(map(len, whole.values())) - 1):
        assert "make room" in execute("prlimit", f"--fsize={room}", *words, cwd=site, status=1).stderr
        assert not (out / "result/summary.json").exists()
    kill_once_it_writes(words, site, 0)
    assert in_sight(contents(out)) == whole or not (out / "result/summary.json").exists()
    execute(*words, cwd=site)
    assert in_sight(contents(out)) == whole


def test_python_writes_a_result_whole_or_leaves_the_older_one(tmp_path):
    out = lay_out(copy_stored(tmp_path))
    before = contents(out)
    script = """
import pathlib, resource, warnings, wattyear
warnings.simplefilter("ignore")
result = wattyear.run("site.yaml", jobs=True)
def write():
    try:
        result.write("out/result", force=True)
    except wattyear.Error as error:
        print(error)
pathlib.Path("out/result").chmod(0o555)
write()
pathlib.Path("out/result").chmod(0o755)
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
write()
"""
    said = execute(*AS_A_USER, sys.executable, "-c", script, cwd=tmp_path, env=WITH_PACKAGE).stdout
    assert "Permission denied" in said
    assert "make room" in said
    assert contents(out) == before


@pytest.mark.parametrize("words", ["run --help", "trace export library.h5 steps", "run site.yaml --json"])
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_is_lost_is_a_failure(tmp_path, words, redirection):
    done = execute("sh", "-c", f'"$0" {words} {redirection}', PROGRAM, cwd=copy_stored(tmp_path), status=1)
    assert "cannot write to standard output" in done.stderr


def test_a_workbook_is_added_to_a_folder_whole_or_not_at_all(wattyear, tmp_path):
    (tmp_path / "pue.csv").symlink_to("nowhere")
    assert "pue.csv is there already" in wattyear("init", "workbook", "--out", ".", status=2).stderr
    assert os.listdir(tmp_path) == ["pue.csv"]
    (tmp_path / "pue.csv").rename(tmp_path / "mine")
    wattyear("init", "workbook", "--out", ".")
    assert len(os.listdir(tmp_path)) == 7
