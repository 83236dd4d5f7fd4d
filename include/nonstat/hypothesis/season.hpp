#pragma once
#include <span>
#include <vector>

namespace nonstat {

struct SeasonResult {
  double statistic;  ///< The Cauchy combination. Large values speak for a season.
  double p_value;
};

/// Tests the null that nothing repeats every `period` slots. After a line and a short autoregression are removed, it
/// joins an F test of the seasonal means, which finds a fixed pattern, with a test for positive correlation at the
/// period and its double, which finds one that evolves. O(n).
/// Throws InputError for a constant, an exact line, or fewer values than two periods.
[[nodiscard]] SeasonResult test_season(std::span<const double> series, int period);

/// The mean of each of the `period` phases, counted from slot 0, less the mean of them all.
/// The series' level and slope do not affect it. It needs two periods.
[[nodiscard]] std::vector<double> seasonal_pattern(std::span<const double> series, int period);

/// Subtracts that pattern.
void remove_season(std::span<double> series, int period);

}  // namespace nonstat
