"""Simulated series of the kinds that people forecast in their work."""

import numpy as np
import parts
from numpy.random import Generator
from parts import log_uniform, red
from rows import DAY, HOUR, MINUTE, Floats, Grid
from scipy.signal import lfilter
from scipy.special import expit
from settings import Setting, draw_setting, seasons, within_day


def business(random: Generator) -> tuple[Setting, Floats]:
    """Sales or output by year, quarter or month: growth that persists for a time, with slumps and turns."""
    months = random.choice([12, 12, 3, 1])
    origin = int(log_uniform(random, 10, 50) * {12: 1, 3: 1.8, 1: 3.5}[months])
    setting = Setting(
        Grid("months", int(random.integers(400)), months), 12 / months, origin, origin + {12: 6, 3: 8, 1: 18}[months]
    )
    n, years = setting.n, months / 12
    swing, noise = log_uniform(random, 0.005, 0.08), log_uniform(random, 0.005, 0.2)
    growth = random.normal(0.04, 0.035) + swing * red(
        random, n, log_uniform(random, 0.5, 12) / years, parts.shocks(random, n)
    )
    turn = random.integers(2 * n)
    growth[turn:] += random.normal(-0.5, 0.7) * growth[:turn].mean() if turn else 0
    x = np.cumsum(growth * years + noise * years**0.5 * parts.shocks(random, n) * random.random())
    x += noise * random.random() * parts.noise(random, n, 2) + seasons(random, setting) * log_uniform(random, 0.01, 0.3)
    return setting, np.exp(x) if random.random() < 0.5 else np.abs(1 + x)


def clustered(random: Generator, n: int) -> Floats:
    """Returns whose volatility clusters, and may rise more after falls: GJR-GARCH with Student's t."""
    news, tail = random.uniform(0.03, 0.16), random.uniform(4.5, 12)
    memory, lean = random.uniform(0.95, 0.997) - news, random.choice([0, random.random()])
    y = (random.standard_t(tail, n) * np.sqrt(1 - 2 / tail)).tolist()
    variance = 1.0
    for t in range(n):
        y[t] *= variance**0.5
        variance = 1 - news - memory + news * y[t] ** 2 * (1 + lean if y[t] < 0 else 1 - lean) + memory * variance
    return np.array(y) + random.normal(0.02, 0.03)


def daily_risk(random: Generator) -> tuple[Setting, Floats]:
    """A long record of returns, forecast a day or two ahead."""
    origin = int(log_uniform(random, 300, 2000))
    return Setting(None, 1, origin, origin + 3), clustered(random, origin + 3)


def market(random: Generator) -> tuple[Setting, Floats]:
    """Returns, or the prices that they make."""
    setting = draw_setting(random, 3000)
    returns = clustered(random, setting.n)
    return setting, returns if random.random() < 0.4 else np.exp(np.cumsum(returns) * log_uniform(random, 0.003, 0.03))


def sparse(random: Generator) -> tuple[Setting, Floats]:
    """Intermittent demand, which may be seasonal, or fade."""
    setting = draw_setting(random, 1500)
    odds = parts.level(random, setting.n) * random.choice([0, 1, 2]) + seasons(random, setting) * random.choice(
        [0, 0, 0.7]
    )
    sold = random.random(setting.n) < expit(odds + random.uniform(-4, 1))
    sizes = 1 + random.poisson(log_uniform(random, 0.1, 20) * random.gamma(2, 0.5, setting.n))
    return setting, sold * sizes * (1.0 if random.random() < 0.8 else random.gamma(3, 1, setting.n))


def life_cycle(random: Generator) -> tuple[Setting, Floats]:
    """Launches, growth that is steady or slows, and products that die."""
    setting = draw_setting(random, 500)
    time = np.arange(setting.n) / setting.origin
    kind = random.random()
    if kind < 0.35:
        curve = expit((time - random.uniform(0.4, 1.1)) * log_uniform(random, 4, 14))
    elif kind < 0.55:
        curve = np.exp(np.minimum(time * random.uniform(1, 10), 30))
    elif kind < 0.75:
        curve = (time + 0.05) ** random.uniform(0.5, 1.5) / (1 + time * random.exponential(0.5))
    else:
        curve = expit((random.uniform(0.2, 0.95) - time) * log_uniform(random, 10, 200)) + log_uniform(
            random, 1e-4, 0.05
        )
    size = log_uniform(random, 0.005, 0.3 if kind >= 0.55 else 0.12)
    y = curve * np.exp(size * (parts.noise(random, setting.n, 4) + random.choice([0, 0, 2]) * seasons(random, setting)))
    return setting, y if random.random() < 0.6 else random.poisson(
        np.minimum(y * log_uniform(random, 20, 5000), 1e12)
    ) * 1.0


