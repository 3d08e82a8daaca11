"""What a workbook is refused for: each problem with its file and row, all at once, and nothing written."""

import pytest

REPLACEMENTS = {
    "overlapping phases": (
        "phases",
        "11-01T04:00Z,2920",
        "11-01T14:00Z,2930",
        'phases.csv:4: "idle" overlaps "inference"',
    ),
    "a gap": (
        "phases",
        "11-01T04:00Z,2920",
        "11-01T00:00Z,2916",
        "phases.csv:3: phases.csv has an unexplained gap of 4 h",
    ),
    "a gap at the end": (
        "phases",
        "2026-01-01T00:00Z,8760",
        "2025-12-31T00:00Z,8736",
        "phases.csv:6: phases.csv has an",
    ),
    "hours against dates": ("phases", "4380", "4381", 'phases.csv:2: "4381" in column "hours" disagrees'),
    "hours beyond the period": (
        "phases",
        "01-01T00:00Z,8760",
        "01-02T00:00Z,8784",
        "phases.csv:6: the phase has hours out",
    ),
    "an end before its start": (
        "phases",
        "2025-07-02T12:00Z,4380",
        "2024-07-02,",
        'phases.csv:2: "2024-07-02" in column',
    ),
    "a load above 100 %": ("phases", "0.80", "1.2", 'phases.csv:2: "1.2" in column "load_factor" is 120 %, outside 0'),
    "a load below 0 %": ("phases", "0.50", "-5%", 'phases.csv:3: "-5%" in column "load_factor" is -5 %, outside 0'),
    "negative energy": ("phases", "0.18,,", "0.18,,-3", 'phases.csv:4: "-3" in column "it_mwh" is negative'),
    "negative power": ("phases", "52.25", "-52.25", 'phases.csv:5: "-52.25" in column "average_kw" is negative'),
    "no readings": ("phases", "modeled", "measured", "phases.csv:5: the phase is measured, but telemetry.csv has no"),
    "an unknown basis": ("phases", "modeled", "guessed", 'phases.csv:5: "guessed" in column "power_basis" is unknown'),
    "a missing column": ("phases", "power_basis", "kind", "power_basis"),
    "an unknown label": (
        "inventory",
        "hypothetical",
        "rumour",
        'inventory.csv:3: "rumour" in column "label" is unknown',
    ),
    "a bad date": ("inventory", "100,2025-01-01", "100,2025-02-30", "inventory.csv:2: "),
    "negative metered energy": (
        "pue",
        ",,,1.25",
        ",-1,,1.25",
        'pue.csv:2: "-1" in column "total_energy_mwh" is negative',
    ),
    "a PUE below 1": ("pue", "1.25", "0.95", "pue.csv:2: a PUE of 0.95 is below 1"),
    "energies that give a PUE below 1": ("pue", ",,,1.25", ",90,100,", "pue.csv:2: a PUE of 0.9 is below 1"),
    "a PUE against its energies": ("pue", ",,,1.25", ",130,100,1.25", 'pue.csv:2: "1.25" in column "pue" disagrees'),
    "a PUE of another year": ("pue", "2025-01-01,2026", "2024-01-01,2025", "pue.csv:2: this PUE is of another period"),
    "a PUE of half the year": ("pue", "2026-01-01", "2025-07-01", "pue.csv:2: this PUE is of another period"),
    "a PUE of another boundary": (
        "pue",
        "site",
        "hall",
        'pue.csv:2: "hall" in column "boundary_id" is another boundary',
    ),
    "hours without a rate": ("tariff", "24:00", "18:00", "tariff.csv:2: the block ends at 18:00"),
    "no time of day": ("tariff", "24:00", "25:00", 'tariff.csv:2: "25:00" in column "end_time"'),
    "no period": ("scenario", "end,2026-01-01", "end,", "scenario.csv:3: period_end is missing"),
    "an unknown zone": ("scenario", "UTC", "Mars/Olympus", "scenario.csv:4: "),
    "a factor without a unit": ("scenario", "kg CO2e/MWh", "", 'scenario.csv:5: the unit "" does not fit'),
}
ADDITIONS = {
    "a phase of an unknown group": (
        "phases",
        "x,2025-01-01,2025-02-01,,server,off",
        "phases.csv:7: unknown asset_group",
    ),
    "a reading of an unknown group": ("telemetry", "2025-01-01,disks,5,60", "telemetry.csv:2: unknown asset_group"),
    "a negative reading": ("telemetry", "2025-01-01,servers,-5,60", 'telemetry.csv:2: "-5" in column "average_kw"'),
    "a group without phases": (
        "inventory",
        "disks,,1,2025-12-01,,5",
        "inventory.csv:4: phases.csv has an unexplained gap",
    ),
    "hours against the period": ("scenario", "base,period_hours,8784,h", "scenario.csv:6: period_hours is 8784"),
    "a percentage above 100": ("scenario", "base,availability,101,%", 'scenario.csv:6: "101" in column'),
    "a scenario's PUE below 1": ("scenario", "low,pue,0.9", "scenario.csv:6: a PUE of 0.9 is below 1"),
    "the workbook's own boundary": ("scenario", "base,boundary_id,hall", 'pue.csv:2: "site" in column "boundary_id"'),
    "an input twice": ("scenario", "base,timezone,UTC", "scenario.csv:6: timezone is on row 4 too"),
    "a period for one scenario": ("scenario", "low,period_end,2025-02-01", "scenario.csv:6: period_end is the same in"),
    "an unknown scenario": ("scenario", "medium,pue,1.2", 'scenario.csv:6: "medium" in column "scenario" is unknown'),
}


