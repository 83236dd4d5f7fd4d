"""Simulated series of the kinds that statisticians describe."""

import numpy as np
import parts
from numpy.random import Generator
from parts import log_uniform, red
from rows import DAY, Floats, Grid
from scipy.signal import lfilter
from scipy.special import expit
from settings import Setting, draw_setting, seasons


def measured(random: Generator, x: Floats) -> Floats:
    """A series of about unit spread as an amount, a factor, a count or a share."""
    x = (x - np.median(x)) / (np.mean(np.abs(x - np.median(x))) + 1e-12)
    kind = random.random()
    if kind < 0.3:
        return x + random.choice([0, log_uniform(random, 2, 100), log_uniform(random, 3, 20)])
    if kind < 0.68:
        return np.exp(np.clip(x * log_uniform(random, 0.02, 0.8), -9, 6))
    if kind < 0.86:
        rate = np.exp(np.clip(x * log_uniform(random, 0.05, 0.9), -9, 5)) * log_uniform(random, 0.1, 300)
        clumps = log_uniform(random, 0.5, 200)
        return random.poisson(rate * random.gamma(clumps, 1 / clumps, len(x))).astype(float)
    if kind < 0.93:
        return np.maximum(0, x + random.uniform(-0.7, 2))
    if kind < 0.97:
        return 100 * expit(x * random.uniform(0.3, 2) + random.normal(0, 1.5))
    return np.clip(x + 4, 0, random.uniform(4, 6))


def composed(random: Generator) -> tuple[Setting, Floats]:
    """A level, seasons, noise and events."""
    setting = draw_setting(random)
    n, period = setting.n, setting.period
    pattern, size = seasons(random, setting), log_uniform(random, 0.04, 2)
    noise = parts.noise(random, n, period) * size
    if period > 1 and random.random() < 0.4:
        noise *= np.exp(random.uniform(0, 0.6) * np.clip(pattern, -2, 2) * random.choice([1, 1, -1]))
    if 0 < setting.seconds <= DAY and random.random() < 0.6:
        # The weather: it changes in days, and may act on some hours more than on others.
        weather = (red if random.random() < 0.5 else parts.smooth)(
            random, n, log_uniform(random, 0.3, 8) * DAY / setting.seconds
        )
        noise += log_uniform(random, 0.08, 1) * weather * (1 + random.choice([0, 0.6]) * np.clip(pattern, -1.5, 2))
    moving = parts.level(random, n) * log_uniform(random, 0.2, 6 if n > 20 * period else 15)
    return setting, measured(random, moving + pattern + noise + parts.events(random, setting.origin, n, period, size))


def polynomial(random: Generator, order: int, reach: float) -> Floats:
    """1 - a1 B - ..., with all roots outside the unit circle."""
    coefficients = np.zeros(0)
    for partial in random.uniform(-reach, reach, order):
        partial = abs(partial) ** 0.7 if len(coefficients) == 0 and random.random() < 0.6 else partial
        coefficients = np.append(coefficients - partial * coefficients[::-1], partial)
    return np.append(1, -coefficients)


def arima(random: Generator) -> tuple[Setting, Floats]:
    setting = draw_setting(random, 1200)
    ar, ma = polynomial(random, random.integers(4), 0.9), polynomial(random, random.choice([0, 0, 1, 1, 2]), 0.8)
    differences = random.choice([0, 0, 0, 1, 1, 1, 2])
    lag = round(setting.period)
    if 1 < lag <= 24 and random.random() < 0.55:
        seasonal = np.zeros(lag + 1)
        seasonal[0], seasonal[lag] = 1, -random.choice([1, 1, random.uniform(0.4, 0.95)])
        ar = np.convolve(ar, seasonal)
        seasonal[lag] = -random.uniform(0.3, 0.9) if seasonal[lag] == -1 else 0
        ma, differences = np.convolve(ma, seasonal), min(differences, 1)
    if differences == 2:
        ar, ma = np.ones(1), np.array([1, -random.uniform(0.3, 0.95)])
    start = 10 * lag + 50
    y = lfilter(ma, ar, random.standard_normal(start + setting.n))[start:]
    y = y + (differences == 1) * random.choice([0, random.normal(0, 0.4)])
    for _ in range(differences):
        y = np.cumsum(y)
    return setting, y + random.choice([0, np.abs(y).max() * log_uniform(random, 1.1, 20)])


def textbook(random: Generator) -> tuple[Setting, Floats]:
    """A stationary ARMA process of low order with a strong memory, and sometimes a seasonal one."""
    origin, period = int(log_uniform(random, 80, 600)), random.choice([1, 1, 1, 4, 12, 12])
    radius, angle = random.uniform(0.5, 0.95), random.uniform(0.2, 2.8) ** 1.5 / 1.7
    ar = np.array([1, -radius] if random.random() < 0.6 else [1, -2 * radius * np.cos(angle), radius**2])
    if period > 1:
        ar = np.convolve(
            np.append(1, ar[1:] * random.uniform(0.3, 1) ** np.arange(1, len(ar))),
            np.r_[1, np.zeros(period - 1), -random.uniform(0.3, 0.9)],
        )
    setting = Setting(
        Grid("months", 0, int(12 // period)) if period > 1 else None, period, origin, origin + random.choice([3, 12])
    )
    y = lfilter([1, random.choice([0, random.uniform(-0.4, 0.8)])], ar, random.standard_normal(setting.n + 150))[150:]
    return setting, y + random.choice([0, 0, np.abs(y).max() * log_uniform(random, 1.1, 20)])


def drifting(random: Generator) -> tuple[Setting, Floats]:
    """An autoregression whose coefficient moves."""
    origin = int(log_uniform(random, 100, 1200))
    setting = Setting(None, 1, origin, origin + 2)
    slopes = np.linspace(*random.uniform(-0.9, 0.95, 2), setting.n).tolist()
    y = random.standard_normal(setting.n).tolist()
    for t in range(1, setting.n):
        y[t] += slopes[t] * y[t - 1]
    return setting, np.array(y) + random.choice([0, 20])


def lawful(random: Generator) -> tuple[Setting, Floats]:
    """A line and a fixed season, with little noise."""
    setting = draw_setting(random, 1500)
    y = np.linspace(0, random.choice([0, random.normal(0, 8)]), setting.n)
    if setting.period > 1:
        y = y + parts.repeated(parts.shape(random, setting.period), setting.phase) * random.choice([0, 1, 1, 1])
    y = y + log_uniform(random, 0.002, 0.5) * random.standard_normal(setting.n)
    return setting, y + random.choice([0, log_uniform(random, 3, 50) - y.min()])
