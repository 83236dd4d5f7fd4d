#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/time_column.hpp"

/// Finds the grid that times lie on. Times are ticks in ascending order, and may repeat.
namespace nonstat::inline io_detail {

/// For dates, the grid itself. Numbers use the unit `microsecond` for their ticks.
struct Grid {
  DateGrid dates;
  double fractional_step = 0;  ///< In ticks, where rounded numbers such as 0.333, 0.667 lie on a finer grid.
  bool snapped = false;        ///< The dates were only near one day of the month.

  /// The slot that holds the tick, or the last before it.
  [[nodiscard]] std::int64_t slot(std::int64_t tick) const;
};

/// `hint`, the grid of the panel's longest series, serves series that are too short to show their own.
/// `sparse` says that most slots may lack a row, as in a log of sales.
[[nodiscard]] std::optional<Grid> infer_grid(std::span<const std::int64_t> ticks, const TimeColumn& times,
                                             const std::optional<Grid>& hint = {}, bool sparse = false);

/// The grid that --resample names, starting at or before the first tick. Within a day it keeps to the opening hours.
[[nodiscard]] Grid named_grid(std::string_view name, std::span<const std::int64_t> ticks, const TimeColumn& times);

/// The index of a time that departs from the usual spacing.
[[nodiscard]] std::size_t first_irregular(std::span<const std::int64_t> ticks);

/// The start of a long run of equal gaps that are wider than one slot: a block of another frequency.
[[nodiscard]] std::optional<std::size_t> coarser_block(std::span<const std::int64_t> slots);

}  // namespace nonstat::inline io_detail
