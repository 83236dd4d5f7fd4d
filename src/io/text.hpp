#pragma once
#include <cstddef>
#include <string>
#include <string_view>

/// What the writers and the reader's messages share.
namespace nonstat::inline io_detail {

/// Writers pass their text on whenever they hold this much.
inline constexpr std::size_t chunk_size = 1 << 16;

/// The shortest digits that read back as the same number; inf and -inf; nothing for NaN.
void append_number(std::string& text, double number);

/// The bytes of the first character, or 0 if they are not UTF-8.
[[nodiscard]] std::size_t utf8_length(std::string_view text);

/// Whether a spreadsheet would run this cell.
[[nodiscard]] bool begins_like_formula(std::string_view text);

/// A user's text in quotes, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// "1 row", "2 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

}  // namespace nonstat::inline io_detail
