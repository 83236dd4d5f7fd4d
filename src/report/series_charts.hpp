#pragma once
#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/fields.hpp"

/// Charts of series and their correlations, each from the tables that the commands describe.
namespace nonstat::inline report_detail {

/// Of a table with `ds` and `y`. Gaps are shaded.
[[nodiscard]] Chart series_chart(const std::string& title, Part series, const std::string& name = "value");
/// The recent history and the forecast with its bands.
[[nodiscard]] Chart fan_chart(const std::string& title, Part series, Part forecast);
/// The table of outliers among a forecaster's fields. Only the combined method looks for any.
[[nodiscard]] Part outliers_of(Part forecaster);
/// Adds a table of outliers and level shifts.
void mark_outliers(Chart& chart, Part outliers);

/// The column "acf" or "pacf" of a correlogram, with the band that allows for a changing variance.
[[nodiscard]] Chart correlation_chart(const std::string& title, Part correlogram, const std::string& column);
/// Local autocorrelations by time and lag. `windows` of a white-noise test are framed where they fail.
[[nodiscard]] Chart correlation_map(Part local, Part windows);
[[nodiscard]] Chart spectrum_chart(Part spectrum);
[[nodiscard]] Chart quantile_chart(Part series);
/// One for each curve of a local model.
[[nodiscard]] std::vector<Chart> curve_charts(Part curves);
/// The forecasts from each origin, over the series.
[[nodiscard]] Chart backtest_chart(const std::string& title, Part series, Part forecasts);

}  // namespace nonstat::inline report_detail
