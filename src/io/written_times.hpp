#pragma once
#include "io/time_column.hpp"

namespace nonstat {

/// Whether the column holds dates in words or with separators, as opposed to labels or plain numbers.
[[nodiscard]] bool holds_written_times(const Texts& texts);

/// Settles from the whole column whether the day or the month comes first, and the century of two-digit years.
/// Throws InputError if the column leaves the order open.
[[nodiscard]] TimeColumn read_written_times(const Texts& texts, const PanelOptions& options, Notices& assumptions);

}  // namespace nonstat
