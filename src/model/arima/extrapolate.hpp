#pragma once
#include <vector>

#include "model/fitting/prediction.hpp"
#include "nonstat/model/arma.hpp"

namespace nonstat::inline model_detail {

/// Filters a zero-mean ARIMA series with known coefficients, and continues it. Exact for a finite past.
/// Throws InputError where the values do not determine a step, as when one season is never seen.
[[nodiscard]] Extrapolation extrapolate(const ArimaOrder& order, const Arma& arma, std::vector<double> values,
                                        int horizon, Wanted wanted);

}  // namespace nonstat::inline model_detail
