#pragma once
#include <span>
#include <vector>

namespace nonstat {

/// (1 - B^lag)^times of the series, which is shorter by lag * times, or empty. What touches a gap is a gap.
[[nodiscard]] std::vector<double> difference(std::span<const double> series, int lag = 1, int times = 1);

/// Undoes one difference at lag `first.size()`: gives `first`, then the running sums. Gaps are refused.
[[nodiscard]] std::vector<double> undo_difference(std::span<const double> changes, std::span<const double> first);

/// (1 - B)^d for any real d, with zeros before the first value, so that -d undoes it. O(n log n). Gaps are refused.
[[nodiscard]] std::vector<double> fractional_difference(std::span<const double> series, double d);

}  // namespace nonstat
