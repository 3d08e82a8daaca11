"""The lines of a run's terminal summary that only some runs have."""

import re

SHORT = ("--set", "period.end=2018-01-02", "--set", "fleet.h100.nodes=32")


def test_pools_and_the_budget_appear_only_where_there_are_some(wattyear):
    assert not re.search("Pool|budget|recorded", wattyear("run", *SHORT).stdout)
    more = ("--set", "fleet.old={nodes: 10, hardware: h100-4gpu}", "--set", "scheduler.power_budget_kw=80")
    text = wattyear("run", *SHORT, *more).stdout
    assert re.search(r"^h100 +112\.6 kW .*\nold +35\.2 kW ", text, re.MULTILINE)
    assert re.search(r"^Power budget +held jobs back for \d", text, re.MULTILINE)
