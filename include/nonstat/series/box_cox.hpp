#pragma once
#include <span>
#include <vector>

/// The Box-Cox transform, (y^lambda - 1) / lambda, or log y at lambda = 0. A gap stays a gap.
namespace nonstat {

[[nodiscard]] double box_cox(double y, double lambda);

/// Outside the transform's range it gives the limit, 0 or infinity.
[[nodiscard]] double inverse_box_cox(double z, double lambda);

/// Throws InputError, with its position, for the first negative value, or zero unless lambda is positive.
[[nodiscard]] std::vector<double> box_cox(std::span<const double> series, double lambda);

/// The power in [-1, 2] that makes sd / mean^(1 - lambda) most alike over groups of max(2, period) slots, counted back
/// from the end. Guerrero (1993), J. Forecasting 12. It is 1 if fewer than two groups vary or their means are equal.
/// Throws InputError for a value that is not positive.
[[nodiscard]] double guerrero_lambda(std::span<const double> series, int period);

}  // namespace nonstat
