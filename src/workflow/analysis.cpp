#include "nonstat/workflow/analysis.hpp"

#include <algorithm>

#include "nonstat/numeric/error.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// The series with the values that the forecaster works from.
Series as_mended(Series series, const Forecaster& forecaster) {
  std::ranges::copy(forecaster.values, series.values.begin() + forecaster.first);
  return series;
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
  analysis.diagnosis = find_changes(series, {whole_periods(analysis.forecaster.periods)});
  if (analysis.forecaster.method == "combined") {
    FitOptions single = options.fit;
    single.method = Method::arima;
    single.periods = analysis.forecaster.periods;
    analysis.model.fitted = fit(as_mended(series, analysis.forecaster), single);
  } else {
    analysis.model.fitted = analysis.forecaster;
  }
  analysis.model.check = check_residuals(analysis.model.fitted);
  return analysis;
}

}  // namespace nonstat
