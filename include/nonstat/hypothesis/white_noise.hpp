#pragma once
#include <span>
#include <vector>

#include "nonstat/series/window.hpp"

namespace nonstat {

struct WhiteNoiseOptions {
  int lags = 10;             ///< The longest ordinary lag.
  std::vector<int> periods;  ///< Each seasonal period and its double are tested too.
  int fitted = 0;            ///< ARMA coefficients behind these residuals.
};

/// One window of the split that speaks most against whiteness.
struct WhiteNoiseWindow {
  Window window;
  double statistic;
  double p_value;
  int lag;             ///< The lag that adds most to the statistic.
  double correlation;  ///< At that lag, in this window.
  bool fails;          ///< The test rejects at 5%, and this window does too or is the worst.
};

struct WhiteNoiseResult {
  double statistic;  ///< The Cauchy combination. Large values speak against whiteness.
  double p_value;
  bool white;  ///< p_value is at least 0.05.
  int lags;    ///< The longest lag tested.
  int lag;     ///< The lag that speaks most against whiteness.
  /// Windows that do not vary are left out.
  std::vector<WhiteNoiseWindow> windows;
};

/// The fewest values that the test takes.
inline constexpr std::size_t least_white_noise_values = 8;

/// Tests the null that the series is uncorrelated at every time, whatever its variance does. O(n lags).
///
/// For 1, 2, 3, 4, 8, 16 and 32 windows of at least 30 values, and for the lags up to 1, 2, 5, 10, ... and the seasonal
/// ones, it adds (sum of x[t] x[t-k])² / (sum of x[t]² x[t-k]²) over windows and lags, refers that to chi-square, and
/// joins the p-values by the Cauchy combination. Pairs that touch a gap are left out.
/// Throws InputError for a constant, an exact line or too few values.
[[nodiscard]] WhiteNoiseResult test_white_noise(std::span<const double> series, const WhiteNoiseOptions& options = {});

}  // namespace nonstat
