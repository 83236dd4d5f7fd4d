#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"

namespace nonstat {

struct BacktestOptions {
  FitOptions fit;
  ForecastOptions forecast;                   ///< Unset, the horizon is the usual one, or a quarter of the series.
  std::optional<int> origins = std::nullopt;  ///< Unset: up to 10, as far as half of the series is left to fit.
  std::optional<int> step = std::nullopt;     ///< Between origins. Unset: half the horizon.
};

/// Forecasts from one cutoff.
struct Origin {
  std::int64_t cutoff;  ///< The last slot that the fit saw.
  std::vector<double> actual;
  Outlook forecast;  ///< Empty if the fit failed.
  Outlook baseline;  ///< Seasonal naive.
  double scale;      ///< The mean absolute seasonal difference up to the cutoff.
  std::string failure;
};

/// Means over the steps that have a value, at the origins that did not fail. NaN where there are none.
struct Scores {
  double mase;
  double smape;  ///< From 0 to 200.
  double rmse;
  std::vector<double> coverage;  ///< A share for each level.
  double msis;                   ///< The scaled interval score of the highest level (Gneiting and Raftery 2007).
};

struct Backtest {
  std::vector<Origin> origins;  ///< The earliest first.
  std::size_t failures = 0;
  Scores scores;
  Scores baseline_scores;
};

/// Forecasts from rolling origins. Every choice, the periods too, is made anew from the values up to each cutoff.
/// Regressors are taken as known ahead. Throws InputError if the series is too short for the origins asked for.
[[nodiscard]] Backtest backtest(const Series& series, const BacktestOptions& options = {});

}  // namespace nonstat
