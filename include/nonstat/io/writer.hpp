#pragma once
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "nonstat/io/document.hpp"

/// Documents as text.
namespace nonstat {

using TextSink = std::function<void(std::string_view)>;

/// Writes documents as they come, holding as little as its format allows.
class Writer {
 public:
  virtual ~Writer() = default;
  virtual void write(const Document& document) = 0;
  virtual void finish() {}
};

/// The main tables under one header, led by `unique_id`; or else a row of plain fields for each document, under all the
/// names that any of them has. Failed series are left out.
[[nodiscard]] std::unique_ptr<Writer> csv_writer(TextSink sink);
/// An array with an object for each document, or that object alone. A failed series has `error`.
[[nodiscard]] std::unique_ptr<Writer> json_writer(TextSink sink, bool one_object = false);

struct TextStyle {
  std::size_t width = 100;
  bool colour = false;
  std::function<std::string(const Document&)> chart = nullptr;  ///< Lines to show above a forecast.
};

/// Prose wrapped to the width, or else the fields and aligned tables, rounded for reading.
[[nodiscard]] std::unique_ptr<Writer> text_writer(TextSink sink, TextStyle style = {});

/// A column's cells as people read them: rounded alike, and printable.
[[nodiscard]] std::vector<std::string> readable_cells(const Column& column);

/// The fields that fit in one row. Nested names are joined by dots, as in `coefficients.ar1.estimate`; lists become
/// text; tables and matrices are left out.
[[nodiscard]] Record plain_fields(const Record& fields);

/// Compact JSON at full precision. JSON has neither NaN nor infinity, so both are null.
[[nodiscard]] std::string to_json(const Value& value);

/// The text with control characters and stray bytes replaced, so that a terminal only shows it.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace nonstat
