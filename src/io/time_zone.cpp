#include <absl/time/time.h>
#include <fmt/core.h>

#include <utility>

#include "io/text.hpp"
#include "io/time_column.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

absl::TimeZone find_zone(const std::string& name) {
  // The library would also open any path.
  const bool is_name = !name.empty() && name.find_first_of(".:") == std::string::npos && !name.starts_with('/');
  if (absl::TimeZone zone; is_name && absl::LoadTimeZone(name, &zone)) return zone;
  throw UsageError(fmt::format(
      "the time zone {} is not known; give a name such as Europe/Berlin that tzdata, or the folder in TZDIR, holds",
      quote(name)));
}

}  // namespace

std::vector<OffsetChange> zone_offsets(const std::string& zone, std::int64_t first, std::int64_t last) {
  const absl::TimeZone rules = find_zone(zone);
  const std::int64_t end = std::min(last + 36525 * micros_per_day, latest_wall - micros_per_day);
  absl::Time at = absl::FromUnixMicros(first);
  const int offset = rules.At(at).offset;
  std::vector<OffsetChange> changes{{std::max(first + offset * micros_per_second, earliest_wall), offset}};
  for (absl::TimeZone::CivilTransition next; rules.NextTransition(at, &next);) {
    const std::int64_t wall = (next.to - absl::CivilSecond()) * micros_per_second;
    at = absl::FromUnixSeconds((next.from - absl::CivilSecond()) - changes.back().offset);
    if (wall > end) break;
    changes.push_back({std::max(wall, changes.back().wall), rules.At(at).offset});
  }
  return changes;
}

void move_to_zone(TimeColumn& times) {
  const absl::TimeZone rules = find_zone(times.zone);
  times.offsets.resize(times.ticks.size(), TimeColumn::no_offset);
  const auto offset_at = [&](std::int64_t utc) { return rules.At(absl::FromUnixMicros(utc)).offset; };
  // No clock changes and changes back within a day, so on most days two look-ups serve all the rows.
  std::int64_t day = std::numeric_limits<std::int64_t>::min();
  std::pair<int, int> ends;
  for (std::size_t i = 0; i < times.ticks.size(); ++i) {
    if (times.ticks[i] <= TimeColumn::unreadable || times.offsets[i] == TimeColumn::no_offset) continue;
    const std::int64_t utc = times.ticks[i] - times.offsets[i] * micros_per_second;
    if (std::exchange(day, day_of(utc)) != day_of(utc))
      ends = {offset_at(day * micros_per_day), offset_at((day + 1) * micros_per_day)};
    times.offsets[i] = ends.first == ends.second ? ends.first : offset_at(utc);
    times.ticks[i] = utc + times.offsets[i] * micros_per_second;
  }
}

}  // namespace nonstat::inline io_detail
