#include "io/row_kinds.hpp"

#include <algorithm>

#include "io/cells.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {

RowKinds::RowKinds(const Layout& layout, std::span<const HeldRow> head, std::span<const std::string> markers)
    : layout_(layout), markers_(markers), across_(!times_across(layout.names).empty()) {
  constexpr std::size_t rows_kept = 5;
  for (std::size_t i = 0; i < layout.first_data; ++i) {
    if (i == layout.header || (i + rows_kept >= layout.first_data && head[i].cells.size() > 1))
      heading_.push_back(head[i].cells);
  }
}

bool RowKinds::is_gap(const Row& row, std::string_view anchor) const {
  const auto is_marker = [&](std::string_view cell) { return is_missing(cell, markers_); };
  return !anchor.empty() && is_marker(anchor) &&
         (std::ranges::all_of(row.cells, is_marker) || std::ranges::any_of(row.cells, resembles_data));
}

bool RowKinds::has_id_like_comment(const Row& row) const {
  if (!(layout_.anchor > 0) || (row.cells[0].size() == 1 && !row.starts.empty())) return false;
  if (row.cells[0].size() > 1 && row.cells[0][1] != ' ') return true;
  const bool full = row.cells.size() == layout_.names.size();
  const bool short_of_values = row.cells.size() < layout_.names.size() && row.cells.size() > *layout_.anchor + 1;
  return (full || short_of_values) && layout_.fits_anchor(anchor_of(row)) && !is_note(row);
}

bool RowKinds::is_note(const Row& row) const {
  if (!layout_.anchor) return false;
  bool words = false;
  for (std::size_t j = *layout_.anchor + 1; j < row.cells.size(); ++j) {
    const CellKind kind = kind_of(row.cells[j], markers_);
    const bool wants_number = j >= layout_.names.size() || layout_.plain[j];
    if (kind == CellKind::number && !words) return false;
    words |= kind == CellKind::text && wants_number;
  }
  return words || !(layout_.fits_anchor(anchor_of(row)) || is_gap(row, anchor_of(row)));
}

bool RowKinds::has_values(const Row& row) const {
  const std::size_t anchor = *layout_.anchor;
  if (anchor + 1 >= std::min(row.cells.size(), layout_.names.size()) || !row.cells[anchor].empty()) return false;
  const bool part_follows = kind_of_name(layout_.names[anchor + 1]) > NameKind::year;
  if (part_follows) return !row.cells[anchor + 1].empty() && !is_summary(row.cells[anchor + 1]);
  return anchor > 0 && layout_.plain[anchor] && plain_number(row.cells.back());
}

bool RowKinds::is_repeat(const Row& row) const {
  const auto equals = [&](const auto& cells) { return std::ranges::equal(row.cells, cells, equal_in_any_case); };
  if (resembles_data(anchor_of(row)) && !across_) return false;
  return layout_.anchor && std::ranges::any_of(heading_, equals);
}

std::uint32_t line_of_table_in(std::span<const HeldRow> footer) {
  for (std::size_t i = 0; i + 2 < footer.size(); ++i) {
    const auto is_data = [&](const HeldRow& row) {
      return row.cells.size() == footer[i].cells.size() && kind_of(row.cells.back()) == CellKind::number;
    };
    if (could_be_header(footer[i].view()) && is_data(footer[i + 1]) && is_data(footer[i + 2])) return footer[i].line;
  }
  return 0;
}

}  // namespace nonstat::inline io_detail
