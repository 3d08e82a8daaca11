"""A workbook's figures, against arithmetic on the case."""

import json

import pytest

PHASE_MWH = {
    "training": 1020 * 0.8 * 4.38,
    "inference": 1020 * 0.5 * 2.92,
    "idle": 1020 * 0.18 * 1.3,
    "maintenance": 52.25 * 0.16,
    "always_on": 30 * 8.76,
}


def texts(gaps):
    return "\n".join(f"{gap['where']} {gap['owner']}: {gap['gap']}" for gap in gaps)


def test_the_case_gives_its_worked_figures(book):
    run = book.run()
    expected = {
        "it.energy_mwh": 5573.12,
        "it.nameplate_mwh": 9198,
        "it.peak_kw": 816 + 30,
        "it.by_group.network.energy_mwh": 262.8,
        "it.by_label.hypothetical.share": 262.8 / 5573.12,
        "it.by_label.vendor-specified.share": 1 - 262.8 / 5573.12,
        "facility.pue": 1.25,
        "facility.energy_mwh": 6966.40,
        "facility.overhead_mwh": 1393.28,
        "facility.by_scenario.nameplate.energy_mwh": 9198 * 1.25,
        "sensitivity.pue.facility_mwh": 278.656,
        "sensitivity.load.by_group.servers.facility_mwh": 1116.90,
        "cost.energy": 696640,
        "cost.total": 696640,
        "emissions.location_t": 2438.24,
    } | {f"it.by_phase.{name}.energy_mwh": mwh for name, mwh in PHASE_MWH.items()}
    assert {name: run[name] for name in expected} == pytest.approx(expected, rel=1e-9)
    assert run["tables.monthly"][1]["energy_mwh"] == pytest.approx(846 * 28 * 24 / 1000)
    assert run["warnings"] == []
    assert {"facility.peak_kw", "cost.demand", "it.by_scenario.low.energy_mwh"} <= set(run["absent"])


def test_the_terminal_the_stored_result_and_the_report_show_the_plan(book, wattyear, tmp_path):
    shown = wattyear("workbook", "book", "--out", "out").stdout
    assert "9,198 MWh" in shown
    assert "Gaps: commercial" in shown
    page = (tmp_path / "out" / "report.html").read_text()
    assert 'data-name="it.by_scenario.nameplate.energy_mwh"' in page
    assert "meter readings for servers" in page
    wattyear("report", "out", "--out", "again")
    assert (tmp_path / "again" / "report.html").read_text() == page


def test_three_files_are_enough_and_what_they_lack_is_absent(book):
    for stem in ("pue", "tariff", "telemetry"):
        book.path(stem).unlink()
    run = book.run()
    assert run["it.energy_mwh"] == pytest.approx(5573.12)
    assert "pue.csv" in run["absent"]["facility.energy_mwh"]
    assert "tariff.csv" in run["absent"]["cost.total"]
    assert run["emissions.location_t"] == pytest.approx(5573.12 * 0.35)
    assert "cover IT only" in run.stderr


def test_equipment_counts_only_between_its_service_dates(book):
    run = book.add("inventory", "servers,more,50,2025-02-01,2025-03-01,10,,2025-01-01,buyer-supplied").run()
    assert run["it.energy_mwh"] == pytest.approx(5573.12 + 500 * 0.8 * 0.672)
    assert run["it.nameplate_mwh"] == pytest.approx(9198 + 500 * 0.672)
    assert run["it.by_label.buyer-supplied.energy_mwh"] == pytest.approx(500 * 0.8 * 0.672)
    assert (run["it.peak_kw"], run["it.peak_time"]) == (846 + 400, "2025-02-01T00:00:00Z")


def test_a_stated_power_stops_when_its_equipment_leaves(book):
    run = book.replace("inventory", "100,2025-01-01,", "100,2025-01-01,2025-12-30").run()
    assert run["it.by_phase.maintenance.energy_mwh"] == pytest.approx(52.25 * 0.112)
    assert "48 hours of servers in maintenance" in texts(run["gaps.schedule"])


def test_the_peak_is_that_of_groups_at_one_time(book):
    book.add("inventory", "batch,,1,2025-01-01,,400")
    book.add("phases", "wait,2025-01-01,2025-08-01,,batch,off", "work,2025-08-01,2026-01-01,,batch,maximum,100%")
    assert book.run()["it.peak_kw"] == 510 + 400 + 30


