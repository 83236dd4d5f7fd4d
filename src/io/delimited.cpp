// RFC 4180, read leniently: any line ends, blanks around cells, and a quote that does not close a cell is a character.
// Cells are views into the buffer, so a row costs one pass over its bytes.
// libcsv takes over twice as long to split the rows, and cannot split at runs of blanks.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>
#include <deque>

#include "io/cells.hpp"
#include "io/rows.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }

using Bytes = unsigned char __attribute__((vector_size(16)));

/// A bit for each of the next 16 bytes that is the delimiter, or may need care: controls, blanks and quotes.
unsigned marks_at(const char* at, char delimiter) {
  Bytes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  const auto marked = (bytes <= '"') | (bytes == static_cast<unsigned char>(delimiter));
  // The product gathers the lowest bit of each byte in the highest byte.
  const auto gather = [](std::uint64_t half) { return (half & 0x0101010101010101U) * 0x0102040810204080U >> 56U; };
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(marked);
  return gather(low) | gather(high) << 8U;
}

class DelimitedRows : public RowSource {
 public:
  DelimitedRows(std::string_view head, ByteSource rest, char delimiter, std::size_t size)
      : source_(std::move(rest)),
        delimiter_(delimiter),
        by_blanks_(delimiter == any_blanks || delimiter == wide_blanks),
        size_(size),
        end_(head.size()) {
    buffer_.reserve(head.size() + padding.size());
    (buffer_ = head) += padding;
  }

  bool next(Row& row) override {
    if (!by_blanks_ && split_plain(row)) return true;
    for (;; refill()) {
      if (start_ >= end_ && !source_) return false;
      if (split(row)) return true;
    }
  }

  [[nodiscard]] double progress() const override {
    return size_ == 0 ? 0 : static_cast<double>(dropped_ + start_) / static_cast<double>(size_);
  }

 private:
  /// Follows the data, so that scans need no check for the end.
  static constexpr std::array<char, 2 * sizeof(Bytes)> padding_bytes{'\n'};
  static constexpr std::string_view padding{padding_bytes.data(), padding_bytes.size()};

  void refill() {
    const std::size_t kept = end_ - start_;
    check_length(kept);
    std::memmove(buffer_.data(), buffer_.data() + start_, kept);
    dropped_ += start_;
    const std::size_t room = std::max<std::size_t>(kept, 1 << 18);
    if (buffer_.size() < kept + room + padding.size()) buffer_.resize(kept + room + padding.size());
    const std::size_t count = source_(buffer_.data() + kept, room);
    if (count == 0) source_ = nullptr;
    start_ = 0;
    end_ = kept + count;
    padding.copy(buffer_.data() + end_, padding.size());
  }

  void check_length(std::size_t length) const {
    if (length <= longest_line) return;
    throw InputError(fmt::format("line {} is longer than the limit of {} MB, or has a quote that is not closed", line_,
                                 longest_line >> 20));
  }

  [[nodiscard]] const char* skip_blanks(const char* at) const {
    while (is_blank(*at) && (by_blanks_ || *at != delimiter_)) ++at;
    return at;
  }

  [[nodiscard]] const char* end_of_cell(const char* at) const {
    if (by_blanks_) {
      while (!ends_line(*at) && *at != '\t' && (*at != ' ' || (delimiter_ == wide_blanks && at[1] != ' '))) ++at;
    } else {
      while (*at != delimiter_ && (static_cast<unsigned char>(*at) > '\r' || !ends_line(*at))) ++at;
    }
    return at;
  }

  /// The quote that closes the one at `open`, or the end of the data.
  [[nodiscard]] const char* closing_quote(const char* open) const {
    const char* const end = buffer_.data() + end_;
    const char* at = open + 1;
    while ((at = std::find(at, end, '"')) < end && at[1] == '"') at += 2;
    return at;
  }

