#pragma once
#include <span>
#include <vector>

#include "nonstat/series/series.hpp"

namespace nonstat {

/// Periods up to this are modelled by seasonal ARIMA terms, and longer or fractional ones by a seasonal profile.
inline constexpr int longest_arima_period = 24;
/// A whole period up to this may still be differenced, where it is the only one or as a member of a combination.
inline constexpr int longest_differenced_period = 400;

/// The seasonal periods of a series, shortest first.
///
/// With dates, the calendar's first period counts if it is short (12 months, 7 days, 24 hours), and a longer one if
/// the periodogram stands out from its surroundings at its harmonics. Without dates every period is tried that way.
[[nodiscard]] std::vector<double> find_periods(const Series& series);

/// The same, and with dates also one cycle off the calendar, if it stands out in the latest values.
[[nodiscard]] std::vector<double> find_all_periods(const Series& series);

/// The period for seasonal ARIMA terms: the first that is whole and at most `longest`, else 1.
[[nodiscard]] int arima_period(std::span<const double> periods, int longest = longest_arima_period);

/// The periods that seasonal ARIMA terms of `period` do not cover.
[[nodiscard]] std::vector<double> periods_beyond(std::vector<double> periods, int period);

}  // namespace nonstat
