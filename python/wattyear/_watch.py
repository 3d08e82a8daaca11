"""Watches over a call into the library: its progress, Ctrl-C, and exceptions in the functions that it calls back."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

Progress = Callable[[float], object] | bool | None

_WIDTH, _QUIET_S, _REDRAW_S = 30, 1.0, 0.1


class Watch:
    """An exception cannot pass through C, so it is kept in `failure`, the call is cancelled, and it is raised after."""

    def __init__(self, progress: Progress) -> None:
        self.failure: BaseException | None = None
        self._hear = progress if callable(progress) else None
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._shows_bar = is_watched if progress is None else progress is True
        self._draw_at = time.monotonic() + _QUIET_S
        self._has_bar = False
        self._handler: Callable[[int, FrameType | None], object] | None = None

    def __enter__(self) -> "Watch":
        handler = signal.getsignal(signal.SIGINT)
        if callable(handler) and threading.current_thread() is threading.main_thread():
            self._handler = handler
            signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        if self._handler:
            signal.signal(signal.SIGINT, self._handler)
        if self._has_bar:
            print("\r" + " " * (_WIDTH + 8), end="\r", file=sys.stderr, flush=True)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """The first Ctrl-C cancels at the next report. A second is raised at once, for a policy that never returns."""
        try:
            if self._handler:
                self._handler(number, frame)
        except BaseException as interruption:
            if self.failure:
                raise
            self.failure = interruption

    def _draw(self, done: float) -> None:
        print(f"\r[{'#' * round(done * _WIDTH):-<{_WIDTH}}] {done:4.0%}", end="", file=sys.stderr, flush=True)
        self._draw_at, self._has_bar = time.monotonic() + _REDRAW_S, True

    def report(self, done: float, _data: object) -> bool:
        """A wattyear_progress."""
        try:
            if self._shows_bar and time.monotonic() >= self._draw_at:
                self._draw(done)
            return not self.failure and (self._hear is None or self._hear(done) is not False)
        except BaseException as failure:
            self.failure = self.failure or failure
            return False
