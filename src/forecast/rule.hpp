#pragma once
#include <span>

#include "forecast/features.hpp"

namespace nonstat::forecast_detail {

/// What the rule makes of one step.
struct Verdict {
  Knots quantiles;  ///< In spreads from the centre.
  Records::Row weights;
};

/// Evaluates the network that tools/rule/ trained, on rows of `feature_count` numbers each. Every processor adds in the
/// same order, and so gives the same bits.
void apply_rule(std::span<const float> rows, std::span<Verdict> verdicts);

}  // namespace nonstat::forecast_detail
