#include "nonstat/forecast/distribution.hpp"

#include <cmath>

#include "nonstat/numeric/distributions.hpp"

namespace nonstat {

double Distribution::quantile(int step, double probability) const {
  const double score = normal_quantile(probability);
  double value = 0;
  quantiles(step, {&score, 1}, {&value, 1});
  return value;
}

double Distribution::cdf(int step, double value) const {
  constexpr double farthest = 8.3;  // Beyond it a probability rounds to 1.
  double low = -farthest, high = farthest;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = (low + high) / 2;
    double found = 0;
    quantiles(step, {&middle, 1}, {&found, 1});
    if (std::isnan(found)) return found;
    (found <= value ? low : high) = middle;
  }
  return low == -farthest ? 0 : normal_cdf(high);
}

double Distribution::mean(int step) const {
  constexpr int count = 1000;
  std::vector<double> scores(count), values(count);
  for (int i = 0; i < count; ++i) scores[i] = 10 * (i + 0.5) / count - 5;
  quantiles(step, scores, values);
  double sum = 0, total = 0;
  for (int i = 0; i < count; ++i) {
    const double weight = std::exp(-scores[i] * scores[i] / 2);
    sum += weight * values[i];
    total += weight;
  }
  return sum / total;
}

}  // namespace nonstat
