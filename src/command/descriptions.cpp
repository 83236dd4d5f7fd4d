#include "command/descriptions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/series/deviations.hpp"

namespace nonstat::inline command_detail {

Column counting_column(std::string name, int first, std::size_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return {std::move(name), std::move(numbers)};
}

Table series_table(std::vector<double> values, const Calendar& calendar) {
  Table table;
  table.columns.push_back({"ds", Times::range(calendar, 0, values.size())});
  table.columns.push_back({"y", std::move(values)});
  return table;
}

Table correlogram_table(const Correlogram& correlogram) {
  return {{counting_column("lag", 1, correlogram.band.size()),
           {"acf", correlogram.autocorrelations},
           {"pacf", correlogram.partial_autocorrelations},
           {"band", correlogram.band},
           {"robust_band", correlogram.robust_band},
           {"bartlett_band", correlogram.bartlett_band}}};
}

Table local_correlogram_table(std::span<const LocalCorrelogram> local, const Calendar& calendar) {
  struct Row {
    Window window;
    double lag, acf, band, robust_band;
  };
  std::vector<Row> rows;
  for (const auto& [window, c] : local) {
    for (std::size_t i = 0; i < c.band.size(); ++i) {
      rows.push_back({window, i + 1.0, c.autocorrelations[i], c.band[i], c.robust_band[i]});
    }
  }
  Table table = window_table(rows, calendar);
  table.columns.insert(table.columns.end(),
                       {column_of("lag", rows, &Row::lag), column_of("acf", rows, &Row::acf),
                        column_of("band", rows, &Row::band), column_of("robust_band", rows, &Row::robust_band)});
  return table;
}

Table spectrum_table(const Spectrum& spectrum) {
  Table table;
  auto& columns = table.columns;
  columns.push_back({"frequency", spectrum.frequencies});
  columns.push_back(column_of("period", spectrum.frequencies, [](double frequency) { return 1 / frequency; }));
  columns.push_back({"periodogram", spectrum.periodogram});
  columns.push_back({"smoothed", spectrum.smoothed});
  columns.push_back(column_of("lo_95", spectrum.smoothed, [&](double s) { return s * spectrum.lower_factor; }));
  columns.push_back(column_of("hi_95", spectrum.smoothed, [&](double s) { return s * spectrum.upper_factor; }));
  return table;
}

int usual_lags(std::size_t n, std::span<const int> periods) {
  int lags = static_cast<int>(10 * std::log10(std::max<std::size_t>(n, 1)));
  for (const int period : periods) {
    if (period <= 60 && 4U * period <= n) lags = std::max(lags, 2 * period + 1);
  }
  return std::max(1, std::min(lags, static_cast<int>(n) - 1));
}

int usual_windows(std::size_t n) { return static_cast<int>(std::clamp<std::size_t>(n / 50, 2, 12)); }

Record correlation_evidence(std::span<const double> values, const Calendar& calendar, std::span<const int> periods) {
  Record evidence{{"series", series_table({values.begin(), values.end()}, calendar)}};
  const std::size_t n = values.size();
  if (deviations(values).negligible) return evidence;
  const int lags = usual_lags(n, periods), windows = std::min(usual_windows(n), 3 + static_cast<int>(n / 250));
  evidence.push_back({"acf", correlogram_table(correlogram(values, lags))});
  if (const int local_lags = std::min<int>(lags, n / windows / 4); local_lags > 0) {
    evidence.push_back(
        {"local_acf", local_correlogram_table(local_correlograms(values, local_lags, windows), calendar)});
  }
  return evidence;
}

}  // namespace nonstat::inline command_detail
