#include <cmath>
#include <numbers>
#include <numeric>

#include "nonstat/io/model_file.hpp"
#include "nonstat/workflow/fit.hpp"
#include "nonstat/workflow/forecast.hpp"
#include "nonstat/workflow/update.hpp"
#include "support/data.hpp"

// The default forecast as a whole: its accuracy, and what it must not depend on.
namespace nonstat::testing {
namespace {

using ::testing::Each;
using Numbers = std::vector<double>;
using std::numbers::pi;

Calendar every(std::int64_t micros) { return Calendar::dates({.first = 18'000 * micros_per_day, .step = micros}); }

/// A kind of series, and the mean that it has around its noise.
struct Kind {
  Calendar calendar;
  int length;
  int horizon;
  double (*mean)(int t, double seed);
};

const std::vector<Kind> kinds{
    {Calendar::dates({.unit = DateGrid::Unit::month, .step = 1}), 90, 12,
     [](int t, double seed) { return (100 + t) * (1 + 0.2 * std::sin(pi * t / 6 + seed)); }},
    {every(7 * micros_per_day), 170, 13,
     [](int t, double seed) { return 100 + 30 * std::sin(2 * pi * t / 52.18 + seed); }},
    {every(micros_per_day), 800, 21,
     [](int t, double seed) { return (t % 7 < 2 ? 60 : 100) * (1 + 0.2 * std::sin(2 * pi * t / 365.25 + seed)); }},
    {every(micros_per_hour), 900, 48,
     [](int t, double seed) { return 100 + (t / 24 % 7 < 2 ? 10 : 40) * std::sin(pi * t / 12 + seed); }}};

/// The mean times red noise of 5%.
Series draw(const Kind& kind, Random& random, Numbers& future) {
  const double seed = random.uniform(0, 2 * pi);
  Numbers y;
  double noise = 0;
  for (int t = 0; t < kind.length + kind.horizon; ++t)
    y.push_back(kind.mean(t, seed) * (1 + (noise = 0.6 * noise + 0.04 * random.normal())));
  future.assign(y.begin() + kind.length, y.end());
  y.resize(kind.length);
  return {.values = y, .calendar = kind.calendar};
}

TEST(Combined, IsAccurateAndCoversOnASeededPanel) {
  Random random(1);
  double inside_80 = 0, inside_95 = 0, total_inside = 0;
  constexpr int runs = 25;
  for (const Kind& kind : kinds) {
    double error = 0;
    for (int run = 0; run < runs; ++run) {
      Numbers future;
      const Series series = draw(kind, random, future);
      const Forecast result = forecast(fit(series), {.horizon = kind.horizon, .total = run < 10});
      const auto holds = [](const Band& band, int h, double y) {
        return band.low[h] <= y && y <= band.high[h] ? 1.0 : 0.0;
      };
      for (int h = 0; h < kind.horizon; ++h) {
        error += std::abs(result.steps.point[h] / future[h] - 1) / (runs * kind.horizon);
        inside_80 += holds(result.steps.bands[0], h, future[h]) / (4 * runs * kind.horizon);
        inside_95 += holds(result.steps.bands[1], h, future[h]) / (4 * runs * kind.horizon);
      }
      if (run < 10) total_inside += holds(result.total.bands[1], 0, std::reduce(future.begin(), future.end()));
    }
    // Knowing the mean would give 0.040, and seasonal naive 0.056 or more.
    EXPECT_LT(error, 0.051) << kind.length;
  }
  EXPECT_NEAR(inside_80, 0.81, 0.05);
  EXPECT_NEAR(inside_95, 0.95, 0.025);
  EXPECT_GE(total_inside, 35);
}

TEST(Combined, DependsNeitherOnTheHorizonNorOnTheUnit) {
  Random random(2);
  for (const Kind& kind : kinds) {
    Numbers future;
    Series series = draw(kind, random, future);
    const Outlook far = forecast(fit(series), {.horizon = 1200}).steps;
    for (const int horizon : {1, 7, 50, 900}) {
      const Outlook near = forecast(fit(series), {.horizon = horizon}).steps;
      EXPECT_EQ(near.point.back(), far.point[horizon - 1]) << kind.length << " " << horizon;
      EXPECT_EQ(near.bands[1].high.back(), far.bands[1].high[horizon - 1]);
    }
    for (double& value : series.values) value *= 3.7e-9;
    const Outlook scaled = forecast(fit(series), {.horizon = 30}).steps;
    EXPECT_NEAR(scaled.bands[1].high[29] / far.bands[1].high[29] / 3.7e-9, 1, 1e-6);
  }
}

TEST(Combined, GoesOnSoberlyFarBeyondTheHistory) {
  const Series series{.values = load_series("air_passengers")};
  const Outlook steps = forecast(fit(series, {.periods = Numbers{12}}), {.horizon = 1200}).steps;
  for (std::size_t h = 24; h < 1200; ++h) EXPECT_NEAR(steps.point[h] / steps.point[h - 12], 1.03, 0.12) << h;
  EXPECT_GT(steps.bands[1].high[1199] - steps.bands[1].low[1199],
            3 * (steps.bands[1].high[95] - steps.bands[1].low[95]));
}

TEST(Combined, HardlyMovesWithATinyChangeInOneValue) {
  Random random(3);
  for (const Kind& kind : kinds) {
    Numbers future;
    const Series series = draw(kind, random, future);
    const Outlook before = forecast(fit(series), {.horizon = kind.horizon}).steps;
    for (const int back : {1, 2, 13, 50}) {
      Series changed = series;
      changed.values[kind.length - back] *= 1.0001;
      const Outlook after = forecast(fit(changed), {.horizon = kind.horizon}).steps;
      for (int h = 0; h < kind.horizon; ++h) EXPECT_NEAR(after.bands[1].high[h] / before.bands[1].high[h], 1, 1e-3);
    }
  }
}

TEST(Combined, IsExactWhereOnePredictorIsPerfect) {
  Series series;
  for (int t = 0; t < 60; ++t) series.values.push_back(5.0 + 0.25 * t + (t % 4 == 1 ? 7 : 0));
  const Outlook steps = forecast(fit(series, {.periods = Numbers{4}}), {.horizon = 9}).steps;
  for (int h = 0; h < 9; ++h) {
    EXPECT_NEAR(steps.point[h], 20 + 0.25 * h + (h % 4 == 1 ? 7 : 0), 1e-9);
    EXPECT_NEAR(steps.bands[1].high[h], steps.point[h], 1e-9);
  }
}

TEST(Combined, GivesCountsWholeQuantilesAndTheirMean) {
  Random random(4);
  for (const double chance : {0.04, 0.2, 0.6}) {
    double mean = 0, past_mean = 0;
    for (int run = 0; run < 20; ++run) {
      Series series;
      for (int t = 0; t < 150; ++t) series.values.push_back(random.uniform() < chance ? 1.0 + random.index(3) : 0);
      const Outlook steps = forecast(fit(series), {.horizon = 5, .quantiles = {{0.6}, {0.99}}}).steps;
      past_mean += std::reduce(series.values.begin(), series.values.end()) / 3000;
      mean += std::reduce(steps.point.begin(), steps.point.end()) / 100;
      for (const Numbers& values : {steps.quantiles[0].values, steps.quantiles[1].values, steps.bands[0].high})
        EXPECT_THAT(values, Each(::testing::Truly([](double x) { return x == std::round(x); })));
    }
    // Six sales leave their size in doubt, and that doubt lies above them.
    EXPECT_NEAR(mean / past_mean, 1, chance < 0.1 ? 0.35 : 0.2) << chance;
  }
}

TEST(Combined, HasSoundFarTails) {
  Random random(5);
  double beyond = 0, width = 0;
  for (int run = 0; run < 40; ++run) {
    const Forecast result = forecast(fit({.values = random.normals(300)}), {.horizon = 3, .levels = {99.9}});
    const Band& band = result.steps.bands[0];
    beyond += (std::erfc(band.high[2] / std::numbers::sqrt2) + std::erfc(-band.low[2] / std::numbers::sqrt2)) / 80;
    width += (band.high[2] - band.low[2]) / 40;
    EXPECT_NEAR(result.distribution->cdf(2, band.high[2]), 0.9995, 1e-9);
  }
  EXPECT_LT(beyond, 0.002);
  EXPECT_LT(width, 2 * 2 * 3.29);
}

TEST(Combined, KeepsUnderACeilingThatItFindsOrIsGiven) {
  Series series{.values = Random(6).normals(300)};
  for (double& value : series.values) value = std::min(100.0, 93 + 8 * value);
  const Forecaster model = fit(series);
  const Forecast found = forecast(model, {.paths = 50});
  EXPECT_THAT(found.steps.bands[1].high, Each(100));
  EXPECT_LE(*std::max_element(found.paths.data(), found.paths.data() + 500), 100);
  EXPECT_THAT(forecast(model, {.ceiling = 90}).steps.point, Each(90));
  EXPECT_GT(forecast(model, {.levels = {99.9}, .ceiling = INFINITY}).steps.bands[0].high[5], 100);
}

TEST(Combined, FindsTheYearInFiveMinuteDataAndTheWeekInThirtySecondData) {
  const auto last_step = [](std::int64_t seconds, int length, int horizon, auto mean) {
    Series series{.values = Random(7).normals(length), .calendar = every(seconds * micros_per_second)};
    for (int t = 0; t < length; ++t) series.values[t] += mean(t * seconds / 86'400.0);
    return forecast(fit(series), {.horizon = horizon}).steps.point.back() -
           mean((length + horizon - 1) * seconds / 86'400.0);
  };
  // Each looks ahead to a rise of 20 that the latest values do not show: one day of the week, and five of the year.
  EXPECT_NEAR(last_step(30, 2880 * 20, 4000, [](double day) { return std::fmod(day, 7) < 1 ? 40 : 20; }), 0, 6);
  EXPECT_NEAR(last_step(300, 288 * 800, 288 * 4,
                        [](double day) { return std::abs(std::fmod(day, 365.25) - 74) < 2.6 ? 40 : 20; }),
              0, 6);
}

TEST(Combined, SavedAndUpdatedEqualsAFreshForecast) {
  Random random(8);
  for (const Kind& kind : kinds) {
    Numbers future;
    Series series = draw(kind, random, future);
    const FitOptions options{.transform = TransformChoice{.automatic = kind.horizon != 12},
                             .mend_outliers = kind.horizon != 13};
    const Forecaster saved = parse_model_file(model_file({model_entry(fit(series, options))}))[0];
    series.values.insert(series.values.end(), future.begin(), future.end());
    EXPECT_EQ(forecast(update(saved, {.values = future, .timed = false})).steps.bands[0].high,
              forecast(fit(series, options)).steps.bands[0].high);
  }
}

TEST(Combined, LetsARegressorThatHelpsActAndOneThatDoesNotDoNoHarm) {
  Random random(9);
  double helped = 0, unhelped = 0, alone = 0;
  for (int run = 0; run < 15; ++run) {
    Numbers future;
    const Series plain = draw(kinds[2], random, future);
    Series series = plain;
    series.regressors = {{"x", random.normals(821)}};
    const auto error = [&](const Series& given) {
      const Numbers points = forecast(fit(given), {.horizon = 21}).steps.point;
      return std::transform_reduce(points.begin(), points.end(), future.begin(), 0.0, std::plus(),
                                   [](double a, double b) { return std::abs(a - b); });
    };
    alone += error(plain);
    unhelped += error(series);
    // Only above a threshold, and a day late.
    const auto effect = [&](int t) { return 30 * std::max(0.0, series.regressors[0].values[t - 1]); };
    for (int t = 1; t < 821; ++t) (t < 800 ? series.values[t] : future[t - 800]) += effect(t);
    helped += error(series);
  }
  EXPECT_LT(unhelped, 1.02 * alone);
  EXPECT_LT(helped, 1.35 * alone);  // Ignoring it would give three times.
}

/// Daily values around 100, and a flag that adds 50 on the days that `is_set` picks.
Series promoted(int length, int horizon, bool (*is_set)(int)) {
  Series series{.values = Random(10).normals(length), .calendar = every(micros_per_day), .regressors = {{"promotion"}}};
  for (int t = 0; t < length + horizon; ++t) series.regressors[0].values.push_back(is_set(t) ? 1 : 0);
  for (int t = 0; t < length; ++t) series.values[t] += is_set(t) ? 150 : 100;
  return series;
}

TEST(Combined, FollowsAPromotionThatLeavesItsUsualDay) {
  for (const auto is_set :
       {+[](int t) { return t % 7 == (t < 420 ? 1 : 4); }, +[](int t) { return t % 30 == (t < 420 ? 1 : 4); }}) {
    const Numbers points = forecast(fit(promoted(420, 6, is_set))).steps.point;
    EXPECT_NEAR(points[1], 100, 5);
    EXPECT_NEAR(points[4], 150, 5);
  }
}

TEST(Combined, LeavesOutTheTimesAtWhichARegressorThatMattersIsMissing) {
  Series series{.values = Random(11).normals(300), .regressors = {{"x", Random(12).normals(305)}}};
  Numbers& x = series.regressors[0].values;
  for (int t = 0; t < 300; ++t) series.values[t] += 100 + 10 * x[t];
  std::fill(x.begin() + 250, x.begin() + 300, missing);
  const Outlook steps = forecast(fit(series)).steps;
  for (int h = 0; h < 5; ++h) {
    EXPECT_NEAR(steps.point[h], 100 + 10 * x[300 + h], 1);
    EXPECT_LT(steps.bands[1].high[h] - steps.point[h], 4);
  }
}

TEST(Combined, DoesNotMultiplyTheNoiseOfSmallCountsByAPromotion) {
  Series series = promoted(400, 3, [](int t) { return t * t % 23 == 12 || t == 401; });
  Random random(13);
  for (int t = 0; t < 400; ++t) {
    series.values[t] = 0;
    for (int i = 0; i < 50; ++i)
      series.values[t] += random.uniform() < (series.regressors[0].values[t] > 0 ? 0.1 : 0.006) ? 1 : 0;
  }
  const Forecast result = forecast(fit(series));
  EXPECT_NEAR(result.steps.point[1], 5, 1.3);
  EXPECT_LT(result.steps.bands[1].high[1], 15);
}

TEST(Combined, KnowsTheNoiseAcrossAVeryLongGap) {
  Series series{.values = Random(14).normals(3501), .calendar = every(micros_per_day)};
  std::fill(series.values.begin() + 500, series.values.end() - 1, missing);
  const Band band = forecast(fit(series), {.horizon = 3}).steps.bands[1];
  EXPECT_NEAR(band.high[2] - band.low[2], 4, 1);
}

}  // namespace
}  // namespace nonstat::testing
