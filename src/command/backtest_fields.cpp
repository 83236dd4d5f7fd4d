#include "command/backtest_fields.hpp"

#include <fmt/core.h>

#include <array>

#include "command/descriptions.hpp"
#include "command/fitting.hpp"

namespace nonstat::inline command_detail {

Table score_table(const Backtest& backtest, std::span<const double> levels) {
  const std::array rows{backtest.scores, backtest.baseline_scores};
  Table table{{{"method", std::vector<std::string>{"model", "seasonal_naive"}},
               column_of("mase", rows, &Scores::mase),
               column_of("smape", rows, &Scores::smape),
               column_of("rmse", rows, &Scores::rmse)}};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    table.columns.push_back(
        column_of(fmt::format("coverage_{}", levels[i]), rows, [&](const Scores& s) { return s.coverage[i]; }));
  }
  table.columns.push_back(column_of("msis", rows, &Scores::msis));
  table.columns.push_back({"origins", std::vector<double>(2, static_cast<double>(backtest.origins.size()))});
  table.columns.push_back({"failures", std::vector{static_cast<double>(backtest.failures), 0.0}});
  return table;
}

Table origin_table(const Backtest& backtest, const Calendar& calendar) {
  Times cutoffs{calendar};
  Times times{calendar};
  std::vector<double> steps;
  std::vector<double> actual;
  std::vector<double> baseline;
  Outlook all;
  for (const Band& band : backtest.origins.front().baseline.bands) all.bands.push_back({band.level});
  for (const Origin& origin : backtest.origins) {
    if (!all.quantiles.empty()) break;
    for (const QuantileCurve& curve : origin.forecast.quantiles) all.quantiles.push_back({curve.wanted});
  }
  for (const Origin& origin : backtest.origins) {
    const bool failed = !origin.failure.empty();
    for (std::size_t h = 0; h < origin.actual.size(); ++h) {
      cutoffs.slots.push_back(origin.cutoff);
      times.slots.push_back(origin.cutoff + 1 + static_cast<std::int64_t>(h));
      steps.push_back(static_cast<double>(h + 1));
      actual.push_back(origin.actual[h]);
      baseline.push_back(origin.baseline.point[h]);
      all.point.push_back(failed ? missing : origin.forecast.point[h]);
      for (std::size_t i = 0; i < all.bands.size(); ++i) {
        all.bands[i].low.push_back(failed ? missing : origin.forecast.bands[i].low[h]);
        all.bands[i].high.push_back(failed ? missing : origin.forecast.bands[i].high[h]);
      }
      for (std::size_t i = 0; i < all.quantiles.size(); ++i)
        all.quantiles[i].values.push_back(failed ? missing : origin.forecast.quantiles[i].values[h]);
    }
  }
  Table table{
      {{"cutoff", std::move(cutoffs)}, {"step", std::move(steps)}, {"ds", std::move(times)}, {"y", std::move(actual)}}};
  add_outlook(table, all);
  table.columns.push_back({"seasonal_naive", std::move(baseline)});
  add_quantiles(table, all);
  return table;
}

}  // namespace nonstat::inline command_detail
