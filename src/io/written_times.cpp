#include "io/written_times.hpp"

#include <fmt/core.h>

#include <bitset>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

/// A word whose date depends on the rest of its column.
struct OpenTime {
  std::size_t code;
  TimeText time;
};

std::optional<std::int64_t> wall_in_order(TimeText time, DateOrder order) {
  if (time.order_open && order == DateOrder::month_first) std::swap(time.day, time.month);
  return time.wall();
}

/// The years run on from the widest break in their cycle of 100, and end by 2049.
void settle_century(std::vector<OpenTime>& open, Notices& assumptions) {
  std::bitset<100> seen;
  for (const auto& [code, time] : open) {
    if (time.short_year) seen.set(time.year);
  }
  if (seen.none()) return;
  int last = 0;
  for (int year = 0, widest = 0; year < 100; ++year) {
    int gap = 1;
    while (seen[year] && !seen[(year + gap) % 100]) ++gap;
    if (seen[year] && gap > widest) std::tie(last, widest) = std::pair(year, gap);
  }
  if (seen.all()) last = open.back().time.year % 100;
  const int last_year = last + (last < 50 ? 2000 : 1900);
  for (auto& [code, time] : open) {
    if (time.short_year) time.year = last_year - (last - time.year + 100) % 100;
    time.short_year = false;
  }
  assumptions.push_back(fmt::format("read two-digit years as ending in {}", last_year));
}

/// The longest gap between days over the shortest: 1 for even spacing, 3 for working days.
double unevenness(const std::vector<OpenTime>& open, DateOrder order) {
  std::vector<std::int64_t> days;
  for (const auto& [code, time] : open) {
    if (const auto wall = wall_in_order(time, order)) days.push_back(day_of(*wall));
  }
  if (2 * days.size() < open.size()) return std::numeric_limits<double>::infinity();
  std::ranges::sort(days);
  std::int64_t shortest = latest_wall;
  std::int64_t longest = 0;
  for (std::size_t i = 1; i < days.size(); ++i) {
    if (days[i] > days[i - 1]) shortest = std::min(shortest, days[i] - days[i - 1]);
    longest = std::max(longest, days[i] - days[i - 1]);
  }
  return std::max(1.0, static_cast<double>(longest) / static_cast<double>(shortest));
}

/// Turns the fields of YY-MM-DD round, if that is how dates of six digits are meant.
void settle_year_first(std::vector<OpenTime>& open, const Words& words, std::optional<DateOrder> given,
                       Notices& assumptions) {
  if (open.empty() || (given && given != DateOrder::year_first)) return;
  auto turned = open;
  for (auto& [code, time] : turned) {
    const bool fits = time.order_open && time.short_year;
    if (fits) std::swap(time.day, time.year);
    if (fits) time.order_open = false;
    if (!given && (!fits || !time.wall() || words[code].find_first_of("-/") != 2)) return;
  }
  if (!given) {
    const double by_year = unevenness(turned, DateOrder::day_first);
    const double by_others = std::min(unevenness(open, DateOrder::day_first), unevenness(open, DateOrder::month_first));
    const auto same_day = [&](const OpenTime& other) { return other.time.day == open[0].time.day; };
    const bool years_differ = open.front().time.year != open.back().time.year;
    // 20-01-05, 20-01-06, ... are the days of one year, or one day of many years. The first of a month is the latter.
    const bool rival = open[0].time.day > 1 && years_differ && std::ranges::all_of(open, same_day) && by_year <= 5;
    if (5 * by_year >= by_others && !rival) return;
    if (5 * by_year >= by_others) {
      throw InputError(fmt::format("the date {} is ambiguous; give --dates year-first, day-first or month-first",
                                   quote(words[open[0].code])));
    }
    assumptions.emplace_back("read the dates year first");
  }
  open = std::move(turned);
}

/// Whether the words are years that run into the next, as 2009/10, 2010/11, 2011/12 are, and no months.
bool are_split_years(const Words& words) {
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = words[code];
    const auto year = word.size() == 7 && !is_digit(word[4]) ? scan_time(word.substr(0, 4)) : std::nullopt;
    if (!year || plain_number(word.substr(5)) != (year->year + 1) % 100) return false;
  }
  return words.size() > 1;
}

