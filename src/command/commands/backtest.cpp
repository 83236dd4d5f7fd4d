#include <fmt/core.h>

#include <cmath>

#include "command/backtest_fields.hpp"
#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/fitting.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

/// What a reader of the CSV alone would miss: the scores in one line.
Notice overall(std::span<const std::optional<Backtest>> results) {
  double own = 0;
  double naive = 0;
  std::size_t scored = 0;
  std::size_t origins = 0;
  std::size_t failures = 0;
  for (const auto& result : results) {
    if (!result) continue;
    origins += result->origins.size();
    failures += result->failures;
    if (std::isnan(result->scores.mase + result->baseline_scores.mase)) continue;
    own += result->scores.mase;
    naive += result->baseline_scores.mase;
    ++scored;
  }
  Notice notice{"backtest_scores",
                fmt::format("{} origins, of which {} failed.", origins, failures),
                {{"origins", origins}, {"failures", failures}}};
  if (scored == 0) return notice;
  notice.values.insert(notice.values.end(), {{"mase", own / scored}, {"naive_mase", naive / scored}});
  notice.sentence += fmt::format(" MASE is {:.3f}, and {:.3f} for seasonal naive{}.", own / scored, naive / scored,
                                 results.size() > 1 ? fmt::format(", on average over {} series", scored) : "");
  return notice;
}

void run_backtest(Run& run) {
  const BacktestOptions options{fit_options(run.arguments, Method::combined), forecast_options(run.arguments),
                                run.arguments.integer("origins"), run.arguments.integer("step")};
  const Panel panel = run.inputs.panel(run.arguments, {});
  std::vector<std::optional<Backtest>> results(panel.series.size());
  for_each_series(run, panel, [&](const Series& series, std::size_t index) {
    Backtest result = backtest(series, options);
    Document document{.main_table = run.arguments.has("scores") ? "scores" : "forecasts"};
    for (const Origin& origin : result.origins) {
      if (origin.failure.empty()) continue;
      const std::string failure =
          fmt::format("the fit up to {} failed: {}", series.calendar.label(origin.cutoff), origin.failure);
      if (result.failures == result.origins.size()) throw InputError("no origin gave a forecast; " + failure);
      document.notices.push_back({"origin_failed",
                                  "Left out of the scores: " + failure + ".",
                                  {},
                                  {.time = series.calendar.label(origin.cutoff)}});
    }
    document.fields.push_back({"forecasts", origin_table(result, series.calendar)});
    document.fields.push_back({"scores", score_table(result, options.forecast.levels)});
    if (run.wants_evidence) document.evidence.push_back({"series", series_table(series.values, series.calendar)});
    for (Origin& origin : result.origins) origin = {};
    results[index] = std::move(result);
    return document;
  });
  run.notify(overall(results));
}

}  // namespace

Command backtest_command() {
  return {.name = "backtest",
          .summary = "Forecast from past dates, and score the result beside seasonal naive",
          .examples = {"nonstat backtest examples/air_passengers.csv --horizon 12 --origins 5",
                       "nonstat backtest panel.csv --horizon 6 --step 1 --scores"},
          .options =
              joined({forecast_option_list(),
                      {Option::integer("origins", 1, 100'000,
                                       "How many cutoffs. Default: up to 10, in the second half of the series"),
                       Option::integer("step", 1, longest_horizon, "Steps between cutoffs. Default: half the horizon"),
                       Option::flag("scores", "Make the scores the CSV, not the forecasts")},
                      model_option_list()}),
          .run = run_backtest};
}

}  // namespace nonstat
