"""A scheduling policy that is a Python function."""

import ctypes
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from wattyear._library import POLICY, decode
from wattyear._watch import Watch

# wattyear_waiting_job and the two halves of wattyear_state.
_JOB = np.dtype(
    (
        np.record,
        [("submit_s", "f8"), ("gpus", "i8"), ("limit_s", "f8"), ("priority", "i8"), ("mean_w", "f8"), ("id", "i8")],
    )
)
_CHANGING, _PLACES = struct.Struct("NddN"), struct.Struct("NPPNP")
_STOP = -1


class _Queue(np.recarray):  # type: ignore[misc, unused-ignore]
    """A record array that skips the hooks which that class runs in Python for every new array and every field."""

    __array_finalize__ = np.ndarray.__array_finalize__

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key] if isinstance(key, str) else super().__getitem__(key)


@dataclass(slots=True)
class State:
    """What a policy sees in one pass. It is a copy, which the policy may keep."""

    now_s: float
    """Seconds from the period's start."""
    free_gpus: dict[str, int]
    """By the name of the pool. A pool without GPUs counts its cores."""
    power_kw: float
    """The IT power as a budget accounts it, by scheduler.power_rule: idle nodes and running jobs."""
    queue: "np.recarray[Any, Any]"
    """The first waiting jobs, in order of arrival: submit_s, gpus, limit_s, priority, mean_w (of the whole job), id."""


Policy = Callable[[State], Iterable[int]]


def _positions(answer: Any, most: int) -> Any:
    """The first `most` of them, as an array."""
    if type(answer) is range:  # which NumPy would take a number at a time
        answer = answer[:most]
        return np.arange(answer.start, answer.stop, answer.step)
    if not isinstance(answer, np.ndarray):
        if not isinstance(answer, Iterable):
            raise TypeError(
                f"the policy returned {answer!r}; return the positions of the jobs to start, or [] for none"
            )
        answer = np.array(list(islice(answer, most)))
    if answer.ndim != 1 or (answer.dtype.kind not in "iu" and answer.size):
        raise TypeError(
            f"the policy returned {answer.dtype} of shape {answer.shape}; return a row of whole positions in the "
            "queue, such as numpy.flatnonzero makes of a mask"
        )
    return answer[:most]


def _view(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


class _Run:
    """Views of the library's memory, which stays in place through a run. A pass then needs no call through ctypes."""

    def __init__(self, state: int, positions: int) -> None:
        pools, names, free_gpus, room, queue = _PLACES.unpack(_view(state + _CHANGING.size, _PLACES.size))
        self.changing = _view(state, _CHANGING.size)
        self.pool_names = [decode(name) for name in (ctypes.c_char_p * pools).from_address(names)]
        self.free_gpus = _view(free_gpus, 8 * pools).cast("q")
        self.queue = _view(queue, room * _JOB.itemsize)
        self.positions = np.frombuffer(_view(positions, 8 * (room + 1)), np.int64)


def callback_of(policy: Policy, watch: Watch) -> Any:
    """A wattyear_policy, which must be kept for as long as the library may call it."""
    runs: dict[int, _Run] = {}  # by the address of each one's state, which a later run may get again

    def choose(state: int, positions: int, _data: object) -> int:
        try:
            run = runs.get(state)
            calls, now_s, power_kw, length = _CHANGING.unpack(run.changing if run else _view(state, _CHANGING.size))
            if not (run and calls):
                run = runs[state] = _Run(state, positions)
            free_gpus = dict(zip(run.pool_names, run.free_gpus))  # noqa: B905
            queue = np.ndarray.__new__(_Queue, length, _JOB, run.queue[: length * _JOB.itemsize].tobytes())
            # One more than the queue holds is enough for the library to find the fault in an answer that is too long.
            chosen = _positions(policy(State(now_s, free_gpus, power_kw, queue)), length + 1)
            run.positions[: len(chosen)] = chosen
            return _STOP if watch.failure else len(chosen)
        except BaseException as failure:
            watch.failure = watch.failure or failure
            return _STOP

    return POLICY(choose)
