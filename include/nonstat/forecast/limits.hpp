#pragma once
#include <optional>
#include <span>

namespace nonstat {

/// Nothing is forecast outside these. Either may be infinite.
struct Limits {
  double floor;
  double ceiling;

  /// NaN stays as it is.
  [[nodiscard]] double applied_to(double value) const {
    return value < floor ? floor : value > ceiling ? ceiling : value;
  }
};

/// The greatest value, if it is round and the values pile up at it, as percentages do at 100 or a full car park at 500.
[[nodiscard]] std::optional<double> find_ceiling(std::span<const double> values);

}  // namespace nonstat
