#include "io/layout.hpp"

#include <fmt/core.h>

#include "io/cells.hpp"
#include "io/column_kinds.hpp"
#include "io/column_names.hpp"
#include "io/header_names.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

/// Finds the header and the first row of data.
class Survey {
 public:
  Survey(std::span<const HeldRow> rows, const ColumnKinds& kinds, const ReadOptions& options)
      : rows_(rows), missing_(options.missing), kinds_(kinds), width_(kinds.width()), anchor_(kinds.anchor()) {}

  [[nodiscard]] std::size_t after_line(std::size_t line) const {
    return std::ranges::upper_bound(rows_, line, {}, &HeldRow::line) - rows_.begin();
  }

  [[nodiscard]] std::size_t first_data() const {
    if (!anchor_) return std::min(next_content(0) + 1, rows_.size());
    std::size_t first = 0;
    while (first < rows_.size() && (!is_data(first) || is_range_of_years(first))) ++first;
    // A title or a line of metadata can pass for data. The header still to come shows that it was none.
    for (std::size_t i = 0; i < std::min(rows_.size(), first + 30); ++i) {
      const bool across = is_across(i) && (i <= first || rows_[first].cells.size() < rows_[i].cells.size());
      if (!across && !is_full_header(i)) continue;
      if (i < first && !across && !names_the_anchor(i)) continue;
      if (i < first || (!across && i > first + 1 && !names_the_anchor(i) && rows_[first].cells.size() >= width_)) break;
      std::size_t later = i + 1;
      while (later < rows_.size() && !is_data(later)) ++later;
      return later < rows_.size() ? later : first;
    }
    return first;
  }

  /// The last row above the data that names the time column, or else the fullest row of the last block.
  [[nodiscard]] std::optional<std::size_t> header(std::size_t first_data) const {
    std::optional<std::size_t> fullest;
    std::size_t most = 0;
    bool block_ended = false;
    for (std::size_t i = first_data; i-- > 0;) {
      block_ended |= fullest && rows_[i].cells.empty();
      if (!is_content(i) || rows_[i].cells[0].ends_with(':')) continue;
      const std::size_t count = names_in(rows_[i]);
      if (2 * (count + 1) <= kinds_.filled_columns() || (count == 0 && kinds_.filled_columns() > 1)) continue;
      if (rows_[i].cells.size() == 1 && kinds_.filled_columns() > 1) continue;
      if (gives_units(i)) continue;
      if (is_across(i) || names_the_anchor(i)) return i;
      if (block_ended || count < most || (fullest && kinds_.filled_columns() == 1)) continue;
      fullest = i;
      most = count;
    }
    return fullest;
  }

  /// The comment just above the data, if it has a word for each column.
  [[nodiscard]] std::optional<std::size_t> commented_header(std::size_t first_data) const {
    if (first_data == 0 || !is_comment(rows_[first_data - 1][0])) return std::nullopt;
    const auto& cells = rows_[first_data - 1].cells;
    if (first_data > 1 && rows_[first_data - 2].cells.size() == cells.size() &&
        has_units_for(rows_[first_data - 1], rows_[first_data - 2])) {
      if (const auto above = commented_header(first_data - 1)) return above;
    }
    // "# offset 58287.77" states a fact. Numbers are names only beside a name for the times.
    const auto is_number = [](const auto& text) { return kind_of(text) == CellKind::number; };
    const auto names_time = [](const auto& text) { return kind_of_name(text) >= NameKind::time; };
    if (std::ranges::any_of(cells, is_number) && std::ranges::none_of(cells, names_time)) return std::nullopt;
    const bool fits =
        cells.size() - (cells[0].size() == 1 && !starts_with_sign_as_name(rows_[first_data - 1], width_) ? 1 : 0) ==
            width_ &&
        width_ > 1;
    return fits && !resembles_data(rows_[first_data - 1][*anchor_]) ? std::optional(first_data - 1) : std::nullopt;
  }

  /// The first row from `i` on that is no row of units or the like: only words, under a header of several columns.
  [[nodiscard]] std::size_t past_words(std::size_t i) const {
    const auto is_number = [](const auto& cell) { return kind_of(cell) == CellKind::number; };
    std::size_t first = i;
    while (anchor_ && width_ > 1 && first < rows_.size() && !is_data(first) &&
           std::ranges::none_of(rows_[first].cells, is_number))
      ++first;
    return first < rows_.size() ? first : i;
  }

