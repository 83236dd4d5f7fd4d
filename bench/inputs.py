"""Makers of inputs. Each takes a generator and a size, and gives the table that every program reads."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy.signal import fftconvolve, lfilter

Maker = Callable[[Generator, int], pl.DataFrame]


def series(y: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame({"ds": np.arange(1, len(y) + 1), "y": y})


def columns(x: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame(x, [f"x{j + 1}" for j in range(x.shape[1])], orient="row")


def factor(plain: float, seasonal: float, period: int) -> np.ndarray:
    """(1 + plain B)(1 + seasonal B^period)"""
    return np.convolve([1, plain], [1, *[0] * (period - 1), seasonal])


def arma(ar: Sequence[float] = (1,), ma: Sequence[float] = (1,)) -> Maker:
    """For polynomials in B, which may have unit roots. The least value is 10."""

    def make(random: Generator, n: int) -> pl.DataFrame:
        y = lfilter(ma, ar, random.normal(size=n + 500))[500:]
        return series(y - y.min() + 10)

    return make


def airline(period: int) -> Maker:
    return arma(factor(-1, -1, period), factor(-0.4, -0.6, period))


def fractional(d: float, white: float = 0, slope: float = 0) -> Maker:
    def make(random: Generator, n: int) -> pl.DataFrame:
        k = np.arange(1, 2 * n)
        y = fftconvolve(np.cumprod([1, *((k - 1 + d) / k)]), random.normal(size=2 * n))[n : 2 * n]
        return series(y + white * random.normal(size=n) + slope * np.arange(n))

    return make


def drifting(random: Generator, n: int) -> pl.DataFrame:
    """An MA(1) whose coefficient and deviation are lines."""
    e = random.normal(size=n + 1) * np.linspace(1, 1.5, n + 1)
    return series(e[1:] + np.linspace(0.6, -0.6, n) * e[:-1])


def cycles(count: int) -> Maker:
    def make(random: Generator, n: int) -> pl.DataFrame:
        waves = (0.8**k * np.sin(2 * np.pi * np.arange(n) / (7.3 * 1.7**k)) for k in range(count))
        return series(sum(waves) + random.normal(size=n))

    return make


def with_line(maker: Maker) -> Maker:
    return lambda random, n: series(maker(random, n)["y"].to_numpy() + 0.1 * np.arange(n))


def with_gaps(maker: Maker, share: float) -> Maker:
    """In y, or else in every column. The first and last rows stay whole."""

    def make(random: Generator, n: int) -> pl.DataFrame:
        table = maker(random, n)
        names = ["y"] if "y" in table else table.columns
        values = table.select(names).to_numpy(writable=True)
        values[1:-1][random.random(values[1:-1].shape) < share] = np.nan
        return table.with_columns(pl.DataFrame(values, names, orient="row", nan_to_null=True))

    return make


def with_regressors(maker: Maker, count: int, ahead: int = 0) -> Maker:
    """The last `ahead` rows have regressors and no value."""

    def make(random: Generator, n: int) -> pl.DataFrame:
        x = random.normal(size=(n + ahead, count))
        y = maker(random, n + ahead)["y"].to_numpy() + x @ random.normal(size=count)
        y[n:] = np.nan
        return series(y).fill_nan(None).hstack(columns(x))

    return make


def panel(length: int, step: str = "M", by_date: bool = False, first: int = 0) -> Maker:
    """n seasonal random walks with noise. `step` is a unit of NumPy's dates."""

    def make(random: Generator, n: int) -> pl.DataFrame:
        season = random.uniform(0, 8, (n, 1)) * np.sin(np.arange(length) * np.pi / 6) * (step == "M")
        y = 200 + season + random.normal(size=(n, length)).cumsum(axis=1) + random.normal(size=(n, length))
        ids = pl.Series([f"item_{first + i:06}" for i in range(n)]).gather(np.arange(n).repeat(length))
        dates = (np.datetime64("2010", step) + np.arange(length)).astype("datetime64[D]")
        table = pl.DataFrame({"unique_id": ids, "ds": np.tile(dates, n), "y": y.ravel()})
        return table.sort("ds", "unique_id") if by_date else table

    return make


def uneven(random: Generator, n: int) -> pl.DataFrame:
    times = np.cumsum(random.uniform(0.1, 1.9, n))
    return pl.DataFrame({"t": times, "y": np.sin(times / 15) + 0.5 * random.normal(size=n)})


def scattered(random: Generator, n: int) -> pl.DataFrame:
    """Points u, v of the unit square, with values z."""
    u, v = random.random((2, n))
    return pl.DataFrame({"u": u, "v": v, "z": np.sin(6 * u) * np.cos(5 * v) + 0.3 * random.normal(size=n)})


def field(rows: int, rank: int) -> Maker:
    """n columns: modes whose sizes fall by 0.8, plus unit noise."""

    def make(random: Generator, n: int) -> pl.DataFrame:
        modes = random.normal(size=(rows, rank)) * 0.8 ** np.arange(rank) @ random.normal(size=(rank, n))
        return columns(modes + random.normal(size=(rows, n)))

    return make
