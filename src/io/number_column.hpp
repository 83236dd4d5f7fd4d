#pragma once
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nonstat/io/panel.hpp"

namespace nonstat::inline io_detail {

/// A column read as numbers. Text is parsed once for each distinct word, with the decimal mark settled from all of
/// them.
class NumberColumn {
 public:
  NumberColumn(const Frame& frame, std::size_t column, const PanelOptions& options);

  /// NaN for a missing value, and infinite for a cell that must be refused.
  double operator[](std::size_t row) const { return codes_.empty() ? cells_[row] : cells_[codes_[row]]; }
  [[nodiscard]] std::size_t column() const { return column_; }
  /// Every value that occurs, in no order.
  [[nodiscard]] std::span<const double> values() const { return cells_; }
  /// Whether it has values, and more of them are numbers than not. TRUE and FALSE, or a few codes such as 3M, are
  /// numbers only if the column is chosen.
  [[nodiscard]] bool is_numeric() const;
  [[nodiscard]] bool is_empty() const;
  /// Adds what was assumed in reading it. Throws InputError if its numbers can be read in two ways.
  void accept(Notices& assumptions) const;
  [[nodiscard]] std::string refusal(std::size_t row) const;

 private:
  void read_words(const Words& words, const PanelOptions& options);
  char settle_decimal(const Words& words);
  void hold(std::vector<double> cells);

  const Frame* frame_;
  std::size_t column_;
  std::span<const std::uint32_t> codes_;
  std::span<const double> cells_;
  std::shared_ptr<const std::vector<double>> storage_;
  Notices assumptions_;
  std::string ambiguous_;
  bool could_be_labels_ = false;
};

/// Turns stand-ins for a missing value, such as -99.99 or 1e20 far outside the data, into NaN, and says so.
std::optional<Notice> remove_stand_ins(std::span<double> values, const PanelOptions& options);

}  // namespace nonstat::inline io_detail
