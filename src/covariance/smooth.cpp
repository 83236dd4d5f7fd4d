#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covariance/kernel.hpp"
#include "covariance/record_model.hpp"
#include "nonstat/covariance/wiener.hpp"

namespace nonstat {
namespace {

/// A level that wanders and a slope that wanders, as in a structural model (Harvey 1989), alone or with a season that
/// evolves; or a stationary signal; or a power law.
std::vector<Candidate> candidates_for(const RecordOptions& options, const RecordModel& model) {
  const int degree = options.degree.value_or(1);
  std::vector<Candidate> list;
  if (options.covariance) {
    list.push_back({*options.covariance});
  } else {
    // Taking a rough signal for a smooth one makes the errors far too small, so the rough families are favoured.
    list.push_back({{{{Family::matern}}}, 4});
    list.push_back({{{{Family::exponential}}}});
    constexpr std::size_t longest_power_law = 200'000;  // Its many states take much memory to smooth.
    if (degree >= 0 && model.observations <= longest_power_law) list.push_back({{{{Family::power_law}}}, -2});
    Covariance wandering{{{degree >= 0 ? Family::linear : Family::exponential}}};
    if (degree >= 1) wandering.terms.push_back({Family::cubic});
    list.push_back({wandering});
    const auto& harmonics = model.design.harmonics;
    if (!harmonics.empty() && model.observations * model.step >= 4 * harmonics[0]) {
      const int count = std::clamp(static_cast<int>(harmonics[0] / model.step / 2), 1, 3);
      wandering.terms.push_back(
          {.family = Family::periodic, .range = 10 * harmonics[0], .period = harmonics[0], .harmonics = count});
      list.push_back({wandering});
    }
  }
  for (Candidate& candidate : list) {
    if (options.sigmas.empty() && !candidate.covariance.has(Family::white)) candidate.covariance.terms.emplace_back();
  }
  return list;
}

/// Adds the drift to the last column of the means, and its uncertainty r'S⁻¹r to the variances, where r = f - E[signal
/// | F].
void add_drift(const RecordModel& model, const DriftFit& drift, Conditional& signal) {
  const std::size_t n = model.x.rows(), p = drift.coefficients.size();
  const Matrix root = drift.schur.inverse_lower();
  std::vector<double> r(p);
  for (std::size_t i = 0; i < n && p > 0; ++i) {
    for (std::size_t j = 0; j < p; ++j) {
      r[j] = model.x(i, j) - signal.means(i, j);
      signal.means(i, p) += r[j] * drift.coefficients[j];
      if (signal.variances.empty()) continue;
      double whitened = 0;
      for (std::size_t k = 0; k <= j; ++k) whitened += root(j, k) * r[k];
      signal.variances[i] += whitened * whitened;
    }
  }
}

/// The same with the drift estimated afresh at each time. The data are residuals from a fit to all times, so the vague
/// prior must be centred on minus that fit, or later values would leak into the first estimates.
void add_causal_drift(const RecordModel& model, Conditional& signal) {
  const std::size_t p = model.design.names.size();
  constexpr double vague = 1e6;
  SequentialLeastSquares drift(p, INFINITY);
  std::vector<double> r(p), row(p + 1);
  for (std::size_t j = 0; j < p; ++j) {
    std::vector<double> prior(p + 1);
    prior[j] = 1 / vague;
    const double centre = j == 0 ? 0 : -model.data.ordinary.coefficients[j] / model.data.unit;
    prior[p] = centre / vague;
    drift.add(prior);
  }
  for (std::size_t i = 0; i < model.x.rows(); ++i) {
    for (std::size_t j = 0; j <= p; ++j) row[j] = signal.whitened(i, j);
    for (std::size_t j = 0; j < p; ++j) r[j] = model.x(i, j) - signal.means(i, j);
    drift.add(row);
    const auto [estimate, variance] = drift.combination(r);
    signal.means(i, p) += estimate;
    if (!signal.variances.empty()) signal.variances[i] += variance;
  }
}

/// The residual y - estimate is r (Q y)ᵢ, with the variance r² Qᵢᵢ = r - v, for the noise variance r.
double leave_one_out(const RecordModel& model, const Conditional& signal) {
  const std::size_t p = model.design.names.size();
  const auto noise = model.sites().noise;
  double sum = 0;
  for (std::size_t i = 0; i < noise.size(); ++i) {
    if (std::isnan(noise[i])) continue;
    const double variance = noise[i] - signal.variances[i];
    if (!(variance > 1e-5 * noise[i]) || noise[i] == 0) return missing;
    sum += std::pow(model.x(i, p) - signal.means(i, p), 2) / variance;
  }
  return sum / model.observations;
}

Smoothed solve(RecordModel& model, const SmoothOptions& options) {
  model.divide_into_epochs(candidates_for(options.record, model));
  Smoothed result{.estimates = product(model.design.columns, model.data.ordinary.coefficients)};
  if (model.degenerate()) {
    result.std_errors.resize(options.std_errors ? model.x.rows() : 0);
    result.fit = model.report(nullptr, nullptr);
    return result;
  }
  const Solver& solver = choose_solver(model.covariance(), model.sites(), options.causal, false);
  auto signal = solver.condition(model.covariance(), model.sites(), model.x, {options.std_errors, options.causal});
  const DriftFit drift(signal.gram, model.observations);
  options.causal ? add_causal_drift(model, signal) : add_drift(model, drift, signal);
  const auto means = signal.means.column(drift.coefficients.size());
  for (std::size_t i = 0; i < means.size(); ++i) result.estimates[i] += model.data.unit * means[i];
  if (options.std_errors) {
    if (!options.causal) result.leave_one_out = leave_one_out(model, signal);
    result.std_errors = std::move(signal.variances);
    for (double& error : result.std_errors) error = model.data.unit * std::sqrt(std::max(error, 0.0));
  }
  result.fit = model.report(&solver, &drift);
  return result;
}

/// The mean and deviation of exp(x) for a normal x, or nothing if x is so uncertain that they say little.
std::optional<Smoothed> undo_logarithms(Smoothed result, bool insist) {
  for (std::size_t i = 0; i < result.estimates.size(); ++i) {
    const double variance = std::pow(result.std_errors[i], 2);
    result.estimates[i] = std::exp(result.estimates[i] + variance / 2);
    result.std_errors[i] = result.estimates[i] * std::sqrt(std::expm1(variance));
    if (!std::isfinite(result.std_errors[i]) || (variance > 1 && !insist)) return std::nullopt;
  }
  result.logarithms = true;
  return result;
}

/// Smooths the logarithms if their score, with the Jacobian, is below `to_beat`.
std::optional<Smoothed> smooth_logarithms(std::span<const double> times, std::span<const double> values,
                                          SmoothOptions options, std::span<const double> harmonics, double to_beat) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  options.record.harmonics.assign(harmonics.begin(), harmonics.end());
  options.record.seasons.clear();
  options.std_errors = true;
  RecordModel model(times, logs, options.record, false);
  const double mean =
      sum_of(logs.size(), [&](std::size_t i) { return std::isnan(logs[i]) ? 0 : logs[i]; }) / model.observations;
  const double jacobian = 2 * mean * static_cast<double>(model.observations - model.design.names.size());
  if (!(model.choose(candidates_for(options.record, model)) + jacobian < to_beat)) return std::nullopt;
  return undo_logarithms(solve(model, options), to_beat == INFINITY);
}

/// Whether the values are positive and vary enough for their logarithms to have another shape.
bool logarithms_may_help(std::span<const double> values) {
  double least = INFINITY, most = 0;
  for (const double value : values) {
    if (!std::isnan(value)) least = std::min(least, value), most = std::max(most, value);
  }
  return least > 0 && most > 2 * least;
}

}  // namespace

Smoothed smooth(std::span<const double> times, std::span<const double> values, const SmoothOptions& options) {
  const RecordOptions& record = options.record;
  RecordModel model(times, values, record, false);
  if (options.logarithms == true) {
    const auto bad = std::ranges::find_if(values, [](double value) { return value <= 0; });
    if (bad != values.end()) {
      throw InputError(fmt::format("{} has no logarithm; smooth the values as they are", *bad), bad - values.begin());
    }
    if (auto result = smooth_logarithms(times, values, options, model.design.harmonics, INFINITY)) return *result;
    throw InputError("the logarithms are too uncertain to undo; smooth the values as they are");
  }
  const double score = model.choose(candidates_for(record, model));
  const bool free = !record.covariance && !record.degree && record.sigmas.empty() && record.steps.empty() &&
                    record.regressors.empty() && !options.logarithms;
  if (free && !model.degenerate() && model.observations >= 12 && logarithms_may_help(values)) {
    constexpr double clearly = 10;
    if (auto result = smooth_logarithms(times, values, options, model.design.harmonics, score - clearly))
      return *result;
  }
  return solve(model, options);
}

}  // namespace nonstat
