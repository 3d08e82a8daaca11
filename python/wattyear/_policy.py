"""A scheduling policy that is a Python function."""

import ctypes
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wattyear._library import POLICY, decode
from wattyear._watch import Watch

# wattyear_waiting_job and wattyear_state.
_JOB = np.dtype(
    (
        np.record,
        [("submit_s", "f8"), ("gpus", "i8"), ("limit_s", "f8"), ("priority", "i8"), ("mean_w", "f8"), ("id", "i8")],
    )
)
_STATE = struct.Struct("NddNPPNP")
_POSITION = np.dtype(np.int64)
_STOP = -1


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


def _positions(answer: Any, most: int) -> bytes:
    if isinstance(answer, range):  # which NumPy would take a number at a time
        answer = answer[:most]
        answer = np.arange(answer.start, answer.stop, answer.step, _POSITION)
    elif not isinstance(answer, np.ndarray):
        if not isinstance(answer, Iterable):
            raise TypeError(
                f"the policy returned {answer!r}; return the positions of the jobs to start, or [] for none"
            )
        answer = np.array(list(answer))
    if answer.ndim != 1 or (answer.size and answer.dtype.kind not in "iu"):
        raise TypeError(
            f"the policy returned {answer.dtype} of shape {answer.shape}; return a row of whole positions in the "
            "queue, such as numpy.flatnonzero makes of a mask"
        )
    chosen: bytes = answer[:most].astype(_POSITION, copy=False).tobytes()
    return chosen


def callback_of(policy: Policy, watch: Watch) -> Any:
    """A wattyear_policy, which must be kept for as long as the library may call it."""
    names: dict[int, list[str]] = {}  # of the pools, by where each run keeps them

    def choose(state: int, positions: int, _data: object) -> int:
        try:
            calls, now_s, power_kw, pools, names_at, free_at, length, queue_at = _STATE.unpack(
                ctypes.string_at(state, _STATE.size)
            )
            if not calls:
                names[names_at] = [decode(name) for name in (ctypes.c_char_p * pools).from_address(names_at)]
            free_gpus = dict(zip(names[names_at], memoryview(ctypes.string_at(free_at, 8 * pools)).cast("q")))  # noqa: B905
            queue = np.ndarray.__new__(np.recarray, length, _JOB, ctypes.string_at(queue_at, length * _JOB.itemsize))
            # One more than the queue holds is enough for the library to find the fault in an answer that is too long.
            chosen = _positions(policy(State(now_s, free_gpus, power_kw, queue)), length + 1)
            ctypes.memmove(positions, chosen, len(chosen))
            return _STOP if watch.failure else len(chosen) // _POSITION.itemsize
        except BaseException as failure:
            watch.failure = watch.failure or failure
            return _STOP

    return POLICY(choose)
