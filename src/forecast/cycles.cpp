#include "forecast/cycles.hpp"

#include <algorithm>
#include <array>

#include "forecast/cleaning.hpp"
#include "forecast/seasons.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr int least_window = 1500;
constexpr double longest_window = 250'000;
constexpr double longest_year_in_window = 400;  ///< That of daily data.

bool shows(std::size_t n, double period) { return period >= 2 && static_cast<double>(n) >= 1.125 * period; }
bool alike(double a, double b) { return std::abs(a - b) <= 0.01 * b; }

/// The share of the squared changes in the latest values that a season, judged on other cycles, explains.
double gain_of(std::span<const double> values, double period) {
  const auto latest = values.last(std::min(values.size(), std::max<std::size_t>(least_window, 4 * period)));
  Values x(latest.begin(), latest.end());
  fill_from_cycles(x, {});
  const Values changes = difference(x);
  const Values pattern = difference(season_of(less_moving_mean(x, period), period, x.size(), {.rate = 0.1}));
  const auto from = static_cast<std::size_t>(period);
  if (changes.size() < from + 4) return 0;
  const auto own = std::span(changes).subspan(from), foretold = std::span(pattern).subspan(from);
  const double squares = dot(own, own);
  // Less what chance would give.
  return squares > 0 ? (2 * dot(own, foretold) - dot(foretold, foretold)) / squares - 3.0 / own.size() : 0;
}

/// Without dates, a customary period may be right although it has been seen too seldom for a test to find it.
std::vector<double> undated_periods(const CombinedInput& input) {
  std::vector<double> periods = input.periods;
  constexpr double clear_gain = 0.05;
  const auto gain = [&](double period) { return gain_of(input.values, period); };
  double best = clear_gain;
  for (const double period : periods) best = std::max(best, 1.2 * gain(period) + clear_gain);
  for (const double period : {4, 7, 12, 24, 48, 52, 96, 144, 288}) {
    if (!shows(input.values.size(), 1.4 * period) || std::ranges::count(input.periods, period) > 0) continue;
    if (const double own = gain(period); own > best) {
      best = 1.2 * own + clear_gain;
      periods = {period};
    }
  }
  if (periods.size() == 1) {
    const double first = periods[0];
    if (first == 7) periods.push_back(365.25);
    if (first >= 24 && std::fmod(1440, first) == 0) periods.push_back(7 * first);
  }
  return periods;
}

}  // namespace

int Cycles::long_lag() const {
  const double period = longer > 0 ? longer : year <= longest_year_in_window && year > 2 * main ? year : 0;
  return static_cast<int>(longer > 0 ? std::lround(period) : lag() * std::lround(period / lag()));
}

int Cycles::window() const {
  const double wanted = std::max({8 * main, 6.0 * long_lag(), 4 * other});
  return static_cast<int>(
      std::max({std::min(wanted, longest_window), 2.25 * std::max({main, longer, other}), 1.0 * least_window}));
}

Cycles choose_cycles(const CombinedInput& input) {
  const std::size_t n = input.values.size();
  const CalendarPeriods& calendar = input.calendar;
  const bool dated = std::max({calendar.hour, calendar.day, calendar.week, calendar.year}) > 0;
  std::vector<double> periods = input.periods_given || dated ? input.periods : undated_periods(input);
  std::vector<double> others;
  if (dated && !input.periods_given) {
    const std::array own{calendar.minute, calendar.hour, calendar.day, calendar.week, calendar.year};
    std::ranges::copy_if(periods, std::back_inserter(others), [&](double period) {
      return std::ranges::none_of(own, [&](double other) { return alike(period, other); });
    });
    for (const double period : {calendar.hour, calendar.minute}) {
      if (shows(n, period)) others.push_back(period);
    }
    periods = {calendar.day, calendar.week, calendar.year};
  }
  std::erase_if(periods, [&](double period) { return !shows(n, period); });
  std::erase_if(others, [&](double period) { return !shows(n, period); });

  Cycles cycles;
  if (!input.days.empty() && !periods.empty() && alike(periods.back(), calendar.year)) {
    cycles.year = calendar.year;
    // The weeks of weekly data repeat by count; the effects of dates make up for the drift.
    if (periods.size() == 1 && cycles.year < 60) periods[0] = std::round(periods[0]);
    if (periods.size() > 1) periods.pop_back();
  }
  // A cycle off the calendar leads if it explains much more than the calendar's.
  if (!periods.empty() && !others.empty() && others[0] != calendar.hour && others[0] != calendar.minute &&
      gain_of(input.values, others[0]) > 0.05 + 3 * std::max(0.0, gain_of(input.values, periods[0]))) {
    periods = {std::exchange(others[0], periods[0])};
  }
  if (periods.empty()) {
    std::swap(periods, others);
    periods.resize(std::min<std::size_t>(periods.size(), 1));
  }
  if (!periods.empty()) cycles.main = periods[0];
  if (periods.size() > 1) cycles.longer = periods[1];
  cycles.other = periods.size() > 2 ? periods.back() : others.empty() ? 0 : others[0];
  cycles.main_is_day = !input.days.empty() && cycles.main > 0 && cycles.main == calendar.day && !input.periods_given;
  if (cycles.main_is_day) cycles.week = std::min(calendar.week, 7 * cycles.main);
  cycles.christmas_off = cycles.main_is_day && !input.flags_removed;
  return cycles;
}

}  // namespace nonstat::forecast_detail
