#include "model/arima/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "model/arima/estimates.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline model_detail {

void require_a_value(const History& history) {
  if (count_present(history.values) == 0) throw InputError("the series has no values");
}

ArimaOrder pilot_order(std::span<const double> values, int period) {
  if (period > 1 && count_present(values) >= 2U * period + 6 && seen_in_every_season(values, period))
    return {0, 1, 1, 0, 1, 1, period};
  return {.d = 1, .q = 1, .constant = true};
}

std::shared_ptr<const ArimaModel> fit_pilot(const History& history, const ArimaOrder& order) {
  RegressionSample sample(history, order);
  sample.drop_last_bits();
  const Likelihood likelihood(sample, order);
  Optimum optimum{.point = Point(likelihood.dimension()), .converged = true};
  const Factors<double> factors(order, optimum.point.data());
  if (order.q == 1) factors.ma[0] = -0.4;
  if (order.seasonal_q == 1) factors.seasonal_ma[0] = -0.7;
  if (sample.unit() > 0) optimum = maximise(likelihood, optimum.point, {.tolerance = 0.02, .most_passes = 20});
  return model_at(likelihood, optimum, StandardErrors::regression_only);
}

bool seen_in_every_season(std::span<const double> x, int period) {
  std::vector<bool> seen(period);
  for (std::size_t t = 0; t < x.size(); ++t) seen[t % period] = seen[t % period] || !std::isnan(x[t]);
  return std::ranges::count(seen, false) == 0;
}

std::vector<double> without_regressors(const History& history) {
  if (history.regressors.empty() || count_present(history.values) < history.regressors.size() + 4) {
    return {history.values.begin(), history.values.end()};
  }
  Regression regression = fit_pilot(history, {.d = 1, .q = 1, .constant = true})->regression();
  regression.coefficients[0] = 0;
  return regression.remove_from(history.values, regression.design(history));
}

double pilot_deviance(const History& history, const ArimaOrder& order, const Transform& transform) {
  const auto values = transform.apply(history.values);
  const auto model = fit_pilot({values, history.regressors, history.first}, order);
  // The likelihood is of the last values, given those that start the differences up.
  double log_slopes = 0;
  std::size_t left = transform.lambda ? model->summary().observations : 0;
  for (std::size_t t = values.size(); left > 0 && t-- > 0;) {
    if (std::isnan(values[t])) continue;
    log_slopes += transform.log_slope(history.values[t]);
    --left;
  }
  return -2 * (model->summary().log_likelihood + log_slopes);
}

}  // namespace nonstat::inline model_detail
