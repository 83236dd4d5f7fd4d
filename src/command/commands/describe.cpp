#include <fmt/core.h>

#include <algorithm>

#include "command/descriptions.hpp"
#include "command/diagnosis.hpp"
#include "command/each_series.hpp"
#include "nonstat/describe/cumulants.hpp"
#include "nonstat/describe/long_run_variance.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

Table cumulant_table(const std::vector<Cumulant>& cumulants, int order) {
  Table table;
  for (int i = 0; i < order - 1; ++i) {
    table.columns.push_back(
        column_of(fmt::format("lag_{}", i + 1), cumulants, [i](const Cumulant& c) { return c.lags[i]; }));
  }
  table.columns.push_back(column_of("cumulant", cumulants, &Cumulant::value));
  table.columns.push_back(column_of("standardised", cumulants, &Cumulant::standardised));
  return table;
}

Table cross_correlation_table(const Series& series, int lags) {
  struct Row {
    std::string name;
    double lag, ccf, band, robust_band;
  };
  std::vector<Row> rows;
  for (const Regressor& other : series.regressors) {
    try {
      const auto cross = cross_correlations(series.values, other.values, lags);
      double lag = -lags;
      for (const double value : cross.values) rows.push_back({other.name, lag++, value, cross.band, cross.robust_band});
    } catch (const InputError& error) {
      throw InputError(fmt::format("regressor {}: {}", other.name, error.what()), error.position());
    }
  }
  return {{column_of("with", rows, &Row::name), column_of("lag", rows, &Row::lag), column_of("ccf", rows, &Row::ccf),
           column_of("band", rows, &Row::band), column_of("robust_band", rows, &Row::robust_band)}};
}

std::string summary(const MeanEstimate& mean, const Spectrum& spectrum, double skewness, double kurtosis) {
  const auto peak = std::ranges::max_element(spectrum.periodogram) - spectrum.periodogram.begin();
  return fmt::format(
      "The mean is {:.6g}, with a standard error of {:.3g} that allows for correlation, as from {:.0f} independent "
      "values. The variance is {:.6g}, the skewness {:.2f} and the excess kurtosis {:.2f}. The periodogram peaks at a "
      "period of {:.4g} steps.",
      mean.mean, mean.std_error, mean.effective_size, mean.variance, skewness, kurtosis,
      1 / spectrum.frequencies[peak]);
}

Document describe(const Arguments& arguments, const Series& series) {
  const auto& y = series.values;
  require_noise(y);
  const std::size_t n = y.size(), present = count_present(y);
  const int lags = arguments.integer("lags").value_or(usual_lags(n, seasonal_lags(arguments, series.calendar)));
  const int windows = arguments.integer("windows").value_or(n < 8 ? 1 : usual_windows(n));
  const int cumulant_lags = arguments.integer("cumulant-lags").value_or(std::min<int>(3, present / 4));
  const auto mean = estimate_mean(y);
  const auto spectrum = estimate_spectrum(y, arguments.integer("half-width"));
  const auto third = third_cumulants(y, cumulant_lags), fourth = fourth_cumulants(y, cumulant_lags);
  const auto local = local_correlograms(y, std::clamp<int>(n / windows / 4, 1, lags), windows);
  const double skewness = third[0].standardised, kurtosis = fourth[0].standardised;

  Document document{.fields = {{"observations", present},
                               {"mean", Record{{"estimate", mean.mean},
                                               {"std_error", mean.std_error},
                                               {"lo_95", mean.lower},
                                               {"hi_95", mean.upper},
                                               {"naive_std_error", mean.naive_std_error},
                                               {"effective_size", mean.effective_size}}},
                               {"variance", mean.variance},
                               {"skewness", skewness},
                               {"excess_kurtosis", kurtosis},
                               {"acf", correlogram_table(correlogram(y, lags))},
                               {"local_acf", local_correlogram_table(local, series.calendar)},
                               {"third_cumulants", cumulant_table(third, 3)},
                               {"fourth_cumulants", cumulant_table(fourth, 4)}}};
  if (!series.regressors.empty()) document.fields.push_back({"ccf", cross_correlation_table(series, lags)});
  document.fields.push_back({"spectrum", spectrum_table(spectrum)});

  document.main_table = *arguments.text("table");
  if (find(document.fields, document.main_table) == nullptr)
    throw UsageError("the table ccf needs other columns; name them with `--regressors`");
  document.prose = {summary(mean, spectrum, skewness, kurtosis), Value()};
  return document;
}

void run_describe(Run& run) {
  for_each_series(run, [&](const Series& series, std::size_t) {
    Document document = describe(run.arguments, series);
    if (run.wants_evidence) document.evidence.push_back({"series", series_table(series.values, series.calendar)});
    return document;
  });
}

}  // namespace

Command describe_command() {
  return {
      .name = "describe",
      .summary = "Show the mean, autocorrelations, spectrum and cumulants",
      .examples = {"nonstat describe examples/nile.csv", "nonstat describe examples/co2.csv --table spectrum"},
      .options = {Option::integer("lags", 1, 10'000, "Lags of the correlations. Default: 10 log10(n), or two periods"),
                  Option::integer("windows", 1, 1000, "Windows of the local autocorrelations. Default: up to 12")
                      .shown_as("K"),
                  Option::integer("half-width", 0, INT32_MAX,
                                  "Neighbours on each side in the smoothed spectrum. Default: sqrt(n)/4"),
                  Option::integer("cumulant-lags", 0, 24, "Lags of the cumulant functions. Default: 3"),
                  Option::choice("table",
                                 {"acf", "local_acf", "ccf", "spectrum", "third_cumulants", "fourth_cumulants"},
                                 "What a terminal or CSV shows; ccf needs `--regressors`. JSON has them all")
                      .by_default("acf")},
      .run = run_describe};
}

}  // namespace nonstat
