#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/io/document.hpp"
#include "report/axis.hpp"

namespace nonstat {

/// Reads a part of a document. Whatever is absent reads as empty, so a figure can ask for what only some results have.
class Part {
 public:
  explicit Part(const Record& record) : record_(&record) {}
  explicit Part(const Value* value);

  /// A field of a record.
  Part operator[](std::string_view name) const { return Part(record_ != nullptr ? find(*record_, name) : nullptr); }
  explicit operator bool() const { return record_ != nullptr || (value_ != nullptr && value_->held.index() != 0); }

  [[nodiscard]] const Value* value() const { return value_; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;  ///< NaN if it is none.
  [[nodiscard]] bool truth() const;
  [[nodiscard]] std::span<const double> numbers() const;
  [[nodiscard]] std::vector<Part> items() const;
  [[nodiscard]] const Table& table() const;

  /// Columns of a table.
  [[nodiscard]] std::span<const double> numbers(std::string_view column) const;
  [[nodiscard]] std::span<const std::string> texts(std::string_view column) const;
  /// A column of times as positions on an axis of `axis_kind(column)`, moved on by `slots`.
  [[nodiscard]] std::vector<double> positions(std::string_view column = "ds", int slots = 0) const;
  [[nodiscard]] AxisKind axis_kind(std::string_view column = "ds") const;

 private:
  const Value* value_ = nullptr;
  const Record* record_ = nullptr;
};

/// a + factor b, entry by entry.
[[nodiscard]] std::vector<double> plus(std::span<const double> a, double factor, std::span<const double> b);

}  // namespace nonstat
