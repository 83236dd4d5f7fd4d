// Whole days are closed first, then times of day, then what is left on single days. So a time that has a row only now
// and then stays open on every day, and the days keep one length.
#include "io/opening_hours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

using Unit = DateGrid::Unit;
using Slots = std::vector<std::int64_t>;

/// The chance of closing a stretch of time that only happens to have no row.
constexpr double false_closing = 0.01;
/// With more times in a week than this for each row, the rows cannot show a pattern.
constexpr std::int64_t most_times_per_row = 500;
constexpr double least_fill = 0.75;
constexpr int every_day = 0b1111111;

template <class Map>
Slots distinct_slots(std::span<const std::int64_t> walls, const Map& slot_of) {
  Slots slots(walls.size());
  std::ranges::transform(walls, slots.begin(), slot_of);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  return slots;
}

/// How often so many slots in a row are absent, among the places of a cycle that have rows at all.
class Absences {
 public:
  Absences(const Slots& slots, const std::vector<bool>& seen) : present_(static_cast<double>(slots.size())) {
    const auto cycle = std::ssize(seen);
    Slots ranks(seen.size() + 1);
    std::inclusive_scan(seen.begin(), seen.end(), ranks.begin() + 1, std::plus(), std::int64_t{0});
    const auto rank = [&](auto slot) {
      return floor_divide(slot, cycle) * ranks.back() + ranks[floor_modulo(slot, cycle)];
    };
    for (std::size_t i = 1; i < slots.size(); ++i) {
      if (slots[i] == slots[i - 1] + 1) continue;
      if (const std::int64_t absent = rank(slots[i]) - rank(slots[i - 1]) - 1; absent > 0) ++runs_[absent];
    }
    total_ = rank(slots.back()) - rank(slots.front()) + 1;
  }

  [[nodiscard]] double chance(std::int64_t length) const {
    std::int64_t windows = 1;
    for (auto run = runs_.lower_bound(length); run != runs_.end(); ++run)
      windows += run->second * (run->first - length + 1);
    const double if_independent = std::pow(1 - present_ / static_cast<double>(total_), length);
    return std::max(static_cast<double>(windows) / static_cast<double>(total_ + 1), if_independent);
  }

  [[nodiscard]] bool none() const { return runs_.empty(); }

 private:
  std::map<std::int64_t, std::int64_t> runs_;  ///< Their number, by length.
  double present_;
  std::int64_t total_;
};

/// For each place of a cycle, whether it is open: it has a row, or lies in a stretch that could lack one by chance.
/// `lapses`, if given, repeats through the cycle, and says how often each place lacks a row when it is open.
std::vector<bool> open_places(const Slots& slots, std::int64_t cycle, std::span<const double> lapses = {}) {
  std::vector<bool> seen(cycle);
  std::int64_t cycles_with_rows = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    seen[floor_modulo(slots[i], cycle)] = true;
    cycles_with_rows += i == 0 || floor_divide(slots[i], cycle) != floor_divide(slots[i - 1], cycle) ? 1 : 0;
  }
  std::vector<bool> open(cycle, true);
  if (seen == open) return open;
  const Absences absences(slots, seen);
  for (std::int64_t start = 0; start < cycle; ++start) {
    if (seen[start] || !seen[floor_modulo(start - 1, cycle)]) continue;
    std::int64_t end = start;
    double lapse = lapses.empty() ? 0 : 1;
    for (; !seen[end % cycle]; ++end) {
      if (!lapses.empty()) lapse = std::min(lapse, lapses[end % std::ssize(lapses)]);
    }
    const std::int64_t passes = std::min(
        cycles_with_rows, floor_divide(slots.back() - start, cycle) - floor_divide(slots.front() - start, cycle));
    const double stretches = static_cast<double>(cycle) / static_cast<double>(absences.none() ? end - start : 1);
    const double chance = std::max(absences.chance(end - start), lapse);
    if (passes < 2 || stretches * std::pow(chance, passes) > false_closing) continue;
    for (std::int64_t place = start; place < end; ++place) open[place % cycle] = false;
  }
  return open;
}

/// A bit for each open day, Monday lowest. One weekend without a row is enough to close the weekends.
int open_days(const Slots& days) {
  const auto open = open_places(days, 7);
  int bits = 0;
  for (int day = 0; day < 7; ++day) bits |= open[day] ? 1 << day : 0;
  const bool spans_weekend = floor_divide(days.back(), 7) > floor_divide(days.front(), 7);
  const bool keeps_weekend = std::ranges::all_of(days, [](auto day) { return floor_modulo(day, 7) < 5; });
  return spans_weekend && keeps_weekend ? bits & DateGrid::monday_to_friday : bits;
}

/// For each time of day of a grid whose days are alike, the share of weeks in which its best day has no row for it.
std::vector<double> lapses_by_clock(const Slots& slots, std::int64_t per_day, std::int64_t per_week) {
  std::vector<double> counts(per_week);
  for (const std::int64_t slot : slots) ++counts[floor_modulo(slot, per_week)];
  const double weeks = std::ranges::max(counts);
  std::vector<double> lapses(per_day, 1);
  for (std::int64_t k = 0; k < per_week; ++k)
    lapses[k % per_day] = std::min(lapses[k % per_day], 1 - counts[k] / weeks);
  return lapses;
}

