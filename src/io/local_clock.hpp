#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "io/time_column.hpp"

namespace nonstat::inline io_detail {

/// How the dates of one series relate to UTC.
struct LocalClock {
  std::vector<OffsetChange> changes;  ///< Empty if that is unknown.
  bool utc = false;                   ///< The ticks were moved to UTC, where they are evenly spaced.

  /// Whether the clock shows this time twice, as it goes back.
  [[nodiscard]] bool repeats(std::int64_t wall) const;
};

/// Keeps the wall clock where the offsets change as daylight saving does, so that the daily pattern stays in place.
/// Ticks that are evenly spaced only in UTC move there, if they `may_leave_wall`. Offsets that change in other ways
/// are only ways to write an instant, and the ticks move to the last one.
/// `ticks` belong to `rows` and ascend; if they are moved, they need sorting again.
[[nodiscard]] LocalClock settle_clock(std::span<std::int64_t> ticks, std::span<const std::uint32_t> rows,
                                      const TimeColumn& times, bool may_leave_wall);

/// For dates without a zone: the small hours of a Sunday in the months when clocks go back, in either hemisphere.
[[nodiscard]] bool could_be_repeated_hour(std::int64_t wall);

}  // namespace nonstat::inline io_detail
