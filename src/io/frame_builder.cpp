#include <fmt/core.h>

#include <utility>

#include "io/cells.hpp"
#include "io/layout.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

constexpr std::size_t longest_footer = 1000;
constexpr std::size_t most_details = 200;
/// The cells that short rows may leave to be filled in, beyond as many as were written.
constexpr std::size_t most_padding = 30'000'000;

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

class FrameBuilder {
 public:
  FrameBuilder(std::span<const HeldRow> head, const ReadOptions& options, char delimiter)
      : layout_(find_layout(head, options, delimiter)), markers_(options.missing) {
    frame_.delimiter = delimiter;
    for (const bool plain : layout_.plain) columns_.emplace_back(plain);
    for (std::size_t i = 0; i < layout_.first_data; ++i) {
      if (i != layout_.header) skip(head[i].view(), is_comment(head[i][0]) ? comments_ : above_);
    }
    if (layout_.header) {
      header_ = head[*layout_.header].cells;
      note_spans(head[*layout_.header].view());
      frame_.details.push_back(fmt::format("the header is line {}", head[*layout_.header].line));
    }
    for (std::size_t i = layout_.first_data; i < head.size() && spans_.empty(); ++i) {
      if (!is_comment(head[i][0])) note_spans(head[i].view());
    }
    for (const auto& held : head.subspan(layout_.first_data)) {
      Row row = held.view();
      add(row);
    }
  }

  [[nodiscard]] std::size_t rows() const { return frame_.rows; }

  void reserve(std::size_t rows) {
    for (auto& column : columns_) column.reserve(rows);
  }

  void add(Row& row) {
    if (row.cells.empty()) {
      if (columns_.size() == 1 && doubtful_.size() < longest_footer) doubtful_.emplace_back(row);
      return;
    }
    if (!row.starts.empty()) align(row);
    const std::string_view anchor = layout_.anchor < row.cells.size() ? row.cells[layout_.anchor.value_or(0)] : "";
    const bool data = !layout_.anchor || resembles_data(anchor) || is_gap(row, anchor);
    const bool id_with_hash = data && layout_.anchor > 0 && row.cells[0].size() > 1 && row.cells[0][1] != ' ';
    if (is_comment(row.cells[0]) && !id_with_hash) return skip(row, comments_);
    if (!data && std::ranges::equal(row.cells, header_)) return skip_repeated_header(row);
    if (!data && !has_values(row) && doubtful_.size() < longest_footer) {
      doubtful_.emplace_back(row);
      return;
    }
    if (!doubtful_.empty()) admit_doubtful();
    append(row);
  }

  Frame finish() {
    if (!doubtful_.empty() && continues_data(doubtful_[0])) {
      append(doubtful_[0].view());
      doubtful_.erase(doubtful_.begin());
    }
    for (const auto& row : doubtful_) skip(row.view(), below_);
    if (frame_.rows == 0) throw InputError("there are no rows of data");
    for (std::size_t j = 0; j < columns_.size(); ++j) frame_.columns.push_back(columns_[j].finish(layout_.names[j]));
    const auto say = [&](const Skipped& rows, std::string_view noun, std::string_view where) {
      if (rows.count == 0) return;
      const std::string text = rows.count == 1 ? fmt::format(" ({})", rows.first) : "";
      frame_.assumptions.push_back(fmt::format("skipped {}{}{}", counted(rows.count, noun), where, text));
    };
    say(comments_, "comment line", "");
    say(above_, "row", " above the data");
    say(repeats_, "repeated header", "");
    say(titles_, "title", " within the data");
    say(below_, "row", " below the data");
    if (!layout_.header) frame_.assumptions.emplace_back("found no header");
    return std::move(frame_);
  }

 private:
  struct Skipped {
    std::size_t count = 0;
    std::string first;
  };

