#include "nonstat/series/differences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nonstat/numeric/error.hpp"
#include "nonstat/numeric/fft.hpp"
#include "nonstat/series/deviations.hpp"

namespace nonstat {

std::vector<double> difference(std::span<const double> series, int lag, int times) {
  if (lag < 1) throw InputError(fmt::format("the lag of a difference is {}; use 1 or more", lag));
  std::vector<double> values(series.begin(), series.end());
  for (int pass = 0; pass < times; ++pass) {
    const std::size_t count = values.size() - std::min<std::size_t>(lag, values.size());
    for (std::size_t t = 0; t < count; ++t) values[t] = values[t + lag] - values[t];
    values.resize(count);
  }
  return values;
}

std::vector<double> undo_difference(std::span<const double> changes, std::span<const double> first) {
  require_no_gaps(changes, "undoing a difference");
  if (first.empty()) throw InputError("undoing a difference needs the first values of the series");
  std::vector<double> values(first.begin(), first.end());
  values.reserve(first.size() + changes.size());
  for (std::size_t t = 0; t < changes.size(); ++t) values.push_back(values[t] + changes[t]);
  return values;
}

std::vector<double> fractional_difference(std::span<const double> series, double d) {
  require_no_gaps(series, "a fractional difference");
  std::vector<double> weights(series.size(), 1.0);
  for (std::size_t k = 1; k < weights.size(); ++k) weights[k] = weights[k - 1] * ((k - 1.0 - d) / k);
  auto filtered = convolve(weights, series);
  filtered.resize(series.size());
  return filtered;
}

}  // namespace nonstat
