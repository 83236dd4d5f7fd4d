#include <fmt/core.h>

#include <utility>

#include "io/cells.hpp"
#include "io/column_builder.hpp"
#include "io/columns.hpp"
#include "io/layout.hpp"
#include "io/row_kinds.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::size_t longest_footer = 1000;
constexpr std::size_t most_details = 200;
/// The cells that short rows may leave to be filled in, beyond as many as were written.
constexpr std::size_t most_padding = 30'000'000;

class FrameBuilder {
 public:
  FrameBuilder(std::span<const HeldRow> head, const ReadOptions& options, char delimiter)
      : layout_(find_layout(head, options, delimiter)), markers_(options.missing), kinds_(layout_, head, markers_) {
    frame_.delimiter = delimiter;
    for (const bool plain : layout_.plain) columns_.emplace_back(plain);
    for (std::size_t i = 0; i < layout_.first_data; ++i) {
      if (i != layout_.header) skip(head[i].view(), is_comment(head[i][0]) ? comments_ : above_);
    }
    if (layout_.header) {
      note_spans(head[*layout_.header].view());
      frame_.details.emplace_back("layout", fmt::format("the header is line {}", head[*layout_.header].line));
    }
    for (std::size_t i = layout_.first_data; i < head.size() && spans_.empty(); ++i) {
      if (!is_comment(head[i][0])) note_spans(head[i].view());
    }
    for (const auto& held : head.subspan(layout_.first_data)) {
      Row row = held.view();
      if (!ended()) add(row);
    }
  }

  [[nodiscard]] std::size_t rows() const { return frame_.rows; }

  void reserve(std::size_t rows) {
    for (auto& column : columns_) column.reserve(rows);
  }

  /// Whether another table has begun, so that no more rows are wanted.
  [[nodiscard]] bool ended() const { return next_table_ != 0; }

  void add(Row& row) {
    if (row.cells.empty()) {
      if (columns_.size() == 1 && doubtful_.size() < longest_footer) doubtful_.emplace_back(row);
      return;
    }
    if (!row.starts.empty()) align(row);
    const std::string_view anchor = kinds_.anchor_of(row);
    const bool data = !layout_.anchor || resembles_data(anchor) || kinds_.is_gap(row, anchor);
    if (is_comment(row.cells[0]) && !(data && kinds_.has_id_like_comment(row))) {
      titled_ = true;
      return skip(row, comments_);
    }
    const bool follows_on = row.line == next_line_ && row.cells.size() == columns_.size();
    if (data && follows_on) return append(row);
    add_unusual(row, data);
  }

  /// A row after a break, of another width, or that is not like data.
  [[gnu::noinline]] void add_unusual(const Row& row, bool data) {
    if (kinds_.is_repeat(row)) return skip_repeat(row);
    if (data && (row.cells.size() != columns_.size() || !doubtful_.empty() || !row.starts.empty()))
      data = !kinds_.is_note(row);
    if (!data && !kinds_.has_values(row) && doubtful_.size() < longest_footer) {
      doubtful_.emplace_back(row);
      return;
    }
    if (frame_.rows > 0)
      next_table_ = doubtful_.size() < longest_footer ? line_of_next_table(row) : line_of_table_in(doubtful_);
    if (ended()) return;
    if (first_row_.empty())
      first_row_.assign(row.cells.begin(), row.cells.begin() + std::min(row.cells.size(), columns_.size()));
    repeat_line_ = 0;
    titled_ = false;
    admit_doubtful();
    append(row);
  }

