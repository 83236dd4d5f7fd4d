#include "io/columns.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "io/column_names.hpp"

namespace nonstat::inline io_detail {

std::optional<std::size_t> find_column(const Frame& frame, std::string_view reference) {
  return ColumnNames::of(frame.columns).find(reference);
}

std::string titles(const Frame& frame, const Columns& columns) {
  constexpr std::size_t most_shown = 12;
  std::string text;
  for (std::size_t k = 0; k < std::min(columns.size(), most_shown); ++k)
    text += (k > 0 ? ", " : "") + frame.title(columns[k]);
  return columns.size() > most_shown ? fmt::format("{} and {} more", text, columns.size() - most_shown) : text;
}

Columns find_columns(const Frame& frame, const std::vector<std::string>& references, std::string_view option) {
  return references.empty() ? Columns() : ColumnNames::of(frame.columns).require(references, option);
}

std::string cell_refusal(const Frame& frame, std::size_t row, std::size_t column, const std::string& shown,
                         std::string_view complaint) {
  if (frame.text(row, column).starts_with('='))
    complaint = "is a formula that was never calculated; open the file in a spreadsheet, recalculate it and save it";
  return fmt::format("{}, column {}: {} {}", frame.place(row), frame.title(column), shown, complaint);
}

std::string name_of(const Frame& frame, std::size_t column) {
  return frame.columns[column].name.empty() ? fmt::format("column{}", column + 1) : frame.columns[column].name;
}

bool make_distinct(const std::vector<std::string*>& names) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string* name : names) uses[*name];
  if (uses.size() == names.size()) return false;
  for (std::string* name : names) {
    std::size_t& count = uses[*name];
    if (++count == 1) continue;
    while (!uses.try_emplace(fmt::format("{} ({})", *name, count), 1).second) ++count;
    *name += fmt::format(" ({})", count);
  }
  return true;
}

Labels::Labels(const Frame& frame, const Columns& columns) {
  if (const auto* own = columns.size() == 1 ? std::get_if<Texts>(&frame.columns[columns[0]].cells) : nullptr) {
    texts = *own;
    return;
  }
  Words words;
  std::vector<std::uint32_t> codes(frame.rows);
  for (std::size_t row = 0; row < frame.rows; ++row) {
    std::string label;
    for (const std::size_t j : columns) {
      if (j != columns[0]) label += joint;
      label += frame.text(row, j);
    }
    codes[row] = words.add(label);
  }
  auto column = owned_column("", std::move(codes), std::move(words));
  texts = std::get<Texts>(column.cells);
  storage = std::move(column.storage);
}

}  // namespace nonstat::inline io_detail
