#include "io/numbered_times.hpp"

#include <bitset>
#include <functional>

#include "io/cells.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

using Wall = std::optional<std::int64_t>;
using Reading = std::function<Wall(double)>;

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

/// The parts of the year that occur in YYYYpp or, times `scale`, in YYYY.pp. None if a number has another form.
std::bitset<100> parts_of_year(std::span<const double> numbers, double scale) {
  std::bitset<100> parts;
  for (const double x : numbers) {
    if (!std::isfinite(x)) continue;
    const double digits = std::round(x * scale);
    if (std::abs(x * scale - digits) > 1e-6 || !could_be_year(std::floor(digits / 100))) return {};
    parts.set(static_cast<std::size_t>(digits) % 100);
  }
  return parts;
}

/// 1871.01 to 1871.12 are months and 1959.1 to 1959.4 quarters. Other fractions are parts of a year.
Reading decimal_year_reading(std::span<const double> numbers, const Extent& extent, TimeColumn& times,
                             Notices& assumptions) {
  const auto parts = parts_of_year(numbers, 100);
  const bool quarters = parts.count() == 4 && parts[10] && parts[20] && parts[30] && parts[40];
  if ((quarters || parts == 0b1'1111'1111'1110) && std::floor(extent.high) > extent.low) {
    assumptions.emplace_back("time_form", quarters ? "read the times as year.quarter" : "read the times as year.month");
    times.precision = quarters ? Precision::quarter : Precision::month;
    return [quarters](double x) {
      const std::int64_t digits = std::llround(100 * x);
      return checked_midnight(digits / 100, quarters ? digits % 100 / 10 * 3 - 2 : digits % 100, 1);
    };
  }
  times.years = true;
  const Extent phase = extent_of(numbers, [](double x) { return 12 * x - month_of_decimal_year(x); });
  if (phase.high - phase.low > 0.2 || extent.high - extent.low < 0.07 || extent.high > 9999) return nullptr;
  assumptions.emplace_back("time_form", "read decimal years as months");
  times.precision = Precision::month;
  return [](double x) {
    const auto month = static_cast<std::int64_t>(month_of_decimal_year(x));
    return checked_midnight(month / 12, month % 12 + 1, 1);
  };
}

bool are_weeks(std::span<const double> numbers, const Extent& extent, const std::string& name) {
  const auto parts = parts_of_year(numbers, 1);
  if (parts.none() || parts[0] || (parts >> 54).any()) return false;
  return name.find("week") != std::string::npos || (parts.count() > 13 && extent.high - extent.low > 53);
}

/// From 1927 to 2050, and either called dates or all on the first or the last day of a month.
bool are_serial_dates(std::span<const double> numbers, const Extent& extent, bool called_dates) {
  if (extent.low < 10'000 || extent.high >= 55'000) return false;
  const auto on_firsts = [&](double later) {
    return std::ranges::all_of(
        numbers, [&](double x) { return !std::isfinite(x) || civil_of(*serial_wall(x + later)).day == 1; });
  };
  return called_dates || (extent.whole && extent.high - extent.low > 55 && (on_firsts(0) || on_firsts(1)));
}

/// Whole minutes of a day, with more decimals than a count of anything else would have.
bool are_serial_clocks(std::span<const double> numbers) {
  const auto is_whole = [](double x, double within) {
    return !std::isfinite(x) || std::abs(x - std::round(x)) < within;
  };
  return std::ranges::all_of(numbers, [&](double x) { return is_whole(1440 * x, 0.01); }) &&
         !std::ranges::all_of(numbers, [&](double x) { return is_whole(1e4 * x, 1e-3); });
}

/// A year, or month 13 as some publishers number the whole year, among YYYYMM.
std::optional<double> whole_year(double x) {
  if (could_be_year(x)) return x;
  return std::fmod(x, 100) == 13 && could_be_year(x / 100) ? std::optional(std::floor(x / 100)) : std::nullopt;
}

/// A few that are no dates are slips to be refused; steps and Unix times that look like dates do not last long.
Reading compact_reading(std::span<const double> numbers, const Extent& extent, TimeColumn& times) {
  const auto dates = std::ranges::count_if(numbers, [](double x) { return compact_date(x).has_value(); });
  const auto years = extent.high < 1e6 ? std::ranges::count_if(numbers, [](double x) { return !!whole_year(x); }) : 0;
  if (dates <= years || 10 * static_cast<std::size_t>(dates + years) < 9 * extent.count) return nullptr;
  if (extent.high < 1e6) times.precision = Precision::month;
  if (years == 0) return compact_date;
  for (const double x : numbers) times.precisions.push_back(whole_year(x) ? Precision::year : Precision::month);
  return
      [](double x) { return whole_year(x) ? checked_midnight(std::llround(*whole_year(x)), 1, 1) : compact_date(x); };
}

/// How the numbers of a column are dates, or null if they are plain steps. `name` is in lower case.
Reading date_reading(std::span<const double> numbers, const Extent& extent, const std::string& name, TimeColumn& times,
                     Notices& assumptions) {
  const NameKind kind = kind_of_name(name);
  if (kind == NameKind::step || extent.count == 0) return nullptr;
  const bool years = (could_be_year(extent.low) && could_be_year(extent.high)) ||
                     (kind == NameKind::year && extent.low >= 100 && extent.high < 1e4);
  if (years && !extent.whole) return decimal_year_reading(numbers, extent, times, assumptions);
  if (years || (kind == NameKind::year && extent.whole && could_be_year(extent.low) && extent.high < 1e5)) {
    if (kind != NameKind::year) assumptions.emplace_back("time_form", "read the times as years");
    times.precision = Precision::year;
    return [](double x) { return checked_midnight(std::llround(x), 1, 1); };
  }
  const bool called_dates = kind == NameKind::time &&
                            (name.starts_with("dat") || (name != "mjd" && !extent.whole && are_serial_clocks(numbers)));
  if (are_serial_dates(numbers, extent, called_dates)) {
    assumptions.emplace_back("time_form", "read the times as a spreadsheet's serial dates");
    return serial_wall;
  }
  if (extent.whole && extent.high >= 1e5) {
    if (are_weeks(numbers, extent, name)) {
      assumptions.emplace_back("time_form", "read the times as years and ISO weeks");
      times.precision = Precision::week;
      return [](double x) { return iso_week(std::llround(x) / 100, std::llround(x) % 100); };
    }
    if (auto compact = compact_reading(numbers, extent, times)) return compact;
  }
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    if (extent.high < 1e8 * per_second || std::max(extent.high, -extent.low) > 1e10 * per_second) continue;
    assumptions.emplace_back("time_form", "read the times as Unix times in UTC");
    times.offsets.assign(numbers.size(), 0);
    return [per_second](double x) { return std::llround(x * (1e6 / per_second)); };
  }
  return nullptr;
}

}  // namespace