def test_a_blank_leaves_totals_absent_and_names_its_row_and_owner(book):
    run = book.replace("phases", "maximum,0.18", "maximum,").run()
    assert run["absent"]["it.energy_mwh"] == "phases.csv:4 leaves a power unknown"
    assert {"facility.energy_mwh", "cost.total", "emissions.location_t", "it.peak_kw"} <= set(run["absent"])
    assert run["it.known_mwh"] == pytest.approx(5573.12 - PHASE_MWH["idle"])
    assert "phases.csv:4 procurement: the power of servers in idle" in texts(run["gaps.energy"])


def test_a_blank_maximum_is_a_gap_in_capacity(book):
    run = book.replace("inventory", ",30,", ",,").run()
    assert run["absent"]["it.nameplate_mwh"] == "inventory.csv:3 leaves a power unknown"
    assert "inventory.csv:3 facilities" in texts(run["gaps.capacity"])


def test_there_are_six_lists_of_gaps_with_owners(book):
    gaps = book.add("scenario", "base,peak_facility_kw,,kW,,,electrical").run()["gaps"]
    assert list(gaps) == ["capacity", "energy", "evidence", "commercial", "carbon", "schedule"]
    assert "scenario.csv:6 electrical: the facility's peak" in texts(gaps["capacity"])
    assert "phases.csv:2 procurement: the peak of servers" in texts(gaps["capacity"])
    assert "the peak of network" not in texts(gaps["capacity"])  # it is at its maximum
    assert "inventory.csv:3 facilities: evidence for network: hypothetical, no source" in texts(gaps["evidence"])
    assert "tariff.csv:2 unassigned: the demand rate" in texts(gaps["commercial"])
    assert "scenario.csv:5 sustainability" in texts(gaps["carbon"])


def test_low_and_high_change_only_what_they_state(book):
    book.column("scenario", "asset_group").column("scenario", "phase")
    book.add("scenario", "low,pue,1.1", "high,load_factor,90,%,,,,,servers,training", "high,average_kw,0.1,MW")
    run = book.run()
    high_mwh = 5573.12 + 102 * 4.38 + (100 - 52.25) * 0.16
    assert [row["it.energy_mwh"] for row in run["tables.scenarios"]] == pytest.approx(
        [9198, 5573.12, 5573.12, high_mwh]
    )
    assert run["facility.by_scenario.low.energy_mwh"] == pytest.approx(5573.12 * 1.1)
    assert run["cost.by_scenario.high.energy"] == pytest.approx(high_mwh * 125)


def test_a_figure_is_as_weak_as_its_weakest_label(book):
    run = book.column("phases", "label", "Buyer supplied", "measured", "", "hypothetical").run()
    assert run["it.by_label.buyer-supplied.energy_mwh"] == pytest.approx(PHASE_MWH["training"])
    assert run["it.by_label.vendor-specified.energy_mwh"] == pytest.approx(PHASE_MWH["inference"] + PHASE_MWH["idle"])
    assert run["it.by_label.measured.share"] == 0


def test_the_user_chooses_the_steps(book):
    found = book.run("--pue-step", "-0.1", "--load-step", "5%", "--hours-step", "100")["sensitivity"]
    assert found["pue"]["facility_mwh"] == pytest.approx(-557.312)
    assert found["load"]["by_group"]["servers"]["facility_mwh"] == pytest.approx(1116.9 / 2)
    others_kw = (PHASE_MWH["inference"] + PHASE_MWH["idle"] + PHASE_MWH["maintenance"]) / 4.38
    assert found["hours"]["by_group"]["servers"]["by_phase"]["training"] == pytest.approx(
        {"facility_mwh": 81.6 * 1.25, "net_facility_mwh": (816 - others_kw) / 10 * 1.25}
    )


def test_each_pue_applies_to_its_own_part_of_the_period(book):
    run = book.rows("pue", "2025-02-01,2026-01-01,,,1.2,site", "2025-01-01,2025-02-01,150,100,,site").run()
    assert run["facility.energy_mwh"] == pytest.approx(5573.12 * 1.2 + 846 * 0.744 * 0.3)


def test_a_reviewed_pue_below_one_stands_with_a_warning(book):
    run = book.replace("pue", "1.25", "0.98").column("pue", "review", "facilities on 2025-01-10").run()
    assert run["facility.energy_mwh"] == pytest.approx(5573.12 * 0.98)
    assert "pue.csv:2: a PUE of 0.98 is below 1, and stands on its review" in run.stderr


