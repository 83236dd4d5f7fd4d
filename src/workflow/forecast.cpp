#include "nonstat/workflow/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"
#include "workflow/floor.hpp"
#include "workflow/mixture.hpp"
#include "workflow/paths.hpp"

namespace nonstat {
namespace {

int horizon_of(const Forecaster& forecaster, const ForecastOptions& options) {
  if (options.horizon) return *options.horizon;
  std::size_t known = 0;
  for (const Regressor& regressor : forecaster.regressors) known = std::max(known, regressor.values.size());
  if (known <= forecaster.values.size()) return usual_horizon(forecaster.periods);
  const auto count = count_real_slots(forecaster.calendar, forecaster.next_slot(),
                                      forecaster.first + static_cast<std::int64_t>(known));
  return static_cast<int>(std::clamp<std::int64_t>(count, 1, longest_horizon));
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

/// The slots of a forecast, and the steps that the models take to reach them. They differ where the series is closed,
/// and where the clock skips an hour.
class Route {
 public:
  Route(const Forecaster& forecaster, int horizon)
      : given_(forecaster), slots_(real_slots(forecaster.calendar, forecaster.next_slot(), horizon)) {
    const Schedule& schedule = forecaster.schedule;
    const std::int64_t start = schedule.steps_before(forecaster.next_slot());
    for (const std::int64_t slot : slots_) {
      if (schedule.open_at(slot)) steps_.push_back(static_cast<int>(schedule.steps_before(slot) - start));
    }
    if (!schedule.always_open() || slots_.back() >= forecaster.next_slot() + horizon)
      modelled_ = while_open(with_skipped_regressors_filled());
  }

  [[nodiscard]] const Forecaster& modelled() const { return modelled_ ? *modelled_ : given_; }
  [[nodiscard]] const std::vector<std::int64_t>& slots() const { return slots_; }
  /// Those of the open slots.
  [[nodiscard]] const std::vector<int>& steps() const { return steps_; }
  [[nodiscard]] int length() const { return steps_.empty() ? 1 : steps_.back() + 1; }

  /// From a value for every step, those of the open slots.
  [[nodiscard]] std::vector<double> at_steps(std::vector<double> values) const {
    for (std::size_t i = 0; i < steps_.size(); ++i) values[i] = values[steps_[i]];
    values.resize(steps_.size());
    return values;
  }

  /// From values for the open slots, those for all.
  [[nodiscard]] std::vector<double> with_zeros(std::vector<double> open) const {
    if (open.size() == slots_.size()) return open;
    std::vector<double> all(slots_.size());
    for (std::size_t i = 0, next = 0; i < all.size(); ++i)
      all[i] = given_.schedule.open_at(slots_[i]) ? open[next++] : 0;
    return all;
  }

 private:
  /// No row can give the regressors of a skipped slot, and its forecast is not used, so any value will do.
  [[nodiscard]] Forecaster with_skipped_regressors_filled() const {
    Forecaster filled = given_;
    for (Regressor& regressor : filled.regressors) {
      for (auto t = std::ssize(filled.values); t < std::ssize(regressor.values); ++t) {
        if (skipped_by_the_clock(filled.calendar, filled.first + t)) regressor.values[t] = 0;
      }
    }
    return filled;
  }

  const Forecaster& given_;
  std::vector<std::int64_t> slots_;
  std::vector<int> steps_;
  std::optional<Forecaster> modelled_;
};

std::vector<PooledPrediction> predict(const Route& route, const Schedule& schedule) try {
  const Forecaster& forecaster = route.modelled();
  std::vector<PooledPrediction> predictions;
  predictions.reserve(forecaster.components.size());
  for (const Component& component : forecaster.components)
    predictions.push_back(pool(forecaster, component, route.length()));
  return predictions;
} catch (const InputError& error) {
  const auto position = error.position();
  if (!position) throw;
  throw InputError(error.what(), schedule.slot_of(route.modelled().first + static_cast<std::int64_t>(*position)));
}

/// For the open slots.
Outlook outlook_of(const Route& route, std::span<const PooledPrediction> predictions, std::span<const double> levels) {
  Outlook outlook;
  std::vector<double> scores;
  for (const double level : levels) {
    outlook.bands.push_back({level});
    scores.push_back(normal_quantile(0.5 + level / 200));
  }
  for (const int step : route.steps()) {
    const auto [point, laws] = step_mixture(route.modelled(), predictions, step);
    outlook.point.push_back(point);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      outlook.bands[i].low.push_back(std::min(mixture_quantile(laws, -scores[i]), point));
      outlook.bands[i].high.push_back(std::max(mixture_quantile(laws, scores[i]), point));
    }
  }
  return outlook;
}

Outlook total_of(const Outlook& steps, const std::function<double()>& draw_sum) {
  std::vector<double> sums(std::clamp<std::size_t>(most_path_values / steps.point.size(), 200, 10'000));
  std::ranges::generate(sums, draw_sum);
  if (!std::isnan(sums[0])) std::ranges::sort(sums);
  const double point = std::accumulate(steps.point.begin(), steps.point.end(), 0.0);
  Outlook total{{point}};
  for (const Band& band : steps.bands) {
    const auto beyond = static_cast<std::size_t>((0.5 - band.level / 200) * static_cast<double>(sums.size()));
    total.bands.push_back({band.level, {std::min(sums[beyond], point)}, {std::max(sums.rbegin()[beyond], point)}});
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
  const Route route(forecaster, horizon);
  const auto predictions = predict(route, forecaster.schedule);
  const Outlook open = outlook_of(route, predictions, options.levels);
  Forecast result{.first_slot = route.slots().front(), .steps = {route.with_zeros(open.point)}, .slots = route.slots()};

  const double floor = options.floor.value_or(forecaster.never_negative ? 0 : -std::numeric_limits<double>::infinity());
  bool binds = raise_to(result.steps.point, floor);
  for (const auto& [level, low, high] : open.bands) {
    Band& band = result.steps.bands.emplace_back(level, route.with_zeros(low), route.with_zeros(high));
    binds = raise_to(band.low, floor) || binds;
    raise_to(band.high, floor);
  }
  if (binds) {
    result.notices.push_back(
        {"floor_binds",
         fmt::format("Some forecasts or bounds were raised to the floor of {:g}{}.", floor,
                     options.floor ? "" : ", as the series was never negative; `--floor` changes that"),
         {{"floor", floor}}});
  }
  const auto unbounded = [](const Band& band) { return std::ranges::count(band.high, INFINITY) > 0; };
  if (std::ranges::any_of(result.steps.bands, unbounded)) {
    result.notices.push_back(
        {"infinite_bounds",
         "Some upper bounds are infinite once the transform is undone; shorten the horizon, or give `--lambda none`."});
  }
  if (options.paths == 0 && !options.total) return result;

  const PathDrawer drawer(route.modelled(), predictions, options.bootstrap);
  const PathFloor path_floor(floor, route.modelled().values, route.with_zeros(open.point));
  Random random = options.random;
  const auto draw = [&] { return route.with_zeros(route.at_steps(drawer.draw(random))); };
  if (options.total) result.total = total_of(result.steps, [&] { return path_floor.total(draw()); });
  random = options.random;
  result.paths = Matrix(horizon, options.paths);
  for (int i = 0; i < options.paths; ++i) {
    std::ranges::copy(draw(), result.paths.column(i).begin());
    path_floor.apply(result.paths.column(i));
  }
  return result;
}

}  // namespace nonstat
