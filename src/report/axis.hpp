#pragma once
#include <limits>
#include <string>
#include <vector>

namespace nonstat::inline report_detail {

enum class AxisKind {
  plain,
  whole,  ///< Ticks are whole numbers.
  lag,    ///< Every whole number is a tick, and the first says "lag".
  log,    ///< Positions are logarithms to base 10.
  time,   ///< Positions are days from 1970-01-01 on the wall clock.
  none,   ///< Without ticks.
};

struct Tick {
  double position;
  std::string label;
};

/// The range of one coordinate, which grows to hold what is drawn.
struct Axis {
  AxisKind kind = AxisKind::plain;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  /// Passes over what is not finite.
  void include(double position);
  /// Widens the range by that share at each end, and gives an empty one some width.
  void pad(double share);
  [[nodiscard]] double share(double position) const { return (position - low) / (high - low); }

  /// At most about `most` round values within the range.
  [[nodiscard]] std::vector<Tick> ticks(int most) const;
  /// A position with enough digits to tell it from its neighbours.
  [[nodiscard]] std::string describe(double position) const;
};

}  // namespace nonstat::inline report_detail
