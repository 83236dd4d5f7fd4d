#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "nonstat/series/window.hpp"

namespace nonstat {

struct StationarityOptions {
  int lags = 4;              ///< The longest ordinary lag whose correlation is followed.
  std::vector<int> periods;  ///< Seasonal lags to follow too.
};

struct LocalValue {
  Window window;
  double value;
};

/// Whether one property stays constant. Its values are standard deviations of the one-step prediction errors, or
/// autocorrelations of the series at `lag`.
struct Drift {
  double statistic;  ///< The Cauchy combination. Large values speak against constancy.
  double p_value;
  int lag;                          ///< The lag that changes most; 0 for the variance.
  std::size_t slot;                 ///< The last one before the best single change.
  double before;                    ///< Up to that slot.
  double after;                     ///< From the next one on.
  std::vector<LocalValue> windows;  ///< Of the split whose windows differ most.
};

struct StationarityResult {
  double statistic;  ///< The Cauchy combination of the two parts.
  double p_value;
  int lags;   ///< The longest lag followed.
  int order;  ///< Of the autoregression that whitened the series.
  Drift variance;
  Drift correlation;
  bool level_moves;  ///< A line was removed, or the autoregression is close to a unit root.
};

/// The fewest values that the test takes.
inline constexpr std::size_t least_stationarity_values = 20;

/// Tests the null that variance and autocorrelation are the same at all times, in O(n lags), for any length.
///
/// A line and an autoregression are fitted to the whole series. Under the null, the size of the prediction errors has a
/// constant mean, and so have their lagged products once each is divided by the local scale. Those means are compared
/// over 2 to 32 windows and by a CUSUM, with Bartlett long-run variances. The level is not tested: see judge_unit_root.
/// Terms that touch a gap are left out. Throws InputError for a constant, an exact line or too few values.
[[nodiscard]] StationarityResult test_stationarity(std::span<const double> series,
                                                   const StationarityOptions& options = {});

}  // namespace nonstat
