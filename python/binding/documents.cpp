#include "documents.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <unordered_map>

#include "nonstat/io/writer.hpp"

namespace nonstat::python {
namespace {

bool is_whole(double value) {
  return std::abs(value) < 0x1p63 && value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// The times of a column that counts 1, 2, 3, ..., without the detour through doubles.
std::optional<std::vector<std::int64_t>> whole_steps(const Column& column) {
  const auto* times = std::get_if<Times>(&column.cells);
  if (times == nullptr || times->calendar.dated() || !times->calendar.even()) return std::nullopt;
  const double first = times->calendar.time(0);
  if (!(std::abs(first) < 1e15) || !is_whole(first) || times->calendar.time(1 << 30) != first + (1 << 30))
    return std::nullopt;
  std::vector<std::int64_t> steps = times->slots;
  for (std::int64_t& step : steps) step += static_cast<std::int64_t>(first);
  return steps;
}

/// One column of tables that are set one below another.
class StackedColumn {
 public:
  explicit StackedColumn(const Column& first) : name_(first.name) {}

  void add(const Column& column, std::size_t first_row) { parts_.push_back({&column, first_row}); }

  [[nodiscard]] nb::tuple to_python(std::size_t rows) const {
    if (all_parts([](const Column& part) { return is_dated(part); })) return dates(rows);
    if (parts_.size() == 1 && parts_[0].column->size() == rows) {
      if (auto steps = whole_steps(*parts_[0].column))
        return nb::make_tuple(to_text(name_), "plain", to_array(std::move(*steps)));
    }
    if (all_parts([](const Column& part) { return !is_dated(part) && !texts_in(part); })) return numbers(rows);
    return texts(rows);
  }

 private:
  struct Part {
    const Column* column;
    std::size_t first_row;
  };

  static const std::vector<std::string>* texts_in(const Column& column) {
    return std::get_if<std::vector<std::string>>(&column.cells);
  }
  static bool is_dated(const Column& column) {
    const auto* times = std::get_if<Times>(&column.cells);
    return times != nullptr && times->calendar.dated();
  }
  [[nodiscard]] bool all_parts(bool (*holds)(const Column&)) const {
    return std::ranges::all_of(parts_, [&](const Part& part) { return holds(*part.column); });
  }

  [[nodiscard]] nb::tuple dates(std::size_t rows) const {
    std::vector<std::int64_t> micros(rows, std::numeric_limits<std::int64_t>::min());  // NumPy's NaT.
    bool zoned = false;
    for (auto [column, row] : parts_) {
      const auto& times = std::get<Times>(column->cells);
      for (const std::int64_t slot : times.slots) {
        const Instant instant = times.calendar.instant(slot);
        micros[row++] = instant.micros;
        zoned = zoned || instant.offset.has_value();
      }
    }
    return nb::make_tuple(to_text(name_), zoned ? "utc" : "wall", to_array(std::move(micros)));
  }

  /// Times that are whole numbers become integers.
  [[nodiscard]] nb::tuple numbers(std::size_t rows) const {
    std::vector<double> values;
    values.reserve(rows);
    bool are_times = false;
    for (const auto& [column, row] : parts_) {
      values.resize(row, missing);
      if (const auto* times = std::get_if<Times>(&column->cells)) {
        for (const std::int64_t slot : times->slots) values.push_back(times->calendar.time(slot));
        are_times = true;
      } else {
        const auto& cells = std::get<std::vector<double>>(column->cells);
        values.insert(values.end(), cells.begin(), cells.end());
      }
    }
    values.resize(rows, missing);
    const bool whole = are_times && std::ranges::all_of(values, is_whole);
    return nb::make_tuple(
        to_text(name_), "plain",
        whole ? to_array(std::vector<std::int64_t>(values.begin(), values.end())) : to_array(std::move(values)));
  }

  [[nodiscard]] nb::tuple texts(std::size_t rows) const {
    nb::list cells;
    for (const auto& [column, first_row] : parts_) {
      while (cells.size() < first_row) cells.append(nb::none());
      if (const auto* times = std::get_if<Times>(&column->cells)) {
        for (const std::int64_t slot : times->slots) cells.append(to_text(times->calendar.label(slot)));
      } else if (const auto* words = texts_in(*column)) {
        for (const auto& word : *words) cells.append(to_text(word));
      }
    }
    while (cells.size() < rows) cells.append(nb::none());
    return nb::make_tuple(to_text(name_), "plain", cells);
  }

  std::string_view name_;
  std::vector<Part> parts_;
};

/// Appends every column that any of the tables has.
void stack(std::span<const Table* const> tables, nb::list& result) {
  std::vector<StackedColumn> columns;
  std::unordered_map<std::string_view, std::size_t> places;
  std::size_t rows = 0;
  for (const Table* table : tables) {
    for (const Column& column : table->columns) {
      const auto [place, added] = places.try_emplace(column.name, columns.size());
      if (added) columns.emplace_back(column);
      columns[place->second].add(column, rows);
    }
    rows += table->rows();
  }
  for (const StackedColumn& column : columns) result.append(column.to_python(rows));
}

struct Converter {
  const nb::callable& make_table;

  nb::object operator()(std::monostate /*nothing*/) const { return nb::none(); }
  nb::object operator()(bool truth) const { return nb::bool_(truth); }
  nb::object operator()(std::int64_t integer) const { return nb::int_(integer); }
  nb::object operator()(double number) const { return nb::float_(number); }
  nb::object operator()(const std::string& text) const { return to_text(text); }
  nb::object operator()(const std::vector<double>& numbers) const { return to_array(numbers); }
  nb::object operator()(const Matrix& matrix) const { return to_array(matrix); }
  nb::object operator()(const Record& record) const { return to_dict(record, make_table); }
  nb::object operator()(const Table& table) const {
    nb::list columns;
    stack(std::vector{&table}, columns);
    return make_table(columns);
  }
  nb::object operator()(const List& list) const {
    nb::list items;
    for (const Value& item : list) items.append(std::visit(*this, item.held));
    return items;
  }
};

/// Appends a column for each plain field that any of the documents has.
void add_rows(std::span<const Document* const> documents, nb::list& result) {
  const nb::callable no_tables;
  std::vector<std::pair<std::string, nb::list>> columns;
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < documents.size(); ++row) {
    for (const auto& [name, value] : plain_fields(documents[row]->fields)) {
      const auto [place, added] = places.try_emplace(name, columns.size());
      if (added) columns.emplace_back(name, nb::list());
      nb::list& cells = columns[place->second].second;
      while (cells.size() < row) cells.append(nb::none());
      cells.append(std::visit(Converter{no_tables}, value.held));
    }
  }
  for (auto& [name, cells] : columns) {
    while (cells.size() < documents.size()) cells.append(nb::none());
    result.append(nb::make_tuple(to_text(name), "plain", cells));
  }
}

}  // namespace

nb::str to_text(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::dict to_dict(const Record& fields, const nb::callable& make_table) {
  nb::dict result;
  for (const auto& [name, value] : fields) result[to_text(name)] = std::visit(Converter{make_table}, value.held);
  return result;
}

nb::list main_columns(std::span<const Document> documents) {
  const auto main_table = [](const Document& document) -> const Table* {
    const Value* value = find(document.fields, document.main_table);
    return value != nullptr ? value->as<Table>() : nullptr;
  };
  const bool has_tables = std::ranges::any_of(documents, main_table);
  std::vector<const Document*> shown;
  std::vector<const Table*> tables;
  nb::list ids;
  std::vector<std::int64_t> counts;
  for (const Document& document : documents) {
    const Table* table = main_table(document);
    if (!document.failure.empty() || (has_tables && table == nullptr)) continue;
    shown.push_back(&document);
    tables.push_back(table);
    ids.append(to_text(document.id));
    counts.push_back(has_tables ? static_cast<std::int64_t>(table->rows()) : 1);
  }
  nb::list columns;
  if (shown.empty()) return columns;
  if (!shown.front()->id.empty() && (!has_tables || tables.front()->find("unique_id") == nullptr)) {
    columns.append(nb::make_tuple("unique_id", "ids", nb::make_tuple(ids, to_array(std::move(counts)))));
  }
  if (has_tables) {
    stack(tables, columns);
  } else {
    add_rows(shown, columns);
  }
  return columns;
}

}  // namespace nonstat::python
