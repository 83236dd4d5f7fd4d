#pragma once
#include "nonstat/io/document.hpp"
#include "nonstat/workflow/analysis.hpp"

namespace nonstat::inline command_detail {

/// The analysis as fields, and in plain words.
[[nodiscard]] Document analysis_document(const Analysis& analysis, const Series& series);

/// The sentences of that prose, for the report: about, summary, outlook, model and check.
[[nodiscard]] Record analysis_sentences(const Analysis& analysis, const Series& series);

/// Those, and the tables behind every figure of the report.
[[nodiscard]] Record report_evidence(const Analysis& analysis, const Series& series, const AnalysisOptions& options,
                                     bool with_backtest);

/// coefficient, estimate, std_error
[[nodiscard]] Table coefficient_table(const FitSummary& fit);

}  // namespace nonstat::inline command_detail
