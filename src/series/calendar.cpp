#include "nonstat/series/calendar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"
#include "series/time_text.hpp"

namespace nonstat {
namespace {

using Unit = DateGrid::Unit;

void append_two_digits(std::string& text, char before, std::int64_t value) {
  const std::array<char, 3> digits{before, static_cast<char>('0' + value / 10), static_cast<char>('0' + value % 10)};
  text.append(digits.data(), digits.size());
}

void append_clock(std::string& text, std::int64_t clock) {
  const std::int64_t seconds = clock / micros_per_second;
  append_two_digits(text, 'T', seconds / 3600);
  append_two_digits(text, ':', seconds / 60 % 60);
  append_two_digits(text, ':', seconds % 60);
  if (const std::int64_t part = clock % micros_per_second; part != 0) {
    text += part % 1000 == 0 ? fmt::format(".{:03}", part / 1000) : fmt::format(".{:06}", part);
  }
}

/// `rounded` drops the last digits, which hold the rounding error of first + i step.
void append_number(std::string& text, double number, bool rounded) {
  if (number == std::floor(number) && std::abs(number) < 1e18) {
    text += std::to_string(static_cast<std::int64_t>(number));
  } else {
    text += rounded ? fmt::format("{:.14g}", number) : fmt::format("{}", number);
  }
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

template <class T>
std::optional<std::int64_t> position_in(const std::vector<T>& sorted, T value, std::int64_t shift) {
  const auto found = std::ranges::lower_bound(sorted, value);
  if (found == sorted.end() || *found != value) return std::nullopt;
  return found - sorted.begin() - shift;
}

/// The open times of each open day, or 0 if the days differ.
double open_times_per_day(const DateGrid& grid) {
  std::array<int, 7> counts{};
  for (const std::int64_t time : *grid.open) ++counts[time / micros_per_day];
  const int most = std::ranges::max(counts);
  if (std::ranges::all_of(counts, [&](int count) { return count == 0 || count == most; })) return most;
  // Sessions that run past midnight: the pattern of the day repeats if all the days' times of day are the same.
  std::map<std::int64_t, int> days;
  for (const std::int64_t time : *grid.open) ++days[clock_of(time)];
  const int usual = days.begin()->second;
  const bool alike = usual > 1 && std::ranges::all_of(days, [&](const auto& entry) { return entry.second == usual; });
  return alike ? static_cast<double>(days.size()) : 0;
}

}  // namespace

std::int64_t DateGrid::wall(std::int64_t slot) const {
  double reach = unit == Unit::microsecond ? 9e17 : unit == Unit::month ? 3.6e5 : 1.4e6;
  if (unit == Unit::open_time) reach *= static_cast<double>(open->size());
  if (std::abs(static_cast<double>(first) + static_cast<double>(slot) * static_cast<double>(step)) > reach) {
    throw InputError(fmt::format("{} steps lead beyond the calendar; ask for fewer", slot));
  }
  const std::int64_t count = first + slot * step;
  if (unit == Unit::microsecond) return count;
  if (unit == Unit::month) {
    const int year = static_cast<int>(1970 + floor_divide(count, 12));
    const int month = static_cast<int>(floor_modulo(count, 12)) + 1;
    return midnight(year, month, std::min(day, days_in_month(year, month))) + clock;
  }
  if (unit == Unit::open_time) {
    const auto times = std::ssize(*open);
    return floor_divide(count, times) * micros_per_week + (*open)[floor_modulo(count, times)] - 3 * micros_per_day;
  }
  auto days = static_cast<unsigned>(day);
  const int per_week = std::popcount(days);
  for (auto skip = floor_modulo(count, per_week); skip > 0; --skip) days &= days - 1;
  return (floor_divide(count, per_week) * 7 + std::countr_zero(days) - 3) * micros_per_day + clock;
}

std::int64_t DateGrid::units(std::int64_t wall) const {
  if (unit == Unit::microsecond) return wall;
  if (unit == Unit::month) {
    const Civil date = civil_of(wall);
    return (date.year - 1970) * 12 + date.month - 1;
  }
  const std::int64_t weeks = floor_divide(day_of(wall) + 3, 7);
  if (unit == Unit::open_time) {
    return weeks * std::ssize(*open) + (std::ranges::upper_bound(*open, time_of_week(wall)) - open->begin()) - 1;
  }
  const auto days = static_cast<unsigned>(day);
  return weeks * std::popcount(days) + std::popcount(days & ((1U << weekday_of(wall)) - 1));
}

Calendar Calendar::steps(double first, double step, bool years) {
  Calendar calendar;
  calendar.first_ = first;
  calendar.step_ = step;
  calendar.years_ = years;
  return calendar;
}

Calendar Calendar::dates(const DateGrid& grid, std::vector<OffsetChange> offsets) {
  Calendar calendar;
  calendar.dated_ = true;
  calendar.grid_ = grid;
  calendar.grid_.utc &= !offsets.empty();
  calendar.shows_clock_ = !offsets.empty() || clock_of(grid.wall(0)) != 0 || grid.unit == Unit::open_time ||
                          (grid.unit == Unit::microsecond && grid.step % micros_per_day != 0);
  if (!offsets.empty()) calendar.lists_ = std::make_shared<Lists>(Lists{.offsets = std::move(offsets)});
  return calendar;
}

Calendar Calendar::uneven_numbers(std::vector<double> times) {
  Calendar calendar;
  calendar.even_ = false;
  calendar.lists_ = std::make_shared<Lists>(Lists{.numbers = std::move(times)});
  return calendar;
}

Calendar Calendar::uneven_dates(std::vector<std::int64_t> walls, std::vector<OffsetChange> offsets) {
  Calendar calendar;
  calendar.dated_ = true;
  calendar.even_ = false;
  calendar.shows_clock_ = !offsets.empty() || std::ranges::any_of(walls, [](auto wall) { return clock_of(wall) != 0; });
  calendar.lists_ = std::make_shared<Lists>(Lists{.walls = std::move(walls), .offsets = std::move(offsets)});
  return calendar;
}

std::string Calendar::frequency() const {
  if (!even_) return "uneven";
  if (!dated_) return "steps";
  if (grid_.unit == Unit::working_day) return "business-daily";
  struct Name {
    Unit unit;
    std::int64_t length;
    const char* one;
    const char* several;
  };
  static constexpr std::array<Name, 10> names{{{Unit::month, 12, "yearly", "years"},
                                               {Unit::month, 3, "quarterly", "quarters"},
                                               {Unit::month, 1, "monthly", "months"},
                                               {Unit::microsecond, 7 * micros_per_day, "weekly", "weeks"},
                                               {Unit::microsecond, micros_per_day, "daily", "days"},
                                               {Unit::microsecond, micros_per_hour, "hourly", "hours"},
                                               {Unit::microsecond, 60 * micros_per_second, "1 minute", "minutes"},
                                               {Unit::microsecond, micros_per_second, "1 second", "seconds"},
                                               {Unit::microsecond, 1000, "1 millisecond", "milliseconds"},
                                               {Unit::microsecond, 1, "1 microsecond", "microseconds"}}};
  const Unit unit = grid_.unit == Unit::open_time ? Unit::microsecond : grid_.unit;
  const std::int64_t step = grid_.unit == Unit::open_time ? grid_.clock : grid_.step;
  const Name& name =
      *std::ranges::find_if(names, [&](const Name& n) { return n.unit == unit && step % n.length == 0; });
  return step == name.length ? name.one : fmt::format("{} {}", step / name.length, name.several);
}

std::vector<double> Calendar::natural_periods() const {
  if (!even_) return {};
  const auto step = static_cast<double>(grid_.step);
  constexpr double day = micros_per_day;
  std::vector<double> periods;
  if (!dated_) {
    if (years_) periods = {std::round(100 / step_) / 100};
  } else if (grid_.unit == Unit::month) {
    periods = {12 / step};
  } else if (grid_.unit == Unit::working_day) {
    const double per_week = std::popcount(static_cast<unsigned>(grid_.day));
    periods = {per_week, per_week * 365.25 / 7};
  } else if (grid_.unit == Unit::open_time) {
    const auto week = static_cast<double>(grid_.open->size());
    periods = {open_times_per_day(grid_), week};
    if (periods[0] == week) periods.pop_back();
    if (grid_.clock >= 15 * 60 * micros_per_second) periods.push_back(week * 365.25 / 7);
  } else if (grid_.step < 60 * micros_per_second) {
    periods = {day / 1440 / step, day / 24 / step, day / step};
  } else if (grid_.step < 15 * 60 * micros_per_second) {
    periods = {day / 24 / step, day / step, 7 * day / step};
  } else {
    periods = {day / step, 7 * day / step, 365.25 * day / step};
  }
  std::erase_if(periods, [](double period) { return period < 2; });
  return periods;
}

double Calendar::duration(double period) const {
  if (!dated_) return period * step_;
  const double units = period * static_cast<double>(grid_.step);
  if (grid_.unit == Unit::month) return units / 12;
  if (grid_.unit == Unit::microsecond) return units / (days_per_year * micros_per_day);
  if (grid_.unit == Unit::working_day)
    return 7 * units / std::popcount(static_cast<unsigned>(grid_.day)) / days_per_year;
  const double day = open_times_per_day(grid_);
  if (units < day) return units * static_cast<double>(grid_.clock) / (days_per_year * micros_per_day);
  return (units == day ? 1 : 7 * units / static_cast<double>(grid_.open->size())) / days_per_year;
}

std::size_t Calendar::listed(std::int64_t slot) const {
  const auto index = static_cast<std::size_t>(shift_ + slot);
  if (index >= std::max(lists_->walls.size(), lists_->numbers.size())) {
    throw InputError("the times are uneven, so they do not continue; put them on a grid with `--resample`");
  }
  return index;
}

std::int64_t Calendar::wall(std::int64_t slot) const {
  if (!even_) return lists_->walls[listed(slot)];
  if (!grid_.utc) return grid_.wall(shift_ + slot);
  const Instant now = instant(slot);
  return now.micros + *now.offset * micros_per_second;
}

std::int64_t Calendar::on_grid_clock(std::int64_t wall) const {
  return grid_.utc ? wall - *offset_at(wall) * micros_per_second : wall;
}

std::optional<int> Calendar::offset_at(std::int64_t wall) const {
  if (!lists_ || lists_->offsets.empty()) return std::nullopt;
  const auto later = std::ranges::upper_bound(lists_->offsets, wall, {}, &OffsetChange::wall);
  return (later == lists_->offsets.begin() ? later : later - 1)->offset;
}

Instant Calendar::instant(std::int64_t slot) const {
  if (grid_.utc) {
    const std::int64_t micros = grid_.wall(shift_ + slot);
    const auto& changes = lists_->offsets;
    const auto later = std::ranges::upper_bound(changes, micros, {}, [](const OffsetChange& change) {
      return change.wall - change.offset * micros_per_second;
    });
    return {micros, (later == changes.begin() ? later : later - 1)->offset};
  }
  const std::int64_t local = wall(slot);
  const auto offset = offset_at(local);
  return {local - offset.value_or(0) * micros_per_second, offset};
}

void Calendar::append_label(std::string& text, std::int64_t slot) const {
  if (!dated_) return append_number(text, time(slot), even_);
  const std::int64_t local = wall(slot);
  const Civil date = civil_of(local);
  text += date.year >= 1000 ? std::to_string(date.year) : fmt::format("{:04}", date.year);
  append_two_digits(text, '-', date.month);
  append_two_digits(text, '-', date.day);
  if (shows_clock_) append_clock(text, clock_of(local));
  if (const auto offset = grid_.utc ? instant(slot).offset : offset_at(local)) {
    append_two_digits(text, *offset < 0 ? '-' : '+', std::abs(*offset) / 3600);
    append_two_digits(text, ':', std::abs(*offset) / 60 % 60);
  }
}

std::string Calendar::label(std::int64_t slot) const {
  std::string text;
  append_label(text, slot);
  return text;
}

double Calendar::decimal_year(std::int64_t wall) const {
  if (!even_ || grid_.unit != Unit::month) return 1970 + static_cast<double>(wall) / (days_per_year * micros_per_day);
  DateGrid months = grid_;
  months.first = 0;
  months.step = 1;
  std::int64_t month = months.units(wall);
  if (wall < months.wall(month)) --month;
  const std::int64_t start = months.wall(month);
  const double part = static_cast<double>(wall - start) / static_cast<double>(months.wall(month + 1) - start);
  return 1970 + (static_cast<double>(month) + part) / 12;
}

double Calendar::time(std::int64_t slot) const {
  if (dated_) return decimal_year(grid_.utc ? instant(slot).micros : wall(slot));
  if (!even_) return lists_->numbers[listed(slot)];
  const double time = first_ + static_cast<double>(shift_ + slot) * step_;
  return std::abs(time) < 1e-9 * step_ ? 0 : time;
}

std::int64_t Calendar::wall_of(std::string_view text) const {
  const auto scanned = scan_time(text);
  const auto local = scanned && !scanned->order_open && !scanned->short_year ? scanned->wall() : std::nullopt;
  if (!local) throw InputError(fmt::format("\"{}\" is not a date; write it like {}", text, label(0)));
  if (even_ && grid_.unit == Unit::month && scanned->precision <= Precision::month) {
    // The slot that lies within the year, quarter or month that was named.
    const std::int64_t start = grid_.units(*local);
    const std::int64_t slot = -floor_divide(grid_.first - start, grid_.step);
    if (grid_.first + slot * grid_.step < start + months_in(scanned->precision)) return wall(slot - shift_);
  }
  const auto offset = offset_at(*local);
  const bool in_utc = offset && scanned->offset == 0;
  return in_utc ? *local + *offset_at(*local + *offset * micros_per_second) * micros_per_second : *local;
}

double Calendar::time_of(std::string_view text) const {
  const auto number = to_number(text);
  if (dated_ && (!number || scan_time(text))) return decimal_year(on_grid_clock(wall_of(text)));
  if (!number) throw InputError(fmt::format("\"{}\" is not a number, as the times are", text));
  return *number;
}

std::optional<std::int64_t> Calendar::slot_of(std::string_view text) const {
  if (dated_) {
    const std::int64_t local = wall_of(text);
    if (!even_) return position_in(lists_->walls, local, shift_);
    const std::int64_t slot = floor_divide(grid_.units(on_grid_clock(local)) - grid_.first, grid_.step) - shift_;
    return wall(slot) == local ? std::optional(slot) : std::nullopt;
  }
  if (!even_) return position_in(lists_->numbers, time_of(text), shift_);
  const double slot = (time_of(text) - first_) / step_;
  const double tolerance = step_ == std::floor(step_) ? 1e-9 : 0.05;  // Fractions may have been written rounded.
  if (!(std::abs(slot) < 1e15) || std::abs(slot - std::round(slot)) > tolerance) return std::nullopt;
  return std::llround(slot) - shift_;
}

}  // namespace nonstat
