#include "report/series_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat::inline report_detail {
namespace {

void add_series(Chart& chart, std::span<const double> xs, std::span<const double> ys, const std::string& name) {
  chart.wide = true;
  // Gaps within a pixel of each other are one mark, and single values lost all through a long series are none.
  const double pixel = xs.empty() ? 0 : (xs.back() - xs.front()) / Chart::width;
  for (std::size_t t = 1; t < ys.size(); ++t) {
    if (!std::isnan(ys[t]) || std::isnan(ys[t - 1])) continue;
    const double left = xs[t - 1];
    while (t + 1 < ys.size() && std::isnan(ys[t])) ++t;
    if (xs[t] - left > pixel && !std::isnan(ys[t])) chart.mark(left, xs[t], "faint area", "gap");
  }
  chart.line(xs, ys, "data", name);
}

/// Calls visit(begin, end) for each run of equal keys.
template <class Keys, class Visit>
void by_runs(const Keys& keys, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    while (end < keys.size() && keys[end] == keys[begin]) ++end;
    visit(begin, end - begin);
  }
}

/// The levels of a table's bands, such as "95", the widest first.
std::vector<std::string> levels_of(Part table) {
  std::vector<std::string> levels;
  for (const Column& column : table.table().columns) {
    if (column.name.starts_with("lo_")) levels.push_back(column.name.substr(3));
  }
  std::ranges::sort(levels, std::greater(), [](const std::string& level) { return std::stod(level); });
  return levels;
}

}  // namespace

Chart series_chart(const std::string& title, Part series, const std::string& name) {
  Chart chart(title, series.axis_kind());
  add_series(chart, series.positions(), series.numbers("y"), name);
  return chart;
}

Chart fan_chart(const std::string& title, Part series, Part forecast) {
  Chart chart(title, series.axis_kind());
  chart.height = 280;
  const auto past = series.positions();
  const auto values = series.numbers("y");
  const std::size_t shown = std::min(past.size(), std::max<std::size_t>(200, 6 * forecast.table().rows()));
  add_series(chart, std::span(past).last(shown), values.last(shown), "history");
  // The fan opens from the last value.
  const auto from_last = [](std::span<const double> history, std::span<const double> future) {
    std::vector<double> all(future.begin(), future.end());
    if (!history.empty()) all.insert(all.begin(), history.back());
    return all;
  };
  const auto xs = from_last(past, forecast.positions());
  const auto levels = levels_of(forecast);
  for (const std::string& level : levels) {
    chart.band(xs, from_last(values, forecast.numbers("lo_" + level)),
               from_last(values, forecast.numbers("hi_" + level)), level == levels.front() ? "model" : "model inner",
               level + "%");
  }
  chart.line(xs, from_last(values, forecast.numbers("forecast")), "model", "forecast");
  return chart;
}

Part outliers_of(Part forecaster) {
  return forecaster["method"].text() == "combined" ? forecaster["outliers"] : Part();
}

void mark_outliers(Chart& chart, Part outliers) {
  const auto xs = outliers.positions();
  std::vector<double> spike_xs, spike_ys;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (xs[i] < chart.x.low) continue;
    if (outliers.texts("kind")[i] == "level shift") {
      chart.mark(xs[i], xs[i], "alert", "level shift");
    } else {
      spike_xs.push_back(xs[i]);
      spike_ys.push_back(outliers.numbers("y")[i]);
    }
  }
  chart.dots(spike_xs, spike_ys, "alert", "outlier");
}

Chart correlation_chart(const std::string& title, Part correlogram, const std::string& column) {
  Chart chart(title, AxisKind::whole, "lag");
  const auto lags = correlogram.numbers("lag");
  const auto band = correlogram.numbers("robust_band");
  chart.x.include(0);
  for (const double limit : {-0.3, 0.3}) chart.y.include(limit);
  chart.band(lags, plus({}, -1, band), band, "model", "noise").stems(lags, correlogram.numbers(column), "data", column);
  return chart;
}

