"""report.html, as Chromium shows it."""

import base64
import html
import itertools
import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from support.browser import chromium
from support.program import simulate_into

ZONE = "America/Denver"
FOUR_DIGITS = 5e-4
SMALL = ("--set", "fleet.h100.nodes=64")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    return simulate_into(tmp_path_factory.mktemp("report") / "year", *SMALL, "--set", f"period.timezone={ZONE}")


@pytest.fixture(scope="module")
def power(year):
    times = pd.to_datetime(year.series("time"), unit="ms", utc=True).tz_convert(ZONE)
    return pd.Series(year.series("it_kw"), times)


def text_of(run):
    return (run.folder / "report.html").read_text(encoding="utf-8")


def headings(run):
    return [html.unescape(re.sub("<.*?>", "", text)) for text in re.findall("<h3>(.*?)</h3>", text_of(run))]


def first_data(run, name):
    return json.loads(re.search(f'data-{name}="(.*?)"', text_of(run))[1])


def assert_sound(page):
    assert page.problems == []
    assert len(page.requests) == 1  # the file itself
    assert not re.search(r"\b(nan|NaN|inf|null|undefined)\b", page.ask("document.body.innerText"))
    assert page.ask("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    for labels in page.each(
        ".plot", "[...e.querySelectorAll('.x:not(.title)')].map((t) => t.getBoundingClientRect().toJSON())"
    ):
        shown = [box for box in labels if box["width"]]
        assert shown
        assert all(left["right"] <= right["left"] for left, right in itertools.pairwise(shown))


