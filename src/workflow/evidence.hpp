#pragma once
#include <span>
#include <vector>

#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// A component before the data have had their say. Its members' weights add up to 1.
struct Proposal {
  Component component;
  double prior;
  double extra_parameters = 0;  ///< Estimated outside the models: those of the seasonal profiles.
};

/// Weighs the proposals by their priors and by how well each predicted the forecaster's history one step ahead, and
/// sets each one's present noise level. Those of negligible weight are left out.
[[nodiscard]] std::vector<Component> weigh(std::vector<Proposal> proposals, const Forecaster& forecaster);

}  // namespace nonstat::inline workflow_detail
