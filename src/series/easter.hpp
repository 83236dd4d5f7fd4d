#pragma once
#include "series/civil.hpp"

namespace nonstat::inline series_detail {

/// Midnight of Western Easter Sunday, by the Gregorian computus in Gauss's form with Lichtenberg's (1997) corrections.
constexpr std::int64_t easter_sunday(int year) {
  const int century = year / 100, golden = year % 19;
  const int lunar = 15 + (3 * century + 3) / 4 - (8 * century + 13) / 25, solar = 2 - (3 * century + 3) / 4;
  const int moon = (19 * golden + lunar) % 30;
  const int full_moon = 21 + moon - (moon + golden / 11) / 29;  // As a day of March, like the next two.
  const int first_sunday = 7 - static_cast<int>(floor_modulo(year + year / 4 + solar, 7));
  const int sunday = full_moon + 7 - (full_moon - first_sunday) % 7;
  return midnight(year, 3, 1) + (sunday - 1) * micros_per_day;
}

}  // namespace nonstat::inline series_detail
