#pragma once
#include <span>

#include "forecast/windows.hpp"

namespace nonstat::forecast_detail {

/// What the date adds to each slot. Each is learnt from the other years or months alone.
struct DateEffects {
  Values smooth;  ///< The course of the year.
  Values sharp;   ///< Single days: a date, a day of the month, a day near Easter, the fourth Thursday of November.
};

/// `days` has the date of each slot, in days from 1970, and runs on past the values. The effects are for its slots from
/// `first` on. Values may have gaps, and are averaged by day. Without `yearly`, only the day of the month counts.
[[nodiscard]] DateEffects date_effects(std::span<const double> values, std::span<const int> days, std::size_t first,
                                       bool yearly);

}  // namespace nonstat::forecast_detail
