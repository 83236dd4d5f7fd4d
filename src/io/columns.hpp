#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/io/frame.hpp"

/// The columns of a frame as options name them and as messages show them.
namespace nonstat::inline io_detail {

using Columns = std::vector<std::size_t>;

[[nodiscard]] std::optional<std::size_t> find_column(const Frame& frame, std::string_view reference);

/// The columns that an option names. A name wins over a number, and one with commas need not be escaped.
[[nodiscard]] Columns find_columns(const Frame& frame, const std::vector<std::string>& references,
                                   std::string_view option);

/// The first few titles, with commas between.
[[nodiscard]] std::string titles(const Frame& frame, const Columns& columns);

/// The message for a cell that cannot be read. A formula without its result has a complaint of its own.
[[nodiscard]] std::string cell_refusal(const Frame& frame, std::size_t row, std::size_t column,
                                       const std::string& shown, std::string_view complaint);

/// The column's name, or "column3".
[[nodiscard]] std::string name_of(const Frame& frame, std::size_t column);

/// Adds " (2)", " (3)", ... to each name that repeats an earlier one. Says whether there was any.
bool make_distinct(const std::vector<std::string*>& names);

/// A label for each row from the cells of some columns, joined by `joint`.
struct Labels {
  /// Shown as a slash, which cells may hold too.
  static constexpr char joint = '\x1f';

  Labels(const Frame& frame, const Columns& columns);

  Texts texts;
  std::shared_ptr<const void> storage;
};

}  // namespace nonstat::inline io_detail
