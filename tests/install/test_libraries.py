"""A build on a machine that lacks libraries."""

import re

from support.program import ROOT, execute


def test_missing_libraries_get_one_message_with_the_command_that_installs_them(tmp_path):
    said = execute(
        "cmake",
        "-S",
        ROOT,
        "-B",
        ".",
        "-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON",
        env={"PKG_CONFIG_LIBDIR": tmp_path, "PKG_CONFIG_PATH": None, "CMAKE_PREFIX_PATH": None},
        cwd=tmp_path,
        status=1,
    ).stderr
    assert said.count("CMake Error") == 1
    assert "HDF5, glib-2.0>=2.68, gsl" in " ".join(said.split())
    assert re.search(r"sudo apt install .*libgsl-dev libhdf5-dev", said)
