#pragma once
#include "forecast/cleaning.hpp"
#include "forecast/prepared.hpp"

namespace nonstat::forecast_detail {

struct Observed {
  const Values& values;
  const Values& present;
  const Values& scaled;
  const Values& sharp;  ///< The effects of dates, which were taken from `scaled` before the cleaning.
  Scale scale;
  int lag;  ///< Of the main cycle.
};

/// What the user should be told of the cleaning: clear spikes, up to three steps, and large effects of dates. In a
/// series that is mostly zeros, spikes are the data, and none is listed.
[[nodiscard]] std::vector<OddValue> odd_values(const Observed& observed, const Cleaning& cleaning);

/// The right value, if a spike is ten, a hundred or a thousand times what was expected, or that part of it, in a series
/// so steady that this is no chance. Else NaN.
[[nodiscard]] double with_decimal_point_moved(double value, const OddValue& odd, const Scale& scale,
                                              const Cleaning& cleaning);

}  // namespace nonstat::forecast_detail
