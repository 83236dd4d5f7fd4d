#pragma once
#include <span>
#include <vector>

#include "forecast/cycles.hpp"
#include "forecast/windows.hpp"

namespace nonstat::forecast_detail {

/// Columns of the regression that share one prior variance.
struct TermGroup {
  std::size_t part;  ///< Whose effect they add to.
  bool plain;        ///< It is the regressor itself, which needs less evidence.
  std::vector<Values> columns;
};

/// Where the steps lie in the day.
struct Clock {
  int steps_a_day = 0;  ///< 0 without dates, or with steps over a day; 1 for daily data.
  std::span<const int> days;
};

/// Whether the values present are of two kinds only.
[[nodiscard]] bool is_flag(std::span<const double> x);

/// The terms of one regressor, whose first `history` values are those of the past and not all equal. It has no gaps.
/// No term looks further ahead than a day, and where x ends that is taken as unset.
[[nodiscard]] std::vector<TermGroup> terms_of(const Values& x, std::size_t history, std::size_t total, std::size_t part,
                                              const Clock& clock);

}  // namespace nonstat::forecast_detail
