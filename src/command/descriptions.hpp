#pragma once
#include <functional>
#include <span>

#include "nonstat/describe/correlogram.hpp"
#include "nonstat/describe/spectrum.hpp"
#include "nonstat/io/document.hpp"

/// Tables of a series and of its second-order structure, for results and plots.
namespace nonstat::inline command_detail {

/// A column with `cell(row)` for each of `rows`: text if that gives text, else numbers.
template <class Rows, class Cell>
[[nodiscard]] Column column_of(std::string name, const Rows& rows, Cell cell) {
  using Result = std::invoke_result_t<Cell, decltype(*rows.begin())>;
  using Held = std::conditional_t<std::is_convertible_v<Result, std::string_view>, std::string, double>;
  std::vector<Held> cells;
  cells.reserve(rows.size());
  for (const auto& row : rows) cells.emplace_back(std::invoke(cell, row));
  return {std::move(name), std::move(cells)};
}

/// The columns `start` and `end`: the first and last times of each row's `window`.
template <class Rows>
[[nodiscard]] Table window_table(const Rows& rows, const Calendar& calendar) {
  Times starts{calendar}, ends{calendar};
  for (const auto& row : rows) {
    starts.slots.push_back(row.window.begin);
    ends.slots.push_back(row.window.end - 1);
  }
  return {{{"start", std::move(starts)}, {"end", std::move(ends)}}};
}

/// The numbers first, first + 1, ...
[[nodiscard]] Column counting_column(std::string name, int first, std::size_t count);

/// ds, y
[[nodiscard]] Table series_table(std::vector<double> values, const Calendar& calendar);

/// lag, acf, pacf, band, robust_band, bartlett_band
[[nodiscard]] Table correlogram_table(const Correlogram& correlogram);

/// start, end, lag, acf, band, robust_band: a row for each window and lag.
[[nodiscard]] Table local_correlogram_table(std::span<const LocalCorrelogram> local, const Calendar& calendar);

/// frequency, period, periodogram, smoothed, lo_95, hi_95
[[nodiscard]] Table spectrum_table(const Spectrum& spectrum);

/// 10 log10(n) as in R, or two periods and a lag if that is more and the series is long enough.
[[nodiscard]] int usual_lags(std::size_t n, std::span<const int> periods);

/// Windows for a map of local correlations: up to 12, of 50 values or more, and two at the least.
[[nodiscard]] int usual_windows(std::size_t n);

/// `series`, and where the series can bear them, `acf` and `local_acf`.
[[nodiscard]] Record correlation_evidence(std::span<const double> values, const Calendar& calendar,
                                          std::span<const int> periods);

}  // namespace nonstat::inline command_detail