@pytest.mark.parametrize(("sourced", "configured"), [("2024-11-01", "2024-12-01"), ("2022-03-01", "")])
def test_a_source_that_predates_the_configuration_draws_a_warning(book, sourced, configured):
    book.replace("inventory", "2024-11-01", sourced).column("inventory", "configuration_date", configured)
    assert f"inventory.csv:2: the source of {sourced} predates" in book.run().stderr


def test_blocks_and_effective_dates_are_billed_on_the_local_clock(book):
    book.replace("scenario", "UTC", "Asia/Tokyo").rows("inventory", "a,,1,,,100").rows("pue")
    book.rows("phases", "on,2025-01-01,2026-01-01,,a,maximum,1")
    book.rows(
        "tariff",
        "2024-01-01,night,10:00 PM,6:00,0.05,0,0",
        "2024-01-01,day,6:00,22:00:00,0.2,0,310",
        "2025-01-11,flat,00:00,00:00,0.1,0,0",
    )
    run = book.run()
    assert run["cost.energy"] == pytest.approx(100 * (10 * (8 * 0.05 + 16 * 0.2) + 355 * 24 * 0.1))
    assert run["cost.fixed"] == pytest.approx(310 * 10 / 31)


def test_demand_is_billed_only_on_a_supplied_peak(book):
    run = book.replace("tariff", "0.10,,", "0.10,15,200").run()
    assert run["cost.energy"] == pytest.approx(696640)
    assert "peak_facility_kw" in run["absent"]["cost.total"]
    run = book.add("scenario", "base,peak_facility_kw,1.1,MW").run()
    assert run["facility.peak_kw"] == pytest.approx(1100)
    assert run["cost.total"] == pytest.approx(696640 + 12 * (1100 * 15 + 200))
    assert "upper bound" in run.stderr


def test_an_emission_factor_is_read_in_its_unit(book):
    run = book.replace("scenario", "350,kg CO2e/MWh", "1000,lb/MWh").run()
    assert run["emissions.location_t"] == pytest.approx(6966.4 * 0.45359237)


def test_telemetry_stands_beside_the_plan_and_never_overwrites_it(book):
    book.add("telemetry", "2025-01-31,servers,500,2880,a", "2025-01-31,servers,400,1440,b,ok")
    run = book.add("telemetry", "2025-02-01,servers,,1440,b,missing").run()
    assert run["it.energy_mwh"] == pytest.approx(5573.12)
    january, february = run["tables.plan_actual"][:2]
    assert [january[name] for name in ("plan_mwh", "matched_plan_mwh", "actual_mwh", "metered_share")] == pytest.approx(
        [816 * 0.744, 816 * 0.024, 900 * 0.024, 1 / 31]
    )
    assert february["actual_mwh"] is None
    assert run["actual.difference_share"] == pytest.approx(900 / 816 - 1)


def test_a_measured_phase_takes_its_readings_and_fills_a_gap_only_from_its_plan(book):
    book.replace("phases", "modeled,,52.25", "measured,,52.25")
    book.add("telemetry", "2025-12-25T08:00Z,servers,70,6000,a", "2025-12-29T12:00Z,servers,60,3000,a,estimated")
    run = book.run()
    assert run["it.by_phase.maintenance.energy_mwh"] == pytest.approx(7 + 3 + 0.5225)
    assert run["it.by_label.measured.energy_mwh"] == pytest.approx(7)
    assert "readings for 10 hours" in texts(run["gaps.energy"])
    book.replace("phases", "52.25", "")
    assert (
        "phases.csv:5: telemetry.csv has an unexplained gap of 10 hours"
        in book.wattyear("workbook", "book", status=2).stderr
    )
    assert "it.energy_mwh" in book.add("telemetry", "2025-12-31T14:00Z,servers,,600,a").run()["absent"]


def test_a_measured_phase_without_a_plan_is_not_its_own_plan(book):
    book.replace("phases", "modeled,,52.25", "measured,,")
    run = book.add("telemetry", "2025-12-25T08:00Z,servers,70,9600", "2025-01-01,servers,408,60").run()
    assert run["tables.plan_actual"][11]["plan_mwh"] is None
    assert (run["actual.energy_mwh"], run["actual.difference_share"]) == pytest.approx((11.2 + 0.408, -0.5))
    assert "actual.plan_mwh" in run["absent"]


