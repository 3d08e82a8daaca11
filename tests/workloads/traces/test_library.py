"""Libraries keep traces whole, and are never left half written."""

import hashlib
import io
import json
import os
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

from support.program import PROGRAM
from support.recordings import info, joules, listing, nvml_log, rapl_log, training_logs, write_zip

STEPS = "time_s,total_W,gpu_W\n0,1000,700\n1,3000,2800\n2,2000,1400\n"
HOUR = ["--set", "period.end=2018-01-01 01:00"]


def exported(wattyear, *args):
    return np.genfromtxt(io.StringIO(wattyear("trace", "export", *args).stdout), delimiter=",", names=True)


@pytest.fixture
def library(wattyear, write, tmp_path):
    flags = ["--gpus", 4, "--gpu-tdp-w", 700, "--loop", "1,3", "--boundary", "gpu+cpu"]
    wattyear("trace", "import", write("steps.csv", STEPS), *flags, "--name", "steps", "--out", "lib.h5")
    return tmp_path / "lib.h5"


def check_steps(wattyear, library):
    row = listing(wattyear, library)["steps"]
    assert [row[key] for key in ("origin", "boundary", "nodes", "gpus")] == ["measured", "gpu+cpu", 1, 4]
    assert [row[key] for key in ("duration_s", "mean_w", "peak_w", "loop_from_s", "loop_to_s")] == [3, 2000, 3000, 1, 3]
    rows = exported(wattyear, library, "steps")
    assert rows["time_s"].tolist() == [tick / 10 for tick in range(30)]
    assert rows["power_w"].tolist() == np.repeat([1000, 3000, 2000], 10).tolist()
    assert rows["gpu_power_w"].tolist() == np.repeat([700, 2800, 1400], 10).tolist()


def test_a_trace_comes_back_as_it_went_in(wattyear, library):
    check_steps(wattyear, library)


def test_h5py_reads_the_samples_and_the_checksum_of_their_file(library):
    with h5py.File(library) as file:
        assert file["traces/steps/power_w"][:].sum() == 60000
        (record,) = json.loads(file["index"][()])["traces"]
    assert record["files"][0]["sha256"] == hashlib.sha256(STEPS.encode()).hexdigest()


def test_a_scenario_uses_a_trace_of_the_library_with_its_loop(simulate, library):
    job = "jobs={list: [{submit: 0s, nodes: 1, runtime: 13s, trace: steps}]}"
    fleet = ["--set", "fleet.h100.nodes=1", "--set", "fleet.h100.idle_w=0"]
    run = simulate("--set", "trace_library=lib.h5", "--set", job, *fleet, *HOUR)
    assert run["it.energy_mwh"] * 3.6e9 == pytest.approx(6000 + 10 * 2500)
    (source,) = (source for source in run["provenance.inputs"] if source["name"] == "trace_library")
    assert (source["sha256"], source["origin"]) == (hashlib.sha256(library.read_bytes()).hexdigest(), "measured")


def test_an_unknown_name_gets_the_librarys_as_a_hint(wattyear, library):
    done = wattyear("check", "--set", "trace_library=lib.h5", "--set", "jobs.mix={step: 1}", status=2)
    assert 'did you mean "steps"' in done.stderr
    assert 'did you mean "steps"' in wattyear("trace", "export", library, "step", status=2).stderr


def test_importing_adds_and_replaces_only_with_force(wattyear, write, library):
    other = ["trace", "import", write("g.log", nvml_log([100] * 10)), "--out", library, "--name"]
    wattyear(*other, "other")
    check_steps(wattyear, library)
    before = library.read_bytes()
    assert "--force" in wattyear(*other, "steps", status=2).stderr
    assert library.read_bytes() == before
    wattyear(*other, "steps", "--force")
    assert {name: row["mean_w"] for name, row in listing(wattyear, library).items()} == {"other": 400, "steps": 400}


