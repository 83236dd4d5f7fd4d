#include "io/column_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/cells.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::size_t several = SIZE_MAX;

std::string loosely(std::string_view name) {
  std::string key;
  for (const char c : to_lower(name)) {
    if (c == ',') key.erase(key.find_last_not_of(' ') + 1);
    if (c != ' ' || !key.ends_with(',')) key += c;
  }
  return key;
}

}  // namespace

ColumnNames::ColumnNames(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t j = 0; j < names_.size(); ++j) {
    if (const auto [entry, fresh] = exact_.emplace(names_[j], j); !fresh) entry->second = several;
    loose_.emplace(loosely(names_[j]), j);
    most_commas_ = std::max<std::size_t>(most_commas_, std::ranges::count(names_[j], ','));
  }
}

std::optional<std::size_t> ColumnNames::by_name(std::string_view name) const {
  if (const auto found = exact_.find(std::string(name)); found != exact_.end()) {
    if (found->second != several) return found->second;
    throw InputError(fmt::format("several columns are called {}; give the number of one", quote(name)));
  }
  const auto found = loose_.find(loosely(name));
  return found != loose_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::size_t> ColumnNames::find(std::string_view reference) const {
  if (const auto named = by_name(reference)) return named;
  const double number = plain_number(reference).value_or(0);
  if (number < 1 || number > static_cast<double>(names_.size()) || number != std::floor(number)) return std::nullopt;
  return static_cast<std::size_t>(number) - 1;
}

std::vector<std::size_t> ColumnNames::require(std::span<const std::string> references, std::string_view option) const {
  const auto is_name = [&](const std::string& reference) { return loose_.contains(loosely(reference)); };
  const std::size_t most_pieces = most_commas_ == 0 || std::ranges::all_of(references, is_name) ? 1 : most_commas_ + 1;
  const auto joined = [&](std::size_t pieces) { return fmt::format("{}", fmt::join(references.first(pieces), ",")); };
  std::vector<std::size_t> columns;
  while (!references.empty()) {
    std::size_t pieces = std::min(most_pieces, references.size());
    while (pieces > 1 && !is_name(joined(pieces))) --pieces;
    const auto column = find(joined(pieces));
    if (!column) refuse(references.front(), option);
    columns.push_back(*column);
    references = references.subspan(pieces);
  }
  return columns;
}

void ColumnNames::refuse(std::string_view reference, std::string_view option) const {
  constexpr std::size_t most_shown = 12;
  std::vector<std::string> shown;
  for (std::size_t j = 0; j < std::min(names_.size(), most_shown); ++j)
    shown.push_back(names_[j].empty() ? std::to_string(j + 1) : quote(names_[j]));
  throw InputError(
      fmt::format("there is no column {}{}; the columns are {}{}", quote(reference),
                  option.empty() ? "" : fmt::format(" for `--{}`", option), fmt::join(shown, ", "),
                  names_.size() > most_shown ? fmt::format(" and {} more", names_.size() - most_shown) : ""));
}

}  // namespace nonstat::inline io_detail
