#include <filesystem>

#include "command/analysis_fields.hpp"
#include "command/descriptions.hpp"
#include "command/each_series.hpp"
#include "command/fitting.hpp"
#include "nonstat/io/output_file.hpp"
#include "nonstat/report/report.hpp"

namespace nonstat {
namespace {

/// The overview of a panel needs only the results. The few series that it shows in detail are analysed again.
std::string report_on_panel(std::vector<OverviewRow> rows, const Panel& panel, const AnalysisOptions& options,
                            const Run& run) {
  const auto chosen = rank_by_attention(rows);
  std::vector<Document> details(chosen.size());
  parallel_for(chosen.size(), {run.execution.threads}, [&](std::size_t i) {
    const Series& series = panel.series[chosen[i]];
    const Analysis analysis = analyze(series, options);
    details[i] = analysis_document(analysis, series);
    details[i].id = series.id;
    spell_options(details[i], run.spell);
    details[i].evidence = report_evidence(analysis, series, options, false);
  });
  return panel_report(std::move(rows), details);
}

void run_analyze(Run& run) {
  const AnalysisOptions options{fit_options(run.arguments, Method::combined), forecast_options(run.arguments)};
  const Panel panel = run.inputs.panel(run.arguments, {});
  std::optional<OutputFile> page;
  if (const auto path = run.arguments.text("report")) page.emplace(*path, run.inputs.paths());
  const bool alone = panel.series.size() == 1;

  std::vector<OverviewRow> rows;
  Run watched = run;
  watched.emit = [&](Document&& document) {
    if (page && alone) page->write(series_report(document));
    if (page && !alone) rows.push_back(overview_row(rows.size(), document, panel.series[rows.size()].values));
    run.emit(std::move(document));
  };
  for_each_series(watched, panel, [&](const Series& series, std::size_t) {
    const Analysis analysis = analyze(series, options);
    Document document = analysis_document(analysis, series);
    if (page && alone) {
      document.evidence = report_evidence(analysis, series, options, true);
      if (const auto paths = run.inputs.paths(); !panel.has_ids && !paths.empty() && paths[0] != "-") {
        document.evidence.push_back({"title", std::filesystem::path(paths[0]).filename().string() + ": " + series.id});
      }
    } else if (run.wants_evidence) {
      document.evidence.push_back({"series", series_table(series.values, series.calendar)});
    }
    return document;
  });
  if (!page) return;
  if (!alone) page->write(report_on_panel(std::move(rows), panel, options, run));
  page->commit();
}

}  // namespace

Command analyze_command() {
  return {.name = "analyze",
          .summary = "Say what changes, fit and check a model, and forecast",
          .examples = {"nonstat analyze examples/air_passengers.csv --report report.html",
                       "nonstat analyze examples/nile.csv --horizon 5 --format json"},
          .options = joined({{Option::output("report", "PAGE.html",
                                             "Also write a report with figures, as one page that works offline")},
                             forecast_option_list(),
                             model_option_list()}),
          .prose = true,
          .run = run_analyze};
}

}  // namespace nonstat
