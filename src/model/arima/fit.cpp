#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/arima/estimates.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat {
namespace {

/// A start whose AR and MA factors share roots near the unit circle, at the angle pi `turn`.
void start_near_cancelling(std::span<double> ar, std::span<double> ma, double turn, Random& random) {
  for (double& partial : ar) partial = random.uniform(-0.3, 0.3);
  for (double& partial : ma) partial = random.uniform(-0.3, 0.3);
  const bool pair = ar.size() >= 2 && ma.size() >= 2 && turn > 0 && turn < 1;
  if (!ar.empty() && !ma.empty()) {
    ar[0] = (pair ? 0.98 : 0.85) * std::cos(std::numbers::pi * turn);
    ma[0] = (pair ? 0.98 : 0.95) * std::cos(std::numbers::pi * turn);
  }
  if (pair) {
    ar[1] = -0.75;
    ma[1] = -0.9;
  }
  partials_to_coefficients(ma);
  for (double& coefficient : ma) coefficient = -coefficient;
}

/// Maximises from `start`, and from further seeded starts if the model is mixed and weakly identified.
/// Such a likelihood has several maxima, at AR and MA roots that nearly cancel.
Optimum maximise_globally(const Likelihood& likelihood, const Point& start) {
  const ArimaOrder& order = likelihood.order();
  Optimum best = maximise(likelihood, start);
  const int shared = std::max(std::min(order.p, order.q), std::min(order.seasonal_p, order.seasonal_q));
  if (shared == 0 || likelihood.conditional()) return best;

  const Matrix covariance = covariance_from(best.score.curvature, likelihood.dimension());
  bool weak = likelihood.observations() < 200 || !best.converged;
  for (int i = 0; i < order.arma_terms(); ++i) weak = weak || !(covariance(i, i) < 0.1 * 0.1);
  if (!weak) return best;

  Random random;
  const int starts = shared == 1 ? 2 : 12;
  for (int i = 0; i < starts; ++i) {
    Point point = best.point;
    const Factors<double> factors(order, point.data());
    const double turn = i / (starts - 1.0);
    if (order.p > 0 && order.q > 0) start_near_cancelling(factors.ar, factors.ma, turn, random);
    if (order.seasonal_p > 0 && order.seasonal_q > 0) {
      start_near_cancelling(factors.seasonal_ar, factors.seasonal_ma, turn, random);
    }
    const Optimum rough = maximise(likelihood, point, {.tolerance = 1e-3, .most_passes = 60});
    if (rough.score.deviance < best.score.deviance) best = maximise(likelihood, rough.point);
  }
  return best;
}

Optimum yule_walker(const Likelihood& likelihood) {
  const ArimaOrder& order = likelihood.order();
  if (order.arma_terms() != order.p) {
    throw UsageError(fmt::format("Yule-Walker fits plain AR terms only, not {}; use the likelihood", order.name()));
  }
  const auto model = durbin_levinson(lagged_products(likelihood.sample().series(), order.p));
  Optimum estimate{.point = Point(likelihood.dimension()), .converged = true};
  std::ranges::copy(model.partial_autocorrelations, estimate.point.begin());
  return estimate;
}

/// Past the unit circle the MA part makes the residuals grow, and the sum of squares has narrow valleys where the other
/// terms cancel that. A search that ends there is begun again from the maximum of the exact likelihood.
Optimum conditional_least_squares(const Likelihood& conditional, const Likelihood& exact) {
  const auto sound = [&](const Optimum& optimum) {
    const Factors<const double> factors(exact.order(), optimum.point.data());
    return optimum.converged && roots_beyond(factors.ma, 1) && roots_beyond(factors.seasonal_ma, 1);
  };
  const Point zero(exact.dimension());
  Optimum first = maximise(conditional, zero, {.most_passes = 40});
  if (sound(first)) return first;
  Optimum second = maximise(conditional, maximise_globally(exact, zero).point);
  return sound(second) || second.score.deviance < first.score.deviance ? second : first;
}

/// Zero, or for a long series the estimates from its first sixteenth, which save most of the passes over the whole.
Point start_for(const Likelihood& likelihood, const History& history) {
  Point start(likelihood.dimension());
  const ArimaOrder& order = likelihood.order();
  const std::size_t part = history.values.size() / 16;
  if (part < 1000 + 10U * order.start_up() || likelihood.sample().gaps()) return start;
  const RegressionSample sample({history.values.first(part), history.regressors, history.first}, order);
  const Likelihood shorter(sample, order);
  const Optimum rough = maximise(shorter, Point(shorter.dimension()), {.tolerance = 1e-3});
  std::copy_n(rough.point.begin(), order.arma_terms(), start.begin());
  return start;
}

Optimum estimate(const Likelihood& likelihood, const History& history, Estimator estimator) {
  const RegressionSample& sample = likelihood.sample();
  if (sample.unit() == 0) return {.point = Point(likelihood.dimension()), .converged = true};
  if (estimator == Estimator::likelihood) return maximise_globally(likelihood, start_for(likelihood, history));
  if (sample.gaps())
    throw InputError("only the exact likelihood takes a series with gaps; use `--estimator likelihood`");

  const Likelihood conditional(sample, likelihood.order(), true);
  if (estimator == Estimator::conditional && conditional.observations() <= conditional.dimension()) {
    throw InputError("too few values follow the AR terms' start for least squares; use `--estimator likelihood`");
  }
  Optimum optimum = estimator == Estimator::conditional ? conditional_least_squares(conditional, likelihood)
                                                        : yule_walker(likelihood);
  likelihood.score(optimum.point, optimum.score);
  return optimum;
}

}  // namespace

std::shared_ptr<const ArimaModel> fit_arima(const History& history, const ArimaOptions& options) {
  check_order(options.order);
  const RegressionSample sample(history, options.order);
  const Likelihood likelihood(sample, options.order);
  if (likelihood.observations() <= likelihood.dimension()) {
    throw InputError(fmt::format("{} has {} coefficients, but only {} values are left to fit them; use a smaller model",
                                 options.order.name(), likelihood.dimension(), sample.observations()));
  }
  const Optimum optimum = estimate(likelihood, history, options.estimator);
  if (!std::isfinite(optimum.score.deviance)) {
    throw InputError(
        fmt::format("{} leaves no noise in this series to estimate from; use a smaller model", options.order.name()));
  }
  return model_at(likelihood, optimum, StandardErrors::from_hessian);
}

double arima_log_likelihood(std::span<const double> values, const Arma& arma, int d, int seasonal_d) {
  ArimaOrder order = ArmaShape(arma).order;
  order.d = d;
  order.seasonal_d = seasonal_d;
  check_order(order);
  const auto flat = flat_coefficients(arma);
  Point point(flat.begin(), flat.end());
  const Factors<double> factors(order, point.data());
  if (!coefficients_to_partials(factors.ar) || !coefficients_to_partials(factors.seasonal_ar)) {
    throw InputError("the AR part has a root on or inside the unit circle; difference the series instead");
  }
  const RegressionSample sample({values}, order);
  Score score;
  Likelihood(sample, order).score(point, score);
  return log_likelihood_of(sample, score.deviance);
}

}  // namespace nonstat