  Frame finish() {
    if (!ended()) next_table_ = line_of_table_in(doubtful_);
    if (ended()) doubtful_.clear();
    if (!doubtful_.empty() && continues_data(doubtful_[0])) {
      append(doubtful_[0].view());
      doubtful_.erase(doubtful_.begin());
    }
    for (const auto& row : doubtful_) skip(row.view(), below_);
    if (frame_.rows == 0) throw InputError("there are no rows of data");
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const bool filled = j < layout_.anchor && columns_[j].fill_down();
      frame_.columns.push_back(columns_[j].finish(layout_.names[j]));
      if (filled)
        frame_.assumptions.emplace_back(
            "filled_down",
            fmt::format("repeated each label of column {} in the empty cells below it", frame_.title(j)));
    }
    const auto say = [&](const Skipped& rows, std::string_view noun, std::string_view where) {
      if (rows.count == 0) return;
      const std::string text = rows.count == 1 ? fmt::format(" ({})", rows.first) : "";
      frame_.assumptions.emplace_back("skipped", fmt::format("skipped {}{}{}", counted(rows.count, noun), where, text));
    };
    say(comments_, "comment line", "");
    say(above_, "row", " above the data");
    say(repeats_, "repeated header", "");
    say(titles_, "title", " within the data");
    say(below_, "row", " below the data");
    say(remarks_, "remark", " after the last column");
    if (ended()) {
      frame_.assumptions.emplace_back(
          "more_tables", fmt::format("read the first of several tables (`--header {}` reads the next)", next_table_));
    }
    if (!layout_.header) frame_.assumptions.emplace_back("no_header", "found no header");
    return std::move(frame_);
  }

 private:
  struct Skipped {
    std::size_t count = 0;
    std::string first;
  };

  /// The line of the header among the rows that came since the last data, if `row` is the first of another table.
  /// The same header again only starts a new page, unless it is set apart and the rows start over.
  [[nodiscard]] std::uint32_t line_of_next_table(const Row& row) const {
    const auto starts_over = [&] {
      for (std::size_t j = 0; j < std::min(row.cells.size(), first_row_.size()); ++j) {
        const bool is_key = j < layout_.anchor || (j == layout_.anchor && !kinds_.across()) ||
                            kind_of(first_row_[j]) == CellKind::text || kind_of_name(layout_.names[j]) == NameKind::id;
        if (is_key && row.cells[j] != first_row_[j]) return false;
      }
      return true;
    };
    const auto header =
        std::ranges::find_if(doubtful_, [](const HeldRow& held) { return could_be_header(held.view()); });
    if (header == doubtful_.end()) {
      const bool set_apart = repeat_line_ != 0 && (titled_ || repeat_line_ > next_line_);
      return set_apart && starts_over() && !has_new_number(row) ? repeat_line_ : 0;
    }
    const std::string_view name = (*header)[layout_.anchor.value_or(0)];
    const bool names_times =
        kind_of_name(name) >= NameKind::time || (!name.empty() && std::ranges::count(layout_.names, name) > 0);
    const bool other_width = header->cells.size() != columns_.size() && header->cells.size() == row.cells.size();
    return names_times || other_width || starts_over() ? header->line : 0;
  }

  /// Whether a column that has had one number to each block, such as a store's, has a new one.
  [[nodiscard]] bool has_new_number(const Row& row) const {
    for (std::size_t j = 0; j < std::min(row.cells.size(), first_row_.size()); ++j) {
      if (row.cells[j] != first_row_[j] && columns_[j].starts_constant()) return true;
    }
    return false;
  }

  /// A last row such as "Apirl 2020,4" is a mistyped one, to be refused, and no footer.
  [[nodiscard]] bool continues_data(const HeldRow& row) const {
    const std::string_view anchor = row[layout_.anchor.value_or(0)];
    if (row.line != next_line_ || row.cells.size() < 2 || row.cells.size() > columns_.size()) return false;
    if (layout_.fits_anchor(anchor) && row.starts.empty()) return true;
    return row.cells.size() == columns_.size() && kind_of(row.cells.back()) == CellKind::number &&
           anchor.size() <= 20 && std::ranges::count_if(anchor, is_digit) >= 2 && !is_summary(anchor);
  }

  void skip(const Row& row, Skipped& skipped) {
    if (row.cells.empty()) return;
    if (++skipped.count > 1 && frame_.details.size() >= most_details) return;
    std::string text;
    for (const auto cell : row.cells) (text += text.empty() ? "" : " ") += cell.substr(0, 100);
    if (skipped.count == 1) skipped.first = quote(text);
    frame_.details.emplace_back("skipped", fmt::format("skipped line {}: {}", row.line, quote(text)));
  }

  /// A lone cell before it is the title of the next page or block.
  void skip_repeat(const Row& header) {
    if (repeat_line_ == 0) repeat_line_ = header.line;
    while (!doubtful_.empty() && doubtful_.back().cells.size() == 1 && columns_.size() > 1) {
      skip(doubtful_.back().view(), titles_);
      doubtful_.pop_back();
      titled_ = true;
    }
    skip(header, repeats_);
  }

  /// Data have followed, so these rows were no footer: they are read, and refused if they cannot be.
  /// In a single column an empty line is a missing value.
  void admit_doubtful() {
    for (const auto& row : std::exchange(doubtful_, {})) {
      if (frame_.rows > 0 || !row.cells.empty()) append(row.view());
    }
  }

  void note_spans(const Row& row) {
    if (row.starts.empty() || row.cells.size() != columns_.size()) return;
    spans_.clear();
    for (std::size_t j = 0; j < row.cells.size(); ++j)
      spans_.emplace_back(row.starts[j], row.starts[j] + row.cells[j].size());
  }

  /// Blanks leave no trace of an empty cell, so the cells of a short row go to the columns that they stand under.
  void align(Row& row) {
    note_spans(row);
    if (row.cells.size() >= spans_.size() || is_comment(row.cells[0])) return;
    std::vector<std::string_view> placed;
    for (std::size_t k = 0; k < row.cells.size(); ++k) {
      while (placed.size() < spans_.size() && spans_[placed.size()].second <= row.starts[k]) placed.emplace_back();
      if (placed.size() == spans_.size() || spans_[placed.size()].first >= row.starts[k] + row.cells[k].size()) return;
      placed.push_back(row.cells[k]);
    }
    row.cells = std::move(placed);
  }

  /// Words after the last column are a remark. A number there, or words that run on, show that a cell was split.
  [[gnu::noinline]] void skip_remark(const Row& row) {
    const auto beyond = std::span(row.cells).subspan(columns_.size());
    const auto first = std::ranges::find_if_not(beyond, &std::string_view::empty);
    const bool set_apart = first != beyond.begin();
    const bool is_words = kind_of(*first) == CellKind::text || first->starts_with('*');
    if (columns_.empty() || !is_words || (!set_apart && kind_of(row.cells[columns_.size() - 1]) == CellKind::text)) {
      throw InputError(fmt::format(
          "line {}, column {}: {} lies beyond the {} of the table; quote any cell that holds the delimiter, or give "
          "`--delimiter` or `--header`",
          row.line, first - beyond.begin() + columns_.size() + 1, quote(*first), counted(columns_.size(), "column")));
    }
    if (remarks_.count++ == 0) remarks_.first = quote(*first);
  }

  void append(const Row& row) {
    const std::size_t count = row.cells.size();
    if (count > columns_.size()) skip_remark(row);
    next_line_ = row.line + 1;
    written_ += count;
    if (++frame_.rows > most_rows) throw InputError(fmt::format("there are more than the limit of {} rows", most_rows));
    if (frame_.rows * columns_.size() > 10 * written_ + most_padding) {
      throw InputError(
          fmt::format("line {}: the rows are far shorter than the header of {} columns; check `--delimiter`", row.line,
                      columns_.size()));
    }
    for (std::size_t j = 0; j < columns_.size(); ++j) columns_[j].add(j < count ? row.cells[j] : "", markers_);
    frame_.lines.add(row.line);
  }

  Layout layout_;
  std::span<const std::string> markers_;
  RowKinds kinds_;
  Frame frame_;
  std::vector<ColumnBuilder> columns_;
  std::vector<std::string> first_row_;
  std::vector<HeldRow> doubtful_;  ///< The rows since the last data, which are a footer if no more follow.
  std::uint32_t next_line_ = 0;    ///< The line after the last data.
  std::uint32_t repeat_line_ = 0;  ///< Of a header that was repeated since then.
  bool titled_ = false;            ///< A title or a comment has come since then.
  std::uint32_t next_table_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
  std::size_t written_ = 0;
  Skipped comments_;
  Skipped above_;
  Skipped repeats_;
  Skipped titles_;
  Skipped below_;
  Skipped remarks_;
};

/// Enough rows to see past titles and metadata.
std::vector<HeldRow> read_head(RowSource& rows, const ReadOptions& options) {
  std::vector<HeldRow> head;
  std::size_t content = 0;
  std::size_t size = 0;
  for (Row row; content < 400 && head.size() < 20'000 && (size < 1'000'000 || content < 3) && rows.next(row);) {
    head.emplace_back(row);
    if (!row.cells.empty() && !is_comment(row.cells[0]) && row.line > options.header_line.value_or(0)) ++content;
    for (const auto cell : row.cells) size += 4 + cell.size();
  }
  return head;
}

}  // namespace

Frame build_frame(RowSource& rows, const ReadOptions& options, char delimiter) {
  FrameBuilder builder(read_head(rows, options), options, delimiter);
  bool reserved = false;
  for (Row row; !builder.ended() && rows.next(row);) {
    builder.add(row);
    // Growing by doubling would copy the columns, and hold them twice while it does.
    if (!reserved && rows.progress() > 0.05) {
      builder.reserve(static_cast<std::size_t>(1.25 * static_cast<double>(builder.rows()) / rows.progress()));
      reserved = true;
    }
  }
  return builder.finish();
}

}  // namespace nonstat::inline io_detail
