#include "nonstat/model/simulate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/memory.hpp"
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
  if (process.d + process.seasonal_d > 0) divide_in_place(changes, process.differences());
  return changes;
}

}  // namespace

// An ARMA process is the moving average of a pure autoregression, so only that needs a stationary start.
std::vector<double> simulate(const ArimaProcess& process, std::size_t length, Random& random) {
  require_stationary(process.arma);
  const auto ar = process.arma.ar_polynomial(), ma = process.arma.ma_polynomial();
  const std::size_t earlier = ma.size() - 1;
  // The shocks that lead from zeros to that start, and then ordinary ones.
  const auto start = convolve(stationary_start(ar, random), ar);
  auto values = filled(std::max(ar.size() - 1, length + earlier));
  std::copy_n(start.begin(), ar.size() - 1, values.begin());
  random.fill_normal(std::span(values).subspan(ar.size() - 1));
  divide_in_place(values, ar);
  // Each average takes the place of the oldest value in it.
  constexpr std::size_t block = 1024;
  for (std::size_t first = 0; first < length; first += block) {
    const std::size_t count = std::min(block, length - first);
    std::array<double, block> sums{};
    for (std::size_t lag = 0; lag <= earlier; ++lag) {
      const double weight = ma[lag], *from = &values[first + earlier - lag];
      if (weight == 0) continue;
      for (std::size_t t = 0; t < count; ++t) sums[t] += weight * from[t];
    }
    std::copy_n(sums.begin(), count, &values[first]);
  }
  values.resize(length);
  return sum_up(process, std::move(values));
}

std::vector<double> simulate(const ArimaProcess& process, std::span<const double> innovations) {
  require_no_gaps(innovations, "a simulation");
  return sum_up(process, divide_series(convolve(process.arma.ma_polynomial(), innovations),
                                       process.arma.ar_polynomial(), innovations.size()));
}

}  // namespace nonstat
