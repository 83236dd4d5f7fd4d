#pragma once
#include <vector>

#include "nonstat/model/arma.hpp"

namespace nonstat {

enum class Wanted { residuals, means, variances };

/// For unit innovation variance.
struct Extrapolation {
  std::vector<double> residuals;  ///< One for each value, scaled to one variance; NaN in gaps and the start-up.
  std::vector<double> mean;       ///< One for each step.
  std::vector<double> variance;
};

/// Filters a zero-mean ARIMA series with known coefficients, and continues it. Exact for a finite past.
/// Throws InputError where the values do not determine a step, as when one season is never seen.
[[nodiscard]] Extrapolation extrapolate(const ArimaOrder& order, const Arma& arma, std::vector<double> values,
                                        int horizon, Wanted wanted);

}  // namespace nonstat
