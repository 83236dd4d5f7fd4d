#pragma once
#include "nonstat/workflow/forecaster.hpp"

/// What the combined forecast does about events that no ARIMA model foresees.
namespace nonstat::inline workflow_detail {

/// Mends the outliers and level shifts in the forecaster's values.
void mend_outliers(Forecaster& forecaster, const Transform& transform);

/// Sentences on the slots that are closed, and on the latest outliers.
[[nodiscard]] Notices event_notices(const Forecaster& forecaster);

/// Adds a random walk to the mixture where the end of the series may be a new state of affairs: after an odd last
/// value, or after more zeros in a row than ever before.
void hedge_the_ending(Forecaster& forecaster);

}  // namespace nonstat::inline workflow_detail
