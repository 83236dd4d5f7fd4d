#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "nonstat/workflow/forecaster.hpp"

namespace nonstat::inline workflow_detail {

/// The slots of a forecast, and the steps that the models take to reach them. They differ where the series is closed,
/// and where the clock skips an hour.
class Route {
 public:
  Route(const Forecaster& forecaster, int horizon);

  /// The forecaster in the models' steps.
  [[nodiscard]] const Forecaster& modelled() const { return modelled_ ? *modelled_ : given_; }
  [[nodiscard]] const std::vector<std::int64_t>& slots() const { return slots_; }
  /// That of each slot, or -1 if it is closed.
  [[nodiscard]] const std::vector<int>& steps() const { return steps_; }
  /// How many steps the models must take: at least one.
  [[nodiscard]] int length() const;

 private:
  const Forecaster& given_;
  std::vector<std::int64_t> slots_;
  std::vector<int> steps_;
  std::optional<Forecaster> modelled_;
};

}  // namespace nonstat::inline workflow_detail
