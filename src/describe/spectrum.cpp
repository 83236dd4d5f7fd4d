#include "nonstat/describe/spectrum.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// Of the split cosine bell over a tenth of each end (Bloomfield 2000).
constexpr double taper_share = 0.1;
constexpr double taper_squares = 1 - 5.0 / 4 * taper_share;
constexpr double taper_fourths = 1 - 93.0 / 64 * taper_share;

void taper(std::vector<double>& x) {
  const auto count = static_cast<std::size_t>(x.size() * taper_share);
  for (std::size_t t = 0; t < count; ++t) {
    const double weight = (1 - std::cos(std::numbers::pi * (t + 0.5) / count)) / 2;
    x[t] *= weight;
    x[x.size() - 1 - t] *= weight;
  }
}

/// The means of each `width` neighbours. Each is the tail of one block plus the head of the next, with no subtraction,
/// because a spectrum can span more orders of magnitude than a running sum keeps.
std::vector<double> moving_means(std::span<const double> x, std::size_t width) {
  std::vector<double> means(x.size() - width + 1);
  for (std::size_t begin = 0; begin < means.size(); begin += width) {
    double tail = 0, head = 0;
    for (std::size_t t = begin + width; t-- > begin;) {
      tail += x[t];
      if (t < means.size()) means[t] = tail;
    }
    for (std::size_t t = begin; t < std::min(begin + width, means.size()); ++t) {
      if (t > begin) head += x[t + width - 1];
      means[t] = (means[t] + head) / width;
    }
  }
  return means;
}

}  // namespace

Spectrum estimate_spectrum(std::span<const double> series, std::optional<int> half_width) {
  Deviations d = testable_deviations(series, Trend::constant, 2);
  const int n = static_cast<int>(series.size()), reach = half_width.value_or(std::lround(std::sqrt(n) / 4));
  if (reach < 0 || reach > (n - 1) / 2) {
    throw InputError(
        fmt::format("the half-width is {} but the series has {} values; use 0 to {}", reach, n, (n - 1) / 2));
  }
  const double scale = d.unit * d.unit / d.present;
  Spectrum result{.half_width = reach};
  RealFft fft(n);
  const auto plain = fft.forward(d.values);
  for (int j = 1; j <= n / 2; ++j) {
    result.frequencies.push_back(1.0 * j / n);
    result.periodogram.push_back(std::norm(plain[j]) * scale);
  }

  taper(d.values);
  const auto tapered = fft.forward(d.values);
  // Mirrored at both ends. Frequency zero, which centring emptied, takes its neighbour's value.
  std::vector<double> extended;
  for (int j = 1 - reach; j <= n / 2 + reach; ++j) {
    extended.push_back(std::norm(tapered[std::max(1, std::min(std::abs(j), n - j))]) * scale / taper_squares);
  }
  result.smoothed = moving_means(extended, 2 * reach + 1);
  result.df = 2 * (2 * reach + 1) * taper_squares * taper_squares / taper_fourths;
  result.lower_factor = result.df / chi_squared_quantile(0.975, result.df);
  result.upper_factor = result.df / chi_squared_quantile(0.025, result.df);
  return result;
}

}  // namespace nonstat
