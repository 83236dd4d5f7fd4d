#include <fmt/core.h>

#include <cmath>

#include "model/fitting/prediction.hpp"
#include "model/local/estimates.hpp"
#include "model/local/filter.hpp"
#include "nonstat/model/local.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/polynomial.hpp"

namespace nonstat {
namespace {

Extrapolation extrapolate(const LocalProcess& process, const LocalModel::Span& span, std::int64_t first,
                          std::vector<double> values, int horizon) {
  const std::size_t length = values.size();
  GappedSeries series({.d = process.differences}, std::move(values), horizon);
  const Stretch stretch{span.length, static_cast<double>(first - span.first + process.differences + 1), span.last_u};
  // The modes must not depend on the horizon, or the forecasts would.
  KnownFilter known(process, stretch, 2 * length + 1000, &series.gaps(), true);
  return series.run(known.filter);
}

}  // namespace

LocalModel::LocalModel(FitSummary summary, LocalProcess process, Regression regression, const Span& span,
                       Inference inference)
    : FittedModel(std::move(summary)),
      process_(std::move(process)),
      regression_(std::move(regression)),
      span_(span),
      inference_(std::move(inference)) {}

LocalModel::LocalModel(FitSummary summary, const ModelParameters& parameters)
    : FittedModel(std::move(summary)), regression_(Regression::restore(parameters)) {
  const auto order = parameters.integers("order", 4, most_local_order);
  process_ = {std::vector<Curve>(order[0]), std::vector<Curve>(order[2])};
  process_.differences = order[1];
  if (order[3] > 0) process_.d.emplace();
  const auto curves = process_.curves();
  const auto names = process_.curve_names();
  const auto degrees = parameters.integers("degrees", curves.size(), most_curve_degree);
  const auto pieces = parameters.integers("pieces", curves.size(), most_spline_points);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    *curves[i] = {degrees[i], parameters.at(names[i], degrees[i] + std::max(1, pieces[i]))};
  }
  const auto& span = parameters.at("span", 3);
  if (order[1] > most_local_differences || std::abs(span[0]) > 1e15 || span[1] < 1 || span[2] < 1 || span[2] > 2) {
    throw InputError("the local model's differences or span are out of range");
  }
  span_ = {static_cast<std::int64_t>(span[0]), span[1], span[2]};
  for (int knot = 0; knot <= span_.last_u * track_intervals; ++knot) {
    if (const char* fault = process_.fault_at(static_cast<double>(knot) / track_intervals)) throw InputError(fault);
  }
}

ArimaOrder LocalModel::order() const {
  return {.p = static_cast<int>(process_.ar.size()),
          .d = process_.differences,
          .q = static_cast<int>(process_.ma.size()),
          .constant = regression_.constant_degree >= 0};
}

ModelParameters LocalModel::parameters() const {
  ModelParameters saved{.family = "local"};
  saved.numbers["order"] = {static_cast<double>(process_.ar.size()), static_cast<double>(process_.differences),
                            static_cast<double>(process_.ma.size()), process_.d ? 1.0 : 0.0};
  saved.numbers["span"] = {static_cast<double>(span_.first), span_.length, span_.last_u};
  const auto names = process_.curve_names();
  for (std::size_t i = 0; const Curve* curve : process_.curves()) {
    saved.numbers["degrees"].push_back(curve->degree);
    saved.numbers["pieces"].push_back(static_cast<double>(curve->controls.size()) - curve->degree);
    saved.numbers[names[i++]] = curve->controls;
  }
  regression_.save(saved);
  return saved;
}

double LocalModel::curve_error(std::size_t curve, double u) const {
  if (inference_.covariance.empty()) return missing;
  const auto curves = process_.curves();
  std::size_t first = 0;
  for (std::size_t i = 0; i < curve; ++i) first += curves[i]->controls.size();
  return std::sqrt(variance_at(*curves[curve], u, inference_.covariance, first));
}

std::vector<double> LocalModel::residuals(const History& history) const {
  auto errors = regression_.remove_from(history.values, regression_.design(history));
  auto residuals = extrapolate(process_, span_, history.first, std::move(errors), 0).residuals;
  for (double& residual : residuals) residual *= std::sqrt(summary().sigma2);
  return residuals;
}

Prediction LocalModel::predict(const History& history, int horizon) const {
  Prediction prediction =
      predict_regression(regression_, history, horizon, 1, [&](std::vector<double> values, int steps, Wanted) {
        return extrapolate(process_, span_, history.first, std::move(values), steps);
      });
  const double next =
      static_cast<double>(history.first - span_.first + static_cast<std::int64_t>(history.values.size()) + 1);
  const auto psi = process_.at(std::clamp(next / span_.length, 0.0, span_.last_u)).psi_weights(horizon);
  prediction.psi = divide_series(psi, difference_polynomial(process_.differences), horizon);
  return prediction;
}

std::vector<double> LocalModel::simulate(std::size_t length, Random& random) const {
  return regression_.plus_constant(nonstat::simulate(process_, length, random));
}

}  // namespace nonstat
