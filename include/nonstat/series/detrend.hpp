#pragma once
#include <cstddef>
#include <span>
#include <vector>

namespace nonstat {

struct PolynomialTrend {
  std::vector<double> coefficients;  ///< Of the powers of u = t/n, for t = 1..n.
  std::vector<double> residuals;     ///< A gap stays a gap.
};

/// Removes the least-squares polynomial in time, in O(n degree). Throws InputError unless there are more values than
/// coefficients.
[[nodiscard]] PolynomialTrend detrend(std::span<const double> series, int degree);

/// The polynomial in u = t/n at t = 1..n. Adding it to the residuals undoes `detrend`.
[[nodiscard]] std::vector<double> trend_values(std::span<const double> coefficients, std::size_t n);

}  // namespace nonstat
