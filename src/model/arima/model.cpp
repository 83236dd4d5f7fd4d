#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/arima/estimates.hpp"
#include "model/arima/extrapolate.hpp"
#include "nonstat/model/arima.hpp"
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
  const std::size_t n = history.values.size();
  const Matrix design = regression_.design(history, horizon);
  const auto errors = regression_.remove_from(history.values, design);
  Extrapolation future = extrapolate(order_, arma_, errors, horizon, Wanted::variances);
  Prediction prediction{.mean = std::move(future.mean),
                        .variance = std::move(future.variance),
                        .estimation_variance = std::vector<double>(horizon),
                        .psi = psi_weights(arma_, horizon, order_.d, order_.seasonal_d)};
  for (double& variance : prediction.variance) variance *= summary().sigma2;

  // A coefficient's error reaches the forecast through the part of its term that the filter does not foresee.
  const std::size_t terms = regression_.terms();
  Matrix unforeseen(terms, horizon);
  for (std::size_t j = 0; j < terms; ++j) {
    std::vector<double> term(n);
    for (std::size_t t = 0; t < n; ++t) term[t] = std::isnan(errors[t]) ? missing : design(t, j);
    const auto foreseen = extrapolate(order_, arma_, std::move(term), horizon, Wanted::means).mean;
    for (int h = 0; h < horizon; ++h) {
      prediction.mean[h] += regression_.coefficients[j] * design(n + h, j);
      unforeseen(j, h) = design(n + h, j) - foreseen[h];
    }
  }
  for (int h = 0; h < horizon; ++h) {
    for (std::size_t j = 0; j < terms; ++j) {
      for (std::size_t i = 0; i < terms; ++i) {
        prediction.estimation_variance[h] += unforeseen(i, h) * regression_.covariance(i, j) * unforeseen(j, h);
      }
    }
  }
  return prediction;
}

}  // namespace nonstat
