"""Each estimate is the arithmetic that it shows, with one factor."""

import hashlib
import json

import pytest

from support.program import Run

MILLION = "gpu-hours --gpu-hours 1,000,000 --gpu-tdp-w 700 --duty-factor 0.839"
SHORT = "--set=period.end=2018-01-03"


@pytest.fixture
def estimate(wattyear, tmp_path):
    def ask(words):
        done = wattyear("estimate", *words.split(), "--json")
        return Run(json.loads(done.stdout), tmp_path, done.stderr)

    return ask


def test_a_million_gpu_hours_use_763_mwh_against_910(estimate):
    answer = estimate(f"{MILLION} --pue 1.3 --price-per-mwh 50")
    assert answer["facility.energy_mwh"] == pytest.approx(763.49)
    assert answer["facility.nameplate_mwh"] == pytest.approx(910)
    assert answer["cost.difference"] == pytest.approx(7325.5)
    assert answer["estimate.working"] == "1000000 GPU-h x 700 W x 0.839 x 1.3 = 763.5 MWh"


def test_ten_megawatts_use_52_gwh_against_88_and_no_pue_is_invented(estimate):
    answer = estimate("annual --rated-kw 10000 --capacity-factor 59.1%")
    assert (answer["it.energy_mwh"], answer["it.nameplate_mwh"]) == pytest.approx((51771.6, 87600))
    assert set(answer["absent"]) == {"facility.energy_mwh", "cost.energy"}


def test_a_peak_shows_its_formula_in_the_terminal_and_the_report(wattyear, tmp_path):
    shown = wattyear("estimate", "peak", "--rated-kw=10000", "--peak-factor=0.73", "--out=out").stdout
    assert "10000 kW x 0.73 = 7300.0 kW" in shown
    assert "10000 kW x 0.73 = 7300.0 kW" in (tmp_path / "out" / "report.html").read_text()


def test_the_price_of_compute_comes_with_four_disclosures(estimate):
    answer = estimate("gpu-hours --gpu-tdp-w 700 --duty-factor 0.8 --pue 1.25 --price-per-gpu-hour 2.1 --hardware H100")
    assert answer["compute.price_per_kwh"] == pytest.approx(3)
    assert list(answer["disclosure"]) == ["hardware", "workload_mix", "utilization", "overhead"]
    assert "H100" in answer["disclosure.hardware"]
    assert "PUE of 1.25" in answer["disclosure.overhead"]


def test_a_run_gives_each_question_its_own_factor(estimate, simulate):
    run = simulate(SHORT)
    assert estimate(f"peak --from {run.folder}")["it.peak_kw"] == pytest.approx(run["it.peak_kw"])
    year = estimate(f"annual --from {run.folder} --rated-kw 1000")
    assert year["it.energy_mwh"] == pytest.approx(8760 * run["it.capacity_factor"])
    (source,) = year["provenance.inputs"]
    assert source["sha256"] == hashlib.sha256((run.folder / "result.h5").read_bytes()).hexdigest()
    assert "from 48 hours, and is applied to 8760" in year.stderr
    hours = estimate(f"gpu-hours --from {run.folder} --gpu-hours 1e6")
    assert hours["it.energy_mwh"] == pytest.approx(run["busy.gpu_w"])
    assert "llama2_70b_lora" in hours["disclosure.workload_mix"]
    assert f"{100 * run['utilization.mean']:.1f} %" in hours["disclosure.utilization"]


def test_a_workbook_has_a_capacity_factor_but_no_duty_factor(estimate, book, wattyear):
    book.run()
    assert estimate("annual --from out")["it.energy_mwh"] == pytest.approx(5573.12)
    assert "has no duty_factor.gpu" in wattyear("estimate", "gpu-hours", "--from", "out", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"{MILLION} --capacity-factor 0.591", "never stacked"),
        (f"{MILLION} --duty-factor 0.5", "never stacked"),
        (f"{MILLION} --from run", "never stacked"),
        (f"{MILLION} --rated-kw 5", "--rated-kw has no part in gpu-hours"),
        (f"{MILLION} --pue 0.9", "--pue takes a number from 1"),
        ("annual --rated-kw 5 --duty-factor 0.8", "give --capacity-factor"),
        ("annual --rated-kw 5 --capacity-factor 59.1", "from 0 to 1, or a percentage"),
        ("annual --rated-kw 10,000 --capacity-factor 0.5", "could be 10 or 10000"),
        ("annual --rated-kw 10MW --capacity-factor 0.5", 'got "10MW"'),
        ("annual --capacity-factor 0.5", "needs --rated-kw"),
        ("gpu-hours --gpu-tdp-w 700 --duty-factor 0.5", "needs --gpu-hours"),
        ("peak --rated-kw 5 --peak-factor 0.5 --pue 1.3", "gives no peak"),
        ("anual", 'did you mean "annual"'),
    ],
)
def test_what_does_not_belong_to_the_question_is_refused(wattyear, words, message):
    assert message in wattyear("estimate", *words.split(), status=2).stderr
