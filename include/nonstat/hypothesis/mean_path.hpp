#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/hypothesis/unit_root.hpp"

namespace nonstat {

/// A likelihood-ratio test, with autoregressive noise, of one part of a mean's path.
struct PathTest {
  double statistic = 0;
  double p_value = 1;
};

struct PathBreak {
  Break kind;
  std::size_t slot;     ///< The last one before the change.
  double level_change;  ///< The jump.
  double slope_change;  ///< For each step.
  PathTest test;        ///< Its p-value allows for the search over dates, approximately.
};

/// The mean of a series with stationary noise: a constant or a line, with at most one break.
struct MeanPath {
  Trend trend = Trend::constant;
  double slope = 0;     ///< For each step, before any break.
  PathTest trend_test;  ///< Against the same path without the line.
  std::optional<PathBreak> change;
  std::vector<double> values;  ///< At every slot.
};

/// Chooses among six paths: a constant or a line; either with a shift in level; a line that bends; and one that shifts
/// and bends. Each is fitted by least squares, with an autoregression for what is left. A part must be significant at
/// about 0.5% to be kept, after allowing for a variance that changes. A break lies in the middle 90% of the series.
/// O(n). The answer means nothing for a series with a unit root. Throws InputError for a constant or under 15 values.
[[nodiscard]] MeanPath find_mean_path(std::span<const double> series);

}  // namespace nonstat
