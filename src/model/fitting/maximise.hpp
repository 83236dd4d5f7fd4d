#pragma once
#include <limits>

#include "model/fitting/surface.hpp"
#include "nonstat/numeric/matrix.hpp"

namespace nonstat::inline model_detail {

struct Effort {
  double tolerance = 1e-10;  ///< Stop when the next step promises less than this in deviance.
  /// Stop when the deviance shows no sign of getting below this.
  double hopeless_above = std::numeric_limits<double>::infinity();
  int most_passes = 300;
};

struct Optimum {
  Point point;
  Score score;
  bool converged = false;
};

/// Climbs from `start` to a maximum of the likelihood, by Levenberg-Marquardt steps whose curvature is Gauss-Newton's
/// while they gain much and BFGS's after that.
[[nodiscard]] Optimum maximise(const Surface& surface, const Point& start, const Effort& effort = {});

struct Curvatures {
  SmallMatrix hessian;      ///< Of the deviance.
  Point log_squares_slope;  ///< Of the logarithm of the sum of squares.
};

/// By differences along each own parameter. The regression's own block is Gauss-Newton's, which is exact where the
/// gradient vanishes.
[[nodiscard]] Curvatures curvatures_at(const Surface& surface, const Optimum& optimum);

/// Twice the inverse of a Hessian of the deviance: the covariance of the estimates. NaN if it is not positive.
[[nodiscard]] Matrix covariance_from(SmallMatrix hessian, int size);

/// The covariance of the last m entries, those of the regression, with the first k held fixed.
[[nodiscard]] Matrix regression_covariance(const Score& score, int k, int m);

}  // namespace nonstat::inline model_detail
