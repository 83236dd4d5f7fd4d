#include "command/analysis_fields.hpp"
#include "command/each_series.hpp"
#include "command/fitting.hpp"

namespace nonstat {
namespace {

void run_analyze(Run& run) {
  const AnalysisOptions options{fit_options(run.arguments, Method::combined), forecast_options(run.arguments)};
  for_each_series(run, [&](const Series& series, std::size_t) {
    const Analysis analysis = analyze(series, options);
    return analysis_document(analysis, series);
  });
}

}  // namespace

Command analyze_command() {
  return {.name = "analyze",
          .summary = "Say what changes, fit and check a model, and forecast",
          .examples = {"nonstat analyze examples/air_passengers.csv",
                       "nonstat analyze examples/nile.csv --horizon 5 --format json"},
          .options = joined({forecast_option_list(), model_option_list()}),
          .prose = true,
          .run = run_analyze};
}

}  // namespace nonstat
