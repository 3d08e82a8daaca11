"""Scenarios and files for the tests of the facility."""

import re

import numpy as np

from support.program import ROOT

PAGE = (ROOT / "docs/model/facility.md").read_text(encoding="utf-8")
WORKED = PAGE[PAGE.index("## A small plant") :]
# A steady 100 kW for a day.
SMALL_PLANT = re.search(r"```yaml\n(.*?)```", WORKED, re.DOTALL)[1]


def sets(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


# A tenth of the campus in the spring, when the economizer and the chillers take turns.
SPRING = ["campus", *sets("fleet.h100.nodes=284", "period={start: 2018-03-29, end: 2018-04-03}")]


def read_meters(run):
    return np.genfromtxt(run.folder / "meters.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")


def heat_kw(meters, loop):
    return 4.186 * meters[f"{loop}_flow_l_per_s"] * (meters[f"{loop}_return_c"] - meters[f"{loop}_supply_c"])