@pytest.mark.parametrize(("stem", "old", "new", "message"), REPLACEMENTS.values(), ids=REPLACEMENTS)
def test_a_wrong_cell_is_one_problem_with_its_file_and_row(book, stem, old, new, message):
    (line,) = book.replace(stem, old, new).refusal().splitlines()
    assert message in line


@pytest.mark.parametrize(("stem", "row", "message"), ADDITIONS.values(), ids=ADDITIONS)
def test_a_wrong_row_is_one_problem_with_its_file_and_row(book, stem, row, message):
    (line,) = book.add(stem, row).refusal().splitlines()
    assert message in line


def test_every_problem_comes_at_once(book):
    chosen = [REPLACEMENTS[name] for name in ("a gap", "a load above 100 %", "negative energy", "a PUE below 1")]
    for stem, old, new, _ in chosen:
        book.replace(stem, old, new)
    book.add("telemetry", "2025-01-01,servers,5,60", "2025-01-01T00:30,servers,5,60")
    stderr = book.refusal()
    assert "5 problems" in stderr
    assert "telemetry.csv:3: the reading overlaps that of row 2" in stderr
    assert all(message in stderr for *_, message in chosen)


def test_a_file_that_is_wrong_throughout_is_given_up_on(book):
    lines = book.add("telemetry", *["2025-01-01,disks,5,60"] * 5000).refusal().splitlines()
    assert len(lines) == 102
    assert "mend these 100 first" in lines[-1]


def test_a_scenario_that_changes_no_phase_is_refused(book):
    book.column("scenario", "phase").add("scenario", "low,load_factor,0.5,,,,,,maintenance")
    assert "scenario.csv:6: load_factor applies to no phase" in book.refusal()


def test_a_required_file_must_be_there(book):
    book.path("inventory").unlink()
    (line,) = book.refusal().splitlines()
    assert "inventory.csv" in line


def test_an_ambiguous_date_needs_its_order(book):
    book.replace("inventory", "100,2025-01-01", "100,01/02/2025")
    assert "set --date-order to day-first" in book.refusal()
    assert book.run("--date-order", "day-first")["it.nameplate_mwh"] == pytest.approx(9198 - 1020 * 0.744)
