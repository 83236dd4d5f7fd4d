#include "forecast/odd_values.hpp"

#include <algorithm>
#include <numbers>

#include "nonstat/series/series.hpp"

namespace nonstat::forecast_detail {
namespace {

using enum OddValue::Kind;

constexpr double least_score = 6;
constexpr std::size_t most_steps = 3;  ///< Where there are more, steps are the way of the series.

/// Whether the values themselves move by half as much between t and `other`. A long season that is not really there can
/// make up odd values, which do not.
bool shows(const Observed& observed, std::ptrdiff_t t, std::ptrdiff_t other, double size) {
  constexpr int long_cycle = 25;
  return observed.lag < long_cycle || other < 0 || other >= std::ssize(observed.scaled) ||
         std::abs(observed.scaled[t] - observed.scaled[other]) > std::abs(size) / 2;
}

/// The places where the running median jumps, and stays for a dozen values on each side or to the end.
std::vector<OddValue> steps_in(const Observed& observed, const Cleaning& cleaning) {
  const Values& level = cleaning.level;
  const int n = static_cast<int>(level.size());
  constexpr int side = 12;
  std::vector<OddValue> steps;
  for (int t = 3; t < n && steps.size() <= most_steps; ++t) {
    const double jump = level[t] - level[t - 1], noise = cleaning.noise[t];
    if (observed.present[t] * observed.present[t - 1] == 0 || !(std::abs(jump) > least_score * noise)) continue;
    if (!shows(observed, t, t - 1, jump)) continue;
    const double before = level[std::max(0, t - side)], after = level[std::min(n - 1, t + side)];
    if ((after - level[t - 1]) / jump < 0.5 || (level[t] - before) / jump < 0.5) continue;
    const double expected = observed.scale.invert(cleaning.expected[t] + observed.sharp[t] - jump);
    steps.push_back({static_cast<std::size_t>(t), step, expected, std::abs(jump) / noise});
  }
  if (steps.size() > most_steps) steps.clear();
  return steps;
}

}  // namespace

std::vector<OddValue> odd_values(const Observed& observed, const Cleaning& cleaning) {
  const std::size_t n = observed.values.size();
  if (2 * std::ranges::count(observed.values, 0.0) > std::ssize(observed.values)) return {};
  std::vector<OddValue> found = steps_in(observed, cleaning);
  const auto stands_out = [&](std::ptrdiff_t t, double size) {
    return (shows(observed, t, t - 1, size) || shows(observed, t, t - 4, size)) &&
           (shows(observed, t, t + 1, size) || shows(observed, t, t + 4, size));
  };
  for (std::size_t t = 0; t < n; ++t) {
    const double sharp = observed.sharp[t], expected = cleaning.expected[t], noise = cleaning.noise[t];
    if (observed.present[t] == 0 || !(noise > 1e-12 * std::abs(expected))) continue;
    const double off = std::abs(observed.scaled[t] - sharp - expected), whole = std::abs(observed.scaled[t] - expected);
    if (std::min(whole, 2 * std::abs(sharp)) > least_score * noise && off < whole / 2) {
      found.push_back({t, recurring, observed.scale.invert(expected), whole / noise});
    } else if (off > least_score * noise && std::abs(cleaning.clean[t] - expected) < off / 4 &&
               stands_out(static_cast<std::ptrdiff_t>(t), off)) {
      found.push_back({t, t + 2 >= n ? undecided : spike, observed.scale.invert(expected + sharp), off / noise});
    }
  }
  std::ranges::stable_sort(found, {}, &OddValue::position);
  // One that the next value has already undone was a spike.
  if (!found.empty() && found.back().kind == undecided && found.back().position + 1 < n) found.back().kind = spike;
  return found;
}

double with_decimal_point_moved(double value, const OddValue& odd, const Scale& scale, const Cleaning& cleaning) {
  if (odd.kind == recurring || odd.kind == step || !scale.logarithm || !(value > 0 && odd.expected > 0)) return missing;
  constexpr double widest_miss = 0.35;  // In the logarithm. Halfway to a fivefold jump.
  const double ratio = std::log(value / odd.expected), places = std::round(ratio / std::numbers::ln10);
  const double allowed = 3 * cleaning.noise[odd.position] * scale.slope(odd.expected) / odd.expected + 0.05;
  const bool slipped = places != 0 && allowed < widest_miss && std::abs(ratio - places * std::numbers::ln10) < allowed;
  return slipped ? value / std::pow(10, places) : missing;
}

}  // namespace nonstat::forecast_detail
