#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/series/series.hpp"

namespace nonstat {

/// Steps towards stationarity, taken in this order.
struct TransformSteps {
  std::optional<double> lambda = std::nullopt;  ///< Box-Cox.
  int seasonal_differences = 0;
  int period = 1;
  int differences = 0;
  std::optional<int> degree = std::nullopt;  ///< Of a polynomial trend to remove.
  double fraction = 0;                       ///< A fractional difference, with zeros before the first value.

  /// How many values the whole differences use up.
  [[nodiscard]] std::size_t start_up() const { return differences + std::size_t{1} * seasonal_differences * period; }
};

struct Transformed {
  std::vector<double> values;        ///< From slot start_up() on.
  std::vector<double> trend;         ///< What detrending took from each of them.
  std::vector<double> coefficients;  ///< Of that trend, in powers of u = t/n.
  Notices notices;                   ///< Signs of a difference too many.
};

/// Throws InputError if a step cannot take a value, or if nothing would be left.
[[nodiscard]] Transformed apply_transform(std::span<const double> series, const TransformSteps& transform);

/// The original series, from its transformed values, its `first` start_up() values, and the trend that was removed.
/// Gaps are refused if there are differences to undo.
[[nodiscard]] std::vector<double> undo_transform(std::span<const double> values, const TransformSteps& transform,
                                                 std::span<const double> first, std::span<const double> trend);

}  // namespace nonstat
