#pragma once
#include "io/number_column.hpp"
#include "io/time_column.hpp"

/// Times written as plain numbers: steps, years, decimal years, 20200131, serial dates and Unix times.
namespace nonstat::inline io_detail {

/// Whether the numbers can hardly be anything but YYYYMM, YYYYMMDD or the like.
[[nodiscard]] bool holds_compact_dates(const NumberColumn& column);

[[nodiscard]] TimeColumn read_numbered_times(const Frame& frame, const NumberColumn& column, Notices& assumptions);

}  // namespace nonstat::inline io_detail
