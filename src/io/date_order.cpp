#include "io/date_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <tuple>

#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

using enum DateOrder;
using Dates = std::span<const TimeText>;

constexpr std::array<std::string_view, 3> leading_fields{"day", "month", "year"};
/// One date in so many may be a slip, which must not decide the order of the rest.
constexpr std::size_t dates_per_slip = 20;

TimeText in_order(TimeText date, DateOrder order) {
  if (order == month_first && date.order_open) std::swap(date.day, date.month);
  if (order == year_first && date.year_may_lead) std::swap(date.day, date.year);
  return date;
}

auto fields_of(const TimeText& date) {
  return std::tie(date.day, date.month, date.year, date.order_open, date.short_year, date.year_may_lead);
}

/// Two-digit years run on from the widest break in their cycle of 100, and end by 2049. 0 if there are none.
int last_year_of(Dates dates, DateOrder order) {
  std::bitset<100> seen;
  for (const TimeText& date : dates) {
    if (date.short_year) seen.set(in_order(date, order).year);
  }
  if (seen.none()) return 0;
  int last = 0;
  for (int year = 0, widest = 0; year < 100; ++year) {
    int gap = 1;
    while (seen[year] && !seen[(year + gap) % 100]) ++gap;
    if (seen[year] && gap > widest) std::tie(last, widest) = std::pair(year, gap);
  }
  if (seen.all()) last = in_order(dates.back(), order).year % 100;
  return last + (last < 50 ? 2000 : 1900);
}

bool is_better_sorted(const DateReading& a, const DateReading& b) { return b.reversals >= 4 * a.reversals + 2; }

/// The year seldom comes first, and a file that was sorted as text is sorted that way too. So that reading must be
/// no worse in spacing or in order to win by the other.
bool beats(const DateReading& a, const DateReading& b) {
  constexpr double tie = 0.01;
  const std::size_t slips = a.walls.size() / dates_per_slip;
  if (a.unreadable + slips < b.unreadable || b.unreadable + slips < a.unreadable) return a.unreadable < b.unreadable;
  const auto is_more_even = [](const DateReading& x, const DateReading& y) {
    return x.unevenness.is_clearly_below(y.unevenness) && !(x.order == year_first && is_better_sorted(y, x));
  };
  if (is_more_even(a, b) || is_more_even(b, a)) return is_more_even(a, b);
  if (a.unreadable != b.unreadable) return a.unreadable < b.unreadable;
  return is_better_sorted(a, b) && (a.order != year_first || a.unevenness.mean <= b.unevenness.mean + tie);
}

/// Whether the year may well come first, where the spacing does not tell. 20-01-05, 20-01-06, ... are the days of one
/// year, or one day of many years; but a day that starts or ends its month is meant as a day.
bool could_lead_with_year(Dates dates, const DateReading& by_year, const DateReading& other) {
  if (is_better_sorted(by_year, other)) return true;
  const TimeText& first = dates.front();
  const auto all = [&](int TimeText::* field) {
    return std::ranges::all_of(dates, [&](const TimeText& date) { return date.*field == first.*field; });
  };
  if (first.day == 1 || first.day >= 30 || !all(&TimeText::day)) return false;
  return !all(&TimeText::year) || (first.year == 1 && !all(&TimeText::month));
}

}  // namespace

Unevenness::Unevenness(std::vector<std::int64_t> ticks, bool dated) {
  std::ranges::sort(ticks);
  std::vector<double> lengths;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    const std::int64_t gap = ticks[i] - ticks[i - 1];
    const bool weekend = dated && gap == 3 * micros_per_day && weekday_of(ticks[i]) == 0;
    if (gap > 0) lengths.push_back(static_cast<double>(weekend ? micros_per_day : gap));
  }
  gaps = lengths.size();
  if (gaps == 0) return;
  const auto median = lengths.begin() + static_cast<std::ptrdiff_t>((gaps - 1) / 2);
  std::ranges::nth_element(lengths, median);
  for (const double length : lengths) mean += std::abs(std::log(length / *median)) / static_cast<double>(gaps);
}

