#pragma once
#include <span>

#include "nonstat/model/selection.hpp"
#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// How many of the latest values the combination looks at: 20,000, or six cycles of the longest period if that is more.
[[nodiscard]] std::size_t longest_combined(std::span<const double> periods);

/// Fills in the components of the combined forecast, with its schedule, outliers and notices, from the forecaster's
/// history.
void combine(Forecaster& forecaster, const TransformChoice& transform, bool mend);

}  // namespace nonstat::inline workflow_detail
