"""The power chain, the cooling and their limits."""

import csv
import json
import re

import numpy as np
import pytest

from support.plants import SMALL_PLANT, SPRING, WORKED, heat_kw, read_meters, sets

COOLING = "facility.plant.cooling"


def part_kw(run, part):
    return run[f"facility.by_part.{part}.energy_mwh"] * 1000 / run["period.hours"]


def test_the_small_plant_gives_what_the_docs_work_out_by_hand(small):
    run = small()
    rows = re.findall(r"^\| `([\w.]+)` \|.*\| ([\d.]+) \|$", WORKED, re.MULTILINE)
    assert len(rows) == 15
    for name, value in rows:
        assert (run[name] if "." in name else part_kw(run, name)) == pytest.approx(float(value), abs=0.001), name
    assert run["facility.cooling.partial_economizer_hours"] == 24
    assert run["warnings"] == ["the scenario has no jobs, so the fleet idles"]


@pytest.mark.parametrize("changes", [[], [f"{COOLING}.rejection.type=tower", "facility.plant.design_it_kw=300"]])
def test_power_and_heat_balance_in_every_minute(simulate, changes):
    run = simulate(*SPRING, *sets(*changes), "--meters-csv")
    m = read_meters(run)
    plant = run["provenance.scenario.facility.plant"]
    installed = {row["limit"]: row["capacity_kw"] for row in run["tables.limits"]}

    def loss_kw(stage, capacity_kw, output_kw):
        rating_kw = capacity_kw * (1 + (stage["redundancy"] == "N+1") / stage["units"])
        load, efficiency = np.array([(point["load"], point["value"]) for point in stage["efficiency"]]).T
        x, loss = output_kw / rating_kw, load * (1 / efficiency - 1)
        assert x.min() > load[0]
        return np.where(x > load[-1], output_kw * (1 / efficiency[-1] - 1), rating_kw * np.interp(x, load, loss))

    it = run.series("it_kw")
    pdu = loss_kw(plant["pdu"], installed["PDUs"], it)
    ups = loss_kw(plant["ups"], installed["UPS with a unit out"], it + pdu)
    loads = ["fixed_loads", "air_handlers", "chillers", "chilled_water_pumps", "liquid_pumps", "condenser_pumps"]
    heat_in = it + pdu + ups + sum(m[f"{name}_kw"] for name in loads)
    board = heat_in + m["rejection_fans_kw"]
    utility = board + loss_kw(plant["transformer"], installed["Transformers"], board)
    np.testing.assert_allclose(run.series("facility_kw"), utility, rtol=1e-12)
    np.testing.assert_allclose(m["utility_kw"], utility, rtol=0, atol=1e-9)
    np.testing.assert_allclose(heat_kw(m, "condenser"), heat_in, rtol=0, atol=1e-9)
    assert 0 < run["facility.cooling.economizer_hours"] < run["period.hours"]


def test_figures_months_and_parts_agree_with_the_series(simulate):
    run = simulate(*SPRING, *sets("period.timezone=Asia/Kolkata", "facility.contract_kw=1550"))
    kw, it = run.series("facility_kw"), run.series("it_kw")
    assert run["facility.energy_mwh"] == pytest.approx(kw.sum() / 60e3)
    assert run["facility.pue"] == pytest.approx(kw.sum() / it.sum()) == pytest.approx(1 / run["facility.dcie"])
    assert run["facility.peak_kw"] == kw.max()
    peak_time = np.datetime64(run["period.start"][:-1]) + np.timedelta64(kw.argmax(), "m")
    assert run["facility.peak_time"] == f"{peak_time}Z"
    assert sum(part["energy_mwh"] for part in run["facility.by_part"].values()) == pytest.approx((kw - it).sum() / 60e3)
    march = 3 * 1440
    assert [row["pue"] for row in run["tables.facility_monthly"]] == pytest.approx(
        [kw[:march].sum() / it[:march].sum(), kw[march:].sum() / it[march:].sum()]
    )
    assert 0 < run["facility.limits.contract.hours_above"] == pytest.approx((kw > 1550).sum() / 60)
    assert run["facility.limits.contract.headroom_kw"] == 1550 - kw.max()


def test_the_facility_is_the_same_at_any_step_and_on_any_threads(simulate):
    minutes = simulate(*SPRING, "--threads", 1)
    hours = simulate(*SPRING, *sets("step=1h"), "--threads", 3)
    kw = minutes.series("facility_kw")
    assert minutes["facility"] == hours["facility"]
    assert hours.series("facility_kw") == pytest.approx(kw.reshape(-1, 60).mean(axis=1))
    assert (hours.series("facility_max_kw") == kw.reshape(-1, 60).max(axis=1)).all()


