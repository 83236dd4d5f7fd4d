#include "io/columns.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {

std::optional<std::size_t> find_column(const Frame& frame, std::string_view reference) {
  const auto& columns = frame.columns;
  const auto exact = [&](const auto& column) { return column.name == reference; };
  if (std::ranges::count_if(columns, exact) > 1) {
    throw InputError(fmt::format("several columns are called {}; give the number of one", quote(reference)));
  }
  auto found = std::ranges::find_if(columns, exact);
  if (found == columns.end()) {
    found =
        std::ranges::find_if(columns, [&](const auto& column) { return equal_in_any_case(column.name, reference); });
  }
  if (found != columns.end()) return found - columns.begin();
  const double number = plain_number(reference).value_or(0);
  if (number < 1 || number > static_cast<double>(columns.size()) || number != std::floor(number)) return std::nullopt;
  return static_cast<std::size_t>(number) - 1;
}

std::string titles(const Frame& frame, const Columns& columns) {
  constexpr std::size_t most_shown = 12;
  std::string text;
  for (std::size_t k = 0; k < std::min(columns.size(), most_shown); ++k)
    text += (k > 0 ? ", " : "") + frame.title(columns[k]);
  return columns.size() > most_shown ? fmt::format("{} and {} more", text, columns.size() - most_shown) : text;
}

Columns find_columns(const Frame& frame, const std::vector<std::string>& references, std::string_view option) {
  for (const std::string_view comma : {",", ", "}) {
    std::string whole;
    for (const auto& reference : references) (whole += whole.empty() ? "" : comma) += reference;
    if (const auto column = references.size() > 1 ? find_column(frame, whole) : std::nullopt) return {*column};
  }
  Columns columns;
  for (const auto& reference : references) {
    const auto column = find_column(frame, reference);
    if (!column) {
      Columns all(frame.columns.size());
      std::iota(all.begin(), all.end(), 0);
      const std::string asked = option.empty() ? "" : fmt::format(" for --{}", option);
      throw InputError(
          fmt::format("there is no column {}{}; the columns are {}", quote(reference), asked, titles(frame, all)));
    }
    columns.push_back(*column);
  }
  return columns;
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
    for (const std::size_t j : columns) (label += j == columns[0] ? "" : "/") += frame.text(row, j);
    codes[row] = words.add(label);
  }
  auto column = owned_column("", std::move(codes), std::move(words));
  texts = std::get<Texts>(column.cells);
  storage = std::move(column.storage);
}

}  // namespace nonstat
