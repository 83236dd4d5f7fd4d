#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nonstat/forecast/distribution.hpp"
#include "nonstat/numeric/matrix.hpp"
#include "nonstat/numeric/random.hpp"
#include "nonstat/workflow/forecaster.hpp"

namespace nonstat {

inline constexpr int longest_horizon = 1'000'000;
inline constexpr std::size_t most_path_values = 50'000'000;  ///< Paths times steps.

struct WantedQuantile {
  double probability;
  std::string spelling = {};  ///< For the name of its column. If empty, the shortest.
};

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
  /// Unset: the round limit at which the values pile up, if there is one. Infinity: none.
  std::optional<double> ceiling = std::nullopt;
  std::vector<WantedQuantile> quantiles = {};
};

struct Band {
  double level;
  std::vector<double> low;  ///< NaN where the history cannot tell, as with one value.
  std::vector<double> high;
};

struct QuantileCurve {
  WantedQuantile wanted;
  std::vector<double> values;
};

/// A point, bands and quantiles for each of some steps. A band always holds the point.
struct Outlook {
  std::vector<double> point;
  std::vector<Band> bands;
  std::vector<QuantileCurve> quantiles;
};

/// What a combined forecast is made of.
struct Composition {
  struct Entry {
    std::string model;  ///< In words.
    std::string view;   ///< The scale that it works on.
    double weight;      ///< Its mean over the steps.
  };
  std::vector<Entry> members;
  std::vector<Outlier> outliers;
  /// The recent errors of one autoregression, one step ahead, on the slots of the forecaster's values.
  std::vector<double> residuals;
  Notices notices;
};

struct Forecast {
  std::int64_t first_slot;
  Outlook steps;
  Outlook total;  ///< One entry, if asked for.
  Matrix paths;   ///< One column each.
  Notices notices;
  /// Of each step. They run on from `first_slot`, but leave out the hour that a clock skips in spring.
  std::vector<std::int64_t> slots;
  /// Any other quantile, probability or path. Its steps are those of `slots`.
  std::shared_ptr<const Distribution> distribution;
  Composition composition;  ///< Empty for a single model. Its notices are among the others.
};

/// Two cycles of the shortest period, one if that is long, or 10 steps without a season.
[[nodiscard]] int usual_horizon(std::span<const double> periods);

/// The point is the median, or the mean for counts that are small or often zero. No step depends on the horizon.
[[nodiscard]] Forecast forecast(const Forecaster& forecaster, const ForecastOptions& options = {});

/// That of a forecast over the usual horizon, with the regressors held at their last values.
[[nodiscard]] Composition composition_of(const Forecaster& forecaster);

}  // namespace nonstat
