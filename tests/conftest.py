"""Fixtures for the tests that drive the program. WATTYEAR names it; the default is build/wattyear."""

import gc
import itertools
import os
import signal
import tempfile
from functools import partial
from pathlib import Path

import pytest

from support.program import PROGRAM, execute, simulate_into

# A shell's background jobs ignore SIGINT, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection():
    gc.disable()  # importing and collecting make many objects and little garbage


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture
def tmp_path(tmp_path_factory):
    """A new folder. pytest's own fixture lists all earlier ones to number it, which takes quadratic time."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture
def wattyear(tmp_path):
    """`wattyear(*args, status=0, env=None)` runs the program in tmp_path and returns the CompletedProcess."""
    return partial(execute, PROGRAM, cwd=tmp_path)


@pytest.fixture
def simulate(tmp_path):
    """`simulate(*args)` runs `wattyear run ARGS` in tmp_path, into a new folder, and returns a Run."""
    folders = (tmp_path / f"run-{number}" for number in itertools.count(1))
    return lambda *args, env=None: simulate_into(next(folders), *args, env=env)


@pytest.fixture(scope="session")
def reference():
    """`reference(name)` is the path of a file under WATTYEAR_REFERENCE_DATA. Without it the test is skipped."""

    def find(name):
        folder = os.environ.get("WATTYEAR_REFERENCE_DATA")
        if not folder or not Path(folder, name).exists():
            pytest.skip(f"{name} is not under WATTYEAR_REFERENCE_DATA")
        return Path(folder, name).resolve()

    return find


def forbid_skipping_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI runs every test, but this one did not run: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    forbid_skipping_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    forbid_skipping_in_ci((yield).get_result())
