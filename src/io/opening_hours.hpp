#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "nonstat/series/calendar.hpp"

/// The times of the week that never have a row, such as nights and weekends, and are left out of the calendar.
namespace nonstat::inline io_detail {

/// The working days or open times that the dates keep to, starting at the first; nothing if no time is closed.
/// The dates ascend, and their gaps are multiples of `step`, which divides a day.
[[nodiscard]] std::optional<DateGrid> open_grid(std::span<const std::int64_t> walls, std::int64_t step);

/// Whether the dates fill nearly all of the grid, and each of its times of day or weekdays about equally.
[[nodiscard]] bool fill_evenly(std::span<const std::int64_t> walls, const DateGrid& grid);

/// "Mon to Fri 09:00 to 15:30, Sat 09:00 to 12:00", or "Mon, Wed, Fri".
[[nodiscard]] std::string opening_hours_text(const DateGrid& grid);

}  // namespace nonstat::inline io_detail