  /// A marker in place of the time or the value, and not the star of a footnote.
  [[nodiscard]] bool is_gap(const Row& row, std::string_view anchor) const {
    const auto is_marker = [&](std::string_view cell) { return is_missing(cell, markers_); };
    return !anchor.empty() && is_marker(anchor) &&
           (std::ranges::all_of(row.cells, is_marker) || std::ranges::any_of(row.cells, resembles_data));
  }

  /// A row whose first number is absent is still data if it has another, or if a month follows the absent year.
  [[nodiscard]] bool has_values(const Row& row) const {
    const std::size_t anchor = *layout_.anchor;
    if (anchor + 1 >= std::min(row.cells.size(), columns_.size()) || !row.cells[anchor].empty()) return false;
    const bool part_follows = kind_of_name(layout_.names[anchor + 1]) > NameKind::year;
    if (part_follows) return !row.cells[anchor + 1].empty() && !is_summary(row.cells[anchor + 1]);
    return anchor > 0 && layout_.plain[anchor] && plain_number(row.cells.back());
  }

  /// A last row such as "Apirl 2020,4" is a mistyped one, to be refused, and no footer.
  [[nodiscard]] bool continues_data(const HeldRow& row) const {
    const std::string_view anchor = row[layout_.anchor.value_or(0)];
    return frame_.rows > 0 && row.line == frame_.lines[frame_.rows - 1] + 1 && row.cells.size() > 1 &&
           row.cells.size() == columns_.size() && kind_of(row.cells.back()) == CellKind::number &&
           anchor.size() <= 20 && std::ranges::count_if(anchor, is_digit) >= 2 && !is_summary(anchor);
  }

  void skip(const Row& row, Skipped& skipped) {
    if (row.cells.empty()) return;
    if (++skipped.count > 1 && frame_.details.size() >= most_details) return;
    std::string text;
    for (const auto cell : row.cells) (text += text.empty() ? "" : " ") += cell.substr(0, 100);
    if (skipped.count == 1) skipped.first = quote(text);
    frame_.details.push_back(fmt::format("skipped line {}: {}", row.line, quote(text)));
  }

  /// A lone cell before it is the title of the next page or block.
  void skip_repeated_header(const Row& header) {
    while (!doubtful_.empty() && doubtful_.back().cells.size() == 1 && columns_.size() > 1) {
      skip(doubtful_.back().view(), titles_);
      doubtful_.pop_back();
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

  void append(const Row& row) {
    const std::size_t count = row.cells.size();
    if (count > columns_.size()) {
      throw InputError(fmt::format(
          "line {}, column {}: {} lies beyond the {} of the table; quote any cell that holds the delimiter, or give "
          "--delimiter or --header",
          row.line, count, quote(row.cells.back()), counted(columns_.size(), "column")));
    }
    written_ += count;
    if (++frame_.rows > most_rows) throw InputError(fmt::format("there are more than the limit of {} rows", most_rows));
    if (frame_.rows * columns_.size() > 10 * written_ + most_padding) {
      throw InputError(fmt::format("line {}: the rows are far shorter than the header of {} columns; check --delimiter",
                                   row.line, columns_.size()));
    }
    for (std::size_t j = 0; j < columns_.size(); ++j) columns_[j].add(j < count ? row.cells[j] : "", markers_);
    frame_.lines.add(row.line);
  }

  Layout layout_;
  std::span<const std::string> markers_;
  Frame frame_;
  std::vector<ColumnBuilder> columns_;
  std::vector<std::string> header_;
  std::vector<HeldRow> doubtful_;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
  std::size_t written_ = 0;
  Skipped comments_;
  Skipped above_;
  Skipped repeats_;
  Skipped titles_;
  Skipped below_;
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
  for (Row row; rows.next(row);) {
    builder.add(row);
    // Growing by doubling would copy the columns, and hold them twice while it does.
    if (!reserved && rows.progress() > 0.05) {
      builder.reserve(static_cast<std::size_t>(1.25 * static_cast<double>(builder.rows()) / rows.progress()));
      reserved = true;
    }
  }
  return builder.finish();
}

}  // namespace nonstat
