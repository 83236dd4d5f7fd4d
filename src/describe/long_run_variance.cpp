#include "nonstat/describe/long_run_variance.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/sums.hpp"

namespace nonstat {

int schwert_lags(std::size_t n, double factor) { return static_cast<int>(factor * std::sqrt(std::sqrt(n / 100.0))); }

double bartlett_sum(std::span<const double> running_sums, int lags) {
  const double* s = running_sums.data();
  const std::size_t n = running_sums.size(), width = std::min<std::size_t>(lags + 1, n);
  const auto square = [](double x) { return x * x; };
  const double entering = dot(running_sums.first(width), running_sums);
  const double inside = sum_of(n - width, [&](std::size_t t) { return square(s[t + width] - s[t]); });
  const double leaving = sum_of(width, [&](std::size_t j) { return square(s[n - 1] - s[n - 1 - j]); });
  return (entering + inside + leaving) / width;
}

}  // namespace nonstat
