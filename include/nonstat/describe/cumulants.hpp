#pragma once
#include <array>
#include <span>
#include <vector>

/// Sample cumulant functions of a stationary series. Beyond the second order they vanish for a Gaussian one.
/// Moments are about the mean, with divisor n. Terms that touch a gap are left out, and the divisor loses as many.
namespace nonstat {

struct Cumulant {
  std::array<int, 3> lags;  ///< In rising order. The third order uses the first two.
  double value;
  double standardised;  ///< Over the standard deviation to the power of the order.
};

/// E x[t] x[t+i] x[t+j] for 0 <= i <= j <= lags. The first one, standardised, is the skewness. O(n lags²).
[[nodiscard]] std::vector<Cumulant> third_cumulants(std::span<const double> series, int lags);

/// E x[t] x[t+i] x[t+j] x[t+k] less the three products of autocovariances, for 0 <= i <= j <= k <= lags.
/// The first one, standardised, is the excess kurtosis. O(n lags³).
[[nodiscard]] std::vector<Cumulant> fourth_cumulants(std::span<const double> series, int lags);

}  // namespace nonstat
