#pragma once
#include <span>
#include <vector>

/// Order statistics of sliding windows, on vector lanes.
namespace nonstat::forecast_detail {

using Values = std::vector<double>;

/// The window of t is x[t + j stride] for j from -back to ahead. Gaps, and places outside x, are left out.
struct Window {
  int back = 0;
  int ahead = 0;
  int stride = 1;
};

inline constexpr int widest_window = 25;

/// The median of each window, NaN if it is empty. O(n width²).
[[nodiscard]] Values sliding_median(std::span<const double> x, const Window& window);

/// The same, but of two middle values it takes the point between them that is nearest zero. An effect then needs a
/// majority, and one wild value of two leaves no trace.
[[nodiscard]] Values sliding_effect(std::span<const double> x, const Window& window);

/// The quantile of sorted values, of which there is at least one, by linear interpolation.
[[nodiscard]] double quantile_of_sorted(std::span<const double> sorted, double probability);

/// A standard deviation that a few wild values hardly move, and that is positive unless all are zero:
/// the squared mean of the square roots of the sizes, scaled to suit a Gaussian. Gaps are left out.
[[nodiscard]] double robust_size(std::span<const double> x);

}  // namespace nonstat::forecast_detail
