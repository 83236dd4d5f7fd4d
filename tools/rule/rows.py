"""The rule's inputs for one series, from the library's own code."""

import ctypes
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
MINUTE, HOUR, DAY = 60, 3600, 86400
# As `Kind` in src/forecast/prepared.hpp.
KINDS = ["levels", "same phase", "trends", "changes", "wiener", "arima", "analogues", "regression"]
KINDS += ["cleaning", "dates", "day kinds", "other cycle"]
MODULE = Path(__file__).parents[2] / "build" / "librule_rows.so"


@dataclass(frozen=True)
class Grid:
    """Evenly spaced dates: slot i is `first + i step` seconds, working days or months after the start of 1970."""

    unit: str
    first: int
    step: int

    def shifted(self, slots: int) -> "Grid":
        return Grid(self.unit, self.first + slots * self.step, self.step)


@dataclass(frozen=True)
class Case:
    """A series cut at an origin."""

    past: Floats
    future: Floats
    grid: Grid | None = None
    period: float = 0  # As if the user gave it.
    additive: bool = False


class Request(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("length", "unit", "first", "step")]
    _fields_ += [("period", ctypes.c_double)]
    _fields_ += [(name, ctypes.c_int64) for name in ("additive", "left_out", "step_count")]


@dataclass(frozen=True)
class Shape:
    features: int
    predictors: int
    blocks: int
    knots: Floats


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(str(MODULE))


@cache
def shape() -> Shape:
    sizes = np.zeros(4, np.int64)
    library().nonstat_row_shape(sizes.ctypes)
    knots = np.zeros(sizes[3])
    library().nonstat_knots(knots.ctypes)
    return Shape(*map(int, sizes[:3]), knots)


def rows_of(case: Case, steps: NDArray[np.int64], left_out: int = 0) -> tuple[NDArray[np.float32], Floats]:
    """The features, and the centre and spread that they are measured by, for rising steps from 0."""
    grid = case.grid
    unit = ["seconds", "working days", "months"].index(grid.unit) if grid else -1
    first, step = (0, 0) if grid is None else (value * (10**6 if unit == 0 else 1) for value in (grid.first, grid.step))
    request = Request(len(case.past), unit, first, step, case.period, case.additive, left_out, len(steps))
    rows, frames = np.empty((len(steps), shape().features), np.float32), np.empty((len(steps), 2))
    past, steps = np.ascontiguousarray(case.past, float), np.ascontiguousarray(steps, np.int64)
    library().nonstat_rows(ctypes.byref(request), past.ctypes, steps.ctypes, rows.ctypes, frames.ctypes)
    return rows, frames
