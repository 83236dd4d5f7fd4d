#include <algorithm>
#include <cmath>

#include "covariance/kernel.hpp"
#include "covariance/record_model.hpp"

namespace nonstat {
namespace {

/// Taking long memory for short makes the slope's error several times too small, and the opposite mistake costs little,
/// so the power law is favoured. With sigmas there must be a white term for them to weight.
std::vector<Candidate> candidates_for(const RecordOptions& options) {
  if (options.covariance) {
    Covariance given = *options.covariance;
    const bool implied = !options.sigmas.empty() || (given.has(Family::power_law) && !given.complete());
    if (implied && !given.has(Family::white)) given.terms.emplace_back();
    return {{given}};
  }
  std::vector<Candidate> list{{{{{}}}}, {{{{Family::power_law}, {}}}, -2}, {{{{Family::exponential}, {}}}, 2}};
  list[0].covariance.terms.resize(1);
  if (options.sigmas.empty()) list.push_back({{{{Family::exponential}}}, 1});
  return list;
}

/// An error whose logarithm has the variance v rests on 1/(2v) degrees of freedom (Satterthwaite 1946). Student's 95%
/// point is then, to first order, exp(v (z² + 1)/2) times the normal one z. That is trusted down to two degrees.
void widen(TrendResult& result, std::span<const double> log_variances) {
  constexpr double z = 1.96;
  for (std::size_t j = 0; j < log_variances.size(); ++j) {
    if (!std::isfinite(log_variances[j])) continue;
    const double factor = std::exp(std::min(log_variances[j], 0.25) * (z * z + 1) / 2);
    result.coefficients[j].std_error *= factor;
    if (j == 1) result.widening = factor;
  }
}

/// Gives the first coefficient the value that centres the residuals, and no error.
void centre(TrendResult& result, std::span<const double> values) {
  const auto residual = [&](std::size_t i) { return std::isnan(values[i]) ? 0 : values[i] - result.fitted[i]; };
  const double shift = sum_of(values.size(), residual) / result.fit.observations;
  for (double& value : result.fitted) value += shift;
  result.coefficients[0].estimate += shift;
  result.coefficients[0].std_error = missing;
}

}  // namespace

TrendResult fit_trend(std::span<const double> times, std::span<const double> values, const RecordOptions& options) {
  if (options.degree.value_or(1) < 1) throw UsageError("a trend needs a drift of degree 1 or 2");
  if (options.covariance && options.covariance->drift_degree() > 0) {
    throw UsageError("under cubic or thin-plate noise a slope has no meaning; use power-law or linear");
  }
  RecordModel model(times, values, options, true);
  const auto candidates = candidates_for(options);
  model.choose(candidates);
  model.divide_into_epochs(candidates);

  const Design& design = model.design;
  const LeastSquares& ordinary = model.data.ordinary;
  const std::size_t p = design.names.size();
  TrendResult result;
  auto coefficients = ordinary.coefficients;
  Matrix covariance(p, p);
  if (model.degenerate()) {
    result.fit = model.report(nullptr, nullptr);
  } else {
    const Solver& solver = choose_solver(model.covariance(), model.sites(), false, false);
    const DriftFit drift(solver.gram(model.covariance(), model.sites(), model.x), model.observations);
    for (std::size_t j = 0; j < p; ++j) coefficients[j] += model.data.unit * drift.coefficients[j];
    covariance = drift.schur.inverse();
    result.fit = model.report(&solver, &drift);
  }
  const double variance = model.data.exact ? 0 : ordinary.residual_sum_of_squares / (model.observations - p);
  for (std::size_t j = 0; j < p; ++j) {
    const double unit = design.units[j];
    result.coefficients.push_back(
        {design.names[j], coefficients[j] / unit, model.data.unit * std::sqrt(covariance(j, j)) / unit});
    result.naive.push_back({design.names[j], ordinary.coefficients[j] / unit,
                            std::sqrt(variance * ordinary.unscaled_covariance(j, j)) / unit});
  }
  if (!options.covariance && !model.degenerate()) widen(result, model.log_error_variances());
  result.fitted = product(design.columns, coefficients);
  if (result.fit.covariance.drift_degree() >= 0) centre(result, values);
  return result;
}

}  // namespace nonstat
