#pragma once
#include <cmath>
#include <span>
#include <string_view>

#include "forecast/cycles.hpp"
#include "forecast/windows.hpp"

namespace nonstat::forecast_detail {

/// The scale that suits a series: log(y + offset) if it is never negative, else y itself.
struct Scale {
  bool logarithm = false;
  double offset = 0;
  double bend = 0;  ///< Above this logarithm the way back is a straight line, so that no trend explodes.

  [[nodiscard]] double apply(double y) const { return logarithm ? std::log(y + offset) : y; }
  [[nodiscard]] double invert(double x) const;
  /// dy/dx at y.
  [[nodiscard]] double slope(double y) const { return logarithm ? std::max(y, 0.0) + offset : 1; }
};

/// One way to see the series: y[t] is about scale.invert(adjusted[t] + season[t]).
struct View {
  Scale scale;
  Values adjusted;
  Values season;  ///< On past the horizon.
};

/// All that the predictors read, made once. It holds the latest values, divided by `unit`.
struct Prepared {
  int n;
  int horizon;
  double unit;
  Cycles cycles;
  bool has_zero;  ///< False if zero means nothing.
  double zero_share;
  std::span<const int> days;

  Values values;         ///< With the gaps filled.
  Values present;        ///< 0 in a gap, else 1.
  Values tempered;       ///< With spikes cut down: what predictors are judged on, so that no one value rules a record.
  Values sharp;          ///< The effects of single dates, on the scale of `full`, in its standard deviations.
  double change;         ///< The mean absolute change in a step, which is positive.
  double recent_change;  ///< The same, but little more than that of the latest values if it has shrunk.
  std::vector<OddValue> odd;

  View plain;        ///< The values as they are.
  View recent;       ///< As they are, less a main season that follows the last few cycles.
  View raw;          ///< As they are, on their scale, less all that `full` takes out.
  View cleaned;      ///< Cleaned, on their scale. The rest are cleaned too.
  View main;         ///< On their scale, less the main season.
  View seasonal;     ///< On their scale, less every season.
  View full;         ///< On their scale, less every season and the effects of dates.
  View amounts;      ///< Less every season, as amounts that change slowly.
  View recent_long;  ///< Less the longest season, as amounts that follow the last few cycles.
};

/// Kinds of predictor that can be left out, to train the rule to do without them and to measure what each gains.
enum class Kind {
  levels,
  same_phase,
  trends,
  changes,
  wiener,
  arima,
  analogues,
  regression,
  cleaning,
  dates,
  day_kinds,
  other_cycle
};
using LeftOut = unsigned;  ///< A bit for each kind.
[[nodiscard]] constexpr bool uses(LeftOut left_out, Kind kind) {
  return (left_out >> static_cast<int>(kind) & 1U) == 0;
}

/// The input has at least two values that differ.
[[nodiscard]] Prepared prepare(const CombinedInput& input, int horizon, LeftOut left_out = 0);

[[nodiscard]] constexpr bool is_weekend(int day) { return (day % 7 + 10) % 7 >= 5; }
/// A weekend, or a day that `Cycles::christmas_off` makes like one.
[[nodiscard]] bool is_day_off(int day, const Cycles& cycles);

}  // namespace nonstat::forecast_detail
