#pragma once
#include "nonstat/model/family.hpp"

namespace nonstat::inline model_detail {

/// The given order, or the one that `select_arima` chooses.
[[nodiscard]] FamilyFit fit_arima_family(const History& history, const ModelOptions& options);

}  // namespace nonstat::inline model_detail
