#pragma once
#include <optional>
#include <span>
#include <vector>

#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// A view of the forecaster's history, and the history seen through it.
struct Seen {
  View view;
  std::vector<double> values;
  History history;  ///< Points into `values`, so a Seen moves but is not copied.

  Seen(const Forecaster& forecaster, View how);
  Seen(Seen&&) = default;
};

/// The history on one scale, with the profiles of `periods` taken out. A transformed series has seasonal factors;
/// a plain one has them too if it is positive, unless seasonal amounts fit it clearly better.
[[nodiscard]] Seen see(const Forecaster& forecaster, const Transform& transform, std::span<const double> periods);

}  // namespace nonstat::inline workflow_detail
