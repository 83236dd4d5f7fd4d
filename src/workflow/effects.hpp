#pragma once
#include <vector>

#include "nonstat/model/arima.hpp"
#include "nonstat/series/window.hpp"

namespace nonstat::inline workflow_detail {

/// A spike, or if lasting a level shift.
struct Effect {
  std::size_t slot;
  bool lasting;
  Window window;
  std::vector<double> trace;  ///< What an effect of size 1 leaves in the window's residuals.
  double energy = 0;          ///< The trace's sum of squares.
  double size = 0;
  double score = 0;
};

/// Explains the large residuals of a model by effects, and gives those by slot. The history is without the `known`
/// effects. They are put back within their windows and judged anew, which keeps the far echoes of a gross one out.
[[nodiscard]] std::vector<Effect> find_effects(const ArimaModel& model, const History& history,
                                               const std::vector<Effect>& known);

}  // namespace nonstat::inline workflow_detail
