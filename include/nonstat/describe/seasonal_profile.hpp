#pragma once
#include <cstdint>
#include <span>
#include <vector>

namespace nonstat {

/// A fixed seasonal pattern of any period, whole or not.
struct SeasonalProfile {
  double period = 1;
  std::vector<double> values;  ///< At evenly spaced phases, from that of slot 0. They average to zero.
  int terms = 0;               ///< How many sines and cosines were kept.

  [[nodiscard]] double at(std::int64_t slot) const;
};

struct ProfileOptions {
  double discount = 1;     ///< The weight of a cycle of the longest period, relative to the next.
  std::int64_t first = 0;  ///< The slot of the series' first value.
  bool robust = false;     ///< Medians by phase in place of means, for a series that may hold outliers.
};

/// One profile for each period of which the series has a cycle and a half, in O(n).
///
/// Each is the mean by phase of the detrended series. Its Fourier terms are then shrunk, or dropped,
/// by how little they stand above the noise at their frequency.
[[nodiscard]] std::vector<SeasonalProfile> seasonal_profiles(std::span<const double> series,
                                                             std::span<const double> periods,
                                                             const ProfileOptions& options = {});

}  // namespace nonstat
