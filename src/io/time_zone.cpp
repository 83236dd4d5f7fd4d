#include <date/tz.h>
#include <fmt/core.h>

#include "io/text.hpp"
#include "io/time_column.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

const date::time_zone& find_zone(const std::string& name) {
  try {
    // The library guards its own loading too, but out of the thread sanitizer's sight.
    [[maybe_unused]] static const date::tzdb& loaded = date::get_tzdb();
    return *date::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw UsageError(fmt::format("the time zone {} is not known; give a name such as Europe/Berlin", quote(name)));
  }
}

date::sys_seconds seconds_of(std::int64_t micros) {
  return date::sys_seconds(std::chrono::seconds(floor_divide(micros, micros_per_second)));
}

}  // namespace

std::vector<OffsetChange> zone_offsets(const std::string& zone, std::int64_t first, std::int64_t last) {
  const auto& rules = find_zone(zone);
  std::vector<OffsetChange> changes;
  const auto end = seconds_of(std::min(last + 36525 * micros_per_day, latest_wall - micros_per_day));
  for (auto at = seconds_of(first); at <= end;) {
    const auto info = rules.get_info(at);
    const std::int64_t wall = (at + info.offset).time_since_epoch().count() * micros_per_second;
    changes.push_back({std::max(wall, earliest_wall), static_cast<int>(info.offset.count())});
    at = info.end;
  }
  return changes;
}

void move_to_zone(TimeColumn& times) {
  const auto& rules = find_zone(times.zone);
  times.offsets.resize(times.ticks.size(), TimeColumn::no_offset);
  date::sys_info info{};
  for (std::size_t i = 0; i < times.ticks.size(); ++i) {
    if (times.ticks[i] <= TimeColumn::unreadable || times.offsets[i] == TimeColumn::no_offset) continue;
    const std::int64_t utc = times.ticks[i] - times.offsets[i] * micros_per_second;
    if (seconds_of(utc) < info.begin || seconds_of(utc) >= info.end) info = rules.get_info(seconds_of(utc));
    times.offsets[i] = static_cast<std::int32_t>(info.offset.count());
    times.ticks[i] = utc + times.offsets[i] * micros_per_second;
  }
}

}  // namespace nonstat
