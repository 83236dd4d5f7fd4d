#include "nonstat/series/transform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/series/box_cox.hpp"

namespace nonstat {

Transform Transform::for_values(std::span<const double> values, std::optional<double> lambda) {
  Transform transform{lambda};
  double largest = 0;
  for (const double value : values) largest = std::max(largest, value);
  if (lambda && largest > 0 && std::pow(largest, *lambda) < 1e-4) {
    transform.unit = std::pow(10, std::round(std::log10(largest)));
  }
  return transform;
}

double Transform::apply(double y) const { return lambda ? box_cox(y / unit, *lambda) : y; }

std::vector<double> Transform::apply(std::span<const double> values) const {
  std::vector<double> scaled(values.begin(), values.end());
  if (!lambda) return scaled;
  // A value that is refused keeps its size, for the message.
  for (double& value : scaled) value /= value > 0 ? unit : 1;
  return box_cox(scaled, *lambda);
}

double Transform::invert(double z) const { return lambda ? unit * inverse_box_cox(z, *lambda) : z; }

double Transform::log_slope(double y) const { return lambda ? (*lambda - 1) * std::log(y / unit) - std::log(unit) : 0; }

std::string Transform::name() const {
  if (!lambda) return "none";
  const std::string kind = *lambda == 0 ? "log" : fmt::format("Box-Cox {:g}", *lambda);
  return unit == 1 ? kind : fmt::format("{} of y/{:g}", kind, unit);
}

}  // namespace nonstat
