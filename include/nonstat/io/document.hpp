#pragma once
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/series/series.hpp"

/// The one description of a result. The terminal, CSV, JSON, Python and the plots all derive from it.
namespace nonstat {

/// A column of times: the given slots of a calendar.
struct Times {
  Calendar calendar;
  std::vector<std::int64_t> slots;

  static Times range(const Calendar& calendar, std::int64_t first, std::size_t count);
};

struct Column {
  std::string name;
  std::variant<std::vector<double>, std::vector<std::string>, Times> cells;  ///< NaN is an empty cell.

  [[nodiscard]] std::size_t size() const;
};

/// Columns of one length. In JSON it is an array with one object for each row.
struct Table {
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  [[nodiscard]] const Column* find(std::string_view name) const;
};

struct Value;
struct Field;
using List = std::vector<Value>;
using Record = std::vector<Field>;  ///< Named values, in order.

/// What JSON can hold, with compact forms for numbers. A Matrix is an array of its rows; NaN is null.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<double>, Matrix, Table, List,
               Record>
      held;

  Value();
  Value(bool truth);
  Value(std::int64_t integer);
  template <std::integral T>
  Value(T integer) : Value(static_cast<std::int64_t>(integer)) {}
  Value(double number);
  Value(std::string text);
  Value(const char* text);
  Value(std::vector<double> numbers);
  Value(Matrix matrix);
  Value(Table table);
  Value(List list);
  Value(Record record);
  // Out of line: inlined, the variant's machinery dominates the build time of every file that describes a result.
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  /// The held value if it is a T, else null.
  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&held);
  }
};

struct Field {
  std::string name;
  Value value;
};

[[nodiscard]] const Value* find(const Record& record, std::string_view name);

/// The result for one series, or for a whole input where a command has no series.
struct Document {
  std::string id;  ///< `unique_id`. Empty where there is no series.
  Record fields;   ///< The JSON object.
  /// Names the Table in `fields` that CSV and data frames show. If empty, they show the plain fields as one row.
  std::string main_table;
  /// If set, what a reader sees in place of the fields: paragraphs (text), tables, and null for the main table.
  List prose;
  /// What only plots and the report need, such as the series itself. Filled when Run::wants_evidence is set.
  Record evidence;
  Notices notices;
  std::string failure;  ///< Why this series has no result, or empty.
  /// If set, gives the evidence when a plot is drawn: for evidence that costs more than the result.
  std::function<Record()> later_evidence = nullptr;
};

}  // namespace nonstat
