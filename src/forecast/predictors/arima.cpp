#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"
#include "model/arima/estimates.hpp"

// Exact fits of a few fixed ARIMA models to the latest values.
namespace nonstat::forecast_detail {
namespace {

constexpr int fitted_values = 400;
constexpr int longest_period = 60;

/// Nothing if the values are too few, or have no noise.
std::shared_ptr<const ArimaModel> fitted(std::span<const double> x, const ArimaOrder& order) {
  if (std::ssize(x) < order.start_up() + std::max(order.arma_terms() + 5, order.period / 2)) return nullptr;
  RegressionSample sample({x}, order);
  if (!(sample.unit() > 0)) return nullptr;
  sample.drop_last_bits();
  const Likelihood likelihood(sample, order);
  Point start(likelihood.dimension());
  const Factors<double> factors(order, start.data());
  if (order.p > 0) factors.ar[0] = 0.4;
  if (order.q > 0 && order.differences() > 0) factors.ma[0] = order.d > 1 ? -0.8 : -0.4;
  if (order.seasonal_q > 0) factors.seasonal_ma[0] = -0.7;
  const Optimum optimum = maximise(likelihood, start, {.tolerance = 0.005, .most_passes = 16});
  return std::isfinite(optimum.score.deviance) ? model_at(likelihood, optimum, StandardErrors::regression_only)
                                               : nullptr;
}

LinearErrors add_model(std::string_view name, const View& view, const ArimaOrder& order, Records& records) {
  const std::span<const double> x = view.adjusted;
  const int n = static_cast<int>(x.size()), earliest = records.paths().front().origin;
  const auto latest = x.last(std::min(n, std::max(fitted_values, 10 * order.period)));
  const auto model = fitted(latest, order);
  if (!model) {
    records.skip();
    return {};
  }
  const int horizon = static_cast<int>(records.paths().back().values.size());
  Prediction prediction = model->predict({latest}, horizon);
  const int first = std::max(0, earliest - 3 * order.period - 10);
  Values residuals = model->residuals({x.subspan(first), {}, first - (n - std::ssize(latest))});
  const double deviation = std::sqrt(model->summary().sigma2);
  residuals.erase(residuals.begin(), residuals.begin() + (earliest - first));
  // The start-up has no errors. Large ones stand in for them, as the model knew little then.
  for (std::size_t t = 0; t < residuals.size() && std::isnan(residuals[t]); ++t)
    residuals[t] = x[earliest + t] - x[earliest + t - 1];
  LinearErrors errors{std::move(residuals), std::move(prediction.psi), deviation};
  enter_linear(name, view, prediction.mean, errors, records);
  return errors;
}

}  // namespace

LinearErrors add_arima(const Prepared& series, Records& records, bool used) {
  if (!used) {
    records.skip(4);
    return {};
  }
  const int lag = series.cycles.lag();
  if (lag > 1 && lag <= longest_period) {
    const View amounts{{}, series.tempered, series.plain.season};
    add_model("airline ARIMA", series.cleaned, {0, 1, 1, 0, 1, 1, lag}, records);
    add_model("seasonal ARIMA of the amounts", amounts, {1, 0, 1, 0, 1, 1, lag, true}, records);
  } else {
    records.skip(2);
  }
  add_model("ARIMA(0,2,2)", series.amounts, {.d = 2, .q = 2}, records);
  return add_model("ARIMA(1,1,1)", series.full, {.p = 1, .d = 1, .q = 1}, records);
}

}  // namespace nonstat::forecast_detail
