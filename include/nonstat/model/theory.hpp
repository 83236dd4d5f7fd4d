#pragma once
#include <complex>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "nonstat/model/arma.hpp"
#include "nonstat/numeric/matrix.hpp"

/// What a model implies. arma.hpp has its autocovariances and psi weights.
namespace nonstat {

/// A series whose differences are `mean` plus an ARMA process. With differences, it starts from zeros.
struct ArimaProcess {
  Arma arma;
  int d = 0;
  int seasonal_d = 0;
  double mean = 0;
  double sigma = 1;  ///< The standard deviation of the innovations.

  [[nodiscard]] std::vector<double> differences() const { return difference_polynomial(d, seasonal_d, arma.period); }
};

/// Throws an InputError that says what to do unless the autoregressive part is stationary.
void require_stationary(const Arma& arma);

/// A root of one factor, in that factor's own lag operator: B, or B^period for a seasonal one.
struct FactorRoot {
  std::string_view factor;  ///< "ar", "ma", "sar" or "sma"
  std::complex<double> root;
  double period;  ///< Of the cycle at its angle, in steps. NaN for a positive real root.
};

[[nodiscard]] std::vector<FactorRoot> factor_roots(const Arma& arma);

/// Lags 0..lags. Throws InputError unless the model is stationary.
[[nodiscard]] std::vector<double> arma_autocorrelations(const Arma& arma, std::size_t lags);

/// Lags 1..lags.
[[nodiscard]] std::vector<double> arma_partial_autocorrelations(const Arma& arma, std::size_t lags);

/// The density of the differenced series at frequencies in cycles per step. Over (-1/2, 1/2) it integrates to the
/// variance.
[[nodiscard]] std::vector<double> spectral_density(const ArimaProcess& process, std::span<const double> frequencies);

/// The first `count` weights, from pi[0] = 1, in e[t] = sum of pi[j] y[t-j]. They grow unless the model is invertible.
[[nodiscard]] std::vector<double> pi_weights(const ArimaProcess& process, std::size_t count);

struct Moments {
  std::vector<double> means;
  Matrix covariance;
};

/// The moments of linear combinations of y[1..n]; each column of `weights` holds the n weights of one.
/// O(n log n) for each column, and O(n) for each pair.
[[nodiscard]] Moments combination_moments(const ArimaProcess& process, const Matrix& weights);

}  // namespace nonstat
