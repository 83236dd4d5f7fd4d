#include "nonstat/series/detrend.hpp"

#include <fmt/core.h>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {

// Projects on polynomials that are orthogonal over the slots present, p[k+1] = (u - a) p[k] - b p[k-1]
// (Forsythe 1957), and carries their coefficients along.
PolynomialTrend detrend(std::span<const double> series, int degree) {
  Deviations d = deviations(series);
  if (degree < 0 || d.present < degree + 2U) {
    throw InputError(
        fmt::format("a trend of degree {} needs {} values, but the series has {}", degree, degree + 2, d.present));
  }
  const int n = static_cast<int>(series.size());
  const double step = 1.0 / n;
  std::vector<double> coefficients(degree + 1);
  coefficients[0] = d.level;
  if (degree > 0) {
    std::vector<double> now = presence(series), before(n), now_terms(degree + 1), before_terms(degree + 1);
    now_terms[0] = 1;
    double norm = d.present, b = 0;
    for (int k = 1; k <= degree; ++k) {
      const double a = sum_of(n, [&](int t) { return (t + 1) * step * now[t] * now[t]; }) / norm;
      for (int t = 0; t < n; ++t) before[t] = ((t + 1) * step - a) * now[t] - b * before[t];
      for (int j = 0; j <= k; ++j) {
        before_terms[j] = (j > 0 ? now_terms[j - 1] : 0) - a * now_terms[j] - b * before_terms[j];
      }
      std::swap(now, before);
      std::swap(now_terms, before_terms);
      b = dot(now, now) / norm;
      norm *= b;
      const double share = dot(now, d.values) / norm;
      for (int t = 0; t < n; ++t) d.values[t] -= share * now[t];
      for (int j = 0; j <= k; ++j) coefficients[j] += share * now_terms[j] * d.unit;
    }
  }
  for (double& value : d.values) value *= d.unit;
  return {std::move(coefficients), std::move(d).with_gaps(series)};
}

std::vector<double> trend_values(std::span<const double> coefficients, std::size_t n) {
  std::vector<double> values(n);
  const double step = 1.0 / n;
  for (std::size_t j = coefficients.size(); j-- > 0;) {
    for (int t = 0; t < static_cast<int>(n); ++t) values[t] = values[t] * ((t + 1) * step) + coefficients[j];
  }
  return values;
}

}  // namespace nonstat
