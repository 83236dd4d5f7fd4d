#include "nonstat/command/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace nonstat {
namespace {

/// Replaces each `--name` or `--name value` by spell(name, value).
template <class Spell>
std::string respelled(std::string_view text, const Spell& spell) {
  constexpr std::string_view opening = "`--";
  std::string result;
  for (std::size_t start = 0; (start = text.find(opening)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(start + opening.size());
    const std::size_t name_end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
    const std::size_t end = rest.find('`');
    if (end == std::string_view::npos) break;
    if (name_end == 0 || (name_end < end && rest[name_end] != ' ')) {
      result += text.substr(0, start + opening.size());
      text = rest;
      continue;
    }
    result += text.substr(0, start);
    result += spell(rest.substr(0, name_end), rest.substr(0, end).substr(std::min(name_end + 1, end)));
    text = rest.substr(end + 1);
  }
  return result += text;
}

std::string python_literal(std::string_view value) {
  if (value == "yes" || value == "no") return value == "yes" ? "True" : "False";
  if (value.find_first_not_of("0123456789.,-") != std::string_view::npos) return fmt::format("\"{}\"", value);
  std::string numbers;
  for (const char c : value) numbers += c == ',' ? ", " : std::string(1, c);
  return numbers == value ? numbers : "(" + numbers + ")";
}

}  // namespace

std::string spell_as_flags(std::string_view text) {
  return respelled(text, [](std::string_view name, std::string_view value) {
    return fmt::format("--{}{}{}", name, value.empty() ? "" : " ", value);
  });
}

std::string spell_as_keywords(std::string_view text) {
  return respelled(text, [](std::string_view name, std::string_view value) -> std::string {
    // Python has no formats: a Result holds what the JSON does.
    if (name == "format") return "full=True";
    return value.empty() ? "`" + keyword_of(name) + "`" : keyword_of(name) + "=" + python_literal(value);
  });
}

std::string keyword_of(std::string_view option) {
  std::string keyword(option);
  std::ranges::replace(keyword, '-', '_');
  return keyword == "break" || keyword == "from" || keyword == "lambda" ? keyword + "_" : keyword;
}

}  // namespace nonstat
