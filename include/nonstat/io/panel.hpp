#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nonstat/io/document.hpp"
#include "nonstat/io/frame.hpp"
#include "nonstat/series/series.hpp"

/// Typed columns to series: finds the roles of the columns, groups and sorts the rows, and infers the calendars.
namespace nonstat {

/// The slots without a row that one input may have, over all its series.
inline constexpr std::int64_t most_absent_slots = 20'000'000;

enum class DateOrder { day_first, month_first, year_first };
enum class Aggregate { mean, sum, last };
/// What a time without a row means.
enum class Absent { gap, zero };

/// Columns are given by name or by number from 1. What is empty or unset is found from the data.
struct PanelOptions {
  std::vector<std::string> time;   ///< Several are joined: year, month, day, hour. "none" counts the rows.
  std::vector<std::string> value;  ///< Several give a series each.
  std::vector<std::string> id;     ///< Several are joined.
  std::vector<std::string> regressors;
  std::vector<std::string> missing;  ///< Further markers. "none" keeps numbers such as -999 as data.
  std::optional<char> decimal;
  std::optional<DateOrder> date_order;
  std::optional<std::string> time_zone;
  std::optional<int> block_months;      ///< Of years, quarters and months in one column, which to read: 12, 3 or 1.
  std::optional<std::string> resample;  ///< A frequency such as "daily" or "15min", or a step for numbers.
  Aggregate aggregate = Aggregate::mean;
  bool uneven_times = false;   ///< Accept times that follow no grid.
  bool rows_as_given = false;  ///< Keep leading gaps, and accept a series with regressors and no value.
  /// Unset: zero where the values are small counts that are never 0, as in a log of sales.
  std::optional<Absent> absent;
};

/// Throws InputError if the frame, or its only series, cannot be read; in a panel that sets Series::problem.
[[nodiscard]] Panel make_panel(const Frame& frame, const PanelOptions& options = {});

/// Every column as numbers or as text, less the rows of totals. What was skipped or assumed is added to `notices`.
[[nodiscard]] Table make_table(const Frame& frame, const PanelOptions& options, Notices& notices);

}  // namespace nonstat
