// A calendar as words: its kind, the shift, the numbers of that kind, then for dates pairs of wall time and offset.
// Open times are written as the number of their runs, and the start and the count of each.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "nonstat/numeric/error.hpp"
#include "nonstat/series/calendar.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

constexpr std::int64_t most_slots = 1'000'000'000'000;

class WordReader {
 public:
  explicit WordReader(std::string_view text) : whole_(text), rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  std::string_view word() {
    const std::string_view first = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(rest_.size(), first.size() + 1));
    return first;
  }

  template <class T>
  T number(T least, T most) {
    const std::string_view text = word();
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    require(error == std::errc() && end == text.data() + text.size() && value >= least && value <= most);
    return value;
  }

  template <class T>
  std::vector<T> increasing(T least, T most) {
    std::vector<T> values;
    for (auto count = number<std::int64_t>(1, most_slots); count > 0; --count) values.push_back(number(least, most));
    require(std::ranges::is_sorted(values));
    return values;
  }

  std::vector<OffsetChange> offsets() {
    std::vector<OffsetChange> changes;
    while (!done()) changes.push_back({number(earliest_wall, latest_wall), number(-86399, 86399)});
    require(std::ranges::is_sorted(changes, {}, &OffsetChange::wall));
    return changes;
  }

  void require(bool sound) const {
    if (!sound) throw InputError(fmt::format("the calendar \"{}\" is damaged", whole_.substr(0, 60)));
  }

 private:
  std::string_view whole_;
  std::string_view rest_;
};

std::string runs_of(const DateGrid& grid) {
  const auto& open = *grid.open;
  std::string text;
  std::size_t runs = 0;
  for (std::size_t start = 0, end = 1; start < open.size(); start = end++, ++runs) {
    while (end < open.size() && open[end] - open[end - 1] == grid.clock) ++end;
    text += fmt::format(" {} {}", open[start], end - start);
  }
  return fmt::format(" {}{}", runs, text);
}

std::vector<std::int64_t> read_runs(WordReader& words, std::int64_t spacing) {
  words.require(spacing >= micros_per_second);
  std::vector<std::int64_t> open;
  for (auto runs = words.number<std::int64_t>(1, most_slots); runs > 0; --runs) {
    const auto start = words.number<std::int64_t>(open.empty() ? 0 : open.back() + spacing, micros_per_week - 1);
    const auto count = words.number<std::int64_t>(1, (micros_per_week - 1 - start) / spacing + 1);
    for (std::int64_t k = 0; k < count; ++k) open.push_back(start + k * spacing);
  }
  return open;
}

DateGrid read_grid(WordReader& words) {
  DateGrid grid;
  grid.unit = static_cast<DateGrid::Unit>(words.number(0, 3));
  grid.first = words.number(earliest_wall, latest_wall);
  grid.step = words.number<std::int64_t>(1, latest_wall);
  grid.day = words.number(1, grid.unit == DateGrid::Unit::month ? 31 : 127);
  grid.clock = words.number<std::int64_t>(0, micros_per_day - 1);
  if (grid.unit == DateGrid::Unit::open_time)
    grid.open = std::make_shared<std::vector<std::int64_t>>(read_runs(words, grid.clock));
  return grid;
}

}  // namespace

std::string Calendar::encode() const {
  if (even_ && !dated_) return fmt::format("steps {} {} {} {:d}", shift_, first_, step_, years_);
  std::string text;
  if (even_) {
    text = fmt::format("{} {} {} {} {} {} {}", grid_.utc ? "utc-grid" : "grid", shift_, static_cast<int>(grid_.unit),
                       grid_.first, grid_.step, grid_.day, grid_.clock);
    if (grid_.unit == DateGrid::Unit::open_time) text += runs_of(grid_);
  } else {
    text = fmt::format("{} {} {}", dated_ ? "dates" : "numbers", shift_, lists_->walls.size() + lists_->numbers.size());
  }
  if (!lists_) return text;
  for (const double number : lists_->numbers) text += fmt::format(" {}", number);
  for (const std::int64_t wall : lists_->walls) text += fmt::format(" {}", wall);
  for (const auto& change : lists_->offsets) text += fmt::format(" {} {}", change.wall, change.offset);
  return text;
}

Calendar Calendar::decode(std::string_view text) {
  WordReader words(text);
  const std::string_view kind = words.word();
  const auto shift = words.number(-most_slots, most_slots);
  Calendar calendar;
  if (kind == "steps") {
    const double first = words.number(-1e300, 1e300);
    const double step = words.number(1e-300, 1e290);
    calendar = steps(first, step, words.number(0, 1) == 1);
  } else if (kind == "numbers") {
    calendar = uneven_numbers(words.increasing(-1e300, 1e300));
  } else if (kind == "dates") {
    auto walls = words.increasing(earliest_wall, latest_wall);
    calendar = uneven_dates(std::move(walls), words.offsets());
  } else {
    words.require(kind == "grid" || kind == "utc-grid");
    DateGrid grid = read_grid(words);
    grid.utc = kind == "utc-grid";
    calendar = dates(grid, words.offsets());
  }
  words.require(words.done());
  return calendar.from(shift);
}

}  // namespace nonstat
