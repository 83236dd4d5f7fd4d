#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nonstat/io/reader.hpp"

/// The two sources of rows, delimited text and workbooks, and the one step from rows to a frame.
namespace nonstat::inline io_detail {

struct Row {
  std::vector<std::string_view> cells;  ///< Trimmed, and without the empty ones at the end.
  std::vector<std::uint32_t> starts;    ///< Where each cell begins in its line, if blanks separate them.
  std::uint32_t line = 0;
};

class RowSource {
 public:
  virtual ~RowSource() = default;
  /// False at the end. The cells are valid until the next call.
  virtual bool next(Row& row) = 0;
  /// The share of the input read so far, or 0 if that is unknown.
  [[nodiscard]] virtual double progress() const { return 0; }
};

/// Fills a buffer as far as it can, and gives the count; 0 at the end.
using ByteSource = std::function<std::size_t(char* buffer, std::size_t size)>;

/// What the gzip data in `head` and then in `rest`, which may be null, stand for. `head` must outlive the result.
[[nodiscard]] ByteSource gunzipped(std::string_view head, ByteSource rest);

/// Delimiters beyond single characters.
inline constexpr char any_blanks = ' ';
inline constexpr char wide_blanks = '\x02';  ///< Two or more, so that cells may hold a space.
inline constexpr char no_delimiter = '\n';

/// The rows of `head` and then of `rest`, which may be null. `size` is that of both, or 0 if unknown.
[[nodiscard]] std::unique_ptr<RowSource> delimited_rows(std::string_view head, ByteSource rest, char delimiter,
                                                        std::size_t size = 0);
/// The delimiter that makes most of the cells in `head` readable.
[[nodiscard]] char find_delimiter(std::string_view head);

[[nodiscard]] Frame read_workbook(std::string_view bytes, const ReadOptions& options);

/// `delimiter` is 0 for a workbook.
[[nodiscard]] Frame build_frame(RowSource& rows, const ReadOptions& options, char delimiter);

}  // namespace nonstat::inline io_detail
