#include "io/column_kinds.hpp"

#include <algorithm>
#include <map>

namespace nonstat::inline io_detail {
namespace {

/// The rows that could be data.
std::vector<std::size_t> body_of(std::span<const HeldRow> rows, std::size_t header_line) {
  std::vector<std::size_t> body;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].line > header_line && std::ranges::any_of(rows[i].cells, resembles_data)) body.push_back(i);
  }
  const auto is_content = [&](std::size_t i) { return !is_comment(rows[i][0]); };
  // If all of them look like comments, they have ids such as #12.
  const bool any_content = std::ranges::any_of(body, is_content);
  std::erase_if(body, [&](auto i) { return !is_content(i) && (any_content || rows[i].cells.size() < 3); });
  // Blanks cut a footer into words, of which some are numbers.
  const auto words_in = [&](std::size_t i) {
    return std::ranges::count(rows[i].cells, CellKind::text, [](const auto& cell) { return kind_of(cell); });
  };
  const auto is_prose = [&](std::size_t i) {
    return !rows[i].starts.empty() && 2 * words_in(i) > std::ssize(rows[i].cells);
  };
  const auto last_data = std::find_if_not(body.rbegin(), body.rend(), is_prose);
  if (body.rend() - last_data > 1 && rows[*last_data].cells.size() > 1) body.erase(last_data.base(), body.end());
  return body;
}

}  // namespace

ColumnKinds::ColumnKinds(std::span<const HeldRow> rows, const ReadOptions& options)
    : rows_(rows), missing_(options.missing) {
  const auto body = body_of(rows, options.header_line.value_or(0));
  // Whatever precedes the data is in the first half, and a few rows tell the kinds of the columns.
  const std::size_t first = body.size() / 2;
  std::map<std::size_t, std::size_t> widths;
  for (std::size_t k = first; k < std::min(body.size(), first + 40); ++k) {
    count_kinds(rows[body[k]]);
    ++widths[rows[body[k]].cells.size()];
  }
  for (std::size_t most = 0; const auto& [width, count] : widths) {
    if (count >= most) std::tie(width_, most) = std::pair(width, count);
  }
  anchor_ = first_column_of(CellKind::time);
  if (!anchor_) anchor_ = first_column_of(CellKind::number);
  if (anchor_) prefer_named_anchor(body[first]);
  for (std::size_t k = first; anchor_ && k < std::min(body.size(), first + 40); ++k)
    anchor_numbers_.push_back(plain_number_or_nan(rows[body[k]][*anchor_]));
}

Layout::Anchor ColumnKinds::anchor_holds() const {
  if (anchor_ && holds(*anchor_, CellKind::time)) return Layout::Anchor::times;
  const auto years =
      std::ranges::count_if(anchor_numbers_, [](double x) { return could_be_year(x) && x == std::floor(x); });
  return 2 * years >= std::ssize(anchor_numbers_) ? Layout::Anchor::years : Layout::Anchor::numbers;
}

bool ColumnKinds::holds(std::size_t column, CellKind kind) const {
  if (column >= counts_.size()) return false;
  const auto count = [&](CellKind k) { return counts_[column][static_cast<int>(k)]; };
  const int others = count(CellKind::text) + (kind == CellKind::time ? count(CellKind::number) : 0);
  return count(kind) > 0 && count(kind) >= others;
}

std::size_t ColumnKinds::filled_columns() const { return std::min(filled_, width_); }

std::size_t ColumnKinds::width_before_words() const {
  std::size_t width = counts_.size();
  while (width > 2 && !holds(width - 1, CellKind::number) && holds(width - 1, CellKind::text)) --width;
  return width;
}

void ColumnKinds::prefer_named_anchor(std::size_t end) {
  for (const auto& row : rows_.first(end)) {
    if (row.cells.size() < width_ || std::ranges::any_of(row.cells, resembles_data)) continue;
    const NameKind own = kind_of_name(row[*anchor_]);
    if (own >= NameKind::time || (own != NameKind::id && holds(*anchor_, CellKind::time))) continue;
    for (std::size_t j = *anchor_ + 1; j < row.cells.size(); ++j) {
      if (kind_of_name(row[j]) < NameKind::time || !(holds(j, CellKind::time) || holds(j, CellKind::number))) continue;
      anchor_ = j;
      return;
    }
  }
}

void ColumnKinds::count_kinds(const HeldRow& row) {
  if (counts_.size() < row.cells.size()) counts_.resize(row.cells.size());
  for (std::size_t j = 0; j < row.cells.size(); ++j) ++counts_[j][static_cast<int>(kind_of(row[j], missing_))];
  filled_ = std::ranges::count_if(
      counts_, [](const auto& count) { return std::ranges::any_of(std::span(count).subspan(1), std::identity()); });
}

std::optional<std::size_t> ColumnKinds::first_column_of(CellKind kind) const {
  for (std::size_t j = 0; j < counts_.size(); ++j) {
    if (holds(j, kind)) return j;
  }
  return std::nullopt;
}

}  // namespace nonstat::inline io_detail
