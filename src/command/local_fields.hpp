#pragma once
#include "nonstat/io/document.hpp"
#include "nonstat/model/local.hpp"

namespace nonstat {

/// curve, u, ds, estimate, lo_95, hi_95: each curve that varies, at `points` times.
[[nodiscard]] Table curve_table(const LocalModel& model, const Calendar& calendar, int points);

/// u, ds, frequency, density: the spectrum of the differenced series as it changes.
[[nodiscard]] Table local_spectrum_table(const LocalModel& model, const Calendar& calendar);

}  // namespace nonstat
