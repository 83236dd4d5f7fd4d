#include <algorithm>
#include <cmath>

#include "command/analysis_fields.hpp"
#include "command/backtest_fields.hpp"
#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"

namespace nonstat::inline command_detail {
namespace {

void add_correlations(Record& evidence, const Analysis& analysis, const Calendar& calendar) {
  const Forecaster& arima = (analysis.before ? *analysis.before : analysis.model).fitted;
  const auto periods = whole_periods(arima.periods);
  const auto add = [&](const char* name, std::span<const double> values, std::int64_t first) {
    if (count_present(values) >= least_white_noise_values) {
      evidence.push_back({name, correlation_evidence(values, calendar.from(first), periods)});
    }
  };
  const auto modelled = arima.components.front().view.transform.apply(arima.values);
  add("modelled", modelled, arima.first);
  if (const ArimaOrder order = arima.lead().order(); arima.method == Method::arima.name && order.differences() > 0) {
    add("differenced", difference(difference(modelled, order.period, order.seasonal_d), 1, order.d),
        arima.first + order.start_up());
  }
  if (count_present(modelled) >= 16 && !deviations(modelled).negligible) {
    evidence.push_back({"spectrum", spectrum_table(estimate_spectrum(modelled))});
  }
  const auto add_residuals = [&](const char* name, const CheckedModel& checked) {
    if (!checked.check.white_noise) return;
    const auto& residuals = checked.check.residuals;
    const auto start = std::ranges::find_if(residuals, [](double e) { return !std::isnan(e); });
    add(name, {start, residuals.end()}, start - residuals.begin());
  };
  add_residuals("residuals", analysis.model);
  if (analysis.before) add_residuals("residuals_before", *analysis.before);
}

void add_backtest(Record& evidence, const Series& series, const AnalysisOptions& options, std::size_t horizon) {
  const std::size_t n = series.values.size();
  BacktestOptions backtest_options{options.fit, options.forecast};
  backtest_options.forecast.horizon = static_cast<int>(std::clamp<std::size_t>(n / 4, 1, horizon));
  if (n > 3000) backtest_options.origins = 3;
  if (n < 12) return;
  const Backtest result = backtest(series, backtest_options);
  if (result.failures == result.origins.size()) return;
  evidence.push_back({"backtest", Record{{"forecasts", origin_table(result, series.calendar)},
                                         {"scores", score_table(result, options.forecast.levels)}}});
}

}  // namespace

Record report_evidence(const Analysis& analysis, const Series& series, const AnalysisOptions& options,
                       bool with_backtest) {
  const Calendar& calendar = series.calendar;
  Record evidence = analysis_sentences(analysis, series);
  std::ranges::move(diagnosis_evidence(analysis.diagnosis, series), std::back_inserter(evidence));
  Times breaks{calendar};
  for (const Finding& finding : analysis.diagnosis.findings) {
    if (finding.kind == FindingKind::structural_break && finding.slot)
      breaks.slots.push_back(static_cast<std::int64_t>(*finding.slot));
  }
  evidence.push_back({"series", series_table(series.values, calendar)});
  evidence.push_back({"breaks", Table{{{"ds", std::move(breaks)}}}});
  add_correlations(evidence, analysis, calendar);

  const Forecaster& fitted = analysis.model.fitted;
  evidence.push_back({"coefficients", coefficient_table(fitted.lead().summary())});
  evidence.push_back({"candidates", candidate_table(analysis.before ? analysis.before->fitted : fitted)});
  if (auto curves = fitted.lead().table("curves", 51))
    evidence.push_back({"curves", table_of(std::move(*curves), calendar)});
  if (auto members = analysis.forecast.composition.members; members.size() > 1) {
    members.resize(std::min<std::size_t>(members.size(), 5));
    evidence.push_back(
        {"components",
         Table{{column_of("predictor", members, &Composition::Entry::model),
                column_of("weight, %", members, [](const auto& one) { return std::round(100 * one.weight); })}}});
  }
  if (with_backtest) add_backtest(evidence, series, options, analysis.forecast.steps.point.size());
  return evidence;
}

}  // namespace nonstat::inline command_detail
