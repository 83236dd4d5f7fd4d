#pragma once
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// What one cell says, taken alone.
namespace nonstat::inline io_detail {

/// A finite number as programs write it, filling the cell; or NaN.
[[nodiscard]] double plain_number_or_nan(std::string_view text);
[[nodiscard]] inline std::optional<double> plain_number(std::string_view text) {
  const double number = plain_number_or_nan(text);
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

/// A finite number as people write it: with `decimal` as its mark, and perhaps thousands marks, a currency or per cent
/// sign, brackets for a minus, K, M or B for thousands, millions or billions, or a publisher's flag after it.
[[nodiscard]] std::optional<double> written_number(std::string_view text, char decimal);

[[nodiscard]] bool has_multiplier(std::string_view number);
/// Whether a number such as 3M may just as well be a name.
[[nodiscard]] bool could_be_code(std::string_view number);

/// 1 for TRUE and 0 for FALSE, in any case.
[[nodiscard]] std::optional<double> truth_value(std::string_view text);

/// Whether a number carries a flag or a sign of currency or per cent, which reading drops.
[[nodiscard]] bool is_decorated(std::string_view text);

[[nodiscard]] bool is_missing(std::string_view text, std::span<const std::string> further = {});

enum class CellKind { empty, missing, number, time, clock, text };
[[nodiscard]] CellKind kind_of(std::string_view text, std::span<const std::string> missing = {});

/// Whether a cell is a number or a time, or a mistyped one, rather than a label or a note.
[[nodiscard]] bool resembles_data(std::string_view text);

/// What the name of a column says of its role. The parts of a date come in the order in which they are joined.
enum class NameKind { other, id, value, time, step, year, quarter, month, week, day, hour, minute, second };
[[nodiscard]] NameKind kind_of_name(std::string_view name);

/// The time that heads a column, as in 2020-01, X2020, 2020* or 2020 [YR2020]; or empty.
[[nodiscard]] std::string_view time_in_name(std::string_view name);

/// Whether a label such as "Total 2020" heads a row or column that sums up the others.
[[nodiscard]] bool is_summary(std::string_view label);

/// The same among the names of places, where "Grand Junction" is none.
[[nodiscard]] bool names_a_total(std::string_view label);

/// Whether a cell under a column's name looks like its unit.
[[nodiscard]] bool is_unit(std::string_view cell);

/// Whether a column only numbers its rows.
[[nodiscard]] bool counts_rows(std::string_view name, std::span<const double> numbers);

/// A spreadsheet's time to the millisecond, or to the second that it nearly is.
[[nodiscard]] std::int64_t without_drift(std::int64_t wall);

/// The wall-clock time of a spreadsheet's serial date, if it lies in the calendar.
[[nodiscard]] std::optional<std::int64_t> serial_wall(double serial);

/// Whole numbers in this range are taken for years, unless their column's name says otherwise.
constexpr bool could_be_year(double number) { return number >= 1500 && number <= 2200; }

}  // namespace nonstat::inline io_detail
