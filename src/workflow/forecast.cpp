#include "nonstat/workflow/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"
#include "nonstat/series/deviations.hpp"
#include "workflow/combined_method.hpp"
#include "workflow/limited_distribution.hpp"
#include "workflow/mixture_distribution.hpp"
#include "workflow/route.hpp"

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
  for (const WantedQuantile& quantile : options.quantiles) {
    if (!(quantile.probability > 0 && quantile.probability < 1)) {
      throw UsageError(
          fmt::format("a quantile is {}; give probabilities between 0 and 1, such as 0.1,0.9", quantile.probability));
    }
  }
  if (options.floor && options.ceiling && *options.floor > *options.ceiling)
    throw UsageError(fmt::format("the floor {} is above the ceiling {}; swap them", *options.floor, *options.ceiling));
  if (options.paths < 0 || static_cast<std::size_t>(options.paths) * horizon > most_path_values) {
    throw UsageError(fmt::format("{} paths of {} steps are out of range; ask for at most {} values in all",
                                 options.paths, horizon, most_path_values));
  }
}

/// A limit that was found gives way to one that was given.
Limits limits_of(const Forecaster& forecaster, const ForecastOptions& options) {
  constexpr double none = std::numeric_limits<double>::infinity();
  Limits limits{options.floor.value_or(forecaster.never_negative ? 0 : -none),
                options.ceiling.value_or(forecaster.ceiling.value_or(none))};
  if (limits.floor <= limits.ceiling) return limits;
  return options.ceiling ? Limits{-none, limits.ceiling} : Limits{limits.floor, none};
}

Composition composition_of_mixture(const Forecaster& forecaster) {
  Composition composition;
  for (const Component& component : forecaster.components) {
    for (const Member& member : component.members)
      composition.members.push_back({member.model->summary().model, component.view.name(), member.weight});
  }
  return composition;
}

std::shared_ptr<const LimitedDistribution> distribution_of(const Forecaster& forecaster, const Route& route,
                                                           const Limits& limits, bool bootstrap,
                                                           Composition& composition) try {
  const Forecaster& open = route.modelled();
  if (forecaster.settings) {
    CombinedOutcome outcome = run_combined(forecaster, open, route.length(), limits, bootstrap);
    composition = std::move(outcome.composition);
    return std::make_shared<LimitedDistribution>(std::move(outcome.distribution), route.steps(), limits, false);
  }
  if (forecaster.method == "combined") composition = composition_of_mixture(forecaster);
  const bool rests_on_floor =
      20 * static_cast<std::size_t>(std::ranges::count(open.values, limits.floor)) >= count_present(open.values);
  return std::make_shared<LimitedDistribution>(std::make_unique<MixtureDistribution>(open, route.length(), bootstrap),
                                               route.steps(), limits, rests_on_floor);
} catch (const InputError& error) {
  const auto position = error.position();
  if (!position) throw;
  throw InputError(error.what(),
                   forecaster.schedule.slot_of(route.modelled().first + static_cast<std::int64_t>(*position)));
}

Outlook empty_outlook(const ForecastOptions& options) {
  Outlook outlook;
  for (const double level : options.levels) outlook.bands.push_back({level});
  for (const WantedQuantile& wanted : options.quantiles) outlook.quantiles.push_back({wanted});
  return outlook;
}

/// Adds a step from its point, then the low and the high of each band, and then the quantiles.
void append(Outlook& outlook, double point, std::span<const double> values, double grain) {
  outlook.point.push_back(point);
  // The mean of counts may lie outside their quantiles. A band then takes in the next whole count.
  const bool counted = grain > 0 && point > 0;
  const double count_below = counted ? std::min(point, grain * std::floor(point / grain + 1e-6)) : point;
  const double count_above = counted ? std::max(point, grain * std::ceil(point / grain - 1e-6)) : point;
  auto value = values.begin();
  for (Band& band : outlook.bands) {
    const double low = *value++, high = *value++;
    band.low.push_back(point < low ? count_below : low);
    band.high.push_back(point > high ? count_above : high);
  }
  for (QuantileCurve& curve : outlook.quantiles) curve.values.push_back(*value++);
}

