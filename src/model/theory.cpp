#include "nonstat/model/theory.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {
namespace {

double squared_gain(std::span<const double> polynomial, double frequency) {
  Complex value = 0;
  for (std::size_t j = 0; j < polynomial.size(); ++j) {
    if (polynomial[j] != 0) value += polynomial[j] * std::polar(1.0, 2 * std::numbers::pi * frequency * j);
  }
  return std::norm(value);
}

}  // namespace

void require_stationary(const Arma& arma) {
  if (arma.stationary()) return;
  throw InputError(
      "the autoregressive part is not stationary; make its coefficients smaller, and ask for a unit root "
      "as a difference, such as `--order 0,1,0`");
}

std::vector<FactorRoot> factor_roots(const Arma& arma) {
  std::vector<FactorRoot> roots;
  const auto add = [&](std::string_view factor, std::vector<double> polynomial, int step) {
    while (polynomial.back() == 0) polynomial.pop_back();
    for (const Complex root : polynomial_roots(polynomial)) {
      const double angle = std::abs(std::arg(root));
      roots.push_back({factor, root, angle > 0 ? 2 * std::numbers::pi * step / angle : missing});
    }
  };
  add("ar", Arma{.ar = arma.ar}.ar_polynomial(), 1);
  add("ma", Arma{.ma = arma.ma}.ma_polynomial(), 1);
  add("sar", Arma{.ar = arma.seasonal_ar}.ar_polynomial(), arma.period);
  add("sma", Arma{.ma = arma.seasonal_ma}.ma_polynomial(), arma.period);
  return roots;
}

std::vector<double> arma_autocorrelations(const Arma& arma, std::size_t lags) {
  auto values = arma_autocovariances(arma, lags);
  const double variance = values[0];
  for (double& value : values) value /= variance;
  return values;
}

std::vector<double> arma_partial_autocorrelations(const Arma& arma, std::size_t lags) {
  return durbin_levinson(arma_autocovariances(arma, lags)).partial_autocorrelations;
}

std::vector<double> spectral_density(const ArimaProcess& process, std::span<const double> frequencies) {
  const auto ar = process.arma.ar_polynomial(), ma = process.arma.ma_polynomial();
  std::vector<double> densities(frequencies.size());
  std::ranges::transform(frequencies, densities.begin(), [&](double frequency) {
    return process.sigma * process.sigma * squared_gain(ma, frequency) / squared_gain(ar, frequency);
  });
  return densities;
}

std::vector<double> pi_weights(const ArimaProcess& process, std::size_t count) {
  return divide_series(convolve(process.arma.ar_polynomial(), process.differences()), process.arma.ma_polynomial(),
                       count);
}

// Undoing the differences backwards in time turns weights on y into weights on the stationary differences, whose
// covariance matrix is Toeplitz and so the same in either direction.
Moments combination_moments(const ArimaProcess& process, const Matrix& weights) {
  const std::size_t n = weights.rows(), count = weights.columns();
  Moments moments{std::vector<double>(count), Matrix(count, count)};
  if (n == 0) return moments;
  const auto gamma = arma_autocovariances(process.arma, n - 1);
  std::vector<double> two_sided(gamma.rbegin(), gamma.rend());
  two_sided.insert(two_sided.end(), gamma.begin() + 1, gamma.end());

  std::vector<std::vector<double>> on_differences;
  for (std::size_t j = 0; j < count; ++j) {
    const std::vector<double> reversed(weights.column(j).rbegin(), weights.column(j).rend());
    const auto& b = on_differences.emplace_back(divide_series(reversed, process.differences(), n));
    moments.means[j] = process.mean * std::reduce(b.begin(), b.end());
    const auto product = convolve(b, two_sided);
    for (std::size_t i = 0; i <= j; ++i) {
      moments.covariance(i, j) = moments.covariance(j, i) =
          process.sigma * process.sigma * dot(on_differences[i], std::span(product).subspan(n - 1));
    }
  }
  return moments;
}

}  // namespace nonstat
