"""What goes to sbatch and what comes back, with a stand-in that prints as sbatch.c does."""

import json
import os

from support.program import execute

SBATCH = """#!/bin/sh
echo 'sbatch: your time limit was lowered' >&2
case " $* " in *' --quiet '* | *' -Q '*) ;; *) echo 41 ;; esac
"""


def test_a_shard_uses_the_cores_that_it_asks_for(sweep, tmp_path):
    sweep("--seeds", 2, "--slurm", 1, "--threads", 2, "--dry-run")
    done = execute("sh", "out/sweep.sbatch", cwd=tmp_path, env={"SLURM_ARRAY_TASK_ID": 1, "OMP_NUM_THREADS": 1})
    assert "on 2 threads" in done.stderr


def test_quiet_does_not_hide_the_id_and_the_sites_notes_are_shown(sweep, tmp_path):
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    done = sweep(
        "--slurm", 1, "--sbatch=--quiet -Q --time=9", "--json", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    )
    assert json.loads(done.stdout)["sweep"]["merge_job"] == "41"
    assert done.stderr.count("your time limit was lowered") == 2