Chart correlation_map(Part local, Part windows) {
  Chart chart("By time and lag", local.axis_kind("start"));
  chart.y.kind = AxisKind::lag;
  chart.height = 186;
  const auto starts = local.positions("start");
  const auto ends = local.positions("end", 1);
  const auto lags = local.numbers("lag");
  const auto values = local.numbers("acf");
  const Axis time{chart.x.kind, 0, 1000};
  std::vector<Cell> cells;
  double limit = 0;
  for (std::size_t i = 0; i < lags.size(); ++i) {
    if (lags[i] > 12) continue;
    // The scale is well above what noise reaches, so that noise stays pale.
    limit = std::max({limit, std::abs(values[i]), 2.7 * local.numbers("band")[i]});
    cells.push_back({starts[i], ends[i], lags[i] - 0.5, lags[i] + 0.5, values[i],
                     fmt::format("from {}, lag {}: {:.2f}", time.describe(starts[i]), lags[i], values[i])});
  }
  chart.cells(std::move(cells), std::min(1.0, std::ceil(limit * 20) / 20));
  const auto lefts = windows.positions("start");
  const auto rights = windows.positions("end", 1);
  for (std::size_t i = 0; i < windows.texts("fails").size(); ++i) {
    if (windows.texts("fails")[i] == "yes") chart.mark(lefts[i], rights[i], "data frame", "not white");
  }
  return chart;
}

Chart spectrum_chart(Part spectrum) {
  Chart chart("Spectrum", AxisKind::plain, "cycles per step");
  chart.y.kind = AxisKind::log;
  chart.wide = true;
  const auto frequencies = spectrum.numbers("frequency");
  chart.band(frequencies, spectrum.numbers("lo_95"), spectrum.numbers("hi_95"), "model", "95%");
  chart.line(frequencies, spectrum.numbers("smoothed"), "model", "smoothed");
  // The periodogram's dips go arbitrarily deep, and say nothing.
  const double floor = chart.y.low - 1;
  chart.line(frequencies, spectrum.numbers("periodogram"), "faint dense", "periodogram");
  chart.y.low = std::max(chart.y.low, floor);
  return chart;
}

Chart quantile_chart(Part series) {
  std::vector<double> sorted(series.numbers("y").begin(), series.numbers("y").end());
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  const Deviations centred = deviations(sorted);
  const auto n = static_cast<double>(sorted.size());
  const double deviation = centred.unit * std::sqrt(centred.sum_of_squares / n);
  std::vector<double> expected, found;
  // Every value in the tails, and a few hundred between.
  for (std::size_t i = 0; i < sorted.size(); i += 1 + std::min(i, sorted.size() - 1 - i) / 40) {
    expected.push_back(normal_quantile((i + 0.5) / n));
    found.push_back((sorted[i] - centred.level) / deviation);
  }
  Chart chart("Q-Q plot", AxisKind::plain, "Gaussian quantile");
  chart.line(expected, expected, "model dashes").dots(expected, found, "data", "standardised residual");
  return chart;
}

std::vector<Chart> curve_charts(Part curves) {
  std::vector<Chart> charts;
  const auto xs = curves.positions();
  by_runs(curves.texts("curve"), [&](std::size_t first, std::size_t count) {
    const auto own = [&](const char* column) { return curves.numbers(column).subspan(first, count); };
    const auto times = std::span(xs).subspan(first, count);
    Chart& chart = charts.emplace_back("Parameter " + curves.texts("curve")[first], curves.axis_kind());
    chart.band(times, own("lo_95"), own("hi_95"), "model", "95%").line(times, own("estimate"), "model", "estimate");
  });
  return charts;
}

Chart backtest_chart(const std::string& title, Part series, Part forecasts) {
  Chart chart(title, series.axis_kind());
  chart.height = 240;
  const auto past = series.positions();
  const auto times = forecasts.positions();
  const auto tested = static_cast<std::size_t>(past.end() - std::ranges::lower_bound(past, times.front()));
  const std::size_t shown = std::min(past.size(), tested * 3 / 2 + 10);
  add_series(chart, std::span(past).last(shown), series.numbers("y").last(shown), "actual");
  const auto levels = levels_of(forecasts);
  const std::size_t origins = std::ranges::count(forecasts.numbers("step"), 1.0);
  std::size_t origin = 0;
  by_runs(forecasts.positions("cutoff"), [&](std::size_t first, std::size_t count) {
    const bool last = ++origin == origins;
    if ((origins - origin) % (1 + origins / 60) != 0) return;
    const auto own = [&](const std::string& column) { return forecasts.numbers(column).subspan(first, count); };
    const auto xs = std::span(times).subspan(first, count);
    if (last && !levels.empty())
      chart.band(xs, own("lo_" + levels[0]), own("hi_" + levels[0]), "model", levels[0] + "%, last origin");
    chart.line(xs, own("forecast"), "model", last ? "forecasts" : "");
  });
  return chart;
}

}  // namespace nonstat::inline report_detail
