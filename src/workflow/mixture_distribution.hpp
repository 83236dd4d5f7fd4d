#pragma once
#include <vector>

#include "nonstat/forecast/distribution.hpp"
#include "workflow/mixture.hpp"

namespace nonstat::inline workflow_detail {

/// The forecast of one fitted model, or of the mixture in a model file of version 1 or 2. The point is the weighted
/// mean of the components' medians, kept within the mixture's quartiles.
///
/// A path picks a component, a noise level from the doubt about it, and one error of the estimates for all its steps.
/// Its shocks then pass through the psi weights.
class MixtureDistribution final : public Distribution {
 public:
  /// With `bootstrap`, paths take their shocks from the residuals.
  MixtureDistribution(const Forecaster& forecaster, int horizon, bool bootstrap);

  [[nodiscard]] int steps() const override { return static_cast<int>(predictions_.front().mean.size()); }
  double quantiles(int step, std::span<const double> scores, std::span<double> values) const override;
  [[nodiscard]] Sampler sampler() const override;

 private:
  Forecaster models_;  ///< Without the history.
  std::vector<PooledPrediction> predictions_;
  std::vector<std::vector<double>> shocks_;  ///< Each component's standardised residuals, or none for Gaussian ones.
};

}  // namespace nonstat::inline workflow_detail
