"""How scripts/run gets its packages and passes its arguments, on a pretend machine whose tools only keep a log."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.program import ROOT, execute

REAL_TOOLS = "awk bash cat chmod dirname env flock grep mkdir nproc readlink rm sed tee"
TOOLS = {
    "dpkg-query": 'for name in "${@:4}"; do [[ " $MISSING " == *" $name "* ]] || echo "installed $name"; done',
    "id": "echo users",
    "sudo": '[[ $1 == -n ]] || exec "$@"',
    "apt-get": 'echo "apt-get $*" >>"$LOG"; echo Unpacking; exit "${APT_STATUS-0}"',
    "conda": 'echo "conda $*" >>"$LOG"; echo Solving; mkdir -p "$4"; exit "${CONDA_STATUS-0}"',
    "cmake": r"""
        [[ -z $BROKEN ]] || { echo "Could NOT find HDF5"; exit 1; }
        [[ $1 == --build ]] && exit
        echo "cmake $*" >>"$LOG"; echo Configuring; : >"$4/cmake_install.cmake"
        printf '#!/bin/sh\nprintf "%%s\\n" "$PWD" "$@"' >"$4/wattyear"; chmod +x "$4/wattyear"
    """,
}


@dataclass
class Machine:
    folder: Path

    def lacks(self, *tools):
        for tool in tools:
            (self.folder / "bin" / tool).unlink()

    def run(self, *args, status=0, **variables):
        unset = dict.fromkeys(["WATTYEAR_SETUP", "MAMBA_EXE", "CONDA_EXE"])
        environment = unset | {"PATH": self.folder / "bin", "LOG": self.folder / "log"} | variables
        return execute(self.folder / "my clone/scripts/run", *args, cwd=self.folder, status=status, env=environment)

    def calls(self, tool):
        return [line for line in (self.folder / "log").read_text().splitlines() if line.startswith(tool)]


@pytest.fixture
def machine(tmp_path):
    for folder in ["scripts", "cli/commands"]:
        shutil.copytree(ROOT / folder, tmp_path / "my clone" / folder)
    shutil.copy(ROOT / "environment.yml", tmp_path / "my clone")
    (tmp_path / "log").touch()
    (tmp_path / "bin").mkdir()
    for name in REAL_TOOLS.split():
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    for name, text in TOOLS.items():
        (tmp_path / "bin" / name).write_text(f"#!/usr/bin/env bash\n{text}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ([], ["run"]),
        (["--json"], ["run", "--json"]),
        (["my site.yaml", "--set", "a=[1, 2]"], ["run", "my site.yaml", "--set", "a=[1, 2]"]),
        (["check", "site.yaml"], ["check", "site.yaml"]),
        (["--version"], ["--version"]),
    ],
)
def test_run_is_implied_and_the_working_directory_is_kept(machine, given, passed):
    assert machine.run(*given).stdout.splitlines() == [str(machine.folder), *passed]


def test_a_second_run_is_silent_and_does_not_configure(machine):
    machine.run()
    assert machine.run().stderr == ""
    assert len(machine.calls("cmake")) == 1
    assert machine.calls("apt-get") == machine.calls("conda") == []


def test_only_missing_packages_are_named_and_installed(machine):
    done = machine.run(MISSING="libgsl-dev tzdata chromium")
    assert "Installing Debian packages: libgsl-dev tzdata\n" in done.stderr
    assert machine.calls("apt-get")[-1].endswith("--no-install-recommends libgsl-dev tzdata")
    assert done.stdout == f"{machine.folder}\nrun\n"


def test_without_apt_conda_forge_provides_the_packages_once(machine):
    machine.lacks("apt-get", "dpkg-query")
    assert machine.run().stdout == f"{machine.folder}\nrun\n"
    assert machine.run().stderr == ""
    (call,) = machine.calls("conda")
    assert "--override-channels --channel conda-forge c-compiler " in call


def test_a_package_added_later_renews_the_conda_environment_and_its_build(machine):
    machine.run(WATTYEAR_SETUP="conda")
    with (machine.folder / "my clone/environment.yml").open("a") as file:
        file.write("  - zlib\n")
    machine.run()
    first, second = machine.calls("conda")
    assert second == f"{first} zlib"
    assert len(machine.calls("cmake")) == 2


def test_a_failure_of_conda_is_shown_and_the_next_run_tries_again(machine):
    assert "Solving" in machine.run(WATTYEAR_SETUP="conda", CONDA_STATUS=1, status=1).stderr
    assert "Solving" not in machine.run(WATTYEAR_SETUP="conda").stderr
    assert len(machine.calls("conda")) == 2


def test_packages_that_cannot_be_installed_are_named(machine):
    machine.lacks("conda")
    done = machine.run(MISSING="libhdf5-dev", APT_STATUS=100, BROKEN=1, status=1)
    assert "Could NOT find HDF5" in done.stderr
    assert "could not be installed: libhdf5-dev\n" in done.stderr
    assert done.stdout == ""


def test_libraries_from_elsewhere_need_no_installer(machine):
    machine.lacks("apt-get", "dpkg-query", "conda")
    assert machine.run().stderr == ""
