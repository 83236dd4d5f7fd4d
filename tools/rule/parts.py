"""Random parts of series: levels, noises, seasons, effects of dates, and events."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from rows import Floats
from scipy.signal import lfilter


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def shocks(random: Generator, n: int) -> Floats:
    """White noise of about unit size: Gaussian, heavy-tailed or skewed."""
    kind = random.random()
    if kind < 0.55:
        return random.standard_normal(n)
    if kind < 0.85:
        return random.standard_t(random.uniform(2.5, 8), n) * 0.8
    size = log_uniform(random, 0.5, 6)
    return (random.gamma(size, 1, n) - size) / np.sqrt(size) * random.choice([1, 1, -1])


def red(random: Generator, n: int, memory: float, white: Floats | None = None) -> Floats:
    """A stationary AR(1) of unit variance that forgets in `memory` steps."""
    keep = np.exp(-1 / memory)
    white = random.standard_normal(n) if white is None else white
    return lfilter([np.sqrt(1 - keep**2)], [1, -keep], white, zi=[keep * random.standard_normal()])[0]


def smooth(random: Generator, n: int, memory: float) -> Floats:
    """The same, but with a continuous slope."""
    return red(random, n, memory / 2, red(random, n, memory / 2)) * np.sqrt(2 / max(memory, 2))


def noise(random: Generator, n: int, period: float) -> Floats:
    white = shocks(random, n)
    kind = random.random()
    if kind < 0.25:
        white = white * np.exp(random.uniform(0.15, 0.6) * red(random, n, log_uniform(random, 5, 200)))
    elif kind < 0.3:
        white[random.integers(n) :] *= log_uniform(random, 0.2, 5)
    kind = random.random()
    if kind < 0.35:
        return white
    memory = log_uniform(random, 0.5, max(4, period))
    share = random.random() if kind < 0.8 else 0
    return share * white + (1 - share**2) ** 0.5 * red(random, n, memory, random.permutation(white) if share else white)


def level(random: Generator, n: int) -> Floats:
    """A slow movement whose range over the series is of the order of 1."""
    time = np.linspace(0, 1, n)
    kind = random.integers(9)
    if kind == 0:
        return np.zeros(n)
    if kind == 1:
        return time * random.normal(0.5, 1.2)
    if kind <= 3:
        return np.cumsum(shocks(random, n)) / n**0.5 + time * random.normal(0.5, 1.5) * (kind - 2)
    if kind == 4:
        return np.cumsum(red(random, n, n * log_uniform(random, 0.02, 1)) + random.normal(0.3, 0.7)) * 2 / n
    if kind == 5:
        slopes = random.normal(0.3, 1.5, 6)[np.searchsorted(np.sort(random.uniform(0, 2, 5)), time)]
        return np.cumsum(slopes) / n
    if kind == 6:
        return sum(red(random, n, n * memory) for memory in (0.004, 0.02, 0.1, 0.5)) / 3
    if kind == 7:
        return random.normal(0.5, 1.5) / (1 + np.exp((random.uniform(0.2, 1.1) - time) * log_uniform(random, 4, 30)))
    return smooth(random, n, n * log_uniform(random, 0.03, 0.5)) / 2


def shape(random: Generator, period: float) -> Floats:
    """One cycle with mean 0 and variance 1: smooth, peaked, on and off, or ragged."""
    size = int(min(np.ceil(period), 400))
    phase = np.arange(size) / size
    kind = random.random()
    if kind < 0.45:
        orders = np.arange(1, min(size // 2, 10) + 1)[:, None]
        weights = random.standard_normal(orders.shape) * orders ** -random.uniform(0.5, 3)
        cycle = (weights * np.cos(2 * np.pi * (orders * phase + random.random(orders.shape)))).sum(0)
    elif kind < 0.85:
        cycle = np.zeros(size)
        for _ in range(random.integers(1, 4)):
            away = np.abs((phase - random.integers(size) / size + 0.5) % 1 - 0.5)
            width = log_uniform(random, max(0.3 / size, 0.008), 0.3)
            cycle += random.uniform(0.3, 1) * np.exp(-(np.minimum(away / width, 9) ** (2 if kind < 0.7 else 8)))
        cycle *= random.choice([1, 1, 1, -1])
    else:
        cycle = random.standard_normal(size) if size <= 60 else red(random, size, size / 25)
    return (cycle - cycle.mean()) / (cycle.std() + 1e-9)


def repeated(cycle: Floats, phase: Floats) -> Floats:
    place = phase % 1 * len(cycle)
    below = np.minimum(place.astype(int), len(cycle) - 1)
    return cycle[below] + (place - below) * (np.roll(cycle, -1)[below] - cycle[below])


def season(random: Generator, phase: Floats, period: float) -> Floats:
    """A pattern whose shape, size and timing may each drift."""
    n = len(phase)
    if period > 12 and random.random() < 0.2:
        phase = phase + random.uniform(0, 0.03) * smooth(random, n, period * log_uniform(random, 1, 20))
    pattern = repeated(shape(random, period), phase)
    if random.random() < 0.5:
        pattern = pattern * np.exp(random.uniform(0, 0.35) * red(random, n, period * log_uniform(random, 0.7, 30)))
    for _ in range(random.choice([0, 1, 2])):
        drift = random.uniform(0, 0.35) * red(random, n, period * log_uniform(random, 2, 50))
        pattern = pattern + drift * repeated(shape(random, period), phase)
    return pattern


def holidays(random: Generator, days: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """For each day, how far it is a day off, and the effects of dates that are not."""
    span = np.arange(days[0], days[-1] + 1)
    dates = span.astype("datetime64[D]")
    month = dates.astype("datetime64[M]").astype(int) % 12 + 1
    day = (dates - dates.astype("datetime64[M]")).astype(int) + 1
    weekday = (span + 3) % 7
    off, other = np.zeros(len(span)), np.zeros(len(span))
    if random.random() < 0.7:
        off[(month == 12) & (day >= 24) | (month == 1) & (day <= 2)] = random.uniform(0, 0.7)
        off[(month == 12) & (day == 26) | (month == 1) & (day == 1)] = random.uniform(0.5, 1.1)
        off[(month == 12) & (day == 25)] = random.uniform(0.9, 1.6)
        if random.random() < 0.4:
            other += (
                random.uniform(0, 1) * (month == 12) * (day <= 23) * np.exp((day - 23) / log_uniform(random, 2, 15))
            )
    for _ in range(random.integers(6)):
        off[(month == random.integers(1, 13)) & (day == random.integers(1, 29))] = random.uniform(0.6, 1.1)
    for _ in range(random.integers(4)):
        nth = (month == random.integers(1, 13)) & ((day - 1) // 7 == random.integers(4))
        off[nth & (weekday == random.choice([0, 0, 3, 4]))] = random.uniform(0.6, 1.1)
    off[random.random(len(span)) < random.uniform(0, 0.008)] = 0.9
    if random.random() < 0.3:
        for _ in range(random.integers(1, 4)):
            by_date = random.random() < 0.5
            when = day == random.integers(1, 29) if by_date else (weekday == 4) & ((day - 1) // 7 == random.integers(4))
            other += (when & (month == random.integers(1, 13))) * log_uniform(random, 0.7, 5)
    if random.random() < 0.2:
        other += (
            np.exp(-((day - random.choice([1, 1, 15, 25])) % 31) / log_uniform(random, 0.1, 4)) * random.exponential()
        )
    return off[days - days[0]], other[days - days[0]]


def when(random: Generator, origin: int, n: int) -> int:
    """A time for an event: anywhere, or shortly before the origin, where it matters most."""
    if random.random() < 0.5:
        return int(random.integers(n))
    return max(0, origin - int(log_uniform(random, 1, origin + 1)))


def events(random: Generator, origin: int, n: int, period: float, size: float) -> Floats:
    """Steps, spikes, fading shocks and episodes, of some times the size of the noise."""
    total, time = np.zeros(n), np.arange(n)

    def height() -> float:
        return size * log_uniform(random, 2, 40) * random.choice([-1, 1])

    if random.random() < 0.2:
        for _ in range(random.choice([1, 1, 2, 4])):
            # A step at the very last value cannot be told from a spike, and spikes are the more common.
            start = when(random, origin, n)
            total[start - (start == origin - 1 and random.random() < 0.8) :] += height()
    if random.random() < 0.2:
        for _ in range(random.choice([1, 1, 2, 4])):
            total[when(random, origin, n)] += height()
    if random.random() < 0.15:
        # Spikes of one sign that keep coming, as promotions do.
        pulses = (random.random(n) < log_uniform(random, 0.004, 0.15)) * height() / 2 * random.exponential(1, n)
        wide = lfilter(np.ones(random.choice([1, 1, 2, 3, int(period) if period < 15 else 6])), 1, pulses)
        total += lfilter([1], [1, -random.choice([0, 0, random.uniform(0, 0.9)])], wide) * random.choice(
            [1, np.sign(wide.sum())]
        )
    if random.random() < 0.07:
        since = time - when(random, origin, n)
        total += height() * (since >= 0) * np.exp(-np.maximum(since, 0) / log_uniform(random, 0.7, 3 + n / 10))
    if random.random() < 0.12:
        for _ in range(random.choice([1, 1, 3])):
            # One that has ended by the origin is as common as one that is under way.
            end, length = when(random, origin, n), int(log_uniform(random, 2, 3 + min(n / 5, 5 * max(period, 6))))
            recovery = np.clip(
                (end - time) / log_uniform(random, 0.5, length) if random.random() < 0.4 else end - time, 0, 1
            )
            total += height() * (time >= end - length) * recovery
    return total
