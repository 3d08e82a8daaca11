"""The workbook's files as the sheets of one .xlsx file."""

import json

from support.sheets import typed_rows, workbook


def save(book, change=None, **more):
    """Writes the book's files as plan.xlsx, with other sheets, or None for those to leave out."""
    sheets = {path.stem.title(): typed_rows(path.read_text()) for path in sorted(book.folder.iterdir())} | more
    data = workbook(change=change, **{name: rows for name, rows in sheets.items() if rows is not None})
    (book.folder.parent / "plan.xlsx").write_bytes(data)


def test_the_sheets_give_the_plan_of_the_files(book, wattyear):
    save(book, Notes=[["For the board"]])
    done = wattyear("workbook", "plan.xlsx", "--json", "--out", "plan")
    plan, files = json.loads(done.stdout), book.run()
    for part in ("it", "facility", "cost"):
        assert plan[part] == files[part]
    assert 'the sheet "Notes" is not read' in done.stderr


def test_a_problem_is_placed_by_its_sheet_and_row(book, wattyear):
    save(book.replace("inventory", ",100,", ",many,"))
    assert 'plan.xlsx[inventory]:2: "many"' in wattyear("workbook", "plan.xlsx", status=2).stderr


def test_a_sheet_that_is_needed_is_named(book, wattyear):
    save(book, Phases=None)
    assert 'has no sheet "phases"' in wattyear("workbook", "plan.xlsx", status=2).stderr
