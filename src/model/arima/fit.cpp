#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/estimates.hpp"
#include "nonstat/describe/autocorrelation.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/sums.hpp"

namespace nonstat {
namespace {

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

Optimum estimate(const Likelihood& likelihood, Estimator estimator) {
  const RegressionSample& sample = likelihood.sample();
  const Point zero(likelihood.dimension());
  if (sample.unit() == 0) return {.point = zero, .converged = true};
  if (estimator == Estimator::likelihood) return maximise_globally(likelihood, zero);
  if (sample.gaps()) throw InputError("only the exact likelihood takes a series with gaps; use --estimator likelihood");

  const Likelihood conditional(sample, likelihood.order(), true);
  if (estimator == Estimator::conditional && conditional.observations() <= conditional.dimension()) {
    throw InputError("too few values follow the AR terms' start for least squares; use --estimator likelihood");
  }
  Optimum optimum = estimator == Estimator::conditional ? maximise(conditional, zero) : yule_walker(likelihood);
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
  const Optimum optimum = estimate(likelihood, options.estimator);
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
