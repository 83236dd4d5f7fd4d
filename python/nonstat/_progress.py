"""Progress on standard error, and Ctrl-C for runs that have no pause in which to notice it."""

import atexit
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
Progress = bool | Callable[[int, int], object] | None


class Watch:
    """The engine calls `tick` between series, at most ten times a second."""

    __slots__ = ("_cancelled", "_first", "_progress", "_shown")

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._cancelled = False
        self._shown = False
        self._first: tuple[float, int] | None = None

    def tick(self, done: int, total: int) -> None:
        if self._cancelled:
            raise KeyboardInterrupt
        if callable(self._progress):
            self._progress(done, total)
        elif self._progress or (self._progress is None and _someone_watches()):
            self._show(done, total)

    def _show(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._first is None or done < self._first[1]:
            self._first = now, done
        start, first_done = self._first
        if now - start > 1 and done > first_done:
            left = (now - start) / (done - first_done) * (total - done)
            print(f"\r{done} of {total} done, about {left:.0f} s left   ", end="", file=sys.stderr, flush=True)
            self._shown = True

    def close(self) -> None:
        self._cancelled = True
        if self._shown:
            print("\r" + " " * 60 + "\r", end="", file=sys.stderr, flush=True)


def _someone_watches() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def interruptibly(work: Callable[[], T]) -> T:
    """Waits for `work` on another thread, so that Ctrl-C returns at once. The work itself stops at its next tick."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    results: list[T] = []
    errors: list[BaseException] = []
    finished = threading.Event()

    def attempt() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finished.set()

    try:
        threading.Thread(target=attempt, daemon=True).start()
        while not finished.wait(0.1):  # A signal that another thread took would not end an endless wait.
            pass
    except BaseException:
        atexit.register(finished.wait, 5)  # The interpreter must not shut down under the work's last tick.
        raise
    if errors:
        raise errors.pop()
    return results[0]
