"""Simulated series that are tidy but for a few large events."""

import numpy as np
import parts
from numpy.random import Generator
from parts import log_uniform
from rows import DAY, HOUR, MINUTE, Floats, Grid
from settings import Setting, draw_setting, seasons


def disturbed(random: Generator) -> tuple[Setting, Floats]:
    """A tidy series with one large accident: a wrong value, a change of scale, a stock-out, a slump, or its end."""
    setting = draw_setting(random, 1000)
    n, time = setting.n, np.arange(setting.n)
    x = 0.4 * parts.level(random, n) + log_uniform(random, 0.03, 0.5) * seasons(random, setting)
    y = np.exp(np.clip(x + log_uniform(random, 0.015, 0.15) * random.standard_normal(n), -6, 6))
    start = max(0, setting.origin - int(log_uniform(random, 1, setting.origin + 1)))
    factor = log_uniform(random, 1.5, 12) ** random.choice([-1, 1])
    length = int(log_uniform(random, 2, 3 + setting.origin / 4))
    kind = random.random()
    if kind < 0.3 or start == setting.origin - 1 and kind < 0.85:
        y[start] *= factor ** random.choice([1, 1, 2])
    elif kind < 0.6:
        y[start:] *= factor
    elif kind < 0.75:
        y[max(0, start - length) : start] *= random.choice([0, 0, factor])
    elif kind < 0.9:
        since = time - (start - 2 * length)
        y *= 1 - random.uniform(0.4, 0.97) * (since >= 0) * np.clip(1 - since / (2 * length), 0, 1) ** random.uniform(
            0.4, 2
        )
    else:
        y[start:] = random.choice([0, 0, y[start]])
    return setting, y if random.random() < 0.7 else random.poisson(y * log_uniform(random, 20, 500)) * 1.0


def ending(random: Generator) -> tuple[Setting, Floats]:
    """A tidy series whose last few values jump. One such value is usually a spike, and several are usually a step."""
    setting = draw_setting(random, 300)
    n, origin, size = setting.n, setting.origin, log_uniform(random, 0.01, 0.08)
    x = parts.level(random, n) * log_uniform(random, 0.02, 0.8) + size * random.standard_normal(n)
    x += seasons(random, setting) * random.choice([0, 1, 1]) * log_uniform(random, 0.03, 0.4)
    length = min(random.choice([1, 1, 2, 2, 3, 4, 6, 9]), origin // 2)
    jump = min(size * log_uniform(random, 8, 120), 3) * random.choice([-1, 1])
    lasts = random.random() < {1: 0.2, 2: 0.75}.get(length, 0.9)
    x[origin - length : n if lasts else origin + random.integers(max(length, 1))] += jump
    return setting, np.exp(x.clip(-9, 9))


def mistyped(random: Generator) -> tuple[Setting, Floats]:
    """A short seasonal series with one value that is far too large or too small."""
    months = random.choice([3, 3, 1])
    period = 12 // months
    origin = int(period * log_uniform(random, 2, 6))
    setting = Setting(Grid("months", int(random.integers(400)), int(months)), period, origin, origin + period)
    x = parts.repeated(parts.shape(random, period), setting.phase) * log_uniform(random, 0.05, 0.7)
    x += parts.level(random, setting.n) * 0.1 + log_uniform(random, 0.015, 0.15) * random.standard_normal(setting.n)
    x[random.integers(origin - 1)] += random.uniform(1.5, 6) * random.choice([1, 1, 1, -1])
    return setting, np.exp(x)


def peaks(random: Generator) -> tuple[Setting, Floats]:
    """A steady series with large peaks or dips on some dates of the coming weeks, in every year or in one alone."""
    step = random.choice([1, 7, 7])
    origin, horizon = int(365 * log_uniform(random, 1.15, 6) / step), random.choice([4, 6, 10])
    grid = Grid("seconds", int(random.integers(14000)) * DAY, step * DAY)
    setting = Setting(grid, 365.25 / 7 if step == 7 else 7, origin, origin + horizon)
    n, size = setting.n, log_uniform(random, 0.015, 0.15)
    x = parts.level(random, n) * log_uniform(random, 0.02, 0.4) + size * parts.noise(random, n, 4)
    x += parts.season(random, setting.phase, setting.period) * random.choice([0, log_uniform(random, 0.02, 0.3)])
    year, years = random.choice([364, 365.25]) / step, np.arange(7)
    for last in random.choice(np.arange(origin - 2, n + 2), random.integers(1, 4), replace=False):
        heights = (
            log_uniform(random, 0.3, 2)
            * random.choice([1, 1, -1])
            * (1 + random.uniform(0, 0.15) * random.standard_normal(7))
        )
        heights *= years == random.integers(1, 3) if random.random() < 0.2 else 1
        times = np.round(last - years * year).astype(int)
        seen = (times >= 0) & (times < n)
        x[times[seen]] += heights[seen]
    return setting, np.exp(x)


def rescaled(random: Generator) -> tuple[Setting, Floats]:
    """A growing seasonal series whose latest values are on another scale, as after a merger or a change of units."""
    months = int(random.choice([1, 1, 3]))
    period = 12 // months
    origin = int(period * log_uniform(random, 4, 16))
    setting = Setting(Grid("months", int(random.integers(400)), months), period, origin, origin + 12)
    size = log_uniform(random, 0.01, 0.06)
    x = np.cumsum(random.normal(0.06, 0.06) / period + size * random.random() * random.standard_normal(setting.n))
    x += size * random.standard_normal(setting.n) + parts.season(random, setting.phase, period) * log_uniform(
        random, 0.03, 0.25
    )
    x[origin - random.integers(2, 12) :] += random.uniform(0.5, 2.6) * random.choice([-1, 1])
    return setting, np.exp(x)


def busy_days(random: Generator) -> tuple[Setting, Floats]:
    """Hourly values of over a year, with a date coming that was very busy or very quiet in each year before."""
    step = int(random.choice([HOUR, HOUR, 2 * HOUR, 30 * MINUTE]))
    period = DAY // step
    origin = int(period * log_uniform(random, 420, 900 if step >= HOUR else 450))
    setting = Setting(Grid("seconds", int(random.integers(14000)) * DAY, step), period, origin, origin + 3 * period)
    x = parts.season(random, setting.phase, period) * random.choice([0, 1, 1, 1]) * log_uniform(random, 0.05, 0.5)
    x += parts.noise(random, setting.n, period) * log_uniform(random, 0.02, 0.15)
    days = setting.days.astype(np.int64)
    start = np.datetime64(int(days[origin] + random.integers(-1, 3)), "D")
    month, length = start.astype("datetime64[M]"), random.choice([1, 1, 2, 5])
    heights = log_uniform(random, 0.2, 1.2) * random.choice([-1, 1]) * (1 + 0.1 * random.standard_normal(3))
    for years, height in enumerate(heights * (np.arange(3) == 1 if random.random() < 0.15 else 1)):
        since = days - ((month - 12 * years).astype("datetime64[D]") + (start - month)).astype(np.int64)
        x += height * ((since >= 0) & (since < length))
    return setting, np.exp(x)