bool holds_compact_dates(const NumberColumn& column) {
  const auto numbers = column.values().first(std::min<std::size_t>(column.values().size(), 1000));
  const Extent extent = extent_of(numbers, std::identity());
  const auto is_date = [](double x) { return compact_date(x) || (x >= 1e5 && whole_year(x)) || could_be_year(x); };
  return extent.count >= 3 && extent.whole && extent.high > extent.low && compact_date(numbers[0]) &&
         20 * std::ranges::count_if(numbers, is_date) >= 19 * std::ssize(numbers);
}

TimeColumn read_numbered_times(const Frame& frame, const NumberColumn& column, Notices& assumptions) {
  const auto& source = frame.columns[column.column()];
  const auto numbers = column.values();
  TimeColumn times;
  if (const auto* texts = std::get_if<Texts>(&source.cells)) times.codes = texts->codes;
  const Extent extent = extent_of(numbers, std::identity());
  const auto to_date = date_reading(numbers, extent, to_lower(source.name), times, assumptions);
  times.dated = to_date != nullptr;
  if (!to_date && !extent.whole) times.scale = scale_of(numbers, std::max(extent.high, -extent.low));
  if (!to_date && std::holds_alternative<Numbers>(source.cells)) {
    times.numbers = std::get<Numbers>(source.cells);
    return times;
  }
  times.ticks.reserve(numbers.size());
  for (const double x : numbers) {
    times.ticks.push_back(to_date && std::isfinite(x) ? to_date(x).value_or(TimeColumn::unreadable) : times.tick_of(x));
  }
  return times;
}

}  // namespace nonstat::inline io_detail
