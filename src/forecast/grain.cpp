#include "forecast/grain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace nonstat::forecast_detail {
namespace {

/// Euclid's algorithm, with rounding errors taken as zero.
double common_measure(std::span<const double> values, double largest) {
  const double negligible = 1e-8 * largest, least = 1e-6 * largest;
  double grain = values.front(), anchor = grain;
  bool excused = false;
  for (const double value : values) {
    double remainder = std::abs(std::remainder(value, grain));
    if (remainder > negligible && remainder < std::min(1e-3 * value, 0.02 * grain) && !std::exchange(excused, true))
      continue;
    while (remainder > negligible) remainder = std::abs(std::remainder(std::exchange(grain, remainder), remainder));
    if (grain < least) return 0;
    anchor = std::max(anchor, value);
    grain = anchor / std::round(anchor / grain);
  }
  return grain;
}

}  // namespace

double grain_of(std::span<const double> values) {
  constexpr std::size_t most = 300;
  std::vector<double> positive;
  for (auto value = values.rbegin(); value != values.rend() && positive.size() < most; ++value) {
    if (*value < 0) return 0;
    if (*value > 0) positive.push_back(*value);
  }
  if (positive.empty()) return 0;
  const double largest = std::ranges::max(positive), forwards = common_measure(positive, largest);
  // The value that is off can be excused only after the others have set the grain.
  std::ranges::reverse(positive);
  return std::max(forwards, common_measure(positive, largest));
}

}  // namespace nonstat::forecast_detail
