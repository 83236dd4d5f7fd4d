#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/time_column.hpp"

/// Dates such as 01/02/03 or 10MAR01, whose order of fields and century only their whole column settles.
namespace nonstat::inline io_detail {

/// How far some times are from even spacing.
struct Unevenness {
  /// `ticks` are in any order. If they are wall times, a weekend in daily data is no gap.
  Unevenness(std::vector<std::int64_t> ticks, bool dated);
  [[nodiscard]] bool is_clearly_below(const Unevenness& other) const;

  double mean = 0;  ///< Of |log(gap / median gap)|, so that a few long outages count for little.
  std::size_t gaps = 0;
};

/// The dates of a column in one order.
struct DateReading {
  DateReading(std::span<const TimeText> dates, DateOrder chosen);

  DateOrder order;
  std::vector<std::int64_t> walls;  ///< TimeColumn::unreadable where there is no such date.
  std::size_t unreadable = 0;
  std::size_t reversals = 0;  ///< Steps against the direction in which most dates follow each other.
  int last_year = 0;          ///< If the years have two digits.
  Unevenness unevenness{{}, true};
};

/// The reading in the given order; or else those that no other beats by being readable, evenly spaced and sorted.
[[nodiscard]] std::vector<DateReading> best_readings(std::span<const TimeText> dates, std::optional<DateOrder> given);

/// The walls of the best reading. `written` gives the text of a date. Throws InputError if several remain.
[[nodiscard]] std::vector<std::int64_t> settle_dates(std::span<const TimeText> dates, std::optional<DateOrder> given,
                                                     const std::function<std::string(std::size_t)>& written,
                                                     Notices& assumptions);

}  // namespace nonstat::inline io_detail
