#include "nonstat/model/arma.hpp"

#include <fmt/core.h>

#include <span>

#include "model/arima/arma_lanes.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat {
namespace {

std::vector<double> multiplied_out(std::span<const double> plain, std::span<const double> seasonal, int period,
                                   double sign) {
  std::vector<double> polynomial(plain.size() + seasonal.size() * period + 1);
  multiply_factors(plain, seasonal, period, sign, polynomial.data());
  return polynomial;
}

}  // namespace

std::string ArimaOrder::name() const {
  std::string text = fmt::format("ARIMA({},{},{})", p, d, q);
  if (seasonal_p + seasonal_d + seasonal_q > 0) {
    text += fmt::format("({},{},{})[{}]", seasonal_p, seasonal_d, seasonal_q, period);
  }
  if (constant) text += differences() == 0 ? " with intercept" : " with drift";
  return text;
}

std::vector<double> Arma::ar_polynomial() const { return multiplied_out(ar, seasonal_ar, period, -1); }

std::vector<double> Arma::ma_polynomial() const { return multiplied_out(ma, seasonal_ma, period, 1); }

bool Arma::stationary() const { return roots_beyond(ar, -1) && roots_beyond(seasonal_ar, -1); }

bool Arma::invertible() const { return roots_beyond(ma, 1) && roots_beyond(seasonal_ma, 1); }

std::vector<double> difference_polynomial(int d, int seasonal_d, int period) {
  std::vector<double> polynomial(d + seasonal_d * period + 1);
  polynomial[0] = 1;
  for (int i = 0; i < d + seasonal_d; ++i) {
    const std::size_t lag = i < d ? 1 : period;
    for (std::size_t k = polynomial.size() - 1; k >= lag; --k) polynomial[k] -= polynomial[k - lag];
  }
  return polynomial;
}

std::vector<double> arma_autocovariances(const Arma& arma, std::size_t lags) {
  if (!arma.stationary()) {
    throw InputError("the AR part has a root on or inside the unit circle, so the model has no autocovariances");
  }
  const ArmaShape shape(arma);
  Arena arena;
  const ArmaLanes<double> lanes(shape, flat_coefficients(arma).data(), arena);
  const std::size_t size = shape.degree() + 1;
  auto gamma = divide_series({lanes.covariance_numerator(arena), size}, arma.ar_polynomial(), lags + 1);
  gamma[0] *= 2;
  return gamma;
}

std::vector<double> psi_weights(const Arma& arma, std::size_t count, int d, int seasonal_d) {
  const auto denominator = convolve(difference_polynomial(d, seasonal_d, arma.period), arma.ar_polynomial());
  return divide_series(arma.ma_polynomial(), denominator, count);
}

}  // namespace nonstat
