"""Training cases from a folder of real series."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from rows import DAY, HOUR, MINUTE, Case, Floats, Grid

LONGEST_HISTORY = 20_000


@dataclass(frozen=True)
class Series:
    values: Floats
    grid: Grid | None


@dataclass(frozen=True)
class DataSet:
    name: str
    series: list[Series]
    horizon: int
    period: float
    weight: float


def on_grid(times: pd.Series, values: Floats) -> Series:
    """Finds the spacing of ISO dates, and leaves a gap where one is absent. Other times only count the rows."""
    if times.dtype.kind in "if":
        return Series(values, None)
    seconds = times.to_numpy().astype("datetime64[s]").astype(np.int64)
    unit, counts = "seconds", seconds
    if np.diff(seconds).min() >= 28 * DAY:
        unit, counts = "months", seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    step = int(np.diff(counts).min())
    slots = (counts - counts[0]) // step
    placed = np.full(slots[-1] + 1, np.nan)
    placed[slots] = values
    return Series(placed, Grid(unit, int(counts[0]), step))


def load(folder: Path) -> list[DataSet]:
    """Each CSV file is a set, with the columns unique_id, ds and y.

    sets.json may give a set's usual `horizon`, its `period` if it has no dates, and a factor on its `weight`.
    """
    index = folder / "sets.json"
    settings = json.loads(index.read_text()) if index.exists() else {}
    sets = []
    for path in sorted(folder.glob("*.csv*")):
        name = path.name.split(".")[0]
        groups = pd.read_csv(path).groupby("unique_id", sort=False)
        series = [on_grid(rows.ds, rows.y.to_numpy(float)) for _, rows in groups if rows.y.count() >= 12]
        own = settings.get(name, {})
        horizon = own.get("horizon", 24)
        # By the root of the number of separate forecasts that the set holds.
        weight = np.sqrt(sum(min(len(one.values) / horizon, 400) for one in series)) ** 0.7 * own.get("weight", 1)
        sets.append(DataSet(name, series, horizon, own.get("period", 0), weight))
    return sets


def coarser_factors(grid: Grid | None, period: float) -> list[int]:
    if grid is None:
        return {12: [3, 12], 4: [4]}.get(int(period), [2, 3, 4, 24])
    if grid.unit == "months":
        return [months // grid.step for months in (3, 12) if months > grid.step]
    steps = (15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, DAY, DAY, 7 * DAY)
    return [step // grid.step for step in steps if step > grid.step and step % grid.step == 0]


def draw(data: DataSet, random: Generator) -> Case | None:
    """One origin of one series, which may be summed with another or over time, shortened, negated or thinned."""
    series = data.series[random.integers(len(data.series))]
    y, grid, period, horizon = series.values, series.grid, data.period, data.horizon
    other = data.series[random.integers(len(data.series))]
    if random.random() < 0.3 and len(other.values) >= len(y):
        # The other may be from whole years earlier, so that a set of one series has sums too.
        year = 1 if grid is None else 12 // grid.step if grid.unit == "months" else 364 * DAY // grid.step
        added = np.roll(other.values[: len(y)], year * random.integers(3) if len(y) > 3 * year > 3 else 0)
        if other.grid == grid and np.count_nonzero(~np.isnan(added)) > 1:
            y = y + added * random.uniform(0.2, 1.5) * np.nanstd(y) / (np.nanstd(added) + 1e-12)
    factors = [factor for factor in coarser_factors(grid, period) if len(y) >= 24 * factor]
    if factors and random.random() < 0.3:
        factor = factors[random.integers(len(factors))]
        start = random.integers(factor) if grid is None or grid.step >= DAY or grid.unit == "months" else 0
        y = y[start : start + (len(y) - start) // factor * factor].reshape(-1, factor).sum(1)
        grid = grid and replace(grid.shifted(start), step=grid.step * factor)
        period, horizon = max(1, period // factor) if period else 0, max(6, round(horizon / factor**0.5))
    horizon = max(1, round(horizon * random.choice([0.3, 1, 1, 1, 1, 2, 4])))
    if len(y) < 8:
        return None
    # Later origins are more like those that people forecast from.
    least = min(max(6, len(y) // 8), 300)
    origin = least + int((len(y) - least) * random.random() ** 0.6)
    start = max(0, origin - LONGEST_HISTORY)
    if random.random() < 0.3:
        start = max(start, origin - int(np.exp(random.uniform(np.log(min(8 + origin / 40, origin)), np.log(origin)))))
    y = y[start : origin + horizon]
    kind = random.random()
    if kind < 0.04:
        y = np.nanmax(y, initial=0) * random.choice([0, 1.5]) - y
    elif kind < 0.09 and np.nanmin(y, initial=0) >= 0 and np.nansum(y) > 0:
        rate = np.nan_to_num(y) / np.nanmean(y) * np.exp(random.uniform(-1.5, 4))
        y = np.where(np.isnan(y), np.nan, random.poisson(rate))
    grid = grid.shifted(start) if grid and random.random() > 0.08 else None
    return Case(y[: origin - start], y[origin - start :], grid, period)
