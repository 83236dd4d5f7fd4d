#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

/// One time as people write it. What only the whole column can settle is left open.
namespace nonstat::inline series_detail {

/// The span that a written time names, longest first.
enum class Precision : std::uint8_t { year, half, quarter, month, week, day };

constexpr int months_in(Precision precision) {
  return precision == Precision::year ? 12 : precision == Precision::half ? 6 : precision == Precision::quarter ? 3 : 1;
}

struct TimeText {
  int year = 0;
  int month = 1;
  int day = 1;
  Precision precision = Precision::day;
  bool order_open = false;  ///< As in 01/02/2020. The fields hold the day-first reading.
  bool short_year = false;  ///< `year` is the two digits that were written.
  std::int64_t clock = 0;
  std::optional<int> offset;
  bool year_may_lead = false;  ///< As in 10MAR01 or 10/03/01: `day` and `year` may have to change places.

  /// The start of the span on the wall clock, or nothing if there is no such date.
  [[nodiscard]] std::optional<std::int64_t> wall() const;
  /// Whether it is a date in some order of its fields, or may be.
  [[nodiscard]] bool could_exist() const { return order_open || year_may_lead || wall(); }
};

/// Reads the form of a time; wall() says whether the date exists. Of plain numbers it takes YYYY, YYYYMM and YYYYMMDD.
[[nodiscard]] std::optional<TimeText> scan_time(std::string_view text);
/// Reads a time of day such as 14:30 or 2:30:05 PM, in microseconds.
[[nodiscard]] std::optional<std::int64_t> scan_clock(std::string_view text);
/// 1 to 12 for a month's name or its first three or more letters, in seven languages of western Europe.
[[nodiscard]] std::optional<int> month_number(std::string_view word);
/// The month that a cell names, or the middle one of a season of three such as DJF.
[[nodiscard]] std::optional<int> month_or_season(std::string_view word);
/// Midnight of the Monday of an ISO 8601 week.
[[nodiscard]] std::optional<std::int64_t> iso_week(std::int64_t year, std::int64_t week);

}  // namespace nonstat::inline series_detail
