#include "nonstat/series/daylight_saving.hpp"

namespace nonstat {

bool skipped_by_the_clock(const Calendar& calendar, std::int64_t slot) {
  if (!calendar.dated() || !calendar.even()) return false;
  const Instant now = calendar.instant(slot);
  if (!now.offset) return false;
  const auto jump_to = [&](const Instant& later) {
    return (later.offset.value_or(0) - *now.offset) * micros_per_second;
  };
  const Instant next = calendar.instant(slot + 1);
  const std::int64_t step = next.micros - now.micros + jump_to(next);
  if (step <= 0 || step > micros_per_hour) return false;
  const std::int64_t jump = jump_to(calendar.instant(slot + micros_per_hour / step));
  return jump >= step && calendar.instant(slot + jump / step).micros <= now.micros;
}

std::vector<std::int64_t> real_slots(const Calendar& calendar, std::int64_t first, std::size_t count) {
  std::vector<std::int64_t> slots;
  slots.reserve(count);
  for (std::int64_t slot = first; slots.size() < count; ++slot) {
    if (!skipped_by_the_clock(calendar, slot)) slots.push_back(slot);
  }
  return slots;
}

std::int64_t count_real_slots(const Calendar& calendar, std::int64_t first, std::int64_t end) {
  std::int64_t count = 0;
  for (std::int64_t slot = first; slot < end; ++slot) count += skipped_by_the_clock(calendar, slot) ? 0 : 1;
  return count;
}

}  // namespace nonstat
