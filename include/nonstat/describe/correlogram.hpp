#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "nonstat/series/window.hpp"

/// Sample correlations with their 95% bands. A band is a half-width about zero. Pairs that touch a gap are left out.
namespace nonstat {

/// Each vector holds lags 1, 2, ...
struct Correlogram {
  std::vector<double> autocorrelations;
  std::vector<double> partial_autocorrelations;
  std::vector<double> band;           ///< For independent noise: 1.96 / sqrt(n).
  std::vector<double> robust_band;    ///< For uncorrelated noise of any variance (Dalla, Giraitis and Phillips 2022).
  std::vector<double> bartlett_band;  ///< For a moving average that ends before this lag (Bartlett 1946).
};

/// Throws InputError for a constant series, or one no longer than `lags`.
[[nodiscard]] Correlogram correlogram(std::span<const double> series, int lags);

struct LocalCorrelogram {
  Window window;
  Correlogram correlogram;
};

/// The correlograms of `count` consecutive windows, each centred alone. Windows that do not vary are left out.
/// Throws InputError if the windows are too short for the lags.
[[nodiscard]] std::vector<LocalCorrelogram> local_correlograms(std::span<const double> series, int lags, int count);

struct CrossCorrelations {
  std::vector<double> values;  ///< The correlation of x[t + k] with y[t], for k = -lags..lags, as in R's ccf.
  double band;                 ///< For independent series of which one is white.
  double robust_band;          ///< For independent series with the autocorrelations that these have.
};

/// The series share their slots; what one has beyond the other's end is ignored.
[[nodiscard]] CrossCorrelations cross_correlations(std::span<const double> x, std::span<const double> y, int lags);

}  // namespace nonstat
