#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/plain_row.hpp"
#include "io/rows.hpp"
#include "io/workbook.hpp"

namespace nonstat::inline io_detail {

/// What changes the meaning of a sheet's cells, but is known only once the whole sheet has been read.
struct Hindsight {
  /// Cells that are merged down a column. Rows and columns count from 1.
  struct Merge {
    std::uint32_t top, bottom, column;
  };
  std::vector<Merge> merges;                ///< In the order of their tops.
  std::vector<std::uint32_t> uncalculated;  ///< The columns whose formulas all have the dummy result 0, in order.
};

/// The cells of a sheet as the text that a CSV would hold, with dates in ISO form, so that one set of rules finds the
/// layout of both. A formula without a result is its own text, from "=" on. A cell that is merged down a column is
/// repeated in each of its rows that holds anything else.
class SheetRows : public RowSource, XmlPart {
 public:
  SheetRows(Workbook& book, const Sheet& sheet, Hindsight known = {});

  bool next(Row& row) override;
  /// Reads what is left of the sheet.
  [[nodiscard]] Hindsight finish();

 private:
  enum class Type : std::uint8_t { number, shared, inline_text, formula_text, boolean, date, other };
  struct Cell {
    std::uint32_t column, start, size;  ///< Its text is in `texts_`.
  };
  struct Merged {
    std::uint32_t bottom;
    std::string text;
  };

  void open(const XmlTag& tag) override;
  void close(int depth) override;
  bool read_row();
  void open_row(std::string_view number);
  void open_cell(CellAttributes attributes);
  void close_cell();
  [[nodiscard]] bool lacks_result();
  [[nodiscard]] std::string_view cell_text();
  [[nodiscard]] std::string_view dated(std::int64_t wall, bool clock_only);
  void note_merge(std::string_view range);
  void repeat_merged(Row& row);

  Workbook& book_;
  Hindsight known_;
  std::size_t next_merge_ = 0;
  std::map<std::uint32_t, Merged> merged_;  ///< By column.
  std::vector<Hindsight::Merge> merges_;
  std::map<std::uint32_t, bool> only_zeros_;  ///< For each column with formulas.

  PlainRow plain_;
  bool in_data_ = false;
  bool in_row_ = false;
  bool in_cell_ = false;
  bool phonetic_ = false;
  std::uint32_t row_ = 0;   ///< The last that was parsed.
  std::uint32_t line_ = 0;  ///< The last that was handed out.
  std::vector<Cell> cells_;
  std::string texts_;

  std::uint32_t column_ = 0;
  Type type_ = Type::number;
  Style style_ = Style::number;
  bool has_formula_ = false;
  std::string value_;
  std::string formula_;
};

}  // namespace nonstat::inline io_detail