@pytest.mark.parametrize(
    ("zone", "rows", "kwh"),
    [
        ("Europe/London", ["2025-03-29,1440", "2025-03-30,1440", "2025-03-31,1440"], 24 + 2 * 23 + 3 * 24),
        ("Europe/London", ["2025-03-30T00:00Z,1440", "2025-03-31T00:00Z,1440"], 24 + 2 * 24),
        ("America/Denver", ["2025-11-01,43200", "2025-12-01,1440"], 721 + 2 * 24),
        ("America/Denver", [f"11/2/2025 {hour}:00,60" for hour in (0, 1, 1, 2)], 1 + 2 + 3 + 4),
    ],
)
def test_telemetry_on_the_local_clock_survives_its_changes(book, zone, rows, kwh):
    book.replace("scenario", "UTC", zone).rows("inventory", "a,,1,,,100")
    book.rows("phases", "on,2025-01-01,2026-01-01,,a,maximum,1")
    book.add("telemetry", *(row.replace(",", f",a,{kw},") for kw, row in enumerate(rows, 1)))
    assert book.run("--date-order=month-first")["actual.energy_mwh"] == pytest.approx(kwh / 1000)


def test_a_period_that_ends_on_the_last_of_a_month_draws_a_warning(book):
    book.replace("scenario", "2026-01-01", "2025-12-31").rows("pue").rows("inventory", "a,,1,,,100")
    book.rows("phases", "on,2025-01-01,2025-12-31,,a,maximum,1")
    assert "scenario.csv:3: period_end is exclusive, so the last day" in book.run().stderr
    assert "period_end" not in book.add("scenario", "base,period_hours,8736").run().stderr


def test_a_charge_that_one_effective_date_leaves_blank_is_named(book):
    run = book.add("tariff", "2025-07-01,flat,00:00,24:00,0.1,0,100").run()
    assert run["cost.fixed"] == pytest.approx(600)
    assert run["cost.omits"].startswith("some demand and some fixed charges")


def test_a_name_is_the_same_in_any_case_and_with_its_accents_apart(book):
    book.replace("phases", "training", "\u00c9t\u00e9").replace("phases", "idle", "e\u0301te\u0301")
    assert book.run()["it.by_phase.\u00c9t\u00e9.energy_mwh"] == pytest.approx(
        PHASE_MWH["training"] + PHASE_MWH["idle"]
    )


def test_names_with_dots_and_markup_stay_apart_and_stay_text(book):
    run = book.replace("phases", "training", "v1.5 <b>").replace("phases", "idle", "v1 5 <b>").run()
    assert run["it.by_phase.v1_5__b_.energy_mwh"] == pytest.approx(PHASE_MWH["training"])
    assert len(run["it.by_phase"]) == 5
    assert run["tables.phases"][0]["phase"] == "v1.5 <b>"
    assert "v1.5 &lt;b&gt;" in (run.folder / "report.html").read_text()


def test_files_as_a_spreadsheet_saves_them_give_the_same_figures(book):
    book.replace("phases", "servers,maximum,0.80", "Servers,Maximum,80 %").replace(
        "inventory", "100,2025-01-01", "100,01/01/2025"
    )
    for path in list(book.folder.iterdir()):
        text = path.read_text().replace(",", ";").replace("1.25", "1,25").replace("10.2", "10,2")
        path.unlink()
        path.with_name(path.name.upper()).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert book.run()["facility.energy_mwh"] == pytest.approx(6966.40)


def test_a_mistyped_column_or_input_draws_a_warning(book):
    stderr = (
        book.replace("inventory", "out_service", "out_servce").add("scenario", "base,emision_factor,1").run().stderr
    )
    assert 'inventory.csv:1: the column "out_servce" is not read; did you mean "out_service"' in stderr
    assert 'scenario.csv:6: the input "emision_factor" is not used; did you mean' in stderr


def test_init_writes_an_example_that_passes_and_replaces_no_file(wattyear, tmp_path):
    wattyear("init", "workbook")
    summary = json.loads(wattyear("workbook", "workbook", "--json").stdout)
    servers_mwh = 0.28 * 744 + 0.36 * 3600 + 0.48 * 1488 + 0.32 * 2832 + 0.06 * 96
    assert summary["it"]["energy_mwh"] == pytest.approx(servers_mwh + 32 * 8.76)
    assert summary["warnings"] == []
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "pue.csv").write_text("mine")
    assert "there already" in wattyear("init", "workbook", "--out", "mine", status=2).stderr
    assert [(path.name, path.read_text()) for path in (tmp_path / "mine").iterdir()] == [("pue.csv", "mine")]
