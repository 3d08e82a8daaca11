"""scripts/fetch-traces against a server of our own on loopback, and scripts/record-trace with a stand-in nvidia-smi."""

import hashlib
import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.program import PROGRAM, ROOT, execute
from support.recordings import info, listing, nvml_log, rapl_log, training_logs, write_zip


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, asked = self.server.body, self.headers["Range"]
        start = int(asked.removeprefix("bytes=").rstrip("-")) if asked and self.server.resumes else 0
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(body[start : self.server.stop])


@pytest.fixture
def server(tmp_path_factory):
    members = training_logs("stable_diffusion", 1, 5, nvml_log([100] * 9), rapl_log([49] * 9))
    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.body = write_zip(tmp_path_factory.mktemp("served") / "d.zip", members).read_bytes()
        own.starts, own.stop, own.resumes = [], None, True
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield own
        own.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    def run(status=0, sha256=None):
        url, sha256 = f"http://127.0.0.1:{server.server_port}/d.zip", sha256 or hashlib.sha256(server.body).hexdigest()
        command = [ROOT / "scripts/fetch-traces", "--url", url, f"--sha256={sha256}"]
        return execute(*command, cwd=tmp_path, status=status, env={"WATTYEAR": PROGRAM, "no_proxy": "127.0.0.1"})

    return run


def test_the_archive_is_downloaded_once_and_imported(wattyear, server, fetch):
    fetch()
    fetch()
    assert server.starts == [0]
    assert listing(wattyear, "nlr.h5")["stable_diffusion_1n_5"]["mean_w"] == 500


@pytest.mark.parametrize(("resumes", "starts"), [(True, [0, 300]), (False, [0, 0, 0])])
def test_a_broken_download_resumes_or_starts_again(wattyear, server, fetch, resumes, starts):
    server.stop, server.resumes = 300, resumes
    assert "run this again to resume" in fetch(status=1).stderr
    server.stop = None
    fetch()
    assert server.starts == starts
    assert len(listing(wattyear, "nlr.h5")) == 1


def test_a_wrong_checksum_imports_nothing(tmp_path, fetch):
    assert "does not have the SHA-256" in fetch(status=1, sha256="0" * 64).stderr
    assert os.listdir(tmp_path) == []


def test_another_file_of_the_archives_name_is_left_alone(tmp_path, fetch):
    (tmp_path / "dataset.zip").write_text("mine")
    assert "there already" in fetch(status=2).stderr
    assert (tmp_path / "dataset.zip").read_text() == "mine"


# Two GPUs, for which it prints three rounds at once and then waits. NO_INSTANT makes it an older driver or GPU.
NVIDIA_SMI = r"""#!/usr/bin/env bash
[[ $* != *instant* || $NO_INSTANT != driver ]] || { echo 'Field is not a valid field to query.'; exit 2; }
[[ $* != *instant* || $NO_INSTANT != gpu ]] || { echo '[N/A]'; exit; }
[[ $* == *--loop-ms=100* ]] || { echo 70.00; exit; }
echo $$ >sampler.pid
[[ $* =~ timestamp,index,([a-z.]+) ]]
printf '%s\n' "timestamp, index, ${BASH_REMATCH[1]} [W]" "2025/01/01 00:00:00."{0,1,2}"00, "{0,1}", 250.00" | cat
exec sleep 600
"""
RECORD = ROOT / "scripts/record-trace"


@pytest.fixture
def with_gpus(tmp_path):
    (tmp_path / "nvidia-smi").write_text(NVIDIA_SMI)
    (tmp_path / "nvidia-smi").chmod(0o755)
    return {"PATH": f"{tmp_path}:{os.environ['PATH']}"}


def assert_sampler_has_ended(folder):
    with pytest.raises(ProcessLookupError):
        os.kill(int((folder / "sampler.pid").read_text()), 0)


@pytest.mark.parametrize(("lacking", "means"), [("", "no"), ("driver", "yes"), ("gpu", "yes")])
def test_a_command_is_recorded_and_its_status_passed_on(wattyear, tmp_path, with_gpus, lacking, means):
    command = [RECORD, "--out", "g.csv", "--", "sh", "-c", 'echo "$1"; exit 7', "-", "a  b"]
    done = execute(*command, cwd=tmp_path, status=7, env=with_gpus | {"NO_INSTANT": lacking})
    assert done.stdout == "a  b\n"
    assert ("one-second means" in done.stderr) == bool(lacking)
    found = info(wattyear, "g.csv")
    assert (found["gpus"], found["mean_w"], found["one_second_means"]) == (2, 500, means)
    assert (tmp_path / "g.csv").read_text().startswith("timestamp [UTC], index")
    assert_sampler_has_ended(tmp_path)


@pytest.mark.parametrize(("send", "stop"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)])
def test_the_command_keeps_its_input_and_hears_signals(tmp_path, with_gpus, send, stop):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = os.environ | with_gpus
    with subprocess.Popen(
        [RECORD, "--", "cat"], cwd=tmp_path, env=env, start_new_session=True, bufsize=0, **pipes
    ) as job:
        job.stdin.write(b"hello\n")
        assert job.stdout.readline() == b"hello\n"
        send(job.pid, stop)
        assert job.wait(60) == 128 + stop
    assert_sampler_has_ended(tmp_path)


def test_an_earlier_recording_is_never_replaced(tmp_path, with_gpus):
    (tmp_path / "g.csv").write_text("mine")
    done = execute(RECORD, "--out", "g.csv", "--", "touch", "ran", cwd=tmp_path, status=2, env=with_gpus)
    assert "there already" in done.stderr
    assert ((tmp_path / "g.csv").read_text(), (tmp_path / "ran").exists()) == ("mine", False)
