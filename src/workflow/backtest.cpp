#include "nonstat/workflow/backtest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nonstat/numeric/distributions.hpp"
#include "nonstat/numeric/error.hpp"
#include "nonstat/series/daylight_saving.hpp"
#include "nonstat/workflow/periods.hpp"

namespace nonstat {
namespace {

/// A mean that passes over what is not finite.
class Mean {
 public:
  void add(double x) {
    if (!std::isfinite(x)) return;
    sum_ += x;
    ++count_;
  }
  [[nodiscard]] double value() const { return count_ > 0 ? sum_ / count_ : missing; }

 private:
  double sum_ = 0;
  double count_ = 0;
};

/// Repeats the latest value of each season, with the intervals of a seasonal random walk.
void add_baseline(Origin& origin, std::span<const double> past, std::span<const double> periods,
                  std::span<const double> levels) {
  std::size_t period =
      periods.empty() ? 1 : static_cast<std::size_t>(std::lround(std::clamp(periods.front(), 1.0, 1e9)));
  if (period >= past.size()) period = 1;
  Mean absolute;
  Mean square;
  for (std::size_t t = period; t < past.size(); ++t) {
    absolute.add(std::abs(past[t] - past[t - period]));
    square.add(std::pow(past[t] - past[t - period], 2));
  }
  origin.scale = absolute.value();
  for (const double level : levels) origin.baseline.bands.push_back({level});
  for (std::size_t target = past.size(); target < past.size() + origin.actual.size(); ++target) {
    std::size_t cycles = (target - past.size()) / period + 1;
    while ((cycles + 1) * period <= target && std::isnan(past[target - cycles * period])) ++cycles;
    const double point = origin.baseline.point.emplace_back(past[target - cycles * period]);
    for (Band& band : origin.baseline.bands) {
      const double margin = normal_quantile(0.5 + band.level / 200) * std::sqrt(square.value() * cycles);
      band.low.push_back(point - margin);
      band.high.push_back(point + margin);
    }
  }
}

/// The forecast on the `count` slots from `first`, with NaN at those that the clock skips.
Outlook on_slots(Forecast forecast, std::int64_t first, std::size_t count) {
  const auto place = [&](std::vector<double>& values) {
    std::vector<double> placed(count, missing);
    for (std::size_t h = 0; h < values.size(); ++h) {
      const std::int64_t index = forecast.slots[h] - first;
      if (index >= 0 && index < std::ssize(placed)) placed[index] = values[h];
    }
    values = std::move(placed);
  };
  place(forecast.steps.point);
  for (Band& band : forecast.steps.bands) {
    place(band.low);
    place(band.high);
  }
  for (QuantileCurve& curve : forecast.steps.quantiles) place(curve.values);
  return std::move(forecast.steps);
}

Origin run_origin(const Series& series, int length, int horizon, BacktestOptions options) {
  const auto seen = std::span(series.values).first(length);
  Origin origin{length - 1, {series.values.begin() + length, series.values.begin() + length + horizon}};
  Series past{.values = {seen.begin(), seen.end()}, .calendar = series.calendar, .regressors = series.regressors};
  while (!past.values.empty() && std::isnan(past.values.back())) past.values.pop_back();
  if (!options.fit.periods && !options.fit.order && options.fit.method != Method::combined)
    options.fit.periods = find_periods(past);
  add_baseline(origin, seen, options.fit.periods ? *options.fit.periods : find_periods(past), options.forecast.levels);
  options.forecast.horizon =
      std::max<int>(1, count_real_slots(past.calendar, std::ssize(past.values), length + horizon));
  try {
    origin.forecast = on_slots(forecast(fit(past, options.fit), options.forecast), length, horizon);
  } catch (const UsageError&) {
    throw;
  } catch (const InputError& error) {
    origin.failure = error.what();
  }
  return origin;
}

Scores score(std::span<const Origin> origins, Outlook Origin::* which, std::span<const double> levels) {
  Mean scaled;
  Mean relative;
  Mean square;
  Mean interval;
  std::vector<Mean> covered(levels.size());
  const std::size_t widest = std::ranges::max_element(levels) - levels.begin();
  for (const Origin& origin : origins) {
    const Outlook& outlook = origin.*which;
    for (std::size_t h = 0; origin.failure.empty() && h < origin.actual.size(); ++h) {
      const double y = origin.actual[h];
      const double error = std::abs(y - outlook.point[h]);
      if (std::isnan(error)) continue;
      scaled.add(error / origin.scale);
      relative.add(error == 0 ? 0 : 200 * error / (std::abs(y) + std::abs(outlook.point[h])));
      square.add(error * error);
      for (std::size_t i = 0; i < levels.size(); ++i) {
        const double low = outlook.bands[i].low[h];
        const double high = outlook.bands[i].high[h];
        covered[i].add(low <= y && y <= high ? 1 : 0);
        const double penalty = 200 / (100 - levels[i]) * std::max({0.0, low - y, y - high});
        if (i == widest) interval.add((high - low + penalty) / origin.scale);
      }
    }
  }
  Scores scores{scaled.value(), relative.value(), std::sqrt(square.value()), {}, interval.value()};
  for (const Mean& share : covered) scores.coverage.push_back(share.value());
  return scores;
}

}  // namespace

Backtest backtest(const Series& series, const BacktestOptions& options) {
  const auto n = static_cast<int>(series.values.size());
  const auto usual = [&] { return usual_horizon(options.fit.periods ? *options.fit.periods : find_periods(series)); };
  const int horizon = options.forecast.horizon ? *options.forecast.horizon : std::clamp(n / 4, 1, usual());
  const int step = options.step.value_or((horizon + 1) / 2);
  if (std::min({horizon, step, options.origins.value_or(1)}) < 1) {
    throw UsageError("the horizon, the step and the number of origins must each be at least 1");
  }
  const int origins = options.origins.value_or(std::clamp((n - horizon - n / 2) / step + 1, 1, 10));
  const std::int64_t held_back = horizon + std::int64_t{origins - 1} * step;
  if (held_back + 2 > n) {
    throw InputError(
        fmt::format("`--origins {}` `--step {}` `--horizon {}` needs {} values, and the series has {}; use "
                    "fewer origins or a shorter horizon",
                    origins, step, horizon, held_back + 2, n));
  }

  Backtest result;
  for (int i = origins - 1; i >= 0; --i) {
    result.origins.push_back(run_origin(series, n - horizon - i * step, horizon, options));
    result.failures += result.origins.back().failure.empty() ? 0 : 1;
  }
  result.scores = score(result.origins, &Origin::forecast, options.forecast.levels);
  result.baseline_scores = score(result.origins, &Origin::baseline, options.forecast.levels);
  return result;
}

}  // namespace nonstat
