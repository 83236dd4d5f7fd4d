#pragma once
#include <span>

#include "forecast/windows.hpp"

/// Seasonal patterns that may change slowly.
///
/// The pattern at a time comes from the other cycles alone, the nearer weighing more. So it can be judged on the values
/// that it is meant to explain, and a season that is not there gains nothing.
namespace nonstat::forecast_detail {

struct SeasonOptions {
  double rate = 0.2;    ///< Each cycle further off weighs this much less.
  bool shrink = true;   ///< Keep only as much of each band of frequencies as the other cycles foretold.
  double lenience = 1;  ///< Keep this many times as much, but no more than all.
};

/// The values less their centred mean over one period, which is continued along a line near the ends.
[[nodiscard]] Values less_moving_mean(std::span<const double> x, double period);

/// The pattern of a period, whole or not, in values without a trend: for their slots and on to `total`. O(n log
/// period).
[[nodiscard]] Values season_of(std::span<const double> x, double period, std::size_t total,
                               const SeasonOptions& options);

/// The same for a daily pattern that differs between kinds of day. `kinds` has 0 or 1 for each slot up to the total.
[[nodiscard]] Values season_by_kind(std::span<const double> x, int period, std::span<const char> kinds,
                                    const SeasonOptions& options);

}  // namespace nonstat::forecast_detail