  /// Whether a row is data but for its first number, where that is no time. It is to be refused, not passed over.
  [[nodiscard]] bool is_spoilt_data(std::size_t i, const HeldRow& header) const {
    if (!anchor_ || !kinds_.holds(*anchor_, CellKind::number) || kind_of_name(header[*anchor_]) >= NameKind::time)
      return false;
    std::size_t numbers = 0;
    for (std::size_t j = *anchor_ + 1; j < width_; ++j) {
      if (!kinds_.holds(j, CellKind::number)) continue;
      if (kind_of(rows_[i][j]) != CellKind::number) return false;
      ++numbers;
    }
    return numbers > 0 && is_content(i) && !header[*anchor_].empty() &&
           !could_be_year(plain_number_or_nan(rows_.back()[*anchor_]));
  }

 private:
  [[nodiscard]] bool is_content(std::size_t i) const { return !rows_[i].cells.empty() && !is_comment(rows_[i][0]); }

  [[nodiscard]] std::size_t next_content(std::size_t i) const {
    while (i < rows_.size() && !is_content(i)) ++i;
    return i;
  }

  [[nodiscard]] bool is_data(std::size_t i) const {
    if (rows_[i].cells.empty() ||
        (is_comment(rows_[i][0]) && (anchor_ == 0 || (rows_[i][0].size() == 1 && !rows_[i].starts.empty()))))
      return false;
    const std::string_view cell = rows_[i][*anchor_];
    if (kinds_.holds(*anchor_, CellKind::time)) return cell.size() >= 4 && resembles_data(cell);
    const CellKind kind = kind_of(cell, missing_);
    const auto is_number = [](const auto& text) { return kind_of(text) == CellKind::number; };
    const auto is_word = [](const auto& text) { return kind_of(text) == CellKind::text; };
    const auto later = std::span(rows_[i].cells).subspan(std::min(*anchor_, rows_[i].cells.size()));
    if (kind == CellKind::empty)
      return i > 0 && std::ranges::any_of(later, is_number) && std::ranges::none_of(later, is_word);
    return kind != CellKind::text || (is_digit(cell.front()) && is_digit(cell.back()) && resembles_data(cell));
  }

  /// The first and the last year, as they head the tables of climate indices.
  [[nodiscard]] bool is_range_of_years(std::size_t i) const {
    const auto is_year = [](const auto& cell) { return could_be_year(plain_number_or_nan(cell)); };
    return rows_[i].cells.size() == 2 && width_ > 12 && std::ranges::all_of(rows_[i].cells, is_year) &&
           i + 1 < rows_.size() && rows_[i + 1][0] == rows_[i][0];
  }

  /// Whether a row is the units of the one above, though its cell over the times, such as TS or yyyy-mm-dd, names them.
  [[nodiscard]] bool gives_units(std::size_t i) const {
    if (!anchor_ || i == 0 || !is_content(i - 1) ||
        names_in(rows_[i - 1]) < std::max<std::size_t>(names_in(rows_[i]), 1))
      return false;
    if (!is_full_header(i - 1) || (width_ <= 2 && !names_the_anchor(i - 1))) return false;
    const std::string over_times = to_lower(rows_[i][*anchor_]);
    if (over_times.size() > 4 && over_times.find("yy") != std::string::npos) return true;
    if (names_the_anchor(i - 1) && over_times == "ts") return true;
    return has_units_for(rows_[i], rows_[i - 1]);
  }

  /// Whether half the cells are units, and fewer of those above them. The columns of times do not count.
  static bool has_units_for(const HeldRow& row, const HeldRow& above) {
    std::size_t columns = 0;
    std::size_t units = 0;
    std::size_t units_above = 0;
    for (std::size_t j = 1; j < row.cells.size(); ++j) {
      const bool follows_year = kind_of_name(row[j - 1]) == NameKind::year && kind_of_name(row[j]) == NameKind::month;
      if (follows_year || kind_of_name(above[j]) >= NameKind::time) continue;
      ++columns;
      units += is_unit(row[j]) ? 1 : 0;
      units_above += is_unit(above[j]) ? 1 : 0;
    }
    return units > units_above && 2 * units >= columns;
  }