def test_a_period_that_splits_minutes_counts_each_second_once(small):
    run = small("period={start: '2018-01-31T23:00:20', end: '2018-02-01T01:00:50'}")
    assert run.series("facility_kw") == pytest.approx(128.448, abs=0.001)
    assert [row["it_mwh"] for row in run["tables.facility_monthly"]] == pytest.approx(
        [0.1 * 3580 / 3600, 0.1 * 3650 / 3600]
    )


@pytest.mark.parametrize(
    ("redundancy", "loss_kw", "capacity_kw"), [("N", 2 + 4, 100), ("N+1", 3 + 4, 200), ("2N", 4 + 4, 200)]
)
def test_spare_units_add_their_standing_losses_and_cover_an_outage(small, redundancy, loss_kw, capacity_kw):
    points = [{"load": x, "value": x / (x + 0.01 + 0.04 * x)} for x in (0.6, 1)]  # 1 % of the rating + 4 % of the load
    ups = {"rating_kw": 100, "units": 2, "redundancy": redundancy, "efficiency": points}
    run = small("facility.plant.pdu=null", f"facility.plant.ups={json.dumps(ups)}")
    assert part_kw(run, "ups") == pytest.approx(loss_kw)
    assert run["facility.limits.ups"] == {
        "capacity_kw": capacity_kw,
        "headroom_kw": capacity_kw - 100,
        "hours_above": 0,
    }


def test_an_overloaded_part_is_reported_and_never_clipped(small):
    run = small(f"{COOLING}.chillers.rating_kw=20", "facility.plant.transformer.rating_kw=100")
    assert part_kw(run, "chillers") == pytest.approx(39.777 / 5 * 0.78, abs=0.001)
    assert run["facility.limits.cooling"] == run["facility.limits.chillers"]
    assert run["facility.limits.cooling"] == pytest.approx(
        {"capacity_kw": 20, "headroom_kw": -19.777, "hours_above": 24}, 1e-4
    )
    assert run["facility.limits.transformer.hours_above"] == 24
    overloads = re.findall(r"(\w+): the load is above capacity for 24 h, by up to (\d+) kW", " ".join(run["warnings"]))
    assert overloads == [
        ("Transformers", f"{-run['facility.limits.transformer.headroom_kw']:.0f}"),
        ("Chillers", "20"),
    ]


@pytest.mark.parametrize(
    ("changes", "kw"),
    [
        (["chillers.rating_kw=25", "chillers.units=4"], 2 * 25 / 5 * 0.78 * (0.2 + 0.8 * 39.777 / 50)),
        (["chillers.min_part_load=0.5"], 39.777 / 50 * 100 / 5 * 0.78 * (0.2 + 0.8 * 0.5)),
        (["economizer=false", "chillers.rating_kw=200"], 200 / 5 * 0.78 * (0.2 + 0.8 * 114.116 / 200)),
        (["air.supply_c=20"], 0),
    ],
)
def test_chillers_stage_cycle_and_take_what_the_economizer_leaves(small, changes, kw):
    run = small(*(f"{COOLING}.{change}" for change in changes))
    assert part_kw(run, "chillers") == pytest.approx(kw, abs=0.001)
    assert run["facility.cooling.economizer_hours"] == (0 if kw else 24)


def test_the_default_curves_give_the_rated_cop_at_the_rating_conditions(small):
    run = small(
        "facility.weather.climate.mean_c=26",
        f"{COOLING}.air.supply_c=7",
        f"{COOLING}.economizer=null",
        f"{COOLING}.chillers={{rating_kw: 114.116, cop: 5.5}}",
    )
    assert run["facility.cooling.chiller_kw_per_ton"] == pytest.approx(3.516853 / 5.5, rel=0.015)


def test_cold_air_slows_the_outdoor_fans_and_a_dry_cooler_takes_no_water(small):
    run = small("facility.weather.climate.mean_c=-0.2", f"{COOLING}.rejection.type=dry")
    capacity_kw = 200 * (12.8 + 5 + 0.2) / (4 + 5)
    assert part_kw(run, "rejection_fans") == pytest.approx(8 * (117.116 / capacity_kw) ** 3, abs=1e-4)
    assert run["facility.water_m3"] == 0


def test_condenser_water_beyond_the_curves_draws_a_warning(small):
    assert "for 24 h the condenser water is above the 18 C" in small(f"{COOLING}.chillers.max_condenser_c=18").stderr


def test_the_reference_plant_sizes_itself_and_takes_changes(small):
    run = small("facility.plant=reference", "facility.plant.ups.redundancy=2N", "facility.plant.fixed.building=null")
    assert run["facility.design_it_kw"] == 200
    assert run["facility.limits.pdu.capacity_kw"] == pytest.approx(1.1 * 200)
    assert part_kw(run, "fixed") == pytest.approx(0.003 * 200)
    assert run["tables.limits"][1]["installed"].startswith("16 x")


