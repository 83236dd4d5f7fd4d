#include "forecast/date_effects.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "forecast/seasons.hpp"
#include "nonstat/series/fill.hpp"
#include "nonstat/series/series.hpp"
#include "series/civil.hpp"
#include "series/easter.hpp"

namespace nonstat::forecast_detail {
namespace {

/// The days, or the weeks of weekly data, from the first date on.
struct Grid {
  int first;
  int step;

  [[nodiscard]] int cell(int day) const { return (day - first) / step; }
};

/// A day with far fewer values than the others is a gap, as its mean would be that of another time of day.
Values cell_means(std::span<const double> values, std::span<const int> days, Grid grid) {
  Values means(grid.cell(days[values.size() - 1]) + 1), counts(means.size());
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (std::isnan(values[t])) continue;
    means[grid.cell(days[t])] += values[t];
    ++counts[grid.cell(days[t])];
  }
  const double least = 0.8 * std::ranges::max(counts);
  for (std::size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > least ? means[i] / counts[i] : missing;
  return means;
}

void subtract(Values& x, const Values& y) { std::ranges::transform(x, y, x.begin(), std::minus()); }

struct Date {
  Civil civil;
  int weekday;
  int week;  ///< Of the year, counted so that the weeks to come lie in the middle of theirs.
  int from_easter;
  int to_month_end;
};

std::vector<Date> dates_of(Grid grid, int cells, int last_day) {
  std::vector<Date> dates;
  dates.reserve(cells);
  int year = 0, easter = 0;
  for (int day = grid.first; std::ssize(dates) < cells; day += grid.step) {
    const Civil civil = civil_of(day * micros_per_day);
    if (std::exchange(year, civil.year) != civil.year) {
      easter = static_cast<int>(day_of(easter_sunday(year)));
    }
    const double since = day - last_day;
    const int week =
        static_cast<int>(std::lround((since - days_per_year * std::floor((since + 3.5) / days_per_year)) / 7));
    dates.push_back(
        {civil, weekday_of(day * micros_per_day), week, day - easter, days_in_month(year, civil.month) - civil.day});
  }
  return dates;
}

/// A way in which dates recur: those with the same key are alike. A negative key is like no other.
struct Recurrence {
  int (*key)(const Date&);
  bool yearly;
  int least_seen;  ///< How often a key must have come before it has an effect.
};

constexpr int key_count = 13 * 42;
constexpr int near_easter(int days) {
  return days >= -7 && days <= 7 ? days + 7 : days == 39 || days == 50 ? days : -1;
}
constexpr Recurrence daily_recurrences[] = {
    {[](const Date& d) { return d.civil.day; }, false, 3},
    {[](const Date& d) { return d.to_month_end < 3 ? d.to_month_end : -1; }, false, 3},
    {[](const Date& d) { return near_easter(d.from_easter); }, true, 1},
    {[](const Date& d) { return 32 * d.civil.month + d.civil.day; }, true, 1},
    {[](const Date& d) { return 42 * d.civil.month + 7 * ((d.civil.day - 1) / 7) + d.weekday; }, true, 2},
    {[](const Date& d) { return d.to_month_end < 7 ? 7 * d.civil.month + d.weekday : -1; }, true, 2}};
constexpr Recurrence weekly_recurrences[] = {
    {[](const Date& d) { return std::abs(d.from_easter) <= 14 ? (d.from_easter + 14) / 7 : -1; }, true, 2},
    {[](const Date& d) { return d.week; }, true, 1},
    {[](const Date& d) { return d.civil.day / 4; }, false, 4}};

/// The median of the sorted values but the one at `left_out`, towards zero, and shrunk by its own noise.
double shrunk_median(std::span<const double> sorted, std::size_t left_out, double variance) {
  const std::size_t count = sorted.size() - (left_out < sorted.size() ? 1 : 0);
  const auto at = [&](std::size_t i) { return sorted[i < left_out ? i : i + 1]; };
  const double middle = std::clamp(0.0, at((count - 1) / 2), at(count / 2)), square = middle * middle;
  constexpr double half_kept_at = 9;  ///< Squared standard errors.
  const double doubt = half_kept_at * variance / static_cast<double>(count);
  return middle == 0 ? 0 : middle * square * square / (square * square + doubt * doubt);
}

/// The effect of each cell's key, scaled by how well such effects foretold the residuals.
Values effects_of(const Recurrence& recurrence, std::span<const Date> dates, const Values& residuals, double variance) {
  std::vector<int> keys(dates.size()), starts(key_count + 1);
  std::ranges::transform(dates, keys.begin(), recurrence.key);
  const auto counts = [&](std::size_t i) { return i < residuals.size() && keys[i] >= 0 && !std::isnan(residuals[i]); };
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    if (counts(i)) ++starts[keys[i]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Values grouped(starts.back());
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    if (counts(i)) grouped[--starts[keys[i]]] = residuals[i];
  }
  const auto group = [&](int key) { return std::span(grouped).subspan(starts[key], starts[key + 1] - starts[key]); };
  for (int key = 0; key < key_count; ++key) std::ranges::sort(group(key));

  Values effects(dates.size());
  // Before any has been put to the test, an effect is trusted as far as one that was two thirds right.
  double squares = 16 * variance, products = squares * 2 / 3;
  for (std::size_t i = 0; i < dates.size(); ++i) {
    if (keys[i] < 0) continue;
    const auto alike = group(keys[i]);
    if (std::ssize(alike) - (counts(i) ? 1 : 0) < recurrence.least_seen) continue;
    const std::size_t own = counts(i) ? std::ranges::lower_bound(alike, residuals[i]) - alike.begin() : alike.size();
    effects[i] = shrunk_median(alike, own, variance);
    if (!counts(i)) continue;
    products += effects[i] * residuals[i];
    squares += effects[i] * effects[i];
  }
  const double trust = squares > 0 ? std::clamp(1.15 * products / squares, 0.0, 1.0) : 0;
  for (double& effect : effects) effect *= trust;
  return effects;
}

}  // namespace

DateEffects date_effects(std::span<const double> values, std::span<const int> days, std::size_t first, bool yearly) {
  const std::size_t n = values.size();
  const bool weekly = days[1] - days[0] == 7 && days[n] - days[n - 1] == 7;
  const Grid grid{days[0], weekly ? 7 : 1};
  Values level = cell_means(values, days, grid);
  if (!weekly) {
    Values rest = level;
    subtract(rest, sliding_median(level, {3, 3}));
    subtract(level, sliding_median(rest, {5, 5, 7}));
  }
  Values residuals = level;
  const int radius = weekly ? 4 : 10;
  subtract(residuals, sliding_median(level, {radius, radius}));
  // Medians fit some of their own values exactly, which makes the residuals look smaller than they are.
  const double noise = 1.4 * robust_size(residuals);

  const int cells = grid.cell(days.back()) + 1;
  const auto dates = dates_of(grid, cells, days[n - 1]);
  Values sharp(cells), smooth(cells + 2);
  for (const Recurrence& recurrence : weekly ? std::span<const Recurrence>(weekly_recurrences) : daily_recurrences) {
    if (recurrence.yearly && !yearly) continue;
    const Values effects = effects_of(recurrence, dates, residuals, noise * noise);
    std::ranges::transform(sharp, effects, sharp.begin(), std::plus());
    for (std::size_t i = 0; i < residuals.size(); ++i) {
      residuals[i] -= effects[i];
      level[i] -= effects[i];
    }
  }
  if (yearly) {
    for (std::size_t i = 0; i < level.size(); ++i)
      level[i] -= residuals[i] - std::clamp(residuals[i], -3 * noise, 3 * noise);
    fill_linearly(level);
    const double year = days_per_year / grid.step;
    // Years are few, so leaving one out makes the others look worse than they will be together.
    smooth = season_of(less_moving_mean(level, year), year, smooth.size(), {.rate = 0.15, .lenience = 1.5});
  }
  DateEffects result;
  for (const int day : days.subspan(first)) {
    result.smooth.push_back(smooth[grid.cell(day)]);
    result.sharp.push_back(sharp[grid.cell(day)]);
  }
  return result;
}

}  // namespace nonstat::forecast_detail
