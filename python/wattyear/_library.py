"""The functions and structs of wattyear.h, and its errors as exceptions."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any


class Error(Exception):
    """A failure of the system, such as a full disk, or else one of the kinds below."""


class InputError(Error, ValueError):
    """Bad input. The message is the program's: the place, the cause and the way out."""


class CancelledError(Error):
    """A `progress` function returned False."""


class ResultWarning(UserWarning):
    """One of a result's warnings."""


Kind = IntEnum("Kind", ["NUMBER", "COUNT", "TEXT", "ABSENT", "SERIES", "COLUMN"], start=0)
Format = IntEnum("Format", ["SUMMARY", "JSON", "HTML"], start=0)


class Item(ctypes.Structure):
    _fields_ = (
        ("kind", c_int),
        *((name, c_char_p) for name in ("table", "name", "unit", "label", "help")),
        ("count", c_size_t),
        ("numbers", POINTER(c_double)),
        ("texts", POINTER(c_char_p)),
    )


PROGRESS = CFUNCTYPE(c_bool, c_double, c_void_p)
POLICY = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_void_p)

_ERROR = POINTER(c_void_p)
# The result's type, then those of the arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "error_message": (c_char_p, c_void_p),
    "error_status": (c_int, c_void_p),
    "error_free": (None, c_void_p),
    "scenario_load": (c_void_p, c_char_p, _ERROR),
    "scenario_parse": (c_void_p, c_char_p, _ERROR),
    "scenario_set": (c_bool, c_void_p, c_char_p, c_char_p, _ERROR),
    "scenario_set_policy": (None, c_void_p, POLICY, c_void_p),
    "scenario_free": (None, c_void_p),
    "study": (c_void_p, c_char_p, c_void_p, c_char_p, c_int, PROGRESS, c_void_p, _ERROR),
    "result_open": (c_void_p, c_char_p, _ERROR),
    "result_item": (c_bool, c_void_p, c_size_t, POINTER(Item)),
    "result_axis": (None, c_void_p, POINTER(c_int64), POINTER(c_int64)),
    "result_warning": (c_char_p, c_void_p, c_size_t),
    "result_format": (c_void_p, c_void_p, c_int),
    "result_write_with": (c_bool, c_void_p, c_char_p, c_bool, POINTER(c_char_p), _ERROR),
    "result_free": (None, c_void_p),
    "text_free": (None, c_void_p),
}

# A call through CDLL releases the interpreter's lock. The variable serves a clone that has been built, not installed.
lib = ctypes.CDLL(os.environ.get("WATTYEAR_LIBRARY") or str(Path(__file__).with_name("libwattyear.so")))
for _name, (_returns, *_takes) in _SIGNATURES.items():
    _function = getattr(lib, f"wattyear_{_name}")
    _function.restype, _function.argtypes = _returns, _takes


def encode(text: str | os.PathLike[str]) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise InputError(f"{text!r} holds a NUL character, which no key, value or path has; remove it")
    return data


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def checked(function: Any, *arguments: object) -> Any:
    """Calls a function whose last argument receives an error, and raises that."""
    error = c_void_p()
    value = function(*arguments, ctypes.byref(error))
    if not error:
        return value
    kind = {2: InputError, 3: CancelledError}.get(lib.wattyear_error_status(error), Error)
    message = decode(lib.wattyear_error_message(error))
    lib.wattyear_error_free(error)
    raise kind(message)
