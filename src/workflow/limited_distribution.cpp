#include "workflow/limited_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nonstat::inline workflow_detail {
namespace {

/// Lowers the smallest values to the floor, until their sum has fallen by `excess`.
void lower_by(std::span<double> path, double excess, double floor) {
  std::vector<double*> order;
  for (double& value : path) {
    if (value > floor) order.push_back(&value);
  }
  std::ranges::stable_sort(order, {}, [](const double* value) { return *value; });
  for (double* value : order) {
    if (!(excess > 0)) break;
    const double lowered = std::max(floor, *value - excess);
    excess -= *value - lowered;
    *value = lowered;
  }
}

}  // namespace

LimitedDistribution::LimitedDistribution(std::unique_ptr<const Distribution> open, std::vector<int> steps,
                                         const Limits& limits, bool keeps_totals)
    : open_(std::move(open)), steps_(std::move(steps)), limits_(limits), keeps_totals_(keeps_totals) {}

double LimitedDistribution::unlimited(int step, std::span<const double> scores, std::span<double> values) const {
  if (steps_[step] != closed) return open_->quantiles(steps_[step], scores, values);
  std::ranges::fill(values, 0);
  return 0;
}

double LimitedDistribution::quantiles(int step, std::span<const double> scores, std::span<double> values) const {
  const double point = unlimited(step, scores, values);
  for (double& value : values) value = limits_.applied_to(value);
  return limits_.applied_to(point);
}

Distribution::Sampler LimitedDistribution::sampler_below_ceiling() const {
  return [this, draw = open_->sampler()](Random& random) {
    const std::vector<double> open = draw(random);
    std::vector<double> path(steps_.size());
    for (std::size_t h = 0; h < path.size(); ++h)
      path[h] = std::min(steps_[h] == closed ? 0 : open[steps_[h]], limits_.ceiling);
    return path;
  };
}

std::function<double(std::span<const double>)> LimitedDistribution::adder() const {
  double lift = 0;  // What the floor adds to the sum of the points.
  for (int step = 0; keeps_totals_ && step < steps(); ++step) {
    const double point = unlimited(step, {}, {});
    lift += std::max(point, limits_.floor) - point;
  }
  return [lift, floor = limits_.floor, keeps = keeps_totals_](std::span<const double> path) {
    double sum = 0;
    for (const double value : path) sum += keeps ? value : std::max(value, floor);
    return keeps ? std::max(sum + lift, floor * static_cast<double>(path.size())) : sum;
  };
}

std::function<double(Random&)> LimitedDistribution::total_sampler() const {
  return [draw = sampler_below_ceiling(), add = adder()](Random& random) { return add(draw(random)); };
}

Distribution::Sampler LimitedDistribution::sampler() const {
  return [this, draw = sampler_below_ceiling(), add = adder()](Random& random) {
    std::vector<double> path = draw(random);
    const bool pays = keeps_totals_ && std::ranges::any_of(path, [&](double value) { return value < limits_.floor; });
    const double wanted = pays ? add(path) : 0;
    for (double& value : path) value = std::max(value, limits_.floor);
    if (pays) lower_by(path, std::accumulate(path.begin(), path.end(), 0.0) - wanted, limits_.floor);
    return path;
  };
}

}  // namespace nonstat::inline workflow_detail