def counter(random: Generator) -> tuple[Setting, Floats]:
    """A running sum, such as a meter, that may have been set back."""
    setting = draw_setting(random, 1500)
    rate = parts.level(random, setting.n) * random.choice([0, 0.5, 1.5]) + seasons(random, setting) * random.choice(
        [0, 0.3]
    )
    clumps = log_uniform(random, 0.5, 30)
    y = np.cumsum(np.exp(np.clip(rate, -6, 6)) * random.gamma(clumps, 1 / clumps, setting.n))
    y += y[-1] * random.choice([0, log_uniform(random, 0.1, 20)])
    for _ in range(random.choice([0, 1, 1, 2])):
        start = parts.when(random, setting.origin, setting.n)
        y[start:] -= y[start]
    return setting, y - min(y.min(), 0)


def sticky(random: Generator) -> tuple[Setting, Floats]:
    """A price or a state that holds, and then jumps."""
    setting = draw_setting(random, 2000)
    spell = np.cumsum(random.random(setting.n) < log_uniform(random, 0.005, 0.3))
    states = random.random(spell[-1] + 1)
    states = np.cumsum(states - 0.4) if random.random() < 0.5 else np.round(states * random.integers(1, 4))
    y = states[spell] + random.choice([0, log_uniform(random, 0.003, 0.2)]) * parts.noise(random, setting.n, 4)
    return setting, y + random.choice([0, 1 - y.min()])


def hump(hour: Floats, peak: float | Floats, width: float | Floats) -> Floats:
    return np.exp(-(((hour - peak + 12) % 24 - 12) ** 2) / (2 * width**2))


