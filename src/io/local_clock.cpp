#include "io/local_clock.hpp"

#include <algorithm>
#include <numeric>

#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

using Ticks = std::span<const std::int64_t>;

/// The change that is in force, or the first.
auto change_at(const std::vector<OffsetChange>& changes, std::int64_t wall) {
  return std::ranges::upper_bound(changes.begin() + 1, changes.end(), wall, {}, &OffsetChange::wall) - 1;
}

/// The changes of the offsets that are written beside the times.
std::vector<OffsetChange> written_changes(Ticks ticks, std::span<const int> offsets) {
  std::vector<OffsetChange> changes;
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    if (offsets[i] == TimeColumn::no_offset || (!changes.empty() && offsets[i] == changes.back().offset)) continue;
    // Within the repeated hour the two offsets alternate.
    const bool repeated = (i > 0 && ticks[i] == ticks[i - 1]) || (i + 1 < ticks.size() && ticks[i] == ticks[i + 1]);
    if (repeated && changes.size() > 1 && ticks[i] - changes.back().wall < micros_per_hour) continue;
    changes.push_back({ticks[i], offsets[i]});
  }
  return changes;
}

bool are_seasonal(const std::vector<OffsetChange>& changes) {
  for (std::size_t k = 1; k < changes.size(); ++k) {
    if (std::abs(changes[k].offset - changes[k - 1].offset) > 3600) return false;
    if (k > 1 && changes[k].wall - changes[k - 1].wall <= micros_per_week) return false;
  }
  return true;
}

/// Whether the ticks lie on a coarser grid in UTC. Until the clock first changes, on one that starts at its midnight.
bool keep_to_utc(Ticks ticks, std::span<const int> offsets) {
  std::int64_t wall_step = 0;
  std::int64_t utc_step = 0;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    const std::int64_t gap = ticks[i] - ticks[i - 1];
    if (gap == 0 && offsets[i] == offsets[i - 1]) return false;
    if (gap == wall_step && gap == utc_step && offsets[i] == offsets[i - 1]) continue;
    wall_step = std::gcd(wall_step, gap);
    utc_step = std::gcd(utc_step, gap - (offsets[i] - offsets[i - 1]) * micros_per_second);
  }
  if (utc_step != wall_step || utc_step <= micros_per_hour || utc_step >= micros_per_day) return utc_step > wall_step;
  return ticks[0] % utc_step != 0 && (ticks[0] - offsets[0] * micros_per_second) % utc_step == 0;
}

}  // namespace

bool LocalClock::repeats(std::int64_t wall) const {
  const auto change = change_at(changes, wall);
  return change != changes.begin() && wall < change->wall + ((change - 1)->offset - change->offset) * micros_per_second;
}

LocalClock settle_clock(std::span<std::int64_t> ticks, std::span<const std::uint32_t> rows, const TimeColumn& times,
                        bool may_leave_wall) {
  if (!times.dated || times.offsets.empty()) return {};
  std::vector<int> offsets(rows.size());
  std::ranges::transform(rows, offsets.begin(), [&](auto row) { return times.offsets[times.index(row)]; });
  const bool zoned = !times.zone.empty();
  LocalClock clock{zoned ? zone_offsets(times.zone, ticks.front() - micros_per_day, ticks.back())
                         : written_changes(ticks, offsets)};
  if (clock.changes.size() < 2) return clock;
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    if (offsets[i] == TimeColumn::no_offset) offsets[i] = change_at(clock.changes, ticks[i])->offset;
  }
  if (!zoned && !are_seasonal(clock.changes)) {
    clock.changes = {{clock.changes.front().wall, clock.changes.back().offset}};
  } else if (may_leave_wall && keep_to_utc(ticks, offsets)) {
    clock.utc = true;
  } else {
    return clock;
  }
  const int target = clock.utc ? 0 : clock.changes[0].offset;
  for (std::size_t i = 0; i < ticks.size(); ++i) ticks[i] += (target - offsets[i]) * micros_per_second;
  return clock;
}

bool could_be_repeated_hour(std::int64_t wall) {
  const int month = civil_of(wall).month;
  return weekday_of(wall) == 6 && clock_of(wall) >= micros_per_hour && clock_of(wall) < 4 * micros_per_hour &&
         (month == 3 || month == 4 || (month >= 9 && month <= 11));
}

}  // namespace nonstat::inline io_detail
