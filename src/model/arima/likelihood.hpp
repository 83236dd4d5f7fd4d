#pragma once
#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "model/arima/arma_lanes.hpp"
#include "model/regression_sample.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat {

/// Where the optimiser moves: the ARMA coefficients in their flat order, with each AR factor given by its partial
/// autocorrelations, and then the coefficients of the sample's terms. MA factors are free, since the likelihood sees
/// only their autocovariances.
using Point = boost::container::small_vector<double, 12>;
using SmallMatrix = boost::container::small_vector<double, 100>;  ///< Square.

/// Turns the AR entries of a point into coefficients, in place.
template <class V>
void to_coefficients(const ArimaOrder& order, V* point) {
  const Factors<V> factors(order, point);
  partials_to_coefficients(factors.ar);
  partials_to_coefficients(factors.seasonal_ar);
}

/// Whether entry i of a point is a partial autocorrelation.
inline bool is_partial(const ArimaOrder& order, int i) {
  return i < order.p || (i >= order.p + order.q && i < order.p + order.q + order.seasonal_p);
}

struct Score {
  /// n log(S/n) + the sum of log h, for innovations v with variances h and S the sum of v²/h. Up to a constant it is
  /// -2 log-likelihood, with the variance concentrated out. Infinite where the filter breaks down.
  double deviance = 0;
  double sum_of_squares = 0;
  Point gradient;
  SmallMatrix curvature;  ///< Gauss-Newton's approximation to the Hessian.
};

/// The likelihood of one ARMA shape on one sample.
class Likelihood {
 public:
  /// A `conditional` one sets the start-up innovations to zero, and needs a sample without gaps.
  Likelihood(const RegressionSample& sample, const ArimaOrder& order, bool conditional = false)
      : sample_(sample), shape_(order), conditional_(conditional) {}

  [[nodiscard]] const RegressionSample& sample() const { return sample_; }
  [[nodiscard]] const ArmaShape& shape() const { return shape_; }
  [[nodiscard]] const ArimaOrder& order() const { return shape_.order; }
  [[nodiscard]] bool conditional() const { return conditional_; }
  [[nodiscard]] int dimension() const { return order().arma_terms() + static_cast<int>(sample_.terms().size()); }
  [[nodiscard]] double observations() const {
    return static_cast<double>(sample_.observations()) - (conditional_ ? shape_.ar_degree() : 0);
  }

  /// One pass over the data: the point, each ARMA coefficient nudged and each regression term have a lane each.
  void score(const Point& point, Score& result) const;

 private:
  const RegressionSample& sample_;
  ArmaShape shape_;
  bool conditional_;
};

}  // namespace nonstat