  std::string_view unquote(std::string_view text, std::uint32_t& breaks) {
    bool doubled = false;
    for (const char c : text) {
      breaks += c == '\n' ? 1 : 0;
      doubled |= c == '"';
    }
    if (!doubled) return text;
    std::string& single = unescaped_.emplace_back();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) single += text[i];
    return single;
  }

  /// Adds the cell at `at`, and gives its end, or null if more data are needed to find that.
  const char* take_cell(const char* at, Row& row, std::uint32_t& breaks) {
    if (*at == '"') {
      const char* close = closing_quote(at);
      if (close < buffer_.data() + end_) {
        const char* after = skip_blanks(close + 1);
        if (*after == delimiter_ || ends_line(*after) || (by_blanks_ && after > close + 1)) {
          row.cells.push_back(trim(unquote({at + 1, close}, breaks)));
          return after;
        }
      } else if (source_) {
        return nullptr;
      }
    }
    const char* end = end_of_cell(at);
    std::string_view cell = trim({at, end});
    // Exports write ="007" to keep a cell from a spreadsheet's conversions.
    if (*at == '=' && cell.size() > 2 && cell[1] == '"' && cell.find('"', 2) == cell.size() - 1)
      cell = cell.substr(2, cell.size() - 3);
    row.cells.push_back(cell);
    return end;
  }

  /// The usual row, 16 bytes at a time. False if it has a quote, a blank beside a delimiter, or anything else odd.
  bool split_plain(Row& row) {
    row.cells.clear();
    const char *const first = buffer_.data() + start_, *const end = buffer_.data() + end_, *cell = first;
    const char* const limit = first + std::min<std::ptrdiff_t>(end - first, most_columns - sizeof(Bytes));
    for (const char* block = first; block < limit; block += sizeof(Bytes)) {
      for (unsigned marks = marks_at(block, delimiter_); marks != 0; marks &= marks - 1) {
        const char* const at = block + std::countr_zero(marks);
        if (*at == ' ' && at > cell && at[1] > '"' && at[1] != delimiter_) continue;
        if (*at != delimiter_ && !ends_line(*at)) return false;
        row.cells.emplace_back(cell, at - cell);
        cell = at + 1;
        if (!ends_line(*at)) continue;
        if (at + 2 >= end || row.cells.back().empty() || (*at == '\r' && *cell++ != '\n')) return false;
        start_ = cell - buffer_.data();
        row.line = line_++;
        return true;
      }
    }
    return false;
  }

  /// False if the row may go on past the buffer.
  bool split(Row& row) {
    row.cells.clear();
    row.starts.clear();
    if (!unescaped_.empty()) unescaped_.clear();
    std::uint32_t breaks = 1;
    const char* const first = buffer_.data() + start_;
    const char* at = skip_blanks(first);
    while (!ends_line(*at)) {
      if (row.cells.size() == most_columns) {
        throw InputError(fmt::format("line {} has more than the limit of {} columns; put the times down the rows",
                                     line_, most_columns));
      }
      if (by_blanks_) row.starts.push_back(at - first);
      at = take_cell(at, row, breaks);
      if (at == nullptr) return false;
      if (!ends_line(*at)) at = skip_blanks(by_blanks_ ? at : at + 1);
    }
    if (source_ && at + 2 >= buffer_.data() + end_) return false;
    check_length(at - first);
    const bool more = at + 1 < buffer_.data() + end_;
    at += *at == '\r' && at[1] == '\n' ? 2 : more && *at == '\r' && at[1] == '\r' && at[2] == '\n' ? 3 : 1;
    while (!row.cells.empty() && (row.cells.back().empty() || row.cells.back() == "\x1a")) row.cells.pop_back();
    start_ = at - buffer_.data();
    row.line = line_;
    line_ += breaks;
    return true;
  }

  ByteSource source_;
  char delimiter_;
  bool by_blanks_;
  std::size_t size_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_;
  std::size_t dropped_ = 0;
  std::uint32_t line_ = 1;
  std::deque<std::string> unescaped_;
};

struct Trial {
  double score = 0;  ///< The mean share of a row's cells that are readable.
  std::size_t first_width = 0;
  std::size_t widest = 0;
  bool ascending = true;  ///< The first cells are numbers, each above the last.
};

Trial try_delimiter(std::string_view head, char delimiter) {
  constexpr std::size_t rows_tried = 60;
  constexpr std::size_t cells_tried = 30;
  Trial trial;
  DelimitedRows rows(head, nullptr, delimiter, 0);
  std::optional<double> previous;
  std::size_t count = 0;
  for (Row row; count < rows_tried && rows.next(row);) {
    if (row.cells.empty() || row.cells[0].starts_with('#') || row.cells[0].starts_with('%')) continue;
    if (trial.first_width == 0) trial.first_width = row.cells.size();
    const auto cells = std::span(row.cells).first(std::min(row.cells.size(), cells_tried));
    if (std::ranges::none_of(cells, [](auto cell) { return std::ranges::any_of(cell, is_digit); })) continue;
    const auto readable = std::ranges::count_if(cells, [](auto cell) { return kind_of(cell) != CellKind::text; });
    trial.score += static_cast<double>(readable) / static_cast<double>(cells.size());
    trial.widest = std::max(trial.widest, row.cells.size());
    const auto number = plain_number(cells[0]);
    trial.ascending &= !previous || number > previous;
    previous = number;
    ++count;
  }
  trial.score /= static_cast<double>(std::max<std::size_t>(count, 1));
  return trial;
}

}  // namespace

std::unique_ptr<RowSource> delimited_rows(std::string_view head, ByteSource rest, char delimiter, std::size_t size) {
  return std::make_unique<DelimitedRows>(head, std::move(rest), delimiter, size);
}

char find_delimiter(std::string_view head) {
  head = head.substr(0, 1 << 16);
  char best = ',';
  Trial best_trial;
  for (const char delimiter : {'\t', ';', '|', ',', any_blanks, wide_blanks}) {
    const bool blanks = delimiter == any_blanks || delimiter == wide_blanks;
    if (head.find(blanks ? ' ' : delimiter) == std::string_view::npos) continue;
    const Trial trial = try_delimiter(head, delimiter);
    // Spaces also occur within the cells of a delimited file, so they must do clearly better.
    const bool rival_is_character = best_trial.score > 0 && best != any_blanks;
    if (trial.score > best_trial.score + (blanks && rival_is_character ? 0.3 : 0.02)) {
      best = delimiter;
      best_trial = trial;
    }
  }
  // One column of "1,5" or "Jan 2020" must not be cut in two.
  const Trial whole = try_delimiter(head, no_delimiter);
  const bool cut_in_error = best_trial.first_width == 1 && best_trial.widest > 1 && !best_trial.ascending;
  return whole.score > best_trial.score + (cut_in_error ? -0.02 : 0.02) ? no_delimiter : best;
}

}  // namespace nonstat::inline io_detail
