#include "nonstat/command/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/random.hpp"
#include "series/ascii.hpp"

namespace nonstat {
namespace {

template <class T>
std::optional<T> parse(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

[[noreturn]] void refuse(std::string_view name, std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("`--{}` has \"{}\"; give {}", name, text, wanted));
}

/// The value of one item of an integer or number option.
double to_number(const Option& option, std::string_view text) {
  const bool whole = option.kind == OptionKind::integer;
  const auto value = parse<double>(text);
  if (value && std::isfinite(*value) && *value >= option.least && *value <= option.most &&
      (!whole || *value == std::floor(*value)))
    return *value;
  std::string wanted = whole ? "a whole number" : "a number";
  if (std::isfinite(option.least)) {
    wanted += std::isfinite(option.most) ? fmt::format(" from {} to {}", option.least, option.most)
                                         : fmt::format(", {} or more", option.least);
  }
  if (!option.words.empty()) wanted += fmt::format(", or {}", fmt::join(option.words, " or "));
  refuse(option.name, text, wanted);
}

/// Splits as in CSV: an item in double quotes may hold commas, and "" stands for a quote. Outer spaces are dropped.
std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    start = std::min(text.find_first_not_of(' ', start), text.size());
    std::string quoted;
    std::size_t end = start;
    while (end < text.size() && text[end] == '"' && text.find('"', end + 1) != std::string_view::npos) {
      const std::size_t closing = text.find('"', end + 1);
      (quoted += end > start ? "\"" : "") += text.substr(end + 1, closing - end - 1);
      end = closing + 1;
    }
    end = std::min(text.find_first_not_of(' ', end), text.size());
    if (end > start && (end == text.size() || text[end] == ',')) {
      items.push_back(std::move(quoted));
    } else {
      end = std::min(text.find(',', start), text.size());
      const std::string_view item = text.substr(start, end - start);
      items.emplace_back(item.substr(0, item.find_last_not_of(' ') + 1));
    }
    start = end + 1;
  }
  return items;
}

}  // namespace

Arguments::Arguments(std::initializer_list<std::pair<std::string, std::string>> values) {
  for (const auto& [name, value] : values) set(name, value);
}

void Arguments::set(const std::string& name, std::string value) { values_[name] = {std::move(value)}; }

void Arguments::set_list(const std::string& name, std::vector<std::string> items) {
  std::string joined = fmt::format("{}", fmt::join(items, ","));
  values_[name] = {std::move(joined), std::move(items)};
}

void Arguments::check(const Option& option) {
  const auto found = values_.find(option.name);
  if (found == values_.end()) {
    if (option.fallback) values_[option.name] = {.text = *option.fallback, .given = false};
    return;
  }
  Entry& entry = found->second;
  const auto is_given = [&](const std::string& word) { return equal_in_any_case(word, entry.text); };
  if (option.kind == OptionKind::choice || option.kind == OptionKind::boolean ||
      std::ranges::any_of(option.words, is_given)) {
    entry.text = option.words[position(option.name, option.words)];
    return;
  }
  const auto items = option.is_list ? texts(option.name) : std::vector{entry.text};
  if (option.length && items.size() != *option.length)
    refuse(option.name, entry.text, fmt::format("{} values: {}", *option.length, option.takes()));
  if (option.kind != OptionKind::integer && option.kind != OptionKind::number) return;
  if (items.empty()) refuse(option.name, entry.text, "at least one number");
  for (const std::string& item : items) to_number(option, item);
}

bool Arguments::has(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() && found->second.given;
}

bool Arguments::given_as_list(std::string_view name) const { return has(name) && values_.find(name)->second.items; }

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second.text);
}

std::optional<bool> Arguments::boolean(std::string_view name) const {
  return choice<bool>(name, {{"yes", true}, {"no", false}});
}

std::optional<double> Arguments::number(std::string_view name) const {
  const auto given = text(name);
  return given ? std::optional(to_number(Option::number(name, ""), *given)) : std::nullopt;
}

std::optional<int> Arguments::integer(std::string_view name, int least, int most) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  return static_cast<int>(to_number(Option::integer(name, least, most, ""), *given));
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return {};
  return found->second.items ? *found->second.items : split_list(found->second.text);
}

std::vector<double> Arguments::numbers(std::string_view name) const {
  std::vector<double> values;
  for (const auto& item : texts(name)) values.push_back(to_number(Option::number(name, ""), item));
  return values;
}

std::vector<int> Arguments::integers(std::string_view name) const {
  std::vector<int> values;
  for (const auto& item : texts(name))
    values.push_back(static_cast<int>(to_number(Option::integer(name, INT32_MIN, INT32_MAX, ""), item)));
  return values;
}

std::vector<double> Arguments::periods() const {
  auto values = numbers("period");
  for (const double period : values) {
    if (period == 1 || (period >= 2 && period <= 1e8)) continue;
    throw UsageError(fmt::format("`--period` has {}; give 1 for none, or periods from 2 to 100000000 steps", period));
  }
  return values;
}

std::uint64_t Arguments::seed() const {
  if (!has("seed")) return default_seed;
  const auto value = parse<std::uint64_t>(*text("seed"));
  if (!value) refuse("seed", *text("seed"), "a whole number, 0 or more");
  return *value;
}

std::size_t Arguments::position(std::string_view name, const std::vector<std::string>& words) const {
  const std::string given = *text(name);
  const auto found = std::ranges::find(words, to_lower(given));
  if (found == words.end()) refuse(name, given, fmt::format("one of {}", fmt::join(words, ", ")));
  return found - words.begin();
}

}  // namespace nonstat
