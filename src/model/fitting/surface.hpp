#pragma once
#include <boost/container/small_vector.hpp>
#include <utility>

namespace nonstat::inline model_detail {

/// Where the optimiser moves: a model's own parameters, and then any regression coefficients.
using Point = boost::container::small_vector<double, 12>;
using SmallMatrix = boost::container::small_vector<double, 100>;  ///< Square.

struct Score {
  /// n log(S/n) + the sum of log h, for innovations v with variances h and S the sum of v²/h. Up to a constant it is
  /// -2 log-likelihood, with the variance concentrated out. Infinite where the model is not valid.
  double deviance = 0;
  double sum_of_squares = 0;
  Point gradient;
  SmallMatrix curvature;  ///< A positive approximation to the Hessian, such as Gauss-Newton's.
};

/// A likelihood, as the optimiser sees it.
class Surface {
 public:
  virtual ~Surface() = default;

  [[nodiscard]] virtual double observations() const = 0;
  /// How many of a point's entries are the model's own. They are of about unit size.
  [[nodiscard]] virtual int own_parameters() const = 0;
  /// The open interval that an own parameter must stay in. It may be infinite.
  [[nodiscard]] virtual std::pair<double, double> bounds(int parameter) const = 0;
  virtual void score(const Point& point, Score& result) const = 0;
  /// Replaces a point by a handier one of the same likelihood, and tells whether it did.
  virtual bool tidy(Point& /*point*/, bool /*finished*/) const { return false; }
};

}  // namespace nonstat::inline model_detail
