#pragma once
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "nonstat/series/series.hpp"

/// Typed columns: what a file is read into, and what a data frame is viewed as. Nothing is known yet of their roles.
namespace nonstat {

/// Distinct texts, numbered in order of first appearance.
class Words {
 public:
  /// The word's number, old or new. Repeated, cyclic and ascending input is served without hashing.
  std::uint32_t add(std::string_view word);
  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t code) const {
    return {characters_.data() + ends_[code], ends_[code + 1] - ends_[code]};
  }

 private:
  std::uint32_t find_or_append(std::string_view word);
  std::uint32_t& entry(std::string_view word);
  void index_all();

  std::string characters_;
  std::vector<std::uint32_t> ends_{0};
  std::vector<std::uint32_t> table_;  ///< Open addressing, holding code + 1 for the first `indexed_` words.
  std::uint32_t indexed_ = 0;
  std::uint32_t last_ = 0;
  std::uint32_t greatest_ = 0;
};

/// NaN is a missing value.
using Numbers = std::span<const double>;

/// Row i holds words[codes[i]]; "" is a missing value. Numbers and times may be given as text, too.
struct Texts {
  std::span<const std::uint32_t> codes;
  std::shared_ptr<const Words> words;
};

struct Instants {
  static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::min();

  /// Unix time if there is a zone or there are offsets, else the wall clock.
  std::span<const std::int64_t> micros;
  std::span<const std::int32_t> offsets;  ///< Seconds east of UTC for each row, or empty.
  std::string zone;                       ///< Such as Europe/Berlin, or empty.
};

struct FrameColumn {
  std::string name;
  std::variant<Numbers, Texts, Instants> cells;
  std::shared_ptr<const void> storage;  ///< Keeps the cells alive. Null if the caller does.
};

[[nodiscard]] FrameColumn owned_column(std::string name, std::vector<double> numbers);
[[nodiscard]] FrameColumn owned_column(std::string name, std::vector<std::uint32_t> codes, Words words);

/// The line of the file that each row came from, held as runs of consecutive lines.
class RowLines {
 public:
  void add(std::uint32_t line) {
    if (runs_.empty() || line - runs_.back().second != rows_ - runs_.back().first) runs_.emplace_back(rows_, line);
    ++rows_;
  }
  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] std::uint32_t operator[](std::size_t row) const {
    return runs_.size() == 1 ? runs_[0].second + row : search(row);
  }

 private:
  [[nodiscard]] std::uint32_t search(std::size_t row) const;

  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs_;  ///< The first row and its line.
  std::uint32_t rows_ = 0;
};

struct Frame {
  std::vector<FrameColumn> columns;
  std::size_t rows = 0;
  RowLines lines;       ///< Empty without a file.
  char delimiter = 0;   ///< Of the file: it tells what a comma in a number is likely to mean.
  Notices assumptions;  ///< What was skipped or assumed, as short phrases.
  Notices details;      ///< The same in full, and what is not worth a notice.

  /// "line 17", or "row 16" without a file.
  [[nodiscard]] std::string place(std::size_t row) const;
  /// The column's name in quotes, or its number.
  [[nodiscard]] std::string title(std::size_t column) const;
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
};

}  // namespace nonstat
