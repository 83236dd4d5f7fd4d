#pragma once
#include <span>

namespace nonstat {

/// Fills the gaps along straight lines, with the nearest value at the ends, and with zero if there is no value.
void fill_linearly(std::span<double> values);

}  // namespace nonstat
