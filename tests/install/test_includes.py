"""The check of includes that CI runs."""

import runpy

import pytest

from support.program import ROOT

findings = runpy.run_path(ROOT / ".ci/includes.py")["findings"]


def check(tree, files):
    """The findings in a tree whose files each include GLib, and then the headers that `files` lists for them."""
    for path, headers in files.items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        names = [name if name[0] == "<" else f'"{name}"' for name in ["<glib.h>", *headers.split()]]
        (tree / path).write_text("".join(f"#include {name}\n" for name in names))
    return list(findings(tree))


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("core/a.c", "core/a.h"),
        ("workloads/a.c", "readers/table/b.h"),
        ("facility/plant/a.c", "workloads/traces/trace.h"),
        ("output/report/a.h", "core/result.h"),
        ("sim/run/a.c", "sim/scenario/b.h"),
        ("sim/studies/size/a.c", "sim/run/b.h"),
        ("sim/a.c", "sim/studies/b.h"),
        ("cli/commands/a.c", "sim/wattyear.h"),
    ],
)
def test_a_folder_may_include_those_before_it(tmp_path, path, header):
    assert check(tmp_path, {path: header}) == []


@pytest.mark.parametrize(
    ("path", "header", "reason"),
    [
        ("core/a.h", "readers/a.h", "core/ may not include readers/"),
        ("readers/a.h", "output/a.h", "readers/ may not include output/"),
        ("scheduler/a.c", "<facility/load/a.h>", "scheduler/ may not include facility/"),
        ("sim/scenario/a.c", "sim/run/a.h", "sim/scenario/ may not include sim/run/"),
        ("sim/run/a.c", "sim/studies/a.h", "sim/run/ may not include sim/studies/"),
        ("sim/a.c", "cli/a.h", "sim/ may not include cli/"),
        ("output/a.c", "readers/a.h", "may include only core/"),
        ("sim/wattyear.h", "core/clock.h", "may include only standard headers"),
        ("core/a.c", "core/../sim/a.h", "by its path from the root"),
        ("core/a.c", "tests/support/check.h", "by its path from the root"),
    ],
)
def test_a_wrong_include_is_reported_with_its_line(tmp_path, path, header, reason):
    (message,) = check(tmp_path, {path: header})
    assert message.startswith(f"{path}:2: ")
    assert reason in message


def test_a_circle_is_printed_once_with_its_lines(tmp_path):
    files = {"core/a.c": "core/a.h core/b.h", "core/b.h": "core/c.h", "core/c.c": "core/a.h", "core/d.c": "core/a.h"}
    assert check(tmp_path, files) == [
        "a circle of includes: core/a -> core/b -> core/c -> core/a",
        "    core/a.c:3: includes core/b.h",
        "    core/b.h:2: includes core/c.h",
        "    core/c.c:2: includes core/a.h",
    ]


PAIR = {"core/a.c": "core/a.h core/state.h", "core/state.h": "core/a.h"}


def test_a_private_header_may_pair_with_its_module(tmp_path):
    assert check(tmp_path, PAIR | {"core/b.c": "core/state.h"}) == []


@pytest.mark.parametrize(
    "files",
    [
        PAIR | {"core/state.c": "core/state.h"},
        PAIR | {"core/a.h": "core/state.h"},
        PAIR | {"core/a.h": "core/b.h", "core/b.c": "core/state.h"},
        {"core/a.c": "core/keys/state.h", "core/keys/state.h": "core/a.h"},
    ],
    ids=["a module of its own", "not private", "through a third", "another folder"],
)
def test_any_other_circle_is_refused(tmp_path, files):
    assert check(tmp_path, files)[0].startswith("a circle of includes: ")
