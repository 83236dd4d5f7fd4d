#pragma once
#include "nonstat/io/document.hpp"
#include "nonstat/workflow/analysis.hpp"

namespace nonstat {

/// The analysis as fields, and in plain words.
[[nodiscard]] Document analysis_document(const Analysis& analysis, const Series& series);

}  // namespace nonstat
