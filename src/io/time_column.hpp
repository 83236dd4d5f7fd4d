#pragma once
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nonstat/io/panel.hpp"
#include "numeric/rounding.hpp"
#include "series/time_text.hpp"

namespace nonstat::inline io_detail {

/// The time of each row as a whole number of ticks: microseconds on the wall clock for dates, else 1/scale of a unit.
/// Text is parsed once for each distinct word, so the tables below are indexed by its code.
struct TimeColumn {
  static constexpr std::int64_t absent = Instants::none;
  static constexpr std::int64_t unreadable = absent + 1;
  static constexpr std::int32_t no_offset = std::numeric_limits<std::int32_t>::min();

  bool dated = false;
  bool years = false;  ///< Numbers that are decimal years.
  double scale = 1;
  Precision precision = Precision::day;  ///< The finest that was written.
  std::string zone;

  std::span<const std::uint32_t> codes;  ///< Empty if the tables are indexed by row.
  std::vector<std::int64_t> ticks;
  std::span<const double> numbers;    ///< In place of `ticks`, for a column of numbers.
  std::vector<std::int32_t> offsets;  ///< Empty if there are none.
  std::vector<Precision> precisions;  ///< Empty if all are the same.

  [[nodiscard]] std::size_t index(std::size_t row) const { return codes.empty() ? row : codes[row]; }
  /// With neither ticks nor numbers, the rows count from 1.
  [[nodiscard]] std::int64_t operator[](std::size_t row) const {
    if (!ticks.empty()) return ticks[index(row)];
    return numbers.empty() ? static_cast<std::int64_t>(row) + 1 : tick_of(numbers[row]);
  }
  [[nodiscard]] std::int64_t tick_of(double number) const {
    if (!(std::abs(number * scale) < 1e18)) return std::isnan(number) ? absent : unreadable;
    return nearest_integer(number * scale);
  }
};

/// Reads the times from one column or joins several. With none, the rows are steps.
[[nodiscard]] TimeColumn read_times(const Frame& frame, std::span<const std::size_t> columns,
                                    const PanelOptions& options, Notices& assumptions);

/// The offsets of a named zone between two Unix times and for a century beyond, as far as the system knows them.
[[nodiscard]] std::vector<OffsetChange> zone_offsets(const std::string& zone, std::int64_t first, std::int64_t last);
/// Moves the dates that have offsets to the wall clock of `times.zone`. The others are taken to be on it.
void move_to_zone(TimeColumn& times);

}  // namespace nonstat::inline io_detail
