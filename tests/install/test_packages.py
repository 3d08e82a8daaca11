"""A new machine has only the packages that the scripts install, whatever else this one has."""

import re
import sys

from support.program import ROOT


def test_every_module_that_the_tests_import_is_listed():
    sources = [*ROOT.glob("tests/**/*.py"), *ROOT.glob("docs/**/*.md")]
    statement = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.MULTILINE)
    imported = {"".join(names) for path in sources for names in statement.findall(path.read_text(encoding="utf-8"))}
    debian = re.findall(r"(?m)^test +python3-(\w+)", (ROOT / "scripts/packages.txt").read_text())
    pypi = re.findall(r"(?m)^\w+", (ROOT / "tests/requirements.txt").read_text())
    assert "numpy" in imported
    assert imported - {*debian, *pypi, *sys.stdlib_module_names, "support", "wattyear"} == set()
