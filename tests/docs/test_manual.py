"""The manual's generated pages are current, and its links lead somewhere."""

import re

import pytest

from support.program import ROOT

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL, *sorted((ROOT / "examples").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link within the project."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", ["keys", "figures"])
def test_a_reference_page_is_what_the_program_prints(wattyear, name):
    is_current = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") == wattyear("reference", name).stdout
    assert is_current, f"run: build/wattyear reference {name} > docs/{name}.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    broken = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


@pytest.mark.parametrize("index", ["README.md", "docs/README.md"])
def test_the_readme_and_the_index_list_every_page(index):
    assert set(MANUAL) - {path for path, _ in links(ROOT / index)} - {ROOT / index} == set()


def test_the_citation_and_the_changelog_have_the_programs_version(wattyear):
    _, version = wattyear("--version").stdout.split()
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
    assert re.search(r"(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))[1] == version