def hover(page, selector, across, down):
    box = page.each(selector, "(e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON())")[0]
    page.ask("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    x, y = box["left"] + across * box["width"], box["top"] + down * box["height"]
    page.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
    return page.each(".tip div")


def test_a_year_is_one_small_file_that_fits_wide_and_narrow_windows(browser, year):
    assert (year.folder / "report.html").stat().st_size < 1_000_000
    page = browser.open(year.folder / "report.html")
    for width in (1100, 700, 360):
        page.resize(width)
        assert_sound(page)
    assert all(titles == 2 for titles in page.each(".plot", "e.querySelectorAll('.title').length"))
    assert page.each("h2")[0] == "Three questions, one factor each"
    assert page.each("h2")[-1] == "Assumptions"
    assert "The power traces are modeled" in page.each(".cautions")[0]
    assert page.each(".inputs code") == [source["sha256"] for source in year["provenance.inputs"]]


def test_every_figure_is_that_of_the_summary_and_reads_as_it(browser, year):
    page = browser.open(year.folder / "report.html")
    figures = page.each("[data-name]", "[e.dataset.name, Number(e.dataset.value), e.textContent]")
    for name, value, text in figures:
        assert value == year[name], name
        number, _, unit = text.removeprefix(">").replace(",", "").partition(" ")
        scale = {"%": 100} | ({"min": 60, "s": 3600} if name.endswith(("_h", "hours")) else {})
        assert abs(float(number) - value * scale.get(unit, 1)) <= 10 ** -len(number.partition(".")[2]), name
    assert {"duty_factor.gpu", "it.peak_factor", "it.capacity_factor", "it.nameplate_mwh"} <= set(
        page.each(".cards [data-name]", "e.dataset.name")
    )


def test_the_band_keeps_each_bins_extremes(year, power):
    days = power.to_numpy().reshape(365, 1440)
    drawn = np.array(first_data(year, "points"))[:, 3:]
    np.testing.assert_allclose(drawn, np.c_[days.mean(1), days.min(1), days.max(1)], rtol=FOUR_DIGITS)


def test_the_heat_map_is_by_local_day_and_hour_through_both_changes_of_the_clock(year, power):
    expected = power.groupby([power.index.hour, power.index.dayofyear]).mean().unstack()
    assert expected.isna().sum().sum() == 1
    np.testing.assert_allclose(np.array(first_data(year, "cells"), float).reshape(24, 365), expected, rtol=FOUR_DIGITS)


def test_hovering_shows_the_values_under_the_pointer(browser, year, power):
    page = browser.open(year.folder / "report.html")
    day = power["2018-01-11"]
    assert hover(page, "#power > figure:first-of-type .plot", 10.5 / 365, 0.5) == [
        "2018-01-11 00:00",
        f"IT power, 1d means: {day.mean():.4g} kW ({day.min():.4g} to {day.max():.4g})",
    ]
    assert hover(page, ".plot:has(.cells)", 199.5 / 365, 14.5 / 24) == [
        "2018-07-19, 14:00",
        f"Mean IT power (kW): {power['2018-07-19 14'].mean():.4g}",
    ]
    march = year["tables.monthly"][2]
    assert hover(page, "#power .plot:has(path.bars)", 2.5 / 12, 0.5) == [
        "Month: 2018-03",
        f"IT energy: {march['energy_mwh']:.4g} MWh",
        f"Nameplate: {march['nameplate_mwh']:.4g} MWh",
    ]


def test_the_100_ms_peak_can_be_pointed_at_among_its_6000_ticks(simulate):
    run = simulate(*SMALL, "--set", "period.end=2018-01-02", "--set", "resolution=0.1s")
    points = json.loads(re.search('id="fast".*?data-points="(.*?)"', text_of(run), re.DOTALL)[1])
    assert len(points) < 1000
    assert [0, pytest.approx(run["peaks_kw.100ms"], rel=FOUR_DIGITS)] in [point[2:] for point in points]


def test_a_year_prints_on_a_few_pages(browser, year):
    pdf = base64.b64decode(browser.open(year.folder / "report.html").call("Page.printToPDF")["data"])
    assert 3 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 6


@pytest.mark.parametrize(
    ("settings", "has", "lacks"),
    [
        (
            ["period.end=2018-01-01 00:10", "resolution=0.1s", "step=0.1s", "period.timezone=Asia/Kathmandu"],
            ["How much does it use in 10 min?", "Peak against window", "Spectrum"],
            ["By day and hour", "The week of the peak"],
        ),
        (
            [
                "period.end=2028-01-01",
                "step=7d",
                "fleet.h100.deployments=[{date: 2021-01-01, nodes: 16}]",
                "jobs.utilization=0.1",
            ],
            ["Energy by month"],
            ["By day and hour", "The week of the peak", "Spectrum"],
        ),
        (
            ["period.end=2018-01-20", "step=7min", "jobs=~", "fleet.h100.idle_w=0"],
            ["By day and hour", "The week of the peak"],
            ["Jobs waiting", "By workload"],
        ),
        (
            ["period.end=2018-01-03", "scheduler.power_budget_kw=140", "fleet.old={nodes: 16, hardware: h100-4gpu}"],
            ["By pool", "Mean wait by job size"],
            ["The week of the peak"],
        ),
    ],
    ids=["ten minutes", "ten years", "idle at no power", "two pools on a budget"],
)
def test_any_run_gets_the_charts_that_suit_it(browser, simulate, settings, has, lacks):
    run = simulate(*SMALL, *(word for setting in settings for word in ("--set", setting)))
    assert_sound(browser.open(run.folder / "report.html", width=420))
    assert set(has) <= set(headings(run))
    assert not set(lacks) & set(headings(run))


def test_hundreds_of_traces_stay_under_1_mb_and_the_page_says_where_it_stops(simulate, tmp_path):
    (tmp_path / "trace.csv").write_text("time_s,w\n0,1000\n600,2000\n")
    names = [f"trace_{number}" for number in range(900)]
    scenario = {
        "base": "colocation",
        "period": {"end": "2018-01-02"},
        "traces": {name: {"file": "trace.csv", "nodes": 1, "time": "time_s", "power": "w"} for name in names},
        "jobs": {"mix": dict.fromkeys(names, 1)},
    }
    (tmp_path / "site.yaml").write_text(json.dumps(scenario))
    run = simulate("site.yaml", *SMALL)
    assert (run.folder / "report.html").stat().st_size < 1_000_000
    workloads = text_of(run).partition("By workload")[2].partition("</table>")[0]
    assert f"Only the first {workloads.count('<td>trace_')} fit this page" in workloads


def test_names_from_users_stay_text(browser, simulate, wattyear, tmp_path):
    name = "<img src=x onerror=alert(1)>\"'&amp;$name"
    (tmp_path / f"{name}.yaml").write_text("base: colocation\nperiod: {end: 2018-01-02}\n")
    run = simulate(f"{name}.yaml", *SMALL)
    page = browser.open(run.folder / "report.html")
    assert page.each("h1") == [name]
    assert page.each("img") == []
    wattyear(*shlex.split(page.each("#command")[0])[1:], "--out", name)
    assert (tmp_path / name / "report.html").read_text(encoding="utf-8") == text_of(run)

    wattyear("compare", name, simulate(f"{name}.yaml").folder, "--out", "both")
    assert_sound(browser.open(tmp_path / "both" / "report.html"))
    assert page.each("img") == []
    assert f"1: {name}" in page.each(".legend li")


def test_report_draws_the_same_page_again_but_keeps_an_edited_one(simulate, wattyear, tmp_path):
    run = simulate(*SMALL, "--set", "period.end=2018-01-10")
    page, original = run.folder / "report.html", text_of(run)
    page.unlink()
    wattyear("report", run.folder)
    assert text_of(run) == original

    page.write_text("mine")
    assert "wattyear did not write this file" in wattyear("report", run.folder, status=2).stderr
    assert text_of(run) == "mine"
    wattyear("report", run.folder / "result.h5", "--out", "copy")
    assert (tmp_path / "copy" / "report.html").read_text(encoding="utf-8") == original
    assert "--force" in wattyear("report", run.folder, "--out", "copy", status=2).stderr
    assert "has no result.h5" in wattyear("report", "copy", status=2).stderr
