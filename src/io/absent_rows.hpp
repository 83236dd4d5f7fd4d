#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "io/grid.hpp"
#include "io/number_column.hpp"

/// What it means that a time has no row: nothing was sold, or a sum is incomplete.
namespace nonstat::inline io_detail {

/// Whether the column holds whole numbers that come close to 0 and never are 0.
[[nodiscard]] bool omits_zeros(const NumberColumn& column);

/// Whether most values of these rows are small, and repeat as counts do. No rows stands for all `count` of them.
[[nodiscard]] bool are_small_counts(const NumberColumn& column, std::span<const std::uint32_t> rows, std::size_t count);

/// Whether the rows are single sales: at irregular times, and none of them 0.
[[nodiscard]] bool are_events(const NumberColumn& column, std::span<const std::uint32_t> rows, const TimeColumn& times);

/// Whether ascending times are very few, or skip often. If neither, their end is the end of the record.
[[nodiscard]] bool are_intermittent(std::span<const std::int64_t> times);

/// The distinct times at which the column has a value, in any series, ascending. One that lies far off is left out.
[[nodiscard]] std::vector<std::int64_t> times_with_values(const NumberColumn& column, const TimeColumn& times,
                                                          std::size_t rows);

struct PartialEnds {
  bool first = false;
  bool last = false;
};

/// Whether the ascending ticks are known to cover only a part of their first and their last step of `steps`: by their
/// own grid, or by covering much less of it than of any other step. `sparse` says that a time may well lack a row.
[[nodiscard]] PartialEnds partial_ends(std::span<const std::int64_t> ticks, const Grid& steps, const TimeColumn& times,
                                       bool sparse);

}  // namespace nonstat::inline io_detail
