#pragma once
#include <string>
#include <vector>

#include "nonstat/command/command.hpp"

namespace nonstat::inline command_detail {

/// The times of --at, as text for `Calendar::time_of`: the column named by --time, or `ds`, or the first.
/// If the series are `dated`, it may be written in any way that their own column of times may.
[[nodiscard]] std::vector<std::string> wanted_times(Run& run, bool dated);

}  // namespace nonstat::inline command_detail