def test_a_file_changes_the_plant_of_its_base(tmp_path, wattyear):
    (tmp_path / "site.yaml").write_text("base: campus\nfacility: {plant: {pdu: null, ups: {rating_kw: 900}}}")
    plant = json.loads(wattyear("check", "site.yaml", "--json").stdout)["provenance"]["scenario"]["facility"]["plant"]
    assert (plant["ups"]["rating_kw"], plant["ups"]["units"], plant["hypothetical"]) == (900, 8, True)
    assert "pdu" not in plant
    assert "sizing_factor" not in plant["ups"]


def test_size_and_sweep_work_on_the_plants_keys_and_figures(tmp_path, wattyear):
    (tmp_path / "small.yaml").write_text(SMALL_PLANT)
    headroom = "facility.limits.ups.headroom_kw"
    done = wattyear("size", "small.yaml", "--max", "fleet.idle.nodes", "--limit", f"{headroom}>=0", "--json")
    assert json.loads(done.stdout)["value"] == int(125 * 0.98)
    vary = ["--vary", "facility.plant.ups.redundancy=N,2N", "--out", "out"]
    wattyear("sweep", "small.yaml", *sets("facility.plant=reference"), *vary)
    without_spare, doubled = (
        float(row[headroom]) for row in csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines())
    )
    assert doubled - without_spare == pytest.approx(1.1 * 200 / 0.985 / 8, rel=0.001)


def test_every_output_of_the_campus_says_that_it_is_hypothetical(tmp_path, wattyear):
    done = wattyear("run", *SPRING, "--out", "out")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert "from a hypothetical plant" in done.stdout
    assert re.search(r"rest_w, rest_share.*hypothetical", done.stderr)
    assert summary["facility"]["origin"] == "hypothetical plant"
    assert [i["name"] for i in summary["provenance"]["inputs"] if i["origin"] == "hypothetical"] == [
        "facility.weather",
        "facility.plant",
    ]
    assert "hypothetical plant" in (tmp_path / "out/report.html").read_text()
    assert b"hypothetical plant" in (tmp_path / "out/result.h5").read_bytes()


def test_the_campus_pays_for_heat_and_for_idleness(simulate, reference):
    def year(city, *changes):
        return simulate("campus", *sets(f"facility.weather={reference(f'weather/{city}')}", "step=1d", *changes))

    phoenix = year("USA_AZ_Phoenix-Sky.Harbor.epw")
    chicago = year("USA_IL_Chicago-OHare.725300_TMY3.epw")
    idler = [year("USA_IL_Chicago-OHare.725300_TMY3.epw", f"jobs.utilization={u}") for u in (0.3, 0.05)]
    assert phoenix["facility.pue"] > chicago["facility.pue"]
    assert phoenix["facility.peak_kw"] > chicago["facility.peak_kw"]
    assert chicago["facility.pue"] < idler[0]["facility.pue"] < idler[1]["facility.pue"]
    for run in phoenix, chicago:
        assert run["facility.peak_kw"] > 1.05 * run["it.peak_kw"] * run["facility.pue"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("facility.plant=referenze", 'did you mean "reference"'),
        ("facility.weather=null", "facility.weather is missing"),
        ("facility.peak_overhead_kw=5", "a plant gives its own peak"),
        ("facility.plant.pdu.rating_kw=null", "pdu has neither rating_kw nor sizing_factor"),
        ("facility.plant.pdu.efficiency=98", "looks like a percentage"),
        ("facility.plant.pdu.efficiency=[0.97, 0.98]", "rising order of load"),
        ("facility.plant.pdu.efficiency=[[0.5, 0.97], [1, 0.98]]", "{load: 0.5, value: 0.96}"),
        ("facility.plant.pdu.efficiency={0.5: 0.97, 1: 0.98}", "{load: 0.5, value: 0.96}"),
        ("facility.plant.pdu.efficiency=[]", "has 0 points"),
        (f"{COOLING}.liquid=null", "cooling has no liquid loop"),
        (f"{COOLING}.liquid.supply_c=10", "colder than the chilled water"),
        (f"{COOLING}.air.fans={{min_speed: 1}}", "fans has neither power_kw nor power_share"),
        (f"{COOLING}.economizer=true", "no approach_k"),
        (f"{COOLING}.rejection.concentration_ratio=null", "depends on concentration_ratio"),
        (f"{COOLING}.chillers.eir_curve=[1, 2]", "has 2 coefficients; give 6"),
        (f"{COOLING}.chillers.capacity_curve=[1, 0, 0, -1, 0, 0]", "give no capacity"),
        (f"{COOLING}.chillers.part_load_curve=[-1, 2]", "must be above 0"),
    ],
)
def test_a_plant_that_cannot_work_is_refused_with_the_cause(refusal, change, words):
    assert words in refusal(change)
