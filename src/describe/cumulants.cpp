#include "nonstat/describe/cumulants.hpp"

#include <cmath>

#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// The product of a standardised series at some lags, beside the flags of where it is complete.
struct Product {
  std::vector<double> values;
  std::vector<double> complete;

  [[nodiscard]] Product times(const Product& series, int lag) const {
    const std::size_t count = series.values.size() - lag;
    Product result{std::vector<double>(count), std::vector<double>(count)};
    for (std::size_t t = 0; t < count; ++t) {
      result.values[t] = values[t] * series.values[t + lag];
      result.complete[t] = complete[t] * series.complete[t + lag];
    }
    return result;
  }

  /// The moment with one more factor, at the longest lag.
  [[nodiscard]] double moment(const Product& series, int lag) const {
    return dot(values, std::span(series.values).subspan(lag)) /
           (dot(complete, std::span(series.complete).subspan(lag)) + lag);
  }
};

std::pair<Product, double> standardise(std::span<const double> series, int lags) {
  Deviations d = testable_deviations(series, Trend::constant, lags + 2);
  const double deviation = std::sqrt(d.sum_of_squares / d.present);
  for (double& value : d.values) value /= deviation;
  return {{std::move(d.values), presence(series)}, deviation * d.unit};
}

}  // namespace

std::vector<Cumulant> third_cumulants(std::span<const double> series, int lags) {
  const auto [x, deviation] = standardise(series, lags);
  std::vector<Cumulant> cumulants;
  for (int i = 0; i <= lags; ++i) {
    const Product pair = x.times(x, i);
    for (int j = i; j <= lags; ++j) {
      const double value = pair.moment(x, j);
      cumulants.push_back({{i, j}, value * std::pow(deviation, 3), value});
    }
  }
  return cumulants;
}

std::vector<Cumulant> fourth_cumulants(std::span<const double> series, int lags) {
  const auto [x, deviation] = standardise(series, lags);
  const auto r = autocorrelations(series, lags);
  std::vector<Cumulant> cumulants;
  for (int i = 0; i <= lags; ++i) {
    const Product pair = x.times(x, i);
    for (int j = i; j <= lags; ++j) {
      const Product triple = pair.times(x, j);
      for (int k = j; k <= lags; ++k) {
        const double value = triple.moment(x, k) - r[i] * r[k - j] - r[j] * r[k - i] - r[k] * r[j - i];
        cumulants.push_back({{i, j, k}, value * std::pow(deviation, 4), value});
      }
    }
  }
  return cumulants;
}

}  // namespace nonstat
