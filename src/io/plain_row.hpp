#pragma once
#include <optional>
#include <string_view>
#include <vector>

namespace nonstat::inline io_detail {

/// The attributes r, t and s of a row or a cell, as written.
struct CellAttributes {
  std::string_view reference, type, style;

  void set(std::string_view name, std::string_view value) {
    if (name == "r") reference = value;
    if (name == "t") type = value;
    if (name == "s") style = value;
  }
};

/// A row of a sheet in the form that spreadsheets write for numbers, dates and shared strings: ASCII, with no prefix,
/// entity or comment. Expat takes twice as long over such a row as all the rest of reading does, so it is spared them.
/// Every other row, and all that is not a row, is left to Expat.
struct PlainRow {
  struct Cell {
    CellAttributes attributes;
    std::optional<std::string_view> formula;
    std::string_view value;
  };

  /// The length of the row at the start of `text`, or 0 if there is no such row, whole.
  std::size_t read(std::string_view text);

  CellAttributes attributes;
  std::vector<Cell> cells;
};

}  // namespace nonstat::inline io_detail
