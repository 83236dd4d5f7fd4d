#pragma once
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "nonstat/series/calendar.hpp"
#include "nonstat/series/notice.hpp"

namespace nonstat {

/// Marks a gap, wherever values are held.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// A column that follows from the time alone, such as a line, a step or a holiday: its value in any slot.
using CalendarTerm = std::function<double(std::int64_t slot)>;

/// A named column beside a series, on the same slots.
struct Regressor {
  std::string name;
  std::vector<double> values;  ///< They run past the series where future values are known.
  /// If set, it stands for `values` over any stretch of time, so a fit need not know the horizon.
  CalendarTerm term = nullptr;

  /// The value at `index` of a column that starts in slot `first`; `missing` past the end.
  [[nodiscard]] double at(std::size_t index, std::int64_t first = 0) const {
    if (term) return term(first + static_cast<std::int64_t>(index));
    return index < values.size() ? values[index] : missing;
  }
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
  /// Its cell in each of Panel::key_names. `id` is these joined by "/", then its column's name if there are several.
  std::vector<std::string> keys;
};

struct Panel {
  std::vector<Series> series;          ///< In the order of their first rows.
  Notices notices;                     ///< What was skipped or assumed in reading.
  Notices reading;                     ///< The same in full, with the layout and the roles of the columns.
  bool has_ids = false;                ///< If not, a series is named after its column.
  std::vector<std::string> key_names;  ///< The id columns, in the order given.
};

}  // namespace nonstat
