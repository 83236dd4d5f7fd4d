#include "model/local/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/local/track.hpp"
#include "nonstat/numeric/dense.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline model_detail {
namespace {

std::size_t values_needed(const RegressionSample& sample, const LocalProcess& shape) {
  std::size_t controls = 0;
  for (const Curve* curve : shape.curves()) controls += curve->controls.size();
  return 8 * controls + 2 * sample.terms().size() + 2;
}

Matrix block_of(const Matrix& matrix, std::size_t first, std::size_t size) {
  Matrix block(size, size);
  for (std::size_t j = 0; j < size; ++j) std::copy_n(&matrix.column(first + j)[first], size, block.column(j).begin());
  return block;
}

/// The covariance of the control points, by the delta method. Sigma's level moves with the own parameters, and given
/// them its logarithm has variance 1/(2n).
Matrix control_covariance(const CurveSurface& surface, const CurveEstimate& estimate, const Curve& sigma) {
  const int k = surface.own_parameters();
  const int place = surface.sigma_place();
  Matrix slopes(k + 1, k + 1);
  Matrix covariance(k + 1, k + 1);
  for (int j = 0; j < k; ++j) std::copy_n(estimate.covariance.column(j).begin(), k, covariance.column(j).begin());
  covariance(k, k) = 1 / (2 * surface.observations());
  for (int i = 0; i < place; ++i) slopes(i, i) = 1;
  for (int i = place; i <= k; ++i) {
    const double control = sigma.controls[i - place];
    for (int j = 0; j < k; ++j)
      slopes(i, j) = control * (estimate.log_squares_slope[j] / 2 + (i > place && j == i - 1 ? 1 : 0));
    slopes(i, k) = control;
  }
  return product(product(slopes, covariance), transposed(slopes));
}

/// A polynomial is given by its powers of u, and a spline by its control points.
void add_coefficients(std::vector<Coefficient>& list, const std::string& name, const Curve& curve,
                      const Matrix& covariance) {
  const std::size_t size = curve.controls.size();
  Matrix slopes = identity(size);
  for (std::size_t j = 0; curve.polynomial() && j < size; ++j) {
    const auto column = slopes.column(j);
    std::ranges::copy(Curve{curve.degree, {column.begin(), column.end()}}.powers(), column.begin());
  }
  const auto estimates = product(slopes, curve.controls);
  const Matrix errors = product(product(slopes, covariance), transposed(slopes));
  for (std::size_t j = 0; j < size; ++j) {
    const std::string suffix = curve.constant() ? "" : fmt::format(".{}{}", curve.polynomial() ? "" : "b", j);
    list.push_back({name + suffix, estimates[j], std::sqrt(errors(j, j))});
  }
}

/// The variance of the constant grows as n^2d, and the estimate of d is both uncertain and, the constant being fitted,
/// too low. Averaging over d, by Laplace's method, multiplies it by exp(4 log²n var d).
Matrix allowing_for_memory(const CurveSurface& surface, const CurveEstimate& estimate, bool has_constant) {
  Matrix covariance = estimate.regression_covariance;
  const auto& d = surface.shape().d;
  if (!d || !has_constant) return covariance;
  double variance = 0;
  for (int i = 0; i < 8; ++i)
    variance += variance_at(*d, (i + 0.5) / 8, estimate.covariance, surface.sigma_place() - d->controls.size()) / 8;
  if (variance > 0)
    covariance(0, 0) *= std::exp(std::min(1.5, 4 * std::pow(std::log(surface.observations()), 2) * variance));
  return covariance;
}

double last_valid_u(const LocalProcess& process) {
  int knot = track_intervals;
  while (knot < 2 * track_intervals && process.fault_at((knot + 1.0) / track_intervals) == nullptr) ++knot;
  return static_cast<double>(knot) / track_intervals;
}

}  // namespace

ArimaOrder frame_of(const std::optional<ArimaOrder>& order, std::optional<bool> constant, int differences) {
  if (!order) return {.d = differences, .constant = constant.value_or(true)};
  if (order->seasonal_p + order->seasonal_d + order->seasonal_q > 0) {
    throw UsageError(
        "long-memory and local models have no seasonal terms; leave out `--seasonal` and give `--period`, "
        "which takes a fixed seasonal pattern out first");
  }
  if (std::min({order->p, order->d, order->q}) < 0 || std::max(order->p, order->q) > most_local_order ||
      order->d > most_local_differences) {
    throw UsageError(fmt::format("long-memory and local models take orders up to {} and at most {} differences",
                                 most_local_order, most_local_differences));
  }
  return {.d = order->d, .constant = constant.value_or(order->d == 0)};
}

