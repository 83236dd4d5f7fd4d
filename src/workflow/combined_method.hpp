#pragma once
#include <memory>
#include <span>

#include "nonstat/forecast/limits.hpp"
#include "nonstat/workflow/forecast.hpp"

/// The steps of the default forecast, from a forecaster's history to a distribution.
namespace nonstat::inline workflow_detail {

/// Throws InputError, with its position, for a value that the settings' transform or a model file cannot take.
void check_rows(const Series& rows, const CombinedSettings& settings);

/// Finds all that the default forecast takes from the history alone: the periods, the closed times and the ceiling. It
/// first drops the values that are too old to matter.
void survey_history(Forecaster& forecaster);

struct CombinedOutcome {
  std::unique_ptr<const Distribution> distribution;  ///< Of the open steps.
  Composition composition;
};

/// `open` is the forecaster as `while_open` gives it. Throws InputError, with the step, if a regressor is not known
/// for the whole horizon.
[[nodiscard]] CombinedOutcome run_combined(const Forecaster& forecaster, const Forecaster& open, int horizon,
                                           const Limits& limits, bool bootstrap);

}  // namespace nonstat::inline workflow_detail
