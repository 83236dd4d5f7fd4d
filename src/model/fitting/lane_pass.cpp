#include "model/fitting/lane_pass.hpp"

#include <limits>

namespace nonstat::inline model_detail {

void score_from(const Sums& sums, const Point& nudges, int size, double n, Score& result) {
  const auto k = static_cast<int>(nudges.size());
  // The deviance is n log of the sum of squares of r = g v/√h, with g = (∏ h)^(1/2n).
  const double squares = sums.products[0];
  result.sum_of_squares = squares;
  result.deviance = n * std::log(squares / n) + sums.log_determinant;
  result.gradient.resize(size);
  result.curvature.resize(static_cast<std::size_t>(size) * size);
  Point per_nudge(size, 1.0);
  Point growth(size, 0.0);  // Of log g.
  const double factor = 2 * n / squares;
  for (int i = 0; i < size; ++i) {
    if (i < k) {
      per_nudge[i] = 1 / nudges[i];
      const double excess = sums.determinant_ratio[i + 1] - 1;
      growth[i] = excess / (1 + excess / 2) / (2 * n);
    }
    const double* row = sums.products + (i + 1) * sums.stride;
    result.gradient[i] = factor * per_nudge[i] * (row[0] + growth[i] * squares);
    for (int j = 0; j <= i; ++j) {
      const double product =
          row[j + 1] + growth[j] * row[0] + growth[i] * (sums.products[(j + 1) * sums.stride] + growth[j] * squares);
      result.curvature[i * size + j] = result.curvature[j * size + i] = factor * per_nudge[i] * per_nudge[j] * product;
    }
    if (!std::isfinite(result.gradient[i])) result.deviance = missing;
  }
  if (!std::isfinite(result.deviance)) result.deviance = std::numeric_limits<double>::infinity();
}

}  // namespace nonstat::inline model_detail