bool Unevenness::is_clearly_below(const Unevenness& other) const {
  // The lengths of months make 0.03. Among a few dates it takes as much as one gap that is five times too long.
  constexpr double noise = 0.1;
  return other.mean > 2 * mean + noise && (other.mean - mean) * static_cast<double>(other.gaps) > std::log(5);
}

DateReading::DateReading(Dates dates, DateOrder chosen) : order(chosen), last_year(last_year_of(dates, chosen)) {
  std::vector<std::int64_t> days;
  walls.reserve(dates.size());
  std::optional<std::int64_t> start;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    if (i == 0 || fields_of(dates[i]) != fields_of(dates[i - 1])) {
      TimeText date = in_order(dates[i], order);
      if (date.short_year) date.year = last_year - (last_year - date.year) % 100;
      start = checked_midnight(date.year, date.month, date.day);
      reversals += start && !days.empty() && *start < days.back() ? 1 : 0;
      if (start) days.push_back(*start);
    }
    const bool exists = start && *start + dates[i].clock <= latest_wall;
    walls.push_back(exists ? *start + dates[i].clock : TimeColumn::unreadable);
    unreadable += exists ? 0 : 1;
  }
  if (!days.empty()) reversals = std::min(reversals, days.size() - 1 - reversals);
  unevenness = {std::move(days), true};
}

std::vector<DateReading> best_readings(Dates dates, std::optional<DateOrder> given) {
  std::vector<DateReading> all;
  all.emplace_back(dates, given.value_or(day_first));
  if (given) return all;
  const auto add = [&](DateOrder order) {
    DateReading reading(dates, order);
    if (std::ranges::count(all, reading.walls, &DateReading::walls) == 0) all.push_back(std::move(reading));
  };
  if (std::ranges::any_of(dates, &TimeText::order_open)) add(month_first);
  if (std::ranges::all_of(dates, &TimeText::year_may_lead)) add(year_first);
  std::vector<DateReading> best;
  std::ranges::copy_if(all, std::back_inserter(best), [&](const DateReading& reading) {
    return std::ranges::none_of(all, [&](const DateReading& rival) { return beats(rival, reading); });
  });
  if (best.empty()) return all;
  if (best.size() > 1 && best.back().order == year_first && !could_lead_with_year(dates, best.back(), best.front()))
    best.pop_back();
  return best;
}

std::vector<std::int64_t> settle_dates(Dates dates, std::optional<DateOrder> given,
                                       const std::function<std::string(std::size_t)>& written, Notices& assumptions) {
  const auto ends_with_year = [](const TimeText& date) { return date.order_open && !date.year_may_lead; };
  if (const auto found = std::ranges::find_if(dates, ends_with_year); given == year_first && found != dates.end()) {
    throw InputError(fmt::format("the date {} ends with its year; give `--dates day-first` or `--dates month-first`",
                                 quote(written(found - dates.begin()))));
  }
  auto best = best_readings(dates, given);
  const auto either_way = [](const TimeText& d) {
    return d.order_open && d.day != d.month && std::max(d.day, d.month) <= 12;
  };
  const auto doubtful = std::ranges::find_if(dates, either_way);
  const std::string example = written(doubtful == dates.end() ? 0 : doubtful - dates.begin());
  // Those who write 01.02.2020 put the day first.
  const bool dotted = example.find('.') <= 2 && best[0].order == day_first && best.back().order != year_first;
  const bool only_slips = doubtful == dates.end() && best.back().order != year_first;
  if (best.size() > 1 && !dotted && !only_slips) {
    std::string orders;
    for (const auto& reading : best)
      orders += fmt::format("{}`--dates {}-first`", orders.empty() ? "" : " or ",
                            leading_fields[static_cast<int>(reading.order)]);
    throw InputError(fmt::format("the date {} is ambiguous; give {}", quote(example), orders));
  }
  DateReading& chosen = best[0];
  if (chosen.last_year != 0)
    assumptions.emplace_back("century", fmt::format("read two-digit years as ending in {}", chosen.last_year));
  if (!given && (doubtful != dates.end() || chosen.order == year_first))
    assumptions.emplace_back("date_order",
                             fmt::format("read the dates {} first", leading_fields[static_cast<int>(chosen.order)]));
  return std::move(chosen.walls);
}

}  // namespace nonstat::inline io_detail
