"""An installation: the one under WATTYEAR_PREFIX, or else what `cmake --install` makes of the build."""

import json
import os
import re
import shlex
import shutil
from functools import partial
from pathlib import Path

import pytest

from support.program import PROGRAM, ROOT, execute


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if "WATTYEAR_PREFIX" in os.environ:
        return Path(os.environ["WATTYEAR_PREFIX"])
    folder = tmp_path_factory.mktemp("installed")
    execute("cmake", "--install", PROGRAM.parent, "--prefix", folder / "first", cwd=folder)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def library(prefix):
    return next(prefix.glob("lib*/libwattyear.so"))


@pytest.fixture
def shell(tmp_path):
    return partial(execute, cwd=tmp_path)


def test_the_program_simulates_the_published_year_from_any_folder(prefix, shell):
    summary = json.loads(shell(prefix / "bin/wattyear", "run", "--json").stdout)
    # The published mean at 80 % utilization is 5.91 MW, which the model meets within 1.5 %.
    assert summary["it"]["mean_kw"] == pytest.approx(5910, rel=0.015)


def test_the_library_exports_exactly_what_its_header_declares(prefix, library, shell):
    declared = re.findall(r"^WATTYEAR_API [^(]*\b(\w+)\(", (prefix / "include/wattyear.h").read_text(), re.MULTILINE)
    exported = [line.split()[-1] for line in shell("nm", "--dynamic", "--defined-only", library).stdout.splitlines()]
    assert "wattyear_run" in declared
    assert sorted(exported) == sorted(declared)


def test_the_library_has_a_soname(library, shell):
    assert "[libwattyear.so.0]" in shell("readelf", "--dynamic", library).stdout


def build_with_pkg_config(shell, _prefix, library):
    found = shell("pkg-config", "--cflags", "--libs", "wattyear", env={"PKG_CONFIG_PATH": library.parent / "pkgconfig"})
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    linking = [*shlex.split(found.stdout), f"-Wl,-rpath,{library.parent}"]
    shell("cc", *strict, ROOT / "examples/peak.c", *linking, "-o", "peak")


def build_with_cmake(shell, prefix, _library):
    shell("cmake", "-S", prefix / "share/doc/wattyear/examples", "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", ".")


@pytest.mark.parametrize("build", [build_with_pkg_config, build_with_cmake])
def test_the_example_links_and_agrees_with_the_program(build, prefix, library, shell):
    build(shell, prefix, library)
    done = shell(prefix / "bin/wattyear", "run", "--json", "--set", "period.end=2018-01-03")
    it = json.loads(done.stdout)["it"]
    expected = f"{it['peak_kw']:.1f} kW at the peak, {it['energy_mwh']:.1f} MWh in all\n"
    assert shell("./peak", "colocation", "period.end", "2018-01-03").stdout == expected
    assert "looks like a percentage" in shell("./peak", "colocation", "jobs.utilization", "80", status=2).stderr


@pytest.mark.skipif(not shutil.which("man"), reason="needs man")
def test_the_man_page_has_every_word_of_every_commands_help(prefix, shell):
    path = prefix / "share/man/man1/wattyear.1"
    page = shell("man", "--warnings", "--local-file", path, env={"LC_ALL": "C.UTF-8", "MANWIDTH": 200})
    assert page.stderr == ""
    sections = dict(
        re.findall(r"^   wattyear ([a-z-]+(?: [a-z]+)?)(.*?)(?=^ {0,3}\S)", page.stdout, re.MULTILINE | re.DOTALL)
    )
    commands = [file.stem.replace("_", "-") for file in ROOT.glob("cli/commands/*.c")]
    nested = ["trace info", "trace import", "trace list", "trace export", "meters plan", "meters check"]
    assert sorted(sections) == sorted(commands + nested)
    for command, section in sections.items():
        text = shell(prefix / "bin/wattyear", *command.split(), "--help", env={"LC_ALL": "C.UTF-8"}).stdout
        words = set(re.findall(r"[\w-]+", text.partition("Application Options:")[2]))
        assert "--json" in words
        assert words <= set(re.findall(r"[\w-]+", section))
