#pragma once
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "io/cells.hpp"
#include "io/layout.hpp"

namespace nonstat::inline io_detail {

/// What each column holds, judged by some rows that are surely data, before it is known where the data begin.
class ColumnKinds {
 public:
  ColumnKinds(std::span<const HeldRow> rows, const ReadOptions& options);

  /// The most common number of cells.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// The greatest.
  [[nodiscard]] std::size_t widest() const { return counts_.size(); }
  /// See Layout::anchor.
  [[nodiscard]] std::optional<std::size_t> anchor() const { return anchor_; }
  [[nodiscard]] Layout::Anchor anchor_holds() const;
  [[nodiscard]] bool holds(std::size_t column, CellKind kind) const;
  [[nodiscard]] std::size_t filled_columns() const;
  /// Without the last columns, if they hold only words, which may be remarks.
  [[nodiscard]] std::size_t width_before_words() const;

 private:
  /// Ids may be numbers or dates in some rows and words in others, so a later column that is named as time is surer.
  void prefer_named_anchor(std::size_t end);
  void count_kinds(const HeldRow& row);
  [[nodiscard]] std::optional<std::size_t> first_column_of(CellKind kind) const;

  std::span<const HeldRow> rows_;
  std::span<const std::string> missing_;
  std::vector<std::array<int, 6>> counts_;  ///< For each column, by CellKind.
  std::size_t width_ = 0;
  std::size_t filled_ = 0;
  std::optional<std::size_t> anchor_;
  std::vector<double> anchor_numbers_;
};

}  // namespace nonstat::inline io_detail
