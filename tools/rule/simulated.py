"""Simulated training cases."""

from collections.abc import Callable

import accidents
import numpy as np
import processes
import trades
from numpy.random import Generator
from parts import log_uniform, red
from rows import Case, Floats
from settings import Setting

Family = Callable[[Generator], tuple[Setting, Floats]]
# Thousands of origins from each.
FAMILIES: dict[Family, int] = {
    processes.composed: 170,
    trades.business: 70,
    processes.arima: 80,
    processes.textbook: 40,
    processes.drifting: 30,
    trades.market: 20,
    trades.daily_risk: 40,
    trades.sparse: 36,
    trades.life_cycle: 36,
    trades.adoption: 10,
    trades.discontinued: 6,
    trades.counter: 10,
    trades.sticky: 8,
    trades.load: 40,
    trades.road: 12,
    trades.home: 10,
    trades.shop: 32,
    accidents.disturbed: 36,
    accidents.ending: 24,
    accidents.mistyped: 6,
    accidents.peaks: 24,
    accidents.rescaled: 12,
    accidents.busy_days: 8,
    processes.lawful: 40,
}


def draw(family: Family, random: Generator) -> Case:
    setting, y = family(random)
    past = y[: setting.origin].astype(float)
    if random.random() < 0.08 and setting.origin > 10:
        gaps = red(random, setting.origin, log_uniform(random, 0.1, 1 + setting.origin / 20)) > random.uniform(0.3, 2)
        past[1:-1][gaps[1:-1]] = np.nan
    grid, period = setting.grid, 0.0
    if random.random() < 0.15 and setting.period in (1, 4, 12, 7, 24, 48):
        grid, period = None, random.choice([0, setting.period])
    return Case(past, y[setting.origin :].astype(float), grid, period, random.random() < 0.03)
