#pragma once
#include <vector>

#include "nonstat/workflow/findings.hpp"
#include "nonstat/workflow/forecaster.hpp"

/// Keeps the model of an analysis from contradicting its findings on the level. The findings' tests have a known size,
/// while the rule that chooses differences for forecasts takes one whenever in doubt; so the model gives way.
namespace nonstat::inline workflow_detail {

/// The line and the break among the findings as calendar terms.
[[nodiscard]] std::vector<Regressor> path_terms(const Diagnosis& diagnosis);

/// Whether the findings rule out a model with so many differences.
[[nodiscard]] bool contradicts(const Diagnosis& diagnosis, int ordinary, int seasonal);

/// Chooses a selected ARIMA model anew if need be: with a difference if the level wanders; without one, and with the
/// `path_terms`, if it returns to its path. A model with regressors stays as it is, since
/// the findings are of the series itself.
void bring_into_accord(Forecaster& fitted, const Diagnosis& diagnosis, bool keep_scale);

}  // namespace nonstat::inline workflow_detail
