#pragma once
#include <span>
#include <vector>

namespace nonstat {

/// The centred moving average over one period, which a season of that period does not reach. Near the ends it
/// continues along a line. Gaps are bridged. The series must be longer than the period. O(n).
[[nodiscard]] std::vector<double> moving_trend(std::span<const double> series, int period);

/// 1 - var(remainder) / var(season + remainder), from 0 to 1 (Wang, Smith and Hyndman 2006). As in STL, the season is
/// each phase's mean over the nearest eleven cycles with tricube weights. It is 0 with less than two full cycles.
[[nodiscard]] double seasonal_strength(std::span<const double> series, int period);

}  // namespace nonstat