/// The usual case, which the first weeks show.
bool has_every_time(std::span<const std::int64_t> walls, std::int64_t step) {
  std::vector<bool> seen(micros_per_week / step);
  std::size_t count = 0;
  for (std::size_t i = 0; i < walls.size() && count < seen.size(); ++i) {
    auto place = seen[time_of_week(walls[i]) / step];
    count += place ? 0 : 1;
    place = true;
  }
  return count == seen.size();
}

DateGrid grid_of(Slots times, std::int64_t step) {
  return {.unit = Unit::open_time, .step = 1, .clock = step, .open = std::make_shared<Slots>(std::move(times))};
}

std::optional<DateGrid> open_times(std::span<const std::int64_t> walls, std::int64_t step, int days) {
  const std::int64_t per_day = micros_per_day / step;
  const DateGrid dates{.unit = Unit::working_day, .day = days};
  const auto among_open_days = [&](auto wall) { return dates.units(wall) * per_day + clock_of(wall) / step; };
  const auto open_clocks = open_places(distinct_slots(walls, among_open_days), per_day);
  Slots times;
  for (std::int64_t k = 0; k < 7 * per_day; ++k) {
    if ((days >> k / per_day & 1) != 0 && open_clocks[k % per_day])
      times.push_back(k * step + floor_modulo(walls[0], step));
  }
  const DateGrid alike = grid_of(times, step);
  const Slots slots = distinct_slots(walls, [&](auto wall) { return alike.units(wall); });
  const auto lapses = lapses_by_clock(slots, std::ranges::count(open_clocks, true), std::ssize(times));
  const auto open = open_places(slots, std::ssize(times), lapses);
  std::erase_if(times, [&](const auto& time) { return !open[&time - times.data()]; });
  if (std::ssize(times) == 7 * per_day) return std::nullopt;
  return grid_of(std::move(times), step);
}

std::string clock_text(std::int64_t time) {
  const std::int64_t minutes = clock_of(time) / (60 * micros_per_second);
  return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
}

}  // namespace

std::optional<DateGrid> open_grid(std::span<const std::int64_t> walls, std::int64_t step) {
  if (step < micros_per_second || micros_per_week / step > most_times_per_row * std::ssize(walls)) return std::nullopt;
  if (has_every_time(walls, step)) return std::nullopt;
  const int days = open_days(distinct_slots(walls, [](auto wall) { return day_of(wall) + 3; }));
  std::optional<DateGrid> grid;
  if (step < micros_per_day) {
    grid = open_times(walls, step, days);
  } else if (days != every_day) {
    grid = {.unit = Unit::working_day, .step = 1, .day = days, .clock = clock_of(walls[0])};
  }
  if (grid) grid->first = grid->units(walls[0]);
  return grid;
}

bool fill_evenly(std::span<const std::int64_t> walls, const DateGrid& grid) {
  const auto slots = static_cast<double>(grid.units(walls.back()) - grid.first + 1);
  if (static_cast<double>(walls.size()) < least_fill * slots) return false;
  std::map<std::int64_t, std::size_t> counts;
  for (const std::int64_t wall : walls) ++counts[grid.unit == Unit::open_time ? clock_of(wall) : weekday_of(wall)];
  const auto [least, most] = std::ranges::minmax_element(counts, {}, [](const auto& entry) { return entry.second; });
  return least->second >= 3 && 2 * least->second >= most->second;
}

std::string opening_hours_text(const DateGrid& grid) {
  constexpr std::array<std::string_view, 7> names{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
  constexpr std::size_t longest_day = 45;
  std::array<std::optional<std::string>, 7> hours;
  for (int day = 0; day < 7 && grid.unit == Unit::working_day; ++day) {
    if ((grid.day >> day & 1) != 0) hours[day].emplace();
  }
  const Slots& times = grid.open ? *grid.open : Slots();
  for (std::size_t start = 0, end = 1; start < times.size(); start = end++) {
    while (end < times.size() && times[end] - times[end - 1] == grid.clock &&
           day_of(times[end]) == day_of(times[start]))
      ++end;
    auto& said = hours[day_of(times[start])];
    std::string text = said.value_or("");
    if (text.size() < longest_day) {
      text += (said ? " and " : " ") + clock_text(times[start]) +
              (end > start + 1 ? " to " + clock_text(times[end - 1]) : "");
    } else if (!text.ends_with("...")) {
      text += " ...";
    }
    said = text;
  }
  std::string text;
  for (std::size_t first = 0, end = 1; first < 7; first = end++) {
    while (end < 7 && hours[end] == hours[first]) ++end;
    if (!hours[first]) continue;
    (text += text.empty() ? "" : ", ") += names[first];
    if (end > first + 1) (text += " to ") += names[end - 1];
    text += *hours[first];
  }
  return text;
}

}  // namespace nonstat::inline io_detail
