#pragma once
#include <array>

#include "forecast/predictors/predictors.hpp"

namespace nonstat::forecast_detail {

/// What the rule is told of the series itself, beside the predictors, for one step.
struct Context {
  std::array<double, 56> values;  ///< In the units of the series.
  std::array<double, 20> sizes;   ///< Positive amounts in those units.
  std::array<double, 40> plain;   ///< Numbers without a unit, of the order of 1.
};

class ContextMaker {
 public:
  ContextMaker(const Prepared& series, const LinearErrors& wiener, const LinearErrors& arima);

  /// Steps must rise from call to call. `centre` is about the forecast.
  [[nodiscard]] Context next(int step, double centre);

 private:
  void describe_spread();
  void describe_pattern();

  const Prepared& series_;
  std::array<const LinearErrors*, 2> linear_;
  std::array<double, 2> psi_squares_{};  ///< Of the first `summed_` weights.
  int summed_ = 0;
  Values fixed_values_, fixed_sizes_, fixed_plain_;  ///< The entries that no step changes.
  Values adjusted_values_;                           ///< These get the step's season,
  Values adjusted_sizes_;                            ///< and these the slope of the scale.
  Values phase_spread_;                              ///< Of the adjusted values, for each phase of the next cycle.
};

}  // namespace nonstat::forecast_detail
