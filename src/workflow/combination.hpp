#pragma once
#include <span>

#include "nonstat/workflow/forecaster.hpp"
#include "nonstat/workflow/selection.hpp"

namespace nonstat {

/// Fills in the components of the combined forecast, with its outliers and notices, from the forecaster's history.
void combine(Forecaster& forecaster, const TransformChoice& transform, bool mend_outliers);

}  // namespace nonstat
