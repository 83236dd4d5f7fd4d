#include "command/wide_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/cells.hpp"
#include "io/column_names.hpp"
#include "nonstat/numeric/error.hpp"

namespace nonstat::inline command_detail {
namespace {

using Names = std::vector<std::string>;

const std::vector<double>* numbers_in(const Column& column) { return std::get_if<std::vector<double>>(&column.cells); }

std::vector<std::size_t> required_places(const Names& wanted, const Table& table) {
  return wanted.empty() ? std::vector<std::size_t>() : ColumnNames::of(table.columns).require(wanted);
}

bool labels_rows(const Table& table, std::size_t j) {
  const Column& column = table.columns[j];
  const auto* numbers = numbers_in(column);
  const NameKind kind = kind_of_name(column.name);
  if (numbers == nullptr) return true;
  const bool rising = std::ranges::adjacent_find(*numbers, std::greater_equal()) == numbers->end();
  if (table.columns.size() > 2 && counts_rows(column.name, *numbers)) return true;
  if (kind == NameKind::step) return rising;  // T may be a temperature.
  const bool alone_unnamed = column.name == "column1" && table.columns.size() > 1 && table.columns[1].name != "column2";
  return (alone_unnamed && rising) || (kind != NameKind::other && kind != NameKind::value);
}

}  // namespace

WideTable read_wide_table(Run& run, std::string_view option, const Names& wanted) {
  Table table = run.inputs.table(run.arguments, option);
  const bool same_rows = option.empty() || !wanted.empty();
  const auto times = required_places(same_rows ? run.arguments.texts("time") : Names(), table);
  auto chosen = required_places(wanted, table);
  std::vector<bool> is_value(table.columns.size(), wanted.empty());
  for (const std::size_t j : chosen) is_value[j] = true;
  WideTable wide;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    const bool leading = times.empty() && wide.labels.columns.size() == j;
    const bool label = std::ranges::count(times, j) > 0 || numbers_in(table.columns[j]) == nullptr ||
                       (leading && labels_rows(table, j));
    if (label && (wanted.empty() || !is_value[j])) wide.labels.columns.push_back(table.columns[j]);
    if (!label && wanted.empty()) chosen.push_back(j);
  }
  if (chosen.empty() || table.rows() == 0)
    throw InputError("the table holds no numbers; give a column of them for each place");
  wide.values = Matrix(table.rows(), chosen.size());
  for (const std::size_t j : chosen) {
    const auto* numbers = numbers_in(table.columns[j]);
    if (numbers == nullptr)
      throw InputError(fmt::format("the column '{}' holds text; it must hold numbers", table.columns[j].name));
    std::ranges::copy(*numbers, wide.values.column(wide.names.size()).begin());
    wide.names.push_back(table.columns[j].name);
  }
  return wide;
}

std::vector<double> numbers_by_name(Run& run, std::string_view option, const Names& names) {
  const std::string text = run.arguments.text(option).value_or("");
  if (text.find_first_not_of("0123456789+-.,eE ") == std::string::npos) return run.arguments.numbers(option);
  const WideTable table = read_wide_table(run, option);
  const Matrix& values = table.values;
  if (values.rows() > 1 && values.columns() > 1) {
    throw InputError(fmt::format("`--{}` has {} rows and {} columns of numbers; give one row or one column", option,
                                 values.rows(), values.columns()));
  }
  std::vector<double> numbers(values.data(), values.data() + values.rows() * values.columns());
  const auto* row_names = table.labels.columns.empty() ? nullptr : std::get_if<Names>(&table.labels.columns[0].cells);
  const Names& keys = values.rows() > 1 && row_names != nullptr ? *row_names : table.names;
  std::vector<double> matched;
  const ColumnNames known(keys);
  for (const std::string& name : names) {
    const auto place = known.by_name(name);
    if (!place) return numbers;
    matched.push_back(numbers[*place]);
  }
  return matched;
}

Names numbered_names(std::string_view prefix, std::size_t count) {
  Names names;
  for (std::size_t k = 1; k <= count; ++k) names.push_back(fmt::format("{}{}", prefix, k));
  return names;
}

Table wide_table(Table labels, const Matrix& values, const Names& names) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    labels.columns.push_back({names[k], std::vector<double>(values.column(k).begin(), values.column(k).end())});
  }
  return labels;
}

}  // namespace nonstat::inline command_detail
