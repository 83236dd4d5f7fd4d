#include <algorithm>
#include <cmath>

#include "forecast/predictors/predictors.hpp"

// Lines and curves through the adjusted values.
namespace nonstat::forecast_detail {
namespace {

void draw_line(std::span<double> path, double level, double slope, double damping = 1) {
  for (double& value : path) value = level += slope *= damping;
}

struct Smoothing {
  double level_rate;
  double slope_rate;
  double damping;
};

/// Holt's method with a damped slope (Gardner and McKenzie 1985). The rates start as those of a least-squares line.
void add_holt(std::string_view name, const View& view, const Smoothing& smoothing, Records& records) {
  const Values& x = view.adjusted;
  double level = x[0], slope = 0;
  int t = 1;
  records.add(name, view, true, [&](int origin, auto path) {
    for (; t < origin; ++t) {
      const double error = x[t] - (level + (slope *= smoothing.damping)), start = 1.0 / ((t + 1.0) * (t + 2));
      level += slope + std::max(smoothing.level_rate, (4 * t + 2) * start) * error;
      slope += std::max(smoothing.slope_rate, 6 * start) * error;
    }
    draw_line(path, level, slope, smoothing.damping);
  });
}

/// A smoothed level, and a share of the least-squares slope of all values. Half is the Theta method (Hyndman and Billah
/// 2003).
void add_drift(std::string_view name, const View& view, double rate, double share, Records& records) {
  const Values& x = view.adjusted;
  double level = x[0], sum = 0, moment = 0;
  int t = 1;
  records.add(name, view, true, [&](int origin, auto path) {
    for (; t < origin; ++t) {
      level += std::max(rate, 1.0 / (t + 1)) * (x[t] - level);
      sum += x[t] - x[0];
      moment += t * (x[t] - x[0]);
    }
    const double n = origin, slope = n > 1 ? share * (moment - sum * (n - 1) / 2) / (n * (n * n - 1) / 12) : 0;
    draw_line(path, level + slope * std::min(1 / rate - 1, (n - 1) / 2), slope);
  });
}

/// From the last value, at the mean slope of the last `span` steps.
void add_chord(std::string_view name, const View& view, int span, Records& records) {
  const Values& x = view.adjusted;
  records.add(name, view, true, [&](int origin, auto path) {
    const int run = std::min(span, origin - 1);
    draw_line(path, x[origin - 1], run > 0 ? (x[origin - 1] - x[origin - 1 - run]) / run : 0);
  });
}

}  // namespace

void add_trends(const Prepared& series, Records& records, bool used) {
  if (!used) return records.skip(10);
  const int cycles = std::max(12, 3 * series.cycles.lag());
  add_holt("damped recent slope", series.amounts, {0.8, 0.3, 0.88}, records);
  add_holt("damped recent growth", series.full, {0.4, 0.05, 0.96}, records);
  add_holt("slowly changing slope", series.amounts, {0.15, 0.006, 1}, records);
  add_drift("Theta method", series.amounts, 0.7, 0.5, records);
  add_drift("Theta method on growth", series.full, 0.25, 0.5, records);
  add_drift("level with the long-run growth", series.full, 0.5, 1, records);
  add_chord("slope of the whole history", series.amounts, series.n, records);
  add_chord("slope of the last three cycles", series.amounts, cycles, records);
  add_chord("growth of the last three cycles", series.full, cycles, records);
  add_chord("last change", series.plain, 1, records);
}

}  // namespace nonstat::forecast_detail
