"""Dirty readings are counted and reported, and what cannot be held over is refused."""

import pytest

from support.recordings import RAPL_HEADER, info, joules, moment

TABLE = "time,watts\n0,100\n1,{}\n2,300\n3,300\n"
SMI = "timestamp, index, power.draw.instant [W]\n" + "".join(f"2025/01/01 00:00:0{t}.000, 0, {{}}\n" for t in range(4))
RAPL = RAPL_HEADER + "".join(f"  {moment(t)} 9 123 {{}}\n" for t in range(4))
CLEAN_CPUS = "50.5 0 49.5 0"


def two_gpus(rounds, silent):
    rows = (f"{t},{gpu},100\n" for t in range(rounds) for gpu in (0, 1) if gpu == 0 or t not in silent)
    return "time,gpu,watts\n" + "".join(rows)


@pytest.mark.parametrize(
    ("text", "kind", "count", "energy_j"),
    [
        (TABLE.format(""), "missing", 1, 800),
        (TABLE.format("N/A"), "missing", 1, 800),
        (SMI.format("100.00", "[N/A]", "[Unknown Error]", "300.00"), "missing", 2, 600),
        (SMI.format("[N/A]", "100.00", "100.00", "100.00"), "missing", 1, 300),
        (RAPL.format(CLEAN_CPUS, "nan 0 49.5 0", CLEAN_CPUS, CLEAN_CPUS), "missing", 1, 400),
        (RAPL.format(CLEAN_CPUS, "", CLEAN_CPUS, CLEAN_CPUS), "missing", 4, 400),
        (RAPL.format(CLEAN_CPUS, "6.55e10 0 -6.55e5 0", CLEAN_CPUS, CLEAN_CPUS), "spikes", 2, 400),
        ("time,cpu-0[W]\n0,100\n1,65500000000\n2,100\n", "spikes", 1, 300),
        (TABLE.format("900\n1,200"), "repeated_times", 1, 900),
        (TABLE.format("200") + "4", "cut_lines", 1, 900),
        (TABLE.format("200") + "4,", "cut_lines", 1, 900),
        (SMI.format(*["312.50"] * 4)[:-5], "cut_lines", 1, 937.5),
        (SMI.format(*["312.50"] * 4)[:-20], "cut_lines", 1, 937.5),
        (RAPL.format(*[CLEAN_CPUS] * 4)[:-8], "cut_lines", 1, 300),
        (two_gpus(9, silent=[4]), "dropouts", 1, 1800),
        (two_gpus(9, silent=[6, 7, 8]), "dropouts", 1, 1800),
        ("time,watts\n0,100\n1,200\n9,100\n10,100\n", "gaps", 1, 1900),
    ],
    ids=range(17),
)
def test_dirt_is_counted_and_the_last_reading_holds(wattyear, write, text, kind, count, energy_j):
    found = info(wattyear, write("f", text))
    assert {name: number for name, number in found["dirty"].items() if number} == {kind: count}
    assert joules(found) == pytest.approx(energy_j)
    assert f"it has {count} " in found["warnings"][0]


def test_a_whole_last_line_needs_no_line_end(wattyear, write):
    found = info(wattyear, write("f", "time,watts\n0,1000\n1,5"))
    assert (joules(found), found["warnings"]) == (pytest.approx(1005), [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.format("NaN"), 'f:3: "NaN" in column "watts" is not a number'),
        (TABLE.format("-5"), 'f:3: "-5" in column "watts" is a negative power'),
        (TABLE.format("1\n0.5,1"), 'f:4: "0.5" in column "time" makes time run backwards'),
        (TABLE.format("1\n1.5"), "f:4: the row has 1 cell"),
        (TABLE.format("1\n,1"), 'f:4: the empty cell in column "time"'),
        (TABLE.format("1") + "60,1\n", 'f:6: "watts" has a gap of 57 s'),
        (
            two_gpus(30, silent=range(5, 30)),
            'f:11: "watts of device 1" has a gap of 25 s without a reading after it drops',
        ),
        (two_gpus(30, silent=range(20)), "gap of 20 s without a reading before its first"),
        ("time,watts\n0,1\n0,2\n1,1\n1,2\n", "name the column that tells them apart with --device"),
        (SMI.format(*["[N/A]"] * 4), "every reading"),
        ("time,gpu0_W\n0,70000\n1,70000\n", "check --unit"),
    ],
    ids=range(11),
)
def test_what_cannot_be_held_over_is_refused_with_its_place(wattyear, write, text, cause):
    assert cause in wattyear("trace", "info", write("f", text), status=2).stderr


def test_max_gap_moves_the_line_both_ways(wattyear, write):
    name = write("f", TABLE.format("1") + "60,1\n")
    assert info(wattyear, name, "--max-gap", "57s")["longest_gap_s"] == 57
    assert "past the max_gap of 56.9 s" in wattyear("trace", "info", name, "--max-gap", "56.9", status=2).stderr


def test_a_run_reports_the_dirt_of_its_trace_and_names_keys_in_full(wattyear, write):
    def check(text, status):
        keys = ["--set", f"traces.mine={write('f', text)}", "--set", "jobs.mix={mine: 1}"]
        return wattyear("check", *keys, "--set", "period.end=2018-01-02", status=status).stderr

    assert "trace mine: it has 1 missing reading" in check(TABLE.format(""), 0)
    assert "raise traces.mine.max_gap" in check(TABLE.format("1") + "60,1\n", 2)


def test_a_run_repeats_the_warnings_of_the_import(wattyear, write):
    rows = "".join(f"2025/01/31 12:00:0{second}, {'[N/A]' if second == 2 else '500 W'}\n" for second in range(5))
    for name, text in (("dirty", "timestamp, power.draw [W]\n" + rows), ("clean", "time_s,power_W\n0,900\n1,900\n")):
        wattyear("trace", "import", write(f"{name}.csv", text), "--name", name, "--out", "lib.h5")
    check = ["check", "--set", "jobs.per_day=10", "--set", "trace_library=lib.h5", "--set"]
    said = wattyear(*check, "jobs.mix={dirty: 1}").stderr
    for warning in ("it has 1 missing reading", "its rows have no index", "its GPU readings are one-second means"):
        assert f"trace dirty, as imported: {warning}" in said
    assert "as imported" not in wattyear(*check, "jobs.mix={clean: 1}").stderr
