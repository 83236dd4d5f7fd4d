#include "nonstat/model/simulate.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// Draws the first p values of a stationary autoregression, each from its best predictor on those before it.
/// The predictors and their variances follow from the partial autocorrelations. O(p²).
std::vector<double> stationary_start(std::span<const double> polynomial, Random& random) {
  std::vector<double> partials(polynomial.size() - 1);
  std::ranges::transform(polynomial.subspan(1), partials.begin(), std::negate());
  if (!coefficients_to_partials(partials)) {
    throw InputError("the autoregressive part is a unit root to within rounding; ask for a difference in its place");
  }
  double variance = 1;
  for (const double partial : partials) variance /= 1 - partial * partial;
  std::vector<double> values, predictor;
  for (const double partial : partials) {
    const std::size_t k = values.size();
    const double predicted = sum_of(k, [&](std::size_t j) { return predictor[j] * values[k - 1 - j]; });
    values.push_back(predicted + std::sqrt(variance) * random.normal());
    extend_predictor(predictor, partial);
    variance *= 1 - partial * partial;
  }
  return values;
}

std::vector<double> sum_up(const ArimaProcess& process, std::vector<double> changes) {
  for (double& value : changes) value = process.mean + process.sigma * value;
  if (process.d + process.seasonal_d == 0) return changes;
  return divide_series(changes, process.differences(), changes.size());
}

}  // namespace

// An ARMA process is the moving average of a pure autoregression, so only that needs a stationary start.
std::vector<double> simulate(const ArimaProcess& process, std::size_t length, Random& random) {
  require_stationary(process.arma);
  const auto ar = process.arma.ar_polynomial(), ma = process.arma.ma_polynomial();
  const std::size_t earlier = ma.size() - 1;
  // The shocks that lead from zeros to that start, and then ordinary ones.
  auto shocks = convolve(stationary_start(ar, random), ar);
  shocks.resize(ar.size() - 1);
  shocks.resize(std::max(shocks.size(), length + earlier));
  for (std::size_t t = ar.size() - 1; t < shocks.size(); ++t) shocks[t] = random.normal();
  shocks = divide_series(shocks, ar, length + earlier);
  auto averaged = convolve(ma, shocks);
  averaged.erase(averaged.begin(), averaged.begin() + earlier);
  averaged.resize(length);
  return sum_up(process, std::move(averaged));
}

std::vector<double> simulate(const ArimaProcess& process, std::span<const double> innovations) {
  require_no_gaps(innovations, "a simulation");
  return sum_up(process, divide_series(convolve(process.arma.ma_polynomial(), innovations),
                                       process.arma.ar_polynomial(), innovations.size()));
}

}  // namespace nonstat
