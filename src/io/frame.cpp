#include "nonstat/io/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

/// Dates and most ids have 8 to 16 bytes, which two loads compare in less time than a call takes.
bool same(std::string_view a, std::string_view b) {
  const auto agree_at = [&](std::size_t i) { return std::memcmp(a.data() + i, b.data() + i, 8) == 0; };
  return a.size() == b.size() && (a.size() >= 8 && a.size() <= 16 ? agree_at(a.size() - 8) && agree_at(0) : a == b);
}

}  // namespace

std::uint32_t& Words::entry(std::string_view word) {
  const std::size_t mask = table_.size() - 1;
  std::size_t place = std::hash<std::string_view>()(word) & mask;
  while (table_[place] != 0 && (*this)[table_[place] - 1] != word) place = (place + 1) & mask;
  return table_[place];
}

void Words::index_all() {
  if (table_.size() < 2 * size() + 2) {
    table_.assign(std::bit_ceil(2 * size() + 2), 0);
    indexed_ = 0;
  }
  for (; indexed_ < size(); ++indexed_) entry((*this)[indexed_]) = indexed_ + 1;
}

std::uint32_t Words::add(std::string_view word) {
  if (size() > 0 && same((*this)[last_], word)) return last_;
  if (last_ + 1 < size() && same((*this)[last_ + 1], word)) return ++last_;
  return find_or_append(word);
}

[[gnu::noinline]] std::uint32_t Words::find_or_append(std::string_view word) {
  if (size() > 0) {
    if (word > (*this)[greatest_]) {
      greatest_ = size();
    } else {
      index_all();
      if (const std::uint32_t found = entry(word)) return last_ = found - 1;
    }
  }
  if (characters_.size() + word.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError("a column holds more than 4 GB of distinct text; split the input");
  }
  characters_ += word;
  ends_.push_back(characters_.size());
  return last_ = size() - 1;
}

FrameColumn owned_column(std::string name, std::vector<double> numbers) {
  const auto storage = std::make_shared<std::vector<double>>(std::move(numbers));
  return {std::move(name), Numbers(*storage), storage};
}

FrameColumn owned_column(std::string name, std::vector<std::uint32_t> codes, Words words) {
  const auto storage = std::make_shared<std::vector<std::uint32_t>>(std::move(codes));
  return {std::move(name), Texts{*storage, std::make_shared<Words>(std::move(words))}, storage};
}

std::uint32_t RowLines::search(std::size_t row) const {
  const auto run = std::ranges::upper_bound(runs_, row, {}, [](const auto& r) { return r.first; }) - 1;
  return run->second + (row - run->first);
}

std::string Frame::place(std::size_t row) const {
  return lines.empty() ? fmt::format("row {}", row + 1) : fmt::format("line {}", lines[row]);
}

std::string Frame::title(std::size_t column) const {
  return columns[column].name.empty() ? std::to_string(column + 1) : quote(columns[column].name);
}

std::string Frame::text(std::size_t row, std::size_t column) const {
  const auto& cells = columns[column].cells;
  if (const auto* texts = std::get_if<Texts>(&cells)) return std::string((*texts->words)[texts->codes[row]]);
  std::string text;
  if (const auto* numbers = std::get_if<Numbers>(&cells)) {
    append_number(text, (*numbers)[row]);
    return text;
  }
  const auto& instants = std::get<Instants>(cells);
  const std::int64_t micros = instants.micros[row];
  if (micros < earliest_wall || micros > latest_wall) return text;
  const bool zoned = !instants.zone.empty() || !instants.offsets.empty();
  const int offset = instants.offsets.empty() ? 0 : instants.offsets[row];
  return Calendar::dates({.first = micros + offset * micros_per_second}, std::vector<OffsetChange>(zoned, {0, offset}))
      .label(0);
}

}  // namespace nonstat
