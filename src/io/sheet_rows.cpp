#include "io/sheet_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/cells.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"
#include "series/time_text.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::uint32_t sheet_columns = 16'384;
constexpr std::uint32_t sheet_rows = 1 << 20;
constexpr double days_from_1900_to_1904 = 1462;

/// Takes the letters off a reference such as AB12, and gives their column, or 0.
std::uint32_t take_column(std::string_view& reference) {
  std::uint32_t column = 0;
  for (; !reference.empty() && is_letter(reference[0]) && column <= sheet_columns; reference.remove_prefix(1)) {
    column = 26 * column + static_cast<unsigned char>(to_lower(reference[0])) - 'a' + 1;
  }
  return column;
}

/// Without the blanks and line breaks around it.
std::string_view stripped(std::string_view text) {
  const auto is_space = [](char c) { return is_blank(c) || c == '\n' || c == '\r'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

SheetRows::SheetRows(Workbook& book, const Sheet& sheet, Hindsight known)
    : XmlPart(book.archive, sheet.part, "</row>"), book_(book), known_(std::move(known)) {}

bool SheetRows::next(Row& row) {
  if (line_ == row_ && !read_row()) return false;
  row.cells.clear();
  row.line = ++line_;
  if (line_ < row_) return true;  // Empty rows are not stored.
  for (const auto& [column, start, size] : cells_) {
    if (column > row.cells.size()) row.cells.resize(column);
    row.cells[column - 1] = std::string_view(texts_).substr(start, size);
  }
  if (!known_.merges.empty() && !cells_.empty()) repeat_merged(row);
  // Shared strings and absent cells are a second kind of compression.
  const std::size_t absent = row.cells.size() - std::min(cells_.size(), row.cells.size());
  book_.archive.spend(sizeof(std::string_view) * absent);
  return true;
}

Hindsight SheetRows::finish() {
  while (read_row()) {
  }
  Hindsight found{.merges = std::move(merges_)};
  std::ranges::sort(found.merges, {}, &Hindsight::Merge::top);
  for (const auto& [column, only_zeros] : only_zeros_) {
    if (only_zeros) found.uncalculated.push_back(column);
  }
  return found;
}

void SheetRows::open(const XmlTag& tag) {
  if (in_cell_) {
    if (tag.depth == 4) phonetic_ = tag.name == "rPh";
    if (tag.name == (type_ == Type::inline_text ? "t" : "v") && !phonetic_) return collect(value_);
    if (tag.name != "f") return;
    has_formula_ = true;
    collect(formula_ = "=");
  } else if (in_row_) {
    if (tag.depth != 3 || tag.name != "c") return;
    CellAttributes attributes;
    for (const char** each = tag.attributes; *each != nullptr; each += 2) attributes.set(each[0], each[1]);
    open_cell(attributes);
  } else if (tag.depth == 1) {
    in_data_ = tag.name == "sheetData";
  } else if (tag.depth == 2 && tag.name == "mergeCell") {
    note_merge(tag["ref"]);
  } else if (tag.depth == 2 && tag.name == "row" && in_data_) {
    open_row(tag["r"]);
    in_row_ = true;
  }
}

bool SheetRows::read_row() {
  const std::size_t size = plain_.read(ahead());
  if (size == 0) return parse();
  pass_over(size);
  open_row(plain_.attributes.reference);
  for (const auto& [attributes, formula, value] : plain_.cells) {
    open_cell(attributes);
    has_formula_ = formula.has_value();
    if (formula) (formula_ = "=") += *formula;
    value_ += value;
    close_cell();
  }
  return true;
}

void SheetRows::open_row(std::string_view number) {
  const std::uint32_t row = whole_number(number, row_ + 1);
  if (row <= row_ || row > sheet_rows) refuse_damaged(fmt::format("row {} is out of order", row));
  row_ = row;
  column_ = 0;
  cells_.clear();
  texts_.clear();
}

void SheetRows::close(int depth) {
  if (depth == 3 && in_cell_) close_cell();
  if (depth != 2 || !in_row_) return;
  in_row_ = false;
  pause();
}

void SheetRows::open_cell(CellAttributes attributes) {
  auto& [reference, type, style_number] = attributes;
  const std::uint32_t style = whole_number(style_number);
  const std::uint32_t named = take_column(reference);
  column_ = named > 0 ? named : column_ + 1;
  if (column_ > sheet_columns || cells_.size() == sheet_columns)
    refuse_damaged(fmt::format("row {} has a cell beyond the sheet", row_));
  type_ = type.empty() || type == "n" ? Type::number
          : type == "s"               ? Type::shared
          : type == "inlineStr"       ? Type::inline_text
          : type == "str"             ? Type::formula_text
          : type == "b"               ? Type::boolean
          : type == "d"               ? Type::date
                                      : Type::other;
  style_ = style < book_.styles.size() ? book_.styles[style] : Style::number;
  in_cell_ = true;
  has_formula_ = false;
  value_.clear();
}

void SheetRows::close_cell() {
  in_cell_ = false;
  const std::string_view text = stripped(has_formula_ && lacks_result() ? formula_ : cell_text());
  if (text.empty()) return;
  cells_.push_back({column_, static_cast<std::uint32_t>(texts_.size()), static_cast<std::uint32_t>(text.size())});
  check_element_size((texts_ += text).size());
}

/// A formula that was never calculated must pass neither for a missing value nor for zero.
bool SheetRows::lacks_result() {
  if (value_.empty()) return type_ != Type::formula_text && type_ != Type::inline_text;
  if (book_.wants_calculation) only_zeros_.try_emplace(column_, true).first->second &= value_ == "0";
  return std::ranges::binary_search(known_.uncalculated, column_);
}

std::string_view SheetRows::cell_text() {
  if (value_.empty()) return {};
  if (type_ == Type::boolean) return value_ == "0" || value_ == "false" ? "FALSE" : "TRUE";
  if (type_ == Type::shared) {
    const std::uint32_t index = whole_number(stripped(value_), UINT32_MAX);
    if (index >= book_.string_count()) refuse_damaged(fmt::format("row {} refers to a text that is absent", row_));
    book_.archive.spend(book_.string(index).size());
    return book_.string(index);
  }
  if (type_ == Type::date) {
    const auto time = scan_time(value_);
    if (const auto wall = time ? time->wall() : std::nullopt)
      return dated(without_drift(*wall), style_ == Style::clock && time->year <= 1904);
    if (const auto clock = scan_clock(value_)) return dated(without_drift(*clock), true);
  } else if (type_ != Type::number) {
    decode_escapes(value_);
  } else if (const auto serial = style_ == Style::number ? std::nullopt : plain_number(value_)) {
    if (style_ == Style::clock && *serial == 1) return "24:00:00";
    const bool clock_only = *serial >= 0 && *serial < 1 && (style_ == Style::clock || !book_.from_1904);
    const auto wall = serial_wall(*serial + (book_.from_1904 ? days_from_1900_to_1904 : 0));
    if (wall) return clock_only && *serial > 0.5 && clock_of(*wall) == 0 ? "24:00:00" : dated(*wall, clock_only);
  }
  return value_;
}

std::string_view SheetRows::dated(std::int64_t wall, bool clock_only) {
  value_.clear();
  Calendar::dates({.first = wall, .step = clock_only ? 1 : micros_per_day}).append_label(value_, 0);
  return std::string_view(value_).substr(clock_only ? value_.find('T') + 1 : 0);
}

void SheetRows::note_merge(std::string_view range) {
  std::string_view last = range.substr(range.find(':') + 1);
  const std::uint32_t column = take_column(range);
  take_column(last);
  const Hindsight::Merge merge{whole_number(range), whole_number(last), column};
  if (merge.bottom > merge.top && column > 0 && column <= sheet_columns) merges_.push_back(merge);
}

void SheetRows::repeat_merged(Row& row) {
  std::erase_if(merged_, [&](const auto& entry) { return entry.second.bottom < row_; });
  for (; next_merge_ < known_.merges.size() && known_.merges[next_merge_].top <= row_; ++next_merge_) {
    const auto& [top, bottom, column] = known_.merges[next_merge_];
    if (top != row_ || column > row.cells.size() || row.cells[column - 1].empty()) continue;
    merged_[column] = {bottom, std::string(row.cells[column - 1])};
    book_.archive.spend(row.cells[column - 1].size());
  }
  for (const auto& [column, merged] : merged_) {
    if (column > row.cells.size()) row.cells.resize(column);
    row.cells[column - 1] = merged.text;
    book_.archive.spend(merged.text.size());
  }
}

}  // namespace nonstat::inline io_detail
