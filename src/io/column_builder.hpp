#pragma once
#include <algorithm>
#include <utility>
#include <vector>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "nonstat/io/frame.hpp"

namespace nonstat::inline io_detail {

/// Holds numbers until a cell is not a plain number, and words from then on.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(bool plain) : plain_(plain) {}

  void add(std::string_view cell, std::span<const std::string> markers) {
    if (plain_) {
      if (const auto number = plain_number(cell)) return numbers_.push_back(*number);
      if (is_missing(cell, markers)) return numbers_.push_back(missing);
      turn_to_words();
    }
    codes_.push_back(words_.add(cell));
  }

  void reserve(std::size_t rows) { plain_ ? numbers_.reserve(rows) : codes_.reserve(rows); }

  [[nodiscard]] bool starts_constant() const {
    const auto first = std::span(numbers_).first(std::min<std::size_t>(numbers_.size(), 10));
    return first.size() > 1 && std::ranges::count(first, first[0]) == std::ssize(first);
  }

  /// Repeats each label in the empty cells below it, if labels are written only at the top of their blocks, as in a
  /// pivot table. Says whether they are.
  bool fill_down() {
    if (plain_ || codes_.empty() || words_[codes_[0]].empty()) return false;
    std::size_t labels = 1;
    for (std::size_t row = 1; row < codes_.size(); ++row) {
      if (words_[codes_[row]].empty()) continue;
      if (codes_[row] == codes_[row - 1] || 2 * ++labels > codes_.size()) return false;
    }
    if (labels < 2) return false;
    Words filled;
    for (std::size_t row = 0; row < codes_.size(); ++row)
      codes_[row] = words_[codes_[row]].empty() ? codes_[row - 1] : filled.add(words_[codes_[row]]);
    words_ = std::move(filled);
    return true;
  }

  FrameColumn finish(std::string name) {
    if (plain_) return owned_column(std::move(name), std::move(numbers_));
    return owned_column(std::move(name), std::move(codes_), std::move(words_));
  }

 private:
  void turn_to_words() {
    plain_ = false;
    std::string text;
    for (const double number : std::exchange(numbers_, {})) {
      text.clear();
      append_number(text, number);
      codes_.push_back(words_.add(text));
    }
  }

  bool plain_;
  std::vector<double> numbers_;
  std::vector<std::uint32_t> codes_;
  Words words_;
};

}  // namespace nonstat::inline io_detail
