#include "nonstat/describe/autocorrelation.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat {
namespace {

/// In the square of `d.unit`.
std::vector<double> scaled_autocovariances(std::span<const double> series, const Deviations& d, int lags) {
  if (d.negligible) return std::vector<double>(lags + 1);
  auto sums = lagged_products(d.values, lags);
  if (d.present == series.size()) {
    for (double& sum : sums) sum /= d.present;
  } else {
    const auto pairs = lagged_products(presence(series), lags);
    for (int k = 0; k <= lags; ++k) sums[k] /= std::round(pairs[k]) + k;
  }
  return sums;
}

/// The highest order, up to `most`, at which gaps leave half the values with a complete past.
int bearable_order(std::span<const double> series, std::size_t present, int most) {
  if (present == series.size()) return most;
  std::vector<std::size_t> with_past(most + 1);
  std::size_t run = 0;
  for (const double value : series) {
    run = std::isnan(value) ? 0 : run + 1;
    if (run > 0) ++with_past[std::min<std::size_t>(run - 1, most)];
  }
  for (; most > 0 && 2 * with_past[most] < present; --most) with_past[most - 1] += with_past[most];
  return most;
}

}  // namespace

std::vector<double> autocovariances(std::span<const double> series, int lags) {
  const Deviations d = deviations(series);
  auto values = scaled_autocovariances(series, d, lags);
  for (double& value : values) value = value * d.unit * d.unit;
  return values;
}

std::vector<double> autocorrelations(std::span<const double> series, int lags) {
  auto values = scaled_autocovariances(series, deviations(series), lags);
  const double variance = values[0];
  if (variance > 0) {
    for (double& value : values) value = std::clamp(value / variance, -1.0, 1.0);
  }
  values[0] = 1;
  return values;
}

void extend_predictor(std::vector<double>& coefficients, double partial) {
  const std::size_t k = coefficients.size();
  for (std::size_t j = 0; 2 * j < k; ++j) {
    const double front = coefficients[j], back = coefficients[k - 1 - j];
    coefficients[j] = front - partial * back;
    coefficients[k - 1 - j] = back - partial * front;
  }
  coefficients.push_back(partial);
}

Autoregression durbin_levinson(std::span<const double> autocovariances) {
  if (autocovariances.empty()) return {};
  const std::size_t p = autocovariances.size() - 1;
  Autoregression fit{{}, std::vector<double>(p), autocovariances[0]};
  auto& phi = fit.coefficients;
  for (std::size_t k = 0; k < p; ++k) {
    const double explained = sum_of(k, [&](std::size_t j) { return phi[j] * autocovariances[k - j]; });
    const double partial = (autocovariances[k + 1] - explained) / fit.innovation_variance;
    if (!(std::abs(partial) < 1)) break;
    extend_predictor(phi, partial);
    fit.partial_autocorrelations[k] = partial;
    fit.innovation_variance *= 1 - partial * partial;
  }
  phi.resize(p);
  return fit;
}

Autoregression fit_autoregression(std::span<const double> series, int most) {
  const Deviations d = deviations(series);
  const auto gamma = scaled_autocovariances(series, d, bearable_order(series, d.present, most));
  const auto n = static_cast<double>(d.present);
  std::size_t order = 0, lag = 0;
  double criterion = 0, least = 0;
  for (const double partial : durbin_levinson(gamma).partial_autocorrelations) {
    ++lag;
    criterion += n * std::log1p(-partial * partial) + std::log(n);
    if (criterion < least) {
      least = criterion;
      order = lag;
    }
  }
  Autoregression fit = durbin_levinson(std::span(gamma).first(order + 1));
  fit.innovation_variance *= d.unit * d.unit;
  return fit;
}

std::vector<double> prediction_errors(std::span<const double> series, const Autoregression& model) {
  const double mean = deviations(series).level;
  const std::size_t n = series.size(), p = model.coefficients.size();
  std::vector<double> errors(n, missing);
  for (std::size_t t = p; t < n; ++t) errors[t] = series[t] - mean;
  for (std::size_t j = 0; j < p; ++j) {
    const double coefficient = model.coefficients[j];
    if (coefficient == 0) continue;
    for (std::size_t t = p; t < n; ++t) errors[t] -= coefficient * (series[t - 1 - j] - mean);
  }
  return errors;
}

}  // namespace nonstat
