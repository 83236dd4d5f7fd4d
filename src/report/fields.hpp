#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/io/document.hpp"
#include "report/axis.hpp"

namespace nonstat::inline report_detail {

/// Reads a part of a document. Asking for a field or column that is not there, or is of another type, is a bug and
/// throws std::logic_error. What only some results have is asked for with `optional`; if absent, all of it reads as
/// empty.
class Part {
 public:
  Part() = default;  ///< Absent.
  explicit Part(const Record& record) : record_(&record) {}

  /// A field of a record.
  Part operator[](std::string_view name) const;
  [[nodiscard]] Part optional(std::string_view name) const;
  explicit operator bool() const { return record_ != nullptr || (value_ != nullptr && value_->held.index() != 0); }

  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;  ///< NaN if it is none.
  [[nodiscard]] bool truth() const;
  [[nodiscard]] std::span<const double> numbers() const;
  [[nodiscard]] const Matrix& matrix() const;
  [[nodiscard]] std::vector<Part> items() const;
  [[nodiscard]] const Table& table() const;

  /// Columns of a table.
  [[nodiscard]] const Column& column(std::string_view name) const;
  [[nodiscard]] std::span<const double> numbers(std::string_view column) const;
  [[nodiscard]] std::span<const std::string> texts(std::string_view column) const;
  /// A column of times as positions on an axis of `axis_kind(column)`, moved on by `slots`.
  [[nodiscard]] std::vector<double> positions(std::string_view column = "ds", int slots = 0) const;
  [[nodiscard]] AxisKind axis_kind(std::string_view column = "ds") const;

 private:
  Part(const Value* value, std::string_view name);

  template <class T>
  [[nodiscard]] const T& held(std::string_view kind) const;
  template <class T>
  [[nodiscard]] const T& cells(std::string_view column) const;
  /// Null for a column of another kind.
  [[nodiscard]] const Times* times(std::string_view column) const;

  const Value* value_ = nullptr;
  const Record* record_ = nullptr;
  std::string_view name_;  ///< For the message; a literal.
};

/// a + factor b, entry by entry.
[[nodiscard]] std::vector<double> plus(std::span<const double> a, double factor, std::span<const double> b);

}  // namespace nonstat::inline report_detail