void add_steps(Forecast& result, const LimitedDistribution& distribution, const Limits& limits,
               const ForecastOptions& options) {
  std::vector<double> scores;
  for (const double level : options.levels) {
    const double score = normal_quantile(0.5 + level / 200);
    scores.insert(scores.end(), {-score, score});
  }
  for (const WantedQuantile& wanted : options.quantiles) scores.push_back(normal_quantile(wanted.probability));
  result.steps = empty_outlook(options);
  std::vector<double> values(scores.size());
  bool raised = false, lowered = false, infinite = false;
  const auto limited = [&](double value) {
    raised = raised || value < limits.floor;
    lowered = lowered || value > limits.ceiling;
    value = limits.applied_to(value);
    infinite = infinite || value == INFINITY;
    return value;
  };
  for (int step = 0; step < distribution.steps(); ++step) {
    const double point = limited(distribution.unlimited(step, scores, values));
    std::ranges::transform(values, values.begin(), limited);
    append(result.steps, point, values, distribution.grain());
  }
  for (Band& band : result.steps.bands) {
    for (auto* bounds : {&band.low, &band.high}) std::ranges::transform(*bounds, bounds->begin(), limited);
  }
  if (raised) {
    result.notices.push_back(
        {"floor_binds",
         fmt::format("Some forecasts or bounds were raised to the floor of {:g}{}.", limits.floor,
                     options.floor ? "" : ", as the series was never negative; `--floor` changes that"),
         {{"floor", limits.floor}}});
  }
  if (lowered) {
    result.notices.push_back(
        {"ceiling_binds",
         fmt::format("Some forecasts or bounds were lowered to the ceiling of {:g}{}.", limits.ceiling,
                     options.ceiling ? "" : ", at which the values pile up; `--ceiling` changes that"),
         {{"ceiling", limits.ceiling}}});
  }
  if (infinite) {
    result.notices.push_back(
        {"infinite_bounds",
         "Some upper bounds are infinite once the transform is undone; shorten the horizon, or give `--lambda none`."});
  }
}

Outlook total_of(const Outlook& steps, const LimitedDistribution& distribution, const ForecastOptions& options) {
  std::vector<double> sums(std::clamp<std::size_t>(most_path_values / steps.point.size(), 200, 10'000));
  Random random = options.random;
  std::ranges::generate(sums, [&, draw = distribution.total_sampler()] { return draw(random); });
  if (!std::isnan(sums[0])) std::ranges::sort(sums);
  const auto rank = [&](double probability) {
    return static_cast<std::size_t>(probability * static_cast<double>(sums.size()));
  };
  std::vector<double> values;
  for (const double level : options.levels)
    values.insert(values.end(), {sums[rank(0.5 - level / 200)], sums.rbegin()[rank(0.5 - level / 200)]});
  for (const WantedQuantile& wanted : options.quantiles)
    values.push_back(sums[std::min(rank(wanted.probability), sums.size() - 1)]);
  Outlook total = empty_outlook(options);
  append(total, std::accumulate(steps.point.begin(), steps.point.end(), 0.0), values, distribution.grain());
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
  const Limits limits = limits_of(forecaster, options);
  Forecast result{.first_slot = route.slots().front(), .slots = route.slots()};
  const auto distribution = distribution_of(forecaster, route, limits, options.bootstrap, result.composition);
  result.distribution = distribution;
  result.notices = result.composition.notices;
  add_steps(result, *distribution, limits, options);
  if (options.total) result.total = total_of(result.steps, *distribution, options);
  if (options.paths == 0) return result;

  Random random = options.random;
  const auto draw = distribution->sampler();
  result.paths = Matrix(horizon, options.paths);
  for (int i = 0; i < options.paths; ++i) std::ranges::copy(draw(random), result.paths.column(i).begin());
  return result;
}

Composition composition_of(const Forecaster& forecaster) {
  if (!forecaster.settings) return forecaster.method == "combined" ? composition_of_mixture(forecaster) : Composition();
  Forecaster open = while_open(forecaster);
  const int horizon = usual_horizon(open.periods);
  for (Regressor& regressor : open.regressors) {
    regressor.values.resize(open.values.size(), missing);
    const auto last =
        std::find_if(regressor.values.rbegin(), regressor.values.rend(), [](double x) { return !std::isnan(x); });
    regressor.values.resize(open.values.size() + horizon, last == regressor.values.rend() ? 0 : double{*last});
  }
  return run_combined(forecaster, open, horizon, limits_of(forecaster, {}), false).composition;
}

}  // namespace nonstat
