#include "io/time_column.hpp"

#include <fmt/core.h>

#include <functional>

#include "io/cells.hpp"
#include "io/number_column.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat {
namespace {

constexpr std::int64_t absent = TimeColumn::absent;
constexpr std::int64_t unreadable = TimeColumn::unreadable;

using Wall = std::optional<std::int64_t>;

/// YYYYMM, YYYYMMDD, and those with hours, minutes and seconds.
Wall compact_date(double number) {
  if (!(number >= 1e5 && number < 1e14)) return std::nullopt;
  auto digits = static_cast<std::int64_t>(number);
  if (digits < 1'000'000) digits = digits * 100 + 1;
  while (digits < 10'000'000'000'000) digits *= 100;
  const auto part = [&](std::int64_t place) { return digits / place % 100; };
  const std::int64_t year = digits / 10'000'000'000;
  const auto day = checked_midnight(year, part(100'000'000), part(1'000'000));
  if (!day || !could_be_year(static_cast<double>(year)) || part(10'000) > 24 || part(100) > 59 || part(1) > 59)
    return std::nullopt;
  return *day + ((part(10'000) * 60 + part(100)) * 60 + part(1)) * micros_per_second;
}

double month_of_decimal_year(double year) { return std::floor((year + 0.005) * 12); }

struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  std::size_t count = 0;
  bool whole = true;

  void add(double x) {
    low = std::min(low, x);
    high = std::max(high, x);
    whole &= x == std::floor(x);
    ++count;
  }
};

template <class Map>
Extent extent_of(std::span<const double> numbers, const Map& map) {
  Extent extent;
  for (const double x : numbers) {
    if (std::isfinite(x)) extent.add(map(x));
  }
  return extent;
}

/// The least power of ten that makes every number whole, within 15 digits.
double scale_of(std::span<const double> numbers, double largest) {
  double scale = 1;
  for (const double x : numbers) {
    const auto is_whole = [&] { return std::abs(x * scale - std::round(x * scale)) <= 1e-15 * std::abs(x * scale); };
    while (std::isfinite(x) && !is_whole() && largest * scale < 1e14 && scale < 1e22) scale *= 10;
  }
  return scale;
}

/// How the numbers of a column are dates, or null if they are plain steps.
std::function<Wall(double)> date_reading(std::span<const double> numbers, const Extent& extent, NameKind name,
                                         TimeColumn& times, Notices& assumptions) {
  if (name == NameKind::step || extent.count == 0) return nullptr;
  const bool years = (could_be_year(extent.low) && could_be_year(extent.high)) ||
                     (name == NameKind::year && extent.low >= 100 && extent.low < 1e4);
  if (years && extent.whole) {
    if (name != NameKind::year) assumptions.emplace_back("read the times as years");
    times.precision = Precision::year;
    return [](double x) { return checked_midnight(std::llround(std::min(x, 1e5)), 1, 1); };
  }
  if (years) {
    times.years = true;
    const Extent phase = extent_of(numbers, [](double x) { return 12 * x - month_of_decimal_year(x); });
    if (phase.high - phase.low > 0.2 || extent.high - extent.low < 0.07 || extent.high > 9999) return nullptr;
    assumptions.emplace_back("read decimal years as months");
    times.precision = Precision::month;
    return [](double x) {
      const auto month = static_cast<std::int64_t>(month_of_decimal_year(x));
      return checked_midnight(month / 12, month % 12 + 1, 1);
    };
  }
  // A few that are no dates are slips to be refused; steps and Unix times that look like dates do not last long.
  const auto compact = extent.whole && extent.low >= 1e5
                           ? std::ranges::count_if(numbers, [](double x) { return compact_date(x).has_value(); })
                           : 0;
  if (10 * static_cast<std::size_t>(compact) >= 9 * extent.count) {
    if (extent.high < 1e6) times.precision = Precision::month;
    return compact_date;
  }
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    if (extent.high < 1e8 * per_second || std::max(extent.high, -extent.low) > 1e10 * per_second) continue;
    assumptions.emplace_back("read the times as Unix times in UTC");
    times.offsets.assign(numbers.size(), 0);
    return [per_second](double x) { return std::llround(x * (1e6 / per_second)); };
  }
  return nullptr;
}

TimeColumn from_numbers(const Frame& frame, const NumberColumn& column, Notices& assumptions) {
  const auto& source = frame.columns[column.column()];
  const auto numbers = column.values();
  TimeColumn times;
  if (const auto* texts = std::get_if<Texts>(&source.cells)) times.codes = texts->codes;
  const Extent extent = extent_of(numbers, std::identity());
  const auto to_date = date_reading(numbers, extent, kind_of_name(source.name), times, assumptions);
  times.dated = to_date != nullptr;
  if (!to_date && !extent.whole) times.scale = scale_of(numbers, std::max(extent.high, -extent.low));
  if (!to_date && std::holds_alternative<Numbers>(source.cells)) {
    times.numbers = std::get<Numbers>(source.cells);
    return times;
  }
  times.ticks.reserve(numbers.size());
  for (const double x : numbers) {
    times.ticks.push_back(to_date && std::isfinite(x) ? to_date(x).value_or(unreadable) : times.tick_of(x));
  }
  return times;
}

TimeColumn from_instants(const Instants& instants) {
  TimeColumn times{.dated = true, .zone = instants.zone};
  times.offsets.assign(instants.offsets.begin(), instants.offsets.end());
  if (!instants.zone.empty()) times.offsets.resize(instants.micros.size());
  times.ticks.reserve(instants.micros.size());
  for (const std::int64_t micros : instants.micros) {
    const std::int64_t offset = times.offsets.empty() ? 0 : times.offsets[times.ticks.size()] * micros_per_second;
    times.ticks.push_back(micros == absent                                 ? absent
                          : micros < earliest_wall || micros > latest_wall ? unreadable
                                                                           : micros + offset);
  }
  return times;
}

TimeColumn from_column(const Frame& frame, std::size_t column, const PanelOptions& options, Notices& assumptions) {
  const auto& cells = frame.columns[column].cells;
  if (const auto* instants = std::get_if<Instants>(&cells)) return from_instants(*instants);
  if (const auto* texts = std::get_if<Texts>(&cells); texts && holds_written_times(*texts)) {
    return read_written_times(*texts, options, assumptions);
  }
  const NumberColumn numbers(frame, column, {.decimal = options.decimal});
  numbers.accept(assumptions);
  return from_numbers(frame, numbers, assumptions);
}

/// One part of a date in a column of its own: a number, a month's name, Q1, M01 or a time of day.
class DatePart {
 public:
  DatePart(const Frame& frame, std::size_t column) : numbers_(frame, column, {}) {
    const auto* texts = std::get_if<Texts>(&frame.columns[column].cells);
    if (!texts) return;
    codes_ = texts->codes;
    for (std::size_t code = 0; code < texts->words->size(); ++code) {
      const std::string_view word = (*texts->words)[code];
      double part = plain_number(word.substr(!word.empty() && is_letter(word[0]) ? 1 : 0)).value_or(missing);
      if (const auto month = month_number(word)) part = *month;
      if (const auto clock = scan_clock(word)) std::tie(part, kind_) = std::pair(*clock, NameKind::time);
      if (!std::isnan(part) && word.size() == 2 && to_lower(word[0]) == 'q') kind_ = NameKind::quarter;
      parts_.push_back(part);
    }
  }

  /// What the cells themselves say that it is; NameKind::time for a time of day.
  [[nodiscard]] std::optional<NameKind> kind() const { return kind_; }

  [[nodiscard]] std::optional<std::int64_t> operator[](std::size_t row) const {
    const double x = codes_.empty() ? numbers_[row] : parts_[codes_[row]];
    return x >= 0 && x < 1e11 && x == std::floor(x) ? std::optional(static_cast<std::int64_t>(x)) : std::nullopt;
  }

 private:
  NumberColumn numbers_;
  std::span<const std::uint32_t> codes_;
  std::vector<double> parts_;
  std::optional<NameKind> kind_;
};

/// Refines a time by its next part. `first` says that the time is still a whole year.
Wall refine(std::int64_t wall, NameKind kind, std::int64_t part, bool first) {
  const Civil date = civil_of(wall);
  const auto within = [&](std::int64_t most, std::int64_t unit) {
    return part <= most ? Wall(wall + part * unit) : Wall();
  };
  switch (kind) {
    case NameKind::quarter:
      return checked_midnight(date.year, 3 * part - 2, 1);
    case NameKind::month:
      return checked_midnight(date.year, part, 1);
    case NameKind::week:
      return iso_week(date.year, part);
    case NameKind::day:
      if (!first) return checked_midnight(date.year, date.month, part);
      return part >= 1 && part <= 337 + days_in_month(date.year, 2) ? Wall(wall + (part - 1) * micros_per_day) : Wall();
    case NameKind::hour:
      return within(24, micros_per_hour);
    case NameKind::minute:
      return within(59, 60 * micros_per_second);
    case NameKind::second:
      return within(59, micros_per_second);
    default:
      return within(micros_per_day, 1);
  }
}

TimeColumn from_columns(const Frame& frame, std::span<const std::size_t> columns, const PanelOptions& options,
                        Notices& assumptions) {
  Notices unsaid;
  const TimeColumn base = from_column(frame, columns[0], options, unsaid);
  if (!base.dated) {
    throw InputError(fmt::format("column {} holds neither years nor dates; list the parts of --time from the year down",
                                 frame.title(columns[0])));
  }
  if (base.precision != Precision::year) assumptions.insert(assumptions.end(), unsaid.begin(), unsaid.end());
  TimeColumn times{.dated = true, .precision = base.precision};
  for (std::size_t row = 0; row < frame.rows; ++row) times.ticks.push_back(base[row]);
  using enum NameKind;
  NameKind last = base.precision == Precision::year ? year : base.precision == Precision::month ? month : day;
  for (const std::size_t column : columns.subspan(1)) {
    const DatePart parts(frame, column);
    const NameKind named = kind_of_name(frame.columns[column].name);
    const NameKind next = last == year    ? month
                          : last == month ? day
                          : last == day   ? hour
                          : last == hour  ? minute
                                          : second;
    const NameKind kind = parts.kind().value_or(named > last ? named : next);
    for (std::size_t row = 0; row < frame.rows; ++row) {
      auto& tick = times.ticks[row];
      if (tick > unreadable)
        tick = parts[row] ? refine(tick, kind, *parts[row], last == year).value_or(unreadable) : unreadable;
    }
    last = kind;
    times.precision = kind == quarter ? Precision::quarter : kind == month ? Precision::month : Precision::day;
  }
  return times;
}

}  // namespace

TimeColumn read_times(const Frame& frame, std::span<const std::size_t> columns, const PanelOptions& options,
                      Notices& assumptions) {
  if (columns.empty()) return {};
  TimeColumn times = columns.size() == 1 ? from_column(frame, columns[0], options, assumptions)
                                         : from_columns(frame, columns, options, assumptions);
  if (options.time_zone) times.zone = *options.time_zone;
  if (times.dated && !times.zone.empty()) move_to_zone(times);
  return times;
}

}  // namespace nonstat
