#pragma once
#include <cmath>
#include <utility>

#include "nonstat/forecast/combined.hpp"

namespace nonstat::forecast_detail {

/// The periods that the predictors try, in steps, each in its role. Zero where there is none.
struct Cycles {
  double main = 0;    ///< The day of hourly data, the week of daily data, the year of monthly data.
  double longer = 0;  ///< The week of hourly data.
  double other = 0;   ///< A third one, such as a cycle off the calendar.
  double year = 0;    ///< Set if the steps have dates, a week or less apart, and go back over a year.
  bool main_is_day = false;
  bool christmas_off = false;  ///< 25 and 26 December and 1 January have the daily shape of a weekend.
  double week = 0;             ///< If the main cycle is a day, whether or not the history shows a week.

  [[nodiscard]] int lag() const { return main > 0 ? static_cast<int>(std::lround(main)) : 1; }
  /// The longer period or the year, in whole main cycles. Zero if the latest values do not show one.
  [[nodiscard]] int long_lag() const;
  /// How many of the latest values the predictors see. The effects of dates come from further back.
  [[nodiscard]] int window() const;
};

/// Takes every period that the history is an eighth longer than. None is tested: their records decide.
[[nodiscard]] Cycles choose_cycles(const CombinedInput& input);

}  // namespace nonstat::forecast_detail
