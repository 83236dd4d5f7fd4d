#pragma once
#include <span>
#include <vector>

#include "nonstat/numeric/random.hpp"
#include "workflow/mixture.hpp"

namespace nonstat::inline workflow_detail {

/// Draws futures whose steps have the forecast's laws and hang together as the models say.
///
/// A path picks a component, a noise level from the doubt about it, and one error of the estimates for all its steps.
/// Its shocks then pass through the psi weights.
class PathDrawer {
 public:
  PathDrawer(const Forecaster& forecaster, std::span<const PooledPrediction> predictions, bool bootstrap);

  [[nodiscard]] std::vector<double> draw(Random& random) const;

 private:
  struct Source {
    double df;
    std::vector<StepLaw> laws;
    std::vector<double> psi;
    std::vector<double> noise_loading;  ///< By step, in scales of its law.
    std::vector<double> doubt_loading;
    std::vector<double> shocks;  ///< Standardised residuals to draw from, or empty for Gaussian ones.
  };

  std::vector<Source> sources_;
};

}  // namespace nonstat::inline workflow_detail
