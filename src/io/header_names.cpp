#include "io/header_names.hpp"

#include <algorithm>
#include <map>

#include "io/cells.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_levels = 4;

std::map<std::string_view, std::size_t> uses_of(const Names& names) {
  std::map<std::string_view, std::size_t> uses;
  for (const auto& name : names) ++uses[name];
  return uses;
}

/// Only if that tells more of the columns apart. A cell above heads the empty ones after it, too.
void join(Names& names, const HeldRow& level, bool above) {
  const auto uses = uses_of(names);
  Names joined = names;
  std::string_view part;
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!above || !level[j].empty()) part = level[j].substr(0, 200);
    if (names[j].empty() || part.empty() || part == names[j] || uses.at(names[j]) == 1) continue;
    joined[j] = above ? std::string(part) + "/" + names[j] : names[j] + "/" + std::string(part);
  }
  if (uses_of(joined).size() > uses.size()) names = std::move(joined);
}

}  // namespace

Names names_of(const HeldRow& header, std::span<const HeldRow> data, std::size_t width) {
  Names names = header.cells;
  if (is_comment(header[0]) && !starts_with_sign_as_name(header, width)) {
    names[0] = trim(header[0].substr(1));
    if (names[0].empty()) names.erase(names.begin());
  }
  // R and pandas write no name above the row labels, and blanks leave no trace of that.
  const auto is_one_longer = [&](const HeldRow& row) { return row.cells.size() == names.size() + 1; };
  const bool one_short = std::ranges::any_of(data.first(std::min<std::size_t>(data.size(), 2)), is_one_longer);
  if (one_short &&
      (header.starts.empty()
           ? data[0][0] == "1" && data[data.size() > 1 ? 1 : 0][0] == "2" && std::ranges::all_of(data, is_one_longer)
           : data[0][0] == "1" ||
                 (!data[0].starts.empty() && header.starts[0] > data[0].starts[0] + data[0][0].size()))) {
    names.insert(names.begin(), "");
  } else if (one_short && !header.starts.empty()) {
    // A date and its time of day under one name.
    const auto clock = std::ranges::find(data[0].cells, CellKind::clock, [](const auto& c) { return kind_of(c); });
    if (clock != data[0].cells.end()) names.insert(names.begin() + (clock - data[0].cells.begin()), "");
  }
  return names;
}

void complete_names(Layout& layout, std::span<const HeldRow> rows) {
  Names& names = layout.names;
  const std::size_t header = *layout.header;
  const auto is_level = [&](std::size_t i) {
    const auto& cells = rows[i].cells;
    return !is_comment(rows[i][0]) && cells.size() - std::ranges::count(cells, "") >= 2 && cells.size() <= names.size();
  };
  for (std::size_t i = header + 1; i < std::min(layout.first_data, header + most_levels); ++i) {
    if (is_level(i)) join(names, rows[i], false);
    for (std::size_t j = 0; j < names.size(); ++j) {
      if (names[j].empty() && j <= layout.anchor && kind_of_name(rows[i][j]) != NameKind::other) names[j] = rows[i][j];
    }
  }
  for (std::size_t up = 1; up <= header && up < most_levels && is_level(header - up); ++up) {
    const std::size_t i = header - up;
    join(names, rows[i], true);
    for (std::size_t j = 0; j < names.size(); ++j) {
      if (names[j].empty() && (j > layout.anchor || kind_of_name(rows[i][j]) >= NameKind::time)) names[j] = rows[i][j];
    }
  }
}

}  // namespace nonstat::inline io_detail
