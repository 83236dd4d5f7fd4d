#pragma once
#include <span>
#include <vector>

/// Keeping forecasts and sample paths above a floor.
namespace nonstat::inline workflow_detail {

/// Raises the values to the floor, and tells whether one was below it.
bool raise_to(std::span<double> values, double floor);

/// Puts sample paths on or above the floor.
///
/// Raising a path adds to its mean. That is right where the floor only rules out values that the models wrongly allow.
/// But where the series often rests on it, as intermittent counts do, the models have learnt the mean of values that
/// were raised already. A path then keeps its total: its least values go down to the floor, to pay for those below it.
class PathFloor {
 public:
  /// `points` are the forecasts before they are raised.
  PathFloor(double floor, std::span<const double> history, std::span<const double> points);

  void apply(std::span<double> path) const;
  /// The sum that the path has after `apply`, without its sort.
  [[nodiscard]] double total(std::span<const double> path) const;

 private:
  double floor_;
  bool keeps_totals_;
  double lift_ = 0;  ///< What the floor adds to the sum of the points.
};

}  // namespace nonstat::inline workflow_detail
