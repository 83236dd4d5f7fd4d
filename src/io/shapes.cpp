#include "io/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/cells.hpp"
#include "io/layout.hpp"
#include "io/roles.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

Columns range_of(std::size_t first, std::size_t count) {
  Columns columns(count);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

/// A row for each cell of `across`. Its time is the column's suffix, after the row's cell of `year` if there is one.
Frame melt(const Frame& frame, const Columns& ids, std::optional<std::size_t> year, const Columns& across,
           const std::vector<std::string>& suffixes) {
  Frame melted{.rows = frame.rows * across.size(),
               .delimiter = frame.delimiter,
               .assumptions = frame.assumptions,
               .details = frame.details};
  const Labels labels(frame, ids);
  std::vector<std::uint32_t> id_codes;
  std::vector<std::uint32_t> time_codes;
  std::vector<std::uint32_t> value_codes;
  std::vector<double> numbers;
  Words times;
  Words values;
  const bool plain =
      std::ranges::all_of(across, [&](auto j) { return std::holds_alternative<Numbers>(frame.columns[j].cells); });
  for (std::size_t row = 0; row < frame.rows; ++row) {
    const std::string prefix = year ? frame.text(row, *year) : "";
    for (std::size_t k = 0; k < across.size(); ++k) {
      id_codes.push_back(labels.texts.codes[row]);
      time_codes.push_back(times.add(prefix + suffixes[k]));
      if (plain) numbers.push_back(std::get<Numbers>(frame.columns[across[k]].cells)[row]);
      if (!plain) value_codes.push_back(values.add(frame.text(row, across[k])));
      if (!frame.lines.empty()) melted.lines.add(frame.lines[row]);
    }
  }
  if (!ids.empty()) melted.columns.push_back(owned_column("unique_id", std::move(id_codes), *labels.texts.words));
  melted.columns.push_back(owned_column("ds", std::move(time_codes), std::move(times)));
  melted.columns.push_back(plain ? owned_column("y", std::move(numbers))
                                 : owned_column("y", std::move(value_codes), std::move(values)));
  melted.assumptions.push_back(
      fmt::format("read columns {} to {} as times across", frame.title(across.front()), frame.title(across.back())));
  return melted;
}

/// Whether the names from `first` on are the twelve months, by name or number, or the four quarters.
bool starts_cycle(const std::vector<std::string>& names, std::size_t first, int length) {
  for (int k = 1; k <= length; ++k) {
    if (first + k > names.size()) return false;
    const std::string name = to_lower(names[first + k - 1]);
    const bool fits = length == 4 ? name == fmt::format("q{}", k) || name == fmt::format("qtr{}", k)
                                  : month_number(name) == k || plain_number(name) == k;
    if (!fits) return false;
  }
  return true;
}

/// How many names at the end count up in ones after one prefix, as 1, 2, 3 or d_1, d_2, d_3 do.
std::size_t steps_across(const std::vector<std::string>& names) {
  const std::size_t digits = names.back().find_last_not_of("0123456789") + 1;
  const double last = plain_number(names.back().substr(digits)).value_or(0);
  std::size_t count = 0;
  for (auto name = names.rbegin(); name != names.rend(); ++name, ++count) {
    if (*name != fmt::format("{}{}", names.back().substr(0, digits), last - static_cast<double>(count))) break;
  }
  return count;
}

}  // namespace

std::optional<Frame> to_long_form(const Frame& frame, const PanelOptions& options) {
  if (!options.value.empty() || !options.regressors.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& column : frame.columns) names.push_back(column.name);
  const auto ids_among = [&](std::size_t count) {
    return options.id.empty() ? range_of(0, count) : find_columns(frame, options.id, "id");
  };
  for (std::size_t first = 1; first < names.size(); ++first) {
    const int length = starts_cycle(names, first, 12) ? 12 : starts_cycle(names, first, 4) ? 4 : 0;
    if (length == 0 || !could_be_year(plain_number(frame.text(0, first - 1)).value_or(0))) continue;
    std::vector<std::string> suffixes;
    for (int k = 1; k <= length; ++k) suffixes.push_back(fmt::format("{}{}", length == 4 ? "Q" : "M", k));
    return melt(frame, ids_among(first - 1), first - 1, range_of(first, length), suffixes);
  }
  if (!options.time.empty()) return std::nullopt;
  std::size_t count = times_across(names);
  const bool by_steps = count == 0;
  if (by_steps) count = steps_across(names);
  const std::size_t first = names.size() - count;
  const auto is_label = [&](std::size_t j) { return kind_of(frame.text(0, j)) == CellKind::text; };
  if (by_steps && (count < 5 || first == 0 || !std::ranges::all_of(range_of(0, first), is_label))) return std::nullopt;
  std::vector<std::string> suffixes(names.begin() + static_cast<std::ptrdiff_t>(first), names.end());
  for (std::size_t k = 0; by_steps && k < count; ++k) suffixes[k] = std::to_string(k + 1);
  return melt(frame, ids_among(first), std::nullopt, range_of(first, count), suffixes);
}

}  // namespace nonstat
