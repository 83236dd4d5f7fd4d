#pragma once
#include <cstdint>
#include <vector>

#include "nonstat/series/calendar.hpp"

namespace nonstat {

/// Whether the slot lies in the hour that the clock skips in spring, so that its instant is that of a later slot.
/// A grid whose step is longer than the jump has no such slot.
[[nodiscard]] bool skipped_by_the_clock(const Calendar& calendar, std::int64_t slot);

/// The next `count` slots from `first` on that the clock does not skip.
[[nodiscard]] std::vector<std::int64_t> real_slots(const Calendar& calendar, std::int64_t first, std::size_t count);

/// How many of the slots from `first` to `end` - 1 the clock does not skip.
[[nodiscard]] std::int64_t count_real_slots(const Calendar& calendar, std::int64_t first, std::int64_t end);

}  // namespace nonstat
