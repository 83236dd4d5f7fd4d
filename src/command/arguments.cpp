#include "nonstat/command/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/random.hpp"

namespace nonstat {
namespace {

template <class T>
std::optional<T> parse(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

double to_number(std::string_view name, std::string_view text) {
  const auto value = parse<double>(text);
  if (!value || !std::isfinite(*value)) throw UsageError(fmt::format("--{} has \"{}\"; give a number", name, text));
  return *value;
}

int to_integer(std::string_view name, std::string_view text, int least, int most) {
  const auto value = parse<double>(text);
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    throw UsageError(fmt::format("--{} has \"{}\"; give a whole number from {} to {}", name, text, least, most));
  }
  return static_cast<int>(*value);
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Arguments::number(std::string_view name) const {
  return has(name) ? std::optional(to_number(name, *text(name))) : std::nullopt;
}

std::optional<int> Arguments::integer(std::string_view name, int least, int most) const {
  return has(name) ? std::optional(to_integer(name, *text(name), least, most)) : std::nullopt;
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  if (!has(name)) return {};
  std::vector<std::string> items(1);
  const std::string list = *text(name);
  for (const char c : list) {
    if (c == ',') {
      items.emplace_back();
    } else if (c != ' ' || !items.back().empty()) {
      items.back() += c;
    }
  }
  for (auto& item : items) item.erase(item.find_last_not_of(' ') + 1);
  return items;
}

std::vector<double> Arguments::numbers(std::string_view name) const {
  std::vector<double> values;
  for (const auto& item : texts(name)) values.push_back(to_number(name, item));
  return values;
}

std::vector<int> Arguments::integers(std::string_view name, int least, int most) const {
  std::vector<int> values;
  for (const auto& item : texts(name)) values.push_back(to_integer(name, item, least, most));
  return values;
}

std::vector<double> Arguments::periods() const {
  auto values = numbers("period");
  for (const double period : values) {
    if (period == 1 || (period >= 2 && period <= 1e8)) continue;
    throw UsageError(fmt::format("--period has {}; give 1 for none, or periods from 2 to 100000000 steps", period));
  }
  return values;
}

std::uint64_t Arguments::seed() const {
  if (!has("seed")) return default_seed;
  const auto value = parse<std::uint64_t>(*text("seed"));
  if (!value) throw UsageError(fmt::format("--seed has \"{}\"; give a whole number, 0 or more", *text("seed")));
  return *value;
}

std::size_t Arguments::position(std::string_view name, const std::vector<std::string_view>& words) const {
  std::string word = *text(name);
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    throw UsageError(fmt::format("--{} has \"{}\"; give one of {}", name, *text(name), fmt::join(words, ", ")));
  }
  return found - words.begin();
}

}  // namespace nonstat
