#include "nonstat/forecast/quantile_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "forecast/grain.hpp"
#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {
namespace {

/// The broken line through (xs, ys), where xs do not fall, continued straight at both ends.
double broken_line(const Knots& xs, const Knots& ys, double x) {
  const std::size_t i = std::upper_bound(xs.begin() + 1, xs.end() - 1, x) - xs.begin();
  const double run = xs[i] - xs[i - 1];
  return ys[i - 1] + (ys[i] - ys[i - 1]) * (run > 0 ? (x - xs[i - 1]) / run : x < xs[i] ? -1e6 : 1e6);
}

/// The mean of max(Y - limit, 0), exactly: each piece of the line against the Gaussian density.
double mean_excess(const Knots& knots, double limit) {
  const Knots& scores = knot_scores();
  const auto density = [](double z) { return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2; };
  const double start = broken_line(knots, scores, limit);
  double sum = 0;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const double low = i == 1 ? start : std::max(start, scores[i - 1]), high = i + 1 == knots.size() ? 40 : scores[i];
    if (low >= high) continue;
    const double slope = (knots[i] - knots[i - 1]) / (scores[i] - scores[i - 1]);
    sum += (knots[i] - slope * scores[i] - limit) * (normal_cdf(high) - normal_cdf(low)) +
           slope * (density(low) - density(high));
  }
  return sum;
}

std::vector<double> normal_scores(std::span<const double> x) {
  std::vector<std::size_t> order(x.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t t) { return x[t]; });
  std::vector<double> scores(x.size());
  double squares = 0;
  for (std::size_t rank = 0; rank < x.size(); ++rank)
    squares += std::pow(scores[order[rank]] = normal_quantile((rank + 0.5) / x.size()), 2);
  for (double& score : scores) score *= std::sqrt(x.size() / squares);
  return scores;
}

}  // namespace

Counting counting_of(std::span<const double> values) {
  constexpr std::size_t recent = 100;
  constexpr double small_count = 20.5, restarts_in_100 = 2.5;
  std::vector<double> latest;
  for (auto value = values.rbegin(); value != values.rend() && latest.size() < recent; ++value) {
    if (!std::isnan(*value)) latest.push_back(*value);
  }
  if (std::ranges::min(latest) < 0) return {};
  Counting counting{forecast_detail::grain_of(values)};
  int zeros = 0, restarts = 0;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    zeros += latest[i] == 0 ? 1 : 0;
    restarts += i > 0 && latest[i] == 0 && latest[i - 1] > 0 ? 1 : 0;
  }
  const bool whole = std::ranges::all_of(latest, [](double y) { return y == std::floor(y); });
  const bool intermittent =
      2 * zeros > std::ssize(latest) || (restarts > 1 && 100 * restarts > restarts_in_100 * latest.size());
  counting.averaged = intermittent || median(latest) < small_count * counting.grain;
  if (counting.grain == 0 && whole) counting.grain = 1;
  return counting;
}

QuantileDistribution::QuantileDistribution(std::vector<Knots> knots, Dependence dependence, Counting counting,
                                           Limits limits)
    : knots_(std::move(knots)), dependence_(std::move(dependence)), counting_(counting), limits_(limits) {}

double QuantileDistribution::value_at(int step, double score) const {
  const double value = broken_line(knot_scores(), knots_[step], score), grain = counting_.grain;
  // Below zero there are no counts to round to.
  return grain > 0 && value > 0 ? grain * std::round(value / grain) : value;
}

double QuantileDistribution::limited_mean(int step) const {
  const Knots& knots = knots_[step];
  const double grain = counting_.grain, reach = knots.back() - knots.front();
  const double low = std::clamp(knots.front() - reach, limits_.floor, limits_.ceiling);
  const double high = std::clamp(knots.back() + reach, limits_.floor, limits_.ceiling);
  if (!(high > low)) return low;
  const double smooth = low + mean_excess(knots, low) - mean_excess(knots, high);
  constexpr double most_grains = 300;
  if (grain == 0 || high - low > most_grains * grain) return smooth;
  // Rounding moves the mean where the law bends within a grain, as it does at zero. Each count adds its chance.
  const double first = std::max(0.0, std::floor(low / grain));
  const double start = std::max(low, first * grain);
  double mean = start + (low < 0 ? low + mean_excess(knots, low) - mean_excess(knots, 0) : 0);
  for (int count = 1; (first + count - 1) * grain < high; ++count) {
    const double top = (first + count) * grain;
    mean += (std::min(top, high) - std::max(top - grain, start)) *
            normal_cdf(-broken_line(knots, knot_scores(), top - grain / 2));
  }
  return mean;
}

double QuantileDistribution::quantiles(int step, std::span<const double> scores, std::span<double> values) const {
  std::ranges::transform(scores, values.begin(), [&](double score) { return value_at(step, score); });
  const Knots& knots = knots_[step];
  return counting_.averaged && knots.back() - knots.front() > 1e-9 * std::abs(knots[median_knot]) ? limited_mean(step)
                                                                                                  : knots[median_knot];
}

Distribution::Sampler QuantileDistribution::sampler() const {
  // The doubt about the level is common to all steps. The rest are shocks, which pass through the psi weights.
  constexpr double common_share = 0.15;
  constexpr std::size_t stretch = 8;
  std::vector<double> loadings;
  loadings.reserve(dependence_.psi.size());
  double squares = 0;
  for (const double weight : dependence_.psi)
    loadings.push_back(std::sqrt((1 - common_share) / (squares += weight * weight)));
  const bool resampled = dependence_.residuals.size() > 1;
  return [this, loadings,
          pool = resampled ? normal_scores(dependence_.residuals) : std::vector<double>()](Random& random) {
    std::vector<double> path(knots_.size());
    if (pool.empty()) random.fill_normal(path);
    for (std::size_t h = 0, at = 0; h < path.size() && !pool.empty(); ++h) {
      at = h % std::min(+stretch, 1 + pool.size() / 16) == 0 ? random.index(pool.size()) : (at + 1) % pool.size();
      path[h] = pool[at];
    }
    const double common = std::sqrt(common_share) * random.normal();
    path = convolve(dependence_.psi, path);
    path.resize(knots_.size());
    for (std::size_t h = 0; h < path.size(); ++h)
      path[h] = value_at(static_cast<int>(h), common + loadings[h] * path[h]);
    return path;
  };
}

}  // namespace nonstat
