// A frame as a plain table, for the commands that read points or matrices.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/cells.hpp"
#include "io/columns.hpp"
#include "io/number_column.hpp"
#include "io/remarks.hpp"
#include "io/stray_times.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/io/panel.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat {
namespace {

using Rows = std::vector<std::size_t>;

bool holds_labels(const Frame& frame, const NumberColumn& column) {
  const FrameColumn& source = frame.columns[column.column()];
  const auto* texts = std::get_if<Texts>(&source.cells);
  return (texts && (holds_written_times(*texts) || kind_of_name(source.name) == NameKind::id)) ||
         !(column.is_numeric() || column.is_empty());
}

/// Whether each number of the last row is the sum of its column, to the digits that people keep.
bool ends_with_sums(std::span<const NumberColumn* const> columns, const Rows& rows) {
  constexpr std::size_t least_rows = 6;
  constexpr double rounding = 1e-4;
  if (rows.size() < least_rows) return false;
  std::size_t sums = 0;
  for (const NumberColumn* column : columns) {
    const double total = (*column)[rows.back()];
    if (std::isnan(total)) continue;
    double sum = 0;
    double largest = 0;
    for (const std::size_t row : std::span(rows).first(rows.size() - 1)) {
      if (std::isnan((*column)[row])) continue;
      sum += (*column)[row];
      largest = std::max(largest, std::abs((*column)[row]));
    }
    if (!(std::abs(sum - total) <= rounding * std::abs(total))) return false;
    sums += std::abs(total) > largest ? 1 : 0;
  }
  return sums >= 2;
}

/// All but those that sum up the others. A row that is named like a column belongs to a matrix.
Rows rows_without_totals(const Frame& frame, const std::vector<NumberColumn>& columns, const std::vector<bool>& labels,
                         Notices& assumptions) {
  Rows rows(frame.rows);
  std::iota(rows.begin(), rows.end(), 0);
  const auto label = static_cast<std::size_t>(std::ranges::find(labels, true) - labels.begin());
  if (label == labels.size() || !std::holds_alternative<Texts>(frame.columns[label].cells)) return rows;
  const auto& [codes, words] = std::get<Texts>(frame.columns[label].cells);
  const auto names_column = [&](std::size_t row) {
    return std::ranges::count(frame.columns, frame.text(row, label), &FrameColumn::name) > 0;
  };
  Rows totals;
  for (const std::size_t row : rows) {
    if (names_a_total((*words)[codes[row]]) && !names_column(row)) totals.push_back(row);
  }
  std::vector<const NumberColumn*> numbers;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!labels[j]) numbers.push_back(&columns[j]);
  }
  if (totals.empty() && ends_with_sums(numbers, rows) && !names_column(rows.back())) totals = {rows.back()};
  if (totals.empty() || 2 * totals.size() > rows.size()) return rows;
  std::erase_if(rows, [&](auto row) { return std::ranges::binary_search(totals, row); });
  assumptions.emplace_back("total_rows", fmt::format("skipped {} of totals ({}, {})", counted(totals.size(), "row"),
                                                     quote(frame.text(totals[0], label)), frame.place(totals[0])));
  return rows;
}

/// A field is taken in the order of its rows, but its results are labelled by their times.
void check_leading_times(const Frame& frame, const Rows& rows, const PanelOptions& options) {
  const FrameColumn& first = frame.columns[0];
  const auto* texts = std::get_if<Texts>(&first.cells);
  const NameKind kind = kind_of_name(first.name);
  if (kind != NameKind::time && kind != NameKind::year && !(texts && holds_written_times(*texts))) return;
  TimeColumn times;
  try {
    Notices unsaid;
    times = read_times(frame, Columns{0}, options, unsaid);
  } catch (const InputError&) {
    return;  // As labels they may be ambiguous.
  }
  std::vector<std::int64_t> ticks(rows.size());
  std::ranges::transform(rows, ticks.begin(), [&](auto row) { return times[row]; });
  if (ticks.empty() || std::ranges::min(ticks) <= TimeColumn::unreadable) return;
  const auto shown = [&](std::size_t i) { return quote(frame.text(rows[i], 0)); };
  if (const auto stray = misplaced_time(ticks, times.dated ? micros_per_hour : 0))
    refuse_misplaced_time(frame.place(rows[*stray]), shown(*stray), shown(*stray > 0 ? *stray - 1 : 1));
}

std::vector<double> numbers_of(const NumberColumn& column, const Rows& rows, const PanelOptions& options,
                               Notices& assumptions) {
  column.accept(assumptions);
  std::vector<double> cells(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    cells[i] = column[rows[i]];
    if (std::isinf(cells[i])) throw InputError(column.refusal(rows[i]));
  }
  const auto remark = remove_stand_ins(cells, options);
  if (remark && std::ranges::count(assumptions, *remark) == 0) assumptions.push_back(*remark);
  return cells;
}

}  // namespace

Table make_table(const Frame& frame, const PanelOptions& options, Notices& notices) {
  Notices assumptions = frame.assumptions;
  std::vector<NumberColumn> columns;
  std::vector<bool> labels;
  columns.reserve(frame.columns.size());
  labels.reserve(frame.columns.size());
  for (std::size_t j = 0; j < frame.columns.size(); ++j)
    labels.push_back(holds_labels(frame, columns.emplace_back(frame, j, options)));
  const Rows rows = rows_without_totals(frame, columns, labels, assumptions);
  if (columns.size() > 2) check_leading_times(frame, rows, options);
  // Without a header, columns are known by their places, so an empty one keeps its place.
  const bool has_header = std::ranges::any_of(frame.columns, [](const auto& column) { return !column.name.empty(); });
  Table table;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (frame.columns[j].name.empty() && has_header && columns[j].is_empty()) continue;
    if (labels[j]) {
      std::vector<std::string> cells(rows.size());
      std::ranges::transform(rows, cells.begin(), [&](auto row) { return frame.text(row, j); });
      table.columns.push_back({name_of(frame, j), std::move(cells)});
    } else {
      table.columns.push_back({name_of(frame, j), numbers_of(columns[j], rows, options, assumptions)});
    }
  }
  std::vector<std::string*> names;
  names.reserve(table.columns.size());
  for (Column& column : table.columns) names.push_back(&column.name);
  if (make_distinct(names)) assumptions.emplace_back("repeated_names", "numbered the columns whose names repeat");
  summarise(assumptions, notices);
  return table;
}

}  // namespace nonstat
