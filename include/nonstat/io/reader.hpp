#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/io/frame.hpp"

/// Bytes to typed columns: delimited text or an xlsx workbook, perhaps gzipped, less its titles, comments and footers.
namespace nonstat {

inline constexpr std::size_t longest_line = std::size_t{32} << 20;
inline constexpr std::size_t most_columns = 250'000;
inline constexpr std::size_t largest_unzipped = std::size_t{512} << 20;
/// Gzipped input may grow to `free_gunzipped` bytes, and beyond that by `largest_gzip_ratio` for each byte read.
inline constexpr std::size_t free_gunzipped = std::size_t{64} << 20;
inline constexpr std::size_t largest_gzip_ratio = 100;
inline constexpr std::size_t most_rows = 2'000'000'000;

struct ReadOptions {
  std::optional<char> delimiter;  ///< A space stands for any run of blanks.
  std::optional<std::string> encoding;
  std::optional<std::string> sheet;        ///< A name, or a number from 1.
  std::optional<std::size_t> header_line;  ///< 0 if there is no header.
  std::vector<std::string> missing;        ///< Besides the usual markers.
  std::vector<std::string> text_columns;   ///< Columns, by name or number, to keep exactly as written.
};

/// Reads a file, or standard input for "-", in one pass.
[[nodiscard]] Frame read_frame(const std::string& path, const ReadOptions& options = {});
[[nodiscard]] Frame parse_frame(std::string_view bytes, const ReadOptions& options = {});

}  // namespace nonstat
