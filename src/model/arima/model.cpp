#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/estimates.hpp"
#include "model/arima/extrapolate.hpp"
#include "nonstat/model/arima.hpp"
#include "nonstat/model/simulate.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {

ArimaModel::ArimaModel(FitSummary summary, const ArimaOrder& order, Arma arma, Regression regression)
    : FittedModel(std::move(summary)), order_(order), arma_(std::move(arma)), regression_(std::move(regression)) {}

ArimaModel::ArimaModel(FitSummary summary, const ModelParameters& parameters)
    : FittedModel(std::move(summary)), regression_(Regression::restore(parameters)) {
  const auto n = parameters.integers("order", 7, most_arima_lag);
  order_ = {n[0], n[1], n[2], n[3], n[4], n[5], n[6], regression_.constant_degree >= 0};
  check_order(order_);
  arma_ = {parameters.at("ar", order_.p), parameters.at("ma", order_.q), parameters.at("sar", order_.seasonal_p),
           parameters.at("sma", order_.seasonal_q), order_.period};
  if (!arma_.stationary()) throw InputError("the model's AR coefficients are not stationary");
}

ModelParameters ArimaModel::parameters() const {
  const std::vector<int> order{order_.p,          order_.d,          order_.q,     order_.seasonal_p,
                               order_.seasonal_d, order_.seasonal_q, order_.period};
  ModelParameters parameters{.family = "arima",
                             .numbers = {{"order", {order.begin(), order.end()}},
                                         {"ar", arma_.ar},
                                         {"ma", arma_.ma},
                                         {"sar", arma_.seasonal_ar},
                                         {"sma", arma_.seasonal_ma}}};
  regression_.save(parameters);
  return parameters;
}

std::vector<double> ArimaModel::residuals(const History& history) const {
  auto errors = regression_.remove_from(history.values, regression_.design(history));
  return extrapolate(order_, arma_, std::move(errors), 0, Wanted::residuals).residuals;
}

Prediction ArimaModel::predict(const History& history, int horizon) const {
  Prediction prediction = predict_regression(regression_, history, horizon, summary().sigma2,
                                             [&](std::vector<double> values, int steps, Wanted wanted) {
                                               return extrapolate(order_, arma_, std::move(values), steps, wanted);
                                             });
  prediction.psi = psi_weights(arma_, horizon, order_.d, order_.seasonal_d);
  return prediction;
}

std::vector<double> ArimaModel::simulate(std::size_t length, Random& random) const {
  const ArimaProcess errors{arma_, order_.d, order_.seasonal_d, 0, std::sqrt(summary().sigma2)};
  return regression_.plus_constant(nonstat::simulate(errors, length, random));
}

}  // namespace nonstat
