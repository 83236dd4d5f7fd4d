#pragma once
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/numeric/random.hpp"

/// Slow, obvious twins of the ARIMA code.
namespace nonstat::testing {

/// Coefficients whose factors have partial autocorrelations within ±`limit`.
Arma random_arma(const ArimaOrder& order, Random& random, double limit = 0.8);

/// By the defining recursion, after a long run-in.
std::vector<double> draw_arima(const Arma& arma, std::size_t n, Random& random, int d = 0, int seasonal_d = 0);

/// As sums of products of psi weights.
std::vector<double> slow_autocovariances(const Arma& arma, std::size_t lags);

struct DenseAnswer {
  double log_likelihood;
  std::vector<double> mean;      ///< Of the steps after the series.
  std::vector<double> variance;  ///< At unit innovation variance.
};

/// Inverts the whole covariance matrix of the differences, and integrates the missing values out with a flat prior.
DenseAnswer dense_arima(const std::vector<double>& values, const Arma& arma, int d, int seasonal_d, int horizon = 0);

}  // namespace nonstat::testing
