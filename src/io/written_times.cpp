#include "io/written_times.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "io/cells.hpp"
#include "io/date_order.hpp"
#include "io/text.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"

namespace nonstat::inline io_detail {
namespace {

/// Whether the words are years that run into the next, as 2009/10, 2010/11, 2011/12 are, and no months.
bool are_split_years(const Words& words) {
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = words[code];
    const auto year = word.size() == 7 && !is_digit(word[4]) ? scan_time(word.substr(0, 4)) : std::nullopt;
    if (!year || plain_number(word.substr(5)) != (year->year + 1) % 100) return false;
  }
  return words.size() > 1;
}

/// Whether the words are days with a zone west of Greenwich, as 2020-01-31-05:00, and no times of day.
bool are_zoned_days(const Words& words) {
  constexpr std::size_t date_size = 10;
  Words days;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = words[code];
    if (word.size() != 16 || word[date_size] != '-' || word.substr(date_size + 1) > "12:00") return false;
    days.add(word.substr(0, date_size));
  }
  return days.size() == words.size();
}

/// "Jan 15, Jan 16, ..., Feb 1" are days of no year, though each alone reads as a month of 2015, 2016, ...
void refuse_days_without_year(std::span<const TimeText> dates, std::string_view first) {
  std::size_t same_month = 0;
  bool months_differ = false;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    const TimeText& time = dates[i];
    if (!time.short_year || time.precision != Precision::month || time.year > 31) return;
    if (i > 0) same_month += time.month == dates[i - 1].month ? 1 : 0;
    months_differ |= time.month != dates[0].month;
  }
  if (2 * same_month < dates.size()) return;
  throw InputError(fmt::format("the date {} is ambiguous, as it {} lack its year; write years with four digits",
                               quote(first), months_differ ? "seems to" : "may"));
}

/// The fields of DDMMYY or DDMMYYYY, or of another order, perhaps without the first zero.
std::optional<TimeText> digit_date(double number) {
  if (!(number >= 101 && number < 1e8) || number != std::floor(number)) return std::nullopt;
  const auto digits = static_cast<int>(number);
  const bool short_year = digits < 1'000'000;
  const int years = short_year ? 100 : 10'000;
  const TimeText date{
      digits % years, digits / years % 100, digits / years / 100, Precision::day, true, short_year, 0, {}, short_year};
  const bool fits = date.month >= 1 && date.month <= 31 && (short_year || could_be_year(date.year));
  return fits ? std::optional(date) : std::nullopt;
}

}  // namespace

bool holds_written_times(const Texts& texts) {
  const Words& words = *texts.words;
  if (are_split_years(words)) return true;
  std::size_t times = 0;
  std::size_t others = 0;
  bool all_digits = true;
  for (std::size_t code = 0; code < words.size(); code += 1 + words.size() / 200) {
    const std::string_view word = trim(words[code]);
    if (is_missing(word)) continue;
    const auto time = scan_time(word);
    const bool is_time = time && time->could_exist();
    ++(is_time ? times : others);
    all_digits &= !is_time || std::ranges::all_of(word, is_digit) || (word[0] != '0' && plain_number(word));
  }
  return !all_digits && times >= others;
}

TimeColumn read_written_times(const Texts& texts, const PanelOptions& options, Notices& assumptions) {
  const Words& words = *texts.words;
  TimeColumn times{.dated = true, .precision = Precision::year, .codes = texts.codes};
  times.ticks.resize(words.size(), TimeColumn::unreadable);
  times.precisions.resize(words.size());
  std::vector<TimeText> open;
  std::vector<std::size_t> open_codes;
  Precision coarsest = Precision::day;
  const bool split_years = are_split_years(words);
  if (split_years)
    assumptions.emplace_back("time_form",
                             fmt::format("dated years such as {} by the first of the two", quote(words[0])));
  const std::size_t read_size = split_years ? 4 : are_zoned_days(words) ? 10 : std::string_view::npos;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const auto time = scan_time(trim(words[code]).substr(0, read_size));
    if (!time) {
      if (is_missing(trim(words[code]), options.missing)) times.ticks[code] = TimeColumn::absent;
      continue;
    }
    if (time->order_open || time->short_year) {
      open.push_back(*time);
      open_codes.push_back(code);
    }
    times.ticks[code] = time->wall().value_or(TimeColumn::unreadable);
    times.precisions[code] = time->precision;
    times.precision = std::max(times.precision, time->precision);
    coarsest = std::min(coarsest, time->precision);
    if (time->offset) {
      times.offsets.resize(words.size(), TimeColumn::no_offset);
      times.offsets[code] = *time->offset;
    }
  }
  if (coarsest == times.precision) times.precisions = {};
  if (open.empty()) return times;
  refuse_days_without_year(open, words[open_codes[0]]);
  const auto written = [&](std::size_t i) { return std::string(words[open_codes[i]]); };
  const auto walls = settle_dates(open, options.date_order, written, assumptions);
  for (std::size_t i = 0; i < open.size(); ++i) times.ticks[open_codes[i]] = walls[i];
  return times;
}

std::optional<TimeColumn> read_digit_dates(std::span<const double> numbers, const TimeColumn& otherwise,
                                           bool called_dates, const PanelOptions& options, Notices& assumptions) {
  std::vector<TimeText> dates;
  std::vector<double> distinct;
  std::vector<std::int64_t> other_ticks;
  std::unordered_map<double, std::size_t> places;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i]) || !places.try_emplace(numbers[i], dates.size()).second) continue;
    const auto date = digit_date(numbers[i]);
    if (!date) return std::nullopt;
    dates.push_back(*date);
    distinct.push_back(numbers[i]);
    const std::int64_t tick = otherwise.ticks.empty() ? otherwise.tick_of(numbers[i]) : otherwise.ticks[i];
    if (tick > TimeColumn::unreadable) other_ticks.push_back(tick);
  }
  if (dates.empty() || std::ranges::max(distinct) < 10'101) return std::nullopt;
  if (options.date_order == DateOrder::year_first && !dates[0].short_year) return std::nullopt;
  const DateReading best = best_readings(dates, options.date_order).front();
  const bool asked = options.date_order && (options.date_order != DateOrder::year_first || !otherwise.dated);
  const bool better =
      (called_dates && !otherwise.dated) || best.unevenness.is_clearly_below({other_ticks, otherwise.dated});
  if (best.unreadable > 0 || !(asked || better)) return std::nullopt;
  assumptions.emplace_back("time_form", fmt::format("read times such as {} as dates", distinct[0]));
  const auto walls =
      settle_dates(dates, options.date_order, [&](auto i) { return fmt::format("{}", distinct[i]); }, assumptions);
  TimeColumn times{.dated = true, .codes = otherwise.codes};
  for (const double x : numbers) times.ticks.push_back(std::isfinite(x) ? walls[places[x]] : times.tick_of(x));
  return times;
}

}  // namespace nonstat::inline io_detail
