#pragma once
#include <optional>
#include <span>

#include "nonstat/series/deviations.hpp"

namespace nonstat {

struct KpssOptions {
  Trend trend = Trend::constant;  ///< Constant or linear.
  /// Lags in the Bartlett long-run variance. Unset: floor(4 (n/100)^(1/4)).
  /// Too few reject persistent stationary series; too many lose power.
  std::optional<int> lags = std::nullopt;
};

struct KpssResult {
  double statistic;  ///< Large values speak against stationarity.
  double p_value;    ///< From the exact limiting distribution, so not clipped to a table's range.
  int lags;          ///< As used, whether given or chosen.
  std::size_t observations;
};

/// Tests the null that `series` is stationary around `options.trend`, in O(n). A gap adds nothing to the sums.
/// Kwiatkowski, Phillips, Schmidt and Shin (1992), J. Econometrics 54.
/// Throws InputError if the series is constant, an exact line, or no longer than `lags`.
[[nodiscard]] KpssResult kpss(std::span<const double> series, const KpssOptions& options = {});

/// The statistic alone, whose 5% points are 0.461 about a constant and 0.148 about a line.
/// About a constant, an exact line is not refused.
[[nodiscard]] double kpss_statistic(std::span<const double> series, const KpssOptions& options = {});

/// The upper tail of the statistic's limiting distribution.
[[nodiscard]] double kpss_p_value(double statistic, Trend trend);

}  // namespace nonstat
