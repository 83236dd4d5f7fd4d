#include "workflow/floor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/series/deviations.hpp"

namespace nonstat::inline workflow_detail {

bool raise_to(std::span<double> values, double floor) {
  bool binds = false;
  for (double& value : values) {
    binds = binds || value < floor;
    value = std::max(value, floor);
  }
  return binds;
}

PathFloor::PathFloor(double floor, std::span<const double> history, std::span<const double> points)
    : floor_(floor),
      keeps_totals_(20 * static_cast<std::size_t>(std::ranges::count(history, floor)) >= count_present(history)) {
  for (const double point : points) lift_ += std::max(point, floor) - point;
}

double PathFloor::total(std::span<const double> path) const {
  double sum = 0;
  for (const double value : path) sum += keeps_totals_ ? value : std::max(value, floor_);
  return keeps_totals_ ? std::max(sum + lift_, floor_ * static_cast<double>(path.size())) : sum;
}

void PathFloor::apply(std::span<double> path) const {
  const double wanted = total(path);
  if (!raise_to(path, floor_) || !keeps_totals_ || std::isnan(wanted)) return;
  double excess = std::accumulate(path.begin(), path.end(), 0.0) - wanted;
  std::vector<double*> order;
  for (double& value : path) {
    if (value > floor_) order.push_back(&value);
  }
  std::ranges::stable_sort(order, {}, [](const double* value) { return *value; });
  for (double* value : order) {
    if (excess <= 0) break;
    const double lowered = std::max(floor_, *value - excess);
    excess -= *value - lowered;
    *value = lowered;
  }
}

}  // namespace nonstat::inline workflow_detail
