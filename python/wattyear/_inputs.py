"""Python values as the YAML and the files that the library reads."""

import datetime
import json
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from wattyear._library import InputError


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked process leaves its parent's files alone
        shutil.rmtree(folder, ignore_errors=True)


def _as_file(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """An index is kept if it has a name or holds times. Times keep their offsets, and durations become seconds."""
    frame = table.to_frame(table.name or "value") if isinstance(table, pd.Series) else table.copy(deep=False)
    if frame.columns.nlevels > 1:
        raise InputError("the DataFrame has several rows of headings; give each column one name")
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.to_timestamp()
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    for name in frame.select_dtypes("timedelta"):
        frame[name] = frame[name].dt.total_seconds()
    return frame


def zone_of(table: pd.DataFrame | pd.Series) -> datetime.tzinfo | None:
    """That of its index, or else of its first column of times that has one."""
    kinds = [table.index.dtype, *(table.dtypes if isinstance(table, pd.DataFrame) else [])]
    return next((kind.tz for kind in kinds if isinstance(kind, pd.DatetimeTZDtype)), None)


class Files:
    """The temporary files of one call, which last as long as its result."""

    def __init__(self) -> None:
        self.tables: dict[str, pd.DataFrame | pd.Series] = {}  # by the path of each one's file

    @cached_property
    def folder(self) -> Path:
        folder = os.path.abspath(tempfile.mkdtemp(prefix="wattyear-"))
        weakref.finalize(self, _remove, folder, os.getpid())
        return Path(folder)

    def new_path(self, key: str, suffix: str) -> Path:
        stem, number = re.sub(r"[^\w.-]", "_", key)[-100:], 1
        path = self.folder / f"{stem}{suffix}"
        while path.exists():
            number += 1
            path = self.folder / f"{stem}-{number}{suffix}"
        return path

    def shorten(self, message: str) -> str:
        """Leaves the folder out of a message, which then names a table for its key: <jobs.log.csv>:12."""
        if "folder" not in vars(self):
            return message
        return re.sub(re.escape(f"{self.folder}/") + r"([\w.-]*\w)", r"<\1>", message)

    def plain(self, value: object, key: str) -> object:
        """The value in JSON's types. A table becomes the path of a file that is named for `key`."""
        if isinstance(value, pd.DataFrame | pd.Series):
            path = self.new_path(f"input-{key}", ".csv")
            _as_file(value).to_csv(path, index=False)
            self.tables[str(path)] = value
            return str(path)
        if isinstance(value, np.datetime64 | np.timedelta64):
            value = pd.Timestamp(value) if isinstance(value, np.datetime64) else pd.Timedelta(value)
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, datetime.date):
            return value.isoformat()
        if isinstance(value, datetime.timedelta):
            return f"{value.total_seconds():f}s"
        if isinstance(value, datetime.tzinfo):
            return str(value).removeprefix("UTC") or "UTC"
        if isinstance(value, Mapping):
            return {str(name): self.plain(item, f"{key}.{name}".lstrip(".")) for name, item in value.items()}
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return [self.plain(item, key) for item in value]
        raise InputError(
            f"{key} cannot be a {type(value).__name__}; give a number, text, a list, a dict or a DataFrame"
        )

    def yaml(self, value: object, key: str) -> str:
        """Text is taken to be YAML already, as --set takes it."""
        return value if isinstance(value, str) else json.dumps(self.plain(value, key), ensure_ascii=False)

    def restore(self, value: object) -> object:
        """Puts the tables back in place of their paths."""
        if isinstance(value, dict):
            return {name: self.restore(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.restore(item) for item in value]
        return self.tables.get(value, value) if isinstance(value, str) else value
