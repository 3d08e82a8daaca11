"""The package is imported from python/, and loads the library that was built beside the program."""

import os

import pytest

from support.program import WITH_PACKAGE

os.environ.setdefault("WATTYEAR_LIBRARY", str(WITH_PACKAGE["WATTYEAR_LIBRARY"]))


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
