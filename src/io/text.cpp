#include "io/text.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>

#include "nonstat/io/writer.hpp"

namespace nonstat {

void io_detail::append_number(std::string& text, double number) {
  if (std::isnan(number)) return;
  std::array<char, 32> digits;
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number + 0.0) - digits.data());
}

std::size_t io_detail::utf8_length(std::string_view text) {
  // Table 3-7 of the Unicode standard.
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  if (byte(1) < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)) return 0;
  if (byte(1) > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, utf8_length(text));
    const bool control = character < " " || (character >= "\x7f" && character < "\u00a0");
    const bool reorders = (character >= "\xe2\x80\xaa" && character <= "\xe2\x80\xae") ||
                          (character >= "\xe2\x81\xa6" && character <= "\xe2\x81\xa9");
    const bool unfit_for_xml = character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
    shown += control || reorders || unfit_for_xml ? "\ufffd" : character;
    text.remove_prefix(std::max<std::size_t>(character.size(), 1));
  }
  return shown;
}

bool io_detail::begins_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return false;
  if (text[first] == '-' && text.find_first_not_of("0123456789.", first + 1) == std::string_view::npos) return false;
  return std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

std::string io_detail::quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string io_detail::counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace nonstat