def load(random: Generator) -> tuple[Setting, Floats]:
    """The demand of a town for power, water or calls, which follows the working day and the weather; or its price."""
    setting, hour, rest = within_day(random, [HOUR, HOUR, HOUR, 30 * MINUTE, 30 * MINUTE, 15 * MINUTE], 1500)
    n, period = setting.n, setting.period
    hour = hour + random.choice([0, 0, 0, random.uniform(0, 24)])
    year = np.cos(2 * np.pi * (setting.days / 365.25 + random.random()))
    shapes = [
        random.uniform(0.3, 1) * expit((0.5 - hump(hour, random.uniform(2, 5), random.uniform(2, 4))) * 6) * size
        + random.uniform(0, 0.6) * hump(hour, random.uniform(7, 11), random.uniform(1, 3)) * size**2
        + random.uniform(0, 0.5) * hump(hour, random.uniform(17, 20) + year, random.uniform(1, 3))
        for size in (1, random.uniform(0.4, 0.9))
    ]
    y = shapes[0] + rest * (
        shapes[1] * random.uniform(0.3, 1) + shapes[0] * random.uniform(0, 0.4) - shapes[0]
    ) * random.uniform(0.2, 1)
    heat = year * random.uniform(0.5, 2) + parts.smooth(random, n, period * log_uniform(random, 1, 5)) * 0.7
    heat += 0.4 * parts.smooth(random, n, period * 0.4) + hump(hour, 15, 4) * random.uniform(0.5, 1.5)
    cooling, heating = (np.logaddexp(0, 2 * (side * heat - random.uniform(0, 2))) / 2 for side in (1, -1))
    y += cooling * log_uniform(random, 0.03, 0.6) * (0.3 + hump(hour, 15, 5)) + heating * log_uniform(random, 0.02, 0.3)
    y += parts.level(random, n) * 0.1 + red(random, n, period * 0.1) * log_uniform(random, 0.005, 0.05)
    y = y + log_uniform(random, 0.2, 2) - min(y.min(), 0)
    kind = random.random()
    if kind < 0.35:
        # A day's prices are set together, and each hour's is much like the day before's.
        day = np.arange(n) + int(hour[0] / 24 * period)
        daily = red(random, day[-1] // period + 1, log_uniform(random, 1, 15))[day // period]
        hourly = red(random, n + period, period / 8, parts.shocks(random, n + period))[: -(-n // period) * period]
        keep = random.uniform(0, 0.7)
        hourly = lfilter([1], [1, -keep], hourly.reshape(-1, period), axis=0).ravel()[:n]
        x = (y - y.mean()) / y.std() + daily * random.uniform(0.1, 0.6) + hourly * random.uniform(0.1, 0.5)
        return setting, np.sinh(np.clip(x * random.uniform(0.3, 0.8), -4, 5)) + random.uniform(2, 5)
    if kind < 0.55:
        return setting, random.poisson((y - 0.8 * y.min()) * log_uniform(random, 20, 1000)) * 1.0
    return setting, y * (1 + log_uniform(random, 0.001, 0.03) * random.standard_normal(n))


def road(random: Generator) -> tuple[Setting, Floats]:
    """Speeds or travel times: free flow, and jams that come at rush hours on most working days, or by accident."""
    setting, hour, rest = within_day(random, [5 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE, HOUR], 25)
    n, period = setting.n, setting.period
    day = setting.days.astype(int) - int(setting.days[0])
    pressure = random.uniform(0.03, 0.2) * red(random, n, period / 50) + rest * hump(hour, 14, 3) * random.uniform(
        0, 0.7
    )
    for peak in (random.uniform(7, 9), random.uniform(16, 18.5)):
        size, shift = (random.normal(0, random.uniform(0.1, 0.4), day[-1] + 1)[day] for _ in range(2))
        pressure += (
            (1 - rest.clip(0, 1))
            * random.uniform(0.2, 1.8)
            * (1 + size)
            * hump(hour, peak + shift, random.uniform(0.8, 2.5))
        )
    pressure += 1.2 * expit(6 * (parts.smooth(random, n, period / 20) - random.uniform(2, 3.5)))
    jam = expit((pressure - 0.8) * log_uniform(random, 5, 20))
    noise = parts.noise(random, n, 4) * log_uniform(random, 0.01, 0.04) * (1 + 2 * jam + hump(hour, 3, 2.5))
    speed = np.maximum(1 - random.uniform(0.4, 0.85) * jam - random.uniform(0, 0.12) * hump(hour, 13, 5) + noise, 0.03)
    return setting, speed if random.random() < 0.8 else 1 / speed


def home(random: Generator) -> tuple[Setting, Floats]:
    """A steady base with bursts that favour some times of day, as a home's appliances make."""
    setting, hour, rest = within_day(random, [HOUR, 30 * MINUTE, 30 * MINUTE, 15 * MINUTE], 100)
    n, period = setting.n, setting.period
    habit = sum(
        random.uniform(0.3, 2.5) * hump(hour, random.uniform(*hours) + rest, log_uniform(random, 0.4, 3))
        for hours in ((6, 9), (17, 21), (0, 24))
    )
    pressure = (
        habit
        + red(random, n, period * log_uniform(random, 0.01, 0.1))
        + random.uniform(0, 0.7) * red(random, n, 2 * period)
    )
    burst = expit((pressure - np.quantile(pressure, random.uniform(0.6, 0.95))) * log_uniform(random, 1.5, 8))
    base = np.exp(parts.noise(random, n, 4) * log_uniform(random, 0.08, 0.4) + 0.3 * habit)
    return setting, base + log_uniform(random, 1, 15) * burst * random.gamma(4, 0.25, n)


def shop(random: Generator) -> tuple[Setting, Floats]:
    """Sales by day or week, with promotions, yearly peaks, closed days and stock-outs."""
    weekly = random.random() < 0.5
    step = 7 if weekly else 1
    origin = int(log_uniform(random, 60, 300) if weekly else log_uniform(random, 100, 2000))
    grid = Grid("seconds", int(random.integers(14000)) * DAY, step * DAY)
    setting = Setting(grid, 365.25 / 7 if weekly else 7, origin, origin + random.choice([13, 13, 28]))
    n = setting.n * step
    days = grid.first // DAY + np.arange(n)
    off, other = parts.holidays(random, days)
    x = parts.level(random, n) * log_uniform(random, 0.05, 0.6) + red(random, n, 10) * log_uniform(random, 0.03, 0.3)
    x += parts.season(random, days / 365.25, 365.25) * log_uniform(random, 0.03, 0.5) + other * random.uniform(0, 0.8)
    x += parts.season(random, days / 7, 7) * log_uniform(random, 0.05, 0.5)
    starts = (
        (random.random(n) < log_uniform(random, 0.01, 0.4))
        * (days % 7 == 3)
        * random.gamma(4, log_uniform(random, 0.03, 0.5), n)
    )
    x += lfilter(np.linspace(1, random.uniform(0.4, 1), random.choice([4, 7, 7, 10, 14])), 1, starts).clip(0, 3)
    rate = np.exp(x.clip(-5, 5)) * (off < random.choice([0.8, 1.2, 9])) * log_uniform(random, 0.3, 200)
    rate *= red(random, n, 15) < random.uniform(2, 6)
    clumps = log_uniform(random, 2, 100)
    return setting, random.poisson(rate * random.gamma(clumps, 1 / clumps, n)).reshape(-1, step).sum(1) * 1.0


def adoption(random: Generator) -> tuple[Setting, Floats]:
    """A share that follows an S-shaped curve towards its limit."""
    origin = int(log_uniform(random, 20, 150))
    setting = Setting(Grid("months", int(random.integers(400)), 1), 12, origin, origin + random.choice([12, 24]))
    odds = (np.arange(setting.n) / origin - random.uniform(0.5, 1)) * log_uniform(random, 5, 12)
    return setting, expit(odds + log_uniform(random, 0.02, 0.2) * parts.noise(random, setting.n, 2))


def discontinued(random: Generator) -> tuple[Setting, Floats]:
    """A product that sold well, was withdrawn, and still sells a few."""
    setting = draw_setting(random, 300)
    since = np.arange(setting.n) - setting.origin * random.uniform(0.2, 0.9)
    rate = (
        log_uniform(random, 50, 10_000) * expit(-since * log_uniform(random, 0.5, 3)) * random.gamma(5, 0.2, setting.n)
    )
    return setting, random.poisson(rate + log_uniform(random, 0.3, 15)) * 1.0
