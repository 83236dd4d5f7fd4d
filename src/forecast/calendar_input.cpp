#include "nonstat/forecast/calendar_input.hpp"

#include <cmath>

#include "series/civil.hpp"

namespace nonstat {
namespace {

std::int64_t wall_of(const Calendar& calendar, std::int64_t slot) {
  const Instant instant = calendar.instant(slot);
  return instant.micros + instant.offset.value_or(0) * micros_per_second;
}

}  // namespace

CalendarPeriods calendar_periods(const Calendar& calendar) {
  CalendarPeriods periods;
  for (const double period : calendar.natural_periods()) {
    const double days = days_per_year * calendar.duration(period);
    (days < 0.005 ? periods.minute
     : days < 0.6 ? periods.hour
     : days < 4   ? periods.day
     : days < 100 ? periods.week
                  : periods.year) = period;
  }
  if (periods.day > 0 && periods.week == 0) periods.week = 7 * periods.day;
  if (periods.week > 0 && periods.year == 0) periods.year = periods.week * days_per_year / 7;
  return periods;
}

std::vector<int> days_of(const Calendar& calendar, std::span<const std::int64_t> slots) {
  constexpr double weeks_a_year = 52;
  std::vector<int> days;
  const CalendarPeriods periods = calendar_periods(calendar);
  // Days and weeks lie on a grid of whole days; steps such as three days do not.
  const bool weekly = std::floor(periods.year) == weeks_a_year;
  if (!calendar.dated() || !(weekly || periods.week >= 5)) return days;
  days.reserve(slots.size());
  for (const std::int64_t slot : slots) days.push_back(static_cast<int>(day_of(wall_of(calendar, slot))));
  return days;
}

}  // namespace nonstat
