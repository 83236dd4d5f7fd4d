#pragma once
#include <optional>
#include <span>
#include <vector>

namespace nonstat {

/// Densities at the frequencies j/n, j = 1..n/2, in cycles per step. They integrate to the variance over (-1/2, 1/2),
/// so white noise has its variance as its density.
struct Spectrum {
  std::vector<double> frequencies;
  std::vector<double> periodogram;  ///< |DFT|² / n of the series less its mean.
  /// The mean of 2 half_width + 1 neighbours in the periodogram of the series with a tenth of each end tapered.
  std::vector<double> smoothed;
  int half_width;
  double df;  ///< Of the chi-square that a smoothed value follows.
  /// A smoothed value times these is a 95% interval.
  double lower_factor;
  double upper_factor;
};

/// O(n log n) for any length. Unset, `half_width` is sqrt(n)/4. A gap counts as the mean, and the scale allows for it.
/// Throws InputError for a constant series, or a half-width of n/2 or more.
[[nodiscard]] Spectrum estimate_spectrum(std::span<const double> series, std::optional<int> half_width = std::nullopt);

}  // namespace nonstat
