#pragma once
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"

/// Optimal linear estimates from covariances that the caller supplies (Blais 2013).
namespace nonstat {

struct WienerEstimate {
  std::vector<double> estimates;
  std::vector<double> variances;
};

/// Solves the Wiener-Hopf equations C g = c for targets of mean zero, in O(n³). `cross` has a column c for each target
/// and `prior` their variances. If causal, target i uses data 0 to i alone. Throws InputError unless C is positive.
[[nodiscard]] WienerEstimate wiener_estimate(Matrix covariance, const Matrix& cross, std::span<const double> prior,
                                             std::span<const double> data, bool causal = false);

/// output[t] is estimated by intercept + the sum of weights[k] input[t + future - k].
struct WienerFilter {
  std::vector<double> weights;
  double intercept;
  double error_variance;
};

/// The filter that best gives one series from another, from their sample covariances. `future` = 0 makes it causal.
[[nodiscard]] WienerFilter wiener_filter(std::span<const double> input, std::span<const double> output, int past,
                                         int future = 0);

/// Least squares for whitened rows [f y] that arrive one at a time, by Givens rotations, in O(p²) a row.
class SequentialLeastSquares {
 public:
  /// Before any row, each of the p coefficients is zero with the standard deviation `prior`, which may be infinite.
  SequentialLeastSquares(std::size_t p, double prior);

  void add(std::vector<double> row);
  [[nodiscard]] double residual_sum_of_squares() const;

  struct Combination {
    double estimate;
    double variance;
  };
  /// Of f'b.
  [[nodiscard]] Combination combination(std::vector<double> f) const;

 private:
  Matrix triangle_;  ///< The transpose of [U v; 0 s], where U b = v.
};

}  // namespace nonstat
