#include "io/time_column.hpp"

#include <fmt/core.h>

#include "io/cells.hpp"
#include "io/numbered_times.hpp"
#include "io/text.hpp"
#include "io/written_times.hpp"
#include "nonstat/numeric/error.hpp"
#include "series/ascii.hpp"
#include "series/civil.hpp"

namespace nonstat::inline io_detail {
namespace {

constexpr std::int64_t absent = TimeColumn::absent;
constexpr std::int64_t unreadable = TimeColumn::unreadable;

using Wall = std::optional<std::int64_t>;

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

/// Times of day without a date count in seconds.
TimeColumn from_clocks(const Texts& texts, Notices& assumptions) {
  TimeColumn times{.scale = micros_per_second, .codes = texts.codes};
  for (std::size_t code = 0; code < texts.words->size(); ++code) {
    times.ticks.push_back(scan_clock((*texts.words)[code]).value_or(unreadable));
  }
  assumptions.emplace_back("time_form", "read the times of day as seconds after midnight");
  return times;
}

TimeColumn from_column(const Frame& frame, std::size_t column, const PanelOptions& options, Notices& assumptions) {
  const auto& cells = frame.columns[column].cells;
  if (const auto* instants = std::get_if<Instants>(&cells)) return from_instants(*instants);
  if (const auto* texts = std::get_if<Texts>(&cells); texts && holds_written_times(*texts)) {
    return read_written_times(*texts, options, assumptions);
  }
  if (scan_clock(frame.text(0, column))) return from_clocks(std::get<Texts>(cells), assumptions);
  const NumberColumn numbers(frame, column, {.decimal = options.decimal});
  numbers.accept(assumptions);
  const std::string name = to_lower(frame.columns[column].name);
  Notices said;
  TimeColumn times = read_numbered_times(frame, numbers, said);
  if (kind_of_name(name) != NameKind::step || options.date_order) {
    if (auto dates = read_digit_dates(numbers.values(), times, name.starts_with("dat"), options, assumptions))
      return std::move(*dates);
  }
  assumptions.insert(assumptions.end(), said.begin(), said.end());
  return times;
}

/// One part of a date in a column of its own: a number, a month's name, DJF, Q1, M01 or a time of day.
class DatePart {
 public:
  DatePart(const Frame& frame, std::size_t column) : numbers_(frame, column, {}) {
    const auto* texts = std::get_if<Texts>(&frame.columns[column].cells);
    if (!texts) return;
    codes_ = texts->codes;
    for (std::size_t code = 0; code < texts->words->size(); ++code) {
      const std::string_view word = (*texts->words)[code];
      double part = plain_number(word.substr(!word.empty() && is_letter(word[0]) ? 1 : 0)).value_or(missing);
      if (const auto month = month_or_season(word)) part = *month;
      if (const auto clock = scan_clock(word)) std::tie(part, kind_) = std::pair(*clock, NameKind::time);
      if (!std::isnan(part) && to_lower(word[0]) == 'q') kind_ = NameKind::quarter;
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
    throw InputError(
        fmt::format("column {} holds neither years nor dates; list the parts of `--time` from the year down",
                    frame.title(columns[0])));
  }
  if (base.precision != Precision::year) assumptions.insert(assumptions.end(), unsaid.begin(), unsaid.end());
  TimeColumn times{.dated = true, .precision = base.precision};
  for (std::size_t row = 0; row < frame.rows; ++row) {
    // Spreadsheets write the year once, beside its first month.
    const bool as_above = row > 0 && base[row] == absent && base.precision == Precision::year;
    times.ticks.push_back(as_above ? times.ticks.back() : base[row]);
  }
  using enum NameKind;
  NameKind last = base.precision == Precision::year ? year : base.precision == Precision::month ? month : day;
  for (const std::size_t column : columns.subspan(1)) {
    const DatePart parts(frame, column);
    if (const std::string first = frame.text(0, column); month_or_season(first) && !month_number(first))
      assumptions.emplace_back("time_form",
                               fmt::format("dated seasons such as {} by their middle month", quote(first)));
    const NameKind named = kind_of_name(frame.columns[column].name);
    const NameKind next = last == year    ? month
                          : last == month ? day
                          : last == day   ? hour
                          : last == hour  ? minute
                                          : second;
    const NameKind kind = parts.kind().value_or(named > last ? named : next);
    for (std::size_t row = 0; row < frame.rows; ++row) {
      auto& tick = times.ticks[row];
      if (kind == month && columns.size() == 2 && parts[row] == 13 && frame.text(row, column) == "M13") {
        times.precisions.resize(frame.rows, Precision::month);
        times.precisions[row] = Precision::year;  // The annual average of the US Bureau of Labor Statistics.
      } else if (tick > unreadable) {
        tick = parts[row] ? refine(tick, kind, *parts[row], last == year).value_or(unreadable) : unreadable;
      }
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

}  // namespace nonstat::inline io_detail
