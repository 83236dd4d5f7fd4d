#pragma once
#include <span>
#include <vector>

#include "nonstat/forecast/combined.hpp"
#include "nonstat/forecast/distribution.hpp"
#include "nonstat/forecast/limits.hpp"

namespace nonstat {

/// What kind of number the values are, beyond their spread.
struct Counting {
  double grain = 0;       ///< If positive, every value is a multiple of it.
  bool averaged = false;  ///< Counts are small, or often zero: the point forecast is the mean, not the median.
};

/// From the latest values. It does not depend on their unit, except that whole numbers of any size have a grain.
[[nodiscard]] Counting counting_of(std::span<const double> values);

/// How the steps of a path hang together: a Gaussian copula.
struct Dependence {
  std::vector<double> psi;  ///< Shocks pass through these weights, one for each step.
  /// If any, paths take their shocks in stretches from the normal scores of these residuals.
  std::vector<double> residuals;
};

/// Each step's quantiles are straight lines in the normal score between its knots, and go on so beyond them.
/// Only the point forecast is kept within the limits.
class QuantileDistribution final : public Distribution {
 public:
  QuantileDistribution(std::vector<Knots> knots, Dependence dependence, Counting counting, Limits limits);

  [[nodiscard]] int steps() const override { return static_cast<int>(knots_.size()); }
  double quantiles(int step, std::span<const double> scores, std::span<double> values) const override;
  [[nodiscard]] double grain() const override { return counting_.grain; }
  [[nodiscard]] Sampler sampler() const override;

 private:
  [[nodiscard]] double value_at(int step, double score) const;
  [[nodiscard]] double limited_mean(int step) const;

  std::vector<Knots> knots_;
  Dependence dependence_;
  Counting counting_;
  Limits limits_;
};

}  // namespace nonstat
