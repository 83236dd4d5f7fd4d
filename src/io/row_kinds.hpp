#pragma once
#include <span>
#include <string>
#include <vector>

#include "io/layout.hpp"

namespace nonstat::inline io_detail {

/// What one row is, given the layout of its table.
class RowKinds {
 public:
  /// `layout` and `markers` must outlive this.
  RowKinds(const Layout& layout, std::span<const HeldRow> head, std::span<const std::string> markers);

  /// Whether the header holds times.
  [[nodiscard]] bool across() const { return across_; }
  [[nodiscard]] std::string_view anchor_of(const Row& row) const {
    return layout_.anchor < row.cells.size() ? row.cells[layout_.anchor.value_or(0)] : "";
  }
  /// A marker in place of the time or the value, and not the star of a footnote.
  [[nodiscard]] bool is_gap(const Row& row, std::string_view anchor) const;
  /// Ids such as #12 and "% margin" stand in rows that are otherwise like the rest.
  [[nodiscard]] bool has_id_like_comment(const Row& row) const;
  /// A row without values, that has words in their place or no time: a footer, though it has digits.
  [[nodiscard]] bool is_note(const Row& row) const;
  /// A row whose first number is absent is still data if it has another, or if a month follows the absent year.
  [[nodiscard]] bool has_values(const Row& row) const;
  /// The header again, or a row that stood beside it, as in files that were joined.
  [[nodiscard]] bool is_repeat(const Row& row) const;

 private:
  const Layout& layout_;
  std::span<const std::string> markers_;
  bool across_;
  std::vector<std::vector<std::string>> heading_;  ///< The header, and the last rows above the data.
};

/// The line of a header in what was taken for a footer, if rows of data with other columns follow it; or 0.
[[nodiscard]] std::uint32_t line_of_table_in(std::span<const HeldRow> footer);

}  // namespace nonstat::inline io_detail
