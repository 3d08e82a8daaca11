"""A result of the library as pandas objects."""

import ctypes
import difflib
import html
import json
import os
import weakref
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wattyear._inputs import Files
from wattyear._library import Format, Item, Kind, checked, decode, encode, lib

if TYPE_CHECKING:
    import xarray

JOBS_FILE = "jobs.csv"
# Until 3.1, pandas had to be asked to read the last bit of a number.
_EXACTLY = {"float_precision": "round_trip"} if [*map(int, pd.__version__.split(".")[:2])] < [3, 1] else {}


def read_table(path: Path) -> pd.DataFrame:
    """One of the library's CSV files, to the same bits. Only an empty cell is missing: a pool may be called `NA`."""
    return pd.read_csv(path, **_EXACTLY, keep_default_na=False, na_values=[""], low_memory=False)


def _values(item: Item) -> Any:
    """A copy, which outlives the result."""
    if item.texts:
        return [decode(text) for text in item.texts[: item.count]]
    values = np.empty(item.count)
    ctypes.memmove(values.ctypes.data, item.numbers, values.nbytes)
    return values


def _frame(items: list[Item], index: pd.Index | None = None) -> pd.DataFrame:
    frame = pd.DataFrame({decode(item.name): _values(item) for item in items}, index=index)
    frame.attrs["units"] = {decode(item.name): decode(item.unit) for item in items}
    return frame


class Report(str):
    """The HTML of report.html. A notebook shows it as a page."""

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self)}" style="width:100%;height:80vh;border:0"></iframe>'

    def __repr__(self) -> str:
        return f"<a report of {len(self):,} characters of HTML>"


class Result(Mapping[str, Any]):
    """What a run or a study gives. As a mapping it holds the figures by their dotted names: `result["it.peak_kw"]`."""

    def __init__(self, handle: int, files: Files, jobs_file: Path | None = None) -> None:
        self._handle, self._files, self._jobs_file = handle, files, jobs_file
        weakref.finalize(self, lib.wattyear_result_free, handle)

    def _items(self, *kinds: Kind) -> Iterator[Item]:
        for index in count():
            item = Item()
            if not lib.wattyear_result_item(self._handle, index, item):
                return
            if item.kind in kinds:
                yield item

    def _format(self, form: Format) -> str:
        address = lib.wattyear_result_format(self._handle, form)
        text = decode(ctypes.string_at(address))
        lib.wattyear_text_free(address)
        return text

    @cached_property
    def _figures(self) -> dict[str, Any]:
        return {
            decode(item.name): (int if item.kind == Kind.COUNT else float)(item.numbers[0])
            if item.numbers
            else decode(item.texts[0])
            for item in self._items(Kind.NUMBER, Kind.COUNT, Kind.TEXT)
        }

    def __getitem__(self, name: str) -> Any:
        if name in self._figures:
            return self._figures[name]
        if name in self.absent:
            raise KeyError(f"{name} is absent: {self.absent[name]}")
        hints = difflib.get_close_matches(str(name), self._figures, 1)
        raise KeyError(f"there is no figure {name}" + "".join(f"; did you mean {hint}?" for hint in hints))

    def __contains__(self, name: object) -> bool:
        return name in self._figures

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return self._format(Format.SUMMARY).rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    def __reduce__(self) -> Any:
        raise TypeError("a Result cannot be pickled or copied; pass on dict(result) or its tables, or write() it")

    @cached_property
    def absent(self) -> dict[str, str]:
        """Why each figure that the result could not give is left out."""
        return {decode(item.name): decode(item.texts[0]) for item in self._items(Kind.ABSENT)}

    @cached_property
    def units(self) -> dict[str, str]:
        """Of each figure and series. "1" is a fraction or a ratio."""
        items = self._items(Kind.NUMBER, Kind.COUNT, Kind.SERIES)
        return {decode(item.name): decode(item.unit) for item in items}

    @cached_property
    def warnings(self) -> list[str]:
        texts = takewhile(bool, (lib.wattyear_result_warning(self._handle, index) for index in count()))
        return [self._files.shorten(decode(text)) for text in texts]

    @cached_property
    def series(self) -> pd.DataFrame:
        """A column for each series, by the UTC start of each step. `attrs["units"]` has their units."""
        items = list(self._items(Kind.SERIES))
        start_ms, step_ms = ctypes.c_int64(), ctypes.c_int64()
        lib.wattyear_result_axis(self._handle, start_ms, step_ms)
        start, step = pd.Timestamp(start_ms.value, unit="ms", tz="UTC"), pd.Timedelta(step_ms.value or 1, "ms")
        return _frame(items, pd.date_range(start, periods=items[0].count if items else 0, freq=step, name="time"))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The small tables, and the curves of the report's charts. Each has `attrs["units"]`."""
        columns: dict[str, list[Item]] = {}
        for item in self._items(Kind.COLUMN):
            columns.setdefault(decode(item.table), []).append(item)
        return {name: _frame(items) for name, items in columns.items()}

    @cached_property
    def jobs(self) -> pd.DataFrame | None:
        """jobs.csv, if the run was asked for it."""
        return read_table(self._jobs_file) if self._jobs_file else None

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json."""
        return dict(json.loads(self._format(Format.JSON)))

    @property
    def scenario(self) -> Any:
        """The scenario with every default, as a dict that `run` takes. That of a calibration is the calibrated one."""
        return self._files.restore(self.summary["provenance"].get("scenario"))

    def to_xarray(self) -> "xarray.Dataset":
        """The series as xarray opens them from result.h5: along `time`, in UTC without a zone."""
        import xarray

        variables = {
            decode(item.name): ("time", _values(item), {"units": decode(item.unit), "long_name": decode(item.label)})
            for item in self._items(Kind.SERIES)
        }
        return xarray.Dataset(variables, {"time": self.series.index.tz_localize(None)})

    def report(self) -> Report:
        return Report(self._format(Format.HTML))

    def write(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the command's files, and each DataFrame that was an input. An earlier result there needs `force`."""
        paths = [*self._files.tables, *([str(self._jobs_file)] if self._jobs_file else [])]
        files = (ctypes.c_char_p * (len(paths) + 1))(*map(encode, paths))
        checked(lib.wattyear_result_write_with, self._handle, encode(folder), force, files)
