#pragma once
#include <array>
#include <span>
#include <vector>

#include "forecast/prepared.hpp"
#include "forecast/records.hpp"

/// The predictors. Each function enters a fixed number of them in a fixed order, which the rule was trained on, and
/// skips those that do not apply.
namespace nonstat::forecast_detail {

void add_levels(const Prepared& series, Records& records);
void add_same_phase(const Prepared& series, Records& records, bool used);
void add_trends(const Prepared& series, Records& records, bool used);
void add_changes(const Prepared& series, Records& records, bool used);
void add_analogues(const Prepared& series, Records& records, bool used);
void add_regressions(const Prepared& series, Records& records, bool used);

/// What a linear model says of its own errors, on the scale of its view. Empty if it was not fitted.
struct LinearErrors {
  Values residuals;  ///< Of the latest values.
  Values psi;        ///< The weight of a shock 0, 1, 2, ... steps on, as far as the horizon.
  double deviation = 0;
};

/// Gives the errors of the autoregression of the fully adjusted series.
LinearErrors add_wiener(const Prepared& series, Records& records, bool used);
/// Gives the errors of the ARIMA model of the fully adjusted series.
LinearErrors add_arima(const Prepared& series, Records& records, bool used);

/// Enters a linear model from its forecast and its errors. Its forecast from one origin earlier is the same less the
/// last shock's part, so it is replayed backwards. `errors.residuals` reach back to the earliest origin.
void enter_linear(std::string_view name, const View& view, std::span<const double> forecast, const LinearErrors& errors,
                  Records& records);

/// The rates of exponential smoothing that `levels_at` runs.
inline constexpr std::array level_rates{1.0, 0.5, 0.2, 0.06, 0.015, 0.002};
inline constexpr std::size_t cycle_mean = level_rates.size();
/// The smoothed level at each rate, and then the mean of the last cycle.
using Levels = std::array<double, level_rates.size() + 1>;

/// The levels after each number of values in `origins`, which rise from 1 at least. Each starts as a running mean.
[[nodiscard]] std::vector<Levels> levels_at(std::span<const double> x, std::span<const int> origins, int lag);

}  // namespace nonstat::forecast_detail
