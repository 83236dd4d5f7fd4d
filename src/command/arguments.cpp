#include "nonstat/command/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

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

/// What an integer or number option accepts.
struct NumberRule {
  bool whole = false;
  double least = -Option::unbounded;
  double most = Option::unbounded;
  std::span<const std::string> words = {};
};

double to_number(std::string_view name, std::string_view text, const NumberRule& rule = {}) {
  const auto value = parse<double>(text);
  if (value && std::isfinite(*value) && *value >= rule.least && *value <= rule.most &&
      (!rule.whole || *value == std::floor(*value)))
    return *value;
  std::string wanted = rule.whole ? "a whole number" : "a number";
  if (std::isfinite(rule.least)) {
    wanted += std::isfinite(rule.most) ? fmt::format(" from {} to {}", rule.least, rule.most)
                                       : fmt::format(", {} or more", rule.least);
  }
  if (!rule.words.empty()) wanted += fmt::format(", or {}", fmt::join(rule.words, " or "));
  refuse(name, text, wanted);
}

int to_integer(std::string_view name, std::string_view text, int least = INT32_MIN, int most = INT32_MAX) {
  return static_cast<int>(to_number(name, text, {true, static_cast<double>(least), static_cast<double>(most)}));
}

/// Splits as in CSV: an item in double quotes may hold commas, and "" stands for a quote. Outer spaces are dropped.
std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  items.reserve(std::ranges::count(text, ',') + 1);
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

const Arguments::Entry* Arguments::find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (std::ranges::equal(entry.name, name)) return &entry;
  }
  return nullptr;
}

void Arguments::put(Entry entry) {
  const Entry* old = find(entry.name);
  (old != nullptr ? entries_[old - entries_.data()] : entries_.emplace_back()) = std::move(entry);
}

void Arguments::set(const std::string& name, std::string value) { put({name, std::move(value)}); }

void Arguments::set_list(const std::string& name, std::vector<std::string> items) {
  put({name, fmt::format("{}", fmt::join(items, ",")), std::move(items)});
}

void Arguments::check(const Option& option) {
  const Entry* entry = find(option.name);
  if (entry == nullptr && option.fallback) {
    constexpr std::size_t usual_count = 8;
    entries_.reserve(usual_count);
    entries_.push_back({.name = option.name, .text = *option.fallback, .given = false});
  }
  if (entry == nullptr || !entry->given) return;
  const auto is_given = [&](const std::string& word) { return equal_in_any_case(word, entry->text); };
  if (option.kind == OptionKind::choice || option.kind == OptionKind::boolean ||
      std::ranges::any_of(option.words, is_given)) {
    entries_[entry - entries_.data()].text = option.words[position(option.name, option.words)];
    return;
  }
  const bool numeric = option.kind == OptionKind::integer || option.kind == OptionKind::number;
  const NumberRule rule{option.kind == OptionKind::integer, option.least, option.most, option.words};
  if (!option.is_list) {
    if (numeric) to_number(option.name, entry->text, rule);
    return;
  }
  const auto items = texts(option.name);
  if (option.length && items.size() != *option.length)
    refuse(option.name, entry->text, fmt::format("{} values: {}", *option.length, option.takes()));
  if (!numeric) return;
  if (items.empty()) refuse(option.name, entry->text, "at least one number");
  for (const std::string& item : items) to_number(option.name, item, rule);
}

bool Arguments::has(std::string_view name) const {
  const Entry* entry = find(name);
  return entry != nullptr && entry->given;
}

bool Arguments::given_as_list(std::string_view name) const { return has(name) && find(name)->items; }

std::optional<std::string> Arguments::text(std::string_view name) const {
  const Entry* entry = find(name);
  return entry != nullptr ? std::optional(entry->text) : std::nullopt;
}

std::optional<bool> Arguments::boolean(std::string_view name) const {
  static const Choices<bool> answers{{"yes", true}, {"no", false}};
  return choice(name, answers);
}

std::optional<double> Arguments::number(std::string_view name) const {
  const Entry* entry = find(name);
  return entry != nullptr ? std::optional(to_number(name, entry->text)) : std::nullopt;
}

std::optional<int> Arguments::integer(std::string_view name, int least, int most) const {
  const Entry* entry = find(name);
  return entry != nullptr ? std::optional(to_integer(name, entry->text, least, most)) : std::nullopt;
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) return {};
  return entry->items ? *entry->items : split_list(entry->text);
}

std::vector<double> Arguments::numbers(std::string_view name) const {
  std::vector<double> values;
  for (const auto& item : texts(name)) values.push_back(to_number(name, item));
  return values;
}

std::vector<int> Arguments::integers(std::string_view name) const {
  std::vector<int> values;
  for (const auto& item : texts(name)) values.push_back(to_integer(name, item));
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
  const std::string& given = find(name)->text;
  const auto found =
      std::ranges::find_if(words, [&](const std::string& word) { return equal_in_any_case(word, given); });
  if (found == words.end()) refuse(name, given, fmt::format("one of {}", fmt::join(words, ", ")));
  return found - words.begin();
}

}  // namespace nonstat
