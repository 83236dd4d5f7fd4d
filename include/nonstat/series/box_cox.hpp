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

/// A likelihood-ratio test of one power, on one degree of freedom.
struct PowerTest {
  double statistic;
  double p_value;
};

struct BoxCoxEstimate {
  double lambda;
  double std_error;  ///< From the likelihood's curvature.
  double lower;      ///< Of the 95% Wald interval.
  double upper;
  double rounded;  ///< The first of 1, 0, -1, 1/2, 1/3, -1/2, -1/3, 2 and -2 inside the interval, or else lambda.
  PowerTest log;   ///< Of lambda = 0.
  PowerTest none;  ///< Of lambda = 1.
};

/// The power in [-5, 5] under which the values are most likely as independent normal draws. Box and Cox (1964), JRSS B
/// 26. The interval and the tests are too confident for a trending or correlated series.
/// Throws InputError for a value that is not positive, or a constant series.
[[nodiscard]] BoxCoxEstimate estimate_box_cox(std::span<const double> series);

/// That log-likelihood at each of `lambdas`, with the mean and the variance at their best.
[[nodiscard]] std::vector<double> box_cox_profile(std::span<const double> series, std::span<const double> lambdas);

}  // namespace nonstat
