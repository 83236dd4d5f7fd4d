#pragma once
#include <cstddef>
#include <string>
#include <vector>

namespace nonstat {

/// The orders of ARIMA(p,d,q)(P,D,Q)[period].
struct ArimaOrder {
  int p = 0;
  int d = 0;
  int q = 0;
  int seasonal_p = 0;
  int seasonal_d = 0;
  int seasonal_q = 0;
  int period = 1;
  /// An intercept if nothing is differenced, else a drift: a mean for the differenced series.
  bool constant = false;

  [[nodiscard]] int arma_terms() const { return p + q + seasonal_p + seasonal_q; }
  [[nodiscard]] int differences() const { return d + seasonal_d; }
  /// How many values the differences use up.
  [[nodiscard]] int start_up() const { return d + seasonal_d * period; }
  /// Such as "ARIMA(0,1,1)(0,1,1)[12] with drift".
  [[nodiscard]] std::string name() const;

  bool operator==(const ArimaOrder&) const = default;
};

/// x[t] = ar[0] x[t-1] + ... + e[t] + ma[0] e[t-1] + ..., with R's signs, times the same in seasonal lags.
struct Arma {
  std::vector<double> ar;
  std::vector<double> ma;
  std::vector<double> seasonal_ar;
  std::vector<double> seasonal_ma;
  int period = 1;

  /// The multiplied-out polynomials in the lag operator, from the constant 1 upwards.
  [[nodiscard]] std::vector<double> ar_polynomial() const;
  [[nodiscard]] std::vector<double> ma_polynomial() const;
  [[nodiscard]] bool stationary() const;
  [[nodiscard]] bool invertible() const;
};

/// (1 - B)^d (1 - B^period)^seasonal_d, from the constant 1 upwards.
[[nodiscard]] std::vector<double> difference_polynomial(int d, int seasonal_d = 0, int period = 1);

/// Autocovariances at lags 0 to `lags`, for unit innovation variance. Throws InputError unless stationary.
[[nodiscard]] std::vector<double> arma_autocovariances(const Arma& arma, std::size_t lags);

/// The first `count` weights, from psi[0] = 1, of the innovations in the process summed to undo the differences.
[[nodiscard]] std::vector<double> psi_weights(const Arma& arma, std::size_t count, int d = 0, int seasonal_d = 0);

}  // namespace nonstat
