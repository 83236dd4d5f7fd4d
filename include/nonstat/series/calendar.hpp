#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nonstat {

/// Dates are counted in microseconds from 1970-01-01, in the proleptic Gregorian calendar.
inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t micros_per_hour = 3600 * micros_per_second;
inline constexpr std::int64_t micros_per_day = 24 * micros_per_hour;

struct Instant {
  std::int64_t micros = 0;    ///< Unix time. Without an offset, the wall clock read as if it were UTC.
  std::optional<int> offset;  ///< Seconds east of UTC.
};

/// From the wall-clock time `wall` on, the clock is `offset` seconds east of UTC.
struct OffsetChange {
  std::int64_t wall;
  int offset;
};

/// Evenly spaced dates on the wall clock: slot i is `first + i step` units after the start of 1970.
struct DateGrid {
  enum class Unit { microsecond, working_day, month, open_time };
  static constexpr int month_end = 31;
  static constexpr int monday_to_friday = 0b0011111;

  Unit unit = Unit::microsecond;
  std::int64_t first = 0;
  std::int64_t step = micros_per_day;
  /// Months: the day, or the last day of a shorter month. Working days: a bit for each, Monday lowest.
  int day = 1;
  /// Months and working days: the time of day. Open times: their spacing while open.
  std::int64_t clock = 0;
  /// Open times: the times of the week that count, in microseconds from the start of Monday, ascending.
  std::shared_ptr<const std::vector<std::int64_t>> open;
  /// The dates are even in UTC instead, so their time of day moves with daylight saving.
  bool utc = false;

  [[nodiscard]] std::int64_t wall(std::int64_t slot) const;
  /// The whole units from the start of 1970 to `wall`.
  [[nodiscard]] std::int64_t units(std::int64_t wall) const;
};

/// Maps the slots of a series (0, 1, 2, ...) to times. An even calendar continues past both ends.
/// The default one counts steps 1, 2, 3, ... Copies are cheap.
class Calendar {
 public:
  Calendar() = default;
  /// The numbers first, first + step, ... If they are decimal years, the year is a natural period.
  [[nodiscard]] static Calendar steps(double first, double step = 1, bool years = false);
  /// Past the last of `offsets`, which are in order, that one holds. With none, the dates have no zone.
  [[nodiscard]] static Calendar dates(const DateGrid& grid, std::vector<OffsetChange> offsets = {});
  /// Increasing times that follow no grid.
  [[nodiscard]] static Calendar uneven_numbers(std::vector<double> times);
  [[nodiscard]] static Calendar uneven_dates(std::vector<std::int64_t> walls, std::vector<OffsetChange> offsets = {});

  [[nodiscard]] bool dated() const { return dated_; }
  /// False when the times follow no grid: slot i is then the i-th time, and there are no later slots.
  [[nodiscard]] bool even() const { return even_; }
  /// "monthly", "hourly", "business-daily", "15 minutes", "steps", "uneven", ...
  [[nodiscard]] std::string frequency() const;
  /// The seasonal periods that this frequency makes plausible, in slots, shortest first.
  /// With opening hours they count the open slots, and the day is a period only if all open days have as many.
  [[nodiscard]] std::vector<double> natural_periods() const;
  /// The length of a seasonal period of so many slots, on the scale of time(). The calendar must be even.
  [[nodiscard]] double duration(double period) const;

  /// The slot's time as users read it: an ISO date or a number.
  [[nodiscard]] std::string label(std::int64_t slot) const;
  void append_label(std::string& text, std::int64_t slot) const;
  /// The slot's time as a number: a decimal year for dates, else in the unit of the time column.
  /// A month counts as 1/12 of a year on a grid of months, and otherwise a day as 1/365.25.
  [[nodiscard]] double time(std::int64_t slot) const;
  /// The slot's date. The calendar must be dated.
  [[nodiscard]] Instant instant(std::int64_t slot) const;

  /// A date or number that a user wrote, on the scale of time(). Throws InputError if it is not a time.
  [[nodiscard]] double time_of(std::string_view text) const;
  /// The slot at that time, or nothing if it falls between slots. "2020-03" finds any day of March on a grid of months.
  [[nodiscard]] std::optional<std::int64_t> slot_of(std::string_view text) const;

  /// The calendar whose slot 0 is this one's `slot`.
  [[nodiscard]] Calendar from(std::int64_t slot) const {
    Calendar shifted = *this;
    shifted.shift_ += slot;
    return shifted;
  }

  /// One line of text that `decode` turns back into this calendar, for saved models.
  [[nodiscard]] std::string encode() const;
  /// Throws InputError for anything that `encode` cannot have written.
  [[nodiscard]] static Calendar decode(std::string_view text);

 private:
  struct Lists {
    std::vector<double> numbers;
    std::vector<std::int64_t> walls;
    std::vector<OffsetChange> offsets;
  };

  [[nodiscard]] std::int64_t wall(std::int64_t slot) const;
  [[nodiscard]] std::optional<int> offset_at(std::int64_t wall) const;
  [[nodiscard]] std::int64_t on_grid_clock(std::int64_t wall) const;
  [[nodiscard]] double decimal_year(std::int64_t wall) const;
  [[nodiscard]] std::size_t listed(std::int64_t slot) const;
  [[nodiscard]] std::int64_t wall_of(std::string_view text) const;

  bool dated_ = false;
  bool even_ = true;
  bool years_ = false;
  bool shows_clock_ = false;
  double first_ = 1;
  double step_ = 1;
  DateGrid grid_;
  std::int64_t shift_ = 0;
  std::shared_ptr<const Lists> lists_;
};

}  // namespace nonstat
