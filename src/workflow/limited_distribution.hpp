#pragma once
#include <memory>
#include <vector>

#include "nonstat/forecast/distribution.hpp"
#include "nonstat/forecast/limits.hpp"

namespace nonstat::inline workflow_detail {

/// A distribution as the user gets it: with zeros at the closed times, and within the floor and the ceiling.
///
/// Raising a path to the floor adds to its mean. That is right where the floor only rules out values that the model
/// wrongly allows. But a Gaussian model of a series that often rests on the floor has learnt the mean of values that
/// were raised already. With `keeps_totals`, negative draws are therefore set to the floor, and the smallest of the
/// others are reduced so that the path's total is unchanged.
class LimitedDistribution final : public Distribution {
 public:
  static constexpr int closed = -1;

  /// `steps` has, for each of its own steps, that of `open`, or `closed`.
  LimitedDistribution(std::unique_ptr<const Distribution> open, std::vector<int> steps, const Limits& limits,
                      bool keeps_totals);

  [[nodiscard]] int steps() const override { return static_cast<int>(steps_.size()); }
  double quantiles(int step, std::span<const double> scores, std::span<double> values) const override;
  [[nodiscard]] double grain() const override { return open_->grain(); }
  [[nodiscard]] Sampler sampler() const override;

  /// The same as `quantiles`, before the limits are applied.
  double unlimited(int step, std::span<const double> scores, std::span<double> values) const;
  /// Draws the sums of the paths that `sampler` would give, but more quickly.
  [[nodiscard]] std::function<double(Random&)> total_sampler() const;

 private:
  [[nodiscard]] Sampler sampler_below_ceiling() const;
  /// Gives the sum that a path has once it is on or above the floor.
  [[nodiscard]] std::function<double(std::span<const double>)> adder() const;

  std::unique_ptr<const Distribution> open_;
  std::vector<int> steps_;
  Limits limits_;
  bool keeps_totals_;
};

}  // namespace nonstat::inline workflow_detail
