#include "nonstat/workflow/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "workflow/mixture.hpp"
#include "workflow/paths.hpp"

namespace nonstat {
namespace {

int horizon_of(const Forecaster& forecaster, const ForecastOptions& options) {
  if (options.horizon) return *options.horizon;
  std::size_t known = 0;
  for (const Regressor& regressor : forecaster.regressors) known = std::max(known, regressor.values.size());
  if (known <= forecaster.values.size()) return usual_horizon(forecaster.periods);
  return static_cast<int>(std::min<std::size_t>(known - forecaster.values.size(), longest_horizon));
}

void check(const ForecastOptions& options, int horizon) {
  if (horizon < 1 || horizon > longest_horizon) {
    throw UsageError(fmt::format("the horizon is {}; give one from 1 to {}", horizon, longest_horizon));
  }
  for (const double level : options.levels) {
    if (!(level >= 1 && level < 100)) {
      throw UsageError(fmt::format("a level is {}; give percentages from 1 to under 100, such as 80,95", level));
    }
  }
  if (options.paths < 0 || static_cast<std::size_t>(options.paths) * horizon > most_path_values) {
    throw UsageError(fmt::format("{} paths of {} steps are out of range; ask for at most {} values in all",
                                 options.paths, horizon, most_path_values));
  }
}

Outlook outlook_of(const Forecaster& forecaster, std::span<const PooledPrediction> predictions,
                   std::span<const double> levels, int horizon) {
  Outlook outlook;
  std::vector<double> scores;
  for (const double level : levels) {
    outlook.bands.push_back({level});
    scores.push_back(normal_quantile(0.5 + level / 200));
  }
  for (int h = 0; h < horizon; ++h) {
    const auto [point, laws] = step_mixture(forecaster, predictions, h);
    outlook.point.push_back(point);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      outlook.bands[i].low.push_back(std::min(mixture_quantile(laws, -scores[i]), point));
      outlook.bands[i].high.push_back(std::max(mixture_quantile(laws, scores[i]), point));
    }
  }
  return outlook;
}

/// Raises the values to the floor, and tells whether one was below it.
bool raise_to(std::span<double> values, double floor) {
  bool binds = false;
  for (double& value : values) {
    binds = binds || value < floor;
    value = std::max(value, floor);
  }
  return binds;
}

Outlook total_of(const Outlook& steps, const PathDrawer& drawer, double floor, Random random) {
  const std::size_t draws = std::clamp<std::size_t>(most_path_values / steps.point.size(), 200, 10'000);
  std::vector<double> sums;
  for (std::size_t i = 0; i < draws; ++i) {
    auto path = drawer.draw(random);
    raise_to(path, floor);
    sums.push_back(std::accumulate(path.begin(), path.end(), 0.0));
  }
  if (!std::isnan(sums[0])) std::ranges::sort(sums);
  const double point = std::accumulate(steps.point.begin(), steps.point.end(), 0.0);
  Outlook total{{point}};
  for (const Band& band : steps.bands) {
    const auto beyond = static_cast<std::size_t>((0.5 - band.level / 200) * static_cast<double>(draws));
    total.bands.push_back({band.level, {std::min(sums[beyond], point)}, {std::max(sums[draws - 1 - beyond], point)}});
  }
  return total;
}

}  // namespace

int usual_horizon(std::span<const double> periods) {
  if (periods.empty() || periods.front() < 2) return 10;
  return static_cast<int>(std::min(std::round(periods.front() * (periods.front() <= 24 ? 2 : 1)), 1e4));
}

Forecast forecast(const Forecaster& forecaster, const ForecastOptions& options) {
  const int horizon = horizon_of(forecaster, options);
  check(options, horizon);
  std::vector<PooledPrediction> predictions;
  try {
    for (const Component& component : forecaster.components)
      predictions.push_back(pool(forecaster, component, horizon));
  } catch (const InputError& error) {
    if (!error.position()) throw;
    throw InputError(error.what(), *error.position() + forecaster.first);
  }
  Forecast result{forecaster.next_slot(), outlook_of(forecaster, predictions, options.levels, horizon)};

  const double floor = options.floor.value_or(forecaster.never_negative ? 0 : -std::numeric_limits<double>::infinity());
  bool binds = raise_to(result.steps.point, floor);
  for (Band& band : result.steps.bands) {
    binds = raise_to(band.low, floor) || binds;
    raise_to(band.high, floor);
  }
  if (binds) {
    result.notices.push_back(
        fmt::format("Some forecasts or bounds were raised to the floor of {:g}{}.", floor,
                    options.floor ? "" : ", as the series was never negative; --floor changes that"));
  }
  if (options.paths == 0 && !options.total) return result;

  const PathDrawer drawer(forecaster, predictions, options.bootstrap);
  if (options.total) result.total = total_of(result.steps, drawer, floor, options.random);
  Random random = options.random;
  result.paths = Matrix(horizon, options.paths);
  for (int i = 0; i < options.paths; ++i) {
    std::ranges::copy(drawer.draw(random), result.paths.column(i).begin());
    raise_to(result.paths.column(i), floor);
  }
  return result;
}

}  // namespace nonstat
