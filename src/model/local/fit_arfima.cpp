#include <algorithm>
#include <cmath>
#include <limits>

#include "model/local/estimates.hpp"
#include "model/local/search.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"
#include "nonstat/numeric/toeplitz.hpp"

namespace nonstat {
namespace {

constexpr std::size_t longest_exact = 50'000;

struct Evaluation {
  double deviance = std::numeric_limits<double>::infinity();
  double sum_of_squares = 0;
  std::vector<double> coefficients;
  Matrix covariance;
};

/// The exact likelihood of a gap-free sample from its Toeplitz covariance, with the regression concentrated out.
/// The gradient is by differences, and the curvature is Whittle's.
class ToeplitzSurface final : public CurveSurface {
 public:
  explicit ToeplitzSurface(const WhittleSurface& whittle)
      : CurveSurface(whittle.sample(), whittle.shape()),
        whittle_(whittle),
        data_(sample().series().size(), sample().terms().size() + 1) {
    for (std::size_t j = 0; j + 1 < data_.columns(); ++j)
      std::ranges::copy(sample().terms()[j], data_.column(j).begin());
    std::ranges::copy(sample().series(), data_.column(data_.columns() - 1).begin());
  }

  [[nodiscard]] Evaluation value(const Point& point) const {
    if (!valid(point)) return {};
    const auto inverse = ToeplitzInverse::of(process(point).at(0).autocovariances(data_.rows() - 1));
    if (!inverse) return {};
    const Matrix products = inverse->quadratic_form(data_);
    const std::size_t m = data_.columns() - 1;
    Matrix normal(m, m);
    for (std::size_t j = 0; j < m; ++j) std::copy_n(products.column(j).begin(), m, normal.column(j).begin());
    const auto root = Cholesky::of(normal);
    if (!root) return {};
    Evaluation result{.coefficients = root->solve(products.column(m).first(m)), .covariance = root->inverse()};
    result.sum_of_squares = products(m, m) - dot(result.coefficients, products.column(m));
    const double variance = result.sum_of_squares / observations();
    if (!(variance > 0)) return {};
    std::for_each_n(result.covariance.data(), m * m, [&](double& entry) { entry *= variance; });
    result.deviance = observations() * std::log(variance) + inverse->log_determinant();
    return result;
  }

  void score(const Point& point, Score& result) const override {
    whittle_.score(point, result);
    if (!std::isfinite(result.deviance)) return;
    latest_ = {point, value(point)};
    result.deviance = latest_.second.deviance;
    result.sum_of_squares = latest_.second.sum_of_squares;
    for (std::size_t i = 0; i < point.size(); ++i) {
      // A wide step keeps the transforms' rounding out; the curvature takes out its bias.
      const double step = point[i] > 0 ? -1e-5 : 1e-5;
      Point moved = point;
      moved[i] += step;
      result.gradient[i] =
          (value(moved).deviance - result.deviance) / step - step / 2 * result.curvature[i * (point.size() + 1)];
      if (!std::isfinite(result.gradient[i])) result.deviance = std::numeric_limits<double>::infinity();
    }
  }

  [[nodiscard]] Evaluation value_after_scoring(const Point& point) const {
    return latest_.first == point ? latest_.second : value(point);
  }

 private:
  const WhittleSurface& whittle_;
  Matrix data_;  ///< The terms, and then the series.
  mutable std::pair<Point, Evaluation> latest_;
};

CurveEstimate estimate_on(const CurveSurface& surface, const Point& start) {
  CurveEstimate estimate{maximise(surface, start, {.tolerance = 1e-6})};
  if (!std::isfinite(estimate.optimum.score.deviance))
    throw InputError("ARFIMA breaks down on this series; use `--method arima`");
  return estimate;
}

void add_errors(CurveEstimate& estimate, const CurveSurface& surface) {
  const Curvatures curvatures = curvatures_at(surface, estimate.optimum);
  estimate.covariance = covariance_from(curvatures.hessian, surface.own_parameters());
  estimate.log_squares_slope = curvatures.log_squares_slope;
}

CurveEstimate estimate_exactly(const WhittleSurface& whittle, const Point& start) {
  const ToeplitzSurface surface(whittle);
  CurveEstimate estimate = estimate_on(surface, start);
  const auto value = surface.value_after_scoring(estimate.optimum.point);
  add_errors(estimate, surface);
  estimate.optimum.point.insert(estimate.optimum.point.end(), value.coefficients.begin(), value.coefficients.end());
  estimate.regression_covariance = value.covariance;
  return estimate;
}

/// The regression is by least squares. Its terms being orthogonal, its covariance is X'TX/n².
CurveEstimate estimate_by_whittle(const WhittleSurface& surface, const Point& start) {
  CurveEstimate estimate = estimate_on(surface, start);
  add_errors(estimate, surface);
  const auto& terms = surface.sample().terms();
  const double n = surface.observations();
  Arfima frozen = surface.process(estimate.optimum.point).at(0);
  frozen.sigma = std::sqrt(estimate.optimum.score.sum_of_squares / n);
  ToeplitzProduct times_covariance(frozen.autocovariances(surface.sample().series().size() - 1));
  estimate.regression_covariance = Matrix(terms.size(), terms.size());
  for (std::size_t j = 0; j < terms.size(); ++j) {
    const auto spread = times_covariance(terms[j]);
    for (std::size_t i = 0; i < terms.size(); ++i)
      estimate.regression_covariance(i, j) = dot(terms[i], spread) / (n * n);
  }
  estimate.optimum.point.resize(surface.own_parameters() + terms.size());
  return estimate;
}

}  // namespace

std::shared_ptr<const LocalModel> fit_arfima(const History& history, const ArfimaOptions& options) {
  const ArimaOrder frame =
      frame_of(options.order, options.constant, options.order ? 0 : choose_whole_differences(history));
  const ArimaOrder order = options.order.value_or(frame);
  LocalProcess shape{std::vector<Curve>(order.p), std::vector<Curve>(order.q), Curve()};
  shape.differences = frame.d;
  RegressionSample sample(history, frame);
  sample.drop_last_bits();
  require_enough(sample, shape);
  const bool gaps = sample.gaps().has_value();
  if (gaps && options.whittle == true)
    throw InputError("Whittle's likelihood takes no gaps; use `--estimator likelihood`");

  ShapeSearch search(sample, {.orders = !options.order, .memory = false, .curves = false}, !gaps);
  search.descend(shape);
  const ShapeSearch::Trial& best = search.best();
  if (gaps) {
    const FilterSurface surface(sample, best.process, Resolution::fine);
    return local_model(surface, estimate_by_filter(surface, best.point), history);
  }
  const WhittleSurface surface(sample, best.process, search.whole_periodogram());
  const bool whittle = options.whittle.value_or(sample.observations() >= longest_exact);
  return local_model(
      surface, whittle ? estimate_by_whittle(surface, best.point) : estimate_exactly(surface, best.point), history);
}

}  // namespace nonstat
