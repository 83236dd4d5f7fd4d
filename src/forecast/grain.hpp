#pragma once
#include <span>

namespace nonstat::forecast_detail {

/// The size of one count: the largest number of which the latest values are all multiples, but for one that may be off
/// by 0.1%. Zero if one is negative, or if there is no such number above a millionth of the largest.
[[nodiscard]] double grain_of(std::span<const double> values);

}  // namespace nonstat::forecast_detail
