#pragma once
#include <cstddef>
#include <span>

namespace nonstat {

/// floor(factor (n/100)^(1/4)): the lag rule of Schwert (1989), whose factors are 4 and 12.
[[nodiscard]] int schwert_lags(std::size_t n, double factor);

/// n times the long-run variance of x with Bartlett weights 1 - j/(lags + 1), from the running sums of x.
/// It is the sum of the squared moving sums of lags + 1 values, over lags + 1, and so costs O(n) for any lags < n.
[[nodiscard]] double bartlett_sum(std::span<const double> running_sums, int lags);

struct MeanEstimate {
  double mean;
  double std_error;        ///< Allowing for correlation.
  double naive_std_error;  ///< As if the values were independent.
  double effective_size;   ///< As many independent values would give the same error.
  double lower;            ///< Of the 95% interval.
  double upper;
  double variance;  ///< Of the values, with divisor n - 1.
};

/// The mean of a stationary series. Its long-run variance is a Bartlett estimate after whitening by an autoregression
/// (Andrews and Monahan 1992). Throws InputError for a constant series.
[[nodiscard]] MeanEstimate estimate_mean(std::span<const double> series);

}  // namespace nonstat
