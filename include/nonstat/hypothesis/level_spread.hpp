#pragma once
#include <span>

namespace nonstat {

struct LevelSpreadResult {
  double exponent;  ///< The standard deviation grows as the level to this power; lambda = 1 - exponent evens it out.
  double std_error;
  double statistic;  ///< A t ratio.
  double p_value;    ///< For the null of no growth, one-sided.
};

/// Tests whether the noise of a positive series grows with its level. The level is the one-step prediction of an
/// autoregression, after a difference at `period` if that is above 1, so skewed noise alone is not mistaken for it.
/// The sizes of the errors are fitted by a gamma regression on the log level, with a Bartlett sandwich error. O(n).
/// Throws InputError for a value that is not positive, a constant, an exact line, or under period + 15 values.
[[nodiscard]] LevelSpreadResult test_level_spread(std::span<const double> series, int period = 1);

}  // namespace nonstat
