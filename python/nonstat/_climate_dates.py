"""cftime's dates, whose years may have 360 or 365 days, to the engine's times and back."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np

YEAR_LENGTHS = {"360_day": 360.0, "noleap": 365.0, "all_leap": 366.0, "julian": 365.25, "standard": 365.25}
GREGORIAN_REFORM = 1582
DAYS = "days since 0001-01-01"
SHORTEST_MONTH = timedelta(days=28)


@dataclass(frozen=True)
class ClimateCalendar:
    """Months are the same in every calendar, so they go to the engine as dates. Days are not, and go as years."""

    kind: Any
    """One of the dates, for its class and its calendar."""
    as_years: bool
    day: int | None = None
    """For months: the day that they are dated by, or the last of a shorter month."""

    def restore(self, times: Any) -> Any:
        """The engine's dates or decimal years, as an array of cftime's dates."""
        import cftime

        distinct, places = np.unique(times, return_inverse=True)
        if self.as_years:
            seconds = np.round((distinct - 1) * YEAR_LENGTHS[self.kind.calendar] * 86400)
            dates = cftime.num2date(
                seconds, "seconds since 0001-01-01", self.kind.calendar, has_year_zero=self.kind.has_year_zero
            )
        else:
            dates = np.array([self._date(date) for date in distinct.view("datetime64[us]").tolist()])
        return dates[places]

    def _date(self, date: datetime) -> Any:
        month = self.kind.replace(year=date.year, month=date.month, day=1)
        if self.day is not None:
            return month.replace(day=min(self.day, month.daysinmonth))
        return month.replace(day=date.day, hour=date.hour, minute=date.minute, second=date.second)


def read_climate_dates(dates: Any, resample: str | None) -> tuple[Any, ClimateCalendar]:
    """An array of datetime64, or of decimal years in the dates' own calendar; and the way back."""
    import cftime

    codes: dict[Any, int] = {}
    places = np.fromiter((codes.setdefault(date, len(codes)) for date in dates), np.int64, len(dates))
    distinct = list(codes)
    if not all(isinstance(date, cftime.datetime) for date in distinct):
        raise ValueError("a time is missing among the cftime dates; fill it in, or drop its row")
    first, ordered = min(distinct), sorted(distinct)
    if resample and re.fullmatch(r"\d*\s*(month|q|y|annual)\w*", resample.lower()):
        times, calendar = [_gregorian(date) for date in distinct], ClimateCalendar(first, False)
    elif len(ordered) > 1 and min(np.diff(ordered)) >= SHORTEST_MONTH and _keep_their_day(ordered):
        days = [date.day for date in ordered]
        last = all(date.day == date.daysinmonth for date in ordered)
        times = [datetime(date.year, date.month, 1) for date in distinct]
        calendar = ClimateCalendar(first, False, 31 if last else max(set(days), key=days.count))
    elif first.calendar == "proleptic_gregorian" or (first.calendar == "standard" and first.year > GREGORIAN_REFORM):
        times, calendar = [_gregorian(date) for date in distinct], ClimateCalendar(first, False)
    else:
        days_since = cftime.date2num(distinct, DAYS, first.calendar, has_year_zero=first.has_year_zero)
        return (1 + np.asarray(days_since, float) / YEAR_LENGTHS[first.calendar])[places], ClimateCalendar(first, True)
    return np.array(times, "datetime64[us]")[places], calendar


def _keep_their_day(dates: list[Any]) -> bool:
    """Whether the dates stand for months, and not for steps of some 30 days that drift through them."""
    days = [date.day for date in dates]
    return max(days) - min(days) <= 3


def _gregorian(date: Any) -> datetime:
    day = min(date.day, monthrange(date.year, date.month)[1])
    return datetime(date.year, date.month, day, date.hour, date.minute, date.second)