DateOrder settle_order(const std::vector<OpenTime>& open, const Words& words, Notices& assumptions) {
  using enum DateOrder;
  std::size_t only_day_first = 0;
  std::size_t only_month_first = 0;
  std::string_view doubtful;
  for (const auto& [code, time] : open) {
    if (!time.order_open || time.day == time.month) continue;
    const bool by_day = wall_in_order(time, day_first).has_value();
    const bool by_month = wall_in_order(time, month_first).has_value();
    if (by_day != by_month) ++(by_day ? only_day_first : only_month_first);
    if (by_day && by_month && doubtful.empty()) doubtful = words[code];
  }
  if (doubtful.empty()) return only_month_first > only_day_first ? month_first : day_first;
  const double by_day = unevenness(open, day_first);
  const double by_month = unevenness(open, month_first);
  DateOrder order = day_first;
  if (only_day_first != only_month_first) {
    order = only_day_first > only_month_first ? day_first : month_first;
  } else if (std::max(by_day, by_month) > 5 * std::min(by_day, by_month)) {
    order = by_day < by_month ? day_first : month_first;
  } else if (doubtful.find('.') > 2) {  // Those who write 01.02.2020 put the day first.
    throw InputError(
        fmt::format("the date {} is ambiguous; give --dates day-first or --dates month-first", quote(doubtful)));
  }
  assumptions.push_back(fmt::format("read the dates {}", order == day_first ? "day first" : "month first"));
  return order;
}

/// "Jan 15, Jan 16, ..., Feb 1" are days of no year, though each alone reads as a month of 2015, 2016, ...
void refuse_days_without_year(const std::vector<OpenTime>& open, const Words& words) {
  std::size_t same_month = 0;
  bool months_differ = false;
  for (std::size_t i = 0; i < open.size(); ++i) {
    const TimeText& time = open[i].time;
    if (!time.short_year || time.precision != Precision::month || time.year > 31) return;
    if (i > 0) same_month += time.month == open[i - 1].time.month ? 1 : 0;
    months_differ |= time.month != open[0].time.month;
  }
  if (2 * same_month < open.size() || open.empty()) return;
  throw InputError(fmt::format("the date {} is ambiguous, as it {} lack its year; write years with four digits",
                               quote(words[open[0].code]), months_differ ? "seems to" : "may"));
}

}  // namespace

bool holds_written_times(const Texts& texts) {
  const Words& words = *texts.words;
  if (are_split_years(words)) return true;
  std::size_t times = 0;
  std::size_t others = 0;
  bool all_digits = true;
  for (std::size_t code = 0; code < words.size(); code += 1 + words.size() / 200) {
    const std::string_view word = trim(words[code]);
    if (is_missing(word)) continue;
    const auto time = scan_time(word);
    const bool is_time = time && (time->order_open || time->wall());
    ++(is_time ? times : others);
    all_digits &= !is_time || std::ranges::all_of(word, is_digit) || (word[0] != '0' && plain_number(word));
  }
  return !all_digits && times >= others;
}

TimeColumn read_written_times(const Texts& texts, const PanelOptions& options, Notices& assumptions) {
  const Words& words = *texts.words;
  TimeColumn times{.dated = true, .precision = Precision::year, .codes = texts.codes};
  times.ticks.resize(words.size(), TimeColumn::unreadable);
  times.precisions.resize(words.size());
  std::vector<OpenTime> open;
  Precision coarsest = Precision::day;
  const bool split_years = are_split_years(words);
  if (split_years)
    assumptions.push_back(fmt::format("dated years such as {} by the first of the two", quote(words[0])));
  for (std::size_t code = 0; code < words.size(); ++code) {
    const auto time = scan_time(split_years ? words[code].substr(0, 4) : trim(words[code]));
    if (!time) {
      if (is_missing(trim(words[code]), options.missing)) times.ticks[code] = TimeColumn::absent;
      continue;
    }
    if (time->order_open || time->short_year) open.push_back({code, *time});
    times.ticks[code] = time->wall().value_or(TimeColumn::unreadable);
    times.precisions[code] = time->precision;
    times.precision = std::max(times.precision, time->precision);
    coarsest = std::min(coarsest, time->precision);
    if (time->offset) {
      times.offsets.resize(words.size(), TimeColumn::no_offset);
      times.offsets[code] = *time->offset;
    }
  }
  if (coarsest == times.precision) times.precisions = {};
  refuse_days_without_year(open, words);
  settle_year_first(open, words, options.date_order, assumptions);
  settle_century(open, assumptions);
  const DateOrder order = options.date_order ? *options.date_order : settle_order(open, words, assumptions);
  for (const auto& [code, time] : open) times.ticks[code] = wall_in_order(time, order).value_or(TimeColumn::unreadable);
  return times;
}

}  // namespace nonstat
