#pragma once
#include <chrono>
#include <cstdint>
#include <optional>

#include "nonstat/series/calendar.hpp"

/// Arithmetic on wall-clock times, in microseconds from 1970.
namespace nonstat::inline series_detail {

/// Dates run from the year 1 to the year 9999.
inline constexpr std::int64_t earliest_wall = -719162 * micros_per_day;
inline constexpr std::int64_t latest_wall = 2932897 * micros_per_day - 1;
inline constexpr std::int64_t micros_per_week = 7 * micros_per_day;
inline constexpr double days_per_year = 365.25;  ///< The Julian year, in which geodesy and astronomy give rates.

constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr std::int64_t floor_modulo(std::int64_t a, std::int64_t b) { return a - floor_divide(a, b) * b; }

constexpr std::int64_t day_of(std::int64_t wall) { return floor_divide(wall, micros_per_day); }
constexpr std::int64_t clock_of(std::int64_t wall) { return floor_modulo(wall, micros_per_day); }
/// Monday is 0.
constexpr int weekday_of(std::int64_t wall) { return static_cast<int>(floor_modulo(day_of(wall) + 3, 7)); }

/// The time since the start of the Monday of its week.
constexpr std::int64_t time_of_week(std::int64_t wall) {
  return floor_modulo(wall + 3 * micros_per_day, micros_per_week);
}

struct Civil {
  int year;
  int month;
  int day;
};

constexpr Civil civil_of(std::int64_t wall) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day_of(wall)))};
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

constexpr int days_in_month(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((std::chrono::year(year) / month / std::chrono::last).day()));
}

/// Midnight of a date that exists.
constexpr std::int64_t midnight(int year, int month, int day) {
  return std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count() * micros_per_day;
}

constexpr std::optional<std::int64_t> checked_midnight(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1) return std::nullopt;
  if (day > days_in_month(static_cast<int>(year), static_cast<int>(month))) return std::nullopt;
  return midnight(static_cast<int>(year), static_cast<int>(month), static_cast<int>(day));
}

}  // namespace nonstat::inline series_detail
