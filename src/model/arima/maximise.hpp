#pragma once
#include <limits>

#include "model/arima/likelihood.hpp"

namespace nonstat {

struct Effort {
  double tolerance = 1e-10;  ///< Stop when the next step promises less than this in deviance.
  /// Stop when the deviance shows no sign of getting below this.
  double hopeless_above = std::numeric_limits<double>::infinity();
  int most_passes = 300;
};

struct Optimum {
  Point point;  ///< With invertible MA factors.
  Score score;
  bool converged = false;
};

/// Climbs from `start` to a maximum of the likelihood, by Levenberg-Marquardt steps whose curvature is Gauss-Newton's
/// while they gain much and BFGS's after that.
[[nodiscard]] Optimum maximise(const Likelihood& likelihood, const Point& start, const Effort& effort = {});

/// The same to full precision, and from further seeded starts if the model is mixed and weakly identified.
/// Such a likelihood has several maxima, at AR and MA roots that nearly cancel.
[[nodiscard]] Optimum maximise_globally(const Likelihood& likelihood, const Point& start);

/// Twice the inverse of a Hessian of the deviance: the covariance of the estimates. NaN if it is not positive.
[[nodiscard]] Matrix covariance_from(SmallMatrix hessian, int size);

}  // namespace nonstat
