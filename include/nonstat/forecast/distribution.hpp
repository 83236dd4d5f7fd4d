#pragma once
#include <functional>
#include <span>
#include <vector>

#include "nonstat/numeric/random.hpp"

namespace nonstat {

/// The law of the values to come. Steps count from 0. It never changes, and threads may share it.
class Distribution {
 public:
  /// Draws one path. It may be used while the distribution lives.
  using Sampler = std::function<std::vector<double>(Random&)>;

  virtual ~Distribution() = default;

  [[nodiscard]] virtual int steps() const = 0;
  /// Gives the point forecast, and writes the quantiles at the probabilities that a standard Gaussian has at `scores`.
  /// They are NaN if the history cannot tell, as with one value.
  virtual double quantiles(int step, std::span<const double> scores, std::span<double> values) const = 0;
  /// If positive, the values are counts of this size: every quantile above zero is a multiple of it.
  [[nodiscard]] virtual double grain() const { return 0; }
  /// Its paths have these quantiles at each step. Making it may take as long as the forecast did.
  [[nodiscard]] virtual Sampler sampler() const = 0;

  [[nodiscard]] double point(int step) const { return quantiles(step, {}, {}); }
  [[nodiscard]] double quantile(int step, double probability) const;
  /// The probability of this value or a lower one.
  [[nodiscard]] double cdf(int step, double value) const;
  /// By integrating the quantiles, as far as 5 standard scores from the median.
  [[nodiscard]] double mean(int step) const;
};

}  // namespace nonstat
