#pragma once
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "nonstat/series/calendar.hpp"

namespace nonstat {

/// Marks a gap, wherever values are held.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// Things the user should know that are not errors, each a sentence.
using Notices = std::vector<std::string>;

/// A named column beside a series, on the same slots. It runs past the series where future values are known.
struct Regressor {
  std::string name;
  std::vector<double> values;
};

struct Series {
  std::string id;
  /// One for each slot of the calendar, `missing` in a gap. The first and the last are present, if any is.
  std::vector<double> values;
  Calendar calendar;
  std::vector<Regressor> regressors;
  /// For messages: the line of the file that each slot came from, 0 for an absent row. Empty without a file.
  std::vector<std::uint32_t> lines;
  /// Why this series of a panel could not be read, or empty. The other series are not affected.
  std::string problem;
  bool timed = true;  ///< False for a bare column, whose calendar only counts its rows.
};

struct Panel {
  std::vector<Series> series;  ///< In the order of their first rows.
  Notices notices;             ///< What was skipped or assumed in reading.
  Notices reading;             ///< The same in full, with the layout and the roles of the columns.
  bool has_ids = false;        ///< If not, a series is named after its column.
};

}  // namespace nonstat
