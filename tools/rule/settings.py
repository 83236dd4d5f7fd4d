"""The calendar and the length of a simulated series, and the seasons that go with them."""

from dataclasses import dataclass

import numpy as np
import parts
from numpy.random import Generator
from parts import log_uniform
from rows import DAY, HOUR, MINUTE, Floats, Grid


@dataclass(frozen=True)
class Setting:
    grid: Grid | None
    period: float  # The main one, or 1.
    origin: int
    n: int

    @property
    def seconds(self) -> int:
        """Of a step, or 0 unless it is a week or less."""
        return self.grid.step if self.grid and self.grid.unit == "seconds" else 0

    @property
    def phase(self) -> Floats:
        return np.arange(self.n) / self.period

    @property
    def days(self) -> Floats:
        return (self.grid.first + np.arange(self.n) * self.grid.step) / DAY


# Chance, unit, step, main period, least and most values, usual horizon.
CALENDARS = [
    (7, "months", 12, 1, 2, 80, 6),
    (7, "months", 3, 4, 5, 160, 8),
    (17, "months", 1, 12, 8, 600, 18),
    (11, "seconds", 7 * DAY, 365.25 / 7, 5, 700, 13),
    (22, "seconds", DAY, 7, 12, 2600, 28),
    (3, "working days", 1, 5, 30, 2000, 20),
    (11, "seconds", HOUR, 24, 40, 3000, 48),
    (1.5, "seconds", HOUR, 24, 9000, 20000, 48),
    (4, "seconds", 30 * MINUTE, 48, 100, 4000, 72),
    (2, "seconds", 15 * MINUTE, 96, 150, 4000, 96),
    (3, "seconds", 5 * MINUTE, 288, 300, 7000, 100),
    (9, None, 0, 1, 4, 2000, 14),
]


def draw_setting(random: Generator, longest: float = np.inf) -> Setting:
    choices = [row for row in CALENDARS if row[4] < longest / 4]
    chances = np.array([row[0] for row in choices])
    _, unit, step, period, least, most, horizon = choices[random.choice(len(choices), p=chances / chances.sum())]
    origin = int(least * (min(most, longest) / least) ** random.random() ** 0.55)
    horizon = min(round(horizon * random.choice([0.3, 1, 1, 1, 2, 2, 4, 10])), 4 * origin + 12, 1000)
    first = {"months": random.integers(400), "working days": random.integers(9000)}.get(unit)
    first = int(
        random.integers(14000) * DAY + random.integers(DAY) // step * step if first is None and unit else first or 0
    )
    if unit is None and random.random() < 0.4:
        period = log_uniform(random, 3, 3 + origin / 4)
        period = round(period) if random.random() < 0.6 else period
    return Setting(Grid(unit, first, step) if unit else None, period, origin, origin + horizon)


def seasons(random: Generator, setting: Setting) -> Floats:
    """All that repeats, with a size of the order of 1."""
    n, period = setting.n, setting.period
    total = np.zeros(n)
    if period > 1 and random.random() < (0.93 if period in (24, 48, 96, 288) else 0.75):
        total = parts.season(random, setting.phase, period)
    if setting.seconds:
        days = setting.days
        whole = days.astype(np.int64)
        off, other = parts.holidays(random, np.arange(whole[0], whole[-1] + 7))
        if setting.seconds > DAY:
            weeks = (random.normal(0, 1) * off + 2 * other)[: 7 * n].reshape(n, 7)
            return total * random.choice([0.2, 1, 1]) + (random.random() < 0.5) * weeks.sum(1) * 0.7
        off, other = off[whole - whole[0]], other[whole - whole[0]]
        if random.random() < 0.7:
            # Weekends and holidays have a level and a shape of their own.
            rest = np.array([0, 0, 0, 0, random.uniform(0, 0.2), random.uniform(0.5, 1), 1])[(whole + 3) % 7]
            rest = np.maximum(rest, off) if random.random() < 0.75 else rest
            if setting.seconds == DAY:
                total = total * random.uniform(0, 0.5) + rest * random.choice([-2.2, -2.2, 2])
            else:
                changed = parts.season(random, setting.phase, period) * random.uniform(0, 0.6) - total * random.random()
                weekly = parts.season(random, days / 7, 7 * period) * random.uniform(0, 0.2)
                total = total + weekly + rest * (changed + random.normal(-0.4, 0.6))
        if random.random() < 0.5:
            total = total + 2 * other
        if random.random() < 0.65:
            total = total + log_uniform(random, 0.1, 3) * parts.season(
                random, days / 365.25, 365.25 * DAY / setting.seconds
            )
    if random.random() < 0.05 and setting.origin > 40:
        cycle = log_uniform(random, 4, setting.origin / 4)
        total = total * random.choice([0, 0.3, 1]) + parts.season(random, np.arange(n) / cycle, cycle)
    return total


def within_day(random: Generator, steps: list[int], most_days: float) -> tuple[Setting, Floats, Floats]:
    """A setting with several values a day; the hour of each; and how far its day is one of rest."""
    step = random.choice(steps)
    period = DAY // step
    origin = min(int(period * log_uniform(random, 3, most_days)), 20_000)
    horizon = max(
        12, int(period * log_uniform(random, 0.15, 3)) if period > 48 else period * random.choice([1, 1, 2, 7])
    )
    first = random.integers(14000) * DAY + random.integers(period) * step
    # People often forecast from midnight.
    origin += -(first // step + origin) % period if random.random() < 0.4 else 0
    setting = Setting(Grid("seconds", int(first), int(step)), period, int(origin), int(origin + horizon))
    days = setting.days.astype(np.int64)
    weekend = np.array([0, 0, 0, 0, random.uniform(0, 0.1), random.uniform(0.6, 1), 1])[(days + 3) % 7]
    return setting, setting.days % 1 * 24, np.maximum(weekend, parts.holidays(random, days)[0])
