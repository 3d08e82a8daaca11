"""Workbooks as openpyxl writes them, and as XML for what it cannot write."""

import csv
import io
import zipfile
from contextlib import suppress
from datetime import date, datetime, time

import openpyxl

LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def typed(text):
    """The value that a spreadsheet makes of a cell that is typed."""
    for kind in (int, float, date.fromisoformat, datetime.fromisoformat, time.fromisoformat):
        with suppress(ValueError):
            value = kind(text)
            return text if getattr(value, "tzinfo", None) else value
    return text or None


def typed_rows(text, separator=","):
    return [[typed(cell) for cell in row] for row in csv.reader(text.splitlines(), delimiter=separator)]


def workbook(rows=None, change=None, **sheets):
    """The bytes of a workbook with these rows, or these sheets of rows. `change` gets it before it is saved."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, own in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        for row in own:
            sheet.append(row)
    if change:
        change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def raw_workbook(rows, texts="", settings=""):
    """A workbook of one sheet, from the XML within its sheetData, sst and workbook. Style 1 is a date with a time."""
    parts = {"worksheet": "s.xml", "styles": "styles.xml", "sharedStrings": "/xl/texts.xml"}
    links = "".join(f'<Relationship Id="{kind}" Type="{LINK}/{kind}" Target="{to}"/>' for kind, to in parts.items())
    return zipped(
        {
            "_rels/.rels": f'<r><Relationship Id="a" Type="{LINK}/officeDocument" Target="xl/workbook.xml"/></r>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/workbook.xml": f'<workbook>{settings}<sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>',
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
            "xl/texts.xml": f"<sst>{texts}</sst>",
            "xl/s.xml": f'\ufeff<?xml version="1.0"?><x:worksheet><x:sheetData>{rows}</x:sheetData></x:worksheet>',
        }
    )
