#pragma once
#include "nonstat/workflow/forecaster.hpp"

/// Changes to a forecaster's history. None touches a parameter.
namespace nonstat {

struct UpdateOptions {
  bool skip_old_rows = false;  ///< Pass over rows that the forecaster has seen, where they would be refused.
};

/// Appends new rows. The default forecast is then that of a fresh fit; a model keeps its parameters. Rows with
/// regressors and no value give the regressors of the future.
/// Throws InputError unless the rows are on the forecaster's calendar and begin in its next slot.
[[nodiscard]] Forecaster update(Forecaster forecaster, const Series& rows, const UpdateOptions& options = {});

/// Drops the oldest values, as far as the models have forgotten them to rounding.
void forget_the_distant_past(Forecaster& forecaster);

}  // namespace nonstat
