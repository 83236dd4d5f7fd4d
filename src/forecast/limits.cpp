#include "nonstat/forecast/limits.hpp"

#include <algorithm>
#include <cmath>

namespace nonstat {

std::optional<double> find_ceiling(std::span<const double> values) {
  double top = 0, next = -INFINITY;
  for (const double value : values) top = std::max(top, value);
  if (!(top > 0)) return std::nullopt;
  // Two significant digits, or three that end in 5.
  const double magnitude = std::pow(10, std::floor(std::log10(top) + 1e-9)), twentieths = 20 * top / magnitude;
  if (std::abs(twentieths - std::round(twentieths)) > 1e-9) return std::nullopt;

  double count = 0, at_top = 0, visits = 0, at_next = 0;
  bool was_there = false;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const bool there = value >= top * (1 - 2e-4);
    ++count;
    at_top += there ? 1 : 0;
    visits += there && !was_there ? 1 : 0;
    was_there = there;
    if (!there && value > next) at_next = 0, next = value;
    at_next += value == next ? 1 : 0;
  }
  // Without a limit the greatest value is no more common than the one below it. A price that has risen to a round
  // number and stayed has been there once, which is enough only for 1 and 100.
  const bool piles_up =
      at_top >= std::max(4.0, 0.01 * count) && at_top > at_next + 2 * std::sqrt(at_top + at_next) && at_next > 0;
  const bool share = top == 1 || top == 100;
  return piles_up && visits >= (share && at_next < 3 ? 1 : 3) ? std::optional(top) : std::nullopt;
}

}  // namespace nonstat
