#include "nonstat/workflow/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/workflow/periods.hpp"
#include "workflow/accord.hpp"
#include "workflow/drift.hpp"
#include "workflow/history_notices.hpp"
#include "workflow/views.hpp"

namespace nonstat {
namespace {

/// How many of the latest values are searched for outliers, long memory and drift: 20,000, or six of the longest
/// cycles.
std::size_t longest_searched(std::span<const double> periods) {
  return static_cast<std::size_t>(std::clamp(periods.empty() ? 0 : 6 * periods.back(), 2e4, 1e15));
}

/// The series without its outliers and level shifts. The analysis lists these in place of the forecast's own, which
/// come from a quicker search, so that its parts agree.
Series mend(Series series, Analysis& analysis, const TransformChoice& choice) {
  Forecaster latest = analysis.forecaster;
  keep_latest(latest, longest_searched(latest.periods));
  const Forecaster open = while_open(latest);
  const Transform transform = choose_transform(open.history(), arima_period(open.periods), choice).choice;
  Cleaned cleaned = clean_outliers(open.history(), open.periods, transform);
  latest.schedule.scatter(cleaned.values, std::span(series.values).subspan(latest.first), latest.first);
  for (Outlier& outlier : cleaned.outliers) outlier.slot = latest.schedule.slot_of(outlier.slot);
  Notices& notices = analysis.forecast.notices;
  std::erase_if(notices, [](const Notice& notice) {
    return notice.code == "outlier" || notice.code == "level_shift" || notice.code == "more_outliers";
  });
  const Notices own = outlier_notices(cleaned.outliers, series.calendar);
  notices.insert(notices.begin(), own.begin(), own.end());
  analysis.forecast.composition.outliers = std::move(cleaned.outliers);
  return series;
}

/// The tests for change see the series with its level shifts mended, so those are findings of their own.
void add_level_shifts(Diagnosis& diagnosis, const Forecaster& forecaster, std::span<const Outlier> outliers) {
  for (const Outlier& shift : outliers) {
    if (shift.kind != OutlierKind::level_shift) continue;
    const double change = shift.value - shift.expected;
    const std::string sentence =
        fmt::format("After {} the level {} by {:.4g}.", forecaster.calendar.label(shift.slot - 1),
                    change > 0 ? "rises" : "falls", std::abs(change));
    const double p_value = std::min(1.0, 2 * normal_cdf(-shift.score) * static_cast<double>(forecaster.values.size()));
    diagnosis.findings.push_back(
        {FindingKind::structural_break, sentence, "level shift", shift.score, p_value, shift.slot - 1});
  }
}

CheckedModel checked(Forecaster base, const Seen& seen, const std::shared_ptr<const LocalModel>& model,
                     std::string reason) {
  base.method = model->process().constant() ? "arfima" : "local";
  base.components = {{seen.view, {{model}}}};
  base.reasons = {std::move(reason)};
  base.candidates.clear();
  base.notices = model->summary().notices;
  ResidualCheck check = check_residuals(base);
  return {std::move(base), std::move(check)};
}

void adopt(Analysis& analysis, CheckedModel better) {
  CheckedModel replaced = std::exchange(analysis.model, std::move(better));
  if (!analysis.before) analysis.before = std::move(replaced);
}

/// Long memory looks like a trend or a break, and they like it. This tells whether the one that was found fits better.
bool mean_path_fits_better(const Diagnosis& diagnosis, const History& history, const FittedModel& memory) {
  auto terms = path_terms(diagnosis);
  if (terms.empty()) return false;
  const bool dated = terms.size() > (diagnosis.has(FindingKind::deterministic_trend) ? 1 : 0);
  const double price_of_the_date = dated ? std::log(history.values.size()) : 0;
  terms.insert(terms.begin(), history.regressors.begin(), history.regressors.end());
  return best_arma_bic({history.values, terms, history.first}) + price_of_the_date < memory.summary().bic();
}

/// Adopts the ARFIMA model of the series without its path, if that is better, in place of the findings on the level.
void try_long_memory(Analysis& analysis, Forecaster base) {
  keep_latest(base, longest_searched(base.periods));
  const Seen seen = see(base, base.components.front().view.transform, base.periods);
  Diagnosis& diagnosis = analysis.diagnosis;
  const auto memory = long_memory_model(seen.history);
  if (!memory || mean_path_fits_better(diagnosis, seen.history, *memory)) return;
  adopt(analysis, checked(base, seen, memory, "Long memory fits better, by BIC, than any ARMA model."));
  std::erase_if(diagnosis.findings, [](const Finding& finding) {
    using enum FindingKind;
    return finding.kind == deterministic_trend || finding.kind == stochastic_trend || finding.kind == structural_break;
  });
  const Coefficient& d = *std::ranges::find(memory->summary().coefficients, "d", &Coefficient::name);
  const double z = d.estimate / d.std_error;
  diagnosis.findings.push_back(
      {FindingKind::long_memory,
       fmt::format("It has long memory (d = {:.2f}): shocks fade so slowly that the level seems to wander.",
                   d.estimate),
       "ARFIMA", z, 2 * normal_cdf(-z)});
}

void try_drifting_parameters(Analysis& analysis) {
  Diagnosis& diagnosis = analysis.diagnosis;
  const bool noticed = diagnosis.has(FindingKind::drifting_correlation);
  if (analysis.model.check.white() && !noticed && !diagnosis.has(FindingKind::drifting_variance)) return;
  Forecaster base = analysis.model.fitted;
  keep_latest(base, longest_searched(base.periods));
  const Seen seen = see(base, base.components.front().view.transform, base.periods);
  const auto local = drifting_model(seen.history);
  if (!local) return;
  // Correlation that drifts close to 1 passes for a unit root, so such a model may overrule that finding, but no other.
  const bool at_odds =
      analysis.forecaster.regressors.empty() && contradicts(diagnosis, local->process().differences, 0);
  if (at_odds && (local->process().differences > 0 || !dynamics_vary(local->process()))) return;
  const ConstancyTest& test = *local->inference().constancy;
  const std::string reason = fmt::format(
      "Letting parameters drift with u = t/n gains {:.1f} in log-likelihood for {} more.", test.statistic / 2, test.df);
  CheckedModel rival = checked(base, seen, local, reason);
  const auto& now = analysis.model.check.white_noise;
  if (!rival.check.white() && now && rival.check.white_noise->p_value < now->p_value) return;
  adopt(analysis, std::move(rival));
  if (at_odds)
    std::erase_if(diagnosis.findings,
                  [](const Finding& finding) { return finding.kind == FindingKind::stochastic_trend; });
  if (noticed || !dynamics_vary(local->process())) return;
  diagnosis.findings.push_back({FindingKind::drifting_correlation,
                                "Its correlation drifts: no constant model leaves white residuals.", "likelihood ratio",
                                test.statistic, test.p_value});
}

/// The one model that describes a series whose forecast is combined.
void describe_by_a_model(Analysis& analysis, const Series& mended, FitOptions options) {
  options.method = Method::arima;
  options.periods = analysis.forecaster.periods;
  const Forecaster selected = fit(mended, options);
  Forecaster& fitted = analysis.model.fitted = selected;
  bring_into_accord(fitted, analysis.diagnosis, options.transform && !options.transform->automatic);
  analysis.model.check = check_residuals(fitted);
  if (fitted.lead().order().seasonal_d > 0) return;
  try_long_memory(analysis, selected);
  try_drifting_parameters(analysis);
}

}  // namespace

ResidualCheck check_residuals(const Forecaster& forecaster) {
  ResidualCheck check{forecaster.residuals(forecaster.components.front())};
  check.residuals.insert(check.residuals.begin(), forecaster.first, missing);
  const auto n = static_cast<int>(count_present(check.residuals));
  const FitSummary& fit = forecaster.lead().summary();
  if (fit.sigma2 == 0 || static_cast<std::size_t>(n) < least_white_noise_values) return check;

  const int fitted = fit.correlation_parameters;
  const auto periods = whole_periods(forecaster.periods);
  const int lags =
      std::max(fitted + 1, std::min(periods.empty() ? 10 : std::clamp(2 * periods.front(), 10, 48), n / 5));
  const int windows = std::clamp(n / 50, 2, 4);
  try {
    check.white_noise = test_white_noise(check.residuals, {.periods = periods, .fitted = fitted});
    check.ljung_box = ljung_box(check.residuals, {.lags = lags, .fitted = fitted});
    check.windowed_ljung_box =
        ljung_box(check.residuals, {.lags = std::max(5, fitted), .windows = windows, .fitted = fitted});
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the tests that the residuals cannot bear stay unset.
  }
  return check;
}

Analysis analyze(const Series& series, const AnalysisOptions& options) {
  Analysis analysis{.forecaster = fit(series, options.fit)};
  analysis.forecast = forecast(analysis.forecaster, options.forecast);
  const auto& settings = analysis.forecaster.settings;
  const Series mended = settings && settings->clean ? mend(series, analysis, settings->transform) : series;
  analysis.diagnosis = find_changes(mended, {whole_periods(analysis.forecaster.periods)});
  add_level_shifts(analysis.diagnosis, analysis.forecaster, analysis.forecast.composition.outliers);
  if (analysis.forecaster.method == "combined") {
    describe_by_a_model(analysis, mended, options.fit);
  } else {
    analysis.model = {analysis.forecaster, check_residuals(analysis.forecaster)};
  }
  return analysis;
}

}  // namespace nonstat
