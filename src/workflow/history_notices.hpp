#pragma once
#include <span>

#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// Names each of the latest ten by its date.
[[nodiscard]] Notices outlier_notices(std::span<const Outlier> outliers, const Calendar& calendar);

/// What a user of the default forecast should know of the history: closed times, outliers, an ending that has stopped
/// or stuck, and too few values.
[[nodiscard]] Notices history_notices(const Forecaster& forecaster, std::span<const Outlier> outliers);

}  // namespace nonstat::inline workflow_detail
