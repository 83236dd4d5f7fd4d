#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "nonstat/forecast/combined.hpp"
#include "nonstat/series/calendar.hpp"

/// What the default forecast takes from a calendar.
namespace nonstat {

[[nodiscard]] CalendarPeriods calendar_periods(const Calendar& calendar);

/// The date of each slot on the local clock, in days from 1970. Empty unless the slots are dates a week or less apart.
[[nodiscard]] std::vector<int> days_of(const Calendar& calendar, std::span<const std::int64_t> slots);

}  // namespace nonstat
