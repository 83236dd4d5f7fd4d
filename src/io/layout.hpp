#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/rows.hpp"

namespace nonstat::inline io_detail {

/// A row that owns its cells.
struct HeldRow {
  explicit HeldRow(const Row& row) : cells(row.cells.begin(), row.cells.end()), starts(row.starts), line(row.line) {}
  [[nodiscard]] Row view() const { return {{cells.begin(), cells.end()}, starts, line}; }
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : "";
  }

  std::vector<std::string> cells;
  std::vector<std::uint32_t> starts;
  std::uint32_t line;
};

/// Where the table lies among the first rows of a file.
struct Layout {
  std::optional<std::size_t> header;
  std::size_t first_data = 0;
  std::vector<std::string> names;  ///< One for each column, empty where it has none.
  std::vector<bool> plain;         ///< For each column: it holds plain numbers, so far.
  /// The column that tells data from notes: the first with times, or else with numbers. Unset if there is none.
  std::optional<std::size_t> anchor;
  enum class Anchor { times, years, numbers } anchor_holds = Anchor::numbers;

  /// Whether a cell is of the anchor's kind, and not just like data.
  [[nodiscard]] bool fits_anchor(std::string_view cell) const;
};

[[nodiscard]] bool is_comment(std::string_view first_cell);
/// Whether a header begins with a name such as # or "% change", and so is no comment.
[[nodiscard]] bool starts_with_sign_as_name(const HeldRow& row, std::size_t width);
/// Whether a row is two or more names and nothing else.
[[nodiscard]] bool could_be_header(const Row& row);
[[nodiscard]] Layout find_layout(std::span<const HeldRow> rows, const ReadOptions& options, char delimiter);

/// The names at the end of a header that are times and run one way, as in a table with a series in each row.
/// A few others, such as a total, may follow them.
[[nodiscard]] std::span<const std::string> times_across(std::span<const std::string> names);

}  // namespace nonstat::inline io_detail
