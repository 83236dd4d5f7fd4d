#pragma once
#include <memory>

#include "model/arima/likelihood.hpp"
#include "model/fitting/maximise.hpp"
#include "nonstat/model/arima.hpp"

namespace nonstat::inline model_detail {

/// Throws UsageError for orders that are negative, beyond the limits, or seasonal without a period.
void check_order(const ArimaOrder& order);

enum class StandardErrors {
  from_hessian,
  regression_only,  ///< From the optimum's own curvature, at no further cost. Forecasts need no others.
};

/// The model at an optimum of the exact likelihood, in the user's units.
[[nodiscard]] std::shared_ptr<const ArimaModel> model_at(const Likelihood& likelihood, const Optimum& optimum,
                                                         StandardErrors errors);

}  // namespace nonstat::inline model_detail