  [[nodiscard]] bool is_across(std::size_t i) const {
    if (!is_content(i) || !anchor_ || kinds_.holds(*anchor_, CellKind::time)) return false;
    const auto& cells = rows_[i].cells;
    if (cells.size() >= width_ && !times_across(cells).empty()) return true;
    // Steps across, or columns that are only numbered: 0, 1, 2, ... or 1, 2, 3, ... after a label.
    const std::size_t first = *anchor_ + (rows_[i][*anchor_].empty() ? 1 : 0);
    const std::size_t origin = rows_[i][first] == "0" ? 0 : 1;
    // Without a label, as pandas writes an array, they must count from 0 above a row of fractions.
    const auto is_fraction = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    const bool bare = origin == 0 && i + 1 < rows_.size() && std::ranges::all_of(rows_[i + 1].cells, is_fraction);
    bool numbered = (first > 0 || bare) && cells.size() >= first + (cells[0].empty() ? 1 : 3) && i == next_content(0);
    for (std::size_t j = first; numbered && j < cells.size(); ++j)
      numbered = cells[j] == std::to_string(j - first + origin);
    return numbered;
  }

  [[nodiscard]] bool names_the_anchor(std::size_t i) const {
    if (!anchor_ || names_in(rows_[i]) + 1 < std::min(kinds_.filled_columns(), kinds_.width_before_words()))
      return false;
    const NameKind kind = kind_of_name(rows_[i][*anchor_]);
    const bool labels_metadata =
        rows_[i].cells.size() == 2 && resembles_data(rows_[i][1 - std::min<std::size_t>(*anchor_, 1)]);
    return kind != NameKind::other && !labels_metadata;
  }

  [[nodiscard]] bool is_full_header(std::size_t i) const {
    if (!is_content(i) || names_in(rows_[i]) + 1 < kinds_.filled_columns() || rows_[i].cells.size() < width_)
      return false;
    if (width_ == 1 && !names_the_anchor(i)) return false;
    return !is_data(i) && std::ranges::none_of(rows_[i].cells, resembles_data);
  }

  /// The row's filled cells, the anchor's aside, which is often left without a name.
  [[nodiscard]] std::size_t names_in(const HeldRow& row) const {
    const auto filled = std::ranges::count_if(row.cells, [](const auto& cell) { return !cell.empty(); });
    return std::min<std::size_t>(filled - (anchor_ && !row[*anchor_].empty() ? 1 : 0), kinds_.widest());
  }

  std::span<const HeldRow> rows_;
  std::span<const std::string> missing_;
  const ColumnKinds& kinds_;
  std::size_t width_;
  std::optional<std::size_t> anchor_;
};

/// Whether a column can be parsed as it streams by: ids such as 007, and 1.234 where the point could be a thousands
/// mark, have to be kept as text.
bool is_plain(std::span<const HeldRow> data, std::size_t column, const Layout& layout, char delimiter) {
  bool doubtful_point = false;
  bool sure_point = delimiter != ';';
  for (const auto& row : data) {
    const std::string_view cell = row[column];
    if (is_missing(cell) || (is_comment(row[0]) && layout.anchor == 0) ||
        (layout.anchor && !resembles_data(row[*layout.anchor])))
      continue;
    const bool long_integer = cell.size() > 15 && std::ranges::all_of(cell, is_digit);
    if (!plain_number(cell) || long_integer || (cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]))) return false;
    if (!sure_point && cell.find('.') != std::string_view::npos)
      (written_number(cell, ',') ? doubtful_point : sure_point) = true;
  }
  return sure_point || !doubtful_point;
}

/// The rows before a second table, whose columns may be of other kinds. A short table of metadata is no first one.
std::span<const HeldRow> first_table(std::span<const HeldRow> rows, std::size_t header_line) {
  constexpr std::size_t least_rows = 5;
  constexpr std::size_t sure_rows = 12;
  const auto is_time = [](const auto& cell) { return kind_of(cell) == CellKind::time; };
  const auto is_record = [&](const HeldRow& row) {
    return !is_comment(row[0]) && (resembles_data(row[0]) || std::ranges::any_of(row.cells, is_time));
  };
  const auto is_head = [](const HeldRow& row) { return could_be_header(row.view()); };
  for (auto head = rows.begin(); (head = std::find_if(head, rows.end(), is_head)) != rows.end(); ++head) {
    if (head->line < header_line) continue;
    const auto end = std::find_if_not(head + 1, rows.end(), is_record);
    const auto count = static_cast<std::size_t>(end - head - 1);
    if (count < least_rows || (count < sure_rows && least_rows * count < static_cast<std::size_t>(rows.end() - end)))
      continue;
    return {rows.begin(), std::find_if(end, rows.end(), is_head)};
  }
  return rows;
}

}  // namespace