bool bears(const RegressionSample& sample, const LocalProcess& shape) {
  return sample.observations() >= values_needed(sample, shape);
}

void require_enough(const RegressionSample& sample, const LocalProcess& shape) {
  if (!bears(sample, shape)) {
    throw InputError(
        fmt::format("{} needs at least {} values, and there are {}; ask for fewer parameters or use `--method arima`",
                    shape.name(), values_needed(sample, shape), sample.observations()));
  }
  if (sample.unit() == 0) throw InputError("the series has no noise to model; use `--method arima`");
}

double variance_at(const Curve& curve, double u, const Matrix& covariance, std::size_t first) {
  std::array<double, most_curve_degree + 1> basis{};
  first += curve.basis(u, basis.data());
  double variance = 0;
  for (int i = 0; i <= curve.degree; ++i) {
    for (int j = 0; j <= curve.degree; ++j) variance += basis[i] * covariance(first + i, first + j) * basis[j];
  }
  return variance;
}

CurveEstimate estimate_by_filter(const FilterSurface& surface, Point start) {
  const int k = surface.own_parameters();
  const auto m = static_cast<int>(surface.sample().terms().size());
  start.resize(k + m);
  CurveEstimate estimate{maximise(surface, start, {.tolerance = 1e-6, .most_passes = 50})};
  if (!std::isfinite(estimate.optimum.score.deviance)) {
    throw InputError(fmt::format("{} breaks down on this series; use `--method arima`", surface.shape().name()));
  }
  const Curvatures curvatures = curvatures_at(surface, estimate.optimum);
  const Matrix whole = covariance_from(curvatures.hessian, k + m);
  estimate.covariance = block_of(whole, 0, k);
  estimate.log_squares_slope = curvatures.log_squares_slope;
  estimate.regression_covariance = regression_covariance(estimate.optimum.score, k, m);
  return estimate;
}

std::shared_ptr<const LocalModel> local_model(const CurveSurface& surface, const CurveEstimate& estimate,
                                              const History& history, bool extend,
                                              std::optional<ConstancyTest> constancy) {
  const RegressionSample& sample = surface.sample();
  const int k = surface.own_parameters();
  const Point& point = estimate.optimum.point;
  LocalProcess process = surface.process(point);
  Regression regression = sample.regression({point.data() + k, point.size() - k},
                                            allowing_for_memory(surface, estimate, sample.has_constant()));
  std::string name = process.name();
  if (regression.constant_degree >= 0) name += " with " + regression.term_name(0);
  FitSummary summary = summary_of(std::move(name), sample, estimate.optimum, k);
  summary.correlation_parameters = surface.sigma_place();

  for (double& control : process.sigma.controls) control *= std::sqrt(summary.sigma2);
  summary.sigma2 = 0;
  double memory = 0;
  for (int knot = 0; knot <= track_intervals; ++knot) {
    const double u = static_cast<double>(knot) / track_intervals;
    summary.sigma2 += std::pow(process.sigma.at(u), 2) / (track_intervals + 1);
    if (process.d && std::abs(process.d->at(u)) > std::abs(memory)) memory = process.d->at(u);
  }
  if (std::abs(memory) > largest_memory - 0.005) {
    summary.notices.push_back(
        {"memory_at_bound",
         fmt::format("d is at its bound of {}, where its standard error means little; try one whole difference {}.",
                     memory > 0 ? 0.5 : -0.5, memory > 0 ? "more" : "fewer"),
         {{"d", memory}}});
  }

  const Matrix covariance = control_covariance(surface, estimate, process.sigma);
  if (std::isnan(covariance(0, 0)))
    summary.notices.push_back(
        {"no_std_errors", "The likelihood has no peak here, so the coefficients have no standard errors."});
  const auto names = process.curve_names();
  for (std::size_t i = 0, first = 0; const Curve* curve : process.curves()) {
    if (curve != &process.sigma || !curve->constant()) {
      add_coefficients(summary.coefficients, names[i++], *curve, block_of(covariance, first, curve->controls.size()));
    }
    first += curve->controls.size();
  }
  regression.append_to(summary.coefficients);
  const LocalModel::Span span{history.first, static_cast<double>(history.values.size()),
                              extend ? last_valid_u(process) : 1};
  return std::make_shared<LocalModel>(std::move(summary), std::move(process), std::move(regression), span,
                                      LocalModel::Inference{covariance, constancy});
}

}  // namespace nonstat::inline model_detail
