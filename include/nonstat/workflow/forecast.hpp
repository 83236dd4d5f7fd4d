#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nonstat/numeric/matrix.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/workflow/forecaster.hpp"

namespace nonstat {

inline constexpr int longest_horizon = 1'000'000;
inline constexpr std::size_t most_path_values = 50'000'000;  ///< Paths times steps.

struct ForecastOptions {
  /// Unset: as far as the regressors are known, or else `usual_horizon`.
  std::optional<int> horizon = std::nullopt;
  std::vector<double> levels = {80, 95};  ///< Percentages.
  /// Unset: zero if the series was never negative. Minus infinity: none.
  std::optional<double> floor = std::nullopt;
  int paths = 0;
  bool bootstrap = false;  ///< Paths take their shocks from the residuals, not from a Gaussian.
  bool total = false;      ///< Also give intervals for the sum over the horizon.
  Random random = Random();
};

struct Band {
  double level;
  std::vector<double> low;  ///< NaN where the history cannot tell, as with one value.
  std::vector<double> high;
};

/// A point and bands for each of some steps.
struct Outlook {
  std::vector<double> point;
  std::vector<Band> bands;
};

struct Forecast {
  std::int64_t first_slot;
  Outlook steps;
  Outlook total;  ///< One entry, if asked for.
  Matrix paths;   ///< One column each.
  Notices notices;
  /// Of each step. They run on from `first_slot`, but leave out the hour that a clock skips in spring.
  std::vector<std::int64_t> slots;
};

/// Two cycles of the shortest period, one if that is long, or 10 steps without a season.
[[nodiscard]] int usual_horizon(std::span<const double> periods);

/// The point is the weighted mean of the components' medians, kept within the mixture's quartiles. The bands are the
/// mixture's quantiles. No step depends on the horizon.
[[nodiscard]] Forecast forecast(const Forecaster& forecaster, const ForecastOptions& options = {});

}  // namespace nonstat