bool is_comment(std::string_view first_cell) {
  if (first_cell.starts_with('#'))
    return first_cell.size() < 3 || !(is_missing(first_cell) || first_cell.ends_with('!'));
  return first_cell == "%" || first_cell.starts_with("% ");
}

bool starts_with_sign_as_name(const HeldRow& row, std::size_t width) {
  const bool is_name = row[0].size() == 1 || row[0].starts_with("# of ") ||
                       (row[0].starts_with('%') && kind_of_name(row[0].substr(1)) == NameKind::other);
  return is_name && row.starts.empty() && row.cells.size() == width;
}

bool could_be_header(const Row& row) {
  return row.cells.size() - std::ranges::count(row.cells, "") >= 2 && !is_comment(row.cells[0]) &&
         std::ranges::none_of(row.cells, resembles_data) &&
         std::ranges::any_of(row.cells, [](auto cell) { return !is_missing(cell); });
}

bool Layout::fits_anchor(std::string_view cell) const {
  const CellKind kind = kind_of(cell);
  if (kind == CellKind::time || kind == CellKind::clock) return true;
  return anchor_holds == Anchor::numbers ? kind == CellKind::number : could_be_year(plain_number_or_nan(cell));
}

std::span<const std::string> times_across(std::span<const std::string> names) {
  std::size_t others = 0;
  const auto is_other = [](const auto& name) { return time_in_name(name).empty() && kind_of(name) == CellKind::text; };
  for (; others < 4 && !names.empty() && is_other(names.back()); ++others) names = names.first(names.size() - 1);
  std::size_t count = 0;
  bool only_years = true;
  std::optional<double> later_year;
  double direction = 0;
  for (auto name = names.rbegin(); name != names.rend() && !time_in_name(*name).empty(); ++name, ++count) {
    const auto year = plain_number(time_in_name(*name));
    only_years &= year.has_value();
    if (!year) continue;
    const double step = later_year ? *later_year - *year : 0;
    if (later_year && (step == 0 || std::abs(step) > 10 || step * direction < 0)) return {};
    direction = step;
    later_year = year;
  }
  return names.last(count >= (only_years || others > 0 ? 3 : 2) ? count : 0);
}

Layout find_layout(std::span<const HeldRow> rows, const ReadOptions& options, char delimiter) {
  rows = first_table(rows, options.header_line.value_or(0));
  const ColumnKinds kinds(rows, options);
  const Survey survey(rows, kinds, options);
  Layout layout{.anchor = kinds.anchor(), .anchor_holds = kinds.anchor_holds()};
  if (options.header_line) {
    layout.first_data = survey.after_line(*options.header_line);
    if (layout.first_data > 0) layout.header = layout.first_data - 1;
    if (layout.header && (rows[*layout.header].line != *options.header_line || rows[*layout.header].cells.empty())) {
      throw InputError(fmt::format("`--header` has {}, but no row starts on that line", *options.header_line));
    }
    if (layout.header) layout.first_data = survey.past_words(layout.first_data);
  } else {
    layout.first_data = survey.first_data();
    layout.header = survey.header(layout.first_data);
    if (!layout.header && layout.anchor) layout.header = survey.commented_header(layout.first_data);
    while (layout.header && layout.first_data > *layout.header + 1 &&
           survey.is_spoilt_data(layout.first_data - 1, rows[*layout.header]))
      --layout.first_data;
  }
  const auto data = rows.subspan(layout.first_data);
  if (layout.header) {
    layout.names = names_of(rows[*layout.header], data, kinds.width());
    if (!options.header_line) complete_names(layout, rows);
  } else {
    for (const auto& row : data) {
      const bool counts = !is_comment(row[0]) && (!layout.anchor || resembles_data(row[*layout.anchor]));
      if (counts && row.cells.size() > layout.names.size()) layout.names.resize(row.cells.size());
    }
  }
  std::vector<bool> asked(layout.names.size());
  for (const std::string& reference : options.text_columns) {
    if (const auto column = ColumnNames(layout.names).find(reference)) asked[*column] = true;
  }
  for (std::size_t j = 0; j < layout.names.size(); ++j) {
    const bool is_id = kind_of_name(layout.names[j]) == NameKind::id || asked[j];
    layout.plain.push_back(!is_id && is_plain(data, j, layout, delimiter));
  }
  return layout;
}

}  // namespace nonstat::inline io_detail
