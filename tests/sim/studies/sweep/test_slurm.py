"""Sweeps on a real Slurm, which `.ci/with-slurm scripts/test slurm` starts for them."""

import json
import os
import time

import pytest

from support.program import PATIENCE_S, PROGRAM, execute
from support.sweeps import CURVE, records, tables, write_site

pytestmark = pytest.mark.skipif(not os.environ.get("WATTYEAR_TEST_SLURM"), reason="run it under .ci/with-slurm")


def slurm(*command):
    return execute(*command, cwd="/").stdout


def submit(folder, *args, out="out"):
    done = execute(PROGRAM, "sweep", "site.yaml", *CURVE, *args, "--out", out, "--json", cwd=folder)
    return json.loads(done.stdout)["sweep"]


def wait_for(job):
    deadline = time.monotonic() + PATIENCE_S
    while job in slurm("squeue", "--noheader", "--format=%F").split():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize(("name", "logs"), [('it\'s 100%j "$(a)" `b`;#', 3), ("back\\slash %j", 1)])
def test_an_array_and_its_merge_make_the_tables_whatever_the_paths(tmp_path, curve_tables, name, logs):
    folder = tmp_path / name
    write_site(folder)
    (folder / "flat.csv").rename(folder / "it's $HOME.csv")
    jobs = submit(folder, "--set", "traces.flat.file=it's $HOME.csv", "--slurm", 2, "--threads", 2, out=name)
    wait_for(jobs["merge_job"])
    assert tables(folder / name) == curve_tables
    texts = [path.read_text() for path in (folder / name).glob("*.log")]
    assert len(texts) == logs
    assert "".join(texts).count("runs to do, on") == 2


def test_a_cancelled_shard_is_named_and_submitted_again(tmp_path, curve_tables):
    write_site(tmp_path)
    out = tmp_path / "out"
    jobs = submit(tmp_path, "--slurm", 3, "--sbatch=--hold")
    slurm("scancel", f"{jobs['array_job']}_2")
    slurm("scontrol", "release", f"{jobs['array_job']}_[1,3]", jobs["merge_job"])
    wait_for(jobs["merge_job"])
    complaint = (out / f"merge-{jobs['merge_job']}.log").read_text()
    assert "3 of 9 runs are missing" in complaint
    assert "jobs.utilization=0.6, seed 2" in complaint
    assert not (out / "runs.csv").exists()
    kept = records(out)

    again = submit(tmp_path, "--slurm", 3)
    wait_for(again["merge_job"])
    (log,) = out.glob(f"shard-{again['array_job']}-*.log")
    assert log.name.endswith("-2.log")
    assert "3 of 3 runs to do, on 1 thread\n" in log.read_text()  # of the node's four cores, it was given one
    assert kept.items() <= records(out).items()
    assert tables(out) == curve_tables


def test_options_reach_slurm_as_data_also_from_the_script(tmp_path):
    write_site(tmp_path)
    comment = 'it\'s "a" #b \\ $c'
    jobs = submit(tmp_path, "--slurm", 2, "--threads", 3, f"--sbatch=--comment={comment}", "--sbatch", "-t 7 --hold")
    by_hand = slurm("sbatch", "--parsable", "--array=2", tmp_path / "out/sweep.sbatch").strip()
    ids = [jobs["array_job"], jobs["merge_job"], by_hand]
    found = [slurm("squeue", "--noheader", "--format=%k|%l|%c", f"--jobs={job}").strip() for job in ids]
    slurm("scancel", *ids)
    assert found == [f"{comment}|7:00|{cores}" for cores in (3, 1, 3)]


def test_a_refusal_by_sbatch_is_passed_on(wattyear, tmp_path):
    write_site(tmp_path)
    done = wattyear("sweep", "site.yaml", "--slurm", 2, "--sbatch=--partition=nowhere", "--out", "out", status=1)
    assert "invalid partition" in done.stderr
