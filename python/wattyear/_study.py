"""One call of wattyear_study."""

import contextlib
import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from wattyear._inputs import Files
from wattyear._library import PROGRESS, Error, InputError, ResultWarning, checked, encode, lib
from wattyear._policy import Policy, callback_of
from wattyear._result import Result
from wattyear._watch import Progress, Watch

Scenario = str | os.PathLike[str] | Mapping[str, Any]
Keys = Mapping[str, Any] | None

_is_forked = False


def _note_fork() -> None:
    """GNU OpenMP hangs in a forked process if its parent had used threads, so such a process keeps to one."""
    global _is_forked
    _is_forked = True


os.register_at_fork(after_in_child=_note_fork)


@contextlib.contextmanager
def _load(scenario: Scenario | None, keys: Keys, files: Files) -> Iterator[int | None]:
    if scenario is None:
        handle = None
    elif isinstance(scenario, Mapping):
        handle = checked(lib.wattyear_scenario_parse, encode(files.yaml(scenario, "")))
    else:
        handle = checked(lib.wattyear_scenario_load, encode(scenario))
    try:
        for key, value in (keys or {}).items():
            checked(lib.wattyear_scenario_set, handle, encode(key), encode(files.yaml(value, key)))
        yield handle
    finally:
        lib.wattyear_scenario_free(handle)


def warn_of(result: Result, depth: int) -> Result:
    """`depth` is how many calls lie between the user's line and this."""
    for text in result.warnings:
        warnings.warn(text, ResultWarning, stacklevel=depth + 2)
    return result


def study(
    name: str,
    scenario: Scenario | None,
    keys: Keys,
    files: Files,
    options: Mapping[str, Any],
    policy: Policy | str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Result:
    if threads is not None and threads < 1:
        raise InputError(f"threads takes a number from 1, got {threads}; leave it out to use every core")
    if keys is not None and not hasattr(keys, "items"):
        raise InputError(f'keys are given as a dict, such as {{"seed": 3}}, got {keys!r}')
    if isinstance(policy, str):
        keys, policy = {**(keys or {}), "scheduler.policy": policy}, None
    stated = {option: value for option, value in options.items() if value is not None}
    watch = Watch(progress)
    try:
        with _load(scenario, keys, files) as handle:
            callback = callback_of(policy, watch) if policy else None
            if callback:
                lib.wattyear_scenario_set_policy(handle, callback, None)
            # A policy holds the interpreter's lock, so more threads would only wait for it.
            count = 1 if _is_forked else threads or int(bool(policy))
            arguments = encode(name), handle, encode(files.yaml(stated, "")), count, PROGRESS(watch.report), None
            with watch:
                result = Result(checked(lib.wattyear_study, *arguments), files, options.get("jobs_csv"))
    except Error as error:
        if not watch.failure:
            raise type(error)(files.shorten(str(error))) from None
    if watch.failure:
        raise watch.failure
    return warn_of(result, 2)
