#include "forecast/seasons.hpp"

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/sums.hpp"
#include "numeric/lane_kernel.hpp"

namespace nonstat::forecast_detail {
namespace {

/// A period as a whole lag, and the share that goes to the next lag.
struct Lag {
  int whole;
  double part;

  explicit Lag(double period) : whole(static_cast<int>(period)), part(period - whole) {}
};

/// sums[t] = the sum over j >= 1 of keep^(j-1) x[t - j period], for t below `length`.
Values earlier_cycles(std::span<const double> x, Lag lag, double keep, int length) {
  const int n = static_cast<int>(x.size()), start = lag.whole + 1;
  Values sums(length), carried(start + length);
  for (int begin = 0; begin < length; begin += lag.whole) {
    const int end = std::min(begin + lag.whole, length), known = std::clamp(n, begin, end);
    for (int t = begin; t < end; ++t) sums[t] = (1 - lag.part) * carried[t + 1] + lag.part * carried[t];
    for (int t = begin; t < known; ++t) carried[start + t] = x[t] + keep * sums[t];
    for (int t = known; t < end; ++t) carried[start + t] = sums[t];
  }
  return sums;
}

/// The weighted means of the other cycles. A slot that has none keeps its own value, and is marked 0 in `judged`.
Values other_cycles(std::span<const double> x, Lag lag, double keep, int length, Values& judged) {
  const int n = static_cast<int>(x.size());
  Values means = earlier_cycles(x, lag, keep, length);
  const Values later = earlier_cycles(Values(x.rbegin(), x.rend()), lag, keep, n);
  const Values weights = earlier_cycles(Values(n, 1), lag, keep, length);
  constexpr double own = 1e-9;
  judged.resize(n);
  for (int t = 0; t < n; ++t) {
    const double weight = weights[t] + weights[n - 1 - t];
    judged[t] = weight / (weight + own);
    means[t] = (means[t] + later[n - 1 - t] + own * x[t]) / (weight + own);
  }
  for (int t = n; t < length; ++t) means[t] /= std::max(weights[t], own);
  return means;
}

/// Smooths x by the weights 1/4, 1/2, 1/4 at that spacing, and leaves in `band` what that took away.
void split_band(Values& x, int spacing, Values& band) {
  const int n = static_cast<int>(x.size()), edge = std::min(spacing, n);
  band.resize(n);
  const auto at_edge = [&](int t) {
    band[t] = (2 * x[t] - x[std::max(t - spacing, 0)] - x[std::min(t + spacing, n - 1)]) / 4;
  };
  for (int t = 0; t < edge; ++t) {
    at_edge(t);
    at_edge(n - 1 - t);
  }
  run_on_lanes(8, [&, values = x.data(), out = band.data()]<class V>() {
    for (int t = spacing; t < n - spacing; ++t)
      out[t] = (2 * values[t] - values[t - spacing] - values[t + spacing]) / 4;
    for (int t = 0; t < n; ++t) values[t] -= out[t];
  });
}

/// Splits the pattern and the values into octaves, and scales each octave of the pattern by its regression coefficient
/// on that of the values: a Wiener filter. With few values, the coefficients are drawn towards the overall one.
Values shrunk(Values pattern, Values x, const Values& judged, double period, double lenience) {
  const std::size_t n = x.size();
  Values weighted(n);
  const auto coefficient = [&](const Values& of_x, const Values& of_pattern, double prior, double prior_weight) {
    for (std::size_t t = 0; t < n; ++t) weighted[t] = judged[t] * of_pattern[t];
    const double squares = dot(weighted, of_pattern);
    const double own = squares > 0 ? dot(weighted, of_x) / squares : 0;
    return std::clamp((own + prior_weight * prior) / (1 + prior_weight), 0.0, 1.0);
  };
  constexpr double prior_values = 24;
  const double overall = coefficient(x, pattern, 0, 0), prior_weight = prior_values / (1 + dot(judged, judged));
  Values result(pattern.size()), pattern_band, x_band;
  const auto add = [&](const Values& of_x, const Values& of_pattern) {
    const double factor = std::min(1.0, lenience * coefficient(of_x, of_pattern, overall, prior_weight));
    for (std::size_t t = 0; t < result.size(); ++t) result[t] += factor * of_pattern[t];
  };
  for (int spacing = 1; 6 * spacing <= period; spacing *= 2) {
    split_band(pattern, spacing, pattern_band);
    split_band(x, spacing, x_band);
    add(x_band, pattern_band);
  }
  add(x, pattern);
  return result;
}

}  // namespace

Values less_moving_mean(std::span<const double> x, double period) {
  const int n = static_cast<int>(x.size());
  const int width = std::clamp(static_cast<int>(std::lround(period)), 1, n), half = width / 2;
  Values sums(n + 1), means(n);
  write_running_sums(std::span(sums).subspan(1), [&](std::size_t t) { return x[t] - x[n - 1]; });
  const auto mean_from = [&](int begin) { return x[n - 1] + (sums[begin + width] - sums[begin]) / width; };
  const int last = n - width, reach = std::min(last, width);
  // A slope from less than half a cycle of overlap is mostly noise, and is damped.
  const double run = std::max(reach, half + 1);
  const double first_slope = (mean_from(reach) - mean_from(0)) / run;
  const double last_slope = (mean_from(last) - mean_from(last - reach)) / run;
  const auto trend = [&](int begin) {
    if (begin < 0) return mean_from(0) + first_slope * begin;
    return begin > last ? mean_from(last) + last_slope * (begin - last) : mean_from(begin);
  };
  for (int t = 0; t < n; ++t) means[t] = x[t] - (trend(t - half) + trend(t - (width - 1 - half))) / 2;
  return means;
}

Values season_of(std::span<const double> x, double period, std::size_t total, const SeasonOptions& options) {
  const Lag lag(period);
  // The smoothing looks a third of a cycle ahead, so the pattern is sound up to `sound`.
  const int sound = static_cast<int>(x.size()) + lag.whole + 2;
  Values judged;
  Values pattern = other_cycles(x, lag, 1 - options.rate, sound + lag.whole / 3 + 1, judged);
  if (options.shrink) pattern = shrunk(std::move(pattern), {x.begin(), x.end()}, judged, period, options.lenience);
  pattern.resize(std::max<std::size_t>(total, sound));
  for (std::size_t t = sound; t < total; ++t) {
    const double at = static_cast<double>(x.size()) + std::fmod(static_cast<double>(t - x.size()), period);
    const auto below = static_cast<std::size_t>(at);
    pattern[t] = pattern[below] + (at - static_cast<double>(below)) * (pattern[below + 1] - pattern[below]);
  }
  pattern.resize(total);
  return pattern;
}

Values season_by_kind(std::span<const double> x, int period, std::span<const char> kinds,
                      const SeasonOptions& options) {
  Values pattern(kinds.size());
  for (const char kind : {0, 1}) {
    Values own;
    for (std::size_t t = 0; t < x.size(); ++t) {
      if (kinds[t] == kind) own.push_back(x[t]);
    }
    if (8 * std::ssize(own) < 9 * period) continue;
    const Values found = season_of(own, period, std::ranges::count(kinds, kind), options);
    for (std::size_t t = 0, next = 0; t < kinds.size(); ++t) {
      if (kinds[t] == kind) pattern[t] = found[next++];
    }
  }
  return pattern;
}

}  // namespace nonstat::forecast_detail
