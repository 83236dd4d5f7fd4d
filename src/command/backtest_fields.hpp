#pragma once
#include <span>

#include "nonstat/io/document.hpp"
#include "nonstat/workflow/backtest.hpp"

namespace nonstat::inline command_detail {

/// method, mase, smape, rmse, coverage_80, ..., msis, origins, failures: a row for the model and one for the baseline.
[[nodiscard]] Table score_table(const Backtest& backtest, std::span<const double> levels);

/// cutoff, step, ds, y, forecast, lo_80, hi_80, ..., seasonal_naive. An origin that failed has empty forecasts.
[[nodiscard]] Table origin_table(const Backtest& backtest, const Calendar& calendar);

}  // namespace nonstat::inline command_detail
