"""Every report opens with a page that prints alone."""

import base64
import json
import re

import pytest

from support.browser import chromium
from support.program import PROGRAM, ROOT, execute

PAPERS_IN = [(8.27, 11.69), (8.5, 11)]
SITE = {
    "base": "ai-campus",
    "title": "The north campus, in its second phase, with a title that takes two lines",
    "period": {"end": "2027-01-01T03:00"},
    "grid": {"contract": [{"kw": 50000}], "rules": {"slow": {"ramp_kw_per_min": 100, "over": "10min"}}},
}
METER = ROOT / "examples/meter"
COMMANDS = {
    "run": ["run", "site.yaml"],
    "other": ["run", "site.yaml", "--set", "fleet.racks.nodes=700"],
    "compare": ["compare", "run", "other"],
    "sweep": ["sweep", "site.yaml", "--vary", "fleet.racks.nodes=600,610,620,630,640,650,660,670,680"],
    "uncertainty": ["uncertainty", "site.yaml", "--runs", "10", "--limit", "grid.peak_kw<=80000"],
    "size": ["size", "site.yaml", "--max", "fleet.racks.nodes", "--limit", "grid.peak_kw<=75000", "--seeds", "1"],
    "bill": ["bill", "run", "--tariff", ROOT / "examples/planner/tariff.yaml"],
    "calibrate": ["calibrate", METER / "site.yaml", "--meter", METER / "power.csv"],
    "utility": ["export", "run", "--utility"],
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("kinds")
    (path / "site.yaml").write_text(json.dumps(SITE))
    for name, words in COMMANDS.items():
        execute(PROGRAM, *words, "--out", name, cwd=path)
    return path


def lede(page):
    return " ".join(page.each(".lede")[0].split())


@pytest.mark.parametrize("kind", [kind for kind in COMMANDS if kind != "other"])
def test_it_has_an_answer_a_chart_and_its_basis_on_one_sheet(browser, folder, kind):
    page = browser.open(next((folder / kind).glob("*.html")))
    assert len(page.each(".first")) == len(page.each(".first .plot")) == 1
    assert page.each(".lede b")
    assert page.each(".basis h3") == ["Measured", "Assumed"]
    if kind != "calibrate":
        assert page.each("h1") == [SITE["title"]]
        assert "2027-01-01 to 2027-01-01 03:00" in page.each(".facts")[0]
        assert "hypothetical plant" in page.each(".basis")[0]
        assert len(page.each(".cautions li")) == 3
    page.ask("document.querySelectorAll('.cautions ~ section, footer').forEach((e) => e.remove())")
    for width, height in PAPERS_IN:
        pdf = base64.b64decode(page.call("Page.printToPDF", paperWidth=width, paperHeight=height)["data"])
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 1


def test_passed_limits_come_before_warnings_of_hypothetical_values(browser, folder):
    page = browser.open(folder / "run/report.html")
    assert "above the contract" in lede(page)
    first, second, _ = page.each(".cautions li")
    assert "the load is above" in first
    assert "grid.rules.slow is broken" in second


@pytest.mark.parametrize(
    ("setting", "figure", "in_terminal"),
    [
        ("facility.pue=1.3", "it.peak_kw", False),
        ("facility={pue: 1.3, peak_overhead_kw: 20}", "facility.peak_kw", True),
        ("storage.yard={power_kw: 20, energy_kwh: 900, shave_to_kw: 60}", "grid.peak_kw", True),
    ],
)
def test_a_run_leads_with_its_outermost_peak(browser, wattyear, tmp_path, setting, figure, in_terminal):
    small = ("--set", "fleet.h100.nodes=32", "--set", "period.end=2018-01-02")
    said = wattyear("run", *small, "--set", setting, "--out", "out").stdout
    page = browser.open(tmp_path / "out/report.html")
    name, text = page.each(".lede [data-name]", "[e.dataset.name, e.textContent]")[0]
    assert name == figure
    assert len(page.each(".lede")) == len(page.each(".first .plot")) == 1
    assert bool(re.match(rf"Peak at the meter +{text}", said.splitlines()[3])) == in_terminal
