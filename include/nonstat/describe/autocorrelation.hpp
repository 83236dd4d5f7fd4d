#pragma once
#include <span>
#include <vector>

namespace nonstat {

/// Lags 0..lags about the mean, with divisor n; zero beyond the series. With gaps, the divisor at lag k is k plus the
/// number of complete pairs, as in R's acf(na.action = na.pass).
[[nodiscard]] std::vector<double> autocovariances(std::span<const double> series, int lags);

/// Lags 0..lags. A constant series gives 1, 0, 0, ...
[[nodiscard]] std::vector<double> autocorrelations(std::span<const double> series, int lags);

/// The best linear predictor, x[t] = sum of coefficients[j] x[t - 1 - j].
struct Autoregression {
  std::vector<double> coefficients;
  std::vector<double> partial_autocorrelations;  ///< Lags 1..p.
  double innovation_variance = 0;
};

/// Levinson's step: the best predictor of one order more, given the next partial autocorrelation.
void extend_predictor(std::vector<double>& coefficients, double partial);

/// Solves the Yule-Walker equations for the autocovariances of lags 0..p, in O(p²). The result is always stationary:
/// from the first lag at which they are not positive definite, the partial autocorrelations are zero.
[[nodiscard]] Autoregression durbin_levinson(std::span<const double> autocovariances);

/// The Yule-Walker fit whose order, up to `most`, has the least BIC. Gaps lower `most` until half the values have a
/// complete past.
[[nodiscard]] Autoregression fit_autoregression(std::span<const double> series, int most);

/// x[t] less its prediction, about the mean. The first p values, and those that touch a gap, are gaps.
[[nodiscard]] std::vector<double> prediction_errors(std::span<const double> series, const Autoregression& model);

}  // namespace nonstat
