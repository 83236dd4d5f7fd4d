#include <algorithm>

#include "forecast/predictors/predictors.hpp"
#include "nonstat/numeric/sums.hpp"

// The values at the same phase of earlier cycles.
namespace nonstat::forecast_detail {
namespace {

/// Repeats the cycle of x before the origin, or its last value if there is no whole one.
void repeat(std::span<const double> x, int lag, int origin, std::span<double> path, double shift = 0) {
  if (origin < lag) lag = 1;
  for (int h = 0, phase = 0; h < std::ssize(path); ++h, phase = phase + 1 == lag ? 0 : phase + 1)
    path[h] = x[origin - lag + phase] + shift;
}

/// How much the last `count` values before the origin exceed those one cycle earlier.
double change_over(std::span<const double> x, int lag, int origin, int count) {
  count = std::min(count, origin - lag);
  double sum = 0;
  for (int t = origin - count; t < origin; ++t) sum += x[t] - x[t - lag];
  return count > 0 ? sum / count : 0;
}

/// For each slot, and those of the next eight cycles, the median at its phase of the last `count` cycles of its kind:
/// working days or weekends if the cycle is a day.
Values typical_cycles(const Prepared& series, std::span<const double> x, int count) {
  const int lag = series.cycles.lag(), n = series.n, total = n + 8 * lag;
  Values typical(total);
  for (const bool weekend : {false, true}) {
    const auto belongs = [&](int t) {
      if (!series.cycles.main_is_day) return !weekend;
      // Past the horizon the dates are not known, nor needed.
      return t < std::ssize(series.days) && is_day_off(series.days[t], series.cycles) == weekend;
    };
    Values own;
    for (int t = 0; t < n; ++t) {
      if (belongs(t)) own.push_back(x[t]);
    }
    const Values medians = sliding_median(own, {count - 1, 0, lag});
    const int seen = static_cast<int>(own.size());
    for (int t = 0, i = 0; t < total; ++t) {
      if (!belongs(t)) continue;
      const int source = i < seen ? i - lag : seen - lag + (i - seen) % lag;
      typical[t] = source >= 0 ? medians[source] : x[std::clamp(t < n ? t - lag : n - lag + (t - n) % lag, 0, n - 1)];
      ++i;
    }
  }
  return typical;
}

void add_typical_cycle(std::string_view name, std::string_view moved_name, const Prepared& series,
                       std::span<const double> x, const View& view, int count, Records& records) {
  const int lag = series.cycles.lag();
  if (lag == 1) return records.skip(2);
  // In a long cycle, the phases beside each count too.
  const int beside = lag / 40;
  const Values smoothed = sliding_median(x, {std::min(beside, 5), std::min(beside, 5)});
  const Values typical = typical_cycles(series, smoothed, count);
  const auto fill = [&](int origin, std::span<double> path, double shift) {
    // The profile repeats after a cycle, or after a week if it goes by the kind of day.
    const int period = series.cycles.main_is_day ? std::max(lag, static_cast<int>(series.cycles.week)) : lag;
    for (int h = 0, phase = 0; h < std::ssize(path); ++h, phase = phase + 1 == period ? 0 : phase + 1)
      path[h] = typical[origin + phase] + shift;
  };
  records.add(name, view, true, [&](int origin, auto path) { fill(origin, path, 0); });
  records.add(moved_name, view, true, [&](int origin, auto path) {
    const int latest = std::min(origin, 2 + lag / 4);
    fill(origin, path,
         sum_of(latest, [&](std::size_t j) { return x[origin - 1 - j] - typical[origin - 1 - j]; }) / latest);
  });
}

/// Every day as the last three Sundays were, for holidays. The rule knows when Christmas is.
void add_sunday(const Prepared& series, Records& records) {
  const Cycles& cycles = series.cycles;
  const int day = cycles.main_is_day ? cycles.lag() : 1, week = 7 * day;
  const bool has_sundays = !series.days.empty() && series.n > 2 * week && series.days[week] - series.days[0] == 7 &&
                           (cycles.main_is_day || cycles.lag() == 7);
  if (!has_sundays) return records.skip();
  const Values medians = sliding_median(series.values, {2, 0, week});
  Values profile(day);
  records.add("the last three Sundays", series.plain, true, [&](int origin, std::span<double> path) {
    for (int phase = 0; phase < day; ++phase) {
      int t = origin - day + phase;
      t -= t < 0 ? 0 : (series.days[t] % 7 + 11) % 7 * day;
      profile[phase] = medians[t < 0 ? origin - 1 : t];
    }
    repeat(profile, day, day, path);
  });
}

}  // namespace

void add_same_phase(const Prepared& series, Records& records, bool used) {
  if (!used) return records.skip(14);
  const int lag = series.cycles.lag(), long_lag = series.cycles.long_lag();
  const auto add_median = [&](std::string_view name, int period, int count) {
    if (period == 0 || period >= series.n) return records.skip();
    const Values medians = sliding_median(series.values, {count - 1, 0, period});
    records.add(name, series.plain, true, [&](int origin, auto path) { repeat(medians, period, origin, path); });
  };
  add_median("last cycle", lag > 1 ? lag : 0, 1);
  add_median("median of the last 3 cycles", lag, 3);
  add_median("median of the last 7 cycles", lag, 7);
  add_median("median of the last 15 cycles", lag, 15);
  add_median("last long cycle", long_lag, 1);
  add_median("median of the last 4 long cycles", long_lag, 4);

  const auto add_moved = [&](std::string_view name, const View& view, int period, int count, bool growing) {
    records.add(name, view, period > 1 && period < series.n, [&](int origin, std::span<double> path) {
      const double change = change_over(view.adjusted, period, origin, count);
      repeat(view.adjusted, period, origin, path, change);
      for (std::size_t h = period; growing && h < path.size(); ++h) path[h] = path[h - period] + change;
    });
  };
  add_moved("last cycle, growing as it did", series.plain, lag, lag, true);
  add_moved("last cycle, at today's level", series.cleaned, lag, 1 + lag / 6, false);
  add_moved("last long cycle, at today's level", series.cleaned, long_lag, std::min(2 * lag, 28 + lag), false);
  add_typical_cycle("typical cycle", "typical cycle, at today's level", series, series.values, series.plain, 9,
                    records);
  add_typical_cycle("typical recent cycle without outliers", "typical recent cycle without outliers, at today's level",
                    series, series.cleaned.adjusted, series.cleaned, 4, records);
  add_sunday(series, records);
}

}  // namespace nonstat::forecast_detail
