#pragma once
#include "model/arima/arma_lanes.hpp"
#include "model/fitting/regression_sample.hpp"
#include "model/fitting/surface.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat::inline model_detail {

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

/// The likelihood of one ARMA shape on one sample. Its own parameters are the coefficients in their flat order, with
/// each AR factor given by its partial autocorrelations. MA factors are free, since only their autocovariances enter.
class Likelihood final : public Surface {
 public:
  /// A `conditional` one sets the start-up innovations to zero, and needs a sample without gaps.
  Likelihood(const RegressionSample& sample, const ArimaOrder& order, bool conditional = false)
      : sample_(sample), shape_(order), conditional_(conditional) {}

  [[nodiscard]] const RegressionSample& sample() const { return sample_; }
  [[nodiscard]] const ArmaShape& shape() const { return shape_; }
  [[nodiscard]] const ArimaOrder& order() const { return shape_.order; }
  [[nodiscard]] bool conditional() const { return conditional_; }
  [[nodiscard]] int dimension() const { return order().arma_terms() + static_cast<int>(sample_.terms().size()); }
  [[nodiscard]] double observations() const override {
    return static_cast<double>(sample_.observations()) - (conditional_ ? shape_.ar_degree() : 0);
  }
  [[nodiscard]] int own_parameters() const override { return order().arma_terms(); }
  [[nodiscard]] std::pair<double, double> bounds(int parameter) const override;
  void score(const Point& point, Score& result) const override;
  /// Makes the MA factors invertible.
  bool tidy(Point& point, bool finished) const override;

 private:
  const RegressionSample& sample_;
  ArmaShape shape_;
  bool conditional_;
};

}  // namespace nonstat::inline model_detail
