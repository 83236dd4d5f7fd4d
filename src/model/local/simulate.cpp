#include <algorithm>
#include <cmath>
#include <utility>

#include "model/local/arma_memory.hpp"
#include "model/local/filter.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/numeric/polynomial.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// Fractional noise by embedding its covariance in a circulant, whose eigenvalues are never negative (Craigmile 2003).
std::vector<double> fractional_noise(double d, std::size_t length, Random& random) {
  const std::size_t half = fast_fft_size(length);
  auto column = Arfima{.d = d}.autocovariances(half);
  for (std::size_t k = half - 1; k > 0; --k) column.push_back(column[k]);
  const auto eigenvalues = real_fft(column, 2 * half);
  RealFft fft(2 * half);
  const auto spectrum = fft.forward(random.normals(2 * half));
  for (std::size_t k = 0; k <= half; ++k) spectrum[k] *= std::sqrt(std::max(0.0, eigenvalues[k].real()));
  const auto noise = fft.inverse().first(length);
  return {noise.begin(), noise.end()};
}

std::vector<double> summed(const std::vector<double>& x, int differences) {
  return divide_series(x, difference_polynomial(differences), x.size());
}

std::vector<double> through_filter(const LocalProcess& process, std::vector<double> shocks, bool stationary_start) {
  const auto n = static_cast<double>(shocks.size());
  KnownFilter known(process, {.length = n, .first = 1, .intervals = n}, shocks.size(), nullptr, stationary_start);
  for (double& value : shocks) value = known.filter.draw(value);
  return summed(shocks, process.differences);
}

}  // namespace

std::vector<double> simulate(const LocalProcess& process, std::size_t length, Random& random) {
  process.require_valid();
  if (!process.constant()) return through_filter(process, random.normals(length), true);
  const Arfima frozen = process.at(0);
  const std::size_t run_in = arma_memory(frozen.arma);
  auto x = simulate(ArimaProcess{.arma = frozen.arma, .sigma = frozen.sigma},
                    fractional_noise(frozen.d, run_in + length, random));
  x.erase(x.begin(), x.begin() + static_cast<std::ptrdiff_t>(run_in));
  return summed(x, process.differences);
}

std::vector<double> simulate(const LocalProcess& process, std::span<const double> innovations) {
  process.require_valid();
  require_no_gaps(innovations, "a simulation");
  return through_filter(process, {innovations.begin(), innovations.end()}, false);
}

LocalProcess with_constant_variance(LocalProcess process, std::size_t length) {
  process.require_valid();
  // A broken line through every step is exact; past some thousands of them a finer one gains nothing.
  const std::size_t pieces = std::clamp<std::size_t>(length, 1, 10'000);
  Curve sigma{1, {}};
  for (std::size_t t = 0; t <= pieces; ++t) {
    Arfima frozen = process.at(static_cast<double>(t) / static_cast<double>(pieces));
    const double wanted = std::exchange(frozen.sigma, 1);
    sigma.controls.push_back(wanted / std::sqrt(frozen.autocovariances(0)[0]));
  }
  process.sigma = std::move(sigma);
  return process;
}

}  // namespace nonstat
