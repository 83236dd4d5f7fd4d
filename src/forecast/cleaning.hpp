#pragma once
#include <span>

#include "forecast/cycles.hpp"
#include "forecast/windows.hpp"

namespace nonstat::forecast_detail {

/// Fills each gap from the cycle before it, moved to meet the values on both sides, or else along a line.
void fill_from_cycles(std::span<double> x, const Cycles& cycles);

struct Cleaning {
  Values clean;     ///< Without spikes, and without episodes that have ended.
  Values tempered;  ///< With those cut down to a few standard deviations.
  Values expected;  ///< What the neighbours and the season imply.
  Values level;     ///< The running median of the values less their season.
  Values noise;     ///< The standard deviation around what is expected.
};

/// Sets values aside by degrees, as they stand further from running medians, so that no small change in the data makes
/// a large one in the result. Three odd values at the end are a new level, and are kept. O(n).
[[nodiscard]] Cleaning clean(std::span<const double> x, const Cycles& cycles);

}  // namespace nonstat::forecast_detail
