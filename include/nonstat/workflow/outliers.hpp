#pragma once
#include <cstdint>
#include <vector>

#include "nonstat/model/fitted_model.hpp"
#include "nonstat/series/transform.hpp"

namespace nonstat {

enum class OutlierKind {
  spike,        ///< One value is off. It is replaced by what its neighbours imply.
  level_shift,  ///< All values from here on are off. The earlier ones are moved to the new level.
  undecided,    ///< The last value is off, which may be either. It is left as it is.
  recurring,    ///< One of several spikes at a regular spacing, which will come again. It is left as it is.
};

struct Outlier {
  std::int64_t slot;
  OutlierKind kind;
  double value;     ///< As observed.
  double expected;  ///< What it would have been without the spike or the shift.
  double score;     ///< The effect in standard errors.
};

struct Cleaned {
  std::vector<double> values;
  std::vector<Outlier> outliers;  ///< By slot.
};

/// Finds spikes and level shifts by their exact t statistics under a pilot ARIMA model on the given scale, the largest
/// first (after Chen and Liu 1993), against the noise level near each. One or two of the last values that are right
/// but for a power of ten are spikes. In a series that is mostly zeros, spikes are the data and nothing is changed.
[[nodiscard]] Cleaned clean_outliers(const History& history, std::span<const double> periods,
                                     const Transform& transform);

}  // namespace nonstat
