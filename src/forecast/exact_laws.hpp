#pragma once
#include <optional>

#include "nonstat/forecast/combined.hpp"

namespace nonstat::forecast_detail {

/// The forecast of a series that is constant, a line, a fixed season, or both, to rounding. The predictor for that law
/// has a perfect record, and takes all the weight. For any other series it takes constant time, as a rule, and gives
/// nothing.
[[nodiscard]] std::optional<CombinedForecast> exact_forecast(const CombinedInput& input, int horizon);

}  // namespace nonstat::forecast_detail
