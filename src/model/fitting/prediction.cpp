#include "model/fitting/prediction.hpp"

#include <fmt/core.h>

#include "model/fitting/regression_sample.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/fill.hpp"

namespace nonstat::inline model_detail {
namespace {

Gaps gaps_of(const ArimaOrder& differences, std::vector<double>& values, int horizon) {
  require_start_up(differences, values.size());
  values.resize(values.size() + horizon, missing);
  std::vector<bool> absent(values.size());
  for (std::size_t t = 0; t < values.size(); ++t) absent[t] = std::isnan(values[t]);
  return {absent, difference_polynomial(differences.d, differences.seasonal_d, differences.period)};
}

}  // namespace

void require_start_up(const ArimaOrder& differences, std::size_t values) {
  if (values >= static_cast<std::size_t>(differences.start_up())) return;
  throw InputError(fmt::format("the model needs {} values to start from, and has {}", differences.start_up(), values));
}

GappedSeries::GappedSeries(const ArimaOrder& differences, std::vector<double> values, int horizon)
    : length_(values.size()),
      start_(differences.start_up()),
      input_(std::move(values)),
      gaps_(gaps_of(differences, input_, horizon)) {
  const auto& open = gaps_.undetermined_steps();
  if (!open.empty() && open.back() + start_ >= length_) {
    throw InputError(
        "with these gaps the model cannot forecast this season, which has too few values; use fewer differences",
        open.back() + start_);
  }
  fill_linearly(input_);
  filling_ = input_.empty() ? 0 : input_.back();
  apply_differences(input_, differences);
}

Prediction predict_regression(const Regression& regression, const History& history, int horizon, double sigma2,
                              const Extrapolator& extrapolate) {
  const std::size_t n = history.values.size();
  const Matrix design = regression.design(history, horizon);
  const auto errors = regression.remove_from(history.values, design);
  Extrapolation future = extrapolate(errors, horizon, Wanted::variances);
  Prediction prediction{.mean = std::move(future.mean),
                        .variance = std::move(future.variance),
                        .estimation_variance = std::vector<double>(horizon)};
  for (double& variance : prediction.variance) variance *= sigma2;

  // A coefficient's error reaches the forecast through the part of its term that the filter does not foresee.
  const std::size_t terms = regression.terms();
  Matrix unforeseen(terms, horizon);
  for (std::size_t j = 0; j < terms; ++j) {
    std::vector<double> term(n);
    for (std::size_t t = 0; t < n; ++t) term[t] = std::isnan(errors[t]) ? missing : design(t, j);
    const auto foreseen = extrapolate(std::move(term), horizon, Wanted::means).mean;
    for (int h = 0; h < horizon; ++h) {
      prediction.mean[h] += regression.coefficients[j] * design(n + h, j);
      unforeseen(j, h) = design(n + h, j) - foreseen[h];
    }
  }
  for (int h = 0; h < horizon; ++h) {
    for (std::size_t j = 0; j < terms; ++j) {
      for (std::size_t i = 0; i < terms; ++i) {
        prediction.estimation_variance[h] += unforeseen(i, h) * regression.covariance(i, j) * unforeseen(j, h);
      }
    }
  }
  return prediction;
}

}  // namespace nonstat::inline model_detail
