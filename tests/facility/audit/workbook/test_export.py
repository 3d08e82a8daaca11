"""A run's workbook gives back the run."""

import json

import pytest

from support.program import Run

SITE = """
period: {start: 2024-02-27, end: 2024-04-02, timezone: America/Denver}
fleet:
  a:
    {nodes: 0, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 420, deployments: [{date: 2024-03-05, nodes: 40}],
     retirements: [{date: 2024-03-20T07:13, nodes: 8}], maintenance: [{start: 2024-03-25, end: 2024-03-26}]}
jobs: {utilization: 0.5, mix: {llama2_70b_lora: 1}}
"""
OTHER = "other_it=[{name: x, kw: 5, rated_kw: 7}, {name: y, kw: 2, start: 2024-03-10, end: 2024-03-15}]"
CHARGES = [
    "tariff={currency: EUR, energy: [{rate: 0.2, from: '07:00', to: '19:00'}, 0.1]}",
    "emissions={factor: 400, unit: g/kWh, year: 2024}",
]
BILL = """tariff={energy: [{rate: 0.2, months: [3]}, 0.1], demand: 15, fixed: {per_day: 9},
  taxes: [{name: VAT, share: 0.2}]}"""
FIGURES = ["it.energy_mwh", "it.nameplate_mwh", "it.peak_kw", "it.peak_rated_kw", "period.hours"]
FACILITY = ["facility.energy_mwh", "facility.pue"]


@pytest.mark.parametrize(
    ("scenario", "settings", "more"),
    [
        ("site.yaml", [], []),
        ("site.yaml", [OTHER, "facility.pue=1.3", "period.timezone='+05:30'"], FACILITY),
        ("site.yaml", [*CHARGES, "facility.pue=1.3"], ["cost.energy", "cost.currency", "emissions.location_t"]),
        ("mixed", ["resolution=1min", "period.end=2018-01-02"], []),
        ("campus", ["period.end=2018-01-03"], [*FACILITY, "facility.peak_kw"]),
        ("site.yaml", [BILL, OTHER, "facility={pue: 1.3, peak_overhead_kw: 40}"], [*FACILITY, "cost.total"]),
        ("site.yaml", [BILL], ["cost.total"]),
    ],
    ids=[
        "a changing fleet",
        "other IT and a PUE",
        "a tariff and a grid",
        "serving",
        "a plant",
        "a whole bill",
        "an empty month",
    ],
)
def test_an_exported_workbook_gives_back_the_run(simulate, wattyear, tmp_path, scenario, settings, more):
    (tmp_path / "site.yaml").write_text(SITE)
    run = simulate(scenario, "--workbook", *(f"--set={setting}" for setting in settings))
    plan = Run(json.loads(wattyear("workbook", run.folder, "--json").stdout), tmp_path, "")
    names = FIGURES + more
    assert {name: plan[name] for name in names} == pytest.approx({name: run[name] for name in names}, rel=1e-8)
    by_month = [[month["energy_mwh"] for month in result["tables.monthly"]] for result in (plan, run)]
    assert by_month[0] == pytest.approx(by_month[1])
    if OTHER in settings and BILL in settings:
        bills = [[month["total"] for month in result["tables.cost_monthly"]] for result in (plan, run)]
        assert bills[0] == pytest.approx(bills[1])
    assert plan["it.boundary"] == run["it.boundary"]
    assert plan["it.by_label.hypothetical.share"] == pytest.approx(1)
    assert [text for text in plan["warnings"] if "cover IT only" not in text and "in the run: " not in text] == []


def test_an_export_never_replaces_a_workbook_of_the_users(book, wattyear):
    before = book.path("phases").read_text()
    wattyear("run", "--set=period.end=2018-01-02", "--workbook", "--out", "book", "--force", status=2)
    assert book.path("phases").read_text() == before
