#pragma once
#include "io/time_column.hpp"

namespace nonstat::inline io_detail {

/// Whether the column holds dates in words or with separators, as opposed to labels or plain numbers.
[[nodiscard]] bool holds_written_times(const Texts& texts);

/// Settles from the whole column whether the day, the month or the year comes first, and the century of two-digit
/// years. Throws InputError if the column leaves the order open.
[[nodiscard]] TimeColumn read_written_times(const Texts& texts, const PanelOptions& options, Notices& assumptions);

/// Numbers such as 100301 or 31012020 as dates, if `--dates` asks for that, or if they are then more evenly spaced
/// than in the reading that they have `otherwise`, or if only so are they the dates that they are called.
[[nodiscard]] std::optional<TimeColumn> read_digit_dates(std::span<const double> numbers, const TimeColumn& otherwise,
                                                         bool called_dates, const PanelOptions& options,
                                                         Notices& assumptions);

}  // namespace nonstat::inline io_detail
