#include "forecast/cleaning.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/series/deviations.hpp"
#include "nonstat/series/differences.hpp"
#include "nonstat/series/fill.hpp"
#include "nonstat/series/series.hpp"

namespace nonstat::forecast_detail {
namespace {

constexpr double spike_deviations = 5;  ///< A value this far off is half set aside. Gaussian noise never is.
constexpr double tempered_deviations = 4;
constexpr int level_radius = 4;  ///< Of the running median, which passes over as many odd values in a row.

double kept_share(double excess, double noise) {
  if (excess == 0) return 1;
  const double ratio = std::min(std::abs(excess) / (spike_deviations * noise), 1e20), square = ratio * ratio;
  return 1 / (1 + square * square * square * square);
}

Values difference_of(std::span<const double> a, std::span<const double> b) {
  Values result(a.size());
  std::ranges::transform(a, b, result.begin(), std::minus());
  return result;
}

Values sizes_of(Values x) {
  for (double& value : x) value = std::abs(value);
  return x;
}

/// Leaves out the two largest changes, which one spike makes and which would hide it in a short series.
double size_without_a_spike(const Values& changes) {
  Values sizes = sizes_of(changes);
  std::ranges::nth_element(sizes, sizes.end() - 2);
  return std::max(robust_size(std::span(sizes).first(sizes.size() - 2)), 0.02 * robust_size(sizes));
}

Values median_season(std::span<const double> x, const Cycles& cycles) {
  Values season(x.size());
  for (const double period : {cycles.main, cycles.longer}) {
    const auto lag = static_cast<int>(std::lround(period));
    if (lag < 2) continue;
    // An odd number of values spread over one cycle. Near the ends, the nearest whole cycle stands in.
    const int stride = lag / 15 + 1, radius = std::max(1, lag / stride / 2);
    const Values rest = difference_of(x, season);
    Values level = sliding_median(rest, {radius, radius, stride});
    if (const int edge = radius * stride; 2 * edge < std::ssize(level)) {
      std::fill_n(level.begin(), edge, level[edge]);
      std::fill_n(level.rbegin(), edge, level.rbegin()[edge]);
    }
    const Values own = sliding_effect(difference_of(rest, level), {4, 4, lag});
    std::ranges::transform(season, own, season.begin(), std::plus());
  }
  return season;
}

/// The running median. Its window narrows to five values near each end, and from there it follows the usual slope.
Values running_level(std::span<const double> x, double slope) {
  const int n = static_cast<int>(x.size());
  Values level = sliding_median(x, {level_radius, level_radius});
  for (int from_end = 0; from_end < level_radius; ++from_end) {
    const int radius = std::max(from_end, 2), width = 2 * radius + 1;
    level[from_end] = median({x.begin(), x.begin() + width}) - slope * (radius - from_end);
    level[n - 1 - from_end] = median({x.end() - width, x.end()}) + slope * (radius - from_end);
  }
  return level;
}

/// How far the level stands from where it was before, as far as it has since come back.
Values finished_excess(const Values& level, const Cycles& cycles, double& usual) {
  constexpr int earlier_values = 20;
  const int stride = std::max(2, static_cast<int>(0.6 * cycles.main));
  Values excess = difference_of(level, sliding_median(level, {earlier_values, 0, stride}));
  usual = robust_size(excess);
  double least = level.back(), most = least;
  for (std::size_t t = level.size(); t-- > 0;) {
    least = std::min(least, level[t]);
    most = std::max(most, level[t]);
    excess[t] = std::clamp(excess[t], level[t] - most, level[t] - least);
  }
  return excess;
}

}  // namespace

void fill_from_cycles(std::span<double> x, const Cycles& cycles) {
  const int n = static_cast<int>(x.size());
  for (int begin = 0; begin < n; ++begin) {
    if (!std::isnan(x[begin])) continue;
    int end = begin;
    while (end < n && std::isnan(x[end])) ++end;
    const int lag = cycles.longer > 0 && begin > cycles.long_lag() ? cycles.long_lag() : cycles.lag();
    if (lag > 1 && begin > lag && end < n) {
      for (int t = begin; t < end; ++t) x[t] = x[t - lag];
      const double before = x[begin - 1] - x[begin - 1 - lag], after = x[end] - x[end - lag];
      // What is known of the level at each side fades within a few steps.
      for (int t = begin; t < end; ++t) {
        const double left = 1.0 / (t + 1 - begin), right = 1.0 / (end - t);
        x[t] += (left * before + right * after) / (left + right + 0.3);
      }
    } else {
      const int first = std::max(begin - 1, 0);
      fill_linearly(x.subspan(first, std::min(end + 1, n) - first));
    }
    begin = end;
  }
}

Cleaning clean(std::span<const double> x, const Cycles& cycles) {
  const int n = static_cast<int>(x.size());
  const Values given(x.begin(), x.end());
  Cleaning result{given, given, given, Values(n), Values(n)};
  if (n < 2 * level_radius) return result;

  const Values season = median_season(x, cycles), adjusted = difference_of(x, season);
  Values changes = difference(adjusted);
  const Values& level = result.level = running_level(adjusted, median(changes));
  const Values excess = difference_of(adjusted, level);
  // A median season fits its own values too well, and more so the fewer the cycles.
  const double overall = 0.85 * size_without_a_spike(changes) * (1 + 1.5 * cycles.main / n + 10.0 / n);
  changes.push_back(missing);
  const Values nearby = sliding_median(sizes_of(changes), {7, 7});
  const Values at_phase = sliding_effect(sizes_of(excess), {7, 7, std::max(cycles.lag(), 2)});
  double usual_episode = 0;
  const Values episode = finished_excess(level, cycles, usual_episode);

  for (int t = 0; t < n; ++t) {
    const double noise = result.noise[t] = std::max({overall, nearby[t], 1.3 * at_phase[t]});
    const double lasting = kept_share(episode[t], std::max(usual_episode, overall));
    result.expected[t] = season[t] + level[t] - (1 - lasting) * episode[t];
    const double off = x[t] - result.expected[t], kept = lasting * kept_share(excess[t], noise);
    result.clean[t] = result.expected[t] + kept * off;
    const double limit = tempered_deviations * noise;
    result.tempered[t] = result.clean[t] + (1 - kept) * std::clamp(off, -limit, limit);
  }
  return result;
}

}  // namespace nonstat::forecast_detail
