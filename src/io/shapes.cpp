#include "io/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/cells.hpp"
#include "io/columns.hpp"
#include "io/layout.hpp"
#include "series/ascii.hpp"
#include "series/time_text.hpp"

namespace nonstat::inline io_detail {
namespace {

Columns range_of(std::size_t first, std::size_t count) {
  Columns columns(count);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

/// A row for each cell of `across`. Its time is the column's suffix, after the row's cell of `part` if there is one.
Frame melt(const Frame& frame, const Columns& ids, std::optional<std::size_t> part, const Columns& across,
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
    const std::string prefix = part ? frame.text(row, *part) : "";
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
  melted.assumptions.emplace_back("times_across", fmt::format("read columns {} to {} as times across",
                                                              frame.title(across.front()), frame.title(across.back())));
  if (const std::size_t rest = frame.columns.size() - across.back() - 1; rest > 0) {
    melted.assumptions.emplace_back("unused_columns",
                                    fmt::format("did not use {}", titles(frame, range_of(across.back() + 1, rest))));
  }
  return melted;
}

/// Whether the names from `first` on are the twelve months, by name or number, or the four quarters.
bool starts_cycle(const std::vector<std::string>& names, std::size_t first, int length) {
  for (int k = 1; k <= length; ++k) {
    if (first + k > names.size()) return false;
    const std::string name = to_lower(names[first + k - 1]);
    const bool fits = length == 4 ? name == fmt::format("q{}", k) || name == fmt::format("qtr{}", k)
                                  : month_or_season(name) == k || plain_number(name) == k;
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

bool is_year(const Frame& frame, std::size_t row, std::size_t column) {
  return could_be_year(plain_number(frame.text(row, column)).value_or(0));
}

/// Without a header: one year after another, up or down, each with twelve numbers and perhaps their sum or mean.
bool is_bare_calendar(const Frame& frame) {
  const auto* years = std::get_if<Numbers>(&frame.columns[0].cells);
  if ((frame.columns.size() != 13 && frame.columns.size() != 14) || !years || !is_year(frame, 0, 0)) return false;
  const double step = frame.rows > 1 && (*years)[1] < (*years)[0] ? -1 : 1;
  if (std::ranges::adjacent_find(*years, [&](double a, double b) { return b != a + step; }) != years->end())
    return false;
  if (frame.columns.size() == 13) return true;
  const auto number = [&](std::size_t j) { return plain_number_or_nan(frame.text(frame.rows / 2, j)); };
  double sum = 0;
  double size = 0;
  for (const std::size_t j : range_of(1, 12))
    std::tie(sum, size) = std::pair(sum + number(j), size + std::abs(number(j)));
  constexpr double rounding = 0.02;
  return std::min(std::abs(number(13) - sum), std::abs(12 * number(13) - sum)) <= rounding * size;
}

/// Whether the rows are the twelve months or the four quarters.
bool has_cycle_down(const Frame& frame) {
  std::vector<std::string> labels;
  for (std::size_t row = 0; row < frame.rows && row < 13; ++row) labels.push_back(frame.text(row, 0));
  return (frame.rows == 12 || frame.rows == 4) && starts_cycle(labels, 0, static_cast<int>(frame.rows));
}

/// The first `count` columns, less a counter of rows that the others make needless.
Columns leading_ids(const Frame& frame, std::size_t count) {
  const auto* first = std::get_if<Numbers>(&frame.columns[0].cells);
  const std::string& name = frame.columns[0].name;
  if (count < 2 || !first || !counts_rows(name.empty() ? "row" : name, *first)) return range_of(0, count);
  const Columns others = range_of(1, count - 1);
  return Labels(frame, others).texts.words->size() == frame.rows ? others : range_of(0, count);
}

std::vector<std::string> numbered(std::string_view prefix, std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t k = 1; k <= count; ++k) names.push_back(fmt::format("{}{}", prefix, k));
  return names;
}

}  // namespace

std::optional<Frame> to_long_form(const Frame& frame, const PanelOptions& options) {
  if (!options.value.empty() || !options.regressors.empty()) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(frame.columns.size());
  for (const auto& column : frame.columns) names.push_back(column.name);
  const bool bare = std::ranges::all_of(names, &std::string::empty);
  const auto ids_among = [&](std::size_t count) {
    return options.id.empty() ? leading_ids(frame, count) : find_columns(frame, options.id, "id");
  };
  for (std::size_t first = 1; first < names.size(); ++first) {
    const int length = starts_cycle(names, first, 12) ? 12 : starts_cycle(names, first, 4) ? 4 : 0;
    if (length == 0 || !is_year(frame, 0, first - 1)) continue;
    return melt(frame, ids_among(first - 1), first - 1, range_of(first, length),
                numbered(length == 4 ? " Q" : " M", length));
  }
  if (!options.time.empty()) return std::nullopt;
  if (bare && is_bare_calendar(frame)) return melt(frame, {}, 0, range_of(1, 12), numbered(" M", 12));
  if (const auto across = times_across(names); !across.empty()) {
    const auto first = static_cast<std::size_t>(across.data() - names.data());
    const bool cycle =
        first == 1 && options.id.empty() && plain_number(time_in_name(across[0])) && has_cycle_down(frame);
    std::vector<std::string> suffixes;
    for (const auto& name : across) suffixes.push_back(fmt::format("{}{}", cycle ? "-" : "", time_in_name(name)));
    if (cycle) return melt(frame, {}, 0, range_of(1, across.size()), suffixes);
    return melt(frame, ids_among(first), std::nullopt, range_of(first, across.size()), suffixes);
  }
  const auto is_label = [&](std::size_t j) { return kind_of(frame.text(0, j)) == CellKind::text; };
  const bool one_row = bare && frame.rows == 1 && kind_of(frame.text(0, 0)) == CellKind::number;
  // The labels' column may be numbered with the rest, as V1 is.
  const std::size_t first = one_row ? 0 : std::max<std::size_t>(names.size() - steps_across(names), 1);
  const std::size_t count = names.size() - first;
  if (count < 5 || !std::ranges::all_of(range_of(0, first), is_label)) return std::nullopt;
  return melt(frame, ids_among(first), std::nullopt, range_of(first, count), numbered("", count));
}

}  // namespace nonstat::inline io_detail
