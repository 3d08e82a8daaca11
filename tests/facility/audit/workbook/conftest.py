"""The case of 100 servers of 10.2 kW and 30 kW of other IT, and ways to change it."""

import json
import shutil

import pytest

from support.program import ROOT, Run

CASE = ROOT / "tests" / "cases" / "workbook"


class Book:
    """A copy of the case in the folder `book`. Files go by their stems, and each change returns the book."""

    def __init__(self, folder, wattyear):
        self.folder = shutil.copytree(CASE, folder / "book")
        self.wattyear = wattyear

    def path(self, stem):
        return self.folder / f"{stem}.csv"

    def replace(self, stem, old, new):
        text = self.path(stem).read_text()
        assert old in text
        self.path(stem).write_text(text.replace(old, new, 1))
        return self

    def add(self, stem, *rows):
        """Appends rows, which are filled up with empty cells."""
        lines = self.path(stem).read_text().splitlines()
        lines += [row + "," * (lines[0].count(",") - row.count(",")) for row in rows]
        self.path(stem).write_text("\n".join([*lines, ""]))
        return self

    def rows(self, stem, *rows):
        self.path(stem).write_text(self.path(stem).read_text().splitlines()[0] + "\n")
        return self.add(stem, *rows)

    def column(self, stem, name, *cells):
        lines = self.path(stem).read_text().splitlines()
        cells = [name, *cells, *[""] * len(lines)]
        self.path(stem).write_text("".join(f"{line},{cell}\n" for line, cell in zip(lines, cells, strict=False)))
        return self

    def run(self, *args):
        done = self.wattyear("workbook", "book", "--json", "--out", "out", "--force", *args)
        return Run(json.loads(done.stdout), self.folder.parent / "out", done.stderr)

    def refusal(self, *args):
        done = self.wattyear("workbook", "book", *args, status=2)
        assert not done.stdout
        assert list(self.folder.parent.iterdir()) == [self.folder]
        return done.stderr


@pytest.fixture
def book(tmp_path, wattyear):
    return Book(tmp_path, wattyear)
