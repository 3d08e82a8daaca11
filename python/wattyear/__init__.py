"""wattyear simulates the power and energy of a GPU data centre.

    >>> import wattyear
    >>> result = wattyear.run("colocation", {"jobs.utilization": 0.6})
    >>> result["it.peak_kw"], result.series["it_kw"], result.tables["monthly"]

Each function does what the command of its name does. `scenario` is the name of a built-in, a path or a dict. `keys` are
then set in order, as by --set. Further keywords are the command's flags, with `_` for `-`, and a list for one that is
repeated. A DataFrame stands wherever a table's file does.

`progress` is True or False for a bar, which by default shows at a terminal and in a notebook; or a function that hears
the share that is done, and may return False to stop.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wattyear._inputs import Files, zone_of
from wattyear._library import CancelledError, Error, InputError, ResultWarning, checked, decode, encode, lib
from wattyear._policy import Policy, State
from wattyear._result import JOBS_FILE, Report, Result, read_table
from wattyear._study import Keys, Scenario, study, warn_of
from wattyear._watch import Progress

__all__ = [
    "CancelledError",
    "Error",
    "InputError",
    "Policy",
    "Report",
    "Result",
    "ResultWarning",
    "State",
    "bill",
    "calibrate",
    "open",
    "run",
    "size",
    "sweep",
    "uncertainty",
]
__version__ = decode(lib.wattyear_version())

_Path = str | os.PathLike[str]
_Table: TypeAlias = _Path | pd.DataFrame | pd.Series
_Tariff = _Path | Mapping[str, Any]
_Varied = Mapping[str, str | Iterable[Any]] | None


def _varied(vary: _Varied, files: Files) -> list[str]:
    """The values of --vary. Text stands as it is typed there, such as "0.2:0.8:0.2"."""
    lists = {
        key: values if isinstance(values, Iterable) and not isinstance(values, str | Mapping) else [values]
        for key, values in (vary or {}).items()
    }
    return [f"{key}=" + ",".join(files.yaml(value, key) for value in values) for key, values in lists.items()]


def _runs_folder(out: _Path | None, policy: Policy | str | None, files: Files) -> _Path:
    if out and callable(policy):
        raise InputError("a folder of runs cannot tell one function's runs from another's; leave out `out` or `policy`")
    return out or files.folder / "runs"


def run(
    scenario: Scenario = "colocation",
    keys: Keys = None,
    *,
    jobs: bool = False,
    policy: Policy | str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Result:
    """Simulates a scenario. `jobs` keeps a row for each job, as `Result.jobs`.

    `policy` replaces scheduler.policy with another name, or with a function. That is called with a State in each pass
    in which a job waits, and returns positions in `state.queue`. They start in that order, until one does not fit.
    """
    files = Files()
    options = {"jobs_csv": files.folder / JOBS_FILE if jobs else None}
    return study("run", scenario, keys, files, options, policy, threads, progress)


def open(path: _Path) -> Result:
    """Reads a stored result from its folder, or from its result.h5."""
    jobs_file = Path(path, JOBS_FILE).absolute()
    handle = checked(lib.wattyear_result_open, encode(path))
    return warn_of(Result(handle, Files(), jobs_file if jobs_file.is_file() else None), 1)


def sweep(
    scenario: Scenario = "colocation",
    keys: Keys = None,
    *,
    vary: _Varied = None,
    seeds: int = 1,
    out: _Path | None = None,
    policy: Policy | str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **flags: Any,
) -> pd.DataFrame:
    """Runs every combination of the values in `vary` on each seed, and returns runs.csv: a row for each run.

    Its `attrs["units"]` has the unit of each column that is a figure.
    `out` keeps the runs in a folder, with their report, and the same call then carries on after an interruption.
    """
    files = Files()
    folder = _runs_folder(out, policy, files)
    options = {"vary": _varied(vary, files), "seeds": seeds, "out": folder, **flags}
    result = study("sweep", scenario, keys, files, options, policy, threads, progress)
    runs = read_table(Path(folder, "runs.csv")).replace(
        {key: {f'"{path}"': files.shorten(path) for path in files.tables} for key in vary or {} if files.tables}
    )
    runs.attrs["units"] = dict(result.tables["run_columns"].itertuples(index=False))
    return runs


def uncertainty(
    scenario: Scenario,
    keys: Keys = None,
    *,
    out: _Path | None = None,
    policy: Policy | str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **flags: Any,
) -> Result:
    """Draws the scenario's `uncertain` inputs: `uncertainty("site.yaml", runs=200, limit="it.peak_kw<=10000")`."""
    files = Files()
    options = {"out": _runs_folder(out, policy, files), **flags}
    return study("uncertainty", scenario, keys, files, options, policy, threads, progress)


def size(
    scenario: Scenario = "colocation",
    keys: Keys = None,
    *,
    vary: _Varied = None,
    policy: Policy | str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **flags: Any,
) -> Result:
    """Finds the most or the least of a key: `size(max="fleet.h100.nodes", limit="it.peak_kw<=10000")["value"]`."""
    files = Files()
    return study("size", scenario, keys, files, {"vary": _varied(vary, files), **flags}, policy, threads, progress)


def calibrate(
    scenario: Scenario,
    keys: Keys = None,
    *,
    meter: _Table,
    threads: int | None = None,
    progress: Progress = None,
    **flags: Any,
) -> Result:
    """Fits the scenario's watts to a meter. The result's `scenario` is the calibrated one."""
    return study("calibrate", scenario, keys, Files(), {"meter": meter, **flags}, None, threads, progress)


def bill(load: Result | _Table, tariff: _Tariff | Sequence[_Tariff], **flags: Any) -> Result:
    """Bills a run or a meter's readings under one tariff, or several to compare. A tariff is a file, or its keys.

    The zone of a table's times is the tariff's too, unless `timezone` gives another.
    """
    files = Files()
    if isinstance(load, Result):
        load.write(files.folder / "run")
        load = files.folder / "run"
    zone = zone_of(load) if isinstance(load, pd.DataFrame | pd.Series) else None
    paths = []
    for each in [tariff] if isinstance(tariff, str | os.PathLike | Mapping) else tariff:
        paths.append(files.new_path("tariff", ".yaml") if isinstance(each, Mapping) else each)
        if isinstance(each, Mapping):
            Path(paths[-1]).write_text(files.yaml(each, "tariff"), encoding="utf-8")
    return study("bill", None, None, files, {"load": load, "tariff": paths, "timezone": zone, **flags})
