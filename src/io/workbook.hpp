#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/xml_part.hpp"

/// What the sheets of an xlsx workbook share: SpreadsheetML, ECMA-376, in its transitional or strict form.
namespace nonstat::inline io_detail {

/// What a cell's format shows its number as.
enum class Style : std::uint8_t { number, date, clock };

struct Sheet {
  std::string name;
  std::string part;  ///< Empty for a chart or another sheet without cells.
  bool hidden;
};

class Workbook {
 public:
  /// The bytes must outlive this. Throws InputError.
  explicit Workbook(std::string_view bytes);

  [[nodiscard]] std::size_t string_count() const { return string_ends_.size() - 1; }
  [[nodiscard]] std::string_view string(std::size_t index) const {
    return std::string_view(strings_).substr(string_ends_[index], string_ends_[index + 1] - string_ends_[index]);
  }

  Archive archive;
  std::vector<Sheet> sheets;
  std::vector<Style> styles;
  bool from_1904 = false;
  /// The program that wrote it asks for all formulas to be calculated on opening, so their results may be dummies.
  bool wants_calculation = false;

 private:
  void read_sheets(const std::string& part);
  void read_styles(const std::string& part);
  void read_strings(const std::string& part);

  std::string strings_;
  std::vector<std::uint32_t> string_ends_{0};
};

/// Turns each _xHHHH_, which stands for a character that XML cannot hold, into that character.
void decode_escapes(std::string& text);

/// The whole number in an attribute, or `otherwise`.
[[nodiscard]] std::uint32_t whole_number(std::string_view text, std::uint32_t otherwise = 0);

}  // namespace nonstat::inline io_detail
