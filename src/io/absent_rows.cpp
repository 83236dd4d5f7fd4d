#include "io/absent_rows.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

#include "io/date_order.hpp"
#include "io/stray_times.hpp"

namespace nonstat::inline io_detail {
namespace {

using Ticks = std::span<const std::int64_t>;

/// If no count is as small as this, zero is not to be expected either.
constexpr int near_zero = 3;
constexpr int small_count = 10;
constexpr std::size_t least_counts = 8;
/// A log of sales may hold a few returns.
constexpr std::size_t rows_per_return = 20;
/// Uneven rows must leave this much more of a step uncovered than of any other.
constexpr std::int64_t margin_per_step = 10;
constexpr std::size_t least_steps_compared = 3;

/// The time of a step before its first tick, and after its last.
struct Uncovered {
  std::int64_t head, tail, length;
};

std::vector<Uncovered> uncovered_parts(Ticks ticks, const Grid& steps) {
  std::vector<Uncovered> parts;
  for (std::size_t first = 0, end = 1; first < ticks.size(); first = end++) {
    const std::int64_t slot = steps.slot(ticks[first]);
    const std::int64_t from = steps.dates.wall(slot);
    const std::int64_t to = steps.dates.wall(slot + 1);
    while (end < ticks.size() && ticks[end] < to) ++end;
    parts.push_back({ticks[first] - from, to - ticks[end - 1], to - from});
  }
  return parts;
}

}  // namespace

bool omits_zeros(const NumberColumn& column) {
  bool near = false;
  for (const double x : column.values()) {
    if (std::isnan(x)) continue;
    if (x == 0 || x != std::floor(x)) return false;
    near |= x > 0 && x <= near_zero;
  }
  return near;
}

bool are_small_counts(const NumberColumn& column, std::span<const std::uint32_t> rows, std::size_t count) {
  std::bitset<small_count + 1> seen;
  std::size_t present = 0;
  std::size_t small = 0;
  std::size_t negative = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double x = column[rows.empty() ? i : rows[i]];
    present += std::isnan(x) ? 0 : 1;
    negative += x < 0 ? 1 : 0;
    if (!(x > 0 && x <= small_count)) continue;
    ++small;
    seen.set(static_cast<std::size_t>(x));
  }
  return present >= least_counts && 2 * small >= present && small >= 2 * seen.count() &&
         rows_per_return * negative <= present && (seen << (small_count - near_zero)).any();
}

bool are_events(const NumberColumn& column, std::span<const std::uint32_t> rows, const TimeColumn& times) {
  constexpr std::size_t least_events = 20;
  // Times at random have about 1, and readings that only jitter or lapse have about 0.
  constexpr double least_unevenness = 0.4;
  if (rows.size() < least_events || !times.dated) return false;
  std::vector<std::int64_t> ticks;
  for (const std::uint32_t row : rows) {
    if (column[row] == 0 || times[row] <= TimeColumn::unreadable) return false;
    ticks.push_back(times[row]);
  }
  // Sales that are dated by the day alone show by the rows that a day has: now more, now fewer.
  std::ranges::sort(ticks);
  std::size_t days = 0;
  std::size_t changes = 0;
  std::ptrdiff_t last_count = 0;
  for (auto day = ticks.begin(); day != ticks.end(); ++days) {
    const auto end = std::find_if(day, ticks.end(), [&](auto tick) { return tick != *day; });
    changes += std::exchange(last_count, end - day) != end - day ? 1 : 0;
    day = end;
  }
  if (days >= least_counts && 3 * changes > days) return true;
  return std::ranges::any_of(ticks, [](auto tick) { return tick % micros_per_hour != 0; }) &&
         Unevenness(std::move(ticks), true).mean > least_unevenness;
}

bool are_intermittent(Ticks times) {
  constexpr std::size_t rows_per_skip = 20;
  std::int64_t shortest = std::numeric_limits<std::int64_t>::max();
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) shortest = std::min(shortest, times[i] - times[i - 1]);
  }
  std::size_t skips = 0;
  for (std::size_t i = 1; i < times.size(); ++i) skips += (times[i] - times[i - 1]) / 2 >= shortest ? 1 : 0;
  return times.size() < least_counts || rows_per_skip * skips >= times.size();
}

std::vector<std::int64_t> times_with_values(const NumberColumn& column, const TimeColumn& times, std::size_t rows) {
  std::vector<bool> seen(times.codes.empty() ? rows : times.ticks.size());
  std::vector<std::int64_t> ticks;
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(column[row]) || times[row] <= TimeColumn::unreadable || seen[times.index(row)]) continue;
    seen[times.index(row)] = true;
    ticks.push_back(times[row]);
  }
  std::ranges::sort(ticks);
  ticks.erase(std::ranges::unique(ticks).begin(), ticks.end());
  if (const auto far = lone_end(ticks)) ticks.erase(ticks.begin() + static_cast<std::ptrdiff_t>(*far));
  return ticks;
}

PartialEnds partial_ends(Ticks ticks, const Grid& steps, const TimeColumn& times, bool sparse) {
  const auto parts = uncovered_parts(ticks, steps);
  if (parts.size() < 2) return {};
  const bool comparable = parts.size() >= least_steps_compared + 2;
  PartialEnds partial{comparable, comparable};
  auto own = infer_grid(ticks, times, {}, sparse);
  if (own && own->fractional_step > 0) own.reset();
  if (own) {
    const std::int64_t end = own->slot(ticks.back()) + 1;
    partial = {own->dates.wall(-1) >= steps.dates.wall(steps.slot(ticks.front())),
               steps.slot(own->dates.wall(end)) == steps.slot(ticks.back())};
    std::int64_t filled = 1;
    for (std::size_t i = 1; i < ticks.size(); ++i) filled += ticks[i] != ticks[i - 1] ? 1 : 0;
    if (filled == end || (!comparable && !sparse)) return partial;
  }
  Uncovered most{};
  for (const Uncovered& part : std::span(parts).subspan(1, parts.size() - 2)) {
    most = {std::max(most.head, part.head), std::max(most.tail, part.tail)};
  }
  const auto margin = [&](const Uncovered& part) { return own && !sparse ? 0 : part.length / margin_per_step; };
  return {partial.first && parts.front().head > most.head + margin(parts.front()),
          partial.last && parts.back().tail > most.tail + margin(parts.back())};
}

}  // namespace nonstat::inline io_detail