def test_imports_side_by_side_all_arrive(wattyear, tmp_path, library):
    command = [PROGRAM, "trace", "import", "steps.csv", "--out", library, "--name"]
    jobs = [subprocess.Popen([*command, name], cwd=tmp_path, stdout=subprocess.DEVNULL) for name in "abcd"]
    assert [job.wait() for job in jobs] == [0] * 4
    assert sorted(listing(wattyear, library)) == ["a", "b", "c", "d", "steps"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_import_leaves_the_library_as_it_was(wattyear, tmp_path, library, stop):
    before = library.read_bytes()
    # A day of ticks for each run takes long to write, from logs that take no time to make.
    logs = nvml_log([100] * 3, gap_s=28800), rapl_log([50] * 3, gap_s=28800)
    write_zip(tmp_path / "d.zip", {k: v for job in range(8) for k, v in training_logs("f", 1, job, *logs).items()})
    job = subprocess.Popen([PROGRAM, "trace", "import", "d.zip", "--out", library], cwd=tmp_path)
    while job.poll() is None and not list(tmp_path.glob(".*/lib.h5")):
        time.sleep(0.001)
    job.send_signal(stop)
    assert job.wait() == -stop
    assert library.read_bytes() == before
    wattyear("trace", "import", "steps.csv", "--name", "again", "--out", library)
    assert sorted(os.listdir(tmp_path)) == ["d.zip", "lib.h5", "steps.csv"]


def test_a_full_disk_leaves_the_library_as_it_was(write, tmp_path, library):
    before = library.read_bytes()
    long = write("long.csv", "time,watts\n0,1\n3600,1\n")
    command = [
        "bash",
        "-c",
        'ulimit -f 100; exec "$@"',
        "-",
        PROGRAM,
        "trace",
        "import",
        long,
        "--name",
        "x",
        "-o",
        library,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "cannot write" in done.stderr) == (1, True)
    assert library.read_bytes() == before


def test_a_file_that_is_no_library_is_never_replaced(wattyear, tmp_path, library):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["x"] = 1
    for name, cause in (("steps.csv", "not one that wattyear wrote"), ("other.h5", "not a trace library")):
        before = (tmp_path / name).read_bytes()
        assert cause in wattyear("trace", "import", "steps.csv", "--name", "x", "-o", name, "--force", status=2).stderr
        assert (tmp_path / name).read_bytes() == before


def test_a_newer_format_is_refused_by_its_number(wattyear, library):
    with h5py.File(library, "r+") as file:
        file.attrs["wattyear_trace_library_format"] = 7
    assert "has format 7" in wattyear("trace", "list", library, status=2).stderr


@pytest.mark.parametrize("harm", ["cut", "index", "sample"])
def test_a_damaged_library_gets_one_message(wattyear, library, harm):
    whole = library.read_bytes()
    old, new = (b'"nodes":1', b'"nodes":2') if harm == "index" else (np.float64(3000).tobytes(), bytes(8))
    library.write_bytes(whole[: len(whole) // 2] if harm == "cut" else whole.replace(old, new, 1))
    (line,) = wattyear("trace", "export", library, "steps", status=2).stderr.splitlines()
    assert "the file is damaged" in line


def test_an_exported_profile_reads_back_with_its_published_figures(wattyear):
    done = wattyear("trace", "export", "llama2_70b_lora_16n", "--out", "p.csv")
    assert "this is the first, llama2_70b_lora_16n_10742842" in done.stderr
    found = info(wattyear, "p.csv", "--gpus", 64, "--gpu-tdp-w", 700)
    assert found["duration_s"] == 2074.6
    assert joules(found) == pytest.approx(16 * 2389.9 * 2074.6, rel=0.005)
    assert found["gpu_duty_factor"] == pytest.approx(533.3 / 700, rel=0.005)
    assert "there already" in wattyear("trace", "export", "stable_diffusion_16n", "--out", "p.csv", status=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "choose from info, import, list, export"),
        (["inof"], 'did you mean "info"'),
        (["import", "steps.csv", "--out", "new.h5"], "--name"),
        (["import", "steps.csv", "--out", "new.h5", "--name", "a/b"], "--name"),
        (["import", "steps.csv", "--name", "a"], "--out"),
        (["import", "steps.csv", "--name", "a", "--out", "no/new.h5"], "no: cannot write there"),
        (["info", "lib.h5"], "`wattyear trace list` reads a library"),
        (["export", "steps"], "give the library"),
    ],
)
def test_a_mistaken_command_says_the_way_out_and_writes_nothing(wattyear, tmp_path, library, words, cause):
    assert cause in wattyear("trace", *words, status=2).stderr
    assert sorted(os.listdir(tmp_path)) == ["lib.h5", "steps.csv"]
